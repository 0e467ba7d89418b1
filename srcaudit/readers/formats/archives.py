"""ZIP files: workbooks, Word documents and Inspect logs."""

import io
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from srcaudit.model.errors import SrcauditError
from srcaudit.readers.formats.streams import MAX_FILE_BYTES, read_whole, too_long

_ZSTANDARD = 93


@contextmanager
def reading(kind: str, where: str) -> Iterator[None]:
    """Report whatever a format's library raises for a damaged file, which may be anything."""
    try:
        yield
    except (SrcauditError, BrokenPipeError):
        raise
    except Exception as error:
        cause = f"cannot be read as {kind} ({str(error).partition(chr(10))[0] or type(error).__name__})"
        raise SrcauditError(cause, where, "Check that the file is whole and has no password.") from error


def seekable(stream: IO[bytes], where: str) -> IO[bytes]:
    """The stream itself, or its contents in memory if it is a pipe or was compressed."""
    return stream if stream.seekable() else io.BytesIO(read_whole(stream, where))


def check_size(stream: IO[bytes], where: str) -> None:
    """Refuse an archive that unpacks to more than the limit."""
    with zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise too_long(where)
    stream.seek(0)


def read_member(archive: zipfile.ZipFile, stream: IO[bytes], name: str, where: str) -> bytes:
    """One member, also where it is in Zstandard, which `zipfile` reads only from Python 3.14."""
    member = archive.getinfo(name)
    if member.file_size > MAX_FILE_BYTES:
        raise too_long(where)
    if member.compress_type != _ZSTANDARD:
        return archive.read(member)
    import zstandard

    stream.seek(member.header_offset + 26)
    stream.seek(sum(struct.unpack("<HH", stream.read(4))), io.SEEK_CUR)
    packed = io.BytesIO(stream.read(member.compress_size))
    return read_whole(zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True), where)
