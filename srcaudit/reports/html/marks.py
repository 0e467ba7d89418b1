"""Where a charge stands among the judge's words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srcaudit.model.results import Charge

_CLAIM_JOINT = " — "
"""Stands between a claim's text and its rationale, in a charge that holds both."""
_JOINED = re.compile(r"[^\W_]{2}|\d[.,]\d|\w-\w", re.ASCII)


class Mark(NamedTuple):
    """A range of one of the judge's texts."""

    text: int
    start: int
    end: int


def _cuts_a_word(text: str, at: int) -> bool:
    found = (_JOINED.match(text, start) for start in range(max(at - 2, 0), at))
    return any(joined and joined.end() > at for joined in found)


def _places(part: str, text: str) -> Iterator[int]:
    """Where `part` stands whole: `OPS-12` is not in `OPS-123`, nor `2.5%` in `12.5%`."""
    at = text.find(part) if part else -1
    while at >= 0:
        if not _cuts_a_word(text, at) and not _cuts_a_word(text, at + len(part)):
            yield at
        at = text.find(part, at + 1)


def _item_span(charge: Charge) -> tuple[int, int]:
    """The accused item within the charge's text; all of that, where there is no telling."""
    if charge.item_span and 0 <= charge.item_span.start < charge.item_span.end <= len(charge.text):
        return charge.item_span.start, charge.item_span.end
    # An audit that was saved without spans has only the item's words, which are of use if they stand there once.
    places = list(_places(charge.item, charge.text))
    return (places[0], places[0] + len(charge.item)) if len(places) == 1 else (0, len(charge.text))


def _in_claim(charge: Charge, start: int, end: int, words: Sequence[str]) -> Mark | None:
    for number in range(1, len(words), 2):
        stated, reason = words[number].strip(), words[number + 1].strip()
        if charge.text == stated + _CLAIM_JOINT + reason:
            skipped = len(stated) + len(_CLAIM_JOINT)
            if start >= skipped:
                number, start, end = number + 1, start - skipped, end - skipped
            lead = len(words[number]) - len(words[number].lstrip())
            return Mark(number, lead + start, lead + min(end, len(words[number].strip())))
    return None


def _is_sentence(text: str, start: int, end: int) -> bool:
    before, after = text[:start].rstrip(" *"), text[end - 1 : end + 1]
    return (not before or before[-1] in ".!?\n") and (end == len(text) or any(mark in after for mark in ".!?\n"))


def charge_marks(charges: Sequence[Charge], words: Sequence[str]) -> list[Mark | None]:
    """For each charge, its item in `words`: the rationale, and then each claim's text and rationale.

    A charge knows where its item stands in its own clause. Where the judge wrote that very clause more than once, a
    whole sentence is preferred, and then the order of the charges decides. A clause that was decoded from JSON may
    stand nowhere.
    """
    marks: list[Mark | None] = []
    reached = (0, 0)
    for charge in charges:
        start, end = _item_span(charge)
        found = []
        for number, text in enumerate(words):
            for at in _places(charge.text, text):
                taken = Mark(number, at + start, at + end) in marks
                fragment = not _is_sentence(text, at, at + len(charge.text))
                found.append((fragment, taken, (number, at) < reached, number, at))
        if found:
            *_, number, at = min(found)
            reached = number, at
            marks.append(Mark(number, at + start, at + end))
        else:
            marks.append(_in_claim(charge, start, end, words))
    return marks
