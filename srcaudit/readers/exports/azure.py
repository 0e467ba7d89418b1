"""Azure AI Evaluation: the result of `evaluate`.

**Azure AI Evaluation** (follows the types of 1.18.10). The source is `context` and the tool results. The flag is the
evaluator's own `pass` or `fail`.
"""

from typing import Any

from srcaudit.readers.chats.parts import Message, objects
from srcaudit.readers.chats.results import retrieved
from srcaudit.readers.exports.tool import Metric, Row, Sample, Tool, failed
from srcaudit.readers.layouts.column_names import topic
from srcaudit.readers.values.cells import is_blank, read_flag, read_label, read_score
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_SUFFIXES = ("_result", "_reason", "_passed", "_threshold", "_score", "_label")
_PER_TURN = "evaluation_per_turn"


def _results(row: Row) -> dict[str, Row]:
    """The columns `outputs.EVALUATOR.KEY`, by evaluator. A conversation's are those of its last turn."""
    results: dict[str, Row] = {}
    for column, value in row.items():
        head, _, rest = column.partition(".")
        evaluator, _, key = rest.partition(".")
        if head == "outputs" and key:
            results.setdefault(evaluator, {})[key] = value
    for fields in results.values():
        turns = decode(fields.pop(_PER_TURN, None))
        turns = dict(turns) if isinstance(turns, dict) else {}
        turns |= {key.partition(".")[2]: fields.pop(key) for key in list(fields) if key.startswith(f"{_PER_TURN}.")}
        fields |= {key: values[-1] for key, values in turns.items() if isinstance(values, list) and values}
    return results


def _recognises(row: Row) -> bool:
    if not any(column.startswith("inputs.") for column in row):
        return False
    keys = (key for fields in _results(row).values() for key in fields)
    return "line_number" in row or any(key.endswith(_SUFFIXES) or key.startswith("gpt_") for key in keys)


def _unwrap(document: Row) -> list[Any] | None:
    rows = document.get("rows")
    return rows if isinstance(rows, list) and "metrics" in document else None


def _metric(name: str, fields: Row) -> Metric:
    value = get(fields, name, f"{name}_score", f"gpt_{name}")
    score = None if isinstance(value, str) and not value[:1].isdigit() else read_score(value)
    reason, label = fields.get(f"{name}_reason"), fields.get(f"{name}_label")
    judge: Row = {"score": score, "rationale": reason, "saw": "source" if name.startswith("groundedness") else None}
    # An evaluator that could not score still writes `pass` or `fail`.
    if (is_blank(value) and is_blank(label)) or fields.get(f"{name}_status") in ("error", "skipped"):
        judge = failed(reason)
    elif (flagged := read_label(fields.get(f"{name}_result"))) is not None:
        judge["flagged"] = flagged
    elif not is_blank(passed := fields.get(f"{name}_passed", label if name == "groundedness_pro" else None)):
        judge["flagged"] = read_flag(passed, true_is_bad=False)
    elif score is None:
        judge["label"] = value if is_blank(label) else label
    return Metric(judge=judge, topic=topic(name), rule="its own result")


def _metrics(row: Row) -> dict[str, Metric]:
    metrics = {}
    for evaluator, fields in _results(row).items():
        names = [key.removesuffix(suffix) for key in fields for suffix in _SUFFIXES if key.endswith(suffix)]
        names = [name for name in names if not name.endswith("_finish")] or list(fields)
        for name in dict.fromkeys(name.removeprefix("gpt_") for name in names):
            metrics[f"{evaluator}.{name}" if name in metrics else name] = _metric(name, fields)
    return metrics


def _conversation(given: Any) -> list[Any]:
    """Each message may come with the context that it was written from."""
    messages: list[Any] = []
    for holder in (given, *objects(get(given, "messages"))):
        if context := get(holder, "context"):
            messages.append(Message(retrieved(get(context, "citations") or context)))
        messages += [holder] if holder is not given else []
    return messages


def _split(row: Row) -> Sample:
    # What the target returned takes the place of the data set's column of that name.
    columns = {
        column.removeprefix(side): value
        for side in ("inputs.", "outputs.")
        for column, value in row.items()
        if column.startswith(side) and (side == "inputs." or (column.count(".") == 1 and value is not None))
    }
    if conversation := columns.pop("conversation", None):
        columns["messages"] = _conversation(conversation)
    return Sample(columns=columns, metrics=_metrics(row))


TOOL = Tool(
    title="Azure AI Evaluation", recognises=_recognises, split=_split, unwrap=_unwrap, source_hint="inputs.NAME"
)
