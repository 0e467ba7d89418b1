"""Working a figure that has raised an alarm out from the records of the source.

The words of the sentence choose the operation and the operands, and only then is the result held against the figure.
A figure of few digits may be held against few results, so that a made-up one seldom meets any.
"""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice

from srcaudit.lookup.binding.statements import Statements
from srcaudit.lookup.binding.subjects import Subjects
from srcaudit.lookup.derive.figures import WRONG_ARITHMETIC, mark_derived, set_derived
from srcaudit.lookup.derive.formulas import precision
from srcaudit.lookup.derive.records.columns import from_columns
from srcaudit.lookup.derive.records.figure import Figure
from srcaudit.lookup.derive.records.operands import Result
from srcaudit.lookup.derive.records.related import related_rows
from srcaudit.lookup.derive.records.rows import from_row
from srcaudit.lookup.derive.records.terms import charges, deadline, duration
from srcaudit.lookup.result import Lookup
from srcaudit.mentions.items import ONE, Quantity
from srcaudit.mentions.units import CURRENCIES, PERIODS, compatible, convert
from srcaudit.sources.document.records.rows import Row
from srcaudit.sources.document.records.table import Table

_MOST_NAMED = {1: 2, 2: 4, 3: 16}
_MOST_UNNAMED = {1: 0, 2: 1, 3: 8}
"""How many results a figure of so many digits is held against, if the sentence names their operands and if not."""
_MOST_RESULTS = 60
_MOST_FIGURES = 40
_MOST_WORK = 200_000
"""The most figures times rows, since each figure may read every row."""
_MOST_TABLES = 30
_MOST_SUBJECTS = 2


def _subject_rows(figure: Figure, tables: list[list[Row]]) -> Iterator[Row]:
    for rows in tables:
        subject = figure.subject(rows[0].group)
        if not subject and len(rows) == 1 and figure.subjects.takes_for_granted(figure.statement, rows[0]):
            subject = rows
        yield from subject if len(subject) <= _MOST_SUBJECTS else ()


def _searches(
    figure: Figure, tables: list[list[Row]], subjects: list[Row], *, named: bool
) -> Iterator[Iterable[Result]]:
    """The results down columns, and those along rows."""
    yield (result for rows in tables if len(rows) > 1 for result in from_columns(figure, rows, named=named))
    yield (result for row in subjects for result in from_row(figure, row, named=named))


def _in_unit(result: Result, unit: str | None) -> Result:
    """A sum of kilograms may be given in tonnes. A difference of temperatures converts otherwise than they do."""
    value = convert(result.value, result.unit, unit) if unit not in ("°C", "°F") else None
    return result if value is None else Result(value, unit, f"{result.form}, in {unit}", result.parts)


def _meets(figure: Figure, quantity: Quantity, results: Iterable[Result], most: dict[int, int]) -> str | None:
    """The formula of the result that is the figure, unless there are so many that one might be by chance."""
    digits, slack = precision(figure.item, quantity, figure.statement.sentence.lower)
    value, unit, _ = quantity.readings[0]
    limit = most.get(digits + (value >= 1000 and not quantity.scaled), _MOST_RESULTS)
    results = (_in_unit(result, unit) for result in results)
    fitting = (r for r in results if compatible(unit, r.unit) and (unit == "%") == (r.unit == "%"))
    distinct: dict[Decimal, Result] = {}
    for result in islice(fitting, 4 * _MOST_RESULTS):
        distinct.setdefault(result.value, result)
    for result in distinct.values() if len(distinct) <= limit else ():
        scales = figure.table.passage.scales if result.scalable and unit != "%" else ()
        wrong_sign = quantity.sign == "-" and result.value > 0 and "−" not in result.form
        if not wrong_sign and any(abs(abs(result.value) * scale - value) <= slack for scale in (ONE, *scales)):
            return result.formula
    return None


def _formula(figure: Figure, *, placed: bool) -> str | None:
    """A figure is `placed` when its sentence points to a cell. Only a word such as `total` then lets it off."""
    quantity = figure.quantity
    if placed and not figure.is_a_whole and not figure.announces("sum", "mean", "difference", "ratio"):
        return None
    if not quantity:
        return next(filter(None, (deadline(figure, rows) for rows in related_rows(figure))), None)
    if quantity.year or quantity.ordinal or not quantity.shown:
        return None
    tables = sorted(figure.table.groups.values(), key=len, reverse=True)[:_MOST_TABLES]
    subjects = list(_subject_rows(figure, tables))
    for row in subjects if figure.unit in PERIODS else ():
        if formula := duration(figure, row):
            return formula
    rated = related_rows(figure) if figure.unit in (*CURRENCIES, "%") else ()
    named = chain(_searches(figure, tables, subjects, named=True), (charges(figure, rows) for rows in rated))
    unnamed = () if placed else _searches(figure, tables, subjects, named=False)
    formulas = chain(
        (_meets(figure, quantity, results, _MOST_NAMED) for results in named),
        (_meets(figure, quantity, results, _MOST_UNNAMED) for results in unnamed),
    )
    return next(filter(None, formulas), None)


def mark_from_records(
    lookups: Sequence[Lookup], statements: Statements, table: Table, subjects: Subjects, *, whole: bool
) -> None:
    """Lift the alarm from the figures that follow from a table, and from those that follow from these in turn."""
    alarms = [f for f in lookups if f.alarm and f.query.by_value and WRONG_ARITHMETIC not in (f.note or "")]
    found = False
    for lookup in alarms[: min(_MOST_FIGURES, _MOST_WORK // len(table.rows))]:
        statement = statements.of(lookup.item.start, lookup.item.end)
        placed = lookup.misbound or lookup.expected is not None
        if statement and (
            formula := _formula(Figure(lookup.item, statement, table, subjects, whole=whole), placed=placed)
        ):
            set_derived(lookup, formula)
            found = True
    if found:
        mark_derived(list(lookups), statements.folded)
