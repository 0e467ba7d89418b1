"""A grid of text cells as a table: finding the header under a title, and naming the columns."""

import itertools
from collections.abc import Iterator, Sequence

from srcaudit.model.errors import SrcauditError
from srcaudit.readers.formats.rows import Cells, Rows
from srcaudit.readers.layouts.names import TEXT_NAMES, normal
from srcaudit.readers.options import Notify
from srcaudit.text.display import count, shorten

Line = tuple[int, list[str]]
"""The cells of a row, with the number that an editor or a spreadsheet shows for it."""
HEAD_ROWS = 30
REPEATED = " (column "


def filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell and not cell.isspace())


def known_names(cells: Sequence[str]) -> int:
    return sum(len(cell) < 40 and normal(cell) in TEXT_NAMES for cell in cells)


def header_index(head: Sequence[Sequence[str]]) -> int:
    """The first row with a usual column name, unless a row as full as any comes before it."""
    widths = [filled(cells) for cells in head]
    widest = max(widths)
    for at, cells in enumerate(head):
        if known_names(cells) and (widths[at] > 1 or widest == 1):
            return at
        if widths[at] == widest > 1:
            break
    return next(at for at, width in enumerate(widths) if 2 * width > widest)


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def column_names(cells: Sequence[str]) -> list[str]:
    """Trimmed and distinct names. A column without one is called by its letter."""
    names: dict[str, None] = {}
    for index, cell in enumerate(cells):
        name = cell.strip().strip("\ufeff\u200b") or f"column {_letters(index)}"
        names[f"{name}{REPEATED}{_letters(index)})" if name in names else name] = None
    return list(names)


def split_header(lines: Iterator[Line]) -> tuple[list[Line], list[str], Iterator[Line]]:
    """The rows above the header, the header's cells, and the rows below it. Empty rows are left out."""
    lines = (line for line in lines if filled(line[1]))
    head = list(itertools.islice(lines, HEAD_ROWS))
    if not head:
        return [], [], lines
    at = header_index([cells for _, cells in head])
    return head[:at], head[at][1], itertools.chain(head[at + 1 :], lines)


def grid_rows(lines: Iterator[Line], where: str, unit: str, notify: Notify) -> Rows:
    """The rows under the header. `unit` is `line` for delimited text, where a row can have the wrong length."""
    title, header, body = split_header(lines)
    names = column_names(header)
    if title:
        first = shorten(" ".join(title[0][1]), 40)
        notify(f"{where}: left out {count(len(title), unit)} above the header, starting with '{first}'.")
    least = max((at for at, cell in enumerate(header, 1) if cell.strip()), default=0)
    short, first_short = 0, 0
    for number, cells in body:
        origin = f"{where}, {unit} {number}"
        if cells == header:
            continue
        if filled(cells[len(names) :]):
            if unit == "line":
                cause = f"the row has {len(cells)} cells, but the header has {len(names)}"
                yield origin, SrcauditError(cause, origin, "Put quotes around text that holds the separator.")
                continue
            names = column_names([*header, *[""] * (len(cells) - len(header))])
        if len(cells) < least and unit == "line":
            short, first_short = short + 1, first_short or number
        values = (cell if cell and not cell.isspace() else None for cell in cells[: len(names)])
        yield origin, Cells(itertools.zip_longest(names, values))
    if short:
        notify(
            f"{where}, line {first_short}: fewer cells than the header has ({count(short, 'such row')}). "
            "The rest were read as empty; check that the file is not cut off."
        )
