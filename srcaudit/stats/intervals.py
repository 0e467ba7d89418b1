"""Rates and estimates with their 95% intervals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

Z = 1.959963984540054
"""The normal quantile of a two-sided 95% interval."""


@dataclass(frozen=True, kw_only=True)
class Rate:
    """`count` of `total`, with its Wilson interval. With no total, the value is None and the interval 0 to 1."""

    count: int
    total: int
    value: float | None
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A value with its interval, whose ends are None when a single unit was observed."""

    value: float
    low: float | None
    high: float | None


def wilson(share: float, size: float) -> tuple[float, float]:
    """The Wilson score interval of a share observed on `size` independent units."""
    if not size:
        return 0.0, 1.0
    pull = Z * Z / size
    centre = (share + pull / 2) / (1 + pull)
    radius = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return 0.0 if share == 0 else centre - radius, 1.0 if share == 1 else centre + radius


def rate(count: int, total: int, *, units: int | None = None) -> Rate:
    """A rate. Where the trials come in fewer independent `units`, the interval counts only those."""
    value = count / total if total else None
    low, high = wilson(value or 0.0, total if units is None else units)
    return Rate(count=count, total=total, value=value, low=low, high=high)


def rate_of(outcomes: Iterable[bool]) -> Rate:
    """The share of outcomes that are true."""
    listed = list(outcomes)
    return rate(sum(listed), len(listed))


def stratified_rate(strata: Iterable[tuple[int, Rate]]) -> Estimate | None:
    """The rate in a population, from each stratum's size and the rate in a random sample of it.

    The strata's Wilson intervals are combined by recovering their variances (Zou and Donner's MOVER), with a term
    for the sizes being a sample too. A stratum that was not sampled may hold any rate. None without any sample.
    """
    listed = [(size, sample) for size, sample in strata if size]
    population = sum(size for size, _ in listed)
    pooled = rate(sum(sample.count for _, sample in listed), sum(sample.total for _, sample in listed))
    if pooled.value is None:
        return None
    if pooled.total == population:
        return Estimate(value=pooled.value, low=pooled.low, high=pooled.high)
    sampled = [(size / population, s.value, s) for size, s in listed if s.value is not None]
    unknown = sum(size for size, sample in listed if not sample.total) / population
    known = sum(weight * value for weight, value, _ in sampled)
    estimate = known / (1 - unknown)
    between = Z * Z * sum(weight * (value - estimate) ** 2 for weight, value, _ in sampled) / population
    below = math.sqrt(between + sum((weight * (value - s.low)) ** 2 for weight, value, s in sampled))
    above = math.sqrt(between + sum((weight * (s.high - value)) ** 2 for weight, value, s in sampled))
    return Estimate(value=estimate, low=max(0.0, known - below), high=min(1.0, known + above + unknown))
