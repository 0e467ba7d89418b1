"""Finding an identifier, whole, in a passage."""

import re
from collections.abc import Iterator

from srcaudit.mentions.items import Code
from srcaudit.sources.passage import Hit, Passage
from srcaudit.text.fold import in_word
from srcaudit.text.patterns import pattern
from srcaudit.text.squash import Squashed, gaps

_HEX_REST = pattern(r"[0-9a-f]*")
_ARXIV = pattern(r"\d{4}\.\d{4,5}")
_ARXIV_VERSION = pattern(r"v\d+")
_PROSE = pattern(r"-[a-z]{4,}(?![a-z]*[\d_]|[a-z]*-\w*\d)")
_SECTION_LEAD = pattern(
    r"(?:§|\b(?:sections?|sec\.?|s\.|clauses?|articles?|art\.?|rules?|regulations?|and|or)|^|\n|:)[\s*#]*$"
)
_URL_GOES_ON = pattern(r"/?[\w%]|[-.=&][\w%]")


def _whole(passage: Passage, start: int, end: int, code: Code) -> bool:
    """Whether nothing on either side continues the identifier."""
    lower, form = passage.lower, code.form
    before, earlier, after, later = (
        lower[start - 1 : start],
        lower[max(start - 2, 0) : max(start - 1, 0)],
        lower[end : end + 1],
        lower[end + 1 : end + 2],
    )
    if before == "v" and form == "version" and not in_word(earlier):
        before = " "
    if after == "v" and _ARXIV.fullmatch(code.needle) and _ARXIV_VERSION.match(lower, end):
        after = " "
    if after == "s" and not in_word(later) and passage.text[start:end].isupper() and passage.text[end] == "s":
        after = " "
    opens, closes = in_word(lower[start]), in_word(lower[end - 1])
    if (opens and in_word(before)) or (closes and in_word(after)):
        return False
    if (before == "_" and in_word(earlier)) or (after == "_" and in_word(later)):
        return False
    if before == "-" and in_word(earlier) and form not in ("version", "section"):
        # `post-COVID-19` holds the code; `edge-fra-03` does not hold `fra-03`.
        if not (passage.text[start - 2].islower() and passage.text[start].isupper()):
            return False
    if after == "-" and in_word(later) and form != "section":
        prose = _PROSE.match(passage.text, end) and (form == "version" or not passage.text[start:end].islower())
        if not prose:
            return False
    if (
        before in (".", ",")
        and earlier.isdigit()
        and lower[start].isdigit()
        and (before == "." or (form == "serial" and len(code.needle) == 3))
    ):
        return False
    if after == "." and later.isdigit() and lower[end - 1].isdigit():
        return False
    if form in ("email", "path", "url") and after == "." and in_word(later) and not passage.text[end + 1].isupper():
        return False
    if form == "email":
        return not (before in (".", "+") and in_word(earlier))
    if form == "url":
        return "/" not in code.needle or not _URL_GOES_ON.match(lower, end)
    if form == "section" and code.needle.isdigit():
        return _SECTION_LEAD.search(lower[max(start - 16, 0) : start]) is not None
    return not (form == "path" and before == "." and in_word(earlier))


def _plain(gap: str) -> str:
    gap = gap.replace("\\_", "_").replace("\\", "/").replace("*", "").replace("`", "").replace("\x1e", "|")
    return "-" if gap and not gap.strip(" \n\r\t-#\u202f") else gap.replace(" ", "")


def _same_gaps(squashed: str, ours: dict[int, str], theirs: dict[int, str], code: Code) -> bool:
    """Dashes and spaces stand for each other, and may be left out where a letter meets a digit."""
    for at in ours.keys() | theirs.keys():
        one, other = _plain(ours.get(at, "")), _plain(theirs.get(at, ""))
        optional = squashed[at - 1].isdigit() != squashed[at].isdigit() or code.form == "term"
        if one != other and not (optional and {one, other} == {"", "-"}):
            return False
        # `a 4` in running text is no `A4`.
        if at == 1 and theirs.get(at, "").isspace() and ours.get(at) != theirs[at]:
            return False
    return True


def national(digits: str) -> str:
    """The end of a phone number, which every way of writing it shares."""
    return digits[-9:]


def _phones(passage: Passage, code: Code) -> Iterator[Hit]:
    lower = passage.lower
    for start, end in passage.squashed.find(national(code.needle)):
        if lower[end : end + 1].isdigit() or end - start > 18 or "\x1e" in lower[start:end]:
            continue
        lead = re.search(r"[+(]?\d[\d ().-]*$|$", lower[max(start - 12, 0) : start])
        written = lead[0] if lead else ""
        theirs, ours = re.sub(r"\D", "", written.replace("(0)", "")).lstrip("0"), code.needle[:-9].lstrip("0")
        # Either side may leave out the country code.
        if theirs.endswith(ours) or ours.endswith(theirs):
            if abs(len(theirs) - len(ours)) <= 3 and (theirs or len(ours) > 1 or not ours):
                yield Hit(passage, start - len(written), end, "normalized")


def find_code(passage: Passage, code: Code, written: str) -> Iterator[Hit]:
    """The places of an identifier, those that are spelt the same first."""
    if code.form == "phone":
        for hit in _phones(passage, code):
            yield hit._replace(match="exact") if passage.text[hit.start : hit.end] == written else hit
        return
    lower, needle = passage.lower, code.needle
    seen = set()
    at = lower.find(needle)
    while at >= 0:
        end = at + len(needle)
        if code.form == "hash" and (rest := _HEX_REST.match(lower, end, end + 128)):
            end = rest.end()
        seen.add(at)
        if _whole(passage, at, end, code):
            yield Hit(passage, at, end, "exact" if passage.text[at:end] == written else "normalized")
        at = lower.find(needle, at + max(1, len(needle) // 8))
    if code.form in ("url", "email", "hash", "serial") or needle[0] == "-":
        return
    squashed = Squashed(needle).text
    if passage.squashed.text.count(squashed) <= len(seen):
        return
    ours = gaps(needle)
    for start, end in passage.squashed.find(squashed):
        if start not in seen and _same_gaps(squashed, ours, gaps(passage.squashed.spaced[start:end]), code):
            if _whole(passage, start, end, code):
                yield Hit(passage, start, end, "normalized")
