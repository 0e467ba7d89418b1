"""The rules for a number that is one thing with its neighbour: half of a ratio, or the line of a file."""

import re

from srcaudit.document.document import Document
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.runtime.patterns import pattern

_PAIR = pattern(r"(?<![\d.,:/])(\d+(?:\.\d+)?)([:/])(\d+(?:\.\d+)?)(?![\d:/]|[.,]\d)")
_FILE_AND_LINE = pattern(r"([\w./\\-]*\w\.[a-z]{1,5}):(\d{1,7})(?![\d.]\d)")
_HUNK = pattern(r"\n@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@")
_REACH = 200


def _has(passages: list[Document], first: str, mark: str, second: str) -> bool:
    written = re.compile(rf"{re.escape(first)}(?<![\d.].{{{len(first)}}}) ?{mark} ?{re.escape(second)}(?!\d)")
    return any(written.search(passage.text) for passage in passages)


@rule(
    "reversed-pair",
    Example("Mix them at a ratio of 5:2.", "Mix them at a ratio of «2»:5.", "misbound"),
    Example("Her blood pressure was 135/85.", "Her blood pressure was «135»/85.", None),
    kinds=("number",),
    on="hit",
)
def reversed_pair(lookup: Lookup, context: Context) -> Outcome | None:
    """The source has a ratio or a reading such as `135/85` only the other way round."""
    text, item = lookup.query.document.text, lookup.item
    if text[item.end : item.end + 1] not in (":", "/") or not (pair := _PAIR.match(text, item.start)):
        return None
    first, mark, second = pair.groups()
    passages = list(dict.fromkeys(hit.passage for hit in context.places(lookup)))
    if _has(passages, first, mark, second) or not _has(passages, second, mark, first):
        return None
    return Outcome("present", "misbound", f"the source gives {second}{mark}{first}", misbound=True)


def _lines_shown(passage: Document, path: str) -> list[range]:
    """The lines of a file that a passage shows: as a document of that name, or in the hunks of a patch."""
    found = [
        range(1, passage.original.count("\n", *passage.span(start, end)) + 2)
        for doc, start, end in passage.extents
        if doc.lower().endswith(path) and not (part := passage.part_at(start)).offset and not part.key
    ]
    for patch in passage.lower.split("\n+++ ")[1:]:
        if path in patch.partition("\n")[0]:
            found += [range(int(start), int(start) + int(size or 1)) for start, size in _HUNK.findall(patch)]
    return found


GREP = "src/worker.py:212:    retry_budget = 0\nsrc/config.py:38:retry_budget = 5"
FILE = [{"id": "src/limits.py", "text": "import os\n\nMAX_JOBS = 64\n"}]


@rule(
    "line-number",
    Example(GREP, "It is zeroed at src/worker.py:«38».", "misbound"),
    Example(FILE, "It is set at src/limits.py:«3».", "worked-out"),
    Example(FILE, "It is set at src/limits.py:«419».", "absent"),
    Example(GREP, "It is zeroed at src/worker.py:«212».", None),
    kinds=("number", "identifier"),
)
def line_number(lookup: Lookup, context: Context) -> Outcome | None:
    """A line of a file must be one that the source names with that file, or shows of it."""
    lower, item = lookup.query.document.lower, lookup.item
    if lower[item.start - 1 : item.start] != ":" and (item.kind == "number" or ":" not in lookup.query.written):
        return None
    places = _FILE_AND_LINE.finditer(lower, max(item.start - _REACH, 0), item.end)
    if not (place := next((found for found in places if found.end() == item.end), None)):
        return None
    path, line = place[1].lstrip("./"), int(place[2])
    passages = list(context.passages_with(set(re.findall(r"[^\W_]+", path))))
    named = {int(n) for p in passages for file, n in _FILE_AND_LINE.findall(p.lower) if file.endswith(path)}
    shown = [lines for passage in passages for lines in _lines_shown(passage, path)]
    if line in named or not (named or shown):
        return None
    if any(line in lines for lines in shown):
        return Outcome("derived", "worked-out", formula=f"a line of {path} that the source shows", operands_named=True)
    note = f"the source does not show line {line} of {path}"
    return Outcome("present", "misbound", note, misbound=True) if lookup.hits else Outcome("absent", "absent", note)
