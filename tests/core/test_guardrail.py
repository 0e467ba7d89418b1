"""`Result.ok`, chats and policies."""

import dataclasses
import json

import pytest

import srcaudit


@pytest.mark.parametrize("source", [None, "", "  ", [], [""], {}, [{"id": "a", "text": ""}]])
def test_an_empty_retrieval_is_not_ok(source):
    result = srcaudit.check("It has shipped.", source)
    assert (result.ok, result.absent) == (False, ())
    assert "there is no source" in srcaudit.report(result, "text")


def test_any_alarm_is_not_ok():
    result = srcaudit.check("See INV-1042.", "INV-1042", judge={"flagged": True})
    misbound = dataclasses.replace(result.mentions[0], misbound=True)
    assert result.ok
    assert not dataclasses.replace(result, mentions=(misbound,)).ok
    assert not srcaudit.check("See INV-1043.", "INV-1042").ok


@pytest.mark.parametrize(
    ("policy", "broken"),
    [
        (None, ["$75"]),
        ({"number": "ignore"}, []),
        ({"identifier": "strict"}, ["ORD-5821", "$75"]),
        ({"identifier": "strict", "number": "ignore"}, ["ORD-5821"]),
    ],
)
def test_a_policy_changes_ok_and_no_status(policy, broken):
    result = srcaudit.check("ORD-5821 costs $75.", "It costs $30.", question="What is ORD-5821?", policy=policy)
    assert ([mention.text for mention in result.violations], result.ok) == (broken, not broken)
    assert [mention.status for mention in result.mentions] == ["echoed", "absent"]


@pytest.mark.parametrize(("policy", "words"), [({"numbers": "ignore"}, "no kind"), ({"number": "off"}, "no rule")])
def test_a_bad_policy_is_named(policy, words):
    with pytest.raises(srcaudit.SrcauditError, match=words):
        srcaudit.check("x", "y", policy=policy)


def test_the_command_takes_a_policy(cli, tmp_path):
    (source := tmp_path / "source.txt").write_text("It costs $30.")
    assert cli("check", "It costs $75.", "--source", source).exit_code == 1
    run = cli("check", "It costs $75.", "--source", source, "--policy", "number=ignore")
    assert (run.exit_code, "No mention breaks the policy" in run.stdout) == (0, True)


CALL = {"id": "c", "type": "function", "function": {"name": "orders", "arguments": "{}"}}
ASKED = [{"role": "user", "content": "Where is my order?"}, {"role": "assistant", "tool_calls": [CALL]}]


def chat(result, reply=None):
    replies = [{"role": "assistant", "content": reply}] if reply else []
    return [*ASKED, {"role": "tool", "tool_call_id": "c", "content": result}, *replies]


def test_a_chat_stands_in_for_the_output_and_the_source():
    assert srcaudit.check(messages=chat("ORD-5821 shipped", "ORD-5821 has shipped.")).ok
    assert not srcaudit.check(messages=chat("ORD-5821 shipped", "ORD-5822 has shipped.")).ok
    assert srcaudit.check("ORD-5821 has shipped.", messages=chat("ORD-5821 shipped")).ok
    assert srcaudit.check(source="ORD-7", messages=chat("ORD-5821 shipped", "ORD-5821 and ORD-7 have shipped.")).ok


@pytest.mark.parametrize("result", ["", "[]"])
def test_a_chat_whose_tool_found_nothing_is_not_ok(result):
    assert not srcaudit.check(messages=chat(result, "ORD-5821 has shipped.")).ok


def test_there_must_be_an_output():
    with pytest.raises(srcaudit.SrcauditError, match="no output"):
        srcaudit.check(source="x")


def test_audit_writes_the_corrected_rows(tmp_path):
    judge = {"flagged": True, "rationale": "INV-1042 is not in the reference."}
    path = tmp_path / "corrected.jsonl"
    srcaudit.audit([{"output": "See INV-1042.", "source": "INV-1042", "judge": judge}], corrected=path)
    row = json.loads(path.read_text())
    assert (row["verdict"], row["corrected_flag"]) == ("artifact", False)
