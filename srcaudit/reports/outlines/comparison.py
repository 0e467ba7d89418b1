"""An experiment, with and without the tainted dimensions."""

from collections.abc import Iterator, Sequence

from srcaudit.display import count, shorten
from srcaudit.reports.axes import Axis, axis
from srcaudit.reports.outline import Block, Interval, Intervals, Note, Outline, Shape, Table
from srcaudit.reports.short_names import short_names
from srcaudit.trust.results.comparison import Comparison, Condition, Difference, Effect
from srcaudit.trust.wording import interval_text, listed, p_text, signed

_NAME = 24
_HOLM = "The p-values are raised by Holm's method, which allows for making several comparisons."


def _names(result: Comparison) -> dict[str, str]:
    return short_names((condition.name for condition in result.conditions), _NAME)


def _composites(result: Comparison) -> list[tuple[str, str, Shape]]:
    """The label, field and mark of each composite that the dimensions allow."""
    if not 0 < len(result.tainted) < len(result.dimensions):
        return [("composite" if len(result.dimensions) != 1 else result.dimensions[0], "with_tainted", "circle")]
    tainted = shorten(listed(result.tainted), _NAME)
    return [(f"with {tainted}", "with_tainted", "circle"), (f"without {tainted}", "without_tainted", "diamond")]


def _rows(result: Comparison, effect: Effect) -> Iterator[Interval]:
    names = _names(result)
    group = f"{names[effect.condition]} − {names[effect.baseline]}"
    group += f": {effect.outcome}" if effect.outcome != "none" and result.tainted else ""
    measures: list[tuple[str, Difference | None, Shape]] = [
        (label, getattr(effect, field), shape) for label, field, shape in _composites(result)
    ]
    for label, d, shape in measures:
        if d is None:
            yield Interval(group, label, "not measured", None, shape=shape)
        else:
            text = f"{signed(d.value)} ({interval_text(d)}), {p_text(d.p_adjusted)}" + " *" * d.significant
            yield Interval(group, label, text, d.value, d.low, d.high, shape)


def _means(result: Comparison, conditions: list[Condition], suffix: str) -> Table:
    def row(name: str, values: Iterator[float | None]) -> list[str]:
        return [name, *("-" if value is None else f"{value:.2f}" for value in values)]

    rows = [["records", *(f"{c.records:,}" for c in conditions)]]
    for name in result.dimensions:
        rows.append(row(name + " (tainted)" * (name in result.tainted), (c.dimensions.get(name) for c in conditions)))
    for label, field, _ in _composites(result) if len(result.dimensions) > 1 else ():
        rows.append(row(f"composite {label.removeprefix('composite')}", (getattr(c, field) for c in conditions)))
    rows.append(row("citations per output", (c.citations for c in conditions)))
    for label, field in (("flagged", "flagged"), ("flags with a refuted charge", "refuted")):
        rates = [getattr(c, field) for c in conditions]
        if any(rate.total for rate in rates):
            rows.append([label, *(f"{rate.count:,} of {rate.total:,}" for rate in rates)])
    names = _names(result)
    return Table(f"Means{suffix}", ["", *(names[c.name] for c in conditions)], rows)


def _without(result: Comparison) -> str | None:
    """The title of the second composite, if there is one."""
    if not 0 < len(result.tainted) < len(result.dimensions):
        return None
    return f"without {shorten(result.tainted[0], _NAME) if len(result.tainted) == 1 else 'the tainted'}"


def _difference(difference: Difference | None) -> list[str]:
    if difference is None:
        return ["-"] * 3
    p_value = "<0.001" if difference.p_adjusted < 0.001 else f"{difference.p_adjusted:.3f}"
    return [signed(difference.value), interval_text(difference), p_value]


