"""The share of a batch that fails, estimated from the reviews of some of it.

The rate by reviews is estimated for each vote and verdict, and the parts are added up. So it does no harm to review
more records of one verdict.
"""

from collections import Counter

from srcaudit.model.results import Result, ReviewedRate
from srcaudit.stats.intervals import Estimate, Rate, rate, stratified_rate

_TOO_UNLIKELY = 0.01


class ReviewTally:
    """Reviews by the judge's vote and the verdict. Reviewing more of one such group than of another biases nothing."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[tuple[bool | None, str], bool | None]] = Counter()

    def add(self, result: Result) -> None:
        """Count one result."""
        judge, review = result.judge, result.review
        failed = review.flagged if review and not review.insufficient else None
        self._counts[(judge.flagged if judge else None, result.verdict), failed] += 1

    def merge(self, other: "ReviewTally") -> None:
        """Add the counts of another batch."""
        self._counts.update(other._counts)

    def _groups(self) -> list[tuple[int, Rate]]:
        n = self._counts
        samples = {g: rate(n[g, True], n[g, True] + n[g, False]) for g in sorted({g for g, _ in n}, key=repr)}
        return [(sample.total + n[group, None], sample) for group, sample in samples.items()]

    def sample(self) -> Rate:
        """The share of the reviews that fail their output."""
        samples = [sample for _, sample in self._groups()]
        return rate(sum(sample.count for sample in samples), sum(sample.total for sample in samples))

    def estimate(self) -> Estimate | None:
        """The share of all records that fail, if there is a review."""
        return stratified_rate(self._groups())

    def summary(self) -> ReviewedRate | None:
        """The estimate, unless the reviews skip a group that a random sample would hardly have missed."""
        if (estimate := self.estimate()) is None:
            return None
        sample, records = self.sample(), self._counts.total()
        skipped = max((size for size, reviewed in self._groups() if not reviewed.total), default=0)
        if (1 - skipped / records) ** sample.total < _TOO_UNLIKELY:
            return ReviewedRate(reviews=sample.total, failed=sample.count)
        return ReviewedRate(reviews=sample.total, failed=sample.count, **vars(estimate))
