"""A mention with its hits, and with what the rules make of it."""

from typing import NamedTuple

from srcaudit.document.document import Hit
from srcaudit.model.results import Evidence, Status
from srcaudit.search.query import Query


class Outcome(NamedTuple):
    """What a rule says of a mention."""

    status: Status
    code: str
    """A stable name for the reason."""
    note: str | None = None
    formula: str | None = None
    operands_named: bool = False
    """Whether the statement or the question names what the formula works with."""
    expected: Evidence | None = None
    closest: Evidence | None = None
    misbound: bool = False
    quotes: tuple[Evidence, ...] = ()
    """Where a verifier found the operands of its formula."""


PRESENT = Outcome("present", "present")
NO_MENTION = Outcome("unchecked", "no-mention")
"""It turned out to say nothing about the source, and is not reported."""
_UNDECIDED = Outcome("unchecked", "")


class Lookup:
    """What is known of one mention. The class attributes are the defaults."""

    rule = ""
    """The rule that gave the outcome."""
    cites: tuple[str, ...] = ()
    step: int | None = None
    accused = False
    tentative = False
    """It is a mention only if a cell contradicts it."""
    seen_by_judge: bool | None = None
    in_reference: bool | None = None

    def __init__(self, query: Query, hits: list[Hit]) -> None:
        self.query, self.item, self.hits = query, query.item, hits
        self.outcome = PRESENT if hits else _UNDECIDED
        """Only `decide` changes it, and a verifier's checked formula."""

    @property
    def status(self) -> Status:
        """Whether the source holds it."""
        return self.outcome.status

    @property
    def alarm(self) -> bool:
        """Whether it is absent or misbound."""
        return self.outcome.status == "absent" or self.outcome.misbound

    @property
    def miscited(self) -> bool:
        """Whether it stands only in a document that its sentence does not cite."""
        return self.outcome.code == "miscited"

    @property
    def is_evidence(self) -> bool:
        """Whether it is present where it should be, and not by chance."""
        return self.outcome.code == "present" and not (self.hits and self.hits[0].weak_reason)
