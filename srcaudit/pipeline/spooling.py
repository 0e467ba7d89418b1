"""Writing an audit's JSON without holding its results. The summary comes first, so the records wait on disk.

While an audit's JSON is written, its records wait in a temporary file beside the output, which takes as much disk
again.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from srcaudit.files.guard import is_device, system_path
from srcaudit.files.serial import dumps
from srcaudit.files.writing import naming_full_disk
from srcaudit.model.results import Audit, Result
from srcaudit.pipeline.report_sources.selection import Keeper

_IN_MEMORY = 8 << 20


def _json(value: object) -> bytes:
    return dumps(value)[:-1]


def _write_items(stream: IO[bytes], items: Iterable[bytes]) -> None:
    for number, item in enumerate(items):
        stream.write(b"," + item if number else item)


class Spool:
    """The records of an audit, as JSON in a temporary file."""

    def __init__(self, file: IO[bytes], folder: Path | None) -> None:
        self._file, self._folder, self._empty = file, folder, True

    def _put(self, item: bytes) -> None:
        self._file.write(item if self._empty else b"," + item)
        self._empty = False

    def _move_to(self, stream: IO[bytes]) -> None:
        self._file.seek(0)
        shutil.copyfileobj(self._file, stream)
        self._file.seek(0)
        self._file.truncate()
        self._empty = True

    def add(self, results: Iterable[Result]) -> None:
        """Take the next results."""
        with naming_full_disk(self._folder or tempfile.gettempdir()):
            for result in results:
                self._put(_json(result))

    def _sources(self, keeper: Keeper) -> Iterator[bytes]:
        """The kept sources, while the records that name them go to the spool."""
        for source, records in keeper.groups():
            for name, record in records:
                self._put(_json({name: record})[1:-1])
            if source:
                yield _json(source)

    def write(self, audit: Audit, keeper: Keeper, stream: IO[bytes]) -> None:
        """Write the bytes that `audit` would have if it held the spooled records and what `keeper` kept."""
        for number, (name, value) in enumerate(vars(audit).items()):
            stream.write((b"," if number else b"{") + _json(name) + b":")
            if name == "records":
                stream.write(b"[")
                self._move_to(stream)
                stream.write(b"]")
            elif name == "kept":
                stream.write(b'{"limit":%d,"sources":[' % keeper.limit)
                _write_items(stream, self._sources(keeper))
                stream.write(b'],"records":{')
                self._move_to(stream)
                stream.write(b"}}")
            else:
                stream.write(_json(value))
        stream.write(b"}\n")


@contextmanager
def spool_for(destination: str | None) -> Iterator[Spool]:
    """A spool beside the output, where that is a file: the system's temporary folder is often held in memory."""
    path = None if destination is None or destination == "-" else system_path(destination)
    folder = None if path is None or is_device(path) else path.resolve().parent
    with tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=str(folder) if folder else None) as file:
        yield Spool(file, folder)
