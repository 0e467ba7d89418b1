"""The answer to: does an experiment's result survive without the tainted scores?"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from srcaudit.model.displayed import Displayed
from srcaudit.stats.intervals import Rate
from srcaudit.trust.results import TRUST_SCHEMA

Outcome = Literal["survives", "vanishes", "unclear", "reverses", "emerges", "untestable", "none"]


@dataclass(frozen=True, kw_only=True)
class Condition:
    """The means of one condition."""

    name: str
    within: str | None
    """The value of the `within` field, or None for the whole experiment."""
    records: int
    dimensions: Mapping[str, float]
    with_tainted: float | None
    """The composite: the mean of all dimensions, over the records that have them all."""
    without_tainted: float | None
    citations: float
    """Per output."""
    flagged: Rate
    refuted: Rate
    """Flags with a refuted charge, of those that have charges."""


@dataclass(frozen=True, kw_only=True)
class Difference:
    """A condition's mean less the baseline's, with a 95% bootstrap interval and a two-sided permutation test."""

    value: float
    low: float | None
    high: float | None
    p_value: float
    p_adjusted: float
    """By Holm's method."""
    significant: bool
    size: int
    """Pairs; without pairing, the records of both conditions."""
    wins: int | None
    """Pairs in which the condition is higher; None without pairing, like `ties` and `losses`."""
    ties: int | None
    losses: int | None


@dataclass(frozen=True, kw_only=True)
class Effect:
    """One condition against another."""

    condition: str
    baseline: str
    within: str | None
    with_tainted: Difference | None
    without_tainted: Difference | None
    """None when no other dimension was scored."""
    dimensions: Mapping[str, Difference]
    citations: float
    """The difference in citations per output."""
    outcome: Outcome
    """What becomes of the composite's effect when the tainted dimensions are left out. It `vanishes` only if the
    interval rules it out, and is `unclear` if that is too wide."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Displayed):
    """An experiment, with and without the tainted dimensions."""

    schema: int = TRUST_SCHEMA
    kind: Literal["comparison"] = "comparison"
    conclusions: tuple[str, ...]
    """Which effects survive, in plain words."""
    records: int
    by: str
    pair_on: str | None
    group: str | None
    within: str | None
    dimensions: tuple[str, ...]
    tainted: tuple[str, ...]
    """The dimensions that a blind judge distorts."""
    source_blind: bool | None
    """What the gate makes of the judge."""
    alpha: float
    conditions: tuple[Condition, ...]
    effects: tuple[Effect, ...]
    notices: tuple[str, ...]
    signature: str
