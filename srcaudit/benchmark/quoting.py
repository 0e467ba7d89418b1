"""Simulated answers: sentences copied from the relevant documents, some with a fault planted.

A simulated answer is two copied sentences and a third in quotation marks. Its fault is a changed `digit`, `scale`,
`quote` or `tag`, or the `citation` of another document. It counts as caught when an absent, misbound or miscited
mention overlaps it, or for a citation falls in its sentence.
"""

from dataclasses import replace

from srcaudit.benchmark.contexts import TAGGED, tags
from srcaudit.benchmark.topics import Topic, draws
from srcaudit.model.records import Record, Review, Span
from srcaudit.planting.plain_patterns import FIGURE, sentences
from srcaudit.planting.simulated_faults import Line, plant

FAULTY_SHARE = 0.4
_COPIED = 2
_USUAL_WORDS = range(6, 61)
_QUOTATION_MARKS = str.maketrans("", "", '"“”')


def _lines(topic: Topic, seed: int) -> list[Line]:
    """Two sentences, with figures where there are any, and a third as a quotation. All conditions share them."""
    rng = draws(seed, topic.id, "sentences")
    # Without their own double quotation marks, which a sentence cut from its document may leave unpaired.
    pool = [Line(s.translate(_QUOTATION_MARKS).strip(), doc.id) for doc in topic.relevant for s in sentences(doc.text)]
    pool = [line for line in pool if len(line.text.split()) in _USUAL_WORDS] or pool
    rng.shuffle(pool)
    pool.sort(key=lambda line: not FIGURE.search(line.text))
    copied = min(_COPIED, len(pool) - 1)
    return [*pool[:copied], replace(rng.choice(pool[copied:]), quoted=True)]


def simulate(context: Record, topic: Topic, seed: int) -> Record:
    """The record with an answer. `review` marks the planted fault, and `meta.fault` says what it is."""
    condition, lines = context.meta["condition"], _lines(topic, seed)
    names = tags(topic)
    if condition == TAGGED:
        lines = [replace(line, tag=names[line.doc]) for line in lines]
    documents = {names[doc.id]: (doc.title, doc.text) for doc in topic.documents}
    rng = draws(seed, topic.id, condition, "fault")
    fault = plant(lines, topic.question, documents, rng) if rng.random() < FAULTY_SHARE else None
    if not fault:
        return replace(context, output="\n".join(map(str, lines)), review=Review(flagged=False, spans=()))
    lines[fault.position] = fault.line
    offset = sum(len(str(line)) + 1 for line in lines[: fault.position])
    return replace(
        context,
        output="\n".join(map(str, lines)),
        review=Review(flagged=True, spans=(Span(start=offset + fault.start, end=offset + fault.end),)),
        meta={**context.meta, "fault": {"kind": fault.kind, "was": fault.was, "now": fault.now}},
    )
