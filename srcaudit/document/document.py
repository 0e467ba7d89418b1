"""An output, a rationale or a stretch of source as one folded text. Each layer is read once, on first use."""

import functools
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from itertools import accumulate, groupby, repeat
from operator import add, attrgetter, itemgetter, sub
from typing import Any, NamedTuple, TypeVar

from srcaudit.document.blocks import Block, blocks
from srcaudit.document.parts import UNNAMED, Part
from srcaudit.document.records import Records
from srcaudit.document.rows import SHORT_VALUE
from srcaudit.document.scales import header_scales
from srcaudit.document.sentences import clauses, sentence_around
from srcaudit.document.sizes import Sizes
from srcaudit.model.results import Evidence, Match
from srcaudit.runtime.frozen import build, named_tuple
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import SEPARATOR, Folded, Span
from srcaudit.text.squash import Squashed
from srcaudit.values.foreign_numbers import find_foreign_numbers
from srcaudit.values.grammar import read_lone_word, restart, scan_digits, scan_words
from srcaudit.values.items import Item
from srcaudit.values.number_words import find_han_numbers
from srcaudit.values.numbers import BARE, bare

T = TypeVar("T")
Key = TypeVar("Key")

_JOINT = f" {SEPARATOR} "
_MARGIN = 60
_start, _doc, _text, _extent_start = attrgetter("start"), attrgetter("doc"), attrgetter("text"), itemgetter(1)
_part_offset = itemgetter(0)
_LONG_VALUE, _WHOLE_SENTENCE = 24, 380
_CUTS = ((None, "end"), ("start", "both"))
_RANGE_REACH = 16
"""The far end of a range may give this end its unit."""
_WORDS_REACH = 50
_BARE = pattern(BARE)
_MOST_LOCAL_PARSES = 24
_MOST_RECENT = 4096


def _read(text: str, lower: str) -> list[Item]:
    digits = scan_digits(text, lower, 0, len(text), source=True)
    words = scan_words(text, lower, digits, source=True)
    return sorted(digits + words, key=_start) if words else digits


_read_cell = functools.lru_cache(maxsize=1024)(_read)
"""The cells of a column often repeat."""


