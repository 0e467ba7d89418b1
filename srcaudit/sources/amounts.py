"""Finding a number, by its value, in a passage."""

import re
from collections.abc import Iterator
from decimal import Decimal

from srcaudit.mentions.grammar import word_places
from srcaudit.mentions.items import Day, Item, Quantity, Reading
from srcaudit.mentions.number_words import SMALL_WORDS
from srcaudit.mentions.units import CURRENCIES, compatible
from srcaudit.model.lazy import lazy
from srcaudit.model.results import Match
from srcaudit.sources.passage import Passage, header_scales
from srcaudit.text.patterns import pattern
from srcaudit.text.sentences import SEPARATOR

_PERCENT_LABEL = pattern(
    r"%|pct|percent|prozent|humidity|cloud|probability|(?<![a-z])(?:rate|margin|share|ratio)(?![a-z])"
)

_FILLER = r"(?: (?:by|of|about|around|roughly|nearly|approximately|almost|some|just|over|a|an|sharply|slightly|further))*\W{1,4}$"
_FELL = pattern(
    r"\b(?:fell|falls?|fallen|falling|drop(?:s|ped)?|declin\w+|decreas\w+|down|shr[au]nk|reduc\w+|slipped|dipped|contracted)"
    + _FILLER
)
_ROSE = pattern(r"\b(?:rose|risen?|rises|rising|grew|grown|increas\w+|gain(?:ed)?|climbed|jumped|surged)" + _FILLER)
_NEGATIVE = pattern(
    r"\b(?:fell|fall\w*|drop\w*|declin\w+|decreas\w+|down|shr[aiu]nk\w*|reduc\w+|los[ets]\w*|lower|less|below|minus|negative|deficit"
    r"|outflows?|used|spent|paid|payments?|purchases?|repurchas\w+|costs?|expen\w+|capex|contract\w+|refund\w*|owe\w*|offset|cut)\b"
)
_HEDGE = pattern(
    r"(?:\b(?:about|around|roughly|approximately|approx\.?|nearly|almost|some|close to|circa|estimated|near|(?P<floor>over|more than|at least|above|exceed\w+)"
    r"|(?P<ceiling>under|less than|fewer than|up to|below)) (?:\w+ (?=\W*$))?|[~≈])\W*$"
)
_CELL = pattern(rf"(?:^|[\n|\t$({SEPARATOR}]|\d|  |: )\s*$")
_PAST_THE_NUMBER = pattern(r"\)?(?:\s*(?:$|[\n|\t$(\d\x1e])|  )")
_BESIDE_A_NUMBER = pattern(r"\)? +[$(]{0,2}\d")
_PERCENT_CELL = pattern(r"\d\)?\s?%\)?\s+\(?\d")
_FIGURE = pattern(r"\d[\d,.]+")
_HUNDRED = Decimal(100)
NO_SCALE = "the source gives this figure without a scale"
NO_PERCENT = "the source gives this figure without a percent sign, in a table of percents"
COARSE = "it matches only when rounded to one digit"


class Amount:
    """A number of the output, with what its surroundings allow a match to be."""

    def __init__(self, quantity: Quantity, lower: str, start: int, end: int) -> None:
        self.quantity = quantity
        self._lower, self._start, self._end = lower, start, end

    @lazy
    def _lead(self) -> str:
        return self._lower[max(self._start - 40, 0) : self._start]

    @lazy
    def tabled(self) -> tuple[Decimal, ...]:
        """The scales that a header of the output's own table gives to a bare figure."""
        return () if self.quantity.scaled else header_scales(self._lower[max(self._start - 1500, 0) : self._start + 40])

    @lazy
    def bounds(self) -> list[tuple[Decimal, Decimal]]:
        """For each reading, the range of values that round to it at the precision shown."""
        quantity, found = self.quantity, []
        hedge = _HEDGE.search(self._lead)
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
            elif last >= step * 1000:
                below = above = last / 2 if len(digits.digits) > 1 else value / 50
            found.append((value - below, value + above))
        return found

    def signs_agree(self, theirs: Quantity, passage: Passage, item: Item) -> bool:
        """A minus on one side needs a minus, brackets or a word such as `fell` on the other."""
        ours = self.quantity.sign
        if ours == theirs.sign == "":
            if self.quantity.year or " by " not in self._lead[-24:]:
                return True
            lead = passage.lower[max(item.start - 40, 0) : item.start]
            return not (
                (_FELL.search(self._lead) and _ROSE.search(lead)) or (_ROSE.search(self._lead) and _FELL.search(lead))
            )
        if ours == theirs.sign or "()" in (ours, theirs.sign):
            return True
        if ours and theirs.sign:
            return False
        lower, start, end = (passage.lower, item.start, item.end) if ours else (self._lower, self._start, self._end)
        lead = lower[max(start - 40, 0) : start]
        if "+" in (ours, theirs.sign):
            return not _FELL.search(lead)
        return not _ROSE.search(lead) and _NEGATIVE.search(lower, max(start - 80, 0), end + 30) is not None

    def _their_readings(self, theirs: Quantity, passage: Passage, item: Item) -> Iterator[tuple[Reading, str | None]]:
        """What a source's number may mean, given its table header or its key."""
        for reading in theirs.readings:
            yield reading, None
        value, unit, step = theirs.readings[0]
        ours = self.quantity.readings[0]
        if theirs.year or theirs.ordinal or not theirs.digits:
            return
        if ours.unit == "%":
            if not unit and not theirs.scaled and ours.value * 50 <= value <= ours.value * 200:
                if _is_labelled_percent(passage, item):
                    yield Reading(value / _HUNDRED, "%", step / _HUNDRED), None
                elif _is_among_percents(passage, item):
                    yield Reading(value / _HUNDRED, "%", step / _HUNDRED), NO_PERCENT
        elif theirs.scaled:
            for scale in self.tabled if value > ours.value * 500 else ():
                yield Reading(value / scale, unit, step / scale), None
        elif ours.value > value * 500 and (not unit or unit in CURRENCIES):
            for scale in passage.scales:
                yield Reading(value * scale, unit, step * scale), None
            if self.quantity.scaled and not passage.scales and _may_lack_scale(passage, item, theirs):
                for power in (3, 6):
                    yield Reading(value.scaleb(power), unit, step.scaleb(power)), NO_SCALE

    def compare(self, passage: Passage, item: Item, rounding: bool) -> tuple[Match, str | None] | None:
        """How an item of the source matches, and any doubt about it."""
        ours, theirs = self.quantity, item.value
        if not isinstance(theirs, Quantity):
            return ("value", None) if isinstance(theirs, tuple) and self._in_date(theirs[0]) else None
        if ours.readings == theirs.readings:
            return ("value", None) if self.signs_agree(theirs, passage, item) else None
        if not self._near(theirs):
            return None
        for other, doubt in self._their_readings(theirs, passage, item):
            for index, (value, unit, step) in enumerate(ours.readings):
                equal = value == other.value
                if not equal:
                    if (
                        not rounding
                        or theirs.year
                        or theirs.ordinal
                        or not (low := self.bounds[index][0]) <= other.value <= self.bounds[index][1]
                    ):
                        continue
                    # Rounding runs one way, from the more precise figure to the less.
                    if other.step > step or (
                        other.value in (low, self.bounds[index][1]) and (other.value > value or value < step * 10)
                    ):
                        continue
                if not compatible(unit, other.unit) or (ours.year and other.unit) or (theirs.year and unit):
                    continue
                if (unit == "%") != (other.unit == "%") and (other.step if unit == "%" else step) >= 1:
                    continue
                if self.signs_agree(theirs, passage, item):
                    coarse = not equal and value < step * 10
                    return "value" if equal else "rounded", COARSE if coarse else doubt
        return None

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


