"""Identifiers: codes, names from programs, paths, addresses and references to sections."""

import re
from collections.abc import Iterator

from srcaudit.lang.meanings import any_of, words
from srcaudit.runtime.patterns import pattern, unicode_pattern
from srcaudit.text.fold import UNSPACED, Folded
from srcaudit.values.items import Code, Form, Item

_ALNUM = rf"[^\W{UNSPACED}²³¹¼-¾⁰-₉]"
TOKEN = unicode_pattern(rf"{_ALNUM}+(?:(?:[-#]|[./](?=[0-9A-Z]{{2}}|[0-9]|[A-Z]-?[0-9])){_ALNUM}+)*")
_PROSE_ENDING = pattern(r"(?:-[a-z]{4,})+$")
_HOUSEHOLD = words("everyday_code")
_HASH = pattern(r"(?=.*[a-f])(?=.*\d)[0-9a-f]{7,128}")
_PHONE = pattern(
    r"(?:\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,14}(?:[ .-]\d{2,8}){0,5}"
    r"|(?:1[ .-])?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}|0\d{2,4} \d{3,4} ?\d{3,4})(?!\w|[.,-]\d)"
)
_STRUCTURED = pattern(
    r"(?P<code>10\.\d{4,9}/[^\s\"<>,;)\]*`\u2014-\U0010ffff]{1,200}(?<![.:])|(?:[0-9a-f]{2}:){5}[0-9a-f]{2}\b"
    r"|\d\d?:\d\d-[a-z]{2,4}-\d{3,6}(?:-[a-z]{2,4}\b)*"
    r"|\d{1,4} (?:f\. ?(?:supp\. ?)?(?:\d{1,2}(?:d|th))?|u\.s\.|s\. ?ct\.|[a-z]{1,3}\.(?:[a-z]\.)?\dd) \d{1,4}\b"
    r"|(?!(?=(?:\d+-){0,2}\d(?!\d))(?:(?:0|[1-9]\d?)-){2}(?:0|[1-9]\d?)(?![\w/-]))"  # a record such as 7-5-2 is numbers
    r"\d+(?:[-/]\d+){2,}(?:[-/][a-z\d]+)*\b|0\d+[-/]\d+\b|\d+[-/]0\d\d+(?:[-/][a-z\d]+)*\b|(?:19|20)\d\d-\d{5,}\b)"
    r"|(?P<version>\d\d[01]\d\.\d{4,5}(?=v\d)|\d+(?:\.\d+){2,}(?:-(?:rc|alpha|beta)\.?\d*)?)"
)
_ROMAN_SECTION = pattern(r"\b(?:Article|Section) ([IVXL]{2,7})\b")
_PLAN = pattern(r"\d{3} ?\([a-z]\)(?:\(\d\))?")
_IBAN = pattern(r"[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?\b(?<!\D\D)")
_SECTION = pattern(r"\d+[a-z]?(?:\.\d+)*(?:\([a-z\d]{1,4}\))*(?![\da-z%]|[,:.]\d|-\d\d-)")
_SECTION_WORDS = words("section")
_VERSION_WORDS = words("version")
LABELS = _SECTION_WORDS | _VERSION_WORDS

