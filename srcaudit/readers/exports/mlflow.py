"""MLflow: the `result_df` of `mlflow.genai.evaluate`, and traces with their assessments.

**MLflow** (run with 3.18.2). Save `result_df`, the result of `search_traces`, or a trace as JSON.
The source is the trace, and `no` for any retriever is a flag. `yes` or `no` under a name
such as `has_fabrication` needs `--flag-if`, unless the scorer comes from DeepEval, ragas or TruLens.
"""

import json
import re
from contextlib import suppress
from typing import Any

from srcaudit.readers.chats.parts import objects
from srcaudit.readers.exports.runs import run_columns
from srcaudit.readers.exports.scores import ruling, truth
from srcaudit.readers.exports.tool import BLIND, Metric, Row, Sample, Tool, failed
from srcaudit.readers.layouts.column_names import topic
from srcaudit.readers.traces.spans import Span, Trace
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_SAW = {"retrieval_groundedness": "source", "groundedness": "source", "correctness": "reference"}
_EXPECTED = ("expected_response", "expected_facts")
_FAULT = re.compile(r"halluc|fabricat|invent|unsupported|ungrounded|unfaithful|made.?up|contradict|incorrect", re.I)
_PASS_IS_YES = ("deepeval", "ragas", "trulens")
"""The libraries whose scorers MLflow wraps so that `yes` is a pass, whatever their name."""


def _is_trace(row: Row) -> bool:
    return isinstance(row.get("info"), dict) and isinstance(row.get("data"), dict) and "spans" in row["data"]


def _recognises(row: Row) -> bool:
    is_judged = "assessments" in row or any(key.endswith("/value") for key in row)
    return _is_trace(row) or ({"trace_id", "response"} <= row.keys() and is_judged)


def _attribute(span: Row, name: str) -> Any:
    """MLflow stores each attribute as JSON, texts too."""
    value = span["attributes"].get(name)
    with suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) and value.startswith(('"', "null")) else value
    return value


def _spans(row: Row) -> list[Span]:
    listed = objects(get(row, "spans", "data.spans", "trace.data.spans"))
    return [
        Span(
            type=as_text(_attribute(span, "mlflow.spanType")),
            name=as_text(span.get("name")),
            id=as_text(get(span, "span_id", "context.span_id")),
            parent=as_text(get(span, "parent_span_id", "parent_id")),
            input=_attribute(span, "mlflow.spanInputs"),
            output=_attribute(span, "mlflow.spanOutputs"),
        )
        for span in sorted(listed, key=lambda span: int(get(span, "start_time_unix_nano", "start_time") or 0))
    ]


def _judgement(name: str, item: Row) -> Row:
    value, is_judge = get(item, "feedback.value"), get(item, "source.source_type") == "LLM_JUDGE"
    error = get(item, "feedback.error.error_message", "feedback.error.error_code")
    judge = failed(error) if error else ruling(name, value)
    # MLflow's `yes` is a pass, unless the scorer asks whether a fault is there. True and false have no such rule.
    yes_passes = get(item, "metadata.mlflow.scorer.framework") in _PASS_IS_YES or not _FAULT.search(name)
    if yes_passes and str(value).strip().lower() in ("yes", "no") and not error:
        judge["flagged"] = not truth(value)
    return judge | {"rationale": item.get("rationale"), "model": get(item, "source.source_id") if is_judge else None}


def _combined(judges: list[Row]) -> Row:
    """A scorer rules once for each retriever, and any one of its flags stands."""
    flags = [judge for judge in judges if judge.get("flagged")]
    if not flags:
        return next((judge for judge in judges if "error" in judge), judges[-1])
    return flags[0] | {"rationale": "\n".join(dict.fromkeys(as_text(judge["rationale"]) for judge in flags))}


def _assessments(row: Row) -> dict[str, list[Row]]:
    """By name. A table's own columns stand in for those that it does not list, and fill their gaps."""
    listed: dict[str, list[Row]] = {}
    for item in objects(get(row, "assessments", "info.assessments")):
        # A judge's ruling that a person overrode is not valid, and is still the one to audit.
        listed.setdefault(get(item, "assessment_name", "name"), []).append(item)
    for name in (key.removesuffix("/value") for key in row if key.endswith("/value")):
        error = {"error_message": get(row, f"{name}/error_message")}
        own = {"feedback": {"value": row[f"{name}/value"], "error": error}, "rationale": row.get(f"{name}/rationale")}
        listed[name] = [own | {k: v for k, v in item.items() if v} for item in listed.get(name, [{}])]
    return listed


def _split(row: Row) -> Sample:
    spans, listed = _spans(row), _assessments(row)
    top = next((span for span in spans if not span.parent), Span())
    root = top if _is_trace(row) else Span(input=row.get("request"), output=row["response"])
    inner = [span for span in spans if span is not top or span.kind in ("tool", "retriever") or root is top]
    columns, names = run_columns(root, inner, titles=("request", "response"))
    saw_all = sum(span.kind in ("tool", "retriever") for span in Trace(spans).spans) <= 1
    metrics, reviews = {}, {}
    for name, items in listed.items():
        rulings = [item for item in items if not item.get("expectation") and name not in _EXPECTED]
        people = [item for item in rulings if get(item, "source.source_type") == "HUMAN"]
        if people:
            reviews[name] = _judgement(name, people[-1])
        judged = [item for item in rulings if item not in people]
        if judged := [item for item in judged if item.get("valid") is not False] or judged:
            saw = _SAW.get(name) if saw_all or name == "correctness" else None
            remark = f"reads only the request and the expectation. Unless the request holds the source, it {BLIND}"
            metrics[name] = Metric(
                judge=_combined([_judgement(name, item) for item in judged]) | {"saw": saw},
                topic=topic(name),
                rule="its own label, where any 'no' is a flag",
                remark=remark if name == "correctness" else "",
            )
    expected = (get(row, f"{name}/value") or get(listed, f"{name}[0].expectation.value") for name in _EXPECTED)
    tags = decode(get(row, "tags", "info.tags")) or {}
    columns |= {
        "trace_id": get(row, "trace_id", "info.trace_id", "info.request_id"),
        "expected_response": next(filter(None, expected), None),
        "meta": {key: value for key, value in tags.items() if not key.startswith("mlflow.")},
    }
    return Sample(columns=columns, names=names, metrics=metrics, reviews=reviews)


def _unwrap(document: Row) -> list[Any] | None:
    return [document] if _is_trace(document) else None


TOOL = Tool(title="MLflow", recognises=_recognises, split=_split, unwrap=_unwrap, source_hint="request.NAME")
