"""MLflow: the `result_df` of `mlflow.genai.evaluate`, and traces with their assessments."""

from typing import Any

from srcaudit.readers.exports.tool import BLIND, Metric, Row, Sample, Tool, failed, output_text, question_text
from srcaudit.readers.layouts.names import topic
from srcaudit.readers.values.cells import is_blank, read_flag, read_score
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_SAW = {"retrieval_groundedness": "source", "groundedness": "source", "correctness": "reference"}
_EXPECTED = ("expected_response", "expected_facts")


def _recognises(row: Row) -> bool:
    return {"trace_id", "response"} <= row.keys() and ("assessments" in row or any(k.endswith("/value") for k in row))


def _documents(row: Row) -> list[Any] | None:
    documents = []
    for span in decode(get(row, "spans", "trace.data.spans")) or ():
        attributes = span["attributes"]
        if as_text(attributes.get("mlflow.spanType")).strip('"') == "RETRIEVER":
            found = decode(attributes.get("mlflow.spanOutputs")) or []
            for document in found if isinstance(found, list) else [found]:
                documents.append(as_text(get(document, "page_content", "content", "text") or document))
    return documents or None


def _metric(name: str, value: Any, rationale: Any, error: Any, model: Any) -> Metric:
    judge: Row = {"rationale": rationale, "model": model, "saw": _SAW.get(name)}
    word = as_text(value).strip().lower()
    if error or is_blank(value):
        judge |= failed(error)
    elif word in ("pass", "fail") or (word in ("yes", "no", "true", "false") and "halluc" not in name.lower()):
        judge["flagged"] = read_flag(word, true_is_bad=False)
    else:
        try:
            judge["score"] = read_score(value)
        except ValueError:
            judge["label"] = value
    remark = f"reads only the request and the expectation. Unless the request holds the source, it {BLIND}"
    return Metric(judge=judge, topic=topic(name), rule="'no'", remark=remark if name == "correctness" else "")


def _split(row: Row) -> Sample:
    listed = {get(item, "assessment_name", "name"): item for item in decode(row.get("assessments")) or ()}
    metrics = {}
    for name in dict.fromkeys([*(key.removesuffix("/value") for key in row if key.endswith("/value")), *listed]):
        item = listed.get(name, {})
        if name in _EXPECTED or item.get("expectation") or get(item, "source.source_type") == "HUMAN":
            continue
        metrics[name] = _metric(
            name,
            row.get(f"{name}/value", get(item, "feedback.value")),
            get(row, f"{name}/rationale") or item.get("rationale"),
            get(row, f"{name}/error_message") or get(item, "feedback.error.error_message"),
            get(item, "source.source_id") if get(item, "source.source_type") == "LLM_JUDGE" else None,
        )
    expected = (get(row, f"{name}/value") or get(listed, f"{name}.expectation.value") for name in _EXPECTED)
    columns = {
        "trace_id": row["trace_id"],
        "request": question_text(row.get("request")),
        "response": output_text(row["response"]),
        "retriever spans": _documents(row),
        "expected_response": next(filter(None, expected), None),
        "meta": {key: value for key, value in (decode(row.get("tags")) or {}).items() if not key.startswith("mlflow.")},
    }
    return Sample(columns=columns, names={"question": "request", "source": "retriever spans"}, metrics=metrics)


TOOL = Tool(title="MLflow", recognises=_recognises, split=_split, source_hint="request.NAME")
