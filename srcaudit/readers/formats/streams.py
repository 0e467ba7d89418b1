"""Files and standard input as lines of UTF-8, whatever their compression and encoding."""

import codecs
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any

from srcaudit.model.errors import SrcauditError
from srcaudit.model.formats import suffix as suffix
from srcaudit.model.handwritten import wide_encoding as wide_encoding
from srcaudit.model.outputs import note_read
from srcaudit.readers.options import Notify
from srcaudit.readers.values.jsontext import MAX_RECORD_BYTES, too_large

STDIN = "-"
MAX_FILE_BYTES = 2 * 2**30
"""For formats that cannot be streamed, after decompression."""

_CONTROLS = bytes([*range(8), *range(14, 27), *range(28, 32)])
_ASK_ENCODING = "Name the encoding with --encoding, or save the file as UTF-8."


def label(path: str) -> str:
    """What messages call the input."""
    return "standard input" if path == STDIN else path


class _Borrowed(io.RawIOBase):
    """A stream that can be buffered for peeking, and that stays open afterwards."""

    def __init__(self, stream: Any) -> None:
        self._read = getattr(stream, "read1", stream.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(path: str) -> Iterator[io.BufferedReader]:
    """The input's bytes, with gzip undone."""
    with ExitStack() as stack:
        try:
            raw = _Borrowed(sys.stdin.buffer) if path == STDIN else io.FileIO(path)
        except OSError as error:
            raise SrcauditError(f"cannot read: {error.strerror}", path, "Check the path.") from error
        with suppress(OSError):  # A replaced standard input may have no descriptor.
            note_read((sys.stdin if path == STDIN else raw).fileno())
        stream: Any = stack.enter_context(io.BufferedReader(raw, 2**16))
        if stream.peek(2)[:2] != b"\x1f\x8b":
            yield stream
            return
        import gzip

        try:
            yield io.BufferedReader(_Borrowed(stack.enter_context(gzip.GzipFile(fileobj=stream))), 2**16)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise SrcauditError(f"the gzip data is damaged ({error})", label(path), "Copy the file again.") from error


def read_whole(stream: IO[bytes], where: str) -> bytes:
    """All that is left of a stream, up to the limit."""
    parts, size = [], 0
    while part := stream.read(2**22):
        parts.append(part)
        size += len(part)
        if size > MAX_FILE_BYTES:
            raise too_long(where)
    return b"".join(parts)


def too_long(where: str) -> SrcauditError:
    return SrcauditError(
        f"the file is larger than the limit of {MAX_FILE_BYTES >> 30} GiB for its format",
        where,
        "Split it, or save it as JSON Lines, which is streamed.",
    )


def is_binary(stream: io.BufferedReader) -> bool:
    """Whether the stream starts like something other than text. A stray control character is not enough."""
    head = stream.peek(1024)[:1024]
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return head.startswith(b"%PDF-") or (controls > 1 + len(head) // 50 and not wide_encoding(head))


def _recoded(stream: io.BufferedReader, where: str, encoding: str, limit: int) -> Iterator[bytes]:
    try:
        text = io.TextIOWrapper(stream, encoding, newline="")
    except LookupError:
        raise SrcauditError(f"unknown encoding '{encoding}'", remedy="Try utf-8, utf-16 or cp1252.") from None
    try:
        for line in iter(lambda: text.readline(limit), ""):
            yield line.encode("utf-8", "replace")
    except UnicodeError as error:
        raise SrcauditError(f"the text is not {encoding} ({error})", where, _ASK_ENCODING) from error


def _utf8(stream: io.BufferedReader, where: str, notify: Notify, limit: int) -> Iterator[bytes]:
    told = False
    for number, line in enumerate(iter(lambda: stream.readline(limit), b""), 1):
        if not line.isascii() and len(line) < limit:
            try:
                line.decode()
            except UnicodeDecodeError as error:
                if error.reason == "unexpected end of data" and error.end - error.start > 1:
                    yield line[: error.start] + "\ufffd".encode()
                    continue
                try:
                    line = line.decode("cp1252").encode()
                except UnicodeDecodeError:
                    cause = "the text is neither UTF-8 nor Windows-1252"
                    raise SrcauditError(cause, f"{where}, line {number}", _ASK_ENCODING) from None
                if not told:
                    told = True
                    notify(f"{where}, line {number}: not UTF-8, so read as Windows-1252. --encoding names another.")
        yield line


def read_lines(
    stream: io.BufferedReader, where: str, encoding: str | None, notify: Notify, limit: int = MAX_RECORD_BYTES
) -> Iterator[bytes]:
    """Lines as UTF-8, with their endings and without a byte order mark. A line past `limit` comes in pieces."""
    encoding = encoding or wide_encoding(stream.peek(16)[:16])
    lines = _recoded(stream, where, encoding, limit + 1) if encoding else _utf8(stream, where, notify, limit + 1)
    for line in lines:
        yield line.removeprefix(codecs.BOM_UTF8)
        break
    yield from lines


def peek_line(lines: Iterator[bytes]) -> tuple[list[bytes], bytes]:
    """Take lines up to the first that is not blank: all that were taken, and that one."""
    taken = []
    for line in lines:
        taken.append(line)
        if line and not line.isspace():
            return taken, line
    return taken, b""


def whole_lines(
    lines: Iterator[bytes], where: str, limit: int = MAX_RECORD_BYTES
) -> Iterator[tuple[int, bytes | SrcauditError]]:
    """Numbered lines, with an error in place of each that is past the limit."""
    for number, line in enumerate(lines, 1):
        if len(line) <= limit:
            yield number, line
            continue
        yield number, too_large(f"{where}, line {number}") if limit == MAX_RECORD_BYTES else too_long(where)
        while line and not line.endswith(b"\n"):
            line = next(lines, b"")
