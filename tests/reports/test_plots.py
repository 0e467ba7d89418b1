import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcaudit
from srcaudit.reports.axes import axis
from srcaudit.reports.formats import outline_of
from srcaudit.reports.outline import Chart, Grid, Intervals, Note
from srcaudit.reports.outlines.blindness import blindness_chart


def figures(result, kind):
    return [block for block in outline_of(result).shown if isinstance(block, kind)]


def citing(count, **judge):
    codes = " and ".join(f"INV-{1000 + n}" for n in range(count))
    return {"output": f"See {codes} here.", "source": f"Paid: {codes}.", "reference": "All is paid.", "judge": judge}


@given(st.lists(st.floats(-1e300, 1e300), max_size=4), st.booleans())
def test_an_axis_holds_its_values_and_ticks(values, whole):
    made = axis("", values, whole=whole)
    assert all(0 <= made.at(value) <= 100 for value in [*values, *dict(made.ticks)])
    assert len(made.ticks) <= 9
    assert len(made.ticks) >= 2 or whole


def test_scores_against_unseen_citations():
    rows = [citing(0, flagged=False, score=5)] * 3 + [citing(2, flagged=True, score=s) for s in (1, 1, 4)]
    rows.append(citing(1, flagged=True, score=2) | {"output": "See INV-1000 and ZZ-9999."})
    sound, absent, mean = blindness_chart(srcaudit.audit(rows).records).series
    assert [(p.x, p.y, round(p.weight * 3)) for p in sound.points] == [(0, 5, 3), (2, 1, 2), (2, 4, 1)]
    assert [(p.x, p.y) for p in absent.points] == [(1, 2)]
    assert [(p.x, p.y) for p in mean.points] == [(0, 5), (2, 2)]


@pytest.mark.parametrize(("saw", "counted"), [("reference", "that it could not see"), (None, "outside the reference")])
def test_the_plot_says_what_it_counts(saw, counted):
    assert blindness_chart(srcaudit.audit([citing(2, flagged=True, saw=saw)]).records).title.endswith(counted)


def test_votes_stand_in_for_scores():
    chart = blindness_chart(srcaudit.audit([citing(0, flagged=False), citing(3, flagged=True)]).records)
    assert [(p.x, dict(chart.y.ticks)[p.y]) for p in chart.series[0].points] == [(0, "pass"), (3, "flag")]


def test_many_distinct_scores_make_few_marks():
    (result,) = srcaudit.audit([citing(2, flagged=True, score=1)]).records
    judges = [dataclasses.replace(result.judge, score=n / 999) for n in range(1000)]
    points = blindness_chart([dataclasses.replace(result, judge=judge) for judge in judges]).series[0].points
    assert len(points) == 12
    assert sum(int(point.tip.split()[0]) for point in points) == 1000


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"judge": None}, "no record has both"),
        ({"reference": ""}, "is not recorded"),
        ({"judge": {"flagged": True, "saw": "source"}}, "no judged output has any"),
    ],
)
def test_a_missing_plot_says_why(change, reason):
    note = blindness_chart(srcaudit.audit([citing(2, flagged=True) | change]).records)
    assert isinstance(note, Note)
    assert reason in note.text


def test_a_calibration_has_its_grids_and_threshold_curve(results):
    result = results["calibration"]
    judged, _ = figures(result, Grid)
    assert judged.counts == [[18, 9], [0, 9]]
    assert judged.names[0][1] == "false fails"
    errors, _ = figures(result, Chart)
    assert errors.marker == (result.threshold.chosen.score, result.threshold.chosen.flag_if)
    passes, fails = ([point.y for point in series.points] for series in errors.series)
    assert (passes[0], passes[-1], fails[0], fails[-1]) == (1, 0, 0, 1)


def test_a_comparison_plots_both_intervals(results):
    (effect,) = results["comparison"].effects
    (plot,) = figures(results["comparison"], Intervals)
    assert [(row.label, row.low, row.value, row.high) for row in plot.rows] == [
        (label, d.low, d.value, d.high)
        for label, d in (("with hallucination", effect.with_tainted), ("without hallucination", effect.without_tainted))
    ]
    assert plot.rows[0].shape != plot.rows[1].shape


def test_a_benchmark_shows_its_caveats_and_plots(results):
    result = results["benchmark"]
    assert [note.text for note in figures(result, Note)] == list(result.caveats)
    flags, differences, faults = figures(result, Intervals)
    assert [row.value for row in flags.rows] == [row.flagged.value for row in result.rows]
    assert len(differences.rows) == 2 * len(result.trust[0].comparison.effects)
    assert faults.rows[0].value == result.simulation.caught.value
