"""Text as its letters and digits alone, for finding it whatever stands between them."""

from collections.abc import Iterator

from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import occurrences

_RUN = pattern(r"[^\W_]+")
_MARKUP = pattern(
    r"(?<=\])\([^()\s]{1,500}\)|</?(?:a|b|i|u|p|em|br|strong|span|div|li|td|mark|code|sup)\b[^<>]{0,300}>"
)
_OTHER_LETTER = pattern(r"[^\x00-\x7f](?<=\w)")
_OTHER_MARK = pattern(r"[^\x00-\x7f](?<!\w)")
_IS_ALNUM = bytes(chr(c).isalnum() for c in range(256))
_NOT_ALNUM = bytes(c for c in range(128) if not chr(c).isalnum())


def _letters(text: str) -> str:
    rest = text.encode().translate(None, _NOT_ALNUM).decode()
    return rest if rest.isascii() else _OTHER_MARK.sub("", rest)


class Squashed:
    """A folded text without its spaces, punctuation, link targets and inline HTML."""

    def __init__(self, lower: str) -> None:
        self.spaced = _MARKUP.sub(lambda m: "*" * len(m[0]), lower) if "](" in lower or "<" in lower else lower
        self.text = _letters(self.spaced)

    @lazy
    def _kept(self) -> bytes:
        """For each character of the folded text, 1 if the squashed text has it."""
        spaced = self.spaced if self.text.isascii() else _OTHER_LETTER.sub("a", self.spaced)
        return spaced.encode("ascii", "replace").translate(_IS_ALNUM)

    def _position(self, at: int, start: int, passed: int) -> int:
        """Where character `at` of the squashed text stands, counting on from `start`, which is character `passed`."""
        kept = self._kept
        start = kept.index(1, start)
        while step := at - passed:
            passed += kept.count(1, start, start + step)
            start = kept.index(1, start + step)
        return start

    def find(self, needle: str) -> Iterator[tuple[int, int]]:
        """The spans of the folded text that squash to `needle`."""
        start = passed = 0
        for at in occurrences(self.text, needle):
            start, passed = self._position(at, start, passed), at
            yield start, self._position(at + len(needle) - 1, start, passed) + 1


def gaps(spaced: str) -> dict[int, str]:
    """What stands between the runs of letters and digits, by how many of those come before it."""
    found, count, last = {}, 0, None
    for run in _RUN.finditer(spaced):
        if last is not None:
            found[count] = spaced[last : run.start()]
        count += len(run[0])
        last = run.end()
    return found
