"""A judge against reviews."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Literal, Unpack, cast, overload

from srcaudit.display import count
from srcaudit.errors import SrcauditError
from srcaudit.files.guard import check_ending, reserve
from srcaudit.files.serial import dumps
from srcaudit.files.writing import PathLike, atomic_write
from srcaudit.model.labels import corrected_label, judge_label, review_label
from srcaudit.model.results import Audit, Result
from srcaudit.pipeline.api import AuditOptions, as_audit
from srcaudit.pipeline.judges import by_judge, several_judges
from srcaudit.readers.options import Inputs, silent
from srcaudit.settings.ranges import check_seed
from srcaudit.trust import agreement
from srcaudit.trust.disagreements import disagreements
from srcaudit.trust.fields import field_values
from srcaudit.trust.fingerprint import Stated, fingerprint_of, stated_versions
from srcaudit.trust.pairwise import FIGURES as PAIRWISE_FIGURES
from srcaudit.trust.pairwise import calibrate_pairs
from srcaudit.trust.queue import QueueItem, check_queue_name, queue_items, write_queue
from srcaudit.trust.requirements import read_limits
from srcaudit.trust.results.calibration import Calibration, Calibrations, PairwiseCalibration
from srcaudit.trust.spans import span_scores
from srcaudit.trust.threshold import Costs, choose_threshold, shuffled

FIGURES = ("agreement", "failure_recall", "kappa", "false_passes", "false_fails", "unjudged")


class CalibrateOptions(AuditOptions, total=False):
    """Each key is the command-line option of the same name."""

    cost_false_pass: float | None
    cost_false_fail: float | None
    holdout: float | None
    group: str | None
    queue: PathLike | None
    sample: int | None
    save: PathLike | None
    fingerprint: Stated


def _is_reviewed(result: Result) -> bool:
    review = result.review
    return bool(review and (review_label(result) or review.scores or review.raters or review.spans is not None))


def _costs(false_pass: float | None, false_fail: float | None) -> Costs:
    for option, cost in (("--cost-false-pass", false_pass), ("--cost-false-fail", false_fail)):
        if cost is not None and not 0 < cost < math.inf:
            raise SrcauditError(f"must be above 0, but is {cost:g}", option, "Only the ratio of the costs matters.")
    return Costs(false_pass or 1.0, false_fail or 1.0)


def _queue_items(
    audit: Audit, results: Mapping[str | None, Calibration], sample: int | None, seed: int
) -> list[QueueItem]:
    """An output is listed once, beside the first judge that disagrees with its review."""
    if sample is not None:
        by_id = {r.id: r for r in audit.records}
        drawn = shuffled((key for key, r in by_id.items() if not review_label(r)), seed)[:sample]
        return queue_items([(by_id[key], "drawn at random") for key in drawn], audit.kept, blind=True)
    judged, chosen = {(r.judge_name, r.id): r for r in audit.records}, dict[str, tuple[Result, str]]()
    for name, result in results.items():
        for item in result.disagreements:
            chosen.setdefault(item.id, (judged[name, item.id], f"{name}: {item.reason}" if name else item.reason))
    return queue_items(chosen.values(), audit.kept)


def _measure(
    audit: Audit, stated: dict[str, str], costs: Costs, priced: bool, holdout: float, group: str | None, seed: int
) -> Calibration:
    results = audit.records
    reviewed = [r for r in results if _is_reviewed(r)]
    groups = field_values(reviewed, group, "--group") if group and reviewed else [r.id for r in reviewed]
    pairs, notices = agreement.score_pairs(reviewed)
    threshold = choose_threshold(reviewed, groups, group, costs, holdout, seed)
    if isinstance(threshold, str) and priced:
        notices.append(f"No threshold was chosen: {threshold}.")
    if unlabelled := sum(not review_label(r) for r in reviewed):
        notices.append(f"Agreement leaves out {count(unlabelled, 'review')} without `review.flagged`.")
    if audit.summary.gaps:
        notices.append("The source looks incompletely logged, so the audit's corrections flag too much.")
    as_judged = agreement.label_agreement(reviewed, lambda r: judge_label(r.judge))
    checked = any(r.verdict not in ("unchecked", "unjudged") and review_label(r) for r in reviewed)
    return Calibration(
        records=len(results),
        reviewed=len(reviewed),
        agreement=as_judged.agreement.value,
        failure_recall=as_judged.failure_recall.value,
        false_passes=as_judged.false_passes.count,
        false_fails=as_judged.false_fails.count,
        unjudged=as_judged.unjudged.count,
        kappa=as_judged.kappa,
        as_judged=as_judged,
        corrected=agreement.label_agreement(reviewed, corrected_label) if checked else None,
        dimensions=agreement.dimension_gaps(pairs, groups, seed),
        raters=agreement.rater_agreement(reviewed),
        threshold=None if isinstance(threshold, str) else threshold,
        spans=span_scores(reviewed),
        failure_rate=agreement.failure_rate(results),
        disagreements=disagreements(reviewed, pairs, costs),
        requirements=(),
        fingerprint=fingerprint_of(reviewed, stated),
        notices=tuple(notices),
        signature=f"{audit.signature}|seed:{seed}",
    )


def _calibrate_flags(
    data: Inputs | Audit,
    require: str | Sequence[str],
    seed: int,
    several: bool | None,
    *,
    cost_false_pass: float | None = None,
    cost_false_fail: float | None = None,
    holdout: float | None = None,
    group: str | None = None,
    queue: PathLike | None = None,
    sample: int | None = None,
    save: PathLike | None = None,
    fingerprint: Stated = None,
    **options: Unpack[AuditOptions],
) -> Calibration | Calibrations:
    """`several` says whether there must be several judges, or one. None takes either."""
    limits, stated = read_limits(require, FIGURES), stated_versions(fingerprint)
    costs, priced = _costs(cost_false_pass, cost_false_fail), bool(cost_false_pass or cost_false_fail)
    if holdout is not None and not 0 < holdout < 1:
        raise SrcauditError(f"must be between 0 and 1, but is {holdout:g}", "--holdout", "Write 30% as 0.3.")
    if sample is not None and (sample < 1 or not queue):
        raise SrcauditError("needs a size and a file", "--sample", "Write, say: --sample 100 --queue sample.csv")
    if queue:
        check_queue_name(queue)
    if save:
        check_ending(save, "--save", ["json"])
    # Whoever gives costs is asking for the rule, and so need not have one yet.
    audit = as_audit(data, need_flags=not priced, keep=bool(queue), **options)
    if sample is None and not any(map(_is_reviewed, audit.records)):
        remedy = "Draw some to review with --sample 100 --queue sample.csv, and bring them in with --join sample.csv."
        raise SrcauditError(
            f"there is no `review` in {count(len({r.id for r in audit.records}), 'record')}", remedy=remedy
        )
    if several is False and audit.judges:
        raise several_judges(audit.judges, "Call srcaudit.calibrate_each for all of them")
    if several and not audit.judges:
        raise SrcauditError("there is only one judge", remedy="Pass metric='all', or call srcaudit.calibrate.")
    results: dict[str | None, Calibration] = {}
    for name, own in by_judge(audit).items():
        measured = _measure(own, stated, costs, priced, holdout or 0.5, group, seed)
        results[name] = dataclasses.replace(measured, requirements=tuple(limit.judge(measured) for limit in limits))
    result: Calibration | Calibrations = next(iter(results.values()))
    if len(results) > 1:
        named = {str(name): own for name, own in results.items()}
        result = Calibrations(judges=named, signature=f"{audit.signature}|seed:{seed}")
    if queue:
        items = _queue_items(audit, results, sample, seed)
        sides = [side for r in audit.records for side in (r.judge, r.review) if side]
        write_queue(items, queue, list(dict.fromkeys(name for side in sides for name in side.scores)))
        notify = options.get("on_notice") or silent
        notify(f"wrote {count(len(items), 'record')} to {queue}. Fill in review.flagged, then add: --join {queue}")
    if save:
        with atomic_write(save, "--save") as stream:
            stream.write(dumps(result, indent=True))
    return result


@overload
def calibrate(
    data: Inputs | Audit,
    *,
    pairwise: Literal[False] = False,
    require: str | Sequence[str] = (),
    seed: int = 0,
    **options: Unpack[CalibrateOptions],
) -> Calibration: ...
@overload
def calibrate(
    data: Inputs,
    *,
    pairwise: Literal[True],
    require: str | Sequence[str] = (),
    seed: int = 0,
    **options: Unpack[CalibrateOptions],
) -> PairwiseCalibration: ...
def calibrate(
    data: Inputs | Audit,
    *,
    pairwise: bool = False,
    require: str | Sequence[str] = (),
    seed: int = 0,
    **options: Unpack[CalibrateOptions],
) -> Calibration | PairwiseCalibration:
    """Measure a judge against the records' reviews or, with `pairwise`, its choices between two answers.

    `require` holds limits such as `failure_recall>=0.8`. A threshold is chosen by `cost_false_pass` and
    `cost_false_fail` (1 each) and measured on a `holdout` (0.5) that keeps each `group` whole. `queue` is a CSV to
    write the disagreements to, or a random `sample` of unreviewed records. `save` is a file for `gate` to read.
    """
    return cast(Calibration | PairwiseCalibration, calibrate_any(data, pairwise, require, seed, False, **options))


def calibrate_each(
    data: Inputs | Audit, *, require: str | Sequence[str] = (), seed: int = 0, **options: Unpack[CalibrateOptions]
) -> Calibrations:
    """`calibrate` for each of several judges."""
    return cast(Calibrations, calibrate_any(data, False, require, seed, True, **options))


def calibrate_any(
    data: Inputs | Audit,
    pairwise: bool,
    require: str | Sequence[str],
    seed: int,
    several: bool | None = None,
    **options: Unpack[CalibrateOptions],
) -> Calibration | Calibrations | PairwiseCalibration:
    """What `calibrate` gives for one judge, or `calibrate_each` for several."""
    check_seed(seed)
    if not pairwise:
        with reserve({"--save": options.get("save"), "--queue": options.get("queue")}):
            return _calibrate_flags(data, require, seed, several, **options)
    for name, value in options.items():
        if value and name not in ("encoding", "skip_invalid", "on_notice", "jobs"):
            option = "--from" if name == "tool" else "--" + name.replace("_", "-")
            raise SrcauditError("does not apply to --pairwise", option, "Leave it out.")
    return calibrate_pairs(data, read_limits(require, PAIRWISE_FIGURES), seed, options)
