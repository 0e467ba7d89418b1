"""LangChain: `model_dump`, `messages_to_dict` and `dumpd`, with its standard content blocks."""

from srcaudit.readers.chats.calls import read_call, read_result, read_server_call
from srcaudit.readers.chats.dialects.gemini import grounding
from srcaudit.readers.chats.parts import Block, Part, Role, objects, role_of


def _speaker(kind: object) -> str:
    """`AIMessageChunk` is `ai`."""
    return str(kind).removesuffix("Chunk").removesuffix("Message").lower()


def rewrite(message: Block) -> Block | None:
    kind = message.get("type")
    if kind == "constructor" and isinstance(message.get("kwargs"), dict) and isinstance(message.get("id"), list):
        kind, message = message["id"][-1], message["kwargs"]
    elif isinstance(message.get("data"), dict) and "content" in message["data"]:
        message = message["data"]
    elif "role" in message and "additional_kwargs" not in message:
        return None
    if _speaker(kind) == "remove":
        return {"role": "system", "content": None}
    role = message.get("role") or _speaker(kind)
    if "content" not in message or not (role_of(role) or message.get("role")):
        return None
    extra, content = message.get("additional_kwargs") or {}, message["content"]
    before = [*grounding(message.get("response_metadata") or {}), *objects(extra.get("tool_outputs"))]
    calls = objects(message.get("tool_calls")) + objects(message.get("invalid_tool_calls"))
    return message | {
        "role": role,
        "content": [*before, *(content if isinstance(content, list) else [content])] if before else content,
        "tool_calls": calls or extra.get("tool_calls"),
        "function_call": extra.get("function_call"),
    }


def read_block(block: Block, role: Role) -> list[Part] | None:
    kind = block.get("type")
    if kind in ("tool_call", "tool_call_chunk", "invalid_tool_call"):
        return read_call(block)
    if kind in ("server_tool_call", "server_tool_call_chunk"):
        return read_server_call(block)
    return read_result(block) if kind == "server_tool_result" else None
