"""Paths into a row: `a.b`, `a[0].b`, `a[-1]`, and `a[].b` for every item."""

import re
from typing import Any, Final

from srcaudit.readers.layouts.names import normal
from srcaudit.readers.values.literals import decode

MISSING: Final = object()
_INDEX = re.compile(r"\[(\*?|-?\d+)\]|(\*|-?\d+)(?=[.\[]|$)")


def _in_list(items: list[Any], path: str) -> Any:
    found = _INDEX.match(path)
    index, rest = (found[1] or found[2], path[found.end() :].removeprefix(".")) if found else (None, path)
    if index and index != "*":
        return look_up(items[int(index)], rest) if -len(items) <= int(index) < len(items) else MISSING
    values = [look_up(item, rest) for item in items]
    if values and all(value is MISSING for value in values):
        return MISSING
    return [None if value is MISSING else value for value in values]


def look_up(value: Any, path: str) -> Any:
    """The value at `path`, or MISSING. Keys may hold dots, differ in case, and lead into JSON inside a cell."""
    if not path:
        return value
    value = decode(value)
    if isinstance(value, list):
        return _in_list(value, path)
    if not isinstance(value, dict):
        return MISSING
    if path in value:
        return value[path]
    cuts = [len(path), *(at for at in range(len(path) - 1, 0, -1) if path[at] in ".[")]
    for exact in (True, False):
        for cut in cuts:
            head = path[:cut]
            key = head if exact else next((key for key in value if normal(key) == normal(head)), None)
            if key in value and (found := look_up(value[key], path[cut:].removeprefix("."))) is not MISSING:
                return found
    return MISSING


def get(value: Any, *paths: str) -> Any:
    """The first of the paths that holds something, or None."""
    for path in paths:
        found = look_up(value, path)
        if found is not MISSING and found not in (None, "", []):
            return found
    return None
