"""What a clause of a rationale does."""

from typing import Literal

Stance = Literal["missing", "praise", "dispute", "omission", "correction", "retraction", "report", "unknown"]
NEUTRAL: tuple[Stance, ...] = ("report", "unknown")
"""The stances of clauses that neither accuse nor praise in words that are understood."""
Against = Literal["ground_truth", "reference"]
"""What a judge holds the output against, where that may be less than the source."""
