"""Inspect: `.eval` archives and JSON logs.

**Inspect** (run with 0.3.298 and 0.3.130). The source is a metadata key with a usual name, and the tool results. Any
grade but `C` is a flag.
"""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from srcaudit.readers.chats.messages import read_chat, read_turns
from srcaudit.readers.chats.parts import final_words
from srcaudit.readers.exports.runs import FETCHED
from srcaudit.readers.exports.tool import Metric, Row, Sample, Tool, failed, without
from srcaudit.readers.formats.archives import read_member, reading
from srcaudit.readers.formats.rows import Rows
from srcaudit.readers.layouts.column_names import RECORD_NAMES, normal, topic
from srcaudit.readers.options import Notify
from srcaudit.readers.values.jsontext import as_text, loads
from srcaudit.readers.values.paths import get

_GRADES = {"C": False, "I": True, "P": True, "N": True}
_GRADE_LINE = re.compile(r"\**GRADE\W{1,6}[CIP]\W{0,4}\Z")
_WHERE = "an Inspect sample"


def _natural(name: str) -> list[Any]:
    return [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]{1,18})", name))]


def read_log(archive: zipfile.ZipFile, stream: IO[bytes], where: str, notify: Notify) -> Rows:
    """The samples of an `.eval` archive, one at a time, by id. They are stored in the order in which they finished."""
    names = set(archive.namelist())
    if "header.json" not in names:
        notify(f"{where}: the run did not finish; reading the samples that it logged.")
    for name in sorted((n for n in names if n.startswith("samples/") and n.endswith(".json")), key=_natural):
        origin = f"{where}, {name}"
        with reading("an Inspect log", origin):
            sample = loads(read_member(archive, stream, name, origin), origin)
        yield origin, sample


def _unwrap(document: Row) -> list[Any] | None:
    if not {"eval", "plan", "status"} <= document.keys():
        return None
    return samples if isinstance(samples := document.get("samples"), list) else []


def _resolved(value: Any, attachments: Row) -> Any:
    if isinstance(value, str):
        return (
            attachments.get(value.removeprefix("attachment://"), value) if value.startswith("attachment://") else value
        )
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return [_resolved(item, attachments) for item in value] if isinstance(value, list) else value


def _text(value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "\n".join(text for role, text in read_turns(value, _WHERE) if role != "assistant")
    return "\n".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def _metrics(name: str, score: Row, output: str | None) -> Iterator[tuple[str, Metric]]:
    value, explanation = score.get("value"), as_text(score.get("explanation")).strip()
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _metrics(f"{name}.{key}", score | {"value": part}, output)
        return
    judge: Row = {"rationale": _GRADE_LINE.sub("", explanation).strip()}
    # Older versions give an unreadable reply the grade I, like a real flag.
    if value is None or score.get("reason") == "grader_failed" or explanation.startswith("Grade not found in model"):
        judge = failed(explanation)
    elif isinstance(value, str) and value in _GRADES:
        judge |= {"flagged": _GRADES[value], "score": {"C": 1, "P": 0.5}.get(value, 0)}
    else:
        judge["score" if type(value) in (int, float) else "label"] = value
    if grading := get(score, "metadata.grading"):
        judge |= {"context": without(_text(grading), [output]), "model": get(grading, "[-1].model")}
    yield name, Metric(judge=judge, topic=topic(name), rule="any grade but C")


def _split(sample: Row) -> Sample:
    kept = {key: sample.get(key) for key in ("input", "target", "messages", "output", "scores", "metadata")}
    row = _resolved(kept, sample.get("attachments") or {})
    output = get(row, "output.completion")
    if output is None and (choice := get(row, "output.choices[0].message")):
        output = final_words(read_chat([choice], _WHERE))
    metadata, epoch = row["metadata"] or {}, sample["epoch"]
    columns = {
        "id": f"{sample['id']}:epoch-{epoch}" if str(epoch) != "1" else sample["id"],
        "output.completion": output or "",
        "input": _text(row["input"]),
        "target": _text(row["target"]),
    }
    names = {"output": "output.completion"}
    key = next((key for name in RECORD_NAMES["source"] for key in metadata if normal(key) == name), None)
    messages = row["messages"] or []
    if key:
        names["source"] = f"metadata.{key}"
        columns[names["source"]] = metadata[key]
    chat = read_chat(messages, _WHERE)
    if any(part.documents or part.kind == "unread" for message in chat for part in message):
        names["messages"], columns[FETCHED] = FETCHED, chat
        if normal(key or "") == "source":
            # Beside tool results, this names where the sample came from.
            del columns[names.pop("source")]
            key = None
    else:
        columns["ambient"] = without(_text(messages), [metadata.get(key), columns["input"]]).strip()
    columns["meta"] = {name: value for name, value in metadata.items() if name != key}
    scores = (row["scores"] or {}).items()
    metrics = dict(pair for name, score in scores for pair in _metrics(name, score, output))
    return Sample(columns=columns, names=names, metrics=metrics)


TOOL = Tool(
    title="Inspect",
    recognises=lambda row: {"epoch", "target", "messages"} <= row.keys(),
    split=_split,
    unwrap=_unwrap,
    source_hint="metadata.NAME (or messages[0].content, for a context in the prompt)",
)
