"""`--verify model` through batch files, and the script that measures it that way."""

import json
import subprocess
import sys

import pytest

from tests.chat_server import completion
from tests.verifying.scripted_model import TESTED, is_test, right_answer
from tests.verifying.test_model import reply, row


def answered(requests, taking_test=right_answer):
    for line in requests.read_text().splitlines():
        request = json.loads(line)
        prompt = "\n\n".join(message["content"] for message in request["body"]["messages"])
        response = {"status_code": 200, "body": completion((taking_test if is_test(prompt) else reply)(prompt)).body}
        yield json.dumps({"custom_id": request["custom_id"], "response": response}) + "\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """It holds more flags than one batch of the verifier takes."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row(str(number))) + "\n" for number in range(150)))
    return tmp_path


def test_the_way_out_and_back(cli, folder):
    given = ("audit", "in.jsonl", "--verify", "model", "--model", "m", "--format", "json")
    assert cli(*given, "--batch-out", "out.jsonl").stdout.startswith(f"{150 + TESTED} calls written")
    lines = list(answered(folder / "out.jsonl"))
    (folder / "results.jsonl").write_text("".join(reversed(lines[:-2])))
    work = json.loads(cli(*given, "--batch-in", "results.jsonl").stdout)["summary"]["verifier"]
    assert (work["cleared"], work["failed"], work["calls"]) == (148, 2, 148 + TESTED)
    assert cli(*given, "--batch-out", "out.jsonl").stdout.startswith("2 calls written")
    (folder / "results.jsonl").write_text("".join(answered(folder / "out.jsonl")))
    work = json.loads(cli(*given, "--batch-in", "results.jsonl").stdout)["summary"]["verifier"]
    assert (work["cleared"], work["failed"], work["reused"]) == (150, 0, 148 + TESTED)


def test_a_batch_of_a_model_that_fails_its_test_changes_nothing_and_is_logged(cli, folder):
    given = ("audit", "in.jsonl", "--verify", "model", "--model", "m", "--format", "json")
    cli(*given, "--batch-out", "out.jsonl")
    (folder / "results.jsonl").write_text("".join(answered(folder / "out.jsonl", reply)))
    summary = json.loads(cli(*given, "--batch-in", "results.jsonl").stdout)["summary"]
    assert (summary["verifier"]["test"], summary["verdicts"]["undecided"]) == ("failed", 150)
    assert len((folder / "srcaudit-log.jsonl").read_text().splitlines()) == 150 + TESTED


def test_one_batch_holds_both_readings(cli, folder):
    judge = {"flagged": True, "rationale": "That water damage closed the east wing is wrong.", "saw": "source"}
    (folder / "in.jsonl").write_text(json.dumps(row(judge=judge)))
    given = ("audit", "in.jsonl", "--verify", "model", "--model", "m", "--format", "json")
    assert cli(*given, "--batch-out", "out.jsonl").stdout.startswith(f"{2 + TESTED} calls written")
    (folder / "results.jsonl").write_text("".join(answered(folder / "out.jsonl")))
    work = json.loads(cli(*given, "--batch-in", "results.jsonl").stdout)["summary"]["verifier"]
    assert (work["cleared"], work["second_readings"]) == (1, 1)


def test_the_benchmark_scores_a_batch_and_its_recording(root, folder):
    def run(*arguments):
        command = [sys.executable, root / "scripts" / "bench", "verifier", *arguments, "--model", "m"]
        return subprocess.run(
            [*command, "--data", ".", "--set", "ragtruth"], capture_output=True, text=True, check=True
        ).stdout

    rows = [row("a", review={"flagged": False}), row("b", review={"flagged": True}, source="The shop sells old maps.")]
    (folder / "ragtruth_blind.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run("write", ".")
    (folder / "ragtruth.results.jsonl").write_text("".join(answered(folder / "ragtruth.requests.jsonl")))
    for printed in run("score", "."), run("score", "."), run("score", ".", "--replay"):
        assert "false flags cleared 0 of 1 (0.0%) 1 of 1 (100.0%)" in " ".join(printed.split())
        assert "sound flags overturned 0 of 1 (0.0%) 0 of 1 (0.0%)" in " ".join(printed.split())


def test_what_a_batch_run_leaves_undone_is_said(cli, folder):
    given = ("audit", "in.jsonl", "--verify", "model", "--model", "m")
    assert "-o writes nothing" in cli(*given, "--batch-out", "out.jsonl", "-o", "audit.json").stderr
    (folder / "results.jsonl").write_text("".join(answered(folder / "out.jsonl")))
    assert "--fresh" not in cli(*given, "--batch-in", "results.jsonl").stderr
    assert f"the log already had {150 + TESTED} replies" in cli(*given, "--batch-in", "results.jsonl").stderr
