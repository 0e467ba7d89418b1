"""An experiment's scores as a matrix, and which of its dimensions a blind judge would taint.

Without `judge.scores`, the one dimension is the score, or else the flag. A field such as `--by` is `meta.NAME`,
`question`, `id`, `judge.model` or `judge.fingerprint.KEY`. For the dimension behind the flag, srcaudit sees by itself
whether lower is better.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srcaudit.display import count, shorten
from srcaudit.errors import SrcauditError
from srcaudit.model.labels import judge_label, polarity
from srcaudit.model.records import Judgement
from srcaudit.model.results import Result
from srcaudit.stats.resampling import Floats
from srcaudit.trust.agreement import OVERALL

_OF_THE_SOURCE = re.compile("halluc|faithful|grounded|grounding|fabricat", re.IGNORECASE)
_PASSED = "passed"
_MOST = 100


@dataclass(frozen=True)
class Scores:
    """A row per record; a column per dimension, then the composite with and without the tainted. NaN is no score."""

    names: tuple[str, ...]
    tainted: tuple[str, ...]
    matrix: Floats
    notices: tuple[str, ...]

    @property
    def spread(self) -> float:
        """From the lowest score to the highest, on the dimension where that is furthest."""
        columns = (column[~np.isnan(column)] for column in self.matrix.T[: len(self.names)])
        return max((float(np.ptp(column)) for column in columns if column.size), default=0.0)


def _columns(judges: Sequence[Judgement]) -> dict[str, Floats]:
    names = dict.fromkeys(name for judge in judges for name in judge.scores)
    if len(names) > _MOST:
        cause = f"the judgements score {len(names):,} dimensions, and the limit is {_MOST}"
        raise SrcauditError(cause, remedy="Keep in `judge.scores` only those to compare.")
    columns = {name: np.array([judge.scores.get(name) for judge in judges], dtype=float) for name in names}
    overall = np.array([judge.score for judge in judges], dtype=float)
    scored = ~np.isnan(overall)
    repeated = any(np.array_equal(overall[scored], column[scored]) for column in columns.values())
    if scored.any() and not repeated and not any(map(_OF_THE_SOURCE.search, names)):
        columns.setdefault(OVERALL, overall)
    if not columns:
        passed = [{"pass": 1, "unjudged": None}.get(judge_label(judge), 0) for judge in judges]
        if all(value is None for value in passed):
            remedy = "Bring the judge's results in with --join or --map, or make them with `srcaudit judge`."
            raise SrcauditError(f"there is no score or flag in {count(len(judges), 'record')}", remedy=remedy)
        columns[_PASSED] = np.array(passed, dtype=float)
    return columns


def _with_flags(column: Floats, judges: Sequence[Judgement]) -> list[tuple[float, bool]]:
    both = zip(column.tolist(), judges, strict=True)
    return [(score, judge.flagged) for score, judge in both if score == score and judge.flagged is not None]


def _sets_the_flag(column: Floats, judges: Sequence[Judgement]) -> bool:
    scored = _with_flags(column, judges)
    flagged, passed = ([score for score, flag in scored if flag == side] for side in (True, False))
    return bool(flagged and passed) and (max(flagged) < min(passed) or min(flagged) > max(passed))


def _likely_tainted(columns: dict[str, Floats], judges: Sequence[Judgement]) -> list[str]:
    """Those named for the source; failing that, the one behind a hallucination judge's score or flag."""
    if named := [name for name in columns if _OF_THE_SOURCE.search(name)]:
        return named
    if any(judge.kind == "correctness" for judge in judges):
        return []
    overall = np.array([judge.score for judge in judges], dtype=float)
    same = [name for name, column in columns.items() if np.array_equal(column, overall, equal_nan=True)]
    return same or [name for name, column in columns.items() if name == _PASSED or _sets_the_flag(column, judges)]


def _check_named(option: str, names: Sequence[str], columns: dict[str, Floats]) -> None:
    for name in names:
        if name not in columns:
            choices = shorten(", ".join(columns), 300)
            raise SrcauditError(f"no judgement has the dimension '{name}'", option, f"Choose from: {choices}")


def score_matrix(results: Sequence[Result], tainted: Sequence[str], lower_is_better: Sequence[str]) -> Scores:
    """Gather the scores. In the composite, a dimension on which high is bad is mirrored within its range."""
    judges = [result.judge or Judgement() for result in results]
    columns = _columns(judges)
    _check_named("--tainted", tainted, columns)
    _check_named("--lower-is-better", lower_is_better, columns)
    tainted = list(dict.fromkeys(tainted)) or _likely_tainted(columns, judges)
    notices, upright = [], dict(columns)
    for name, column in columns.items():
        if name in lower_is_better or (_sets_the_flag(column, judges) and polarity(_with_flags(column, judges)) < 0):
            upright[name] = np.nanmin(column) + np.nanmax(column) - column
            notices.append(f"High scores on {name} are bad, so the composite counts it in reverse.")
    if not tainted:
        notices.append("No score seems to measure hallucination, so none is left out. Name one with --tainted.")
    tops = [top for column in columns.values() if (top := np.nanmax(np.abs(column)))]
    if tops and max(tops) >= 4 * min(tops):
        notices.append("The dimensions seem to have different scales, so the widest weighs most in the composite.")
    sound = [column for name, column in upright.items() if name not in tainted]
    whole = np.mean(list(upright.values()), axis=0)
    if lacking := int(np.isnan(whole).sum()):
        notices.append(f"The composite leaves out {count(lacking, 'record')} without a score on every dimension.")
    # Both composites cover the same records, so that they differ by the tainted dimensions alone.
    rest = np.where(np.isnan(whole), np.nan, np.mean(sound, axis=0) if sound else np.nan)
    return Scores(tuple(columns), tuple(tainted), np.column_stack([*columns.values(), whole, rest]), tuple(notices))
