"""Where sentences end."""

from bisect import bisect_right

from srcaudit.text.patterns import pattern

Span = tuple[int, int]
"""A half-open range of a folded text."""

SEPARATOR = "\x1e"
"""Stands between the parts of a source that is searched as one text."""

_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st jr sr v vs no nos inc ltd co corp approx fig sec art sch p pp e.g i.e u.s u.k a.m p.m jan feb
    mar apr jun jul aug sep sept oct nov dec lt col gen sgt capt rev gov sen rep mt ave rd blvd""".split()
)
_END = pattern(rf"""[.!?\n。{SEPARATOR}](?:(?<![.!?])|["”’')*]{{0,3}}(?= +[^a-z ]|$))""")
_REACH = 400


def sentence_ends(text: str, start: int = 0, end: int | None = None) -> list[int]:
    """The offset after each sentence's last character, the end of the range included."""
    end = len(text) if end is None else end
    ends = []
    for match in _END.finditer(text, start, end):
        at = match.start()
        if text[at] == "." and match.end() == at + 1:
            word = text[max(at - 8, 0) : at].rpartition(" ")[2].lstrip("(\"'“")
            if word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper()):
                continue
        ends.append(match.end())
    if not ends or ends[-1] < end:
        ends.append(end)
    return ends


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The sentence or line that holds a span, cut off at a few hundred characters on either side."""
    low = max(start - _REACH, 0)
    low = max(low, text.rfind("\n", low, start) + 1, text.rfind(SEPARATOR, low, start) + 1)
    ends = sentence_ends(text, low, min(end + _REACH, len(text)))
    before = bisect_right(ends, start)
    return ends[before - 1] if before else low, ends[min(bisect_right(ends, end - 1), len(ends) - 1)]
