"""Figures as the sentences and tables of this package give them."""

from collections.abc import Iterable

from srcaudit.stats.intervals import Estimate, Rate
from srcaudit.trust.results.comparison import Difference


def rate_text(rate: Rate) -> str:
    """`8 of 20 (40.0%, interval 21.9% to 61.3%)`."""
    if rate.value is None:
        return "0 of 0"
    return f"{rate.count:,} of {rate.total:,} ({rate.value:.1%}, interval {rate.low:.1%} to {rate.high:.1%})"


def signed(value: float) -> str:
    """`+0.25`, and `0.00` for what rounds to nothing."""
    return f"{value:+.2f}" if round(value, 2) else "0.00"


def interval_text(estimate: Estimate | Difference) -> str:
    """`-0.10 to +0.25`, or a dash where there is no interval."""
    return (
        "-" if estimate.low is None or estimate.high is None else f"{signed(estimate.low)} to {signed(estimate.high)}"
    )


def p_text(p_value: float) -> str:
    """`p = 0.032`, `p < 0.001`."""
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def listed(words: Iterable[str]) -> str:
    """`a, b and c`."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
