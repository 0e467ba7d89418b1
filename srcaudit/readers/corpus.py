"""Finding the files of a corpus, and reading each as documents."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike
from srcaudit.model.records import Document
from srcaudit.readers.formats.jsonlines import read_values
from srcaudit.readers.options import Notify, silent
from srcaudit.readers.records import read_id
from srcaudit.readers.streams import MAX_FILE_BYTES, open_bytes, read_lines, suffix


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files if not name.startswith("."))


def list_files(paths: PathLike | Iterable[PathLike], on_notice: Notify | None = None) -> list[Path]:
    """The files that paths, folders and globs name, sorted."""
    found: set[Path] = set()
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        matches = [Path(path)] if Path(path).exists() else [Path(p) for p in glob.glob(str(path), recursive=True)]
        files = [file for match in matches for file in (_walk(match) if match.is_dir() else [match])]
        if not files:
            raise SrcauditError("no such file, or no file in it", str(path), "Check the path.")
        found.update(files)
    return sorted(found)


def _line_document(value: Any, name: str, number: int) -> Document:
    key = next((k for k in ("id", "_id") if read_id(value.get(k))), None) if isinstance(value, dict) else None
    if key is None:
        return Document(id=name, content=value, place=f"line {number}")
    own = read_id(value[key])
    return Document(id=own, content={k: v for k, v in value.items() if k != key} if own.isdigit() else value)


def read_documents(file: Path, name: str, on_notice: Notify | None = None) -> Iterator[Document]:
    """The documents of one file, streamed. `name` is the id of those that have none of their own."""
    notify = on_notice or silent
    with open_bytes(str(file)) as stream:
        if suffix(file) not in (".jsonl", ".ndjson"):
            text = b"".join(read_lines(stream, str(file), None, notify, MAX_FILE_BYTES)).decode()
            yield Document(id=name, content=text)
            return
        for number, value in read_values(read_lines(stream, str(file), None, notify), str(file)):
            if isinstance(value, SrcauditError):
                raise value
            yield _line_document(value, name, number)
