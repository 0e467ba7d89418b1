"""All the rows of a document, by the places of their cells, by their labels and by their names."""

import functools
from bisect import bisect_right
from collections import Counter, defaultdict
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from srcaudit.document.keyed_rows import keyed_rows
from srcaudit.document.labels import Label, label_of, label_word, spoken
from srcaudit.document.rows import Cell, Row
from srcaudit.document.text_rows import may_have_rows, text_rows
from srcaudit.lang.meanings import words
from srcaudit.runtime.frozen import named_tuple
from srcaudit.runtime.lazy import lazy
from srcaudit.text.fold import lowered
from srcaudit.text.words import STOP_WORDS, tokens

if TYPE_CHECKING:
    from srcaudit.document.document import Document

LONGEST_NAME = 10
NO_WORD = ""
"""Files a label such as `value`, which a sentence may mean without any word of it."""
_PROSE_KEYS = {word.replace(" ", "_") for word in words("key_prose")} | {"", "_id"}
_start = attrgetter("start")


class Name(NamedTuple):
    """A value by which a sentence may name some rows, and the rows that those hold."""

    words: tuple[str, ...]
    proper: bool
    """It is written with capitals, so that a word of it may stand for it."""
    key: str
    rows: frozenset[Row]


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


class Records:
    """The rows of a document. Each view of them is worked out when first needed."""

    def __init__(self, document: "Document") -> None:
        self._document = document
        self._keyed = any(part.key not in _PROSE_KEYS for part in document.parts)

    @lazy
    def _text_rows(self) -> list[Row]:
        document = self._document
        texts = [n for n, (_, _, key, text, _) in enumerate(document.parts) if key in _PROSE_KEYS or "\n" in text]
        laid_out = [n for n in texts if may_have_rows(document.parts[n].text)]
        return [row for n in laid_out for row in text_rows(document, *document.value_spans[n])]

    @lazy
    def _keyed_rows(self) -> list[Row]:
        return list(keyed_rows(self._document)) if self._keyed or "][" in (self._document.parts[-1].path or "") else []

    @lazy
    def rows(self) -> list[Row]:
        """All of them."""
        return self._keyed_rows + self._text_rows

    @lazy
    def _cells(self) -> list[list[Cell]]:
        """A table that is laid out inside a field lies within that field's cell, so the two sorts are kept apart."""
        return [sorted([c for r in rows for c in r.cells], key=_start) for rows in (self._text_rows, self._keyed_rows)]

    def cell_at(self, at: int) -> Cell | None:
        """The smallest cell whose value or key holds an offset."""
        if not self.rows:
            return None
        for cells in self._cells:
            after = bisect_right(cells, at, key=_start)
            if after and at < cells[after - 1].end:
                return cells[after - 1]
        # The last cells tried are those with a key in the text.
        return cells[after] if after < len(cells) and at >= cells[after].start - len(cells[after].key) - 2 else None

    @lazy
    def labels(self) -> dict[str, set[Label]]:
        """The labels that have each root."""
        return _by_word(frozenset([cell.title for row in self.rows for cell in row.cells]))

    @lazy
    def rows_with(self) -> dict[Label, list[Row]]:
        """The rows that have each label."""
        found = defaultdict(list)
        for row in self.rows:
            for label in row.by_label:
                found[label].append(row)
        return found

    @lazy
    def counting(self) -> set[Label]:
        """The labels of columns of plain numbers, in which `1987` is no year."""
        cells = (cell for row in self.rows for cell in row.cells)
        return {
            cell.label
            for cell in cells
            if cell.text.isdigit() and not (len(cell.text) == 4 and "1500" <= cell.text <= "2100")
        }

    @lazy
    def names(self) -> dict[tuple[str, ...], list[Name]]:
        """The names of rows by their words. A proper name of several words is also under each, after a blank."""
        named: dict[tuple[str, str], set[Row]] = defaultdict(set)
        for row in self.rows:
            for holder in row.lineage():
                for key_and_value in holder.names:
                    named[key_and_value].add(row)
        index = defaultdict(list)
        shared: dict[frozenset[Row], frozenset[Row]] = {}  # Most values of a row name it alone.
        for (key, value), rows in named.items():
            if entries := _entries(value, not key):
                holders = frozenset(rows)
                name = named_tuple(Name, (entries[0], not value.islower(), key, shared.setdefault(holders, holders)))
                for entry in entries:
                    index[entry].append(name)
        return index

    @lazy
    def name_lengths(self) -> dict[str, set[int]]:
        """How many words the names have that begin with each word."""
        found = defaultdict(set)
        for said in self.names:
            found[said[0]].add(len(said))
        return found

    @lazy
    def table_sizes(self) -> Counter[object]:
        """How many rows each table has."""
        return Counter([row.table for row in self.rows])
