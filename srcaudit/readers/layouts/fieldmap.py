"""`--map`: fields named by their paths.

In a path of `--map`, `[-1]` is the last item, `@file` is the file's name and `@row` the row's number. `judge=strict`
takes the object or the columns of one judge, and `judges.NAME.flagged=COLUMN` names those of one among several.
`claims=checks`, `claims.text=said` and `claims.passed=ok` name a list of claims and the keys of its items.
`judge.kind=correctness` and `judge.model="gpt-4o"` are constants, and `score=` says that no column is this field.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from srcaudit.errors import SrcauditError
from srcaudit.readers.batch.rules import FlagRule
from srcaudit.readers.layouts.column_names import CLAIM_NAMES, JUDGE_NAMES, RECORD_NAMES, normal
from srcaudit.readers.records import JUDGE_FIELDS, REVIEW_FIELDS, read_id
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import MISSING, look_up

_FIELDS = frozenset(
    (
        *RECORD_NAMES,
        "judge",
        *(f"judge.{name}" for name in (*JUDGE_FIELDS, *JUDGE_NAMES)),
        *(f"judge.claims.{name}" for name in CLAIM_NAMES),
        *(f"review.{name}" for name in (*REVIEW_FIELDS, "passed", "label")),
    )
)
_KEYED = ("meta.", "judge.scores.", "judge.fingerprint.", "review.scores.", "review.raters.")
_CONSTANTS = {"judge.kind": ("hallucination", "correctness"), "judge.saw": ("source", "reference")}
_REMEDY = (
    "Write FIELD=PATH, where FIELD is id, output, source, question, reference, ambient, messages, judge, "
    "judge.flagged, judge.passed, judge.score, judge.rationale, judge.claims, review.flagged or meta.NAME. "
    "For several judges, write judges.NAME in place of judge."
)


def _field(name: str) -> str:
    name = name.strip().replace("[]", "")
    for field in (name, f"judge.{name}"):
        if field in _FIELDS or field.startswith(_KEYED):
            return field
    head, _, last = name.rpartition(".")
    for part, usual in (("", RECORD_NAMES), ("judge.", JUDGE_NAMES), ("judge.claims.", CLAIM_NAMES)):
        for field, names in usual.items():
            if normal(last) in names and part in (f"{head}.", f"judge.{head}.", "judge." if not head else None, head):
                return part + field
    raise SrcauditError(f"'{name}' is not a field of a record", "--map", _REMEDY)


def map_entries(given: Mapping[str, str] | Sequence[str] | None) -> list[tuple[str, str]]:
    """Each field as it was written, with its path."""
    if isinstance(given, Mapping):
        return [(name.strip(), path.strip()) for name, path in given.items()]
    entries = []
    for entry in [given] if isinstance(given, str) else given or ():
        name, sign, path = entry.partition("=")
        if not sign:
            raise SrcauditError(f"'{entry}' has no '='", "--map", _REMEDY)
        entries.append((name.strip(), path.strip()))
    return entries


def read_map(given: Mapping[str, str] | Sequence[str] | None) -> dict[str, str]:
    """Paths by field, the fields in their full names. An empty path says that no column holds the field."""
    return {_field(name): path for name, path in map_entries(given)}


def _is_rule(field: str, path: str) -> bool:
    return field.endswith((".flagged", ".passed")) and bool(re.search("[<>=]", re.sub(r"\([^()]*\)", "", path)))


def paths_in(field: str, path: str) -> Sequence[str]:
    """The paths into the row that an expression reads."""
    if not path or path in _CONSTANTS.get(field, ()) or path[0] == path[-1] == '"':
        return ()
    if _is_rule(field, path):
        return FlagRule(path).fields
    return [part for part in map(str.strip, path.split("+")) if part not in ("@file", "@row")]


def evaluate(field: str, path: str, row: Any, origin: str, place: tuple[str, int] = ("", 0)) -> Any:
    """The value of an expression, or MISSING. `place` is the file and the row's number, for `@file` and `@row`."""
    if path in _CONSTANTS.get(field, ()) or path[0] == path[-1] == '"':
        return path.strip('"')
    if (value := look_up(row, path)) is not MISSING:
        return value
    if _is_rule(field, path):
        rule = FlagRule(path)
        found = {name: look_up(row, name) for name in rule.fields}
        if any(value is MISSING for value in found.values()):
            return MISSING
        if isinstance(values := found[rule.fields[0]], list) and len(found) == 1:
            return [rule.apply(dict.fromkeys(found, value).get, origin) for value in values]
        return rule.apply(found.get, origin)
    own = {"@file": PurePath(place[0]).name, "@row": place[1]}
    parts = [own[part] if part in own else look_up(row, part) for part in map(str.strip, path.split("+"))]
    held = [part for part in parts if part is not MISSING]
    if not held or (field == "id" and len(held) < len(parts)):
        return MISSING
    if field == "id":
        return ":".join(map(read_id, held))
    held = [part for part in held if part is not None]
    if field == "source":
        return [item for part in map(decode, held) for item in (part if isinstance(part, list) else [part])] or None
    return "\n".join(map(as_text, held)) or None
