"""Right flags on generated faults are never overturned, and false flags on their true twins mostly are."""

import pytest

import srcaudit
from tests.binding.swaps import KINDS, RENDERINGS, cases

AUDITOR = srcaudit.Auditor(config=srcaudit.Config())
COUNT = 80


def results(kind, *, swapped):
    rng, generated = cases(kind, COUNT)
    for case in generated:
        output, judge = case.judged(rng, swapped=swapped)
        yield case, judge, AUDITOR.check(output, case.source, judge=judge)


@pytest.mark.parametrize("kind", KINDS)
def test_a_right_flag_is_never_an_artifact(kind):
    assert [(c.source, r.output, j) for c, j, r in results(kind, swapped=True) if r.verdict == "artifact"] == []


@pytest.mark.parametrize("kind", KINDS)
def test_most_false_flags_are_artifacts_and_none_is_confirmed(kind):
    verdicts = [result.verdict for _, _, result in results(kind, swapped=False)]
    assert "confirmed" not in verdicts
    assert verdicts.count("artifact") > COUNT * 0.6


@pytest.mark.parametrize("kind", RENDERINGS)
def test_a_swapped_figure_raises_an_alarm_without_a_judge(kind):
    _, generated = cases(kind, COUNT)
    assert [case.true for case in generated if AUDITOR.check(case.true, case.source).alarms] == []
    found = [[alarm.text for alarm in AUDITOR.check(case.swapped, case.source).alarms] for case in generated]
    assert (
        sum(texts == case.swapped_item.split()[:1] for texts, case in zip(found, generated, strict=True)) > COUNT * 0.7
    )
