"""What the rules know of one record. Each part is worked out when a rule first asks for it."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from srcaudit.document.document import Document, Hit
from srcaudit.model.records import Record
from srcaudit.model.results import Evidence
from srcaudit.rules.finding import look_up, stands_in
from srcaudit.rules.lookup import Lookup
from srcaudit.runtime.lazy import lazy
from srcaudit.search.memory import MemorySource
from srcaudit.search.query import Query
from srcaudit.search.source import Data, Source
from srcaudit.text.fold import Span
from srcaudit.values.items import Item

T = TypeVar("T")

_MOST_PLACES = 24
_MOST_NEAR_MISSES = 200
_start = attrgetter("item.start")


def _places(lookup: Lookup, context: "Context") -> list[Hit]:
    more = context.hits(lookup.query, _MOST_PLACES) if lookup.hits else []
    return list(dict.fromkeys([*lookup.hits, *more]))


class Context:
    """A record's output with its source, and the texts that the output may merely echo."""

    def __init__(
        self,
        record: Record,
        output: Document,
        source: Source | None,
        echoes: Sequence[MemorySource] = (),
        *,
        elsewhere: Source | None = None,
        unread_note: str | None = None,
    ) -> None:
        """`elsewhere` is a corpus that does not count for this record. `unread_note` tells of its unread files."""
        self._elsewhere, self._unread_note = elsewhere, unread_note
        self._near_misses: dict[Item, Evidence | None] = {}
        self.record, self.output, self.source, self.echoes = record, output, source, echoes
        self.lookups: list[Lookup] = []
        """The output's mentions, in order."""
        self.derived: list[Lookup] = []
        """Those that have been worked out so far."""
        self.searched = source
        """The source, in the form that is quickest to search for so many mentions."""
        self._views: dict[object, Any] = {}

    def view(self, read: Callable[["Context"], T]) -> T:
        """`read(self)`, worked out once. Rules keep here what they find out about the whole record."""
        if read not in self._views:
            self._views[read] = read(self)
        found: T = self._views[read]
        return found

    def about(self, read: Callable[[Lookup, "Context"], T], lookup: Lookup) -> T:
        """The same for what they find out about one mention."""
        if (key := (read, lookup)) not in self._views:
            self._views[key] = read(lookup, self)
        found: T = self._views[key]
        return found

    def forget(self) -> None:
        """Free what the rules found out. It points back here, and would be left to the slow cycle collector."""
        self._views.clear()
        self.output.forget()

    @lazy
    def question(self) -> Document:
        """What the model was asked."""
        return self.echoes[0].whole if self.record.question and self.echoes else Document.of_text("")

    @lazy
    def data(self) -> Data:
        """The passages with the rows and figures that the output may speak of."""
        return self.source.data(self.output, prose=True) if self.source else Data((), whole=True)

    @lazy
    def tabled(self) -> Data:
        """The same, where only the rows are needed."""
        return self.source.data(self.output, prose=False) if self.source else self.data

    def passages_with(self, words: set[str]) -> Iterable[Document]:
        """A few passages, among which are the likeliest to hold all of some words."""
        return self.source.passages_with(words) if self.source else ()

    @lazy
    def values(self) -> list[Lookup]:
        """The numbers and dates."""
        return [lookup for lookup in self.lookups if lookup.query.by_value]

    def values_in(self, span: Span) -> list[Lookup]:
        """The numbers and dates that begin in a range of the output."""
        low, high = (bisect_left(self.values, at, key=_start) for at in span)
        return self.values[low:high]

    def among_rows(self, hit: Hit) -> Hit:
        """A large source is searched piece by piece, but a hit's cell must be one of the whole table."""
        if hit.passage in (documents := self.tabled.documents):
            return hit
        return next(filter(None, (document.same_place(hit) for document in documents)), hit)

    def hits(self, query: Query, most: int = 1) -> list[Hit]:
        """The best places of a mention."""
        return list(map(self.among_rows, look_up(query, self.searched, most))) if self.searched else []

    def find(self, item: Item) -> Lookup:
        """Look a stretch of the output up in the source."""
        query = Query(item, self.output)
        return Lookup(query, self.hits(query))

    def is_echo(self, query: Query) -> bool:
        """Whether a mention stands in the question or the ambient text."""
        return any(stands_in(query, text) for text in self.echoes)

    def places(self, lookup: Lookup) -> list[Hit]:
        """The best hit of a mention, and the next best."""
        return self.about(_places, lookup)

    def each_place(self, lookup: Lookup) -> Iterator[Hit]:
        """The same, where the best is mostly enough. Last come those in its passage that spell a value otherwise."""
        yield from lookup.hits
        yield from (places := self.places(lookup))[len(lookup.hits) :]
        if lookup.query.by_value and places and self.searched and not lookup.query.written.isdigit():
            yield from self.searched.respelled(lookup.query, places)

    def near_miss(self, query: Query) -> Evidence | None:
        """What most resembles an absent mention. It only helps the reader, so a flood of alarms goes without."""
        if query.item not in self._near_misses and self.searched and len(self._near_misses) < _MOST_NEAR_MISSES:
            self._near_misses[query.item] = self.searched.closest(query)
        return self._near_misses.get(query.item)

    def note_on_absence(self, query: Query) -> str | None:
        """Where an absent mention may stand all the same."""
        hits = self._elsewhere.hits(query) if self._elsewhere else []
        if hits and not hits[0].weak_reason:
            where = hits[0].passage.part_at(hits[0].start).doc
            return f"it stands in the corpus, in {where}, but not in this record's source"
        return self._unread_note
