"""What a verifier is asked, and what it answers."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol, get_args, runtime_checkable

from srcaudit.model.records import Span

if TYPE_CHECKING:
    from srcaudit.verifying.source_text import SourceText

Stand = Literal["supported", "contradicted", "unsupported", "none", "unsure"]
STANDS: tuple[Stand, ...] = get_args(Stand)


@dataclass(frozen=True, kw_only=True)
class Accusation:
    """One charge. For a flag with no rationale, `text` is empty and `span` is the whole output."""

    text: str
    """The judge's words."""
    item: str = ""
    """The accused item within `text`, which may list several."""
    span: Span | None = None
    """The accused stretch of the output, where it is known."""
    disputes: bool = False
    """The judge says more than that it is unsupported: that it is wrong, say, or something not understood."""
    refuted: bool = False
    """The rules have refuted it already, and that stands if the answer is `unsure`."""
    sighted: bool = True
    """The judge could see what the source says of it."""


@dataclass(frozen=True, kw_only=True)
class Inquiry:
    """One record for a verifier. With no `charges`, the only question is what else the source does not bear out."""

    id: str
    output: str
    source: "SourceText"
    charges: tuple[Accusation, ...] = ()
    question: str = ""
    rationale: str = ""
    """All that the judge wrote, from which the charges were read."""
    flagged: bool = False
    """Whether the judge flagged the output. A pass may have charges too."""
    judge_saw_source: bool | None = None
    """Whether the judge was shown the source, where that is known."""
    figures: tuple[str, ...] = ()
    """The output's numbers and dates that are alarms, or that the rules could not work out."""
    second_reading: bool = False
    """A first reading would overrule a sighted judge. This one is to make the judge's case before it answers."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What the source says to the statement that one charge accuses. `none` means that it accuses nothing."""

    answer: Stand
    quotes: tuple[str, ...] = ()
    """Words copied from the source. `supported` and `contradicted` count only if srcaudit finds them all."""


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """A statement that nobody charged and that the source does not bear out."""

    text: str
    """Words copied from the output."""
    answer: Literal["unsupported", "contradicted"] = "unsupported"


@dataclass(frozen=True)
class Figure:
    """How one of an inquiry's figures follows from the source. srcaudit works the formula out itself."""

    text: str
    """The figure, as the inquiry spells it."""
    formula: str
    """Arithmetic on numbers, such as `1210 / 4840 * 100`, or on dates and times, such as `2024-03-04 + 6 months`."""
    quotes: tuple[str, ...] = ()
    """Words copied from the source or the question, which hold the operands."""


@dataclass(frozen=True, kw_only=True)
class Verification:
    """A verifier's reply to one inquiry. With an `error`, it changes nothing and is counted as failed."""

    charges: tuple[Answer, ...] = ()
    """One for each charge, in order."""
    other: tuple[Doubt, ...] = ()
    saw_whole_source: bool = False
    """Without this, `unsupported` settles nothing: the statement may stand in a part that was not read."""
    error: str | None = None
    pending: bool = False
    """The `error` is only that the call is yet to be made, as in a dry run."""
    figures: tuple[Figure, ...] = ()
    """The formulas that it has for the inquiry's figures."""
    test: Literal["passed", "failed"] | None = None
    """How a model did on the records with known answers. `ModelVerifier` sets this."""


class Verifier(Protocol):
    """Decides what the rules leave open. It runs in the main process, and srcaudit checks its quotes.

    One that never gives a formula may set `gives_formulas` to False, and is then not asked about figures.
    It overrules a sighted judge's dispute only if it sets `gives_second_readings` to True, and so promises to make the
    judge's case where an inquiry has `second_reading`. Asked twice in the same way, it would just agree with itself.
    """

    @property
    def name(self) -> str:
        """What the signature calls it, such as the name of its model."""

    def verify(self, inquiries: Sequence[Inquiry]) -> Sequence[Verification]:
        """A reply to each inquiry, in order. It is called once for each batch of up to a few hundred."""


@runtime_checkable
class Metered(Protocol):
    """What a verifier that pays for calls adds, so that the summary can say what they cost."""

    @property
    def usage(self) -> Any:
        """The `calls`, `reused` replies, `prompt_tokens` and `completion_tokens` so far."""

    def run(self) -> AbstractContextManager[None]:
        """The span of one audit, around all its batches."""
