"""What programs mean by a bare number in a field: Unix time, cents, seconds, bytes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from operator import itemgetter
from typing import NamedTuple

from srcaudit.document.document import Document
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.dates import Moment
from srcaudit.values import units
from srcaudit.values.items import Clock, Day, Quantity

_NUMBER = pattern(r"(-?\d{1,20}(?:\.\d{1,20})?)s?")
_UNIX_TIME = pattern(r"(?<![\w.-])(1\d{9}|2[01]\d{8})(?:\d{3}|\.\d+)?(?![\w-])")
"""From 2001 to 2039, in seconds or milliseconds."""
_ISO_DURATION = pattern(r"\bp(?:(\d{1,4})d)?t(?:(\d{1,4})h)?(?:(\d{1,5})m)?(?:(\d{1,7})s)?\b")
_OFFSETS = tuple(timedelta(hours=hours) for hours in (0, -10, 12))
_FEW_TIMES = 12
"""Among more, nearly any day would be that of one of them in some time zone."""
_BASE_UNITS = {"s": "seconds", "ms": "milliseconds", "m": "metres", "B": "bytes"}
_SIZE = itemgetter(0)
_MONEY = pattern(r"amount|price|total|cost|fee|tax|net|balance|discount|cpc|budget|revenue|mrr|refund")
_SHARE = pattern(r"confiden|probab|percent|pct|humid|utili[sz]|usage")
_TIMED = pattern(r"durat|time|elapsed|latenc|delay|lag|wait|ttl|interval")


class Convention(NamedTuple):
    """A range of the source, and what it would have to be."""

    start: int
    end: int
    meaning: str


class _Field(NamedTuple):
    start: int
    end: int
    value: Decimal
    about: str
    """Its keys, and what its record gives as a unit, in lower case."""


def _unix_times(passage: Document, _: None) -> list[tuple[int, int, datetime]]:
    return [(*m.span(), datetime.fromtimestamp(int(m[1]), UTC)) for m in _UNIX_TIME.finditer(passage.lower)]


def _is_then(ours: Day | Clock, time: datetime, *, anywhere: bool) -> bool:
    if isinstance(ours, Clock):
        # In another time zone, only the minutes are left to go by.
        return ours.minute == time.minute and (ours.hour == time.hour or (anywhere and ours.minute % 15 != 0))
    days = ((time + offset).date() for offset in (_OFFSETS if anywhere else _OFFSETS[:1]))
    stated = bool(ours.month) and bool(ours.day or ours.year)
    return stated and any(ours[:3] == (ours.year and d.year, d.month, ours.day and d.day) for d in days)


def of_moment(moment: Moment, passage: Document) -> Iterator[Convention]:
    """The Unix times that are a date or a time of day."""
    times = passage.recall(_unix_times, None)
    for anywhere in (False, True)[: 1 + (len(times) <= _FEW_TIMES)]:
        for start, end, time in times:
            if any(_is_then(reading, time, anywhere=anywhere) for reading in moment):
                yield Convention(start, end, f"is {time:%Y-%m-%d %H:%M} UTC if it is a Unix time")


def of_iso_duration(quantity: Quantity, passage: Document) -> Iterator[Convention]:
    """The periods such as `PT6H10M` that are a figure."""
    value, unit, _ = quantity.readings[0]
    for found in _ISO_DURATION.finditer(passage.lower) if unit in units.SECONDS else ():
        seconds = sum(
            int(n or 0) * units.SECONDS[u] for n, u in zip(found.groups(), ("day", "h", "min", "s"), strict=True)
        )
        if seconds == float(value) * units.SECONDS[unit or ""]:
            yield Convention(*found.span(), "is this period as ISO 8601 writes it")


def _bare_fields(passage: Document, _: None) -> list[_Field]:
    found = []
    for row in passage.records.rows:
        unit = " ".join(cell.text for cell in row.cells if "unit" in cell.key.lower() and not cell.outer)
        for cell in row.cells:
            if (number := _NUMBER.fullmatch(cell.text)) and cell.label.unit is None:
                about = f"{row.key} {cell.outer} {cell.key} {unit}".lower()
                found.append(_Field(cell.start, cell.end, abs(Decimal(number[1])), about))
    return found


def _readings(field: _Field, unit: str, *, priced: bool) -> Iterator[tuple[Decimal, str]]:
    """What a field may be in a unit, and what that takes it for."""
    if unit == "%" and _SHARE.search(field.about):
        yield field.value / 100, "percent"
    elif unit in units.CURRENCIES and _MONEY.search(field.about) and field.value == int(field.value):
        if priced:
            yield field.value / 100, "cents"
        if field.value >= 10**5:
            yield field.value / 10**6, "millionths"
    for base, name in _BASE_UNITS.items():
        if base in ("s", "ms") and not (_TIMED.search(field.about) or name in field.about):
            continue
        for value in units.conversions(field.value, base, unit):
            yield value, name


def _in_unit(passage: Document, unit: str) -> list[tuple[Decimal, Convention]]:
    """What each bare field may be in a unit, the smallest first."""
    priced = "currency" in passage.lower
    return sorted(
        (size, Convention(field.start, field.end, f"is this figure if it is in {name}"))
        for field in passage.recall(_bare_fields, None)
        for size, name in _readings(field, unit, priced=priced)
    )


def of_quantity(quantity: Quantity, passage: Document) -> Iterator[Convention]:
    """The fields without a unit that are a figure in a usual one. A vague figure would be that of too many."""
    value, unit, _ = quantity.readings[0]
    if not unit or not value:
        return
    digits, slack = len(quantity.digits.replace(".", "").strip("0,")), quantity.readings[0].step / 2
    sized = passage.recall(_in_unit, unit)
    low, high = bisect_left(sized, value - slack, key=_SIZE), bisect_right(sized, value + slack, key=_SIZE)
    yield from sorted(convention for size, convention in sized[low:high] if size == value or digits > 1)
