"""Numbers written in the words of German, Spanish, French, Italian and Portuguese."""

from decimal import Decimal

from srcaudit.lang.meanings import read_file
from srcaudit.runtime.patterns import pattern
from srcaudit.text.words import TOKEN, tokens
from srcaudit.values.items import ONE, Item, Quantity
from srcaudit.values.number_words import SMALL_COUNT
from srcaudit.values.suffixes import read_tail, readings

_MARKERS = {
    code: frozenset(read_file(code)["markers"].split()).difference(read_file("en")["markers"].split())
    for code in ("de", "es", "fr", "it", "pt")
}
_SPARSEST = 50
"""A text in a language has one of its markers among so many words. A stray `de` is part of a name."""
_ENGLISH = pattern(r" (?:the|and|of|is|to|was|in) ")
_SAMPLE = 2000
_LONGEST = 8
_FEWEST = 2
"""One is an article as often as a number."""


def _value(words: str, languages: list[str]) -> int | None:
    from text_to_num import text2num

    for language in languages:
        try:
            return int(text2num(words, language))
        except ValueError:
            continue
    return None


def find_foreign_numbers(text: str, lower: str) -> list[Item]:
    """The numbers in words of a text that is not in English."""
    if _ENGLISH.search(lower, 0, _SAMPLE) or len(text) > 50 * _SAMPLE:
        return []
    sample = tokens(lower[:_SAMPLE])
    languages = [code for code, own in _MARKERS.items() if sum(map(own.__contains__, sample)) * _SPARSEST > len(sample)]
    words = [token for token in TOKEN.finditer(lower) if token[0].isalpha()] if languages else []
    found, at = [], 0
    while at < len(words):
        start, last = words[at].start(), at
        if (value := _value(text[start : words[at].end()].lower(), languages)) is not None:
            for further in range(at + 1, min(at + _LONGEST, len(words))):
                if (longer := _value(text[start : words[further].end()].lower(), languages)) and longer > value:
                    value, last = longer, further
            if value >= _FEWEST and not lower[max(start - 2, 0) : start].strip().isdigit():
                tail = read_tail(text, lower, words[last].end(), False)
                quantity = Quantity(readings((Decimal(value),), ONE, tail, None), "", Decimal(value))
                found.append(Item("number", start, tail.end, quantity, no_alarm=value <= SMALL_COUNT))
        at = last + 1
    return found
