"""A chat as records: one for the last assistant turn, or one for each.

With `--every-turn`, the records are named `ID:turn-1` and so on, and the row's judgement belongs to the last. What
repeats user or system text is `echoed`. An identifier in a tool's arguments is `absent` if nothing before it holds it.
"""

from collections.abc import Mapping
from typing import Any

from srcaudit.display import shorten
from srcaudit.errors import SrcauditError
from srcaudit.model.records import Step
from srcaudit.readers.chats.envelopes import as_messages, system_text
from srcaudit.readers.chats.messages import read_chat
from srcaudit.readers.chats.parts import Document, Message, Part, text_of, unread, words
from srcaudit.readers.values.jsontext import as_text

MAX_MESSAGES = 20_000


def _asked_by(result: Part, waiting: dict[int, Part]) -> int | None:
    """The call that a result answers: by id, or else the earliest, of the same tool if possible."""
    open_calls = [at for at, call in waiting.items() if call.call == result.call or not (call.call and result.call)]
    return min(
        open_calls, key=lambda at: (waiting[at].call != result.call, waiting[at].tool != result.tool), default=None
    )


def _paired(chat: list[Message]) -> list[Message]:
    """The chat with each result named after its call. Where the chat goes on without a result, that one is unread."""
    parts = [(number, part) for number, message in enumerate(chat) for part in message]
    waiting: dict[int, Part] = {}
    for at, (number, part) in enumerate(parts):
        if part.kind == "call":
            waiting[at] = part
        elif part.kind == "result" and (asked := _asked_by(part, waiting)) is not None:
            parts[at] = number, part._replace(tool=waiting.pop(asked).tool)
    paired, lost = [Message() for _ in chat], list[tuple[int, Part]]()
    for at, (number, part) in enumerate(parts):
        if lost and (number > lost[0][0] or part.kind == "assistant"):
            paired[number] += [unread(f"the result of {shorten(c.tool, 40)}, which was not logged") for _, c in lost]
            lost = []
        paired[number].append(part)
        lost += [(number, part)] if at in waiting else []
    return paired


class _History:
    """What has been said and fetched so far."""

    def __init__(self, row: Mapping[str, Any]) -> None:
        self.own = row.get("source")
        self.documents = list(self.own) if isinstance(self.own, list) else [self.own] if self.own else []
        self.given = len(self.documents)
        missing = row.get("unread") or ()
        self.unread = dict.fromkeys([missing] if isinstance(missing, str) else map(as_text, missing))
        self.steps: list[Step] = []
        self.earlier_steps: list[Step] = []
        self.system = {system_text(row.get("ambient")): None}
        self.user: list[str] = []
        self._names: set[str] = set()

    def add(self, message: Message, *, is_reply: bool = False) -> None:
        """Take in a message, less the assistant's words if they are the output."""
        if text := text_of(message, "user"):
            self.user.append(text)
        for part in message:
            if part.kind == "system":
                self.system[part.text] = None
            elif part.kind == "unread":
                self.unread[part.text] = None
            elif part.kind == "citation":
                self._add_cited(part)
            elif part.kind in ("call", "thought") or (part.kind == "assistant" and not is_reply):
                self.add_step(part)
            else:
                for document in part.documents:
                    self._add_document(document, part)

    def add_step(self, part: Part) -> None:
        if part.text:
            # Arguments may come from what could not be read, so after that they count as words.
            tool = None if self.unread else part.tool or None
            self.steps.append(Step(text=part.text, tool=tool, after=len(self.documents)))

    def _add_document(self, document: Document, part: Part) -> None:
        if part.kind == "result" and "id" not in document:
            name = f"{part.tool or 'tool'}:{part.call or len(self.documents) + 1}"
            document = {"id": f"{name}:{len(self.documents) + 1}" if name in self._names else name} | document
            self._names.add(name)
        self.documents.append(document["text"] if len(document) == 1 else document)

    def _add_cited(self, part: Part) -> None:
        if not self.documents and not self.unread:
            self.unread["the cited documents, which were not logged"] = None
        for cited in part.documents:
            texts = (item.get("text") if isinstance(item, dict) else item for item in reversed(self.documents))
            if not any(isinstance(text, str) and cited["text"].strip() in text for text in texts):
                self._add_document(cited, part)

    def turn(self, reply: Message) -> dict[str, Any]:
        """Take in the message that ends a turn, and give the fields of its record."""
        self.add(reply, is_reply=True)
        *earlier, question = self.user or [""]
        fields = {
            "output": text_of(reply, "assistant"),
            "source": list(self.documents) if len(self.documents) > self.given else self.own,
            "question": question,
            "ambient": "\n".join(filter(None, [*self.system, *earlier])),
            "steps": self.earlier_steps + self.steps,
            "unread": list(self.unread),
        }
        self.add_step(Part("assistant", text_of(reply, "assistant")))
        # From here on these calls count as words, so that an invented argument raises one alarm.
        self.earlier_steps += [Step(text=step.text, after=step.after) for step in self.steps]
        self.steps = []
        return fields


def _has(message: Message, *kinds: str) -> bool:
    return any(part.kind in kinds for part in message)


def expand(row: Mapping[str, Any], origin: str, every_turn: bool) -> list[dict[str, Any]]:
    """A row with `messages` as rows in the record layout.

    A turn ends at an assistant message that has words. The row's judgement and review go to the last turn.
    """
    messages = row["messages"]
    chat = [message for message in read_chat(as_messages(messages) or messages, origin) if message]
    if len(chat) > MAX_MESSAGES:
        cause = f"the chat has {len(chat):,} messages, and the limit is {MAX_MESSAGES:,}"
        raise SrcauditError(cause, origin, "Split it into several records.")
    # An output beside the messages is the reply to them, unless they already end with one.
    if isinstance(output := row.get("output"), str) and not (chat and _has(chat[-1], "assistant")):
        chat.append(Message(words("assistant", output) or [Part("assistant")]))
    chat = _paired(chat)
    last = max((at for at, message in enumerate(chat) if _has(message, "assistant", "call")), default=None)
    if last is None:
        unread_parts = [part.text for message in chat for part in message if part.kind == "unread"]
        cause = "the chat has no assistant turn" + (f" (it has {unread_parts[0]})" if unread_parts else "")
        raise SrcauditError(cause, origin, "Add the reply, as a message or as 'output'.")
    history, rows = _History(row), []
    for at, message in enumerate(chat[: last + 1]):
        if at == last or (every_turn and _has(message, "assistant")):
            rows.append({"meta": row.get("meta"), **history.turn(message)})
        else:
            history.add(message)
    final = rows[-1]
    if row.get("question") and row["question"] != final["question"]:
        final["ambient"] = "\n".join(filter(None, (final["ambient"], final["question"])))
    final |= {key: v for key, v in row.items() if key not in ("messages", "source", "ambient", "unread") and v}
    return rows
