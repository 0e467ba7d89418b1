"""The axes of plots."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_TICKS = 5


@dataclass(frozen=True)
class Axis:
    """A range of values, with labelled ticks."""

    title: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    def at(self, value: float) -> float:
        """How far along the axis a value stands, in percent."""
        return round(100 * (value / 2 - self.low / 2) / (self.high / 2 - self.low / 2), 2)


def axis(title: str, values: Iterable[float | None], *, whole: bool = False, margin: float = 0.05) -> Axis:
    """An axis that holds the values, with round ticks; with `whole`, at whole numbers only."""
    known = [value for value in values if value is not None] or [0.0]
    low, high = min(known), max(known)
    if math.isclose(low, high, abs_tol=1e-12):
        spread = max(1.0, abs(low) / 10)
        low, high = low - spread, high + spread
    rough = high / _TICKS - low / _TICKS
    unit = 10.0 ** math.floor(math.log10(rough))
    step = max(next(unit * n for n in (1, 2, 5, 10, 20) if unit * n >= rough * 0.8), float(whole))
    low, high = low - rough * _TICKS * margin, high + rough * _TICKS * margin
    ticks = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return Axis(title, low, high, tuple((tick, f"{tick:,.6g}") for tick in ticks))


def share_axis(title: str) -> Axis:
    """An axis from 0% to 100%."""
    return Axis(title, -0.04, 1.04, tuple((n / 4, f"{n / 4:.0%}") for n in range(5)))
