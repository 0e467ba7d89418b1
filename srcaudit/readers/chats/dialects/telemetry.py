"""The messages in spans: OpenTelemetry's conventions for generative AI, and OpenInference's."""

from typing import Any

from srcaudit.readers.chats.calls import read_result, read_server_call
from srcaudit.readers.chats.parts import Block, Part, Role, objects
from srcaudit.readers.values.paths import nested


def _unwrapped(items: Any, key: str) -> list[Block]:
    return [item.get(key, item) for item in map(nested, objects(items))]


def rewrite(message: Block) -> Block | None:
    """OpenInference puts `message.` before each key. A choice of a chat completion wraps its message likewise."""
    if "role" in message or not any(key.partition(".")[0] == "message" for key in message):
        return None
    inner = nested(message).get("message")
    if not isinstance(inner, dict) or "role" not in (inner := nested(inner)):
        return None
    if "function_call_name" in inner:
        arguments = inner.get("function_call_arguments_json")
        inner["function_call"] = {"name": inner["function_call_name"], "arguments": arguments}
    # `contents` repeats the calls among the texts, to give their order.
    blocks = [b for b in _unwrapped(inner.get("contents"), "message_content") if b.get("type") != "tool_use"]
    return inner | {
        "content": [{"type": "text"} | block for block in blocks] or inner.get("content"),
        "tool_calls": _unwrapped(inner.get("tool_calls"), "tool_call"),
    }


def read_block(block: Block, role: Role) -> list[Part] | None:
    kind = block.get("type")
    if kind == "tool_call_response":
        return read_result(block)
    if kind == "server_tool_call" and kind in block:
        return read_server_call(block | {"arguments": block[kind]})
    return read_result(block | {"response": block.get(kind)}) if kind == "server_tool_call_response" else None
