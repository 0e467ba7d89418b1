"""The operations that a statement, its table's titles or the question names."""

from typing import Literal

from srcaudit.document.document import Document
from srcaudit.document.statements import Statement
from srcaudit.lang.meanings import any_of, read_file, saying
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.numbers import HEDGE
from srcaudit.text.fold import Span
from srcaudit.values.items import Item
from srcaudit.values.units import UNITS

Operation = Literal[
    "change", "total", "mean", "share", "ratio", "duration", "count", "product", "conversion", "scale", "rate"
]
Side = Literal["over", "under"]

_PLAINLY_NAMED: tuple[Operation, ...] = ("total", "mean", "share", "ratio", "duration", "count")
_MEANINGS: dict[Operation, tuple[str, ...]] = {"change": ("rose", "fell", "more", "fewer", "difference")}
_MEANINGS |= {operation: (operation,) for operation in _PLAINLY_NAMED}
_NAMED = pattern(
    rf"(?<![a-z])(?:{'|'.join(f'(?P<{op}>{any_of(*names)})' for op, names in _MEANINGS.items())})(?![a-z])"
)
_ROSE, _FELL = saying("rose", "more"), saying("fell", "fewer")
_LIMIT = saying("limit")
_LEVEL = pattern(
    r"\b(?:to|from|at|reach\w*|(?:peak|high|low|level) of) (?:[a-z]+ly |about |around |just |an? )?[*$€£ ]*$"
)
_DATED = pattern(rf"\b(?:(?P<over>{any_of('after')})|(?P<under>{any_of('before')})) (?:the (?:year )?)?$")
_OR_MORE = pattern(
    r"\+(?!\s?[\d$])|(?: [a-z]+)? or (?:(?P<over>more|higher|older|above)|(?P<under>less|fewer|lower|younger))\b"
)
_RATES: dict[str, str] = read_file("en")["rates"]
_PERIODS: dict[str, str] = read_file("en")["periods"]
_RATE = pattern(
    rf"(?:\b(?:per|an?|each|every) |/ ?)(?:full |whole |calendar )?(?P<unit>[a-z]+)\b|\b(?P<word>{'|'.join(_RATES)})\b"
)
_HEDGE_REACH = 40


def operations_in(lower: str, *spans: Span) -> set[Operation]:
    """The operations that some ranges of a text name."""
    return {op for span in spans for match in _NAMED.finditer(lower, *span) for op in _MEANINGS if match[op]}


def is_operation(word: str) -> bool:
    """Whether a word names an operation."""
    return _NAMED.fullmatch(word) is not None


def is_level(statement: Statement) -> bool:
    """Whether a value is where a change began or ended, and not its size: `rose to 412`."""
    start = statement.item.start
    return _LEVEL.search(statement.document.lower, max(start - 24, statement.clause[0]), start) is not None


def direction(lower: str, span: Span) -> int:
    """1 where a range speaks only of a rise, -1 where only of a fall, and else 0."""
    return bool(_ROSE.search(lower, *span)) - bool(_FELL.search(lower, *span))


def bound_side(statement: Statement, *, dated: bool) -> Side | None:
    """The side of a bound on which the true value lies: `over` for `more than 20` and for `after 2004`."""
    lower, item = statement.document.lower, statement.item
    lead = lower[max(item.start - _HEDGE_REACH, 0) : item.start]
    if found := _DATED.search(lead) if dated else _OR_MORE.match(lower, item.end):
        return "under" if found["under"] else "over"
    if dated or not (hedge := HEDGE.search(lead)):
        return None
    return "over" if hedge["floor"] or hedge["more"] else "under" if hedge["ceiling"] or hedge["less"] else None


def counted_period(statement: Statement) -> str | None:
    """The unit of time that a bare number counts, as `4 nights` does days."""
    return _PERIODS.get(statement.noun[0]) if statement.noun else None


def limit_of(document: Document, item: Item) -> str | None:
    """Whether a value is set as a `floor` or a `ceiling`, as by `at least` and `up to`."""
    hedge = HEDGE.search(document.lower[max(item.start - _HEDGE_REACH, 0) : item.start])
    return next((side for side in ("floor", "ceiling") if hedge and hedge[side] and _LIMIT.search(hedge[0])), None)


def period_in(lower: str, start: int, end: int) -> str | None:
    """The period of the first rate that a range names, as `per month` and `monthly` do."""
    for found in _RATE.finditer(lower, start, end):
        unit = _RATES[found["word"]] if found["word"] else _PERIODS.get(found["unit"]) or UNITS.get(found["unit"])
        if unit in _RATES.values():
            return unit
    return None
