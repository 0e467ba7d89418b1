"""The rule for a bound or a period: `over 20,000`, `after 2004`, `the 1920s`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from srcaudit.document.facts import Fact, year_of
from srcaudit.rules.context import Context
from srcaudit.rules.figure import Figure
from srcaudit.rules.formula_search import Search, search_for
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.operands import Operand
from srcaudit.rules.operations import bound_side, limit_of
from srcaudit.rules.rule import VALUES, Example, rule
from srcaudit.runtime.patterns import pattern
from srcaudit.text.words import negated
from srcaudit.values.items import Item
from srcaudit.values.units import SECONDS

_DECADE = pattern(r"(\d\d)?(\d0)'?s\b")
_CENTURY = pattern(r"[ -]centur")
_FOREVER = float("inf")
_FURTHEST = 30
"""A value that is more than so many times beyond a bound is not the one in question."""


class _Range(NamedTuple):
    low: float
    high: float
    dated: bool


class _Value(NamedTuple):
    """A value that a bound may be about."""

    value: float
    text: str
    score: float
    named: bool


def _when(item: Item) -> float:
    """A date as a year with a fraction."""
    return year_of(item) + ((day.month - 1) / 12 + day.day / 400 + 1e-4 if (day := item.day).month else 0)


def _range(figure: Figure) -> _Range | None:
    """The values that a bound or a period allows."""
    statement, item = figure.statement, figure.query.item
    lower = statement.document.lower
    if figure.quantity and figure.quantity.ordinal:
        century = _CENTURY.match(lower, item.end)
        period = (100 * figure.value - 100, 100 * figure.value + 0.999) if century else None
    elif (decade := _DECADE.match(lower, item.start)) and (
        decade[1] or lower.endswith(("the ", "'", "the early ", "the late ", "the mid-"), 0, item.start)
    ):
        first = int((decade[1] or ("19" if decade[2] > "20" else "20")) + decade[2])
        period = first, first + (99.999 if decade[2] == "00" and first < 2000 else 9.999)
    else:
        period = None
    side = bound_side(statement, dated=bool(period) or figure.is_date)
    if figure.is_date and not period:
        if not (side and year_of(item)):
            return None
        period = _when(item), _when(item) + (0.999 if figure.quantity else 0)
    if period:
        return _Range(*{"over": (period[1], _FOREVER), "under": (0.0, period[0] - 1e-5), None: period}[side], True)
    if not side or (figure.quantity and figure.quantity.ordinal):
        return None
    return _Range(figure.value, _FOREVER, False) if side == "over" else _Range(0, figure.value, False)


def _is_near(value: _Value, figure: Figure) -> bool:
    return figure.is_date or figure.value / _FURTHEST <= value.value <= figure.value * _FURTHEST


def _of_facts(figure: Figure, operands: Iterable[Operand], *, dated: bool) -> Iterator[_Value]:
    for operand in operands:
        bare = figure.unit and not operand.unit and not operand.fact.tabled
        amount = operand.amount if operand.is_amount and not bare else None
        value = (_when(operand.fact.item) or None) if dated else amount
        in_digits = dated or operand.named or operand.unit or operand.fact.written[0].isdigit()
        if value is not None and in_digits and not operand.own:
            named = not operand.fact.label.isdisjoint(operand.gains) or bool(figure.unit and operand.unit)
            yield _Value(abs(value), operand.fact.described, operand.score + bool(figure.unit and operand.unit), named)


def _in_question(search: Search, *, dated: bool) -> list[_Value]:
    """The values that fit the statement best: those that it names, or else all of their sort."""
    figure = search.figure
    found = list(_of_facts(figure, figure.operands.ranked, dated=dated))
    if not any(value.named for value in found):
        found = list(_of_facts(figure, figure.operands.everything(), dated=dated))
    if not dated:
        meant = figure.stated_operations | ({"duration", "count"} if figure.unit in SECONDS else {"count"})
        worked = [formula for formula in search.ranked if formula.operation in meant]
        if worked and (figure.stated_operations - {"duration", "count"} or not any(v.named for v in found)):
            found = [_Value(abs(f.value), f.text, f.score + 5, False) for f in worked]
        found = [v for v in found if v.named or _is_near(v, figure)]
    named = [value for value in found if value.named] or found
    best = max((value.score for value in named), default=0)
    return [value for value in named if value.score >= best - 0.2]


def _other_limit(figure: Figure) -> Fact | None:
    """The one limit that the source sets on the same side of the same thing. A limit is copied, and not rounded."""
    side, noun = limit_of(figure.statement.document, figure.query.item), figure.statement.noun[:1]
    said, question = figure.operands.said, figure.context.question
    facts = (o.fact for o in (figure.operands.ranked if side else ()) if o.is_amount and not o.own)
    alike = (fact for fact in facts if fact.unit == figure.unit and fact.document is not question)
    named = (fact for fact in alike if not fact.label.isdisjoint(noun) or len(fact.label & said) > 1)
    limits = [fact for fact in named if limit_of(fact.document, fact.item) == side]
    return limits[0] if len({limit.value for limit in limits}) == 1 else None


@rule(
    "bound",
    Example({"capacity": 24150}, "The stadium holds over «20,000» people.", "meets-bound"),
    Example({"capacity": 24150}, "Its capacity is under «20,000».", "breaks-bound"),
    Example({"released": "May 12, 2008"}, "The album came out after «2004».", "meets-bound"),
    Example({"mill": "Harrow Mill", "built": 1921}, "Harrow Mill was built in the «1920s».", "meets-bound"),
    Example({"mill": "Harrow Mill", "built": 1921}, "Harrow Mill was built in the «19th» century.", "breaks-bound"),
    Example({"seats": 900, "staff": 40}, "It draws over «500» people.", "not-worked-out"),
    Example("A password has at least 14 characters.", "Use at least «12» characters.", "breaks-bound"),
    kinds=VALUES,
    on="miss",
)
def bound(lookup: Lookup, context: Context) -> Outcome | None:
    """A bound or a period is tested against the value that the statement names, or the only one of its sort.

    A limit that the source sets, such as `at least 14`, must be kept.
    """
    search = search_for(lookup, context)
    figure = search.figure
    if not (allowed := _range(figure)):
        return None
    if limit := _other_limit(figure):
        return Outcome("absent", "breaks-bound", f"the source sets the limit at {limit.written}")
    values = _in_question(search, dated=allowed.dated)
    meeting = [value for value in values if allowed.low <= value.value <= allowed.high]
    statement = figure.statement
    denied = negated(statement.document.lower[statement.clause[0] : lookup.item.start].removesuffix("no more than "))
    if values and not denied:
        if len(meeting) == len(values):
            formula = f"the source gives {meeting[0].text}"
            return Outcome("derived", "meets-bound", formula=formula, operands_named=True)
        # A value that has only its unit in common with the bound must at least be of its size.
        meant = values[0].named and (values[0].score > 1 or _is_near(values[0], figure))
        certain = meant and len({value.value for value in values}) == 1
        if certain and not meeting and not context.record.unread:
            return Outcome("absent", "breaks-bound", f"the source gives {values[0].text}")
    return Outcome("unchecked", "not-worked-out", "it is a bound or a period, and the value in question was not found")
