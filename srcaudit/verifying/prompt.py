"""The prompt that puts one record to a model, and the reading of its reply."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, cast

from srcaudit.display import count
from srcaudit.llm.chat import Prompt
from srcaudit.llm.fence import FENCE_RULE, fence
from srcaudit.llm.replies import object_schema, read_choice
from srcaudit.model.records import Document
from srcaudit.verifying.protocol import STANDS, Answer, Doubt, Figure, Inquiry, Stand, Verification
from srcaudit.verifying.topics import topics_of

_SYSTEM = f"""\
Check an output against its source alone. A judge, often wrong, made the numbered charges. For each, copy exact \
quotes from the source: clauses, whole table rows, or fields with values. Compare each accused word with them, and \
under "fault" copy any that do not follow. Then answer for the accused part, as the output means it:
- supported: the source says or implies all of it. Paraphrase, summary, translation, rounding and arithmetic count.
- contradicted: the source says otherwise. One wrong name, number, date or negation is enough.
- unsupported: it adds a fact, however likely. A null field gives none.
- unsure: also if a term is related to the source's but no synonym, or a figure lost a qualifier that defines it.
- none: the judge only praises, sums up or notes an omission.
Under "other", copy each uncharged statement that is clearly contradicted or unsupported. Reply in JSON:
{{"charges":[{{"quotes":[],"fault":"","answer":""}}],"other":[{{"text":"","answer":""}}]}}
{FENCE_RULE}"""
_PASSAGES = "The passages are parts of the source. If an answer needs the rest, it is unsure."
_FIGURES = """\
The listed figures are not in the source. For each that is rightly worked out from it, add to a list "figures" \
{"text": the figure, "formula": "(120 - 96) / 96 * 100", "quotes": [the source's or the question's words for each \
operand]}. Use only + - * / ^, brackets, quoted numbers and factors of units, and no result of another formula. \
Write a count as its number and quote each item. Write dates and times as in 2024-03-04 + 6 months, or 14:30 - 09:15. \
Never fit a formula to a wrong figure: answer for it under "charges" or "other"."""
_SECOND_READING = """\
This judge read the source. First, under "case", make the judge's best case: a wrong subject, period, unit, sign, \
scope or certainty. Answer supported only where that case fails. Leave out "other"."""
WORDING = (_SYSTEM, _PASSAGES, _FIGURES, _SECOND_READING)
"""All that the prompts say of their own."""

_DOUBTS = ("unsupported", "contradicted")
_MOST_OF = 0.8


def _schema(inquiry: Inquiry) -> dict[str, Any]:
    """It has only the keywords that every provider's strict mode takes, so it cannot fix the number of answers."""

    def listing(**fields: Any) -> dict[str, Any]:
        return {"type": "array", "items": object_schema(fields)}

    text = {"type": "string"}
    quotes = {"type": "array", "items": text}
    fields: dict[str, Any] = {"case": text} if inquiry.second_reading else {}
    fields["charges"] = listing(quotes=quotes, fault=text, answer={**text, "enum": list(STANDS)})
    if inquiry.figures:
        fields["figures"] = listing(text=text, formula=text, quotes=quotes)
    if not inquiry.second_reading:
        fields["other"] = listing(text=text, answer={**text, "enum": list(_DOUBTS)})
    return object_schema(fields)


def _joined(documents: Sequence[Document]) -> str:
    """Each text once, under the name of its document."""
    if len(documents) == 1 and documents[0].id == "source":
        return str(documents[0].content)
    # A retriever may return a chunk twice. Under a name of its own, a copy may still be what the output cites.
    distinct = {("" if str(d.id).isdigit() else d.id, str(d.content)): d for d in reversed(documents)}
    kept = [d for d in documents if distinct["" if str(d.id).isdigit() else d.id, str(d.content)] is d]
    runs = groupby(kept, lambda document: document.id)
    return "\n\n".join(f"[{name}]\n" + "\n\n".join(str(d.content) for d in run) for name, run in runs)


def prompt_for(inquiry: Inquiry, documents: Sequence[Document], *, whole: bool) -> Prompt:
    """The prompt, with these documents as the source."""
    topics = topics_of(inquiry)
    objections = {objection for topic in topics for objection in topic.objections}
    # A statement that is only called unsupported needs none of the judge's words, which might sway the model.
    needed = bool(objections) or not all(topic.statement for topic in topics)
    explains = needed and sum(map(len, objections)) < _MOST_OF * len(inquiry.rationale)
    blocks = {
        "source" if whole else "passages": _joined(documents),
        "question": inquiry.question,
        "output": inquiry.output,
        "rationale": inquiry.rationale if explains else "",
        "charges": "\n".join(f"{number}. {topic.line(inquiry.output)}" for number, topic in enumerate(topics, 1)),
        "figures": "\n".join(inquiry.figures),
    }
    pieces = [
        fence({name: text for name, text in blocks.items() if text}),
        _PASSAGES * (not whole),
        _FIGURES * bool(inquiry.figures),
        _SECOND_READING * inquiry.second_reading,
        f'Give {count(len(topics), "answer")} under "charges".',
    ]
    return Prompt(system=_SYSTEM, user="\n\n".join(filter(None, pieces)), schema=_schema(inquiry))


def _entries(found: Mapping[str, Any], name: str) -> list[dict[str, Any]]:
    entries = found.get(name)
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError(f"it has no list of objects under “{name}”")
    return entries


def _quotes(entry: Mapping[str, Any]) -> tuple[str, ...]:
    quotes = entry.get("quotes") or []
    quotes = [quotes] if isinstance(quotes, str) else quotes
    if not isinstance(quotes, list) or not all(isinstance(quote, str) for quote in quotes):
        raise ValueError("its quotes are not a list of texts")
    return tuple(quotes)


def _figures(entries: Sequence[Mapping[str, Any]]) -> Iterator[Figure]:
    """An entry without a formula leaves its figure as it was."""
    for entry in entries:
        text, formula = entry.get("text"), entry.get("formula")
        if isinstance(text, str | int | float) and isinstance(formula, str | int):
            yield Figure(str(text), str(formula), _quotes(entry))


def _doubts(entries: Sequence[Mapping[str, Any]]) -> Iterator[Doubt]:
    for entry in entries:
        if not isinstance(entry.get("text"), str):
            raise ValueError("an entry under “other” has no text")
        answer = read_choice(entry, "answer", STANDS) if entry["text"].strip() else "none"
        if answer not in ("supported", "none"):
            yield Doubt(text=entry["text"], answer="contradicted" if answer == "contradicted" else "unsupported")


def read_verification(found: Mapping[str, Any], inquiry: Inquiry, *, whole: bool) -> Verification:
    """A reply's JSON object. Raises ValueError unless it has every answer, and a first reading its doubts."""
    topics, entries = topics_of(inquiry), _entries(found, "charges")
    if len(entries) != len(topics):
        raise ValueError(f"it gives {count(len(entries), 'answer')} to {count(len(topics), 'charge')}")
    answers: dict[int, Answer] = {}
    for topic, entry in zip(topics, entries, strict=True):
        answer = Answer(answer=cast(Stand, read_choice(entry, "answer", STANDS)), quotes=_quotes(entry))
        answers.update(topic.answers(answer, str(entry.get("fault") or ""), inquiry.output))
    return Verification(
        charges=tuple(answers[at] for at in sorted(answers)),
        other=() if inquiry.second_reading else tuple(_doubts(_entries(found, "other"))),
        figures=tuple(_figures(_entries(found, "figures"))) if found.get("figures") else (),
        saw_whole_source=whole,
    )
