"""Choosing which sources an audit keeps: first those that a reviewer needs, up to a fixed size.

An audit keeps whole each source of up to `--source-limit` characters, and of a corpus only the cited files. Of a longer
source, it keeps 8 passages each for up to 2,000 open flags, 200 other records with a flag or an alarm, and 200 of the
rest. All sources together may have 20 million characters. JSON Lines never holds them.
"""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, repeat
from typing import NamedTuple

from srcaudit.document.document import Document
from srcaudit.document.parts import Part, source_parts
from srcaudit.document.splitting import rejoin
from srcaudit.files.serial import dumps
from srcaudit.model.records import Record
from srcaudit.model.report_sources import Kept, KeptRecord, KeptSource
from srcaudit.model.results import Result, result_key
from srcaudit.pipeline.report_sources.cited import CitedCorpus, cited_documents, needs_passages
from srcaudit.pipeline.report_sources.layout import Layout, evidence_of
from srcaudit.pipeline.report_sources.relevant import TO_REVIEW, accused_words
from srcaudit.search.memory import TurnSource
from srcaudit.search.source import Source
from srcaudit.text.fold import Folded
from srcaudit.text.words import context_words

TOTAL = 20_000_000
"""The characters kept of all sources and references together, unless the limit for one source is higher."""
_PASSAGES = 8
_SEARCH_COST = 50_000
"""What it costs to pick one record's passages, in characters of source read."""
_SEARCHES = (2000, 200, 200)
"""For each rank, how many records may have their passages picked from a source over the limit."""
_CORPUS = object()


def _laid_out(document: Document, _: None) -> Layout:
    return Layout([document.parts])


class _Shared(NamedTuple):
    """A source, until it is known whether there is room for it. Records with one `key` share it."""

    key: object
    size: int
    content: Layout | CitedCorpus | str | bytes | list[object] | None
    """A JSON value is pickled, which takes a fraction of its memory. The turns of a chat share the items of a list."""
    whole: bool = True

    def laid_out(self) -> Layout | None:
        if isinstance(self.content, CitedCorpus):
            return self.content.laid_out()
        if self.content is None or isinstance(self.content, Layout):
            return self.content
        if isinstance(self.content, list):
            return Layout.joined(run.recall(_laid_out, None) for run in TurnSource(self.content).documents)
        source = pickle.loads(self.content) if isinstance(self.content, bytes) else self.content
        return Layout([source_parts(source)[0]], source if isinstance(source, str) else "")


_NOTHING = _Shared(None, 0, None)


class _Held(NamedTuple):
    """A record that waits for room. There is no bound on how many share one source, so each must be small."""

    source: _Shared
    reference_size: int
    packed: bytes
    """Its id, reference and evidence."""

    def kept(self, layout: Layout | None, number: int) -> tuple[str, KeptRecord]:
        name, reference, evidence = pickle.loads(self.packed)
        places = layout.places(evidence) if layout else ()
        return name, KeptRecord(source=number if layout else None, reference=reference, places=places)


@dataclass
class _Rank:
    """The records of one urgency. Each rank holds what would fill the audit alone, which bounds the memory."""

    effort: int
    size: int = 0
    held: list[_Held] = field(default_factory=list)
    sources: dict[object, _Shared] = field(default_factory=dict)


def _rank(result: Result) -> int:
    if result.verdict in TO_REVIEW:
        return 0
    return 1 if result.verdict in ("artifact", "confirmed", "missed") or result.alarms else 2


def _passages(source: Source, result: Result, limit: int) -> list[list[Part]]:
    """The passages about the open charges, then those about the findings, then those about the whole output."""
    about = f"{result.question}\n{result.output}"
    asked = [(accused_words(result, charge), 2) for charge in result.charges if charge.status == "open"]
    asked += [
        (evidence.snippet, 1)
        for mention in result.mentions
        for evidence in (mention.expected, *mention.evidence[:1], mention.closest)
        if evidence and (mention.alarm or mention.charge)
    ]
    chosen: dict[Part, list[Part]] = {}
    for text, wanted in [*islice(dict.fromkeys(asked), _PASSAGES), (about, 3)]:
        for passage in islice(source.relevant(context_words(Folded(text).lower)), wanted):
            size = sum(len(part.key) + len(part.text) for part in passage.parts)
            if len(chosen) < _PASSAGES and passage.parts[0] not in chosen and size <= limit:
                chosen[passage.parts[0]], limit = passage.parts, limit - size
    return list(chosen.values())


