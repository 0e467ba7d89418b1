"""Langfuse: traces, observations, experiment items and scores, from its API or from the tables of its UI.

**Langfuse** (follows the types of 5.3.0 and 2.60.10, and the docs of the UI). Export the traces or the observations,
and the scores. A label such as `hallucinated` or `fail` is a flag. A scored span whose answer differs from its trace's
is a record of its own.
"""

from srcaudit.readers.chats.parts import first, objects
from srcaudit.readers.exports.hosted import BARE, Placed, Score, Service
from srcaudit.readers.exports.runs import run_columns, with_own_source
from srcaudit.readers.exports.scores import ruling
from srcaudit.readers.exports.tool import Row, Tool, normalised
from srcaudit.readers.layouts.column_names import normal
from srcaudit.readers.traces.runs import output_text
from srcaudit.readers.traces.spans import Span
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_SIGNS = (
    {"bookmarked"}, {"htmlpath"}, {"isrootobservation"}, {"experimentitemid"}, {"parentobservationid"},
    {"traceid", "starttime", "type"}, {"timestamp", "environment", "tags"}, {"timestamp", "observations", "scores"},
)  # fmt: skip
_READ = ("input", "output", "metadata", "observations", "scores", "expectedoutput")
_LISTS = ("tags", "tracetags", "comments", *_READ)
_NO_RULINGS = ("TEXT", "CORRECTION")


def _is_score(row: Row) -> bool:
    fields = normalised(row).keys()
    return {"datatype", "name"} <= fields and bool(fields & {"value", "stringvalue"}) and "output" not in fields


def _recognises(row: Row) -> bool:
    fields = normalised(row).keys()
    is_span = "id" in fields and "judge" not in fields and bool(fields & {"input", "output", "traceid"})
    return _is_score(row) or (is_span and any(signs <= fields for signs in _SIGNS))


def _score(row: Row) -> Score | None:
    fields = normalised(row)
    name, value, kind = as_text(fields["name"]), fields.get("value"), as_text(fields["datatype"]).upper()
    if kind in _NO_RULINGS:
        return None
    if kind == "CATEGORICAL":
        # `value` is 0 for every category, unless a score config gives them numbers.
        judge = ruling(name, fields.get("stringvalue") or value)
        if fields.get("configid") and isinstance(value, int | float):
            judge["score"] = value
    elif kind == "BOOLEAN":
        judge = ruling(name, {"1": True, "1.0": True, "0": False, "0.0": False}.get(str(value), value))
    else:
        judge = ruling(name, value)
    subject = get(row, "subject.kind"), get(row, "subject.id")
    return Score(
        trace=as_text(subject[1] if subject[0] == "trace" else fields.get("traceid") or get(row, "subject.traceId")),
        span=as_text(subject[1] if subject[0] not in (None, "trace") else fields.get("observationid")),
        name=name,
        judge=judge | {"rationale": fields.get("comment")},
        by_person=as_text(fields.get("source")).upper() == "ANNOTATION",
        time=as_text(fields.get("timestamp")),
    )


def _span(row: Row) -> Placed:
    fields = normalised(row)
    name, trace = as_text(fields.get("id")), as_text(fields.get("traceid"))
    span = Span(
        type=as_text(fields.get("type")),
        name=as_text(fields.get("name")),
        id=name,
        parent=as_text(fields.get("parentobservationid")) or (trace if trace != name else ""),
        input=fields.get("input"),
        output=fields.get("output"),
    )
    return Placed(trace or name, as_text(first(fields, "starttime", "timestamp")), span)


def _score_columns(row: Row) -> list[Row]:
    """The UI's tables have a column for each score, which lists its values without their comments."""
    lists = {name: decode(cell) for name, cell in row.items() if normal(name) not in _LISTS}
    return [
        {"dataType": "", "name": name, "value": values[0], BARE: True}
        for name, values in lists.items()
        if isinstance(values, list) and len(values) == 1 and ruling(name, values[0]).keys() & {"score", "flagged"}
    ]


def _nested(row: Row) -> list[Row]:
    trace, _, span = _span(row)
    subject = {"traceId": trace, "observationId": span.id}
    scores = [
        score if get(score, "subject", "traceId") else subject | score
        for score in _score_columns(row) + objects(row.get("scores"))
    ]
    return scores + [{"traceId": trace} | observation for observation in objects(row.get("observations"))]


def _columns(row: Row, root: Span, spans: list[Span]) -> tuple[Row, dict[str, str]]:
    columns, names = run_columns(root, spans, get(row, "metadata", "experimentItemMetadata"))
    columns["expectedOutput"] = output_text(get(row, "expectedOutput"))
    others = {name: value for name, value in row.items() if normal(name) not in _READ}
    return with_own_source(columns, names | {"id": "id"}, others)


_SERVICE = Service(is_score=_is_score, score=_score, span=_span, nested=_nested, columns=_columns)
TOOL = Tool(
    title="Langfuse",
    recognises=_recognises,
    split=_SERVICE.split,
    gather=_SERVICE.gather,
    is_score=_is_score,
    source_hint="metadata.NAME",
)
