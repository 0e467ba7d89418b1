"""Data wherever a text holds it: JSON or Python's print of it, and CSV, with any lines around them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from srcaudit.runtime.patterns import pattern

CsvRows = list[list[tuple[str, int]]]
"""Each cell with its offset. The first row is the header."""

_OPENING = pattern(r"""[\[{](?:(?<=\[)[\s\[]{0,200}[\[{]|(?<=\{))\s{0,200}["']""")
_BRACKET = pattern(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|([\[{])|([\]}])""")
_TIGHT = {d: pattern(rf'{d}(?<=[A-Za-z_)%"].)(?:[A-Za-z_\d]|"\S)') for d in (",", ";", "[,;]")}
"""A delimiter with no space after it. One plain character is far quicker to seek than either of two."""
_CELLS = {d: pattern(rf'"((?:[^"]|"")*+)"(?={d}|\r?\n|$)|([^{d}\r\n]*)') for d in ",;"}
_NO_HEADER = pattern(r"[,;] |\d,\d{3}\b|[.!?:{}]\s*$")
_DEEPEST = 100
_LONGEST_HEADER = 4000


class Embedded(NamedTuple):
    """A range of a text, and the data that it spells."""

    start: int
    end: int
    value: Any


def literal(text: str) -> Any:
    """The value of some JSON, or of the Python literal that `print` makes of it; None if it is neither."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        import ast
        import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None


def _closed(text: str, start: int) -> list[tuple[int, int]]:
    """The value that opens at an offset or, if it is cut off, the whole values within it."""
    opened: list[int] = []
    inner: list[tuple[int, int]] = []
    for mark in _BRACKET.finditer(text, start):
        if mark[1]:
            opened.append(mark.start())
            if len(opened) > _DEEPEST:
                return []
        elif mark[2]:
            low = opened.pop()
            while inner and inner[-1][0] > low:
                inner.pop()
            inner.append((low, mark.end()))
            if not opened:
                break
    return inner


def find_json(text: str) -> list[Embedded]:
    """The objects and arrays of a text, in order."""
    if "{" not in text and "[" not in text:
        return []
    bare = text.strip()
    shallow = text.count("[") + text.count("{") <= _DEEPEST
    if bare[0] in "[{" and bare[-1] in "]}" and shallow and (whole := literal(bare)) is not None:
        return [Embedded(0, len(text), whole)]
    found, at = [], 0
    while (opening := _OPENING.search(text, at)) and (spans := _closed(text, opening.start())):
        found += [Embedded(*span, value) for span in spans if (value := literal(text[slice(*span)]))]
        at = spans[-1][1]
    return found


def _csv_row(text: str, at: int, delimiter: str) -> tuple[list[tuple[str, int]], int]:
    cells = []
    while cell := _CELLS[delimiter].match(text, at):
        group = 1 if cell[1] is not None else 2
        cells.append((cell[group], cell.start(group)))
        at = cell.end() + 1
        if text[at - 1 : at] != delimiter:
            break
    return cells, at + (text[at - 1 : at + 1] == "\r\n")


def _csv_table(text: str, start: int, header: str) -> Embedded | None:
    """The lines from a header on that have as many cells. After a blank line, the next must look like the last."""
    delimiter = ";" if header.count(";") > header.count(",") else ","
    rows: CsvRows = []
    at = end = start
    while at < len(text):
        cells, following = _csv_row(text, at, delimiter)
        if cells != [("", at)]:
            new_header = at > end and len(rows) > 1 and _has_digit(rows[-1]) and not _has_digit(cells)
            if rows and (len(cells) != len(rows[0]) or new_header):
                break
            rows.append(cells)
            end = following
        at = following
    return Embedded(start, min(end, len(text)), rows) if len(rows) > 1 else None


def _has_digit(cells: list[tuple[str, int]]) -> bool:
    return any(cell[:1].isdigit() for cell, _ in cells)


def find_csv(text: str) -> Iterator[Embedded]:
    """The CSV tables of a text, in order. A header has no space after its delimiters, as prose has."""
    at, delimiter = 0, _TIGHT["[,;]" if _TIGHT[";"].search(text) else ","]
    while (tight := delimiter.search(text, at)) and (end := text.find("\n", tight.end())) >= 0:
        start = text.rfind("\n", 0, tight.start()) + 1
        header, at = text[start:end], end
        is_header = len(header) < _LONGEST_HEADER and not _NO_HEADER.search(header)
        if is_header and (table := _csv_table(text, start, header)):
            yield table
            at = table.end
