"""Phoenix: `evaluate_dataframe`, annotation tables and the legacy `llm_classify` and `run_evals`.

**Phoenix** (run with arize-phoenix-evals 3.9.4, 2.13.0 and 2.0.0). Save `evaluate_dataframe` or the annotations.
The source is `context`, or `reference` in legacy
tables. The label is the flag.
"""

from typing import Any

from srcaudit.readers.exports.tool import BLIND, Metric, Row, Sample, Tool, failed
from srcaudit.readers.layouts.column_names import RECORD_NAMES, normal, topic
from srcaudit.readers.values.cells import is_blank, read_label, read_score
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_DETAILS = "_execution_details"
_LEGACY_LABELS = ("hallucinated", "factual", "NOT_PARSABLE")
_RESULT_COLUMNS = ("label", "score", "explanation", "exceptions", "annotation_name", "annotator_kind", "metadata")


def _recognises(row: Row) -> bool:
    if any(name.endswith(_DETAILS) for name in row) or {"annotation_name", "label"} <= row.keys():
        return True
    if not {"label", "explanation"} <= row.keys() or any(normal(name) in RECORD_NAMES["source"] for name in row):
        return False
    own = {"input", "reference", "output"} <= row.keys() or not any(normal(n) in RECORD_NAMES["output"] for n in row)
    return "execution_status" in row or (own and row["label"] in _LEGACY_LABELS)


def _judgement(result: Any, cause: Any) -> Row:
    """The same name has meant opposite scores in different versions, so only the label and direction count."""
    if not isinstance(result, dict) or result.get("label") == "NOT_PARSABLE":
        return failed(cause or get(result, "label"))
    label, score = result.get("label"), read_score(result.get("score"))
    if is_blank(label) and score is None:
        return failed(cause)
    judge = {"score": score, "rationale": result.get("explanation"), "model": get(result, "metadata.model")}
    direction = get(result, "direction", "metadata.direction")
    if (flagged := read_label(label)) is not None:
        return judge | {"flagged": flagged}
    if direction in ("maximize", "minimize") and score in (0, 1) and not is_blank(label):
        return judge | {"flagged": bool(score) == (direction == "minimize")}
    return judge | {"label": label}


def _metric(name: str, result: Any, cause: Any, row: Row) -> Metric:
    judge = _judgement(result, cause)
    direction = get(result, "direction", "metadata.direction")
    # The hallucination evaluator stopped reading `context` when it began to minimize.
    blind = name == "correctness" or (name == "hallucination" and direction == "minimize")
    if blind:
        judge |= {"context": as_text(row["input"])} if "input" in row else {"saw": "reference"}
    elif name in ("faithfulness", "hallucination") and "error" not in judge:
        judge["saw"] = "source"
    remark = f"reads only 'input' and 'output'. Unless 'input' holds the source, it {BLIND}" if blind else ""
    return Metric(judge=judge, topic=topic(name), rule="its own label", remark=remark)


def _split(row: Row) -> Sample:
    names = [name.removesuffix(_DETAILS) for name in row if name.endswith(_DETAILS)]
    if names:
        metrics = {
            name: _metric(name, decode(row.get(f"{name}_score")), get(row[name + _DETAILS], "exceptions[0]"), row)
            for name in names
        }
        own = {name + ending for name in names for ending in (_DETAILS, "_score")}
        return Sample(columns={key: value for key, value in row.items() if key not in own}, metrics=metrics)
    legacy = "annotation_name" not in row
    name = "hallucination" if legacy else row["annotation_name"]
    if legacy and row["label"] not in _LEGACY_LABELS and not is_blank(row["label"]):
        metric = Metric(judge=_judgement(row, None), topic="unknown", rule="its own label")
        name = "label"
    else:
        metric = _metric(name, row, get(row, "exceptions[0]"), row)
    columns = {key: value for key, value in row.items() if key not in _RESULT_COLUMNS}
    # The legacy hallucination template reads its source from the column named `reference`.
    source = {"source": "reference"} if legacy and name == "hallucination" and "reference" in row else {}
    return Sample(columns=columns, names=source, metrics={name: metric})


TOOL = Tool(title="Phoenix", recognises=_recognises, split=_split)
