"""Folding text for comparison, with a way back to the original offsets."""

import functools
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter

from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import pattern, unicode_pattern
from srcaudit.text.latex import latex_edits, may_hold_latex
from srcaudit.text.wrapping import soft_breaks

Span = tuple[int, int]
"""A half-open range of a folded text."""

SEPARATOR = "\x1e"
"""Stands between the parts of a source that is searched as one text."""

GROUPING_SPACE = "\u202f"
"""What a no-break or thin space becomes between digits, where it groups them beyond doubt."""

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Scripts in which a word's end cannot be told from a space, as a character class."""

_ORIGINAL_END = itemgetter(2)
_ASCII = bytes(range(128))
_ENTITY = pattern(r"&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[nm]dash|euro|pound|#\d{2,5}|#x[\da-fA-F]{2,4});")
_ESCAPED_WORD = pattern(r"(?<!\S)(?:[^\s\\]*+\\[-_.#&+*!~=@%$])++[^\s\\]*+(?!\S)")
"""A word in which every backslash is one of Markdown's escapes, unlike a Windows path or a LaTeX command."""
_TOKENISED = pattern(r"(?i) @([.,-])@ |-(l|r)[rs]b-")
"""The escapes of WikiText and the Penn Treebank."""
_RAISED_POINT = pattern(r"(?<=\d)·(?=\d)(?!10(?:\^|[⁻⁰¹²³⁴-⁹]))")
"""The decimal point of medical journals, as in `12·7%`."""
_COLOUR = pattern(r"\x1b\[[\d;]{0,20}[mK]")
_GROUPED = pattern(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3}(?!\d))")
_MARKED = pattern(r"[^\W\d_][\u0300-\u036f\u3099\u309a]{1,8}")
_DASHES = "\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d"
_LIGATURES = {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"}
_SPECIAL = dict.fromkeys(_DASHES, "-") | _LIGATURES | {"ʼ": "’", "⁄": "/", "٫": ".", "٬": ",", "٪": "%"}
_KEPT = "…″′´™℠，；ºª"
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ", "ё": "е", "’": "'"}


@functools.cache
def _clean_char(char: str) -> str:
    if char in _SPECIAL:
        return _SPECIAL[char]
    category = unicodedata.category(char)
    if category == "Cf" or "\ufe00" <= char <= "\ufe0f":
        return ""
    if category == "Mn" and "\u0590" <= char <= "\u06ff":  # Hebrew and Arabic vowel marks, which writers may leave out
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(char))
    if "₀" <= char <= "₉":
        return str(unicodedata.digit(char))
    if category == "Cs":
        return "\ufffd"
    # Superscripts and fractions carry a value that NFKC would destroy: 10⁶ is not 106.
    if category == "No" or char in _KEPT or char in "⁻⁺":
        return char
    return unicodedata.normalize("NFKC", char)


@functools.cache
def _to_simplified() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


@functools.cache
def _lower_char(char: str) -> str:
    if "\u3400" <= char <= "\u9fff":
        return _to_simplified()(char)[0]
    low = char.lower()[0]
    base = unicodedata.normalize("NFD", low)[0]
    return _PLAIN_LETTERS.get(low) or (
        base if (base.isascii() and base.isalpha()) or "\u0370" <= base <= "\u03ff" else low
    )


def beyond_ascii(text: str) -> str:
    """The characters of a text that are not ASCII."""
    return text.encode("utf-8", "surrogatepass").translate(None, _ASCII).decode("utf-8", "surrogatepass")


def lowered(text: str) -> str:
    """Lower case without accents, of exactly the same length."""
    if text.isascii():
        return text.lower()
    changes = {char: low for char in set(beyond_ascii(text)) if (low := _lower_char(char)) != char}
    return _replace(text, changes).encode("utf-8", "surrogatepass").lower().decode("utf-8", "surrogatepass")


def lowered_han(text: str) -> str:
    """A pattern or a word list with only its Chinese characters as `lowered` has them."""
    return text if text.isascii() else "".join(_lower_char(char) if is_unspaced(char) else char for char in text)


def _replace(text: str, changes: dict[str, str]) -> str:
    if len(changes) > 24:
        return text.translate(str.maketrans(changes))
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


def _is_tokenised(text: str) -> bool:
    return ("@" in text and "@ " in text) or "RB-" in text or "rb-" in text


