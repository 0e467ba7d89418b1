"""All the rows of a document, by the places of their cells, by their labels and by their names."""

import functools
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import chain, groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from srcaudit.document.keyed_rows import keyed_rows
from srcaudit.document.labels import Label, label_of, label_word, spoken
from srcaudit.document.rows import Cell, Row
from srcaudit.document.text_rows import may_have_rows, text_rows
from srcaudit.lang.meanings import words
from srcaudit.runtime.lazy import lazy
from srcaudit.text.fold import lowered
from srcaudit.text.words import STOP_WORDS, tokens

if TYPE_CHECKING:
    from srcaudit.document.document import Document

LONGEST_NAME = 10
NO_WORD = ""
"""Files a label such as `value`, which a sentence may mean without any word of it."""
_PROSE_KEYS = {word.replace(" ", "_") for word in words("key_prose")} | {"", "_id"}
_start, _key, _title, _row, _is_prose = map(attrgetter, ("start", "key", "title", "row", "is_prose"))


class Name:
    """A value by which a sentence may name some rows, and the rows that those hold."""

    def __init__(self, words: tuple[str, ...], proper: bool, key: str, held: list[list[Row]]) -> None:
        self.words, self.key, self._held = words, key, held
        self.proper = proper
        """It is written with capitals, so that a word of it may stand for it."""

    @lazy
    def rows(self) -> frozenset[Row]:
        """All that it names."""
        return frozenset(chain.from_iterable(self._held))


def name_words(written: str) -> tuple[str, ...]:
    """A name in the form in which names are compared."""
    return tuple(label_word(token) for token in tokens(lowered(written)) if token not in ("the", "s"))


@functools.lru_cache(maxsize=8192)
def _entries(value: str, is_key: bool) -> list[tuple[str, ...]]:
    """What a value is filed under, its words first; nothing if it is no name."""
    said = name_words(spoken(value) if is_key else value)
    if not 0 < len(said) <= LONGEST_NAME or (not value.isupper() and STOP_WORDS.issuperset(tokens(value.lower()))):
        return []
    proper = len(said) > 1 and value[0].isupper() and "".join(said).isalpha()
    return [said, *(("", word) for word in set(said) if proper)]


@functools.lru_cache(maxsize=64)
def _by_word(titles: frozenset[str]) -> dict[str, set[Label]]:
    """The sources of one batch mostly have the same keys."""
    found = defaultdict(set)
    for label in map(label_of, titles):
        for word in label.words if label.required else [NO_WORD] * bool(label.words):
            found[word].add(label)
    return found


def _cells_of(rows: list[Row]) -> list[Cell]:
    return sorted([cell for row in rows for cell in row.cells], key=_start) if rows else []


class Records:
    """The rows of a document. Each view of them is worked out when first needed."""

    def __init__(self, document: "Document") -> None:
        parts, laid_out = document.parts, list[Row]()
        for number, (_, _, key, text, _) in enumerate(parts):
            if (key in _PROSE_KEYS or "\n" in text) and may_have_rows(text):
                laid_out += text_rows(document, *document.value_spans[number])
        has_keys = not _PROSE_KEYS.issuperset(map(_key, parts)) or "][" in (parts[-1].path or "")
        keyed = keyed_rows(document) if has_keys else []
        self.rows = keyed + laid_out
        self._by_row: dict[Label, dict[Row, list[Cell]]] = {}
        # A table that is laid out inside a field lies within that field's cell, so the two sorts are kept apart.
        self._in_text, self._keyed = _cells_of(laid_out), _cells_of(keyed)

    @property
    def is_all_values(self) -> bool:
        """Whether the document has nothing but short values under keys, and keys without a digit."""
        if not self._keyed or any(map(_is_prose, self._keyed)):
            return False
        parts = self._keyed[0].row.document.parts
        return len(self._keyed) == sum(1 for part in parts if part.text or not part.key.replace("_", "").isalpha())

    def forget(self) -> None:
        """Part the rows from their cells, so that both can be freed."""
        for row in self.rows:
            row.cells.clear()

    def cell_at(self, at: int) -> Cell | None:
        """The smallest cell whose value or key holds an offset."""
        if not self.rows:
            return None
        for cells in (self._in_text, self._keyed):
            after = bisect_right(cells, at, key=_start)
            if after and at < cells[after - 1].end:
                return cells[after - 1]
        # The last cells tried are those with a key in the text.
        return cells[after] if after < len(cells) and at >= cells[after].start - len(cells[after].key) - 2 else None

    @lazy
    def labels(self) -> dict[str, set[Label]]:
        """The labels that have each root."""
        return _by_word(frozenset(map(_title, self._keyed + self._in_text)))

    @lazy
    def _columns(self) -> dict[Label, list[Cell]]:
        """The cells under each label, row by row."""
        found = defaultdict(list)
        for row in self.rows:
            for cell in row.cells:
                found[cell.label].append(cell)
        return found

    def column(self, label: Label) -> dict[Row, list[Cell]]:
        """The rows that have a label, with their cells under it. A list has several."""
        if label not in self._by_row:
            self._by_row[label] = {row: list(cells) for row, cells in groupby(self._columns.get(label, ()), _row)}
        return self._by_row[label]

    @lazy
    def counting(self) -> set[Label]:
        """The labels of columns of plain numbers, in which `1987` is no year."""
        cells = (cell for cell in self._keyed + self._in_text if cell.text.isdigit())
        return {cell.label for cell in cells if not (len(cell.text) == 4 and "1500" <= cell.text <= "2100")}

    @lazy
    def names(self) -> dict[tuple[str, ...], list[Name]]:
        """The names of rows by their words. A proper name of several words is also under each, after a blank."""
        within: dict[Row, list[Row]] = defaultdict(list)
        for row in self.rows:
            for holder in row.lineage():
                within[holder].append(row)
        named: dict[tuple[str, str], list[list[Row]]] = defaultdict(list)
        for holder, rows in within.items():
            for key_and_value in holder.names:
                named[key_and_value].append(rows)
        index = defaultdict(list)
        for (key, value), held in named.items():
            if entries := _entries(value, not key):
                name = Name(entries[0], not value.islower(), key, held)
                for entry in entries:
                    index[entry].append(name)
        return index

    @lazy
    def name_lengths(self) -> dict[str, set[int]]:
        """How many words the names have that begin with each word. A word that may stand for a name counts too."""
        found = defaultdict(set)
        for said in self.names:
            found[said[0] or said[1]].add(len(said) if said[0] else 1)
        return found

    @lazy
    def table_sizes(self) -> Counter[object]:
        """How many rows each table has."""
        return Counter([row.table for row in self.rows])
