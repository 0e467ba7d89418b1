"""What a bare number of a source may mean, given the table, header or key that it stands under."""

import functools
import re
from collections.abc import Iterator
from decimal import Decimal

from srcaudit.document.document import Document
from srcaudit.document.statements import Statement
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import SEPARATOR
from srcaudit.values.items import ONE, Item, Quantity, Reading
from srcaudit.values.units import CURRENCIES, CURRENCY_SIGNS, FRACTIONAL, UNITS, compatible

NO_SCALE = "the source gives this figure without a scale"
NO_PERCENT = "the source gives this figure without a percent sign, in a table of percents"

# Each pattern that is searched for opens with a plain character, which lets `re` skip to it.
_PERCENT_LABEL = pattern(
    r"%|pct|percent|prozent|humidity|cloud|prob(?:ability|\b)|chance|likelihood"
    r"|rate(?<![a-z]rate)(?![a-z])|margin(?<![a-z]margin)(?![a-z])"
    r"|share(?<![a-z]share)(?![a-z])|ratio(?<![a-z]ratio)(?![a-z])"
)
_CELL_OPENS = pattern(rf"(?:^|[\n|\t$(>{SEPARATOR}]|\d|  |: )\s*$")
_CELL_CLOSES = pattern(rf"\)?(?:\s*(?:$|[\n|\t$(\d{SEPARATOR}]|</)|  )")
_BESIDE_A_NUMBER = pattern(r"\)? +[$(]{0,2}\d")
_PERCENT_CELL = pattern(r"%(?:(?<=\d%)|(?<=\d[)\s]%)|(?<=\d\)\s%))\)?\s+\(?\d")
_FOUR_FIGURES = pattern(r"(?s)(?>.*?\d[\d,.]+){4}")
_UNIT_LABEL = pattern(r"[_(\[](?:in )?([a-z/]{2,12}|[a-z]{0,2}[$€£¥₹])[)\]]?$")
_CURRENCY = "|".join(map(re.escape, [*CURRENCY_SIGNS, "euros", "dollars", "yen", "yuan", "rupees", "francs"]))
_SCALE = r"(?:thousands?|millions?|billions?|lakhs?|crores?|mn|bn|mio|m|k|'?000s?)"
_HEADER_CURRENCY = pattern(
    rf"(?<![a-z\d])(?<!\d )(?:({_CURRENCY}) ?(?:in )?{_SCALE}|{_SCALE} (?:of )?(?:u\.?s\.? )?({_CURRENCY})"
    rf"|(?:amounts|figures|prices|values) (?:are )?in ({_CURRENCY}))(?![a-z\d])"
)
_PRICED = pattern(r"([$€£¥₹]) ?\(?\d")
_ALSO_KEY_WORDS = frozenset("min day month year week hour minute second pp pc cc bar deg mi".split())
_MONEY_KEY = pattern(r"(?:amount|price|total|cost|fee): $")
_RATE_KEY = pattern(rf"(?<![a-z])(?:per|price|cost|{_CURRENCY})[_ (]+$")
"""A `price_kg` is not in kilograms."""
_CURRENCY_FIELD = pattern(r"currency: ([a-z]{3})\b")
_WORD_FOLLOWS = pattern(r"[,.]? [A-Za-z]")
_AFTER_A_WORD = pattern(r"(?<=[a-z] )")
_HUNDREDTH = Decimal("0.01")
_LIKELY_SCALES = (Decimal(10**3), Decimal(10**6))
Implied = Iterator[tuple[Reading, str | None]]


def is_cell(lower: str, item: Item) -> bool:
    """Whether a number stands by itself, or in a row of numbers, rather than in a sentence."""
    lead = lower[max(item.start - 6, 0) : item.start]
    if _BESIDE_A_NUMBER.match(lower, item.end) or lead.rstrip(" )(")[-1:].isdigit():
        return True
    return bool(_CELL_CLOSES.match(lower, item.end) and (lower[item.start] == "$" or _CELL_OPENS.search(lead)))


def _column_header(passage: Document, item: Item) -> str:
    """The first cell of a number's column, in a table drawn with bars or tabs."""
    titles = Statement(passage, item).titles if "|" in passage.text or "\t" in passage.text else []
    return passage.lower[slice(*titles[0])] if titles else ""


