"""Finding a chat in a column of any name, such as `traj`.

A chat under any key is taken if the row lacks an output, or if it lacks a source and the chat has tool results.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from srcaudit.errors import SrcauditError
from srcaudit.readers.chats.messages import is_message, read_chat
from srcaudit.readers.chats.parts import Message
from srcaudit.readers.values.cells import is_blank
from srcaudit.readers.values.literals import decode

_NOT_THE_RUN = re.compile(r"(?i)expected|gold|reference|truth|ideal|judge|grad(?:er|ing)|review|example|shot|^meta")
_SAMPLE = 5


def _chats(column: str, rows: Sequence[Mapping[str, Any]]) -> list[Message]:
    """The messages in a column's first cells, if each of those is a chat."""
    messages: list[Message] = []
    for cell in [row[column] for row in rows if not is_blank(row.get(column)) and row[column] != []][:_SAMPLE]:
        items = decode(cell)
        if not isinstance(items, list) or not any(isinstance(item, dict) and is_message(item) for item in items):
            return []
        try:
            messages += read_chat(items, "")
        except SrcauditError:
            return []
    return messages


def chat_column(names: Iterable[str], rows: Sequence[Mapping[str, Any]], *, has_output: bool) -> str | None:
    """The column whose chats give what the rows lack: the assistant's answer, or else the tools' results."""
    wanted = "result" if has_output else "assistant"
    found = [
        name
        for name in names
        if not _NOT_THE_RUN.search(name)
        and any(part.kind == wanted for message in _chats(name, rows) for part in message)
    ]
    if len(found) > 1 and not has_output:
        remedy = f"Choose one, as in --map messages={found[0]}."
        raise SrcauditError(f"several fields hold chats: {', '.join(found)}", remedy=remedy)
    return found[0] if len(found) == 1 else None
