"""The gate's decision and its checks."""

from srcaudit.reports.outline import Note, Outline, Table, Tone
from srcaudit.reports.text.gate import headline
from srcaudit.trust.results.gate import BEYOND_REACH, CheckStatus, Decision, Gate

_TONES: dict[Decision, Tone] = {"trusted": "good", "untrusted": "bad", "inconclusive": "unsure"}
_STATUSES: dict[CheckStatus, str] = {
    "failed": "✕ failed",
    "inconclusive": "? inconclusive",
    "passed": "✓ passed",
    "untested": "– not tested",
}


def outline(result: Gate) -> Outline:
    """The remedies, then every check, the failed ones first."""
    checks = sorted(result.checks, key=lambda check: list(_STATUSES).index(check.status))
    remedies = dict.fromkeys(check.remedy for check in checks if check.remedy and check.status != "untested")
    rows = [
        [c.name, _STATUSES[c.status], f"{c.finding} {c.remedy}" if c.remedy and c.status == "untested" else c.finding]
        for c in checks
    ]
    blocks = [
        *(f"Remedy: {remedy}" for remedy in remedies),
        Table("Checks", ["check", "status", "finding"], rows, "l"),
        Note(BEYOND_REACH) if BEYOND_REACH in result.reasons else None,
    ]
    return Outline("gate", headline(result), blocks, result.signature, _TONES[result.decision])
