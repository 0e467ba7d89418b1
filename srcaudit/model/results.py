"""What comes out of an audit.

A charge's `code` gives the reason for its status.

- Upheld: `absent`, `misbound` and `name-absent` say which mention is at fault.
- Refuted: `present`, `bound`, `derived`, `all-words` and `near-copy` say which standard was met.

| Open | Because |
|---|---|
| `sighted` | The mention is in the source, but a judge that read it may mean something else. |
| `unbound` | Nothing ties the statement to the mention's cell. |
| `unaccounted`, `apart` | The judge's other words, or the other mentions, do not stand beside the evidence. |
| `no-copy` | The source does not have the statement in the same words. |
| `no-evidence` | The mention is unchecked, echoed, miscited, or may be there by chance. |
| `no-mention` | The charge names nothing that can be looked up. |
| `conceded`, `other-value`, `retracted` | The judge takes it back, or also gives another value. |
| `disputed`, `corrected`, `omission` | The judge objects to something other than absence. |
| `not-understood`, `not-read` | The words had no known cue, or lay past a limit. |

| Open after a verifier | Because |
|---|---|
| `no-quote`, `quote-not-found` | There is no quote, or one is not in the source. |
| `quote-too-short`, `quote-is-null` | No quote has three words or a labelled value, or the quoted fields are empty. |
| `value-at-fault` | The statement holds a mention that is absent, misbound or miscited. |
| `value-not-quoted` | The quoted sentences lack an accused value. A tested model need show only one. |
| `quote-off-topic` | They hold under a quarter of the statement's content words. A tested model is exempt. |
| `not-in-passages` | The verifier found no support, but read only part of the source. |
| `doubt-not-found` | It also doubts a statement that the output does not make. |
| `readers-disagree` | The second reading failed, or did not agree with the first. |
| `verifier-disagrees` | The rules refuted the charge, and the verifier finds no support in the whole source. |
| `verifier-unsure` | It gave no answer that counts. |

A passing judge's charges are read too, since they often cost part of a score, but they change no verdict.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from srcaudit.errors import SrcauditError
from srcaudit.model.baseline import BaselineMatch
from srcaudit.model.displayed import Displayed
from srcaudit.model.policy import Kind as Kind
from srcaudit.model.policy import Policy, Rule
from srcaudit.model.records import Judgement, Review, Span
from srcaudit.model.report_sources import Kept
from srcaudit.model.verification import VerifiedRate, VerifierSummary
from srcaudit.runtime.frozen import leave_out_if_empty
from srcaudit.runtime.keywords import strict_keywords
from srcaudit.version import RESULT_SCHEMA

if TYPE_CHECKING:
    import pandas
    import polars

Status = Literal["present", "derived", "echoed", "absent", "unchecked"]
Match = Literal["exact", "normalized", "value", "rounded"]
ChargeStatus = Literal["refuted", "upheld", "open"]
Verdict = Literal["artifact", "suspect", "confirmed", "undecided", "missed", "clean", "unjudged", "unchecked"]
Sight = Literal["blind", "sighted"]
SightReason = Literal[
    "not-in-context", "saw-reference", "speaks-of-ground-truth", "speaks-of-reference",
    "saw-source", "shown-it", "nothing-recorded",
]  # fmt: skip
Rows = Literal["mentions", "charges", "records"]

KINDS: tuple[Kind, ...] = get_args(Kind)
STATUSES: tuple[Status, ...] = get_args(Status)
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
DISAGREED = "disagreed"
"""What `--show` takes, beside verdicts, for the outputs that one judge flags and another passes."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """A span of a source document. In a JSON value, it indexes the text of the value at `path`."""

    doc: str
    """The document's id or file name."""
    start: int
    end: int
    text: str
    """The source's words in the span."""
    snippet: str
    """`text` with the words around it."""
    snippet_start: int
    """Where `text` begins within `snippet`."""
    path: str | None = None
    """The JSON path, page or row within the document."""
    snippet_cut: Literal["start", "end", "both"] | None = None
    """The ends at which `snippet` cuts a sentence short."""


