"""Several judges side by side."""

import shlex

from srcaudit.display import count, printable
from srcaudit.reports.outline import Outline, Part, Piece, Table, Tone
from srcaudit.reports.outlines import gate
from srcaudit.stats.intervals import Estimate, Rate
from srcaudit.trust.results.ranking import RankedJudge, Ranking, Saw

_SAW: dict[Saw, str] = {
    "source": "the source",
    "reference": "a reference",
    "mixed": "varies",
    "unknown": "not recorded",
}
_HEADER = ("judge", "saw", "flags", "flags refuted", "alarms passed", "failures", "contrast", "gate")


def rate_cell(rate: Rate) -> str:
    """`8/20 40% (22-61)`."""
    if rate.value is None:
        return "-"
    return f"{rate.count:,}/{rate.total:,} {rate.value:.0%} ({rate.low * 100:.0f}-{rate.high * 100:.0f})"


def _points(estimate: Estimate | None) -> str:
    if estimate is None or estimate.low is None or estimate.high is None:
        return "-"
    return "{:+d} ({:+d} to {:+d})".format(*(round(x * 100) for x in (estimate.value, estimate.low, estimate.high)))


def _row(judge: RankedJudge) -> list[str]:
    rates = map(rate_cell, (judge.flags, judge.refuted, judge.alarms_passed, judge.failures))
    return [printable(judge.name), _SAW[judge.saw], *rates, _points(judge.contrast), judge.gate.decision]


def table(ranking: Ranking) -> Table:
    """A row for each judge, the best first."""
    faulty = "that the reviews fail" if ranking.faulty_by == "reviews" else "with an alarm"
    caption = (
        f"Brackets hold 95% intervals. Contrast is by how many percentage points a judge flags the outputs {faulty} "
        "more often than the others."
    )
    return Table("", _HEADER, list(map(_row, ranking.judges)), "l", caption, wide=True)


def obstacles(ranking: Ranking) -> list[str]:
    """The first reason against each judge that is not trusted. Judges with the same reason share a line."""
    names: dict[str, list[str]] = {}
    for judge in ranking.judges:
        if judge.gate.decision != "trusted":
            names.setdefault(judge.gate.reasons[0], []).append(printable(judge.name))
    return [f"{', '.join(sharing)}: {reason}" for reason, sharing in names.items()]


def disagreement_line(ranking: Ranking) -> str:
    """How often one judge flags what another passes."""
    return f"The judges disagree on {len(ranking.disagreements):,} of {count(ranking.outputs, 'output')}."


def next_step(ranking: Ranking) -> str:
    """What to do about the choice, or about the lack of one."""
    trusted = [judge for judge in ranking.judges if judge.gate.decision == "trusted"]
    if ranking.choice:
        return f"To audit or gate that judge alone, pass --metric {shlex.quote(printable(ranking.choice))}."
    if trusted:
        return "Take the cheapest of them, or add reviews to tell them apart."
    first = ranking.judges[0]
    remedy = gate.outline(first.gate).advice
    return f"No judge is trusted yet. For {printable(first.name)}, which ranks first: {remedy}".rstrip()


def outline(ranking: Ranking) -> Outline:
    """The advice, the table, and then each judge's gate."""
    blocks: list[Piece] = [table(ranking), disagreement_line(ranking)]
    for judge in ranking.judges:
        blocks.append(Part(judge.name, gate.outline(judge.gate)))
    decisions = {judge.gate.decision for judge in ranking.judges}
    tone: Tone = "good" if "trusted" in decisions else "unsure" if "inconclusive" in decisions else "bad"
    return Outline("gate", ranking.advice, blocks, ranking.signature, tone, next_step(ranking))
