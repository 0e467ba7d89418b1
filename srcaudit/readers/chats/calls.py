"""Tool calls and their results, under the many names that SDKs give to the same few fields."""

import re

from srcaudit.readers.chats.parts import Block, Part, call, call_id, first, tool_name, unread
from srcaudit.readers.chats.results import result

WEB_PAGES = unread("web pages that the provider read")
_WEB_TOOL = re.compile(r"web|google_?search|url_?context|x_search", re.IGNORECASE)


def read_call(block: Block) -> list[Part]:
    inner = first(block, "function", "custom", "tool_call")
    if isinstance(inner, dict):
        return read_call({"call_id": call_id(block) or None} | inner)
    return [call(tool_name(block), first(block, "arguments", "input", "args"), call_id(block))]


def read_server_call(block: Block) -> list[Part]:
    """A call that the provider ran. It shows the model whole web pages, and logs at most their titles and snippets."""
    (part,) = read_call(block)
    return [part, WEB_PAGES] if _WEB_TOOL.search(part.tool) and "fetch" not in part.tool else [part]


def read_result(block: Block) -> list[Part]:
    content = first(block, "content", "output", "result", "response", "tool_result", "error")
    return result(content, tool_name(block), call_id(block))


def no_result(block: Block) -> list[Part]:
    """The answer to a call that was refused or that returns no facts."""
    return [Part("result", tool=tool_name(block), call=call_id(block))]
