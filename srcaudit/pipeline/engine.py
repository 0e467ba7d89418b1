"""The audit of one record."""

from collections import OrderedDict
from dataclasses import replace
from typing import Any

import orjson

from srcaudit.crosscheck.findings import Finding
from srcaudit.mentions.config import Config
from srcaudit.mentions.extract import Extractor
from srcaudit.model.frozen import build
from srcaudit.model.records import Judgement, Record
from srcaudit.model.results import Charge, Result, Verdict
from srcaudit.pipeline.membership import Membership
from srcaudit.sources.memory import MemorySource
from srcaudit.sources.opening import Handle
from srcaudit.sources.parts import is_empty
from srcaudit.sources.query import Source
from srcaudit.text.fold import Folded

_CACHED_SOURCES = 64
_CACHED_CHARACTERS = 16_000_000
_PRECEDENCE = {None: 0, "open": 1, "refuted": 2, "upheld": 3}


def _order(finding: Finding) -> tuple[int, int, int]:
    return -1 if finding.step is None else finding.step, finding.item.start, -finding.item.end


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
        membership = Membership(self._extractor, source, echoes, self.corpus if source is not self.corpus else None)
        findings = membership.findings(folded, names=names or judge is not None)
        if record.steps:
            from srcaudit.pipeline.traces import Trace

            trace = Trace(record, membership)
            for finding in findings:
                trace.discount(finding)
            findings += trace.invented_arguments(self._extractor)
        verdict: Verdict = "unjudged" if not judge or judge.flagged is None else "unchecked"
        charges: tuple[Charge, ...] = ()
        saw_source = None
        if judge and source:
            verdict, charges, saw_source = self._cross_check(record, judge, folded, findings, membership, source)
        elif len(findings) > 1:
            findings.sort(key=_order)
        return build(
            Result,
            {
                "id": record.id, "verdict": verdict, "mentions": tuple([f.mention() for f in findings]),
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
        findings: list[Finding],
        membership: Membership,
        source: Source,
    ) -> tuple[Verdict, tuple[Charge, ...], bool | None]:
        from srcaudit.crosscheck.accused import Output
        from srcaudit.crosscheck.charges import read_charges
        from srcaudit.crosscheck.verdicts import verdict
        from srcaudit.pipeline.sight import Sight

        sight = Sight(record, judge)
        for finding in findings:
            sight.mark(finding)
        saw_source = sight.holds_source(source, findings, own=source is not self.corpus)
        output = Output(folded, findings, lambda item: sight.mark(membership.find(item, folded)))
        drafts = read_charges(judge, output) if judge.flagged is not None else []
        findings.sort(key=_order)
        numbers = {finding: number for number, finding in enumerate(findings)}
        for draft in drafts:
            for finding in draft.findings:
                status = "open" if draft.status == "refuted" and not finding.firm else draft.status
                finding.charge = max(finding.charge, status, key=_PRECEDENCE.__getitem__)
        charges = tuple(
            Charge(
                text=d.text,
                status=d.status,
                mentions=tuple(sorted(numbers[f] for f in d.findings)),
                item=d.item,
                reason=d.reason,
            )
            for d in drafts
        )
        return "unjudged" if judge.flagged is None else verdict(judge, findings, drafts), charges, saw_source
