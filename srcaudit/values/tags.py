"""Source tags: the marks by which an output cites a document."""

from collections.abc import Iterator

from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import Item

DOCUMENT_WORDS = "passage|document|doc|source|chunk|context|excerpt|snippet|reference|ref|result|citation"
_PREFIX = rf"(?:(?P<page>pages?|pp?\.)|(?P<word>{DOCUMENT_WORDS}|[sdc^])s?)?[ _#:.-]*"
NUMBERED = pattern(rf"{_PREFIX}(?P<number>\d{{1,9}})")
"""A folded name that is a number, perhaps with a word for a document or a page."""
RANGE = pattern(rf"{_PREFIX}(?P<first>\d{{1,4}}) ?(?:-|—|to) ?(?P<last>\d{{1,4}})")
"""A folded name that stands for several numbers."""
BRACKETS = pattern(
    r"\[([^\[\]\n]{1,200})\]|【([^【】\n]{1,200})】|<sup>([\d, -]{1,40})</sup>"
    r"|\((?=[*_]{0,2}(?:sources?|refs?|citation)[*_]{0,2} ?:|(?:[^()\s]{1,100}\.[a-z]{3,4}, )?p(?:ages?|p?\.) ?\d)"
    r"([^()\n]{1,200})\)"
)
"""What may hold tags, in lower-case text. The group that took part is the inside."""
LEAD = pattern(r"[*_ ]*(?:(?:sources?|refs?|cite|citation|see|docs?|documents?|file|id)[*_]{0,2} ?[:=][*_ ]*)")
"""Words that say that a document's name follows."""

_LONGEST_RANGE = 50
_CODE_BLOCK = pattern(r"(?s)```.*?(?:```|\Z)|`[^`\n]+`|\$\$.*?\$\$")
_SEPARATOR = pattern(
    r"[,;|，、；]|(?:(?<=\d)|(?<=\.\w\w)|(?<=\.\w{3})|(?<=\.\w{4})) (?:and|&) |(?<=\d): | ~?(?=(?:pages?|pp?\.) ?\d)"
)
_WRAPPING = " *_`\"'“”"
_SAYS_SO = pattern(rf"\^|(?:{DOCUMENT_WORDS})s?[ _#:-]")
_VALUES = pattern(r"(?:^|[ ,])(?:[-+$€£]\d|\d+\.\d+(?:$|[ ,])|\d+%)|^0[,-]|^\d{1,3}(?:,\d{3})*,0\d\d$")
_VARIABLE = pattern(
    r"(?:\b(?:[A-Za-z]|arr|array|list|items|data|rows?|args|argv|values|nums|matrix|lst|vec|buf|obj|df|xs|grid|board|dp)"
    r"|\b[A-Za-z]\w*[_.]\w+|\b[a-z]+[A-Z]\w*|\b[a-z]+\d|\w\([^()]*\))$"
)
_GOES_ON = pattern(r" (?!(?:and|but|or|while|which|whereas|with|although|though)\b)[a-z]| ?[-+*/<>] ?\w|\.[a-z]")
_LIST_VALUE = pattern(r"""(?:[=∈{]|\w\(|["']:)\s*$""")
_NAMED_LIST = pattern(r"\b(?:range|interval|array|list|vector|shape|tuple|prints) $")

_AFTER_NUMBER = r"(?![\d%a-z]|[.,/:]\d| (?:years|days|times|percent|million|billion))"
_IN_PROSE = ("passage", "document", "source", "chunk", "excerpt", "snippet", "doc")
_PROSE = pattern(rf"({'|'.join(_IN_PROSE)})(s)? #?(\d{{1,3}}(?:-\d{{1,3}})?){_AFTER_NUMBER}")
_PROSE_MORE = pattern(rf"(?:,? (?:and|or|&) |, ?)(\d{{1,2}}){_AFTER_NUMBER}")
_LIST_ENDS = pattern(
    r"[,.;:)\n]|$| (?:and|or|&|both|all|also|do|are|have|provide|mention|state|say|suggest|describe|discuss|give)\b"
)
_AS_VERB = pattern(r"(?:[^\W\d]|\b(?:open|we|they|i|you|must|should|will|can|(?:needs?|ha[sd]|have|how) to)[ -])$")

_RAISED = pattern(r"[¹²³⁴-⁹][⁰¹²³⁴-⁹]?")
_TAKES_FOOTNOTE = pattern(r"(?:[a-z]{4}|[.,;”\"%])$")
_TAKES_POWER = pattern(r"(?:met(?:er|re)|mile|inche?|feet|foot|yard|second|sigma|radius)s?$")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def members(name: str) -> list[str]:
    """The names that a range such as `2-4` or `pages 7-8` stands for, or none."""
    ranged = RANGE.fullmatch(name)
    if not ranged or not 0 < int(ranged["last"]) - int(ranged["first"]) <= _LONGEST_RANGE:
        return []
    word = "page " if ranged["page"] else f"{ranged['word']} " if ranged["word"] else ""
    return [f"{word}{number}" for number in range(int(ranged["first"]), int(ranged["last"]) + 1)]


def _is_link(text: str, start: int, end: int) -> bool:
    """`[text](url)`, `[[1]](url)`, `[text][1]` or the definition `[1]: url`."""
    after = text[end : end + 2]
    if after[:1] == "(" or after == "](" or (after[:1] == ":" and text[start - 1 : start] in "\n"):
        return True
    if text[start - 1 : start] != "]":
        return False
    return not any(map(str.isdigit, text[text.rfind("[", max(start - 200, 0), start) + 1 : start]))


