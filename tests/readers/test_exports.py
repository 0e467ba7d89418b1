import json

import pytest

FLAGS = [True, True, True, False, False, None]


@pytest.mark.parametrize(
    ("name", "metrics"),
    [
        ("ragas/results.csv", ["faithfulness", "factual_correctness"]),
        ("ragas/results_after_parquet.csv", []),
        ("ragas/results_default_orient.json", []),
        ("ragas/traces.json", []),
        ("deepeval/v4_test_run.json", ["Hallucination", "correctness"]),
        ("deepeval/v3_latest_test_run.json", ["Hallucination"]),
        ("deepeval/v4_evaluation_result.json", ["Hallucination"]),
        ("promptfoo/results.json", ["context-faithfulness", "factuality"]),
        ("promptfoo/results.csv", []),
        ("inspect/log.json", []),
        ("inspect/log_zstd.eval", ["model_graded_qa"]),
        ("inspect/log_deflate_v0.3.130.eval", ["model_graded_qa"]),
        ("phoenix/v3_results.csv", ["hallucination", "correctness"]),
        ("phoenix/v2.0_results.jsonl", []),
        ("phoenix/legacy_run_evals_joined.csv", []),
        ("mlflow/result_df.csv", ["correctness"]),
        ("mlflow/result_df.jsonl", []),
        ("braintrust/scores.jsonl", ["Factuality"]),
        ("braintrust/local_eval.json", []),
    ],
)
def test_each_metric_of_each_export_gives_the_cases(exports, cases, read, notices, name, metrics):
    tool = name.partition("/")[0]
    for options in [{}, {"tool": tool}, *({"metric": metric} for metric in metrics)]:
        records = read(exports / name, **options)
        assert [record.judge.flagged for record in records] == FLAGS
        assert [(r.question, r.output) for r in records] == [(c["question"], c["output"]) for c in cases]
        for record, case in zip(records[:5], cases, strict=False):
            assert record.source in (case["contexts"], *(gap.join(case["contexts"]) for gap in ("\n", "\n\n")))
        assert records[5].judge.error
        assert all(words in notices[-1].lower() for words in (tool, "output: ", "source: ", "metric: ", "flag rule: "))


@pytest.mark.parametrize(
    ("name", "metric", "saw", "blind"),
    [
        ("ragas/results.csv", None, "source", False),
        ("ragas/results.csv", "factual_correctness", "reference", True),
        ("deepeval/v4_test_run.json", "Hallucination", "source", False),
        ("mlflow/result_df.csv", "correctness", "reference", True),
        ("braintrust/local_eval.json", None, "reference", True),
        ("phoenix/v2.0_results.jsonl", None, "source", False),
    ],
)
def test_the_metric_tells_what_the_judge_saw(exports, read, notices, name, metric, saw, blind):
    assert read(exports / name, metric=metric)[0].judge.saw == saw
    assert ("source-blind" in notices[0]) == blind


@pytest.mark.parametrize(
    ("name", "metric", "sighted"),
    [
        ("inspect/log_zstd.eval", "model_graded_fact", False),
        ("inspect/log_zstd.eval", "model_graded_qa", True),
        ("promptfoo/results.json", None, False),
        ("promptfoo/results.json", "factuality", True),
        ("phoenix/v3_results.csv", "hallucination", False),
        ("deepeval/v4_test_run.json", None, True),
    ],
)
def test_a_stored_prompt_is_kept_without_the_output(exports, read, notices, name, metric, sighted):
    assert ("CUS-7741B" in read(exports / name, metric=metric)[0].judge.context) == sighted
    assert ("source-blind" in notices[0]) != sighted


def test_the_metric_with_rationales_is_chosen_and_the_others_named(exports, read, refusal, notices):
    assert all(record.judge.rationale for record in read(exports / "ragas/experiment.jsonl"))
    assert "metric: no_invention (--metric chooses another: faithfulness)" in notices[0]
    assert "can be: Faithfulness, Hallucination" in refusal(exports / "deepeval/v4_test_run.json", metric="Bias")


