"""The line breaks that only wrap a sentence, as those of a PDF or a mail do."""

from collections.abc import Iterator

from srcaudit.lang.meanings import words
from srcaudit.runtime.patterns import pattern

_NEXT_LINE = pattern(r"\n(?=([\w$€£(\"“][^\n\x1e]{0,140}))(?![^\n:=]{1,30}(?::\s|=)|\(?\w{1,2}[.)] )")
"""One that is no field and no item of a list."""
_LAID_OUT = pattern(r"[|\t{}<=]|  \S")
_LINKS = words("stop")
_SHORTEST, _LONGEST = 45, 140


def soft_breaks(text: str) -> Iterator[tuple[int, int]]:
    """Those after a full line of prose that ends in a word such as `of`, or before a word in lower case."""
    for found in _NEXT_LINE.finditer(text):
        at, following = found.start(), found[1].rstrip()
        line = text[max(at - _LONGEST - 1, 0) : at].rpartition("\n")[2]
        kept = line.rstrip(" \r")
        if not _SHORTEST <= len(line) <= _LONGEST or kept[-1:] in ".!?:;-":
            continue
        linked = (kept[-1] == "," or kept.rpartition(" ")[2] in _LINKS) and any(map(str.isalpha, following))
        numbered = any(kept[edge].isdigit() and following[edge].isdigit() for edge in (0, -1))
        if (linked or following[0].islower()) and not (numbered or _LAID_OUT.search(f"{kept} {following}")):
            yield at - len(line) + len(kept), at + 1
