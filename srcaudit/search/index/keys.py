"""The keys under which a passage is filed, and those that a mention asks for.

Keys only propose passages; `Query.search` decides. So a collision costs time and nothing else, while a passage that
holds a mention must always be proposed. A key is 32 bits: a word's CRC below 2³¹, or above it a number's sort and
the leading bits of its float32, whose order is kept so that rounding is a range.
"""

import re
import struct
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import filterfalse
from zlib import crc32

from srcaudit.document.citable import CitableNames, family, spellings
from srcaudit.document.document import Document
from srcaudit.document.implied import implied_readings
from srcaudit.document.text_rows import may_have_rows
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.asides import without_asides
from srcaudit.search.match.dates import BEFORE_AN_HOUR, quarter_of
from srcaudit.search.match.field_names import figures_in_names, wanted_figure
from srcaudit.search.match.identifiers import national
from srcaudit.search.match.numbers import Amount
from srcaudit.search.match.quotes import ENDING, WORDS_AT_A_SEAM, pieces
from srcaudit.search.query import Query
from srcaudit.text.words import RUN, tokens
from srcaudit.values.identifiers import decoded
from srcaudit.values.items import ZERO, Clock, Code, Day, Quantity, Reading, Value, moments

_WHOLE, _DECIMAL, _PERCENT = (sort << 29 for sort in (4, 5, 6))
_MATCHING = {_WHOLE: (_WHOLE, _DECIMAL), _DECIMAL: (_DECIMAL, _WHOLE, _PERCENT), _PERCENT: (_PERCENT, _DECIMAL)}
"""The sorts that a number may match, the likeliest first. Without them, `1` would have every 99% read."""
_FLOAT = struct.Struct("<f")
_WRAP = pattern(r"-[ \t]*\r?\n\s*")
_WRAP_AT_A_NUMBER = pattern(r"-(?<=[a-z]-)\s+\d")
_INNER = str.maketrans("", "", "-'*_.")
"""What may or may not stand inside a word."""
_INSIDE_A_WORD = pattern(r"[-'*_.][^ ]")
_OPENING, _SHORT_OPENING = 40, 12
HAS_ROWS, HAS_FIGURES = "@rows", "@figures"
"""The words under which a passage with rows is filed, and one that has figures but no rows."""
MOST_LABELLED = 5000
"""A document of more passages is cited by its id alone."""
_HEX = pattern(r"[0-9a-f]{8,}")
_DIALLED = pattern(r"[0-9][0-9 ()./-]{7,}[0-9]")


def word_key(word: str) -> int:
    """The key of a folded word."""
    return crc32(word.encode()) >> 1


def _sort(reading: Reading) -> int:
    return _PERCENT if reading.unit == "%" else _DECIMAL if reading.step < 1 else _WHOLE


@lru_cache(maxsize=16384)
def number_key(value: Decimal, sort: int) -> int:
    """The key of a magnitude."""
    return int.from_bytes(_FLOAT.pack(min(float(value), 3e38)), "little") >> 2 | sort


def passage_words(lower: str) -> set[str]:
    """Every word by which a literal in this text may be asked for."""
    words = set(tokens(lower))
    if "%" in lower and "/" in lower:
        words.update(tokens(decoded(lower)))
    joined = _WRAP.sub("-", lower) if "\n" in lower else lower
    if "\n" in lower and _WRAP_AT_A_NUMBER.search(lower):
        joined += " " + _WRAP.sub("-", without_asides(lower).replace("*", " "))
    if " n't" in lower:
        joined += " " + lower.replace(" n't", "n't")
    if _INSIDE_A_WORD.search(joined):
        words.update(tokens(" ".join(filterfalse(str.isalpha, joined.split())).translate(_INNER)))
    for word in list(filterfalse(str.isalpha, words)):
        if not word.isdigit():
            words.update(RUN.findall(word))
        if len(word) > 7 and _HEX.fullmatch(word):
            words.add(word[:7])
    return words


def _moment_words(moment: Day | Clock) -> Iterator[str]:
    if isinstance(moment, Clock):
        yield f"@{moment.hour}:{moment.minute}"
        return
    year, month, day, quarter = moment
    yield from (f"@{year}-{month}-{day}", f"@{month}-{day}", f"@{year}-{month}", f"@day{day}")
    yield from (f"@{year}q{quarter_of(moment)}", f"@q{quarter}")


