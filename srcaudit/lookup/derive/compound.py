"""Measures in two parts: `4 hours 10 minutes`, `5 ft 10 in`, `3m 20s`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from srcaudit.lookup.result import Lookup
from srcaudit.mentions import units
from srcaudit.mentions.items import ONE, Item, Quantity, Reading
from srcaudit.sources.query import Query

_JOINTS = (" ", ", ", " and ")
_LETTERS = {"h": "h", "m": "min", "s": "s"}


def _readings(lookup: Lookup) -> list[Reading]:
    """Alone, `10m` may be metres and `20s` a decade."""
    quantity = lookup.item.value
    if not isinstance(quantity, Quantity):
        return []
    unit = _LETTERS.get(lookup.query.written.removeprefix(quantity.digits))
    return [quantity.readings[0], *([Reading(quantity.shown, unit, quantity.readings[0].step)] if unit else [])]


def in_two_parts(found: Sequence[Lookup]) -> Iterator[tuple[Query, tuple[Lookup, ...]]]:
    """Each such measure as one figure in its smaller unit, with the mentions that make it up."""
    for large, small in pairwise(found):
        folded = large.query.folded
        if small.item.start - large.item.end > 5 or folded.text[large.item.end : small.item.start] not in _JOINTS:
            continue
        for one, (value, unit, step) in product(_readings(large), _readings(small)):
            whole = units.convert(one.value, one.unit, unit)
            if whole and whole > one.value * max(value, ONE):
                total = Quantity((Reading(whole + value, unit, step),), f"{whole + value:f}", whole + value)
                yield Query(Item("number", large.item.start, small.item.end, total), folded), (large, small)
                break
