"""Holding several judges of the same outputs against each other.

Counting each judge's errors would favour one that flags everything and gives no reasons. So judges are compared by
contrast, on which such a judge scores nothing.

A judge's contrast is how much more often it flags faulty outputs than others. To be named, it must lead by a paired
test at 5%. Reviews say what is faulty if ten fail and ten pass, and otherwise alarms do. A judge that a row lacks
counts as having failed there. `compare` needs one `--metric`, and `judge` and `plant` go by the first judge.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple

from srcaudit.display import shorten
from srcaudit.model.labels import Label, judge_label, review_label
from srcaudit.model.results import Gap, Result, Verdict
from srcaudit.planting.plant import CONTROL, FAULT
from srcaudit.stats.intervals import rate_of
from srcaudit.stats.proportions import difference, paired_contrast
from srcaudit.tracking.findings import in_gap
from srcaudit.trust.results.gate import Decision, Gate
from srcaudit.trust.results.ranking import RankedJudge, Ranking, Saw
from srcaudit.trust.wording import listed

_ORDER: tuple[Decision, ...] = ("trusted", "inconclusive", "untrusted")
_FEWEST = 10
"""The reviews that must fail, and that must pass, for reviews to say what is faulty."""
_MOST = 0.9
_ALPHA = 0.05


class _Vote(NamedTuple):
    label: Label
    verdict: Verdict
    refuted: bool
    saw_source: bool | None


def _saw_source(result: Result) -> bool | None:
    if result.judge_saw_source is not None:
        return result.judge_saw_source
    return False if any(charge.judge_view == "blind" for charge in result.charges) else None


def _saw(votes: Iterable[_Vote]) -> Saw:
    n = Counter(vote.saw_source for vote in votes)
    if not (known := n[True] + n[False]):
        return "unknown"
    return "source" if n[True] >= _MOST * known else "reference" if n[False] >= _MOST * known else "mixed"


def _counts_as_flag(vote: _Vote, faulty: bool) -> bool:
    return vote.label == "fail" and not (faulty and vote.verdict == "artifact")


class Votes:
    """Each judge's vote on each output, and what is known of the outputs, without their texts."""

    def __init__(self) -> None:
        self._votes: dict[str, dict[str, _Vote]] = defaultdict(dict)
        self._reviews: dict[str, bool] = {}
        self._alarms: dict[str, frozenset[str | None]] = {}
        """For each output with a source: its absent mentions, and None for any other fault."""

    def add(self, result: Result) -> None:
        """Take a result of a named judge. Planted copies are for the gate alone."""
        if result.judge_name is None or result.id.endswith((FAULT, CONTROL)):
            return
        refuted = any(charge.status == "refuted" for charge in result.charges)
        vote = _Vote(judge_label(result.judge), result.verdict, refuted, _saw_source(result))
        self._votes[result.judge_name][result.id] = vote
        if (review := review_label(result)) in ("pass", "fail"):
            self._reviews[result.id] = review == "fail"
        if result.has_source:
            self._alarms[result.id] = frozenset(None if m.misbound else m.text for m in result.alarms)

    def _judge(self, name: str, gate: Gate, alarms: Mapping[str, bool], faulty: Mapping[str, bool]) -> RankedJudge:
        votes = self._votes[name]
        voted = {key: vote for key, vote in votes.items() if vote.label in ("pass", "fail")}
        bad, good = (
            rate_of(_counts_as_flag(vote, side) for key, vote in voted.items() if faulty.get(key) is side)
            for side in (True, False)
        )
        return RankedJudge(
            name=name,
            saw=_saw(votes.values()),
            flags=rate_of(vote.label == "fail" for vote in voted.values()),
            refuted=rate_of(vote.refuted for key, vote in voted.items() if vote.label == "fail" and key in alarms),
            alarms_passed=rate_of(vote.label == "pass" for key, vote in voted.items() if alarms.get(key)),
            failures=rate_of(key not in voted for key in votes),
            contrast=difference(bad, good) if bad.total and good.total else None,
            gate=gate,
        )

    def _leads(self, first: str, second: str, faulty: Mapping[str, bool], judges: int) -> bool:
        """Whether one has the larger contrast beyond chance, allowing for its having been picked as the best."""
        sides: dict[bool, list[int]] = {True: [], False: []}
        for key, side in faulty.items():
            a, b = (self._votes[name].get(key) for name in (first, second))
            if a and b and {a.label, b.label} <= {"pass", "fail"}:
                sides[side].append(_counts_as_flag(a, side) - _counts_as_flag(b, side))
        lead, error = paired_contrast(sides[True], sides[False])
        return all(sides.values()) and lead > NormalDist().inv_cdf(1 - _ALPHA / judges) * error

    def _best(self, among: Sequence[RankedJudge], faulty: Mapping[str, bool]) -> str | None:
        names = [judge.name for judge in among]
        ahead = (a for a in names if all(self._leads(a, b, faulty, len(names)) for b in names if b != a))
        return next(ahead, None)

    def _advice(self, judges: Sequence[RankedJudge], faulty: Mapping[str, bool]) -> tuple[str | None, str]:
        trusted = [judge for judge in judges if judge.gate.decision == "trusted"]
        best = self._best(trusted or judges, faulty)
        name = shorten(best or "", 60)
        if len(trusted) == 1:
            return best, f"Use {name}: it is the only one of {len(judges)} judges that the gate trusts."
        if trusted and best:
            return best, f"Use {name}: of the {len(trusted)} trusted judges, it tells faulty outputs from others best."
        if trusted:
            names = listed(shorten(judge.name, 60) for judge in trusted)
            return None, f"The gate trusts {names}. The data cannot tell which of them is better."
        lead = "The data cannot tell which judge to use: the gate trusts none"
        if all(judge.gate.decision == "untrusted" for judge in judges):
            lead = f"Use none of these {len(judges)} judges as it stands: the gate distrusts each"
        rest = f"{name} tells faulty outputs from others best." if best else "None is ahead beyond chance."
        return None, f"{lead}. {rest}"

    def ranking(self, gates: Mapping[str, Gate], gaps: Sequence[Gap], signature: str) -> Ranking:
        """The judges in order, given the gate's decision on each. Absent mentions that `gaps` explain are no alarms."""
        alarms = {key: any(not (text and in_gap(text, gaps)) for text in own) for key, own in self._alarms.items()}
        reviews = Counter(self._reviews.values())
        faulty = self._reviews if min(reviews[True], reviews[False]) >= _FEWEST else alarms
        judges = sorted(
            (self._judge(name, gate, alarms, faulty) for name, gate in gates.items()),
            key=lambda j: (_ORDER.index(j.gate.decision), -j.contrast.value if j.contrast else 1, j.name),
        )
        labels: dict[str, set[Label]] = defaultdict(set)
        for votes in self._votes.values():
            for key, vote in votes.items():
                labels[key].add(vote.label)
        choice, advice = self._advice(judges, faulty)
        return Ranking(
            choice=choice,
            advice=advice,
            faulty_by="alarms" if faulty is alarms else "reviews",
            judges=tuple(judges),
            outputs=len(labels),
            disagreements=tuple(key for key, given in labels.items() if {"pass", "fail"} <= given),
            signature=signature,
        )
