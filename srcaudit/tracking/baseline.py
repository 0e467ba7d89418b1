"""Baselines: files of accepted findings, so that only the others fail a run.

A record counts toward `--fail-on` only if it has a new finding. A verdict that comes with no finding, such as
`undecided`, gets a line with the rule `verdict`. The counts still cover the whole batch.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from srcaudit.display import count, printable
from srcaudit.errors import SrcauditError
from srcaudit.files.serial import restore
from srcaudit.files.writing import PathLike, atomic_write
from srcaudit.model.baseline import BaselineMatch, Entry
from srcaudit.model.results import VERDICTS, Result, Summary
from srcaudit.saved.reading import read_json
from srcaudit.tracking.findings import words_of
from srcaudit.tracking.ids import Listing, distinct_findings, entry, is_numbered, listing, record_key

_VERSION_KEY, _VERSION = "srcaudit_baseline", 2
_HOW_TO_WRITE = "Write one with: srcaudit audit FILE --write-baseline baseline.json"
_UNEXPLAINED = ("undecided", "unjudged", "unchecked")
"""The verdicts that no finding accounts for."""
_LACKING = {
    "unchecked": "Log each record's source, or pass --corpus.",
    "unjudged": "Check that the judge ran and that its field is read; --preview shows that.",
}


class _Found(NamedTuple):
    entry: Entry
    listing: Listing
    question: str | None
    """What stands in for the id of a record that has none."""


def _findings(result: Result) -> list[_Found]:
    """A record's findings, and its verdict where they do not account for that, so that any verdict can be accepted."""
    found = [(finding.rule, words_of(result, finding)) for finding in distinct_findings(result).values()]
    if result.verdict in _UNEXPLAINED or not (found or result.verdict == "clean"):
        found.append(("verdict", result.verdict))
    question = record_key(result)[1] if is_numbered(result.id) else None
    return [_Found(entry(result, *each), listing(result, *each), question) for each in found]


def _lacks_judgement(found: Entry, result: Result) -> bool:
    return found.rule == "verdict" and result.judge is None


def _read(path: PathLike) -> tuple[list[Entry], bool]:
    """The entries of a baseline, and whether its batch had judgements."""
    data, where = read_json(path, "a baseline", _HOW_TO_WRITE), str(path)
    if not isinstance(data, dict) or type(version := data.get(_VERSION_KEY)) is not int:
        raise SrcauditError(f"not a baseline: it has no '{_VERSION_KEY}' version", where, _HOW_TO_WRITE)
    if version > _VERSION:
        cause = f"the baseline has version {version}, and this srcaudit reads up to {_VERSION}"
        raise SrcauditError(cause, where, "Upgrade srcaudit.")
    if not isinstance(data.get("findings"), list):
        raise SrcauditError("not a baseline: it has no list of 'findings'", where, _HOW_TO_WRITE)
    entries = []
    for number, item in enumerate(data["findings"], 1):
        try:
            entries.append(restore(Entry, item))
        except ValueError as error:
            cause = "it needs the texts id, rule, text and finding"
            raise SrcauditError(cause, f"{where}, entry {number}", _HOW_TO_WRITE) from error
    return entries, data.get("judged") is not False


def _line(found: _Found, questions: Counter[str]) -> str:
    """A question that is empty, or that several records ask, does not tell which record was meant."""
    (listed, (text, by_record, by_sentence), question) = found
    is_known = question is None or (question and questions[question] == 1)
    name = printable(listed.id) if question is None else ""
    line = replace(listed, id=name, text=printable(text), finding=by_record if is_known else by_sentence)
    return "    " + json.dumps(vars(line), ensure_ascii=False)


