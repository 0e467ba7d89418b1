"""The labels that stand inside a source's text: `passage 2:`, `[doc-12]`, `Source: a.pdf`, `--- Page 3 ---`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import SEPARATOR
from srcaudit.values.tags import DOCUMENT_WORDS, NUMBERED

_LINE_START = (
    rf"[\n\x1e][ \t]{{0,8}}(?:(?:text|content|page_content|context): |\w{{1,30}}: (?=(?:{DOCUMENT_WORDS}) \d+:))?"
)
_LABEL = pattern(
    rf"{_LINE_START}[#*=<(-]{{0,8}} ?(?:"
    rf"(?P<worded>(?:{DOCUMENT_WORDS})[ _#-]{{0,2}}\d{{1,9}})(?=\W{{0,4}}(?:[:\n\x1e)>]|$)| ?\(| - )"
    r"|(?:[\[【](?:(?:source|document|file|id): ?)?)(?P<bracketed>[^\[\]【】\n\x1e]{1,120})[\]】](?!\()"
    rf"|(?<=<)(?:{DOCUMENT_WORDS})\b[^<>\n]{{0,80}}?\b(?:id|index|name)=[\"']?(?P<attribute>[^\"'<>\n]{{1,80}})"
    r"|(?<!\x1e)(?<!\x1e )(?:source|document|file|id|doc_id):[* ]{0,3}"
    r"(?P<field>[^\n\x1e]{1,120}?)(?=\s*(?:[\n\x1e]|$)))"
)
_PAGE = pattern(
    r"(?:[\n\x1e](?:\[[^\[\]\n]{0,120}?|(?:source|document|file): [^\n]{0,120}?|[ \t#*=<(-]{0,12})"
    r"|[\x1e] \[[^\[\]\n]{0,120}?|\[|--- ?|=== ?)"
    r"(?<![a-z])(?:page(?:_number|_label)?:? ?|p\. ?)(\d{1,5})(?= ?(?:[\n\x1e\]|):,*>]|of \d|---|===|$))"
)
_SHORT_PAGE = pattern(r"p\. ?\d")
_NAME_ENDS = pattern(r" ?\||[,;] | \(|,? (?:page|p\.) ?\d")
_DOCUMENT_NAME = pattern(r"(?!(?:fy|cy|[qh])-?\d+$)(?=\S*\d)[^\W\d]\S*|\w+://\S+|.*\w\.[a-z]{2,5}")
_DIGITS = pattern(r"\d+")


class Heading(NamedTuple):
    """A label, with the range that it names. Offsets are those of the folded text."""

    name_start: int
    name_end: int
    start: int
    end: int


def looks_like_name(name: str) -> bool:
    """Whether a folded name is by its shape a document's: a code, a file name or an address."""
    return _DOCUMENT_NAME.fullmatch(name) is not None


def _labels(text: str) -> list[tuple[int, int, int, str]]:
    """Where each label's line starts, where its name starts and ends, and its form."""
    sure, doubtful = [], []
    for match in _LABEL.finditer(text):
        form = match.lastgroup or ""
        name = _NAME_ENDS.split(match[form], maxsplit=1)[0].rstrip()
        label = match.start(), match.start(form), match.start(form) + len(name), form
        numbered = NUMBERED.fullmatch(name)
        if numbered and numbered["page"]:
            continue
        if numbered or form != "bracketed" or looks_like_name(name):
            sure.append(label)
        elif len(name) > 1 and name[0].isalpha() and "page" not in match[form]:
            doubtful.append(label)
    # `[INFO]` before each line of a log labels nothing.
    names = {text[start:end] for _, start, end, _ in doubtful}
    return sure or (doubtful if len(names) == len(doubtful) > 1 else [])


def _in_line(text: str, first: tuple[int, int, int, str]) -> Iterator[tuple[int, int, int, str]]:
    """The labels that follow the first one on its line, and differ from it only in their number."""
    _, start, end, form = first
    if len(pieces := _DIGITS.split(text[start:end])) > 1 and form in ("worded", "bracketed"):
        name = r"\d+".join(map(re.escape, pieces))
        for match in re.finditer(rf" ({name}):" if form == "worded" else rf" \[({name})\] ", text[end:]):
            yield end + match.start(), end + match.start(1), end + match.end(1), form


def find_headings(lower: str, start: int, end: int, *, listed: bool, keyed: bool) -> list[Heading]:
    """The labels of one document. Each reaches to the next, or back to the last if the document ends with one.

    In a `listed` document, which has a name or a position already, `[1]` is its own footnote unless it opens it.
    A `keyed` one opens with a JSON field, which is no line such as `id: 7`.
    """
    # One character in front, so that a match's start is that of its line in the document.
    text = (SEPARATOR if keyed else "\n") + lower[start:end]
    if not (labels := _labels(text)):
        return []
    opens = not text[: labels[0][0]].strip()
    if listed and not opens:
        labels = [label for label in labels if label[3] != "bracketed"]
    elif opens and not listed and len(labels) == 1:
        labels += _in_line(text, labels[0])
    if not labels:
        return []
    if labels[-1][3] == "field" and not opens and "\n" not in text[labels[-1][2] :].strip():
        bounds = [0, *(name_end - 1 for _, _, name_end, _ in labels)]
    else:
        bounds = [0 if listed and len(labels) == 1 else labels[0][0], *(label[0] for label in labels[1:]), end - start]
    return [
        Heading(start + name_start - 1, start + name_end - 1, start + low, start + high)
        for (_, name_start, name_end, _), low, high in zip(labels, bounds, bounds[1:], strict=False)
    ]


def find_pages(lower: str, start: int, end: int, *, listed: bool) -> list[Heading]:
    """The page labels of one document, whose names are their numbers. A chunk's only label covers all of it."""
    if lower.find("page", start, end) < 0 and not _SHORT_PAGE.search(lower, start, end):
        return []
    found = list(_PAGE.finditer("\n" + lower[start:end]))
    bounds = [*(0 if listed and len(found) == 1 else match.start() for match in found), end - start]
    return [
        Heading(start + match.start(1) - 1, start + match.end(1) - 1, start + low, start + high)
        for match, low, high in zip(found, bounds, bounds[1:], strict=False)
    ]
