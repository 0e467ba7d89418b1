"""The rule for an output that calculates without saying how.

One step of arithmetic from known figures is too cheap to vouch for a figure. But where more figures follow so than luck
explains, the output is calculating, and that the source lacks a figure no longer shows that it is invented.
"""

import math
from itertools import islice

from srcaudit.document.facts import Fact, facts_of
from srcaudit.document.rows import Cell
from srcaudit.lang.meanings import saying
from srcaudit.rules.arithmetic import not_worked_out
from srcaudit.rules.cells import conflict_of, other_cell
from srcaudit.rules.context import Context
from srcaudit.rules.formula_search import Search, search_for
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.operands import Operands
from srcaudit.rules.presence import absent
from srcaudit.rules.rule import VALUES, Example, rule
from srcaudit.rules.stated import differs_by_a_digit, has_a_slip, is_copied, is_stated_otherwise
from srcaudit.rules.steps import Known, Step, is_everyday, step_to
from srcaudit.rules.written_sums import equation
from srcaudit.values.items import Clock, Quantity, is_year, moment

_NEAR, _ASKED, _FAR, _NAMED = 14, 6, 60, 16
"""How many operands are taken from the output, the question and the source; and from a source that has more."""
_REACH = 1500
_MOST_FIGURES, _PASSES = 100, 3
_REACHED = 0.9
"""The share of a calculation's figures that one step gives."""
_SAID, _DERIVED, _ENOUGH = 1.0, 2.0, 3.0
"""In log-odds that the output calculates: a figure that it says is worked out, a derived one, and what it takes."""
_DEADLINE = saying("deadline")


class _Calculation:
    """The steps from an output's known figures to those that the source lacks. Each that is reached becomes known."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._known: dict[Lookup, Known] = {}
        self._asked = list(map(Known.of, facts_of(context.question)[:_ASKED]))
        self._all: list[Known] = []
        self.steps: dict[Lookup, Step] = {}
        unreached = []
        for lookup in context.values:
            if lookup.hits or lookup.status in ("derived", "echoed") or _is_a_count(lookup):
                self._learn(lookup)
            elif not (lookup.item.no_alarm or is_year(lookup.item) or lookup.outcome.code == "no-mention"):
                unreached.append(lookup)
        untried, unreached = unreached[_MOST_FIGURES:], self._unreached(unreached[:_MOST_FIGURES])
        self.weights = {lookup.item.value: _weight(step, context) for lookup, step in self.steps.items()}
        """What each figure adds to the log-odds that the output calculates."""
        self.weights |= {lookup.item.value: _DERIVED for lookup in context.derived}
        self.steps |= dict.fromkeys(untried, Step(None, 0, ()))
        said = [lookup for lookup in context.values if lookup.rule == not_worked_out.name]
        for lookup in said:
            self.weights[lookup.item.value] = max(self.weights.get(lookup.item.value, 0), _SAID)
            self._learn(lookup)
        self.odds = sum(self.weights.values())
        # What the output only says it worked out may lead on to other figures, but those are no further evidence.
        if said:
            self._unreached([lookup for lookup in unreached if lookup.alarm])

    def _unreached(self, lookups: list[Lookup]) -> list[Lookup]:
        for _ in range(_PASSES):
            before, lookups = lookups, [lookup for lookup in lookups if not self._reach(lookup)]
            if len(lookups) == len(before):
                break
        return lookups

    def _learn(self, lookup: Lookup) -> None:
        self._known[lookup] = Known.of(Fact(self._context.output, lookup.item))

    def _of_source(self, operands: Operands) -> list[Known]:
        """All the source's figures, which serve for every step; of many, those that the statement names best."""
        if operands.available > _FAR:
            return [Known.of(o.fact) for o in islice((o for o in operands.ranked if not o.own), _NAMED)]
        self._all = self._all or list(map(Known.of, operands.facts()))
        return self._all

    def _reach(self, lookup: Lookup) -> bool:
        figure = search_for(lookup, self._context).figure
        if not (figure.is_date or is_everyday(figure.value)):
            return False
        item = figure.query.item
        others = self._context.values_in((item.start - _REACH, item.end + _REACH))
        # The parts of a measure, and the two ends of a range, are not worked out from each other.
        others = [
            f for f in others if f in self._known and (f.item.end < item.start - 1 or f.item.start > item.end + 1)
        ]
        near = [self._known[f] for f in sorted(others, key=lambda f: abs(f.item.start - item.start))[:_NEAR]]
        far, cells = self._of_source(figure.operands), _contradicting(lookup, self._context)
        named = [known for known in far if known.fact.cell in cells][:_ASKED]
        self.steps[lookup] = step = step_to(figure, near, named + self._asked, far)
        if step.formula:
            self._learn(lookup)
        return bool(step.formula)


