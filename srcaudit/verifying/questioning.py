"""Putting cases to a verifier, and entering what its answers prove."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from srcaudit.charges.case import Allegation, Case, Ruling
from srcaudit.charges.deciding import rule_again
from srcaudit.charges.verdicts import verdict
from srcaudit.errors import SrcauditError
from srcaudit.model.results import Result
from srcaudit.rules.lookup import Lookup
from srcaudit.verifying.doubts import locate
from srcaudit.verifying.figures import derive, unsettled_figures
from srcaudit.verifying.inquiries import Asked, ask_about, is_contested, is_flagged
from srcaudit.verifying.protocol import STANDS, Answer, Doubt, Inquiry, Metered, Verification, Verifier
from srcaudit.verifying.quotes import Quotes, find_quotes
from srcaudit.verifying.rulings import after_second_reading, left_open, ruling_for

OPEN_FLAGS = ("artifact", "suspect", "undecided")
"""The verdicts of flags that the rules did not confirm."""
_NOT_FLAGGED = ("clean", "missed", "unjudged")
Finding = Literal["fault", "alarm", "sound", "unsettled"]
"""What is known of an output once it was put to the verifier. An `alarm` is one that the verifier does not second."""


def _fault(reply: Verification, charges: int) -> str | None:
    if reply.error is not None:
        return reply.error
    if len(reply.charges) != charges:
        return f"it gave {len(reply.charges)} answers to {charges} charges"
    return next((f"{a.answer!r} is no answer" for a in reply.charges if a.answer not in STANDS), None)


def _overruled(asked: Asked) -> list[Allegation]:
    """The charges on which the first reading goes against a sighted judge who disputes a statement."""
    case = asked.case
    rulings = ((a, case.rulings[a]) for a in asked.allegations if a in case.rulings and is_contested(case, a))
    return [a for a, ruling in rulings if ruling.by == "verifier" and ruling.status in ("refuted", "dropped")]


def _finding(case: Case, reply: Verification) -> Finding:
    statuses = {(ruling.status, ruling.by) for ruling in case.rulings.values()}
    objects = bool(reply.other) or any(answer.answer in ("contradicted", "unsupported") for answer in reply.charges)
    if case.unsupported or ("upheld", "verifier") in statuses:
        return "fault"
    if any(lookup.alarm for lookup in case.lookups):
        return "fault" if objects else "alarm"
    return "unsettled" if objects or any(status == "open" for status, _ in statuses) else "sound"


class Questioner:
    """Runs after the rules. It takes each flag that they did not confirm, and each figure that they did not settle.

    With `passes` it takes all the records without a flag too, and with `everything` the confirmed flags as well.
    """

    def __init__(self, verifier: Verifier, *, passes: bool = False, everything: bool = False) -> None:
        self.verifier = verifier
        self._verdicts = OPEN_FLAGS + _NOT_FLAGGED * (passes or everything) + ("confirmed",) * everything
        self._figures: bool = getattr(verifier, "gives_formulas", True)
        self._reads_twice: bool = getattr(verifier, "gives_second_readings", False)
        self.counts: Counter[str] = Counter()
        """The fields of a `VerifierSummary`."""
        self.first_failure: str | None = None
        self.test: Literal["passed", "failed"] | None = None

    def takes(self, result: Result) -> bool:
        """Whether a record with this result from the rules goes to the verifier."""
        figures = (m for m in result.mentions if m.kind in ("number", "date") and m.step is None)
        unsettled = self._figures and any(m.alarm or m.is_unchecked_figure for m in figures)
        return result.has_source and (result.verdict in self._verdicts or unsettled)

    def _ask(self, inquiries: Sequence[Inquiry]) -> Sequence[Verification]:
        replies = self.verifier.verify(inquiries) if inquiries else []
        if len(replies) != len(inquiries):
            cause = f"the verifier {self.verifier.name} gave {len(replies)} replies to {len(inquiries)} records"
            raise SrcauditError(cause)
        self.test = next((reply.test for reply in replies if reply.test), self.test)
        return replies

    def _usable(self, reply: Verification, inquiry: Inquiry) -> bool:
        """Whether a reply fits its inquiry. One that does not is counted."""
        if (fault := _fault(reply, len(inquiry.charges))) is not None:
            self.counts["pending" if reply.pending else "failed"] += 1
            self.first_failure = self.first_failure or (None if reply.pending else fault)
        return fault is None

    def rule(self, cases: Sequence[Case]) -> list[Finding]:
        """Ask about the cases in one batch, and say what was found in each.

        A reply that failed, or does not fit its inquiry, changes nothing.
        """
        before, taken = {case: verdict(case) for case in cases}, []
        for case in cases:
            figures = tuple(unsettled_figures(case)) if self._figures else ()
            wanted = before[case] in self._verdicts
            if case.source and (wanted or figures):
                taken.append(ask_about(case, case.source, figures, only_figures=not (wanted or is_flagged(case))))
        replies, entered = self._ask([asked.inquiry for asked in taken]), {}
        # Batch files hold the second readings from the start, which spares a further round of waiting.
        batched = isinstance(self.verifier, Metered) and getattr(self.verifier.usage, "batched", False)
        again = []
        for asked, reply in zip(taken, replies, strict=True):
            if self._usable(reply, asked.inquiry):
                self._enter(asked, reply)
                entered[asked.case] = reply
            if not self._reads_twice:
                self._enter_second(asked, None)
            elif (batched or reply.pending or _overruled(asked)) and (second := asked.second_reading()):
                again.append(second)
        for asked, reply in zip(again, self._ask([asked.inquiry for asked in again]), strict=True):
            self._enter_second(asked, reply)
        for asked in taken:
            self._count(asked.case, before[asked.case])
        return [_finding(case, entered[case]) if case in entered else "unsettled" for case in cases]

    def _quotes(self, quotes: Sequence[str], asked: Asked) -> Quotes:
        found = find_quotes(quotes, asked.inquiry.source)
        self.counts.update(quotes=len(found.hits) + len(found.missing), quotes_not_found=len(found.missing))
        return found

    def _enter_figures(self, asked: Asked, reply: Verification) -> dict[Lookup, Quotes]:
        """Derive the figures whose formulas hold, and have the rules decide the charges against those again."""
        case = asked.case
        derived = derive(case, reply.figures, asked.inquiry.source) if asked.inquiry.figures else {}
        self.counts.update(figures=len(asked.inquiry.figures), derived=len({f.query.written for f in derived}))
        for allegation in case.allegations:
            if not derived.keys().isdisjoint(allegation.mentions):
                ruling = rule_again(case, allegation)
                case.rulings[allegation] = ruling if ruling.status == "upheld" else ruling._replace(by="verifier")
        return derived

    def _enter(self, asked: Asked, reply: Verification) -> None:
        case, derived = asked.case, self._enter_figures(asked, reply)
        if asked.only_figures:
            return
        # A source with parts that could not be read proves no absence, however much of it the verifier saw.
        whole, tested = reply.saw_whole_source and not case.record.unread, reply.test == "passed"
        unplaced = self._enter_doubts(case, reply.other, whole=whole)
        found = [self._quotes(answer.quotes, asked) for answer in reply.charges]
        # Beside a refuted charge, dropping the others clears the flag. A reply with no evidence at all may not do that.
        clears_unproven = any(ruling.status == "refuted" for ruling in case.rulings.values()) and not (
            derived or any(not quotes.missing and not quotes.trivial for quotes in found)
        )
        for allegation, answer, quotes in zip(asked.allegations, reply.charges, found, strict=True):
            if allegation not in case.rulings and verdict(case) != "confirmed":
                case.allegations.append(allegation)
                case.rulings[allegation] = left_open("no-rationale", "the judge gives no reason")
            if (before := case.rulings.get(allegation)) is None or before.status == "upheld":
                continue
            ruling = ruling_for(case, allegation, answer, quotes, derived, whole=whole, tested=tested)
            if unplaced and ruling.by == "verifier" and ruling.status == "refuted":
                ruling = left_open("doubt-not-found", "the verifier also doubts words that are not in the output")
            if clears_unproven and ruling.status == "dropped":
                ruling = left_open("no-quote", "the verifier reads no accusation in it, but shows no evidence at all")
            _replace_ruling(case, allegation, ruling)

    def _enter_second(self, asked: Asked, reply: Verification | None) -> None:
        if not (overruled := _overruled(asked)):
            return
        answers: dict[Allegation, Answer] = {}
        if reply and self._usable(reply, asked.inquiry):
            self.counts["second_readings"] += 1
            answers = dict(zip(asked.allegations, reply.charges, strict=True))
        for allegation in overruled:
            answer = answers.get(allegation)
            quotes = self._quotes(answer.quotes if answer else (), asked)
            ruling = after_second_reading(asked.case.rulings[allegation], answer, quotes)
            _replace_ruling(asked.case, allegation, ruling)

    def _enter_doubts(self, case: Case, other: Sequence[Doubt], *, whole: bool) -> bool:
        """List the doubted statements, and say whether any could not be placed."""
        # What some passages lack may stand elsewhere. That is reason enough to let a flag stand, but not to raise one.
        raises = whole or is_flagged(case)
        doubts = [doubt.text for doubt in other if doubt.text.strip() and (raises or doubt.answer == "contradicted")]
        placed = [locate(text, case.output) for text in doubts]
        case.unsupported = sorted({*case.unsupported, *filter(None, placed)}, key=lambda u: (u.start, u.end))
        return None in placed

    def _count(self, case: Case, before: str) -> None:
        after = verdict(case)
        self.counts.update(
            records=1,
            cleared=int(after == "artifact" != before),
            confirmed=int(after == "confirmed" != before),
            left=int(after in ("suspect", "undecided")),
            kept=int(before == after == "artifact"),
            overruled=int(before == "artifact" != after),
            missed=int(after == "missed" != before),
            unsupported=len(case.unsupported),
        )


def _replace_ruling(case: Case, allegation: Allegation, ruling: Ruling) -> None:
    """What the judge saw stays known, whoever has the last word."""
    case.rulings[allegation] = ruling._replace(view=case.rulings[allegation].view)
