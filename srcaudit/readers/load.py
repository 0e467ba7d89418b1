"""Inputs to records."""

import dataclasses
import os
from collections.abc import Iterator, Mapping
from typing import Any, Unpack

from srcaudit.model.errors import SrcauditError
from srcaudit.model.records import Record
from srcaudit.readers.ids import SeenIds
from srcaudit.readers.formats.jsonlines import read_values
from srcaudit.readers.options import Inputs, Notify, ReadOptions, silent
from srcaudit.readers.records import parse_record, record_to_row
from srcaudit.readers.rules import FlagRule
from srcaudit.readers.streams import label, open_bytes, read_lines


def read_table(
    path: str | os.PathLike[str], *, encoding: str | None = None, on_notice: Notify | None = None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The plain rows of a table file, each with its origin."""
    name = label(os.fspath(path))
    with open_bytes(os.fspath(path)) as stream:
        for number, value in read_values(read_lines(stream, name, encoding, on_notice or silent), name):
            if isinstance(value, SrcauditError):
                raise value
            yield f"{name}, line {number}", value


def _items(data: Any, options: ReadOptions) -> Iterator[tuple[str, Any]]:
    for number, item in enumerate([data] if isinstance(data, str | os.PathLike) else data, 1):
        if isinstance(item, str | os.PathLike):
            yield from read_table(item, encoding=options.get("encoding"), on_notice=options.get("on_notice"))
        else:
            yield f"record {number}", record_to_row(item) if isinstance(item, Record) else item


def read_rows(
    data: Inputs, *, need_flags: bool = True, **options: Unpack[ReadOptions]
) -> Iterator[tuple[Mapping[str, Any], Record]]:
    """Each record with the input row that it came from. Without `need_flags`, a score needs no rule."""
    text, seen = options.get("flag_if"), SeenIds()
    rule = FlagRule(text) if text else None
    for number, (origin, row) in enumerate(_items(data, options), 1):
        record = parse_record(row, origin, f"row-{number}")
        if not seen.add(record.id):
            raise SrcauditError(f"the id '{record.id}' was used before", origin, "Give each record its own id.")
        if judge := record.judge:
            if rule:
                flagged = rule.apply({**judge.scores, "score": judge.score}.get, origin)
                judge = dataclasses.replace(judge, flagged=flagged)
            elif need_flags and judge.score is not None and "flagged" not in row["judge"]:
                raise SrcauditError("the judge has a score but no flag", origin, "Pass --flag-if 'score<=3'.")
            if saw := options.get("judge_saw"):
                judge = dataclasses.replace(judge, saw=saw)
            record = dataclasses.replace(record, judge=judge)
        yield row, record


def read_records(data: Inputs, *, need_flags: bool = True, **options: Unpack[ReadOptions]) -> Iterator[Record]:
    """The records of the inputs, in order, streamed."""
    return (record for _, record in read_rows(data, need_flags=need_flags, **options))