def implied_values(passage: Passage, item: Item, quantity: Quantity) -> list[Decimal]:
    """Every value that `Amount` may take a source's number for."""
    values = [reading.value for reading in quantity.readings]
    value, unit, _ = quantity.readings[0]
    if quantity.digits and not (quantity.year or quantity.scaled) and (not unit or unit in CURRENCIES):
        values += [value * scale for scale in passage.scales]
        if _may_lack_scale(passage, item, quantity):
            values += [value.scaleb(3), value.scaleb(6)]
        if not unit and (_is_labelled_percent(passage, item) or _is_among_percents(passage, item)):
            values.append(value / _HUNDRED)
    return values


def _is_labelled_percent(passage: Passage, item: Item) -> bool:
    """Whether the key, column or row of a bare number says that it is a percent."""
    low = max(item.start - 80, 0)
    label = passage.lower[low : item.start].rpartition("\n")[2].rpartition(SEPARATOR)[2]
    cell = _is_cell(passage, item) or label.rstrip(" \"'").endswith(("=", ":"))
    return cell and _PERCENT_LABEL.search(re.sub(r"\d ?%", "", label)) is not None


def _is_among_percents(passage: Passage, item: Item) -> bool:
    """Financial tables print the percent sign on their first row only."""
    lower = passage.lower
    return (
        "." in lower[item.start : item.end]
        and _is_cell(passage, item)
        and bool(_PERCENT_CELL.search(lower, max(item.start - 600, 0), item.start))
    )


def _is_cell(passage: Passage, item: Item) -> bool:
    """Whether a number stands by itself, or in a row of numbers, rather than in a sentence."""
    lower = passage.lower
    lead = lower[max(item.start - 6, 0) : item.start]
    if _BESIDE_A_NUMBER.match(lower, item.end) or lead.rstrip(" )(")[-1:].isdigit():
        return True
    return bool(_PAST_THE_NUMBER.match(lower, item.end) and (lower[item.start] == "$" or _CELL.search(lead)))


def _may_lack_scale(passage: Passage, item: Item, quantity: Quantity) -> bool:
    """Whether a figure may come from a table that was cut off from its header: a cell among several."""
    if len(quantity.digits) < 3 or not _is_cell(passage, item):
        return False
    return len(_FIGURE.findall(passage.lower, max(item.start - 120, 0), item.end + 120)) >= 4


def digit_places(lower: str, digits: str) -> list[int]:
    """Where a run of digits stands with no other digit beside it."""
    found, at = [], lower.find(digits)
    while at >= 0:
        end = at + len(digits)
        if not lower[at - 1 : at].isdigit() and not lower[end : end + 1].isdigit():
            found.append(at + (digits[0] == "."))
        at = lower.find(digits, end)
    return found


def likely_amounts(lower: str, quantity: Quantity) -> list[int]:
    """Where the same digits stand, or the word for a small number."""
    found = digit_places(lower, quantity.digits or str(quantity.shown))
    if word := SMALL_WORDS[quantity.ordinal].get(quantity.shown):
        found += word_places(lower, word)
    return found
