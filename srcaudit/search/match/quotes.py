"""Finding a quote, name or phrase, word for word, in a passage."""

import functools
import re
from collections.abc import Iterator
from itertools import filterfalse, islice
from typing import NamedTuple

from srcaudit.document.document import Document, Hit
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.asides import asides, without_asides
from srcaudit.search.match.symbols import cuts_off_a_sign, symbols_agree
from srcaudit.text.fold import in_word, is_unspaced, lowered, occurrences
from srcaudit.text.squash import Squashed, gaps
from srcaudit.text.words import letter_words, negated

_ELISION = pattern(r"\[ ?(?:\.\.\.|…) ?\]|\.(?: ?\.){2,3}|…|\[[^\[\]]{1,60}\](?!\()")
_RECASED = pattern(r"\[(\w{1,3})\](?=\w)")
ENDING = pattern(r"\b(\w+)\[\w{1,3}\]")
_ENDINGS = ("", "s", "es", "d", "ed", "ing", "e")
_WRAPPED = pattern(r"[^\W\d]-[ \t]*\r?\n\s*$")
_WRAPS = pattern(r"-[ \t]*\r?\n\s*[^\W\d]")
_SPEAKER = pattern(r"\n(?:\[[\d:]+\] )?[^\W\d][\w.'-]*(?: [\w.'-]+){0,2}: |\x1e (?:speaker|role|author): ")
_SEAM = pattern(r"(?:(?<=[a-z]{3})|(?<=\d))[A-Z][a-z]{2}|(?<=[A-Z\d][A-Z])[a-z]{4}")
_WORD_RUN_ON = pattern(r"(?<=[a-z]{3})(?!less)[a-z]{7}")
"""Too long to be an ending of the word before it."""
_OMITTED = 300
"""The most characters that an ellipsis may stand for."""
_REPLACED = 40
_MOST_PLACES = 200
_FEW_WORDS, _LONG, WORDS_AT_A_SEAM = 3, 6, 5


class _Bare(NamedTuple):
    """A passage without its asides."""

    lower: str
    squashed: Squashed


_View = Document | _Bare


def _breaks_agree(squashed: str, one: dict[int, str], other: dict[int, str]) -> bool:
    """A space on one side needs a break on the other, so that `not able` is not `notable`.

    In a long quote, a space more or less is that of a PDF which glued or tore a word, unless it is beside a negation.
    """
    for at in one.keys() ^ other.keys():
        long = len(one) >= _LONG and not squashed.endswith(("not", "no"), 0, at)
        gap = one.get(at) or other[at]
        digits = squashed[at - 1].isdigit() + squashed[at].isdigit()
        if digits == 2 and not (gap in (",", "\u202f") and squashed[at : at + 3].isdigit() and at + 3 <= len(squashed)):
            return False
        contracted = squashed.startswith("nt", at) and "'" in (one.get(at + 1), other.get(at + 1))  # do n't
        unspaced = is_unspaced(squashed[at]) or is_unspaced(squashed[at - 1])
        parted = gap.strip("-'*_.\n\r\t\f " if "-" in gap else "'*_.") and not (long and gap.isspace())
        if parted and not (digits or contracted or unspaced):
            return False
    return True


def _follows_a_wrap(lower: str, start: int) -> bool:
    lead = lower[max(start - 12, 0) : start]
    return "\n" in lead and _WRAPPED.search(lead) is not None


def _opens(lower: str, start: int) -> bool:
    before = lower[start - 1 : start]
    if not in_word(lower[start]):
        return True
    # Text from a PDF runs a figure into the label after it.
    if (in_word(before) and not (before.isdigit() and lower[start].isalpha())) or _follows_a_wrap(lower, start):
        return False
    if before == "-":
        signed = lower[start].isdigit() and lower[start - 2 : start - 1] in (" ", "(")
        return not (signed or lower.endswith(("non-", "un-"), 0, start))
    return not (before in (".", ",") and lower[start].isdigit() and lower[start - 2 : start - 1].isdigit())


def _closes(lower: str, end: int) -> bool:
    after = lower[end : end + 1]
    if not in_word(lower[end - 1]):
        return True
    if after in (".", ",") and lower[end - 1].isdigit() and lower[end + 1 : end + 2].isdigit():
        return False
    return not (in_word(after) or lower.startswith("'t", end) or (after == "-" and _WRAPS.match(lower, end)))


def _bounded(text: str, lower: str, start: int, end: int) -> bool:
    """Whether a span cuts no word or figure in two. Several words may end where a PDF has run two lines together."""
    if lower[start - 1 : start] == " " == lower[end : end + 1] and lower[start - 2 : start - 1].isalpha():
        return True

    def is_seam(at: int, *seams: re.Pattern[str]) -> bool:
        fewest = _FEW_WORDS if text[at - 1 : at].isdigit() else WORDS_AT_A_SEAM
        return any(seam.match(text, at) for seam in seams) and len(lower[start:end].split()) >= fewest

    return (_opens(lower, start) or is_seam(start, _SEAM)) and (
        _closes(lower, end) or is_seam(end, _SEAM, _WORD_RUN_ON)
    )