class Keeper:
    """Sees records go into a run and results come out, in the same order, and keeps what reports can use."""

    def __init__(self, limit: int, source_of: Callable[[Record], Source | None]) -> None:
        self.limit, self._total, self._source_of = limit, max(TOTAL, limit), source_of
        self._waiting: deque[Record] = deque()
        self._ranks = [_Rank(effort=searches * _SEARCH_COST) for searches in _SEARCHES]
        self._corpus: CitedCorpus | None = None
        self._last_searched: object = None

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records, each remembered until `add` is given its result."""
        for record in records:
            if self.limit:
                self._waiting.append(record)
            yield record

    def add(self, results: Iterable[Result]) -> None:
        """Take the next results."""
        for result in results if self.limit else ():
            record, rank = self._waiting.popleft(), self._ranks[_rank(result)]
            if rank.size < self._total:
                source, reference = self._source(record, result, rank), record.reference
                reference = reference if len(reference) <= self.limit else reference[: self.limit] + "…"
                rank.size += len(reference) + source.size * (source.key not in rank.sources)
                source = rank.sources.setdefault(source.key, source)
                if source.content is not None or reference:
                    packed = pickle.dumps((result_key(result), reference, evidence_of(result)))
                    rank.held.append(_Held(source, len(reference), packed))

    def _whole_corpus(self, record: Record) -> CitedCorpus:
        """The corpus, or no texts if it is over the limit."""
        if self._corpus is None:
            source = self._source_of(record)
            parts = (source.everything(self.limit) if source else None) or []
            self._corpus = CitedCorpus(rejoin(parts) if sum(len(part.text) for part in parts) <= self.limit else [])
        return self._corpus

    def _source(self, record: Record, result: Result, rank: _Rank) -> _Shared:
        if not result.has_source:
            return _NOTHING
        own, cost = record.source, _SEARCH_COST
        if own is None or own == "":
            if (corpus := self._whole_corpus(record)).size:
                corpus.cite(result)
                if needs_passages(result) and cost <= rank.effort:
                    rank.effort -= cost
                    corpus.excerpt(result)
                return _Shared(_CORPUS, corpus.size, corpus)
        elif len(key := own if isinstance(own, str) else dumps(own).decode()) <= self.limit:
            if key in rank.sources:
                return rank.sources[key]
            as_it_is = isinstance(own, str) or (record.steps and isinstance(own, list))
            return _Shared(key, len(key), own if as_it_is else pickle.dumps(own))
        elif key != self._last_searched:
            cost, self._last_searched = max(cost, len(key)), key
        if cost > rank.effort or not (source := self._source_of(record)):
            return _NOTHING
        rank.effort -= cost
        passages = _passages(source, result, self.limit)
        if (own is None or own == "") and not needs_passages(result):
            cited = cited_documents(result)
            passages = [parts for parts in passages if parts[0].doc in cited]
        picked = Layout(passages)
        return _Shared(object(), picked.size, picked, whole=False) if picked.size else _NOTHING

    def groups(self) -> Iterator[tuple[KeptSource | None, Iterator[tuple[str, KeptRecord]]]]:
        """What fits, the most urgent first: each source, or None, with the records that share it."""
        sharing: dict[object, list[_Held]] = {}
        room, number = self._total, 0
        for held in (held for rank in self._ranks for held in rank.held):
            size = held.reference_size + held.source.size * (held.source.key not in sharing)
            if size <= room or not sharing:
                sharing.setdefault(held.source.key, []).append(held)
                room -= size
        for group in sharing.values():
            layout = group[0].source.laid_out()
            content = group[0].source.content
            whole = content.is_whole if isinstance(content, CitedCorpus) else group[0].source.whole
            source = KeptSource(texts=tuple(layout.texts), whole=whole) if layout else None
            yield source, map(_Held.kept, group, repeat(layout), repeat(number))
            number += source is not None

    def kept(self) -> Kept:
        """All that `groups` gives."""
        sources: list[KeptSource] = []
        records: dict[str, KeptRecord] = {}
        for source, sharing in self.groups():
            sources += [source] if source else []
            records.update(sharing)
        return Kept(limit=self.limit, sources=tuple(sources), records=records)
