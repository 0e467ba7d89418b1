"""From a file as it was saved to the verdicts."""

import json

import pandas as pd
import pytest

import srcaudit

CASES = ["artifact", "artifact", "confirmed", "missed", "clean", "unjudged"]


def verdicts(data, **options):
    return [result.verdict for result in srcaudit.audit(data, **options).records]


@pytest.mark.parametrize(
    "name",
    [
        "ragas/traces.json",
        "deepeval/v4_test_run.json",
        "deepeval/v3_latest_test_run.json",
        "deepeval/v4_evaluation_result.json",
        "promptfoo/results.json",
        "inspect/log.json",
        "inspect/log_zstd.eval",
        "inspect/log_deflate_v0.3.130.eval",
        "phoenix/v3_results.csv",
        "phoenix/v2.0_results.jsonl",
        "phoenix/legacy_run_evals_joined.csv",
        "mlflow/result_df.csv",
        "mlflow/result_df.jsonl",
        "braintrust/scores.jsonl",
    ],
)
def test_exports_with_rationales(exports, name):
    assert verdicts(exports / name) == CASES


@pytest.mark.parametrize(
    "name", ["ragas/results_after_parquet.csv", "promptfoo/results.csv", "braintrust/local_eval.json"]
)
def test_exports_without_rationales(exports, name):
    found = verdicts(exports / name)
    assert set(found[:2]) <= {"suspect", "undecided"}
    assert found[2:] == CASES[2:]


@pytest.mark.parametrize(
    "recipe",
    [
        "langfuse/traces.csv --map source=metadata.context --map question=input.question "
        "--join langfuse/scores.csv --on id=traceId --metric Hallucination --flag-if score>0.5",
        "langsmith/results.csv --map output=outputs.answer --map source=outputs.documents "
        "--join langsmith/feedback.jsonl --on id=run_id --metric grounded --flag-if score<1",
        "langfuse/traces.csv langfuse/scores.csv --flag-if score>0.5",
        "langfuse/scores.csv langfuse/traces.csv --flag-if score>0.5",
        "langfuse/traces.csv --join langfuse/scores.csv --flag-if score>0.5",
        "langsmith/results.csv langsmith/feedback.jsonl --flag-if score<1",
    ],
)
def test_recipes_for_hosted_tools(exports, cli, monkeypatch, recipe):
    monkeypatch.chdir(exports)
    done = cli("audit", *recipe.split(), "--format", "jsonl")
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == CASES


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_the_library_gives_the_same_records_and_verdicts_as_a_table(root, tmp_path, read, ending):
    original, corpus = root / "corpora/library/answers.jsonl", root / "corpora/library/corpus.jsonl"
    frame = pd.json_normalize([json.loads(line) for line in original.read_text("utf-8").splitlines()])
    path = tmp_path / f"answers.{ending}"
    frame.to_csv(path, index=False) if ending == "csv" else frame.to_excel(path, index=False)
    assert read(path) == read(original)
    assert verdicts(path, corpus=corpus) == verdicts(original, corpus=corpus)


def test_in_a_trace_only_tool_results_vouch(root):
    paid, guessed = srcaudit.audit(root / "fixtures/chats.jsonl").records
    assert {m.text: m.status for m in paid.mentions if m.step is None}["RC-88213"] == "present"
    assert not paid.absent
    assert {(m.text, m.step) for m in guessed.absent} == {("INV-9999", None), ("INV-9999", 0)}


def test_a_trace_with_a_missing_result_is_unchecked(root):
    row = json.loads((root / "fixtures/chats.jsonl").read_text("utf-8").splitlines()[0])
    del row["messages"][3]
    (result,) = srcaudit.audit([row | {"judge": {"flagged": False}}]).records
    assert (result.verdict, result.absent) == ("unchecked", ())


def test_evidence_names_the_row(write):
    ledger = write("ledger.csv", "invoice,paid\nINV-1041,yes\nINV-1042,no\n")
    (evidence,) = srcaudit.check("INV-1042 is open.", corpus=[ledger]).mentions[0].evidence
    assert evidence.doc.endswith("ledger.csv")
    assert "row 3" in evidence.path


def test_preview_needs_no_flag_rule(write, cli):
    done = cli("audit", write("a.csv", "answer,score\nHello,2\n"), "--preview")
    assert done.exit_code == 0
    assert "output    Hello" in done.stdout
