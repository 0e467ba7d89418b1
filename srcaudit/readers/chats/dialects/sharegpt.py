"""ShareGPT and the other layouts of fine-tuning data, where calls and results may be tags within the text."""

import re
from typing import Any

from srcaudit.readers.chats.calls import read_call
from srcaudit.readers.chats.parts import Block, Part, call, first, objects, role_of
from srcaudit.readers.chats.results import result
from srcaudit.readers.values.literals import decode

_TAGS = {"assistant": "tool_call", "tool": "tool_response", "user": "tool_response"}


def _call(text: Any) -> list[Part]:
    """Calls in one list get one observation, so they count as one."""
    value = decode(text)
    if isinstance(value, dict):
        return read_call(value)
    calls = [part for item in objects(value) for part in read_call(item)]
    return [call(calls[0].tool, "\n".join(part.text for part in calls)) if calls else call("tool", text)]


def _untagged(text: str, tag: str) -> list[Any]:
    blocks: list[Any] = []
    before, *tagged = text.split(f"<{tag}>")
    for piece in tagged:
        inside, _, after = piece.partition(f"</{tag}>")
        blocks += _call(inside.strip()) if tag == "tool_call" else result(inside.strip())
        blocks.append(after.strip())
    return [before.strip(), *blocks]


def rewrite(message: Block) -> Block | None:
    speaker, content = first(message, "role", "from"), first(message, "content", "value")
    if speaker in ("function_call", "function-call", "tool_call"):
        return {"role": "assistant", "content": _call(content)}
    role = role_of(speaker)
    tag = _TAGS.get(role or "")
    if tag and isinstance(content, str) and re.search(rf"^\s*<{tag}>|>\s*<{tag}>|\n<{tag}>", content[:100_000]):
        return {"role": "user" if role == "tool" else role, "content": _untagged(content, tag)}
    return message | {"role": speaker, "content": content} if "from" in message and "role" not in message else None
