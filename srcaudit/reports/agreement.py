"""What every format says of a calibration: its answer, what to do, and what its terms mean."""

from srcaudit.display import count, share
from srcaudit.stats.intervals import Rate
from srcaudit.trust.results.calibration import Calibration, PairwiseCalibration

KAPPA = "Kappa is agreement beyond chance: 0 is what guessing gets, and 1 is full agreement."
ALPHA = "Alpha is their agreement beyond chance, from 0 for guessing to 1."
_COIN = 0.5
_VAGUE = 0.3
"""The width of an interval beyond which its rate says little."""


def is_vague(rate: Rate) -> bool:
    """Whether the interval is too wide for the rate to say much."""
    return rate.high - rate.low > _VAGUE


def _share(rate: Rate) -> str:
    return share(rate.count, rate.total)


def _measured(result: Calibration | PairwiseCalibration) -> str:
    if isinstance(result, PairwiseCalibration):
        if not result.rates["accuracy"].total:
            return f"Nothing was measured: none of the {count(result.pairs, 'pair')} has both a vote and a review."
        sentence = f"On {count(result.pairs, 'pair')}, the judge is right in {_share(result.rates['accuracy'])} votes"
        twice = result.rates["order_agreement"]
        return sentence + (
            f" and keeps its choice for {_share(twice)} when the order is swapped." if twice.total else "."
        )
    figures = result.as_judged
    if not figures.agreement.total:
        return (
            f"Nothing was measured: none of the {count(result.records, 'record')} has both a vote and a review's flag."
        )
    sentence = f"The judge agrees with the reviews on {_share(figures.agreement)} records"
    if not figures.failure_recall.total:
        return f"{sentence}. The reviews fail none, so nothing shows what it would catch."
    return f"{sentence} and catches {_share(figures.failure_recall)} failures."


def headline(result: Calibration | PairwiseCalibration) -> str:
    """The limits that are not met, and then the agreement."""
    unmet = [requirement.rule for requirement in result.requirements if not requirement.met]
    return f"Not met: {', '.join(unmet)}. " * bool(unmet) + _measured(result)


def _may_be_guessing(result: Calibration | PairwiseCalibration) -> bool:
    if isinstance(result, PairwiseCalibration):
        return result.rates["accuracy"].low <= _COIN
    caught, false = result.as_judged.failure_recall, result.as_judged.false_fails
    return not is_vague(false) and caught.low <= false.high


def advice(result: Calibration | PairwiseCalibration) -> str:
    """What to do about the headline."""
    if isinstance(result, PairwiseCalibration):
        if not result.rates["accuracy"].total:
            return "Give the pairs a `winner` and a `review_winner`."
        rates = {"its accuracy": result.rates["accuracy"]}
    elif not result.as_judged.agreement.total and result.unjudged:
        return "Give the judge's scores a --flag-if, or find out with `srcaudit audit --show unjudged` why it failed."
    elif not result.as_judged.agreement.total:
        return "To measure agreement, give reviews a `review.flagged`, and scores a --flag-if."
    elif not result.as_judged.failure_recall.total:
        return "Add reviews of faulty outputs, so that there is something to catch."
    else:
        rates = {"its agreement": result.as_judged.agreement, "what it catches": result.as_judged.failure_recall}
    for name, rate in rates.items():
        if rate.total and is_vague(rate):
            return f"Review more before you decide: {name} could be anywhere from {rate.low:.0%} to {rate.high:.0%}."
    if _may_be_guessing(result):
        return "Do not rely on this judge: nothing shows that it does better than guessing."
    if isinstance(result, Calibration) and result.disagreements:
        return "Read the disagreements: each is a mistake of the judge or of the review."
    if not all(requirement.met for requirement in result.requirements):
        return "Mend the judge, and measure it again."
    if result.requirements:
        return "Measure the judge again when its model or prompt changes."
    return "Hold the judge to these figures with --require."
