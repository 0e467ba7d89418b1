"""Finding the values that the source gives to something else. It needs no judge."""

from itertools import chain

from srcaudit.lookup.binding.backing import Backing
from srcaudit.lookup.binding.binder import Binder
from srcaudit.lookup.binding.cells import CellFinder, Located
from srcaudit.lookup.binding.conflicts import conflict, is_of_something_else
from srcaudit.lookup.binding.rivals import may_be_misplaced, own_value
from srcaudit.lookup.binding.small_counts import with_noun
from srcaudit.lookup.result import Lookup
from srcaudit.sources.document.place import place_of, spoken
from srcaudit.sources.document.records.rows import Cell
from srcaudit.sources.document.records.table import Table, table_of

_MOST_VALUES = 2000
"""How many values of one output are bound."""
_MOST_ROWS = 2000
_VALUES = ("number", "date", "identifier")
_LOOKED_UP = ("present", "absent", "unchecked")


def _owned(title: str, key: str) -> str:
    """`Ines Varga's deals`."""
    label = spoken(key).lower()
    if not title or not label or label == "value":
        return title or f"the {label}"
    return f"{title}'{'' if title.endswith('s') else 's'} {label}"


def _stands_elsewhere(lookup: Lookup, found: Located, finder: CellFinder) -> bool:
    """Whether a value stands under another label that fits, or in prose that says what the output does."""
    for place in map(place_of, lookup.places()):
        if place.cell:
            if found.cell and finder.labels.means_too(place.cell, found.cell):
                return True
        elif (backing := Backing(finder.labels.statement, place)).labelled and not conflict(backing):
            return True
    return False


def _raise_alarm(lookup: Lookup, found: Located, table: Table) -> None:
    cell, title = found.cell, table.title(found.row)
    if cell:
        lookup.expected = table.passage.evidence(cell.start, cell.end)[0]
        lookup.note = f"the source gives {table.text(cell)} for {_owned(title, cell.key)}"
    else:
        lookup.note = f"the source has no such figure for {title or 'this record'}"
    if not lookup.hits:
        lookup.status = "absent"
        return
    lookup.misbound = True
    # The likeliest slip is to a neighbour in the same row or column.
    column = (c for row in table.groups[found.row.group][:_MOST_ROWS] for c in row.cells if cell and c.key == cell.key)
    for other in chain(found.row.cells, column) if lookup.query.by_value and cell else ():
        if hit := next(lookup.query.among(table.passage, table.items(other), rounding=False), None):
            lookup.hits = [hit]
            lookup.note = f"{lookup.query.written} is {_owned(table.title(other.row), other.key)}; {lookup.note}"
            return


def _lacks_only_percent_sign(finder: CellFinder) -> Cell | None:
    """The cell whose key the statement gives, if it has the same figure bare: `coverage: 81.4` for `81.4%`."""
    labels = finder.labels
    following = labels.sentence.words[labels.statement.last + 1 :][:1]
    # `63% of students` is a share of a count, and not the count.
    if not labels.quantity or labels.unit != "%" or any(word.text == "of" for word in following):
        return None
    rows = [subject.row for subject in finder.subjects.values() if subject.row]
    for cell in labels.candidates(rows):
        same = not cell.label.unit and labels.table.text(cell) == labels.quantity.digits
        if same and labels.fit(cell.label):
            return cell
    # A table of measures may give each row's unit in a column of its own.
    digits = labels.quantity.digits
    cells = [cell for row in rows if "%" in map(labels.table.text, row.cells) for cell in row.cells]
    best = max((labels.fit(cell.label) for cell in cells if labels.table.items(cell)), default=0)
    same_figure = (cell for cell in cells if labels.table.text(cell) == digits)
    return next((cell for cell in same_figure if labels.fit(cell.label) == best), None)


def _check_cell(binder: Binder, lookup: Lookup, table: Table) -> None:
    # A miss with a note has been explained already, as wrong arithmetic or by an unread part of the source.
    if (lookup.note and not lookup.hits) or not (statement := binder.statement(lookup)):
        return
    finder = binder.finder(lookup, statement, table)
    if lookup.status == "absent" and (cell := _lacks_only_percent_sign(finder)):
        lookup.status = "unchecked"
        lookup.note = (
            f"the source gives this figure for {_owned(table.title(cell.row), cell.key)}, with no percent sign"
        )
        return
    if not (found := finder.locate()):
        return
    if not found.hit:
        if not _stands_elsewhere(lookup, found, finder):
            _raise_alarm(lookup, found, table)
    elif lookup.hits:
        binder.own_cells[lookup] = found.hit
        if not lookup.cites:
            lookup.hits = [found.hit, *(hit for hit in lookup.hits if hit[:2] != found.hit[:2])]


def _check_prose(binder: Binder, lookup: Lookup) -> None:
    statement = binder.statement(lookup)
    if not statement or not is_of_something_else(binder.backing(statement, lookup.hits[0])):
        return
    if own := own_value(list(binder.backings(lookup, statement))):
        lookup.misbound, lookup.expected = True, own.place.hit.evidence()[0]
        lookup.note = f"the source gives {lookup.expected.text} here, and has {lookup.query.written} for something else"


def mark_misbound(binder: Binder) -> list[Lookup]:
    """Move each value's evidence to its own cell, or note the value that the source has in its place.

    Where the cell of a small count holds another number, that count is returned as a new mention.
    """
    values = [f for f in binder.lookups if f.item.kind in _VALUES and f.status in _LOOKED_UP and not f.misbound]
    del values[_MOST_VALUES:]
    passage = binder.records[0] if values or binder.small_counts else None
    if passage and (table := table_of(passage)).rows:
        for lookup in (*values, *binder.small_counts):
            _check_cell(binder, lookup, table)
        if any(lookup.alarm for lookup in binder.lookups):
            from srcaudit.lookup.derive.records.search import mark_from_records

            mark_from_records(binder.lookups, binder.statements, table, binder.subjects(table), whole=binder.records[1])
    for lookup in values:
        unsettled = lookup.item.kind == "number" and lookup.hits and not lookup.misbound
        if (
            unsettled
            and lookup not in binder.own_cells
            and lookup.hits[0].match != "rounded"
            and may_be_misplaced(lookup)
        ):
            _check_prose(binder, lookup)
    return [with_noun(lookup, binder.output) for lookup in binder.small_counts if lookup.alarm]
