"""The one search for a formula.

Formulas are ranked by how well their operands account for the statement's words. With enough of them, any figure would
follow by chance. So a figure may try only as many of the best as its digits can tell apart.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from srcaudit.document.facts import year_of
from srcaudit.lang.meanings import saying
from srcaudit.rules import aggregates, formulas, periods
from srcaudit.rules.context import Context
from srcaudit.rules.figure import Figure, Formula
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.operands import Operand
from srcaudit.rules.operations import Operation, counted_period
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import Day, Quantity, moment
from srcaudit.values.units import CURRENCIES, PER, SECONDS

_NAMED = 2.0
"""What it counts for that the statement names a formula's operation."""
UNSPOKEN = ("product", "conversion", "scale")
"""Operations that have no word of their own."""
_SAME_SCORE = 0.02
_SPREAD = 3.0
"""Results within this factor of a figure could as well have hit it."""
_LUCK_OF_THE_BEST, _LUCK_IF_NAMED, _LUCK_OTHERWISE = 0.06, 0.02, 0.004
"""The chance of a hit by luck that is allowed."""
_EACH = saying("each")
_FROM_TO = pattern(r"\** (?:to|→|->) (?:about |around )?\**")
_BESIDE = pattern(r"\**,? \(?(?:(?:from|an?|up|down|or|about|increase|decrease|rise|drop|of),? ){0,4}\**")
_LIKELIEST = 8
_SMALL = 20
_NEGLIGIBLE = 1e5
_SCALES = (1.0, 1e3, 1e6, 1e9)
_score = attrgetter("score")


def _precision(operand: Operand) -> float:
    """The share of its value by which a figure may have been rounded."""
    quantity = operand.fact.item.value
    step = float(quantity.readings[0].step) if isinstance(quantity, Quantity) else 0
    return max(step, _roundness(operand.value)) / 2 / (abs(operand.value) or 1)


def _roundness(value: float) -> float:
    """The place of the last digit that is no zero; 0 for a fraction."""
    digits = f"{value:.0f}"
    return 10.0 ** (len(digits) - len(digits.rstrip("0"))) if value and value == int(value) else 0


