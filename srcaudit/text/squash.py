"""Text as its letters and digits alone, for finding it whatever stands between them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

_RUN = re.compile(r"[^\W_]+")
_MARKUP = re.compile(
    r"(?<=\])\([^()\s]{1,500}\)|</?(?:a|b|i|u|p|em|br|strong|span|div|li|td|mark|code|sup)\b[^<>]{0,300}>"
)
_NOT_ALNUM = bytes(c for c in range(128) if not chr(c).isalnum())


class Squashed:
    """A folded text without its spaces, punctuation, link targets and inline HTML."""

    def __init__(self, lower: str) -> None:
        self.spaced = _MARKUP.sub(lambda m: "*" * len(m[0]), lower) if "](" in lower or "<" in lower else lower
        if self.spaced.isascii():
            self.text = self.spaced.encode().translate(None, _NOT_ALNUM).decode()
        else:
            self.text = "".join(_RUN.findall(self.spaced))

    @cached_property
    def _runs(self) -> tuple[list[int], list[int]]:
        spans = [match.span() for match in _RUN.finditer(self.spaced)]
        return list(accumulate((end - start for start, end in spans), initial=0)), [start for start, _ in spans]

    def _position(self, at: int) -> int:
        here, there = self._runs
        run = bisect_right(here, at) - 1
        return there[run] + at - here[run]

    def find(self, needle: str) -> Iterator[tuple[int, int]]:
        """The spans of the folded text that squash to `needle`."""
        at = self.text.find(needle) if needle else -1
        while at >= 0:
            yield self._position(at), self._position(at + len(needle) - 1) + 1
            at = self.text.find(needle, at + max(1, len(needle) // 8))


def gaps(spaced: str) -> dict[int, str]:
    """What stands between the runs of letters and digits, by how many of those come before it."""
    found, count, last = {}, 0, None
    for run in _RUN.finditer(spaced):
        if last is not None:
            found[count] = spaced[last : run.start()]
        count += len(run[0])
        last = run.end()
    return found
