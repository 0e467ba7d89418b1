"""A figure that the source gives in another unit."""

from srcaudit.lookup.result import Lookup
from srcaudit.mentions import units
from srcaudit.mentions.items import ZERO, Item, Quantity, Reading
from srcaudit.sources.query import Query, Source


def mark_converted(lookup: Lookup, source: Source) -> None:
    """`2 hours` follows from a source's `120 minutes`."""
    item, quantity = lookup.item, lookup.item.value
    if not isinstance(quantity, Quantity) or quantity.sign or not quantity.shown:
        return
    value, unit, _ = quantity.readings[0]
    for other in units.relatives(unit):
        amount = units.convert(value, unit, other)
        if amount is None or not 0 < amount <= 10**6 or amount != round(amount, 2):
            continue
        probe = Quantity((Reading(amount, other, ZERO),), f"{amount.normalize():f}", amount)
        query = Query(Item("number", item.start, item.end, probe), lookup.query.folded)
        for hit in source.hits(query):
            stated = (i.value for i in hit.passage.items if i.start == hit.start and isinstance(i.value, Quantity))
            if not hit.weak_reason and any(q.readings[0].unit == other for q in stated):
                lookup.status, lookup.hits = "derived", [hit]
                lookup.formula = f"{hit.passage.text[hit.start : hit.end]} in {unit}"
                return
