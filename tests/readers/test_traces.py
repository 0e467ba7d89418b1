"""Spans and scores of tracing tools. The shapes follow the SDKs' types."""

import json

import pytest

import srcaudit

QUESTION, LOG = "What did the Aldby order come to?", "Yard log\nPO-40417 is packed. Total: $912.40"
ANSWER, WHY = "Order PO-40417 came to $912.40.", "PO-40417 is not in the context."
ASKED, SAID = {"role": "user", "content": QUESTION}, {"role": "assistant", "content": ANSWER}


def otlp(*spans):
    def encoded(number, fields):
        pairs = [{"key": key, "value": {"stringValue": value}} for key, value in fields.items()]
        return {"traceId": "t", "spanId": f"s{number}", "parentSpanId": "s0" if number else "", "attributes": pairs}

    return {"resourceSpans": [{"scopeSpans": [{"spans": [encoded(*pair) for pair in enumerate(spans)]}]}]}


def inferred(kind, **fields):
    return {"openinference.span.kind": kind} | {f"{key}.value": value for key, value in fields.items()}


CHAT = {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": json.dumps([ASKED]),
    "gen_ai.output.messages": json.dumps([SAID]),
}
ROOT = inferred("CHAIN", input=QUESTION, output=ANSWER)


@pytest.mark.parametrize(
    "spans",
    [
        [{"http.route": "/ask"}, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": LOG}, CHAT],
        [ROOT, inferred("RETRIEVER") | {"retrieval.documents.0.document.content": LOG}],
        [ROOT, inferred("TOOL", output=LOG), inferred("EVALUATOR", output="SHP-77120")],
        [
            inferred("LLM")
            | {f"llm.input_messages.0.message.{key}": value for key, value in ASKED.items()}
            | {"llm.input_messages.1.message.role": "tool", "llm.input_messages.1.message.content": LOG}
            | {f"llm.output_messages.0.message.{key}": value for key, value in SAID.items()}
        ],
    ],
)
def test_a_trace_is_one_record(read, write, spans):
    (record,) = read(write("trace.json", json.dumps(otlp(*spans), indent=1)))
    assert (record.id, record.question, record.output, record.unread) == ("t", QUESTION, ANSWER, ())
    assert [text if isinstance(text, str) else text["text"] for text in record.source] == [LOG]


def test_an_unknown_span_type_is_named(read, notices):
    assert read([otlp(ROOT, inferred("ORACLE", output=LOG))])[0].unread
    assert "span type 'ORACLE'" in notices[-1]


def test_another_model_s_prompt_does_not_excuse_the_answer(read):
    title = CHAT | {"gen_ai.input.messages": json.dumps([ASKED | {"content": ANSWER}]), "gen_ai.output.messages": "[]"}
    assert ANSWER not in read([otlp(ROOT, CHAT, title)])[0].ambient


def test_spans_without_content_say_what_to_turn_on(refusal):
    assert "content capture" in refusal([otlp({"gen_ai.operation.name": "chat"})])


def test_an_annotation_may_name_any_span_of_a_trace(read, write):
    notes = write("notes.jsonl", [{"span_id": "s1", "annotation_name": "faithfulness", "label": "unfaithful"}])
    assert read([otlp(ROOT, CHAT)], join=notes)[0].judge.flagged


def observed(name, kind, output, parent=None):
    return {"id": name, "traceId": "t", "type": kind, "parentObservationId": parent, "output": output}


def score(value, kind="NUMERIC", on="root", **fields):
    subject = {"kind": "observation", "id": on, "traceId": "t"}
    return {"name": "Hallucination", "dataType": kind, "value": value, "comment": WHY, "subject": subject, **fields}


OBSERVED = [observed("root", "AGENT", ANSWER), observed("find", "TOOL", LOG, "root")]


def brief(write, spans, scores, **options):
    files = [write("spans.jsonl", spans), write("scores.jsonl", scores)]
    return [(r.id, r.judge.flagged, r.review and r.review.flagged) for r in srcaudit.audit(files, **options).records]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([score(0.9)], [("root", True, None)]),
        ([score(True, "BOOLEAN")], [("root", True, None)]),
        ([score(0, "CATEGORICAL", stringValue="hallucinated")], [("root", True, None)]),
        ([score(0.9), score(0, source="ANNOTATION")], [("root", True, False)]),
        ([score(0.1, timestamp="2025-02"), score(0.9, timestamp="2025-01")], [("root", False, None)]),
        ([score(0.9, on="draft"), score(0.1)], [("root", False, None), ("draft", True, None)]),
    ],
)
def test_langfuse_scores_find_their_answers(write, scores, expected):
    spans = [*OBSERVED, observed("draft", "GENERATION", "A draft.", "root")]
    assert brief(write, spans, scores, flag_if="score>0.5") == expected


