"""Agreement beyond chance. Each coefficient is None where the ratings do not vary, since it is then undefined."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import Literal


def cohen_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's kappa for two raters' classes."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    size = len(pairs)
    chance = sum(count * second[label] for label, count in first.items())
    if chance == size * size:
        return None
    return (size * sum(a == b for a, b in pairs) - chance) / (size * size - chance)


def _spread(values: Sequence[float]) -> float:
    centre = fmean(values)
    return sum((value - centre) ** 2 for value in values)


def weighted_kappa(pairs: Sequence[tuple[float, float]]) -> float | None:
    """Cohen's kappa with quadratic weights. Distances are those of the scores, so a grade that nobody used counts."""
    if len({score for pair in pairs for score in pair}) < 2:
        return None
    first, second = [a for a, _ in pairs], [b for _, b in pairs]
    chance = (_spread(first) + _spread(second)) / len(pairs) + (fmean(first) - fmean(second)) ** 2
    return 1 - fmean((a - b) ** 2 for a, b in pairs) / chance if chance else None


def krippendorff_alpha(units: Iterable[Sequence[float]], level: Literal["ordinal", "interval"]) -> float | None:
    """Krippendorff's alpha from each unit's ratings. Units with fewer than two ratings do not count."""
    rated = [unit for unit in units if len(unit) > 1]
    counts = Counter(value for unit in rated for value in unit)
    if len(counts) < 2:
        return None
    if level == "ordinal":
        # The ordinal distance of two grades is the interval distance of their mid-ranks.
        ranks, below = {}, 0
        for grade in sorted(counts):
            ranks[grade] = below + counts[grade] / 2
            below += counts[grade]
        rated = [[ranks[grade] for grade in unit] for unit in rated]
    values = [value for unit in rated for value in unit]
    observed = sum(_spread(unit) * len(unit) / (len(unit) - 1) for unit in rated)
    return 1 - observed / (_spread(values) * len(values) / (len(values) - 1))
