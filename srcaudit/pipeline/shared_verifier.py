"""Asking a verifier once about an output that several judges have flagged."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import groupby
from typing import Any

from srcaudit.model.report_sources import SOURCE_LIMIT
from srcaudit.verifying.protocol import Accusation, Answer, Doubt, Inquiry, Metered, Verification, Verifier


def _statement(charge: Accusation) -> Accusation:
    """What the verifier is asked about, whoever's words the charge is in. A dispute is an objection of its own."""
    return (
        replace(charge, text="", item="", refuted=False, sighted=True)
        if charge.span and not charge.disputes
        else charge
    )


def _subject(inquiry: Inquiry) -> object:
    """An export may give each judge a source of its own."""
    return inquiry.id, inquiry.output, inquiry.source.searchable.everything(SOURCE_LIMIT)


def _merged(inquiries: Sequence[Inquiry]) -> Inquiry:
    charges: dict[Accusation, Accusation] = {}
    for charge in (charge for inquiry in inquiries for charge in inquiry.charges):
        first = charges.setdefault(_statement(charge), charge)
        charges[_statement(charge)] = replace(
            first, refuted=first.refuted and charge.refuted, sighted=first.sighted or charge.sighted
        )
    saw = {inquiry.judge_saw_source for inquiry in inquiries}
    return replace(
        inquiries[0],
        charges=tuple(charges.values()),
        rationale="\n\n".join(dict.fromkeys(filter(None, (inquiry.rationale for inquiry in inquiries)))),
        source=inquiries[0].source.shared_with([inquiry.source for inquiry in inquiries[1:]]),
        figures=tuple(dict.fromkeys(figure for inquiry in inquiries for figure in inquiry.figures)),
        flagged=any(inquiry.flagged for inquiry in inquiries),
        judge_saw_source=True if True in saw else None if None in saw else False,
    )


def _own_part(inquiry: Inquiry, asked: Inquiry, reply: Verification) -> Verification:
    """One judge's answers. A fault that only another judge charged is, to this one, a fault that nobody charged."""
    if reply.error is not None:
        return reply
    if len(reply.charges) != len(asked.charges):
        return Verification(error=f"it gave {len(reply.charges)} answers to {len(asked.charges)} charges")
    answered = {
        _statement(charge): (charge, answer) for charge, answer in zip(asked.charges, reply.charges, strict=True)
    }
    answers = []
    for charge in inquiry.charges:
        worded, answer = answered[_statement(charge)]
        # That another judge's words accuse nothing says nothing of this judge's.
        answers.append(Answer(answer="unsure") if answer.answer == "none" and worded.text != charge.text else answer)
    own, doubts = set(map(_statement, inquiry.charges)), []
    for statement, (charge, answer) in answered.items():
        if statement not in own and answer.answer in ("unsupported", "contradicted"):
            text = inquiry.output[charge.span.start : charge.span.end] if charge.span else charge.item or charge.text
            doubts.append(Doubt(text=text, answer="contradicted" if answer.answer == "contradicted" else "unsupported"))
    return replace(reply, charges=tuple(answers), other=(*reply.other, *doubts))


class _Shared:
    """A verifier that puts the inquiries about one output together. In all else it is the one that it wraps."""

    def __init__(self, verifier: Verifier) -> None:
        self._verifier, self.name = verifier, verifier.name

    def __getattr__(self, name: str) -> Any:
        return getattr(self._verifier, name)

    def verify(self, inquiries: Sequence[Inquiry]) -> Sequence[Verification]:
        groups = [list(group) for _, group in groupby(inquiries, _subject)]
        asked = [_merged(group) if group[1:] else group[0] for group in groups]
        replies = self._verifier.verify(asked)
        if len(replies) != len(asked):
            return []
        return [
            _own_part(inquiry, whole, reply) if group[1:] else reply
            for group, whole, reply in zip(groups, asked, replies, strict=True)
            for inquiry in group
        ]


class _SharedMetered(_Shared):
    """From Python 3.12, a protocol's members must stand in the class."""

    @property
    def usage(self) -> Any:
        return self.__getattr__("usage")

    def run(self) -> AbstractContextManager[None]:
        span: AbstractContextManager[None] = self.__getattr__("run")()
        return span


def shared(verifier: Verifier) -> Verifier:
    """The verifier for a run with several judges."""
    return (_SharedMetered if isinstance(verifier, Metered) else _Shared)(verifier)
