"""Recognising judged records, and what srcaudit wrote from them. As source, they would vouch for the outputs.

What srcaudit wrote is always left out of a corpus. Judged records are left out if a folder or glob takes them in. The
audited file, its copies and a joined file are left out of that run, unless you name them as the corpus. If an index
holds the audited file, each run copies the index without it, so move such a file out of a large corpus.
"""

import re
from contextlib import suppress
from typing import Any

import orjson

from srcaudit.readers.formats.saved_results import is_saved_result

_OPENING = re.compile(
    rb'\{\s*"srcaudit_(?:log|baseline|replay)":'
    rb'|\{\s*"schema":\s*\d+,\s*(?:"signature":\s*"srcaudit:|"ok":\s*\w+,\s*"id":'
    rb'|"kind":\s*"(?:gate|(?:pairwise_)?calibrations?|comparison|benchmark|diff|precision|ranking)")'
    rb'|\{"id":"[^"\n]*",(?:"judge_name":"[^\n]*?",)?"verdict":"[a-z]+","mentions":\['
    rb"|id,(?:judge_name,)?verdict,kind,text,start,end,status,"
    rb"|rank,id,review\.flagged,|(?:[^\n]*,)?\w*corrected_(?:flag|score)(?:\.[^,\n]*)?\r?\n"
    rb'|## srcaudit [a-z]+\r?\n\r?\n\*\*|<\?xml[^>]*>\s*<testsuites name="srcaudit\.'
    rb"|<!doctype html>(?s:.{0,2000})<title>srcaudit [a-z]+: "
    rb"|(?:[^\n]*\n){2,4}[a-z-]+: [^\n]*\n  output   [^\n]*\n +\^"
)
_SIGNATURE = re.compile(r"srcaudit:\d+\.\d+[\w.]*\|\w+:")
"""The last line of a report for the terminal."""
_COLUMNS = {
    "mentions": ("verdict", "charges"),
    "evidence_snippet": ("verdict",),
    "judge_wrote": ("audit_found",),
    "decided_by": ("outcome", "severity"),
    "custom_id": ("method", "body"),
    "response": ("custom_id",),
}
"""A column that marks a row as a result, with those that must stand beside it."""
_KEYS = re.compile("|".join(f'"{key}"' for key in (*_COLUMNS, "output")) + "|corrected_flag")
_VOTES = ("flagged", "score", "scores", "rationale", "claims", "error")
_COPIES = ("~planted", "~untouched")


def left_out_notice(where: str) -> str:
    """Say that such a file is no part of the corpus."""
    return f"{where}: left out, since srcaudit wrote it or it holds judged outputs."


def opens_as_report(head: bytes) -> bool:
    """Whether a file's first bytes are those of a report, log or baseline, in UTF-8 or as PowerShell saves it."""
    return bool(_OPENING.match(head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")))


def _first(rows: Any) -> dict[str, Any]:
    row = rows[0] if isinstance(rows, list) and rows else rows
    return row if isinstance(row, dict) else {}


def is_result(rows: Any) -> bool:
    """Whether a row, or the first of a list, holds srcaudit's verdict or grade, a planted copy or a call to a model."""
    row = _first(rows)
    if is_saved_result(row) or any(all(name in row for name in _COLUMNS[key]) for key in _COLUMNS.keys() & row.keys()):
        return True
    if any(key.removeprefix("srcaudit_").partition(".")[0] == "corrected_flag" for key in map(str, row)):
        return True
    if "output" not in row:
        return False
    return str(row.get("id")).endswith(_COPIES) or (isinstance(meta := row.get("meta"), dict) and "judging" in meta)


def is_judged(rows: Any) -> bool:
    """Whether a row, or the first of a list, is a record with a judgement or a review."""
    row = _first(rows)
    if "review.flagged" in row or "output" not in row:
        return "review.flagged" in row
    named = judges.values() if isinstance(judges := row.get("judges"), dict) else ()
    votes = (row.get("judge"), row.get("review"), *named)
    return any(f"judge.{key}" in row or any(isinstance(v, dict) and key in v for v in votes) for key in _VOTES)


def is_report(text: str) -> bool:
    """Whether a text is a report for the terminal, or results as JSON under another ending."""
    if _SIGNATURE.match(text[-2000:].rstrip().rpartition("\n")[2]):
        return True
    if text.startswith(("{", "[")) and _KEYS.search(text):
        with suppress(orjson.JSONDecodeError):
            return is_result(orjson.loads(text.partition("\n")[0] if text.startswith("{") else text))
    return False