_EXTENSIONS, _DOMAINS = any_of("file_ending"), any_of("host_ending")
_TRIGGER = pattern(
    r"[_@`./\\($A-Z-](?:(?<=[_@`\\])|(?<=[./$])[A-Za-z/~]|(?<=\w\()\)|(?<=[a-z][A-Z])|(?<=[a-z]-)[a-z]+-|(?<=[\s(]-)-[a-z]|(?<=^-)-[a-z])"
)
_BREAKS = r"\s\u3000-\u303f，；…—"
# Unspaced script ends a word, unless it is a whole segment of a URL: `/wiki/水門`.
_CHUNK_END = unicode_pattern(rf"(?:[^{_BREAKS}{UNSPACED}]++|(?<=://\S{{1,300}}[/=_#])[{UNSPACED}]++)*+")
_CHUNK_START = unicode_pattern(rf"(?r)[^{_BREAKS}{UNSPACED}]*")
_LONGEST = 2000
_NAMED = unicode_pattern(
    rf"""(?xa)
    (?P<url>(?:[a-z]{{2,8}}://|\bwww\.)[^\s<>"`*|\[\]“”]+)
    |(?<![\w.+-])(?P<email>\w[\w.+-]*+@\w[\w-]*+(?:\.\w[\w-]*+)+)
    |(?<![\w.-])(?P<url>(?:\w[\w-]*+\.)+{_DOMAINS}\b(?![.-]\w|\()(?::\d+)?(?:/[^\s<>"`*|\[\]“”]*)?)
    |(?<![\w./\\<-])(?P<path>(?:[A-Za-z]:\\|~/|\.{{1,2}}/|/(?=[\w.-]++/\w))[\w.-]++(?:[/\\][\w.-]++)*+
        |(?:[\w.-]++[/\\])*\w[\w-]*+(?:\.[\w-]++)*?\.{_EXTENSIONS}\b(?![.-]\w|\())
    |(?<![\w-])(?P<flag>--[a-z][a-z\d]*+(?:-[a-z\d]++)*+)
    |(?<![\w.@-])(?P<name>\$?[A-Za-z_](?:\w|\\_)*+(?:(?:\.|::)[A-Za-z_]\w*+)*+(?:\(\))?)(?!-\w)
    |(?<![\w-])(?P<slug>[a-z]++(?:-[a-z]++){{2,}}+)(?![\w-])
    """,
)
_SLUG_HEADS = words("service_head")
_CAMEL = pattern(r"[a-z]{2,}(?:[A-Z][a-z]{2,})+|(?:[A-Z][a-z]+){3,}|(?:[A-Z][a-z]+)+(?:Error|Exception|Warning)")
_INLINE_CODE = pattern(r"`([A-Za-z@][\w.:/-]{1,120})`")
_SCHEME = pattern(r"^(?:[a-z]+://)?(?:www\.)?(?:(?:dx\.)?doi\.org/|arxiv\.org/(?:abs|pdf)/)?")


_ESCAPES = pattern(r"(?:%(?!2f|3f|23|26)[0-9a-f]{2})+")
_VARIABLE = pattern(r"[^\W\d_]_[^\W_]{1,3}")
"""A symbol with a subscript, which an output may well choose for itself."""


def decoded(lower: str) -> str:
    """A folded text with its percent-encoding undone, but for the marks that divide a URL."""
    return _ESCAPES.sub(lambda m: Folded(bytes.fromhex(m[0].replace("%", "")).decode(errors="replace")).lower, lower)


def _item(lower: str, start: int, end: int, form: Form, skip: int = 0, no_alarm: bool = False) -> Item:
    return Item("identifier", start, end, Code(lower[start + skip : end], form), no_alarm)


def read_code(text: str, lower: str, start: int) -> Item:
    """The token at `start`, which mixes letters and digits."""
    if (match := _STRUCTURED.match(lower, start)) and ":" in match[0]:
        return _item(lower, start, match.end(), "code")
    token = _IBAN.match(text, start) or TOKEN.match(text, start)
    word = token[0] if token else text[start]
    if len(word) < 100 and not word.islower() and (ending := _PROSE_ENDING.search(word)):
        word = word[: ending.start()] if any(map(str.isdigit, word[: ending.start()])) else word
    end = start + len(word)
    if len(word) > 2 and word[-1] == "s":  # perhaps a plural, as in `P60s`
        coded = word[-2].isdigit() and word[:-1].isupper()
        end -= coded or (word[0].isdigit() and word[-2].isalpha() and len(word) == 5)
    if word[0] in "vV" and word[1:2].isdigit() and "." in word:
        return _item(lower, start, end, "version", skip=1)
    form: Form = "hash" if _HASH.fullmatch(lower, start, min(end, start + 129)) else "code"
    everyday = lower[start:end].partition("/")[0] in _HOUSEHOLD or _VARIABLE.fullmatch(word) is not None
    return _item(lower, start, end, form, no_alarm=everyday)


def read_structured(text: str, lower: str, at: int, floor: int) -> Item | None:
    """A phone number, version, DOI, law report or other identifier that begins with a digit."""
    start = at - (at > floor and text[at - 1] in "(+")
    match = _PHONE.match(text, start) or _PHONE.match(text, at)
    if match and len(digits := re.sub(r"\D", "", match[0].replace("(0)", ""))) >= 9:
        return Item("identifier", match.start(), match.end(), Code(digits, "phone"))
    if not (match := _STRUCTURED.match(lower, at)):
        return None
    if match["code"] and (token := TOKEN.match(text, at)) and token.end() > match.end():
        return read_code(text, lower, at)
    return _item(lower, at, match.end(), "code" if match["code"] else "version")


