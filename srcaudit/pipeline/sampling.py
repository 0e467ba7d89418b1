"""Drawing records within each verdict, and the whole batch's hallucination rate from what a verifier says of them."""

import hashlib
import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from srcaudit.files.serial import dumps
from srcaudit.model.records import Record
from srcaudit.model.results import VERDICTS, Result
from srcaudit.model.verification import VerifiedRate
from srcaudit.stats.intervals import Estimate, rate, stratified_rate
from srcaudit.verifying.questioning import Finding

_SETTLED: tuple[Finding, ...] = ("fault", "alarm", "sound")
_FINDINGS: tuple[Finding, ...] = ("fault", "alarm", "unsettled", "sound")
_STRATA = ("confirmed", "missed", "unjudged, with an alarm", "undecided", "suspect", "artifact", *VERDICTS)
"""In both, an output of several judges counts under the first that any of them gives it."""

Group = TypeVar("Group", bound=Hashable)


class Drawn(NamedTuple):
    """An output of the sample, with a record for each of its judges."""

    ticket: int
    position: int
    stratum: str
    records: tuple[Record, ...]


def _stratum(result: Result) -> str:
    return "unjudged, with an alarm" if result.verdict == "unjudged" and result.alarms else result.verdict


def joint_finding(findings: Iterable[Finding]) -> Finding:
    """What is known of an output, from what was found under each of its judges."""
    return min(findings, key=_FINDINGS.index)


def allocate(sizes: Mapping[Group, int], total: int) -> Counter[Group]:
    """Share a sample out in proportion, and with one for each stratum first (Huntington and Hill's method)."""
    taken: Counter[Group] = Counter()

    def claim(group: Group) -> tuple[float, int]:
        return sizes[group] / math.sqrt(taken[group] * (taken[group] + 1)) if taken[group] else math.inf, sizes[group]

    for _ in range(min(total, sum(sizes.values()))):
        taken[max((group for group in sizes if taken[group] < sizes[group]), key=claim)] += 1
    return taken


class Sample:
    """Watches a stream of results, and keeps only the records that may yet be drawn.

    A record's ticket is a hash of the seed and the record. So the order of the input does not matter, and a larger
    sample holds a smaller one, whose replies are in the log.
    """

    def __init__(self, size: int, seed: int) -> None:
        self._size, self._seed = size, seed
        self._sizes: Counter[str] = Counter()
        self._best: dict[str, list[Drawn]] = defaultdict(list)

    def add(self, position: int, *judged: tuple[Record, Result]) -> None:
        """Take one output, as each of its judges has it. One without a source cannot be verified, and is left out."""
        if not (strata := [_stratum(result) for _, result in judged if result.has_source]):
            return
        stratum, records = min(strata, key=_STRATA.index), tuple(record for record, _ in judged)
        hashed = hashlib.sha256(dumps([self._seed, records[0].id, records[0].output]))
        ticket = int.from_bytes(hashed.digest()[:8], "big")
        self._sizes[stratum] += 1
        best = self._best[stratum]
        (heapq.heappush if len(best) < self._size else heapq.heappushpop)(
            best, Drawn(ticket, position, stratum, records)
        )

    def drawn(self) -> list[Drawn]:
        """The sample, in input order."""
        shares = allocate(dict(sorted(self._sizes.items())), self._size)
        chosen = (one for stratum, share in shares.items() for one in heapq.nlargest(share, self._best[stratum]))
        return sorted(chosen, key=lambda one: one.position)

    def rate(self, findings: Iterable[tuple[str, Finding]]) -> VerifiedRate:
        """From each drawn record's stratum, and what was found in it.

        The interval allows for either outcome of an unsettled record, and for a false alarm if only the rules object.
        """
        n, sizes = Counter(findings), sorted(self._sizes.items())

        def estimate(faulty: Sequence[Finding], among: Sequence[Finding]) -> Estimate | None:
            return stratified_rate(
                (size, rate(sum(n[stratum, f] for f in faulty), sum(n[stratum, f] for f in among)))
                for stratum, size in sizes
            )

        likeliest = estimate(["fault", "alarm"], _SETTLED)
        least = estimate(["fault"], [*_SETTLED, "unsettled"])
        most = estimate(["fault", "alarm", "unsettled"], [*_SETTLED, "unsettled"])
        low, high = (least.low or 0.0, most.high or 0.0) if least and most else (0.0, 1.0)
        return VerifiedRate(
            records=self._sizes.total(),
            sampled=n.total(),
            faulty=sum(n[stratum, "fault"] + n[stratum, "alarm"] for stratum, _ in sizes),
            unsettled=sum(n[stratum, "unsettled"] for stratum, _ in sizes),
            seed=self._seed,
            value=min(max(likeliest.value, low), high) if likeliest else None,
            low=low,
            high=high,
        )
