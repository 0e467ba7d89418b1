"""Writing rows in the format that a file's ending names."""

import csv
import functools
import gzip
import io
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from srcaudit.model.errors import SrcauditError, require
from srcaudit.model.files import PathLike, atomic_write
from srcaudit.model.serial import dumps
from srcaudit.text.display import spreadsheet_text

Rows = Iterable[Mapping[str, Any]]

_NESTED = ("judge", "judge.scores", "judge.fingerprint", "review", "review.scores", "review.raters", "meta")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")
_XLSX_CELL = 32_767


def _flatten(row: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Dotted columns for the parts of a record; any other nested value, such as a source, stays whole as JSON."""
    cells: dict[str, Any] = {}
    for key, value in row.items():
        name = f"{prefix}{key}"
        if isinstance(value, dict) and name in _NESTED:
            cells |= _flatten(value, f"{name}.")
        else:
            plain = orjson.loads(dumps(value))
            cells[name] = _json(plain) if isinstance(plain, dict | list) else plain
    return cells


def _json(value: object) -> str:
    return dumps(value).decode().rstrip("\n")


def _columns(rows: Rows) -> dict[str, list[Any]]:
    flat = [_flatten(row) for row in rows]
    return {name: [row.get(name) for row in flat] for name in dict.fromkeys(name for row in flat for name in row)}


def _lines(rows: Rows, stream: BinaryIO) -> None:
    stream.writelines(dumps(row) for row in rows)


def _gzipped_lines(rows: Rows, stream: BinaryIO) -> None:
    with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as packed:
        packed.writelines(dumps(row) for row in rows)


def _array(rows: Rows, stream: BinaryIO) -> None:
    stream.write(dumps(list(rows), indent=True))


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value if _NUMBER.fullmatch(value) else spreadsheet_text(value)
    return "" if value is None else _json(value)


def _delimited(delimiter: str, rows: Rows, stream: BinaryIO) -> None:
    columns = _columns(rows)
    buffer = io.StringIO(newline="")
    writer = csv.writer(buffer, delimiter=delimiter)
    writer.writerows(map(_cell, line) for line in [list(columns), *zip(*columns.values(), strict=True)])
    stream.write(buffer.getvalue().encode("utf-8", "replace"))


def _parquet(rows: Rows, stream: BinaryIO) -> None:
    import polars as pl

    def series(name: str, values: list[Any]) -> pl.Series:
        kinds = {type(value) for value in values if value is not None}
        if kinds == {int, float}:
            return pl.Series(name, values, dtype=pl.Float64)
        if len(kinds) > 1:
            values = [value if value is None or isinstance(value, str) else _json(value) for value in values]
        return pl.Series(name, values)

    pl.DataFrame([series(name, values) for name, values in _columns(rows).items()]).write_parquet(stream)


def _workbook(rows: Rows, stream: BinaryIO) -> None:
    book = require("openpyxl", "documents", "Writing a workbook").Workbook()
    for column, (name, values) in enumerate(_columns(rows).items(), 1):
        for line, value in enumerate([name, *values], 1):
            if not isinstance(value, str):
                book.active.cell(line, column, value)
            elif len(value) > _XLSX_CELL or re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", value):
                cause = (
                    f"a workbook cannot hold `{name}` of row {line - 1}, which is too long or has control characters"
                )
                raise SrcauditError(cause, remedy="Write a .jsonl or .csv file.")
            else:
                book.active.cell(line, column, value).data_type = "s"
    book.save(stream)


_WRITERS: dict[str, Callable[[Rows, BinaryIO], None]] = {
    ".jsonl": _lines,
    ".ndjson": _lines,
    ".jsonl.gz": _gzipped_lines,
    ".json": _array,
    ".csv": functools.partial(_delimited, ","),
    ".tsv": functools.partial(_delimited, "\t"),
    ".parquet": _parquet,
    ".xlsx": _workbook,
}


def write_table(rows: Rows, path: PathLike) -> None:
    """Write the rows whole or not at all. A name without an ending gets JSON Lines."""
    name = Path(path).name.lower()
    writer = next((w for ending, w in _WRITERS.items() if name.endswith(ending)), None if "." in name else _lines)
    if writer is None:
        raise SrcauditError("cannot tell the format from the name", str(path), f"End it in {', '.join(_WRITERS)}.")
    with atomic_write(path) as stream:
        writer(rows, stream)
