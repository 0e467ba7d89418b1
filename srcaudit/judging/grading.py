"""Grading one output by a rubric: the prompt, and what the reply amounts to.

`judge.scores` has each criterion's score, and `judge.score` the lowest. `judge.flagged` is null, and
`judge.insufficient` true, if nothing failed but the evidence did not suffice. `meta.judging.ratings` has all the
reasons.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from srcaudit.display import shorten
from srcaudit.judging.rubric import SCORES, Criterion, Rubric
from srcaudit.llm.chat import Prompt
from srcaudit.llm.client import Answer, Call, Client
from srcaudit.llm.fence import FENCE_RULE, fence
from srcaudit.llm.replies import choice_schema, object_schema, read_choice, read_reason, read_reply
from srcaudit.model.records import Judgement

Outcome = Literal["pass", "fail", "insufficient", "unjudged"]
_RULINGS: dict[str, tuple[Outcome, int | None]] = {
    "pass": ("pass", SCORES[-1]),
    "fail": ("fail", SCORES[0]),
    "insufficient evidence": ("insufficient", None),
}


@dataclass(frozen=True, kw_only=True)
class Rating:
    """The judge's word on one criterion. An outright pass scores 5 and a fail 1, so that all share one scale."""

    criterion: str
    outcome: Outcome
    score: int | None
    reason: str


@dataclass(frozen=True, kw_only=True)
class Grade:
    """The judge's word on one output."""

    ratings: tuple[Rating, ...] = ()
    error: str | None = None

    @classmethod
    def of(cls, answer: "Answer[Grade]") -> "Grade":
        """The answer's grade, or one that says why there is none."""
        return answer.value or cls(error=answer.error)

    @property
    def outcome(self) -> Outcome:
        """One failed criterion fails the output. Insufficient evidence is never a pass."""
        found = {rating.outcome for rating in self.ratings}
        ranked: tuple[Outcome, ...] = ("fail", "insufficient", "pass")
        return next((outcome for outcome in ranked if outcome in found), "unjudged")

    @property
    def score(self) -> int | None:
        """The lowest score, so that no criterion can make up for another."""
        scores = [rating.score for rating in self.ratings if rating.score is not None]
        return None if self.outcome == "insufficient" else min(scores, default=None)

    @property
    def reason(self) -> str:
        """The reasons of the criteria that settled the outcome."""
        return "\n".join(rating.reason for rating in self.ratings if rating.outcome == self.outcome)

    def judgement(self, model: str | None, fingerprint: Mapping[str, str]) -> Judgement:
        """The grade as a record's `judge`."""
        return Judgement(
            flagged={"pass": False, "fail": True}.get(self.outcome),
            score=self.score,
            rationale=self.reason,
            scores={rating.criterion: rating.score for rating in self.ratings if rating.score is not None},
            model=model,
            fingerprint=fingerprint,
            insufficient=self.outcome == "insufficient",
            error=self.error,
        )


class Grader:
    """Turns blocks of text into calls. `guide` tells the judge what the blocks are."""

    def __init__(self, client: Client, rubric: Rubric, guide: str, **versions: object) -> None:
        self._rubric = rubric
        self._frame = Prompt(system=_system(rubric, guide), user="", schema=_schema(rubric))
        # The prompt is hashed without the rubric, so that a fingerprint says which of the two has changed.
        bare = _system(Rubric(name="", criteria=()), guide)
        self.fingerprint = client.fingerprint(prompt=bare, rubric=asdict(replace(rubric, name="")), **versions)

    def prompt(self, blocks: Mapping[str, str]) -> Prompt:
        """The prompt for the output and for those other blocks that are not empty."""
        shown = {name: text for name, text in blocks.items() if text or name == "output"}
        # Asked again after the data, so that the last word is not the candidate's.
        return replace(self._frame, user=f"{fence(shown)}\n\n{_request(self._rubric)}")

    def call(self, task: str, id: str, blocks: Mapping[str, str]) -> Call[Grade]:
        """The call that grades the block `output`."""
        prompt = self.prompt(blocks)
        return Call(
            task=task,
            id=id,
            prompt=prompt,
            parse=lambda text: read_reply(text, prompt, self._read),
            fingerprint=self.fingerprint,
            subject={name: blocks.get(name, "") for name in ("question", "output", "reference")},
        )

    def _read(self, found: Mapping[str, Any]) -> Grade:
        criteria = self._rubric.criteria
        if len(criteria) == 1 and not isinstance(found.get(criteria[0].id), dict) and "reason" in found:
            found = {criteria[0].id: found}
        return Grade(ratings=tuple(_rating(criterion, found.get(criterion.id)) for criterion in criteria))


def _system(rubric: Rubric, guide: str) -> str:
    parts = [
        f"You grade the text in the block named output. {FENCE_RULE}",
        guide,
        rubric.instructions,
        "Grade each criterion by itself: a fault under one must not lower another.",
        *map(_describe, rubric.criteria),
        _request(rubric),
    ]
    return "\n\n".join(filter(None, parts))


def _request(rubric: Rubric) -> str:
    shape = ", ".join(
        f'{json.dumps(c.id, ensure_ascii=False)}: {{"reason": "...", "{"score" if c.threshold else "ruling"}": ...}}'
        for c in rubric.criteria
    )
    return f"Reply with one JSON object and nothing else, each reason before its grade:\n{{{shape}}}"


def _describe(criterion: Criterion) -> str:
    # The threshold is withheld: it is the user's line, and knowing it would draw scores towards it.
    scale = (
        "The score is a whole number from 1 (worst) to 5 (best), or null if the evidence does not suffice."
        if criterion.threshold
        else 'The ruling is "pass", "fail" or "insufficient evidence".'
    )
    levels = [f"{name}: {meaning}" for name, meaning in criterion.levels.items()]
    return "\n".join([f"Criterion {criterion.id}: {criterion.description}", scale, *levels])


def _schema(rubric: Rubric) -> dict[str, Any]:
    score = {"anyOf": [{"type": "integer", "enum": list(SCORES)}, {"type": "null"}]}
    scored = object_schema({"reason": {"type": "string"}, "score": score})
    return object_schema(
        {c.id: scored if c.threshold else choice_schema("ruling", [*_RULINGS]) for c in rubric.criteria}
    )


def _rating(criterion: Criterion, found: object) -> Rating:
    if not isinstance(found, dict):
        raise ValueError(f"it does not grade {criterion.id}")
    outcome: Outcome
    if criterion.threshold is None:
        outcome, score = _RULINGS[read_choice(found, "ruling", [*_RULINGS])]
    else:
        score = _score(criterion, found)
        outcome = "insufficient" if score is None else "pass" if score >= criterion.threshold else "fail"
    return Rating(criterion=criterion.id, outcome=outcome, score=score, reason=read_reason(found))


def _score(criterion: Criterion, found: Mapping[str, Any]) -> int | None:
    if "score" not in found:
        raise ValueError(f"it has no score for {criterion.id}")
    if found["score"] is None:
        return None
    written = str(found["score"]).strip().removesuffix(".0")
    if written not in map(str, SCORES):
        raise ValueError(f"the score for {criterion.id} is {shorten(written, 40)}, not a whole number from 1 to 5")
    return int(written)
