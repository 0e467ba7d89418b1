"""JSON Lines, streamed, and whole JSON documents."""

import codecs
import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from srcaudit.model.errors import SrcauditError
from srcaudit.readers.jsontext import MAX_RECORD_BYTES, loads, too_deep
from srcaudit.readers.rows import Rows
from srcaudit.readers.streams import MAX_FILE_BYTES, too_long, whole_lines

_SPACE = re.compile(r"\s*")


def _not_json(error: ValueError, where: str, remedy: str) -> SrcauditError:
    cause = str(getattr(error, "msg", error)).removesuffix(" at").removesuffix(" starting")
    return SrcauditError(
        f"not JSON: {cause[:1].lower()}{cause[1:]} at column {getattr(error, 'colno', 1)}", where, remedy
    )


def read_values(lines: Iterator[bytes], where: str, limit: int = MAX_RECORD_BYTES) -> Iterator[tuple[int, Any]]:
    """Each line's number and value. A line that cannot be read gives its error as the value."""
    for number, line in whole_lines(lines, where, limit):
        if isinstance(line, SrcauditError):
            yield number, line
        elif line and not line.isspace():
            value: Any
            try:
                # Files that were put end to end each bring their own byte order mark.
                value = loads(line.removeprefix(codecs.BOM_UTF8).rstrip(), "")
            except ValueError as error:
                value = _not_json(error, f"{where}, line {number}", "Each line must hold one whole JSON object.")
            except SrcauditError as error:
                value = SrcauditError(error.cause, f"{where}, line {number}", error.remedy)
            yield number, value


def _spread_values(lines: Iterator[bytes], where: str) -> Iterator[tuple[int, Any]]:
    """Values that run over several lines: one document, or several in a row as `jq` prints them."""
    data = bytearray()
    for line in lines:
        data += line
        if len(data) > MAX_FILE_BYTES:
            raise too_long(where)
    try:
        try:
            values = [(1, loads(bytes(data), where))]
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            values, text, number, end = [], error.doc, 1, 0
            while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
                number += text.count("\n", end, start)
                end = json.JSONDecoder(strict=False, parse_int=str).raw_decode(text, start)[1]
                values.append((number, loads(text[start:end], where)))
                number += text.count("\n", start, end)
    except json.JSONDecodeError as error:
        raise _not_json(error, f"{where}, line {error.lineno}", "Correct it, or export the file again.") from None
    except RecursionError:
        raise too_deep(where) from None
    return iter(values)


def _is_spread(first: bytes, second: bytes) -> bool:
    """Whether a first line that is no whole value goes on below, rather than being a broken record."""
    first = first.strip()
    if first.startswith(b"["):
        return not first.endswith(b"]")
    return first == b"{" or (first.startswith(b"{") and not first.endswith(b"}") and second[:1] in (b" ", b"\t", b'"'))


def read_json(lines: Iterator[bytes], where: str, limit: int) -> Rows:
    """Rows from JSON Lines or a JSON document, told apart by the first lines."""
    head: list[bytes] = []
    for line in lines:
        head += line.splitlines(keepends=True) if b"\r" in line else [line]
        if not line.isspace():
            break
    first = next((line for line in head if line.strip()), b"")
    if not first.rstrip().endswith((b"}", b"]")):
        head += itertools.islice(lines, 1)
    second = next(itertools.islice((line for line in head if line.strip()), 1, None), b"")
    lines = itertools.chain(head, lines)
    spread = len(first) <= limit and _is_spread(first, second)
    values = _spread_values(lines, where) if spread else read_values(lines, where, limit)
    for index, (number, value) in enumerate(values):
        if isinstance(value, list) or (index == 0 and isinstance(value, dict) and type(value.get("output")) is not str):
            from srcaudit.readers.formats.jsondocuments import unwrap

            rows = unwrap(value)
            if rows is not None and (index == 0 or (rows is not value and rows)):
                place = f"{where}, line {number}" if index else where
                yield from ((f"{place}, item {at}", row) for at, row in enumerate(rows, 1))
                continue
        yield f"{where}, line {number}", value
