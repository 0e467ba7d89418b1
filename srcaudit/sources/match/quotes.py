"""Finding a quote, name or phrase, word for word, in a passage."""

from collections.abc import Iterator

from srcaudit.sources.document.passage import Hit, Passage
from srcaudit.text.fold import in_word, is_unspaced, lowered
from srcaudit.text.patterns import pattern
from srcaudit.text.squash import Squashed, gaps
from srcaudit.text.words import negated

_ELISION = pattern(r"\[ ?(?:\.\.\.|…) ?\]|\.(?: ?\.){2,3}|…|\[[^\[\]]{1,60}\](?!\()")
_RECASED = pattern(r"\[(\w{1,3})\](?=\w)")
ENDING = pattern(r"\b(\w+)\[\w{1,3}\]")
_ENDINGS = ("", "s", "es", "d", "ed", "ing", "e")
_WRAPPED = pattern(r"[^\W\d]-[ \t]*\r?\n\s*$")
_WRAPS = pattern(r"-[ \t]*\r?\n\s*[^\W\d]")
_MEANINGFUL = pattern(r"[%$€£¥₹]|(?<=\d)\.(?=\d)|(?<![\w-])-(?=\d)")
_OMITTED = 300
"""The most characters that an ellipsis may stand for."""
_REPLACED = 40
_MOST_PLACES = 200


def _breaks_agree(squashed: str, one: dict[int, str], other: dict[int, str]) -> bool:
    """A space on one side needs a break on the other, so that `not able` is not `notable`."""
    for at in one.keys() ^ other.keys():
        gap = one.get(at) or other[at]
        digits = squashed[at - 1].isdigit() + squashed[at].isdigit()
        if digits == 2 and not (gap in (",", "\u202f") and squashed[at : at + 3].isdigit() and at + 3 <= len(squashed)):
            return False
        if (
            not digits
            and gap.strip("-'*_.\n\r\t " if "-" in gap else "'*_.")
            and not (is_unspaced(squashed[at]) or is_unspaced(squashed[at - 1]))
        ):
            return False
    return True


def _bounded(lower: str, start: int, end: int) -> bool:
    before, after = lower[start - 1 : start], lower[end : end + 1]
    if in_word(lower[start]):
        if in_word(before) or (before.isspace() and _WRAPPED.search(lower, max(start - 12, 0), start)):
            return False
        if before == "-" and lower.endswith(("non-", "un-"), 0, start):
            return False
        if before in (".", ",") and lower[start].isdigit() and lower[start - 2 : start - 1].isdigit():
            return False
    if not in_word(lower[end - 1]):
        return True
    if after in (".", ",") and lower[end - 1].isdigit() and lower[end + 1 : end + 2].isdigit():
        return False
    return not (in_word(after) or lower.startswith("'t", end) or (after == "-" and _WRAPS.match(lower, end)))


def _places(passage: Passage, words: str) -> Iterator[tuple[int, int]]:
    """Where one unbroken run of words stands."""
    lower, words = passage.lower, words.strip(" \n.,;:!?\"'“”*")
    seen = set()
    at = lower.find(words) if words else -1
    while at >= 0:
        seen.add(at)
        if _bounded(lower, at, at + len(words)):
            yield at, at + len(words)
        at = lower.find(words, at + max(1, len(words) // 8))
    ours = Squashed(words)
    for start, end in passage.squashed.find(ours.text):
        theirs = passage.squashed.spaced[start:end]
        if (
            start in seen
            or not _bounded(lower, start, end)
            or not _breaks_agree(ours.text, gaps(ours.spaced), gaps(theirs))
        ):
            continue
        # The span leaves out a currency or percent sign at its edge, which the quote may hold.
        edged = lower[start - (not words[0].isalnum()) : start] + theirs + lower[end : end + (words[-1] == "%")]
        if _MEANINGFUL.findall(ours.spaced) == _MEANINGFUL.findall(edged):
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


def _chains(passage: Passage, parts: list[tuple[str, int]]) -> Iterator[tuple[int, int]]:
    """Spans in which the parts stand in order and close together, with no negation left out between them."""
    chains: list[tuple[int, int]] = []
    for index, (words, allowed) in enumerate(parts):
        places = sorted(place for place, _ in zip(_places(passage, words), range(_MOST_PLACES), strict=False))
        longer = {
            end: first
            for first, last in chains
            for start, end in places
            if last <= start <= last + allowed and not negated(passage.lower[last:start])
        }
        chains = [(first, end) for end, first in longer.items()] if index else places
        if not chains:
            break
    return iter(chains)


def find_wording(passage: Passage, quote: str) -> Iterator[Hit]:
    """The places of a run of words. Similarity is never enough."""
    found = False
    for start, end in _places(passage, lowered(quote)):
        found = True
        yield Hit(passage, start, end, "exact" if passage.text[start:end] == quote else "normalized")
    # An inserted negation changes what was said, brackets or not.
    if not found and (elisions := _ELISION.findall(quote)) and not negated(" ".join(elisions).lower()):
        # `reject[ed]` stands for the word with any ending.
        for spelling in dict.fromkeys(ENDING.sub(rf"\g<1>{ending}", quote) for ending in _ENDINGS):
            yield from (Hit(passage, start, end, "normalized") for start, end in _chains(passage, pieces(spelling)))
