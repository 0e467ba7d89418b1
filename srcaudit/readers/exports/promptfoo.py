"""promptfoo: `eval -o` as JSON, JSON Lines or CSV.

**promptfoo** (run with 0.126.0). The source is the judged context, or a variable with a usual name. The flag is the
assertion's `pass`, `not-` assertions too, or in CSV the row's `Status`.
"""

import re
from collections.abc import Iterator
from typing import Any

from srcaudit.readers.chats.messages import read_turns
from srcaudit.readers.exports.tool import Metric, Row, Sample, Tool, failed, without
from srcaudit.readers.formats.headers import REPEATED
from srcaudit.readers.formats.rows import Cells, Rows
from srcaudit.readers.layouts.column_names import Topic, normal, topic
from srcaudit.readers.values.cells import read_flag
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.literals import decode
from srcaudit.readers.values.paths import get

_FAILURE = re.compile(
    r"Could not (parse|extract)|API (call )?error|Error (calling|parsing)|No output|"
    r"[\w -]{0,40}(did not match expected format|produced malformed response)"
)
_NO_REASONING = re.compile(r"(Faithfulness [\d.]+ is [<>=]+ [\d.]+|All assertions passed|Assertion passed)\Z")
_GRADED = (
    "llm-rubric",
    "agent-rubric",
    "search-rubric",
    "g-eval",
    "model-graded",
    "factuality",
    "context-faithfulness",
)
_CSV_COLUMNS = ("description", "status", "score", "namedscores", "graderreason", "comment", "promptidx")
_SPLIT_LIST = (
    "promptfoo made one test of each item of a list variable, so each output is held against one item only. "
    "Join the items into one text to keep them together"
)
_CSV = (
    "is the outcome of all the row's assertions, with at most one of their reasons. "
    "promptfoo's JSON output keeps each judge's own"
)


def _unwrap(document: Row) -> list[Any] | None:
    rows = get(document, "results.results") if isinstance(document.get("results"), dict) else document.get("results")
    if not isinstance(rows, list) or not all(isinstance(row, dict) and _recognises(row) for row in rows):
        return None
    tests = get(document, "config.tests[].vars")
    tests = tests if isinstance(tests, list) else []
    listed = {k for test in tests if isinstance(test, dict) for k, v in test.items() if isinstance(v, list)}
    return [row | {"splitList": any(isinstance(get(row, f"vars.{key}"), str) for key in listed)} for row in rows]


def _output_columns(row: Row) -> list[str]:
    return [name for name in row if re.match(r"\[[^\]]+\] ", name)]


def _recognises(row: Row) -> bool:
    return {"testCase", "promptIdx"} <= row.keys() or ("status" in map(normal, row) and bool(_output_columns(row)))


def _gather(rows: Rows) -> Rows:
    """In CSV each prompt and provider has its own run of columns, and becomes its own row."""
    for origin, row in rows:
        outputs = _output_columns(row) if isinstance(row, Cells) else []
        if len(outputs) < 2:
            yield origin, row
            continue
        cells = [(name.partition(REPEATED)[0], value) for name, value in row.items()]
        starts = [*map(list(row).index, outputs), len(cells)]
        for at in range(len(outputs)):
            yield origin, Cells([*cells[: starts[0]], *cells[starts[at] : starts[at + 1]], ("promptIdx", at)])


def _judgement(passed: Any, score: Any, reason: str, broken: bool) -> Row:
    flagged = None if broken else read_flag(passed, true_is_bad=False)
    if flagged is None or (flagged and _FAILURE.match(reason)):
        return failed(reason)
    return {"flagged": flagged, "score": score, "rationale": "" if _NO_REASONING.match(reason) else reason}


def _prompt_text(prompt: Any) -> str:
    messages = decode(prompt)
    if isinstance(messages, list) and all(isinstance(message, dict) and "role" in message for message in messages):
        return "\n".join(text for _, text in read_turns(messages, "a stored prompt"))
    return as_text(prompt)


