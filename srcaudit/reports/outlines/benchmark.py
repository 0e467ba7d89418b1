"""A benchmark run."""

from collections.abc import Iterator, Sequence

from srcaudit.benchmark.results import Benchmark, Mistake, Row, Simulation
from srcaudit.display import count, printable, share, shorten
from srcaudit.reports.axes import share_axis
from srcaudit.reports.outline import Block, Intervals, Note, Outline, Table
from srcaudit.reports.outlines import gate
from srcaudit.reports.outlines.calibration import rate_interval
from srcaudit.reports.outlines.comparison import difference_axis, differences
from srcaudit.reports.planning import after_planning
from srcaudit.stats.intervals import Rate

_MISTAKES = 3
_LEGEND = (
    "Quality is the mean of the judge's scores other than hallucination, from 1 to 5. Refuted counts the flags with a "
    "charge that the source refutes. Checkable counts the mentions whose sentence cites exactly one document."
)
_FAULTS = {
    "digit": "changed digit",
    "scale": "changed scale",
    "quote": "changed quote",
    "tag": "tag of no document",
    "citation": "tag of another document",
}


def _share(rate: Rate) -> str:
    return share(rate.count, rate.total) if rate.total else "-"


def _brief(rate: Rate) -> str:
    return f"{rate.count:,}/{rate.total:,} ({rate.count / rate.total:.0%})" if rate.total else "-"


def _set_up(result: Benchmark) -> str:
    """What was run, in a few sentences."""
    queries = result.queries
    text = f"{result.data}: {count(queries.used, 'query', 'queries')} over {count(result.documents, 'document')}."
    if queries.incomplete:
        text += f" {queries.incomplete:,} of the {queries.listed:,} listed were left out for missing documents or text."
    return f"{text} Answers: {result.answers}. Judge: {result.judge}."


def _conclusion(result: Benchmark) -> str:
    """What the run showed of each judge, and of the audit."""
    sentences = []
    for view in dict.fromkeys(row.view for row in result.rows):
        rows = [row for row in result.rows if row.view == view]
        flags, refuted = sum(row.flagged.count for row in rows), sum(row.refuted.count for row in rows)
        judge = f"The {'simulated ' * (result.judge == 'simulated')}{view} judge"
        sentence = f"{judge} flagged {flags:,} of {count(sum(row.flagged.total for row in rows), 'answer')}"
        sentences.append(sentence + f"; the source refutes a charge in {refuted:,} of those" * bool(flags) + ".")
    if result.simulation:
        caught, stray = result.simulation.caught, result.simulation.false_alarms
        sentences.append(
            f"The audit caught {caught.count:,} of {count(caught.total, 'planted fault')}, with an alarm on "
            f"{stray.count:,} of {count(stray.total, 'untouched answer')}."
        )
    return " ".join(sentences)


def _cells(row: Row) -> list[str]:
    quality = "-" if row.quality is None else f"{row.quality:.2f}"
    rates = map(_brief, (row.flagged, row.refuted, row.resolved, row.checkable))
    return [printable(row.condition), row.view, quality, *rates, f"{row.miscited:,}" if row.resolved.count else "-"]


def _conditions(result: Benchmark) -> tuple[list[str], list[list[str]]]:
    """Quality, flags, refuted flags and checkability, for each condition and judge."""
    header = ["condition", "judge", "quality", "flagged", "refuted", "tags resolve", "checkable", "miscited"]
    return header, [_cells(row) for row in result.rows]


def _fault_table(simulation: Simulation) -> tuple[list[str], list[list[str]]]:
    """Recall and precision for each kind of fault."""
    rows = [[_FAULTS[fault.kind], _share(fault.recall), _share(fault.precision)] for fault in simulation.faults]
    return ["planted fault", "recall", "precision"], rows


def _judges(result: Benchmark) -> Iterator[Block]:
    rulings = [
        [trust.view, gate.headline(trust.gate), " ".join(trust.comparison.conclusions) if trust.comparison else ""]
        for trust in result.trust
    ]
    yield Table("Trust", ["judge", "gate", "compare"], rulings, "l")
    header, cells = _conditions(result)
    yield Table("Conditions", header, cells, "llr", _LEGEND)
    # The table of conditions has these figures, so where the plot cannot be drawn nothing stands for it.
    flags = [
        rate_interval(row.condition, f"{row.view} judge", row.flagged, "circle" if row.view == "blind" else "diamond")
        for condition in dict.fromkeys(row.condition for row in result.rows)
        for row in result.rows
        if row.condition == condition
    ]
    yield Intervals("Answers flagged, with 95% intervals", share_axis("share"), flags, table=Table("", [], []))
    compared = {trust.view: trust.comparison for trust in result.trust if trust.comparison}
    shared = difference_axis(*compared.values())
    for view, comparison in compared.items():
        yield differences(f"Differences under the {view} judge", comparison, shared)


def _mistakes(title: str, mistakes: Sequence[Mistake]) -> Table:
    rows = [[m.id, m.kind, shorten(m.text, 80), shorten(m.note, 200)] for m in mistakes]
    header = ["record", "kind", "text", "note"]
    return Table(f"{title} ({len(rows):,})", header, rows, "l", short=_MISTAKES, rest="--format html lists all")


def _simulation(simulation: Simulation) -> Iterator[Block]:
    header, cells = _fault_table(simulation)
    rows = [
        rate_interval("planted faults", "caught", simulation.caught),
        rate_interval("untouched answers", "with an alarm", simulation.false_alarms),
        rate_interval("flags on faulty answers", "overturned", simulation.overturned),
    ]
    totals = [f"{row.group.capitalize()} {row.label}: {row.text}." for row in rows]
    for (name, *_), fault in zip(cells, simulation.faults, strict=True):
        rows.append(rate_interval(name, header[1], fault.recall))
        rows.append(rate_interval(name, header[2], fault.precision, "diamond"))
    table = Table("", header, cells, caption=" ".join(totals))
    yield Intervals("The audit against planted faults, with 95% intervals", share_axis("share"), rows, table=table)
    yield _mistakes("Missed", simulation.misses)
    yield _mistakes("Alarms on untouched text", simulation.strays)


def _advice(result: Benchmark) -> str:
    if not result.rows:
        return after_planning(result.usage) if result.usage else "Choose data with complete queries."
    if result.judge == "simulated":
        return "A simulated judge tests only srcaudit. To test a real one, name it with --model or --judge-model."
    if trusted := [trust.view for trust in result.trust if trust.gate.decision == "trusted"]:
        return f"Compare the conditions by the {trusted[-1]} judge, which the gate trusts."
    return "The gate trusts neither judge on this run, so read its reasons before you compare the conditions."


def outline(result: Benchmark) -> Outline:
    """The conclusion, the set-up, the conditions under each judge, and how the audit did on planted faults."""
    shown, cost = _conclusion(result), result.usage.describe() if result.usage else ""
    blocks = [
        _set_up(result) if shown or cost else None,
        *map(Note, result.caveats),
        *_judges(result),
        *(_simulation(result.simulation) if result.simulation else ()),
        cost if shown else None,
    ]
    return Outline("bench", shown or cost or _set_up(result), blocks, result.signature, advice=_advice(result))
