"""Calling such values unchecked, and showing what the source has."""

from collections.abc import Iterator, Sequence

from srcaudit.lookup.derive.compound import in_two_parts
from srcaudit.lookup.derive.subject import Scope, scopes
from srcaudit.lookup.loose import conventions, spellings
from srcaudit.lookup.loose.conventions import Convention
from srcaudit.lookup.result import Lookup
from srcaudit.mentions.items import Code, Quantity
from srcaudit.sources.query import Query, Source

_MOST_MENTIONS = 100


def _forms(query: Query, scope: Scope) -> Iterator[Convention]:
    value = query.item.value
    yield from (Convention(*span, "may be a short way to write it") for span in spellings.places(value, scope))
    if isinstance(value, Quantity):
        yield from conventions.of_quantity(query, value, scope)
    elif not isinstance(value, Code | str):
        yield from conventions.of_moment(value, scope)


def _is_open(lookup: Lookup) -> bool:
    return lookup.status == "absent" and not lookup.note and not isinstance(lookup.item.value, str)


def mark_loosely_written(found: Sequence[Lookup], source: Source) -> None:
    """Try the absent values of one output. A measure in two parts is tried whole first."""
    figures = [*in_two_parts(found), *((lookup.query, (lookup,)) for lookup in found)]
    for query, parts in [figure for figure in figures if any(map(_is_open, figure[1]))][:_MOST_MENTIONS]:
        forms = ((scope, form) for scope in scopes(query, found, source) for form in _forms(query, scope))
        if (absent := list(filter(_is_open, parts))) and (first := next(forms, None)):
            scope, (start, end, meaning) = first
            for lookup in absent:
                lookup.status, lookup.closest = "unchecked", scope.passage.evidence(start, end)[0]
                lookup.note = f"the source has {lookup.closest.text}, which {meaning}"
