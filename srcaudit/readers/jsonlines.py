"""JSON Lines, streamed."""

import codecs
from collections.abc import Iterator
from typing import Any

from srcaudit.model.errors import SrcauditError
from srcaudit.readers.jsontext import loads
from srcaudit.readers.streams import whole_lines


def not_json(error: ValueError, where: str, remedy: str) -> SrcauditError:
    cause = str(getattr(error, "msg", error)).removesuffix(" at").removesuffix(" starting")
    return SrcauditError(f"not JSON: {cause.lower()} at column {getattr(error, 'colno', 1)}", where, remedy)


def read_values(lines: Iterator[bytes], where: str) -> Iterator[tuple[int, Any]]:
    """Each line's number and value. A line that cannot be read gives its error as the value."""
    for number, line in whole_lines(lines, where):
        if isinstance(line, SrcauditError):
            yield number, line
        elif line and not line.isspace():
            value: Any
            try:
                # Files that were put end to end each bring their own byte order mark.
                value = loads(line.removeprefix(codecs.BOM_UTF8), "")
            except ValueError as error:
                value = not_json(error, f"{where}, line {number}", "Each line must hold one whole JSON object.")
            except SrcauditError as error:
                value = SrcauditError(error.cause, f"{where}, line {number}", error.remedy)
            yield number, value
