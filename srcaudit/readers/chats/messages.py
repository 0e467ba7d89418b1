"""Messages in any dialect, as the neutral form.

A chat may mix dialects. LangChain's messages may come from `model_dump`, `messages_to_dict` or `dumpd`.
The readers were run on files of openai 3.76.1, anthropic 2.25.0, google-genai 3.12.0,
langchain-core 1.9.6, pydantic-ai-slim 2.82.0 and opentelemetry-sdk 1.46.2. They follow the types of botocore 1.45.8, ai
6.0.347 and OpenInference 0.1.48, and the published layouts of ShareGPT and Ollama.

These parts of a source count as unread: images, sounds and files that are not text; encrypted tool output and pages
that the provider read; messages that were compacted or are stored with the provider; a call without a logged result;
and any unknown block, role or span.
"""

import re
from typing import Any

from srcaudit.errors import SrcauditError
from srcaudit.readers.chats.calls import read_call
from srcaudit.readers.chats.dialects import (
    anthropic,
    bedrock,
    gemini,
    langchain,
    openai,
    pydantic_ai,
    sharegpt,
    telemetry,
    vercel,
)
from srcaudit.readers.chats.parts import (
    Block,
    Message,
    Part,
    Role,
    call_id,
    first,
    role_of,
    tool_name,
    unknown,
    words,
)
from srcaudit.readers.chats.results import attached_file, is_file, result
from srcaudit.readers.values.cells import describe
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_REWRITERS = (openai, pydantic_ai, langchain, gemini, vercel, telemetry, sharegpt)
_BLOCK_READERS = (pydantic_ai, openai, anthropic, telemetry, langchain, vercel, gemini, bedrock)
_PAYLOADS = frozenset(("content", "parts", "tool_calls", "function_call", "refusal", "audio"))
_MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError)
_REMEDY = "Give 'messages' as a list of objects, each with a 'role' and 'content' or as its SDK saves it."
_ENDED, _STARTED = re.compile(r"[\w.!?:]"), re.compile(r"[A-Z][a-z ]")


def _plain(message: Any) -> Any:
    """A message with a `role`, if any dialect knows it."""
    if isinstance(message, list | tuple) and len(message) == 2 and isinstance(message[0], str):
        return {"role": message[0], "content": message[1]}
    if not isinstance(message, dict):
        return message
    return next(filter(None, (dialect.rewrite(message) for dialect in _REWRITERS)), message)


def is_message(value: Any) -> bool:
    """Whether a value is a message beyond doubt, rather than somebody's data."""
    try:
        message = _plain(value)
    except _MISSHAPEN:
        return False
    return isinstance(message, dict) and bool(role_of(message.get("role"))) and not _PAYLOADS.isdisjoint(message)


def known_block(block: Block, role: Role) -> list[Part] | None:
    """The parts of a content block, if any dialect knows it."""
    if block.get("type") == "non_standard" and isinstance(block.get("value"), dict):
        return known_block(block["value"], role)
    if block.get("type") == "text":
        text = first(block, "text", "content")
        text = text.get("value") if isinstance(text, dict) else text
        return [*anthropic.cited(block), *openai.annotations(block), *words(role, text)]
    if is_file(block):
        return [] if role == "assistant" else attached_file(block)
    return next((parts for d in _BLOCK_READERS if (parts := d.read_block(block, role)) is not None), None)


def _block_parts(block: Any, role: Role) -> list[Part]:
    if isinstance(block, Part):
        return [block]
    if not isinstance(block, dict):
        return words(role, block)
    parts = known_block(block, role)
    return [unknown("block type", block.get("type") or ", ".join(block))] if parts is None else parts


def _tool_parts(message: Block, content: Any) -> list[Part]:
    """A tool's message is one result, unless its blocks are results that each name their call."""
    blocks = content if isinstance(content, list) else []
    found = [known_block(block, "tool") if isinstance(block, dict) else None for block in blocks]
    name = call_id({key: value for key, value in message.items() if key != "id"})
    is_bookkeeping = bool(found) and all(parts == [] for parts in found) and not name
    if is_bookkeeping or any(part.kind == "result" for parts in found for part in parts or ()):
        parts = [part for block in blocks for part in _block_parts(block, "tool")]
        return [part._replace(call=part.call or name) if part.kind == "result" else part for part in parts]
    return result(content or get(message, "error.message") or content, tool_name(message), name)


