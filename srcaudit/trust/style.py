"""The style test: does the judge mark an output down for citing what it could not see?"""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, pstdev
from typing import Literal

import numpy as np

from srcaudit.model.records import Judgement
from srcaudit.model.results import Result
from srcaudit.stats.regression import partial_effect, spline
from srcaudit.trust.citations import unseen_citations
from srcaudit.trust.labels import judge_label, polarity
from srcaudit.trust.results.gate import StyleTest

_FEWEST = 20
"""The fewest outputs to test, and the fewest questions to treat as clusters."""
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\s{_UNSPACED}]+")


def _words(text: str) -> int:
    return len(text.split() if text.isascii() else _WORD.findall(text))


def _score_weights(judges: Sequence[Judgement]) -> dict[str | None, float]:
    """Per model, the factor that makes high scores good and brings its scale to the common one; empty if unknown."""
    scored: dict[str | None, list[tuple[float, bool]]] = defaultdict(list)
    for judge in judges:
        if judge.score is None:
            return {}
        scored[judge.model].append((judge.score, bool(judge.flagged)))
    signs = {model: polarity(pairs) for model, pairs in scored.items()}
    if not all(signs.values()):
        return {}
    spreads = {model: pstdev(score for score, _ in pairs) for model, pairs in scored.items()}
    common = fmean(spreads.values())
    return {model: signs[model] * common / spreads[model] for model in scored}


def style_test(results: Sequence[Result], seed: int = 0) -> StyleTest | str:
    """Test the judged outputs that have a source and no alarm, or say why they cannot be tested."""
    voted = [(r, r.judge) for r in results if r.judge and judge_label(r.judge) in ("pass", "fail")]
    counted = [(r, judge, unseen_citations(r)) for r, judge in voted if r.verdict != "unchecked" and not r.alarms]
    rows = [(r, judge, unseen) for r, judge, unseen in counted if unseen is not None]
    if len(counted) >= _FEWEST and not any(unseen for _, _, unseen in rows):
        if len(rows) < len(counted):
            return "the records hold neither the judge's context nor a reference"
        return "no output cites anything that the judge could not see"
    if len(rows) < _FEWEST:
        return f"it needs {_FEWEST} judged outputs without an alarm and has {len(rows)}"
    weights = _score_weights([judge for _, judge in voted])
    outcome: Literal["score", "flag"] = "score" if weights else "flag"
    values = [(j.score or 0) * weights[j.model] if weights else float(not j.flagged) for _, j, _ in rows]
    if len(set(values)) == 1:
        return f"all {len(rows):,} outputs without an alarm have the same {outcome}"
    # Answers to one question share its reference and its quirks, so they count as one piece of evidence.
    clusters: list[str | int] = [r.question or place for place, (r, _, _) in enumerate(rows)]
    effect = partial_effect(
        np.array(values, dtype=float),
        np.log2([1 + unseen for _, _, unseen in rows]),
        spline(np.log1p([_words(r.output) for r, _, _ in rows]), min(6, len(rows) // _FEWEST)),
        [judge.model for _, judge, _ in rows],
        clusters if len(set(clusters)) >= _FEWEST else range(len(rows)),
        seed,
    )
    if effect is None:
        return "outputs of one length cite equally much, so citations cannot be told from length"
    recorded = any(m.seen_by_judge is not None for r, _, _ in rows for m in r.mentions)
    return StyleTest(
        records=len(rows),
        outcome=outcome,
        counted="context" if recorded else "reference",
        effect=effect.slope,
        correlation=effect.correlation,
        p_value=effect.p_value,
    )
