"""Data sets in BEIR layout, from a folder and through `datasets`."""

import pytest

import srcaudit


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_queries_with_missing_documents_are_counted_and_left_out(finance, cli):
    append(finance / "qrels/test.tsv", "1\t999\t1\n77\t1000\t1\n2\t998\t0\n")
    queries = srcaudit.bench_fiqa(finance, limit=2).queries
    assert (queries.listed, queries.incomplete, queries.used) == (15, 2, 2)
    assert "2 of the 15 listed were left out" in cli("bench", "fiqa", "--data", finance, "--limit", 2).stdout


def test_the_qrels_are_the_test_split_or_the_only_file(finance):
    qrels = finance / "qrels"
    (qrels / "dev.tsv").write_text("Query ID\tcorpus_id\tScore\n1\t1000\t1\n")
    assert srcaudit.bench_fiqa(finance, limit=1).queries.listed == 14
    (qrels / "test.tsv").rename(qrels / "train.tsv")
    with pytest.raises(srcaudit.SrcauditError, match=r"no test\.tsv among dev\.tsv, train\.tsv"):
        srcaudit.bench_fiqa(finance)
    (qrels / "train.tsv").unlink()
    assert srcaudit.bench_fiqa(finance).queries.listed == 1


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("corpus.jsonl", '{"_id": "1000", "text": "Another."}', "line 29: duplicate id '1000'"),
        ("corpus.jsonl", '{"text": "No id."}', "line 29: no '_id'"),
        ("corpus.jsonl", '{"_id": "x", "text": ["a"]}', "line 29: 'text' is not text"),
        ("queries.jsonl", '{"_id": "15", "te', "queries.jsonl, line 15"),
        ("qrels/test.tsv", "1\t1000\thigh", "line 30: the score 'high' is not a number"),
        ("qrels/test.tsv", "1\t1000\tNaN", "line 30: the score 'NaN' is not a number"),
    ],
)
def test_a_bad_line_is_named(finance, cli, name, line, message):
    append(finance / name, line + "\n")
    done = cli("bench", "fiqa", "--data", finance)
    assert done.exit_code == 2 and message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--data", "nowhere"], "no such folder"),
        (["--data", ".", "--example"], "Give one of them"),
        (["--example", "--limit", 0], "--limit: 0 is out of range"),
        (["--example", "--distractors", -1], "--distractors: -1 is out of range"),
        (["--example", "--dry-run"], "no model is named"),
        (["--example", "--base-url", "http://127.0.0.1/v1"], "no model is named"),
    ],
)
def test_bad_options_are_refused(cli, arguments, message):
    done = cli("bench", "fiqa", *arguments)
    assert done.exit_code == 2 and message in done.stderr


@pytest.mark.parametrize(
    "ids", [["MED-10", "MED-11"], ["Paris_(band)", "Paris,_band"], ["7", "007"], ["北京", "上海"], ["9" * 20, "a1"]]
)
def test_any_ids_give_tags_that_resolve(tmp_path, write, ids):
    texts = ["The first fund charges its members $4,250 a year. It has done so for a very long time.", "ありがとう"]
    write(tmp_path / "corpus.jsonl", [{"_id": name, "text": text} for name, text in zip(ids, texts, strict=True)])
    write(tmp_path / "queries.jsonl", [{"_id": n, "text": "?"} for n in range(12)])
    (tmp_path / "qrels").mkdir()
    qrels = "".join(f"{n}\t{ids[n % 2]}\t1\n" for n in range(12))
    (tmp_path / "qrels/test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{qrels}", encoding="utf-8")
    result = srcaudit.bench_fiqa(tmp_path)
    tags, invented = result.rows[-1].resolved, result.simulation.faults[3].recall
    assert tags.total - tags.count == invented.total == invented.count and tags.count > 0
    assert result.simulation.false_alarms.count == 0


@pytest.fixture
def hub(finance, tmp_path, monkeypatch, lines, write):
    """The shipped set as the Hub has FiQA: two configurations, and qrels apart with integer ids."""
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    configs = ""
    for part in ("corpus", "queries"):
        write(tmp_path / "fiqa" / f"{part}.jsonl", [{"title": ""} | row for row in lines(finance / f"{part}.jsonl")])
        configs += f"- config_name: {part}\n  data_files:\n  - split: {part}\n    path: {part}.jsonl\n"
    (tmp_path / "fiqa/README.md").write_text(f"---\nconfigs:\n{configs}---\n")
    header, *rows = (line.split("\t") for line in (finance / "qrels/test.tsv").read_text().splitlines())
    write(tmp_path / "fiqa-qrels/test.jsonl", [dict(zip(header, map(int, row), strict=True)) for row in rows])
    return tmp_path / "fiqa"


def test_the_datasets_path_gives_what_the_folder_gives(hub, finance):
    loaded, read = srcaudit.bench_fiqa(dataset=str(hub), limit=4), srcaudit.bench_fiqa(finance, limit=4)
    assert (loaded.signature, loaded.rows, loaded.documents) == (read.signature, read.rows, 28)


def test_offline_the_message_names_the_other_ways(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path)
    done = cli("bench", "fiqa")
    error = done.stderr.splitlines()[-1]
    assert done.exit_code == 2 and error.startswith("error: BeIR/fiqa: cannot load")
    assert "--data DIR" in error and "--example" in error
