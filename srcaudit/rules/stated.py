"""Whether the source itself states the figure that an output seems to work out."""

from srcaudit.document.facts import Fact
from srcaudit.rules.figure import Figure
from srcaudit.rules.formula_search import Search
from srcaudit.rules.operands import Operand, operations_of
from srcaudit.search.near_miss import is_slip
from srcaudit.values.items import Item
from srcaudit.values.units import CURRENCIES

_LIKELY, _LIKELIEST, _VERY_BEST = 30, 8, 3
_MANY_DIGITS = 4
_FEWEST_SHARED = 3


def is_copied(search: Search) -> bool:
    """Whether the figure's statement retells one of the source that has another figure in its place."""
    figure = search.figure
    prose = (o for o in search.amounts[:_LIKELIEST] if not (o.own or o.fact.tabled) and o.unit == figure.unit)
    return any(_is_retold(figure, operand) and not _is_given(figure, operand.fact) for operand in prose)


def is_stated_otherwise(search: Search) -> bool:
    """Whether the source gives a figure of this sort for the very thing, so that the output is copying it."""
    figure = search.figure
    weights, named, noun = figure.operands.weights, figure.stated_operations, set(figure.statement.noun[-1:])
    said = figure.operands.said
    # Among many facts, any figure is a digit away from one.
    few = figure.operands.facts() if figure.operands.available <= _LIKELY else ()
    if any(fact.is_amount and fact.unit == figure.unit and _is_slip(figure, fact) for fact in few):
        return True
    if is_copied(search):
        return True
    means = (f.operands for f in search.ranked if f.operation == "mean" in named and f.template.startswith("mean"))
    if any(all(o.fact.tabled and o.fact.label & noun for o in operands) for operands in means):
        return True
    for number, operand in enumerate(search.amounts[:_LIKELY]):
        fact, labelled = operand.fact, not operand.fact.label.isdisjoint(said)
        if operand.own or fact.document is figure.context.question or _is_given(figure, fact):
            continue
        if (labelled or (number < _LIKELIEST and operand.value * figure.trend < 0)) and _is_slip(figure, fact):
            return True
        if number < _VERY_BEST and fact.cell and operand.score > 1 and _is_slip(figure, fact, _MANY_DIGITS - 1):
            return True
        if number >= _LIKELIEST or (figure.unit == "%") != (operand.unit == "%") or operand.amount is None:
            continue
        if fact.tabled:
            all_said = labelled and fact.label <= weights.keys() | {"total"}
            stated = all_said and named <= operations_of(operand) | {"duration", "count"}
        elif named <= {"duration", "count", "total"} and (
            noun & fact.label or (figure.unit and figure.unit == operand.unit not in CURRENCIES)
        ):
            stated = "total" not in named or sum(not noun.isdisjoint(other.fact.label) for other in search.amounts) == 1
        else:
            stated = labelled and 2 * len(said & operand.gains.keys()) >= len(said) and named <= operations_of(operand)
        if stated:
            return True
    return False


def has_a_slip(figure: Figure) -> bool:
    """Whether any fact of the source differs from a long figure in one digit, or in their order."""
    ours = _digits(figure.query.item)
    long = len(ours.replace(".", "").strip("0")) >= _MANY_DIGITS - 1 and len(ours) >= _MANY_DIGITS
    return long and any(fact.is_amount and _is_slip(figure, fact) for fact in figure.operands.facts())


def _is_retold(figure: Figure, operand: Operand) -> bool:
    """Whether a fact has most words of the figure's sentence or clause, and its operation."""
    statement, fact = figure.statement, operand.fact
    said = {word for word in statement.words(statement.sentence) if not word.isdigit()}
    beside = {*statement.lead[-2:], *statement.trail[:2]}
    shared = len(said & fact.subject)
    retold = (shared >= _FEWEST_SHARED and 3 * shared >= 2 * len(said)) or (len(beside & fact.label) > 1)
    return retold and figure.stated_operations <= operations_of(operand)


def _is_given(figure: Figure, fact: Fact) -> bool:
    """Whether the figure's sentence also gives a fact, so that the two are of different things."""
    others = figure.context.values_in(figure.statement.sentence)
    return any(any(other.query.among(fact.document, [fact.item], rounding=False)) for other in others)


def _digits(item: Item) -> str:
    return item.digits.replace(",", "")


def differs_by_a_digit(one: Item, other: Item, fewest: int = _MANY_DIGITS - 1) -> bool:
    """Whether two figures of several digits differ in at most one of them, or only in their order."""
    return len(_digits(one)) >= fewest and is_slip(_digits(one), _digits(other))


def _is_slip(figure: Figure, fact: Fact, fewest: int = _MANY_DIGITS) -> bool:
    """Whether a figure is a fact with a slip: its digits with another unit or sign, or one of many digits changed."""
    ours, theirs = figure.query.item, fact.item
    same = _digits(ours) == _digits(theirs) and (not fact.tabled or fact.value * figure.trend < 0)
    return same or differs_by_a_digit(ours, theirs, fewest)
