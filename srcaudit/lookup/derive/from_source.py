"""Marking the absent figures that follow from the source's own: in another unit, or worked out from its prose."""

from collections.abc import Sequence

from srcaudit.lookup.derive.compound import in_two_parts
from srcaudit.lookup.derive.conversion import converted
from srcaudit.lookup.derive.difference import mark_difference
from srcaudit.lookup.derive.figures import set_derived
from srcaudit.lookup.derive.prose import from_prose
from srcaudit.lookup.result import Lookup
from srcaudit.sources.query import Query, Source

_MOST_FIGURES = 200
_MOST_WORKED_OUT = 40


def _is_open(lookup: Lookup) -> bool:
    return lookup.status == "absent" and lookup.item.kind == "number" and not lookup.note


def _of_two_parts(whole: Query, found: Sequence[Lookup], source: Source) -> str | None:
    if conversion := converted(whole, found, source, in_parts=True):
        return conversion.formula
    return from_prose(whole, found, source)


def mark_from_source(found: Sequence[Lookup], source: Source) -> bool:
    """Give such figures their formulas, and say whether there were any."""
    absent = [lookup for lookup in found if _is_open(lookup)][:_MOST_FIGURES]
    for whole, parts in [pair for pair in in_two_parts(found) if any(map(_is_open, pair[1]))][:_MOST_WORKED_OUT]:
        if formula := _of_two_parts(whole, found, source):
            for part in parts:
                set_derived(part, formula)
    for number, lookup in enumerate(absent):
        if _is_open(lookup) and (conversion := converted(lookup.query, found, source)):
            lookup.status, lookup.hits, lookup.formula = "derived", [conversion.hit], conversion.formula
        if _is_open(lookup):
            mark_difference(lookup, found)
        if _is_open(lookup) and number < _MOST_WORKED_OUT and (formula := from_prose(lookup.query, found, source)):
            set_derived(lookup, formula)
    return any(lookup.formula for lookup in absent)
