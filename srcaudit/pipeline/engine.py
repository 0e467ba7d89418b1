"""The audit of one record."""

from collections import OrderedDict
from typing import Any

import orjson

from srcaudit.config import Config
from srcaudit.crosscheck.case import Case
from srcaudit.lookup.binding.alarms import mark_misbound
from srcaudit.lookup.binding.binder import Binder
from srcaudit.lookup.status import Scopes
from srcaudit.mentions.extract import Extractor
from srcaudit.model.records import Judgement, Record
from srcaudit.model.results import Result
from srcaudit.pipeline.outcome import result_of
from srcaudit.sources.document.parts import is_empty
from srcaudit.sources.memory import MemorySource
from srcaudit.sources.opening import Handle
from srcaudit.sources.query import Source
from srcaudit.sources.traced import MANY_RESULTS, results_source
from srcaudit.text.fold import Folded
from srcaudit.text.reasoning import blank_reasoning

_CACHED_SOURCES = 64
_CACHED_CHARACTERS = 16_000_000


class Engine:
    """Audits records under one configuration and corpus. It can be sent to another process."""

    def __init__(self, config: Config, corpus: Handle | None) -> None:
        self._config, self.handle = config, corpus
        self._extractor = Extractor(config)
        self.corpus = corpus.open() if corpus else None
        self._sources: OrderedDict[str | bytes, MemorySource] = OrderedDict()
        self._cached = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self._config, self.handle)

    def source_of(self, record: Record) -> Source | None:
        """A record's own source, prepared once however many records share it, or else the corpus."""
        source = record.source
        if source is None or is_empty(source):
            return self.corpus if source is None or source == "" else None
        if record.steps and isinstance(source, list) and len(source) >= MANY_RESULTS:
            return results_source(source)
        try:
            key = source if isinstance(source, str) else orjson.dumps(source)
        except TypeError:
            return MemorySource(source)
        if (prepared := self._sources.pop(key, None)) is None:
            prepared = MemorySource(source)
            self._cached += len(key)
            while self._sources and (len(self._sources) >= _CACHED_SOURCES or self._cached > _CACHED_CHARACTERS):
                self._cached -= len(self._sources.popitem(last=False)[0])
        self._sources[key] = prepared
        return prepared

    def _look_up(self, record: Record, *, names: bool) -> tuple[Case, Scopes]:
        """Give each mention its status, and bind it to its place."""
        source, folded = self.source_of(record), Folded(blank_reasoning(record.output))
        echoes = f"{record.question}\n\n{record.ambient}" if record.ambient else record.question
        elsewhere = self.corpus if source is not self.corpus else None
        scopes = Scopes(self._extractor, source, echoes, elsewhere, record.unread)
        lookups = scopes.lookups(folded, names=names or record.judge is not None)
        if record.steps:
            from srcaudit.lookup.traces import Trace

            trace = Trace(record, scopes)
            for lookup in lookups:
                trace.discount(lookup)
            lookups += trace.invented_arguments(self._extractor)
        binder = Binder(folded, lookups, source, record.question) if source and (lookups or record.judge) else None
        if binder:
            lookups += mark_misbound(binder)
        if source is self.corpus and self.handle and (unread := self.handle.unread_note):
            for lookup in lookups:
                if lookup.status == "absent":
                    lookup.note = f"{lookup.note}; {unread}" if lookup.note else unread
        return Case(record, source, folded, lookups, binder), scopes

    def _allege(self, case: Case, judge: Judgement, scopes: Scopes, source: Source) -> None:
        """Note what the judge could see, and read what it accuses."""
        from srcaudit.crosscheck.allegations import allege
        from srcaudit.crosscheck.targets.output import Output
        from srcaudit.lookup.judge_view import JudgeView

        view = JudgeView(case.record, judge)
        for lookup in case.lookups:
            view.mark(lookup)
        case.judge_saw_source = view.holds_source(source, case.lookups, own=source is not self.corpus)
        if judge.flagged is not None:
            output = Output(case.output, case.lookups, lambda item: view.mark(scopes.find(item, case.output)))
            case.allegations = allege(judge, output)

    def case(self, record: Record, *, names: bool = False) -> Case:
        """Look up, allege, and apply the first ruler. `names` looks names up even without a judge."""
        case, scopes = self._look_up(record, names=names)
        if record.judge and case.source:
            from srcaudit.crosscheck.rulings.presence import PresenceRules

            self._allege(case, record.judge, scopes, case.source)
            PresenceRules().rule([case])
            # The phrases that the judge accuses become mentions too.
            case.lookups = list(dict.fromkeys([*case.lookups, *(f for a in case.allegations for f in a.mentions)]))
        return case

    def audit(self, record: Record, *, names: bool = False) -> Result:
        """The result of one record under the rules alone."""
        return result_of(self.case(record, names=names))
