"""DeepEval: test runs and `evaluate()` results.

**DeepEval** (run with 4.3.1 and 3.9.9). The source is `retrievalContext`, or `context` for Hallucination, and
`toolsCalled`. The flag is `success`, or a `no` verdict in Faithfulness or Hallucination. `borderline` flags nothing.
"""

import json
import re
from typing import Any

from srcaudit.readers.chats.parts import Message, Part, call, first, objects
from srcaudit.readers.chats.results import result, retrieved
from srcaudit.readers.exports.runs import FETCHED
from srcaudit.readers.exports.tool import Metric, Row, Sample, Tool, failed
from srcaudit.readers.layouts.column_names import normal, topic
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.paths import get

_SCORE_OPENING = re.compile(r"^The score is [\d.]+,? because,? ")
_DIGEST = "judges from its own summary of the source, so it never saw what the summary left out"
_UNRECORDED = "does not record whether it was shown the source; --judge-saw tells"


def _unwrap(document: Row) -> list[Any] | None:
    run = document.get("testRunData") or document
    if not isinstance(run, dict):
        return None
    cases = run.get("testCases", run.get("test_results"))
    if not isinstance(cases, list) or not all(isinstance(case, dict) for case in cases):
        return None
    # `evaluate()` lists its results as they finish.
    cases.sort(key=lambda case: at if isinstance(at := case.get("order", case.get("index")), int) else 0)
    return cases + chats if isinstance(chats := run.get("conversationalTestCases"), list) else cases


def _section(logs: str, title: str) -> list[Any]:
    """A JSON array that the verbose log prints under a title."""
    found = re.search(rf"^{title}[^\n]{{0,40}}:\s*(?=\[)", logs, re.MULTILINE)
    try:
        return list(json.JSONDecoder(strict=False).raw_decode(logs, found.end())[0]) if found else []
    except ValueError:
        return []


def read_judgement(entry: Row) -> Row:
    """A metric's result. One with `threshold=None` has no `success`, so only its verdicts can flag."""
    if entry.get("error") or entry.get("score") is None:
        return failed(entry.get("error"))
    logs = as_text(get(entry, "verboseLogs"))
    reasons = [_SCORE_OPENING.sub("", as_text(entry.get("reason")))]
    judge: Row = {"score": entry["score"]}
    if entry.get("success") is not None:
        judge["flagged"] = not entry["success"]
    if normal(entry["name"]) in ("faithfulness", "hallucination"):
        # `borderline` and `idk` are neither: the metric lets them pass without calling them supported.
        verdicts = [
            ({"no": True, "yes": False}.get(item["verdict"].strip().lower()), item.get("reason") or "")
            for item in _section(logs, "Verdicts")
        ]
        claims = _section(logs, "Claims")
        if verdicts:
            judge["flagged"] = judge.get("flagged") or any(flagged for flagged, _ in verdicts)
        elif normal(entry["name"]) == "faithfulness":
            judge.setdefault("flagged", entry["score"] < 1)
        if len(claims) == len(verdicts):
            judge["claims"] = [
                {"text": text, "flagged": flagged, "rationale": reason}
                for text, (flagged, reason) in zip(claims, verdicts, strict=True)
            ]
        else:
            reasons += [why for flagged, why in verdicts if flagged and why.lower() not in reasons[0].lower()]
        if normal(entry["name"]) == "hallucination":
            judge["saw"] = "source"
        elif truths := _section(logs, "Truths"):
            judge["context"] = truths
    return judge | {"rationale": "\n".join(dict.fromkeys(filter(None, reasons)))}


def _metric(entry: Row, row: Row) -> Metric:
    name = entry["name"]
    own = "context" if normal(name) == "hallucination" else "retrievalContext"
    return Metric(
        judge=read_judgement(entry) | {"model": get(entry, "evaluationModel")},
        topic=topic(name),
        rule="its own 'success', or a 'no' among its verdicts"
        if topic(name) == "hallucination"
        else "its own 'success'",
        remark=_DIGEST if normal(name) == "faithfulness" else _UNRECORDED if name.endswith("[GEval]") else "",
        source=own if get(row, own) else "",
    )


def _tool_parts(case: Row) -> Message:
    """The calls of a test case or of a turn, with what they returned."""
    parts: list[Part] = []
    for used in objects(get(case, "toolsCalled")) + objects(get(case, "mcpToolsCalled")):
        name = as_text(used.get("name"))
        parts += [call(name, get(used, "inputParameters", "args")), *result(first(used, "output", "result"), name)]
    for resource in objects(get(case, "mcpResourcesCalled")):
        parts += retrieved(get(resource, "result.contents", "result"))
    return Message(parts)


def _turn(turn: Row) -> list[Any]:
    context = Message(retrieved(get(turn, "retrievalContext") or []))
    return [context, _tool_parts(turn), {"role": turn["role"], "content": turn["content"]}]


def _split(row: Row) -> Sample:
    fields = ("name", "input", "actualOutput", "expectedOutput", "retrievalContext", "context")
    columns = {name: value for name in fields if (value := get(row, name)) is not None}
    names = {"id": "name"}
    if turns := row.get("turns"):
        columns["messages"] = [message for turn in turns for message in _turn(turn)]
    else:
        columns["actualOutput"] = columns.get("actualOutput") or ""
        if parts := _tool_parts(row):
            names["messages"], columns[FETCHED] = FETCHED, [parts]
    return Sample(
        columns=columns | {"meta": get(row, "additionalMetadata", "metadata")},
        names=names,
        metrics={entry["name"]: _metric(entry, row) for entry in get(row, "metricsData") or ()},
    )


TOOL = Tool(
    title="DeepEval",
    recognises=lambda row: "metricsData" in row or "metrics_data" in row,
    split=_split,
    unwrap=_unwrap,
)
