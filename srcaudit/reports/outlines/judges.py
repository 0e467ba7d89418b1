"""An audit of several judges: their ranking, and then the audit of each."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from srcaudit.display import printable
from srcaudit.model.labels import judge_label
from srcaudit.model.results import DISAGREED, Audit, Result
from srcaudit.reports.outline import Block, Outline, Part, Piece, Table
from srcaudit.reports.outlines import audit as one_judge
from srcaudit.reports.outlines.ranking import disagreement_line, next_step, obstacles, table
from srcaudit.reports.rates import verified_sentences
from srcaudit.trust.gate import rank
from srcaudit.trust.results.ranking import Ranking
from srcaudit.verifying.wording import verifier_line

_VOTES = {"fail": "flag", "pass": "pass"}


def _disagreements(audit: Audit, ranking: Ranking) -> Table:
    names, judged = [judge.name for judge in ranking.judges], {(r.id, r.judge_name): r for r in audit.records}

    def cell(result: Result | None) -> str:
        return f"{_VOTES.get(judge_label(result.judge), 'no vote')}: {result.verdict}" if result else "-"

    rows = [[printable(key), *(cell(judged.get((key, name))) for name in names)] for key in ranking.disagreements]
    return Table(f"Disagreements ({len(rows):,})", ["record", *(printable(name) for name in names)], rows, "l")


def _opening(audit: Audit, ranking: Ranking, show: Collection[str], everything: bool) -> list[Block]:
    """What follows the advice: the table, what keeps each judge from being trusted, and their disagreements."""
    listed = DISAGREED in show and bool(ranking.disagreements)
    hint = f" --show {DISAGREED} lists them." * (bool(ranking.disagreements) and not listed)
    verified = audit.summary.hallucination_rate.verified
    blocks = [
        verified_sentences(verified) if verified else "",
        table(ranking),
        *obstacles(ranking),
        verifier_line(audit.summary),
        disagreement_line(ranking) + hint,
        _disagreements(audit, ranking) if listed else "",
        "" if show or everything else "The first judge's findings follow. --metric NAME shows another, and --all each.",
    ]
    return list(filter(None, blocks))


def _shown_judges(
    audit: Audit, ranking: Ranking, show: Collection[str], everything: bool
) -> Iterator[tuple[str, Audit]]:
    """The judges whose own reports follow, by name: the first, unless findings were asked for."""
    names = [judge.name for judge in ranking.judges]
    if everything or set(show) - {DISAGREED}:
        yield from ((name, audit.of_judge(name)) for name in names)
    elif not show:
        yield names[0], audit.of_judge(names[0])


def outline(audit: Audit, *, show: Collection[str] = (), everything: bool = False) -> Outline:
    """The advice, the table, and the findings of the first judge or of each."""
    ranking, verdicts = rank(audit), [verdict for verdict in show if verdict != DISAGREED]
    blocks: list[Piece] = [*_opening(audit, ranking, show, everything)]
    for number, (name, own) in enumerate(_shown_judges(audit, ranking, show, everything)):
        told = replace(own, notices=()) if number else own
        blocks.append(Part(name, one_judge.outline(told, show=verdicts, everything=everything)))
    return Outline("audit", ranking.advice, blocks, audit.signature, advice=next_step(ranking))
