"""The audit of one record."""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

import orjson

from srcaudit.charges.case import Case
from srcaudit.config import Config
from srcaudit.document.document import Document
from srcaudit.document.mentions import Extractor
from srcaudit.document.parts import is_empty
from srcaudit.model.records import Judged, Record
from srcaudit.model.results import Result
from srcaudit.pipeline.outcome import result_of
from srcaudit.rules.checking import check_output
from srcaudit.rules.context import Context
from srcaudit.search.memory import MemorySource, TurnSource
from srcaudit.search.opening import Handle
from srcaudit.search.source import Source
from srcaudit.text.reasoning import blank_reasoning

_CACHED_SOURCES = 64
_CACHED_CHARACTERS = 16_000_000


class _Recent:
    """The texts that the last records had, each prepared once however many records share it.

    In most batches a text never comes back after other ones. So only the last is kept, until one does.
    """

    def __init__(self, prepare: Callable[[Any], MemorySource], most: int) -> None:
        self._prepare, self._most = prepare, most
        self._prepared: OrderedDict[str | bytes, MemorySource] = OrderedDict()
        self._seen: deque[int] = deque(maxlen=most)
        self._last: tuple[str | bytes, MemorySource] | None = None
        self._size = 0

    def get(self, source: Any) -> MemorySource:
        try:
            key = source if isinstance(source, str) else orjson.dumps(source)
        except TypeError:
            return self._prepare(source)
        if key in self._prepared:
            self._prepared.move_to_end(key)
            return self._prepared[key]
        if not self._last or self._last[0] != key:
            self._last = key, self._prepare(source)
            if self._prepared or hash(key) in self._seen:
                self._keep(*self._last)
            self._seen.append(hash(key))
        return self._last[1]

    def _keep(self, key: str | bytes, prepared: MemorySource) -> None:
        self._size += len(key)
        while self._prepared and (len(self._prepared) >= self._most or self._size > _CACHED_CHARACTERS):
            self._size -= len(self._prepared.popitem(last=False)[0])
        self._prepared[key] = prepared


class Engine:
    """Audits records under one configuration and corpus. It can be sent to another process."""

    def __init__(self, config: Config, corpus: Handle | None) -> None:
        self._config, self.handle = config, corpus
        self._extractor = Extractor(config)
        self.corpus = corpus.open() if corpus else None
        self._sources = _Recent(MemorySource, _CACHED_SOURCES)
        self._echoes = _Recent(MemorySource.of_text, 4)

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self._config, self.handle)

    def source_of(self, record: Record) -> Source | None:
        """A record's own source, or else the corpus."""
        source = record.source
        if source is None or is_empty(source):
            return self.corpus if source is None or source == "" else None
        return TurnSource(source) if record.steps and isinstance(source, list) else self._sources.get(source)

    def _looked_up(self, record: Record, *, names: bool) -> Case:
        source = self.source_of(record)
        own = source is not self.corpus
        context = Context(
            record,
            Document.of_text(blank_reasoning(record.output)),
            source,
            [self._echoes.get(text) for text in (record.question, record.ambient) if text],
            elsewhere=self.corpus if own else None,
            unread_note=self.handle.unread_note if self.handle and not own else None,
        )
        return Case(context, check_output(context, self._extractor, names=names))

    def _judged(self, case: Case) -> Case:
        if case.record.judge and case.source:
            from srcaudit.charges.deciding import check_judge

            check_judge(case, case.record.judge, case.source, own=case.source is not self.corpus)
        return case

    def case(self, record: Record, *, names: bool = False) -> Case:
        """Check the output, and then the judge. `names` looks names up even without a judge."""
        names = names or record.judge is not None or isinstance(record, Judged)
        return self._judged(self._looked_up(record, names=names))

    def audit(self, record: Record, *, names: bool = False) -> Result:
        """The result of one record under the rules alone."""
        case = self.case(record, names=names)
        result = result_of(case)
        case.context.forget()
        return result

    def audit_all(self, records: Iterable[Record]) -> Iterator[Result]:
        """The same for each record. An output that several judges have is looked up once."""
        for key, group in groupby(records, _shared_part):
            if key is None:
                yield from map(self.audit, group)
                continue
            first, *others = group
            shared = self._looked_up(first, names=True)
            context, derived = shared.context, list(shared.context.derived)
            unmarked = [(lookup, dict(vars(lookup))) for lookup in shared.lookups]
            for record in (first, *others):
                # Checking a judge leaves its marks on the look-ups, which the next judge must not inherit.
                for lookup, state in unmarked:
                    lookup.__dict__ = dict(state)
                context.record, context.derived[:] = record, derived
                yield result_of(self._judged(Case(context, list(shared.lookups))))
            context.forget()


def _shared_part(record: Record) -> object:
    """All that the look-ups of one of several judges' records depend on. An export may give each judge its source."""
    if not isinstance(record, Judged):
        return None
    return record.id, record.output, record.source, record.question, record.ambient, record.steps, record.unread
