"""Chats and agent traces, as OpenAI or Anthropic `messages`. Only tool results are source."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from srcaudit.model.errors import SrcauditError
from srcaudit.readers.values.cells import describe
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode

_ROLES = {
    "system": "system", "developer": "system", "user": "user", "human": "user", "assistant": "assistant",
    "ai": "assistant", "gpt": "assistant", "model": "assistant", "tool": "tool", "function": "tool",
}  # fmt: skip
_MEDIA = frozenset(("image", "image_url", "input_image", "input_audio", "audio", "video", "file", "input_file"))
_REMEDY = "Give 'messages' as an OpenAI or Anthropic list of objects with 'role' and 'content'."


@dataclass(frozen=True)
class _Part:
    """One piece of a chat. `kind` is a role, `thought` or `call`. A tool's text is None if it was not logged."""

    kind: str
    text: str | None
    message: int
    tool: str = ""
    call: str = ""


def _block_text(block: Any) -> str | None:
    """The text of a content block; None for a picture, a sound or a file."""
    if not isinstance(block, dict):
        return as_text(block)
    if str(block.get("type")) in _MEDIA:
        return None
    if block.get("type") in ("text", "input_text", "output_text", "refusal"):
        return as_text(block.get("text") or block.get("refusal"))
    if block.get("type") == "document" and isinstance(source := block.get("source"), dict):
        return as_text(source.get("data")) if source.get("type") == "text" else _content_text(source.get("content"))
    return None if block.get("encrypted_content") else as_text(block)


def _content_text(content: Any) -> str | None:
    if isinstance(content, list) and all(isinstance(block, dict) and block.get("type") for block in content):
        texts = [_block_text(block) for block in content]
        return None if None in texts else "\n".join(filter(None, texts))
    return None if content is None else as_text(content)


def _call(call: Mapping[str, Any], number: int) -> _Part:
    function = call.get("function") or call.get("custom")
    spec = function if isinstance(function, dict) else call
    arguments = next((spec[key] for key in ("arguments", "input", "args") if spec.get(key) is not None), "")
    name = spec.get("name") or (function if isinstance(function, str) else "tool")
    return _Part("call", as_text(decode(arguments)), number, str(name), as_text(call.get("call_id") or call.get("id")))


def _block_parts(block: Any, role: str, number: int) -> Iterator[_Part]:
    kind = str(block.get("type")) if isinstance(block, dict) else ""
    if kind.endswith("tool_use") or kind == "function_call":
        yield _call(block, number)
    elif kind.endswith("tool_result"):
        content = _content_text(block.get("content", ""))
        yield _Part("tool", content, number, call=as_text(block.get("tool_use_id")))
    elif kind == "function_call_output":
        yield _Part("tool", _content_text(block.get("output")), number, call=as_text(block.get("call_id")))
    elif kind in ("thinking", "redacted_thinking", "reasoning"):
        yield _Part("thought", as_text(block.get("thinking") or block.get("reasoning")), number)
    elif text := _block_text(block):
        yield _Part(role, text, number)


def _message_parts(message: Any, number: int, origin: str) -> Iterator[_Part]:
    if not isinstance(message, dict):
        raise SrcauditError(f"message {number} is {describe(message)}, not an object", origin, _REMEDY)
    if message.get("type") in ("function_call", "function_call_output", "reasoning"):
        yield from _block_parts(message, "assistant", number)
        return
    speaker = message.get("role") or message.get("from") or message.get("type")
    role = _ROLES.get(str(speaker).strip().lower())
    if role is None:
        raise SrcauditError(f"message {number} has the role {describe(speaker)}", origin, _REMEDY)
    content = message.get("content", message.get("value"))
    if role == "tool":
        name = as_text(message.get("name") or message.get("function"))
        yield _Part("tool", _content_text(content), number, name, as_text(message.get("tool_call_id")))
        return
    for block in content if isinstance(content, list) else [content or message.get("refusal")]:
        yield from _block_parts(block, role, number)
    calls = message.get("tool_calls") or ([message["function_call"]] if message.get("function_call") else [])
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise SrcauditError(f"the tool calls of message {number} are not a list of objects", origin, _REMEDY)
    yield from (_call(call, number) for call in calls)


def _parts(messages: Any, origin: str) -> list[_Part]:
    if not isinstance(messages, list | tuple):
        raise SrcauditError(f"'messages' must be a list, but is {describe(messages)}", origin, _REMEDY)
    return [part for number, message in enumerate(messages, 1) for part in _message_parts(message, number, origin)]


