"""The words around a value: its sentence, its clause, what it counts, and the headings that it stands under."""

import re
from bisect import bisect_right
from itertools import takewhile
from operator import attrgetter

from srcaudit.document.blocks import Block
from srcaudit.document.document import Document
from srcaudit.document.labels import content, label_word
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Span
from srcaudit.text.words import STOP_WORDS, tokens
from srcaudit.values.items import Item, is_year
from srcaudit.values.number_words import CARDINALS
from srcaudit.values.units import SCALES

_NOUN = pattern(r"\**[ -]\**[^\W\d_][\w' -]*")
_NEXT_WORD = pattern(r"\**[ -]\**([^\W\d_]{2,})")
_PLURAL = pattern(r" [a-z]{3,}s\b")
_DATING = pattern(r"(?:\b(?:in|of|the|for|since|from|to|by|its|his|her|their|fiscal|and)|'s|^|[.,]) ?$")
_CODE_NUMBER = pattern(r"-(?<=[a-z]-)(?<!-of-)(?<!-to-)(?<!-for-)\d[\d-]*(?![\w-])")
_DIVIDER = pattern(r"[|\t]")
_LONGEST_NOUN = 4
_MOST_BLOCKS_ABOVE = 60
_AMOUNT = "#"
_start = attrgetter("start")


@memo
def _meaning(token: str) -> str:
    """A token's root; `_AMOUNT` for a number that is no year, and nothing for a stop word."""
    amount = token in CARDINALS or (token.isdigit() and not (len(token) == 4 and token[:2] in ("19", "20")))
    return "" if token in STOP_WORDS else _AMOUNT if amount else label_word(token)


def _up_to_an_amount(lower: str) -> list[str]:
    said = list(map(_meaning, tokens(lower)))
    return said[: said.index(_AMOUNT)] if _AMOUNT in said else said


def _without_amounts(document: Document, span: Span) -> list[str]:
    """The roots of some words, less other amounts and the nouns that those count. A code's number counts nothing."""
    kept, counted, lower = [], False, document.lower[span[0] : span[1]]
    for word in map(_meaning, tokens(_CODE_NUMBER.sub("", lower) if "-" in lower else lower)):
        if not word or word == _AMOUNT:
            counted = bool(word)
        elif not counted:
            kept.append(word)
    return kept


def is_counted(lower: str, item: Item) -> bool:
    """Whether a content word follows a number, as the noun does that it counts."""
    after = _NEXT_WORD.match(lower, item.end)
    return after is not None and after[1] not in STOP_WORDS


class Statement:
    """What a document says around one of its values."""

    def __init__(self, document: Document, item: Item) -> None:
        self.document, self.item = document, item
        self.sentence = document.sentence(item.start, item.end)

    @lazy
    def clause(self) -> Span:
        """Its part of the sentence."""
        start, item = self.sentence[0], self.item
        for low, high in self.document.clauses(self.sentence):
            start = low if low <= item.start else start
            if high >= item.end:
                return start, high
        return start, item.end

    @lazy
    def noun(self) -> list[str]:
        """The roots of the words straight after it: `new customers` in `40 new customers in May`."""
        after = _NOUN.match(self.document.lower, self.item.end, self.clause[1])
        return list(takewhile(bool, _up_to_an_amount(after[0])))[:_LONGEST_NOUN] if after else []

    @lazy
    def unit_words(self) -> list[str]:
        """The roots of the words in the value itself, such as `minutes`."""
        said = tokens(self.document.lower[self.item.start : self.item.end].replace("%", " percent"))
        return [label_word(t) for t in said if t.isalpha() and t not in CARDINALS and t not in SCALES]

    @lazy
    def lead(self) -> list[str]:
        """The roots before it in its clause."""
        return _without_amounts(self.document, (self.clause[0], self.item.start))

    @lazy
    def trail(self) -> list[str]:
        """The roots after it in its clause, up to the next amount."""
        return list(filter(None, _up_to_an_amount(self.document.lower[self.item.end : self.clause[1]])))

    @property
    def rest(self) -> list[str]:
        """The roots of its whole sentence, less other amounts and the nouns that those count."""
        return self.document.recall(_without_amounts, self.sentence)

    @property
    def is_year(self) -> bool:
        """Whether a number that looks like a year is one. In `it has 1549 units` it is a count."""
        lower, item = self.document.lower, self.item
        if not is_year(item):
            return False
        return not _PLURAL.match(lower, item.end) or bool(_DATING.search(lower, max(item.start - 9, 0), item.start))

    @property
    def follows_a_word(self) -> bool:
        """Whether a content word stands straight before it, as in `week 6`."""
        before = tokens(self.document.lower[max(self.item.start - 12, self.clause[0]) : self.item.start])
        return bool(before and self.lead) and label_word(before[-1]) == self.lead[-1]

    @lazy
    def _block_number(self) -> int:
        return max(bisect_right(self.document.blocks, self.item.start, key=_start) - 1, 0)

    @property
    def _block(self) -> Block | None:
        return self.document.blocks[self._block_number] if "\n" in self.document.text and self.document.blocks else None

    @lazy
    def position(self) -> tuple[int, int, int] | None:
        """In a table, the table's start, and its line and column."""
        if not _DIVIDER.search(self.document.text, *self.sentence) or not (block := self._block) or not block.grid:
            return None
        line = max(bisect_right(block.grid, self.item.start, key=lambda cells: cells[0][0] if cells else 0) - 1, 0)
        return block.start, line, max(sum(start <= self.item.start for start, _ in block.grid[line]) - 1, 0)

    @lazy
    def titles(self) -> list[Span]:
        """In the body of a table, the title of its column and the first cell of its line."""
        if not self.position or not (block := self._block) or not block.grid:
            return []
        _, line, column = self.position
        return block.grid[0][column : column + 1] + block.grid[line][: bool(column)] if line else []

    @lazy
    def above(self) -> list[Span]:
        """What it stands under, the nearest first: the rest of its list item, the items around that, and headings."""
        if not (block := self._block):
            return []
        blocks, number = self.document.blocks, self._block_number
        found = [(block.start, self.sentence[0])] if block.role != "table" and block.start < self.sentence[0] else []
        depth, siblings = block.depth, list[Span]()
        for other in reversed(blocks[max(number - _MOST_BLOCKS_ABOVE, 0) : number]):
            if other.depth < depth:
                found += [*siblings, (other.start, other.end)]
                depth, siblings = other.depth, []
            elif other.depth == depth == block.depth and other.role == "item" and self._has_label(block, other):
                siblings.append((other.start, other.end))
        return found + siblings

    def _has_label(self, *items: Block) -> bool:
        return any(":" in self.document.text[item.start : item.end] for item in items)

    def says(self, meaning: re.Pattern[str]) -> bool:
        """Whether its clause, or its titles in a table, has a word of some meaning."""
        lower = self.document.lower
        return bool(meaning.search(lower, *self.clause)) or any(meaning.search(lower, *span) for span in self.titles)

    def words(self, *spans: Span) -> set[str]:
        """The roots of some ranges of its document."""
        return {word for span in spans for word in self.document.recall(_content, span)}


def _content(document: Document, span: Span) -> list[str]:
    return content(document.lower[slice(*span)])