@dataclass(frozen=True, kw_only=True)
class Mention:
    """A checkable span of the output, and what the source says to it."""

    kind: Kind
    text: str
    """The output's words, from `start` to `end`."""
    start: int
    end: int
    status: Status
    """Whether the source holds it."""
    match: Match | None = None
    """How a `present` mention matched."""
    weak: bool = False
    """Whether chance could explain the match. A weak match refutes nothing."""
    charge: ChargeStatus | None = None
    """What became of the judge's charge against it; None if the judge did not accuse it."""
    seen_by_judge: bool | None = None
    """Whether it stands in what the judge was shown; None when that is not known."""
    in_reference: bool | None = None
    """Whether it stands in the reference or the question; None without a judgement and a reference."""
    evidence: tuple[Evidence, ...] = ()
    """Where it stands in the source, best first; or the quotes that hold the operands of a verifier's formula."""
    closest: Evidence | None = None
    """A near miss in the source, which confirms nothing."""
    formula: str | None = None
    """How a `derived` mention follows from other figures, or how one with wrong arithmetic should have."""
    note: str | None = None
    """A remark for the reader, such as why a match is weak."""
    cites: tuple[str, ...] = ()
    """The documents that a tag names, or that the tags of this mention's sentence name."""
    miscited: bool = False
    """Whether it stands only in a document that its sentence does not cite. `evidence` names that document."""
    step: int | None = None
    """For a mention in a tool call's arguments, the index of that step. Its span indexes the step's text."""
    misbound: bool = False
    """Whether the source holds it, but gives another value to its subject and label."""
    expected: Evidence | None = None
    """The source's own value for its subject and label, where exactly one cell fits and it differs."""
    code: str = ""
    """A stable name for the reason of its status. It is empty in results that were saved without one."""
    rule: str = ""
    """The rule that gave it its status."""
    judge_view: Sight | None = None
    """Whether the judge could see what the source says of it; None without a judgement."""
    judge_view_reason: SightReason | None = None
    """How that is known."""
    by: Literal["rules", "verifier"] = "rules"
    """Who gave it its status. A verifier can only derive a figure."""

    @property
    def is_unchecked_figure(self) -> bool:
        """Whether it is worked out, or a bound, and what it rests on was not found."""
        return self.code == "not-worked-out"

    @property
    def alarm(self) -> bool:
        """Whether it is absent or misbound."""
        return self.status == "absent" or self.misbound


def _breaks(mention: Mention, rule: Rule) -> bool:
    if rule == "strict":
        return mention.status != "present" or mention.misbound or mention.miscited
    return rule == "alarm" and mention.alarm


@dataclass(frozen=True, kw_only=True)
class Charge:
    """One thing that the judge accuses, with indexes into the record's mentions."""

    text: str
    """The judge's words."""
    status: ChargeStatus
    mentions: tuple[int, ...] = ()
    """Indexes into the result's `mentions`."""
    item: str = ""
    """The accused item within `text`, which may list several."""
    reason: str = ""
    """Why it has this status, in words that may change between versions."""
    code: str = ""
    """A stable name for the reason. It is empty in results that were saved without one."""
    span: Span | None = None
    """The stretch of the output that it accuses, where that is known."""
    item_span: Span | None = None
    """Where `item` stands in `text`."""
    by: Literal["rules", "verifier"] = "rules"
    """Who had the last word."""
    evidence: tuple[Evidence, ...] = ()
    """The words of the source that decided it, where its mentions do not show them."""
    rule: str = ""
    """The standard that it met or failed to meet, or the rule that raised its alarm."""
    judge_view: Sight | None = None
    """Whether the judge could see what the source says of it."""
    judge_view_reason: SightReason | None = None
    """How that is known."""


