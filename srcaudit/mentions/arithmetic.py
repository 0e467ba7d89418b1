"""Figures that follow from other figures of the same output.

With enough operands nearly any small number follows from some pair. So a formula must fit the operands' units, a
figure of few digits must come out exactly or be announced by a word such as `total`, and operands stand close by.
"""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import chain, combinations, permutations
from typing import NamedTuple

from srcaudit.mentions import units
from srcaudit.mentions.equations import Equation, signed
from srcaudit.mentions.items import Clock, Day, Item, Quantity, Reading
from srcaudit.text.patterns import pattern

_NEAREST = 18
_REACH = 1500
_CUES = {
    "+": pattern(
        r"total|sum\b|combined|together|in all|overall|plus|add|altogether|both|subtotal|bringing|comes? to|\bnet\b"
    ),
    "−": pattern(
        r"differ|more|less|fewer|higher|lower|longer|shorter|remain|leav|left|increas|decreas|\bup\b|down|\bby\b|gap|chang|sav"
        r"|short|outstanding|\bnet\b|cheaper|rose|fell|grew|declin|drop|extra|additional|older|younger|later|earlier|after|ago|other"
    ),
    "×": pattern(r"total|each|\bper\b|times|×|worth|comes? to|amount|annual|a year|cost"),
    "/": pattern(
        r"ratio|times|\bper\b|each|average|mean|margin|rate\b|share|\bof\b|\dx|fold|turnover|multiple|represent"
    ),
}
_AVERAGE = pattern(r"average|mean\b|\bavg")
_ABOUT = pattern(r"(?:about|around|roughly|approximately|nearly|almost|over|under|~|≈)\W*$")
_DAYS = {"day": Decimal(1), "week": Decimal(7), "month": Decimal("30.4375"), "year": Decimal("365.25")}


class Known(NamedTuple):
    """A mention that may serve as an operand."""

    item: Item
    text: str


class _Operand(NamedTuple):
    value: Decimal
    unit: str | None
    text: str
    year: bool
    at: int
    scale: Decimal = Decimal(1)


class _Target(NamedTuple):
    reading: Reading
    year: bool
    digits: int
    words: str
    about: bool

    def equals(self, value: Decimal, *, exactly: bool = False) -> bool:
        ours, _, step = self.reading
        if exactly:
            return abs(value) == ours
        last = Decimal(1).scaleb(int(ours.normalize().as_tuple().exponent))
        return abs(abs(value) - ours) <= max(step / 2, min(last / 2, ours / 20) if self.about else 0)

    def admits(self, operation: str, value: Decimal, close: bool) -> bool:
        """Whether a result is this figure, and too specific to be so by chance."""
        if not self.equals(value):
            return False
        exact, cued = self.equals(value, exactly=True), _CUES[operation].search(self.words) is not None
        return self.digits + exact + cued + close >= 4 or (cued and close and (exact or self.digits > 1))


def _pairs(target: _Target, operands: list[_Operand], at: int) -> Iterator[str]:
    unit = target.reading.unit
    for a, b in permutations(operands, 2):
        close = max(abs(a.at - at), abs(b.at - at)) < 250
        if a.year or b.year or target.year:
            span = (
                a.year
                and b.year
                and unit in ("year", None)
                and not target.year
                and close
                and a.value - b.value == target.reading.value
            )
            shift = (
                target.year
                and a.year
                and b.unit == "year"
                and close
                and target.reading.value in (a.value + b.value, a.value - b.value)
            )
            if shift or (span and (unit or _CUES["−"].search(target.words))):
                yield f"{a.text} {'+' if shift and target.reading.value > a.value else '−'} {b.text}"
            continue
        alike = units.compatible(a.unit, b.unit) and (a.unit == "%") == (b.unit == "%")
        if alike and units.compatible(unit, a.unit or b.unit) and (unit == "%") == (a.unit == "%"):
            if a.at < b.at and target.admits("+", a.value + b.value, close):
                yield f"{a.text} + {b.text}"
            if a.value > b.value and target.admits("−", a.value - b.value, close):
                yield f"{a.text} − {b.text}"
            if a.at < b.at and _AVERAGE.search(target.words) and target.admits("/", (a.value + b.value) / 2, close):
                yield f"({a.text} + {b.text}) / 2"
        if unit == "%" and alike and a.unit != "%":
            if a.value < b.value * 3 and target.admits("/", a.value / b.value, close):
                yield f"{a.text} / {b.text}"
            if target.admits("−", (a.value - b.value) / b.value, close):
                yield f"({a.text} − {b.text}) / {b.text}"
        elif unit == "%":
            if a.unit == "%" and b.unit != "%" and target.admits("×", a.value * b.value, close):
                yield f"{a.text} × {b.text}"
        elif b.unit == "%" and a.unit != "%" and units.compatible(unit, a.unit):
            if target.admits("/", a.value * b.value, close) or target.admits("×", a.value * b.value, close):
                yield f"{b.text} of {a.text}"
            for sign, value in (("+", 1 + b.value), ("−", 1 - b.value)):
                if target.digits > 1 and target.admits(sign, a.value * value, close):
                    yield f"{a.text} {sign} {b.text}"
        elif "%" not in (a.unit, b.unit) and 1 not in (a.value, b.value):
            money = a.unit in units.CURRENCIES and b.unit in units.CURRENCIES
            if unit == a.unit and not money and target.admits("×", a.value * b.value, close):
                yield f"{a.text} × {b.text}"
            if (unit == a.unit != b.unit or not unit) and target.admits("/", a.value / b.value, close):
                yield f"{a.text} / {b.text}"