def _tidied(parts: list[Part]) -> Message:
    """Text that was split at citations is joined again, and a call that stands twice counts once."""
    message, calls = Message(part for part in parts if part.kind == "citation"), set()
    for part in parts:
        if part.kind == "citation" or (part.kind == "call" and part.call in calls):
            continue
        if part.kind == "call" and part.call:
            calls.add(part.call)
        if part.kind == "assistant" and message and message[-1].kind == "assistant":
            before = message.pop().text
            # Blocks that are whole sentences bring no space of their own.
            gap = "\n" if _ENDED.match(before[-1:]) and _STARTED.match(part.text) else ""
            part = part._replace(text=before + gap + part.text)
        message.append(part)
    # The provider cites what came in before it wrote.
    message.sort(key=lambda part: part.kind == "citation")
    return message


def _read_message(given: Any, number: int, origin: str) -> Message:
    message = _plain(given)
    if not isinstance(message, dict):
        raise SrcauditError(f"message {number} is {describe(message)}, not an object", origin, _REMEDY)
    role = role_of(message.get("role"))
    if role is None:
        if message.get("role") is None and message.get("type") is None:
            raise SrcauditError(f"message {number} has no role", origin, _REMEDY)
        return Message([unknown(*(("role", message["role"]) if message.get("role") else ("item", message["type"])))])
    content = message.get("parts") or message.get("content")
    if role == "tool":
        return Message(_tool_parts(message, content))
    if _PAYLOADS.isdisjoint(message) and (others := sorted(message.keys() - {"role", "id", "name"})):
        return Message([unknown("message layout", ", ".join(others))])
    if isinstance(content, dict):
        parts = known_block(content, role) or words(role, content)
    else:
        blocks = content if isinstance(content, list) else [content or get(message, "refusal", "audio.transcript")]
        parts = [part for block in blocks for part in _block_parts(block, role)]
    calls = decode(message.get("tool_calls")) or ([message["function_call"]] if message.get("function_call") else [])
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise SrcauditError(f"the tool calls of message {number} are not a list of objects", origin, _REMEDY)
    declared = [part for call in calls for part in read_call(call)]
    # LangChain repeats a block's call here, and this is the id that the result will name.
    repeated = {(part.tool, part.text) for part in declared}
    parts = [part for part in parts if part.kind != "call" or (part.tool, part.text) not in repeated]
    return _tidied([*openai.annotations(message), *parts, *declared])


def read_chat(messages: Any, origin: str) -> list[Message]:
    """A list of messages in the neutral form. Some may be in that form already."""
    if not isinstance(messages, list | tuple):
        raise SrcauditError(f"'messages' must be a list, but is {describe(messages)}", origin, _REMEDY)
    chat = []
    for number, message in enumerate(messages, 1):
        try:
            chat.append(message if isinstance(message, Message) else _read_message(message, number, origin))
        except _MISSHAPEN as error:
            raise SrcauditError(f"message {number} has a field of the wrong type: {error}", origin, _REMEDY) from error
    return chat


def read_turns(messages: Any, origin: str) -> list[tuple[str, str]]:
    """A chat as (role, text), the roles being system, user, assistant and tool. A call reads `name(arguments)`."""
    turns: list[tuple[str, str]] = []
    for message in read_chat(messages, origin):
        start = len(turns)
        for part in message:
            if part.kind in ("thought", "citation", "unread"):
                continue
            role, text = ("assistant", f"{part.tool}({part.text})") if part.kind == "call" else (part.kind, part.text)
            if part.kind in ("result", "attachment"):
                role, text = "tool", "\n".join(document["text"] for document in part.documents)
            if len(turns) > start and turns[-1][0] == role != "tool":
                text = f"{turns.pop()[1]}\n{text}"
            turns.append((role, text))
    return turns
