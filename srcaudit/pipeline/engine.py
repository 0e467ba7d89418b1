"""The audit of one record."""

from collections import OrderedDict
from dataclasses import replace
from typing import Any

import orjson

from srcaudit.config import Config
from srcaudit.lookup.result import Lookup
from srcaudit.lookup.status import Scopes
from srcaudit.mentions.extract import Extractor
from srcaudit.model.frozen import build
from srcaudit.model.records import Judgement, Record
from srcaudit.model.results import Charge, Result, Verdict
from srcaudit.sources.document.parts import is_empty
from srcaudit.sources.memory import MemorySource
from srcaudit.sources.opening import Handle
from srcaudit.sources.query import Source
from srcaudit.text.fold import Folded

_CACHED_SOURCES = 64
_CACHED_CHARACTERS = 16_000_000
_PRECEDENCE = {None: 0, "open": 1, "refuted": 2, "upheld": 3}


def _order(lookup: Lookup) -> tuple[int, int, int]:
    return -1 if lookup.step is None else lookup.step, lookup.item.start, -lookup.item.end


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

    def audit(self, record: Record, *, names: bool = False) -> Result:
        """Give each mention its status, and hold the judgement against them. `names` adds those without a judge."""
        source, judge, folded = self.source_of(record), record.judge, Folded(record.output)
        echoes = f"{record.question}\n\n{record.ambient}" if record.ambient else record.question
        scopes = Scopes(self._extractor, source, echoes, self.corpus if source is not self.corpus else None)
        lookups = scopes.lookups(folded, names=names or judge is not None)
        if record.steps:
            from srcaudit.lookup.traces import Trace

            trace = Trace(record, scopes)
            for lookup in lookups:
                trace.discount(lookup)
            lookups += trace.invented_arguments(self._extractor)
        verdict: Verdict = "unjudged" if not judge or judge.flagged is None else "unchecked"
        charges: tuple[Charge, ...] = ()
        saw_source = None
        if judge and source:
            verdict, charges, saw_source = self._cross_check(record, judge, folded, lookups, scopes, source)
        elif len(lookups) > 1:
            lookups.sort(key=_order)
        return build(
            Result,
            {
                "id": record.id, "verdict": verdict, "mentions": tuple([f.mention() for f in lookups]),
                "charges": charges, "has_source": source is not None, "output": record.output,
                "question": record.question, "judge": judge and replace(judge, context=None),
                "judge_saw_source": saw_source, "review": record.review,
                "meta": record.meta, "origin": record.origin,
            },
        )  # fmt: skip

    def _cross_check(
        self,
        record: Record,
        judge: Judgement,
        folded: Folded,
        lookups: list[Lookup],
        scopes: Scopes,
        source: Source,
    ) -> tuple[Verdict, tuple[Charge, ...], bool | None]:
        from srcaudit.crosscheck.charges import read_charges
        from srcaudit.crosscheck.rulings.verdicts import verdict
        from srcaudit.crosscheck.targets.output import Output
        from srcaudit.lookup.judge_view import JudgeView

        view = JudgeView(record, judge)
        for lookup in lookups:
            view.mark(lookup)
        saw_source = view.holds_source(source, lookups, own=source is not self.corpus)
        output = Output(folded, lookups, lambda item: view.mark(scopes.find(item, folded)))
        drafts = read_charges(judge, output) if judge.flagged is not None else []
        lookups.sort(key=_order)
        numbers = {lookup: number for number, lookup in enumerate(lookups)}
        for draft in drafts:
            for lookup in draft.lookups:
                status = "open" if draft.status == "refuted" and not lookup.can_refute else draft.status
                lookup.charge = max(lookup.charge, status, key=_PRECEDENCE.__getitem__)
        charges = tuple(
            Charge(
                text=d.text,
                status=d.status,
                mentions=tuple(sorted(numbers[f] for f in d.lookups)),
                item=d.item,
                reason=d.reason,
            )
            for d in drafts
        )
        return "unjudged" if judge.flagged is None else verdict(judge, lookups, drafts), charges, saw_source
