"""Terse spellings: `2/27`, `1730`, `2.5ba`."""

import re
from collections.abc import Iterator
from itertools import islice

from srcaudit.document.document import Document
from srcaudit.document.implied import is_cell
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import occurrences
from srcaudit.values import units
from srcaudit.values.items import Clock, Code, Day, Item, Quantity, Value
from srcaudit.values.months import MONTHS

_MOST_PLACES = 1000
_TABLE_REACH = 800
_STARTS, _ENDS = r"(?<![\d$€£#])(?<!\d[.,/:])", r"(?![\d%]|[.,/:]\d)"
_BEGINS, _LETTERS = pattern(rf"{_STARTS}(?<![a-z])"), pattern(rf"{_ENDS}([a-z]*)(?!\w)")
_HASH = pattern(r"(?=.*\d)[0-9a-f]{7,40}")
_FILE_AND_LINE = pattern(r"(.+\.[a-z]{1,5}):(\d+)(?::\d+)?")
_MINUS = pattern(r"(?<=-)(?<!\d-)")
_PERCENT = pattern(r"%|pct|percent|per cent")


_Spellings = Iterator[tuple[str, str]]
"""Patterns, each after some characters that any match has. Those are far quicker to seek than it is to compile."""


def _opening(digits: object, *, padded: bool = False) -> str:
    """A pattern for digits that begin a figure, if `padded` perhaps after a zero. `re` skips straight to them."""

    def begins(back: int) -> str:
        return rf"(?<![\d$€£#].{{{back}}})(?<!\d[.,/:].{{{back}}})"

    size = len(str(digits))
    after_zero = rf"|(?<=0.{{{size}}}){begins(size + 1)}" if padded else ""
    return f"{re.escape(str(digits))}(?:{begins(size)}{after_zero})"


def _of_day(when: Day) -> _Spellings:
    year, month, day, _ = when
    if not (month and day):
        return
    number = _opening(day, padded=True)
    yield f"{month}/", rf"{_opening(month, padded=True)}/0?{day}{_ENDS}"
    yield f"{month:02}-{day:02}", rf"{_opening(f'{month:02}')}(?<!-..)-{day:02}{_ENDS}"
    yield f"{day}/", rf"{number}/0?{month}{_ENDS}"
    yield f"{month}.", rf"{number}\.0?{month}\.(?!\d)"
    short_year = rf"(?:(?:{year // 100})?{year % 100:02})?" if year else r"(?:\d\d){0,2}"
    for name in (name for name in MONTHS if MONTHS[name] == month):
        yield f"{day}{name}", rf"{number}{name}{short_year}\b"
        yield f"{day} {name}", rf"{number} (?!may\b|mar(?:ch)?\b){name}(?! ?\d)\b"
    for years in [_opening(year)] if year else [rf"{_opening(century)}\d\d" for century in (19, 20)]:
        yield f"{month:02}{day:02}", rf"{years}{month:02}{day:02}(?!\d)"


def _of_clock(clock: Clock) -> _Spellings:
    hour, minute, on_dial = _opening(clock.hour, padded=True), f"{clock.minute:02}", clock.hour % 12 or 12
    if clock.second > 0:
        yield minute, rf"{hour} ?h ?{minute} ?(?:'|m|min) ?{clock.second:02}(?!\d)"
        return
    # A time in four digits looks like a year, unless it is led up to or stands in a range.
    four = f"{clock.hour:02}{minute}"
    led = r"(?<!in ....)(?<!of ....)(?<!, ....)" if "1900" <= four <= "2059" else ""
    yield four, rf"{_opening(four)}{led}{_ENDS}(?! [a-z]{{3,}}s\b)"
    # The end of `9:00-5:30` is in the afternoon, since it must come after the start.
    starts, end = "|".join(map(str, range(clock.hour % 12 + 1, 13))), f"-{on_dial}:{minute}"
    yield end, rf"{_STARTS}0?(?:{starts})(?::\d\d?)?{end}{_ENDS}(?! ?[ap]\.?m\b)"
    if not clock.minute:
        yield f" {on_dial}", rf"{on_dial}(?<=[a-z] {on_dial})(?=[.,;?!](?!\d)|$)"
    for mark in ("h", " h"):
        yield f"{clock.hour}{mark}", rf"{hour}{mark}(?: ?{minute}){'?' * (not clock.minute)}(?![a-z]| ?\d)"
    for digits in dict.fromkeys([clock.hour, on_dial]):
        yield f"{digits}.{minute}", rf"{_opening(digits, padded=True)}\.{minute}{_ENDS}(?! ?(?:[€$£]|[ap]\.?m\b))"


def _of_quantity(quantity: Quantity) -> _Spellings:
    if quantity.year:
        year = int(quantity.shown)
        yield str(year - 1), rf"(?<=\b{year - 1}) ?[-/] ?{year % 100:02}\b(?![-/])"
    if quantity.scaled or quantity.sign or quantity.ordinal or quantity.year:
        return
    shown, unit = f"{quantity.shown.normalize():f}", quantity.readings[0].unit
    if not quantity.shown:
        yield "", r"(?:(?<=[\d)$|] )|(?<=[\d)$]\n))[-—](?=\s+[$(\d|%—-]|\s*$)"
    if unit == "%":
        return
    # `pp` is pages, or per person, and not percentage points.
    for letters in (unit[0], "pp", " pp") if unit in ("year", "month", "week", "day", "h") else ("pp", " pp"):
        yield shown + letters, rf"{_opening(shown)}{letters}\b"
    if shown.isdigit() and len(shown) > 3:
        yield (dotted := f"{int(shown):,}".replace(",", ".")), _opening(dotted) + _ENDS
    if "." in quantity.digits and not unit:
        yield f"{quantity.digits}.0", rf"{_opening(quantity.digits)}\.0{_ENDS}"


