"""The rows of JSON values and CSV texts, which come as parts with keys."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from srcaudit.document.parts import is_csv_cell
from srcaudit.document.rows import Cell, Row
from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import pattern

if TYPE_CHECKING:
    from srcaudit.document.document import Document

_INDEX = pattern(r"\[\d+\]")
_INDEXES = pattern(r"(?:\[\d+\])+$")
_MATRIX = pattern(r"(.*)\[(\d+)\]\[(\d+)\]")
_PLACE = pattern(r"(?:[^,]*, )?(?:row|line|page) \d+(?:, |$)")
_COLUMN_KEYS = ("columns", "headers", "header", "column_names", "cols", "fields")
_Address = tuple[str, str]
"""A document, and the path of an object in it."""


class _Step(NamedTuple):
    """The last step of a path."""

    parent: str
    key: str
    listed: bool
    top: bool
    """Whether the path is all of a document, or one of its rows, lines or pages."""
    kind: str
    """The key of the list or the object that it leads into."""


@memo
def _last_step(path: str) -> _Step:
    parent, dot, _ = path.rpartition(".")
    parent = parent if dot else path.rpartition(", ")[0]
    key, listed = path[len(parent) :].lstrip("., "), path.endswith("]")
    kind = _INDEX.sub("", key if listed else parent.rpartition(".")[2])
    return _Step(parent, key, listed, not path or _PLACE.fullmatch(path) is not None, kind)


class _Objects:
    """The objects of a document, each with the numbers of the parts that are its fields."""

    def __init__(self, document: "Document") -> None:
        self._document = document
        self._keys = [part.key for part in document.parts]
        self._fields: dict[_Address, list[int]] = defaultdict(list)
        self._owners: dict[_Address, tuple[Row, str]] = {}
        self._read()
        self._siblings = self._find_siblings()

    def _read(self) -> None:
        """A list of lists is a table under its `columns`, or under its first row."""
        titles: dict[_Address, list[str]] = defaultdict(list)
        fields, line, table, opening = self._fields, 0, 0, ""
        for number, part in enumerate(self._document.parts):
            doc, path, key, text, offset = part
            if offset and is_csv_cell(part):
                table, opening = table + (not opening), opening or key
                line += key == opening
                owner = f"{path or ''}.{'#' * table}[{line}]".lstrip(".")
            elif not path or path[-1] != "]":
                owner, opening = path.removesuffix(key).rstrip(". ,") if path and text else "", ""
            elif cell := _MATRIX.fullmatch(path):
                names = titles.get((doc, _last_step(cell[1]).parent)) or titles[doc, cell[1] + "[]"]
                if cell[2] == "0" and len(names) <= int(cell[3]):
                    names.append(text)
                    continue
                owner = f"{cell[1]}[{cell[2]}]"
                key = self._keys[number] = "".join(names[int(cell[3]) :][:1])
            else:
                listed = not path.endswith(key)
                owner, opening = (_INDEXES.sub("", path) if listed else path).removesuffix(key).rstrip(". ,"), ""
                if listed and key in _COLUMN_KEYS:
                    titles[doc, owner].append(text)
            if key and text:
                fields[doc, owner].append(number)

    def _find_siblings(self) -> set[_Address]:
        """The objects under keys that are rows of one table: most of their fields are the same, and one is a name."""
        families: dict[_Address, list[_Address]] = defaultdict(list)
        for address in self._fields:
            if (path := address[1]) and path[-1] != "]":
                families[address[0], _last_step(path).parent].append(address)
        found, key_of = set(), self._keys.__getitem__
        for (_, parent), family in families.items():
            seen, shared = set[str](), set[str]()
            for address in family if len(family) > 1 else ():
                keys = set(map(key_of, self._fields[address]))
                shared |= seen & keys
                seen |= keys
            for address in family if shared else ():
                fields = self._fields[address]
                alike = 2 * sum(map(shared.__contains__, map(key_of, fields))) > len(fields)
                if alike and (not parent.endswith("]") or any(map(self._is_word, fields))):
                    found.add(address)
        return found

    def _is_word(self, number: int) -> bool:
        start, end = self._document.value_spans[number]
        return start < end and self._document.text[start].isalpha()

    def _owner(self, address: _Address) -> tuple[Row, str]:
        """An object's row. One that merely groups some fields, as `address` does, gives its key to their titles."""
        doc, path = address
        steps = []
        while not (found := self._owners.get((doc, path))):
            if (step := _last_step(path)).top:
                # The rows of one file are a table, and so are documents that have ids of their own.
                self._owners[doc, path] = Row(self._document, doc if path else ""), ""
            else:
                steps.append((path, step))
                path = step.parent
        row, outer = found
        for path, (_, key, listed, _, kind) in reversed(steps):
            if listed or (doc, path) in self._siblings:
                table = row.table, kind, listed
                row, outer = Row(self._document, table, "" if listed else key, row, kind.strip("#")), ""
            else:
                outer = f"{outer} {key}" if outer else key
            self._owners[doc, path] = row, outer
        return row, outer

    def rows(self) -> list[Row]:
        spans, keys = self._document.value_spans, self._keys
        for address, fields in self._fields.items():
            row, outer = self._owner(address)
            for number in fields:
                start, end = spans[number]
                row.cells.append(Cell(start, end, keys[number], row, outer))
        return [row for row in dict.fromkeys([row for row, _ in self._owners.values()]) if row.cells]


def keyed_rows(document: "Document") -> list[Row]:
    """The rows of the parts that have keys."""
    return _Objects(document).rows()