@dataclass(frozen=True, kw_only=True)
class Unsupported:
    """A statement of the output that nobody charged, and that a verifier found the source not to bear out."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Result(Displayed):
    """The audit of one record. It repeats what reports need of the record, but not the source."""

    id: str
    """The record's id."""
    verdict: Verdict
    mentions: tuple[Mention, ...] = ()
    charges: tuple[Charge, ...] = ()
    has_source: bool = True
    output: str = ""
    question: str = ""
    judge: Judgement | None = None
    """The record's judgement, without its `context`."""
    judge_saw_source: bool | None = None
    """Whether what the judge was shown holds the source; None when that is not known."""
    review: Review | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    origin: str = ""
    """Where the record was read, such as `answers.jsonl, line 17`."""
    unsupported: tuple[Unsupported, ...] = ()
    """Statements that the judge did not charge, and that a verifier found fault with."""
    policy: Policy | None = None
    """The rules that `check` was given, by kind of mention. They change `ok` and `violations`, and no verdict."""
    verdict_if_blind: Verdict | None = None
    """The verdict under `--judge-saw reference`, where the judge speaks of a reference and that would change it."""
    judge_name: str | None = None
    """Which judge this is, where the record has several. Otherwise the JSON lacks this field."""

    def __post_init__(self) -> None:
        leave_out_if_empty(self, "judge_name")

    def feedback(self) -> str:
        """A short text to hand a model for a retry: each violation, with the source's own value. Empty if `ok`."""
        from srcaudit.model.feedback import feedback

        return feedback(self)

    @property
    def ok(self) -> bool:
        """Whether there was a source, no mention breaks the policy, and no verifier found a statement at fault."""
        upheld = any(charge.status == "upheld" and charge.by == "verifier" for charge in self.charges)
        return self.has_source and not (self.violations or self.unsupported or upheld)

    @property
    def violations(self) -> tuple[Mention, ...]:
        """The mentions that break the policy. Without one, they are the alarms."""
        rules = self.policy or {}
        return tuple(m for m in self.mentions if _breaks(m, rules.get(m.kind, "alarm")))

    @property
    def alarms(self) -> tuple[Mention, ...]:
        """The mentions that are absent or misbound."""
        return tuple(m for m in self.mentions if m.alarm)

    @property
    def absent(self) -> tuple[Mention, ...]:
        """The mentions that are not in the source."""
        return tuple(m for m in self.mentions if m.status == "absent")

    @property
    def refuted(self) -> tuple[Mention, ...]:
        """The mentions that the judge called missing or invented although they are in the source."""
        return tuple(m for m in self.mentions if m.charge == "refuted")

    @strict_keywords
    def to_polars(self, rows: Rows = "mentions") -> "polars.DataFrame":
        """A table with a row per mention, charge or record."""
        from srcaudit.model.frames import frame

        return frame([self], rows)

    @strict_keywords
    def to_pandas(self, rows: Rows = "mentions") -> "pandas.DataFrame":
        """The table of `to_polars`, with nullable columns."""
        from srcaudit.model.frames import as_pandas

        return as_pandas(self.to_polars(rows))


def result_key(result: Result) -> str:
    """What tells a result from all others of its audit."""
    return result.id if result.judge_name is None else f"{result.id} · {result.judge_name}"


@dataclass(frozen=True, kw_only=True)
class Gap:
    """One shape that is absent across much of a batch, which suggests an incompletely logged source."""

    shape: str
    """The shape in words, such as `file names ending in .pdf`."""
    pattern: str
    """A regular expression for the `ignore` list of the configuration."""
    records: int
    """The records in which it is absent."""
    examples: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ReviewedRate:
    """The share of all records that reviews would fail, with its 95% interval. It holds for a random sample."""

    reviews: int
    """The records that have a review."""
    failed: int
    """The reviews that fail their output."""
    value: float | None = None
    """None when a common verdict has no review, which shows that the sample is not random."""
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, kw_only=True)
class HallucinationRate:
    """Counts among the `judged` outputs. None of them sees an error that the judge passed and the audit cannot find."""

    judged: int
    flagged: int
    """The judge's flags."""
    at_least: int
    """The records that are `confirmed` or `missed`."""
    at_most: int
    """`at_least`, plus the flags that stay open. The true count may be higher."""
    reviewed: ReviewedRate | None = None
    """The rate by the reviews, if there are any."""
    unchecked_figures: int = 0
    """The worked-out figures of these outputs that could not be checked. Any of them may be wrong."""
    verified: VerifiedRate | None = None
    """The rate by a verified sample, with `--verify-sample`."""


