"""The layout of a text: its headings, list items, lines of prose and tables."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Span

Grid = list[list[Span]]
"""The cells of a table, line by line."""

_LINE = pattern(r"[^\n]*\S[^\n]*")
_BULLET = pattern(r"\s*(?:(?:[-*•+]|\d{1,3}[.)]|#{1,6})\s+(?:\[[ xX]\] )?|(?=[✅✓✔❌✗✘]))")
_RULE = pattern(r"[-\s|:=+]+")
_ALIGNED = pattern(r"\S  +\S")
_LISTED = pattern(r"[^,.:]{1,40}(?:, [^,:]{1,30}){2,}(?<![.!?])")
_CELLS = {
    "|": pattern(r"[^|]+|(?<=\|)(?=\|)"),
    "\t": pattern(r"[^\t]+|(?<![^\t\n])(?=\t)"),
    "  ": pattern(r"\S+(?: \S+)*"),
    ", ": pattern(r"(?:[^,]|,\d)+"),
}
_HTML_TABLE = pattern(r"(?is)<table\b.*?(?:</table>|$)")
_HTML_ROW = pattern(r"(?is)<tr\b.*?(?=<tr\b|$)")
_HTML_CELL = pattern(r"(?i)<t[dh]\b[^<>]*>(?:\s*<(?!/?t[dhr]\b)[^<>]*>)*([^<]*)")
_LONGEST_LINE = 2000
_LONGEST_ALIGNED_CELL = 60


class Block(NamedTuple):
    """A line without its bullet, or a whole table."""

    start: int
    end: int
    role: Literal["heading", "item", "text", "table"]
    depth: int = 0
    """A block stands under the last one of a lower depth. A Markdown heading has a negative one."""
    grid: Grid | None = None
    ruled: bool = False
    """Whether a rule sets a table's first line off as its header."""


def trimmed(text: str, start: int, end: int) -> Span:
    """A range without the spaces and the emphasis around it."""
    written = text[start:end]
    start += len(written) - len(written.lstrip(" *`\r"))
    return start, start + len(written.strip(" *`\r"))


def _divider(line: str) -> str | None:
    """What would divide a line into cells."""
    if len(line) > _LONGEST_LINE:
        return None
    if "|" in line or "\t" in line.strip():
        return "|" if "|" in line else "\t"
    if _BULLET.match(line):
        return None
    return "  " if "  " in line and _ALIGNED.search(line) else ", " if _LISTED.fullmatch(line) else None


def _table(text: str, lines: list[Span], divider: str) -> Block | None:
    drawn = [line for line in lines if not _RULE.fullmatch(text, *line)]
    if not drawn or (len(drawn) < 2 and not text[slice(*drawn[0])].lstrip().startswith("|")):
        return None
    grid = [[trimmed(text, *c.span()) for c in _CELLS[divider].finditer(text, *trimmed(text, *line))] for line in drawn]
    barred = [text[start:end].lstrip().startswith("|") for start, end in drawn]
    if divider == "|" and not all(barred):
        # Where the lines have no outer bars, one that opens with a bar has an empty first cell.
        for cells, opens, (start, end) in zip(grid, barred, drawn, strict=True):
            cells[:0] = [(start, start)] * (opens and not text[start:end].rstrip().endswith("|"))
    if divider == "  " and any(high - low > _LONGEST_ALIGNED_CELL for cells in grid for low, high in cells):
        return None
    if divider == ", " and (len(set(map(len, grid))) > 1 or not any(text[low].isdigit() for low, _ in grid[1])):
        return None
    return Block(lines[0][0], lines[-1][1], "table", 1, grid, len(lines) > 1 and lines[1] not in drawn[:2])


def _line(text: str, start: int, end: int) -> Block:
    written = text[start:end].strip()
    bullet = _BULLET.match(text, start, end)
    indent = end - start - len(text[start:end].lstrip())
    start = bullet.end() if bullet else start
    if written[0] == "#":
        return Block(start, end, "heading", min(len(written) - len(written.lstrip("#")), 6) - 8)
    # A numbered item holds the bullets that follow it, indented or not.
    depth = 2 * indent + (3 - written[0].isdigit() if bullet else 1)
    if written.rstrip("*").endswith(":") or written[:2] == "**" == written[-2:]:
        return Block(start, end, "heading", depth if bullet or indent else -(written[:2] == "**"))
    return Block(start, end, "item" if bullet else "text", depth)


def blocks(text: str, start: int, end: int) -> Iterator[Block]:
    """The blocks of a range, in order."""
    marked, divider, paragraph, last = [], None, 0, start
    for line in _LINE.finditer(text, start, end):
        divider = divider if _RULE.fullmatch(line[0]) else _divider(line[0])
        paragraph, last = paragraph + (text.count("\n", last, line.start()) > 1), line.end()
        marked.append((divider, paragraph, line.span()))
    for (divider, _), run in groupby(marked, lambda line: line[:2]):
        lines = [span for _, _, span in run]
        if divider and (table := _table(text, lines, divider)):
            yield table
        else:
            yield from (_line(text, *span) for span in lines if not _RULE.fullmatch(text, *span))


def html_tables(text: str, start: int, end: int) -> Iterator[Grid]:
    """The tables that a range has in HTML."""
    for table in _HTML_TABLE.finditer(text, start, end):
        rows = _HTML_ROW.finditer(text, *table.span())
        grid = [[trimmed(text, *cell.span(1)) for cell in _HTML_CELL.finditer(text, *row.span())] for row in rows]
        if len(grid := [cells for cells in grid if len(cells) > 1]) > 1:
            yield grid
