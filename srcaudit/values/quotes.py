"""Quotations, in any marks or as a block quote."""

import re
from collections.abc import Iterator

from srcaudit.lang.meanings import saying
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import in_word, is_unspaced
from srcaudit.text.words import RUN
from srcaudit.values.items import Item

_CLOSERS = {'"': '"”', "“": '”"', "”": "”", "„": '“”"', "‘": "’'", "'": "'’"}
_CLOSERS |= {"«": "»", "»": "«", "「": "」", "『": "』", "‹": "›"}
_OPENER = pattern("""["“”„«»「『‘'‹](?<![A-Za-z0-9]['"])""")
_CLOSER = {mark: pattern(f"[{closers}\n]") for mark, closers in _CLOSERS.items()}
_ELISION = pattern(r"(?i)(?:\d\ds?|tis|twas|em|til|cause|n)\b(?![,.]?\d)")
_NEXT_PARAGRAPHS = pattern(r'(?:\n\n["“]?[^\W\d][^"“”\n]*+){1,50}+(?<![\s\d])(?=["”](?!\w))')
"""The rest of a quotation of several paragraphs, each of which may open with a mark of its own."""
_FENCE = pattern(r"```.*?(?:```|\Z)|`[^`\n]+`|<[a-z]+ [^<>\n]{1,300}>", re.DOTALL)
_BLOCK = pattern(r"^ {0,3}> ?(.+(?:\n {0,3}> ?(?![-—] ?\w).+)*)", re.MULTILINE)
_CALLOUT = pattern(
    r"""[^\w"“'‘.…\[]*(?:\[!|note|tip|warning|important|caution|caveat|summary|answer)|[^\w\s"“*_\[.…]|\*\*|.*[=≈]""",
    re.IGNORECASE,
)
_OWN_WORDS = pattern(
    r"(?:e\.g\.|for example|for instance|something like|akin to|(?:could|might|can|to) (?:say|ask|type|write)"
    r"|(?:the|your) (?:question|query|prompt)(?: of| is)?|answer(?: is| would be)?|[?][\"”] is)[\s,:]*$"
)
_KEY = pattern(r'[{,]\s*"[^"\n]{1,80}"\s*:')
_ATTRIBUTION = saying("attribution")
_FEW_WORDS, _TERM_WORDS = 3, 4
_INNER = pattern(r'(?<=[\s(])\\?"(?=\w)[^"\n]{1,60}?(?<=\S)\\?"|“[^“”\n]{1,60}”')
"""A quotation within a quotation."""


def _is_introduced(text: str, start: int) -> bool:
    return text[start - 1] == "“" or text[max(start - 4, 0) : start - 1].rstrip()[-1:] in ":,"


def _closes(text: str, at: int, mark: str) -> bool:
    """Whether the next mark on the line ends a quotation, and opens none."""
    closer = _CLOSER[mark].search(text, at)
    if not closer or closer[0] == "\n":
        return False
    return not in_word(text[closer.end() : closer.end() + 1]) and "“" not in text[at : closer.start()]


def quoted_spans(text: str) -> Iterator[tuple[int, int]]:
    """The insides of paired quotation marks. Apostrophes and inch marks open nothing."""
    position, exhausted = 0, dict.fromkeys(_CLOSERS, 0)
    while opener := _OPENER.search(text, position):
        mark, start = opener[0], opener.end()
        position = start
        single = mark in "'‘"
        if start < exhausted[mark] or (
            mark in "\"'‘»”" and (text[start : start + 1].isspace() or in_word(text[start - 2 : start - 1]))
        ):
            continue
        if single and _ELISION.match(text, start):
            continue
        at, limit = start, len(text)
        while closer := _CLOSER[mark].search(text, at, limit):
            end, at = closer.span()
            inner = None if single else _INNER.search(text, position, min(at + 62, limit))
            if inner and inner.start() <= end and closer[0] != "\n" and _closes(text, inner.end(), mark):
                position = at = inner.end()
            elif closer[0] == "\n":
                if not single and _is_introduced(text, start) and (more := _NEXT_PARAGRAPHS.match(text, end)):
                    at = more.end()
                elif single or text[at : at + 1] in "\n-*|#" or text[at : at + 1].isdigit():
                    limit = end
                    break
            elif not single or not (in_word(text[at : at + 1]) or text[end - 1].isspace()):
                yield start, end
                position, limit = at, 0
                break
        exhausted[mark] = limit


def _length(quote: str) -> float:
    """Its words, counting two characters of an unspaced script as one."""
    return sum(0.5 if is_unspaced(word[0]) else 1 for word in RUN.findall(quote.replace("'", "").replace("’", "")))


def _quote(text: str, start: int, end: int, no_alarm: bool) -> Item | None:
    inside = text[start:end]
    quote = inside.strip()
    start += inside.index(quote)
    if not any(map(str.isalpha, quote)) or (
        " " not in quote and any(c.isdigit() or c in "_/@" for c in quote) and quote.isascii()
    ):
        return None
    return Item("quote", start, start + len(quote), quote, no_alarm or _length(quote) < _FEW_WORDS)


def _is_attributed(text: str, lower: str, start: int, end: int) -> bool:
    introduced = _is_introduced(text, start) or not lower[: start - 1].strip() or not text[start:end].isascii()
    return introduced or _ATTRIBUTION.search(lower, max(start - 80, 0), end + 30) is not None


def find_quotes(text: str, lower: str) -> list[Item]:
    """The quotations of an output. A word or two, an example and a restated question raise no alarm."""
    marked_up = not text.isascii() or '"' in text or text.count("'") > 1
    spans = list(quoted_spans(text)) if marked_up else []
    if not spans and ">" not in text:
        return []
    code = [match.span() for match in _FENCE.finditer(text)] if "`" in text or "<" in text else []
    structured = "{" in text and _KEY.search(text) is not None
    found, inside = [], 0
    for start, end in spans:
        while inside < len(code) and code[inside][1] <= start:
            inside += 1
        lead = lower[max(start - 30, 0) : start - 1]
        if (inside < len(code) and code[inside][0] < start) or (structured and lead.rstrip()[-1:] in "{[,:"):
            continue
        # A few words in quotation marks are a term, unless somebody is said to have used them.
        titled = all(word[0].isupper() for word in text[start:end].split() if len(word) > 3)
        term = _length(text[start:end]) < _TERM_WORDS + 2 * titled and not _is_attributed(text, lower, start, end)
        found.append(_quote(text, start, end, term or _OWN_WORDS.search(lead) is not None))
    marked = {start for start, _ in spans}
    for block in _BLOCK.finditer(text) if ">" in text else ():
        start, end = block.span(1)
        if marked.isdisjoint(range(start, start + 4)) and not _CALLOUT.match(block[1]):
            introduced = text[max(block.start() - 8, 0) : block.start()].rstrip().rstrip("*").endswith(":")
            found.append(_quote(text, start, end, not introduced and block.start() > 0))
    return [item for item in found if item]
