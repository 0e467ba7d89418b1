"""Results from one column of a table: counts, sums, means, shares, and comparisons of two rows."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from srcaudit.lookup.derive.records.comparisons import compared, ratios
from srcaudit.lookup.derive.records.figure import Figure
from srcaudit.lookup.derive.records.operands import Result, column, operands, period_in, summed, total
from srcaudit.lookup.derive.records.rows import products
from srcaudit.sources.document.place import spoken
from srcaudit.sources.document.records.rows import Row, label_of, label_word
from srcaudit.text.words import among, key_roots

_ANY_ROW = frozenset(map(label_word, "row record entry entries item result".split()))
_MOST_COMPARED = 4


def _row_nouns(figure: Figure, row: Row) -> set[str]:
    """What the rows of a table may be called: by its list's key, its file, or the key of its first column."""
    part = figure.table.passage.part_at(row.cells[0].start)
    path = (part.path or "").rpartition("[")[0].rpartition(".")[2]
    return {*_ANY_ROW, *key_roots(path), *key_roots(part.doc.rpartition(".")[0]), *label_of(row.cells[0].key).required}


def counts(figure: Figure, rows: list[Row], chosen: list[Row]) -> Iterator[Result]:
    """How many rows there are or are chosen, and the share of those that are."""
    nouns, keys = _row_nouns(figure, rows[0]), {amount.cell.key for amount in operands(figure.table, rows[0])}
    if figure.unit == "%":
        if chosen and any(among(noun, figure.said) for noun in nouns):
            yield Result(Decimal(len(chosen)) / len(rows), "%", "{} of {} rows", (len(chosen), len(rows)))
    elif not figure.unit and not any(label_of(key).required & figure.nouns for key in keys):
        counted = any(among(noun, figure.nouns) for noun in nouns)
        if counted and (not chosen or figure.is_a_whole):
            yield Result(Decimal(len(rows)), None, "count of rows", ())
        if len(chosen) > 1 and (counted or any(among(noun, figure.said) for noun in nouns)):
            yield Result(Decimal(len(chosen)), None, "count of the rows{}", (_having(figure, chosen),))


def _having(figure: Figure, chosen: list[Row]) -> str:
    """What sets some rows apart: ` where region is North`."""
    table = figure.table
    shared = set.intersection(*({(cell.key, table.text(cell)) for cell in row.cells} for row in chosen))
    said = [(key, value) for key, value in sorted(shared) if key_roots(value) & figure.said or value == "true"]
    return " where " + " and ".join(f"{spoken(key)} is {value}" for key, value in said) if said else " named"


def _aggregates(figure: Figure, rows: list[Row], key: str, which: str) -> Iterator[Result]:
    amounts = column(figure.table, rows, key)
    if len(amounts) < 2:
        return
    result = summed(amounts, f"sum of {spoken(key)} in {len(amounts)} rows{which}")
    if figure.announces("mean"):
        yield result._replace(value=result.value / len(amounts), form=f"({result.form}) / {len(amounts)}")
    if figure.announces("sum") or figure.is_a_whole or not (figure.announces("mean", "difference")):
        yield result


def _shares(figure: Figure, rows: list[Row], chosen: list[Row], key: str) -> Iterator[Result]:
    part, whole = column(figure.table, chosen, key), column(figure.table, rows, key)
    if part and len(part) < len(whole) and total(whole) and part[0].unit != "%":
        ours = summed(part, f"sum of {spoken(key)} in {len(part)} rows{_having(figure, chosen)}")
        form = f"({ours.form})" if len(ours.parts) > 1 else ours.form
        everything = f"sum of {spoken(key)} in all {len(whole)} rows"
        yield Result(ours.value / total(whole), "%", form + " / {}", (*ours.parts, everything))


def _pairs(figure: Figure, rows: list[Row]) -> Iterator[tuple[Row, Row, bool]]:
    """Rows that are compared, and whether the first is known to be the one that leads or lags."""
    named = figure.rows_in(rows[0].group, clause=False)
    if len(named) < 2:
        named = list(dict.fromkeys(figure.subject(rows[0].group) + named))
    periods = {row: period_in(figure.table.title(row)) for row in rows}
    if all(periods.values()) and len(named) <= 2:
        # A change over time is from the period before, or else over the whole table.
        timeline = sorted(rows, key=periods.__getitem__)
        named = sorted(named, key=periods.__getitem__) or timeline[-1:]
        at = timeline.index(named[0])
        others = named[:1] if len(named) == 2 else [*timeline[max(at - 1, 0) : at], *timeline[:1] * (at > 1)]
        yield from ((named[-1], other, True) for other in others)
    elif len(rows) == 2 and len(named) < 2:
        first = named[0] if named else rows[0]
        yield first, rows[first is rows[0]], False
    elif len(named) <= _MOST_COMPARED:
        yield from ((one, other, len(named) == 2) for one, other in combinations(named, 2))


def _comparisons(figure: Figure, rows: list[Row], keys: list[str]) -> Iterator[Result]:
    for one, other, ordered in _pairs(figure, rows):
        for key in keys:
            if len(amounts := column(figure.table, [one, other], key)) == 2:
                yield from compared(figure, *amounts, ordered=ordered)
                yield from ratios(figure, *amounts)


def from_columns(figure: Figure, rows: list[Row], *, named: bool) -> Iterator[Result]:
    """What the columns that a figure names give; or, without `named`, what the others do."""
    chosen = figure.subject(rows[0].group)
    every = list(
        dict.fromkeys(amount.cell.key for row in (chosen or rows)[:3] for amount in operands(figure.table, row))
    )
    keys = figure.named(every)
    if named:
        yield from counts(figure, rows, chosen)
    elif keys:
        keys = []
    else:
        keys = every
    for key in keys:
        if named or figure.announces("sum", "mean"):
            yield from _aggregates(figure, chosen, key, _having(figure, chosen)) if len(chosen) > 1 else ()
            yield from _aggregates(figure, rows, key, "") if not chosen or figure.is_a_whole else ()
        if figure.unit == "%" and chosen and not figure.announces("difference"):
            yield from _shares(figure, rows, chosen, key)
    if keys:
        yield from _comparisons(figure, rows, keys)
    if not named and figure.announces("sum") and figure.unit != "%" and len(chosen) != 1:
        yield from _sums_of_products(figure, chosen or rows)


def _sums_of_products(figure: Figure, rows: list[Row]) -> Iterator[Result]:
    """The total of lines that each have a count and a price."""
    for a, b in products(operands(figure.table, rows[0])):
        ones, others = column(figure.table, rows, a.cell.key), column(figure.table, rows, b.cell.key)
        if len(ones) == len(others) == len(rows):
            value = sum((one.value * other.value for one, other in zip(ones, others, strict=True)), Decimal(0))
            parts = spoken(a.cell.key), spoken(b.cell.key), len(rows)
            yield Result(value, a.unit or b.unit, "sum of {} × {} in {} rows", parts)
