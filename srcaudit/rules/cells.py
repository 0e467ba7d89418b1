"""The rule for a value that differs from the cell which its statement names."""

from typing import NamedTuple

from srcaudit.document.document import Hit
from srcaudit.document.labels import Label, content, label_word, spoken
from srcaudit.document.place import Place
from srcaudit.document.rows import Cell
from srcaudit.document.statements import Statement
from srcaudit.lang.meanings import saying
from srcaudit.rules.binding import MONEY, MOST_ROWS, Binding, binding_of, holds, is_comparable, is_money
from srcaudit.rules.claims import asks_or_supposes
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import NO_MENTION, PRESENT, Lookup, Outcome
from srcaudit.rules.operations import bound_side, is_level, operations_in
from srcaudit.rules.rule import VALUES, Example, rule
from srcaudit.rules.subjects import PRONOUN, Subjects
from srcaudit.rules.timetables import is_in_timetable
from srcaudit.runtime.patterns import pattern
from srcaudit.search.ranking import affinity, is_related
from srcaudit.text.words import among, negated
from srcaudit.values.items import Quantity

_NOT_OF_ONE_ROW = saying("respectively", "condition", "exception")
_ROUGHLY = saying("about")
_PAIRED_BEFORE = pattern(
    r"\d(?: ?[-/:x×+*] ?|-? ?(?:of|for|to|out of|or)(?: the| his| her| its)?[ -])[$€£]?$"
    r"|(?:=|\bthan|\bbetween) ?[*$€£]*$"
)
_PAIRED_AFTER = pattern(r"(?: ?[-/:x×+*] ?|[ -](?:to|or|for)[ -]|-of-)[$€£]?\d")
_WORD_BEFORE = pattern(r"[a-z]+(?: (?:by|of|is|was|be|will|about|around|an?|some))*[ :*$€£~]*$")
_WORDS_AFTER = pattern(r"\**(?: [a-z]+){1,2}")
_OF_SOMETHING = pattern(r"[a-z]+\)? (?:in|of|between) ")
_PER = pattern(r"\**(?: per |/)([a-z]+)")
_IS = pattern(r" (?:is|was) [-+*$€£]*$")
_NEARBY, _GROUP = 16, 4
_SAME_SUBJECT, _TELLING = 4, 3


class Conflict(NamedTuple):
    """The cells that a statement names, none of which holds its value."""

    cells: list[Cell]
    certain: bool
    """Whether the statement can mean only these."""


def is_asserted(statement: Statement) -> bool:
    """Whether a value stands by itself, and is neither denied nor supposed."""
    lower, item = statement.document.lower, statement.item
    if _PAIRED_BEFORE.search(lower, max(item.start - _NEARBY, 0), item.start) or _PAIRED_AFTER.match(lower, item.end):
        return False
    denied = negated(lower[slice(*statement.clause)])
    return not (denied or _NOT_OF_ONE_ROW.search(lower, *statement.sentence) or asks_or_supposes(statement))


def states_plainly(binding: Binding, cell: Cell) -> bool:
    """Whether a value is asserted as that of a cell, and is neither a bound nor worked out."""
    statement = binding.statement
    lower, item, (low, high) = statement.document.lower, statement.item, statement.clause
    dated = not isinstance(item.value, Quantity) or item.value.year
    if not is_asserted(statement) or bound_side(statement, dated=dated):
        return False
    if dated:
        return True
    around = operations_in(lower, statement.clause, *statement.titles)
    named = around & {"mean"} | operations_in(lower, *statement.titles)
    # The total of one row's cell is that cell, unless it is a price, which may be one for each.
    if binding.is_price or len(binding.choices) != 1 or len(binding.rows) > 1 or binding.lone_row:
        named |= around & {"total"}
    before = _WORD_BEFORE.search(lower, max(item.start - 40, low), item.start)
    after = _WORDS_AFTER.match(lower, item.end, high)
    if not is_level(statement):
        named |= operations_in(lower, *(found.span() for found in (before, after) if found)) & {"change", "share"}
        named |= around & {"change"} if before and " by " in f" {before[0]}" else set()
    # `The change in sales is 4` gives a change, wherever that word stands.
    defined = _IS.search(lower, low, item.start)
    subjects = _OF_SOMETHING.finditer(lower, statement.sentence[0], item.start) if defined else ()
    named = named - {"ratio"} | operations_in(lower, *(found.span() for found in subjects)) - {"total"}
    label = spoken(cell.title).lower()
    # `$9 per parcel` is no number of parcels.
    if (per := _PER.match(lower, item.end)) and cell.label.required == {label_word(per[1])} and "per" not in label:
        return False
    return named - {"duration", "count"} <= operations_in(label, (0, len(label)))


