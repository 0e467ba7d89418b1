"""From an output to its mentions, each with its hits and its status."""

from collections.abc import Iterator
from decimal import Decimal

from srcaudit.document.document import Document
from srcaudit.document.mentions import Extractor, by_position, outside
from srcaudit.rules.citations import Citations, resolve_tags
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import NO_MENTION, Lookup
from srcaudit.rules.subjects import Subjects
from srcaudit.rules.table import decide
from srcaudit.rules.traces import Trace
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.values.items import ONE, Item, Quantity, Reading

_MANY = 100
_ONE = pattern(r"(one)(?<![\w-]one) (?!of\b)[a-z]")
# An article counts only in a list of counts, where its noun stands alone: `two goals, a save and a foul`.
_LISTED = pattern(r" (an?(?: pair of)?) (?!few|lot|couple|number|total)[a-z]+(?=[,.;]| and )")
_LIST_GOES_ON = pattern(r"(?:,| and) (?:\d|an? |one |two |three |four |five |six |seven |eight |nine )")


def _count(start: int, end: int, value: Decimal) -> Item:
    return Item("number", start, end, Quantity((Reading(value, None, ONE),), "", value), no_alarm=True)


def _small_counts(output: Document) -> Iterator[Item]:
    """`one box`, and `a box` or `a pair of keys` after another count in the same sentence."""
    lower = output.lower
    yield from (_count(*found.span(1), ONE) for found in _ONE.finditer(lower))
    for found in _LISTED.finditer(lower):
        if lower.endswith((",", " and"), 0, found.start()) or _LIST_GOES_ON.match(lower, found.end()):
            start = output.sentence(*found.span(1))[0]
            if any(item.kind == "number" for item in output.items_in(start, found.start())):
                yield _count(*found.span(1), ONE * 2 if found[1].endswith("of") else ONE)


def _with_noun(lookup: Lookup, output: Document) -> None:
    """An article says nothing in a report by itself, so its mention takes in the noun."""
    if found := _LISTED.match(output.lower, lookup.item.start - 1):
        lookup.item.end = found.end()


def check_output(context: Context, extractor: Extractor, *, names: bool) -> list[Lookup]:
    """Every mention of an output and of the calls that led to it."""
    output, source = context.output, context.source
    tags = resolve_tags(found, output, source) if (found := extractor.tags(output)) else []
    items = extractor.extract(output, [tag.lookup.item for tag in tags], names=names)
    if source and len(items) > _MANY:
        context.searched = source.for_mentions(len(items))
    lookups = [context.find(item) for item in items]
    if tags:
        context.view(Citations).enter(tags, lookups, context)
    if (counts := outside(sorted(_small_counts(output), key=by_position), items)) and context.view(Subjects).tables:
        for count in counts:
            lookups.append(Lookup(Query(count, output), []))
            lookups[-1].tentative = True
        lookups.sort(key=lambda lookup: by_position(lookup.item))
    context.lookups = lookups = lookups + [tag.lookup for tag in tags]
    if context.record.steps:
        trace = context.view(Trace)
        for lookup in lookups:
            trace.discount(lookup)
        lookups = lookups + trace.invented_arguments(extractor)
    decide(lookups, context)
    lookups = [lookup for lookup in lookups if lookup.outcome is not NO_MENTION]
    for lookup in lookups:
        if lookup.tentative:
            _with_noun(lookup, output)
    return [f for f in lookups if not extractor.ignores(f.query.written)] if extractor.has_ignore_rules else lookups
