"""Any input file as rows. The format is told by the content, and by the name only where that cannot.

A file may be compressed with gzip, Zstandard, bzip2 or xz. `book.xlsx#Sheet` names a sheet, and `runs.zip#may.csv` one
file of an archive. With the `datasets` extra, the input may be a folder from `save_to_disk`, or
`hf://datasets/OWNER/NAME[@REVISION][/FILE][?config=NAME&split=NAME]`.
"""

import glob
import io
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from srcaudit.display import shorten
from srcaudit.errors import SrcauditError
from srcaudit.files.endings import suffix
from srcaudit.files.guard import note_read
from srcaudit.readers.formats.decoding import is_binary, peek_line, read_lines
from srcaudit.readers.formats.jsonlines import read_json
from srcaudit.readers.formats.rows import Rows, typed_rows
from srcaudit.readers.formats.streams import MAX_FILE_BYTES, STDIN, label, open_bytes, read_whole
from srcaudit.readers.options import Notify
from srcaudit.readers.values.jsontext import MAX_RECORD_BYTES

JSON_LINES = (".jsonl", ".ndjson")
DELIMITED = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")
COLUMNAR = (".parquet", ".arrow", ".feather")
_ENDINGS = (*JSON_LINES, *DELIMITED, *WORKBOOKS, *COLUMNAR, ".json", ".eval")
_ZIP = b"PK\x03\x04"
_FORMATS = "Save it as JSON Lines, JSON, CSV, TSV, Parquet or xlsx."


def _zipped(stream: IO[bytes], where: str, part: str | None, encoding: str | None, notify: Notify) -> Rows:
    from srcaudit.readers.exports.inspect import read_log
    from srcaudit.readers.formats.archives import Archive
    from srcaudit.readers.formats.workbooks import Workbook

    archive = Archive(stream, where)
    if any(name.startswith("xl/") for name in archive.files):
        yield from Workbook(stream, where, notify).rows(part)
    elif "header.json" in archive.files or "_journal/start.json" in archive.files:
        yield from read_log(archive.zip, stream, where, notify)
    elif (name := part or _only_table(archive.files, where)) in archive.files:
        with archive.open(name) as content:
            if suffix(name) not in (*WORKBOOKS, ".eval") and content.peek(4).startswith(_ZIP):
                raise SrcauditError("this is an archive within an archive", f"{where}#{name}", "Unpack it.")
            yield from _stream_rows(content, name, f"{where.removesuffix(f'#{name}')}#{name}", None, encoding, notify)
    else:
        raise SrcauditError(f"there is no file '{name}'", where, f"It has: {shorten(', '.join(archive.files), 200)}.")


def _only_table(names: list[str], where: str) -> str:
    tables = [name for name in names if suffix(name) in _ENDINGS] or (names if len(names) == 1 else [])
    if not tables:
        raise SrcauditError("this archive holds no file of records", where, _FORMATS)
    if len(tables) > 1:
        raise SrcauditError(
            f"this archive holds {len(tables)} files of records", where, f"Name one: {where}#{tables[0]}"
        )
    return tables[0]


def _text_rows(lines: Iterator[bytes], where: str, ending: str, limit: int, notify: Notify) -> Rows:
    head, first = peek_line(lines)
    start = first[:200].lstrip()
    lines = itertools.chain(head, lines)
    looks_json = start.startswith(b"{") or (start.startswith(b"[") and start[1:].lstrip()[:1] in (b"", b"{", b"]"))
    if looks_json or ending in (*JSON_LINES, ".json"):
        return read_json(lines, where, limit)
    from srcaudit.readers.formats.delimited import read_grid
    from srcaudit.readers.formats.grids import grid_rows

    return grid_rows(read_grid(lines, where), where, "line", notify)


def _stream_rows(
    stream: io.BufferedReader, name: str, where: str, part: str | None, encoding: str | None, notify: Notify
) -> Rows:
    magic, ending = stream.peek(8)[:8], suffix(name)
    if magic.startswith((_ZIP, b"PAR1\x15", b"ARROW1")) or (magic and ending in COLUMNAR):
        from srcaudit.readers.formats.archives import seekable
        from srcaudit.readers.formats.columnar import read_columnar

        whole = seekable(stream, where)
        if magic.startswith(_ZIP):
            return _zipped(whole, where, part, encoding, notify)
        return typed_rows(read_columnar(whole, where), where)
    if is_binary(stream, encoding):
        raise SrcauditError("this is not a format that holds records", where, _FORMATS)
    if ending == ".json" and magic.startswith((b"[", b"{\n", b"{\r")):
        # One document is read whole anyway, and this refuses one past the limit without splitting it into lines.
        stream = io.BufferedReader(io.BytesIO(read_whole(stream, where)))
    limit = MAX_FILE_BYTES if ending == ".json" else MAX_RECORD_BYTES
    return _text_rows(read_lines(stream, where, encoding, notify, limit), where, ending, limit, notify)


def file_rows(path: str, encoding: str | None, notify: Notify) -> Rows:
    """The rows of a file, of standard input or of a Hugging Face data set."""
    if path.startswith("hf://") or Path(path).is_dir():
        from srcaudit.readers.formats.hub import is_saved, read_dataset

        if Path(path).is_dir() and not is_saved(Path(path)):
            raise SrcauditError("this is a folder", path, "Name a file in it.")
        yield from read_dataset(path)
        return
    where, part = label(path), None
    if suffix(path.rpartition("#")[0]) in (*WORKBOOKS, ".zip") and not Path(path).exists():
        path, _, part = path.rpartition("#")
    with open_bytes(path) as stream:
        yield from _stream_rows(stream, path, where, part, encoding, notify)


def _archived_files(path: str, notify: Notify) -> list[str]:
    from srcaudit.readers.formats.archives import Archive, seekable

    with open_bytes(path) as stream:
        names = Archive(seekable(stream, path), path).files
    tables = [name for name in names if suffix(name) in _ENDINGS]
    if not tables or len(names) == 1 or "header.json" in names:
        return [path]
    notify(f"{path}: reading {len(tables)} of the archive's {len(names)} files.")
    return [f"{path}#{name}" for name in tables]


def _matches(path: str) -> list[str]:
    if path == STDIN or "://" in path or Path(path).exists() or Path(path.rpartition("#")[0] or path).exists():
        return [path]
    matches = sorted(glob.glob(path, recursive=True))  # noqa: PTH207 - the pattern may be absolute
    if not matches and ("*" in path or "?" in path):
        raise SrcauditError("no file matches this pattern", path, "Check the path.")
    files = [match for match in matches if not Path(match).is_dir()]
    for file in files:
        note_read(file)
    return files or matches or [path]


def input_files(path: str, notify: Notify) -> list[str]:
    """The path itself, or the files of records behind a glob, a folder or a ZIP archive."""
    return [file for match in _matches(path) for file in _contents(match, notify)]


def _contents(path: str, notify: Notify) -> list[str]:
    if not Path(path).is_dir():
        return _archived_files(path, notify) if suffix(path) == ".zip" and Path(path).is_file() else [path]
    from srcaudit.readers.formats.hub import is_saved

    if is_saved(Path(path)):
        return [path]
    entries = sorted(entry for entry in Path(path).iterdir() if not entry.name.startswith((".", "~$")))
    files = [str(entry) for entry in entries if entry.is_file() and suffix(entry) in _ENDINGS]
    if not files:
        raise SrcauditError("the folder holds no file of records", path, "Name a file; documents go to --corpus.")
    for file in files:
        note_read(file)
    notify(f"{path}: reading {len(files)} of the folder's {len(entries)} entries.")
    return files
