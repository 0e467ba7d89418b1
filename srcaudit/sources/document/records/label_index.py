"""A table's labels by their words, so that a statement is held against only those that it may give."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from srcaudit.sources.document.records.rows import Label, label_of
from srcaudit.text.words import SHORTEST_FORM, among

T = TypeVar("T")

NO_WORD = ""
"""Files a label such as `value`, which a sentence may mean without any word of it."""


def _filed(entries: Iterable[tuple[Label, T]]) -> dict[str, list[T]]:
    index = defaultdict(list)
    for label, thing in entries:
        for word in label.words if label.required else (NO_WORD,):
            index[word].append(thing)
    return index


class LabelIndex:
    """Finds labels by the roots of their keys."""

    def __init__(self, keys: frozenset[str]) -> None:
        labels = set(map(label_of, keys))
        self._labels = _filed((label, label) for label in labels)
        self._by_beginning = defaultdict(list)
        for word in {word for label in labels for word in label.words}:
            self._by_beginning[word[:SHORTEST_FORM]].append(word)

    def words_among(self, said: set[str]) -> set[str]:
        """The roots of keys that are, in some form, among other roots."""
        index = self._by_beginning
        alike = [index[beginning] for other in said if (beginning := other[:SHORTEST_FORM]) in index]
        return {word for words in alike for word in words if word in said or among(word, said)}

    def has_label_within(self, words: set[str]) -> bool:
        """Whether some roots give any label in full."""
        return NO_WORD in self._labels or any(
            label.required <= words for w in words for label in self._labels.get(w, ())
        )

    def labels(self, words: set[str]) -> Iterator[Label]:
        """The labels that have one of some roots, or that need none. A label may come more than once."""
        return (label for word in (NO_WORD, *words) for label in self._labels.get(word, ()))


label_index = functools.lru_cache(maxsize=32)(LabelIndex)
"""The sources of one batch mostly have the same keys."""


@functools.lru_cache(maxsize=256)
def columns_by_word(keys: tuple[str, ...]) -> dict[str, list[int]]:
    """The positions of a row's keys, under each of their roots."""
    return _filed((label_of(key), number) for number, key in enumerate(keys))
