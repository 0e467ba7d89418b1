"""Tying a mention to a cell: the statement names the cell's row and its column."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import NamedTuple

from srcaudit.document.labels import Label, content
from srcaudit.document.records import NO_WORD
from srcaudit.document.rows import Cell, Row
from srcaudit.document.statements import Statement
from srcaudit.lang.meanings import words
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.subjects import Naming, Subjects, narrowed
from srcaudit.runtime.lazy import lazy
from srcaudit.search.query import Query
from srcaudit.values.items import Day, days, is_year, moment
from srcaudit.values.units import CURRENCIES, SECONDS, compatible

MONEY = frozenset(content(" ".join(words("key_money"))))
_LONGEST_QUESTION = 300
"""A longer one is a prompt, which may hold the whole source."""
_FEW = 4
MOST_ROWS = 40
"""A name that more rows share picks none out."""


class Fit(NamedTuple):
    """How well a statement names a label. A better fit is the greater."""

    full: bool
    near: int
    """How many of its words say what the value is."""
    beside: int
    """How many stand in the value's clause."""
    said: int
    """How many stand anywhere in the statement, its headings or the question."""
    unsaid: int
    """How many stand nowhere, as a negative number."""


def _fit(label: Label, near: set[str], beside: set[str], said: set[str]) -> Fit:
    words = label.words
    return Fit(label.required <= said, len(words & near), len(words & beside), len(words & said), -len(words - said))


def is_money(label: Label) -> bool:
    """`total` is an amount of money by itself, but `total bags` is none."""
    return label.unit in CURRENCIES or bool(label.required & MONEY or (label.words & MONEY) - {"total"})


def holds(cell: Cell, query: Query) -> bool:
    """Whether a cell has a mention."""
    document = cell.row.document
    if query.by_value:
        return any(query.among(document, cell.items))
    return not cell.is_prose and any(cell.start <= hit.start < cell.end for hit in query.search(document))


def is_comparable(cell: Cell, query: Query) -> bool:
    """Whether a cell's one value is of the mention's sort, so that the two would have to be equal."""
    items, ours = cell.items, query.item.unit
    if query.item.kind == "number" and not query.statement.is_year:
        if len(items) != 1 or items[0].kind != "number":
            return False
        unit = items[0].unit or cell.label.unit or ("%" if cell.row.in_percent else None)
        unsaid = not unit and ours not in (None, *CURRENCIES)
        whole = 2 * (items[0].end - items[0].start) > cell.end - cell.start - 8
        return whole and not unsaid and compatible(ours, unit) and (unit != "%" or ours == "%")
    when = moment(query.item)
    sort = type(when) if when else Day
    dates = {found for found in map(moment, items) if isinstance(found, sort)}
    years = {item.value for item in items if is_year(item)}
    return len(dates) == 1 or (not when and not dates and len(years) == 1)


def fills(cell: Cell, query: Query) -> bool:
    """Whether a mention is all of a cell's value. A year is only part of a date, and `4` only part of `Storm 4`."""
    if not query.by_value:
        return True
    theirs = [day for item in cell.items for day in days(item)]
    if query.item.kind == "number":
        return is_comparable(cell, query) and not theirs and not cell.text[0].isalpha()
    return all(bool(day.day) <= bool(own.day) for own in days(query.item) for day in theirs)


def _asked(context: Context) -> list[str]:
    return content(context.question.lower) if len(context.question.text) <= _LONGEST_QUESTION else []