def _is_index(text: str, start: int, end: int) -> bool:
    """`a[1]`, `grid[1][2]`, `\\sqrt[3]`, or a list of values such as `x = [1, 2]`."""
    for _ in range(4):
        if text[start - 1 : start] == "]" and (opening := text.rfind("[", max(start - 40, 0), start)) >= 0:
            start = opening
    before = text[max(start - 30, 0) : start]
    if text[end : end + 2].strip()[:1] == "=" or _LIST_VALUE.search(before):
        return True
    if "," in text[start:end] and _NAMED_LIST.search(before):
        return True
    if not before or before[-1].isspace() or not before[-1].isascii():
        return False
    attached = before[-1].isalpha() and (text.endswith("[0]", 0, end) or _GOES_ON.match(text, end) is not None)
    return attached or "\\" in before.rpartition(" ")[2] or _VARIABLE.search(before) is not None


def _spans(lower: str, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """Each name inside a pair of brackets, and whether a word such as `Source:` has announced it."""
    announced = False
    cuts = [(cut.start(), cut.end()) for cut in _SEPARATOR.finditer(lower, start, end)]
    for stop, following in (*cuts, (end, end)):
        if lead := LEAD.match(lower, start, stop):
            start, announced = lead.end(), True
        piece = lower[start:stop].lstrip(_WRAPPING).removeprefix("and ").removeprefix("see ")
        if name := piece.rstrip(_WRAPPING + "."):
            yield stop - len(piece), stop - len(piece) + len(name), announced
        announced = announced or lower[stop] == ":"
        start = following


def _in_brackets(lower: str, start: int, end: int) -> list[Item]:
    """The tags inside one pair of brackets. One with `no_alarm` is a tag only if the source agrees."""
    found, pages, wordy = [], False, False
    for low, high, announced in _spans(lower, start, end):
        name, dagger, file = lower[low:high].partition("†")
        name = file if "." in file else name
        if numbered := NUMBERED.fullmatch(name) or (RANGE.fullmatch(name) if members(name) else None):
            bare = name[0].isdigit()
            pages = bool(numbered["page"]) or (pages and bare)
            yearlike = bare and not pages and name[:2] in ("19", "20") and len(name.partition("-")[0]) == 4
            doubtful = (yearlike or (wordy and bare and not pages) or name == "0") and not (announced or dagger)
            found.append(Item("tag", low, high, f"page {name}" if pages and bare else name, no_alarm=doubtful))
        elif name:
            pages, wordy = False, wordy or not any(map(str.isdigit, name))
            certain = bool(dagger) or name[0] == "^" or (announced and not (found and " " in name))
            found.append(Item("tag", low, high, name, no_alarm=not certain))
    return found


def _is_markup(text: str, start: int, end: int, inside: str) -> bool:
    """A check box, a link, an array index or a list of values."""
    if inside.strip() in ("", "x") or _is_link(text, start, end):
        return True
    if _SAYS_SO.match(inside):
        return False
    return (not inside[0].isalpha() and _VALUES.search(inside) is not None) or _is_index(text, start, end)


def _bracketed(text: str, lower: str) -> Iterator[Item]:
    has_code = "`" in lower or "$$" in lower
    for match in BRACKETS.finditer(_CODE_BLOCK.sub(lambda code: " " * len(code[0]), lower) if has_code else lower):
        if not (match[1] and _is_markup(text, *match.span(), lower[match.start() + 1 : match.end() - 1])):
            yield from _in_brackets(lower, *match.span(match.lastindex or 0))


def _in_prose(lower: str) -> Iterator[Item]:
    """`passage 2`, `documents 1, 3 and 4`."""
    for match in _PROSE.finditer(lower):
        if _AS_VERB.search(lower, max(match.start() - 12, 0), match.start()):
            continue
        yield Item("tag", match.start(), match.end(), f"{match[1]} {match[3]}")
        end = match.end()
        while (more := _PROSE_MORE.match(lower, end)) and (match[2] or _LIST_ENDS.match(lower, more.end())):
            yield Item("tag", *more.span(1), f"{match[1]} {more[1]}")
            end = more.end()


def _raised(lower: str) -> Iterator[Item]:
    """Footnote marks, but not powers."""
    for match in _RAISED.finditer(lower):
        before = lower[max(match.start() - 8, 0) : match.start()]
        if _TAKES_FOOTNOTE.search(before) and not _TAKES_POWER.search(before):
            yield Item("tag", *match.span(), "^" + match[0].translate(_LOWERED))


def find_tags(text: str, lower: str) -> list[Item]:
    """Every tag, with a folded document name as its value. One with `no_alarm` may turn out to be ordinary text."""
    found: list[Item] = []
    if "[" in text or "(" in text or "【" in text or "<sup" in lower:
        found += _bracketed(text, lower)
    if any(map(lower.__contains__, _IN_PROSE)):
        # A doubtful name such as `[as passage 2 says]` gives way to the tag within it.
        certain = {at for item in found if not item.no_alarm for at in range(item.start, item.end)}
        if prose := [item for item in _in_prose(lower) if item.start not in certain]:
            starts = {item.start for item in prose}
            found = [item for item in found if starts.isdisjoint(range(item.start, item.end))] + prose
    if not text.isascii():
        found += _raised(lower)
    return found
