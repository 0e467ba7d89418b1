"""Tokens, roots, and the words that carry a sentence's content."""

import functools
import re
from collections.abc import Callable
from itertools import filterfalse

import Stemmer

from srcaudit.lang.meanings import words
from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import unicode_pattern
from srcaudit.text.fold import UNSPACED, beyond_ascii, is_unspaced

STOP_WORDS = words("stop")
NEGATIONS = words("negation")

TOKEN = unicode_pattern(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")
"""A run of letters and digits, or one character of an unspaced script."""
RUN = unicode_pattern(rf"\d+|[^\W\d_{UNSPACED}]+|[{UNSPACED}]")
"""The digits, or the letters, within a token."""

_ONLY_ALNUM = bytes(c if chr(c).isalnum() else 32 for c in range(256))
_ONLY_LETTERS = bytes(c if chr(c).isalpha() else 32 for c in range(256))
_NO_CONTEXT = STOP_WORDS | {"00", "000", *"0123456789"}
_PREFIXES = ("int", "und", "ove", "cou", "tra", "sup", "mic", "con", "com")
_PARTICLE = re.compile(r"(?<=[a-z]{3})(?:back|out|over|down)s?$")
_SHORTEST_FORM = 5
"""Two forms of one root begin with the same so many letters."""


def _has_plain_words(text: str) -> bool:
    """Whether all its letters and digits are ASCII, so that tables of bytes can split it."""
    return not TOKEN.search(beyond_ascii(text))


def tokens(text: str) -> list[str]:
    """What `TOKEN` finds, but faster."""
    if text.isascii() or _has_plain_words(text):
        return text.encode("ascii", "replace").translate(_ONLY_ALNUM).decode().split()
    return TOKEN.findall(text)


def letter_words(lower: str) -> list[str]:
    """The tokens without their digits."""
    if lower.isascii() or _has_plain_words(lower):
        return lower.encode("ascii", "replace").translate(_ONLY_LETTERS).decode().split()
    return list(filterfalse(str.isdigit, RUN.findall(lower)))


def context_words(lower: str) -> set[str]:
    """The content words and numbers of a folded text."""
    return set(tokens(lower)) - _NO_CONTEXT


@functools.cache
def stemmer(language: str) -> Callable[[str], str]:
    """The Snowball stemmer of a language, by its code (`de`, `pt-BR`). Without one, words stay as they are."""
    try:
        snowball = Stemmer.Stemmer(re.split("[-_]", language.lower())[0], 0)
    except KeyError:
        return str
    return memo(snowball.stemWord)


stem = stemmer("en")
"""The English stem of a word in lower case, which pairs `logged` with `log` and `closes` with `closing`."""


@memo
def root(word: str) -> str:
    """A stem that also pairs `rollback` with `rolled`."""
    return stem(_PARTICLE.sub("", word) if len(word) > 6 else word)


def roots(lower: str) -> set[str]:
    """The roots of a folded text's words."""
    return set(map(root, letter_words(lower)))


def negated(lower: str) -> bool:
    """Whether a folded text holds a negation."""
    return "n't" in lower or not NEGATIONS.isdisjoint(tokens(lower.replace("not only", "")))


def among(word: str, others: set[str] | frozenset[str]) -> bool:
    """Whether a root, or another form of it, is one of some roots: `resubmit` is among `resubmiss`."""
    if word in others:
        return True
    if len(word) <= _SHORTEST_FORM:
        return False
    # Stems of one family may differ by a letter or two, as those of `employs` and `employees` do.
    if word[:-1] in others or (len(word) - 2 >= _SHORTEST_FORM and word[:-2] in others):
        return True
    beginning = word[:6]
    return word[:3] not in _PREFIXES and any(
        abs(len(word) - len(other)) <= 4 for other in others if other.startswith(beginning)
    )


@memo
def search_stem(word: str) -> str:
    """What finds a word in any inflection. A short stem comes after a space, since it must begin a word."""
    # A stem may end in a letter that some forms lack: `happi` for `happy`, `close` for `closing`.
    base = stem(word)
    while not word.startswith(base):
        base = base[:-1]
    if len(base) > 3 and base[-1] in "eiy":
        base = base[:-1]
    return base if len(base) > 3 or is_unspaced(word[0]) else f" {base}"