def _effects(result: Comparison, effects: Sequence[Effect]) -> Table:
    without, names, rows = (
        _without(result),
        _names(result),
        [],
    )
    for effect in effects:
        title = f"{names[effect.condition]} - {names[effect.baseline]}"
        measures = {"composite" if len(result.dimensions) > 1 else result.dimensions[0]: effect.with_tainted}
        measures |= {without: effect.without_tainted} if without else {}
        outcome = "" if effect.outcome == "none" or not result.tainted else effect.outcome
        for name, d in measures.items():
            tally = f"{d.wins}/{d.ties}/{d.losses}" if d and result.pair_on else ""
            rows.append([title, name, *_difference(d), tally, outcome])
            title = outcome = ""
    header = ["", "", "change", "95% interval", "adjusted p", "up/tied/down" if result.pair_on else "", ""]
    return Table("", header, rows, "llrrrrl", _HOLM)


def difference_axis(*results: Comparison) -> Axis:
    """One axis for all the differences, so that their plots can be compared."""
    rows = [row for result in results for effect in result.effects for row in _rows(result, effect)]
    return axis("change in score", [0, *(end for row in rows for end in (row.value, row.low, row.high))])


def differences(title: str, result: Comparison, shared: Axis, level: str | None = None) -> Intervals:
    """Each effect with and without the tainted dimensions, overall or at one value of `within`."""
    effects = [effect for effect in result.effects if effect.within == level]
    rows = [row for effect in effects for row in _rows(result, effect)]
    caption = f"Lines are 95% intervals, and * marks p ≤ {result.alpha:g}. {_HOLM}"
    return Intervals(title, shared, rows, caption, 0, _effects(result, effects))


def _level(result: Comparison, level: str | None, shared: Axis) -> Iterator[Block]:
    levels = short_names((c.within for c in result.conditions if c.within is not None), _NAME)
    suffix = "" if level is None else f", where {result.within} is {levels[level]}"
    effects = [effect for effect in result.effects if effect.within == level]
    yield differences(f"Differences{suffix}", result, shared, level)
    yield _means(result, [c for c in result.conditions if c.within == level], suffix)
    alone = [
        [f"{e.condition} − {e.baseline}", name, signed(d.value), interval_text(d), p_text(d.p_adjusted)]
        for e in effects
        for name, d in e.dimensions.items()
        if d.significant and len(result.dimensions) > 1
    ]
    yield Table(
        f"Dimensions that differ{suffix}", ["", "dimension", "change", "95% interval", "adjusted p"], alone, "llr"
    )


def _design_line(result: Comparison) -> str:
    """What was compared, and what is called tainted."""
    line = f"{count(result.records, 'record')} by {result.by}{f', paired on {result.pair_on}' * bool(result.pair_on)}."
    if len(result.dimensions) > 1:
        line += " The composite is the mean of a record's scores."
    if result.tainted:
        line += f" Scores that a blind judge would distort are marked as tainted: {listed(result.tainted)}."
    return line


def _answer(result: Comparison) -> tuple[str, str, list[str]]:
    """The headline, what to do about it, and the other conclusions."""
    *rest, last = result.conclusions or ("Nothing was compared.",)
    if last.startswith(("Too few", "Inconclusive")):
        return last, "Add records before you conclude that the conditions differ, or that they are alike.", rest
    if last.startswith("No effect"):
        return last, "Choose between the conditions on other grounds, such as cost.", rest
    if rest and rest[-1].startswith("The gate"):
        return last, rest[-1], rest[:-1]
    # Where no effect can be tested without the tainted scores, the conclusions end on what to do.
    if rest and last.startswith("The gate"):
        return rest[0], last, rest[1:]
    return last, "Report each effect with its interval, which shows how large it may be.", rest


def outline(result: Comparison) -> Outline:
    """The conclusions, then the differences and means, overall and for each value of `within`."""
    shared, (headline, advice, rest) = difference_axis(result), _answer(result)
    levels = dict.fromkeys(condition.within for condition in result.conditions)
    figures = (block for level in levels for block in _level(result, level, shared))
    blocks = [*rest, _design_line(result), *map(Note, result.notices), *figures]
    return Outline("compare", headline, blocks, result.signature, advice=advice)
