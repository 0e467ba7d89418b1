import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import pytest

import srcaudit
from srcaudit.cli.main import COMMANDS

FLAGGED = {
    "id": "r1",
    "output": "Invoice INV-1042 is paid.",
    "source": "Ledger: INV-1042 was paid in full.",
    "judge": {"flagged": True, "rationale": "INV-1042 is not in the reference."},
}
MISSED = {
    "id": "r2",
    "output": "It was billed on INV-2041.",
    "source": "INV-2014 is open.",
    "judge": {"flagged": False},
}
REPORT = """\
The judge flagged 1 of 2 outputs; the source refutes 1 of those flags. The judge also passed 1
output that the source does not bear out.
Run `srcaudit gate` before you use these scores. A refuted flag does not make its output right.

  verdict   records  meaning
  artifact        1  flagged, but the source holds everything that the judge called missing
  missed          1  passed, but says something that the source does not bear out

1 of 2 (50.0%) outputs cite something that is not in the source: 1 cites an identifier.

Hallucination rate: 1 of 2 (50.0%) by the audit, which counts the confirmed and the missed.
  by the judge's flags  1 of 2 (50.0%)
The true rate may be higher: a look-up cannot see a false claim in prose that the judge passed.

flagged-but-present: INV-1042 is in the source
  r1 (standard input, line 1): artifact
  judge    INV-1042 is not in the reference.
  output   Invoice INV-1042 is paid.
                   ^^^^^^^^
  source   Ledger: INV-1042 was paid in full.
                   ^^^^^^^^
  rule     presence-with-judges-words; the judge counts as sighted: nothing records what it saw

absent-identifier: INV-2041 is not in the source
  r2 (standard input, line 2): missed
  output   It was billed on INV-2041.
                            ^^^^^^^^
  closest  INV-2014 is open.
           ^^^^^^^^
  rule     absent

"""
LINES = f"{json.dumps(FLAGGED)}\n{json.dumps(MISSED)}\n"


def test_text_report(cli):
    assert cli("audit", stdin=LINES).stdout.startswith(REPORT)


def test_show_and_fail_on(cli):
    result = cli("audit", "-", "--show", "missed", "--fail-on", "suspect,artifact", stdin=LINES)
    assert (result.exit_code, "INV-1042" in result.stdout, "INV-2041" in result.stdout) == (1, False, True)
    assert cli("audit", "--fail-on", "confirmed", stdin=LINES).exit_code == 0


def test_json_formats(cli):
    first, second = map(json.loads, cli("audit", "--format", "jsonl", stdin=LINES).stdout.splitlines())
    assert list(first) == ["id", "verdict", "mentions", "charges"]
    assert (first["mentions"][0]["charge"], first["charges"][0]["mentions"]) == ("refuted", [0])
    assert second["mentions"][0]["charge"] is None
    whole = json.loads(cli("audit", "--format", "json", stdin=LINES).stdout)
    assert (whole["schema"], whole["summary"]["records"], whole["summary"]["verdicts"]["missed"]) == (1, 2, 1)


def test_the_demo_fits_a_screen(cli):
    lines = cli("demo").stdout.splitlines()
    assert lines[0].startswith("The judge flagged 116 of 128 outputs")
    assert len(lines) <= 45
    assert max(map(len, lines)) <= 120


def test_one_cause_gets_one_notice_and_its_rule_works(cli, write_lines, tmp_path):
    path = write_lines("a.jsonl", ({"output": f"See report_{n}.pdf.", "source": "Some text."} for n in range(20)))
    printed = cli("audit", path, "--all").stdout
    assert "incompletely logged" in " ".join(printed.split())
    assert "absent-identifier" not in printed
    (tmp_path / "rules.toml").write_text(next(line for line in printed.splitlines() if "ignore =" in line))
    assert srcaudit.audit(path, config=tmp_path / "rules.toml").summary.outputs_with_absent["any"] == 0


def test_check_names_the_numbers_that_a_draft_lacks(cli, tmp_path):
    (tmp_path / "draft.md").write_text("Sales reached $4.2 million across 18 stores.")
    (tmp_path / "rewrite.md").write_text("Across 81 stores, sales hit $4,200,000.")
    result = cli("check", tmp_path / "rewrite.md", "--source", tmp_path / "draft.md")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, "1 of 2 mentions is not in the source: 81")
    assert cli("check", "--source", tmp_path / "draft.md", stdin="All 18 stores.").exit_code == 0


def test_check_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.txt").write_text("INV-1 is paid.")
    script = "import sys; from srcaudit.cli.main import main; main(standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script, "check", "INV-1", "--source", tmp_path],
        capture_output=True,
        text=True,
        check=True,
    )
    assert {"numpy", "polars", "rich", "jinja2", "openai"}.isdisjoint(loaded.stdout.split())


