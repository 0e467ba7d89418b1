"""Numbers that share a currency, scale or unit: the ends of a range, and the sides of a size."""

from srcaudit.runtime.patterns import pattern
from srcaudit.values import units
from srcaudit.values.items import Item, Quantity, Reading
from srcaudit.values.numbers import bare

_RANGE = pattern(r"( ?[-~〜至到] ?|(?<=\d{4})/|-? (?:to|and|or|bis) )(?:[$€£¥₹] ?)?(?=[0-9])")
_BY = pattern(r" ?[x×*] ?")


def join_range(text: str, first: Item, second: Item, *, lenient: bool) -> None:
    """Let the two ends of `$40-45 million` share currency, scale and unit. `lenient` keeps the bare readings too."""
    low, high = first.value, second.value
    link = _RANGE.match(text, first.end)
    if not link or second.start > link.end() or not isinstance(low, Quantity) or not isinstance(high, Quantity):
        return
    own, other = low.readings[0], high.readings[0]
    if low.year and link[1] in "-/" and len(high.digits) == 2 and high.digits > low.digits[2:] and not other.unit:
        full = bare(low.digits[:2] + high.digits)
        second.value = full._replace(readings=full.readings + (() if lenient else high.readings), digits=high.digits)
        return
    if low.year or low.scaled or not high.shown or (own.unit and own.unit not in units.CURRENCIES):
        return
    if own.unit and not other.unit and "-" in link[1]:
        second.value = high._replace(readings=tuple(r._replace(unit=own.unit) for r in high.readings))
    factor = other.value / high.shown
    if (factor == 1 and (own.unit or not other.unit)) or (own.unit and other.unit not in (None, own.unit)):
        return
    shared = Reading(own.value * factor, own.unit or other.unit, own.step * factor)
    sure = link[1].strip("-~〜至到 ") in ("", "to", "bis") or text.endswith("etween ", 0, first.start)
    if sure and low.shown < high.shown:
        kept = low.readings if lenient and factor != 1 else ()
        first.value = low._replace(readings=(shared, *kept), scaled=high.scaled)
    elif low.shown < high.shown * 5:
        first.value = low._replace(readings=(*low.readings, shared))


def join_dimensions(text: str, earlier: list[Item], last: Item) -> None:
    """Give the unit that ends `120 x 60 x 75 cm` to the numbers before it."""
    if (unit := last.unit) not in units.LENGTHS:
        return
    for item in reversed(earlier[-2:]):
        side = item.value
        if not isinstance(side, Quantity) or side.readings[0].unit or side.scaled:
            return
        if not _BY.fullmatch(text, item.start + len(side.digits), last.start):
            return
        item.value, last = side._replace(readings=(side.readings[0]._replace(unit=unit),), year=False), item