def _is_clear(binding: Binding, label: Label) -> bool:
    """Part of a label is enough where the unit says the rest, as `$` does of `prices.economy`."""
    fit, statement = binding.fits[label], binding.statement
    if binding.query.item.no_alarm:
        return binding.counts(label)
    if fit.full:
        return True
    if binding.is_price:
        named = statement.words(*((naming.start, naming.end) for naming in binding.own_namings))
        return bool(binding.near & label.words & MONEY) or binding.near <= named
    named_here = any(naming.strong for naming in binding.own_namings) or statement.says(PRONOUN)
    return label.unit == "%" and (fit.near > 1 or not statement.noun) and (named_here or fit.near > 2)


def _may_mean(binding: Binding, best: Cell, holder: Cell) -> bool:
    """Whether the statement may mean a cell that holds its value, and not the one that fits best."""
    fit, other = binding.fits[best.label], binding.fits.get(holder.label)
    # `business price` says more than a bare `price` does, which may be that of another record of the same thing.
    named_here = not other and any(naming.rows == {best.row} for naming in binding.own_namings)
    exact = fit.full and (fit.near > 1 or named_here) and (not other or other.near < fit.near)
    if binding.is_price and holder.row is not best.row and is_money(holder.label) and not exact:
        return True
    if not other:
        return holder.row is not best.row and not binding.fitting([holder.row])
    alternative = fit.full and bool(best.outer) and holder.outer == best.outer and fit.beside > other.beside
    return (other.full and not (exact and binding.is_price)) or (other.near >= fit.near and not alternative)


def _may_mean_a_holder(binding: Binding, best: Cell, holders: list[Cell]) -> bool:
    """The same for the cells that hold its value in any row: one whose label fits better, or one of that column."""
    statement, fits = binding.statement, (binding.fits.get(cell.label) for cell in holders)
    if any(fit and fit.beside > binding.fits[best.label].beside + 1 for fit in fits):
        return True
    column, start = [cell for cell in holders if cell.label == best.label], statement.item.start
    if not column:
        return False
    # A rough figure may be what is usual in its column.
    if column[0] is holders[0] and _ROUGHLY.search(statement.document.lower, max(start - _NEARBY, 0), start):
        return True
    # In the output's own table, the titles say more of which row is meant than the text around it.
    titles = statement.words(*statement.titles).difference(content(best.row.title.lower()))
    return any(not titles.isdisjoint(content(cell.row.title.lower())) for cell in column)


def _figures(cells: list[Cell]) -> list[Cell]:
    """`Invoice INV-1 is dated` fits the column of the code as well as that of the date, but only one has a value."""
    return [cell for cell in cells if any(item.kind != "identifier" for item in cell.items)]


def _named_cells(binding: Binding, context: Context, lookup: Lookup) -> Conflict | None:
    choices = binding.choices if binding.may_differ() else []
    if not choices or any(len(rows) > MOST_ROWS for rows in choices):
        return None
    best = _figures(binding.best_cells(choices[0]))
    if not best or not all(is_comparable(cell, lookup.query) for cell in best) or not _is_clear(binding, best[0].label):
        return None
    if any(holds(cell, lookup.query) for cell in best) or not states_plainly(binding, best[0]):
        return None
    # Beside one row, the name of a whole group says where that belongs: `Ines led the North with 13`.
    widely = len(choices[0]) > 1 or binding.is_price
    others = [rows for rows in (*choices, *binding.other_rows) if widely or len(rows) <= _GROUP]
    named = {row for rows in others for row in rows}.union(best[0].row.lineage())
    if any(_may_mean(binding, best[0], c) for row in named for c in row.cells if holds(c, lookup.query)):
        return None
    holders = [cell for hit in context.places(lookup) if (cell := Place(hit).cell)]
    if _may_mean_a_holder(binding, best[0], holders):
        return None
    cells = _figures(binding.best_cells(binding.rows)) or best
    return Conflict(cells, len(choices) == 1 and len({cell.text for cell in cells}) == 1)


def _of_unnamed_rows(binding: Binding, context: Context, lookup: Lookup) -> Conflict | None:
    """A price that stands only in rows which the output never names, while it names others of their table."""
    if not (lookup.hits and binding.is_price):
        return None
    places = [Place(hit) for hit in context.places(lookup)]
    cells = [place.cell for place in places if place.cell and is_money(place.cell.label)]
    if not cells or len(cells) < len(places) or not all(cell.row.names for cell in cells):
        return None
    subjects = context.view(Subjects)
    named, statement = subjects.named_anywhere, binding.statement
    loosely = {row for naming in subjects.in_sentence(statement) for row in naming.rows if len(naming.rows) < 4}
    if any(cell.row in named or cell.row in loosely for cell in cells):
        return None
    if any(cell.row.title.lower() in context.output.lower for cell in cells):
        return None
    if operations_in(context.output.lower, (statement.sentence[0], lookup.item.start)) & {"change", "total"}:
        return None
    others = [own for row in named for cell in cells for own in row.under(cell.label)]
    others += [own for row in loosely for own in row.cells if is_money(own.label)]
    return Conflict(others, False) if others and is_asserted(binding.statement) else None


def _is_in_a_key(lookup: Lookup) -> bool:
    """The 52 of `high_52w` is part of a label."""
    return any((cell := hit.passage.records.cell_at(hit.start)) and hit.start < cell.start for hit in lookup.hits)


