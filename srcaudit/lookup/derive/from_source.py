"""Marking the absent figures that follow from the source's own: in another unit, or worked out from its prose."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from srcaudit.lookup.derive.conversion import converted
from srcaudit.lookup.derive.difference import mark_difference
from srcaudit.lookup.derive.figures import set_derived
from srcaudit.lookup.derive.prose import from_prose
from srcaudit.lookup.result import Lookup
from srcaudit.mentions import units
from srcaudit.mentions.items import Item, Quantity, Reading
from srcaudit.sources.query import Query, Source

_MOST_FIGURES = 200
_MOST_WORKED_OUT = 40
_JOINTS = (" ", ", ", " and ")


def _is_open(lookup: Lookup) -> bool:
    return lookup.status == "absent" and lookup.item.kind == "number" and not lookup.note


def _in_two_parts(found: Sequence[Lookup]) -> Iterator[tuple[Lookup, Lookup, Query]]:
    """Measures such as `4 hours 10 minutes` and `5 ft 10 in`, each as one figure in its smaller unit."""
    for large, small in pairwise(found):
        one, other, folded = large.item.value, small.item.value, large.query.folded
        if not (isinstance(one, Quantity) and isinstance(other, Quantity) and (_is_open(large) or _is_open(small))):
            continue
        value, unit, step = other.readings[0]
        whole = units.convert(one.readings[0].value, one.readings[0].unit, unit)
        if whole and whole > one.shown * value and folded.text[large.item.end : small.item.start] in _JOINTS:
            total = Quantity((Reading(whole + value, unit, step),), f"{whole + value:f}", whole + value)
            yield large, small, Query(Item("number", large.item.start, small.item.end, total), folded)


def _of_two_parts(whole: Query, found: Sequence[Lookup], source: Source) -> str | None:
    if conversion := converted(whole, found, source, in_parts=True):
        return conversion.formula
    return from_prose(whole, found, source)


def mark_from_source(found: Sequence[Lookup], source: Source) -> bool:
    """Give such figures their formulas, and say whether there were any."""
    absent = [lookup for lookup in found if _is_open(lookup)][:_MOST_FIGURES]
    for number, (large, small, whole) in enumerate(_in_two_parts(found) if absent else ()):
        if number < _MOST_WORKED_OUT and (formula := _of_two_parts(whole, found, source)):
            set_derived(large, formula)
            set_derived(small, formula)
    for number, lookup in enumerate(absent):
        if _is_open(lookup) and (conversion := converted(lookup.query, found, source)):
            lookup.status, lookup.hits, lookup.formula = "derived", [conversion.hit], conversion.formula
        if _is_open(lookup):
            mark_difference(lookup, found)
        if _is_open(lookup) and number < _MOST_WORKED_OUT and (formula := from_prose(lookup.query, found, source)):
            set_derived(lookup, formula)
    return any(lookup.formula for lookup in absent)
