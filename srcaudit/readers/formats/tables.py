"""Any input file as rows. The format is told by the content, and by the name only where that cannot."""

import itertools
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from srcaudit.model.errors import SrcauditError
from srcaudit.model.outputs import note_read
from srcaudit.readers.formats.jsonlines import read_json
from srcaudit.readers.formats.rows import Rows, typed_rows
from srcaudit.readers.formats.streams import MAX_FILE_BYTES, is_binary, label, open_bytes, peek_line, read_lines, suffix
from srcaudit.readers.options import Notify
from srcaudit.readers.values.jsontext import MAX_RECORD_BYTES

JSON_LINES = (".jsonl", ".ndjson")
DELIMITED = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")
COLUMNAR = (".parquet", ".arrow", ".feather")
_ENDINGS = (*JSON_LINES, *DELIMITED, *WORKBOOKS, *COLUMNAR, ".json", ".eval")
_FORMATS = "Save it as JSON Lines, JSON, CSV, TSV, Parquet or xlsx."


def _zipped(stream: IO[bytes], where: str, sheet: str | None, notify: Notify) -> Rows:
    from srcaudit.readers.exports.inspect import read_log
    from srcaudit.readers.formats.archives import reading
    from srcaudit.readers.formats.workbooks import Workbook

    with reading("a ZIP archive", where):
        archive = zipfile.ZipFile(stream)
    names = archive.namelist()
    if any(name.startswith("xl/") for name in names):
        return Workbook(stream, where, notify).rows(sheet)
    if "header.json" in names or "_journal/start.json" in names:
        return read_log(archive, stream, where, notify)
    raise SrcauditError("this archive is neither an xlsx workbook nor an Inspect log", where, _FORMATS)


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


def file_rows(path: str, encoding: str | None, notify: Notify) -> Rows:
    """The rows of a file, of standard input or of a Hugging Face data set."""
    if path.startswith("hf://") or Path(path).is_dir():
        from srcaudit.readers.formats.hub import is_saved, read_dataset

        if Path(path).is_dir() and not is_saved(Path(path)):
            raise SrcauditError("this is a folder", path, "Name a file in it.")
        yield from read_dataset(path)
        return
    where, sheet = label(path), None
    if suffix(path.rpartition("#")[0]) in WORKBOOKS and not Path(path).exists():
        path, _, sheet = path.rpartition("#")
    with open_bytes(path) as stream:
        magic, ending = stream.peek(8)[:8], suffix(path)
        if magic.startswith((b"PK\x03\x04", b"PAR1\x15", b"ARROW1")) or (magic and ending in COLUMNAR):
            from srcaudit.readers.formats.archives import seekable
            from srcaudit.readers.formats.columnar import read_columnar

            whole = seekable(stream, where)
            zipped = magic.startswith(b"PK")
            yield from (
                _zipped(whole, where, sheet, notify) if zipped else typed_rows(read_columnar(whole, where), where)
            )
        elif not encoding and is_binary(stream):
            raise SrcauditError("this is not a format that holds records", where, _FORMATS)
        else:
            limit = MAX_FILE_BYTES if ending == ".json" else MAX_RECORD_BYTES
            yield from _text_rows(read_lines(stream, where, encoding, notify, limit), where, ending, limit, notify)


def input_files(path: str, notify: Notify) -> list[str]:
    """The path itself, or the table files in the folder that it names."""
    if not Path(path).is_dir():
        return [path]
    from srcaudit.readers.formats.hub import is_saved

    if is_saved(Path(path)):
        return [path]
    entries = sorted(entry for entry in Path(path).iterdir() if not entry.name.startswith("."))
    files = [str(entry) for entry in entries if entry.is_file() and suffix(entry) in _ENDINGS]
    if not files:
        raise SrcauditError("the folder holds no file of records", path, "Name a file; documents go to --corpus.")
    for file in files:
        note_read(file)
    notify(f"{path}: reading {len(files)} of the folder's {len(entries)} entries.")
    return files
