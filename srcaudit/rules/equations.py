"""Reading and evaluating the equations that an output writes out, in plain text or LaTeX."""

from collections.abc import Iterator, Sequence
from decimal import Decimal, DecimalException
from typing import NamedTuple

from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import Item, Quantity

_LATEX = pattern(
    r"\\(?:text|mathrm|textbf|operatorname)\{[^{}]*\}|\\(?:left|right|mathbf|boxed|quad|[,;! $%()\[\]])|[*]{2}|[$€£%`&]"
)
_SYMBOL = pattern(
    r"(?P<frac>\\[dt]?frac)|(?P<equals>[=≈→]|\\approx)|(?P<times>[×*·]|\bx\b|\\times|\\cdot)|(?P<over>[/÷]|\\div)|(?P<plus>\+)"
    r"|(?P<minus>(?<![a-z])-(?![a-z]))|(?P<power>\^)|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<word>[^\W\d_]+)|(?P<stop>[\n|:;,.—])"
)
_LABEL = pattern(r"\([^()=+×/]*[a-z][^()=+×/]*\)")
_GOES_ON = pattern(r"\n[\s\\]{0,12}[=≈]")
_MOST_TOKENS = 120
_Token = tuple[str, Item | None]


class Equation(NamedTuple):
    """An expression and the number that the output says it equals."""

    operands: list[Item]
    value: Decimal
    error: Decimal
    """How far the value may move within the precision of its operands."""
    result: Item
    start: int
    end: int


def signed(quantity: Quantity) -> Decimal:
    """The likeliest value, with an explicit minus."""
    return quantity.readings[0].value * (-1 if quantity.sign == "-" else 1)


class _Parser:
    """Recursive descent over tokens. Raises ValueError on anything that is no expression."""

    def __init__(self, tokens: Sequence[_Token], nudged: Item | None = None, *, brackets_negate: bool = False) -> None:
        self._tokens, self._at, self._nudged, self._negate = [*tokens, ("end", None)], 0, nudged, brackets_negate

    def _take(self, *kinds: str) -> str | None:
        kind = self._tokens[self._at][0]
        self._at += kind in kinds
        return kind if kind in kinds else None

    def whole(self) -> Decimal:
        value = self._sum()
        if not self._take("end"):
            raise ValueError
        return value

    def _sum(self) -> Decimal:
        value = self._product()
        while True:
            item = self._tokens[self._at][1]
            if operator := self._take("plus", "minus"):
                value += self._product() * (1 if operator == "plus" else -1)
            elif item and isinstance(item.value, Quantity) and item.value.sign in ("+", "-"):
                value += self._product()
            else:
                return value

    def _product(self) -> Decimal:
        value = self._power()
        while operator := self._take("times", "over"):
            value = value * self._power() if operator == "times" else value / self._power()
        return value

    def _power(self) -> Decimal:
        value = self._atom()
        if self._take("power"):
            if abs(exponent := self._atom()) > 1000:
                raise ValueError
            return value**exponent
        return value

    def _atom(self) -> Decimal:
        item = self._tokens[self._at][1]
        if self._take("minus"):
            return -self._atom()
        if self._take("frac"):
            return self._atom() / self._atom()
        if self._take("open"):
            value = self._sum()
            if not self._take("close"):
                raise ValueError
            return value
        if not self._take("number") or not item or not isinstance(item.value, Quantity):
            raise ValueError
        value = signed(item.value) + (item.value.readings[0].step / 2 if item is self._nudged else 0)
        return -value if self._negate and item.value.sign == "()" else value


def _tokens(lower: str, numbers: Sequence[Item]) -> Iterator[_Token]:
    at = max(numbers[0].start - 40, 0)
    for item in (*numbers, None):
        gap = _LABEL.sub(" ", _LATEX.sub(" ", lower[at : item.start if item else at + 4]))
        symbols = [match.lastgroup or "" for match in _SYMBOL.finditer(_GOES_ON.sub("=", gap).replace("\n- ", "\n"))]
        # A word or two may name what is counted: `3 weeks × 0.5% per week`.
        named = symbols.count("word") <= 3 and bool({"equals", "times", "over", "plus", "minus"} & set(symbols))
        yield from ((kind if kind != "word" else "stop", None) for kind in symbols if kind != "word" or not named)
        if item:
            yield "number", item
            at = item.end


