"""Parts of an audit: some of its results, or some of its judges."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from srcaudit.display import shorten
from srcaudit.errors import SrcauditError
from srcaudit.model.results import Audit, Result
from srcaudit.pipeline.summary import Tally
from srcaudit.readers.layouts.metrics import find_metric
from srcaudit.readers.options import ALL


def part_of(whole: Audit, results: Sequence[Result]) -> Audit:
    """Some results of an audit, as an audit with their own counts."""
    tally = Tally()
    tally.verifier = whole.summary.verifier
    # The rate is one of outputs, so it holds for any judges that have all of them.
    if {result.id for result in results} == {result.id for result in whole.records}:
        tally.verified = whole.summary.hallucination_rate.verified
    for result in results:
        tally.add(result)
    return replace(whole, summary=tally.summary(), records=tuple(results), baseline=None, judges=tally.judges())


def by_judge(audit: Audit) -> dict[str | None, Audit]:
    """Each judge's audit, under the name that its results have."""
    if audit.judges:
        return {name: audit.of_judge(name) for name in audit.judges}
    return {audit.records[0].judge_name if audit.records else None: audit}


def with_judges(audit: Audit, asked: Collection[str]) -> Audit:
    """The audit with only the judges that `--metric` names."""
    known = [name for name in by_judge(audit) if name] if asked else []
    if not asked or (ALL in asked and ALL not in known):
        return audit
    names = [find_metric(name, known) for name in asked]
    if None in names:
        remedy = f"--metric can be: {', '.join(known)}." if known else "It has one judge, so leave out --metric."
        raise SrcauditError(f"the audit has no judge '{list(asked)[names.index(None)]}'", remedy=remedy)
    part = part_of(audit, [result for result in audit.records if result.judge_name in names])
    return replace(part, baseline=audit.baseline) if len(part.records) == len(audit.records) else part


def several_judges(names: Iterable[str], otherwise: str = "") -> SrcauditError:
    """The error of what takes one judge at a time."""
    remedy = f"{otherwise}, or choose one with metric=NAME." if otherwise else "Choose one with --metric NAME."
    return SrcauditError(f"there are several judges: {shorten(', '.join(names), 300)}", remedy=remedy)


def disagreements(audit: Audit) -> set[str]:
    """The ids of the outputs that one judge flags and another passes."""
    voted = ({r.id for r in audit.records if r.judge and r.judge.flagged is vote} for vote in (True, False))
    return set.intersection(*voted)
