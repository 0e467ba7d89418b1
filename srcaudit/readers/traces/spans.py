"""The neutral form of a span, and what the spans of one trace add to its chat.

In a trace, the outermost span with an output gives the question and the answer. Retrievers and tools give the source,
and so does a usual name such as `context`. Scorers, evaluators and guardrails count as nothing. `--join` may name a
trace by the id of any of its spans.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from srcaudit.readers.chats.envelopes import as_messages
from srcaudit.readers.chats.messages import read_chat
from srcaudit.readers.chats.parts import Message, Part, call, final_words, unknown, words
from srcaudit.readers.chats.results import result, retrieved
from srcaudit.readers.layouts.column_names import normal
from srcaudit.readers.values.literals import decode

_TYPES = {
    "model": "llm chatmodel chat generation generatecontent textcompletion completion",
    "tool": "tool executetool",
    "retriever": "retriever retrieval reranker rerank memory",
    "judge": "score scorer evaluator guardrail review classifier facet automation",
    "step": "chain agent workflow task eval function span event unknown parser prompt embedding embeddings "
    "preprocessor invokeagent createagent invokeworkflow",
}
_KINDS = {name: kind for kind, names in _TYPES.items() for name in names.split()}
_RETRIEVING = re.compile(r"retriev", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True, eq=False)
class Span:
    """One step of a run. `type` is the tracing tool's own word for what kind of step it is."""

    type: str = ""
    name: str = ""
    id: str = ""
    parent: str = ""
    input: Any = None
    output: Any = None
    call: str = ""
    """The id of the tool call that it answers."""

    @property
    def kind(self) -> str | None:
        """`model`, `tool`, `retriever`, `judge` or `step`; None for a type that is not known."""
        return _KINDS.get(normal(self.type) or "span")


def _chat(value: Any, role: Any) -> list[Message]:
    messages = as_messages(value, role)
    return read_chat(messages, "") if messages else [Message(words(role, value))]


class Trace:
    """The spans of one run, in the order in which they started."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._by_id = {span.id: span for span in spans if span.id}
        self._parents = {span.parent for span in spans}
        # What a judge or a guardrail did is no part of the run.
        self.spans = [span for span in spans if not any(s.kind == "judge" for s in (span, *self.ancestors(span)))]

    def ancestors(self, span: Span) -> Iterator[Span]:
        for _ in self._by_id:
            if span.parent not in self._by_id:
                return
            yield (span := self._by_id[span.parent])

    def _is_in_tool(self, span: Span) -> bool:
        return any(ancestor.kind in ("tool", "retriever") for ancestor in self.ancestors(span))

    def _models(self) -> list[Span]:
        return [span for span in self.spans if span.kind == "model" and not self._is_in_tool(span)]

    def root(self) -> Span | None:
        """The span with the run's answer: the outermost that has an output, and of several the last."""
        answering = [
            span
            for span in self.spans
            if span.kind not in ("tool", "retriever") and span.output is not None and not self._is_in_tool(span)
        ]
        return min(reversed(answering), key=lambda span: sum(1 for _ in self.ancestors(span)), default=None)

    def writer(self, answer: str | None) -> Span | None:
        """The last model call that wrote the answer. Another's prompt may hold the answer, and would excuse it."""
        for span in reversed(self._models()):
            said = (final_words(_chat(span.output, "assistant")) or "").strip()
            if said and answer and (said in answer or answer.strip() in said):
                return span
        return None

    def _is_retriever(self, span: Span) -> bool:
        """Tracing decorators give no type unless told to, so a last step that is named for retrieving counts too."""
        if span.kind == "step" and span.id not in self._parents and _RETRIEVING.search(span.name):
            return isinstance(decode(span.output), list)
        return span.kind == "retriever" and (span.output is not None or normal(span.type).startswith("retriev"))

    def _fetched_by(self, span: Span, *, with_calls: bool) -> list[Part]:
        if self._is_retriever(span):
            return retrieved(span.output)
        if span.kind == "tool":
            asked = [call(span.name, span.input, span.call)] if with_calls and not self._is_in_tool(span) else []
            output = span.output
            if isinstance(fields := decode(output), dict) and fields.keys() == {"output"}:
                output = fields["output"]
            return asked + result(output, span.name, span.call)
        if span.kind == "model" and not self._is_in_tool(span):
            chat = _chat(span.input, "user") + _chat(span.output, "assistant")
            return [part for message in chat for part in message if part.kind in ("result", "attachment", "unread")]
        return [] if span.kind else [unknown("span type", span.type)]

    def history(self, chat: list[Message], answer: str | None, root: Span | None) -> list[Message]:
        """The chat with all that the run fetched. A model's own log of it goes first, since it shows who wrote what."""
        writer = self.writer(answer)
        if writer and writer is not root and not any(part.kind == "result" for message in chat for part in message):
            own = [Message(p for p in m if p.kind != "assistant") for m in _chat(writer.output, "assistant")]
            chat = chat + _chat(writer.input, "user") + own
        parts = [part for message in chat for part in message]
        has_calls = any(part.kind == "call" for part in parts)
        seen = {document["text"] for part in parts for document in part.documents}
        answered = {part.call for part in parts if part.kind == "result" and part.call}
        before, after = list[Message](), list[Message]()
        for span in self.spans:
            if span is root or span.call in answered:
                continue
            fetched = Message()
            for part in self._fetched_by(span, with_calls=not has_calls):
                is_repeat = span.kind == "model" and part.call in answered
                new = tuple(document for document in part.documents if document["text"] not in seen and not is_repeat)
                seen.update(document["text"] for document in new)
                answered.update([part.call] if part.kind == "result" and part.call else ())
                fetched.append(part._replace(documents=new))
            is_early = has_calls and self._is_retriever(span) and not self._is_in_tool(span)
            (before if is_early else after).append(fetched)
        return before + chat + after
