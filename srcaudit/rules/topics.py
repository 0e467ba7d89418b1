"""The rule for an alarm that only documents on other topics cause."""

from srcaudit.document.document import Document
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import VALUES, Example, rule
from srcaudit.search.memory import MemorySource
from srcaudit.text.fold import Span
from srcaudit.text.words import context_words, stem
from srcaudit.values.items import Item

_TIMES = 2.5
"""How many times as many of the output's words the best document must have as one on another topic."""


def _stems(document: Document, span: Span) -> set[str]:
    return {stem(word) for word in context_words(document.lower[slice(*span)]) if not word.isdigit()}


def _other_topics(source: Document, context: Context) -> set[str]:
    """The texts that hold no mention of the output, and far fewer of its words than the best. A row is no text."""
    said = set[str]().union(*(_stems(text, (0, len(text.text))) for text in (context.output, context.question)))
    shared = {(doc, start): len(said & source.recall(_stems, (start, end))) for doc, start, end in source.extents}
    hits = (hit for f in context.lookups if f.item.kind != "name" for hit in f.hits if not hit.weak_reason)
    most, used = max(shared.values()), {hit.passage.part_at(hit.start).doc for hit in hits}
    remote = ((doc, at) for (doc, at), own in shared.items() if most > max(_TIMES * own, 1))
    return {doc for doc, at in remote if doc not in used and not source.part_at(at).key}


def _on_topic_alone(context: Context) -> dict[Item, Outcome]:
    """What the rules make of the output's values without those. Every result in a chat was asked for."""
    from srcaudit.rules.table import decide

    if context.record.steps or not isinstance(context.searched, MemorySource):
        return {}
    if len((source := context.searched.documents[0]).extents) < 2 or not (others := _other_topics(source, context)):
        return {}
    rest = MemorySource.of_parts([part for part in source.parts if part.doc not in others])
    alone = Context(context.record, context.output, rest, context.echoes)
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
