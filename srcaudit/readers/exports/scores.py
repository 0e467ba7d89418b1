"""Named scores, as tracing tools keep them: a number, a truth value or a label, by a judge or by a person.

A number needs `--flag-if`. So does a true or false score, unless it is named like a flag, such as `is_grounded`.
People's scores in Langfuse, LangSmith, MLflow and Opik are the `review`. Of several scores under one name, the latest
counts.
"""

from typing import Any

from srcaudit.readers.exports.tool import Metric, Row, failed
from srcaudit.readers.layouts.column_names import RULING_NAMES, normal, topic
from srcaudit.readers.values.cells import is_blank, read_label, read_score

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_LABELLED = "is categorical: it has a label and no score"


def truth(value: Any) -> bool | None:
    return _TRUTHS.get(str(value).strip().lower())


def ruling(name: str, value: Any) -> Row:
    """A value as a judgement. It has a flag only if its label or its name, such as `is_grounded`, states one."""
    if is_blank(value):
        return failed()
    if (flagged := read_label(value)) is not None:
        return {"flagged": flagged, "label": value, "score": None}
    if (holds := truth(value)) is not None:
        judge = {"score": int(holds), "label": value}
        if normal(name) in RULING_NAMES["flagged"] + RULING_NAMES["passed"]:
            judge["flagged"] = holds == (normal(name) in RULING_NAMES["flagged"])
        return judge
    try:
        return {"score": read_score(value)}
    except ValueError:
        return {"label": value}


def scored(name: str, judge: Row) -> Metric:
    """The metric for a judgement that `ruling` began."""
    is_label = "label" in judge and judge.get("score") is None
    return Metric(judge=judge, topic=topic(name), rule="its own label", remark=_LABELLED if is_label else "")
