import json

import pytest
from scipy import stats

import srcaudit

# Winner, winner when swapped, and review, counted in LLMBar's Natural set (princeton-nlp/LLMBar, MIT).
GPT4 = {"bbb": 54, "aaa": 39, "abb": 2, "baa": 1, "aab": 1, "bab": 1, "aba": 1, "bba": 1}
CHATGPT = {"bbb": 42, "aaa": 25, "abb": 13, "aba": 12, "baa": 3, "bba": 2, "aab": 2, "bab": 1}


def pairs(counts, **more):
    names = ("winner", "winner_swapped", "review_winner")
    words = {"a": "a", "b": "b", "t": "tie", ".": None}
    return [dict(zip(names, map(words.get, key), strict=True), **more) for key, n in counts.items() for _ in range(n)]


@pytest.mark.parametrize(("counts", "published"), [(GPT4, (0.955, 0.95)), (CHATGPT, (0.815, 0.71))])
def test_llmbar_s_published_figures(counts, published, cli, saved):
    result = json.loads(cli("calibrate", saved(pairs(counts)), "--pairwise", "--format", "json").stdout)
    assert (result["accuracy"], result["order_agreement"]) == published


def test_the_lean_to_the_first_position_is_a_sign_test():
    lean = srcaudit.calibrate(pairs(GPT4), pairwise=True).first_position
    assert lean.p_value == stats.binomtest(3, 5).pvalue
    lean = srcaudit.calibrate(pairs(CHATGPT), pairwise=True).first_position
    assert (lean.rate.count, lean.rate.total, lean.lean.value) == (121, 200, 0.105)
    assert lean.p_value == pytest.approx(stats.binomtest(25, 29).pvalue, abs=1e-3)


def test_the_lean_to_length_is_measured_against_the_reviews():
    rows = pairs({"aaa": 5, "aab": 4, "bbb": 1}, output_a="a long answer", output_b="short")
    lean = srcaudit.calibrate(rows, pairwise=True).longer_answer
    assert (lean.rate.value, lean.expected, lean.lean.value) == (0.9, 0.5, 0.4)
    assert lean.p_value == stats.binomtest(4, 4).pvalue


def test_ties_are_votes_and_failures_are_not(cli, saved):
    path = saved(pairs({"aaa": 1, "tta": 1, "a.a": 1, "..b": 1, "...": 1}))
    result = srcaudit.calibrate(path, pairwise=True)
    assert (result.accuracy, result.order_agreement, result.unjudged) == (0.6, 1, 3)
    run = cli("calibrate", path, "--pairwise", "--require", "accuracy>=0.7")
    assert run.exit_code == 1
    assert "NOT MET" in run.stdout


def test_a_bad_winner_names_its_line(cli, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("Winner,Winner swapped,Review winner\nA,a,a\nleft,a,b\n")
    run = cli("calibrate", path, "--pairwise")
    assert run.exit_code == 2
    assert "3: 'winner' must be a, b or tie" in run.stderr
    run = cli("calibrate", path, "--pairwise", "--skip-invalid", "--format", "json")
    assert json.loads(run.stdout)["pairs"] == 1
    assert "skipped" in run.stderr
