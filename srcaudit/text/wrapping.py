"""The line breaks that only wrap a sentence, as those of a PDF or a mail do."""

from collections.abc import Iterator

from srcaudit.lang.meanings import words
from srcaudit.runtime.patterns import pattern

_NEXT_LINE = pattern(
    r"\n(?=([\w$€£(\"“][^\n\x1e]{0,140}))"
    r"(?![^\n:=]{1,30}(?::\s|=)|\(?\w{1,2}[.)] |[A-Za-z]+\.? \d{1,3}(?: *(?:[\r\n\f\x1e(/]|$)| of \d))"
)
"""One that is no field, no item of a list and no label such as `Page 2`."""
_LAID_OUT = pattern(r"[|\t{}<=]|  \S")
_OPENS_A_SENTENCE = pattern(r"(?:^|[.!?:\x1e]\W* )\W*[^\W\d_a-z]")
_LINKS = words("stop")
_SHORTEST, _LONGEST = 45, 140


def soft_breaks(text: str) -> Iterator[tuple[int, int]]:
    """Those after a full line of prose that ends in a word such as `of`, or before a word in lower case.

    The second shows nothing in a log or in notes, so the sentence must have begun with a capital.
    """
    joined = -1
    for found in _NEXT_LINE.finditer(text):
        at, following = found.start(), found[1].rstrip()
        line = text[max(at - _LONGEST - 1, 0) : at].rpartition("\n")[2]
        kept, start = line.rstrip(" \r"), at - len(line)
        if not _SHORTEST <= len(line) <= _LONGEST or kept[-1:] in ".!?:;-":
            continue
        linked = (kept[-1] == "," or kept.rpartition(" ")[2] in _LINKS) and any(map(str.isalpha, following))
        goes_on = linked or (following[0].islower() and (start == joined or _OPENS_A_SENTENCE.search(kept)))
        numbered = any(kept[edge].isdigit() and following[edge].isdigit() for edge in (0, -1))
        if goes_on and not (numbered or _LAID_OUT.search(f"{kept} {following}")):
            joined = at + 1
            yield start + len(kept), joined