class Document(Folded):
    """Parts joined into one text. Offsets are those of its folded form.

    The parts may come from several of a source's documents. Each has its `extent`, and nothing in one bears on another.
    """

    def __init__(self, parts: list[Part], scales: tuple[Decimal, ...] | None = None, *, unwrap: bool = True) -> None:
        """`scales` are those of the table headers in the rest of a document that this was cut from."""
        self.parts = parts
        self._texts = [f"{key}: {text}" if key else text for _, _, key, text, _ in parts]
        super().__init__(_JOINT.join(self._texts), unwrap=unwrap)
        self._scales = scales
        self._local_parses = 0
        self._sentences: list[Span] = []
        self._recent: dict[object, Any] = {}
        self._records: Records | None = None

    @classmethod
    def of_text(cls, text: str) -> "Document":
        """A text as it stands, such as an output."""
        return cls([named_tuple(Part, (UNNAMED, None, "", text, 0))], unwrap=False)

    def recall(self, work: Callable[["Document", Key], T], key: Key) -> T:
        """`work(self, key)`, remembered for a while. Records that share a source ask much the same of it."""
        found: T | None = self._recent.get((work, key))
        if found is None:
            if len(self._recent) >= _MOST_RECENT + len(self.text):
                self._recent.clear()
            found = self._recent[work, key] = work(self, key)
        return found

    def forget(self) -> None:
        """Free its rows and facts now. They point at each other, and would be left to the slow cycle collector."""
        self._recent.clear()
        if self._records:
            self._records.forget()
        self._records = None

    @lazy
    def _offsets(self) -> list[int]:
        return list(accumulate(map(add, map(len, self._texts), repeat(len(_JOINT))), initial=0))

    @lazy
    def scales(self) -> tuple[Decimal, ...]:
        """The scales of the table headers here, or in the rest of the document that this was cut from."""
        return header_scales(self.lower) if self._scales is None else self._scales

    @lazy
    def value_spans(self) -> list[tuple[int, int]]:
        """The range of each part's text, without its key."""
        if len(self.parts) == 1 and not self.parts[0].key:
            return [(0, len(self.text))]
        ends = list(map(sub, self._offsets[1:], repeat(len(_JOINT))))
        starts = map(sub, ends, map(len, map(_text, self.parts)))
        return list(zip(self.positions(starts), self.positions(ends), strict=True))

    @lazy
    def extents(self) -> list[tuple[str, int, int]]:
        """The id and range of each of the source's documents."""
        if len(set(map(_doc, self.parts))) == 1:
            return [(self.parts[0].doc, 0, len(self.text))]
        found, first = [], 0
        for doc, run in groupby(self.parts, _doc):
            start, first = self._offsets[first], first + len(list(run))
            found.append((doc, self.position(start), self.position(self._offsets[first] - len(_JOINT))))
        return found

    def extent(self, at: int) -> Span:
        """The range of the source's document that holds an offset."""
        extents = self.extents
        return extents[0 if len(extents) == 1 else bisect_right(extents, at, key=_extent_start) - 1][1:]

    def related(self, at: int, reach: int | None = None) -> str:
        """The text that may bear on the figure at an offset, or that part of it within `reach` characters."""
        low, high = self.extent(at)
        return self.lower[low:high] if reach is None else self.lower[max(at - reach, low) : min(at + reach, high)]

    def _scales_in(self, extent: Span) -> tuple[Decimal, ...]:
        return header_scales(self.lower[slice(*extent)])

    def scales_at(self, at: int) -> tuple[Decimal, ...]:
        """The scales that may apply to a bare figure."""
        own = self._scales is None and self.scales and len(self.extents) > 1
        return self.recall(Document._scales_in, self.extent(at)) if own else self.scales

    @lazy
    def blocks(self) -> list[Block]:
        """Its headings, list items, lines and tables."""
        return [block for span in self.value_spans for block in blocks(self.text, *span)]

    def sentence(self, start: int, end: int) -> Span:
        """The sentence or line that holds a range."""
        known = self._sentences
        if (after := bisect_right(known, (start, len(self.text)))) and end <= known[after - 1][1]:
            return known[after - 1]
        floor = known[after - 1][1] if after else 0
        low, high = found = sentence_around(self.text, start, end, floor if floor <= start else 0)
        # A long range may cover two sentences, and a long sentence is cut off around the range.
        if end - start < _LONG_VALUE and high - low < _WHOLE_SENTENCE:
            known.insert(after, found)
        return found

    def _clauses(self, sentence: Span) -> list[Span]:
        return clauses(self.lower, *sentence)

    def clauses(self, sentence: Span) -> list[Span]:
        """The clauses of a sentence."""
        return self.recall(Document._clauses, sentence)

    @property
    def records(self) -> Records:
        """Its rows and cells."""
        if self._records is None:
            read = Records(self)
            self._records = self._records or read  # Another thread may have been quicker.
        return self._records

    @lazy
    def squashed(self) -> Squashed:
        """The letters and digits alone, for matches that ignore spacing and punctuation."""
        return Squashed(self.lower)

    @lazy
    def digit_items(self) -> list[Item]:
        """Every value and code that is written with digits."""
        self._local_parses = _MOST_LOCAL_PARSES
        return scan_digits(self.text, self.lower, 0, len(self.text), source=True)

    @lazy
    def items(self) -> list[Item]:
        """Every value, in digits and then in words."""
        items = self.digit_items + scan_words(self.text, self.lower, self.digit_items, source=True)
        items += find_foreign_numbers(self.text, self.lower)
        return items if self.lower.isascii() else [*items, *find_han_numbers(self.text, self.lower)]

    @lazy
    def sizes(self) -> Sizes:
        """Its items by size."""
        return Sizes(self.items)

    def items_at(self, at: int) -> list[Item]:
        """The items that cover a digit, or the first letter of a number in words."""
        if self.lower[at].isalpha():
            if item := read_lone_word(self.text, self.lower, at):
                return [item]
            low = max(self.lower.rfind(" ", 0, max(at - _WORDS_REACH, 0)), 0)
            text, lower = self.text[low : at + _WORDS_REACH], self.lower[low : at + _WORDS_REACH]
            digits = scan_digits(text, lower, 0, at - low, source=True)
            found = [i for i in scan_words(text, lower, digits, source=True) if i.start <= at - low < i.end]
            return [Item(item.kind, item.start + low, item.end + low, item.value) for item in found]
        self._local_parses += 1
        start = restart(self.text, at) if self._local_parses < _MOST_LOCAL_PARSES else None
        if start is None:
            items = self.digit_items
            last = bisect_right(items, at, key=_start)
            items = items[max(last - 3, 0) : last + 3]
        else:
            items = scan_digits(self.text, self.lower, start, at + _RANGE_REACH, source=True)
        return [item for item in items if item.start <= at < item.end]

    def read(self, span: Span) -> list[Item]:
        """The values and codes of a sentence or a cell, in order."""
        start, end = span
        text = self.text[start:end]
        if _BARE.fullmatch(text):
            return [Item("number", start, end, bare(text))]
        found = (_read_cell if end - start <= SHORT_VALUE else _read)(text, self.lower[start:end])
        return [Item(item.kind, start + item.start, start + item.end, item.value, item.no_alarm) for item in found]

    def items_in(self, start: int, end: int) -> list[Item]:
        """The same, remembered."""
        return self.recall(Document.read, (start, end))

    def _part_number(self, at: int) -> int:
        """That of the part which holds an offset of the original."""
        return bisect_right(self._offsets, at, hi=len(self.parts)) - 1

    def part_at(self, at: int) -> Part:
        """The part that holds an offset."""
        return self.parts[self._part_number(self.span(at, at + 1)[0])]

    @lazy
    def _part_numbers(self) -> dict[tuple[str, str | None, str], list[tuple[int, int]]]:
        """For each document, path and key, the offset and the number of each part."""
        found: dict[tuple[str, str | None, str], list[tuple[int, int]]] = defaultdict(list)
        for number, (doc, path, key, _, offset) in enumerate(self.parts):
            insort(found[doc, path, key], (offset, number))
        return found

    def same_place(self, hit: "Hit") -> "Hit | None":
        """A hit in another cut of the same source as a hit here, if this has its part just once."""
        other, (start, end) = hit.passage, hit.passage.span(hit.start, hit.end)
        theirs = other._part_number(start)
        doc, path, key, text, offset = other.parts[theirs]
        before = other._offsets[theirs] + len(other._texts[theirs]) - len(text)
        own = self._part_numbers.get((doc, path, key), [])
        after = bisect_right(own, offset + max(start - before, 0), key=_part_offset)
        if not after or (after > 1 and own[after - 2][0] == own[after - 1][0]):
            return None
        own_offset, ours = own[after - 1]
        shift = (self._offsets[ours] - own_offset) - (other._offsets[theirs] - offset)
        if not self.original.startswith(other.original[start:end], start + shift):
            return None
        return hit._replace(passage=self, start=self.position(start + shift), end=self.position(end + shift))

    def evidence(self, start: int, end: int) -> tuple[Evidence, ...]:
        """A span in the terms of the original documents: one piece for each part that it touches."""
        start, end = self.span(start, end)
        if len(self.parts) == 1:
            return (self._evidence(0, 0, start, end),)
        starts = self._offsets
        touched = range(bisect_right(starts, start) - 1, min(bisect_left(starts, end), len(self.parts)))
        return tuple([self._evidence(index, starts[index], start, end) for index in touched])

    def _evidence(self, index: int, base: int, start: int, end: int) -> Evidence:
        doc, path, key, text, offset = self.parts[index]
        whole = self._texts[index]
        start, end = max(start - base, 0), min(end - base, len(whole))
        lead = len(whole) - len(text)
        if end <= lead and key:
            path, offset, end = f"{path or key}~", 0, min(end, len(key))
        else:
            start, offset = max(start, lead), offset - lead
        low, high = max(start - _MARGIN, 0), end + _MARGIN
        if low:
            low = whole.find(" ", low, start) + 1 or low
        if high < len(whole):
            high = max(whole.rfind(" ", end, high), end + _MARGIN // 2)
        return build(
            Evidence,
            {"doc": doc, "start": start + offset, "end": end + offset, "text": whole[start:end],
             "snippet": whole[low:high], "snippet_start": start - low, "path": path,
             "snippet_cut": _CUTS[low > 0][high < len(whole)]},
        )  # fmt: skip


class Hit(NamedTuple):
    """A place where a mention stands."""

    passage: Document
    start: int
    end: int
    match: Match
    weak_reason: str | None = None
    """Why this hit is weak, if it is."""

    def evidence(self) -> tuple[Evidence, ...]:
        """The place in the terms of the original documents."""
        return self.passage.evidence(self.start, self.end)


class Section(NamedTuple):
    """The range of a passage that a tag names."""

    name: str
    passage: Document
    start: int
    end: int
    partial: bool = False
    """Whether the tag names further ranges, which are too many to read."""
