"""Whether a keyword settles that an answer is right. In doubt it does not, and a judge reads the answer.

Keywords match whole words, whatever their case, accents, width, dashes and spacing, but no inflected forms. A keyword
decides nothing if the question holds it, or if its clause denies it. The top of the file may set `threshold` (2 to 5)
and `format` (1).
"""

import re
from collections.abc import Sequence

from srcaudit.text.terms import Terms

_REACH = 60
_DENIED_BEFORE = re.compile(
    r"(?i)(?:\b(?:not(?! only| just)|never|no(?! more| later| less| fewer)|neither|nor|cannot|rather than|instead of"
    r"|nicht|kein\w*|pas|non|não)\b|n['’]t\b)(?:(?!\b(?:but|and|sondern|mais|sino|ma|mas)\b)[^.,;:!?\n—–])*$"
    r"|(?:不是|并非|而非)\W?$"
)
"""A negation earlier in the same clause."""
_DENIED_AFTER = re.compile(r"(?i)\W{0,2}(?:(?:is|was) (?:wrong|incorrect|false)\b|では(?:ない|なく|ありません)|じゃな)")


def first_term(terms: Sequence[str], text: str) -> str | None:
    """One of `terms` that stands in `text`."""
    return next((term for term, _, _ in Terms(terms).find(text)), None) if terms else None


def _is_denied(text: str, start: int, end: int) -> bool:
    return bool(_DENIED_BEFORE.search(text, max(start - _REACH, 0), start) or _DENIED_AFTER.match(text, end))


def asserted_keyword(keywords: Sequence[str], answer: str, question: str) -> str | None:
    """One of the keywords that the answer states, without denying it or merely repeating it from the question."""
    telling = [keyword for keyword in keywords if not first_term([keyword], question)]
    return next((term for term, start, end in Terms(telling).find(answer) if not _is_denied(answer, start, end)), None)
