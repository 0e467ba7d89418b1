"""Braintrust: local `Eval` results, exported experiment spans, and rows of autoevals scores.

**Braintrust** (run with 0.48.1; spans follow its types). The source is a usual name in the row, and the trace. The
default flags are `score==0` for Factuality and `score<1` for Faithfulness.
"""

import itertools
from typing import Any

from srcaudit.readers.exports import tool
from srcaudit.readers.exports.runs import run_columns, with_own_source
from srcaudit.readers.exports.tool import Metric, Row, Sample, Tool
from srcaudit.readers.formats.rows import Rows
from srcaudit.readers.layouts.column_names import topic
from srcaudit.readers.traces.runs import output_text
from srcaudit.readers.traces.spans import Span
from srcaudit.readers.values.cells import read_score
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_BOOKKEEPING = ("scores", "metadata", "exc_info")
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


def _span(row: Row) -> Span:
    kind = "score" if get(row, "span_attributes.purpose") == "scorer" else get(row, "span_attributes.type")
    return Span(
        type=as_text(kind),
        name=as_text(get(row, "span_attributes.name")),
        id=as_text(row.get("span_id")),
        parent=as_text(get(row, "span_parents[0]")),
        input=row.get("input"),
        output=row.get("output") if row.get("output") is not None else row.get("error") if kind == "tool" else None,
    )


def _roots(spans: list[Row]) -> list[Row]:
    """A root's id was once its trace's. Now only its lack of parents tells it, and `is_root` in exports."""
    marked = [s for s in spans if str(s.get("is_root")).lower() == "true" or s.get("span_id") == s.get("root_span_id")]
    ids = {as_text(span.get("span_id")) for span in spans}
    outermost = [span for span in spans if not ((parent := _span(span).parent) and parent in ids)]
    return marked or [span for span in outermost if _span(span).kind != "judge"] or outermost or spans[:1]


def _start(span: Row) -> float:
    start = get(span, "metrics.start")
    return start if isinstance(start, int | float) else 0


def _gather(rows: Rows) -> Rows:
    """Fold each trace's spans, with the scorers' rationales and the tools' results, into its root span."""
    first = list(itertools.islice(rows, 1))
    if not first or not isinstance(first[0][1], dict) or "root_span_id" not in first[0][1]:
        yield from itertools.chain(first, rows)
        return
    traces: dict[str, dict[str, Row]] = {}
    origins: dict[int, str] = {}
    for origin, row in itertools.chain(first, rows):
        if not isinstance(row, dict):
            yield origin, row
            continue
        # The SDK logs a span in several updates.
        spans = traces.setdefault(as_text(row.get("root_span_id")) or origin, {})
        span = spans.setdefault(as_text(row.get("span_id")) or origin, {})
        for key, value in row.items():
            both = isinstance(value, dict) and isinstance(span.get(key), dict)
            span[key] = span[key] | value if both else span.get(key) if value is None else value
        origins.setdefault(id(span), origin)
    for spans in traces.values():
        ordered = sorted(spans.values(), key=_start)
        for root in (roots := _roots(ordered)):
            children = [span for span in ordered if not any(span is other for other in roots)]
            yield origins[id(root)], root | {"children": children}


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
        details = decode(span.get("metadata")) or {}
        for name, entry in _score_entries(span).items():
            # A scorer with several scores keeps the details of each under its name.
            entries[name] = entry | {"metadata": details[name] if isinstance(details.get(name), dict) else details}
    case = metadata.pop("id", None) or row.get("id")
    root = _span(row)
    columns, names = run_columns(root, [root, *map(_span, row.get("children", ()))], metadata)
    columns |= {"id": case, "expected": output_text(row.get("expected"))}
    # In an exported span, `context` is the place in the calling code, and other fields are bookkeeping.
    others = {} if "root_span_id" in row else {k: v for k, v in row.items() if k not in _BOOKKEEPING}
    columns, names = with_own_source(columns, names, others)
    return Sample(columns=columns, names=names, metrics={name: _metric(name, e) for name, e in entries.items()})


TOOL = Tool(
    title="Braintrust",
    recognises=_recognises,
    split=_split,
    unwrap=_unwrap,
    gather=_gather,
    source_hint="metadata.NAME",
)
