"""Cells whose meaning only the rest of their table tells: `98.000` among decimal commas, and a date's serial number.

Each row is searched on its own, so such a cell gets its meaning after it, as in `98.000 = 98000`. An output may cite
either form.
"""

import datetime
import re
from collections.abc import Callable, Sequence

_FIGURE = re.compile(r"(\D{0,6}?)(\d[\d.,]*\d)(\D{0,8})")
_DECIMAL_COMMA = re.compile(r"\d{1,3}(?:\.\d{3})+,\d+|\d+,\d{1,2}|0,\d+|\d{4,},\d+")
_DECIMAL_POINT = re.compile(r"\d{1,3}(?:,\d{3})+\.\d+|\d+\.(?:\d{1,2}|\d{4,})|0\.\d+|\d{4,}\.\d+")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,](\d+))?")
"""The days from 1954 to 2091, as spreadsheets count them."""
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_DATE_COLUMN = re.compile(
    r"(?:^|_)(?:date|dated|dob|deadline|timestamp|fecha)(?:_|$)|datum|日期|日付|_(?:on|at)$"
    r"|^(?:day|month|due|issued|created|updated|modified|shipped|delivered|expires|expiry|start|end)$"
)
_NO_DATE_COLUMN = re.compile(r"to_date|(?:^|_)(?:id|key|count|amount|total)(?:_|$)")


def _marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that the cells show beyond doubt."""
    figures = [found[2] for cell in cells if len(cell) < 40 and (found := _FIGURE.fullmatch(cell))]
    shapes = {",": _DECIMAL_COMMA, ".": _DECIMAL_POINT}
    return {mark for mark, shape in shapes.items() if any(map(shape.fullmatch, figures))}


def _with_decimal_comma(cell: str) -> str | None:
    found = _FIGURE.fullmatch(cell)
    if not found or not _EITHER.fullmatch(found[2]):
        return None
    return found[1] + found[2].replace(".", "").replace(",", ".") + found[3]


def _as_date(cell: str) -> str | None:
    if not (found := _SERIAL.fullmatch(cell.strip())):
        return None
    minutes = round(float(f"{found[1]}.{found[2] or 0}") * 24 * 60)
    return (_DAY_ZERO + datetime.timedelta(minutes=minutes)).isoformat(" ", "minutes").removesuffix(" 00:00")


def _holds_serials(name: str, cells: Sequence[str]) -> bool:
    words = "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    if not _DATE_COLUMN.search(words) or _NO_DATE_COLUMN.search(words):
        return False
    numbers = [cell for cell in cells if re.fullmatch(r"\s*\d+(?:[.,]\d+)?\s*", cell)]
    return bool(numbers) and all(map(_as_date, numbers))


class Conventions:
    """How each column of a table writes its values, as its first rows show."""

    def __init__(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        columns = [[cells[at] for cells in rows if at < len(cells)] for at in range(len(names))]
        marks = [_marks(cells) for cells in columns]
        in_table = set().union(*marks)
        self._readers: dict[int, Callable[[str], str | None]] = {}
        for at, name in enumerate(names):
            if _holds_serials(name, columns[at]):
                self._readers[at] = _as_date
            elif (marks[at] or in_table) == {","}:
                self._readers[at] = _with_decimal_comma

    def spell_out(self, cells: list[str]) -> list[str]:
        """The cells, each followed by its meaning where that differs from what it would mean alone."""
        for at, read in self._readers.items():
            if at < len(cells) and (meaning := read(cells[at])):
                cells = [*cells[:at], f"{cells[at]} = {meaning}", *cells[at + 1 :]]
        return cells
