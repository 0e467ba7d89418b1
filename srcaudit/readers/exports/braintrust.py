"""Braintrust: local `Eval` results, exported experiment spans, and rows of autoevals scores."""

import itertools
from typing import Any

from srcaudit.readers.exports import tool
from srcaudit.readers.exports.tool import Metric, Row, Sample, Tool
from srcaudit.readers.formats.rows import Rows
from srcaudit.readers.layouts.names import RECORD_NAMES, normal, topic
from srcaudit.readers.values.cells import read_score
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_RULES = {
    "Factuality": "score==0 (choice D, the only disagreement; --flag-if changes it)",
    "Faithfulness": "score<1 (any unsupported statement; --flag-if changes it)",
}


def _unwrap(document: Row) -> list[Any] | None:
    results = document.get("results")
    return results if get(document, "summary.project_name") and isinstance(results, list) else None


def _recognises(row: Row) -> bool:
    return "root_span_id" in row or ({"input", "output", "expected", "scores"} <= row.keys() and "judge" not in row)


def _score_entries(row: Row) -> dict[str, Row]:
    scores = decode(row.get("scores")) or {}
    if isinstance(scores, list):
        return {entry["name"]: entry for entry in scores}
    return {name: {"name": name, "score": score} for name, score in scores.items()}


def _is_root(span: Any) -> bool:
    return not isinstance(span, dict) or span.get("span_id") == span.get("root_span_id")


def _gather(rows: Rows) -> Rows:
    """Fold each scorer's span, which has the rationale, into its root span."""
    first = list(itertools.islice(rows, 1))
    if not first or not isinstance(first[0][1], dict) or "root_span_id" not in first[0][1]:
        yield from itertools.chain(first, rows)
        return
    spans = [*first, *rows]
    children: dict[str, list[Row]] = {}
    for _, span in spans:
        if not _is_root(span):
            children.setdefault(as_text(span.get("root_span_id")), []).append(span)
    for origin, span in spans:
        if _is_root(span):
            own = children.get(as_text(get(span, "root_span_id")))
            yield origin, span | {"children": own} if own else span


def _metric(name: str, entry: Row) -> Metric:
    score = read_score(entry.get("score"))
    if score is None:
        judge = tool.failed(as_text(entry.get("error")).strip().rpartition("\n")[2])
    else:
        judge = {"score": score, "rationale": get(entry, "metadata.rationale")}
        if name == "Factuality":
            judge["flagged"] = score == 0
        elif name == "Faithfulness":
            claims = tool.statement_claims(get(entry, "metadata.faithfulness"))
            judge |= {"flagged": score < 1 or any(claim["flagged"] for claim in claims), "claims": claims}
    judge["saw"] = {"Factuality": "reference", "Faithfulness": "source"}.get(name)
    blind = f"reads only 'input' and 'expected'. Unless 'input' holds the source, it {tool.BLIND}"
    return Metric(
        judge=judge, topic=topic(name), rule=_RULES.get(name, ""), remark=blind if name == "Factuality" else ""
    )


def _split(row: Row) -> Sample:
    metadata = dict(decode(row.get("metadata")) or {})
    entries = {name: {"error": error} for name, error in (metadata.pop("scorer_errors", None) or {}).items()}
    entries |= _score_entries(row)
    for span in row.get("children", ()):
        entries |= {name: entry | {"metadata": span.get("metadata")} for name, entry in _score_entries(span).items()}
    # In an exported span, `context` is the place in the calling code, and other fields are bookkeeping.
    is_span = "root_span_id" in row
    columns = {} if is_span else {k: v for k, v in row.items() if k not in ("scores", "metadata", "exc_info")}
    columns |= {
        "id": metadata.pop("id", None) or row.get("id"),
        "input": tool.question_text(row.get("input")),
        "output": tool.output_text(row.get("output")),
        "expected": tool.output_text(row.get("expected")),
    }
    holders = {"metadata": metadata, "input": decode(row.get("input")), "output": decode(row.get("output"))}
    found = (
        (f"{holder}.{key}", value)
        for name in RECORD_NAMES["source"]
        for holder, fields in holders.items()
        if isinstance(fields, dict)
        for key, value in fields.items()
        if normal(key) == name
    )
    names = {}
    if not any(normal(name) in RECORD_NAMES["source"] for name in columns) and (source := next(found, None)):
        names["source"], columns[source[0]] = source
    columns["meta"] = {key: value for key, value in metadata.items() if f"metadata.{key}" not in columns}
    return Sample(columns=columns, names=names, metrics={name: _metric(name, e) for name, e in entries.items()})


TOOL = Tool(
    title="Braintrust",
    recognises=_recognises,
    split=_split,
    unwrap=_unwrap,
    gather=_gather,
    source_hint="metadata.NAME",
)
