"""Reading an audit that was saved with `--format json`."""

import os
import re
from pathlib import Path
from typing import Any

from srcaudit.model.errors import SrcauditError
from srcaudit.model.results import Audit
from srcaudit.model.serial import restore
from srcaudit.model.version import RESULT_SCHEMA

_OPENING = re.compile(rb'\W{0,8}\s*"schema"\s*:\s*\d+\s*,\s*"signature"\s*:\s*"srcaudit:')


def restore_audit(data: Any, where: str) -> Audit:
    """An audit from its parsed JSON."""
    schema = data.get("schema") if isinstance(data, dict) else None
    if isinstance(schema, int) and schema > RESULT_SCHEMA:
        raise SrcauditError(
            f"the result has schema {schema}, and this srcaudit reads up to {RESULT_SCHEMA}", where, "Upgrade srcaudit."
        )
    try:
        return restore(Audit, data)
    except ValueError as error:
        raise SrcauditError(
            f"not a saved audit: {error}", where, "Save one with `srcaudit audit --format json`."
        ) from error


def saved_path(data: object) -> Path | None:
    """The file, if the input is just one that begins as a saved audit does."""
    path = data[0] if isinstance(data, list | tuple) and len(data) == 1 else data
    if not isinstance(path, str | os.PathLike) or not Path(path).is_file():
        return None
    with Path(path).open("rb") as stream:
        return Path(path) if _OPENING.match(stream.read(200)) else None


def saved_audit(data: object) -> Audit | None:
    """The audit in a file, if the input is just that."""
    if not (path := saved_path(data)):
        return None
    from srcaudit.readers.values.jsontext import loads

    return restore_audit(loads(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), str(path)), str(path))
