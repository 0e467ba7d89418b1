"""Finding a number, by its value, in a passage."""

from decimal import Decimal

from srcaudit.document.document import Document
from srcaudit.document.implied import Implied, as_percent, as_scaled, in_header_currency, is_bare, with_unit
from srcaudit.document.scales import HEADER_SCALES, header_scales
from srcaudit.lang.meanings import any_of
from srcaudit.model.results import Match
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.signs import Signed, signs_agree
from srcaudit.text.fold import occurrences
from srcaudit.values.grammar import word_places
from srcaudit.values.items import Day, Item, Quantity, Reading
from srcaudit.values.number_words import SMALL_WORDS
from srcaudit.values.units import CURRENCIES, FRACTIONAL, PER, SECONDS, UNITS, compatible

HEDGE = pattern(
    rf"(?:\b(?:{any_of('about')}|(?P<ceiling>{any_of('under')})|(?P<floor>{any_of('over')})) (?:[a-z]+ (?=\W*$))?"
    r"|[~≈]|(?P<more>[>≥])|(?P<less>[<≤]))[ *$€£]*$"
)
"""The words before a figure that make it rough, or a bound."""
_BEFORE_A_YEAR = pattern(
    r"(?:\b(?:in|since|by|until|before|after|during|early|late|mid|fiscal|the|its)|year|founded|©)\W{1,3}$|\($"
)
_SECTION_SIGN = pattern(r"(?:§|\bsection|\bu\.?s\.?c\.?) ?$")
_RATE = pattern(r" ?(?:/|per\b|an? |each\b|every\b|[a-z]+ly\b)")
_THINGS = pattern(r" (?:[a-z]+[^\Ws] )?([a-z]{3,}s)(?<!ss)\b")
_DAYS = pattern(r"[\w-]+(?: \(\d+)?\)?[ -](?:(?P<calendar>calendar)|(?P<working>business|working)) day")
_FEW_ITEMS, _NEARBY = 8, 80
_SCALED, _UNSCALED = (1.0, *HEADER_SCALES), tuple(1 / scale for scale in HEADER_SCALES)
_FRACTIONS = tuple({float(factor) for _, factor in FRACTIONAL.values()})
OTHER_RATE = "only one side gives it as a rate"
A_PERIOD = "only one side gives it as a length of time"
COARSE = "it matches only when rounded to one digit"


def _dated(lower: str, start: int) -> bool:
    """Whether four digits are used as a year. `in 1999` is no `$1,999`, but `price: 1999` is."""
    return lower[start].isalpha() or _BEFORE_A_YEAR.search(lower, max(start - 16, 0), start) is not None


