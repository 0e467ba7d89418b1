"""The gate's checks, one function each.

`source` asks for a third of `--min-records` outputs that cite something checkable, unless `evidence` passes. `flags` is
asked only without a context or a charge to read. It allows flags on 50% of the outputs without an alarm, or on 10% if
the style test could not run.
"""

from collections.abc import Sequence

from srcaudit.display import count, shorten
from srcaudit.model.results import Summary
from srcaudit.stats.intervals import Rate, rate_of
from srcaudit.trust.facts import Facts
from srcaudit.trust.results.gate import Check, CheckName, CheckStatus, StyleTest
from srcaudit.trust.wording import p_text, rate_text

_SHOW_SOURCE = "Show the judge the source that the model had, as `srcaudit judge` does, and score again."
_SUGGESTIVE = 0.05
"""A style effect with a p-value up to this is too weak to fail a judge and too strong to pass it."""


def _untested(name: CheckName, finding: str, remedy: str | None = None) -> Check:
    return Check(name=name, status="untested", finding=finding, remedy=remedy)


def _if_not_chance(remedy: str) -> str:
    return f"Judge more outputs, since the excess may be chance. If it stays: {remedy[0].lower()}{remedy[1:]}"


def _against_limit(name: CheckName, rate: Rate, limit: float, subject: str, remedy: str) -> Check:
    """Fail only what is over the limit beyond doubt. A rate over it by less than its interval settles nothing."""
    finding = f"{subject}: {rate_text(rate)}, against a limit of {limit * 100:g}%."
    if (rate.value or 0) <= limit:
        return Check(name=name, status="passed", finding=finding, rate=rate, limit=limit)
    if rate.low > limit:
        return Check(name=name, status="failed", finding=finding, remedy=remedy, rate=rate, limit=limit)
    remedy = _if_not_chance(remedy)
    return Check(name=name, status="inconclusive", finding=finding, remedy=remedy, rate=rate, limit=limit)


def audited(results: Sequence[Facts]) -> list[Facts]:
    """The records that have both a vote and a source."""
    return [r for r in results if r.verdict not in ("unjudged", "unchecked")]


def records_check(results: Sequence[Facts], fewest: int) -> Check:
    """Whether there is enough to go on."""
    if not any(r.judge_kind for r in results):
        finding = f"There is no judgement in {count(len(results), 'record')}."
        remedy = "Bring the judge's results in with --join or --map, or make them with `srcaudit judge`."
        return Check(name="records", status="inconclusive", finding=finding, remedy=remedy)
    finding = f"The batch has {count(len(results), 'record')}, and the gate needs {fewest:,}."
    if len(results) < fewest:
        return Check(name="records", status="inconclusive", finding=finding, remedy="Judge more outputs.")
    return Check(name="records", status="passed", finding=finding)


