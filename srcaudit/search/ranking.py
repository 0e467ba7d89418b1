"""The order of a mention's hits, and whether one could be a coincidence.

The number of hits that chance alone would give grows with the digits of the source. It falls with each word that the
hit's surroundings share with the mention's sentence, and the more for a rare word.
A hit is weak while that number stays above a small limit.
"""

import math
from bisect import bisect, insort
from collections.abc import Callable
from itertools import filterfalse, islice

from srcaudit.document.document import Document, Hit
from srcaudit.document.labels import Label
from srcaudit.document.rows import Cell, Row
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.text.fold import Span, lowered, occurrences
from srcaudit.text.words import context_words, tokens
from srcaudit.values.grammar import word_places
from srcaudit.values.items import Clock, Item, Quantity, days, is_year

CHANCE = "chance could explain it: the value is common, and the words around it differ from those in the output"
WIDE, NEAR = 160, 50
"""Characters on either side of a hit that count as its surroundings, and as its near ones."""

RANKED = 32
"""How many places of one mention are compared word by word."""

_FEW, _RARE = 0.05, 0.02
_CODE = pattern(
    r"\b(?:[a-z]+[-/_]?\d[\w/-]{3,}\d|[a-z]+(?:[-_#][a-z]+[-_]\d\d|[-_#]\d{4})\w*|\d(?:\.?\d){7,})\b|§ ?\d+\.\d+"
)
_LARGE = 20_000
"""A source with more digits tells of the same topics again and again, with their usual words and numbers."""
_MOST_CROWDED = 4
_MOST_FURTHER = 5
_ROUNDED = 5
"""How many more numbers round to a figure than are that figure."""
_FEW_DATES = 6
_PER_DIGIT = (4e-3, 4e-4, 4e-5, 4e-6, 1e-7)
"""How often, for each digit of a source, it holds a given number of one to five or more significant digits."""
_LEAST_DIGITS = 15
"""A source without digits still has numbers in words."""
_NOT_DIGITS = bytes(c for c in range(256) if not 48 <= c <= 57)
_FIRST_WORD, _FURTHER_WORD = 4.5, 2.0
"""The most surprise of a shared word, in nats. Words of one topic travel together, so a further one says less."""
PASSAGE = 800
"""The characters of a usual passage."""
_RARE_NAME, _NO_CODE = 0.001, 5.0
"""The largest share of all passages that a rare name stands in, and the nats by which it says less than a code."""

Frequency = Callable[[str], float]
"""How often a source has a word besides once, for each of its characters."""


def _digits_in(document: Document, span: Span) -> int:
    return len(document.text[span[0] : span[1]].encode("utf-8", "replace").translate(None, _NOT_DIGITS))


def count_digits(document: Document) -> int:
    """The size of a text as chance sees it. Words that are added to a source make no number likelier."""
    return document.recall(_digits_in, (0, len(document.text)))


def _significant(value: Quantity) -> int:
    return len((value.digits or str(value.shown)).replace(",", "").replace(".", "").strip("0"))


def commonness(query: Query, hit: Hit) -> float:
    """Chance hits for each digit of a source. Identifiers and wording have none."""
    value = query.item.value
    if isinstance(value, Quantity):
        if value.year:
            return _PER_DIGIT[1]
        digits, significant = value.digits or str(value.shown), _significant(value)
        rate = _PER_DIGIT[min(max(significant, 1), len(_PER_DIGIT)) - 1]
        # Each zero, a scale word and a unit tell it from more of the other numbers.
        zeros = min(sum(map(str.isdigit, digits)) - significant, 2) if significant else 0
        same_unit = (
            bool(value.readings[0].unit) and not hit.passage.text[hit.start : hit.end].replace(",", "").isdigit()
        )
        rounded = _ROUNDED if hit.match == "rounded" else 1
        return rate * rounded * 0.3 ** (zeros + same_unit) * (0.2 if value.scaled else 1)
    if query.item.kind != "date" or isinstance(value, str):
        return 0
    first = value[0]
    if isinstance(first, Clock):
        return _PER_DIGIT[1 if not first.minute else 2]
    return _PER_DIGIT[3 if all(first[:3]) else 2]


def _surroundings(passage: Document, at: int) -> tuple[str, str]:
    """The wide and the near ones. Those of a cell are its record and its label, whatever the order of the keys."""
    if (cell := passage.records.cell_at(at)) and not cell.is_prose:
        return cell.row.text, f" {cell.title.lower()}"
    low, high = passage.extent(at)
    lower = passage.lower
    return f" {lower[max(at - WIDE, low) : min(at + WIDE, high)]}", lower[max(at - NEAR, low) : min(at + NEAR, high)]


def affinity(query: Query, passage: Document, at: int) -> int:
    """How many words of the mention's sentence stand around a place; those close by count twice."""
    wide, near = passage.recall(_surroundings, at)
    shared = 0
    for root in query.roots:
        if root in wide:
            shared += 2 if root in near else 1
    return shared


def _positions(passage: Document, root: str) -> list[int]:
    return list(occurrences(passage.lower, root))


