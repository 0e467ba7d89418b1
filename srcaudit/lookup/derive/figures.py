"""Marking the figures that an output worked out."""

from bisect import bisect_left
from decimal import Decimal

from srcaudit.lookup.derive.dates import days_between
from srcaudit.lookup.derive.equations import Equation, find_equations, holds
from srcaudit.lookup.derive.formulas import formulas
from srcaudit.lookup.derive.grid import grid_formula
from srcaudit.lookup.result import Lookup
from srcaudit.mentions.items import Item, Known, Quantity
from srcaudit.text.fold import Folded
from srcaudit.text.sentences import sentence_around

_CONSTANTS = frozenset(map(Decimal, "0.5 1 2 3 4 5 7 12 24 52 60 100 360 365 1000 1000000".split()))
WRONG_ARITHMETIC = "wrong arithmetic"
_PASSES = 4
_WINDOW = 40
_RECORD_REACH = 200
_MOST_SEARCHES = 400
_KNOWN = ("present", "echoed", "derived")


def set_derived(lookup: Lookup, formula: str) -> None:
    """Give a figure its formula, and withdraw what was said against it."""
    lookup.status, lookup.formula, lookup.hits, lookup.misbound = "derived", formula, [], False
    lookup.note = lookup.closest = lookup.expected = None


def _is_constant(item: Item) -> bool:
    value = item.value
    return (
        isinstance(value, Quantity)
        and value.shown in _CONSTANTS
        and not value.scaled
        and value.readings[0].unit in (None, "day", "month")
    )


def _formula(equation: Equation, text: str) -> str:
    """The expression as written, with the brackets that its first and last number leave outside."""
    inner = " ".join(text[equation.start : equation.end].replace("**", "").split())
    depth = lowest = 0
    for char in inner:
        depth += (char == "(") - (char == ")")
        lowest = min(lowest, depth)
    inner = "(" * -lowest + inner + ")" * (depth - lowest)
    return inner.replace("}{", " / ").replace("\\times", "×").replace("\\$", "$")


def _apply_equations(equations: list[Equation], by_item: dict[Item, Lookup], text: str) -> bool:
    changed = False
    right = {equation.result for equation in equations if holds(equation)}
    for equation in equations:
        result = by_item[equation.result]
        if result.status in _KNOWN:
            continue
        if equation.result not in right:
            formula = _formula(equation, text)
            result.note = result.note or f"{WRONG_ARITHMETIC}: {formula} is {equation.value.normalize():,.6g}"
        elif holds(equation) and all(by_item[o].status in _KNOWN or _is_constant(o) for o in equation.operands):
            set_derived(result, _formula(equation, text))
            changed = True
    return changed


def _from_record(item: Item, near: list[Lookup], folded: Folded) -> str | None:
    """`17 days before the invoice`: the days from a date in the sentence to one that the source gives beside it."""
    if not _has_unit(item):
        return None
    start, end = sentence_around(folded.text, item.start, item.end)
    for lookup in near:
        for hit in lookup.hits[:1] if lookup.item.kind == "date" and start <= lookup.item.start < end else ():
            passage = hit.passage
            dates = [i for i in passage.digit_items if i.kind == "date" and abs(i.start - hit.start) < _RECORD_REACH]
            stated = next((i for i in dates if i.start == hit.start), None)
            for other in dates:
                if (
                    stated
                    and days_between(item, stated, other)
                    and passage.part_at(other.start).doc == passage.part_at(hit.start).doc
                ):
                    return (
                        f"days between {lookup.query.written} and the source's {passage.text[other.start : other.end]}"
                    )
    return None


def mark_derived(lookups: list[Lookup], folded: Folded) -> list[Lookup]:
    """Turn absent figures into derived ones where they follow, and drop the constants of written equations."""
    values = [f for f in lookups if f.query.by_value]
    by_item = {f.item: f for f in values}
    equations = list(find_equations(folded.lower, [f.item for f in values if f.item.kind == "number"]))
    constants = {o for e in equations for o in e.operands if _is_constant(o) and by_item[o].status not in _KNOWN}
    searches = 0
    for _ in range(_PASSES):
        changed = _apply_equations(equations, by_item, folded.text)
        known = [Known(f.item, f.query.written) for f in values if f.status in _KNOWN and not f.misbound]
        results = {_figure(f.item): f for f in values if f.formula}
        for lookup in values if known else ():
            item = lookup.item
            if lookup.status in _KNOWN or lookup.note or item in constants:
                continue
            if same := results.get(_figure(item)):
                lookup.formula = same.formula
            elif (searches := searches + 1) <= _MOST_SEARCHES and (not item.no_alarm or _has_unit(item)):
                middle = bisect_left(known, item.start, key=lambda k: k.item.start)
                near = known[max(middle - _WINDOW, 0) : middle + _WINDOW]
                lookup.formula = (
                    grid_formula(item, folded.lower, near)
                    or next(formulas(item, folded.lower, near), None)
                    or _from_record(item, [by_item[k.item] for k in near], folded)
                )
            if lookup.formula:
                set_derived(lookup, lookup.formula)
                changed = True
        if not changed:
            break
    return [f for f in lookups if f.item not in constants] if constants else lookups


def _figure(item: Item) -> object:
    """What a repeat of a worked-out figure shares with it. A figure of several digits may drop its unit or sign."""
    value = item.value
    if not isinstance(value, Quantity):
        return value
    first = value.readings[0]
    return (first.value, first.unit == "%") if len(value.digits.strip("0.,")) > 2 else (first, value.sign == "-")


def _has_unit(item: Item) -> bool:
    return isinstance(item.value, Quantity) and item.value.readings[0].unit is not None