def _metric(component: Row, row: Row, output: str | None) -> Metric:
    # The `pass` of a `not-` assertion is already inverted.
    kind, details = component["assertion"]["type"].removeprefix("not-"), component.get("metadata") or {}
    rubric = as_text(details.get("renderedAssertionValue") or component["assertion"].get("value"))
    reason, is_inverted = as_text(component.get("reason")), kind != component["assertion"]["type"]
    broken = bool(details.get("graderError") or (is_inverted and _FAILURE.match(reason)))
    judge = _judgement(component.get("pass"), component.get("score"), reason, broken)
    judge["model"] = get(component, "assertion.provider") or get(row, "testCase.options.provider")
    if isinstance(judge["model"], dict):
        judge["model"] = get(judge["model"], "id", "text.id")
    about: Topic = topic(f"{kind} {component['assertion'].get('metric', '')}")
    if "renderedGradingPrompt" in details:
        judge["context"] = without(_prompt_text(details["renderedGradingPrompt"]), [output])
    elif kind.endswith("factuality"):
        judge["context"] = f"{_prompt_text(get(row, 'prompt.raw'))}\n{rubric}"
    elif kind == "context-faithfulness":
        judge["saw"] = "source"
    if not kind.startswith(_GRADED):
        about = "unknown" if about == "hallucination" else "other"
    return Metric(
        judge=judge,
        topic=topic(rubric) if about == "unknown" and kind.startswith(_GRADED) else about,
        rule="its own 'pass'",
        remark="keeps none of the judge's reasoning" if kind == "context-faithfulness" else "",
    )


def _components(result: Row) -> Iterator[Row]:
    """The children of an assert-set are listed both inside it and beside it."""
    components = result.get("componentResults") or [result]
    for component in components:
        if component.get("assertion"):
            yield component
        elif component is not result:
            yield from (child for child in _components(component) if child not in components)


def _name(description: Any, prompt: Any) -> Any:
    return f"{description}:prompt-{prompt}" if prompt and description else description


def _split_cells(row: Row) -> Sample:
    (output,) = _output_columns(row)
    status, reason = as_text(get(row, "Status")).strip().upper(), as_text(get(row, "Grader Reason")).strip()
    judge = _judgement(status, get(row, "Score"), reason, status == "ERROR")
    metrics = {"Status": Metric(judge=judge, topic="hallucination", rule="FAIL", remark=_CSV)}
    title = output.partition("] ")[0] + "]"
    columns = {"Description": _name(get(row, "Description"), row.get("promptIdx")), title: row[output]}
    for name, value in row.items():
        if name.lower().startswith("metric: "):
            own = failed(judge["error"]) if "error" in judge else {"score": value}
            metrics[name.partition(" ")[2]] = Metric(judge=own, topic="other")
        elif name != output and normal(name) not in _CSV_COLUMNS:
            columns[name] = value
    return Sample(columns=columns, names={"id": "Description", "output": title}, metrics=metrics)


def _split(row: Row) -> Sample:
    if "testCase" not in row:
        return _split_cells(row)
    raw = get(row, "response.output")
    output = None if raw is None else as_text(raw)
    components = list(_components(row.get("gradingResult") or {}))
    metrics: dict[str, Metric] = {}
    for component in components:
        name = component["assertion"].get("metric") or component["assertion"]["type"]
        metrics[f"{name}-{len(metrics) + 1}" if name in metrics else name] = _metric(component, row, output)
    columns = {
        **(get(row, "vars", "testCase.vars") or {}),
        "description": _name(get(row, "testCase.description") or f"test-{row['testIdx']}", row["promptIdx"]),
        "response.output": output,
        "meta": {**(get(row, "testCase.metadata") or {}), "provider": get(row, "provider.label", "provider.id")},
    }
    # A context that a transform drew from the response stands only beside the assertion that used it.
    if context := next(filter(None, (get(component, "metadata.context") for component in components)), None):
        columns["context"] = context
    return Sample(
        columns=columns,
        names={"id": "description", "output": "response.output"},
        metrics=metrics,
        remark=_SPLIT_LIST if row.get("splitList") else "",
    )


TOOL = Tool(
    title="promptfoo", recognises=_recognises, split=_split, unwrap=_unwrap, gather=_gather, source_hint="vars.NAME"
)
