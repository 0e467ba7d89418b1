"""Amazon Bedrock: the results of a model evaluation job, and of a retrieve-and-generate one.

**Bedrock Evaluations** (follows its docs). The source is the retrieved passages, or in a model's evaluation the prompt
for Faithfulness. The default flag is `score<1` for Faithfulness and Correctness.
"""

from typing import Any

from srcaudit.readers.chats.parts import Message, objects, words
from srcaudit.readers.chats.results import retrieved
from srcaudit.readers.exports.scores import ruling
from srcaudit.readers.exports.tool import Metric, Row, Sample, Tool, failed
from srcaudit.readers.layouts.column_names import topic
from srcaudit.readers.values.jsontext import as_text
from srcaudit.readers.values.paths import get

_FAITHFULNESS = "Builtin.Faithfulness"
_ONE_IS_SOUND = (_FAITHFULNESS, "Builtin.Correctness")
_TURNS = "conversationTurns"


def _recognises(row: Row) -> bool:
    return _TURNS in row or {"automatedEvaluationResult", "inputRecord"} <= row.keys()


def _text(content: Any) -> str:
    """A prompt or a reference: plain text in a model's evaluation, and blocks in a knowledge base's."""
    if not isinstance(content, dict | list):
        return as_text(content)
    holders = objects(content) if isinstance(content, list) else [content]
    return "\n".join(as_text(block.get("text")) for holder in holders for block in objects(holder.get("content")))


def _metric(score: Row, source: str = "") -> Metric:
    name, details = score["metricName"], objects(score.get("evaluatorDetails"))
    reason = "\n".join(as_text(detail.get("explanation")) for detail in details)
    judge = ruling(name, score.get("result"))
    if "error" in judge:
        judge = failed(reason)
    else:
        judge |= {"rationale": reason, "model": get(details, "[0].modelIdentifier")}
        if name in _ONE_IS_SOUND and judge.get("score") is not None:
            judge["flagged"] = judge["score"] < 1
    if name == _FAITHFULNESS:
        judge["saw"] = "source"
    rule = "score<1, by default" if name in _ONE_IS_SOUND else "its own label"
    return Metric(judge=judge, topic=topic(name), rule=rule, source=source if name == _FAITHFULNESS else "")


def _passages(output: Any) -> list[Any]:
    cited = (
        found
        for citation in objects(get(output, "citations"))
        for found in objects(citation.get("retrievedReferences"))
    )
    passages = objects(get(output, "retrievedPassages.retrievalResults")) or list(cited)
    return [passage | {"content": get(passage, "content.text") or passage.get("content")} for passage in passages]


def _conversation(turns: list[Row]) -> Sample:
    """The last turn is the one that is scored. What was retrieved for any turn is source."""
    chat: list[Message] = []
    for turn in turns:
        chat.append(Message(words("user", _text(get(turn, "inputRecord.prompt", "prompt")))))
        chat += [Message(retrieved(passages))] if (passages := _passages(turn.get("output"))) else []
        chat.append(Message(words("assistant", get(turn, "output.text"))))
    last = turns[-1]
    if get(last, "output.text") is None and not get(last, "output.modelIdentifier"):
        raise ValueError("it has no generated answer, as in a job that only retrieves")
    columns = {
        "prompt": _text(get(last, "inputRecord.prompt", "prompt")),
        "output": as_text(get(last, "output.text")),
        "reference": _text(get(last, "inputRecord.referenceResponses", "referenceResponses")),
        "retrievedPassages": chat,
        "meta": {key: get(last, f"output.{key}") for key in ("modelIdentifier", "knowledgeBaseIdentifier")},
    }
    metrics = {score["metricName"]: _metric(score) for score in objects(last.get("results"))}
    return Sample(columns=columns, metrics=metrics, names={"messages": "retrievedPassages"})


def _split(row: Row) -> Sample:
    if _TURNS in row:
        return _conversation(objects(row[_TURNS]))
    reply = get(row, "modelResponses[0]", "inputRecord.modelResponses[0]")
    columns = {
        "prompt": _text(get(row, "inputRecord.prompt")),
        "response": as_text(reply["response"]),
        "reference": _text(get(row, "inputRecord.referenceResponse")),
        "meta": {"category": get(row, "inputRecord.category"), "modelIdentifier": reply.get("modelIdentifier")},
    }
    # Here faithfulness is to the prompt, which holds whatever context there is.
    metrics = {s["metricName"]: _metric(s, "prompt") for s in objects(get(row, "automatedEvaluationResult.scores"))}
    return Sample(columns=columns, metrics=metrics)


TOOL = Tool(title="Amazon Bedrock", recognises=_recognises, split=_split, source_hint="inputRecord.prompt")
