"""A record's charges as the things that a model is asked about: each accused statement once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from srcaudit.document.sentences import sentence_around
from srcaudit.text.fold import Span
from srcaudit.verifying.protocol import Accusation, Answer, Inquiry

_MOST_OF = 0.9
_NO_FAULT = ("", "-", "no", "none", "null", "n/a")


def _flat(text: str) -> str:
    return " ".join(text.split())


def _stands_in(words: str, output: str) -> bool:
    """Whether a model copied these from the output, and did not just write that there is no fault."""
    return words.lower().strip(" .") not in _NO_FAULT and _flat(words) in _flat(output)


@dataclass
class Topic:
    """A statement of the output with the charges against it, or a charge whose place is not known."""

    statement: Span | None
    charges: dict[int, Accusation] = field(default_factory=dict)
    """By their positions in the inquiry."""

    @property
    def objections(self) -> list[str]:
        """The judge's words, where they say more than that something is missing, or nothing else says what."""
        worded = (c.text for c in self.charges.values() if c.disputes or not (c.span or c.item))
        return list(dict.fromkeys(filter(None, map(_flat, worded))))

    def _parts(self, output: str) -> list[str]:
        """What is accused, unless that is all of the statement or of the objection."""
        parts = []
        for charge in self.charges.values():
            part = output[charge.span.start : charge.span.end] if charge.span else charge.item
            whole = output[slice(*self.statement)] if self.statement else charge.text if charge.disputes else ""
            if not part or len(part.strip()) >= _MOST_OF * len(whole.strip()) > 0:
                return []
            parts.append(_flat(part))
        return list(dict.fromkeys(parts))

    def line(self, output: str) -> str:
        """As the prompt gives it, on one line and in full."""
        statement = _flat(output[slice(*self.statement)]) if self.statement else ""
        pieces = ["All of the output." if statement == _flat(output) else f"“{statement}”"] if statement else []
        pieces += [f"Judge: “{objection}”" for objection in self.objections]
        parts = self._parts(output)
        lead = "Accused" if pieces else "The judge finds no support for"
        return " ".join([*pieces, f"{lead}: {'; '.join(parts)}"] if parts else pieces)

    def answers(self, answer: Answer, fault: str, output: str) -> Iterator[tuple[int, Answer]]:
        """The answer to each charge. A fault in some accused parts says nothing of the others.

        A model that names words which its quotes do not bear out, and yet answers `supported`, is unsure.
        """
        start, fault = -1, fault.strip()
        if fault and answer.answer == "supported" and _stands_in(fault, output):
            answer = Answer(answer="unsure")
        if self.statement and fault and answer.answer in ("contradicted", "unsupported"):
            start = output.find(fault, *self.statement)
        spans = {at: charge.span for at, charge in self.charges.items() if charge.span and start >= 0}
        faulty = {at for at, span in spans.items() if span.start < start + len(fault) and start < span.end}
        return ((at, answer if at in faulty or not faulty else Answer(answer="unsure")) for at in self.charges)


def _statement(charge: Accusation, output: str) -> Span | None:
    if not (span := charge.span):
        return None
    start, end = sentence_around(output, span.start, span.start + len(output[span.start : span.end].rstrip(" .\n")))
    return min(start, span.start), max(end, span.end)


def topics_of(inquiry: Inquiry) -> Sequence[Topic]:
    """In the order of their first charges."""
    topics: dict[object, Topic] = {}
    for at, charge in enumerate(inquiry.charges):
        statement = _statement(charge, inquiry.output)
        words = charge.text if charge.disputes else charge.item or charge.text
        key = (statement[0], inquiry.output[slice(*statement)].rstrip(" .\n")) if statement else words
        topics.setdefault(key, Topic(statement)).charges[at] = charge
    return list(topics.values())
