"""A figure that is to be worked out, and a formula that may give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from srcaudit.document.facts import as_float
from srcaudit.document.statements import Statement
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.operands import Operand, Operands
from srcaudit.rules.operations import Operation, direction, is_level, operations_in, period_in
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.text.fold import Span
from srcaudit.values import units
from srcaudit.values.items import ONE, Item, Quantity, Reading

_JOINTS = (" ", ", ", " and ")
_LETTERS = {"h": "h", "m": "min", "s": "s"}
_TIMES = pattern(r"(?<=\dx)|×(?! ?[\d$(])")
_PART_OF = (" of the ", " out of ", " of all ")
_WORDS_BEFORE, _WORDS_AFTER = pattern(r"(?<= )(?:\S+ ){4}\S*$"), pattern(r"\S*(?: \S+){4}")
_PREDICATE = pattern(r"(?:\b(?:is|are|was|were|be|of|by|at|to)\b|[:=(~])(?: [a-z]+)?\W*$")
"""What stands before a figure that all the rest of its clause describes."""
_SHARE_ASIDE = pattern(r" of (?:\w+ ){1,3}\($")
_PRECISE = 90
_OLDEST = 120
_OF = (" of ", " as a percent", " as a %")


@dataclass(slots=True)
class Formula:
    """A way to work a figure out. `value` is in the figure's own unit."""

    score: float
    value: float
    operation: Operation
    template: str
    """With `{0}` for the first operand."""
    operands: Sequence[Operand]
    trend: int = 0
    """For a change whose order is known, 1 if it is a rise and -1 if it is a fall."""
    leeway: float = 0.0
    """How far the value is uncertain, as an age is that is taken from two years."""
    scale: float = 1.0
    """What the value was multiplied by, where one side leaves its table's scale unsaid."""

    @property
    def is_accrual(self) -> bool:
        """Whether it is a percent of an amount for each of some periods."""
        return self.operation == "rate" and len(self.operands) > 2

    @property
    def text(self) -> str:
        """As a reader sees it."""
        return self.template.format(*(operand.fact.described for operand in self.operands))


def rank(operands: Sequence[Operand], bonus: float = 0.0) -> float:
    """How well some operands together account for a statement's words. Each should account for some."""
    gains: dict[str, float] = {}
    bias, least = 0.0, operands[0].score
    for operand in operands:
        bias += operand.bias
        least = operand.score if operand.score < least else least
        for word in operand.gains:
            if word not in gains or operand.gains[word] > gains[word]:
                gains[word] = operand.gains[word]
    return round(sum(gains.values()) + 2 * bias / len(operands) + 0.3 * least + bonus, 6)


def _readings(lookup: Lookup) -> list[Reading]:
    """Alone, `10m` may be metres and `20s` a decade."""
    if not isinstance(quantity := lookup.item.value, Quantity):
        return []
    unit = _LETTERS.get(lookup.query.written.removeprefix(quantity.digits))
    return [quantity.readings[0], *([Reading(quantity.shown, unit, quantity.readings[0].step)] if unit else [])]


def whole_measure(lookup: Lookup, context: Context) -> Query:
    """The measure that a mention is part of, such as `4 hours 10 minutes`, in its smaller unit; or the mention."""
    near = context.values_in((lookup.item.start - 20, lookup.item.end + 6))
    for large, small in pairwise(near):
        if lookup in (large, small) and context.output.text[large.item.end : small.item.start] in _JOINTS:
            for one, (value, unit, step) in ((one, other) for one in _readings(large) for other in _readings(small)):
                if (whole := units.convert(one.value, one.unit, unit)) and whole > one.value * max(value, ONE):
                    total = Quantity((Reading(whole + value, unit, step),), f"{whole + value:f}", whole + value)
                    return Query(Item("number", large.item.start, small.item.end, total), context.output)
    return lookup.query


