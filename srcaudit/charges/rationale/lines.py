"""A rationale's blocks as the lines and cells that its clauses stand in, with their ticks."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from srcaudit.document.blocks import Block
from srcaudit.document.document import Document

Tick = Literal["yes", "no"]

_MARKS = "✅✓✔❌✗✘"
_TICKS: dict[str, Tick] = {
    **dict.fromkeys(("yes", "y", "true", *_MARKS[:3], "ja", "oui", "si", "sim", "是"), "yes"),
    **dict.fromkeys(("no", "n", "false", "none", *_MARKS[3:], "nein", "non", "nao", "否"), "no"),
}


class Line(NamedTuple):
    """A line or a table cell."""

    start: int
    end: int
    role: Literal["heading", "item", "text", "cell", "column"]
    """A `column` is a cell of a table's first row."""
    tick: Tick | None = None
    """The mark that a line bears, or that is all of a cell."""
    column: int = 0


def _cells(lower: str, table: Block) -> Iterator[Line]:
    for number, cells in enumerate(table.grid or ()):
        for column, (start, end) in enumerate(cells):
            written = lower[start:end].strip(" .")
            if column or not (written.isdigit() and len(written) <= 2):
                yield Line(start, end, "column" if table.ruled and not number else "cell", _TICKS.get(written), column)


def lines(document: Document) -> Iterator[Line]:
    """The lines straight under a heading are its items, bullets or not."""
    lower, listed, last = document.lower, False, 0
    for block in document.blocks:
        start, end, role = block[:3]
        if role == "table" and "|" in lower[start:end]:
            yield from _cells(lower, block)
            listed = False
        elif role == "heading":
            yield Line(start, end, role)
            listed = True
        else:
            marks = {_TICKS[mark] for mark in _MARKS if mark in lower[start:end]} if not lower.isascii() else set()
            listed = listed and role != "item" and start - last < 2
            tick = marks.pop() if len(marks) == 1 else None
            yield Line(start, end, "item" if role == "item" or listed else "text", tick)
        last = end
