"""LangSmith: the table of `evaluate`, runs, and feedback.

**LangSmith** (follows the types of 0.18.3). Save `evaluate(...).to_pandas()` or the runs, and the items of
`client.list_feedback(run_ids=...)`.
"""

from typing import Any

from srcaudit.readers.chats.parts import first, objects
from srcaudit.readers.exports.hosted import BARE, Placed, Score, Service
from srcaudit.readers.exports.runs import run_columns, with_own_source
from srcaudit.readers.exports.scores import ruling
from srcaudit.readers.exports.tool import Row, Tool, failed
from srcaudit.readers.traces.runs import output_text
from srcaudit.readers.traces.spans import Span
from srcaudit.readers.values.cells import is_blank
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_READ = ("inputs", "outputs", "child_runs", "extra", "serialized", "events", "feedback_stats", "reference_outputs")


def _is_score(row: Row) -> bool:
    return {"run_id", "key"} <= row.keys() and bool(row.keys() & {"score", "value", "comment"})


def _recognises(row: Row) -> bool:
    is_table = {"execution_time", "example_id", "id"} <= row.keys()
    is_run = {"id", "inputs"} <= row.keys() and bool(row.keys() & {"run_type", "reference_outputs"})
    return _is_score(row) or is_table or is_run


def _score(row: Row) -> Score:
    name, score, comment = as_text(row["key"]), row.get("score"), row.get("comment")
    judge = ruling(name, row.get("value") if is_blank(score) else score)
    if "error" in judge or get(row, "extra.error") is True:
        judge = failed(comment)
    elif isinstance(row.get("value"), str) and not is_blank(score):
        judge = ruling(name, row["value"]) | judge
    return Score(
        trace=as_text(row.get("trace_id")),
        span=as_text(row["run_id"]),
        name=name,
        judge=judge if "error" in judge else judge | {"rationale": comment},
        by_person=get(row, "feedback_source.type") == "app",
        time=as_text(row.get("created_at")),
    )


def _group(row: Row, name: str) -> Any:
    """A run's `inputs` or `outputs`, which the table spreads over columns."""
    fields = {key.removeprefix(f"{name}."): value for key, value in row.items() if key.startswith(f"{name}.")}
    return row.get(name) or {key: decode(value) for key, value in fields.items() if value is not None} or None


def _span(row: Row) -> Placed:
    span = Span(
        type=as_text(row.get("run_type")),
        name=as_text(row.get("name")),
        id=as_text(row.get("id")),
        parent=as_text(row.get("parent_run_id")),
        input=_group(row, "inputs"),
        output=_group(row, "outputs"),
    )
    start = as_text(first(row, "dotted_order", "start_time"))
    return Placed(as_text(row.get("trace_id")) or span.parent or span.id, start, span)


def _nested(row: Row) -> list[Row]:
    """A run's children, and its scores, which lack their comments."""
    trace, _, span = _span(row)
    stats = found if isinstance(found := decode(row.get("feedback_stats")), dict) else {}
    values = {name: get(stat, "avg") for name, stat in stats.items() if get(stat, "n") == 1}
    values |= {key.removeprefix("feedback."): value for key, value in row.items() if key.startswith("feedback.")}
    scores = [{"run_id": span.id, "key": key, "score": v, BARE: True} for key, v in values.items() if not is_blank(v)]
    children = objects(row.get("child_runs"))
    return scores + [child | {"trace_id": trace, "parent_run_id": span.id} for child in children]


def _columns(row: Row, root: Span, spans: list[Span]) -> tuple[Row, dict[str, str]]:
    columns, names = run_columns(root, spans, get(row, "extra.metadata"), ("inputs", "outputs"))
    columns["reference"] = output_text(row.get("reference_outputs") or _group(row, "reference"))
    read = [columns["inputs"], columns["outputs"], columns["reference"]]
    others = {name: value for name, value in row.items() if name not in _READ and not ("." in name and value in read)}
    return with_own_source(columns, names | {"id": "id"}, others)


_SERVICE = Service(is_score=_is_score, score=_score, span=_span, nested=_nested, columns=_columns)
TOOL = Tool(
    title="LangSmith",
    recognises=_recognises,
    split=_SERVICE.split,
    gather=_SERVICE.gather,
    is_score=_is_score,
    source_hint="outputs.NAME",
)
