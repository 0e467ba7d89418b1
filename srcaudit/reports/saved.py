"""Reading a result that was saved with `--format json`."""

import codecs
from typing import Any

import orjson

from srcaudit.model.errors import SrcauditError
from srcaudit.model.results import VERDICTS, Audit, Result
from srcaudit.model.serial import restore
from srcaudit.model.version import RESULT_SCHEMA
from srcaudit.pipeline.saved import restore_audit
from srcaudit.readers.formats.streams import label, open_bytes, read_whole, wide_encoding
from srcaudit.reports.formats import KINDS

_SAVE = "Save one with --format json from a command such as audit or gate."


def _parse(path: str) -> Any:
    where = label(path)
    with open_bytes(path) as stream:
        raw = read_whole(stream, where)
    if not raw.strip():
        raise SrcauditError("the file is empty", where, _SAVE)
    try:
        # PowerShell's `>` saves UTF-16. The parser is the strict one, since a result must read back unchanged.
        encoding = wide_encoding(raw[:16])
        return orjson.loads(raw.decode(encoding) if encoding else raw.removeprefix(codecs.BOM_UTF8))
    except UnicodeDecodeError as error:
        raise SrcauditError(f"not a saved result: {error}", where, _SAVE) from error
    except orjson.JSONDecodeError as error:
        several = "after document" in error.msg
        cause = "it holds several JSON values, as records and --format jsonl do" if several else error.msg
        raise SrcauditError(f"not a saved result: {cause}", f"{where}, line {error.lineno}", _SAVE) from error


def _check_charges(result: Result, where: str) -> None:
    if any(not 0 <= number < len(result.mentions) for charge in result.charges for number in charge.mentions):
        raise SrcauditError(f"a charge of record '{result.id}' names a mention that it lacks", where, _SAVE)


def _check_references(audit: Audit, where: str) -> None:
    """Refuse what fits the types but points nowhere, as after an edit."""
    if set(VERDICTS) - audit.summary.verdicts.keys() or "any" not in audit.summary.outputs_with_absent:
        raise SrcauditError("the audit's summary lacks some of its counts", where, _SAVE)
    for result in audit.records:
        _check_charges(result, where)
    sources = audit.kept.sources
    for name, record in audit.kept.records.items():
        known = record.source is not None and 0 <= record.source < len(sources)
        texts = len(sources[record.source or 0].texts) if known else 0
        if (record.source is not None and not known) or any(not 0 <= place.text < texts for place in record.places):
            raise SrcauditError(f"record '{name}' names a kept source that the audit lacks", where, _SAVE)


def load_result(path: str) -> Any:
    """The result in a file, which may be gzipped, or on standard input for `-`."""
    data, where = _parse(path), label(path)
    if not isinstance(data, dict) or type(data.get("schema")) is not int:
        raise SrcauditError("not a saved result: it has no 'schema' version that is a whole number", where, _SAVE)
    told = (name for name, kind in KINDS.items() if kind.keys and all(key in data for key in kind.keys))
    kind = data.get("kind", next(told, "audit" if {"summary", "signature"} & data.keys() else None))
    if kind == "audit":
        audit = restore_audit(data, where)
        _check_references(audit, where)
        return audit
    if not isinstance(kind, str) or kind not in KINDS:
        raise SrcauditError("there is no report for this kind of result", where, _SAVE)
    wanted = KINDS[kind].result_type()
    if data["schema"] > (newest := getattr(wanted, "schema", RESULT_SCHEMA)):
        cause = f"the result has schema {data['schema']}, and this srcaudit reads up to {newest}"
        raise SrcauditError(cause, where, "Upgrade srcaudit.")
    try:
        result = restore(wanted, data)
    except ValueError as error:
        raise SrcauditError(f"not a saved {kind}: {error}", where, _SAVE) from error
    if isinstance(result, Result):
        _check_charges(result, where)
    return result
