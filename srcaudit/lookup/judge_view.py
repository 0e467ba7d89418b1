"""What the judge could see."""

from collections.abc import Sequence

from srcaudit.lookup.result import Lookup
from srcaudit.lookup.status import stands_in
from srcaudit.model.records import Judgement, Record
from srcaudit.sources.memory import MemorySource
from srcaudit.sources.query import Source
from srcaudit.text.fold import Folded
from srcaudit.text.words import context_words

_LONGEST_SHOWN = 2_000_000
"""Of a source with more characters, a judge can have seen only passages."""
_HOLDS = 0.9
"""The share of the source's distinct words that a context must have to count as holding the source."""


class JudgeView:
    """The judge's context and the reference, as places to look mentions up."""

    def __init__(self, record: Record, judge: Judgement) -> None:
        self._saw = judge.saw
        known = f"{record.question}\n\n{record.reference}"
        self._reference = MemorySource.of_text(known) if record.reference or judge.saw == "reference" else None
        self._context = self._reference if judge.saw == "reference" else None
        if judge.context is not None and judge.saw != "source":
            # A stored prompt holds the output too, which vouches for nothing.
            copies = judge.context.count(record.output) if len(record.output) > 20 else 0
            quoted = copies > 1 or (copies and record.output not in f"{record.reference} {record.source}")
            self._context = MemorySource(judge.context.replace(record.output, " ", 1) if quoted else judge.context)

    def mark(self, lookup: Lookup) -> Lookup:
        """Say of a mention whether the judge's context and the reference hold it."""
        if lookup.item.kind != "tag" or not lookup.query.written.isdigit():
            if self._reference:
                lookup.in_reference = stands_in(lookup.query, self._reference)
            if self._context:
                same = self._context is self._reference
                lookup.seen_by_judge = lookup.in_reference if same else stands_in(lookup.query, self._context)
        if self._saw == "source":
            lookup.seen_by_judge = lookup.status in ("present", "echoed")
        return lookup

    def holds_source(self, source: Source, lookups: Sequence[Lookup], *, own: bool) -> bool | None:
        """Whether the judge was shown the source. Of a corpus, only the cited passages count."""
        if self._saw or not self._context:
            return self._saw == "source" if self._saw else None
        cited = {id(f.hits[0].passage): f.hits[0] for f in lookups if f.hits}.values()
        if own and (parts := source.everything(_LONGEST_SHOWN)):
            text = " ".join(part.text for part in parts)
        elif any(f.can_refute and f.seen_by_judge is False for f in lookups):
            return False
        else:
            text = " ".join(hit.passage.part_at(hit.start).text for hit in cited)
        words = context_words(Folded(text).lower)
        seen = context_words(self._context.passage.lower.replace("\\n", " "))
        return len(words & seen) >= _HOLDS * len(words) if words else None