class Search:
    """The formulas for one figure, the likeliest first."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure

    @lazy
    def amounts(self) -> list[Operand]:
        """The best operands that are amounts, with the totals that stand beside the very best."""
        operands = self.figure.operands
        ranked = [operand for operand in operands.ranked if operand.is_amount]
        if self.figure.unit == "%":
            tabled = [operand.fact for operand in ranked[:2] if operand.fact.tabled]
            beside = (other for fact in tabled for key in (fact.series, fact.record) for other in operands.group(key))
            totals = [other for other in beside if other.is_amount and "total" in other.fact.label | other.fact.subject]
            ranked[6:6] = [total for total in totals[:4] if total not in ranked[:12]]
        return ranked

    def _formulas(self) -> Iterator[Formula]:
        figure = self.figure
        if figure.is_date:
            yield from self._moves()
            return
        if figure.unit == "%" or (not figure.unit and figure.value == int(figure.value)):
            yield from aggregates.of_counts(figure)
        # With no word for an operation, a figure of few digits could be any formula's result.
        called_for = bool(figure.operations) or figure.is_precise or figure.unit in (*CURRENCIES, "%")
        if figure.unit and not called_for:
            called_for = any((o.unit or "").startswith(figure.unit + PER) for o in self.amounts[:_LIKELIEST])
        if figure.unit in SECONDS or "duration" in figure.operations or counted_period(figure.statement):
            yield from periods.of_durations(figure, figure.operands.moments)
        if not (called_for or figure.unit):
            return
        amounts = self.amounts if figure.is_precise else self.amounts[:_LIKELIEST]
        if not figure.operations:
            amounts = [operand for number, operand in enumerate(amounts) if operand.own or number < _LIKELIEST]
        yield from formulas.of_one(figure, self.amounts)
        if called_for:
            yield from formulas.of_pairs(figure, amounts)
            yield from formulas.of_accruals(figure, self.amounts)
            yield from formulas.of_stated_counts(figure, amounts)
        of_many = not figure.operations.isdisjoint(("total", "mean", "share"))
        if of_many or (figure.is_precise and figure.operations):
            yield from formulas.of_triples(figure, amounts)
        elif figure.is_precise:
            yield from formulas.of_triples(figure, [operand for operand in amounts if operand.own])
        if of_many or figure.unit == "%":
            yield from aggregates.of_groups(figure, self.amounts)
        if of_many or figure.is_precise:
            yield from aggregates.of_own_runs(figure, self.amounts)

    def _moves(self) -> Iterator[Formula]:
        """A year or a time of day is too common to be worked out unless a word says so."""
        figure, spans = self.figure, dict[object, Operand]()
        if "duration" in figure.operations or isinstance(moment(figure.query.item), Day):
            for span in (operand for operand in (*self.amounts, *figure.stated_counts) if operand.unit in SECONDS):
                spans.setdefault((span.value, span.unit), span)
            yield from periods.of_moves(figure, figure.operands.moments, list(spans.values()))

    def is_named(self, operation: Operation) -> bool:
        """Whether the statement calls for an operation. Its units may do so too."""
        named = self.figure.operations
        if operation == "ratio" and self.figure.unit != "%" and self.figure.statement.says(_EACH):
            return True
        if operation in ("share", "ratio"):
            return not named.isdisjoint(("share", "ratio")) or (operation == "share" and not named)
        return operation in named or operation in (*UNSPOKEN, "count", "duration", "rate")

    def _bonus(self, operation: Operation) -> float:
        """`total` and `share` are also words of labels, so they count for less beside another operation."""
        named = self.figure.operations
        if not self.is_named(operation):
            return 0.0
        if operation in UNSPOKEN or operation not in named:
            return _NAMED * (0.4 if named - {"total"} and operation == "product" else 0.8)
        return _NAMED * (0.6 if operation in ("total", "share") and not named.isdisjoint(("change", "mean")) else 1)

    def _rescale(self, formula: Formula, scaled: bool) -> None:
        """Bare cells may be in thousands or millions, and the output's own table may leave the scale out too."""
        ours, value, facts = self.figure.value, abs(formula.value), [operand.fact for operand in formula.operands]
        if not value or formula.operation in ("ratio", "count", "duration", "conversion"):
            return
        if any(isinstance(fact.item.value, Quantity) and fact.item.value.scaled for fact in facts) == scaled:
            return
        if scaled and not any(o.fact.tabled or o.own or o.fact.document.scales for o in formula.operands):
            return
        # A header that states the scale settles it.
        stated = [float(scale) for fact in facts[:1] for scale in fact.document.scales_at(fact.item.start)]
        factors = ([1.0, *stated] if stated else _SCALES) if scaled else [1 / scale for scale in _SCALES]
        formula.scale = min(factors, key=lambda factor: max(value * factor / ours, ours / (value * factor)))
        formula.value *= formula.scale

    @lazy
    def ranked(self) -> list[Formula]:
        """All of them."""
        figure, found = self.figure, list(self._formulas())
        bonus = {operation: self._bonus(operation) for operation in {formula.operation for formula in found}}
        for formula in found:
            formula.score += bonus[formula.operation]
        amount = figure.quantity if figure.value and not figure.is_date and figure.unit != "%" else None
        for formula in found if amount and (amount.scaled or figure.statement.titles) else ():
            self._rescale(formula, bool(amount and amount.scaled))
        return sorted(found, key=_score, reverse=True)

    def _gives(self, formula: Formula) -> bool:
        if self.figure.is_date:
            return bool(formula.value)
        low, high = self.figure.range
        if not low - formula.leeway <= abs(formula.value) <= high + formula.leeway:
            return False
        if formula.trend * self.figure.trend < 0:
            return False
        # A term too small to show in the result is no part of it.
        sizes = [abs(operand.value) for operand in formula.operands]
        added = formula.operation in ("total", "change") and "/" not in formula.template and 1 < len(sizes) < 4
        of_zero = not min(sizes, default=1) and bool(self.figure.stated_operations)
        return not added or of_zero or min(sizes) * _NEGLIGIBLE > max(sizes)

    def _luck(self, formula: Formula) -> tuple[int, float]:
        """How many different results rank as high, and the chance that one of them gives the figure by luck."""
        figure = self.figure
        rivals = [other for other in self.ranked if other.score >= formula.score - _SAME_SCORE]
        counted = formula.operation == "count" and not figure.stated_operations - {"count", "mean"}
        if counted or formula.operation == "conversion":
            rivals = [other for other in rivals if other.operation == formula.operation]
        if figure.is_date:
            choices = 30 if figure.quantity else 2000 if year_of(figure.query.item) else 1000
            return len(rivals) // 2, len(rivals) / choices
        (low, high), size = figure.range, figure.value or figure.range[1]
        results = {round(abs(other.value), 9) for other in rivals}
        near = sum(size / _SPREAD <= result <= size * _SPREAD for result in results)
        width = max(high - low + 2 * formula.leeway, size * 1e-9)
        if formula.operation in ("total", "change") and formula.operation not in figure.stated_operations:
            # Round operands give round results, which meet far more often.
            width = max(width, formula.scale * min(_roundness(operand.value) for operand in formula.operands))
        return len(results), near * width / (size or 1) / 2.2

    def _covered(self, operands: Sequence[Operand]) -> set[str]:
        """The words of the figure's own clause that some operands account for."""
        weights = self.figure.operands.weights
        return {word for operand in operands for word in operand.gains if weights[word] == 1}

    def _is_outdone(self, formula: Formula) -> bool:
        """Whether other operands account for all the words that a formula's do, and for more: the right year, say."""
        if formula.is_accrual or not formula.operands or any(operand.own for operand in formula.operands):
            return False
        rivals: list[Sequence[Operand]] = [
            other.operands
            for other in self.ranked[:_LIKELIEST]
            if other.score > formula.score and other.operation == formula.operation
            if len(other.operands) == len(formula.operands) and not any(operand.own for operand in other.operands)
        ]
        if formula.operation in ("conversion", "rate") and len(formula.operands) == 1:
            rivals += [(o,) for o in self.amounts[:2] if not o.own and o.unit and o.amount and self.figure.unit]
        covered = self._covered(formula.operands)
        return any(covered < self._covered(operands) for operands in rivals)

    def _is_of_its_noun(self, formula: Formula) -> bool:
        """Whether a count of some things is worked out from counts of those."""
        noun = self.figure.statement.noun if not self.figure.unit else ()
        return not noun or any(not operand.fact.label.isdisjoint(noun) for operand in formula.operands)

    @lazy
    def found(self) -> Formula | None:
        """The best formula that gives the figure, unless luck could explain that."""
        if not (formula := next((f for f in filter(self._gives, self.ranked) if not self._is_outdone(f)), None)):
            return None
        figure, (results, luck) = self.figure, self._luck(formula)
        bare = not (figure.unit or figure.is_date) and figure.statement.noun
        small = bare and figure.value == int(figure.value) < _SMALL
        timed = formula.operation == "duration" and counted_period(figure.statement)
        if small and not timed and formula.operation not in figure.stated_operations | {"count"}:
            return None
        if not self.is_named(formula.operation):
            # An output that works a figure out without a word for it mostly shows what from.
            shown = all(operand.own for operand in formula.operands)
            return formula if luck <= _LUCK_OTHERWISE / (1 if shown else 8) and self._is_of_its_noun(formula) else None
        alone = formula.operation in ("count", "conversion") and results == 1
        best = alone or formula.score >= self.ranked[0].score - _SAME_SCORE
        totalled = "total" in figure.stated_operations and all(operand.own for operand in formula.operands)
        unsaid = formula.operation == "product" and not totalled
        allowed = _LUCK_OF_THE_BEST if best else _LUCK_OTHERWISE if unsaid else _LUCK_IF_NAMED
        return formula if (best and results <= 2) or luck <= allowed else None

    @lazy
    def meant(self) -> Formula | None:
        """The formula that the statement calls for, if it names the operation and the operands clearly."""
        figure = self.figure
        if shown := self._shown_change():
            return shown
        named = [f for f in self.ranked if f.operation in figure.operations and all(o.named for o in f.operands)]
        if figure.is_date or not named:
            return None
        best, (low, high) = named[0], figure.range
        if not figure.unit and figure.value < _SMALL and not all(o.fact.tabled or o.own for o in best.operands):
            return None
        if low <= abs(best.value) <= high and best.trend * figure.trend < 0:
            return best
        if figure.operands.answers_question:
            # Of the formulas that fit about as well, the one nearest the figure shows best what went wrong.
            close = [formula for formula in named if formula.score >= best.score - 0.3]
            nearest = min(close, key=lambda formula: abs(abs(formula.value) - figure.value))
            return nearest if self._is_near(nearest) and not any(map(self._gives, named[:_LIKELIEST])) else None
        tabled = all(operand.fact.tabled for operand in best.operands)
        if any(self._gives(formula) and not (tabled and self._is_outdone(formula)) for formula in self.ranked):
            return None
        if not (tabled or self._stand_together(best.operands)):
            return None
        used = {id(operand.fact) for operand in best.operands}
        others = (f for f in named if f.score >= best.score - 0.8 and not {id(o.fact) for o in f.operands} < used)
        rivals = (formula for formula in others if not self._is_outdone(formula))
        said, covered = figure.operands.said, self._covered(best.operands)
        named_well = 2 * len(said & covered) >= len(said) or not covered.isdisjoint(figure.statement.noun)
        clear = named_well and len({round(abs(f.value), 9) for f in rivals}) == 1
        stated = best.operation in figure.stated_operations - {"duration", "ratio"}
        return best if clear and stated and self._is_near(best) else None

    def _shown_change(self) -> Formula | None:
        """The change between two figures that stand straight beside a percent, where rounding cannot explain it."""
        figure, lower = self.figure, self.figure.statement.document.lower
        if figure.unit != "%" or "change" not in figure.stated_operations:
            return None
        for formula in self.ranked:
            if formula.operation == "change" and [o.own and o.unit != "%" for o in formula.operands] == [True, True]:
                (new, old), item = (operand.fact.item for operand in formula.operands), figure.query.item
                gap = (new.end, item.start) if new.end <= item.start else (item.end, old.start)
                if _FROM_TO.fullmatch(lower, old.end, new.start) and _BESIDE.fullmatch(lower, *gap):
                    slack = sum(_precision(operand) for operand in formula.operands) * abs(1 + formula.value)
                    return formula if abs(abs(formula.value) - figure.value) > slack else None
        return None

    def _stand_together(self, operands: Sequence[Operand]) -> bool:
        """Prose has many figures that no rule can place, so all operands must be of one sentence of it."""
        groups = (self.figure.operands.group(operand.fact.series) for operand in operands if not operand.own)
        return all({o.value for o in operands} <= {o.value for o in group} for group in groups)

    def _is_near(self, formula: Formula) -> bool:
        """A result of another size altogether is likelier another formula than a slip."""
        return self.figure.value / _SPREAD <= abs(formula.value) <= self.figure.value * _SPREAD


def searches(_: Context) -> dict[Lookup, Search]:
    """Those of a record, by figure."""
    return {}


def search_for(lookup: Lookup, context: Context, *, afresh: bool = False) -> Search:
    """A figure's search. It is made `afresh` when other figures may have been derived since."""
    known = context.view(searches)
    if afresh or lookup not in known:
        known[lookup] = Search(Figure(lookup, context))
    return known[lookup]