def read_turns(messages: Any, origin: str) -> list[tuple[str, str]]:
    """A chat as (role, text), the roles being system, user, assistant and tool. A call reads `name(arguments)`."""
    turns: list[tuple[str, str]] = []
    last = None
    for part in _parts(messages, origin):
        if part.kind == "thought":
            continue
        role, text = ("assistant", f"{part.tool}({part.text})") if part.kind == "call" else (part.kind, part.text or "")
        if last == (role, part.message) and role != "tool":
            text = f"{turns.pop()[1]}\n{text}"
        turns.append((role, text))
        last = (role, part.message)
    return turns


class _Trace:
    """What has been said and fetched so far."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        self.own = row.get("source")
        own = self.own if isinstance(self.own, list) else [self.own] if self.own else []
        self.documents = [
            item
            if isinstance(item, dict) and set(item) == {"id", "text"}
            else {"id": f"source {n}", "text": as_text(item)}
            for n, item in enumerate(own, 1)
        ]
        self.fetched = self.lost = False
        self.waiting: list[_Part] = []
        self.steps: list[dict[str, Any]] = []
        self.system = [as_text(row.get("ambient"))]
        self.user: dict[int, str] = {}

    def add(self, part: _Part) -> None:
        if part.kind == "system":
            self.system.append(part.text or "")
        elif part.kind == "user":
            self.user[part.message] = f"{self.user.get(part.message, '')}\n{part.text}".removeprefix("\n")
        elif part.kind == "tool":
            self._add_result(part)
        else:
            self.waiting += [part] if part.kind == "call" else []
            if part.text:
                self.steps.append({"text": part.text, "tool": part.tool or None, "after": len(self.documents)})

    def _add_result(self, result: _Part) -> None:
        call = next((c for c in self.waiting if c.call == result.call or not (c.call and result.call)), None)
        if call:
            self.waiting.remove(call)
        if result.text is None:
            self.lost = True
            return
        self.fetched = True
        name = (call.tool if call else result.tool) or "tool"
        self.documents.append({"id": f"{name}:{result.call or len(self.documents) + 1}", "text": result.text})

    def turn(self, parts: list[_Part], words: list[_Part]) -> dict[str, Any]:
        """Take in the parts of one assistant turn, and give the fields of its record."""
        for part in parts:
            if part not in words:
                self.add(part)
        # The calls of the turn's own last message are not answered yet, and need not be.
        whole = not self.lost and all(call.message == parts[-1].message for call in self.waiting)
        *earlier, question = list(self.user.values()) or [""]
        fields = {
            "output": "\n".join(part.text or "" for part in words),
            "source": list(self.documents) if self.fetched and whole else self.own,
            "question": question,
            "ambient": "\n".join(filter(None, self.system + earlier)),
            "steps": self.steps,
        }
        # From here on these calls count as words, so that an invented argument raises one alarm.
        self.steps = [{**step, "tool": None} for step in self.steps]
        for part in words:
            self.add(part)
        return fields


def expand(row: Mapping[str, Any], origin: str, every_turn: bool) -> list[dict[str, Any]]:
    """A row with `messages` as rows in the record layout: one for the last assistant turn, or one for each.

    A turn ends at an assistant message that has words. The row's judgement and review go to the last turn.
    """
    parts = _parts(row["messages"], origin)
    said = [part for part in parts if part.kind in ("assistant", "call")]
    output = row.get("output")
    if isinstance(output, str):
        # An output beside the messages is the reply to them, unless they already end with it.
        final = said[-1].message if said and said[-1].message == parts[-1].message else 0
        if not any(part.message == final and part.kind == "assistant" for part in said):
            said.append(_Part("assistant", output, len(row["messages"]) + 1))
            parts.append(said[-1])
    if not said:
        raise SrcauditError("the chat has no assistant turn", origin, "Add the reply, as a message or as 'output'.")
    ends = sorted({said[-1].message, *(part.message for part in said if every_turn and part.kind == "assistant")})
    trace, rows, start = _Trace(row), [], 0
    for end in ends:
        own = [part for part in parts if start < part.message <= end]
        words = [part for part in own if part.message == end and part.kind == "assistant"]
        rows.append({"meta": row.get("meta"), **trace.turn(own, words)})
        start = end
    given = {key: value for key, value in row.items() if key not in ("messages", "source", "ambient") and value}
    rows[-1].update(given)
    return rows
