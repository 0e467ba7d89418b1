"""From the model's odds and the statement's wording to an answer."""

import math
from typing import NamedTuple

from srcaudit.verifying.local.labels import Odds
from srcaudit.verifying.local.premises import Premise
from srcaudit.verifying.protocol import Stand

_SUREST = 8.0
"""Log-odds beyond this say no more, which keeps a bolder model than the default on the same scale."""
ENTAILED = Odds(_SUREST, -_SUREST)
"""The best that the model could say of a statement."""
NEUTRAL = Odds(-5.0, -5.0)
"""What it typically says of one that the premise neither bears out nor contradicts."""


def features(premise: Premise, odds: Odds) -> tuple[float, ...]:
    """A constant, the model's opinion, and two measures of how much of the wording stands in the source."""
    return 1.0, max(-_SUREST, min(odds.entailment, _SUREST)), premise.covered, math.log1p(premise.novel)


class DecisionRule(NamedTuple):
    """A logistic model of whether a statement is supported, and the thresholds on its confidence."""

    weights: tuple[float, ...]
    """In the order of `features`."""
    supported: float
    supported_if_blind: float
    """Less is needed against a judge who never saw the source, and says only that it found no support."""
    unsupported: float
    contradicted: float
    """The model's own log-odds of a contradiction from which it is believed, however alike the wording."""

    def confidence(self, premise: Premise, odds: Odds) -> float:
        """From 0 to 1."""
        total = sum(weight * value for weight, value in zip(self.weights, features(premise, odds), strict=True))
        return 1 / (1 + math.exp(-total))

    def answer(self, premise: Premise, odds: Odds | None, *, blind: bool) -> Stand:
        """The wording alone settles nothing: the model must lean the same way."""
        if odds is None or premise.beyond_model:
            return "unsure"
        confidence, against = self.confidence(premise, odds), odds.contradiction
        if odds.entailment > 0:
            enough = self.supported_if_blind if blind else self.supported
            return "supported" if confidence >= enough and not premise.denied else "unsure"
        if against is not None and against >= self.contradicted:
            return "contradicted"
        return "unsupported" if confidence < self.unsupported else "unsure"


FITTED = DecisionRule(
    weights=(-0.46, 0.25, 1.33, -0.46),
    supported=0.847,
    supported_if_blind=0.73,
    unsupported=0.07,
    contradicted=3.601,
)
"""For the default model. `scripts/bench local-verifier fit` prints these."""
