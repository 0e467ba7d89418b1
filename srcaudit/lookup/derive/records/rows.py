"""Results from the cells of one row."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

from srcaudit.lookup.derive.records.comparisons import compared, ratios
from srcaudit.lookup.derive.records.figure import Figure, is_named
from srcaudit.lookup.derive.records.operands import Operand, Result, alike, operands, period_in, summed
from srcaudit.mentions.items import Quantity
from srcaudit.mentions.units import CURRENCIES, PERIODS
from srcaudit.sources.document.records.rows import Row
from srcaudit.text.words import among

_MOST_CELLS = 40
_BUYING = frozenset("of at would will cost come are".split())
"""Words after a count and its noun that make it what is bought, unlike the 4 of `has 4 stars and costs`."""


def products(amounts: list[Operand]) -> Iterator[tuple[Operand, Operand]]:
    """The pairs that may be a count and what each costs or weighs."""
    for a, b in combinations(amounts[:_MOST_CELLS], 2):
        counted = any(not one.unit and one.value == int(one.value) for one in (a, b))
        if "%" not in (a.unit, b.unit) and (counted or (a.unit in CURRENCIES) != (b.unit in CURRENCIES)):
            yield a, b


def _sums(figure: Figure, amounts: list[Operand]) -> Iterator[Result]:
    if len(amounts) > 1 and all(alike(one, other) for one, other in pairwise(amounts)):
        span = f"{amounts[0]} to {amounts[-1]}"
        result = summed(amounts, f"sum of the {len(amounts)} cells from {span}")
        if figure.announces("mean"):
            yield result._replace(value=result.value / len(amounts), form=f"({result.form}) / {len(amounts)}")
        elif figure.announces("sum"):
            yield result


def _over_time(figure: Figure, series: list[Operand]) -> Iterator[Result]:
    """The columns of a series are periods. A change is between two that are named, or from the one before."""
    series = sorted(series, key=lambda amount: period_in(amount.cell.key))
    said = [amount for amount in series if set(period_in(amount.cell.key)) <= figure.periods]
    yield from _sums(figure, series)
    if 1 < len(said) < len(series):
        yield from _sums(figure, series[series.index(said[0]) : series.index(said[-1]) + 1])
    if len(said) > 1:
        pairs = list(combinations(said, 2))
    else:
        at = series.index(said[0]) if said else len(series) - 1
        pairs = [(series[before], series[at]) for before in sorted({0, at - 1}) if 0 <= before < at]
    for old, new in pairs:
        yield from compared(figure, new, old, ordered=True)


def _multiples(figure: Figure, amounts: list[Operand]) -> Iterator[Result]:
    """A price times a count that the sentence gives: `three nights cost €630`."""
    prices = [amount for amount in amounts if amount.unit in CURRENCIES or amount.cell.label.unit in CURRENCIES]
    if len(prices) > 1:
        prices = [price for price in prices if any(among(word, figure.said) for word in price.cell.label.required)]
    sentence = figure.statement.sentence
    for at in sentence.values if figure.unit in CURRENCIES else ():
        item = sentence.words[at].item
        count = item.value if item else None
        if not isinstance(count, Quantity) or count.year or count.ordinal or count.shown < 2:
            continue
        bought = sentence.preposition(at) == "for" or not _BUYING.isdisjoint(sentence.texts[at + 1 : at + 3])
        if bought and count.readings[0].unit in (None, *PERIODS) and count.readings[0].step == 1:
            yield from (Result(p.value * count.shown, p.unit, "{} × {}", (count.shown, p)) for p in prices)


def from_row(figure: Figure, row: Row, *, named: bool) -> Iterator[Result]:
    """What the cells that a figure names give; or, without `named`, what the others do."""
    amounts = operands(figure.table, row)[:_MOST_CELLS]
    series: dict[frozenset[str], list[Operand]] = defaultdict(list)
    for amount in amounts:
        if period_in(amount.cell.key):
            series[frozenset(word for word in amount.cell.label.required if word.isalpha() and len(word) > 2)].append(
                amount
            )
    for words, members in series.items():
        if len(members) > 1 and named == (words <= figure.said):
            yield from _over_time(figure, members)
    yield from _multiples(figure, amounts) if named else ()
    amounts = [amount for amount in amounts if not period_in(amount.cell.key)]
    said = [amount for amount in amounts if is_named(amount.cell.key, figure.said)]
    if named or len(said) < 2:
        yield from _sums(figure, said if named else amounts)
    if not named and len(said) > 1:
        return
    for one, other in combinations(said if named else amounts, 2):
        yield from compared(figure, one, other, ordered=False)
        yield from ratios(figure, one, other)
    if figure.unit != "%" and (figure.announces("sum") or figure.unit in CURRENCIES):
        for one, other in products(said if named else amounts):
            yield Result(one.value * other.value, one.unit or other.unit, "{} × {}", (one, other))
