"""Whether to keep a rule, by Thompson sampling on its firings' labels.

A reward is drawn from Beta(1 + helpful, 1 + no-op + 2 * harmful), and the rule is kept if it exceeds `--keep-above`. So
a rule with few labels is kept on some seeds, which lets it collect more. `P(keep)` is the share of those seeds.
"""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from srcaudit.stats.intervals import Rate, rate

HARM_WEIGHT = 2
"""A harmful firing counts as this many that earned nothing."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What the labels say of one rule."""

    labels: Mapping[str, int]
    precision: Rate
    """Helpful firings among the labelled ones."""
    draw: float
    """One draw from the posterior of the rule's reward."""
    action: Literal["keep", "suppress"]
    keep_probability: float
    """The share of all seeds that would keep the rule."""


def decide(rule: str, labels: Mapping[str, int], keep_above: float, seed: int) -> Decision:
    """Keep the rule if a draw from Beta(1 + helpful, 1 + no-op + 2 harmful) exceeds `keep_above`."""
    wins, losses = 1 + labels["helpful"], 1 + labels["no-op"] + HARM_WEIGHT * labels["harmful"]
    # Seeded for each rule, so that adding a rule changes no other's draw.
    draw = random.Random(f"{seed}:{rule}").betavariate(wins, losses)
    return Decision(
        labels=labels,
        precision=rate(labels["helpful"], sum(labels.values())),
        draw=draw,
        action="keep" if draw > keep_above else "suppress",
        keep_probability=_beta_above(wins, losses, keep_above),
    )


def _beta_above(a: int, b: int, x: float) -> float:
    """P(Beta(a, b) > x), which for whole a and b is P(Binomial(a + b - 1, x) < a)."""
    n = a + b - 1
    logs = (
        math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) + k * math.log(x) + (n - k) * math.log1p(-x)
        for k in range(a)
    )
    return min(1.0, math.fsum(map(math.exp, logs)))