def test_borderline_claims_pass_but_keep_their_reasons(exports, read):
    judge = read(exports / "deepeval/v4_borderline_test_run.json")[2].judge
    assert (judge.flagged, [claim.flagged for claim in judge.claims]) == (False, [False, None])
    assert "QX-55170" in judge.claims[1].rationale


@pytest.mark.parametrize("name", ["inspect/log_judge_http500.json", "promptfoo/results_judge_http500.json"])
def test_a_server_error_is_no_flag(exports, read, name):
    assert [record.judge.flagged for record in read(exports / name, flag_if="score<0.5")] == [False, None]


def test_repeated_tests_get_their_own_ids(exports, read, notices):
    assert [r.id for r in read(exports / "promptfoo/results_list_var_assert_set.json")] == ["case-1", "case-1#2"]
    assert "another: factuality, srcaudit)" in notices[0]
    assert "one test of each item" in notices[1]


def test_a_promptfoo_table_has_a_record_per_provider(write, read):
    text = "Description,context,[a] p,Status,Score,[b] p,Status,Score\nt,src,one,PASS,1,two,FAIL,0\n"
    found = [(r.id, r.output, r.judge.flagged) for r in read(write("r.csv", text))]
    assert found == [("t", "one", False), ("t:prompt-1", "two", True)]


@pytest.mark.parametrize("name", ["ragas/results.csv", "phoenix/v3_results.csv"])
def test_a_retyped_header_is_still_the_tool_s(exports, write, read, name):
    header, _, rows = (exports / name).read_text("utf-8").partition("\n")
    assert read(write("a.csv", f"{header.replace('_', ' ').title()}\n{rows}")) == read(exports / name)


def test_ragas_default_is_not_applied_to_another_scale(refusal):
    assert "--flag-if" in refusal([{"user_input": "q", "response": "x", "faithfulness": 4}])


def test_braintrust_spans_are_grouped(read, notices):
    root = {"id": "r", "span_id": "s", "root_span_id": "s", "input": {"question": "q"}, "output": "x"}
    scorer = {"span_id": "t", "root_span_id": "s", "scores": {"Factuality": 0}, "metadata": {"rationale": "why"}}
    (record,) = read([scorer, root | {"context": {"caller_lineno": 4}}])
    assert (record.question, record.source, record.judge.flagged, record.judge.rationale) == ("q", None, True, "why")
    assert "--map source=metadata.NAME" in notices[0]


def test_an_inspect_agent_has_its_tool_results_for_a_source(exports, read):
    sample = json.loads((exports / "inspect/log.json").read_text("utf-8"))["samples"][0]
    sample["messages"][1:1] = [
        {"role": "assistant", "content": "", "tool_calls": [{"id": "1", "function": "find", "arguments": {}}]},
        {"role": "tool", "content": "attachment://k", "tool_call_id": "1"},
    ]
    (record,) = read([sample | {"metadata": {}, "epoch": 2, "attachments": {"k": "found"}}])
    assert (record.id, record.source) == ("case-1:epoch-2", [{"id": "find:1", "text": "found"}])


def test_who_gave_a_score_is_not_taken_for_the_source(exports, read):
    outputs = [{"id": f"t{number}", "output": "x"} for number in range(1, 6)]
    records = read(outputs, join=exports / "langfuse/scores.csv", flag_if="score>0.5")
    assert [(record.source, record.judge.flagged) for record in records[:5]] == [(None, flag) for flag in FLAGS[:5]]


def test_from_names_a_tool_or_none(exports, read, refusal):
    assert "not as Inspect writes it" in refusal(exports / "outputs.csv", tool="inspect")
    assert read(exports / "phoenix/legacy_run_evals_joined.csv", tool="table", flag_if="score>0")[0].source is None


@pytest.mark.parametrize(("name", "key"), [("v3_annotations.csv", "span_id"), ("legacy_llm_classify.csv", "id")])
def test_judgements_without_outputs_say_what_to_join(exports, read, refusal, name, key):
    scores, outputs = exports / "phoenix" / name, exports / "outputs.csv"
    assert f"--join {scores} --on {key}" in refusal(scores)
    for main, other in ((outputs, scores), (scores, outputs)):
        records = read(main, join=other, on=key)
        assert [record.judge.flagged for record in records] == FLAGS
        assert all(record.output and record.source for record in records)
