"""Where sentences and clauses end."""

from collections.abc import Iterator

from srcaudit.lang.meanings import any_of, words
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import SEPARATOR, Span

_ABBREVIATIONS = words("abbreviation")
_END = pattern(rf"""[.!?\n。{SEPARATOR}](?:(?<![.!?])|["”’')*]{{0,3}}(?= +[^a-z ]|$))""")
_NUMBER = pattern(r" +(?:#|[A-Z/-]*\d|:)")
"""What follows `No.` where that means a number, and is no answer."""
_CLAUSE_BREAK = pattern(rf"[;|—，；]|,(?= (?!\d{{4}}\b)|[a-z])| - | {any_of('clause_break')} |\. (?=[a-z]{{3}})")
_REACH = 400


def _ends(text: str, start: int, end: int) -> Iterator[int]:
    for match in _END.finditer(text, start, end):
        at, after = match.span()
        if after == at + 1 and text[at] == ".":
            word = text[at - 8 if at > 8 else 0 : at].rpartition(" ")[2].lstrip("(\"'“")
            if word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper()):
                continue
            if word.lower() in ("no", "nos") and _NUMBER.match(text, after):
                continue
        yield after


def sentence_ends(text: str, start: int = 0, end: int | None = None) -> list[int]:
    """The offset after each sentence's last character, the end of the range included."""
    end = len(text) if end is None else end
    ends = list(_ends(text, start, end))
    if not ends or ends[-1] < end:
        ends.append(end)
    return ends


def sentences(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences and lines of a range. Together they cover it."""
    ends = sentence_ends(text, start, end)
    return list(zip([start, *ends], ends, strict=False))


def sentence_around(text: str, start: int, end: int, floor: int = 0) -> Span:
    """The sentence or line that holds a span, cut off at a few hundred characters on either side.

    `floor` is where an earlier one ends, if that is known.
    """
    low, high = max(start - _REACH, floor), min(end + _REACH, len(text))
    low = max(low, text.rfind("\n", low, start) + 1, text.rfind(SEPARATOR, low, start) + 1)
    for after in _ends(text, low, high):
        if after <= start:
            low = after
        if after >= end:
            return low, after
    return low, high


def clauses(lower: str, start: int, end: int) -> list[Span]:
    """A sentence, cut at its commas, dashes and conjunctions."""
    found = []
    for joint in _CLAUSE_BREAK.finditer(lower, start, end):
        found.append((start, joint.start()))
        start = joint.end()
    return [*found, (start, end)]
