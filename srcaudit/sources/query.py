"""A mention on its way to a source, and the protocol that every source follows."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from srcaudit.mentions.items import Code, Item, Quantity
from srcaudit.model.results import Evidence
from srcaudit.sources.amounts import Amount, find_amount
from srcaudit.sources.codes import find_code
from srcaudit.sources.moments import find_moment
from srcaudit.sources.parts import Part
from srcaudit.sources.passage import Hit, Passage
from srcaudit.sources.wording import find_wording
from srcaudit.text.fold import Folded
from srcaudit.text.sentences import sentence_around
from srcaudit.text.words import context_words

_SHORT_SENTENCE = 40


class Query:
    """An item with the text that it stands in."""

    __slots__ = ("_context", "amount", "folded", "item", "written")

    def __init__(self, item: Item, folded: Folded) -> None:
        self.item = item
        self.folded = folded
        self.written = folded.text[item.start : item.end]
        self.amount = (
            Amount(item.value, folded.lower, item.start, item.end) if isinstance(item.value, Quantity) else None
        )
        self._context: set[str] | None = None

    @property
    def context(self) -> set[str]:
        """The content words and the other numbers of its sentence. A very short one borrows from the one before."""
        if self._context is None:
            lower, item = self.folded.lower, self.item
            start, end = sentence_around(self.folded.text, item.start, item.end)
            if end - start < _SHORT_SENTENCE and start > 2:
                start = sentence_around(self.folded.text, start - 3, start - 2)[0]
            self._context = context_words(f"{lower[start : item.start]} {lower[item.end : end]}")
        return self._context

    @property
    def by_value(self) -> bool:
        """Whether it is a number or a date, which have a quick search and a thorough one."""
        return self.item.kind in ("number", "date")

    def search(self, passage: Passage, *, quick: bool = False) -> Iterator[Hit]:
        """Its places in one passage. Every kind of source ends here, so they cannot disagree on a match."""
        value = self.item.value
        if isinstance(value, Quantity):
            assert self.amount
            return find_amount(passage, self.amount, self.written, quick=quick)
        if isinstance(value, Code):
            return find_code(passage, value, self.written)
        if isinstance(value, str):
            return find_wording(passage, value)
        return find_moment(passage, value, self.written, quick=quick)


class Section(NamedTuple):
    """The range of a passage that a tag names."""

    name: str
    passage: Passage
    start: int
    end: int


class Source(Protocol):
    """Somewhere to look mentions up."""

    def hits(self, query: Query) -> list[Hit]:
        """The best places of a mention, best first. Empty only if it stands nowhere."""

    def closest(self, query: Query) -> Evidence | None:
        """The nearest miss for a mention that has no hit."""

    def sections(self, name: str) -> list[Section] | None:
        """What a tag names: nothing if it names no document, and None if the source has no names of that sort."""

    def relevant(self, words: set[str]) -> Iterator[Passage]:
        """Passages that share words with a text, best first."""

    def everything(self, limit: int) -> list[Part] | None:
        """All its texts, unless they far exceed `limit` characters."""
