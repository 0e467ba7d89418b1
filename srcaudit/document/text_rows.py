"""The rows that a text lays out: its tables, and its runs of key-value lines."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from srcaudit.document.blocks import Block, Grid, blocks, html_tables, trimmed
from srcaudit.document.rows import Cell, Row
from srcaudit.runtime.patterns import pattern

if TYPE_CHECKING:
    from srcaudit.document.document import Document

_PAIR = pattern(
    r"(?:^[ \t]*|(?<=[,.;|] ))\**(?P<key>[^\W\d][\w()%/'-]*(?: [\w()%/'-]+){0,3})\**:\** +"
    r"(?P<value>[^;|]{1,60}?)(?=\.?\s*$|[;|] |[,.] [^,.;:|]{1,40}: | \|)"
    r"|(?<![\w?&/])(?P<name>[a-zA-Z_][\w.]*) ?= ?"
    r"(?P<setting>\"[^\"]{1,60}\"|(?:[^\s,;)=]|,(?=\d{3})){1,60}+)(?=$|[,;)]| +[\w.]+=)"
)
# Each of these opens with plain characters, which lets `re` skip to them.
_SHORT_PAIR = pattern(r": (?:[^\n:]{1,62}+(?:\n|$)|[^\n:.]{1,100}: )")
_ALIGNED = pattern(r"  (?<=\S  ) *\S[^\n]{0,200}\n[^\n]{0,200}\S  +\S")
_LISTED = pattern(r", -?\d[\d.]*(?:, [^\n]{0,80}[^\n.])?\n")
_FIGURE = pattern(r"\W{0,3}(?!(?:19|20)\d\d\b)\d[\d.,]*\W{0,3}[a-z]{0,3}")
_YEAR = pattern(r"(?<![\d,.])(?:19|20)\d\d(?![\d,.]\d)|\b(?:fy|q[1-4]) ?'?\d\d\b")
_RUN_IN = pattern(r"[a-z)] +[$(]* ?\d[\d.]*(?:,\d{3}|\)|$)(?<!\d{4})|[a-z] \$")
_CODE = pattern(r"[A-Z]+-[\w-]*\d.*")
_NAME = pattern(r"[A-Z][A-Za-z]{2}.*")
_AMOUNT = pattern(r"\d[\d.,]*")
_MOST_SHAPES = 40
_MOST_HEADER_LINES = 4
_LONGEST_LINE = 2000


def _may_have_pair(text: str) -> bool:
    return "=" in text or _SHORT_PAIR.search(text) is not None


def may_have_rows(text: str) -> bool:
    """A quick look for the marks of a table or of key-value lines."""
    return (
        "|" in text or "\t" in text or ("<" in text and ("<t" in text or "<T" in text)) or _may_have_pair(text)
        or ("\n" in text and bool(_ALIGNED.search(text) or _LISTED.search(text)))
    )  # fmt: skip


def _is_header(cells: list[str]) -> bool:
    """Whether a line after the first titles the columns too: it has years or a blank corner, and no figure."""
    rest = [cell for cell in cells[1:] if cell]
    dated = all(_YEAR.search(cell.lower()) for cell in rest)
    return bool(rest) and not any(map(_FIGURE.fullmatch, rest)) and (not cells[0] or (dated and len(rest) > 1))


def _titles(header: list[list[str]]) -> list[str]:
    """The title of each column. One of an upper line reaches over the blanks to its right."""
    for line in header[:-1]:
        for column in range(2, len(line)):
            line[column] = line[column] or line[column - 1]
    return [" ".join(filter(None, column)) for column in zip_longest(*header, fillvalue="")]


def _names_across(titles: list[str], lines: list[list[str]]) -> bool:
    """Whether the records are the columns: years or names stand across the top, and labels down the side."""
    across = titles[1:]
    if not across or not all(line[0][:1].isalpha() or not line[0] for line in lines[:3]):
        return False
    if sum(bool(_YEAR.search(title.lower()) or _CODE.fullmatch(title)) for title in across) >= min(2, len(across)):
        return True
    if not all(map(_NAME.fullmatch, across)):
        return False
    shapes = [{_AMOUNT.sub("0", cell) for cell in line[1:]} for line in lines[:_MOST_SHAPES]]
    measures = {shape for same in shapes if len(same) == 1 for shape in same if "0" in shape and shape != "0"}
    return (len(across) > 1 and len(measures) > 2) or (not titles[0] and all(line[0].islower() for line in lines))


def _body(document: "Document", titles: list[str], grid: Grid, lines: list[list[str]]) -> Iterator[Row]:
    """The rows under some titles. A line that has only its first cell heads those that follow."""
    table, section, across = (id(document), grid[0][0]), "", _names_across(titles, lines)
    columns = [Row(document, table, title) for title in titles[1:]] if across else []
    for spans, line in zip(grid, lines, strict=True):
        # The corner above a column of names is often left out.
        keys = ["", *titles] if len(line) == len(titles) + 1 else titles
        if not any(line[1:]):
            section = line[0] if line else ""
        elif across and len(line) == len(titles):
            for row, span in zip(columns, spans[1:], strict=True):
                row.cells += [Cell(*span, line[0] or "total", row)] * (span[0] < span[1])
                row.sections[span[0]] = section
        elif len(line) == len(keys):
            row = Row(document, table)
            row.cells = [Cell(*span, key, row) for span, key in zip(spans, keys, strict=True) if span[0] < span[1]]
            row.sections = dict.fromkeys((span[0] for span in spans), section) if section else {}
            yield row
    yield from (row for row in columns if row.cells)


def _table(document: "Document", grid: Grid, *, ruled: bool) -> Iterator[Row]:
    """Without titles, two columns are the keys and values of one record. New titles may stand within a table."""
    lines = [[document.text[start:end] for start, end in spans] for spans in grid]
    if any(map(_FIGURE.fullmatch, lines[0][1:])) and not (ruled and len(lines[0]) > 2):
        row = Row(document, (id(document), grid[0][0]))
        row.cells = [Cell(*spans[1], line[0], row) for spans, line in zip(grid, lines, strict=True) if len(line) == 2]
        yield from [row] if row.cells else []
        return
    first = 0
    # Text from a PDF runs figures into its labels, and then its ragged columns cannot be trusted.
    if not ruled and len(set(map(len, lines))) > 1 and any(_RUN_IN.search(line[0]) for line in lines):
        return
    while first < len(lines) - 1:
        body = first + 1
        while body < min(len(lines) - 1, first + _MOST_HEADER_LINES) and _is_header(lines[body]):
            body += 1
        end = next((n for n in range(body + 1, len(lines)) if _is_header(lines[n]) and not lines[n][0]), len(lines))
        yield from _body(document, _titles(lines[first:body]), grid[body:end], lines[body:end])
        first = end


def _pairs(document: "Document", lines: list[Block]) -> list[Row]:
    """Key-value lines. A record ends where a key comes again, or after a blank line or a line of prose."""
    text, rows, keys, last = document.text, list[Row](), set[str](), -1
    for line in lines:
        written = text[line.start : line.end]
        for pair in _PAIR.finditer(written) if len(written) < _LONGEST_LINE and _may_have_pair(written) else ():
            key = pair["key"] or pair["name"]
            start, end = pair.span("value" if pair["key"] else "setting")
            if key in keys or last < 0 or text.count("\n", last, line.start) > 1:
                rows.append(Row(document, key))
                keys = set()
            rows[-1].cells.append(Cell(*trimmed(text, line.start + start, line.start + end), key, rows[-1]))
            keys.add(key)
            last = line.end
    return rows


def text_rows(document: "Document", start: int, end: int) -> Iterator[Row]:
    """The rows in one run of text."""
    text = document.text
    for grid in html_tables(text, start, end):
        yield from _table(document, grid, ruled=False)
    laid_out = list(blocks(text, start, end))
    for block in laid_out:
        if block.grid and len(block.grid) > 1 and all(block.grid):
            yield from _table(document, block.grid, ruled=block.ruled)
    yield from _pairs(document, [block for block in laid_out if not block.grid])
