"""The answer to: may this judge's scores be used?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from srcaudit.model.displayed import Displayed
from srcaudit.model.results import HallucinationRate
from srcaudit.stats.intervals import Rate
from srcaudit.trust.results import TRUST_SCHEMA

Decision = Literal["trusted", "untrusted", "inconclusive"]
CheckName = Literal[
    "records", "source", "evidence", "context", "refuted", "style", "missed", "unjudged", "flags", "calibration"
]
Basis = Literal["alarms", "planted", "reviews", "verifier", "calibration"]
CheckStatus = Literal["failed", "inconclusive", "passed", "untested"]

BEYOND_REACH = (
    "Not tested: whether the judge is right about contradictions, wrong attributions and claims in prose. "
    "`srcaudit calibrate` measures that against reviews."
)
"""The last of the `reasons` of a judge that is trusted on look-ups alone."""
BY_LOOK_UP: tuple[Basis, ...] = ("alarms", "planted")


@dataclass(frozen=True, kw_only=True)
class Check:
    """One thing that the gate weighed. `untested` does not stand in the way of `trusted`; `inconclusive` does."""

    name: CheckName
    status: CheckStatus
    finding: str
    """A sentence with its figures."""
    remedy: str | None = None
    rate: Rate | None = None
    limit: float | None = None


@dataclass(frozen=True, kw_only=True)
class StyleTest:
    """Whether outputs without an alarm fare worse as they cite more that the judge could not see."""

    records: int
    outcome: Literal["score", "flag"]
    counted: Literal["context", "reference"]
    """What a citation had to stand outside of: the recorded context, or for want of one the reference."""
    effect: float
    """The change for each doubling of one plus the citations, at a fixed length, in points of the score or in the
    chance of a pass. Negative is worse, whichever way the score runs."""
    correlation: float
    """The partial correlation, signed like `effect`."""
    p_value: float
    """One-sided."""


@dataclass(frozen=True, kw_only=True)
class Gate(Displayed):
    """The gate's decision, with every check behind it."""

    schema: int = TRUST_SCHEMA
    kind: Literal["gate"] = "gate"
    decision: Decision
    source_blind: bool | None
    """True if the checks show that the judge cannot see the source, False if it is recorded as seeing it, else None."""
    reasons: tuple[str, ...]
    """The findings that decided, each with its remedy. For `trusted`, what was tested and what was not."""
    records: int
    checks: tuple[Check, ...]
    style: StyleTest | None
    hallucination_rate: HallucinationRate
    fingerprint: Mapping[str, tuple[str, ...]]
    """The values seen of the judge's `model`, `prompt`, `parameters`, `rubric` and `reference_set`."""
    signature: str
    evidence: tuple[Basis, ...] = ()
    """What shows that the flags follow the outputs. Without any, the judge is not trusted."""