class Folded:
    """A text in two forms that share their offsets.

    `text` has one spelling for dashes, spaces, digits and full-width forms, and no invisible marks or LaTeX, but keeps
    its case since `mW` is not `MW`. `lower` is the same in lower case, without accents, in simplified Chinese.
    """

    __slots__ = ("_edits", "_starts", "lower", "original", "text")

    def __init__(self, original: str, *, unwrap: bool = False) -> None:
        """With `unwrap`, a line break within a sentence becomes a space. A model breaks a line only on purpose."""
        self.original = original
        self._edits: list[tuple[int, int, int]] = []  # end here, start and end in the original
        self._starts: list[int] = []
        latex = may_hold_latex(original)
        plain = original.isascii() and not (
            latex or ("&" in original and _ENTITY.search(original)) or "\x1b" in original or _is_tokenised(original)
        )
        breaks = list(soft_breaks(original)) if unwrap and "\n" in original else []
        self.text = original if plain and not breaks else self._clean(original, latex, breaks)
        self.lower = lowered(self.text)

    def _clean(self, original: str, latex: bool, breaks: Iterable[Span]) -> str:
        chars = set(beyond_ascii(original))
        changes = {char: new for char in chars if (new := _clean_char(char)) != char}
        text = _replace(original, {old: new for old, new in changes.items() if len(new) == 1})
        if "·" in chars:
            text = _RAISED_POINT.sub(".", text)
        if not chars.isdisjoint("\xa0\u2009\u202f"):
            cells = list(text)
            for match in _GROUPED.finditer(original):
                cells[match.start()] = GROUPING_SPACE
            text = "".join(cells)
        resized = "".join(sorted(old for old, new in changes.items() if len(new) != 1))
        edits = [(m.start(), m.end(), changes[m[0]]) for m in re.finditer(f"[{resized}]", text)] if resized else []
        edits += [(start, end, " ") for start, end in breaks]
        if any(map(unicodedata.combining, chars)):
            edits += [(m.start(), m.end(), unicodedata.normalize("NFC", m[0])) for m in _MARKED.finditer(text)]
        if "&" in text:
            import html

            edits += [
                (m.start(), m.end(), "".join(map(_clean_char, html.unescape(m[0])))) for m in _ENTITY.finditer(text)
            ]
        if "\x1b" in text:
            edits += [(m.start(), m.end(), "") for m in _COLOUR.finditer(text)]
        if "\\" in text:
            words = _ESCAPED_WORD.finditer(text)
            edits += [(at, at + 1, "") for word in words for at in range(*word.span()) if text[at] == "\\"]
        if latex:
            edits += latex_edits(text)
        if _is_tokenised(text):
            edits += [(*m.span(), m[1] or "()"[m[2] in "rR"]) for m in _TOKENISED.finditer(text)]
        return self._apply(text, sorted(edits)) if edits else text

    def _apply(self, text: str, edits: list[tuple[int, int, str]]) -> str:
        pieces, done, length = [], 0, 0
        for start, end, new in edits:
            if start >= done:
                pieces += [text[done:start], new]
                length += start - done
                self._starts.append(length)
                length += len(new)
                self._edits.append((length, start, end))
                done = end
        return "".join(pieces) + text[done:]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The range of the original that a range of the folded text came from."""
        if not self._edits:
            return start, end
        if (i := bisect_right(self._starts, start) - 1) >= 0:
            stop, before, after = self._edits[i]
            start = before if start < stop else after + start - stop
        if (i := bisect_left(self._starts, end) - 1) >= 0:
            stop, _, after = self._edits[i]
            end = after + max(end - stop, 0)
        return start, end

    def position(self, original: int) -> int:
        """Where an offset of the original lies in the folded text."""
        if (i := bisect_right(self._edits, original, key=_ORIGINAL_END) - 1) < 0:
            return original
        stop, _, after = self._edits[i]
        return stop + original - after

    def positions(self, originals: Iterable[int]) -> Iterable[int]:
        """The same for many offsets."""
        return map(self.position, originals) if self._edits else originals


_UNSPACED = unicode_pattern(f"[{UNSPACED}]")


def is_unspaced(char: str) -> bool:
    """Whether a character belongs to a script that is written without spaces."""
    return char >= "\u0e00" and _UNSPACED.match(char) is not None


@memo
def in_word(char: str) -> bool:
    """Whether a character would continue a word. The empty string, at a text's end, does not."""
    if char < "\x80":
        return char.isalnum()
    return (char.isalpha() or unicodedata.category(char)[0] == "M") and not is_unspaced(char)


def occurrences(text: str, wanted: str, step: int = 0) -> Iterator[int]:
    """Where a text has a string. Each is sought `step` characters after the last one's start.

    By default they may overlap, but not so often that a text of one repeated letter takes quadratic time.
    """
    at = text.find(wanted) if wanted else -1
    while at >= 0:
        yield at
        at = text.find(wanted, at + (step or len(wanted) // 8 or 1))


def blanked(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    """A text of the same length, with some ranges overwritten."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], filler * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]
