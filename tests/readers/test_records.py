import gzip
import io
import json
import subprocess
import sys

import pytest

from srcaudit.model.records import Claim, Judgement, Record, Review, Span, Step
from srcaudit.readers.batch.ids import SeenIds
from srcaudit.readers.load import read_records
from srcaudit.readers.records import parse_record, record_to_row
from srcaudit.readers.values import jsontext

GOOD = '{"id": "a", "output": "x"}\n'
FULL = Record(
    id="007",
    output="out",
    source={"k": [1, 2]},
    question="q",
    ambient="sys",
    reference="ref",
    judge=Judgement(
        flagged=None,
        score=0,
        rationale="why",
        claims=(Claim(text="c", flagged=True, rationale="r"), Claim(text="d")),
        scores={"clarity": 4.5},
        kind="correctness",
        context="",
        saw="reference",
        model="m",
        fingerprint={"prompt": "1"},
        insufficient=True,
        error="late",
    ),
    review=Review(flagged=False, spans=(Span(start=0, end=2),), scores={"h": 1}, raters={"r": 2}, insufficient=True),
    meta={"condition": "json"},
    steps=(Step(text="{}", tool="find", after=1), Step(text="hm")),
)


def test_every_field_survives_a_round_trip(write, read, notices):
    assert parse_record(record_to_row(FULL), "") == FULL
    assert read(write("a.jsonl", [record_to_row(FULL)])) == read([FULL]) == [FULL]
    assert notices == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "b", "output": "x', "not JSON"),
        ("[1, 2]", "must be an object"),
        ('"text"', "must be an object"),
        ('{"id": "a", "output": "y"}', "duplicate id 'a'"),
        ('{"id": "b"}', "no 'output'"),
        ('{"output": null}', "'output' is null"),
        ('{"output": 4}', "'output' must be text"),
        ('{"output": ["x"], "extra": 1}', "'output' must be text"),
        ('{"id": [], "output": "x"}', "'id' must be"),
        ('{"output": "x", "judge": "bad"}', "'judge' must be an object"),
        ('{"output": "x", "judge": {"flagged": "maybe"}}', "'judge.flagged' must be true or false"),
        ('{"output": "x", "judge": {"flagged": true, "score": "high"}}', "'judge.score' must be a number"),
        ('{"output": "x", "judge": {"claims": 3}}', "'judge.claims' must be a list"),
        ('{"output": "x", "judge": {"kind": "style"}}', "hallucination or correctness"),
        ('{"output": "x", "review": {"spans": [{"start": 4, "end": 1}]}}', "before its start"),
        ('{"output": "x", "meta": 3}', "'meta' must be an object"),
        ('{"output": "x", "source": ' + "[" * 101 + "]" * 101 + "}", "100 levels"),
        ('{"output": "x", "source": ' + "[" * 200_000, "100 levels"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_line_is_named_or_skipped(write, read, refusal, notices, line, cause):
    path = write("a.jsonl", GOOD + line + '\n{"id": "z", "output": "y"}\n')
    message = refusal(path)
    assert message.startswith(f"{path}, line 2: ")
    assert cause in message
    assert [record.id for record in read(path, skip_invalid=True)] == ["a", "z"]
    assert "line 2" in notices[-2]
    assert notices[-1] == "skipped 1 invalid record."


@pytest.mark.parametrize("first", ['{"id": "b", "output": "x', "oops", '{"output": "x",}'])
def test_a_broken_first_line_is_only_that(write, read, refusal, first):
    path = write("a.jsonl", f"{first}\n{GOOD}")
    assert "line 1: not JSON" in refusal(path)
    assert len(read(path, skip_invalid=True)) == 1


def test_a_record_past_the_size_limit_is_refused(write, read, refusal):
    path = write("a.jsonl", f'{{"output": "{"x" * jsontext.MAX_RECORD_BYTES}"}}\n{GOOD}')
    assert "line 1: the record is larger than the limit of 64 MiB" in refusal(path)
    assert [record.id for record in read(path, skip_invalid=True)] == ["a"]


def test_files_that_give_no_record(write, refusal, tmp_path):
    assert "empty" in refusal(write("a.jsonl", "\n \n"))
    assert "empty" in refusal(write("a.csv", "id,output\n"))
    assert "No such file" in refusal(tmp_path / "gone.jsonl")
    assert "none of its records" in refusal(write("b.jsonl", "oops\n"), skip_invalid=True)
    assert "not a format" in refusal(write("c.jsonl", bytes(range(256))))
    assert "damaged" in refusal(write("d.jsonl.gz", gzip.compress(GOOD.encode())[:-6]))
    assert "no records" in refusal([])


def test_a_cyclic_mapping_is_refused(refusal):
    source = []
    source.append(source)
    assert "100 levels" in refusal([{"output": "x", "source": source}])


def test_what_strict_json_lacks_is_read(write, read):
    line = '{"id": 12345678901234567890123, "output": "a\\ud800", "judge": {"flagged": true, "score": NaN}}'
    (record,) = read(write("a.jsonl", line))
    assert (record.id, record.output, record.judge.score) == ("12345678901234567890123", "a\ufffd", None)


def test_missing_ids_are_stable_and_unique(write, read):
    rows = [{"id": "row-2", "output": "a"}, {"output": "b"}, {"output": "c"}]
    paths = [write("a.jsonl", rows), write("b.jsonl", rows[1:])]
    assert [record.id for record in read(paths)] == ["row-2", "row-2#2", "row-3", "row-4", "row-5"]


def test_ids_that_repeat_across_files_can_take_the_file_name(write, read, refusal):
    paths = [write("a.jsonl", GOOD), write("b.jsonl", GOOD)]
    assert "id=@file+id" in refusal(paths)
    assert [record.id for record in read(paths, map=["id=@file+id"])] == ["a.jsonl:a", "b.jsonl:a"]


def test_seen_ids_survive_growth():
    seen = SeenIds()
    assert all(seen.add(str(n)) for n in range(5000))
    assert not any(seen.add(str(n)) for n in range(5000))


@pytest.mark.parametrize(
    ("judge", "rule", "flagged"),
    [
        ({"score": 3}, "score<=3", True),
        ({"score": "4/5"}, "score <= 3", False),
        ({"score": 4, "flagged": False}, "judge.score<5", True),
        ({"score": 1, "error": "timeout"}, "score<3", None),
        ({"flagged": True, "error": "timeout"}, None, None),
        ({"score": 1, "flagged": None}, None, None),
        ({"rationale": "hm"}, None, None),
        ({"claims": [{"text": "a", "flagged": False}, {"text": "b", "flagged": True}]}, None, True),
        ({"scores": {"h": 2, "c": 5}}, "scores.h<3 and c>4", True),
        ({"scores": {"h": 4, "c": 5}}, "h<3 or c<3", False),
        ({"label": "Nope"}, "label==nope", True),
        ({"pass": "no"}, None, True),
        ({"verdict": "grounded"}, None, False),
    ],
)
def test_flags(read, judge, rule, flagged):
    assert read([{"output": "x", "judge": judge}], flag_if=rule)[0].judge.flagged is flagged


def test_polarity_is_never_guessed(read, refusal):
    rows = [{"output": "x", "judge": {"score": 2}}]
    assert "--flag-if 'score<=3'" in refusal(rows)
    assert "--flag-if" in refusal(rows, skip_invalid=True)
    assert "--flag-if" in refusal([{"answer": "x", "hallucination_score": 0.9}])
    assert "label==no" in refusal([{"answer": "x", "verdict": "yes", "reason": "r"}])
    assert "no record has 'scroe'" in refusal(rows, flag_if="scroe<3")
    assert "cannot read the rule" in refusal(rows, flag_if="low")
    assert read(rows, need_flags=False)[0].judge == Judgement(score=2)


def test_judge_saw_holds_for_the_whole_file(read):
    (record,) = read([{"output": "x", "judge": {"flagged": True, "context": "c"}}], judge_saw="source")
    assert (record.judge.saw, record.judge.context) == ("source", None)


def test_standard_input_is_streamed(monkeypatch):
    stream = io.BytesIO("".join(json.dumps({"output": "x" * 100}) + "\n" for _ in range(10_000)).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    assert next(read_records("-")).origin == "standard input, line 1"
    assert stream.tell() < 200_000


def test_the_record_layout_loads_nothing_that_other_layouts_need(root):
    program = (
        "import sys, pathlib; from srcaudit.readers import load; from srcaudit.readers.corpus import documents;"
        "list(load.read_records('corpora/library/answers.jsonl'));"
        "list(documents.read_documents(pathlib.Path('corpora/library/corpus.jsonl'), 'c')); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).split()
    assert "srcaudit.readers.records" in modules
    assert not {"polars", "numpy", "srcaudit.readers.exports", "srcaudit.readers.layouts.shaping"} & set(modules)