def shortlist(query: Query, passage: Document, places: list[int]) -> list[int]:
    """Of many places, those beside the rarest words of the mention's sentence."""
    if len(places) <= RANKED:
        return places
    places, kept = sorted(places), dict[int, None]()
    for spots in sorted((passage.recall(_positions, root) for root in sorted(query.roots)), key=len):
        for after in (bisect(places, spot) for spot in spots[: RANKED - len(kept)]):
            kept |= dict.fromkeys(places[max(after - 1, 0) : after + 1])
        if len(kept) >= RANKED:
            break
    return list(kept) or places[:RANKED]


def _surprise(elsewhere: float) -> float:
    """That of finding a word beside a place, in nats, if so large a share of all places has it."""
    return 0 if elsewhere >= 1 else min(-math.log(elsewhere), _FIRST_WORD) if elsewhere > 0 else _FIRST_WORD


def _codes(document: Document, _: None) -> list[str]:
    """The first few that are long enough to name one thing."""
    coded = " ".join(filterfalse(str.isalpha, document.lower.split(" ")))
    return list(dict.fromkeys(_CODE.findall(coded)))[:RANKED]


def _cites(output: Document, hit: Hit) -> bool:
    """Whether an output has the id of a hit's document, or a code that stands in it."""
    passage = hit.passage
    name, extent = passage.part_at(hit.start).doc.lower(), passage.extent(hit.start)
    return any(code in name or passage.lower.find(code, *extent) >= 0 for code in output.recall(_codes, None))


def _capitalised(document: Document, _: None) -> set[str]:
    """Its words that it never writes in lower case."""
    written = set(tokens(document.text))
    return {word for word in written if word.istitle() and word.lower() not in written}


def is_related(hit: Hit, row: Row, output: Document) -> bool:
    """Whether a hit's document is that of a row, has a word of the row's name, or shares a code with the output."""
    passage = hit.passage
    if passage.part_at(hit.start).doc == row.document.part_at(row.cells[0].start).doc or _cites(output, hit):
        return True
    named = [word for holder in row.lineage() for word in context_words(lowered(holder.title))]
    if not named:
        return True
    text = passage.related(hit.start)
    return any(word_places(text, word) for word in named)


def _is_usual(item: Item) -> bool:
    """Whether a value may come with a topic, as a tax limit does. A long figure or a whole date does not."""
    return _significant(item.value) < len(_PER_DIGIT) if isinstance(item.value, Quantity) else not all(item.day[:3])


def _needed(item: Item, rate: float, digits: int) -> float:
    """The surprise that rules chance out among so many digits."""
    crowding = min(digits / _LARGE, _MOST_CROWDED) ** 6 if digits > _LARGE and _is_usual(item) else 1
    return math.log(rate * (digits + _LEAST_DIGITS) * crowding / _FEW) if rate else 0


def _is_tied(query: Query, hit: Hit, rate: float, surprise: float, digits: int, frequency: Frequency) -> bool:
    """Where the output cites a hit's document, or shares a rare name with it, most of the source is of no account."""
    passage, extent = hit.passage, hit.passage.extent(hit.start)
    own = passage.recall(_digits_in, extent)
    if own >= digits or surprise < (needed := _needed(query.item, rate, own)):
        return False
    if _cites(query.document, hit):
        return True
    if digits <= _LARGE or surprise < needed + _NO_CODE:
        return False
    names = (name for name in query.document.recall(_capitalised, None) if passage.text.find(name, *extent) >= 0)
    shares = (share for name in names if 0 <= (share := frequency(lowered(name)) * PASSAGE) < _RARE_NAME)
    return any(surprise >= _needed(query.item, rate, own + int(digits * share)) + _NO_CODE for share in shares)


def weighed(query: Query, hit: Hit, digits: int, frequency: Frequency) -> Hit:
    """The hit, marked weak if chance could explain it among the `digits` of its source."""
    rate = commonness(query, hit)
    if hit.weak_reason or (needed := _needed(query.item, rate, digits)) <= 0:
        return hit
    around, surprises, surprise = hit.passage.recall(_surroundings, hit.start)[0], list[float](), 0.0
    for word, root in zip(query.context, query.roots, strict=True):
        if root in around:
            insort(surprises, _surprise(frequency(word) * 2 * WIDE))
            surprise = surprises[-1] + sum(surprises[-_MOST_FURTHER - 1 : -1]) * _FURTHER_WORD / _FIRST_WORD
            if surprise >= needed:
                return hit
    return hit if _is_tied(query, hit, rate, surprise, digits, frequency) else hit._replace(weak_reason=CHANCE)


def _holders(passage: Document, label: Label) -> set[Span]:
    """The documents with a cell under a label. Each row of a list is a document."""
    return {passage.extent(cells[0].start) for cells in passage.records.column(label).values()}


def is_rare(query: Query, hit: Hit, cell: Cell) -> bool:
    """Whether a value is too unusual to stand by chance in the table of a hit, whatever the words around it."""
    passage, year = hit.passage, is_year(query.item)
    extents = passage.recall(_holders, cell.label)
    if year or any(not all(day[:3]) for day in days(query.item)):
        # Years and days lie close together, so a table that has some has many.
        dates = (
            i for extent in extents for i in passage.items_in(*extent) if i.kind == "date" or (year and is_year(i))
        )
        return not any(islice(dates, _FEW_DATES, None))
    return commonness(query, hit) * (sum(passage.recall(_digits_in, e) for e in extents) + _LEAST_DIGITS) <= _RARE
