"""How often srcaudit was right."""

from srcaudit.display import count, share
from srcaudit.reports.agreement import is_vague
from srcaudit.reports.outline import Note, Outline, Table
from srcaudit.trust.results.precision import Checked, Precision

_NAMES = 10


def _row(name: str, checked: Checked) -> list[str]:
    right = checked.right
    figures = [share(right.count, right.total), f"{right.low:.1%} to {right.high:.1%}"] if right.total else ["-", "-"]
    return [name, f"{checked.outputs:,}", *figures, f"{checked.unsure:,}"]


def _headline(result: Precision, sorts: dict[str, Checked]) -> str:
    parts = [f"{share(c.right.count, c.right.total)} {name}" for name, c in sorts.items() if c.right.total]
    if parts:
        return f"By your reviews, srcaudit is right on {' and on '.join(parts)}."
    return f"Drew {count(len(result.drawn), 'output')} to review." if result.drawn else "No review is a pass or a fail."


def _advice(result: Precision) -> str:
    measured = [checked for checked in (result.alarms, result.artifacts) if checked.right.total]
    if result.drawn or not measured:
        return "Pass or fail each output of the sample, and bring the reviews in with --join."
    if any(is_vague(c.right) and c.right.total + c.unsure < c.outputs for c in measured):
        return "The intervals are wide: pass --sample beside --join to draw more."
    if any(checked.wrong for checked in measured):
        return "Read the outputs on which it was wrong before you act on such findings unread."
    return "Measure again when your outputs or your judge change."


def _wrong(name: str, checked: Checked) -> Table:
    rows = [[record] for record in checked.wrong]
    return Table(f"Wrong {name} ({len(rows):,})", ["record"], rows, "l", short=_NAMES, rest="--format html lists all")


def outline(result: Precision) -> Outline:
    """Each sort's precision with its interval, and the outputs on which srcaudit was wrong."""
    sorts = {"alarms": result.alarms, "artifacts": result.artifacts}
    biased = " and ".join(name for name, checked in sorts.items() if not checked.random)
    caption = (
        "An alarm counts as right if the review fails its output, and an artifact only if the review passes it. "
        "That is strict: an artifact says that the judge's grounds are false, and not that the output is right."
    )
    doubt = (
        f"The reviewed {biased} are not the first that this seed draws. The figures hold only if they were picked at "
        "random, and not for being easy or doubtful."
    )
    rows = [_row(name, checked) for name, checked in sorts.items()]
    blocks = [
        Table("", ["finding", "outputs", "right", "95% interval", "unsure"], rows, caption=caption),
        Note(doubt) if biased else None,
        *(_wrong(name, checked) for name, checked in sorts.items()),
    ]
    return Outline("precision", _headline(result, sorts), blocks, result.signature, advice=_advice(result))