def source_check(results: Sequence[Facts], summary: Summary, fewest: int, vouched: bool) -> Check:
    """Whether the outputs could be held against a whole source. Those of a `vouched` judge need not cite much."""
    judged = audited(results)
    checkable = rate_of(r.checkable for r in judged)
    remedy: str | None = "Give each record its `source`, or pass --corpus."
    if not summary.checked:
        finding = f"Nothing could be checked: there is no source for {count(summary.records, 'record')}."
    elif summary.gaps:
        gap = summary.gaps[0]
        finding = (
            f"The source looks incompletely logged: {gap.records:,} of {summary.checked:,} outputs cite something "
            f"like '{shorten(next(iter(gap.examples), gap.shape), 60)}', which it does not hold."
        )
        remedy = "Log all that the model was given, or add the ignore rule that `srcaudit audit` prints."
    elif len(judged) < min(fewest, summary.records) or not judged:
        finding = f"{len(judged):,} of {summary.records:,} records have a source and a vote; the gate needs {fewest:,}."
        remedy = remedy if summary.checked < summary.records else "Judge more outputs."
    elif checkable.count < max(1, fewest // 3):
        finding = (
            f"Too little could be checked: {checkable.count:,} of {checkable.total:,} outputs cite an identifier, "
            "number, date, quote or name that the source can settle."
        )
        if vouched:
            return _untested("source", finding)
        remedy = "Test this judge with `srcaudit plant` or against reviews, or add patterns in srcaudit.toml."
    else:
        finding = f"Judged outputs that cite something checkable: {checkable.count:,} of {checkable.total:,}."
        if summary.checked < summary.records:
            finding += f" There is no source for {count(summary.records - summary.checked, 'record')}."
        remedy = None
    status: CheckStatus = "inconclusive" if remedy else "passed"
    return Check(name="source", status=status, finding=finding, remedy=remedy, rate=checkable)


def context_check(results: Sequence[Facts], limit: float) -> Check:
    """Whether what the judge was shown holds the evidence that the outputs cite."""
    judged = audited(results)
    outcomes = [not (r.saw_source or r.saw_evidence) for r in judged if r.saw_source or r.saw_evidence is not None]
    if not outcomes:
        if any(r.saw_source is not None for r in judged):
            return _untested(
                "context",
                "The judge's context was not tested: no output cites anything that the source holds beyond chance.",
            )
        remedy = "Record it as `judge.context`, or pass --judge-saw."
        return _untested("context", "What the judge was shown is not recorded.", remedy)
    subject = "Outputs that cite evidence which the judge was not shown"
    return _against_limit("context", rate_of(outcomes), limit, subject, _SHOW_SOURCE)


def _blindness_remedy(sighted: bool) -> str:
    if not sighted:
        return _SHOW_SOURCE
    return "The judge had the source and did not use it. See that it is not cut off and that the rubric points to it."


def refuted_check(results: Sequence[Facts], limit: float, sighted: bool) -> Check:
    """How often the judge calls invented what stands in the source."""
    flags = [r for r in audited(results) if r.vote == "fail"]
    if not flags:
        return _untested("refuted", "No charges were tested: the judge flagged no output that has a source.")
    charged = [r for r in flags if r.refuted is not None]
    if not charged:
        finding = f"No charges were tested: {count(len(flags), 'flag')} came without any."
        return _untested("refuted", finding, "Keep the judge's reasons as `judge.rationale`.")
    rate = rate_of(bool(r.refuted) for r in charged)
    subject = "Flags" if len(charged) == len(flags) else "Reasoned flags"
    subject += " with a charge that the source refutes"
    return _against_limit("refuted", rate, limit, subject, _blindness_remedy(sighted))


def style_check(style: StyleTest | str, alpha: float, limit: float, sighted: bool) -> Check:
    """Fail an effect that is both beyond chance and large enough to matter."""
    if isinstance(style, str):
        return _untested("style", f"The style test did not run: {style}.")
    if style.outcome == "score":
        change = f"the score {'worsens' if style.effect < 0 else 'improves'} by {abs(style.effect):.2f}"
    else:
        change = f"flags {'rise' if style.effect < 0 else 'fall'} by {abs(style.effect) * 100:.1f} percentage points"
    finding = (
        f"Among {style.records:,} outputs without an alarm, {change} when an output of the same length has twice as "
        f"many citations that are not in the judge's {style.counted} "
        f"(r = {style.correlation:.2f}, {p_text(style.p_value)})."
    )
    if -style.correlation <= limit or style.p_value > max(alpha, _SUGGESTIVE):
        return Check(name="style", status="passed", finding=finding, limit=limit)
    if style.p_value <= alpha:
        return Check(name="style", status="failed", finding=finding, remedy=_blindness_remedy(sighted), limit=limit)
    remedy = _if_not_chance(_blindness_remedy(sighted))
    return Check(name="style", status="inconclusive", finding=finding, remedy=remedy, limit=limit)


def missed_check(results: Sequence[Facts], summary: Summary, limit: float) -> Check:
    """How often the judge passes an output that has an alarm."""
    if summary.gaps:
        return _untested("missed", "Misses were not counted, since the source looks incomplete.")
    passes = [r for r in results if r.verdict in ("missed", "clean")]
    rate = rate_of(r.verdict == "missed" for r in passes if r.judge_kind == "hallucination")
    if not rate.total:
        return _untested("missed", "Misses were not counted: no hallucination judge passed an output with a source.")
    remedy = "Read its misses with `srcaudit audit --show missed`, and run `srcaudit check` ahead of the judge."
    return _against_limit(
        "missed", rate, limit, "Passed outputs with something that the source does not bear out", remedy
    )


def unjudged_check(results: Sequence[Facts], limit: float) -> Check:
    """How often the judge gave neither a pass nor a flag."""
    rate = rate_of(r.verdict == "unjudged" for r in results)
    remedy = "Find the cause with `srcaudit audit --show unjudged`, and judge those records again."
    return _against_limit("unjudged", rate, limit, "Records on which the judge gave no vote", remedy)


def flags_check(results: Sequence[Facts], blindness: Sequence[Check]) -> Check | None:
    """Without the judge's context or reasons, many flags that nothing bears out are no ground for trust."""
    ran = {check.name: check.status for check in blindness if check.status != "untested"}
    if ran not in ({}, {"style": "passed"}):
        return None
    rate = rate_of(r.verdict in ("suspect", "undecided") for r in audited(results))
    if (rate.value or 0) <= (0.5 if ran else 0.1):
        return None
    finding = f"{rate.count:,} of {rate.total:,} outputs are flagged without an alarm, and no test could tell why."
    remedy = "Record the judge's context or its rationale."
    return Check(name="flags", status="inconclusive", finding=finding, remedy=remedy, rate=rate)
