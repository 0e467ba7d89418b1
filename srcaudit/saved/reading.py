"""Reading what was saved with `--format json`: from a file or standard input, compressed or not, in any Unicode."""

import codecs
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson

from srcaudit.errors import SrcauditError
from srcaudit.files.serial import restore
from srcaudit.files.text import decoded, is_wide
from srcaudit.files.writing import PathLike
from srcaudit.model.report_sources import KeptRecord
from srcaudit.model.results import VERDICTS, Audit, Result
from srcaudit.readers.formats.streams import STDIN, label, open_bytes, read_whole
from srcaudit.version import RESULT_SCHEMA

HOW_TO_SAVE = "Save one with --format json from a command such as audit or gate."
_OPENING = re.compile(rb'\W{0,8}\s*"schema"\s*:\s*\d+\s*,\s*"signature"\s*:\s*"srcaudit:')


def read_json(path: PathLike, what: str, remedy: str) -> Any:
    """The JSON in a file that srcaudit wrote. `what` names it in errors, as in `a saved result`."""
    where = label(os.fspath(path))
    with open_bytes(os.fspath(path)) as stream:
        raw = read_whole(stream, where)
    if not raw or raw.isspace():
        raise SrcauditError("the file is empty", where, remedy)
    try:
        # PowerShell's `>` saves UTF-16. The parser is the strict one, since a result must read back unchanged.
        return orjson.loads(decoded(raw, where) if is_wide(raw) else raw.removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError as error:
        several = "after document" in error.msg
        cause = "it holds several JSON values, as records and --format jsonl do" if several else error.msg
        raise SrcauditError(f"not {what}: {cause}", f"{where}, line {error.lineno}", remedy) from error


def read_saved(path: PathLike, remedy: str = HOW_TO_SAVE) -> dict[str, Any]:
    """The JSON of a saved result of any kind, which has a `schema`."""
    data, where = read_json(path, "a saved result", remedy), label(os.fspath(path))
    if not isinstance(data, dict) or type(data.get("schema")) is not int:
        raise SrcauditError("not a saved result: it has no 'schema' version that is a whole number", where, remedy)
    return data


def check_charges(result: Result, where: str) -> None:
    """Refuse a charge that points at no mention."""
    if any(not 0 <= number < len(result.mentions) for charge in result.charges for number in charge.mentions):
        raise SrcauditError(f"a charge of record '{result.id}' names a mention that it lacks", where, HOW_TO_SAVE)


def check_count(records: int, audit: Audit, where: str) -> None:
    """Refuse an audit that has lost all its records. One that somebody has filtered still opens."""
    if not records and audit.summary.records:
        cause = f"the audit holds no records, though its summary counts {audit.summary.records:,}"
        raise SrcauditError(cause, where, HOW_TO_SAVE)


def check_kept(name: str, record: KeptRecord, sizes: Sequence[int], where: str) -> None:
    """Refuse a record that points at a kept source or text that is not there. `sizes` counts each source's texts."""
    known = record.source is not None and 0 <= record.source < len(sizes)
    texts = sizes[record.source or 0] if known else 0
    if (record.source is not None and not known) or any(not 0 <= place.text < texts for place in record.places):
        raise SrcauditError(f"record '{name}' names a kept source that the audit lacks", where, HOW_TO_SAVE)


def _check_references(audit: Audit, where: str) -> None:
    """Refuse what fits the types but points nowhere, as after an edit."""
    if set(VERDICTS) - audit.summary.verdicts.keys() or "any" not in audit.summary.outputs_with_absent:
        raise SrcauditError("the audit's summary lacks some of its counts", where, HOW_TO_SAVE)
    for result in audit.records:
        check_charges(result, where)
    sizes = [len(source.texts) for source in audit.kept.sources]
    for name, record in audit.kept.records.items():
        check_kept(name, record, sizes, where)


def check_schema(data: dict[str, Any], where: str) -> None:
    """Refuse an audit that a later version saved."""
    if data["schema"] > RESULT_SCHEMA:
        cause = f"the result has schema {data['schema']}, and this srcaudit reads up to {RESULT_SCHEMA}"
        raise SrcauditError(cause, where, "Upgrade srcaudit.")


def restore_audit(data: dict[str, Any], where: str, *, whole: bool = True) -> Audit:
    """An audit from what `read_saved` gave. Unless it is `whole`, its records are still to come."""
    check_schema(data, where)
    try:
        audit = restore(Audit, data)
    except ValueError as error:
        remedy = "Save one with `srcaudit audit --format json`."
        raise SrcauditError(f"not a saved audit: {error}", where, remedy) from error
    _check_references(audit, where)
    if whole:
        check_count(len(audit.records), audit, where)
    return audit


def saved_path(data: object) -> Path | None:
    """The file or standard input, if the input is just one that begins as a saved audit does."""
    path = data[0] if isinstance(data, list | tuple) and len(data) == 1 else data
    if not isinstance(path, str | os.PathLike) or not (path == STDIN or os.path.isfile(path)):  # noqa: PTH113
        return None
    with open_bytes(os.fspath(path)) as stream:
        return Path(path) if _OPENING.match(stream.peek(800)[:800].replace(b"\0", b"")) else None
