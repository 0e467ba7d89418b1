"""Giving each judgement its flag, and `--judge-saw`."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from srcaudit.display import count
from srcaudit.errors import SrcauditError
from srcaudit.model.records import Judgement, Record
from srcaudit.readers.batch.rules import FlagRule
from srcaudit.readers.options import Notify, ReadOptions
from srcaudit.readers.values.cells import describe, read_score
from srcaudit.readers.values.paths import MISSING, look_up


class Flagger:
    """Applies `--flag-if`, which goes before a record's own flag wherever its fields have values."""

    def __init__(self, options: ReadOptions, need_flags: bool) -> None:
        text, self._saw = options.get("flag_if"), options.get("judge_saw")
        if self._saw not in (None, "source", "reference"):
            raise SrcauditError(f"cannot be {describe(self._saw)}", "--judge-saw", "Pass source or reference.")
        self._rule = FlagRule(text) if text else None
        self._need_flags = need_flags
        self._name = dict(options).get("judge_name") or None
        """The judge's name, where it is one of several."""
        self.changes = bool(self._rule or self._saw)
        self._unseen = set(self._rule.fields if self._rule else ())
        self._names: set[str] = {"score"}
        self._overruled = self._idle_scores = self._flags = 0

    @property
    def saw_fields(self) -> bool:
        """Whether each field of the rule has had a value."""
        return not self._unseen

    def require_rule(self, record: Record, given: Mapping[str, Any]) -> None:
        """Stop at a score or label that nothing turns into a flag. `given` is the judge as it was written."""
        judge, who, own = record.judge, self._name or "the judge", f"{self._name}." if self._name else ""
        if judge is None or judge.flagged is not None:
            self._flags += judge is not None
        elif not (self._rule or judge.error or judge.insufficient) and self._need_flags:
            if "flagged" in given or (judge.score is None and "label" not in given):
                self._idle_scores += judge.score is not None or bool(judge.scores)
            elif judge.score is not None and str(given.get("label")).lower() not in ("true", "false", "yes", "no"):
                middle = 0.5 if 0 <= judge.score < 1 else 3 if judge.score <= 5 else 5 if judge.score <= 10 else 50
                raise SrcauditError(
                    f"{who} gives a score ({judge.score:g}) but no flag, and either end may be the bad one",
                    record.origin,
                    f"Pass a rule, such as --flag-if '{own}score<={middle}' if low is bad, or "
                    f"--flag-if '{own}score>{middle}' if high is.",
                )
            else:
                raise SrcauditError(
                    f"{who}'s label is {describe(given['label'])}, which may mean a pass or a flag",
                    record.origin,
                    f"Pass a rule that names the bad label, such as --flag-if '{own}label==no' or "
                    f"--flag-if '{own}label==true'.",
                )

    def _value(self, field: str, judge: Judgement, rows: Sequence[Any]) -> Any:
        name = field.removeprefix("judge.")
        value: Any = judge.score if name.lower() == "score" else judge.scores.get(name.removeprefix("scores."))
        if value is None:
            found = (look_up(row, path) for row, path in zip(rows, (name, *[field] * len(rows)), strict=False))
            value = next((value for value in found if value is not MISSING), MISSING)
        if value is MISSING:
            self._names.update(list(judge.scores)[:20] if len(self._names) < 20 else ())
            return None
        self._unseen.discard(field)
        return value

    def apply(self, record: Record, rows: Sequence[Any]) -> Record:
        """`rows` are where the rule looks for its fields: the judge as it was written, then the input rows."""
        judge = record.judge
        if self._rule:
            own = judge or Judgement()
            values = {field: self._value(field, own, rows) for field in self._rule.fields}
            flagged = None if own.error else self._rule.apply(values.get, record.origin)
            if flagged is not None:
                self._overruled += own.flagged not in (None, flagged)
                judge = dataclasses.replace(own, flagged=flagged)
                if own.score is None and len(values) == 1:
                    with suppress(ValueError):
                        judge = dataclasses.replace(judge, score=read_score(*values.values()))
        if judge and self._saw:
            judge = dataclasses.replace(judge, saw=self._saw, context=None)
        return record if judge is record.judge else dataclasses.replace(record, judge=judge)

    def report(self, notify: Notify) -> None:
        if self._unseen:
            others = ", ".join(sorted(self._names - self._unseen))
            raise SrcauditError(
                f"no record has '{min(self._unseen)}'",
                "--flag-if",
                f"Name a column{f', or one of: {others}' if others else ''}. --preview shows how rows are read.",
            )
        whose = f" of {self._name}" if self._name else ""
        if self._overruled:
            notify(f"--flag-if changed the file's own flag{whose} in {count(self._overruled, 'record')}.")
        if self._idle_scores and not self._flags:
            notify(
                f"{count(self._idle_scores, 'record')} with scores but no flag{whose} count as unjudged; "
                "--flag-if sets flags."
            )
