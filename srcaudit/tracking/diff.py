"""What changed between two audits.

`diff` matches records without an id by question and output, then by question, and last by row. Its test of the change
in flags (McNemar's) takes records to be independent, so it overstates the evidence when several answer one question.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from srcaudit.display import count, shorten
from srcaudit.model.results import Audit, Result
from srcaudit.stats.proportions import mcnemar
from srcaudit.tracking.findings import Finding, StatementFinding, words_of
from srcaudit.tracking.ids import distinct_findings, entry_of, is_numbered
from srcaudit.tracking.results import Diff, DiffFinding, PairedChange, VerdictChange
from srcaudit.tracking.rise import rise_of

_AROUND = 40
_SIGNED = {
    "srcaudit": "The version of srcaudit differs",
    "rules": "The rules differ",
    "corpus": "The corpus differs",
    "judge": "The judge differs",
    "prompt": "The judge's prompt differs",
    "verifier": "The verifier differs",
}
_Pair = tuple[Result, Result]
_Output = Sequence[Result]
"""An output's result for each judge."""


def _partners(old: Sequence[Result], new: Sequence[Result]) -> dict[int, int]:
    """For the place of each new record, that of the old one. Rows without ids may have moved, so text decides."""
    keys: tuple[Callable[[Result], object], ...] = (
        lambda r: (r.question, r.output) if is_numbered(r.id) else r.id,
        lambda r: is_numbered(r.id) and r.question,
        lambda r: is_numbered(r.id) and not r.question and r.id,
    )
    partners: dict[int, int] = {}
    for key in keys:
        taken, waiting = set(partners.values()), defaultdict[object, deque[int]](deque)
        for place, result in enumerate(old):
            if place not in taken and (name := key(result)):
                waiting[name].append(place)
        for place, result in enumerate(new):
            if place not in partners and (places := waiting.get(key(result))):
                partners[place] = places.popleft()
    return partners


def _excerpt(result: Result, finding: Finding | StatementFinding) -> str:
    span = finding.mention if isinstance(finding, Finding) else finding.span
    if span is None or (isinstance(finding, Finding) and finding.mention.step is not None):
        return ""
    before, after = result.output[: span.start], result.output[span.end :]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
    return shorten(before + result.output[span.start : span.end] + after, 5 * _AROUND)


def _only_in(result: Result, other: Result | None) -> Iterator[Finding | StatementFinding]:
    shared = distinct_findings(other) if other else {}
    return (finding for key, finding in distinct_findings(result).items() if key not in shared)


def _listed(result: Result, finding: Finding | StatementFinding) -> DiffFinding:
    mention = finding.mention if isinstance(finding, Finding) else None
    return DiffFinding(
        **vars(entry_of(result, finding)),
        alarm=bool(mention and mention.alarm),
        verdict=result.verdict,
        message=finding.message,
        excerpt=_excerpt(result, finding),
        expected=mention.expected.text if mention and mention.expected else None,
        closest=mention.closest.text if mention and mention.closest else None,
        judge_name=result.judge_name if finding.sort in ("refuted", "unsupported") and finding.charge else None,
    )


def _has_vote(result: Result) -> bool:
    return result.judge is not None and result.judge.flagged is not None


def _change(pairs: Iterable[tuple[_Output, _Output]], trait: Callable[[_Output], bool | None]) -> PairedChange:
    n = Counter((trait(old), trait(new)) for old, new in pairs)
    both, gained, lost = n[True, True], n[False, True], n[True, False]
    return PairedChange(
        pairs=both + gained + lost + n[False, False],
        old=both + lost,
        new=both + gained,
        gained=gained,
        lost=lost,
        p_value=mcnemar(gained, lost),
    )


def _signed(audit: Audit) -> dict[str, str]:
    """The parts of the signature. It only counts judges where there are several, so the records name those."""
    parts = dict(part.partition(":")[::2] for part in audit.signature.split("|"))
    judges = [result.judge for result in audit.records if result.judge]
    for part, names in ("judge", {j.model for j in judges}), ("prompt", {j.fingerprint.get("prompt") for j in judges}):
        parts[part] = ", ".join(sorted(filter(None, names))) or parts.get(part, "unknown")
    return parts


def _warnings(old: Audit, new: Audit, pairs: Sequence[_Pair], judged: Sequence[_Pair]) -> Iterator[str]:
    """`pairs` has a pair for each output, and `judged` one for each output and judge."""
    if alone := sorted({*(old.judges or ())} ^ {*(new.judges or ())}):
        yield f"Only one run has these judges, so their verdicts are not compared: {shorten(', '.join(alone), 200)}."
    then, now = _signed(old), _signed(new)
    for part, words in _SIGNED.items():
        if (was := then.get(part, "none")) != (has := now.get(part, "none")):
            yield f"{words} ({shorten(was, 60)}, now {shorten(has, 60)}), which may itself explain changes."
    if not pairs:
        yield "The audits share no record, so every finding is new. Give a record the same id in both runs."
    if numbered := sum(is_numbered(result.id) for _, result in pairs):
        yield f"For lack of an id, {count(numbered, 'record')} had to be matched by text, or else by row."
    if lost := sum(before.has_source and not after.has_source for before, after in pairs):
        yield f"The new audit has no source for {count(lost, 'record')} that had one. Nothing there counts as fixed."
    outages = Counter(after.judge_name for before, after in judged if _has_vote(before) and not _has_vote(after))
    for name, lost in outages.items():
        yield f"{name or 'The judge'} gave no vote on {count(lost, 'record')} that had one. That fixes no charge."


