"""The rules for the equations that an output writes out."""

from decimal import Decimal

from srcaudit.rules.context import Context
from srcaudit.rules.equations import Equation, find_equations, holds
from srcaudit.rules.lookup import NO_MENTION, Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.values.items import Item, Quantity
from srcaudit.values.units import CURRENCIES

_CONSTANTS = frozenset(map(Decimal, "0.5 1 2 3 4 5 7 12 24 52 60 100 360 365 1000 1000000".split()))
_MOST_TWINS = 20
_KNOWN = ("present", "echoed", "derived")


class _Equations:
    """Those of one output."""

    def __init__(self, context: Context) -> None:
        self.lookups = {f.item: f for f in context.values if f.item.kind == "number" and not f.tentative}
        self.by_result: dict[Item, list[Equation]] = {}
        self.operands: set[Item] = set()
        for equation in find_equations(context.output.lower, list(self.lookups)):
            self.by_result.setdefault(equation.result, []).append(equation)
            self.operands.update(equation.operands)


def _is_constant(item: Item) -> bool:
    plain = isinstance(value := item.value, Quantity) and value.shown in _CONSTANTS and not value.scaled
    return plain and item.unit in (None, "day", "month")


def _formula(equation: Equation, text: str) -> str:
    """The expression as written, with the brackets that its first and last number leave outside."""
    inner = " ".join(text[equation.start : equation.end].replace("**", "").split())
    depth = lowest = 0
    for char in inner:
        depth += (char == "(") - (char == ")")
        lowest = min(lowest, depth)
    inner = "(" * -lowest + inner + ")" * (depth - lowest)
    return inner.replace("}{", " / ").replace("\\times", "×").replace("\\$", "$")


def _short(value: Decimal) -> str:
    """To six digits, but never with an exponent."""
    if value == int(value):
        return f"{int(value):,}"
    return f"{Decimal(f'{value:.6g}') if abs(value) < 10**5 else round(value, 0):,f}"


@rule(
    "equation",
    Example("Rent is $840 and fuel $135.", "Costs: $840 + $135 = «$975».", "worked-out"),
    Example("Rent is $840.", "Rent: $840 × «12» = $10,080.", "no-mention"),
    Example("Rent is $840 and fuel $135.", "Costs: $840 + $135 = «$985».", "wrong-arithmetic"),
    Example("Rent is $840.", "Costs: $840 + $135 = «$975».", "not-worked-out"),
    kinds=("number",),
)
def equation(lookup: Lookup, context: Context) -> Outcome | None:
    """An equation that the output writes out is evaluated. Its constants, such as 12 and 100, are no mentions."""
    read = context.view(_Equations)
    operand = lookup.item in read.operands or context.output.lower.startswith(" × ", lookup.item.end)
    if operand and _is_constant(lookup.item) and not lookup.accused:
        return NO_MENTION
    if not (equations := read.by_result.get(lookup.item)):
        return None
    right = list(filter(holds, equations))
    for found in right:
        if all(read.lookups[o].status in _KNOWN or _is_constant(o) for o in found.operands):
            return Outcome("derived", "worked-out", formula=_formula(found, context.output.text), operands_named=True)
    formula = _formula(equations[0], context.output.text)
    # `15% off + $350` is the end of a sum that was begun in words.
    units = {operand.unit for operand in equations[0].operands}
    if len(equations[0].operands) == 2 and "%" in units and units & CURRENCIES and " + " in formula:
        return None
    if right:
        return Outcome("unchecked", "not-worked-out", "its arithmetic is right, but not all its operands were found")
    note = f"wrong arithmetic: {formula} is {_short(equations[0].value)}"
    return Outcome("absent", "wrong-arithmetic", note, formula)


def _figure(item: Item) -> object:
    """What a repeat of a worked-out figure shares with it. A figure of several digits may drop its unit or sign."""
    value = item.value
    if not isinstance(value, Quantity):
        return value
    first = value.readings[0]
    return (value.shown, first.unit == "%") if len(value.digits.strip("0.,")) > 2 else (first, value.sign == "-")


def _same_size(one: Item, other: Item) -> bool:
    """One of two may leave out the scale, but they may not give different ones."""
    values = [value for item in (one, other) if isinstance(value := item.value, Quantity) and value.scaled]
    return len({value.readings[0].value for value in values}) <= 1


def twins(lookup: Lookup, context: Context) -> list[Lookup]:
    """The places where the output gives the same figure, this one included."""
    return context.view(_by_figure).get(_figure(lookup.item), [lookup])[:_MOST_TWINS]


def _by_figure(context: Context) -> dict[object, list[Lookup]]:
    found: dict[object, list[Lookup]] = {}
    for lookup in context.values:
        found.setdefault(_figure(lookup.item), []).append(lookup)
    return found


@rule(
    "repeated",
    Example("Rent is $840.", "It is «$10,080». Rent: $840 × 12 = $10,080.", "worked-out"),
    Example("Rent is $840 and fuel $137.", "Costs: $840 + $137 = $977. Budget about «$980».", "worked-out"),
    kinds=("number", "date"),
    on="miss",
)
def repeated(lookup: Lookup, context: Context) -> Outcome | None:
    """The output has worked the same figure out elsewhere, perhaps to more digits."""
    same = twins(lookup, context)
    if twin := next((o for o in same if o.outcome.code == "worked-out" and _same_size(o.item, lookup.item)), None):
        return twin.outcome
    if lookup.item in context.view(_Equations).operands:
        # A formula may leave out the scale of a figure, or give a derived one to more digits.
        if twin := next((o for o in same if o.is_evidence and _same_size(o.item, lookup.item)), None):
            return Outcome(
                "derived", "worked-out", formula=f"{twin.query.written} without its scale", operands_named=True
            )
        if any(any(other.query.among(context.output, [lookup.item])) for other in context.derived):
            return Outcome("unchecked", "not-worked-out", "it gives a derived figure to more digits")
    for other in context.derived:
        if not lookup.item.no_alarm and any(
            not hit.weak_reason for hit in lookup.query.among(context.output, [other.item])
        ):
            return other.outcome
    return None