def read_plan(lower: str, at: int) -> Item | None:
    """A section that has become a name, such as `401(k)`, which is written `401k` too."""
    match = _PLAN.match(lower, at)
    return Item("identifier", at, match.end(), Code(re.sub(r"\W", "", match[0]))) if match else None


def read_labelled(lower: str, at: int, label: str, start: int) -> Item | None:
    """`Section 14(b)` or `version 3.10`, whose digits are a name and no amount."""
    match = _SECTION.match(lower, at)
    if match and label in _SECTION_WORDS:
        return Item("identifier", start, match.end(), Code(match[0], "section"))
    if match and "." in match[0]:
        return _item(lower, at, match.end(), "version")
    return None


def _from_name(text: str, lower: str, start: int, end: int) -> Item | None:
    word = text[start:end].replace("\\_", "_")
    if word[0] == "_" == word[-1] and word[:2] != "__":  # Markdown emphasis
        start, end, word = start + 1, end - 1, word[1:-1]
    bare = word.removesuffix("()").lstrip("$")
    parts = bare.replace("::", ".").split(".")
    dotted = len(parts) > 1 and min(map(len, parts)) > 1
    sure = "_" in bare.strip("_") or word.endswith("()") or (word[:1] == "$" and bare.isupper() and len(bare) > 5)
    sure = sure or "::" in bare or (dotted and len(parts) > 2) or any(_CAMEL.fullmatch(part) for part in parts)
    if (not sure and not (dotted and bare.islower())) or bare.endswith("Xiv"):
        return None
    doubtful = not sure or bool(_VARIABLE.fullmatch(word))
    return Item("identifier", start, end, Code(bare.lower(), "name"), doubtful)


def _from_match(text: str, lower: str, match: re.Match[str]) -> Item | None:
    start, end = match.span()
    if match["name"]:
        return _from_name(text, lower, start, end)
    if match["slug"]:
        head = match[0].partition("-")[0]
        coined = len(head) > 1 and not set(head) & set("aeiouy")
        return _item(lower, start, end, "code", no_alarm=not coined) if coined or head in _SLUG_HEADS else None
    word = match[0].rstrip(".,;:!?'’_")
    while word.endswith(")") and word.count(")") > word.count("("):
        word = word[:-1].rstrip(".,;:!?'’_")
    end = start + len(word)
    if match["url"]:
        needle = _SCHEME.sub("", decoded(lower[start:end])).rstrip("/")
        if "arxiv.org/" in word:
            return Item("identifier", start, end, Code(re.sub(r"(?:v\d+)?(?:\.pdf)?$", "", needle), "version"))
        return Item("identifier", start, end, Code(needle, "url")) if needle else None
    if match["path"]:
        needle = word.lower().lstrip("~./")
        return Item("identifier", start, end, Code(needle, "path"), no_alarm=len(word) < 5) if needle else None
    return _item(lower, start, end, "email" if match["email"] else "code")


def find_named(text: str, lower: str) -> Iterator[Item]:
    """Identifiers that need hold no digit. The costly pattern runs only on words with a telling character."""
    if "rticle " in text or "ection " in text:
        yield from (Item("identifier", *m.span(), Code(m[1].lower(), "section")) for m in _ROMAN_SECTION.finditer(text))
    position = 0
    while trigger := _TRIGGER.search(text, position):
        at = trigger.start()
        if text[at] == "`" and (code := _INLINE_CODE.match(text, at)):
            start, end = code.span(1)
            match = _NAMED.fullmatch(text, start, end)
            item = _from_match(text, lower, match) if match else None
            if item:
                item.no_alarm = False
            plain_word = code[1].isalpha() and code[1][1:] in (code[1][1:].lower(), code[1][1:].upper())
            yield item or _item(lower, start, end, "name", no_alarm=plain_word)
            position = code.end()
            continue
        if text[at] == "." and text[at - 2 : at - 1] in " .(" and text[at + 2 : at + 3] == ".":
            position = at + 3  # a.m. or U.S.
            continue
        before, after = _CHUNK_START.match(text, position, at), _CHUNK_END.match(text, at)
        start, end = before.start() if before else at, after.end() if after else at
        position = max(end, at + 1)
        if end - start <= _LONGEST:
            for match in _NAMED.finditer(text, start, end):
                if item := _from_match(text, lower, match):
                    yield item
