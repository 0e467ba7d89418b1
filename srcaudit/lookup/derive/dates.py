"""Dates and periods that follow from other dates and periods."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import permutations, product

from srcaudit.mentions.items import Clock, Day, Item, Known, Quantity, moment

_DAYS = {"day": Decimal(1), "week": Decimal(7), "month": Decimal("30.4375"), "year": Decimal("365.25")}
_MINUTES = {"min": 1, "h": 60}
_ANY_YEAR = 2001


def _year(items: Sequence[Item]) -> int:
    """The year of dates that give none: the first that any of these gives."""
    return next((day.year for day in map(moment, items) if isinstance(day, Day) and day.year), _ANY_YEAR)


def _date(day: Day | Clock | None, year: int) -> date | None:
    try:
        return date(day.year or year, day.month, day.day or 1) if isinstance(day, Day) else None
    except ValueError:
        return None


def _minute(clock: Clock) -> int:
    return clock.hour * 60 + clock.minute


def _shifted(start: date, amount: int, unit: str) -> date | None:
    try:
        if unit in ("day", "week"):
            return start + timedelta(days=amount * int(_DAYS[unit]))
        year, month = divmod(start.year * 12 + start.month - 1 + amount * (12 if unit == "year" else 1), 12)
        return start.replace(year=year, month=month + 1)
    except (ValueError, OverflowError):
        return None


def period_formulas(period: Quantity, known: Sequence[Known]) -> Iterator[str]:
    """Pairs of dates or times that lie this far apart. Weeks, months and years may be counted in full ones."""
    value, unit, step = period.readings[0]
    year = _year([k.item for k in known])
    for a, b in permutations([k for k in known if k.item.kind == "date"], 2):
        first, second = moment(a.item), moment(b.item)
        if unit in _DAYS and (one := _date(first, year)) and (other := _date(second, year)) and one > other:
            length = (one - other).days / _DAYS[unit]
            if abs(length - value) <= step / 2 or int(length) == value:
                yield f"{a.text} − {b.text}"
        elif unit in _MINUTES and isinstance(first, Clock) and _leads_to(first, second, value, unit, year):
            yield f"{a.text} − {b.text}"


def _leads_to(ours: Day | Clock | None, start: Day | Clock | None, amount: Decimal, unit: str, year: int) -> bool:
    if isinstance(ours, Clock) and isinstance(start, Clock) and unit in _MINUTES:
        return 0 < abs(shift := amount * _MINUTES[unit]) < 1440 and (_minute(start) + shift + 1440) % 1440 == _minute(
            ours
        )
    if not isinstance(ours, Day) or unit not in _DAYS or amount != int(amount) or not (begin := _date(start, year)):
        return False
    end = _shifted(begin, int(amount), unit) if ours.day or unit in ("month", "year") else None
    return end is not None and (ours.year or end.year, ours.month, ours.day or end.day) == (
        end.year,
        end.month,
        end.day,
    )


def date_formulas(item: Item, known: Sequence[Known]) -> Iterator[str]:
    """A date or time plus or minus a period that gives this one."""
    year = _year([item, *(k.item for k in known)])
    for start, period in product([k for k in known if k.item.kind == "date"], known):
        if isinstance(period.item.value, Quantity):
            value, unit, _ = period.item.value.readings[0]
            for sign, amount in (("+", value), ("−", -value)):
                if unit and value and _leads_to(moment(item), moment(start.item), amount, unit, year):
                    yield f"{start.text} {sign} {period.text}"


def days_between(item: Item, one: Item, other: Item) -> bool:
    """Whether a number of days is exactly the time between two full dates."""
    if not isinstance(item.value, Quantity) or item.value.readings[0].unit != "day":
        return False
    first, second = (
        _date(day, 0) if isinstance(day, Day) and day.day else None for day in (moment(one), moment(other))
    )
    return bool(first and second and 0 < abs((first - second).days) == item.value.readings[0].value)
