"""Ids for findings, which depend on neither the order of the records nor the place in the output.

In a baseline, `finding` is a hash of the record's id, the rule and the text, whatever its case and spacing. A record
without an id is known by its question. If it has none, or shares it, the finding's sentence counts too.
"""

import hashlib
import re
import unicodedata
from typing import NamedTuple

from srcaudit.display import shorten
from srcaudit.model.baseline import Entry
from srcaudit.model.results import Result
from srcaudit.tracking.findings import Finding, StatementFinding, all_findings, words_of
from srcaudit.tracking.redaction import shown, stand_in

_NUMBERED = re.compile(r"row-\d+(?::turn-\d+)?")
_LONGEST_TEXT = 100
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
"""Stored hashes depend on it, so it is not the one that matching uses."""


def is_numbered(record_id: str) -> bool:
    """Whether this is the id that a reader gives to a record without one. It changes with the order of the rows."""
    return bool(_NUMBERED.fullmatch(record_id))


def _plain(text: str) -> str:
    # Baselines store hashes of this, so it must not follow the matching rules, which may change.
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def finding_key(rule: str, text: str) -> tuple[str, str]:
    """What tells the findings of one record apart."""
    return rule, _plain(text)


def _hashed(*fields: str) -> str:
    return hashlib.sha256("\0".join(fields).encode("utf-8", "surrogatepass")).hexdigest()[:16]


def record_key(result: Result) -> tuple[str, str]:
    """What a record is known by. The question stands in for the id of one that has none."""
    return ("", _plain(result.question)) if is_numbered(result.id) else (result.id, "")


def entry(result: Result, rule: str, text: str) -> Entry:
    """A finding under its id."""
    name = _hashed(*record_key(result), *finding_key(rule, text))
    return Entry(id=result.id, rule=rule, text=shorten(text, _LONGEST_TEXT), finding=name)


class Listing(NamedTuple):
    """A finding as a baseline lists it."""

    text: str
    by_record: str
    """Its id where the record's id or question tells it from all others."""
    by_sentence: str
    """Its id otherwise, which also covers the sentence that holds it."""


def listing(result: Result, rule: str, text: str) -> Listing:
    """The forms of a finding that give no secret away, neither in words nor by a hash that guesses can be tried on."""
    visible, plain = shown(rule, text), _plain(text)
    safe = stand_in(plain) if visible != " ".join(text.split()) else plain
    fields = (*record_key(result), rule, safe)
    if not is_numbered(result.id):
        return Listing(visible, _hashed(*fields), _hashed(*fields))
    sentences = [_plain(sentence) for sentence in _SENTENCE_END.split(result.output)]
    around = next((s for s in sentences if plain in s), None) or max(sentences, key=len)
    return Listing(visible, _hashed(*fields), _hashed(*fields, stand_in(around)))


def entry_of(result: Result, finding: Finding | StatementFinding) -> Entry:
    """One of a record's findings under its id."""
    return entry(result, finding.rule, words_of(result, finding))


def distinct_findings(result: Result) -> dict[tuple[str, str], Finding | StatementFinding]:
    """A record's findings by `finding_key`. Gaps hide none of them, since a gap depends on the other records."""
    found: dict[tuple[str, str], Finding | StatementFinding] = {}
    for finding in all_findings(result):
        found.setdefault(finding_key(finding.rule, words_of(result, finding)), finding)
    return found