def _settles(hit: Hit, binding: Binding) -> bool:
    """Whether prose has the value for the same subject, or it is all of a document, as a calculator's result is."""
    part, place = hit.passage.part_at(hit.start), Place(hit)
    if not part.path and not part.offset and len(part.text) <= hit.end - hit.start + 2:
        return True
    if hit.weak_reason or not place.is_prose or affinity(binding.query, hit.passage, hit.start) < _SAME_SUBJECT:
        return False
    # In an unrelated text, `three things` says nothing of `three rebounds`.
    counts_the_same = all(among(noun, place.words) for noun in binding.statement.noun[:1])
    return (
        counts_the_same or not binding.rows or any(is_related(hit, row, binding.query.document) for row in binding.rows)
    )


def conflict_of(lookup: Lookup, context: Context) -> Conflict | None:
    """The cells that contradict a number or a date, if any do. A sentence of the source that has it settles that."""
    if not context.view(Subjects).tables:
        return None
    return context.about(_conflict, lookup)


def _conflict(lookup: Lookup, context: Context) -> Conflict | None:
    value = lookup.item.value
    if isinstance(value, Quantity) and (value.ordinal or not value.readings[0].step):
        return None
    binding = binding_of(lookup, context)
    if lookup.hits and (_settles(lookup.hits[0], binding) or is_in_timetable(lookup, context)):
        return None
    conflict = _named_cells(binding, context, lookup) or _of_unnamed_rows(binding, context, lookup)
    if not conflict or context.is_echo(lookup.query):
        return None
    if _is_in_a_key(lookup) or context.view(Subjects).is_in_a_name(binding.statement):
        return None
    return None if any(_settles(hit, binding) for hit in context.places(lookup)) else conflict


def _described(cell: Cell) -> str:
    label = spoken(cell.title)
    return f"{cell.row.title}'s {label}" if cell.row.title else label


REPS = [{"rep": "Ines Varga", "demos": 29, "deals": 13}, {"rep": "Jun Sato", "demos": 44, "deals": 17}]


@rule(
    "other-cell",
    Example(REPS, "Ines Varga had «29» deals.", "misbound"),
    Example(REPS, "Jun Sato ran 44 demos. He closed «18» deals.", "absent"),
    Example(REPS, "Ines Varga had «one» demo.", "absent"),
    Example(REPS, "Ines Varga did not close «17» deals.", None),
    Example(REPS, "Lena Varga had «17» deals.", None),
    kinds=VALUES,
)
def other_cell(lookup: Lookup, context: Context) -> Outcome | None:
    """The statement names a row and a column, and no cell that fits holds the value.

    `expected` is given where exactly one value fits.
    """
    if not (conflict := conflict_of(lookup, context)):
        return None
    cell = conflict.cells[0]
    expected = cell.row.document.evidence(cell.start, cell.end)[0] if conflict.certain else None
    note = (
        f"the source gives {cell.text} for {_described(cell)}" if expected else "the source gives other values for this"
    )
    if not lookup.hits:
        return Outcome("absent", "absent", note, expected=expected)
    hit = lookup.hits[0]
    if (own := hit.passage.records.cell_at(hit.start)) and not own.is_prose:
        note = f"{lookup.query.written} is {_described(own)}; {note}"
    return Outcome("present", "misbound", note, expected=expected, misbound=True)


@rule(
    "cell-given",
    Example({"limit": 1500, "limit_used": 900}, "You have used $900 of your «$1,500» limit.", "present"),
    Example({"limit": 1500, "limit_used": 900}, "You have used «$1,500» of your limit.", None),
    kinds=("number",),
    on="alarm",
)
def cell_given(lookup: Lookup, context: Context) -> Outcome | None:
    """The output gives the named cell rightly elsewhere, so a value from another cell is of something else.

    That cell must have three digits or more. If the statement names its column in full, only the same sentence counts.
    """
    conflict = conflict_of(lookup, context) if lookup.rule == other_cell.name else None
    if not (conflict and lookup.hits) or lookup.hits[0].weak_reason:
        return None
    fits = binding_of(lookup, context).fits
    named = any(cell.label in fits and fits[cell.label].full for cell in conflict.cells)
    others = context.values_in(lookup.query.statement.sentence) if named else context.values
    given = [f.query for f in others if f.status == "present" and f.item.kind == "number" and not f.alarm]
    cells = [cell for cell in conflict.cells if sum(map(str.isdigit, cell.text)) >= _TELLING]
    return PRESENT if any(holds(c, q) for q in given if not q.statement.is_year for c in cells) else None


@rule("small-count", Example(REPS, "Ines Varga had «one» bad week.", "no-mention"), kinds=("number",))
def small_count(lookup: Lookup, context: Context) -> Outcome | None:
    """`one box`, `a box` and `a pair of keys` are too common to be mentions, unless a cell gives another count."""
    return NO_MENTION if lookup.tentative and not conflict_of(lookup, context) else None
