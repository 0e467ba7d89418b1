"""The style test: does the judge mark an output down for citing what it could not see?

The style test takes the outputs without an alarm, and counts each one's mentions that are in the source but not in what
the judge saw. It regresses the score, or else the flag, on log2(1 + that count), with a spline in the number of words
and a constant for each `judge.model`. The one-sided p-value comes from 9,999 sign flips. With 20 questions or more, the
records of one question flip together. A p-value between `--alpha` and 0.05 is inconclusive.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, pstdev
from typing import Literal

import numpy as np

from srcaudit.model.labels import polarity
from srcaudit.stats.regression import partial_effect, spline
from srcaudit.trust.facts import Facts
from srcaudit.trust.results.gate import StyleTest

_FEWEST = 20
"""The fewest outputs to test, and the fewest questions to treat as clusters."""


def _score_weights(voted: Sequence[Facts]) -> dict[str | None, float]:
    """Per model, the factor that makes high scores good and brings its scale to the common one; empty if unknown."""
    scored: dict[str | None, list[Facts]] = defaultdict(list)
    for r in voted:
        if r.score is None:
            return {}
        scored[r.model].append(r)
    signs = {model: polarity((r.score or 0, r.vote == "fail") for r in own) for model, own in scored.items()}
    if not all(signs.values()):
        return {}
    spreads = {model: pstdev(r.score or 0 for r in own) for model, own in scored.items()}
    common = fmean(spreads.values())
    return {model: signs[model] * common / spreads[model] for model in scored}


def style_test(results: Sequence[Facts], seed: int = 0) -> StyleTest | str:
    """Test the judged outputs that have a source and no alarm, or say why they cannot be tested."""
    voted = [r for r in results if r.vote in ("pass", "fail")]
    counted = [r for r in voted if r.verdict != "unchecked" and not r.alarm]
    rows = [r for r in counted if r.unseen_citations is not None]
    if len(counted) >= _FEWEST and not any(r.unseen_citations for r in rows):
        if len(rows) < len(counted):
            return "the records hold neither the judge's context nor a reference"
        return "no output cites anything that the judge could not see"
    if len(rows) < _FEWEST:
        return f"it needs {_FEWEST} judged outputs without an alarm and has {len(rows)}"
    weights = _score_weights(voted)
    outcome: Literal["score", "flag"] = "score" if weights else "flag"
    values = np.fromiter(((r.score or 0) * weights[r.model] if weights else r.vote == "pass" for r in rows), float)
    if (values == values[0]).all():
        return f"all {len(rows):,} outputs without an alarm have the same {outcome}"
    # Answers to one question share its reference and its quirks, so they count as one piece of evidence.
    clusters = [place if r.question is None else r.question for place, r in enumerate(rows)]
    effect = partial_effect(
        values,
        np.log2([1 + (r.unseen_citations or 0) for r in rows]),
        spline(np.log1p([r.words for r in rows]), min(6, len(rows) // _FEWEST)),
        [r.model for r in rows],
        clusters if len(set(clusters)) >= _FEWEST else range(len(rows)),
        seed,
    )
    if effect is None:
        return "outputs of one length cite equally much, so citations cannot be told from length"
    recorded = any(r.context_recorded for r in rows)
    return StyleTest(
        records=len(rows),
        outcome=outcome,
        counted="context" if recorded else "reference",
        effect=effect.slope,
        correlation=effect.correlation,
        p_value=effect.p_value,
    )
