"""What requests, responses and users' own functions wrap around a question or an answer.

An output may be a message, a list of blocks or a whole response, even as Python prints it. Only its words are audited,
and its tool results join the source. `{"result": ..., "context": ...}` gives both the answer and the source. In a plain
table, an object with further keys may be the model's own structured answer, so it is audited whole.
"""

from typing import Any

from srcaudit.readers.chats.messages import is_message, known_block, read_chat
from srcaudit.readers.chats.parts import Block, Message, Role, first, objects, text_of, unread, words
from srcaudit.readers.layouts.column_names import RECORD_NAMES, normal
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode, decode_printed, is_printed
from srcaudit.readers.values.paths import get

_HOLDERS = ("messages", "contents", "output", "steps", "outputs", "input", "message", "body", "response", "result")
_SYSTEM = ("system", "instructions", "systemInstruction", "system_instruction")
_STORED = ("previous_response_id", "previous_interaction_id", "cachedContent", "cached_content")
_HISTORY = ("automatic_function_calling_history", "automaticFunctionCallingHistory")
_ANSWERS = (*RECORD_NAMES["output"], "result", "finaloutput", "finalanswer", "reply", "text", "content")
_CITED = ("source", "sources")
"""In a model's own JSON, these are likelier its citations than what it was shown."""


def system_text(prompt: Any) -> str:
    """A system prompt as text. It may be blocks, or a Gemini content."""
    value = decode(prompt)
    blocks = value.get("parts") if isinstance(value, dict) else value
    if isinstance(blocks, list) and all(isinstance(b, str) or (isinstance(b, dict) and _is_block(b)) for b in blocks):
        return text_of(read_chat([{"role": "system", "content": blocks}], "")[0], "system")
    return as_text(prompt)


def _is_block(block: Block) -> bool:
    return (len(block) == 1 or "type" in block) and known_block(block, "user") is not None


def _preamble(request: Block) -> list[Any]:
    prompt = first(request, *_SYSTEM) or get(request, "config.system_instruction")
    parts = words("system", system_text(prompt))
    if any(request.get(key) for key in _STORED):
        parts.append(unread("earlier messages that are stored with the provider"))
    return [Message(parts)] if parts else []


def _in_list(items: list[Any], role: Role) -> list[Any] | None:
    if isinstance(items[0], Message):
        return items
    if isinstance(items[0], list) and len(items) == 1 and (inner := as_messages(items[0], role)):
        return inner
    head = items[0] if isinstance(items[0], dict) else {}
    is_numbered = "message" in head and head.keys() & {"index", "text"}
    if "role" not in head and (is_numbered or head.keys() & {"finish_reason", "finishReason", "generation_info"}):
        # Of several choices, the first is the one that is used.
        chosen = next(filter(is_message, (head.get("message"), head.get("delta"), head)), None)
        text = head.get("text")
        return [chosen] if chosen else [{"role": role, "content": text}] if isinstance(text, str) else None
    if any(isinstance(item, dict) and item.get("type") == "text" for item in items) and all(
        isinstance(item, dict) and _is_block(item) for item in items
    ):
        return [{"role": role, "content": items}]
    return items if any(map(is_message, items)) else None


def _printed(objects: list[Block], role: Role) -> list[Any] | None:
    if len(objects) == 1 and "additional_kwargs" in objects[0] and "type" not in objects[0]:
        # LangChain prints no role, so the message is taken for what its place holds.
        return [{"role": role, **objects[0]}]
    return as_messages(objects, role) or (as_messages(objects[0], role) if len(objects) == 1 else None)


def as_messages(value: Any, role: Role = "assistant") -> list[Any] | None:
    """The messages in a request, a response, a list of choices or a single message. None for any other value."""
    if is_printed(value):
        return _printed(decode_printed(value), role)
    value = decode(value)
    if isinstance(value, list):
        return _in_list(value, role) if value else None
    if not isinstance(value, dict):
        return None
    if is_message(value):
        return [value]
    choices = first(value, "choices", "candidates", "generations")
    if isinstance(choices, list) and (found := as_messages(choices[:1], role)):
        return [*objects(first(value, *_HISTORY)), *found]
    for key in _HOLDERS:
        if found := as_messages(value.get(key), role):
            return [*_preamble(value), *found]
    return None


def is_exchange(row: Block) -> bool:
    """Whether a whole JSON document is one request or response, whose lists are therefore not rows."""
    return row.get("object") == "response" or lifted(row).keys() != row.keys() or bool(as_messages(row.get("input")))


def lifted(row: Block) -> Block:
    """A row that is itself an API's request or response, with that as its `messages` or its `output`."""
    if as_messages(first(row, "choices", "candidates")) and not key_for(row, RECORD_NAMES["output"]):
        keys = ["choices", "candidates", *_HISTORY]
    elif row.get("role") == "assistant" and "stop_reason" in row:
        keys = ["role", "content"]
    elif row.get("object") == "response" and "output" in row:
        keys = ["output", "instructions", *_STORED]
    elif "custom_id" in row and "output" not in row and as_messages(row.get("result")):
        keys = ["result"]
    else:
        keys = []
    rest = {key: value for key, value in row.items() if key not in keys}
    if "request" in rest and not rest.keys() & {"input", "messages"} and as_messages(rest["request"], "user"):
        rest["input"] = rest.pop("request")
    if keys and isinstance(rest.get("contents"), str):
        rest["input"] = rest.pop("contents")
    return rest | {"output": {key: row[key] for key in keys if key in row}} if keys else rest


def key_for(fields: Any, names: tuple[str, ...]) -> str | None:
    """The key of an object that has the best of some usual names, and a value."""
    keys = {normal(key): key for key, value in fields.items() if value is not None} if isinstance(fields, dict) else {}
    return next((keys[name] for name in names if name in keys), None)


def answer_key(fields: Any) -> str | None:
    """The key that holds the answer, in an object that a user's own function returned."""
    if isinstance(fields, dict) and len(fields) == 1:
        return str(next(iter(fields)))
    return key_for(fields, _ANSWERS)


def is_answer_with_context(fields: Any) -> bool:
    """Whether an object is `{result, context}` or the like and nothing more, so not a model's structured answer."""
    answer = key_for(fields, _ANSWERS)
    context = key_for(fields, tuple(name for name in RECORD_NAMES["source"] if name not in _CITED))
    if not (answer and context):
        return False
    return all(normal(key) in (*RECORD_NAMES["question"], "chathistory") for key in fields.keys() - {answer, context})
