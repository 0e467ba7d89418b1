"""A judge's run."""

from collections import Counter
from collections.abc import Iterator, Sequence

from srcaudit.display import count, printable, shorten
from srcaudit.judging.judge import Judged, Judging
from srcaudit.judging.rubric import Criterion
from srcaudit.llm.client import NOT_ASKED
from srcaudit.reports.outline import Diagnostics, Outline, Piece, Table, Tone
from srcaudit.reports.planning import after_planning
from srcaudit.reports.text.table import paragraph

_MOST_LISTED = 20
_NAMED = 3
_OUTCOMES = {"pass": "passed", "fail": "failed", "insufficient": "with insufficient evidence", "unjudged": "unjudged"}
_SHOWN = {
    "source": "the whole source",
    "passages": "only passages of a source beyond its window",
    "reference": "the reference and no source",
    "nothing": "neither source nor reference",
}


def _fault(item: Judged, run: Judging) -> str:
    lines = [printable(f"{item.outcome}: {item.id}" + (f" ({item.origin})" if item.origin else ""))]
    for criterion, rating in zip(run.rubric.criteria, item.ratings, strict=True):
        if rating.outcome != "pass":
            scored = rating.score is not None and criterion.threshold
            grade = f"{rating.score}, needs {criterion.threshold}" if scored else _OUTCOMES[rating.outcome]
            lines.append(paragraph(f"{criterion.id} {grade}: {shorten(rating.reason, 400)}", "  "))
    return "\n".join(lines)


def _errors(judged: Sequence[Judged]) -> str:
    names: dict[str, list[str]] = {}
    for item in judged:
        if item.error:
            names.setdefault(item.error, []).append(item.id)
    lines = [
        paragraph(
            f"{error} ({count(len(ids), 'record')}: {', '.join(ids[:_NAMED])}{', …' * (len(ids) > _NAMED)})",
            "unjudged: ",
        )
        for error, ids in list(names.items())[:_MOST_LISTED]
    ]
    more = len(names) - _MOST_LISTED
    return "\n".join(lines + ([f"... and {count(more, 'more cause')}."] if more > 0 else []))


def _criteria_table(run: Judging) -> tuple[list[str], list[list[str]]]:
    """The header, and a row for each criterion."""

    def row(criterion: Criterion) -> list[str]:
        ratings = [rating for item in run.judged for rating in item.ratings if rating.criterion == criterion.id]
        outcomes = Counter(rating.outcome for rating in ratings)
        scores = [rating.score for rating in ratings if rating.score is not None]
        mean = f"{sum(scores) / len(scores):.2f}" if scores and criterion.threshold else "-"
        counts = [f"{outcomes[outcome]:,}" for outcome in ("pass", "fail", "insufficient")]
        return [criterion.id, str(criterion.threshold or "pass"), mean, *counts]

    return ["criterion", "needs", "mean", "pass", "fail", "insufficient"], list(map(row, run.rubric.criteria))


def _totals(run: Judging) -> str:
    """The answer in a sentence or two."""
    parts = [f"{run.outcomes[outcome]:,} {words}" for outcome, words in _OUTCOMES.items() if run.outcomes[outcome]]
    text = f"{count(len(run.judged), 'record')} put to the judge" + (f": {', '.join(parts)}." if parts else ".")
    if kept := len(run.records) - len(run.judged):
        text += f" {kept:,} left unchanged."
    if failed := dict.fromkeys(r.criterion for item in run.judged for r in item.ratings if r.outcome == "fail"):
        text += f" Criteria failed: {', '.join(failed)}."
    return text


def _shown_line(judged: Sequence[Judged]) -> str:
    """What the judge was given."""
    shown = Counter(item.shown for item in judged if item.error in (None, NOT_ASKED))
    parts = [f"{_SHOWN[kind]} for {count(number, 'record')}" for kind, number in shown.items()]
    return f"The judge is shown {', and '.join(parts)}." if parts else ""


def _painted(run: Judging, asked: Sequence[Judged]) -> Iterator[str]:
    faulted = [item for item in asked if item.outcome in ("fail", "insufficient")]
    yield from (_fault(item, run) for item in faulted[:_MOST_LISTED])
    if (more := len(faulted) - _MOST_LISTED) > 0:
        yield f"... and {count(more, 'more record')}; --format json lists all."
    yield _errors(asked)


def _tables(asked: Sequence[Judged]) -> list[Table]:
    faults = [
        [item.id, r.criterion, r.outcome, "" if r.score is None else str(r.score), shorten(r.reason, 400)]
        for item in asked
        for r in item.ratings
        if r.outcome != "pass"
    ]
    errors = [[item.id, shorten(item.error, 400)] for item in asked if item.error]
    return [
        Table("Not passed", ["record", "criterion", "outcome", "score", "reason"], faults, "lllrl"),
        Table("Unjudged", ["record", "cause"], errors, "l"),
    ]


def _advice(run: Judging) -> str:
    if run.usage.dry_run:
        return after_planning(run.usage)
    if not run.judged:
        return "Name other verdicts in --only, or leave it out."
    if run.outcomes["unjudged"]:
        return "Mend what left records unjudged, and run this command again."
    return "Run `srcaudit gate` on the judged records before you use these scores."


def outline(run: Judging) -> Outline:
    """The totals, every grade that is no pass, and the totals by criterion. A dry run has only its cost."""
    dry = run.usage.dry_run
    asked = [item for item in run.judged if not dry or item.error not in (None, NOT_ASKED)]
    blocks: list[Piece] = [
        Diagnostics(lambda _: _painted(run, asked), lambda: _tables(asked)),
        Table("", *_criteria_table(run)) if any(item.ratings for item in asked) else None,
        _shown_line(run.judged),
        "" if dry else run.usage.describe(),
    ]
    tone: Tone | None = None if dry else "bad" if not run.passed else "good" if run.judged else "unsure"
    return Outline("judge", run.usage.describe() if dry else _totals(run), blocks, run.signature, tone, _advice(run))
