"""The formulas on dates and times: the period between two, and a date moved by a period."""

from collections.abc import Iterator, Sequence
from datetime import MAXYEAR, timedelta
from itertools import combinations

from srcaudit.document.facts import year_of
from srcaudit.rules.figure import Figure, Formula, rank
from srcaudit.rules.formulas import aligned
from srcaudit.rules.operands import Operand
from srcaudit.rules.operations import counted_period
from srcaudit.values.items import Clock, Day, days, moment, moments
from srcaudit.values.units import SECONDS

_PAIRED = 10
_DAY, _YEAR = SECONDS["day"], SECONDS["year"]
_LEAP_YEAR = 2000
"""Stands in for a year that neither date gives."""


def position(when: Day | Clock | None) -> tuple[str, int] | None:
    """A time as the minute of its day, or a date as the day of its year, each with that unit."""
    if isinstance(when, Clock):
        return "min", when.hour * 60 + when.minute
    day = when._replace(year=0).as_date(_LEAP_YEAR + 1) if when else None
    return ("day", day.timetuple().tm_yday) if day else None


def _between(a: Operand, b: Operand) -> tuple[float, float] | None:
    """The seconds from one to the other, and how uncertain that is."""
    one, other = moment(a.fact.item), moment(b.fact.item)
    if isinstance(one, Clock) and isinstance(other, Clock):
        return 3600.0 * (one.hour - other.hour) + 60 * (one.minute - other.minute), 0
    if isinstance(one, Day) and isinstance(other, Day) and one.month and other.month:
        year = one.year or other.year or _LEAP_YEAR
        if (first := one.as_date(year)) and (second := other.as_date(year)):
            return (first - second).total_seconds(), 0
        return ((one.year or year) - (other.year or year)) * _YEAR + (one.month - other.month) * _YEAR / 12, _DAY * 30
    years = year_of(a.fact.item), year_of(b.fact.item)
    return ((years[0] - years[1]) * _YEAR, _YEAR / 2) if all(years) else None


def of_durations(figure: Figure, dates: Sequence[Operand]) -> Iterator[Formula]:
    """A bare figure is an age. Whole years and months are counted down, as ages are."""
    size = SECONDS.get(figure.unit or counted_period(figure.statement) or "year", 0.0)
    dates = [operand for operand in dates if size >= _YEAR or moment(operand.fact.item)]
    uncertain = size if figure.value * 2 == int(figure.value * 2) else 0
    # A log's `03:47` may be 3 hours and 47 minutes, or 3 minutes and 47 seconds.
    for operand in dates if figure.unit in ("min", "s") else ():
        clock, compound = moment(operand.fact.item), figure.query is not figure.lookup.query
        if isinstance(clock, Clock) and (compound or operand.fact.written.startswith("0:")):
            yield Formula(rank((operand,)), clock.hour * 60 + clock.minute, "duration", "{0} as a period", (operand,))
    for a, b in combinations(dates[:_PAIRED], 2) if size else ():
        if (between := _between(a, b)) and between[0] and between[1] <= uncertain:
            value, leeway = abs(between[0]) / size, between[1] / size
            if size >= 28 * _DAY and not leeway:
                value, leeway = value - 0.25, 0.25
            operands = (a, b) if between[0] > 0 else (b, a)
            yield Formula(rank(operands, aligned(a, b)), value, "duration", "{0} − {1}", operands, leeway=leeway)


def moved(start: Day | Clock, amount: float, unit: str, likely_year: int) -> Day | Clock | None:
    """A date or time after a period. A date without a year is counted in `likely_year`."""
    seconds = amount * SECONDS[unit]
    if isinstance(start, Clock):
        later = int(start.hour * 60 + start.minute + seconds / 60) % 1440
        return Clock(*divmod(later, 60)) if abs(seconds) < _DAY else None
    if unit in ("year", "month"):
        if (not start.year and unit == "year") or abs(seconds) > MAXYEAR * _YEAR:
            return None
        months = (start.year or likely_year) * 12 + (start.month or 1) - 1 + round(seconds / _YEAR * 12)
        year, month = divmod(months, 12)
        return Day(year * bool(start.year), (month + 1) * bool(start.month), start.day)
    if not (day := start.as_date(likely_year)) or not _DAY <= abs(seconds) < 100 * _YEAR or day.year < 200:
        return None
    day += timedelta(seconds=seconds)
    return Day(day.year * bool(start.year), day.month, day.day)


def _is(figure: Figure, result: Day | Clock) -> bool:
    """Whether a result is the figure, as far as both state it."""
    if isinstance(result, Clock):
        return any(isinstance(ours, Clock) and ours[:2] == result[:2] for ours in moments(figure.query.item))
    if figure.quantity:
        return result.year == figure.value
    ours = (day for day in days(figure.query.item) if 0 < day.month == result.month)
    return any(day.day in (0, result.day) and (day.year in (0, result.year) or not result.year) for day in ours)


def of_moves(figure: Figure, dates: Sequence[Operand], periods: Sequence[Operand]) -> Iterator[Formula]:
    """A date plus or minus a period. The value is 1 where that is the figure, and else 0."""
    year = year_of(figure.query.item) or _LEAP_YEAR
    for start in dates[: 2 * _PAIRED]:
        origin = moment(start.fact.item) or Day(year_of(start.fact.item))
        for period in periods[: _PAIRED // 2]:
            score = rank((start, period), aligned(start, period))
            for sign, template in ((1, "{0} + {1}"), (-1, "{0} − {1}")):
                if result := moved(origin, sign * period.value, period.unit or "year", year):
                    yield Formula(score, _is(figure, result), "duration", template, (start, period))
            # A term of months or years ends on the day before it would begin again.
            if period.unit in ("month", "year") and (end := moved(origin, period.value, period.unit, year)):
                last = isinstance(end, Day) and moved(end, -1, "day", year)
                if last and _is(figure, last):
                    yield Formula(score, 1, "duration", "the last day of {1} from {0}", (start, period))
