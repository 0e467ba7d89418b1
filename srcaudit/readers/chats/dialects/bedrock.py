"""Amazon Bedrock's Converse API, where a block is an object with one key."""

from srcaudit.readers.chats.calls import read_call, read_result, read_server_call
from srcaudit.readers.chats.parts import Block, Part, Role, citations, objects, thought, words
from srcaudit.readers.chats.results import attachment
from srcaudit.readers.values.paths import get


def read_block(block: Block, role: Role) -> list[Part] | None:
    if block.get("type") == "reasoning_content":
        return thought(get(block, "reasoning_content.text"))
    if len(block) != 1:
        return None
    ((key, value),) = block.items()
    if not isinstance(value, dict):
        return None
    if key == "toolUse":
        return read_server_call(value) if value.get("type") == "server_tool_use" else read_call(value)
    if key == "toolResult":
        return read_result(value)
    if key == "reasoningContent":
        return thought(get(value, "reasoningText.text"))
    if key == "citationsContent":
        passages = [item for note in objects(value.get("citations")) for item in objects(note.get("sourceContent"))]
        said = [part for item in objects(value.get("content")) for part in words(role, item.get("text"))]
        return citations(passage.get("text") for passage in passages) + said
    if key == "guardContent":
        if "grounding_source" in (get(value, "text.qualifiers") or ()):
            return attachment(get(value, "text.text"))
        return attachment(value) if "image" in value else words(role, get(value, "text.text"))
    if key in ("document", "searchResult", "image", "video", "audio"):
        return [] if role == "assistant" and key != "searchResult" else attachment(block)
    return [] if key in ("cachePoint", "toolAddition", "toolRemoval") else None