class Binding:
    """The cells that one mention's statement names."""

    def __init__(self, lookup: Lookup, context: Context) -> None:
        self._context, self.query = context, lookup.query
        self.statement: Statement = lookup.query.statement
        self._subjects = context.view(Subjects)
        self.is_price = lookup.item.unit in CURRENCIES

    @lazy
    def near(self) -> set[str]:
        """The words that say what the value is. A bare number counts the noun after it, and nothing else."""
        statement, item = self.statement, self.query.item
        if statement.titles:
            return statement.words(*statement.titles).union(statement.lead, statement.trail)
        if item.kind == "number" and statement.noun and not (statement.is_year or item.unit):
            return {*statement.noun, *statement.lead[-1:] * statement.follows_a_word}
        return {*statement.lead, *statement.trail, *statement.unit_words}

    def _labels_with(self, said: set[str] | frozenset[str]) -> set[Label]:
        found = set[Label]()
        for table in self._subjects.tables:
            labels = table.records.labels
            for word in labels.keys() & said:
                found |= labels[word]
        return found

    def _columns(self, label: Label) -> list[dict[Row, list[Cell]]]:
        return [table.records.column(label) for table in self._subjects.tables]

    def _has_figures(self, label: Label) -> bool:
        return any(c.items for column in self._columns(label) for cells in islice(column.values(), 3) for c in cells)

    @lazy
    def _named(self) -> tuple[set[Label], set[str]]:
        """The labels that share a word with those. With none, money may be any price, and a percent any percent.

        Beside them stand the words that then say what the value is.
        """
        near, statement, unit = self.near, self.statement, self.query.item.unit
        shared = self._labels_with({*near, NO_WORD})
        labels = {label for label in shared if not label.required or near & label.required} if shared else shared
        if unit in CURRENCIES:
            prices, labels = set(filter(is_money, self._labels_with(MONEY))), set(filter(self._has_figures, labels))
            if len(prices) == 1 and not labels and not near.isdisjoint(MONEY):
                # `worth`, `cost` and `price` all name the one column of money.
                near = near.union(*(label.required & MONEY for label in prices))
            labels = {label for label in labels if label in prices or not label.words & near <= MONEY}
            labels = (labels & prices) or labels or (labels if statement.noun else prices)
        elif unit == "%":
            labels = labels or self._labels_with({"percent"})
        elif unit and unit not in SECONDS and len(same := [label for label in shared if label.unit == unit]) == 1:
            # `kg` names the one column in kilograms.
            near, labels = near | same[0].required, labels | set(same)
        return labels, near

    @lazy
    def fits(self) -> dict[Label, Fit]:
        """How well the statement names each of those labels."""
        (labels, near), statement = self._named, self.statement
        if not labels:
            return {}
        beside = near.union(statement.lead, statement.trail)
        said = statement.words(*statement.above).union(beside, statement.rest, self._context.view(_asked))
        return {label: _fit(label, near, beside, said) for label in labels}

    def _differs(self, column: dict[Row, list[Cell]]) -> bool:
        cells, query = chain.from_iterable(column.values()), self.query
        return len(column) > _FEW or any(is_comparable(cell, query) and not holds(cell, query) for cell in cells)

    def may_differ(self) -> bool:
        """A quick look at whether any cell could contradict the mention, whatever rows the statement names."""
        labels = self._named[0]
        if counted := self.query.item.no_alarm:
            labels = set(filter(self.counts, labels))
        differing = (label for label in labels if any(map(self._differs, self._columns(label))))
        return any(counted or self.is_price or "percent" in self.near or self.fits[label].full for label in differing)

    def counts(self, label: Label) -> bool:
        """Whether the noun after it is all of a label. A count in words is too common to go by less."""
        return bool(label.required) and label.required.issubset(self.statement.noun)

    def best_cells(self, rows: Iterable[Row]) -> list[Cell]:
        """The cells of some rows whose labels fit best."""
        found = [(fit, cell) for row in rows for label, fit in self.fits.items() for cell in row.under(label)]
        best = max((fit for fit, _ in found), default=None)
        return sorted((cell for fit, cell in found if fit == best), key=lambda cell: (cell.start, cell.text))

    def fitting(self, rows: Iterable[Row]) -> list[Row]:
        """Those of some rows that have a label that fits."""
        return [row for row in rows if any(map(row.under, self.fits))]

    def _relevant(self, namings: list[Naming]) -> list[Naming]:
        """Those that name a row with such a label. `economy` in `economy price` is the label, and names no row."""
        found = []
        for naming in namings:
            rows = naming.rows if len(naming.rows) > MOST_ROWS else frozenset(self.fitting(naming.rows))
            if rows and (len(rows) <= MOST_ROWS or self.fitting(islice(rows, 10 * MOST_ROWS))):
                found.append(naming._replace(rows=rows))
        return found

    @lazy
    def own_namings(self) -> list[Naming]:
        """The relevant namings of its sentence, the nearest first."""
        label_words = {word for label in self.fits for word in label.words}
        namings = self._subjects.in_sentence(self.statement)
        return self._relevant([n for n in namings if not label_words >= self.statement.words((n.start, n.end))])

    @lazy
    def namings(self) -> list[Naming]:
        """Those, or where the sentence names no row outright, those that it inherits."""
        own = self.own_namings
        if any(naming.strong for naming in own) or self._subjects.has_stranger(self.statement):
            return own
        inherited = (self._relevant(namings) for namings in self._subjects.inherited(self.statement))
        return next((namings + own for namings in inherited if any(naming.strong for naming in namings)), own)

    @lazy
    def lone_row(self) -> Row | None:
        """The only row that has such a label. It needs no name, unless the statement names something else."""
        rows = {row for label in self.fits for column in self._columns(label) for row in islice(column, 2)}
        if len(rows) != 1 or not self._context.tabled.whole:
            return None
        (row,) = rows
        others = (n for n in self._subjects.in_sentence(self.statement) if n.strong and row not in n.rows)
        elsewhere = (n for n in others if any(other.table == row.table for other in n.rows))
        return None if row.names and (self._subjects.has_stranger(self.statement) or any(elsewhere)) else row

    @lazy
    def choices(self) -> list[frozenset[Row]]:
        """The rows that the statement may be about, the likeliest first. Each strong naming gives one choice."""
        strong = [naming for naming in self.namings if naming.strong]
        found = list(dict.fromkeys(narrowed(seed, strong) for seed in strong))
        return found or ([frozenset([self.lone_row])] if self.lone_row else [])

    @property
    def other_rows(self) -> list[frozenset[Row]]:
        """The rows that its sentence names outright, whatever their labels, if it names none that fit better."""
        strong = [naming for naming in self._subjects.in_sentence(self.statement) if naming.strong]
        found = [rows for seed in strong if len(rows := narrowed(seed, strong)) <= MOST_ROWS]
        # A price may be that of the record which holds the named one, or of another part of that record.
        priced = (row for rows in self.choices for row in rows) if self.is_price else ()
        for owner in {row.parent for row in priced if row.parent and row.parent.cells}:
            parts, own = owner.document.records.rows, {row.table for row in self.rows}
            found.append(frozenset(row for row in parts if row.parent is owner and row.table not in own))
        return found

    @lazy
    def rows(self) -> frozenset[Row]:
        """The likeliest choice, narrowed by all else that the statement names."""
        if not self.choices:
            weak = self.namings
            return narrowed(weak[0], weak) if weak else frozenset()
        return narrowed(Naming(0, 0, self.choices[0], True), self.namings)

    @lazy
    def cell(self) -> Cell | None:
        """The cell that holds the mention, if the statement names its row and its column."""
        if not self.fits or len(self.rows) > MOST_ROWS:
            return None
        cells = [cell for cell in self.best_cells(self.rows) if self.fits[cell.label].full and not cell.row.failed]
        held = [cell for cell in cells if holds(cell, self.query)]
        if not held:
            return None
        # Rows of the same table that share the name must agree, or else the name does not pick the row out.
        if {c.row for c in cells if c.row.table == held[0].row.table} - {cell.row for cell in held}:
            return None
        # `The order shipped on 2 March` has a word of `ordered_on` too, but that of `shipped_on` stands nearer.
        nearest = max(map(self._nearness, held))
        return None if any(self._nearness(c) > nearest and is_comparable(c, self.query) for c in cells) else held[0]

    def _nearness(self, cell: Cell) -> int:
        return max((at for at, word in enumerate(self.statement.lead) if word in cell.label.required), default=-1)

    def names_another(self, cell: Cell) -> bool:
        """Whether the statement names other rows of a cell's table, or another column of its row."""
        table = cell.row.table
        namings = [n for n in self._subjects.in_sentence(self.statement) if any(row.table == table for row in n.rows)]
        if not all(cell.row in naming.rows for naming in namings):
            return True
        best = [other for other in self.best_cells([cell.row]) if self.fits[other.label].full]
        return any(is_comparable(other, self.query) for other in best) and not any(holds(o, self.query) for o in best)


def binding_of(lookup: Lookup, context: Context) -> Binding:
    """A mention's binding, made once."""
    return context.about(Binding, lookup)
