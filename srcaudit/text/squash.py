"""Text as its letters and digits alone, for finding it whatever stands between them."""

from collections.abc import Iterator

from srcaudit.text.patterns import pattern

_RUN = pattern(r"[^\W_]+")
_MARKUP = pattern(
    r"(?<=\])\([^()\s]{1,500}\)|</?(?:a|b|i|u|p|em|br|strong|span|div|li|td|mark|code|sup)\b[^<>]{0,300}>"
)
_NOT_ALNUM = bytes(c for c in range(128) if not chr(c).isalnum())


def _letters(text: str) -> str:
    rest = text.encode().translate(None, _NOT_ALNUM).decode()
    return rest if rest.isascii() else "".join(_RUN.findall(rest))


class Squashed:
    """A folded text without its spaces, punctuation, link targets and inline HTML."""

    def __init__(self, lower: str) -> None:
        self.spaced = _MARKUP.sub(lambda m: "*" * len(m[0]), lower) if "](" in lower or "<" in lower else lower
        self.text = _letters(self.spaced)

    def _position(self, at: int, start: int, passed: int) -> int:
        """Where character `at` of the squashed text stands, counting on from `start`, which is character `passed`."""
        while at - passed > 8:
            step = at - passed
            passed += len(_letters(self.spaced[start : start + step]))
            start += step
        for run in _RUN.finditer(self.spaced, start):
            if passed + len(run[0]) > at:
                return run.start() + at - passed
            passed += len(run[0])
        raise AssertionError("the squashed text is longer than its source")

    def find(self, needle: str) -> Iterator[tuple[int, int]]:
        """The spans of the folded text that squash to `needle`."""
        at, start, passed = self.text.find(needle) if needle else -1, 0, 0
        while at >= 0:
            start, passed = self._position(at, start, passed), at
            yield start, self._position(at + len(needle) - 1, start, passed) + 1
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
