"""OpenAI: Chat Completions, and the items of the Responses API and the Agents SDK."""

from typing import Any

from srcaudit.readers.chats.calls import WEB_PAGES, no_result, read_call, read_result
from srcaudit.readers.chats.parts import (
    Block,
    Part,
    Role,
    call,
    call_id,
    citations,
    compacted,
    first,
    objects,
    thought,
    unread,
    words,
)
from srcaudit.readers.chats.results import result, retrieved
from srcaudit.readers.values.jsontext import as_text

_CALLS = {
    "function_call": "arguments", "custom_tool_call": "input", "computer_call": "action", "shell_call": "action",
    "local_shell_call": "action", "apply_patch_call": "operation", "program": "code",
}  # fmt: skip
"""The calls that a later item answers, each with the field that holds its arguments."""

_HOSTED = ("file_search_call", "web_search_call", "code_interpreter_call", "mcp_call")
_BOOKKEEPING = (
    "mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "tool_search_call", "tool_search_output",
    "additional_tools", "compaction_trigger", "image_generation_call",
)  # fmt: skip
_RESULTS = (*(f"{kind}_output" for kind in _CALLS), "function_call_result")
_ITEMS = frozenset((*_CALLS, *_RESULTS, *_HOSTED, *_BOOKKEEPING, "reasoning", "compaction", "item_reference"))


def rewrite(message: Block) -> Block | None:
    """An item that is no message counts as a block of the assistant's."""
    if str(message.get("type")) in _ITEMS:
        return {"role": "assistant", "content": [message]}
    return None


def annotations(block: Block) -> list[Part]:
    """The pages and files that the provider says a text cites. `cited_text` here may be the model's own words."""
    notes = [note.get("url_citation") or note for note in objects(block.get("annotations"))]
    return citations("\n".join(as_text(note[k]) for k in ("title", "url", "filename") if note.get(k)) for note in notes)


def _hosted(kind: str, item: Block) -> list[Part]:
    """A tool that OpenAI ran: the call and its result are one item."""
    tool, name = item.get("name") or kind.removesuffix("_call"), call_id(item)
    action = dict(item.get("action") or {})
    sources = action.pop("sources", None)
    asked = call(tool, first(item, "arguments", "queries", "code") or action, name)
    if kind == "web_search_call":
        return [asked, *no_result(item), WEB_PAGES, *retrieved(item.get("results") or sources or [])]
    if kind == "file_search_call" and item.get("results") is not None:
        return [asked, *no_result(item), *retrieved(item["results"])]
    return [asked, *result(first(item, "output", "outputs", "results", "error"), tool, name)]


def _summary(block: Block) -> Any:
    pieces = objects(block.get("summary")) + objects(block.get("content"))
    text = "\n".join(as_text(piece.get("text")) for piece in pieces)
    return first(block, "reasoning", "text") or text or block.get("content")


def read_block(block: Block, role: Role) -> list[Part] | None:
    kind = str(block.get("type"))
    if kind in ("input_text", "output_text", "refusal"):
        return [*annotations(block), *words(role, first(block, "text", "refusal"))]
    if kind == "function":
        return read_call(block)
    if kind in _CALLS:
        return [call(block.get("name") or kind.removesuffix("_call"), block.get(_CALLS[kind]), call_id(block))]
    if kind == "apply_patch_call_output":
        return result(block.get("output") or block.get("status"), call=call_id(block))
    if kind in _RESULTS:
        return read_result(block)
    if kind in _HOSTED:
        return _hosted(kind, block)
    if kind == "reasoning":
        return thought(_summary(block))
    if kind == "compaction":
        return compacted(block.get("content"))
    if kind == "item_reference":
        return [unread("an item that is stored with the provider")]
    return [] if kind in _BOOKKEEPING else None
