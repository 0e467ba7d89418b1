import json

import pytest
from statsmodels.stats.multitest import multipletests

import srcaudit
from srcaudit.errors import SrcauditError
from srcaudit.files.serial import dumps, restore
from srcaudit.trust.results.comparison import Comparison

PAIRED = {"by": "meta.condition", "pair_on": "meta.question_id"}


def experiment(size=12, **conditions):
    """Each condition's scores are the same for every question."""
    return [
        {"output": "x", "judge": {"scores": scores}, "meta": {"condition": name, "question_id": i, "topic": i // 4}}
        for i in range(size)
        for name, scores in conditions.items()
    ]


def test_the_library_shows_no_effect_of_the_rendering(library):
    result = srcaudit.compare(library, **PAIRED, within="meta.task")
    assert (result.tainted, result.source_blind, len(result.effects)) == (("hallucination",), True, 30)
    assert {effect.outcome for effect in result.effects} == {"none"}
    [conclusion] = result.conclusions
    assert conclusion.startswith("No effect")
    overall = [effect.with_tainted for effect in result.effects if effect.within is None]
    assert [d.p_adjusted for d in overall] == pytest.approx(
        multipletests([d.p_value for d in overall], method="holm")[1]
    )
    assert all(d.wins + d.ties + d.losses == d.size == 32 for d in overall)
    assert restore(Comparison, json.loads(dumps(result))) == result


def test_an_effect_of_citing_more_is_not_found_without_the_tainted_score(simulation, cli, saved):
    rows = simulation.experiment(0)
    [effect] = srcaudit.compare(rows, **PAIRED).effects
    assert (effect.outcome, effect.citations) == ("unclear", pytest.approx(4))
    assert effect.with_tainted.high < 0
    assert effect.without_tainted.low < 0 < effect.without_tainted.high
    run = cli("compare", saved(rows), "--by", "meta.condition", "--pair-on", "meta.question_id")
    assert run.stdout.startswith("Inconclusive: the scores show 1 effect")
    assert "The gate" in run.stdout
    assert srcaudit.compare(rows, by="condition").effects[0].outcome == "unclear"


@pytest.mark.parametrize(
    ("clarity", "hallucination", "outcome"),
    [(4, 3, "survives"), (3, 1, "unclear"), (4, 1, "reverses"), (4, 2, "emerges"), (3, 3, "none")],
)
def test_outcomes(clarity, hallucination, outcome):
    rows = experiment(a={"clarity": 3, "hallucination": 3}, b={"clarity": clarity, "hallucination": hallucination})
    result = srcaudit.compare(rows, **PAIRED)
    assert result.effects[0].outcome == outcome
    assert outcome.replace("none", "Too few records to tell") in result.conclusions[0]


@pytest.mark.parametrize(
    ("pairs", "swing", "outcome", "headline"),
    [
        (24, 0, "vanishes", "Effects that survive without hallucination: 0 of 1."),
        (24, 1, "unclear", "Inconclusive"),
        (12, 0, "unclear", "Inconclusive"),
    ],
)
def test_an_effect_vanishes_only_if_the_interval_rules_it_out(pairs, swing, outcome, headline):
    rows = experiment(pairs, a={"clarity": 3, "hallucination": 5}, b={})
    for row in rows:
        if row["meta"]["condition"] == "b":
            row["judge"] = {"scores": {"clarity": 3 + swing * (-1) ** row["meta"]["question_id"], "hallucination": 1}}
    result = srcaudit.compare(rows, **PAIRED)
    report = srcaudit.report(result, "text")
    assert (result.effects[0].outcome, "vanishes" in report) == (outcome, outcome == "vanishes")
    assert report.startswith(headline)


@pytest.mark.parametrize(("swing", "lead"), [(0, "No effect"), (2, "Inconclusive")])
def test_no_effect_is_said_only_of_a_narrow_interval(swing, lead):
    rows = experiment(24, a={"clarity": 3}, b={"clarity": 3})
    for row in rows:
        if row["meta"]["condition"] == "b":
            row["judge"] = {"scores": {"clarity": 3 + swing * (-1) ** row["meta"]["question_id"]}}
    assert srcaudit.compare(rows, **PAIRED).conclusions[-1].startswith(lead)


def test_an_effect_on_one_task_only():
    rows = experiment(24, a={"clarity": 3, "hallucination": 3}, b={"clarity": 3, "hallucination": 3})
    for row in rows:
        row["meta"]["task"] = task = "hard" if row["meta"]["question_id"] % 2 else "easy"
        if (task, row["meta"]["condition"]) == ("hard", "b"):
            row["judge"] = {"scores": {"clarity": 5, "hallucination": 3}}
    result = srcaudit.compare(rows, **PAIRED, within="task")
    found = {e.within: (e.outcome, e.without_tainted.value) for e in result.effects}
    assert found == {None: ("survives", 1), "easy": ("none", 0), "hard": ("survives", 2)}


def test_repeats_and_groups_are_not_more_evidence():
    rows = experiment(a={"clarity": 3}, b={"clarity": 4})
    assert srcaudit.compare(rows * 3, **PAIRED).effects[0].with_tainted.p_value == 2 / 2**12
    assert srcaudit.compare(rows, **PAIRED, group="topic").effects[0].with_tainted.p_value == 2 / 2**3


def test_the_order_of_records_changes_nothing(simulation):
    rows = simulation.experiment(1, 30)
    effects = [srcaudit.compare(order, **PAIRED, baseline="plain").effects for order in (rows, rows[::-1])]
    assert effects[0] == effects[1]


def test_flags_alone_cannot_be_tested_without_the_taint():
    rows = [{**row, "judge": {"flagged": row["meta"]["condition"] == "b"}} for row in experiment(a={}, b={})]
    [effect] = srcaudit.compare(rows, **PAIRED).effects
    assert (effect.outcome, effect.with_tainted.value, effect.without_tainted) == ("untestable", -1, None)


def test_the_dimension_behind_the_flag_is_tainted_and_set_upright():
    rows = experiment(a={"clarity": 3, "risk": 1}, b={"clarity": 3, "risk": 5})
    result = srcaudit.compare(rows, **PAIRED, flag_if="risk>=4")
    assert (result.tainted, result.effects[0].with_tainted.value) == (("risk",), -2)
    assert srcaudit.compare(rows, **PAIRED, tainted="risk", lower_is_better="risk").effects == result.effects
    assert srcaudit.compare(rows, **PAIRED).tainted == ()


def test_what_is_left_out_is_reported():
    rows = experiment(a={"clarity": 3, "hallucination": 3}, b={"clarity": 4, "hallucination": 3})[1:]
    rows[-1]["judge"] = {"scores": {"clarity": 1}}
    result = srcaudit.compare(rows, **PAIRED)
    [effect] = result.effects
    assert (effect.with_tainted.size, effect.without_tainted.size, effect.dimensions["clarity"].size) == (10, 10, 11)
    assert ["1 record" in result.notices[0], "1 value" in result.notices[1]] == [True, True]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"by": "meta.arm"}, "Choose from: meta.condition"),
        ({"by": "condition", "pair_on": "id"}, "the same id"),
        ({"by": "condition", "baseline": "c"}, "Choose from: a, b"),
        ({"by": "condition", "tainted": "tone"}, "Choose from: clarity"),
        ({"by": "condition", "group": "topic"}, "--pair-on topic"),
        ({"by": "id"}, "the limit is 1,000"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(SrcauditError, match=words):
        srcaudit.compare(experiment(30, a={"clarity": 3}, b={"clarity": 4}), **options)


def test_a_record_without_its_condition_names_its_line(cli, saved):
    rows = experiment(a={"clarity": 3}, b={"clarity": 4})
    del rows[2]["meta"]["condition"]
    run = cli("compare", saved(rows), "--by", "meta.condition")
    assert run.exit_code == 2
    assert "line 3" in run.stderr


def test_names_cannot_drive_the_terminal(cli, saved):
    rows = experiment(**{"\x1b[2Ja": {"\x1b[1m": 3}, "b": {"\x1b[1m": 4}})
    output = cli("compare", saved(rows), "--by", "condition", "--within", "condition").stdout
    assert "[2Ja" in output
    assert "\x1b" not in output
