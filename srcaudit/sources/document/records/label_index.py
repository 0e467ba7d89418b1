"""A table's labels by their words, so that a statement is held against only those that it may give."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from srcaudit.sources.document.records.rows import Cell, Label, Row, label_of
from srcaudit.text.words import SHORTEST_FORM, among

T = TypeVar("T")

_NO_WORD = ""
"""Files a label such as `value`, which a sentence may mean without any word of it."""


def _filed(entries: Iterable[tuple[Label, T]]) -> dict[str, list[T]]:
    index = defaultdict(list)
    for label, thing in entries:
        for word in label.words if label.required else (_NO_WORD,):
            index[word].append(thing)
    return index


class LabelIndex:
    """Finds labels and cells by the roots of their keys."""

    def __init__(self, keys: Iterable[str]) -> None:
        labels = set(map(label_of, keys))
        self._labels = _filed((label, label) for label in labels)
        self._cells: dict[Row, dict[str, list[int]]] = {}
        self._by_beginning = defaultdict(list)
        for word in {word for label in labels for word in label.words}:
            self._by_beginning[word[:SHORTEST_FORM]].append(word)

    def words_among(self, said: set[str]) -> set[str]:
        """The roots of keys that are, in some form, among other roots."""
        index = self._by_beginning
        return {word for other in said for word in index.get(other[:SHORTEST_FORM], ()) if among(word, said)}

    def labels(self, words: set[str]) -> Iterator[Label]:
        """The labels that have one of some roots, or that need none. A label may come more than once."""
        return (label for word in (_NO_WORD, *words) for label in self._labels.get(word, ()))

    def cells(self, row: Row, words: set[str]) -> list[Cell]:
        """The cells of a row under such labels, in order."""
        if row not in self._cells:
            self._cells[row] = _filed((label_of(cell.key), number) for number, cell in enumerate(row.cells))
        numbers = self._cells[row]
        return [row.cells[n] for n in sorted({n for word in (_NO_WORD, *words) for n in numbers.get(word, ())})]
