"""What a source puts inside its own sentences and a quotation leaves out: citation marks, line and page numbers."""

import re
from collections.abc import Iterator

from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Span, blanked
from srcaudit.text.words import negated

_NUMBERS = r"[1-9]\d{0,2}[a-z]?(?: ?[,;-]{1,2} ?\d{1,3}[a-z]?){0,20}"
_AUTHOR = r"[^\W\d][^()\[\]\d;\x1e]{1,60}[ ,](?:1[89]|20)\d\d[a-z]?(?:, (?:pp?\. ?)?\d[\da-z-]*)*"
_RAISED = "⁰¹²³⁴-⁹"
_SAID = r"(?:said|says|told|added|adds|continued|wrote|writes|explained|noted|stated|recalled|went on)"
_OPENING = pattern(
    rf"[\[(【\\<^*\d{_RAISED}\"”:.,\n\x1e](?:(?<=\n)()|(?<=\x1e) ()|(?<![:.,\x1e])|(?<!\x1e)(?=[\d:.,]{{8}}))"
)
"""Where any mark may begin: at this character, or after it if a group took part. `re` skips to these quickly."""
_SORTS = "|".join(
    (
        rf"\[\[? ?(?:{_NUMBERS}|\^[\w-]{{1,30}}|[a-z]|(?:note|nb|ref\.?|fn) ?\d+|[a-z ]{{4,30}} needed|edit|update"
        r"|sic|[a-z ]{3,20}\?) ?\]\]?(?:\([^()\s]{1,500}\)|: ?\d+(?:-\d+)?\b)?",
        rf"(?<!\w)\( ?{_NUMBERS} ?\)|【[^【】\n]{{1,60}}】",
        rf"[(\[](?=[^()\[\]]{{0,80}}(?:et al| and |&|[a-z], \d{{4}})|[a-z]+ \d{{4}}[;)])"
        rf"{_AUTHOR}(?: ?; ?{_AUTHOR})*[)\]]",
        r"\((?:see )?(?:fig(?:ure)?s?\.?|tables?|refs?\.?) s?\d[\da-z, -]{0,12}\)",
        r"\\(?:cite[a-z]*|footnote|label)(?:\[[^\[\]]*\])*\{[^{}]{0,500}\}",
        r"<sup\b[^<>]{0,200}>.{1,200}?</sup>|<ref\b[^<>]{0,200}(?:/>|>.{0,500}?</ref>)",
        # A footnote's number, raised or run into the word before it. A power follows a unit or a variable.
        rf"(?:(?<=[^\W\d]{{3}})|(?<=[.,;:)\"”。、\u3040-\u9fff]))(?:[{_RAISED}][{_RAISED},˒⁻-]*|\^\{{?{_NUMBERS}[}}^]?)",
        r"(?:(?<=[a-z]{4})|(?<=[a-z]{3}[.,;:)\"”])|(?<=[)%\"”][.,;]))\d{1,3}(?:[,-]\d{1,3})*(?=[.,;]?(?:\s|$))",
        r"\[\*{1,3}\d{1,5}\]|(?<=\s)\*\d{2,5}(?=\s)|\[(?:page|p\.|pg) ?\d+\]|<!--[^<>]{0,80}-->",
        r"[\[(]\d\d?:\d\d(?::\d\d)?(?:\.\d+)?[\])]|(?:(?<=\n)\d+\r?\n)?[\d:.,]{9,12} --> [\d:.,]{9,12}",
        r"(?:(?<=\n)|(?<=\x1e ))[ \t=*_#\[(-]{0,40}+page \d{1,4}(?: ?(?:of|/) ?\d{1,4})?"
        r"[ =*_\])-]*(?=[\r\n\f\x1e]|$)",
        # `"We won," she said. "It was close."`
        rf"(?<=[,.!?])[\"”] [^\"“”\n.]{{0,40}}\b{_SAID}\b[^\"“”\n.]{{0,50}}[.,:]\s+(?:s?he {_SAID}[:,] )?[\"“]",
    )
)
_MARK = pattern(_SORTS)
_PAD, _GAP = r"[ \t\r]{0,120}+", r"\s{0,8}"
_BLANK_LINE = rf"\n{_PAD}\n"
_DASHED = r"[-—] ?\d{1,4} ?[-—]"
_PAGE_NUMBER = pattern(
    rf"(?:{_BLANK_LINE}|[\f\x1e]){_GAP}{_PAD}(?P<alone>{_DASHED}|\d{{1,4}}(?: ?(?:/|of) ?\d{{1,4}})?)"
    rf"(?={_PAD}(?:{_BLANK_LINE}|\n?\f|\x1e)|(?<=\f\d)\n|(?<=\f\d\d)\n)"
    rf"|\n{_PAD}(?P<last>\d{{1,4}})(?={_GAP}[\f\x1e])|\n{_PAD}(?P<dashed>{_DASHED})(?={_PAD}\n)"
)
_RUNNING_HEAD = pattern(rf"{_BLANK_LINE}([^\n\f]{{1,100}})(?={_GAP}\f)|\f{_GAP}([^\n\f]{{1,100}})(?={_BLANK_LINE})")
_LINE_NUMBERS = (
    pattern(rf"(?m)(?:^|(?<=\x1e )|(?<=\f)){_PAD}l?(\d{{1,5}})(?: ?[|→]|[:.)](?!\d)|(?=\s))"),
    pattern(rf"(?m)(?<=[ \t])(\d{{1,5}}){_PAD}$"),
)
_LINE_NUMBER_HINTS = pattern(r"[\n\x1e\f][ \t\r]{0,121}+l?\d"), pattern(rf"(?m)\d{_PAD}$")
"""What a text with two numbered lines has, in patterns that are far quicker to search for."""


def _marks(lower: str) -> Iterator[re.Match[str]]:
    done = 0
    for opening in _OPENING.finditer(lower):
        at = opening.end() if opening.lastindex else opening.start()
        if at >= done and (mark := _MARK.match(lower, at)):
            done = mark.end()
            yield mark


def _line_numbers(lower: str) -> Iterator[Span]:
    """Numbers at one edge of their lines that count those lines: each of them, or each fifth."""
    for edge, hint in zip(_LINE_NUMBERS, _LINE_NUMBER_HINTS, strict=True):
        last = None
        for match in edge.finditer(lower) if hint.search(lower) else ():
            if last and (step := int(match[1]) - int(last[1])) in (1, 5):
                lines = lower.count("\n", last.start(1), match.start(1))
                if (lines <= 2) if step == 1 else (lines == 5 and int(match[1]) % 5 == 0):
                    yield from (last.span(), match.span())
            last = match


def _page_furniture(lower: str) -> Iterator[Span]:
    """Page numbers, and the numbered heads and feet that stand apart on either side of a page break."""
    yield from (match.span(match.lastgroup or 0) for match in _PAGE_NUMBER.finditer(lower))
    for match in _RUNNING_HEAD.finditer(lower) if "\f" in lower else ():
        line = (match[1] or match[2]).strip()
        if (line[:1].isdigit() or line[-1:].isdigit()) and not negated(line):
            yield match.span(match.lastindex or 0)


def asides(lower: str) -> list[str]:
    """The citation marks and such in a folded text."""
    return [match[0] for match in _marks(lower)]


def without_asides(lower: str) -> str:
    """A folded text with asterisks in place of its asides, so that offsets stay as they were."""
    spans = [match.span() for match in _marks(lower)]
    if "\n" in lower:
        spans += [*_line_numbers(lower), *_page_furniture(lower)]
    return blanked(lower, spans, "*")
