"""A source that is held in memory: a record's own, the tool results of a chat, or a small corpus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from srcaudit.document.citable import CitableNames
from srcaudit.document.document import Document, Hit, Section
from srcaudit.document.parts import TEXT_KEYS, UNNAMED, Part, source_parts, without_repeats
from srcaudit.document.splitting import split_parts
from srcaudit.runtime.lazy import lazy
from srcaudit.search.query import Query
from srcaudit.search.ranking import PASSAGE, count_digits
from srcaudit.search.source import Data, Source
from srcaudit.text.fold import occurrences
from srcaudit.text.words import context_words, search_stem

SMALL = 100_000
"""Characters up to which a corpus is read into memory."""

_MOST_WORK = 30_000_000
"""Characters searched directly, over all look-ups, before postings are worth building."""
_RUNS, _KEPT_RUNS = (64, 8, 1), 64
_LONGEST_KEPT = 50_000
_NO_TEXT = Part(UNNAMED, None, "", "")
T = TypeVar("T")


class MemorySource(Source):
    """Proposes all of its text for every mention."""

    def __init__(self, source: Any) -> None:
        """From a record's `source`. Nothing is prepared before the first look-up."""
        self._source = source
        self._positions = True
        self._whole: Document | None = None

    def __del__(self) -> None:
        if self._whole:
            self._whole.forget()

    @classmethod
    def of_parts(cls, parts: list[Part]) -> "MemorySource":
        """From documents in no particular order, which a tag cannot cite by position."""
        source = cls(None)
        source._flat, source._positions = (parts, list(dict.fromkeys(part.doc for part in parts))), False
        return source

    @classmethod
    def of_text(cls, text: str) -> "MemorySource":
        """From plain text, which is not read as JSON or CSV."""
        return cls.of_parts([Part(UNNAMED, None, "", text)])

    @lazy
    def _flat(self) -> tuple[list[Part], list[str]]:
        return source_parts(self._source)

    @property
    def parts(self) -> list[Part]:
        """Its texts."""
        return self._flat[0]

    @property
    def whole(self) -> Document:
        """All of it as one text."""
        self._whole = self._whole or Document(self.parts or [_NO_TEXT])
        return self._whole

    @lazy
    def documents(self) -> list[Document]:
        """The texts that are searched."""
        once = without_repeats(self.parts) if len(self._flat[1]) > 1 else self.parts
        return [self.whole if len(once) == len(self.parts) else Document(once)]

    @lazy
    def _size(self) -> tuple[int, int]:
        """Its digits, and its characters."""
        return sum(map(count_digits, self.documents)), sum([len(document.text) + 1 for document in self.documents])

    @property
    def digits(self) -> int:
        return self._size[0]

    def frequency(self, word: str) -> float:
        again = -1
        for document in self.documents:
            again += document.recall(_count_word, word)
        return again / self._size[1]

    @lazy
    def _running(self) -> list[Document]:
        """The chunks' texts without the ids and titles between them, for a quote that runs from one into the next."""
        texts = [part._replace(key="") for part in self.parts if not part.key or part.key in TEXT_KEYS]
        as_searched = len(texts) == len(self.parts) == sum(len(document.parts) for document in self.documents)
        return [] if len(texts) < 2 or as_searched else [Document(texts)]

    def _proposals(self, query: Query) -> Iterable[Sequence[Document]]:
        yield self.documents
        if query.item.kind == "quote":
            yield self._running

    def _alike(self, query: Query) -> Iterable[Document]:
        return self.documents if len(self.documents[0].text) <= SMALL else list(self.relevant(query.context))[:2]

    def holds(self, query: Query) -> bool:
        """Whether `hits` has any, without the cost of choosing among them."""
        return any(map(any, map(query.search, chain.from_iterable(self._proposals(query)))))

    def data(self, output: Document, *, prose: bool) -> Data:
        return Data(self.documents, whole=True)

    @lazy
    def _names(self) -> CitableNames:
        return CitableNames(self.whole, self._flat[1], self._positions)

    def sections(self, name: str, within: Sequence[Section] = ()) -> list[Section] | None:
        return self._names.sections(name)

    def holder(self, hit: Hit, *, page: bool = False) -> str | None:
        return self._names.holder(hit, page=page)

    @lazy
    def _worded(self) -> list[tuple[Document, set[str]]]:
        return [(passage, context_words(passage.lower)) for passage in map(Document, split_parts(self.parts))]

    def relevant(self, words: set[str]) -> Iterator[Document]:
        return (passage for passage, _ in sorted(self._worded, key=lambda pair: -len(words & pair[1])))

    def passages_with(self, words: set[str]) -> Iterable[Document]:
        return self.documents

    def everything(self, limit: int) -> list[Part] | None:
        return self.parts if sum(len(document.text) for document in self.documents) <= 2 * limit else None

    @lazy
    def _indexed(self) -> Source:
        from srcaudit.search.index.segment import Segment
        from srcaudit.search.postings import IndexedSource

        return IndexedSource(Segment.of_parts(self.parts))

    def for_mentions(self, count: int) -> Source:
        return self._indexed if count * sum(len(document.text) for document in self.documents) > _MOST_WORK else self


def _count_word(document: Document, word: str) -> int:
    """Once for each stretch of the size of an index's passage, so that both count alike."""
    return len(list(occurrences(document.lower, search_stem(word), PASSAGE)))


class _Run(NamedTuple):
    start: int
    items: Sequence[object]
    document: Document


_kept_runs: dict[object, _Run] = {}


def read_in_runs(items: Sequence[T], read: Callable[[Sequence[T], int], list[Part]]) -> list[Document]:
    """The results or the steps of a chat so far. `read` takes some of them, and the place of the first.

    Each turn has the last one's and a little more, so the latest runs are kept.
    """
    documents, start = [], 0
    for size in _RUNS:
        while start + size <= len(items):
            run, slot = items[start : start + size], (read, size, start // size % _KEPT_RUNS)
            kept = _kept_runs.get(slot)
            # Equal values may be spelt differently, as 1 and 1.0 are, so a run must come from the very same chat.
            if not (kept and kept.items[0] is run[0] and kept[:2] == (start, run)):
                kept = _Run(start, run, Document(read(run, start) or [_NO_TEXT]))
                if len(kept.document.text) <= _LONGEST_KEPT * size:
                    _kept_runs[slot] = kept
            documents.append(kept.document)
            start += size
    return documents


def _result_parts(results: Sequence[object], start: int) -> list[Part]:
    return source_parts(results, start + 1)[0]


class TurnSource(MemorySource):
    """The source of one turn of a chat."""

    @lazy
    def documents(self) -> list[Document]:
        return read_in_runs(self._source, _result_parts) or [self.whole]

    @property
    def parts(self) -> list[Part]:
        return [part for document in read_in_runs(self._source, _result_parts) for part in document.parts]
