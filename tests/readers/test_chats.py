import pytest

from srcaudit.model.records import Step
from srcaudit.readers.chats.messages import read_turns


def say(role, content):
    return {"role": role, "content": content}


def call(name, key):
    function = {"name": "find", "arguments": f'{{"key": "{key}"}}'}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": name, "function": function}]}


def answer(name, text):
    return {"role": "tool", "tool_call_id": name, "content": text}


OPENAI = [
    say("system", "Be brief."),
    say("user", "First?"),
    call("c1", "A-1"),
    answer("c1", "A-1 is paid"),
    say("assistant", "Paid."),
    say("user", "Second?"),
    call("c2", "B-2"),
    answer("c2", "B-2 is open"),
    say("assistant", "Open."),
]


def anthropic(message):
    if message["role"] == "tool":
        content = [{"type": "text", "text": message["content"]}]
        return say("user", [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": content}])
    for used in message.get("tool_calls", ()):
        key = used["function"]["arguments"][9:-2]
        return say("assistant", [{"type": "tool_use", "id": used["id"], "name": "find", "input": {"key": key}}])
    return say(message["role"], [{"type": "text", "text": message["content"]}])


@pytest.mark.parametrize(
    "row", [{"messages": OPENAI}, {"system": "Be brief.", "messages": [*map(anthropic, OPENAI[1:])]}]
)
def test_the_last_turn_has_tool_results_for_its_source(read, row):
    (record,) = read([row])
    assert (record.output, record.question, record.ambient) == ("Open.", "Second?", "Be brief.\nFirst?")
    assert record.source == [{"id": "find:c1", "text": "A-1 is paid"}, {"id": "find:c2", "text": "B-2 is open"}]
    assert record.steps == (
        Step(text='{"key": "A-1"}', tool="find"),
        Step(text="Paid.", after=1),
        Step(text='{"key": "B-2"}', tool="find", after=1),
    )


def test_every_turn_sees_only_what_came_before(read):
    first, last = read([{"id": "t", "messages": OPENAI, "judge": {"flagged": True}}], every_turn=True)
    assert (first.id, first.output, len(first.source), first.judge) == ("t:turn-1", "Paid.", 1, None)
    assert (last.id, len(last.source), last.judge.flagged) == ("t:turn-2", 2, True)
    assert [step.tool for step in last.steps] == [None, None, "find"]


@pytest.mark.parametrize(
    "messages",
    [
        OPENAI[:7] + OPENAI[8:],
        [*OPENAI[:7], answer("c2", None), OPENAI[8]],
        [*OPENAI[:7], answer("c2", [{"type": "image"}]), OPENAI[8]],
    ],
)
def test_without_every_result_the_source_is_incomplete(read, notices, messages):
    (record,) = read([{"messages": messages}])
    assert (len(record.source), len(record.unread)) == (1, 1)
    assert record.unread[0] in notices[0]


def test_without_any_result_there_is_no_source(read):
    assert read([{"messages": [OPENAI[1], OPENAI[4]]}])[0].source is None


def test_a_trace_that_ends_in_a_call_is_audited_for_its_arguments(read):
    (record,) = read([{"messages": OPENAI[:8]}])
    assert (record.output, len(record.source), record.steps[-1].tool) == ("", 1, "find")


def test_an_output_beside_the_messages_is_the_reply(read):
    assert read([{"messages": OPENAI[:8], "output": "Open."}]) == read([{"messages": OPENAI, "output": "Open."}])


def test_bad_chats(refusal):
    assert "must be a list" in refusal([{"messages": "hello"}])
    assert "the unknown role 'narrator'" in refusal([{"messages": [say("narrator", "x")]}])
    assert "no assistant turn" in refusal([{"messages": OPENAI[:2]}])


def test_turns():
    turns = [("user", "First?"), ("assistant", 'find({"key": "A-1"})'), ("tool", "A-1 is paid")]
    assert read_turns(OPENAI[1:4], "") == read_turns([*map(anthropic, OPENAI[1:4])], "") == turns
