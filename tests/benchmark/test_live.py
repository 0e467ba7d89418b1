"""Runs with a model on a loopback server, and with answers from a file."""

import json
import re

import pytest

import srcaudit
from tests.chat_server import ChatServer, completion, failure


def model(request):
    """Answers with the words around the first amount. As a judge, it objects to an amount that it is not shown."""
    blocks = request.blocks
    if "output" not in blocks:
        tag = re.search(r"(\[doc-\d+\])[^\n]*?\$\d", blocks["context"])
        words = re.search(r"(?:[A-Za-z]+ ){0,6}[$][0-9.,]*[0-9](?: [a-z]+){0,3}", blocks["context"])[0]
        return f"{words}. {tag[1] if tag else ''}"
    amount = re.search(r"[$][0-9.,]*[0-9]", blocks.pop("output"))[0]
    seen = any(amount in text for text in blocks.values())
    grades = {name: {"reason": "Fine.", "score": 4} for name in ("correctness", "completeness", "clarity")}
    reason = "Supported." if seen else f"{amount} is not in the reference."
    return grades | {"hallucination": {"reason": reason, "score": 5 if seen else 2}}


def run(cli, server, folder, *more):
    return cli("bench", "fiqa", "--example", "--limit", 4, "-o", folder, "--format", "json", *server.arguments, *more)


def test_a_live_run_answers_and_judges_both_ways(cli, tmp_path):
    with ChatServer(model) as server:
        result = json.loads(run(cli, server, tmp_path, "--judge-model", "strict").stdout)
    assert {(r.body["model"], "output" in r.blocks) for r in server.requests} == {("scripted", False), ("strict", True)}
    assert (result["answers"], result["judge"], result["simulation"]) == ("scripted", "strict", None)
    assert result["usage"]["calls"] == len(server.requests)
    assert [(row["view"], row["quality"]) for row in result["rows"]] == [("blind", 4)] * 4 + [("sighted", 4)] * 4
    for blind, sighted in zip(result["rows"][:4], result["rows"][4:], strict=True):
        assert blind["flagged"]["count"] >= blind["refuted"]["count"] > 0 == sighted["flagged"]["count"]
        assert blind["checkable"]["value"] == (blind["condition"] == "tagged")
    assert [trust["comparison"]["tainted"] for trust in result["trust"]] == [["hallucination"]] * 2
    names = "answers.jsonl calls.jsonl contexts.jsonl judged-blind.jsonl judged-sighted.jsonl result.json run.json"
    assert sorted(path.name for path in tmp_path.iterdir()) == names.split()


@pytest.mark.parametrize("stop", [5, 22])
def test_a_stopped_run_resumes_without_asking_twice(cli, tmp_path, stop):
    with ChatServer(lambda request: failure(401) if len(server.requests) == stop else model(request)) as server:
        stopped = run(cli, server, tmp_path, "--concurrency", 1)
        assert stopped.exit_code == 2 and not (tmp_path / "result.json").exists()
        resumed = json.loads(run(cli, server, tmp_path).stdout)
        answered = [request.text for number, request in enumerate(server.requests, 1) if number != stop]
        assert len(set(answered)) == len(answered)
        again = json.loads(run(cli, server, tmp_path).stdout)
    assert again["usage"]["calls"] == 0 and again["rows"] == resumed["rows"]
    assert sum(row["flagged"]["total"] for row in resumed["rows"]) == 32


def test_a_dry_run_counts_calls_and_does_nothing(cli, tmp_path):
    with ChatServer(model) as server:
        result = json.loads(run(cli, server, tmp_path / "run", "--dry-run").stdout)
    assert (result["usage"]["calls"], result["rows"], server.requests) == (48, [], [])
    assert not (tmp_path / "run").exists()


def test_failed_answers_and_judgements_are_counted(cli, tmp_path):
    def script(request):
        if "output" in request.blocks:
            return "No grade."
        return completion("") if "(:Document" in request.prompt else model(request)

    with ChatServer(script) as server:
        result = json.loads(run(cli, server, tmp_path).stdout)
    assert any("4 calls gave no answer" in caveat for caveat in result["caveats"])
    assert any("24 judgements failed" in caveat for caveat in result["caveats"])
    assert {(row["quality"], row["flagged"]["total"]) for row in result["rows"]} == {(None, 0)}


def test_answers_come_from_a_file_of_records(tmp_path, write):
    rows = [
        {"id": "1:tagged", "output": "Interest runs at 18.9% a year [doc-1000]."},
        {"id": "1:prose", "output": "Interest runs at 81.9% a year."},
        {"id": "x", "meta": {"query_id": 2, "condition": "own"}, "output": "It is $77 [1].", "source": ["It is $77."]},
        {"id": "99:prose", "output": "Nobody asked."},
    ]
    notices = []
    result = srcaudit.bench_fiqa(example=True, answers=write(tmp_path / "mine.jsonl", rows), on_notice=notices.append)
    found = {row.condition: (row.absent.count, row.checkable.count) for row in result.rows}
    assert found == {"tagged": (0, 1), "prose": (1, 0), "own": (0, 1)}
    assert (result.answers, result.queries.used, result.simulation) == ("mine.jsonl", 2, None)
    assert "The judge is simulated" in result.caveats[0] and "line 4" in notices[0]


def test_a_file_of_answers_is_only_judged_by_the_model(cli, tmp_path):
    (answers := tmp_path / "mine.csv").write_text("query_id,condition,answer\n1,json,It is $250.\n2,json,It is $9.\n")
    with ChatServer(model) as server:
        result = json.loads(run(cli, server, tmp_path / "run", "--answers", answers).stdout)
    assert len(server.requests) == 4 and all("output" in request.blocks for request in server.requests)
    assert [(trust["view"], trust["comparison"]) for trust in result["trust"]] == [("blind", None), ("sighted", None)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"id": "q9", "output": "A."}], "no record answers a query"),
        ([{"query_id": 1, "output": "A."}, {"query_id": 1, "output": "B."}], "line 2: a second answer to query '1'"),
    ],
)
def test_answers_that_do_not_fit_are_refused(tmp_path, write, rows, message):
    with pytest.raises(srcaudit.SrcauditError, match=message):
        srcaudit.bench_fiqa(example=True, answers=write(tmp_path / "mine.jsonl", rows))
