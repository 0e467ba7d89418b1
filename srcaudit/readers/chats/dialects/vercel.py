"""The Vercel AI SDK: model messages and UI messages."""

from srcaudit.readers.chats.calls import no_result, read_call, read_result, read_server_call
from srcaudit.readers.chats.parts import Block, Part, Role, call_id, citations, first, objects
from srcaudit.readers.chats.results import attached_file, result
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.paths import get

_BOOKKEEPING = ("step-start", "redacted-reasoning", "reasoning-file", "tool-approval-request", "tool-approval-response")


def rewrite(message: Block) -> Block | None:
    """Before version 5, a UI message kept its tool calls and files beside its text."""
    if not message.keys() & {"toolInvocations", "experimental_attachments"}:
        return None
    files = [
        part
        for file in objects(message.get("experimental_attachments"))
        for part in attached_file(file | {"media_type": file.get("contentType")})
    ]
    calls = [{"type": "tool-invocation", "toolInvocation": item} for item in objects(message.get("toolInvocations"))]
    return {"role": message.get("role"), "content": files + (message.get("parts") or [*calls, message.get("content")])}


def _call(block: Block) -> list[Part]:
    return read_server_call(block) if block.get("providerExecuted") else read_call(block)


def _invocation(block: Block) -> list[Part]:
    """A UI part holds a call and, once it has come, its result."""
    state = block.get("state")
    if state == "output-denied":
        return _call(block) + no_result(block)
    if state in ("output-available", "output-error", "result"):
        return _call(block) + result(first(block, "output", "result", "errorText"), call=call_id(block))
    return _call(block)


def read_block(block: Block, role: Role) -> list[Part] | None:
    kind = str(block.get("type"))
    if kind in _BOOKKEEPING or kind.startswith("data-"):
        return []
    if kind == "tool-call":
        return _call(block)
    if kind in ("tool-result", "tool-error"):
        return no_result(block) if get(block, "output.type") == "execution-denied" else read_result(block)
    if kind == "tool-invocation" and isinstance(block.get("toolInvocation"), dict):
        return _invocation(block["toolInvocation"])
    if kind == "dynamic-tool" or kind.startswith("tool-"):
        return _invocation({"toolName": kind.removeprefix("tool-")} | block)
    if kind in ("source", "source-url", "source-document"):
        about = block["source"] if isinstance(block.get("source"), dict) else block
        return citations(["\n".join(as_text(about[key]) for key in ("title", "url", "filename") if about.get(key))])
    return None
