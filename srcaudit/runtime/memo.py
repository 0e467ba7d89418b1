"""Remembering what a function makes of each word. A hit takes a third of the time that `lru_cache` does."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_MOST, _LONGEST = 30_000, 200


class _Memo(dict[str, T]):
    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        if len(self) >= _MOST:
            self.clear()
        found = self._function(word)
        if len(word) <= _LONGEST:
            self[word] = found
        return found


def memo(function: Callable[[str], T]) -> Callable[[str], T]:
    """The function, with its results kept until there are too many."""
    return _Memo(function).__getitem__
