"""The formulas on one, two or three amounts."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, combinations, product

from srcaudit.document.document import Document
from srcaudit.document.facts import Fact
from srcaudit.document.labels import spoken
from srcaudit.document.statements import Statement
from srcaudit.lang.meanings import saying
from srcaudit.rules.figure import Figure, Formula, rank
from srcaudit.rules.operands import Operand
from srcaudit.rules.operations import period_in
from srcaudit.values import units

_MARGIN = saying("margin")
_PAIRED = 16
_TRIPLED = 7
_ROUGH, _FEW = 100, 5
_ALIGNED = 1.0
"""What it counts for that two operands stand in one row, one column or one sentence."""
_PER_YEAR = {"year": 1, "quarter": 4, "month": 12, "week": 52, "day": 365, "h": 8760}


def aligned(a: Operand, b: Operand) -> bool:
    """Whether two operands share a series or a record."""
    return a.fact.series == b.fact.series or (a.fact.record == b.fact.record and a.fact.record != 0)


def _order(a: Operand, b: Operand) -> int:
    """1 if `a` is known to be the later of two, -1 if the earlier, and else 0."""
    if a.fact.year and b.fact.year and a.fact.year != b.fact.year:
        return 1 if a.fact.year > b.fact.year else -1
    return _is_earlier(b.fact) - _is_earlier(a.fact) if a.fact.series == b.fact.series else 0


def _is_earlier(fact: Fact) -> bool:
    return fact.document.lower.endswith(("from ", "from about "), 0, fact.item.start)


def _trend(figure: Figure, a: Operand, b: Operand, order: int) -> int:
    """Whether the later of two, or in `A has more than B` the first named, is the greater. Costs may be negative."""
    if figure.compared_with:
        titles = [str(f.year) if order else f.cell.row.title.lower() if f.cell else "" for f in (a.fact, b.fact)]
        first, second = (bool(title) and title in figure.compared_with for title in titles)
        order = second - first or order
    return order * ((a.value > b.value) - (a.value < b.value)) if a.value >= 0 <= b.value else 0


def _shares(figure: Figure, a: Operand, b: Operand, score: float) -> Iterator[Formula]:
    """The percents that two amounts of one sort give."""
    trend = _trend(figure, a, b, order := _order(a, b))
    unsigned = min(a.value, b.value) >= 0
    for (new, old), later in (((a, b), order), ((b, a), -order)):
        if old.value:
            base, penalty = abs(old.value), 0.8 * (abs(new.value) > abs(old.value)) + 0.5 * bool(order)
            yield Formula(score - penalty, new.value / base, "share", "{0} / {1}", (new, old))
            if later >= 0:
                change = (new.value - old.value) / base
                way = trend or ((change > 0) - (change < 0)) * unsigned
                yield Formula(score + 0.2 * later, change, "change", "({0} − {1}) / {1}", (new, old), way)
            if not order and abs(new.value) < base and a.fact.series != b.fact.series:
                rest = score - 0.6 * (not figure.statement.says(_MARGIN))
                yield Formula(rest, (base - abs(new.value)) / base, "share", "({1} − {0}) / {1}", (new, old))


def _sums(figure: Figure, a: Operand, b: Operand, score: float) -> Iterator[Formula]:
    if (x := a.amount) is None or (y := b.amount) is None:
        return
    converted = f", in {figure.unit}" * (x != a.value and figure.unit != "%")
    in_order = (a, b) if a.fact.item.start <= b.fact.item.start else (b, a)
    high, low = (a, b) if ((order := _order(a, b)) or x - y) > 0 else (b, a)
    by_size = (high, low) if x * y < 0 else (a, b) if a.value >= b.value else (b, a)
    yield Formula(score, x - y, "change", "{0} − {1}" + converted, by_size, _trend(figure, a, b, order))
    yield Formula(score, x + y, "total", "{0} + {1}" + converted, in_order)
    yield Formula(score, (x + y) / 2, "mean", "({0} + {1}) / 2" + converted, in_order)
    if x * y < 0:
        yield Formula(score - 0.5, abs(x) - abs(y), "change", "|{0}| − |{1}|", (a, b))
    if {"mean", "change"} <= figure.operations:
        yield Formula(score, (x - y) / 2, "change", "({0} − {1}) / 2", (high, low))


def _products(figure: Figure, a: Operand, b: Operand, score: float) -> Iterator[Formula]:
    """A percent of an amount, one moved by a percent, a count times or into one, and a rate times its unit."""
    for amount, factor in ((a, b), (b, a)):
        if factor.unit and factor.unit == f"{figure.unit}{units.PER}{amount.unit}":
            yield Formula(score + _ALIGNED, amount.value * factor.value, "conversion", "{1} × {0}", (factor, amount))
        if amount.unit == "%" or (value := amount.amount) is None or factor.value in (0, 1):
            continue
        if figure.unit in units.SECONDS and "duration" in figure.stated_operations:
            continue
        if factor.unit == "%" or (not factor.unit and 0 < factor.value < 1):
            yield Formula(score, value * factor.value, "product", "{1} × {0}", (amount, factor))
            yield Formula(score - 0.3, value * (1 - factor.value), "product", "{0} less {1}", (amount, factor))
            yield Formula(score - 0.3, value * (1 + factor.value), "product", "{0} plus {1}", (amount, factor))
        elif (
            figure.unit and factor.unit not in units.CURRENCIES and (not factor.unit or figure.unit in units.CURRENCIES)
        ):
            if factor.value <= abs(amount.value) or amount.unit in units.CURRENCIES:
                yield Formula(score, value * factor.value, "product", "{1} × {0}", (amount, factor))
            yield Formula(score, value / factor.value, "ratio", "{0} / {1}", (amount, factor))
        elif not figure.unit:
            likely = score - 0.2 * bool(_order(a, b))
            yield Formula(likely, value / factor.value, "ratio", "{0} / {1}", (amount, factor))


def of_pairs(figure: Figure, amounts: Sequence[Operand]) -> Iterator[Formula]:
    """Every formula on two of the best operands. One value that stands in two places is no pair."""
    # An output mostly shows its work, so its own figures are always tried with each other.
    own = [(n, operand) for n, operand in enumerate(amounts) if operand.own and operand.unit in (figure.unit, "%")]
    further = [(a, b) for (_, a), (n, b) in combinations(own[:_TRIPLED], 2) if n >= _PAIRED]
    for a, b in chain(combinations(amounts[:_PAIRED], 2), further):
        together = aligned(a, b)
        if (a.value == b.value or not (a.value and b.value)) and not together:
            continue
        score = rank((a, b), _ALIGNED * together)
        alike = units.compatible(a.unit, b.unit) and ((a.unit == "%") == (b.unit == "%") or together)
        if alike:
            yield from _sums(figure, a, b, score)
        if figure.unit != "%":
            yield from _products(figure, a, b, score)
        elif alike and (max(abs(a.value), abs(b.value)) > _FEW or together):
            yield from _shares(figure, a, b, score - 0.7 * (a.unit == "%"))


def of_triples(figure: Figure, amounts: Sequence[Operand]) -> Iterator[Formula]:
    """The formulas on three of the very best."""
    for three in combinations(amounts[:_TRIPLED], 3):
        a, b, c = sorted(three, key=lambda operand: abs(operand.value))
        together = aligned(a, b) and aligned(b, c) and aligned(a, c)
        if len({a.value, b.value, c.value}) < 3 and not together:
            continue
        score, x, y, z = rank(three, _ALIGNED * together - 0.3), a.amount, b.amount, c.amount
        if x is not None and y is not None and z is not None:
            yield Formula(score, x + y + z, "total", "{0} + {1} + {2}", (a, b, c))
            yield Formula(score, (x + y + z) / 3, "mean", "({0} + {1} + {2}) / 3", (a, b, c))
            yield Formula(score - 0.5, z - x - y, "change", "{2} − {0} − {1}", (a, b, c))
        if c.value and "%" not in (a.unit, b.unit, c.unit) and figure.unit in ("%", None):
            part = (a.value + b.value) / c.value
            yield Formula(score, part, "share" if figure.unit else "ratio", "({0} + {1}) / {2}", (a, b, c))


def of_accruals(figure: Figure, amounts: Sequence[Operand]) -> Iterator[Formula]:
    """A percent for each period, of an amount, over the whole periods of some time."""
    if figure.unit not in units.CURRENCIES:
        return
    rates = [(o, period) for o in amounts[: 2 * _PAIRED] if o.unit == "%" and (period := _period(o)) in units.SECONDS]
    bases = [o for o in amounts if o.unit in units.CURRENCIES and units.compatible(o.unit, figure.unit)][:_PAIRED]
    times = [operand for operand in (*figure.stated_counts, *amounts) if operand.unit in units.SECONDS][:_TRIPLED]
    for (rate, period), base, time in product(rates[:2], bases, times):
        if periods := int(time.value * units.SECONDS[time.unit or ""] / units.SECONDS[period or ""]):
            operands, template = (rate, base, time), f"{{0}} × {{1}} × {periods} ({{2}})"
            yield Formula(rank(operands, _ALIGNED), rate.value * base.value * periods, "rate", template, operands)


def _period(operand: Operand) -> str | None:
    """The period that an operand is a rate over."""
    return operand.fact.document.recall(_period_of, operand.fact) or None


def _period_of(_: Document, fact: Fact) -> str:
    if fact.cell:
        words = f"{fact.document.lower[fact.item.end : fact.cell.end]} {spoken(fact.cell.title).lower()}"
        return period_in(words, 0, len(words)) or ""
    start, end = Statement(fact.document, fact.item).clause
    return period_in(fact.document.lower, fact.item.end, end) or period_in(fact.document.lower, start, end) or ""


def of_one(figure: Figure, amounts: Sequence[Operand]) -> Iterator[Formula]:
    """The same amount in another unit or over another period, and what a percent leaves."""
    spans = [o for o in (*amounts[:_PAIRED], *figure.stated_counts) if o.unit in _PER_YEAR]
    for operand in amounts[:_PAIRED]:
        score, value = rank((operand,), _ALIGNED), operand.value
        if figure.unit and operand.unit and not units.compatible(figure.unit, operand.unit):
            for converted in units.conversions(Decimal(repr(value)), operand.unit, figure.unit):
                # People round a converted figure to five: 350°F is 175°C.
                leeway = 2.5 * (figure.value % 5 == 0 and figure.value > _ROUGH)
                yield Formula(score, float(converted), "conversion", f"{{0}} in {figure.unit}", (operand,), 0, leeway)
        elif figure.unit == operand.unit == "%" and 0 < value < 1:
            yield Formula(score - 2 * _ALIGNED, 1 - value, "change", "100% − {0}", (operand,))
        elif operand.fact.tabled and figure.quantity and figure.quantity.scaled and operand.named:
            yield Formula(score, value, "scale", "{0} at its table's scale", (operand,))
        if (operand.unit == "%") == (figure.unit == "%") and (figure.period or spans) and (period := _period(operand)):
            if figure.period and figure.period != period:
                factor = _PER_YEAR[period] / _PER_YEAR[figure.period]
                times = f"× {factor:.4g}" if factor > 1 else f"/ {1 / factor:.4g}"
                yield Formula(score, value * factor, "rate", f"{{0}} {times}", (operand,))
            for span in (span for span in spans if span.own or (span.gains and span.fact.tabled)):
                periods = span.value * _PER_YEAR[period] / _PER_YEAR[span.unit or ""]
                template = f"{{0}} for each {period} of {{1}}"
                yield Formula(rank((operand, span)), value * periods, "rate", template, (operand, span))


def of_stated_counts(figure: Figure, amounts: Sequence[Operand]) -> Iterator[Formula]:
    """An amount times a count that only the output gives. The amount must be one for each, or the best there is."""
    priced = [operand for operand in amounts if operand.unit == figure.unit][:1] or amounts[:1]
    for count in (count for count in figure.stated_counts if not count.unit or count.unit == "day"):
        between = figure.context.output.lower[count.fact.item.end : figure.lookup.item.start]
        if not count.unit and " and " in between:
            continue
        for operand in amounts[:_TRIPLED]:
            if figure.unit != "%" and (value := operand.amount) is not None and (operand.own or operand in priced):
                score = rank((operand,), _ALIGNED)
                yield Formula(score, value * count.value, "product", f"{count.value:g} × {{0}}", (operand,))