@functools.lru_cache(maxsize=64)
def _prepared(words: str) -> tuple[str, Squashed]:
    """A run of words in lower case, and squashed. It is sought in the source, the question and the reference."""
    words = lowered(words).strip(" \n.,;:!?\"'“”*")
    return words, Squashed(words)


def _places(passage: Document, view: _View, written: str) -> Iterator[tuple[int, int]]:
    """Where one unbroken run of words stands."""
    lower, (words, ours) = view.lower, _prepared(written)
    seen = set()
    for at in occurrences(lower, words):
        seen.add(at)
        if _bounded(passage.text, lower, at, at + len(words)) and not cuts_off_a_sign(passage.text, at + len(words)):
            yield at, at + len(words)
    theirs = view.squashed
    spaced = theirs.spaced
    if not seen and ours.text not in theirs.text:
        return
    # Most often every place with these letters is one that has been seen.
    if words[:1].isalnum() and spaced == lower and len(list(occurrences(theirs.text, ours.text))) == len(seen):
        return
    for start, end in theirs.find(ours.text):
        if (
            start not in seen
            and _bounded(passage.text, lower, start, end)
            and not (words[-1].isalnum() and cuts_off_a_sign(passage.text, end))
            and _breaks_agree(ours.text, gaps(ours.spaced), gaps(spaced[start:end]))
            and symbols_agree(ours.spaced, spaced, start, end)
        ):
            yield start, end


def pieces(quote: str) -> list[tuple[str, int]]:
    """The folded runs of words between a quote's ellipses and insertions, each with the gap allowed before it."""
    lower = _RECASED.sub(r"\1", lowered(quote))
    found, start, allowed = [], 0, 0
    for match in (*_ELISION.finditer(lower), None):
        words = lower[start : match.start() if match else None]
        if any(map(str.isalnum, words)):
            found.append((words, allowed))
            allowed = 0
        if match:
            start, allowed = match.end(), max(allowed, _REPLACED if any(map(str.isalnum, match[0])) else _OMITTED)
    return found


def _may_be_left_out(between: str) -> bool:
    """An ellipsis may not drop a negation, or join the words of two speakers."""
    return not negated(between) and not _SPEAKER.search(between)


def _chains(passage: Document, view: _View, parts: list[tuple[str, int]]) -> Iterator[tuple[int, int]]:
    """Spans in which the parts stand in order and close together, with no negation left out between them."""
    chains: list[tuple[int, int]] = []
    for index, (words, allowed) in enumerate(parts):
        places = sorted(islice(_places(passage, view, words), _MOST_PLACES))
        longer = {
            end: first
            for first, last in chains
            for start, end in places
            if last <= start <= last + allowed and _may_be_left_out(passage.lower[last:start])
        }
        chains = [(first, end) for end, first in longer.items()] if index else places
        if not chains:
            break
    return iter(chains)


def _spans(passage: Document, view: _View, quote: str) -> Iterator[tuple[int, int]]:
    found = False
    for span in _places(passage, view, quote):
        found = True
        yield span
    # An inserted negation changes what was said, brackets or not.
    if not found and (elisions := _ELISION.findall(quote)) and not negated(" ".join(elisions).lower()):
        # `reject[ed]` stands for the word with any ending.
        for spelling in dict.fromkeys(ENDING.sub(rf"\g<1>{ending}", quote) for ending in _ENDINGS):
            yield from _chains(passage, view, pieces(spelling))


def _may_be_interrupted(passage: Document, quote: str) -> bool:
    """A quick test: the quote has several words, and the passage has the letters of nearly all."""
    if quote.isascii() and quote.replace(" ", "", 1).isalpha():
        return False
    words = letter_words(lowered(_ELISION.sub(" ", quote)))
    if len(words) < _FEW_WORDS:
        return False
    missing = filterfalse(passage.squashed.text.__contains__, words)
    return len(list(islice(missing, 2 + len(words) // 20))) <= 1 + len(words) // 20


def _bare(passage: Document, _: None) -> list[_Bare]:
    """A passage without its asides, if it has any."""
    lower = without_asides(passage.lower)
    return [] if lower == passage.lower else [_Bare(lower, Squashed(lower))]


def find_wording(passage: Document, quote: str) -> Iterator[Hit]:
    """The places of a run of words. Similarity is never enough."""
    found = False
    for start, end in _spans(passage, passage, quote):
        found = True
        yield Hit(passage, start, end, "exact" if passage.text[start:end] == quote else "normalized")
    for bare in passage.recall(_bare, None) if not found and _may_be_interrupted(passage, quote) else ():
        # A quote may keep some of the source's marks, but it may not change them.
        kept = [mark for mark in asides(lowered(quote)) if mark in passage.lower]
        for mark in kept:
            quote = lowered(quote).replace(mark, "*", 1)
        yield from (Hit(passage, *span, "normalized") for span in _spans(passage, bare, quote))