def _runs(target: _Target, operands: list[_Operand]) -> Iterator[str]:
    """Sums and means of three or more figures that stand one after another."""
    unit = target.reading.unit
    same = sorted(
        (o for o in operands if not o.year and (o.unit == unit or (not o.unit and unit != "%"))), key=lambda o: o.at
    )
    for first, last in combinations(range(len(same)), 2):
        if last - first >= 2:
            total = sum(o.value for o in same[first : last + 1]) + Decimal(0)
            if target.admits("+", total, last - first + 1 == len(same)):
                yield " + ".join(o.text for o in same[first : last + 1])
            if _AVERAGE.search(target.words) and target.admits("/", total / (last - first + 1), True):
                yield f"({' + '.join(o.text for o in same[first : last + 1])}) / {last - first + 1}"


def _conversions(target: _Target, operands: list[_Operand], at: int, value: Decimal) -> Iterator[str]:
    for operand in operands:
        unit = target.reading.unit
        converted = units.convert(operand.value, operand.unit, unit)
        if converted is not None and abs(operand.at - at) < 120 and (converted < 0) == (value < 0):
            ours, _, step = target.reading
            # People convert loosely: 350 °F is given as 175 °C.
            if target._replace(about=True).equals(converted) or abs(abs(converted) - ours) < max(
                min(step, ours / 10), ours / 50
            ):
                yield f"{operand.text} in {unit}"
        elif units.compatible(unit, operand.unit) and target.digits > 1 and not (target.year or operand.year):
            if target.equals(operand.value) and (unit == "%" or operand.unit != "%") and target.reading.step < 1:
                yield f"{operand.text}, restated"


def _calendar(item: Item, year: int) -> date | None:
    day = item.value[0] if item.kind == "date" else None
    if not isinstance(day, Day) or not day.month:
        return None
    try:
        return date(day.year or year, day.month, day.day or 1)
    except ValueError:
        return None


def _periods(target: _Target, known: list[Known], year: int) -> Iterator[str]:
    unit = target.reading.unit or ""
    for a, b in permutations([k for k in known if k.item.kind == "date"], 2):
        one, other = _calendar(a.item, year), _calendar(b.item, year)
        first, second = a.item.value[0], b.item.value[0]
        if one and other and one > other and unit in _DAYS:
            length = (one - other).days / _DAYS[unit]
            if target.equals(length) or (unit != "day" and int(length) == target.reading.value):
                yield f"{a.text} − {b.text}"
        elif isinstance(first, Clock) and isinstance(second, Clock) and unit in ("min", "h") and first > second:
            minutes = Decimal((first.hour - second.hour) * 60 + first.minute - second.minute)
            if target.equals(minutes / (60 if unit == "h" else 1), exactly=True):
                yield f"{a.text} − {b.text}"


def _shifted(start: date, amount: int, unit: str) -> date | None:
    try:
        if unit in ("day", "week"):
            return start + timedelta(days=amount * int(_DAYS[unit]))
        year, month = divmod(start.year * 12 + start.month - 1 + amount * (12 if unit == "year" else 1), 12)
        return start.replace(year=year, month=month + 1)
    except (ValueError, OverflowError):
        return None


def _date_from(item: Item, known: list[Known], operands: list[_Operand], year: int) -> Iterator[str]:
    ours = item.value[0]
    for other in known:
        theirs = other.item.value[0] if other.item.kind == "date" else None
        for period in operands:
            for sign, mark in ((1, "+"), (-1, "−")):
                if isinstance(ours, Clock) and isinstance(theirs, Clock) and period.unit in ("min", "h"):
                    minutes = theirs.hour * 60 + theirs.minute + sign * period.value * (60 if period.unit == "h" else 1)
                    if minutes % 1440 == ours.hour * 60 + ours.minute and period.value != 24:
                        yield f"{other.text} {mark} {period.text}"
                elif (
                    period.unit in _DAYS
                    and period.value == int(period.value)
                    and (start := _calendar(other.item, year))
                ):
                    end = _shifted(start, sign * int(period.value), period.unit)
                    if end and isinstance(ours, Day) and (ours.day or period.unit in ("month", "year")):
                        if (ours.year or end.year, ours.month, ours.day or end.day) == (end.year, end.month, end.day):
                            yield f"{other.text} {mark} {period.text}"


