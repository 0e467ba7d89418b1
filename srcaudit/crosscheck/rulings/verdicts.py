"""From charges and statuses to a verdict."""

from collections.abc import Sequence

from srcaudit.crosscheck.rulings.presence import Draft
from srcaudit.lookup.result import Lookup
from srcaudit.model.records import Judgement
from srcaudit.model.results import Verdict


def verdict(judge: Judgement, lookups: Sequence[Lookup], charges: Sequence[Draft]) -> Verdict:
    """What the audit makes of a judgement on an output that has a source. No charges means no rationale to go by."""
    absent = any(f.status == "absent" for f in lookups)
    if not judge.flagged:
        return "missed" if absent else "clean"
    statuses = {charge.status for charge in charges}
    if "upheld" in statuses or (absent and not charges):
        return "confirmed"
    if statuses == {"refuted"} and not absent and not any(f.miscited for f in lookups):
        return "artifact"
    unseen = not charges and any(f.can_refute and f.seen_by_judge is False for f in lookups)
    return "suspect" if "refuted" in statuses or unseen else "undecided"
