"""OpenTelemetry spans, by the conventions for generative AI or OpenInference's, however they were saved."""

from collections.abc import Iterator
from typing import Any

from srcaudit.readers.chats.envelopes import system_text
from srcaudit.readers.chats.parts import objects
from srcaudit.readers.traces.spans import Span
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get, nested

Row = dict[str, Any]
_TYPE = ("openinference.span.kind", "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type")
_PROMPT = ("gen_ai.input.messages", "llm.input_messages", "ai.prompt.messages")
_REPLY = ("gen_ai.output.messages", "llm.output_messages", "pydantic_ai.all_messages", "gen_ai.completion")
_INPUT = (
    "gen_ai.tool.call.arguments", "tool_arguments", "ai.toolCall.args", "input.value", "traceloop.entity.input",
    "gen_ai.prompt", "ai.prompt",
)  # fmt: skip
_OUTPUT = (
    "gen_ai.tool.call.result", "tool_response", "ai.toolCall.result", "output.value", "traceloop.entity.output",
    "ai.response.text", "ai.response.object", "final_result",
)  # fmt: skip
_DOCUMENTS = ("retrieval.documents", "reranker.output_documents", "gen_ai.retrieval.documents")
_VERCEL_TYPES = {"toolCall": "tool", "doGenerate": "llm", "doStream": "llm"}


def _value(typed: Any) -> Any:
    """OTLP writes each value as an object whose one key names its type."""
    kind, value = next(iter(typed.items()), ("", None)) if isinstance(typed, dict) else ("", typed)
    if kind in ("arrayValue", "array_value"):
        return [_value(item) for item in get(value, "values") or ()]
    return _pairs(get(value, "values")) if kind in ("kvlistValue", "kvlist_value") else value


def _pairs(given: Any) -> Row:
    given = decode(given)
    return given if isinstance(given, dict) else {as_text(p.get("key")): _value(p.get("value")) for p in objects(given)}


def otlp_spans(export: Row) -> Iterator[Row]:
    """The spans of an OTLP export."""
    for resource in objects(get(export, "resourceSpans", "batches")):
        for scope in objects(get(resource, "scopeSpans", "instrumentationLibrarySpans")):
            yield from objects(scope.get("spans"))


def events(row: Row) -> list[tuple[str, Row]]:
    """A span's events, each as its name and its attributes."""
    return [(as_text(e.get("name")), nested(_pairs(e.get("attributes")))) for e in objects(row.get("events"))]


def attributes(row: Row) -> Row:
    """A span's attributes as nested objects, whether they are pairs, dotted keys or a table's columns."""
    columns = {key.removeprefix("attributes."): value for key, value in row.items() if key.startswith("attributes.")}
    found = _pairs(row.get("attributes")) | columns
    for event in objects(row.get("events")):
        if event.get("name") == "gen_ai.client.inference.operation.details":
            found = _pairs(event.get("attributes")) | found
    return nested(found)


def _logged_messages(row: Row) -> tuple[list[Any], list[Any]]:
    """Earlier conventions gave each message an event."""
    prompt, reply = [], []
    for name, fields in events(row):
        body = decode(get(fields, "gen_ai.event.content")) or fields
        if name == "gen_ai.choice":
            message = decode(get(body, "message"))
            reply.append({"role": "assistant"} | (message if isinstance(message, dict) else {"content": message}))
        elif name.startswith("gen_ai.") and name.endswith(".message") and isinstance(body, dict):
            prompt.append({"role": name.split(".")[1], "tool_call_id": body.get("id")} | body)
    return prompt, reply[:1]


def read_span(row: Row) -> Span:
    fields = attributes(row)
    kind = row.get("span_kind") or get(fields, *_TYPE)
    kind = kind or _VERCEL_TYPES.get(as_text(get(fields, "ai.operationId")).rpartition(".")[2])
    logged_prompt, logged_reply = _logged_messages(row)
    prompt, reply = objects(get(fields, *_PROMPT)) or logged_prompt, objects(get(fields, *_REPLY)) or logged_reply
    if prompt and (system := get(fields, "gen_ai.system_instructions")):
        prompt = [{"role": "system", "content": system_text(system)}, *prompt]
    documents = decode(get(fields, *_DOCUMENTS))
    if isinstance(documents, list):
        documents = [nested(item).get("document", item) if isinstance(item, dict) else item for item in documents]
    return Span(
        type=as_text(kind) or ("llm" if prompt and reply else ""),
        name=as_text(get(fields, "gen_ai.tool.name", "tool.name", "ai.toolCall.name") or row.get("name")),
        id=as_text(get(row, "context.span_id", "span_id")),
        parent=as_text(get(row, "parent_id", "parent_span_id")),
        input=prompt or get(fields, *_INPUT),
        output=documents or reply or get(fields, *_OUTPUT),
        call=as_text(get(fields, "gen_ai.tool.call.id", "tool_call.id", "tool.id", "ai.toolCall.id")),
    )