@dataclass(frozen=True, kw_only=True)
class Citations:
    """How far source tags make the outputs checkable."""

    tags: int
    resolved: int
    """The tags that name a document of the source."""
    mentions: int
    """The identifiers, numbers, dates and quotes."""
    checkable: int
    """The mentions whose sentence cites exactly one document."""
    miscited: int
    """The mentions that stand only in a document that their sentence does not cite."""


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Counts over a batch."""

    records: int
    verdicts: Mapping[str, int]
    """Records, by verdict."""
    flags: int
    """The outputs that the judge flagged."""
    flags_with_refuted_charge: int
    charges: Mapping[str, int]
    """Charges, by status."""
    mentions: Mapping[str, int]
    """Mentions, by status."""
    checked: int
    """Records that had a source, or an invented tool argument."""
    outputs_with_absent: Mapping[str, int]
    """Outputs with an absent mention: for each kind of mention, and for `any`."""
    hallucination_rate: HallucinationRate
    citations: Citations
    gaps: tuple[Gap, ...] = ()
    """Signs that the source was not logged in full."""
    verifier: VerifierSummary | None = None
    """What a verifier did, if one ran."""
    outputs_with_misbound: int = 0
    unchecked_figures: int = 0
    """The figures that are worked out, or bounds, and whose operands were not found."""
    flags_changed_if_blind: int = 0
    """The flags whose verdict `--judge-saw reference` would change."""


@dataclass(frozen=True, kw_only=True)
class Audit(Displayed):
    """The audit of a batch. Every report is rendered from this."""

    schema: int = RESULT_SCHEMA
    """The version of this layout."""
    signature: str
    """The version, rules, corpus, judge, prompt and verifier. Quote it with a figure."""
    summary: Summary
    notices: tuple[str, ...] = ()
    """The notices that reports repeat."""
    records: tuple[Result, ...]
    """A result for each record, in input order."""
    kept: Kept = field(default_factory=Kept)
    """The sources and references that reports show."""
    baseline: BaselineMatch | None = None
    """How the findings stand against `--baseline`, if one was given."""
    judges: Mapping[str, Summary] | None = None
    """Where there are several judges, the counts of each. `records` and `summary` then hold a record once for each."""

    def __post_init__(self) -> None:
        leave_out_if_empty(self, "judges")

    def of_judge(self, name: str) -> "Audit":
        """The audit of one of several judges."""
        if name not in (self.judges or ()):
            remedy = f"Choose from: {', '.join(self.judges)}." if self.judges else "It has only one, without a name."
            raise SrcauditError(f"the audit has no judge '{name}'", remedy=remedy)
        records = tuple(result for result in self.records if result.judge_name == name)
        summary = (self.judges or {})[name]
        return replace(self, summary=summary, records=records, judges=None, signature=f"{self.signature}|metric:{name}")

    def __repr__(self) -> str:
        counts = "".join(f", {n:,} {verdict}" for verdict, n in self.summary.verdicts.items() if n)
        return f"<Audit: {self.summary.records:,} records{counts}>"

    @strict_keywords
    def to_polars(self, rows: Rows = "mentions") -> "polars.DataFrame":
        """A table with a row per mention, charge or record."""
        from srcaudit.model.frames import frame

        return frame(self.records, rows)

    @strict_keywords
    def to_pandas(self, rows: Rows = "mentions") -> "pandas.DataFrame":
        """The table of `to_polars`, with nullable columns."""
        from srcaudit.model.frames import as_pandas

        return as_pandas(self.to_polars(rows))