def _of_code(code: Code) -> _Spellings:
    digits = code.needle.replace(".", "")
    if code.needle[0].isalnum() and code.form != "version" and len(parts := re.split("([-.])", code.needle)) > 4:
        yield parts[0], rf"(?<!\w){' ?'.join(map(re.escape, parts))}(?!\w)"
    if digits.isdigit() and 6 < len(digits) < 20 and (code.form == "serial" or code.needle.startswith("0")):
        yield "", rf"(?<!\d)(?<!\d ){'[ .]?'.join(digits)}(?! ?\d)"
    elif code.form == "name" and _HASH.fullmatch(code.needle):
        yield code.needle, rf"(?<![a-z\d]){code.needle}[0-9a-f]+"
    elif line := _FILE_AND_LINE.fullmatch(code.needle):
        yield line[1], rf"{re.escape(line[1])}(?=(?s:.){{0,200}}?(?<!\d){line[2]}(?!\d))"
    elif code.form == "version":
        version = re.escape(code.needle)
        yield code.needle, rf"{_STARTS}{version}(?=-\d+\.\d)|(?<=\.\d-){version}{_ENDS}"


def _spellings(value: Value) -> _Spellings:
    if isinstance(value, Quantity):
        yield from _of_quantity(value)
    elif isinstance(value, Code):
        yield from _of_code(value)
    elif not isinstance(value, str):
        for reading in value:
            yield from _of_day(reading) if isinstance(reading, Day) else _of_clock(reading)


def _is_percent(passage: Document, start: int, end: int) -> bool:
    """Whether a bare figure stands in a column or row of percents, in a sentence with the sign, or under it."""
    cell = passage.records.cell_at(start)
    if cell and (cell.label.unit == "%" or cell.row.in_percent):
        return True
    lower = passage.lower
    alone = lower[start - 1] + lower[end : end + 1] == "()" or (
        not cell and is_cell(lower, Item("number", start, end, ""))
    )
    opening = max(passage.extent(start)[0], start - _TABLE_REACH) if alone else passage.sentence(start, end)[0]
    closing = start if alone else passage.sentence(start, end)[1]
    return "." in lower[start:end] and _PERCENT.search(lower, opening, closing) is not None


def _with_other_letters(quantity: Quantity, passage: Document) -> Iterator[tuple[int, int]]:
    """The same digits without their percent sign, or run into letters that are no other unit: `2.5ba`, `MPN/100mL`."""
    lower, unit = passage.lower, quantity.readings[0].unit
    digits = quantity.digits if quantity.digits.replace(".", "").isdigit() and quantity.readings[0].step else ""
    digits = digits or f"{quantity.shown:f}"
    for start in islice((at for at in occurrences(lower, digits) if _BEGINS.match(lower, at)), _MOST_PLACES):
        found = _LETTERS.match(lower, start + len(digits))
        if not found or (lower[start - 1] != "(" and bool(_MINUS.match(lower, start)) != (quantity.sign == "-")):
            continue
        end = found.end()
        if unit == "%":
            bare = not found[1] and not any(_has_unit(item.value) for item in passage.items_at(start))
            if bare and _is_percent(passage, start, end):
                yield start, end
        elif 1 < len(found[1]) < 4 and found[1] not in units.SCALES and units.UNITS.get(found[1]) == unit:
            yield start, end


def _without_scale(quantity: Quantity, passage: Document) -> Iterator[tuple[int, int]]:
    """The same digits in a table whose header, with the scale, was cut off."""
    cell = rf"(?:(?<=[\n$(|])|(?<=[$\d)|] )|(?<=  )){re.escape(quantity.digits)}(?=\)?\s*(?:[\n|$(]|\d|$))(?![.,]?\d)"
    # Where another piece of the source has that header, its prose leaves the scale out too.
    if quantity.shown and quantity.readings[0].value / quantity.shown in passage.scales:
        cell += rf"|(?<=[$€£]){re.escape(quantity.digits)}(?= [a-z]|[.,] )(?! [mb]illion| thousand)"
    places = re.finditer(cell, passage.lower) if quantity.digits in passage.lower else ()
    return (found.span() for found in places if not passage.scales_at(found.start()))


def _has_unit(value: object) -> bool:
    return not isinstance(value, Quantity) or bool(value.readings[0].unit or value.scaled)


def places(value: Value, passage: Document) -> Iterator[tuple[int, int]]:
    """Where a value may stand in such a spelling."""
    for needed, spelling in _spellings(value):
        for found in re.finditer(spelling, passage.lower) if needed in passage.lower else ():
            yield found.start() - (found[0][0].isdigit() and passage.lower.endswith("0", 0, found.start())), found.end()
    if isinstance(value, tuple) and isinstance(day := value[0], Day):
        # A table of one month has the month as a title, and bare days under it.
        cells = (cell for row in passage.records.rows for cell in row.cells if cell.text == str(day.day))
        yield from ((cell.start, cell.end) for cell in cells if MONTHS.get(cell.key.lower()) == day.month)
    if isinstance(value, Quantity) and not (value.year or value.ordinal or (value.scaled and not value.digits)):
        yield from (_without_scale if value.scaled else _with_other_letters)(value, passage)
