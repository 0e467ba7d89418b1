"""Opik: experiment items, the tables of its pages, traces and spans, and the files of `opik export`.

**Opik** (run with the export code of 2.2.122; tables follow its docs). The source is a usual name in the data set's
item, or the trace. The default flag is `score>=0.5` for `hallucination_metric`.
"""

from dataclasses import replace
from typing import Any

from srcaudit.readers.chats.parts import objects
from srcaudit.readers.exports.hosted import Placed, Score, Service
from srcaudit.readers.exports.runs import run_columns, with_own_source
from srcaudit.readers.exports.scores import ruling
from srcaudit.readers.exports.tool import Row, Sample, Tool, failed
from srcaudit.readers.formats.rows import Rows
from srcaudit.readers.traces.spans import Span
from srcaudit.readers.values.cells import is_blank
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_HALLUCINATION = "hallucination_metric"
"""Opik's own metric gives 1 for a hallucination, and 0 for none."""
_COLUMN, _REASON = "feedback_scores.", "_reason"
_SCORE_OF = "(score of)"
_META = ("name", "project_name", "thread_id", "tags")


def _is_score(row: Row) -> bool:
    return _SCORE_OF in row


def _is_file(row: Row) -> bool:
    return {"trace", "spans", "downloaded_at"} <= row.keys()


def _is_flattened(row: Row) -> bool:
    return {"trace_id", "trace_project_id", "span_parent_span_id"} <= row.keys()


def _recognises(row: Row) -> bool:
    is_logged = {"id", "project_id", "start_time"} <= row.keys() and (
        "feedback_scores" in row or "last_updated_at" in row
    )
    is_item = {"dataset_item_id", "evaluation_task_output"} <= row.keys()
    return is_logged or is_item or _is_file(row) or _is_flattened(row) or any(key.startswith(_COLUMN) for key in row)


def _unwrap(document: Row) -> list[Any] | None:
    items = document.get("items")
    return items if isinstance(items, list) and {"experiment", "downloaded_at"} <= document.keys() else None


def _group(row: Row, prefix: str) -> Row:
    """An object that a table spreads over columns."""
    return {
        key.removeprefix(prefix): decode(cell)
        for key, cell in row.items()
        if key.startswith(prefix) and cell is not None
    }


def _unflattened(row: Row, prefix: str) -> Row:
    fields = _group(row, prefix)
    return fields | {
        name: fields.get(name) or _group(fields, f"{name}_") or None for name in ("input", "output", "metadata")
    }


def _spread(rows: Rows) -> Rows:
    """A row for each trace and span. In CSV, `opik export` repeats the trace beside each of its spans."""
    seen: set[str] = set()
    for origin, row in rows:
        if isinstance(row, dict) and _is_file(row):
            yield from ((origin, part) for part in (row["trace"], *objects(row["spans"])))
        elif isinstance(row, dict) and _is_flattened(row):
            if row["trace_id"] not in seen:
                seen.add(row["trace_id"])
                yield origin, _unflattened(row, "trace_")
            if row.get("span_id"):
                yield origin, _unflattened(row, "span_")
        else:
            yield origin, row


def _span(row: Row) -> Placed:
    trace = as_text(row.get("trace_id") or row.get("id")) or f"row {id(row)}"
    is_span = bool(row.get("trace_id")) and "type" in row
    kind = as_text(row.get("type")) if is_span else ""
    output = _group(row, "output.") or decode(get(row, "evaluation_task_output", "output"))
    span = Span(
        type="" if kind == "general" else kind,
        name=as_text(row.get("name")),
        id=as_text(row["id"]) if is_span else trace,
        parent=(as_text(row.get("parent_span_id")) or trace) if is_span else "",
        input=row.get("input")
        or _group(row, "input.")
        or row.get("dataset_item_data")
        or _group(row, "dataset.")
        or None,
        # Opik's decorator wraps whatever a function returns that is no object.
        output=output["output"] if isinstance(output, dict) and output.keys() == {"output"} else output,
    )
    return Placed(trace, as_text(row.get("start_time")), span)


def _nested(row: Row) -> list[Row]:
    columns = {key.removeprefix(_COLUMN): cell for key, cell in row.items() if key.startswith(_COLUMN)}
    scores = objects(row.get("feedback_scores")) + [
        {"name": name, "value": value, "reason": columns.get(name + _REASON)}
        for name, value in columns.items()
        if not (name.endswith(_REASON) and name.removesuffix(_REASON) in columns) and not is_blank(value)
    ]
    return [score | {_SCORE_OF: _span(row).span.id} for score in scores]


def _score(row: Row) -> Score:
    name, reason = as_text(row["name"]), row.get("reason")
    judge = ruling(name, row.get("value"))
    if "error" in judge or row.get("scoring_failed"):
        judge = failed(reason)
    else:
        judge = (ruling(name, row["category_name"]) if row.get("category_name") else {}) | judge
        judge["rationale"] = None if is_blank(reason) else reason
        if name == _HALLUCINATION and judge.get("score") is not None:
            judge["flagged"] = judge["score"] >= 0.5
    return Score(trace="", span=row[_SCORE_OF], name=name, judge=judge, by_person=row.get("source") == "ui")


def _columns(row: Row, root: Span, spans: list[Span]) -> tuple[Row, dict[str, str]]:
    data = decode(row.get("dataset_item_data")) or _group(row, "dataset.")
    columns, names = run_columns(root, spans, row.get("metadata"))
    own = {key: row[key] for key in _META if row.get(key)} | {k: v for k, v in data.items() if k not in columns}
    # A data set's item keeps its id from one experiment to the next, so that runs can be paired.
    own["id"] = row.get("dataset_item_id") or data.get("id") or row.get("id")
    return with_own_source(columns, names, own)


_SERVICE = Service(is_score=_is_score, score=_score, span=_span, nested=_nested, columns=_columns)


def _split(row: Row) -> Sample:
    sample = _SERVICE.split(row)
    if metric := sample.metrics.get(_HALLUCINATION):
        sample.metrics[_HALLUCINATION] = replace(metric, rule="score>=0.5, by default")
    return sample


TOOL = Tool(
    title="Opik",
    recognises=_recognises,
    split=_split,
    unwrap=_unwrap,
    gather=lambda rows: _SERVICE.gather(_spread(rows)),
    is_score=_is_score,
    source_hint="dataset_item_data.NAME",
)
