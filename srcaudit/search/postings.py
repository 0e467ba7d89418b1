"""A large source: postings propose its passages, those that share rare words with the mention's sentence first."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from srcaudit.document.citable import CitableNames, canonical, family, spellings
from srcaudit.document.document import Document, Hit, Section
from srcaudit.document.parts import Part, without_repeats
from srcaudit.document.splitting import rejoin
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.search.index.keys import HAS_FIGURES, HAS_ROWS, MOST_LABELLED, number_ranges, word_choices
from srcaudit.search.index.segment import Postings, Segment
from srcaudit.search.query import Query
from srcaudit.search.source import Data, Source
from srcaudit.text.fold import lowered
from srcaudit.text.words import RUN, context_words, tokens

_POOL = 400
"""The most passages that are scored for one mention."""
_SEED = 1500
"""The most postings of one context word that are followed."""
_CONTEXT_WORDS = 10
_FULL_NAME = pattern(r"\b[A-Z][\w'-]*(?:(?: [A-Z][\w'-]+)+|\d[\w-]*)")
_RARE = 4
_MOST_EXCERPTS = 24
_TITLES_REACH = 8
_SHORT_PASSAGE = 600
_ALL_AT_ONCE = 1_000_000
"""The bytes of passages with rows, and again of those with figures, up to which all are read, as they are in memory."""
_RELEVANT = 4
_MOST_NAMED = 250
"""The most documents that are read for one tag."""
_STRAY = 0.1


def _within(needles: Postings, postings: Postings) -> NDArray[np.bool_]:
    """Which of `needles` are in the sorted, non-empty `postings`."""
    mask: NDArray[np.bool_] = postings.take(postings.searchsorted(needles), mode="clip") == needles
    return mask


class IndexedSource(Source):
    """A source behind postings."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self._context_of = lru_cache(maxsize=1)(lambda query: self._rarest(query.context))
        self._named_rows = lru_cache(maxsize=1)(self._rows_named_in)
        self._names_of = lru_cache(maxsize=2 * _MOST_NAMED)(self._read_names)

    @property
    def digits(self) -> int:
        return self.segment.digits

    def frequency(self, word: str) -> float:
        return (len(self.segment.word(word)) - 1) / self.segment.characters

    def _rarest(self, words: set[str]) -> list[Postings]:
        lists = [postings for word in sorted(words) if len(postings := self.segment.word(word))]
        return sorted(lists, key=len)[:_CONTEXT_WORDS]

    def _by_context(self, pool: Postings, context: list[Postings]) -> list[int]:
        if len(pool) > 1 and context:
            scores = sum(
                _within(pool, postings) * math.log(1 + self.segment.passages / len(postings)) for postings in context
            )
            pool = pool[np.argsort(np.negative(scores), kind="stable")]
        return pool.tolist()  # type: ignore[no-any-return]

    def _ordered(self, candidates: Postings, query: Query, *, in_order: bool = True) -> Iterator[int]:
        """Every candidate, those that share the most with the mention's sentence first."""
        if len(candidates) <= 1:
            yield from candidates.tolist()
            return
        context = self._context_of(query)
        if in_order and len(context) > 1:
            # Most often one passage has both the value and the rarest words.
            seed = context[0][:_SEED]
            shared = seed[_within(seed, candidates)]
            shared = shared[_within(shared, context[1])] if len(shared) > 1 else shared
            if len(shared) == 1:
                yield int(shared[0])
        pool = candidates
        if len(candidates) > _POOL:
            searched = candidates if in_order else np.sort(candidates[: _SEED * 20])
            seeds = [postings[:_SEED][_within(postings[:_SEED], searched)] for postings in context[:4]]
            pool = np.unique(np.concatenate([candidates[:1], *seeds])[: _POOL * 2])
        yield from self._by_context(pool, context)
        if pool is not candidates:
            for start in range(0, len(candidates), _POOL):
                yield from candidates[start : start + _POOL].tolist()

    def _holding(self, words: list[str], reach: int = 0) -> Postings:
        """The passages that hold every word, or have it within `reach` passages."""
        lists = sorted(map(self.segment.word, words), key=len)
        found = lists[0]
        for postings in lists[1:8]:
            if not len(found):
                break
            mask = _within(found, postings)
            if reach:
                mask |= _within(found + np.uint32(1), postings) | _within(found - np.uint32(1), postings)
            found = found[mask]
        return found

    def _window(self, number: int, length: int) -> Document:
        """A passage with its neighbours, and enough after them to hold a text of `length` characters."""
        numbers = range(max(number - 1, 0), min(number + 2 + length // _SHORT_PASSAGE, self.segment.passages))
        return Document(rejoin([part for n in numbers for part in self.segment.parts(n)]))

    def _numbers(self, query: Query, choices: list[list[str]]) -> Iterator[int]:
        """The passages that are filed under a mention's value or words, and then those that may round to it."""
        for low, high in number_ranges(query.amount, rounding=False) if query.amount else ():
            yield from self._ordered(self.segment.between(low, high), query)
        for words in choices:
            yield from self._ordered(self._holding(words), query)
        for low, high in number_ranges(query.amount, rounding=True) if query.amount else ():
            yield from self._ordered(self.segment.between(low, high), query, in_order=False)

    def _proposals(self, query: Query) -> Iterable[Sequence[Document]]:
        choices, seen = word_choices(query), set()
        for number in self._numbers(query, choices):
            if number not in seen:
                seen.add(number)
                yield (self.segment.passage(number),)
        # Wording may run from one passage into the next.
        for words in choices if isinstance(query.item.value, str) else ():
            for number in self._ordered(self._holding(words, reach=1), query):
                yield (self._window(number, len(query.written)),)

    def _alike(self, query: Query) -> Iterable[Document]:
        own = set() if query.by_value else set(RUN.findall(query.written.lower()))
        return islice(self.relevant(query.context | own), 2)

    def relevant(self, words: set[str]) -> Iterator[Document]:
        context = self._rarest(words)
        pool = np.unique(np.concatenate([postings[: _POOL // 2] for postings in context[:4]])) if context else None
        return map(self.segment.passage, self._by_context(pool, context) if pool is not None else [])

    def passages_with(self, words: set[str]) -> Iterable[Document]:
        return islice(self.relevant(words), _RELEVANT)

    def _numbers_around(self, number: int) -> list[int]:
        """A passage and its neighbours in the same document, with the one that opens it, where titles stand."""
        load, doc = self.segment.passage, self.segment.passage(number).parts[0].doc
        near = range(max(number - 1, 0), min(number + 2, self.segment.passages))
        numbers = [other for other in near if load(other).parts[0].doc == doc]
        first = numbers[0]
        while first and number - first < _TITLES_REACH and not load(first).parts[0].key and load(first).parts[0].offset:
            first -= 1
        return [*range(first, numbers[0]), *numbers]

    def _joined(self, numbers: list[int]) -> list[Document]:
        parts = without_repeats(rejoin([part for number in numbers for part in self.segment.parts(number)]))
        return [Document(parts)] if parts else []

    def _all_under(self, word: str) -> list[Document] | None:
        numbers = self.segment.word(word)
        few = len(numbers) < _ALL_AT_ONCE // 20 and self.segment.size(numbers) <= _ALL_AT_ONCE
        return self._joined(numbers.tolist()) if few else None

    @lazy
    def _all_rows(self) -> list[Document] | None:
        return self._all_under(HAS_ROWS)

    @lazy
    def _all_figures(self) -> list[Document] | None:
        return self._all_under(HAS_FIGURES)

    def _rows_named_in(self, output: Document) -> list[Document]:
        """The passages with rows that hold the output's full names and codes, or its rarest words."""
        named = [tokens(lowered(name)) for name in dict.fromkeys(_FULL_NAME.findall(output.text))]
        rare = [[word] for word in sorted(context_words(output.lower)) if 0 < len(self.segment.word(word)) <= _RARE]
        found = chain.from_iterable(self._holding([HAS_ROWS, *words])[:2].tolist() for words in named + rare)
        wanted = list(dict.fromkeys(found))[: _MOST_EXCERPTS + 2 * len(named)]
        return self._joined(sorted({n for at in wanted for n in self._numbers_around(at)}))

    def data(self, output: Document, *, prose: bool) -> Data:
        rows = self._named_rows(output) if self._all_rows is None else self._all_rows
        texts = self._all_figures if prose else []
        if texts is None:
            texts = [text for text in self.passages_with(context_words(output.lower)) if not text.records.rows]
        return Data([*rows, *texts], whole=self._all_rows is not None)

    def _passages_of(self, doc: str) -> Postings:
        return self.segment.word(f"={max(spellings(doc), key=len)}")

    def _read_names(self, doc: str) -> CitableNames:
        numbers = self._passages_of(doc).tolist()
        parts = [part for number in numbers for part in self.segment.parts(number) if part.doc == doc]
        return CitableNames(Document(rejoin(parts)), [doc], positions=False, others=not self._only_document)

    @lazy
    def _only_document(self) -> str | None:
        """Its id, if there is no other. A label such as `[1]` is then no footnote."""
        doc = self.segment.parts(0)[0].doc
        return doc if len(self._passages_of(doc)) == self.segment.passages <= MOST_LABELLED else None

    def holder(self, hit: Hit, *, page: bool = False) -> str | None:
        if len(self._passages_of(doc := hit.passage.part_at(hit.start).doc)) > MOST_LABELLED:
            return None if page else doc
        return self._names_of(doc).holder(hit, page=page)

    def everything(self, limit: int) -> list[Part] | None:
        if self.segment.characters > 2 * limit:
            return None
        return [part for number in range(self.segment.passages) for part in self.segment.parts(number)]

    def _labels_count(self, sort: str) -> bool:
        """Whether labels of a sort name this corpus's sections. A stray `[1]` does not number a corpus."""
        stray = 0 if sort == "name" else _STRAY * self.segment.passages
        return len(self.segment.word(f"##{sort}")) > stray

    def _named(self, name: str, *, labels: bool) -> Iterator[str]:
        """The documents that may have a name as their id or as a label, under the fullest spelling that any has."""
        for spelling in sorted(spellings(name), key=len, reverse=True):
            keys = (f"={spelling}", f"#{spelling}") if labels else (f"={spelling}",)
            if numbers := [number for key in keys for number in self.segment.word(key).tolist()]:
                return (self.segment.parts(number)[0].doc for number in numbers)
        return iter(())

    def sections(self, name: str, within: Sequence[Section] = ()) -> list[Section] | None:
        if self._only_document:
            return self._names_of(self._only_document).sections(name)
        sort = family(canonical(name))
        labels = self._labels_count(sort)
        read: dict[str, CitableNames] = {}
        room, partial = MOST_LABELLED, any(section.partial for section in within)
        docs = (section.passage.parts[0].doc for section in within) if within else self._named(name, labels=labels)
        for doc in docs:
            if doc in read:
                continue
            if room <= 0:
                partial = True
                break
            read[doc] = self._names_of(doc)
            room -= max(len(self._passages_of(doc)), MOST_LABELLED // _MOST_NAMED)
        named = [names for names in read.values() if names.has_exactly(name)] or read.values()
        found = [section._replace(partial=partial) for names in named for section in names.sections(name) or ()]
        has_sort = labels or len(self.segment.word(f"=={sort}"))
        return found if found or (has_sort and not partial) else None