def derive(item: Item, lower: str, known: Sequence[Known]) -> str | None:
    """A formula that gives a number or date from the nearest known mentions, or None."""
    near = sorted(
        (k for k in known if abs(k.item.start - item.start) < _REACH), key=lambda k: abs(k.item.start - item.start)
    )
    distinct = {k.text: k for k in reversed(near)}
    near = [k for k in near if distinct[k.text] is k]
    # A share is of the total, however far down the table that stands.
    largest = max(
        near,
        key=lambda k: (
            k.item.value.readings[0].value
            if isinstance(k.item.value, Quantity) and k.item.value.readings[0].unit in units.CURRENCIES
            else 0
        ),
        default=None,
    )
    near = near[:_NEAREST] + ([largest] if largest and largest not in near[:_NEAREST] else [])
    operands = [
        _Operand(signed(value), value.readings[0].unit, k.text, value.year, k.item.start, _scale(value))
        for k in near
        if isinstance(value := k.item.value, Quantity) and value.readings[0].value and not value.ordinal
    ]
    dated = [
        (day.year, k) for k in near if k.item.kind == "date" and isinstance(day := k.item.value[0], Day) and day.year
    ]
    year, quantity = dated[0][0] if dated else 2001, item.value
    if not isinstance(quantity, Quantity):
        own = quantity[0] if item.kind == "date" else None
        return next(_date_from(item, near, operands, own.year or year if isinstance(own, Day) else year), None)
    if quantity.ordinal or not quantity.shown:
        return None
    operands += [_Operand(Decimal(y), None, k.text, True, k.item.start) for y, k in dated]
    target_scale = _scale(quantity)
    written = (quantity.digits or f"{quantity.shown:.0f}").replace(",", "")
    digits = len(written.replace(".", "").lstrip("0") if "." in written else written.strip("0"))
    lead = lower[max(item.start - 70, 0) : item.start]
    target = _Target(
        quantity.readings[0], quantity.year, digits, lead + lower[item.start : item.end + 35], bool(_ABOUT.search(lead))
    )
    searches = (
        _conversions(target, operands, item.start, signed(quantity)),
        _periods(target, near, year),
        _pairs(target, operands, item.start),
        _runs(target, operands),
    )
    formula = next((formula for search in searches for formula in search), None)
    if formula or digits < 2 or len({o.scale for o in operands if o.unit != "%" and not o.year} | {target_scale}) < 2:
        return formula
    # In a table headed `$M`, `55,893` and `$66,608M` are on one scale.
    bare = [o._replace(value=o.value / o.scale) for o in operands]
    value, unit, step = target.reading
    target = target._replace(reading=Reading(value / target_scale, unit, step / target_scale))
    return next(chain(_pairs(target, bare, item.start), _runs(target, bare)), None)


def _scale(quantity: Quantity) -> Decimal:
    return quantity.readings[0].value / quantity.shown if quantity.scaled and quantity.shown else Decimal(1)


def days_between(item: Item, stated: Item, other: Item) -> bool:
    """Whether a number of days is exactly the time between two full dates."""
    if not isinstance(item.value, Quantity) or item.value.readings[0].unit != "day":
        return False
    one, two = (
        _calendar(i, 0) if isinstance(d := i.value[0], Day) and d.day else None
        for i in (stated, other)
        if i.kind == "date"
    )
    return bool(one and two and one != two and abs((one - two).days) == item.value.readings[0].value)


def holds(equation: Equation) -> bool:
    """Whether an equation is right at the precision shown. Its two sides may leave a scale or a percent sign unsaid."""
    result = equation.result.value
    assert isinstance(result, Quantity)
    quantities = [o.value for o in (*equation.operands, equation.result) if isinstance(o.value, Quantity)]
    powers = [0]
    if any(q.readings[0].unit == "%" for q in quantities):
        powers += [2, -2]
    if len({q.scaled for q in quantities}) > 1:
        powers += [3, 6, 9, -3, -6, -9]
    if (
        result.sign == "-" and equation.value > 0 and any(q.sign == "-" for q in quantities[:-1])
    ) or not equation.value.is_finite():
        return False
    return any(
        abs(abs(equation.value.scaleb(power)) - value)
        <= step * (1 if len(result.digits) > 4 else Decimal("0.55")) + equation.error.scaleb(power) + value.scaleb(-20)
        for value, _, step in result.readings
        for power in powers
    )
