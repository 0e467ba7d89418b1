"""Periods, percentiles and years that a source gives in a field's name: `high_52w`, `fiftyTwoWeekHigh`, `p95_ms`."""

import string
from collections.abc import Iterator
from typing import NamedTuple

from srcaudit.document.document import Document, Hit
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Span
from srcaudit.values.items import Code, Item, Quantity
from srcaudit.values.number_words import CARDINALS
from srcaudit.values.units import CASED_UNITS, SECONDS, UNITS

_LONGEST = 60
_NAME_CHARACTERS = f"{string.ascii_letters}{string.digits}_"
_VALUE_FOLLOWS = r"(?=[\"'*`]{0,2} {0,20}(?:[:=|\t]|-?\d))"
_FIELD = pattern(rf"(?<![\w-])[A-Za-z\d_]{{2,{_LONGEST}}}+{_VALUE_FOLLOWS}")
_WORD = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_DIGITS = pattern(r"\d+")
_IN_WORDS = pattern(r"(?:Day|Week|Month|Year|Hour|Minute|_(?:day|week|month|year|hour|minute))")
_IN_A_WORD = pattern(rf"[0-9](?:(?<=[A-Za-z_].)|(?=[A-Za-z_]))[A-Za-z\d_]{{0,{_LONGEST}}}+{_VALUE_FOLLOWS}")
_SHORT_UNITS = {"d": ("day",), "w": ("week",), "m": ("month", "min", "m"), "y": ("year",), "q": ("quarter",)}
_RANKS = frozenset(("p", "pct", "pctl", "percentile", "quantile", "q", "st", "nd", "rd", "th"))
_NEIGHBOURS = pattern(r"([a-z]+)[ (-]{1,2}$"), pattern(r"[ -]([a-z]+)")
_SHORT_CODE = pattern(r"([a-z]{1,5})[ -]?(\d{1,4})|(\d{1,4})([a-z]{1,3})")


class Figure(NamedTuple):
    """A number in a field's name, with the words on either side of it and all the words of the name."""

    start: int
    end: int
    value: int
    before: str
    after: str
    words: frozenset[str]
    field: Span

    @property
    def units(self) -> tuple[str, ...]:
        """What the word after it may stand for."""
        unit = UNITS.get(self.after) or CASED_UNITS.get(self.after)
        return _SHORT_UNITS.get(self.after) or ((unit,) if unit else ())


def _figures(text: str, start: int, end: int) -> Iterator[Figure]:
    matches = list(_WORD.finditer(text, start, end))
    words = ["", *(match[0].lower() for match in matches), "", ""]
    index = 1
    while 1 < len(matches) >= index:
        word, last = words[index], index
        value = int(word) if word.isdigit() and len(word) <= 4 else CARDINALS.get(word)
        if value is not None:
            if word.isalpha() and (words[index + 1] == "hundred" or CARDINALS.get(words[index + 1], 10) < 10 < value):
                last += 1
                value = value * 100 if words[last] == "hundred" else value + CARDINALS[words[last]]
            span = matches[index - 1].start(), matches[last - 1].end()
            yield Figure(*span, value, words[index - 1], words[last + 1], frozenset(words) - {""}, (start, end))
        index = last + 1


def _is_a_name(passage: Document, field: Span) -> bool:
    """Whether it names a period, or its digits are part of a code. A word may also have run into a number."""
    items = (item for digits in _DIGITS.finditer(passage.text, *field) for item in passage.items_at(digits.start()))
    coded = (item.kind == "identifier" or passage.text.startswith("_", item.end) for item in items)
    return bool(_IN_WORDS.search(passage.text, *field)) or any(coded)


def _fields(passage: Document, _: None) -> dict[int, list[Figure]]:
    text, fields = passage.text, set()
    for mark in (*_IN_A_WORD.finditer(text), *_IN_WORDS.finditer(text)):
        before = text[max(mark.start() - _LONGEST, 0) : mark.start()]
        if field := _FIELD.match(text, mark.start() - len(before) + len(before.rstrip(_NAME_CHARACTERS))):
            fields.add(field.span())
    found: dict[int, list[Figure]] = {}
    for figure in (figure for span in sorted(fields) for figure in _figures(text, *span)):
        found.setdefault(figure.value, []).append(figure)
    return found


def figures_in_names(passage: Document) -> dict[int, list[Figure]]:
    """The numbers in what may be the names of a passage's keys, columns and variables, by their values."""
    return passage.recall(_fields, None)


def wanted_figure(item: Item) -> int | None:
    """The number that a field's name would have to hold, if this mention can stand in one."""
    value = item.value
    if isinstance(value, Quantity):
        return int(value.shown) if value.shown < 10_000 and not (value.shown % 1 or value.scaled) else None
    if isinstance(value, Code):
        code = _SHORT_CODE.fullmatch(value.needle) if value.form == "code" else None
        return int(code[2] or code[3]) if code else None
    return item.day.quarter or None


def _names_it(figure: Figure, item: Item, lower: str) -> bool:
    """Whether the mention uses the number as the name does. `sma_200` holds `200-day`, but no `200 shares`."""
    value = item.value
    if isinstance(value, Code):
        spellings = f"{figure.before}{figure.value}", f"{figure.value}{figure.after}"
        return value.needle.replace("-", "") in spellings and not figure.words <= {figure.before, str(figure.value)}
    if not isinstance(value, Quantity):
        return figure.before == "q" and (not item.day.year or str(item.day.year) in figure.words)
    unit = item.unit
    if value.year or value.ordinal:
        return value.year or figure.before in _RANKS or figure.after in _RANKS
    if figure.units and unit:
        return unit in figure.units
    if (not unit or unit in SECONDS) and "-" in lower[item.start + 1 : item.end + 1]:
        return not lower[item.end + 1 : item.end + 2].isdigit() or unit is not None
    before = _NEIGHBOURS[0].search(lower, max(item.start - 20, 0), item.start)
    after = _NEIGHBOURS[1].match(lower, item.end)
    return unit in (None, "%") and any(word and word[1] in (figure.before, figure.after) for word in (before, after))


def find_in_field_names(passage: Document, item: Item, lower: str) -> Iterator[Hit]:
    """The places of a mention of the folded output `lower` within the names of fields."""
    if (wanted := wanted_figure(item)) is not None:
        for figure in figures_in_names(passage).get(wanted, ()):
            if _names_it(figure, item, lower) and _is_a_name(passage, figure.field):
                yield Hit(passage, figure.start, figure.end, "value")
