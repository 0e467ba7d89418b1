"""`report` renders whatever a public function returns, and its saved JSON."""

import sys
from pathlib import Path

import pytest

import srcaudit

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
JUDGE = {"model_command": f"{sys.executable} {FIXTURES / 'judging/toy_judge.py'}", "log": None}
SERVICE = f"{sys.executable} {FIXTURES / 'judging/service.py'}"
KINDS = {
    "check": (lambda folder: srcaudit.check("See INV-2041 <b>\x1b[31m.", "INV-2014"), "INV-2041"),
    "judge": (lambda folder: srcaudit.judge(FIXTURES / "judging/answers.jsonl", **JUDGE), "does not mention"),
    "probe": (lambda folder: srcaudit.probe(FIXTURES / "judging/probes.toml", command=SERVICE, **JUDGE), "probe"),
    "triggers": (
        lambda folder: srcaudit.triggers(sorted(FIXTURES.glob("triggers/*.jsonl")), FIXTURES / "triggers/rules.toml"),
        "ambient alone",
    ),
    "index": (lambda folder: srcaudit.index(FIXTURES / "rewrite", folder / "index", jobs=1), "passages"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_result_and_its_saved_json_give_the_same_reports(kind, tmp_path):
    make, words = KINDS[kind]
    result, path = make(tmp_path), tmp_path / "saved.json"
    path.write_text(srcaudit.report(result, "json"), encoding="utf-8")
    for form in ("text", "markdown", "html"):
        report = srcaudit.report(result, form)
        assert words in report.replace("\\", "")
        assert "\x1b" not in report
        assert srcaudit.report(path, form) == report
    assert words in result._repr_html_()


def test_one_result_has_the_tables_of_an_audit():
    result = srcaudit.check("See INV-2041.", "INV-2014")
    assert "INV-2041,4,12,absent" in srcaudit.report(result, "csv")
    assert 'failures="1"' in srcaudit.report(result, "junit")


def test_the_command_renders_a_saved_check(cli):
    arguments = ("check", "See INV-2041.", "--source", FIXTURES / "rewrite")
    assert (
        cli("report", "--format", "text", stdin=cli(*arguments, "--format", "json").stdout).stdout
        == cli(*arguments).stdout
    )
