"""A record on its way to a verdict."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from srcaudit.charges.rationale.stances import Against, Stance
from srcaudit.charges.view import JudgeView, View
from srcaudit.document.document import Document
from srcaudit.model.records import Record
from srcaudit.model.results import ChargeStatus, Evidence, Unsupported, Verdict
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.search.source import Source
from srcaudit.text.fold import Span

Form = Literal["named", "asserted", "about", "described", "statement", "objection", "too-long", "too-much"]
"""How an allegation points at the output.

`named` gives mentions, `asserted` a statement on them, `about` whatever the output says of them, and `described` only
their sort or label. A `statement` is a stretch of the output. An `objection` does not say that anything is
missing. The last two were not read.
"""


@dataclass(eq=False, slots=True)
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
    form: Form = "objection"
    words: tuple[str, ...] = ()
    """What the judge claims of the mentions. A refutation must account for each word."""
    says_unsupported: bool = True
    """It says `not supported`, which judges also say of a real value in a wrong place, and not `not there`."""
    unplaced: bool = False
    """It says `not mentioned` without saying where, so it may mean that the output leaves something out."""
    conceded: bool = False
    """Another clause concedes, corrects, reassigns or retracts it."""
    gives_value: bool = False
    """The judge also gives a value that the output does not hold, which may be the right one."""
    followed_by: tuple[str, ...] = ()
    """The words of the next clause, if that goes on without accusing."""
    scope: Span | None = None
    """The part of the output that its rationale is about: all of it, or one claim."""
    speaks_of: Against | None = None
    """What its sentence holds the output against, where that may be less than the source."""
    leads_up: bool = False
    """Its clause may only introduce or repeat another allegation."""


class Ruling(NamedTuple):
    """What becomes of an allegation, and why. One that is `dropped` was no accusation, and is not reported."""

    status: ChargeStatus | Literal["dropped"]
    code: str
    reason: str
    by: Literal["rules", "verifier"] = "rules"
    evidence: tuple[Evidence, ...] = ()
    rule: str = ""
    """The standard that it met or failed to meet, or the rule that raised its alarm."""
    view: View | None = None


@dataclass(eq=False)
class Case:
    """A record with what each stage has found: first lookups, then allegations, then rulings."""

    context: Context
    lookups: list[Lookup]
    view: JudgeView | None = None
    allegations: list[Allegation] = field(default_factory=list)
    rulings: dict[Allegation, Ruling] = field(default_factory=dict)
    praised: bool = False
    """Whether the rationale approves of anything."""
    verdict_if_blind: Verdict | None = None
    unsupported: list[Unsupported] = field(default_factory=list)

    @property
    def record(self) -> Record:
        """What is audited."""
        return self.context.record

    @property
    def source(self) -> Source | None:
        """Its own source, or the corpus."""
        return self.context.source

    @property
    def output(self) -> Document:
        """Its output."""
        return self.context.output

    @property
    def judge_saw_source(self) -> bool | None:
        """Whether what the judge was shown holds the source, where that is known."""
        return self.view.saw_source if self.view else None