class Figure:
    """A number or date of the output, with what its statement says of how it came about."""

    def __init__(self, lookup: Lookup, context: Context) -> None:
        self.lookup, self.context = lookup, context
        self.statement: Statement = lookup.query.statement
        self.query = whole_measure(lookup, context)
        value = self.query.item.value
        self.quantity = value if isinstance(value, Quantity) else None
        self.unit = self.query.item.unit
        self.value = as_float(self.quantity.readings[0].value) if self.quantity else 0.0
        self.is_date = not self.quantity or self.quantity.year

    @lazy
    def operands(self) -> Operands:
        """What it may be worked out from."""
        return Operands(self.lookup, self.query.item, self.context)

    @lazy
    def range(self) -> tuple[float, float]:
        """The values that it stands for at its precision. Rounded operands may move the last of many digits."""
        assert self.quantity and self.query.amount
        (low, high), step = self.query.amount.bounds[0], float(self.quantity.readings[0].step)
        slack = 0.0 if low == high else step * (0.55 if self.value < 1000 * step else 1.01)
        slack += self.value * (1e-9 if step else 0.02)
        return min(float(low), self.value - slack), max(float(high), self.value + slack)

    @lazy
    def is_precise(self) -> bool:
        """Whether it has about three digits or more that chance would have to hit."""
        low, high = self.range
        return (high - low) * _PRECISE <= self.value

    @property
    def is_whole(self) -> bool:
        """Whether it is what another figure is a part of: `13 of the 72`."""
        return not self.unit and self.statement.document.lower.endswith(_PART_OF, 0, self.query.item.start)

    @lazy
    def stated_operations(self) -> set[Operation]:
        """Those that its clause or its table's titles name, or its own form: `+4%`, `25% of`, `1.4x`, `a year`."""
        return self._operations_in(self.statement.clause)

    @property
    def attached_operations(self) -> set[Operation]:
        """Those that are said of the figure itself, as `remaining` is not in `the remaining six play for $500`."""
        lower, item, (start, end) = self.context.output.lower, self.query.item, self.statement.clause
        before, after = _WORDS_BEFORE.search(lower, start, item.start), _WORDS_AFTER.match(lower, item.end, end)
        start = before.start() if before and not _PREDICATE.search(lower, start, item.start) else start
        return self._operations_in((start, after.end() if after else end))

    def _operations_in(self, span: Span) -> set[Operation]:
        statement, item = self.statement, self.query.item
        lower = statement.document.lower
        named = operations_in(lower, span, *statement.titles)
        if self.is_date:
            return named & {"duration"}
        if is_level(statement):
            named.discard("change")
        signed = self.quantity and (self.quantity.sign == "+" or (self.quantity.sign == "-" and self.unit == "%"))
        by = lower.endswith(" by ", 0, item.start) and not lower.startswith(" of ", item.end)
        if signed or by or lower.startswith((" below ", " above "), item.end):
            named.add("change")
        titled = any(lower.find("% of ", *title) >= 0 for title in statement.titles)
        of = titled or lower.startswith(_OF, item.end) or _SHARE_ASIDE.search(lower, span[0], item.start)
        if self.unit == "%" and of:
            named.add("share")
        if self.is_whole:
            named.add("total")
        if _TIMES.match(lower, item.end):
            named.add("ratio")
        if self.period:
            named.add("rate")
        return self._possible(named)

    def _possible(self, named: set[Operation]) -> set[Operation]:
        """Only a time or a bare age is a duration, and only a bare whole number a count."""
        bare = not self.unit and self.value == int(self.value) and not (self.quantity and self.quantity.scaled)
        timed = (
            self.is_date or self.unit in units.SECONDS or (bare and not self.statement.noun and self.value < _OLDEST)
        )
        return {op for op in named if (op != "duration" or timed) and (op != "count" or bare)}

    @lazy
    def operations(self) -> set[Operation]:
        """Those, with the operations of its sentence, or of the question that it answers."""
        statement, question = self.statement, self.context.question
        named = operations_in(statement.document.lower, statement.sentence, *statement.above[:1])
        if self.unit and statement.document.lower[slice(*statement.sentence)].rstrip(" *\n").endswith(":"):
            named.add("total")  # of the list that it introduces
        asked = operations_in(question.lower, (0, len(question.text))) if self.operands.answers_question else set()
        return self.stated_operations | (asked or named) - {"duration", "count"} | self._possible(asked)

    @lazy
    def period(self) -> str | None:
        """The period that it is a rate over."""
        lower, (start, end), own = self.statement.document.lower, self.statement.clause, self.query.item
        end = next((other.item.start for other in self.context.values_in((own.end, end))), end)
        spans = () if self.is_date else ((own.end, end), (start, own.start), *self.statement.titles)
        return next(filter(None, (period_in(lower, *span) for span in spans)), None)

    @lazy
    def stated_counts(self) -> list[Operand]:
        """The small counts and periods in words that its sentence supposes, as in `three nights are €630`."""
        others = (f for f in self.context.values_in(self.statement.sentence) if f is not self.lookup)
        counts = (f for f in others if f.item.no_alarm and f.item.kind == "number" and not f.tentative)
        operands = ((self.operands.own(count), count) for count in counts if not count.is_evidence)
        return [operand for operand, count in operands if operand.unit or not count.hits]

    @lazy
    def compared_with(self) -> str:
        """Its sentence from `than` on."""
        lower, (start, end) = self.context.output.lower, self.statement.sentence
        return lower[than:end] if (than := lower.find(" than ", start, end)) >= 0 else ""

    @lazy
    def trend(self) -> int:
        """1 if the output calls it a rise, -1 if a fall, and else 0."""
        if self.quantity and self.quantity.sign == "+":
            return 1
        statement, item = self.statement, self.query.item
        near = max(item.start - 30, statement.clause[0]), min(item.end + 14, statement.clause[1])
        asked = direction(self.context.question.lower, (0, len(self.context.question.text)))
        # An answer repeats the question's `increase` whatever the sign of its figure.
        return 0 if asked and self.operands.answers_question else direction(statement.document.lower, near)
