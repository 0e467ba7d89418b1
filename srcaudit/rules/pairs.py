"""The rule for two counts that are written as one figure: `7-of-15`, `(20-14)`."""

from srcaudit.document.labels import spoken
from srcaudit.document.rows import Cell, Row
from srcaudit.rules.binding import holds
from srcaudit.rules.claims import asks_or_supposes
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.rules.subjects import Subjects
from srcaudit.runtime.patterns import pattern

_PAIR = pattern(
    r"(?<![\w.,-])\d{1,3}(?:-|(?P<of>[- ](?:of|for)-))\d{1,3}(?![\w-]|[.,]\d)(?: (?P<initials>[A-Z]{2,3})\b)?"
)
_REACH = 20
_FEWEST_COUNTS = 4


def _counts(row: Row, initials: str | None) -> list[Cell]:
    """A row's whole numbers. Initials, such as `FT`, pick the columns that they are short for."""
    cells = [cell for cell in row.cells if cell.text.isdigit()]
    short = [c for c in cells if initials and "".join(w[0] for w in spoken(c.key).upper().split()).startswith(initials)]
    return short if len(short) > 1 else cells if len(cells) >= _FEWEST_COUNTS else []


SHOTS = [
    {"name": "Ines Varga", "wins": 20, "losses": 14, "free_throws_made": 5, "free_throws_tried": 7},
    {"name": "Jun Sato", "wins": 11, "losses": 23, "free_throws_made": 2, "free_throws_tried": 9},
]


@rule(
    "pair",
    Example(SHOTS, "Ines Varga (20-«23») leads.", "misbound"),
    Example(SHOTS, "Ines Varga went «14»-7 FT.", "misbound"),
    Example(SHOTS, "Ines Varga went «5»-of-7.", None),
    kinds=("number",),
    on="hit",
)
def pair(lookup: Lookup, context: Context) -> Outcome | None:
    """Both halves of a pair must stand in the row that it is said of.

    That goes for `7-of-15`, for a pair in brackets straight after the name, and for one before a column's initials.
    """
    text, item, subjects = context.output.text, lookup.item, context.view(Subjects)
    if "-" not in text[max(item.start - 1, 0) : item.end + 5] or not subjects.tables:
        return None
    near = _PAIR.finditer(text, max(item.start - _REACH, 0), item.end + _REACH)
    if not (found := next((pair for pair in near if pair.start() <= item.start < pair.end()), None)):
        return None
    if not (found["of"] or found["initials"] or text.endswith(" (", 0, found.start())):
        return None
    statement = lookup.query.statement
    before = [n for n in subjects.in_sentence(statement) if n.strong and n.end <= found.start()]
    adjacent = [naming for naming in before if text[naming.end : found.start()] == " (" and not found["initials"]]
    if not (namings := adjacent or (before if found["of"] or found["initials"] else [])) or asks_or_supposes(statement):
        return None
    rows = [row for naming in namings for row in naming.rows if len(naming.rows) == 1]
    cells = [cell for row in rows for cell in _counts(row, found["initials"])]
    if not cells or any(
        cell.text == text[item.start : item.end].split()[0] or holds(cell, lookup.query) for cell in cells
    ):
        return None
    return Outcome("present", "misbound", f"the source has no such figure for {rows[0].title}", misbound=True)
