"""Finding an identifier, whole, in a passage."""

import re
from collections.abc import Iterator

from srcaudit.document.document import Document, Hit
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.urls import find_encoded_url
from srcaudit.text.fold import in_word, is_unspaced, occurrences
from srcaudit.text.squash import Squashed, gaps
from srcaudit.values.items import Code, Form

_HEX_REST = pattern(r"[0-9a-f]*")
_ARXIV = pattern(r"\d{4}\.\d{4,5}")
_ARXIV_VERSION = pattern(r"v\d+")
_PRIVATE = pattern(r"\w*[a-z\d][(= ]")
_PROSE = pattern(r"-[a-z]{4,}(?![a-z]*[\d_]|[a-z]*-\w*\d)")
_SECTION_LEAD = pattern(
    r"(?:§|\b(?:sections?|sec\.?|s\.|clauses?|articles?|art\.?|rules?|regulations?|u\.?s\.?c\.?|c\.?f\.?r\.?|and|or)|^|\n|:)[\s*#]*$"
)
_REST_OF_A_KEY = pattern(r'(?:_[a-z]+)+"?:')
"""The key `pm10_limit` is of PM10."""
_URL_GOES_ON = pattern(r"/?[\w%]|[-.=&][\w%]")


def _starts_here(passage: Document, start: int, form: Form) -> bool:
    """Whether nothing before it is part of the identifier."""
    lower, text = passage.lower, passage.text
    before, joined = lower[start - 1 : start], start > 1 and in_word(lower[start - 2])
    if in_word(before):
        return not in_word(lower[start]) or (before == "v" and form == "version" and not joined)
    if not joined:  # one underscore is part of a name, unless another closes it as emphasis
        return before != "_" or form != "name" or not _PRIVATE.match(lower, start)
    if before == "-":  # `post-COVID-19` holds the code; `edge-fra-03` does not hold `fra-03`
        return form in ("version", "section") or (text[start - 2].islower() and text[start].isupper())
    if before == ".":
        return form not in ("email", "path") and not (lower[start - 2].isdigit() and lower[start].isdigit())
    return before != "_" and (before != "+" or form != "email")


def _ends_here(passage: Document, start: int, end: int, code: Code) -> bool:
    """Whether nothing after it is part of the identifier."""
    lower, text, form = passage.lower, passage.text, code.form
    after, joined = text[end : end + 1], in_word(lower[end + 1 : end + 2])
    if form == "url" and "/" in code.needle and _URL_GOES_ON.match(lower, end):
        return is_unspaced(after) and not is_unspaced(lower[end - 1])
    if in_word(after) and in_word(lower[end - 1]):
        coded = text[start:end].isupper() or lower[start].isdigit() > lower[end - 1].isdigit()
        plural = after == "s" and coded and not joined
        return plural or bool(_ARXIV.fullmatch(code.needle) and _ARXIV_VERSION.match(lower, end))
    if not joined:
        return True
    if after == "-":
        prose = _PROSE.match(text, end) and (form == "version" or not text[start:end].islower())
        return form == "section" or bool(prose)
    if after == ".":
        if form in ("email", "path", "url"):
            return text[end + 1].isupper()
        return not (lower[end - 1].isdigit() and lower[end + 1].isdigit())
    return after != "_" or (form == "code" and _REST_OF_A_KEY.match(lower, end) is not None)


def _whole(passage: Document, start: int, end: int, code: Code) -> bool:
    """Whether a span is all of an identifier. A section's bare number needs its label."""
    bare = code.form == "section" and code.needle.isdigit()
    if bare and not _SECTION_LEAD.search(passage.lower[max(start - 16, 0) : start]):
        return False
    return _starts_here(passage, start, code.form) and _ends_here(passage, start, end, code)


def _plain(gap: str) -> str:
    gap = gap.replace("\\_", "_").replace("\\", "/").replace("*", "").replace("`", "").replace("\x1e", "|")
    return "-" if gap and not gap.strip(" \n\r\t-#\u202f") else gap.replace(" ", "")


def _same_gaps(squashed: str, ours: dict[int, str], theirs: dict[int, str], code: Code) -> bool:
    """Dashes and spaces stand for each other, and may be left out where a letter meets a digit."""
    if code.form == "citation":  # brackets and full stops are a matter of style
        return all(not squashed[at - 1 : at + 1].isdigit() for at in ours.keys() ^ theirs.keys())
    # An ISBN or an account number is written in groups or as one run.
    grouped = sum(map(str.isdigit, squashed)) >= 10 and not (ours and theirs)
    for at in ours.keys() | theirs.keys():
        one, other = _plain(ours.get(at, "")), _plain(theirs.get(at, ""))
        other = "-" if not one and other in ("(", ")(") and code.form == "code" else other
        other, one = (gap.strip("_") if len(squashed) <= 4 and squashed[at].isdigit() else gap for gap in (other, one))
        optional = squashed[at - 1].isdigit() != squashed[at].isdigit() or code.form == "term" or grouped
        if one != other and not (optional and {one, other} == {"", "-"}):
            return False
        # `a 4` in running text is no `A4`.
        if at == 1 and theirs.get(at, "").isspace() and ours.get(at) != theirs[at]:
            return False
    return True


def national(digits: str) -> str:
    """The end of a phone number, which every way of writing it shares."""
    return digits[-9:]


def _phones(passage: Document, code: Code) -> Iterator[Hit]:
    lower = passage.lower
    for start, end in passage.squashed.find(national(code.needle)):
        if lower[end : end + 1].isdigit() or end - start > 18 or "\x1e" in lower[start:end]:
            continue
        lead = re.search(r"[+(]?\d[\d ().-]*$|$", lower[max(start - 12, 0) : start])
        written = re.sub(r"^\d{4,} +", "", lead[0]) if lead else ""  # less a postcode
        theirs, ours = re.sub(r"\D", "", written.replace("(0)", "")).lstrip("0"), code.needle[:-9].lstrip("0")
        # Either side may leave out the country code.
        shorter, longer = sorted((theirs, ours), key=len)
        if longer.endswith(shorter) and len(longer) - len(shorter) <= 3 and (theirs or len(ours) != 1):
            yield Hit(passage, start - len(written), end, "normalized")


def find_code(passage: Document, code: Code, written: str) -> Iterator[Hit]:
    """The places of an identifier, those that are spelt the same first."""
    if code.form == "phone":
        for hit in _phones(passage, code):
            yield hit._replace(match="exact") if passage.text[hit.start : hit.end] == written else hit
        return
    lower, needle = passage.lower, code.needle
    seen = set()
    for at in occurrences(lower, needle):
        end = at + len(needle)
        if code.form == "hash" and (rest := _HEX_REST.match(lower, end, end + 128)):
            end = rest.end()
        seen.add(at)
        if _whole(passage, at, end, code):
            yield Hit(passage, at, end, "exact" if passage.text[at:end] == written else "normalized")
    if code.form == "url" and "/" in needle and ("%" in lower or not needle.isascii()):
        yield from (h for h in find_encoded_url(passage, needle) if _starts_here(passage, h.start, "url"))
    if code.form in ("url", "email", "hash") or needle[0] == "-":
        return
    squashed = Squashed(needle).text
    if passage.squashed.text.count(squashed) <= len(seen):
        return
    ours = gaps(needle)
    for start, end in passage.squashed.find(squashed):
        theirs = gaps(passage.squashed.spaced[start:end])
        if start not in seen and _same_gaps(squashed, ours, theirs, code) and _whole(passage, start, end, code):
            yield Hit(passage, start, end, "normalized")
