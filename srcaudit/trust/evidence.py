"""Positive evidence that a judge's flags follow the outputs.

A judge that always passes, always flags or tosses a coin breaks none of the gate's limits on a good batch. So trust
needs outputs that are known to be faulty, which the judge flags clearly more often than the others.

The share of flags among faulty outputs must exceed that among the others by `--min-contrast`, at p ≤ 0.001 in Fisher's
exact test. Long outputs hold more faults, so for alarms, reviews and a verifier the gap must also hold between outputs
of about the same length, and between those that cite about as much.

Only reviews and planted faults can fail a judge, when the gap's whole interval is under the limit. Reviews cannot if
the judge's vote picked them, and planted faults fail only a hallucination judge. At least half of the planted faults
must be flagged. The copies count in no other check, unless the gate gets no other records.

A verifier must uphold over 50% of the flags, with the whole interval. Unless it found fault with some pass, it must
uphold over 70%, and the judge must pass most outputs.
"""

import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from srcaudit.display import share
from srcaudit.stats.intervals import Rate, rate, rate_of
from srcaudit.stats.proportions import difference, fisher_greater, pooled_difference
from srcaudit.trust.facts import Facts
from srcaudit.trust.results.calibration import Calibration
from srcaudit.trust.results.gate import Basis, Check
from srcaudit.trust.wording import p_text, rate_text

_BEYOND_CHANCE = 0.001
"""A batch gets up to five tries at evidence, and a coin toss should win none of them in a hundred batches."""
_LEAST_CAUGHT = 0.5
_LEAST_UPHELD = 0.7
_MOST = 0.5
_STRATA = 4
_SETTLE = (
    "To settle it without labels, write copies with planted faults (`srcaudit plant FILE -o planted.jsonl`), have "
    "this judge grade them, and give the gate both files. Reviews of a random sample or a saved calibration also work."
)
_REPLACE = "Improve the rubric or choose another model; `srcaudit audit --show missed` lists what it overlooks."


class Lead(NamedTuple):
    """What one basis shows of the judge."""

    basis: Basis
    shows: Literal["follows", "unclear", "ignores"]
    finding: str


def _voted(results: Iterable[Facts]) -> list[Facts]:
    return [r for r in results if r.vote in ("pass", "fail")]


def _flagged(results: Iterable[Facts]) -> Rate:
    return rate_of(r.vote == "fail" for r in results)


def _short(gap: float, limit: float, lead: str) -> str:
    return f"{lead} gap is {gap * 100:.1f} percentage points, and the gate needs {limit * 100:g}."


def _weigh(basis: Basis, faulty: Rate, sound: Rate, words: tuple[str, str], limit: float, *, can_fail: bool) -> Lead:
    """Hold the share of flags among faulty outputs against that among the others."""
    if not faulty.total or not sound.total:
        return Lead(basis, "unclear", f"There are no judged {words[bool(faulty.total)]} to compare with.")
    gap, p_value = difference(faulty, sound), fisher_greater(faulty, sound)
    finding = (
        f"The judge flags {share(faulty.count, faulty.total)} {words[0]}, and {share(sound.count, sound.total)} "
        f"{words[1]} ({p_text(p_value)})."
    )
    if gap.value >= limit and p_value <= _BEYOND_CHANCE:
        return Lead(basis, "follows", finding)
    if gap.value > 0:
        finding += f" {_short(gap.value, limit, 'The')}" if gap.value < limit else " That may still be chance."
    return Lead(basis, "ignores" if can_fail and (gap.high or 0) < limit else "unclear", finding)


