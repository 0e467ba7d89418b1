"""Seeded bootstrap intervals and permutation tests.

A matrix has a row per independent unit and a column per measure, so that all measures share one set of draws.
"""

import itertools
import math
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from srcaudit.stats.intervals import Estimate

Floats = NDArray[np.float64]

PERMUTATIONS = 9_999
BOOTSTRAPS = 2_000
_BLOCK = 2_000_000
"""Cells drawn at a time, which bounds the memory."""


def _blocks(draws: int, units: int) -> Iterator[int]:
    step = max(1, _BLOCK // max(units, 1))
    return (min(step, draws - start) for start in range(0, draws, step))


def cluster_totals(values: ArrayLike, clusters: Iterable[Hashable]) -> tuple[Floats, Floats]:
    """Each cluster's sums and counts of the values that are not NaN. A flat list is one measure."""
    places: dict[Hashable, int] = {}
    rows = [places.setdefault(cluster, len(places)) for cluster in clusters]
    matrix = np.asarray(values, dtype=float).reshape(len(rows), -1)
    sums, counts = np.zeros((2, len(places), matrix.shape[1]))
    np.add.at(sums, rows, np.nan_to_num(matrix))
    np.add.at(counts, rows, ~np.isnan(matrix))
    return sums, counts


def means(sums: Floats, counts: Floats) -> Floats:
    """Sums over counts, and NaN where there is nothing."""
    return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)


def _resampled_means(sums: Floats, counts: Floats, generator: np.random.Generator) -> Floats:
    units, drawn = len(sums), []
    for block in _blocks(BOOTSTRAPS, units):
        picks = generator.integers(units, size=(block, units)) + units * np.arange(block)[:, None]
        weights = np.bincount(picks.ravel(), minlength=block * units).reshape(block, units).astype(float)
        drawn.append(means(weights @ sums, weights @ counts))
    return np.vstack(drawn)


def _percentiles(value: float, draws: Floats, units: int) -> Estimate:
    # Rounding keeps the last bits of a sum, which depend on the processor, out of the results.
    if units < 2:
        return Estimate(value=round(float(value), 12) + 0.0, low=None, high=None)
    middle, low, high = (round(float(x), 12) + 0.0 for x in (value, *np.nanpercentile(draws, [2.5, 97.5])))
    return Estimate(value=middle, low=low, high=high)


def bootstrap_means(sums: Floats, counts: Floats, seed: int) -> list[Estimate]:
    """Each measure's mean, with a percentile interval from resampling whole clusters."""
    draws = _resampled_means(sums, counts, np.random.default_rng(seed))
    return list(map(_percentiles, means(sums.sum(0), counts.sum(0)), draws.T, np.count_nonzero(counts, axis=0)))


def bootstrap_difference(first: Floats, second: Floats, seed: int) -> Estimate:
    """The mean of `first` less that of `second`, two independent samples, with a percentile interval."""
    generator = np.random.default_rng(seed)
    a, b = (_resampled_means(side[:, None], np.ones((len(side), 1)), generator) for side in (first, second))
    return _percentiles(first.mean() - second.mean(), a - b, min(len(first), len(second)))


def sign_flip_test(sums: Floats, seed: int, *, one_sided: bool = False, draws: int = PERMUTATIONS) -> list[float]:
    """Each measure's p-value that its clusters' sums are symmetric about 0; one-sided, against a positive total.

    Exact when there are no more sign patterns than `draws`. A pattern that ties with the observed one counts.
    """
    sums = sums[sums.any(axis=1)]
    units, total = len(sums), sums.sum(0)
    bar = (total if one_sided else np.abs(total)) - 1e-9 * np.abs(sums).sum(0)

    def as_extreme(kept: NDArray[np.integer]) -> NDArray[np.int64]:
        flipped = 2 * (kept.astype(float) @ sums) - total
        return np.asarray(((flipped if one_sided else np.abs(flipped)) >= bar).sum(0))

    if 2**units <= draws:
        return [float(p) for p in as_extreme(np.arange(2**units)[:, None] >> np.arange(units) & 1) / 2**units]
    generator = np.random.default_rng(seed)
    hits = np.ones(sums.shape[1], dtype=np.int64)
    for block in _blocks(draws, units):
        octets = generator.integers(256, size=(block, (units + 7) // 8), dtype=np.uint8)
        hits += as_extreme(np.unpackbits(octets, axis=1, count=units))
    return [float(p) for p in hits / (draws + 1)]


def relabelling_test(first: Floats, second: Floats, seed: int, *, draws: int = PERMUTATIONS) -> float:
    """The two-sided p-value for a difference in means of two independent samples. Exact where small; ties count."""
    pooled = np.concatenate([first, second])
    pooled = pooled - pooled[0]
    pooled -= pooled.mean()
    size = len(first)
    bar = abs(pooled[:size].sum()) - 1e-9 * np.abs(pooled).sum()
    if math.comb(len(pooled), size) <= draws:
        return float(np.mean([abs(sum(chosen)) >= bar for chosen in itertools.combinations(pooled.tolist(), size)]))
    generator = np.random.default_rng(seed)
    values, counts = np.unique(pooled, return_counts=True)
    hits = 1
    for block in _blocks(draws, len(values)):
        # Scores take few values, so drawing how many of each go to one side is much quicker than shuffling.
        chosen = generator.multivariate_hypergeometric(counts, size, block)
        hits += int((np.abs(chosen @ values) >= bar).sum())
    return hits / (draws + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted by Holm's step-down method, in the order given."""
    adjusted, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted
