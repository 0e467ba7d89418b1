"""Mail and saved web pages (`.eml`, `.mbox`, `.mht`), with their transfer encodings undone."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import Message
from typing import Any, NamedTuple

_HEADERS = ("From", "To", "Cc", "Date", "Subject", "Message-ID")
_SEPARATOR = re.compile(rb"(?:\A|(?<=\n\n)|(?<=\n\r\n))From \S+ .*\n")


class Content(NamedTuple):
    """A body or an attachment, under a name whose ending tells its format."""

    name: str
    data: bytes
    charset: str | None
    attached: bool


def _contents(part: Message) -> Iterator[Content]:
    payload: Any = part.get_payload()
    if part.is_multipart():
        if part.get_content_maintype() == "message":
            yield from (Content("a.txt", header_text(inner).encode(), None, False) for inner in payload)
        # Alternatives say the same, and the last is the fullest. Plain text needs no extra to read.
        plain = [inner for inner in payload if inner.get_content_type() == "text/plain" and inner.get_payload().strip()]
        is_choice = part.get_content_subtype() == "alternative"
        for inner in plain[:1] or payload[-1:] if is_choice else payload:
            yield from _contents(inner)
        return
    data: Any = part.get_payload(decode=True)
    name = part.get_filename()
    if name or part.get_content_maintype() != "text":
        yield Content(name or part.get_content_subtype(), data, part.get_content_charset(), True)
    else:
        ending = "html" if part.get_content_subtype() == "html" else "txt"
        yield Content(f"body.{ending}", data, part.get_content_charset(), False)


def header_text(message: Message) -> str:
    """The headers that a reader of the mail sees."""
    return "".join(f"{name}: {message[name]}\n" for name in _HEADERS if name in message)


def read_mail(data: bytes) -> list[tuple[str, list[Content]]]:
    """The headers and the contents of each message in a file."""
    pieces = _SEPARATOR.split(data)[1:] if _SEPARATOR.match(data) else [data]
    messages = (email.message_from_bytes(piece, policy=email.policy.default) for piece in pieces)
    return [(header_text(message), list(_contents(message))) for message in messages]
