"""Whether a hit could be a coincidence.

The number of hits that chance alone would give falls with each word that the hit's surroundings share with the
mention's sentence. A hit is weak while that number stays above a small limit.
"""

import math

from srcaudit.mentions.items import Clock, Quantity
from srcaudit.sources.document.passage import Hit
from srcaudit.sources.query import Query
from srcaudit.text.words import context_words

CHANCE = "chance could explain it: the value is common, and the words around it differ from those in the output"

FEW = 0.05
WIDE, NARROW = 160, 50
"""Characters on either side of a hit that count as its surroundings, and as its near ones."""

_PER_CHARACTER = (8e-5, 8e-6, 8e-7, 8e-8)
"""How often running text holds a given number of one, two, three or more significant digits."""


def prior(query: Query) -> float:
    """Chance hits per character of source. Identifiers and wording have none."""
    value = query.item.value
    if isinstance(value, Quantity):
        if value.year:
            return _PER_CHARACTER[1]
        digits = value.digits or str(value.shown)
        significant = len(digits.replace(",", "").replace(".", "").strip("0"))
        rate = _PER_CHARACTER[min(max(significant, 1), 4) - 1]
        return rate * (0.3 if len(digits) > significant > 0 else 1) * (0.2 if value.scaled else 1)
    if query.item.kind != "date" or isinstance(value, str):
        return 0
    first = value[0]
    if isinstance(first, Clock):
        return _PER_CHARACTER[1 if not first.minute else 2]
    return _PER_CHARACTER[3 if all(first[:3]) else 2]


def surroundings(hit: Hit, reach: int) -> set[str]:
    """The content words on either side of a hit."""
    lower = hit.passage.lower
    return context_words(f"{lower[max(hit.start - reach, 0) : hit.start]} {lower[hit.end : hit.end + reach]}")


def settled(hit: Hit, expected: float, surprise: float) -> Hit:
    """The hit, marked weak if `expected` chance hits outweigh the `surprise` (in nats) of its shared context."""
    if hit.weak_reason or expected * math.exp(-surprise) <= FEW:
        return hit
    return hit._replace(weak_reason=CHANCE)
