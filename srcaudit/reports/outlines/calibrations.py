"""Several judges against the same reviews."""

from srcaudit.display import count, printable, share
from srcaudit.reports.agreement import KAPPA
from srcaudit.reports.outline import Outline, Part, Table
from srcaudit.reports.outlines import calibration
from srcaudit.reports.outlines.ranking import rate_cell
from srcaudit.trust.results.calibration import Calibrations


def table(result: Calibrations) -> Table:
    """A row for each judge, by agreement."""
    rows = []
    for name, own in sorted(result.judges.items(), key=lambda item: -(item[1].agreement or 0)):
        given = own.as_judged
        rates = (given.agreement, given.failure_recall, given.false_passes, given.false_fails, given.unjudged)
        rows.append([printable(name), *map(rate_cell, rates), "-" if own.kappa is None else f"{own.kappa:.2f}"])
    header = ["judge", "agreement", "failure recall", "false passes", "false fails", "unjudged", "kappa"]
    return Table("", header, rows, "l", f"Brackets hold 95% intervals. {KAPPA}", wide=True)


def headline(result: Calibrations) -> str:
    """Which judge agrees most with the reviews, if the intervals tell."""
    reviewed = max(own.reviewed for own in result.judges.values())
    lead = f"{count(len(result.judges), 'judge')} against {count(reviewed, 'review')}"
    rates = [(name, own.as_judged.agreement) for name, own in result.judges.items() if own.as_judged.agreement.total]
    if not rates:
        return f"{lead}: none has a vote on a reviewed record."
    (name, best), *others = sorted(rates, key=lambda pair: -(pair[1].value or 0))
    close = any(other.high >= best.low for _, other in others)
    doubt = ", but its interval overlaps another's" * close
    return f"{lead}: {name} agrees with them most, on {share(best.count, best.total)} records{doubt}."


def outline(result: Calibrations) -> Outline:
    """The table, and then each judge's calibration."""
    each = (Part(name, calibration.outline(own)) for name, own in result.judges.items())
    advice = "Run `srcaudit gate` on the same records to learn which of them may be used."
    return Outline("calibrate", headline(result), [table(result), *each], result.signature, advice=advice)
