"""Results from two amounts: their difference, the percent change, a share, a margin or a ratio."""

from collections.abc import Iterator

from srcaudit.lookup.derive.records.figure import Figure
from srcaudit.lookup.derive.records.operands import Operand, Result, alike


def compared(figure: Figure, one: Operand, other: Operand, *, ordered: bool) -> Iterator[Result]:
    """How far one amount is from another. If they are `ordered`, a rise is of the first over the second."""
    gap = one.value - other.value
    if not (figure.announces("difference") and alike(one, other) and gap) or (ordered and gap * figure.direction < 0):
        return
    parts = (one, other) if gap > 0 else (other, one)
    yield Result(abs(gap), one.unit or other.unit, "{} − {}", parts, scalable=True)
    if figure.unit == "%" and "point" not in figure.nouns and not figure.announces("margin"):
        for new, old in ((one, other), (other, one))[: 2 - ordered]:
            if old.value and (new.value - old.value) * figure.direction >= 0:
                yield Result(abs(gap / old.value), "%", "({0} − {1}) / {1}", (new, old))


def ratios(figure: Figure, one: Operand, other: Operand) -> Iterator[Result]:
    """One amount as a share, a margin or a multiple of the other."""
    if not one.value or not other.value or "%" in (one.unit, other.unit):
        return
    small, large = sorted((one, other), key=lambda amount: abs(amount.value))
    if figure.unit != "%":
        for a, b in ((large, small), (small, large)) if figure.announces("ratio", "mean") else ():
            yield Result(abs(a.value / b.value), None if a.unit == b.unit else a.unit, "{} / {}", (a, b))
    elif alike(one, other) and (figure.announces("margin") or not figure.direction):
        yield Result(abs(small.value / large.value), "%", "{} / {}", (small, large))
        if figure.announces("margin"):
            yield Result(1 - abs(small.value / large.value), "%", "({0} − {1}) / {0}", (large, small))