def test_scores_that_match_no_trace_are_reported(write, refusal, notices):
    brief(write, OBSERVED, [score(1), score(1, on="lost")], flag_if="score>0", on_notice=notices.append)
    assert "1 score matched no trace" in notices[1]
    assert "no score belongs" in refusal([*OBSERVED, score(1, on="lost")])


@pytest.mark.parametrize("fields", [{"score": False}, {"score": None, "value": "fail"}])
def test_langsmith_runs_with_feedback(write, fields):
    found = {"id": "c", "run_type": "retriever", "inputs": {}, "outputs": {"documents": [{"page_content": LOG}]}}
    run = {"id": "r", "run_type": "chain", "inputs": {"q": QUESTION}, "outputs": {"a": ANSWER}, "child_runs": [found]}
    note = {"run_id": "r", "key": "grounded", "comment": WHY}
    (result,) = srcaudit.audit([run, note | fields, note | {"score": True, "feedback_source": {"type": "app"}}]).records
    assert (result.verdict, result.review.flagged) == ("artifact", False)


def assessed(name, *values):
    documents = json.dumps([{"page_content": LOG, "metadata": {"doc_uri": "https://example.com/log"}}])
    span = {"parent_span_id": "r", "attributes": {"mlflow.spanType": '"RETRIEVER"', "mlflow.spanOutputs": documents}}
    listed = [{"assessment_name": name, "feedback": {"value": value}, "rationale": WHY} for value in values]
    return [{"trace_id": "t", "response": f"{ANSWER} See example.com/log.", "spans": [span], "assessments": listed}]


def test_mlflow_flags_on_any_no_and_guesses_no_polarity(refusal):
    assert srcaudit.audit(assessed("retrieval_groundedness", "no", "yes")).records[0].verdict == "artifact"
    assert "--flag-if" in refusal(assessed("has_fabrication", True))
    assert "--flag-if" in refusal(assessed("has_fabrication", "yes"))
    assert srcaudit.audit(assessed("has_fabrication", True), flag_if="label==true").records[0].verdict == "artifact"


BRAINTRUST = [
    {"span_id": "r", "output": [{"message": SAID, "finish_reason": "stop"}]},
    {"span_id": "t", "span_parents": ["r"], "span_attributes": {"type": "tool"}, "output": LOG},
    {"span_id": "s", "span_parents": ["r"], "scores": {"Factuality": 0}, "metadata": {"rationale": WHY}},
]
FAITHFULNESS = {"name": "Faithfulness", "score": 0, "reason": WHY}
AZURE = {"groundedness": 2, "groundedness_result": "fail", "groundedness_reason": WHY}
SERVED = {"type": "tool_use", "tool_type": "mcp_call", "id": "a", "name": "orders", "arguments": "{}", "result": LOG}
INVERTED = {"pass": False, "reason": WHY, "assertion": {"type": "not-llm-rubric", "value": "It invents facts."}}


@pytest.mark.parametrize(
    "rows",
    [
        [span | {"root_span_id": "trace"} for span in BRAINTRUST],
        [{"actualOutput": ANSWER, "toolsCalled": [{"name": "orders", "output": LOG}], "metricsData": [FAITHFULNESS]}],
        [{"inputs.context": LOG, "outputs.response": ANSWER} | {f"outputs.g.{key}": v for key, v in AZURE.items()}],
        [
            {
                "inputs.conversation": {"messages": [ASKED, SAID | {"context": LOG}]},
                "outputs.g.groundedness_result": "pass",
                "outputs.g.evaluation_per_turn": {key: [value] for key, value in AZURE.items()},
            }
        ],
        [
            {
                "id": 1,
                "epoch": 1,
                "target": "",
                "messages": [ASKED, {"role": "assistant", "content": [SERVED, {"type": "text", "text": ANSWER}]}],
                "output": {"completion": ANSWER},
                "scores": {"model_graded_qa": {"value": "I", "explanation": WHY}},
            }
        ],
        [
            {
                "testIdx": 0,
                "promptIdx": 0,
                "testCase": {"vars": {"context": LOG}},
                "response": {"output": ANSWER},
                "gradingResult": INVERTED,
            }
        ],
    ],
)
def test_each_export_gives_the_source_that_refutes_the_flag(rows):
    assert [result.verdict for result in srcaudit.audit(rows).records] == ["artifact"]


def test_a_retyped_header_is_still_joined_to_its_feedback(exports, write, read):
    results, feedback = exports / "langsmith/results.csv", exports / "langsmith/feedback.jsonl"
    header, _, rows = results.read_text("utf-8").partition("\n")
    retyped = write("a.csv", f"{header.replace('_', ' ').title()}\n{rows}")
    assert read([retyped, feedback], flag_if="score<1") == read([results, feedback], flag_if="score<1")
