"""What `diff` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from srcaudit.model.baseline import Entry
from srcaudit.model.displayed import Displayed
from srcaudit.model.results import Verdict
from srcaudit.runtime.frozen import leave_out_if_empty
from srcaudit.stats.intervals import Rate
from srcaudit.version import RESULT_SCHEMA

FailOn = Literal["new", "rise"]


@dataclass(frozen=True, kw_only=True)
class DiffFinding(Entry):
    """A finding that only one of two audits has."""

    alarm: bool
    """Whether it is of a mention that is absent or misbound."""
    verdict: Verdict
    """The record's verdict in the audit that has the finding."""
    message: str
    excerpt: str
    """The words around it in the output."""
    expected: str | None = None
    """The source's own value for it."""
    closest: str | None = None
    """A near miss in the source."""
    judge_name: str | None = None
    """Whose charge it is, where there are several judges."""

    def __post_init__(self) -> None:
        leave_out_if_empty(self, "judge_name")


@dataclass(frozen=True, kw_only=True)
class VerdictChange:
    """A record whose verdict differs."""

    id: str
    old: Verdict
    new: Verdict
    judge_name: str | None = None
    """Whose verdict it is, where there are several judges."""

    def __post_init__(self) -> None:
        leave_out_if_empty(self, "judge_name")


@dataclass(frozen=True, kw_only=True)
class PairedChange:
    """How many records have some trait, such as a flag, among the `pairs` for which both audits can tell."""

    pairs: int
    old: int
    new: int
    gained: int
    lost: int
    p_value: float
    """McNemar's exact two-sided test of `gained` against `lost`."""


@dataclass(frozen=True, kw_only=True)
class Rise:
    """The outputs with an alarm or a missed fault, among those that could be checked."""

    rose: bool
    """Whether their share rose beyond chance. `--fail-on rise` exits 1 on this."""
    old: Rate
    new: Rate
    pairs: int
    """The outputs that were tested as pairs. The others count as two independent samples."""
    p_value: float
    """Exact and one-sided."""
    noticeable: float | None
    """About the smallest rise that a batch like this shows four times in five. None if there is none."""
    too_small: bool
    """Whether a rise of 20 percentage points could well go unnoticed."""
    left_out: tuple[str, ...] = ()
    """The shapes of the gaps that both runs have. Their absent mentions are not counted."""


@dataclass(frozen=True, kw_only=True)
class Diff(Displayed):
    """What changed between two audits."""

    schema: int = RESULT_SCHEMA
    kind: Literal["diff"] = "diff"
    old_signature: str
    signature: str
    """The signature of the new audit."""
    warnings: tuple[str, ...]
    """Differences in version, rules, corpus, judge, prompt or verifier, which may themselves explain changes."""
    matched: int
    """The records that both audits have."""
    added: tuple[str, ...]
    """The ids that only the new audit has."""
    removed: tuple[str, ...]
    """The ids that only the old audit has."""
    flags: PairedChange
    """The change in flagged outputs. Of several judges, any one's flag counts."""
    alarms: PairedChange
    """The change in outputs with an alarm."""
    new: tuple[DiffFinding, ...]
    """The findings that only the new audit has, those of added records too."""
    fixed: tuple[DiffFinding, ...]
    """The findings that only the old audit has, unless it lost the record, or what it takes to find them."""
    changed: tuple[VerdictChange, ...]
    rise: Rise | None = None
    """Whether the new run is worse. None in a result that was saved without this test."""
    runs: tuple[str, ...] = ()
    """With `--by`, the names of the old and the new run."""
    fail_on: FailOn = "new"
    """What makes the command exit 1. The report opens with it."""
    judges: Mapping[str, PairedChange] | None = None
    """Where both runs have several judges, the change in the flags of each."""
    looked_up: bool = True
    """Whether the new run has a mention that could be looked up, or a verifier."""

    def __post_init__(self) -> None:
        leave_out_if_empty(self, "judges")

    @property
    def failed(self) -> bool:
        """Whether the command exits 1."""
        return bool(self.rise and self.rise.rose) if self.fail_on == "rise" else bool(self.new_alarms)

    @property
    def new_alarms(self) -> tuple[DiffFinding, ...]:
        """The new findings on which `--fail-on new` exits 1."""
        return tuple(finding for finding in self.new if finding.alarm)

    def __repr__(self) -> str:
        return f"<Diff: {len(self.new):,} new, {len(self.fixed):,} fixed, {len(self.changed):,} changed>"
