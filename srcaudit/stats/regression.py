"""The effect of one variable with others held fixed."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from srcaudit.stats.resampling import Floats, cluster_totals, sign_flip_test

_LEFT_OVER = 0.02
"""The least share of a variable's variance that the controls must leave for its effect to be told from theirs."""


@dataclass(frozen=True, kw_only=True)
class PartialEffect:
    """A least-squares slope, its partial correlation, and the one-sided p-value against a negative slope."""

    slope: float
    correlation: float
    p_value: float


def spline(values: Floats, pieces: int) -> Floats:
    """Columns that fit any broken line in `values`, with its joints at their quantiles."""
    joints = np.unique(np.quantile(values, np.arange(pieces) / pieces))
    return np.maximum(values[:, None] - joints, 0)


def partial_effect(
    outcome: Floats,
    cause: Floats,
    controls: Floats,
    strata: Iterable[Hashable],
    clusters: Iterable[Hashable],
    seed: int,
) -> PartialEffect | None:
    """Regress `outcome` on `cause`, `controls` and a constant per stratum. None if those leave `cause` no variance.

    The test flips the signs of each cluster's share of the residuals' product. Unlike shuffling rows, that stays
    valid when the outcome's variance follows the controls, as a flag's does, and when rows of a cluster are alike.
    """
    places: dict[Hashable, int] = {}
    rows = [places.setdefault(stratum, len(places)) for stratum in strata]
    columns = np.column_stack([outcome, cause, controls])
    sums, counts = cluster_totals(columns, rows)
    columns -= (sums / counts)[rows]
    both, held = columns[:, :2], columns[:, 2:]
    residuals = both - held @ np.linalg.lstsq(held, both, rcond=1e-9)[0]
    (outcome_left, cause_left), (outcome_whole, cause_whole) = (residuals**2).sum(0), (both**2).sum(0)
    if cause_left <= _LEFT_OVER * cause_whole + 1e-12:
        return None
    if outcome_left <= 1e-12 * outcome_whole:
        return PartialEffect(slope=0.0, correlation=0.0, p_value=1.0)
    products = residuals.prod(axis=1)
    return PartialEffect(
        slope=round(float(products.sum() / cause_left), 10),
        correlation=round(float(products.sum() / np.sqrt(outcome_left * cause_left)), 10),
        p_value=sign_flip_test(cluster_totals(-products, clusters)[0], seed, one_sided=True)[0],
    )
