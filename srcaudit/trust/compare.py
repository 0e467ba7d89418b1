"""Does an experiment's result survive without the tainted scores?"""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Unpack

import numpy as np

from srcaudit.display import count, shorten
from srcaudit.errors import SrcauditError
from srcaudit.model.labels import judge_label
from srcaudit.model.results import Audit, Result
from srcaudit.pipeline.api import AuditOptions, as_audit
from srcaudit.pipeline.judges import several_judges
from srcaudit.readers.options import Inputs
from srcaudit.settings.ranges import check_seed, check_shares
from srcaudit.stats.intervals import rate_of
from srcaudit.stats.resampling import PERMUTATIONS
from srcaudit.trust import differences
from srcaudit.trust.citations import citations
from srcaudit.trust.conclusions import conclusions, outcome_of
from srcaudit.trust.differences import Cells, Unit
from srcaudit.trust.dimensions import Scores, score_matrix
from srcaudit.trust.fields import field_values
from srcaudit.trust.gate import gate
from srcaudit.trust.results.comparison import Comparison, Condition, Effect

MAX_COMPARISONS = 1_000
_MOST_DRAWS = 200_000

Arm = tuple[str | None, str]
"""A value of the `within` field, or None for the whole experiment, and a condition."""


def _contrasts(names: Sequence[str], by: str, baseline: str | None, levels: int) -> list[tuple[str, str]]:
    """Baseline and condition of each comparison."""
    shown = shorten(", ".join(names), 200)
    if len(names) < 2:
        raise SrcauditError(f"every record has the same {by} ({shown})", "--by", "Name a field that varies.")
    if baseline is not None and baseline not in names:
        raise SrcauditError(f"no record has the {by} '{baseline}'", "--baseline", f"Choose from: {shown}")
    total = (len(names) - 1 if baseline is not None else len(names) * (len(names) - 1) // 2) * (1 + levels)
    if total > MAX_COMPARISONS:
        cause = f"{count(len(names), 'condition')} make {total:,} comparisons, and the limit is {MAX_COMPARISONS:,}"
        raise SrcauditError(cause, "--by", "Pass --baseline, or give --by and --within fields with fewer values.")
    if baseline is None:
        return list(itertools.combinations(names, 2))
    return [(baseline, name) for name in names if name != baseline]


def _units(results: Sequence[Result], names: Sequence[str], pair_on: str | None, group: str | None) -> list[Unit]:
    keys = field_values(results, pair_on, "--pair-on") if pair_on else [result.id for result in results]
    groups = field_values(results, group, "--group") if group else keys
    if not pair_on and len(set(zip(groups, names, strict=True))) > len(set(groups)):
        raise SrcauditError("a group holds more than one condition", "--group", f"Pass --pair-on {group}.")
    return list(zip(groups, keys if pair_on else groups, strict=True))


def _condition(arm: Arm, rows: Sequence[int], results: Sequence[Result], scores: Scores) -> Condition:
    columns = (column[~np.isnan(column)] for column in scores.matrix[rows].T)
    *means, whole, rest = (fmean(column.tolist()) if len(column) else None for column in columns)
    voted = [r for row in rows if judge_label((r := results[row]).judge) != "unjudged"]
    flags = [r for r in voted if judge_label(r.judge) == "fail"]
    return Condition(
        name=arm[1],
        within=arm[0],
        records=len(rows),
        dimensions={name: mean for name, mean in zip(scores.names, means, strict=True) if mean is not None},
        with_tainted=whole,
        without_tainted=rest,
        citations=fmean(citations(results[row]) for row in rows),
        flagged=rate_of(judge_label(r.judge) == "fail" for r in voted),
        refuted=rate_of(any(c.status == "refuted" for c in r.charges) for r in flags if r.charges),
    )


def _effects(
    contrasts: Sequence[tuple[Condition, Condition]],
    cells: Mapping[Arm, Cells],
    scores: Scores,
    is_paired: bool,
    alpha: float,
    seed: int,
) -> list[Effect]:
    """The effects of one family. Holm's method runs over each composite, and over all dimensions together."""
    names, spread = scores.names, scores.spread
    # Enough draws that the smallest p-value can stay under alpha once it is adjusted.
    draws = int(min(max(PERMUTATIONS, 4 * len(contrasts) * len(names) / max(alpha, 1e-6)), _MOST_DRAWS))
    measure = differences.paired if is_paired else differences.unpaired
    found = [
        (base, other, row)
        for base, other in contrasts
        if any(row := measure(cells[other.within, other.name], cells[base.within, base.name], seed, draws))
    ]
    for columns in (range(len(names)), [-2], [-1]):
        differences.adjust([row for _, _, row in found], columns, alpha)
    return [
        Effect(
            condition=other.name,
            baseline=base.name,
            within=base.within,
            with_tainted=row[-2],
            without_tainted=row[-1],
            dimensions={name: difference for name, difference in zip(names, row, strict=False) if difference},
            citations=other.citations - base.citations,
            outcome=outcome_of(row[-2], row[-1], spread),
        )
        for base, other, row in found
    ]


def _pairing_notices(cells: Mapping[Arm, Cells], names: Sequence[str], pair_on: str | None) -> list[str]:
    if not pair_on:
        return ["Records are taken to be independent. If the conditions answer the same questions, pass --pair-on."]
    units = [set(cells[None, name]) for name in names]
    if lacking := len(set.union(*units) - set.intersection(*units)):
        return [f"Not every condition has {count(lacking, 'value')} of {pair_on}; a difference uses what both have."]
    return []


def compare(
    data: Inputs | Audit,
    *,
    by: str,
    pair_on: str | None = None,
    group: str | None = None,
    within: str | None = None,
    baseline: str | None = None,
    tainted: str | Sequence[str] = (),
    lower_is_better: str | Sequence[str] = (),
    alpha: float = 0.05,
    seed: int = 0,
    **options: Unpack[AuditOptions],
) -> Comparison:
    """Compare the conditions that the field `by` names, with and without the tainted dimensions.

    Records that share `pair_on` are paired, and pairs that share `group` are resampled together. `within` repeats
    the comparison for each value of a field. Every two conditions are compared unless one is the `baseline`. By
    default the tainted dimensions are those named for hallucination or faithfulness, or else the one behind the flag.
    """
    check_shares(alpha=alpha)
    check_seed(seed)
    audit = as_audit(data, need_flags=False, **options)
    if audit.judges:
        raise several_judges(audit.judges)
    results = audit.records
    labels = field_values(results, by, "--by")
    tasks = field_values(results, within, "--within") if within else []
    names, levels = list(dict.fromkeys(labels)), list(dict.fromkeys(tasks))
    contrasts = _contrasts(names, by, baseline, len(levels))
    units = _units(results, labels, pair_on, group)
    scores = score_matrix(results, *([n] if isinstance(n, str) else n for n in (tainted, lower_is_better)))

    rows: dict[Arm, list[int]] = defaultdict(list)
    for row, label in enumerate(labels):
        for level in [None, *tasks[row : row + 1]]:
            rows[level, label].append(row)
    arms = [arm for arm in itertools.product([None, *levels], names) if arm in rows]
    conditions = {arm: _condition(arm, rows[arm], results, scores) for arm in arms}
    cells = {arm: differences.cell_means(scores.matrix[rows[arm]], [units[row] for row in rows[arm]]) for arm in arms}
    effects: list[Effect] = []
    for family in ([None], levels):
        sides = [((level, base), (level, other)) for level in family for base, other in contrasts]
        both = [(conditions[base], conditions[other]) for base, other in sides if base in rows and other in rows]
        effects += _effects(both, cells, scores, bool(pair_on), alpha, seed)
    if not any(effect.with_tainted for effect in effects):
        cause = "no two conditions have records with a score on every dimension"
        remedy = "Score each record on the same dimensions."
        if pair_on:
            cause, remedy = f"{cause} and the same {pair_on}", f"{remedy} --pair-on names what the conditions share."
        raise SrcauditError(cause, remedy=remedy)

    source_blind = gate(audit, seed=seed).source_blind
    return Comparison(
        conclusions=conclusions(effects, scores.tainted, source_blind, scores.spread),
        records=len(results),
        by=by,
        pair_on=pair_on,
        group=group,
        within=within,
        dimensions=scores.names,
        tainted=scores.tainted,
        source_blind=source_blind,
        alpha=alpha,
        conditions=tuple(conditions.values()),
        effects=tuple(effects),
        notices=(*scores.notices, *_pairing_notices(cells, names, pair_on)),
        signature=f"{audit.signature}|seed:{seed}",
    )
