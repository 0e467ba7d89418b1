"""Bytes as text or as lines of UTF-8, whatever their encoding.

UTF-8, UTF-16 and Windows-1252 are recognised. `--encoding` names any other, but a file that is valid UTF-8 is still
read as that. HTML, XML and mail are read in the charset that they declare. An index remembers its encoding.
"""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress

from srcaudit.errors import SrcauditError
from srcaudit.files.text import is_utf8, is_wide, text_encoding
from srcaudit.readers.formats.streams import gather, read_whole, too_long
from srcaudit.readers.options import Notify
from srcaudit.readers.values.jsontext import MAX_RECORD_BYTES, too_large

_CONTROLS = bytes([*range(8), *range(14, 27), *range(28, 32)])
_ASK_ENCODING = "Name the encoding with --encoding, or save the file as UTF-8."
_SAMPLE = 2**16
_FIRST_LEAD_BYTE = 0xC0
"""A file that ends in such a byte more likely ends in a Western letter than in a character that was cut."""
_DECLARED = re.compile(rb"""(?i)<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w:.-]{2,30})""")
_AS_BROWSERS_READ = {
    "ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932",
    "euc_kr": "cp949", "big5": "cp950",
}  # fmt: skip


def check_encoding(encoding: str) -> str:
    """Python's own name for an encoding of text."""
    try:
        b"".decode(encoding), "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise SrcauditError(f"unknown encoding '{encoding}'", remedy="Try utf-8, utf-16 or cp1252.") from None


def web_encoding(charset: str | None) -> str | None:
    """The encoding that a page or a mail means by a charset. None for Unicode, which shows in the bytes."""
    with suppress(SrcauditError):
        if not (name := check_encoding(charset or "utf-8")).startswith("utf"):
            return _AS_BROWSERS_READ.get(name, name)
    return None


def declared_encoding(stream: io.BufferedReader) -> str | None:
    """What an HTML or XML file says of its own encoding."""
    found = _DECLARED.search(stream.peek(2**13)[: 2**13])
    return web_encoding(found[1].decode()) if found else None


def _names_wide(encoding: str | None) -> bool:
    return bool(encoding) and check_encoding(str(encoding)).startswith(("utf-16", "utf-32"))


def is_binary(stream: io.BufferedReader, encoding: str | None = None) -> bool:
    """Whether the stream starts like something other than text. A stray control character is not enough."""
    head = stream.peek(1024)[:1024]
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return head.startswith(b"%PDF-") or (
        controls > 1 + len(head) // 50 and not is_wide(head) and not _names_wide(encoding)
    )


def _raw_lines(stream: io.BufferedReader, where: str, limit: int) -> Iterator[bytes]:
    """Lines, or pieces of `limit` and one bytes. A limit beyond a record's is reached without holding much."""
    piece = min(limit, MAX_RECORD_BYTES) + 1

    def rest(line: bytes) -> Iterator[bytes]:
        yield line
        while len(line) == piece and not line.endswith(b"\n"):
            yield (line := stream.readline(piece))

    for line in iter(lambda: stream.readline(piece), b""):
        yield gather(rest(line), where) if len(line) == piece <= limit else line


def _recoded(stream: io.BufferedReader, where: str, encoding: str, limit: int) -> Iterator[bytes]:
    text = io.TextIOWrapper(stream, encoding, newline="")
    try:
        for line in iter(lambda: text.readline(limit + 1), ""):
            yield line.encode("utf-8", "replace")
    except UnicodeError as error:
        raise SrcauditError(f"the text is not {encoding} ({error})", where, _ASK_ENCODING) from error


def _as_utf8(stream: io.BufferedReader, where: str, named: str, notify: Notify, limit: int) -> Iterator[bytes]:
    """Lines in an encoding that extends ASCII. It is settled at the first line that needs it."""
    encoding = ""
    for number, line in enumerate(_raw_lines(stream, where, limit), 1):
        if line.isascii() or len(line) > limit:
            yield line
            continue
        place = f"{where}, line {number}"
        if named:
            # One option covers many files, so those in UTF-8 are read as that.
            encoding = encoding or ("utf-8" if is_utf8(line + stream.peek(_SAMPLE)) else named)
        elif is_utf8(line) and line[-1] < _FIRST_LEAD_BYTE:
            yield line if line.endswith(b"\n") else line.decode(errors="replace").encode()
            continue
        elif not encoding:
            encoding = text_encoding(line + b"\n", place, _ASK_ENCODING)
            notify(f"{place}: not UTF-8, so read as Windows-1252. --encoding names another.")
        try:
            yield line.decode(encoding).encode("utf-8", "replace")
        except UnicodeError as error:
            raise SrcauditError(f"the text is not {encoding} ({error})", place, _ASK_ENCODING) from None


def _whole_stream_encoding(head: bytes, where: str, named: str) -> str | None:
    """The encoding, if it is one in which a line cannot be read by itself."""
    if is_wide(head):
        return text_encoding(head, where, _ASK_ENCODING)
    if _names_wide(named):
        return named if b"\0" in head or not is_utf8(head) else "utf-8"
    return named if named and (re.match("iso2022|utf-7|hz", named) or b"\n".decode(named, "replace") != "\n") else None


def read_lines(
    stream: io.BufferedReader, where: str, encoding: str | None, notify: Notify, limit: int = MAX_RECORD_BYTES
) -> Iterator[bytes]:
    """Lines as UTF-8, with their endings and without a byte order mark. A line past `limit` comes in pieces."""
    named = check_encoding(encoding) if encoding else ""
    whole = _whole_stream_encoding(stream.peek(_SAMPLE), where, named)
    lines = _recoded(stream, where, whole, limit) if whole else _as_utf8(stream, where, named, notify, limit)
    for line in lines:
        yield line.removeprefix(codecs.BOM_UTF8)
        break
    yield from lines


def read_text(stream: io.BufferedReader, where: str, encoding: str | None, notify: Notify) -> str:
    """All of a stream's text, with its line endings."""
    data = read_whole(stream, where)
    if not encoding and not is_wide(data):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    lines = read_lines(io.BufferedReader(io.BytesIO(data), _SAMPLE), where, encoding, notify, len(data))
    return b"".join(lines).decode()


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
