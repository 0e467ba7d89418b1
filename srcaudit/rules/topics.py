"""The rule for an alarm that only documents on other topics cause."""

from collections import Counter

from srcaudit.document.document import Document
from srcaudit.document.parts import TEXT_KEYS, Part
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import VALUES, Example, rule
from srcaudit.search.memory import SMALL, MemorySource
from srcaudit.text.fold import Span
from srcaudit.text.words import context_words, stem
from srcaudit.values.items import Item

_MOST_FIELDS = 3
"""Beside its words, a text may have an id, a title and a source."""
_TIMES = 2.5
"""How many times as many of the output's words the best document must have as one on another topic."""


def _stems(document: Document, span: Span) -> set[str]:
    return {stem(word) for word in context_words(document.lower[slice(*span)]) if not word.isdigit()}


def _parts_on_topic(context: Context) -> list[Part]:
    """The source less its texts on other topics, or nothing if it has none. A row or a record is no text."""
    extents = [(doc, d, (start, end)) for d in context.data.documents for doc, start, end in d.extents]
    parts = [part for document in context.data.documents for part in document.parts] if len(extents) > 1 else []
    fields = Counter(part.doc for part in parts if part.key and part.key not in TEXT_KEYS)
    texts = {part.doc for part in parts if part.key in ("", *TEXT_KEYS) and fields[part.doc] <= _MOST_FIELDS}
    hits = (hit for f in context.lookups if f.item.kind != "name" for hit in f.hits if not hit.weak_reason)
    if not (unused := texts - {hit.passage.part_at(hit.start).doc for hit in hits}):
        return []
    said = set[str]().union(*(_stems(text, (0, len(text.text))) for text in (context.output, context.question)))
    shared = Counter[str]()
    for doc, document, extent in extents:
        shared[doc] += len(said & document.recall(_stems, extent))
    most = max(shared.values())
    others = {doc for doc in unused if most > max(_TIMES * shared[doc], 1)}
    return [part for part in parts if part.doc not in others] if others else []


def _on_topic_alone(context: Context) -> dict[Item, Outcome]:
    """What the rules make of the output's values against that, if it is small. All results in a chat were asked for."""
    from srcaudit.rules.table import decide

    parts = _parts_on_topic(context) if context.data.whole and not context.record.steps else []
    if not 0 < sum(len(part.text) for part in parts) <= SMALL:
        return {}
    rest = MemorySource.of_parts(parts)
    alone = Context(context.record, context.output, rest, context.echoes)
    alone.searched = rest.for_mentions(len(context.values))
    alone.lookups = [alone.find(lookup.item) for lookup in context.values if not lookup.tentative]
    decide(alone.lookups, alone)
    return {lookup.item: lookup.outcome for lookup in alone.lookups}


LEASE = "The harbour flat lease: rent is $1,840. Parking is $135. Storage is $62. The key deposit is $2,250."
RECIPES = [f"Bake the loaf for {minutes} minutes. Flour costs ${300 + minutes}." for minutes in range(40)]
COSTS = "The harbour flat lease is $1,975 with a car, or $1,902 with a locker."


@rule(
    "other-topics",
    Example([LEASE, *RECIPES], f"{COSTS} To move in, bring «$4,287».", "not-worked-out"),
    Example([LEASE, *RECIPES], f"{COSTS} There is a «$45» cleaning fee.", None),
    kinds=VALUES,
    on="alarm",
)
def other_topics(lookup: Lookup, context: Context) -> Outcome | None:
    """Without the documents on other topics, the figure is worked out. Their figures only drowned its operands.

    Such a document holds no mention of the output, and another has over two and a half times as many of its words.
    """
    outcome = context.view(_on_topic_alone).get(lookup.item)
    return outcome if outcome and outcome.code in ("worked-out", "not-worked-out") else None
