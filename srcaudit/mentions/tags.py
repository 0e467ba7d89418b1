"""Source tags: the marks by which an output cites a document."""

import re
from collections.abc import Iterator

from srcaudit.mentions.items import Item

DOCUMENT_WORDS = "passage|document|doc|source|chunk|context|excerpt|snippet|reference|ref|result|citation"
NUMBERED = re.compile(rf"(?:(?P<page>pages?|pp?\.?)|(?:{DOCUMENT_WORDS})s?|[sdc^])?[ _#:.-]*(?P<number>\d{{1,9}})")
"""A folded name that is a number, perhaps with a word for a document or a page."""

_BRACKETS = re.compile(
    r"\[([^\[\]\n]{1,200})\]|【([^【】\n]{1,200})】|\((?=[Ss]ources? ?:|[Pp](?:age|p?\.) ?\d)([^()\n]{1,200})\)"
)
_LEAD = re.compile(r"(?:sources?|refs?|cite|see|docs?|id)(?: ?(\d{1,3}))? ?[:=] ?")
_PIECE = re.compile(r"[^,;&|\s](?:(?! and )[^,;&|])*")
_RANGE = re.compile(r"(.*?)(\d{1,3}) ?- ?(\d{1,3})")
_PROSE = re.compile(
    r"(passage|document|source|chunk|excerpt|snippet|doc)(s)? #?(\d{1,3})(?![\d%a-z]|[.,/]\d| (?:years|days|times))"
)
_PROSE_MORE = re.compile(
    r"(?:,? (?:and|or|&) |, ?|-)(\d{1,2})(?![\d%a-z]|[.,/]\d)(?=[,.;:)\n]|$| (?:and|or|&) |(?P<verb> ))"
)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)
_INDEXED = re.compile(
    r"(?:\b(?:\w{1,2}|arr|array|list|items|data|rows?|args|argv|values|nums|matrix|lst|vec|buf|obj)|[_.]\w+|\w\d)$"
)
_LIST_VALUE = re.compile(r"""(?:[=∈(\[{]|["']:|\b(?:range|interval|array|list|vector|shape|returns?))\s*$""")
_DOCUMENT_LIKE = re.compile(r"\S*(?:\d|\w[-_./#]\w)\S*(?: \S+){0,3}")
_RAISED = re.compile(r"(?<=[a-z]{4})[¹²³⁴-⁹][⁰¹²³⁴-⁹]?|(?<=[.,;”\"])[¹²³⁴-⁹][⁰¹²³⁴-⁹]?")
_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_LONGEST_RANGE = 50


def _is_markup(text: str, start: int, end: int, inside: str) -> bool:
    """A link, a link's definition, an array index or a list of values."""
    before, after = text[max(start - 24, 0) : start], text[end : end + 2]
    if after[:1] == "(" or (after[:1] == ":" and before[-1:] in "\n") or after.strip()[:1] == "=":
        return True
    if before[-1:] == "]":
        opening = text.rfind("[", max(start - 200, 0), start)
        return opening < 0 or not any(map(str.isdigit, text[opening:start])) or _is_markup(text, opening, start, "")
    indexed = _INDEXED.search(before) is not None or (before[-1:].isalpha() and inside in ("0", "-1"))
    return indexed or before[-1:] == "\\" or (inside[:1].isdigit() and _LIST_VALUE.search(before) is not None)


def _pieces(lower: str, start: int, end: int) -> list[Item]:
    """The names inside one pair of brackets. A name that is no number is a tag only if the source agrees."""
    found = []
    lead = _LEAD.match(lower, start, end)
    if lead:
        found += [Item("tag", start, lead.end(1), f"source {lead[1]}")] if lead[1] else []
        start = lead.end()
    family = ""
    for piece in _PIECE.finditer(lower, start, end):
        name = piece[0].strip()
        at = piece.start() + (4 if name.startswith("and ") else 0)
        name = name.removeprefix("and ").partition("†")[0]
        span = (at, piece.start() + len(piece[0].rstrip()))
        ranged = _RANGE.fullmatch(name)
        if (
            ranged
            and (first := NUMBERED.fullmatch(ranged[1] + ranged[2]))
            and 0 < int(ranged[3]) - int(ranged[2]) <= _LONGEST_RANGE
        ):
            family = "page " if first["page"] else ""
            found += [Item("tag", *span, f"{family}{n}") for n in range(int(ranged[2]), int(ranged[3]) + 1)]
        elif numbered := NUMBERED.fullmatch(name):
            family = "page " if numbered["page"] else family if name.isdigit() else ""
            found.append(
                Item("tag", *span, family + name if name.isdigit() else name, soft=name.isdigit() and len(name) == 4)
            )
        elif lead or _DOCUMENT_LIKE.fullmatch(name) or " " not in name:
            found.append(Item("tag", *span, name, soft=not lead or not _DOCUMENT_LIKE.fullmatch(name)))
        else:
            return []
    return found


def _in_prose(lower: str) -> Iterator[Item]:
    for match in _PROSE.finditer(lower):
        if lower[match.start() - 1 : match.start()].isalpha():
            continue
        yield Item("tag", match.start(), match.end(), f"{match[1]} {match[3]}")
        end = match.end()
        while (more := _PROSE_MORE.match(lower, end)) and (match[2] or not more["verb"]):
            yield Item("tag", *more.span(1), f"{match[1]} {more[1]}")
            end = more.end(1)


def find_tags(text: str, lower: str) -> list[Item]:
    """Every tag, with a folded document name as its value. A soft one may turn out to be ordinary text."""
    found: list[Item] = []
    if "[" in text or "【" in text or "ource" in text or "(p" in lower:
        masked = _CODE.sub(lambda code: " " * len(code[0]), text) if "`" in text else text
        for match in _BRACKETS.finditer(masked):
            start, end = match.span(match.lastindex or 0)
            if not match[1] or not (match[1].strip() in ("", "x", "X") or _is_markup(text, *match.span(), match[1])):
                found += _pieces(lower, start, end)
    if (
        "assage" in lower
        or "doc" in lower
        or "ource " in lower
        or "ources " in lower
        or "chunk" in lower
        or "pt " in lower
        or "snippet" in lower
    ):
        taken = {at for item in found for at in range(item.start, item.end)}
        found += [item for item in _in_prose(lower) if item.start not in taken]
    if not text.isascii():
        found += [Item("tag", *match.span(), match[0].translate(_PLAIN)) for match in _RAISED.finditer(text)]
    return found
