"""What the grammar finds, before anything is looked up. Offsets are those of the folded text."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple, cast

from srcaudit.model.results import Kind

ZERO, ONE = Decimal(0), Decimal(1)


class Reading(NamedTuple):
    """One way to read a number. A percent is held as its fraction, with the unit `%`."""

    value: Decimal
    unit: str | None
    step: Decimal
    """The place value of the last digit shown; zero for an exact fraction."""


class Quantity(NamedTuple):
    """A number. Its readings are magnitudes, the likeliest first."""

    readings: tuple[Reading, ...]
    digits: str
    """The digits as written, or nothing for a number in words."""
    shown: Decimal
    """The value before any scale word or percent sign."""
    sign: Literal["", "-", "+", "()"] = ""
    scaled: bool = False
    year: bool = False
    ordinal: bool = False


class Day(NamedTuple):
    """A date, with zero for what it does not state."""

    year: int = 0
    month: int = 0
    day: int = 0
    quarter: int = 0

    def as_date(self, likely_year: int = 0) -> date | None:
        """The day of the calendar that it is, if it is one."""
        try:
            return date(self.year or likely_year, self.month, self.day)
        except ValueError:
            return None


class Clock(NamedTuple):
    """A time of day. `second` is -1 when it is not stated."""

    hour: int
    minute: int
    second: int = -1


Form = Literal[
    "code", "name", "path", "url", "email", "phone", "hash", "section", "version", "serial", "term", "citation"
]


class Code(NamedTuple):
    """An identifier: the folded characters that must stand in the source, and the rules that they go by."""

    needle: str
    form: Form = "code"


Value = Quantity | Code | tuple[Day, ...] | tuple[Clock, ...] | str


_NO_DAY = Day()


@dataclass(eq=False, slots=True)
class Item:
    """A span with its meaning. The value of a quote, name, phrase or tag is its text."""

    kind: Kind
    start: int
    end: int
    value: Value
    no_alarm: bool = False
    """Paraphrase is too likely for an alarm when it is not found."""

    @property
    def unit(self) -> str | None:
        """That of a number's likeliest reading."""
        return self.value.readings[0].unit if isinstance(self.value, Quantity) else None

    @property
    def digits(self) -> str:
        """Those of a number, as written."""
        return self.value.digits if isinstance(self.value, Quantity) else ""

    @property
    def day(self) -> Day:
        """A date's likeliest reading. Anything else states no part of a date."""
        return found if isinstance(found := moment(self), Day) else _NO_DAY


def moments(item: Item) -> Sequence[Day | Clock]:
    """The readings of a date or time; none for anything else."""
    return cast("Sequence[Day | Clock]", item.value) if item.kind == "date" else ()


def moment(item: Item) -> Day | Clock | None:
    """The likeliest reading of a date or time."""
    return moments(item)[0] if item.kind == "date" else None


def days(item: Item) -> list[Day]:
    """The readings of a date."""
    return [day for day in moments(item) if isinstance(day, Day)]


def is_year(item: Item) -> bool:
    """Whether it is a bare number that reads as a year."""
    return isinstance(item.value, Quantity) and item.value.year
