"""The Markdown of a rationale: lines, list items, headings, table cells and ticks."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Tick = Literal["yes", "no"]

_LINE = re.compile(r"[^\n]+")
_BULLET = re.compile(r"\s*(?:(?:[-*•+]|\d{1,3}[.)]|#{1,6})\s+(?:\[[ xX]\] )?|(?=[✅✓✔❌✗✘]))")
_CELL = re.compile(r"[^|]+")
_ROW_NUMBER = re.compile(r" *\d{1,2}\.? *")
_RULE = re.compile(r"[-\s|:=]+")
_TICKS: dict[str, Tick] = {
    **dict.fromkeys(("yes", "y", "true", "✅", "✓", "✔", "ja", "oui", "si", "sim", "是"), "yes"),
    **dict.fromkeys(("no", "n", "false", "none", "❌", "✗", "✘", "nein", "non", "nao", "否"), "no"),
}


class Block(NamedTuple):
    """A line or a table cell."""

    start: int
    end: int
    role: Literal["heading", "item", "text", "cell", "column"]
    """A `column` is a cell of a table's first row."""
    tick: Tick | None = None
    """The mark that a line bears, or that is all of a cell."""
    column: int = 0


def _cells(lower: str, start: int, end: int, *, header: bool) -> Iterator[Block]:
    for column, cell in enumerate(_CELL.finditer(lower, start, end)):
        if column or not _ROW_NUMBER.fullmatch(cell[0]):
            yield Block(*cell.span(), "column" if header else "cell", _TICKS.get(cell[0].strip(" *.")), column)


def _line(lower: str, start: int, end: int, *, listed: bool) -> Block:
    written = lower[start:end].strip()
    bullet = _BULLET.match(lower, start, end)
    start = bullet.end() if bullet else start
    if written.rstrip("*").endswith(":") or written[0] == "#" or written[:2] == "**" == written[-2:]:
        return Block(start, end, "heading")
    marks = {_TICKS[mark] for mark in "✅✓✔❌✗✘" if mark in written}
    return Block(start, end, "item" if bullet or listed else "text", marks.pop() if len(marks) == 1 else None)


def blocks(lower: str) -> Iterator[Block]:
    """The parts of a folded rationale. The lines straight under a heading are its items, bullets or not."""
    lines = [line for line in _LINE.finditer(lower) if not line[0].isspace()]
    listed, last = False, 0
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        start, end = line.span()
        if _RULE.fullmatch(line[0]):
            continue
        if line[0].lstrip().startswith("|") or line[0].count(" | ") > 1:
            header = following is not None and "|" in following[0] and _RULE.fullmatch(following[0]) is not None
            yield from _cells(lower, start + len(line[0]) - len(line[0].lstrip()), end, header=header)
            listed = False
        else:
            block = _line(lower, start, end, listed=listed and start - last < 2)
            listed = block.role == "heading" or (block.role == "item" and block.start == start)
            yield block
        last = end
