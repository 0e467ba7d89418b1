"""The gate's decision and its checks."""

from collections.abc import Iterator

from srcaudit.display import count
from srcaudit.reports.outline import Block, Diagnostics, Outline, Table, Tone
from srcaudit.reports.rates import rate_blocks, verified_sentences
from srcaudit.reports.text.table import paragraph
from srcaudit.trust.results.gate import BEYOND_REACH, Check, CheckStatus, Decision, Gate

_TONES: dict[Decision, Tone] = {"trusted": "good", "untrusted": "bad", "inconclusive": "unsure"}
_STATUSES: dict[CheckStatus, tuple[str, str]] = {
    "failed": ("✕", "failed"),
    "inconclusive": ("?", "inconclusive"),
    "passed": ("✓", "passed"),
    "untested": ("–", "not tested"),
}
_FAULTS = {
    "evidence": "The judge hardly tells faulty outputs from others.",
    "context": "The judge was not shown evidence that the outputs cite.",
    "refuted": "The source refutes too many of the judge's charges.",
    "style": "The judge marks outputs down for citing more.",
    "missed": "The judge passes too many outputs that the source does not bear out.",
    "unjudged": "The judge gave no vote on too many records.",
    "calibration": "The saved calibration does not vouch for this judge.",
}
"""What it means that a check failed."""


def headline(result: Gate) -> str:
    """The answer in a sentence."""
    records = count(result.records, "record")
    if result.decision == "trusted":
        follows = "faulty outputs were flagged more than others, and " * bool(result.evidence)
        return f"Trusted: on {records}, {follows}the judge passed every check that could run."
    blind = " The judge behaves as if it cannot see the source." if result.source_blind else ""
    if result.decision == "untrusted":
        faults = (f" {_FAULTS[c.name]}" for c in result.checks if c.status == "failed" and c.name in _FAULTS)
        return f"Untrusted: do not use these scores as they stand.{blind or next(faults, '')}"
    return f"Inconclusive: {records} cannot settle whether this judge may be trusted.{blind}"


def _remedies(checks: list[Check], advice: str) -> Iterator[tuple[Check, str]]:
    """Each check with its remedy, unless that has been given."""
    given = {advice}
    for check in checks:
        yield check, "" if not check.remedy or check.remedy in given else check.remedy
        given.add(check.remedy or "")


def _painted(checks: list[tuple[Check, str]]) -> Iterator[str]:
    for status, (_, name) in _STATUSES.items():
        lines = []
        for check, remedy in (pair for pair in checks if pair[0].status == status):
            lines.append(paragraph(check.finding, f"  {check.name:<13}"))
            lines += [paragraph(remedy, f"  {'':<13}remedy: ")] if remedy else []
        yield "\n".join([name.capitalize(), *lines]) if lines else ""


def _rates(result: Gate) -> list[Block]:
    if any(check.name == "source" and check.status == "inconclusive" for check in result.checks):
        return []
    rate = result.hallucination_rate
    return [verified_sentences(rate.verified) if rate.verified else "", *rate_blocks(rate, result.records)]


def outline(result: Gate, *, with_rates: bool = True) -> Outline:
    """The first remedy, then every check, the failed ones first."""
    ordered = sorted(result.checks, key=lambda check: list(_STATUSES).index(check.status))
    urgent = (check.remedy for check in ordered if check.remedy and check.status in ("failed", "inconclusive"))
    advice = next(urgent, "Run the gate again when the judge or its prompt changes." * (result.decision == "trusted"))
    checks = list(_remedies(ordered, advice))
    rows = [[c.name, " ".join(_STATUSES[c.status]), f"{c.finding} {remedy}".rstrip()] for c, remedy in checks]
    blocks = [
        Diagnostics(lambda _: _painted(checks), lambda: [Table("Checks", ["check", "status", "finding"], rows, "l")]),
        BEYOND_REACH if BEYOND_REACH in result.reasons else None,
        *(_rates(result) if with_rates else ()),
    ]
    return Outline("gate", headline(result), blocks, result.signature, _TONES[result.decision], advice)