def _among_alike(faulty: Sequence[Facts], sound: Sequence[Facts], size: Callable[[Facts], int]) -> float | None:
    """The difference in flags between outputs of about the same size."""
    sizes = sorted(map(size, faulty))
    cuts = [sizes[len(sizes) * step // _STRATA] for step in range(_STRATA)]
    strata: dict[int, tuple[list[Facts], list[Facts]]] = defaultdict(lambda: ([], []))
    for side, results in enumerate((faulty, sound)):
        for result in results:
            strata[bisect.bisect(cuts, size(result))][side].append(result)
    return pooled_difference((_flagged(bad), _flagged(good)) for bad, good in strata.values())


def _compare(
    basis: Basis,
    labelled: Iterable[tuple[Facts, bool]],
    words: tuple[str, str],
    limit: float,
    *,
    can_fail: bool = False,
) -> Lead:
    """Longer outputs hold more faults, so a judge that only dislikes length or figures must not get the credit."""
    faulty, sound = list[Facts](), list[Facts]()
    for result, is_faulty in labelled:
        (faulty if is_faulty else sound).append(result)
    lead = _weigh(basis, _flagged(faulty), _flagged(sound), words, limit, can_fail=can_fail)
    sizes = {"are about as long": lambda r: r.characters, "cite about as much": lambda r: r.citations}
    for alike, size in sizes.items() if lead.shows == "follows" else ():
        if (gap := _among_alike(faulty, sound, size)) is not None and gap < limit:
            return Lead(basis, "unclear", f"{lead.finding} {_short(gap, limit, f'Between outputs that {alike}, the')}")
    return lead


def from_alarms(results: Sequence[Facts], limit: float) -> Lead:
    """Some alarms are false, so a judge that passes them is not failed for it here."""
    labelled = ((r, r.citation_alarm) for r in _voted(results) if r.verdict != "unchecked")
    words = "outputs with an alarm (a value that the source does not bear out)", "other outputs"
    return _compare("alarms", labelled, words, limit)


def from_planted(faults: Sequence[Facts], controls: Sequence[Facts], limit: float) -> Lead | None:
    """Copies with a planted fault against their untouched twins. The judge must catch at least half."""
    if not faults:
        return None
    caught, words = _flagged(_voted(faults)), ("copies with a planted fault", "untouched copies")
    blamed = all(r.judge_kind == "hallucination" for r in faults if r.judge_kind)
    lead = _weigh("planted", caught, _flagged(_voted(controls)), words, limit, can_fail=blamed)
    if caught.value is not None and caught.value < _LEAST_CAUGHT and lead.shows != "ignores":
        finding = f"{lead.finding} It must catch at least half."
        return Lead("planted", "ignores" if blamed and caught.high < _LEAST_CAUGHT else "unclear", finding)
    return lead


def from_reviews(results: Sequence[Facts], limit: float) -> Lead | None:
    """Reviews that were picked by the judge's vote, such as those of its flags alone, cannot fail it."""
    voted = _voted(results)
    reviewed = [r for r in voted if r.review in ("pass", "fail")]
    if not reviewed:
        return None
    picked = _flagged(reviewed)
    typical = picked.low <= (_flagged(voted).value or 0) <= picked.high
    labelled = ((r, r.review == "fail") for r in reviewed)
    words = "outputs that the reviews fail", "outputs that the reviews pass"
    return _compare("reviews", labelled, words, limit, can_fail=typical)


def from_verifier(results: Sequence[Facts], limit: float) -> Lead | None:
    """A verifier's findings against the flags.

    It looks harder at an accused output than at a passed one, so it must uphold most flags in any case. Where nothing
    shows that it read the passes, the judge must pass most outputs: on a bad enough batch, any flag is upheld.
    """
    voted = [r for r in _voted(results) if r.verdict != "unchecked"]
    verified = [r for r in voted if r.verified]
    if not verified:
        return None
    flags = [r for r in verified if r.vote == "fail"]
    upheld = rate_of(r.verdict == "confirmed" for r in flags)
    if len(flags) < len(verified) and upheld.low >= _MOST:
        labelled = ((r, r.verdict in ("confirmed", "missed") or r.unsupported) for r in voted)
        return _compare("verifier", labelled, ("outputs in which the verifier finds a fault", "other outputs"), limit)
    finding = f"The verifier upholds {rate_text(upheld)} of the flags that it read."
    if upheld.low >= _LEAST_UPHELD and (_flagged(voted).value or 0) < _MOST:
        return Lead("verifier", "follows", finding)
    needs = f"On flags alone, the gate needs over {_LEAST_UPHELD:.0%}, from a judge that passes most outputs."
    return Lead("verifier", "unclear", f"{finding} {needs}")


def from_calibration(saved: Calibration, limit: float) -> Lead:
    """What a calibration of this same judge found."""
    faulty, sound = (saved.as_judged.confusion.get(label, {}) for label in ("fail", "pass"))
    rates = [rate(row.get("fail", 0), row.get("fail", 0) + row.get("pass", 0)) for row in (faulty, sound)]
    words = "outputs that the calibration's reviews fail", "outputs that the calibration's reviews pass"
    return _weigh("calibration", rates[0], rates[1], words, limit, can_fail=False)


def evidence_check(leads: Sequence[Lead], limit: float) -> Check:
    """One basis that the flags follow is enough, unless they plainly ignore another."""
    said = {shows: " ".join(lead.finding for lead in leads if lead.shows == shows) for shows in ("ignores", "follows")}
    if said["ignores"]:
        finding = f"The judge does not tell faulty outputs from others well enough. {said['ignores']}"
        return Check(name="evidence", status="failed", finding=finding, remedy=_REPLACE, limit=limit)
    if said["follows"]:
        return Check(name="evidence", status="passed", finding=said["follows"], limit=limit)
    finding = " ".join(
        ["Nothing shows yet that the judge flags faulty outputs more than others.", *(lead.finding for lead in leads)]
    )
    planted = any(lead.basis == "planted" for lead in leads)
    remedy = "Have this judge grade more planted copies (`srcaudit plant --limit`), untouched ones included."
    return Check(
        name="evidence", status="inconclusive", finding=finding, remedy=remedy if planted else _SETTLE, limit=limit
    )