def as_percent(passage: Document, item: Item, quantity: Quantity) -> Implied:
    """Its reading as a percent: sure under a key, row or column that says so, doubtful in a table of percents."""
    value, unit, step = quantity.readings[0]
    lower, reading = passage.lower, Reading(value * _HUNDREDTH, "%", step * _HUNDREDTH)
    cell = not unit and is_cell(lower, item)
    if not cell and (unit or lower[max(item.start - 3, 0) : item.start].rstrip(" \"'")[-1:] not in ("=", ":")):
        return
    label = lower[max(item.start - 80, 0) : item.start].rpartition("\n")[2].rpartition(SEPARATOR)[2]
    label = f"{label} {_column_header(passage, item)}"
    if _PERCENT_LABEL.search(re.sub(r"\d ?%", "", label) if "%" in label else label):
        yield reading, None
    # Financial tables print the sign on their first row only.
    elif cell and "." in quantity.digits and _PERCENT_CELL.search(passage.related(item.start, 600)):
        yield reading, NO_PERCENT


@functools.lru_cache(maxsize=16)
def _header_currency(lower: str) -> str | None:
    """The currency of a header such as `(in € millions)`, if the text has no figure in any other."""
    named = {UNITS.get(name) for match in _HEADER_CURRENCY.finditer(lower) for name in match.groups() if name}
    if len(named) != 1:
        return None
    (currency,) = named
    return currency if all(compatible(currency, UNITS[sign]) for sign in set(_PRICED.findall(lower))) else None


def _table_currency(passage: Document, item: Item) -> str | None:
    return _header_currency(_column_header(passage, item)) or _header_currency(passage.related(item.start))


def with_unit(passage: Document, item: Item, quantity: Quantity) -> Reading | None:
    """Its reading in the unit of its key or column, as in `wind_kph` and `Weight (kg)`, or of a `currency` field."""
    value, unit, step = quantity.readings[0]
    lower = passage.lower
    lead = lower[max(item.start - 30, 0) : item.start]
    if unit or not lead.rstrip(" ").endswith((":", "|", "\t", "=")):
        return None
    label = _UNIT_LABEL.search(lead.rstrip(" :=")) or _UNIT_LABEL.search(_column_header(passage, item))
    if label and UNITS.get(label[1]) not in CURRENCIES and _RATE_KEY.search(label.string, 0, label.start() + 1):
        label = None
    if not label and _MONEY_KEY.search(lead):
        label = _CURRENCY_FIELD.search(passage.related(item.start, 50))
    if not label or not (unit := UNITS.get(label[1])) or label[1] in _ALSO_KEY_WORDS:
        return None
    unit, factor = FRACTIONAL.get(unit, (unit, ONE))
    return Reading(value * factor, unit, step * factor)


def as_scaled(passage: Document, item: Item, quantity: Quantity) -> Implied:
    """Its readings under the table's header, or doubtful ones in a table that was cut off from its header."""
    value, unit, step = quantity.readings[0]
    lower = passage.lower
    if unit and unit not in CURRENCIES:
        return
    if scales := passage.scales_at(item.start):
        # A count in a sentence below the table is not in millions.
        counted = (
            lower.endswith((" was ", " were ", " is "), 0, item.start)
            or passage.text[item.end + 1 : item.end + 3].islower()
        )
        per_share = quantity.digits[-3:-2] == "." and "except per" in passage.related(item.start)
        if (unit or not counted or is_cell(lower, item)) and not per_share:
            unit = unit or _table_currency(passage, item)
            yield from ((Reading(value * scale, unit, step * scale), None) for scale in scales)
    elif len(quantity.digits) >= 3 and is_cell(lower, item) and _FOUR_FIGURES.match(passage.related(item.start, 120)):
        yield from ((Reading(value * scale, unit, step * scale), NO_SCALE) for scale in _LIKELY_SCALES)


def in_header_currency(passage: Document, item: Item, quantity: Quantity) -> Reading | None:
    """A cell's reading in the one currency that its table's header names."""
    reading = quantity.readings[0]
    if reading.unit or quantity.year or not is_cell(passage.lower, item):
        return None
    currency = _table_currency(passage, item)
    return reading._replace(unit=currency) if currency else None


def is_bare(quantity: Quantity) -> bool:
    """Whether a number is open to a header's or a key's say."""
    return bool(quantity.digits) and not (quantity.ordinal or quantity.scaled)


def implied_readings(passage: Document, item: Item, quantity: Quantity) -> list[Reading]:
    """Every value that a source's number may be taken for."""
    readings = list(quantity.readings)
    # In a sentence, only a header can change it.
    in_sentence = _AFTER_A_WORD.match(passage.text, item.start) and _WORD_FOLLOWS.match(passage.text, item.end)
    if is_bare(quantity) and (passage.scales or not in_sentence):
        readings += [reading for read in (as_scaled, as_percent) for reading, _ in read(passage, item, quantity)]
        readings += filter(None, [with_unit(passage, item, quantity)])
    return readings
