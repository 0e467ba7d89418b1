"""Somewhere to look mentions up. A kind of source only proposes passages; matching and ranking are the same for all."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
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


class Data(NamedTuple):
    """The passages that hold the rows and figures which an output may speak of."""

    documents: Sequence[Document]
    whole: bool
    """Whether no other passage has a row, so that a column can be added up."""


def _spelled_alike(query: Query, passages: Sequence[Document], most: int) -> list[Hit]:
    places = [(passage, at) for passage in passages for at in shortlist(query, passage, query.likely(passage))]
    if len(places) > 1:
        places.sort(key=lambda place: -affinity(query, place[0], place[1]))
    found = []
    for passage, at in places:
        for hit in query.among(passage, passage.recall(Document.items_at, at), rounding=False):
            if not hit.weak_reason:
                found.append(hit)
        if len(found) >= most:
            break
    return found


def _searched(query: Query, passages: Sequence[Document], most: int) -> list[Hit]:
    found: list[Hit] = []
    # One place of a name shows it as well as another, until a judge accuses it.
    wanted = most if query.item.kind == "name" else RANKED
    for hit in chain.from_iterable(map(query.search, passages)):
        if len(found) < RANKED or not hit.weak_reason:
            found.append(hit)
        if not (wanted := wanted - (not hit.weak_reason)):
            break
    if len(found) > 1:
        found.sort(key=lambda hit: (hit.weak_reason is not None, -affinity(query, hit.passage, hit.start)))
    return found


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
    def sections(self, name: str, within: Sequence[Section] = ()) -> list[Section] | None:
        """What a tag names: nothing if it names no document, and None if that cannot be told.

        Only the documents of some sections need be searched, if it is meant to lie `within` those.
        """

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
        found = _spelled_alike(query, passages, most) if query.by_value else []
        found = (found or _searched(query, passages, most))[:most]
        return [weighed(query, hit, self.digits, self.frequency) for hit in found] if query.by_value else found

    def hits(self, query: Query, most: int = 1) -> list[Hit]:
        """The best places of a mention, best first. Empty only if it stands nowhere."""
        strong: list[Hit] = []
        weak: list[Hit] = []
        read = 0
        for passages in self._proposals(query):
            for hit in self._best_in(query, passages, most):
                (weak if hit.weak_reason else strong).append(hit)
            if len(strong) >= most:
                break
            read += sum([1 + len(query.likely(passage)) // 4 for passage in passages]) if strong or weak else 0
            if read >= min(_READ, 4 * most):
                break
        return (strong + weak)[:most]

    def respelled(self, query: Query, known: list[Hit]) -> Iterator[Hit]:
        """The places of a value that `hits` passes over beside one that is spelt alike: `1%` beside `1.0%`."""
        starts = {(hit.passage, hit.start) for hit in known}
        hits = islice(query.search(known[0].passage), RANKED)
        others = (hit for hit in hits if hit.match == "value" and (hit.passage, hit.start) not in starts)
        return (weighed(query, hit, self.digits, self.frequency) for hit in others)

    def closest(self, query: Query) -> Evidence | None:
        """The nearest miss for a mention that has no hit."""
        return closest(query, self._alike(query))