class Baselines:
    """Sees the results of a run, to hold them against one baseline, to write another, or both."""

    def __init__(self, old: PathLike | None, new: PathLike | None) -> None:
        self._has_old, self._path = old is not None, new
        self._listed, self._expects_judgements = _read(old) if old is not None else ([], True)
        # Records without ids can share a finding's id. Each line accepts one of them.
        self._unused = Counter(listed.finding for listed in self._listed)
        self._accepted, self._new, self._verdicts = 0, list[Entry](), Counter[str]()
        self._lines, self._lines_if_judged, self._judged = list[_Found](), list[_Found](), False
        self._questions = Counter[str]()

    def add(self, results: Iterable[Result]) -> None:
        """Take the next results."""
        for result in results:
            self._judged |= result.judge is not None
            findings = _findings(result)
            if self._path is not None:
                self._questions[record_key(result)[1]] += 1
                for found in findings:
                    (self._lines_if_judged if _lacks_judgement(found.entry, result) else self._lines).append(found)
            if self._has_old:
                self._match(result, findings)

    def _match(self, result: Result, findings: list[_Found]) -> None:
        before = len(self._new)
        for found, forms, _ in findings:
            # Version 1 listed a finding under its own id.
            if name := next(filter(self._unused.get, (forms.by_sentence, forms.by_record, found.finding)), None):
                self._unused[name] -= 1
                self._accepted += 1
            elif self._expects_judgements or not _lacks_judgement(found, result):
                self._new.append(found)
        self._verdicts[result.verdict] += len(self._new) > before

    def _to_write(self) -> list[_Found]:
        # In a batch with no judge at all, being unjudged is no finding.
        return self._lines + self._lines_if_judged if self._judged else self._lines

    def match(self) -> BaselineMatch:
        """The findings against the old baseline. Without one, the new baseline accepts them all."""
        unused, stale = self._unused.copy(), []
        for listed in self._listed:
            if unused[listed.finding]:
                unused[listed.finding] -= 1
                stale.append(listed)
        return BaselineMatch(
            accepted=self._accepted if self._has_old else len(self._to_write()),
            new=tuple(self._new),
            stale=tuple(stale),
            verdicts={verdict: self._verdicts[verdict] for verdict in VERDICTS},
        )

    def write(self) -> int:
        """Write the new baseline, if there is to be one, with a sorted line for each finding. Returns their number."""
        if self._path is None:
            return 0
        lines = sorted(_line(found, self._questions) for found in self._to_write())
        listed = "\n" + ",\n".join(lines) + "\n  " if lines else ""
        head = f'  "{_VERSION_KEY}": {_VERSION},\n  "judged": {json.dumps(self._judged)},'
        with atomic_write(self._path, "--write-baseline") as stream:
            stream.write(f'{{\n{head}\n  "findings": [{listed}]\n}}\n'.encode())
        return len(lines)


def baselines(old: PathLike | None, new: PathLike | None) -> Baselines | None:
    """What follows a run for `--baseline` and `--write-baseline`, if either is given."""
    return None if old is None and new is None else Baselines(old, new)


def baseline_line(match: BaselineMatch | None) -> str:
    """The new and accepted findings and the stale entries, counted."""
    if match is None:
        return ""
    stale = count(len(match.stale), "stale entry", "stale entries")
    line = f"Baseline: {count(len(match.new), 'new finding')}, {match.accepted:,} accepted, {stale}."
    return f"{line} A stale entry matches no finding; --write-baseline drops it." if match.stale else line


def check_decidable(option: str, wanted: Collection[str], verdicts: Mapping[str, int]) -> None:
    """Refuse to pass a batch in which no record could have had a wanted verdict, for lack of a judge or a source."""
    present = {verdict for verdict, records in verdicts.items() if records}
    if wanted and present <= _LACKING.keys() and _LACKING.keys().isdisjoint(wanted):
        cause = f"{option} has nothing to go by: every record is {' or '.join(sorted(present))}"
        raise SrcauditError(cause, remedy=" ".join(_LACKING[verdict] for verdict in sorted(present)))


def fails(fail_on: Collection[str], summary: Summary, match: BaselineMatch | None) -> bool:
    """Whether some record has one of these verdicts and, where there is a baseline, a finding that is new."""
    check_decidable("--fail-on", fail_on, summary.verdicts)
    return any((match or summary).verdicts.get(verdict) for verdict in fail_on)
