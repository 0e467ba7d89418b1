"""Choosing which sources an audit keeps: first those that a reviewer needs, up to a fixed size."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from srcaudit.model.kept import Kept, KeptRecord, KeptSource
from srcaudit.model.records import Record
from srcaudit.model.results import Result
from srcaudit.model.serial import dumps
from srcaudit.pipeline.kept.layout import Layout
from srcaudit.pipeline.kept.relevant import TO_REVIEW, accused_words
from srcaudit.sources.document.parts import Part, source_parts
from srcaudit.sources.document.splitting import rejoin
from srcaudit.sources.query import Source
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


class _Held(NamedTuple):
    """A record's source, until it is known whether there is room for it. Records with one `key` share it."""

    result: Result
    reference: str
    key: object
    size: int
    lay_out: Callable[[], Layout] | None
    whole: bool = True


@dataclass
class _Rank:
    """The records of one urgency. Each rank holds what would fill the audit alone, which bounds the memory."""

    effort: int
    size: int = 0
    held: list[_Held] = field(default_factory=list)
    keys: set[object] = field(default_factory=set)


def _rank(result: Result) -> int:
    if result.verdict in TO_REVIEW:
        return 0
    return 1 if result.verdict in ("artifact", "confirmed", "missed") or result.alarms else 2


def _passages(source: Source, result: Result, limit: int) -> list[list[Part]]:
    """The passages about the open charges, then those about the findings, then those about the whole output."""
    about = f"{result.question}\n{result.output}"
    # A scan of a corpus knows only the records' words, and must give what its index would.
    known = context_words(Folded(about).lower)
    asked = [(accused_words(result, charge), 2) for charge in result.charges if charge.status == "open"]
    asked += [
        (evidence.snippet, 1)
        for mention in result.mentions
        for evidence in (mention.expected, *mention.evidence[:1], mention.closest)
        if evidence and (mention.alarm or mention.charge)
    ]
    chosen: dict[Part, list[Part]] = {}
    for text, wanted in [*islice(dict.fromkeys(asked), _PASSAGES), (about, 3)]:
        for passage in islice(source.relevant(context_words(Folded(text).lower) & known), wanted):
            size = sum(len(part.key) + len(part.text) for part in passage.parts)
            if len(chosen) < _PASSAGES and passage.parts[0] not in chosen and size <= limit:
                chosen[passage.parts[0]], limit = passage.parts, limit - size
    return list(chosen.values())


def _own_layout(source: Any) -> Layout:
    return Layout([source_parts(source)[0]], source if isinstance(source, str) else "")


class Keeper:
    """Sees records go into a run and results come out, in the same order, and keeps what reports can use."""

    def __init__(self, limit: int, source_of: Callable[[Record], Source | None]) -> None:
        self._limit, self._total, self._source_of = limit, max(TOTAL, limit), source_of
        self._waiting: deque[Record] = deque()
        self._ranks = [_Rank(effort=searches * _SEARCH_COST) for searches in _SEARCHES]
        self._corpus: Layout | None = None
        self._last_searched: object = None

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records, each remembered until `add` is given its result."""
        for record in records:
            if self._limit:
                self._waiting.append(record)
            yield record

    def add(self, results: Iterable[Result]) -> None:
        """Take the next results."""
        for result in results if self._limit else ():
            record, rank = self._waiting.popleft(), self._ranks[_rank(result)]
            if rank.size < self._total:
                held = self._hold(record, result, rank)
                rank.size += len(held.reference) + held.size * (held.key not in rank.keys)
                rank.keys.add(held.key)
                rank.held += [held] if held.lay_out or held.reference else []

    def _whole_corpus(self, record: Record) -> Layout:
        """The corpus, or no texts if it is over the limit."""
        if self._corpus is None:
            source = self._source_of(record)
            parts = (source.everything(self._limit) if source else None) or []
            self._corpus = Layout([rejoin(parts)] if sum(len(part.text) for part in parts) <= self._limit else [])
        return self._corpus

    def _hold(self, record: Record, result: Result, rank: _Rank) -> _Held:
        own, reference = record.source, record.reference
        reference = reference if len(reference) <= self._limit else reference[: self._limit] + "…"
        without = _Held(result, reference, None, 0, None)
        if not result.has_source:
            return without
        cost = _SEARCH_COST
        if own is None or own == "":
            if (corpus := self._whole_corpus(record)).texts:
                return _Held(result, reference, _CORPUS, corpus.size, lambda: corpus)
        elif len(key := own if isinstance(own, str) else dumps(own).decode()) <= self._limit:
            return _Held(result, reference, key, len(key), lambda: _own_layout(own))
        elif key != self._last_searched:
            cost, self._last_searched = max(cost, len(key)), key
        if cost > rank.effort or not (source := self._source_of(record)):
            return without
        rank.effort -= cost
        picked = Layout(_passages(source, result, self._limit))
        return _Held(result, reference, object(), picked.size, lambda: picked, whole=False) if picked.size else without

    def kept(self) -> Kept:
        """What fits, the most urgent records first."""
        sharing: dict[object, list[_Held]] = {}
        room = self._total
        for held in (held for rank in self._ranks for held in rank.held):
            if (size := len(held.reference) + held.size * (held.key not in sharing)) <= room or not sharing:
                sharing.setdefault(held.key, []).append(held)
                room -= size
        sources: list[KeptSource] = []
        records: dict[str, KeptRecord] = {}
        for group in sharing.values():
            layout = group[0].lay_out() if group[0].lay_out else None
            for held in group:
                records[held.result.id] = KeptRecord(
                    source=len(sources) if layout else None,
                    reference=held.reference,
                    places=layout.places(held.result) if layout else (),
                )
            sources += [KeptSource(texts=tuple(layout.texts), whole=group[0].whole)] if layout else []
        return Kept(limit=self._limit, sources=tuple(sources), records=records)