def _evaluate(side: list[_Token]) -> Iterator[tuple[list[Item], Decimal, Decimal]]:
    """The longest ending of a side that is an expression, with `(4,820)` read both ways."""
    for first in range(min(len(side), 6)):
        operands = [item for _, item in side[first:] if item]
        if len(operands) < 2 or any(item for _, item in side[:first]):
            return
        numbers = [(item, item.value) for item in operands if isinstance(item.value, Quantity)]
        rounded = [item for item, value in numbers if "." in value.digits or value.scaled]
        try:
            for negate in (False, True) if any(value.sign == "()" for _, value in numbers) else (False,):
                value = _Parser(side[first:], brackets_negate=negate).whole()
                moves = (abs(_Parser(side[first:], item, brackets_negate=negate).whole() - value) for item in rounded)
                yield operands, value, sum(moves, Decimal(0))
        except (ValueError, DecimalException):
            continue
        return


def find_equations(lower: str, numbers: Sequence[Item]) -> Iterator[Equation]:
    """Each expression of a chain such as `a / b = c / d = e`, with each plain number that the chain equates it to."""
    if len(numbers) < 3 or not any(mark in lower for mark in ("=", "≈", "\\approx")):
        return
    sides: list[list[_Token]] = [[]]
    for token in (*_tokens(lower, numbers), ("stop", None)):
        if token[0] == "equals":
            sides.append([])
        elif token[0] != "stop":
            sides[-1].append(token)
        else:
            if 1 < len(sides) < 12 and sum(map(len, sides)) <= _MOST_TOKENS:
                yield from _chain(sides)
            sides = [[]]


def _chain(sides: list[list[_Token]]) -> Iterator[Equation]:
    values = [list(_evaluate(side)) for side in sides]
    for index, side in enumerate(sides):
        items = [item for _, item in side if item]
        if not items or values[index] or (len(items) > 1 and index < len(sides) - 1):
            continue
        if {"times", "over", "plus", "power", "frac"} & {kind for kind, _ in side} and len(items) > 1:
            continue
        nearest = sorted((i for i, found in enumerate(values) if found), key=lambda i: (i > index, abs(i - index)))
        for operands, value, error in (option for i in nearest for option in values[i]):
            yield Equation(operands, value, error, items[0], operands[0].start, operands[-1].end)


def holds(equation: Equation) -> bool:
    """Whether an equation is right at the precision shown. Its two sides may leave a scale or a percent sign unsaid."""
    result = equation.result.value
    assert isinstance(result, Quantity)
    quantities = [o.value for o in (*equation.operands, equation.result) if isinstance(o.value, Quantity)]
    powers = [0]
    if any(q.readings[0].unit == "%" for q in quantities):
        powers += [2, -2]
    # A scale that only the result has is the table's, if the figures are long enough to come from one.
    long = sum(map(str.isdigit, result.digits.strip("0"))) > 2
    tabled = result.scaled and long and any(q.shown >= 100 for q in quantities[:-1])
    if len({q.scaled for q in quantities}) > 1 and (tabled or any(q.scaled for q in quantities[:-1])):
        powers += [3, 6, 9, -3, -6, -9]
    wrong_sign = result.sign == "-" and equation.value > 0 and any(q.sign == "-" for q in quantities[:-1])
    if wrong_sign or not equation.value.is_finite():
        return False
    return any(
        abs(abs(equation.value.scaleb(power)) - value)
        <= step * (1 if len(result.digits) > 4 else Decimal("0.55")) + equation.error.scaleb(power) + value.scaleb(-20)
        for value, _, step in result.readings
        for power in powers
    )
