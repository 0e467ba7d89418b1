"""Somewhere to look mentions up. A kind of source only proposes passages; matching and ranking are the same for all."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from srcaudit.document.document import Document, Hit, Section
from srcaudit.document.parts import Part
from srcaudit.model.results import Evidence
from srcaudit.search.near_miss import closest
from srcaudit.search.query import Query
from srcaudit.search.ranking import RANKED, affinity, shortlist, weighed

_READ = 12
"""Proposals come the likeliest first, so after this many passages with a hit, the rest will hold no better one.

A passage that is full of the value counts as several.
"""


_NAMES = 3
"""One place of a name shows it as well as another."""


class Data(NamedTuple):
    """The passages that hold the rows and figures which an output may speak of."""

    documents: Sequence[Document]
    whole: bool
    """Whether no other passage has a row, so that a column can be added up."""


class Source(ABC):
    """A record's own source, or a corpus."""

    @property
    @abstractmethod
    def digits(self) -> int:
        """How many it has."""

    @abstractmethod
    def frequency(self, word: str) -> float:
        """How often it has a word besides once, for each of its characters."""

    @abstractmethod
    def _proposals(self, query: Query) -> Iterable[Sequence[Document]]:
        """Groups of passages, the likeliest first. Every passage that holds the mention is in one."""

    @abstractmethod
    def _alike(self, query: Query) -> Iterable[Document]:
        """The passages in which to seek a near miss."""

    @abstractmethod
    def data(self, output: Document, *, prose: bool) -> Data:
        """The passages with rows, and with `prose` also those whose figures stand in sentences."""

    @abstractmethod
    def sections(self, name: str) -> list[Section] | None:
        """What a tag names: nothing if it names no document, and None if the source has no names of that sort."""

    @abstractmethod
    def holder(self, hit: Hit, *, page: bool = False) -> str | None:
        """The name of the document or page that holds a hit, if it has one."""

    @abstractmethod
    def relevant(self, words: set[str]) -> Iterator[Document]:
        """Passages that share words with a text, best first."""

    @abstractmethod
    def passages_with(self, words: set[str]) -> Iterable[Document]:
        """A few passages, among which are the likeliest to hold all of some words."""

    @abstractmethod
    def everything(self, limit: int) -> list[Part] | None:
        """All its texts, unless they far exceed `limit` characters."""

    def for_mentions(self, count: int) -> "Source":
        """The way to look up so many mentions of one output in linear time."""
        return self

    def _best_in(self, query: Query, passages: Sequence[Document], most: int) -> list[Hit]:
        """The places that are spelt like the mention come first, which mostly spares parsing the passages."""
        found: list[Hit] = []
        if query.by_value:
            places = [(passage, at) for passage in passages for at in shortlist(query, passage, query.likely(passage))]
            if len(places) > 1:
                places.sort(key=lambda place: -affinity(query, *place))
            for passage, at in places:
                found += [hit for hit in query.quick_search(passage, [at]) if not hit.weak_reason]
                if len(found) >= most:
                    break
        if not found:
            strong, enough = 0, max(most, _NAMES) if query.item.kind == "name" else RANKED
            for hit in (hit for passage in passages for hit in query.search(passage)):
                found += [hit] if len(found) < RANKED or not hit.weak_reason else []
                if (strong := strong + (not hit.weak_reason)) >= enough:
                    break
            if len(found) > 1:
                found.sort(key=lambda hit: (hit.weak_reason is not None, -affinity(query, hit.passage, hit.start)))
        if not query.by_value:
            return found[:most]
        return [weighed(query, hit, self.digits, self.frequency) for hit in found[:most]]

    def hits(self, query: Query, most: int = 1) -> list[Hit]:
        """The best places of a mention, best first. Empty only if it stands nowhere."""
        found: list[Hit] = []
        read = 0
        for passages in self._proposals(query):
            found += self._best_in(query, passages, most)
            if len([hit for hit in found if not hit.weak_reason]) >= most:
                break
            read += sum(1 + len(query.likely(passage)) // 4 for passage in passages) if found else 0
            if read >= min(_READ, 4 * most):
                break
        return sorted(found, key=lambda hit: hit.weak_reason is not None)[:most] if len(found) > 1 else found

    def closest(self, query: Query) -> Evidence | None:
        """The nearest miss for a mention that has no hit."""
        return closest(query, self._alike(query))
