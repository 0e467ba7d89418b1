"""Whether a figure is one step of arithmetic from known ones, whatever the words say, and how likely by luck."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, combinations, product
from typing import NamedTuple

from srcaudit.document.facts import Fact, year_of
from srcaudit.rules.figure import Figure
from srcaudit.rules.periods import moved, position
from srcaudit.values import units
from srcaudit.values.items import Day, is_year, moment

_NEAREST, _LONGEST_RUN, _WIDEST_ROW = 5, 12, 8
_MOST_TERMS = 3
_DECOYS, _RARE = 100, 0.15
_FACTORS = (2, 7, 12, 24, 52, 60)
"""Halves and doubles, the calendar and the clock. A power of ten is likelier a slip."""
_CYCLE = {"day": 365, "min": 1440}


def is_everyday(value: float) -> bool:
    """Whether a value is of a size that people calculate with, and that no formula can overflow from."""
    return 1e-9 < abs(value) < 1e18


class Known(NamedTuple):
    """A figure of the source, the question or the output."""

    fact: Fact
    size: float
    unit: str | None

    @classmethod
    def of(cls, fact: Fact) -> "Known":
        """With the size 0 for what is no amount."""
        # A lone cell of 1840 may as well be a rent as a year.
        amount = fact.is_amount or (fact.cell and is_year(fact.item) and "year" not in fact.label)
        return cls(fact, abs(fact.value) if amount and is_everyday(fact.value) else 0, fact.unit)

    def size_in(self, unit: str | None) -> float:
        """Its size in a unit, or 0 if it measures something else."""
        if unit == self.unit or ("%" not in (unit, self.unit) and units.compatible(unit, self.unit)):
            return self.size
        return float(units.convert(Decimal(self.size), self.unit, unit) or 0)

    def is_converted(self, unit: str | None) -> bool:
        """Whether it has another size in a unit."""
        return self.size_in(unit) not in (0, self.size)


class Step(NamedTuple):
    """The first formula that gives a figure, if any does."""

    formula: str | None
    luck: float
    """The share of the figures around it, of the same form, that the formulas up to that one give too."""
    operands: Sequence[Known]

    @property
    def is_rare(self) -> bool:
        """Whether a formula gives the figure, and luck seldom would."""
        return bool(self.formula) and self.luck < _RARE


_Results = Iterator[tuple[float, str, Sequence[Known]]]


def _of_pair(unit: str | None, a: Known, b: Known) -> _Results:
    pair = a, b = (a, b) if a.size > b.size else (b, a)
    x, y = a.size_in(unit), b.size_in(unit)
    if x and y and (not unit or all(known.unit or known.fact.tabled for known in pair)):
        yield from ((x + y, "{0} + {1}", pair), (abs(x - y), "{0} − {1}", pair))
    if unit == "%":
        if part := b.size_in(a.unit) / a.size:
            yield from ((part, "{1} / {0}", pair), (1 - part, "1 − {1} / {0}", pair))
            yield 1 / part - 1, "{0} / {1} − 1", pair
    elif "%" in (a.unit, b.unit):
        base, part, pair = (y, a.size, (b, a)) if a.unit == "%" else (x, b.size, pair)
        yield base * part, "{1} × {0}", pair
        yield from ((base * (1 + part), "{0} plus {1}", pair), (base * (1 - part), "{0} less {1}", pair))
    elif 1 not in (a.size, b.size):
        alike = bool(a.unit and (a.unit == b.unit or b.is_converted(a.unit)))
        if not alike:
            yield (x or a.size) * (y or b.size), "{0} × {1}", pair
        if not (alike and unit):
            ratio = a.size / (b.size_in(a.unit) or b.size)
            yield from ((ratio, "{0} / {1}", pair), (1 / ratio, "{1} / {0}", pair))


def _of_pairs(unit: str | None, pairs: Iterable[tuple[Known, Known]]) -> _Results:
    for a, b in pairs:
        yield from _of_pair(unit, a, b)


def _of_one(unit: str | None, amounts: Iterable[Known]) -> _Results:
    for known in amounts:
        if size := known.size_in(unit):
            yield (1 - size, "100% − {0}", (known,)) if unit == "%" else (size, "{0}", (known,))
            for factor in () if unit == "%" else _FACTORS:
                yield size * factor, f"{{0}} × {factor}", (known,)
                yield size / factor, f"{{0}} / {factor}", (known,)


def _of_runs(unit: str | None, groups: Iterable[list[Known]]) -> _Results:
    for group in groups:
        run = [known for known in group if known.size_in(unit)][:_LONGEST_RUN]
        for first in range(len(run) - 2):
            for last, total in enumerate(accumulate(known.size_in(unit) for known in run[first:]), first):
                if last > first + 1:
                    yield total, "{0} + … + {1}", (run[first], run[last])


def _grouped(amounts: Iterable[Known], key: Callable[[Fact], object]) -> list[list[Known]]:
    groups = defaultdict(list)
    for known in amounts:
        groups[key(known.fact)].append(known)
    return list(groups.values())


def _of_durations(unit: str, dates: Iterable[Known]) -> _Results:
    placed = [(known, *at) for known in dates if (at := position(moment(known.fact.item)))][: 2 * _WIDEST_ROW]
    for (a, own, x), (b, other, y) in combinations(placed, 2):
        if own == other:
            yield abs(x - y) * units.SECONDS[own] / units.SECONDS[unit], "{1} − {0}", (a, b)


def _of_moves(unit: str, dates: Iterable[Known], amounts: Iterable[Known]) -> _Results:
    """A period of days may count its first day or not."""
    periods = [(k, round(k.size_in(unit))) for k in amounts if k.unit in units.SECONDS]
    for start in dates:
        if (at := position(moment(start.fact.item))) and at[0] == unit:
            for period, size in (found for found in periods if 0 < found[1] < _CYCLE[unit]):
                for end in (at[1] + size, at[1] + size - (unit == "day"), at[1] - size):
                    yield end % _CYCLE[unit], "{0} + {1}" if end >= at[1] else "{0} − {1}", (start, period)


def _of_terms(year: int, known: Sequence[Known]) -> _Results:
    """The days of a year that lie one term of months or years after a date, or a few."""
    terms = [term for term in known if term.unit in ("month", "year")]
    for start, term, count in product(known, terms, range(1, _MOST_TERMS + 1)):
        if (day := start.fact.item.day).year and term.size < _CYCLE["day"]:
            end = moved(day, term.size * count, term.unit or "", year)
            if isinstance(end, Day) and year in (0, end.year) and (at := position(end)):
                yield at[1], f"{{0}} + {count} × {{1}}", (start, term)


def _rounds(figure: Figure, near: list[Known], about: list[Known], far: list[Known]) -> Iterator[_Results]:
    """The formulas, those first that an output most often means."""
    unit, everything = figure.unit, [*near, *about, *far]
    if figure.is_date:
        if at := position(moment(figure.query.item)):
            year = year_of(figure.query.item)
            for starts in ([*near[:2], *about], everything):
                yield _of_moves(at[0], (k for k in starts if not year or year_of(k.fact.item) in (0, year)), everything)
            if at[0] == "day":
                yield _of_terms(year, everything)
        return
    low, high = figure.range
    near, about = ([known for known in some if known.size and not low <= known.size <= high] for some in (near, about))
    far = [known for known in far if known.size]
    nearest, in_order = about + near[:_NEAREST], sorted(near, key=lambda known: known.fact.item.start)
    start, end = figure.statement.sentence
    beside = [known for known in nearest if known in about or start <= known.fact.item.start < end]
    yield ((k.size_in(unit), f"{{0}} in {unit}", (k,)) for k in (*near, *about, *far) if k.is_converted(unit))
    yield _of_pairs(unit, combinations(beside, 2))
    yield _of_pairs(unit, combinations(nearest, 2))
    alike = ([known for known in some if known.unit == unit] for some in (in_order, far if unit else []))
    yield _of_runs(unit, [*alike, *_grouped(far, lambda fact: fact.series)])
    yield _of_pairs(unit, (p for row in _grouped(far, lambda f: f.record) for p in combinations(row[:_WIDEST_ROW], 2)))
    yield _of_one(unit, near + about)
    yield _of_pairs(unit, combinations(near + about, 2))
    if unit and unit in units.SECONDS:
        yield _of_durations(unit, everything)
    yield _of_one(unit, far)
    yield _of_pairs(unit, product(nearest, far))
    yield _of_pairs(unit, product(near[_NEAREST:], far))
    yield _of_pairs(unit, combinations(far, 2))


def _target(figure: Figure) -> tuple[float, float, float, float]:
    """The figure's value and range, and how far apart the figures of its form lie: 10 for 340, and 5 for 345."""
    if figure.is_date:
        unit, at = position(moment(figure.query.item)) or ("day", 0)
        return at, at, at, 1 if unit == "day" or at % 5 else 5 if at % 15 else 15
    assert figure.quantity
    (low, high), value = figure.range, figure.value
    places = (size for power in range(12, -1, -1) for size in (10**power, 5 * 10**power // 10) if size)
    grain = next((size for size in places if not value % size), float(figure.quantity.readings[0].step))
    return value, low, high, max(grain, high - low, 1e-9)


def step_to(figure: Figure, near: list[Known], about: list[Known], far: list[Known]) -> Step:
    """From the output's figures, the nearest first; from those that it is about; and from the source's."""
    value, low, high, grain = _target(figure)
    reach = max(2, min(_DECOYS // 2, int(value / grain / 2)))
    first = -min(reach, max(int(value / grain) - 1, 0))
    decoys, given = range(first, first + 2 * reach + 1), set[int]()
    formula, used = None, list[Known]()
    for results in _rounds(figure, near, about, far):
        for result, template, operands in results:
            if (place := round((result - value) / grain)) in decoys and low <= result - place * grain <= high:
                given.add(place)
                if not (place or formula):
                    formula, used = template.format(*(known.fact.written for known in operands)), [*operands]
        if formula:
            break
    return Step(formula, (len(given - {0}) + 0.5) / len(decoys), used)