def _contradicting(lookup: Lookup, context: Context) -> list[Cell]:
    return conflict.cells if (conflict := conflict_of(lookup, context)) else []


def _is_a_count(lookup: Lookup) -> bool:
    """A small count in words, such as `three nights`, is the output's own to suppose."""
    value = lookup.item.value
    return lookup.item.no_alarm and isinstance(value, Quantity) and value.shown > 1


def _is_shown(known: Known, context: Context) -> bool:
    return known.fact.document in (context.output, context.question)


def _weight(step: Step, context: Context) -> float:
    """Prose offers many sums by chance. A figure that is not reached counts for little, as it may be the one wrong."""
    if step.formula:
        loose = not all(known.fact.tabled or _is_shown(known, context) for known in step.operands)
        return max(math.log(_REACHED / step.luck), 0) / (1 + loose)
    return min(math.log((1 - _REACHED) / (1 - step.luck)), 0) / 4


def _is_evident(search: Search) -> bool:
    """Whether more than its absence speaks against a figure that no step reaches. A deadline is often worked out."""
    figure = search.figure
    statement, item = figure.statement, figure.query.item
    if figure.is_date:
        deadline = _DEADLINE.search(statement.document.lower, statement.clause[0], item.start)
        return not (deadline or isinstance(moment(item), Clock))
    foreign = not all(figure.operands.occurrences([word]) for word in statement.noun[:1])
    return foreign or has_a_slip(figure) or is_stated_otherwise(search)


def _is_stated(search: Search) -> bool:
    """Whether the source has its own figure for this: in a cell, or with the same digits."""
    figure = search.figure
    same = (figure.quantity and operand.fact.item.digits == figure.quantity.digits for operand in search.amounts)
    return bool(_contradicting(figure.lookup, figure.context)) or any(same) or is_stated_otherwise(search)


def _stands_alone(step: Step, search: Search, odds: float) -> bool:
    """Whether a step will do with nothing else to show a calculation: a conversion, or one on two figures at hand."""
    figure, context = search.figure, search.figure.context
    if len(step.operands) == 1:
        return step.operands[0].is_converted(figure.unit) and step.is_rare and not _is_stated(search)
    named = _contradicting(figure.lookup, context)
    at_hand = step.is_rare and all(_is_shown(k, context) or k.fact.cell in named for k in step.operands)
    figures = {known.size for known in step.operands if not known.fact.item.no_alarm}
    if len(figures) < 2 or not (at_hand or odds >= _ENOUGH):
        return False
    return figure.is_date or not (is_copied(search) or has_a_slip(figure))


RATES = {"rent": 1840, "parking": 135, "storage": 62, "key_deposit": 2250}
SUMS = "You pay $1,975 with a car, or $1,902 with a locker."


@rule(
    "calculated",
    Example(RATES, "You pay «$1,975» with a car, or $1,902 with a locker.", "not-worked-out"),
    Example(RATES, f"{SUMS} To move in with both, bring «$4,287».", "not-worked-out"),
    Example(RATES, f"{SUMS} There is a «$45» cleaning fee.", None),
    Example(RATES, f"{SUMS} They hold «$2,750» for the key.", None),
    Example(RATES, "You pay «$1,990» with a car, or $1,915 with a locker.", None),
    kinds=VALUES,
    on="alarm",
)
def calculated(lookup: Lookup, context: Context) -> Outcome | None:
    """More of the output's figures are one step of arithmetic from known ones than luck explains, so it calculates.

    A figure that the source lacks is then an alarm only if no step gives it, and it looks like a wrong copy, is of a
    thing that the source has no word for, or is a date but no deadline.
    """
    if lookup.hits or lookup.rule == equation.name or is_year(lookup.item):
        return None
    calculation = context.view(_Calculation)
    if not (step := calculation.steps.get(lookup)):
        return None
    search, odds = search_for(lookup, context), calculation.odds
    amid = odds >= _ENOUGH and odds - calculation.weights.get(lookup.item.value, 0) >= _DERIVED
    reached = bool(step.formula)
    if lookup.rule == absent.name and amid:
        explained = reached or not _is_evident(search)
    elif lookup.rule in (absent.name, other_cell.name):
        unused = set(_contradicting(lookup, context)).difference(known.fact.cell for known in step.operands)
        slip = any(differs_by_a_digit(lookup.item, item) for cell in unused for item in cell.items)
        explained = not slip and (reached if amid else _stands_alone(step, search, odds))
    else:
        explained = amid and step.is_rare
    how = f"it may be {step.formula}" if step.is_rare else "srcaudit could not follow how"
    return Outcome("unchecked", "not-worked-out", f"the output works figures out; {how}") if explained else None
