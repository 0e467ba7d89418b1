"""What a judge is shown of a record: the source and the audit's evidence, or only the reference.

The evidence lists up to 60 mentions, absent ones first. The judge never sees an earlier judgement or a review.
`meta.judging.shown` says what it saw. Tokens are estimated at three bytes each, and `--max-tokens`, or else 1,000, are
kept for the reply.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from srcaudit.display import count, shorten
from srcaudit.llm.chat import BYTES_PER_TOKEN
from srcaudit.model.records import Document, Record
from srcaudit.model.results import Evidence, Mention, Result

Shown = Literal["source", "passages", "reference", "nothing"]
Passages = Callable[[int], tuple[list[Document], bool]]

BLIND_GUIDE = (
    "The block question is what the output answers, and the block reference is a correct answer. They are all the "
    "material that there is. Either may be missing."
)
SIGHTED_GUIDE = """\
The other blocks, any of which may be missing:
- instructions and question: what the output's author was told and asked.
- source: all the material that the author was given.
- passages: stands in for a source that is too long to show, and holds only the parts that bear on this output. A \
claim that is not in the passages may stand elsewhere in the source. If that would decide the grade, and the block \
evidence does not settle it, say that the evidence does not suffice.
- reference: a short correct answer. It is not the source, and an output may rightly say more.
- evidence: a mechanical search of the whole source for the output's identifiers, figures, dates and \
quotations. Do not call an item missing that was found. Being found does not show that it is used correctly: read what \
the source says of it. An item that was not found may still be a fair paraphrase or calculation."""

_MOST_EVIDENCE = 60
_SHORTEST_PASSAGES = 200


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """The blocks of a prompt. With an `error`, the judge is not asked."""

    blocks: Mapping[str, str]
    shown: Shown
    error: str | None = None

    @property
    def context(self) -> str | None:
        """What to record as `judge.context`. A whole source is not repeated there: `judge.saw` names it."""
        if self.shown == "source" or self.error:
            return None
        return "\n".join(text for name, text in self.blocks.items() if text and name not in ("output", "evidence"))


@dataclass(frozen=True)
class Window:
    """The tokens that a prompt may take, and how to measure one."""

    tokens: int
    measure: Callable[[Mapping[str, str]], int]

    def brief(self, blocks: Mapping[str, str], shown: Shown) -> Briefing:
        """A briefing of all the blocks, or an error: nothing is cut to make it fit."""
        needed = self.measure(blocks)
        if needed <= self.tokens:
            return Briefing(blocks=blocks, shown=shown)
        return Briefing(blocks=blocks, shown=shown, error="the prompt does not fit the window; raise --window")


def brief_blind(record: Record, window: Window) -> Briefing:
    """Only the question and the reference."""
    blocks = {"question": record.question, "reference": record.reference, "output": record.output}
    return window.brief(blocks, "reference" if record.reference else "nothing")


def brief_sighted(record: Record, result: Result, passages: Passages, window: Window, needs_source: bool) -> Briefing:
    """The whole source if it fits, or else the passages that the evidence and the question point to."""
    before = {"instructions": record.ambient, "question": record.question}
    after = {"reference": record.reference, "output": record.output, "evidence": describe_evidence(result.mentions)}
    spare = window.tokens - window.measure({**before, "passages": " ", **after})
    limit = max(spare * BYTES_PER_TOKEN, _SHORTEST_PASSAGES)
    while True:
        documents, whole = passages(limit)
        text = _join(documents)
        if whole and not text:
            blocks = {**before, **after, "evidence": ""}
            if needs_source:
                return Briefing(blocks=blocks, shown="nothing", error="there is no source; pass --corpus or --blind")
            return window.brief(blocks, "reference" if record.reference else "nothing")
        blocks = {**before, "source" if whole else "passages": text, **after}
        if not text:
            error = "the source does not fit the window, and no passage bears on the output; raise --window"
            return Briefing(blocks=blocks, shown="passages", error=error)
        excess = window.measure(blocks) - window.tokens
        if excess <= 0 or spare <= 0 or limit <= _SHORTEST_PASSAGES:
            return window.brief(blocks, "source" if whole else "passages")
        # Labels, and scripts that take several bytes a character, cost more than `limit` allowed for.
        size = min(limit, sum(len(document.content) for document in documents))
        limit = max(int(size * min(0.95, spare / (spare + excess))), _SHORTEST_PASSAGES)


def _join(documents: Iterable[Document]) -> str:
    return "\n\n".join(f"[{_place(d.id, d.place)}]\n{d.content}" for d in documents if d.content.strip())


def _place(document: str, within: str | None) -> str:
    return f"{document}, {within}" if within else document


def describe_evidence(mentions: Iterable[Mention]) -> str:
    """A line for each distinct mention that could be checked, the alarms first."""
    checked = sorted((m for m in mentions if m.status != "unchecked"), key=lambda m: not m.alarm)
    lines = list(dict.fromkeys(f"{m.kind} “{shorten(m.text, 200)}”: {_finding(m)}" for m in checked))
    if len(lines) > _MOST_EVIDENCE:
        lines[_MOST_EVIDENCE:] = [f"Not listed: {count(len(lines) - _MOST_EVIDENCE, 'more item')}."]
    return "\n".join(lines)


def _finding(mention: Mention) -> str:
    if mention.status == "absent":
        return "not found" + (f"; the closest is {_quote(mention.closest)}" if mention.closest else "")
    if mention.misbound:
        own = f"; for this, the source seems to give {_quote(mention.expected)}" if mention.expected else ""
        return f"found, but said of something else{own}"
    if mention.status == "derived":
        return f"not found, but it follows from other figures: {mention.formula}"
    if mention.status == "echoed":
        return "found only in the question or the instructions"
    doubts = {"perhaps by chance": mention.weak, "not in the document that the output cites": mention.miscited}
    found = ", ".join(["found", *(doubt for doubt, holds in doubts.items() if holds)])
    return f"{found}, as {_quote(mention.evidence[0])}" if mention.evidence else found


def _quote(evidence: Evidence) -> str:
    return f"“{shorten(evidence.text, 200)}” in [{_place(evidence.doc, evidence.path)}]"
