"""Pydantic AI: requests and responses, whose parts each say who speaks."""

from typing import Any

from srcaudit.readers.chats.calls import no_result, read_call, read_result, read_server_call
from srcaudit.readers.chats.parts import Block, Part, Role, compacted, thought, unknown, words
from srcaudit.readers.chats.results import attached_file
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode

_OUTPUT_TOOL = "final_result"
_INSTRUCTIONS = ("system-prompt", "instruction", "instruction-delta", "instruction-baseline", "capability")
_BOOKKEEPING = ("retry-feedback", "tool-availability-delta", "capability-load-delta", "model-settings-delta", "file")


def rewrite(message: Block) -> Block | None:
    if message.get("kind") not in ("request", "response") or not isinstance(message.get("parts"), list):
        return None
    role = "user" if message["kind"] == "request" else "assistant"
    return {"role": role, "content": [*words("system", message.get("instructions")), *message["parts"]]}


def _prompt(item: Any) -> list[Part]:
    if not isinstance(item, dict):
        return words("user", item)
    if item.get("kind") in ("text-content", "structured-content"):
        return words("user", item.get("content"))
    return [] if item.get("kind") == "cache-point" else attached_file(item)


def read_block(block: Block, role: Role) -> list[Part] | None:
    if (kind := block.get("part_kind")) is None:
        return None
    content = block.get("content")
    if as_text(block.get("tool_name")).startswith(_OUTPUT_TOOL):
        # A structured answer is the arguments of a tool that returns nothing.
        return words("assistant", decode(block.get("args")))
    if kind in _INSTRUCTIONS:
        return words("system", content)
    if kind == "user-prompt":
        return [part for item in (content if isinstance(content, list) else [content]) for part in _prompt(item)]
    if kind in ("text", "speech"):
        return words(role, content or block.get("transcript"))
    if kind == "thinking":
        return thought(content)
    if kind == "compaction":
        return compacted(content)
    if kind == "tool-call":
        return read_call(block)
    if kind == "builtin-tool-call":
        return read_server_call(block)
    if kind in ("tool-return", "builtin-tool-return"):
        return read_result(block)
    if kind == "retry-prompt":
        return no_result(block) if block.get("tool_name") else []
    return [] if kind in _BOOKKEEPING else [unknown("part kind", kind)]