@pytest.mark.parametrize(
    "arguments", [["audit", "none.jsonl"], ["check", "x", "--source", "none"], ["index", "--info", "none"]]
)
def test_a_missing_path_is_one_message(cli, arguments):
    result = cli(*arguments)
    assert (result.exit_code, result.stderr.count("\n"), result.stderr[:11]) == (2, 1, "error: none")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example(cli, name):
    assert f"srcaudit {name}" in cli(name, "--help").stdout.partition("Example")[2]


def test_python_results_are_frozen_and_become_tables():
    audit = srcaudit.audit([FLAGGED, MISSED])
    with pytest.raises(dataclasses.FrozenInstanceError):
        audit.records[0].mentions[0].status = "absent"
    assert audit.to_polars()["status"].to_list() == ["present", "absent"]
    assert audit.to_polars("records")["verdict"].to_list() == ["artifact", "missed"]
    assert list(srcaudit.Auditor().stream([FLAGGED, MISSED])) == list(audit.records)


def test_quickly_built_results_have_every_field_in_order():
    result = srcaudit.audit([FLAGGED]).records[0]
    for built in (result, result.mentions[0], result.mentions[0].evidence[0]):
        assert list(vars(built)) == [field.name for field in dataclasses.fields(built) if field.name != "judge_name"]


def test_no_verdict_reads_review_or_meta():
    labelled = FLAGGED | {"review": {"flagged": True}, "meta": {"verdict": "confirmed"}}
    assert srcaudit.audit([labelled]).records[0].verdict == "artifact"


def test_a_saved_result_of_schema_1_opens(root):
    assert srcaudit.gate(root / "fixtures" / "stored" / "audit-1.json").decision == "inconclusive"


def test_every_public_name_loads_and_is_typed(root):
    stub = (root / "srcaudit" / "__init__.py").read_text()
    assert all(getattr(srcaudit, name) and f"{name} as {name}" in stub for name in srcaudit.__all__)


def test_an_input_is_never_written_over(cli, write_lines):
    path = write_lines("a.jsonl", [FLAGGED])
    before = path.read_bytes()
    results = [cli("audit", path, "-o", path), cli("check", "INV-1", "--source", path, "-o", path)]
    assert [(r.exit_code, "would write over" in r.stderr) for r in results] == [(2, True)] * 2
    assert path.read_bytes() == before


def test_the_ending_picks_the_format_or_is_refused(cli, write_lines, tmp_path):
    path = write_lines("a.jsonl", [FLAGGED])
    cli("check", "INV-1042", "--source", path, "-o", tmp_path / "c.json")
    assert json.loads((tmp_path / "c.json").read_text())["schema"] == 1
    assert "writes no xlsx" in cli("audit", path, "-o", tmp_path / "a.xlsx").stderr


@pytest.mark.parametrize("text", ["answr.txt", "out/answer", "", "."])
def test_check_does_not_pass_on_a_mistyped_path(cli, write_lines, text):
    assert cli("check", text, "--source", write_lines("a.jsonl", [FLAGGED])).exit_code == 2


@pytest.mark.parametrize(("name", "remedy"), [("a.json", "srcaudit report"), ("a.jsonl", "--format json")])
def test_a_result_is_not_taken_for_records(cli, tmp_path, name, remedy):
    cli("audit", "-o", tmp_path / name, stdin=LINES)
    result = cli("audit", tmp_path / name)
    assert (result.exit_code, remedy in result.stderr) == (2, True)


@pytest.mark.parametrize("given", [{"source": Path("a.txt")}, {"source": b"x"}, {"source": "x", "judge": {"score": 1}}])
def test_python_check_refuses_what_it_would_misread(given):
    with pytest.raises(srcaudit.SrcauditError):
        srcaudit.check("INV-1", **given)


def chat(*turns):
    messages = [{"role": "user", "content": "Refund me."}]
    for number, (arguments, result) in enumerate(turns[:-1]):
        call = {"id": str(number), "function": {"name": "tool", "arguments": json.dumps(arguments)}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages += [{"role": "tool", "tool_call_id": str(number), "content": result}] if result else []
    return srcaudit.audit([{"messages": [*messages, {"role": "assistant", "content": turns[-1]}]}]).records[0]


def test_a_tool_does_not_vouch_for_an_amount_that_it_was_given():
    assert [m.text for m in chat(({"amount": 743.21}, "refunded 743.21"), "I refunded $743.21.").absent] == ["$743.21"]
    assert not chat(({"limit": 5}, "There are 5 open orders."), "You have 5 open orders.").absent


def test_a_missing_result_raises_no_alarm_on_later_arguments():
    assert not chat(({}, "customer ACME-12"), ({"id": "ACME-12"}, None), "Done.").absent
