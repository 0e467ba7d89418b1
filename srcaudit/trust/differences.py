"""Differences between two conditions, on every measure at once.

Repeats of one pair are averaged. The 95% intervals come from 2,000 cluster-bootstrap draws, and are not adjusted.
P-values come from two-sided permutation tests that count ties, exact for small samples and otherwise of 9,999 draws or
more. For Holm's method, each composite is one family of tests, all dimensions are another, and `--within` has its own.
The limit is 1,000 comparisons of 100 dimensions.
"""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from srcaudit.stats import resampling
from srcaudit.stats.intervals import Estimate
from srcaudit.stats.resampling import Floats
from srcaudit.trust.results.comparison import Difference

Unit = tuple[str, str]
"""A group, and a pair or record within it."""

Cells = Mapping[Unit, Floats]
"""One condition's means on each measure, by unit."""


def cell_means(matrix: Floats, units: Sequence[Unit]) -> Cells:
    """Average the rows of each unit, so that repeats do not count as more evidence."""
    return dict(zip(dict.fromkeys(units), resampling.means(*resampling.cluster_totals(matrix, units)), strict=True))


def _difference(estimate: Estimate, p_value: float, size: int, changes: Floats | None = None) -> Difference:
    wins, ties, losses = (None if changes is None else int((np.sign(changes) == side).sum()) for side in (1, 0, -1))
    return Difference(
        **dataclasses.asdict(estimate),
        p_value=p_value,
        p_adjusted=p_value,
        significant=False,
        size=size,
        wins=wins,
        ties=ties,
        losses=losses,
    )


def paired(condition: Cells, baseline: Cells, seed: int, draws: int) -> list[Difference | None]:
    """Each measure's mean change over the units that both have. Groups are resampled and flipped whole."""
    units = sorted(condition.keys() & baseline.keys())
    if not units:
        return []
    changes = np.round([condition[unit] - baseline[unit] for unit in units], 12)
    sizes = (~np.isnan(changes)).sum(0)
    sums, counts = resampling.cluster_totals(changes, (group for group, _ in units))
    scored = np.flatnonzero(sizes)
    estimates = resampling.bootstrap_means(sums[:, scored], counts[:, scored], seed)
    p_values = resampling.sign_flip_test(sums[:, scored], seed, draws=draws)
    found: list[Difference | None] = [None] * len(sizes)
    for column, estimate, p_value in zip(scored, estimates, p_values, strict=True):
        found[column] = _difference(estimate, p_value, int(sizes[column]), changes[:, column])
    return found


def unpaired(condition: Cells, baseline: Cells, seed: int, draws: int) -> list[Difference | None]:
    """Each measure's difference in means between two sets of independent units."""
    found: list[Difference | None] = []
    for sides in zip(*(np.array(list(cells.values())).T for cells in (condition, baseline)), strict=True):
        first, second = (np.sort(side[~np.isnan(side)]) for side in sides)
        if len(first) and len(second):
            estimate = resampling.bootstrap_difference(first, second, seed)
            p_value = resampling.relabelling_test(first, second, seed, draws=draws)
            found.append(_difference(estimate, p_value, len(first) + len(second)))
        else:
            found.append(None)
    return found


def adjust(contrasts: Sequence[list[Difference | None]], columns: Sequence[int], alpha: float) -> None:
    """Apply Holm's method, in place, to the family that these measures of these contrasts make."""
    family = [(row, column, found) for row in contrasts for column in columns if (found := row[column])]
    for (row, column, found), p in zip(family, resampling.holm([f.p_value for _, _, f in family]), strict=True):
        row[column] = dataclasses.replace(found, p_adjusted=p, significant=p <= alpha)
