"""Finding the files of a corpus, and reading each as documents."""

import glob
import io
import itertools
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike
from srcaudit.model.records import Document
from srcaudit.readers.formats.grids import Line, column_names, split_header
from srcaudit.readers.formats.jsonlines import read_values
from srcaudit.readers.formats.rows import plain
from srcaudit.readers.formats.streams import MAX_FILE_BYTES, is_binary, open_bytes, read_lines, suffix, too_long
from srcaudit.readers.formats.tables import COLUMNAR, DELIMITED, JSON_LINES, WORKBOOKS
from srcaudit.readers.options import Notify, silent
from srcaudit.readers.records import read_id
from srcaudit.readers.values.jsontext import loads
from srcaudit.text.display import count

_UNSEARCHED = "What stands only there will be reported as absent."
_CLUTTER = frozenset((".git", ".hg", ".svn", ".DS_Store", ".gitkeep", "__pycache__", "__MACOSX"))


def _beir_corpus(folder: Path) -> list[Path]:
    """The documents of a BEIR folder, whose queries and relevance labels are not source."""
    if not ((folder / "qrels").is_dir() or any(folder.glob("queries.*"))):
        return []
    return [file for file in folder.glob("corpus.*") if suffix(file) in (*JSON_LINES, *COLUMNAR)]


def _walk(folder: Path, notify: Notify) -> Iterator[Path]:
    visited, hidden = set(), []

    def refused(error: OSError) -> None:
        notify(f"{error.filename}: not read: {error.strerror}. {_UNSEARCHED}")

    for parent, folders, files in os.walk(folder, onerror=refused, followlinks=True):
        here = Path(parent)
        if here.resolve() in visited or (corpus := _beir_corpus(here)):
            yield from () if here.resolve() in visited else corpus
            folders.clear()
            continue
        visited.add(here.resolve())
        hidden += [here / name for name in sorted(folders + files) if name.startswith(".") and name not in _CLUTTER]
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _CLUTTER)
        for file in (here / name for name in files if not name.startswith((".", "~$"))):
            if file.is_file():
                yield file
            else:
                notify(f"{file}: not read: it is not a regular file. {_UNSEARCHED}")
    if hidden:
        entries = count(len(hidden), "hidden entry", "hidden entries")
        notify(f"{folder}: left out {entries}, such as {hidden[0]}. Name one to search it.")


