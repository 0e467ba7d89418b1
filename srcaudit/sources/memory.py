"""A source that is held in memory: a record's own, or a small corpus."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from srcaudit.model.results import Evidence
from srcaudit.sources import chance
from srcaudit.sources.closest import closest
from srcaudit.sources.labels import Labels
from srcaudit.sources.parts import UNNAMED, Part, source_parts
from srcaudit.sources.passage import Hit, Passage
from srcaudit.sources.query import Query, Section
from srcaudit.sources.splitting import split_parts
from srcaudit.text.words import context_words

if TYPE_CHECKING:
    from srcaudit.sources.corpus import CorpusSource

SMALL = 100_000
"""Characters up to which a text is searched directly."""

_MOST_WORK = 30_000_000
"""Characters searched directly, over all look-ups, before postings are worth building."""

_MOST_HITS = 200
_WORD_SURPRISE = 1.9


class MemorySource:
    """Searches one text directly, and builds postings for it if it is large or much asked."""

    def __init__(self, source: Any) -> None:
        """From a record's `source`. Nothing is prepared before the first look-up."""
        self._source = source
        self._positions = True

    @classmethod
    def of_parts(cls, parts: list[Part]) -> "MemorySource":
        """From documents in no particular order, which a tag cannot cite by position."""
        source = cls(None)
        source._flat, source._positions = (parts, list(dict.fromkeys(part[0] for part in parts))), False
        return source

    @classmethod
    def of_text(cls, text: str) -> "MemorySource":
        """From plain text, which is not read as JSON or CSV."""
        return cls.of_parts([(UNNAMED, None, "", text, 0)])

    @cached_property
    def _flat(self) -> tuple[list[Part], list[str]]:
        return source_parts(self._source)

    @property
    def parts(self) -> list[Part]:
        """Its texts."""
        return self._flat[0]

    @cached_property
    def passage(self) -> Passage:
        """All of it as one text."""
        return Passage(self.parts)

    @cached_property
    def _size(self) -> int:
        return len(self.passage.text)

    @cached_property
    def _indexed(self) -> "CorpusSource":
        from srcaudit.sources.corpus import CorpusSource
        from srcaudit.sources.segment import Segment

        return CorpusSource(Segment.of_parts(self.parts))

    @cached_property
    def labels(self) -> Labels:
        """The names of its documents."""
        return Labels(self.passage, self._flat[1], self._positions)

    def _ranked(self, query: Query, hits: list[Hit]) -> list[Hit]:
        expected = chance.prior(query) * self._size
        if len(hits) > 1:
            context = query.context
            hits.sort(
                key=lambda hit: (
                    hit.doubt is not None,
                    -len(context & chance.surroundings(hit, chance.WIDE))
                    - len(context & chance.surroundings(hit, chance.NARROW)),
                    hit.match != "exact",
                )
            )
        if expected <= chance.FEW:
            return hits
        hits = [
            chance.settled(h, expected, _WORD_SURPRISE * len(chance.shared(query, h, chance.WIDE))) for h in hits[:8]
        ]
        return sorted(hits, key=lambda hit: hit.doubt is not None)

    def hits(self, query: Query) -> list[Hit]:
        """The best places of a mention, best first."""
        if self._size > SMALL:
            return self._indexed.hits(query)
        hits = self._ranked(query, list(islice(query.search(self.passage, quick=True), _MOST_HITS)))
        if query.by_value and (not hits or hits[0].doubt):
            return self._ranked(query, list(islice(query.search(self.passage), _MOST_HITS)))
        return hits

    def closest(self, query: Query) -> Evidence | None:
        """The nearest miss for a mention that has no hit."""
        return self._indexed.closest(query) if self._size > SMALL else closest(query, [self.passage])

    def sections(self, name: str) -> list[Section] | None:
        """What a tag names."""
        return self.labels.sections(name)

    def relevant(self, words: set[str]) -> Iterator[Passage]:
        """Passages that share words with a text, best first."""
        passages = [Passage(parts) for parts in split_parts(self.parts)]
        return iter(sorted(passages, key=lambda passage: -len(words & context_words(passage.lower))))

    def everything(self, limit: int) -> list[Part] | None:
        """All its texts, unless they far exceed `limit` characters."""
        return self.parts if self._size <= 2 * limit else None

    def for_mentions(self, count: int) -> "MemorySource | CorpusSource":
        """The way to look up so many mentions of one output in linear time."""
        return self._indexed if count * self._size > _MOST_WORK else self
