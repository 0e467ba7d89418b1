"""Files and standard input as bytes, whatever their compression, within the limit on size.

Records in JSON Lines, CSV, Parquet and `.eval` files are streamed. A line may have 64 MiB, and a file that is read
whole 2 GiB once unpacked. An output may have 2,000,000 characters, and a chat 20,000 messages. Values may nest 100
levels deep, and archives and attachments 3.
"""

import functools
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from srcaudit.errors import SrcauditError
from srcaudit.files.compression import Borrowed, unpacked
from srcaudit.files.guard import note_read

STDIN = "-"
MAX_FILE_BYTES = 2 * 2**30
"""For formats that cannot be streamed, after decompression."""

_PIECE = 2**22
_HELD_PLAIN = 2**27


def label(path: str) -> str:
    """What messages call the input."""
    return "standard input" if path == STDIN else path


@functools.lru_cache(maxsize=1)
def _standard_input(stream: Any) -> io.BufferedReader:
    """One reader for all who open it, so that a peek takes nothing from the next."""
    return unpacked(Borrowed(stream), label(STDIN))


@contextmanager
def open_bytes(path: str) -> Iterator[io.BufferedReader]:
    """The bytes of a file, or of standard input for `-`, unpacked."""
    if path == STDIN:
        with suppress(OSError):  # A replaced standard input may have no descriptor.
            note_read(sys.stdin.fileno())
        yield _standard_input(sys.stdin.buffer)
        return
    try:
        raw = io.FileIO(path)
    except OSError as error:
        raise SrcauditError(f"cannot read: {error.strerror}", path, "Check the path.") from error
    with raw:
        note_read(path)
        yield unpacked(raw, path)


def too_long(where: str) -> SrcauditError:
    return SrcauditError(
        f"the file is larger than the limit of {MAX_FILE_BYTES >> 30} GiB for its format",
        where,
        "Split it, or save it as JSON Lines, which is streamed.",
    )


def gather(pieces: Iterable[bytes], where: str) -> bytes:
    """The pieces as one, up to the limit.

    Past the first 128 MiB they are held compressed until all have come, so that a small file which unpacks to too much
    is refused in little memory.
    """
    plain, packed, size = io.BytesIO(), [], 0
    waiting = bytearray()
    for piece in pieces:
        if (size := size + len(piece)) > MAX_FILE_BYTES:
            raise too_long(where)
        if size <= _HELD_PLAIN:
            plain.write(piece)
            continue
        waiting += piece
        if len(waiting) >= _PIECE:
            import zstandard

            packed.append(bytes(memoryview(zstandard.compress(waiting, 1))))  # The copy drops the unused capacity.
            waiting.clear()
    plain.writelines(zstandard.decompress(piece) for piece in packed)
    plain.write(waiting)
    return plain.getvalue()


def read_whole(stream: IO[bytes], where: str) -> bytes:
    """All that is left of a stream, up to the limit."""
    if stream.seekable():
        at = stream.tell()
        if (size := stream.seek(0, io.SEEK_END) - stream.seek(at)) > MAX_FILE_BYTES:
            raise too_long(where)
        if size:
            return stream.read(size)
    return gather(iter(lambda: stream.read(_PIECE), b""), where)