class Amount:
    """A number of the output, with what its surroundings allow a match to be."""

    def __init__(self, quantity: Quantity, lower: str, start: int, end: int) -> None:
        self.quantity = quantity
        self._lower, self._start, self._end = lower, start, end

    @lazy
    def tabled(self) -> tuple[Decimal, ...]:
        """The scales that a header of the output's own table gives to a bare figure."""
        return () if self.quantity.scaled else header_scales(self._lower[max(self._start - 1500, 0) : self._start + 40])

    @lazy
    def bounds(self) -> list[tuple[Decimal, Decimal]]:
        """For each reading, the range of values that round to it at the precision shown."""
        quantity, found = self.quantity, []
        hedge = HEDGE.search(self._lower[max(self._start - 40, 0) : self._start])
        for value, _, step in quantity.readings:
            below = above = step / 2
            digits = value.normalize().as_tuple()
            last = Decimal(1).scaleb(int(digits.exponent))
            if quantity.year or quantity.ordinal or not value or not step or not (quantity.digits or hedge):
                below = above = Decimal(0)
            elif hedge:
                # Trailing zeros are no precision after `about`, and `over 300` is 300 and some more.
                last = step if "." in quantity.digits else max(last, step)
                below = above = max(min(last / 2, value / 10), below)
                above = max(min(last, value / 5), above) if hedge["floor"] else above
                below = max(min(last, value / 5), below) if hedge["ceiling"] else below
            elif last >= step * 1000 and not (
                quantity.scaled or (len(quantity.digits) > 6 and quantity.digits.isdigit())
            ):
                below = above = last / 2 if len(digits.digits) > 1 else value / 50
            found.append((value - below, value + above))
        return found

    def candidates(self, passage: Document) -> list[Item]:
        """The items of a passage that are near enough, under some scale, for `compare` to accept them."""
        ours = self.quantity
        if len(passage.items) <= _FEW_ITEMS:
            return passage.items
        # A header of the source may scale its figure up, one of the output this one, and a key may make it a percent.
        factors = _SCALED + (() if ours.scaled else _UNSCALED) + (_FRACTIONS if ours.readings[0].unit else ())
        bounds = [(float(low), float(high)) for low, high in self.bounds]
        ranges = [(low / factor, high / factor) for low, high in bounds for factor in factors]
        return passage.sizes.select(ranges, dates=ours.year or ours.ordinal)

    @lazy
    def _has_direction(self) -> bool:
        """Whether it is the size of a rise or a fall."""
        lower, start = self._lower, self._start
        change = self.quantity.readings[0].unit == "%" or lower.find(" by ", max(start - 24, 0), start) >= 0
        return change and bool(Signed("", lower, start, self._end).direction())

    def _signs_agree(self, theirs: Quantity, passage: Document, item: Item) -> bool:
        sign = self.quantity.sign
        # Without signs, only words such as `rose` and `fell` on both sides can disagree.
        if not (sign or theirs.sign or self._has_direction):
            return True
        return signs_agree(
            Signed(sign, self._lower, self._start, self._end), Signed(theirs.sign, passage.lower, item.start, item.end)
        )

    def _their_readings(self, theirs: Quantity, passage: Document, item: Item) -> Implied:
        """What a source's number may mean. Its surroundings are read only where they could make it this number."""
        ours, (value, unit, step) = self.quantity.readings[0], theirs.readings[0]
        labelled = with_unit(passage, item, theirs) if ours.unit and is_bare(theirs) else None
        if not labelled and ours.unit in CURRENCIES and is_bare(theirs) and value == ours.value:
            labelled = in_header_currency(passage, item, theirs)
        yield from ((reading, None) for reading in ([labelled] if labelled else theirs.readings))
        if theirs.scaled and ours.unit != "%" and value > ours.value * 500:
            yield from ((Reading(value / scale, unit, step / scale), None) for scale in self.tabled)
        elif is_bare(theirs) and ours.unit == "%" and ours.value * 50 <= value <= ours.value * 200:
            yield from as_percent(passage, item, theirs)
        elif is_bare(theirs) and ours.unit == "cent" and not labelled:
            yield Reading(value / 100, "cent", step / 100), None
        elif is_bare(theirs) and ours.unit != "%" and ours.value > value * 500:
            yield from (pair for pair in as_scaled(passage, item, theirs) if self.quantity.scaled or not pair[1])

    def _rounds(self, index: int, theirs: Reading) -> bool:
        """Rounding runs one way, from the more precise figure to the less. A half goes up, but not to one digit.

        Nobody rounds by more than a third, as from 0.6 to 1.
        """
        (value, _, step), (low, high) = self.quantity.readings[index], self.bounds[index]
        within = low < theirs.value < high or (theirs.value == low and value >= step * 10)
        return within and theirs.step <= step and abs(value - theirs.value) * 3 <= value

    def compare(self, passage: Document, item: Item, rounding: bool) -> tuple[Match, str | None] | None:
        """How an item of the source matches, and any doubt about it."""
        ours, theirs = self.quantity, item.value
        if not isinstance(theirs, Quantity):
            return ("value", None) if isinstance(theirs, tuple) and self._in_date(theirs[0]) else None
        if theirs.year and self._mistakes_a_section(passage, item):
            return None
        if ours.readings[0].unit == "day" and self._counts_other_days(passage, item):
            return None
        if ours.readings == theirs.readings:
            return ("value", None) if self._signs_agree(theirs, passage, item) else None
        if not self._near(theirs):
            return None
        rounding = rounding and not (theirs.year or theirs.ordinal)
        for other, doubt in self._their_readings(theirs, passage, item):
            for index, (value, unit, step) in enumerate(ours.readings):
                # A guessed scale and a rounding to one digit would together match nearly anything.
                if value != other.value and not (
                    rounding and self._rounds(index, other) and (not doubt or value >= step * 10)
                ):
                    continue
                if not compatible(unit, other.unit):
                    continue
                our_year = ours.year and other.unit and _dated(self._lower, self._start)
                if our_year or (theirs.year and unit and _dated(passage.lower, item.start)):
                    continue
                # A percent matches a bare number only as its fraction: 100% is not every 1.
                if (unit == "%") != (other.unit == "%") and (other.step if unit == "%" else step) >= 1:
                    continue
                if self._signs_agree(theirs, passage, item):
                    doubt = doubt or self._unit_doubt(unit, other.unit, passage, item)
                    if value == other.value:
                        return "value", doubt
                    return "rounded", COARSE if value < step * 10 else doubt
        return None

    def _mistakes_a_section(self, passage: Document, item: Item) -> bool:
        """Whether this is a year or a measure, and the source's number is that of `§ 1983`."""
        if not _SECTION_SIGN.search(passage.lower, max(item.start - 9, 0), item.start):
            return False
        return bool(self.quantity.readings[0].unit) or _dated(self._lower, self._start)

    def _counts_other_days(self, passage: Document, item: Item) -> bool:
        """Whether one side says calendar days, and the other working days."""
        ours, theirs = _DAYS.match(self._lower, self._start), _DAYS.match(passage.lower, item.start)
        return bool(ours and theirs and ours.lastgroup != theirs.lastgroup)

    def _unit_doubt(self, ours: str | None, theirs: str | None, passage: Document, item: Item) -> str | None:
        """`25 countries` is not `25 years`. Nor is `250 mg` `250 mg/kg`, unless words such as `per kilogram` follow."""
        if ours and theirs:
            shorter = (self._lower, self._end) if len(ours) <= len(theirs) else (passage.lower, item.end)
            return None if ours.count(PER) == theirs.count(PER) or _RATE.match(*shorter) else OTHER_RATE
        if theirs in SECONDS and (things := _THINGS.match(self._lower, self._end)):
            beside = passage.related(item.start, _NEARBY)
        elif ours in SECONDS and (things := _THINGS.match(passage.lower, item.end)):
            beside = self._lower[max(self._start - _NEARBY, 0) : self._start + _NEARBY]
        else:
            return None
        return None if UNITS.get(things[1]) == (ours or theirs) or things[1] in beside else A_PERIOD

    def _near(self, theirs: Quantity) -> bool:
        """A quick refusal of plain numbers that are further apart than any rounding, and nearer than any scale."""
        if len(theirs.readings) > 1 or len(self.quantity.readings) > 1:
            return True
        ours, other = self.quantity.readings[0].value, theirs.readings[0].value
        return not (ours * 2 < other < ours * 40 or other * 2 < ours < other * 400)

    def _in_date(self, day: object) -> bool:
        ours = self.quantity
        if not isinstance(day, Day):
            return False
        return any(day.year == r.value for r in ours.readings) if ours.year else ours.ordinal and day.day == ours.shown


def digit_places(lower: str, digits: str) -> list[int]:
    """Where a run of digits stands with no other digit beside it."""
    size, point = len(digits), digits[0] == "."
    places = occurrences(lower, digits, size)
    return [
        at + point for at in places if not (lower[at - 1 : at].isdigit() or lower[at + size : at + size + 1].isdigit())
    ]


def likely_amounts(passage: Document, quantity: Quantity) -> list[int]:
    """Where the same digits stand, or the word for a small number."""
    word = SMALL_WORDS[quantity.ordinal].get(quantity.shown)
    return passage.recall(_spelled_places, (quantity.digits or str(quantity.shown), word))


def _spelled_places(passage: Document, spellings: tuple[str, str | None]) -> list[int]:
    digits, word = spellings
    return digit_places(passage.lower, digits) + (word_places(passage.lower, word) if word else [])
