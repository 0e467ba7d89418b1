"""`--join`: judgements, reviews and missing fields from a second file.

The key of `--join` may be `OURS=THEIRS`, `a+b` or `@row`. Rows without a partner are reported, and an empty cell
changes nothing. A joined judgement replaces the record's own, unless its row also holds a review. Reviews are merged
field by field. Other fields are taken only where the record lacks them. The joined file is held in memory.
"""

import itertools
from dataclasses import dataclass
from typing import Any, Literal

from srcaudit.display import count, shorten
from srcaudit.errors import SrcauditError
from srcaudit.readers.batch.skipping import Skipper
from srcaudit.readers.exports.tool import ALIASES, Row
from srcaudit.readers.formats.rows import Rows, as_object
from srcaudit.readers.layouts.column_names import normal
from srcaudit.readers.layouts.fieldmap import evaluate, read_map
from srcaudit.readers.layouts.shaping import Shaper
from srcaudit.readers.layouts.survey import Survey, expecting
from srcaudit.readers.options import Notify, ReadOptions
from srcaudit.readers.records import parse_record, read_id
from srcaudit.readers.values.paths import MISSING

_EXAMPLES = 5


@dataclass(slots=True)
class _Entry:
    origin: str
    raw: Row
    layout: Row
    used: bool = False


def _listed(keys: list[str], total: int) -> str:
    return ", ".join(f"'{shorten(key, 40)}'" for key in keys[:_EXAMPLES]) + (", ..." if total > _EXAMPLES else "")


def _overlaid(own: Any, other: Row) -> Row:
    """Empty values change nothing, and scores are merged by name, in any letter case."""
    merged = dict(own) if isinstance(own, dict) else {}
    spellings = {name.lower(): name for name in merged}
    for given, value in other.items():
        if value is not None:
            name = given if given in merged else spellings.get(given.lower(), given)
            merged[name] = _overlaid(merged.get(name), value) if isinstance(value, dict) else value
    return merged


def _rules(judge: Any) -> bool:
    return isinstance(judge, dict) and any(
        judge.get(name) is not None for name in ("flagged", "score", "label", "error")
    )


def _merged(own: Row, other: Row) -> Row:
    row = {**other, **{name: value for name, value in own.items() if value not in (None, "") or name not in other}}
    row["meta"] = _overlaid(other.get("meta"), own.get("meta") or {})
    if review := other.get("review"):
        row["review"] = _overlaid(own.get("review"), review)
        if review.get("insufficient"):
            row["review"]["flagged"] = None
        elif review.get("flagged") is not None:
            row["review"]["insufficient"] = False
    if "judge" in other and isinstance(own.get("judge"), dict):
        # Two judges' words must not mix, and a sheet of reviews shows the judgement only for context.
        if not _rules(own["judge"]):
            row["judge"] = {**other["judge"], **_overlaid({}, own["judge"])}
        elif not _rules(other["judge"]):
            row["judge"] = own["judge"] | _overlaid(other["judge"], own["judge"])
        elif not review:
            row["judge"] = other["judge"]
    return row


def _sheet_kind(row: Any) -> Literal["queue", "sheet"] | None:
    """A `queue` is what srcaudit wrote to be filled in. A `sheet` is any other file of nothing but ids and reviews."""
    columns = {normal(column) for column in row} if isinstance(row, dict) else set()
    reviews = {column for column in columns if column.startswith("review")}
    if "id" not in columns or not reviews:
        return None
    if {"rank", "reviewflagged"} <= columns and columns - reviews <= {"rank", "id"}:
        return "queue"
    if columns >= {"auditfound", "judgewrote"}:
        return "queue"
    return "sheet" if columns - reviews <= {"id", "meta"} else None


def _is_only_join(options: ReadOptions) -> bool:
    paths = options.get("join")
    return not isinstance(paths, list | tuple) or len(paths) == 1


def _for_reviews(options: ReadOptions, kind: str) -> ReadOptions:
    """Reviews name records by the ids that reports show, so what made those ids must not apply to them again."""
    paths = {} if kind == "queue" else read_map(options.get("map"))
    on = options.get("on") or "id"
    own: ReadOptions = {
        "map": {field: path for field, path in paths.items() if field.startswith("review.")},
        "on": "id" if kind == "queue" or "@" in on else on,
    }
    return options | own


