"""The check before a judge's scores are trusted."""

from collections.abc import Sequence
from typing import Unpack

from srcaudit.model.files import PathLike
from srcaudit.model.results import Audit
from srcaudit.pipeline.api import AuditOptions, as_audit
from srcaudit.readers.options import Inputs
from srcaudit.trust import checks
from srcaudit.trust.fingerprint import Stated, calibration_check, fingerprint_of, load_calibration, stated_versions
from srcaudit.trust.results.calibration import Calibration
from srcaudit.trust.results.gate import BEYOND_REACH, Check, Decision, Gate
from srcaudit.trust.settings import check_seed, check_shares
from srcaudit.trust.style import style_test


def _decide(weighed: Sequence[Check]) -> Decision:
    statuses = {check.name: check.status for check in weighed}
    if statuses["records"] == "inconclusive":
        return "inconclusive"
    if "failed" in statuses.values():
        return "untrusted"
    return "inconclusive" if "inconclusive" in statuses.values() else "trusted"


def _reasons(decision: Decision, weighed: Sequence[Check]) -> tuple[str, ...]:
    order = {
        "trusted": ("passed", "untested"),
        "untrusted": ("failed", "inconclusive"),
        "inconclusive": ("inconclusive", "failed"),
    }[decision]
    reasons = [f"{c.finding} {c.remedy or ''}".rstrip() for status in order for c in weighed if c.status == status]
    return (*reasons, BEYOND_REACH) if decision == "trusted" else tuple(reasons)


def gate(
    data: Inputs | Audit,
    *,
    min_records: int = 30,
    max_unseen: float = 0.10,
    max_refuted: float = 0.20,
    max_style: float = 0.10,
    alpha: float = 0.01,
    max_missed: float = 0.10,
    max_unjudged: float = 0.05,
    calibration: Calibration | PathLike | None = None,
    fingerprint: Stated = None,
    seed: int = 0,
    **options: Unpack[AuditOptions],
) -> Gate:
    """Decide whether a judge's scores may be used. It reads no review.

    A share fails when its whole Wilson interval is over its limit, and is inconclusive when only its value is. The
    style test fails when its p-value is at most `alpha` and its partial correlation is larger than `max_style`.
    `calibration` must be of the same judge; `fingerprint` states the versions that the records lack.
    """
    check_shares(max_unseen=max_unseen, max_refuted=max_refuted, max_style=max_style, alpha=alpha)
    check_shares(max_missed=max_missed, max_unjudged=max_unjudged)
    check_seed(seed)
    stated = stated_versions(fingerprint)
    saved = calibration if isinstance(calibration, Calibration | None) else load_calibration(calibration)
    audit = as_audit(data, **options)
    results = audit.records
    versions = fingerprint_of(results, stated)

    judged = checks.audited(results)
    without_source = sum(not r.judge_saw_source for r in judged)
    sighted = without_source < len(judged) and without_source <= max_unseen * len(judged)
    style = style_test(results, seed)
    blindness = [
        checks.context_check(results, max_unseen),
        checks.refuted_check(results, max_refuted, sighted),
        checks.style_check(style, alpha, max_style, sighted),
    ]
    candidates = [
        checks.records_check(results, min_records),
        checks.source_check(audit, min_records),
        *blindness,
        checks.flags_check(results, blindness),
        checks.missed_check(audit, max_missed),
        checks.unjudged_check(results, max_unjudged),
        calibration_check(saved, versions) if saved else None,
    ]
    weighed = tuple(check for check in candidates if check)
    decision = _decide(weighed)
    return Gate(
        decision=decision,
        source_blind=True if any(check.status == "failed" for check in blindness) else False if sighted else None,
        reasons=_reasons(decision, weighed),
        records=len(results),
        checks=weighed,
        style=None if isinstance(style, str) else style,
        hallucination_rate=audit.summary.hallucination_rate,
        fingerprint=versions,
        signature=f"{audit.signature}|seed:{seed}",
    )
