"""Anthropic's Messages API. Inspect and Azure AI Evaluation name their blocks alike."""

from srcaudit.readers.chats.calls import no_result, read_call, read_result, read_server_call
from srcaudit.readers.chats.parts import Block, Part, Role, citations, first, objects, thought
from srcaudit.readers.chats.results import attachment

_BOOKKEEPING = ("redacted_thinking", "fallback", "mcp_tool_listing", "tool_addition", "tool_removal", "tool_reference")


def cited(block: Block) -> list[Part]:
    """The passages that the API copied from a document to back a text."""
    return citations(note.get("cited_text") for note in objects(block.get("citations")))


def read_block(block: Block, role: Role) -> list[Part] | None:
    kind = str(block.get("type"))
    if kind == "tool_use" and "tool_type" in block:
        # Inspect keeps a server tool's result in the block of its call.
        is_search = block["tool_type"] == "web_search"
        asked = read_server_call(block | {"name": "web_search"}) if is_search else read_call(block)
        return [*asked, *read_result(block | {"result": block.get("result") or block.get("error")})]
    if kind.endswith("tool_use"):
        return read_call(block)
    if kind == "tool_search_tool_result":
        return no_result(block)
    if kind.endswith("tool_result") and kind != "server_tool_result":
        return read_result(block if block.keys() & {"content", "tool_result"} else block | {"content": ""})
    if kind == "search_result":
        return attachment(block)
    if kind == "thinking":
        return thought(first(block, "thinking", "content"))
    return [] if kind in _BOOKKEEPING else None