class Join:
    """One joined file, held in memory by key."""

    def __init__(self, where: str, rows: Rows, options: ReadOptions, notify: Notify, skipper: Skipper) -> None:
        self.where, self._notify = where, notify
        head = list(itertools.islice(rows, 1))
        rows, kind = itertools.chain(head, rows), _sheet_kind(head[0][1] if head else None)
        self.holds_only_reviews = kind is not None
        if kind:
            options = _for_reviews(options, kind)
        ours, _, theirs = (options.get("on") or "id").partition("=")
        self._ambiguous = kind == "sheet" and ours.strip() != "id" and not (theirs and _is_only_join(options))
        """Whether its ids may be the records' own, while `--on` is meant for another file."""
        self._ways: set[str] = set()
        self._ours, self._theirs = ours.strip(), theirs.strip() or ours.strip()
        if not self._ours:
            raise SrcauditError("the key is empty", "--on", "Write --on KEY, or --on OURS=THEIRS.")
        self.survey = Survey(self.where, rows, options, joined=True)
        if "@" in self.survey.paths.get("id", "") and "id" in self.survey.columns:
            del self.survey.paths["id"]  # A file and a row number name the input's rows, not this file's.
        self._entries: dict[str, _Entry] = {}
        self._alone: list[str] = []
        self._alone_count = self._keyless = 0
        self._has_key = self.survey.holds("id", self._theirs, anywhere=False)
        shaper = Shaper(self.survey, notify)
        for number, (origin, row) in enumerate(self.survey.rows(), 1):
            try:
                self._add(origin, row, shaper.shape(as_object(row, origin), origin, number), number)
            except SrcauditError as error:
                skipper.skip(error)
        if self._keyless and not self._entries:
            raise self._no_key(self.survey, self._theirs)

    @staticmethod
    def _no_key(survey: Survey, key: str) -> SrcauditError:
        columns = survey.listed_columns
        remedy = f"Pass --on KEY, --on OURS=THEIRS, or --on @row to go by position. Rows have: {columns}."
        return SrcauditError(f"there is no key '{key}' to join on", survey.where, remedy)

    @staticmethod
    def _key(path: str, raw: Row, name: Any, origin: str, number: int) -> str:
        """A side that lacks the key's column is known by its id."""
        with expecting(None, origin):
            value = MISSING if path == "id" else evaluate("id", path, raw, origin, ("", number))
        return read_id(name if value is MISSING else value)

    def _add(self, origin: str, raw: Row, layout: Row, number: int) -> None:
        key = self._key(self._theirs, raw, layout.pop("id", None), origin, number)
        parse_record({"output": "", "review": layout.get("review"), "judge": layout.get("judge")}, origin)
        if not key:
            self._keyless += 1
        elif self._entries.setdefault(key, _Entry(origin, raw, layout)).layout != layout:
            cause = f"the key '{shorten(key, 60)}' stands in {self._entries[key].origin} too"
            raise SrcauditError(cause, origin, "Keep one row, or join on a key that tells them apart: --on a+b.")

    def check_key(self, survey: Survey) -> None:
        """Refuse a key that the input lacks, unless it is the joined file's name for the id."""
        shared = self._ours == self._theirs and self._has_key
        if survey.examples and self._ours != "id" and not shared and not survey.holds("id", self._ours, anywhere=False):
            raise self._no_key(survey, self._ours)

    def _first(self, keys: list[str]) -> _Entry | None:
        return next((self._entries[key] for key in keys if key in self._entries), None)

    def _either(self, by_key: _Entry | None, by_id: _Entry | None) -> _Entry | None:
        """The sheet's row for a record, as long as all its rows go by `--on` or all by the records' ids."""
        if by_key is not by_id:
            self._ways.update(way for way, entry in (("key", by_key), ("id", by_id)) if entry)
        return by_key or by_id

    def apply(self, layout: Row, raw: Row, names: list[str], origin: str, number: int) -> tuple[Row, Row]:
        """The row with what the joined file adds, and the joined row. `names` are the ids it may go by."""
        keys = [self._key(self._ours, raw, name, origin, number) for name in names] + raw.get(ALIASES, [])
        entry = self._first(keys)
        if self._ambiguous:
            entry = self._either(entry, self._first(names))
        if entry is None:
            self._alone_count += 1
            self._alone += keys[:1] if self._alone_count <= _EXAMPLES else []
            return layout, {}
        entry.used = True
        with expecting(None, origin):
            return _merged(layout, entry.layout), entry.raw

    def report(self) -> None:
        """Tell of the rows on either side that found no partner."""
        if len(self._ways) > 1:
            cause = f"its ids match both the records' ids and their '{self._ours}', and the two differ"
            remedy = f"If they are the records' ids, add a column 'rank'. If not, rename 'id' to '{self._theirs}'."
            raise SrcauditError(cause, self.where, remedy)
        unused = [key for key, entry in self._entries.items() if not entry.used]
        theirs, ours = _listed(unused, len(unused)), _listed(self._alone, self._alone_count)
        if unused and len(unused) == len(self._entries):
            cause = f"no row matches a record: its keys are {theirs}, and the records' are {ours}"
            raise SrcauditError(cause, self.where, "Name the keys with --on OURS=THEIRS.")
        if unused:
            self._notify(f"{self.where}: {count(len(unused), 'row')} matched no record: {theirs}.")
        if self._keyless:
            self._notify(f"{self.where}: {count(self._keyless, 'row')} had no key and matched no record.")
        if self._alone_count and not self.holds_only_reviews:
            self._notify(f"{self.where}: {count(self._alone_count, 'record')} matched no row: {ours}.")