def list_files(paths: PathLike | Iterable[PathLike], on_notice: Notify | None = None) -> list[Path]:
    """The files that paths, folders and globs name, sorted, each once."""
    found: dict[Path, Path] = {}
    for path in map(str, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if "://" in path:
            raise SrcauditError("a corpus must be on this machine", path, "Download it, and pass the folder.")
        names = [path] if os.path.exists(path) else glob.glob(path, recursive=True)  # noqa: PTH110, PTH207
        if not names:
            raise SrcauditError("no such file or folder", path, "Check the path.")
        files = [
            f for name in map(Path, names) for f in (_walk(name, on_notice or silent) if name.is_dir() else [name])
        ]
        if not files:
            raise SrcauditError("the folder is empty", path, "Pass a folder that holds the source's files.")
        for file in sorted(files):
            found.setdefault(file.resolve(), file)
    return sorted(found.values())


def _row_document(value: Any, name: str, place: str, keys: tuple[str, ...] = ("id", "_id")) -> Document:
    """A bare serial number names the document, but is left out of it so that it vouches for no figure."""
    key = next((key for key in keys if read_id(value.get(key))), None) if isinstance(value, dict) else None
    if key is None:
        return Document(id=name, content=value, place=place)
    own = read_id(value[key])
    return Document(id=own, content={k: v for k, v in value.items() if k != key} if own.isdigit() else value)


def _table_row(row: dict[str, Any], name: str, place: str) -> Document:
    """In a table of texts a row goes by its id. Any other row goes by its file and number."""
    return _row_document(row, name, place, ("_id", "id") if "text" in row else ())


def _grid_documents(lines: Iterator[Line], name: str, sheet: str = "") -> Iterator[Document]:
    title, header, body = split_header(lines)
    for number, cells in title:
        yield Document(id=name, content=" | ".join(filter(None, cells)), place=f"{sheet}row {number}")
    names, first = column_names(header), list(itertools.islice(body, 1))
    if header and not first:
        yield Document(id=name, content=" | ".join(header), place=f"{sheet}header")
    for number, cells in itertools.chain(first, body):
        if len(cells) > len(names):
            names = column_names([*header, *[""] * (len(cells) - len(header))])
        row = dict(itertools.zip_longest(names, cells, fillvalue=""))
        yield _table_row(row, name, f"{sheet}row {number}")


def _binary_documents(
    stream: io.BufferedReader, ending: str, name: str, where: str, notify: Notify
) -> Iterator[Document]:
    from srcaudit.readers.formats import archives, columnar, documents, workbooks

    whole = archives.seekable(stream, where)
    if ending == ".pdf":
        yield from documents.pdf_documents(whole, name, where, notify)
    elif ending == ".docx":
        yield documents.word_document(whole, name, where)
    elif ending in WORKBOOKS:
        book = workbooks.Workbook(whole, where, notify)
        for sheet in book.sheets:
            yield from _grid_documents(book.grid(sheet), name, f"{sheet}, " if len(book.sheets) > 1 else "")
    else:
        for number, row in enumerate(columnar.read_columnar(whole, where), 1):
            yield _table_row(plain(row, where), name, f"row {number}")


def _text_documents(data: bytes, ending: str, name: str, where: str, notify: Notify) -> Iterator[Document]:
    """What does not parse as its ending promises is still searched, as plain text."""
    if ending in (".html", ".htm", ".xhtml"):
        from srcaudit.readers.formats.documents import html_document

        yield html_document(data.decode(), name)
        return
    if ending == ".json":
        with suppress(ValueError):
            value = loads(data, where)
            is_texts = isinstance(value, list) and all(isinstance(item, dict) and "text" in item for item in value)
            items = enumerate(value, 1) if is_texts else ()
            yield from [_table_row(item, name, f"item {at}") for at, item in items] or [
                Document(id=name, content=value)
            ]
            return
    elif ending in DELIMITED:
        from srcaudit.readers.formats.delimited import read_grid

        try:
            grid = list(read_grid(iter(io.BytesIO(data)), where))
        except SrcauditError as error:
            notify(f"{error.where}: {error.cause}, so the file is searched as plain text.")
        else:
            # A spreadsheet numbers rows, where an editor numbers lines.
            yield from _grid_documents(((row, cells) for row, (_, cells) in enumerate(grid, 1)), name)
            return
    yield Document(id=name, content=data.decode())


def _read_text(stream: io.BufferedReader, where: str, notify: Notify) -> bytes:
    data = bytearray()
    for line in read_lines(stream, where, None, notify, MAX_FILE_BYTES):
        data += line
        if len(data) > MAX_FILE_BYTES:
            raise too_long(where)
    return bytes(data)


def read_documents(file: Path, name: str, on_notice: Notify | None = None) -> Iterator[Document]:
    """The documents of one file, streamed. `name` is the id of those that have none of their own.

    A file that cannot be read is reported and passed over. A broken line of JSON Lines and a missing extra are errors.
    """
    notify, where, ending = on_notice or silent, str(file), suffix(file)
    try:
        with open_bytes(where) as stream:
            if stream.peek(5)[:5] == b"%PDF-":
                ending = ".pdf"
            if ending in JSON_LINES:
                for number, value in read_values(read_lines(stream, where, None, notify), where):
                    if isinstance(value, SrcauditError):
                        raise value
                    yield _row_document(value, name, f"line {number}")
            elif ending in (".pdf", ".docx", *WORKBOOKS, *COLUMNAR):
                yield from _binary_documents(stream, ending, name, where, notify)
            elif is_binary(stream):
                raise SrcauditError("it is not text, nor a format that srcaudit reads", where)
            else:
                yield from _text_documents(_read_text(stream, where, notify), ending, name, where, notify)
    except SrcauditError as error:
        if ending in JSON_LINES or isinstance(error.__cause__, ImportError):
            raise
        notify(f"{error.where or where}: not read: {error.cause}. {_UNSEARCHED}")
