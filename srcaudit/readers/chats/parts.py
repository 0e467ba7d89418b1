"""The neutral form of a chat: a list of messages, each a list of parts."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from srcaudit.readers.values.cells import describe
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode

Block = dict[str, Any]
Role = Literal["system", "user", "assistant", "tool"]
Kind = Literal["system", "user", "assistant", "thought", "call", "result", "attachment", "citation", "unread"]
Document = dict[str, Any]
"""A `text`, perhaps with an `id` and with other searchable fields, such as a title."""

ROLES: dict[str, Role] = {
    "system": "system", "developer": "system", "user": "user", "human": "user", "assistant": "assistant",
    "ai": "assistant", "gpt": "assistant", "model": "assistant", "chatbot": "assistant", "bot": "assistant",
    "tool": "tool", "function": "tool", "observation": "tool", "ipython": "tool", "tool_response": "tool",
    "function_response": "tool", "function-response": "tool",
}  # fmt: skip
_CALL_IDS = ("call_id", "callId", "tool_call_id", "toolCallId", "tool_use_id", "toolUseId", "id")
_TOOL_NAMES = ("name", "tool_name", "toolName", "function")


class Part(NamedTuple):
    """One piece of a message.

    Only `documents` are source: those of a tool's `result`, of an `attachment` that answers no call, and of a
    `citation`, which the provider copied from a document. An `unread` part names source that cannot be read.
    """

    kind: Kind
    text: str = ""
    tool: str = ""
    call: str = ""
    documents: tuple[Document, ...] = ()


class Message(list[Part]):
    """The parts of one message."""


def first(block: Mapping[str, Any], *keys: str) -> Any:
    """The value of the first of the keys that is not null."""
    return next((block[key] for key in keys if block.get(key) is not None), None)


def objects(value: Any) -> list[Block]:
    """The objects in a list, which may be spelled as JSON."""
    items = decode(value)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def role_of(name: Any) -> Role | None:
    return ROLES.get(str(name).strip().lower())


def call_id(block: Mapping[str, Any]) -> str:
    return as_text(first(block, *_CALL_IDS))


def tool_name(block: Mapping[str, Any]) -> str:
    return next((block[key] for key in _TOOL_NAMES if isinstance(block.get(key), str)), "")


def words(role: Role, text: Any) -> list[Part]:
    """What somebody said."""
    return [Part("user" if role == "tool" else role, as_text(text))] if text is not None and text != "" else []


def thought(text: Any) -> list[Part]:
    return [Part("thought", text)] if isinstance(text, str) and text else []


def call(tool: Any, arguments: Any, name: Any = None) -> Part:
    return Part("call", as_text(decode(arguments)), as_text(tool) or "tool", as_text(name))


def unread(what: str) -> Part:
    return Part("unread", what)


def unknown(what: str, name: Any) -> Part:
    """Something not understood, which may have held source."""
    return unread(f"the unknown {what} {describe(name)}")


def compacted(summary: Any) -> list[Part]:
    """The summary that replaces earlier messages is the model's own, so it vouches for nothing."""
    return [unread("earlier messages, which were compacted"), *thought(summary)]


def citations(texts: Iterable[Any]) -> list[Part]:
    documents = tuple({"text": text} for text in texts if isinstance(text, str) and text.strip())
    return [Part("citation", documents=documents)] if documents else []


def final_words(chat: Iterable[Message]) -> str | None:
    """What the assistant said last."""
    said = [message for message in chat if any(part.kind == "assistant" for part in message)]
    return text_of(said[-1], "assistant") if said else None


def text_of(message: Message, kind: Kind) -> str:
    return "\n".join(part.text for part in message if part.kind == kind)
