"""A record on its way to a verdict, and the seam at which its charges are decided."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from srcaudit.crosscheck.rationale.clauses import Stance
from srcaudit.lookup.result import Lookup
from srcaudit.model.records import Record
from srcaudit.model.results import ChargeStatus, Evidence, Unsupported
from srcaudit.sources.query import Source
from srcaudit.text.fold import Folded
from srcaudit.text.sentences import Span


@dataclass(frozen=True, eq=False)
class Allegation:
    """One thing that the judge accuses. It holds no ruling."""

    text: str
    """The judge's words."""
    item: str
    """The accused item within `text`, or nothing if the clause names none."""
    stance: Stance
    mentions: tuple[Lookup, ...] = ()
    claim: Span | None = None
    """The accused stretch of the folded output, where it is known."""
    item_start: int | None = None
    """Where `item` begins in `text`."""


class Ruling(NamedTuple):
    """What becomes of an allegation, and why. One that is `dropped` was no accusation, and is not reported."""

    status: ChargeStatus | Literal["dropped"]
    code: str
    reason: str
    by: Literal["rules", "verifier"] = "rules"
    evidence: tuple[Evidence, ...] = ()


@dataclass(eq=False)
class Case:
    """A record with what each stage has found: first lookups, then allegations, then rulings."""

    record: Record
    source: Source | None
    output: Folded
    lookups: list[Lookup]
    judge_saw_source: bool | None = None
    allegations: list[Allegation] = field(default_factory=list)
    rulings: dict[Allegation, Ruling] = field(default_factory=dict)
    unsupported: list[Unsupported] = field(default_factory=list)


class Ruler(Protocol):
    """Decides allegations. Rulers run in order, each on a whole batch; the presence rules are the first."""

    def rule(self, cases: Sequence[Case]) -> None:
        """Enter a ruling for each allegation that this ruler can decide, and leave the others as they are."""
