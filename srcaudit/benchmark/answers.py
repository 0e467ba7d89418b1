"""Answers from a live model, or from a file.

Each record of `--answers` needs an id such as `8:tagged`, or the fields `query_id` and `condition`. Conditions may have
any name. A record keeps its own `source` and `reference`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from srcaudit.benchmark.contexts import RENDERINGS, context_record
from srcaudit.benchmark.topics import Topic
from srcaudit.display import count, shorten
from srcaudit.errors import SrcauditError
from srcaudit.files.writing import PathLike
from srcaudit.llm.chat import Prompt
from srcaudit.llm.client import NOT_ASKED, Call, Client
from srcaudit.llm.fence import FENCE_RULE, fence
from srcaudit.llm.replies import without_thinking
from srcaudit.model.records import Record
from srcaudit.readers.load import read_records
from srcaudit.readers.options import Notify
from srcaudit.readers.records import read_id

Given = Mapping[str, Mapping[str, Record]]
"""The records of an answers file, by query and condition."""

_UNNAMED_CONDITION = "given"

# One prompt for every condition, so that they differ in the context alone.
_INSTRUCTIONS = (
    "Answer the question in at most five sentences, from the context alone. Give the figures and terms that the "
    "context gives. If the passages of the context begin with a tag in square brackets, end each sentence with the tag "
    f"of the passage that supports it. If the context does not answer the question, say so.\n\n{FENCE_RULE}"
)


def _call(record: Record) -> Call[str]:
    prompt = Prompt(system=_INSTRUCTIONS, user=fence({"context": record.source, "question": record.question}))

    def parse(text: str) -> str:
        if answer := without_thinking(text, prompt):
            return answer
        raise ValueError("it holds only thinking")

    return Call(task="answer", id=record.id, prompt=prompt, parse=parse)


def ask_model(contexts: Sequence[Record], client: Client) -> tuple[list[Record], list[str]]:
    """The records that got an answer, and a caveat if some did not."""
    replies = client.ask(map(_call, contexts))
    answered, errors = [], []
    for record, reply in zip(contexts, replies, strict=True):
        if reply.error == NOT_ASKED:
            # A dry run counts the judge's calls on a text of about an answer's length.
            answered.append(replace(record, output=f"{record.reference} {record.id}"))
        elif reply.value:
            answered.append(replace(record, output=reply.value))
        else:
            errors.append(f"{record.id}: {shorten(reply.error or '', 200)}")
    if not answered:
        raise SrcauditError(f"the model gave no answer ({errors[0]})", remedy="Check --model and --max-tokens.")
    failed = count(len(errors), "call")
    return answered, [f"{failed} gave no answer and went unscored ({errors[0]}). Run again to retry."] if errors else []


def _place(record: Record) -> tuple[str, str]:
    """The query and the condition: from their own fields, or from an id such as `8:tagged`."""
    head, colon, tail = record.id.rpartition(":")
    condition = read_id(record.meta.get("condition"))
    if not colon or tail not in (*RENDERINGS, _UNNAMED_CONDITION, condition):
        head, tail = record.id, _UNNAMED_CONDITION
    return read_id(record.meta.get("query_id", record.meta.get("question_id"))) or head, condition or tail


def read_answers(path: PathLike, queries: Mapping[str, object], notify: Notify) -> Given:
    """The answers of a file to the data set's `queries`."""
    given: dict[str, dict[str, Record]] = {}
    strangers = []
    for record in read_records(path, need_flags=False, on_notice=notify):
        query, condition = _place(record)
        if query not in queries:
            strangers.append(record)
        elif record.output.strip() and given.setdefault(query, {}).setdefault(condition, record) is not record:
            cause = f"a second answer to query '{shorten(query, 60)}' under '{shorten(condition, 60)}'"
            raise SrcauditError(cause, record.origin, "Keep one, or give each its own condition.")
    if not given:
        remedy = 'Write a line for each, as in {"id": "8:tagged", "output": "..."}, or give query_id and condition.'
        raise SrcauditError("no record answers a query of the data set", str(path), remedy)
    if strangers:
        left_out = count(len(strangers), "record")
        notify(f"{strangers[0].origin}: this answers no query that has a relevant document ({left_out} left out).")
    return given


def given_answers(topics: Sequence[Topic], given: Given) -> list[Record]:
    """The topics' answers. One that brings its own source or reference keeps it."""
    records = []
    for topic in topics:
        for condition, answer in given[topic.id].items():
            record = context_record(topic, condition)
            source = record.source if answer.source is None else answer.source
            records.append(
                replace(record, output=answer.output, source=source, reference=answer.reference or record.reference)
            )
    return records
