"""ragas: result tables, experiments and saved traces.

**ragas** (run with 0.4.3). The source is `retrieved_contexts`. The flag is a `pass` or `fail` label, or by default
`score<1` for faithfulness and correctness. Only `result.traces` holds the reasons: save it with
`json.dump(result.traces, file, default=lambda value: value.model_dump())`.
"""

from typing import Any

from srcaudit.readers.exports.tool import BLIND, Metric, Row, Sample, Tool, failed, statement_claims
from srcaudit.readers.layouts.column_names import JUDGE_NAMES, TEXT_NAMES, normal, topic
from srcaudit.readers.values.cells import is_blank, read_label, read_score
from srcaudit.readers.values.paths import get

_BLIND = ("factual_correctness", "answer_correctness", "nv_accuracy", "answer_accuracy")
_SIGHTED = ("faithful", "nv_response_groundedness", "response_groundedness")
_OTHERS = ("context_precision", "context_recall", "answer_relevancy", "semantic_similarity", "answer_similarity")
_DEFAULT = "score<1 (ragas has no pass field, so any unsupported statement is a flag; --flag-if changes it)"
_ASKED = "statement_generator_prompt.input"


def _metric_names(row: Row) -> list[str]:
    return [
        name
        for name in row
        if name.startswith(_BLIND + _SIGHTED + _OTHERS) or f"{name}_reason" in row
        if not name.endswith("_reason") and normal(name) not in TEXT_NAMES and not isinstance(row[name], dict)
    ]


def _is_trace(row: Row) -> bool:
    return any(isinstance(steps, dict) and "statement_generator_prompt" in steps for steps in row.values())


def _recognises(row: Row) -> bool:
    if _is_trace(row):
        return True
    own = {"user_input", "response"} <= row.keys() or {"question", "answer", "contexts"} <= row.keys()
    judged = any(normal(name) in names for name in row for names in JUDGE_NAMES.values())
    names = _metric_names(row)
    return own and not judged and any("user_input" in row or name.startswith(_BLIND + _SIGHTED) for name in names)


def read_metric(name: str, value: Any, reason: Any) -> Metric:
    blind, known = name.startswith(_BLIND), name.startswith(_BLIND + _SIGHTED)
    judge: Row = {"rationale": reason, "saw": "reference" if blind else "source" if known else None}
    rule = _DEFAULT if known else ""
    if is_blank(value):
        judge |= failed()
    elif (flagged := read_label(value)) is not None:
        judge["flagged"], rule = flagged, "its own label"
    else:
        try:
            judge["score"] = score = read_score(value)
        except ValueError:
            judge["label"] = value
        else:
            if known and score is not None and 0 <= score <= 1:
                judge["flagged"] = score < 1
    return Metric(judge=judge, topic=topic(name), rule=rule, remark=BLIND if blind else "")


def _split_trace(row: Row) -> Sample:
    """Only faithfulness is read: factual_correctness overwrites its verdicts on the output with its other direction."""
    name, steps = next((n, s) for n, s in row.items() if isinstance(s, dict) and "statement_generator_prompt" in s)
    claims = statement_claims(get(steps, "n_l_i_statement_prompt.output.statements"))
    flags = [claim["flagged"] for claim in claims]
    judge = {"flagged": any(flags), "score": 1 - sum(flags) / len(flags), "claims": claims} if claims else failed()
    return Sample(
        columns={
            "question": get(steps, f"{_ASKED}.question"),
            "answer": get(steps, f"{_ASKED}.answer"),
            "context": get(steps, "n_l_i_statement_prompt.input.context"),
        },
        metrics={name: Metric(judge=judge | {"saw": "source"}, topic="hallucination", rule="an unsupported statement")},
    )


def _split(row: Row) -> Sample:
    if _is_trace(row):
        return _split_trace(row)
    metrics = {name: read_metric(name, row[name], row.get(f"{name}_reason")) for name in _metric_names(row)}
    columns = {name: value for name, value in row.items() if name.removesuffix("_reason") not in metrics}
    return Sample(columns=columns, metrics=metrics)


TOOL = Tool(title="ragas", recognises=_recognises, split=_split)