def _was_looked_for(finding: Finding | StatementFinding, then: Result, now: Result, *, verified: bool) -> bool:
    """Whether the new audit had what it takes to make the finding again: a source, a vote and a verifier."""
    if then.has_source and not now.has_source:
        return False
    if isinstance(finding, Finding) and finding.sort != "refuted":
        return True
    if (words := words_of(then, finding)) in then.output and words not in now.output:
        return True  # The words themselves are gone.
    if finding.charge is None:
        return verified or finding.sort == "refuted"
    return _has_vote(now) and (verified or finding.charge.by == "rules")


def _outputs(audit: Audit) -> list[_Output]:
    return [list(results) for _, results in groupby(audit.records, lambda result: result.id)]


def _same_judge(result: Result, own: _Output, others: _Output) -> Result | None:
    """The other run's result for this judge. Two runs with one judge each are compared whatever it is called."""
    if len(own) == len(others) == 1 and None in (result.judge_name, others[0].judge_name):
        return others[0]
    return next((other for other in others if other.judge_name == result.judge_name), None)


def _distinct(found: Iterable[DiffFinding]) -> tuple[DiffFinding, ...]:
    """An alarm is the output's, however many judges there are."""
    first: dict[object, DiffFinding] = {}
    for finding in found:
        first.setdefault((finding.id, finding.finding, finding.judge_name), finding)
    return tuple(first.values())


def _new(then: _Output, now: _Output) -> Iterator[DiffFinding]:
    for result in now:
        other = _same_judge(result, now, then) or next(iter(then), None)
        yield from (_listed(result, finding) for finding in _only_in(result, other))


def _fixed(then: _Output, now: _Output, *, verified: bool) -> Iterator[DiffFinding]:
    for result in then:
        other = _same_judge(result, then, now) or replace(now[0], judge=None)
        lost = (f for f in _only_in(result, other) if _was_looked_for(f, result, other, verified=verified))
        yield from (_listed(result, finding) for finding in lost)


def _flagged(output: _Output, name: str | None = None) -> bool | None:
    """The vote of the judge that is named, or else whether any judge flags it."""
    votes = {r.judge.flagged for r in output if r.judge and name in (None, r.judge_name)}
    return True if True in votes else False if False in votes else None


def _alarmed(output: _Output) -> bool | None:
    return True if any(r.alarms for r in output) else False if any(r.has_source for r in output) else None


def _is_verified(audit: Audit) -> bool:
    work = audit.summary.verifier
    return work is not None and not work.failed and not audit.summary.hallucination_rate.verified


def changes(before: Audit, after: Audit) -> Diff:
    """The findings that are new and fixed, the verdicts that changed, and whether faults rose."""
    old, new = _outputs(before), _outputs(after)
    partners = _partners([output[0] for output in old], [output[0] for output in new])
    matches = [(old[partners[n]] if n in partners else [], output) for n, output in enumerate(new)]
    pairs, taken = [(then, now) for then, now in matches if then], set(partners.values())
    removed = [output for place, output in enumerate(old) if place not in taken]
    judged = [(other, r) for then, now in pairs for r in now if (other := _same_judge(r, now, then))]
    known = {gap.pattern for gap in before.summary.gaps}
    gaps, verified = [gap for gap in after.summary.gaps if gap.pattern in known], _is_verified(after)
    shared = [name for name in after.judges or () if name in (before.judges or ())]
    return Diff(
        old_signature=before.signature,
        signature=after.signature,
        warnings=tuple(_warnings(before, after, [(then[0], now[0]) for then, now in pairs], judged)),
        matched=len(pairs),
        added=tuple(now[0].id for then, now in matches if not then),
        removed=tuple(output[0].id for output in removed),
        flags=_change(pairs, _flagged),
        alarms=_change(pairs, _alarmed),
        new=_distinct(found for then, now in matches for found in _new(then, now)),
        fixed=_distinct(found for then, now in pairs for found in _fixed(then, now, verified=verified)),
        changed=tuple(
            VerdictChange(id=now.id, old=then.verdict, new=now.verdict, judge_name=now.judge_name)
            for then, now in judged
            if then.verdict != now.verdict
        ),
        rise=rise_of([*matches, *((then, []) for then in removed)], gaps, verified=verified and _is_verified(before)),
        judges={name: _change(pairs, partial(_flagged, name=name)) for name in shared},
        looked_up=verified or any(n for status, n in after.summary.mentions.items() if status != "unchecked"),
    )
