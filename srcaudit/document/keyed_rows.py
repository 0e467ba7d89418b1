"""The rows of JSON values and CSV texts, which come as parts with keys."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from srcaudit.document.parts import is_csv_cell
from srcaudit.document.rows import Cell, Row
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
_Field = tuple[int, int, str]
_Objects = dict[_Address, list[_Field]]


def _parent(path: str) -> str:
    parent, dot, _ = path.rpartition(".")
    return parent if dot else path.rpartition(", ")[0]


def _objects(document: "Document") -> _Objects:
    """The fields of each object or row. A list of lists is a table under its `columns`, or under its first row."""
    objects: _Objects = defaultdict(list)
    titles: dict[_Address, list[str]] = defaultdict(list)
    line, table, opening = 0, 0, ""
    for part, (start, end) in zip(document.parts, document.value_spans, strict=True):
        doc, path, key, text, offset = part
        path = path or ""
        if offset and is_csv_cell(part):
            table, opening = table + (not opening), opening or key
            line += key == opening
            owner = f"{path}.{'#' * table}[{line}]".lstrip(".")
        elif path[-1:] != "]":
            owner, opening = path.removesuffix(key).rstrip(". ,"), ""
        elif cell := _MATRIX.fullmatch(path):
            names = titles.get((doc, _parent(cell[1]))) or titles[doc, cell[1] + "[]"]
            if cell[2] == "0" and len(names) <= int(cell[3]):
                names.append(text)
                continue
            owner, key = f"{cell[1]}[{cell[2]}]", "".join(names[int(cell[3]) :][:1])
        else:
            listed = not path.endswith(key)
            owner, opening = (_INDEXES.sub("", path) if listed else path).removesuffix(key).rstrip(". ,"), ""
            if listed and key in _COLUMN_KEYS:
                titles[doc, owner].append(text)
        if key and text:
            objects[doc, owner].append((start, end, key))
    return objects


def _siblings(objects: _Objects, text: str) -> set[_Address]:
    """The objects under keys that are rows of one table: most of their fields are the same, and one holds a name."""
    families = defaultdict(list)
    for doc, path in objects:
        if path and path[-1] != "]":
            families[doc, _parent(path)].append((doc, path))
    found = set()
    for family in (family for family in families.values() if len(family) > 1):
        uses = Counter(key for at in family for key in {field[2] for field in objects[at]})
        for at in family:
            fields = objects[at]
            named = any(text[start].isalpha() for start, end, _ in fields if start < end)
            if 2 * sum(uses[key] > 1 for _, _, key in fields) > len(fields) and (
                named or not _parent(at[1]).endswith("]")
            ):
                found.add(at)
    return found


def keyed_rows(document: "Document") -> Iterator[Row]:
    """The rows. An object that merely groups some fields, as `address` does, belongs to the row that holds it."""
    objects = _objects(document)
    siblings = _siblings(objects, document.text)
    rows: dict[_Address, Row] = {}

    def row_of(doc: str, path: str) -> tuple[Row, str]:
        outer: list[str] = []
        while path and path[-1] != "]" and (doc, path) not in siblings and not _PLACE.fullmatch(path):
            outer.insert(0, path[len(above := _parent(path)) :].lstrip("., "))
            path = above
        if (doc, path) not in rows:
            if not path or _PLACE.fullmatch(path):
                # The rows of one file are a table, and so are documents that have ids of their own.
                rows[doc, path] = Row(document, doc if path else "")
            else:
                parent, key = row_of(doc, _parent(path))[0], path[len(_parent(path)) :].lstrip("., ")
                listed = key.endswith("]")
                kind = _INDEX.sub("", key if listed else _parent(path).rpartition(".")[2])
                rows[doc, path] = Row(document, (parent.table, kind, listed), "" if listed else key, parent)
                rows[doc, path].kind = kind.strip("#")
        return rows[doc, path], " ".join(outer)

    for (doc, path), fields in objects.items():
        row, outer = row_of(doc, path)
        row.cells += [Cell(start, end, key, row, outer) for start, end, key in fields]
    return (row for row in rows.values() if row.cells)
