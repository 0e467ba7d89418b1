"""A record and its cells."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from srcaudit.document.labels import Label, content, label_of, spoken
from srcaudit.lang.meanings import saying, words
from srcaudit.runtime.lazy import lazy
from srcaudit.values.items import Item

if TYPE_CHECKING:
    from srcaudit.document.document import Document

SHORT_VALUE = 60
"""The most characters of a cell that is a value, and not prose."""
_SENTENCE_WORDS = 5
_BLANK = words("blank")
_DENIED = _BLANK - {"true", "yes"}
_NOTHING = _DENIED | {"0", ""}
_STATUS, _ERROR, _CUT_OFF = words("key_status"), words("key_error"), words("key_cut_off")
_FAILURE = saying("failure")
_NAMING = frozenset(content(" ".join(words("key_naming"))))


class Cell:
    """A value under its key. The range is that of the value in the document."""

    __slots__ = ("_items", "end", "is_prose", "key", "label", "outer", "row", "start", "text", "title")

    def __init__(self, start: int, end: int, key: str, row: "Row", outer: str = "") -> None:
        """`outer` has the keys between the row and the cell, as `hours` is in `hours.Monday`."""
        self.start = start
        self.end = end
        self.key = key
        self.row = row
        self.outer = outer
        self.title = title = f"{outer} {key}" if outer else key
        self.label = label_of(title)
        self.text = text = row.document.text[start:end]
        self.is_prose = end - start > SHORT_VALUE or (text[-1:] in ".!?" and text.count(" ") >= _SENTENCE_WORDS - 1)
        """Whether it holds a sentence, and not a value."""
        self._items: list[Item] | None = None

    @property
    def items(self) -> list[Item]:
        """Its numbers, dates and codes."""
        if self._items is None:
            self._items = [] if self.is_prose else self.row.document.read((self.start, self.end))
        return self._items


class Row:
    """One record: an object, a row of a table, or a run of key-value lines."""

    def __init__(
        self, document: "Document", table: object, key: str = "", parent: "Row | None" = None, kind: str = ""
    ) -> None:
        self.document = document
        self.table = table
        """What it shares with the other records of its table or list."""
        self.key = key
        """The key or title that tells it from its siblings, as `north` does beside `south`."""
        self.parent = parent
        self.kind = kind
        """The key of the list that holds it, such as `reviews`."""
        self.cells: list[Cell] = []
        self.sections: dict[int, str] = {}
        """For a cell's start, the heading within its table that it stands under."""

    def lineage(self) -> list["Row"]:
        """Itself, and the records that hold it."""
        return [self, *self.parent.lineage()] if self.parent else [self]

    def under(self, label: Label) -> Sequence[Cell]:
        """Its cells under a label. A list has several."""
        return self.document.records.column(label).get(self, ())

    @lazy
    def names(self) -> list[tuple[str, str]]:
        """The values by which a sentence may name it, each after its key."""
        found = [("", self.key)] if self.key else []
        for cell in self.cells:
            value = cell.text
            if not value or value.lower() in _BLANK or cell.is_prose:
                continue
            figure = value.isdigit() or not (value.lstrip("-+$€£( ")[:1].isalpha() or sum(map(str.isalpha, value)) > 2)
            if not figure or (len(value) > 3 and (needed := cell.label.required) and needed <= _NAMING):
                found.append((cell.title, value))
        return found

    @lazy
    def title(self) -> str:
        """What a reader would call it, whatever the order of its keys."""

        def fitness(name: tuple[str, str]) -> tuple[bool, bool, bool, int, str]:
            key, value = name
            personal = " " in value and value.istitle()
            coded = value[0].isalpha() and any(map(str.isdigit, value))
            return bool(key), not (personal or "name" in key.lower()), not coded, value.islower(), key

        return min(self.names, key=fitness)[1] if self.names else ""

    @lazy
    def text(self) -> str:
        """Its short values and keys, with those of the records that hold it. A false flag says nothing."""
        lower = self.document.lower
        values = [(cell.title, lower[cell.start : cell.end]) for cell in self.cells if not cell.is_prose]
        own = " ".join(["", self.kind, self.key, *[f"{key} {value}" for key, value in values if value not in _DENIED]])
        return own.lower().replace("_", " ") + (self.parent.text if self.parent else "")

    @lazy
    def in_percent(self) -> bool:
        """Whether a cell gives the percent sign as the unit of its figures."""
        return any(cell.text == "%" for cell in self.cells)

    def _has(self, keys: frozenset[str]) -> list[str]:
        """The values under some keys, here and in the records that hold it."""
        cells = (cell for row in self.lineage() for cell in row.cells)
        return [cell.text.lower() for cell in cells if spoken(cell.key).lower() in keys]

    @lazy
    def failed(self) -> bool:
        """Whether it is the result of a call that failed."""
        return any(map(_FAILURE.search, self._has(_STATUS))) or not _NOTHING.issuperset(self._has(_ERROR))

    @lazy
    def cut_off(self) -> bool:
        """Whether its result says that there are more rows than it shows."""
        return not _NOTHING.issuperset(self._has(_CUT_OFF))