def value_keys(passage: Document) -> set[int]:
    """The keys of a passage's numbers, dates, times, phone numbers and document name."""
    numbers: set[int] = set()
    words = {f"={name}" for name in spellings(passage.parts[0].doc)}
    words |= {f"=={family(word[1:])}" for word in words}
    for item in passage.items:
        value = item.value
        if isinstance(value, Quantity):
            numbers.update([number_key(r.value, _sort(r)) for r in implied_readings(passage, item, value)])
            if len(value.digits) <= 2 and passage.lower.endswith(BEFORE_AN_HOUR, 0, item.start):
                words.add(f"@hour{value.shown:.0f}")
        for moment in moments(item):
            words.update(_moment_words(moment))
            numbers.update([number_key(Decimal(moment.year), _WHOLE)] if isinstance(moment, Day) else [])
    words.update(f"@field{value}" for value in figures_in_names(passage))
    # The middle of a long table has no titles, and so no rows by itself.
    tabled = passage.records.rows or (may_have_rows(passage.text) and any(block.grid for block in passage.blocks))
    words.update([HAS_ROWS] if tabled else [HAS_FIGURES] if passage.items else [])
    if passage.digit_items:
        for run in _DIALLED.findall(passage.lower):
            digits = ""
            for group in re.findall(r"\d+", run):
                digits = national(digits + group)
                words.update([f"+{digits}"] if len(digits) == 9 else [])
    return {*map(word_key, words), *numbers}


def label_keys(whole: Document) -> tuple[set[int], set[int]]:
    """The keys of the labels, pages and naming fields of a whole document, and of their sorts."""
    doc = whole.parts[0].doc
    names = set(CitableNames(whole, [doc], positions=False, others=True).names) - spellings(doc)
    return {word_key(f"#{name}") for name in names}, {word_key(f"##{family(name)}") for name in names}


def _literal_words(lower: str) -> list[list[str]]:
    return [list(dict.fromkeys(words)) for words in (tokens(lower.translate(_INNER)), RUN.findall(lower)) if words]


def word_choices(query: Query) -> list[list[str]]:
    """Sets of words, such that a passage with the mention holds all the words of one."""
    figure = wanted_figure(query.item)
    return _own_words(query.item.value) + ([] if figure is None else [[f"@field{figure}"]])


def _allowing_a_seam(words: list[str]) -> list[list[str]]:
    """All the words, then the first but for two neighbours or the two ends, which a PDF may have glued to others."""
    first = words[:_SHORT_OPENING]
    others = [first[1:-1], *([*first[:at], *first[at + 2 :]] for at in range(len(first) - 1))]
    return [list(dict.fromkeys(choice)) for choice in [words, *others * (len(words) >= WORDS_AT_A_SEAM)]]


def _own_words(value: Value) -> list[list[str]]:
    if isinstance(value, Quantity):
        return [[f"@day{value.shown:.0f}"]] if value.ordinal else []
    if isinstance(value, Code):
        if value.form == "phone":
            return [[f"+{national(value.needle)}"]]
        if value.form == "hash":
            return [[value.needle]] + ([[value.needle[:7]]] if len(value.needle) >= 7 else [])
        if value.form == "url" and not value.needle.isascii():
            return _literal_words(value.needle.partition("/")[0])
        digits = re.sub(r"\D", "", value.needle)
        # `76ers` and `P60s` hold the code without its ending.
        spelt = [*_literal_words(value.needle), *_literal_words(f"{value.needle}s")]
        return spelt + ([[f"+{national(digits)}"]] if len(digits) >= 10 else [])
    if isinstance(value, str):
        lower = " ".join(words for words, _ in pieces(ENDING.sub("…", value)))
        chunks = (chunk.strip(',.;:!?"“”()') for chunk in lower.split())
        whole = [word for chunk in chunks if chunk.isalpha() for word in tokens(chunk)]
        # A long quote may run over many passages, so it is found by its opening.
        return _allowing_a_seam(whole[:_OPENING]) if whole else _literal_words(lower)
    choices = []
    for moment in value:
        if isinstance(moment, Clock):
            choices += [[f"@{moment.hour}:{moment.minute}"], [f"@hour{moment.hour % 12 or 12}"]]
        elif moment.quarter:
            year, quarter = moment.year, moment.quarter
            choices += [[f"@{year}q{quarter}"], [f"@0q{quarter}", str(year)]] if year else [[f"@q{quarter}"]]
        elif moment.year and moment.day:
            choices += [
                [f"@{moment.year}-{moment.month}-{moment.day}"],
                [f"@0-{moment.month}-{moment.day}", str(moment.year)],
            ]
        elif moment.day or moment.year:
            choices.append([f"@{moment.month}-{moment.day}" if moment.day else f"@{moment.year}-{moment.month}"])
        else:
            choices += [[f"@{moment.month}-{day}"] for day in range(32)]
    return choices


def number_ranges(amount: Amount, *, rounding: bool) -> Iterator[tuple[int, int]]:
    """The ranges of keys, ends included, in which a number is filed, or else what only rounds to it."""
    for index, reading in enumerate(amount.quantity.readings):
        low, high = amount.bounds[index] if rounding else (reading.value, reading.value)
        if rounding and low == high:
            continue
        for sort in _MATCHING[_sort(reading)]:
            yield number_key(max(low, ZERO), sort), number_key(high, sort)
        for scale in amount.tabled:
            yield number_key(max(low, ZERO) * scale, _WHOLE), number_key(high * scale, _WHOLE)
