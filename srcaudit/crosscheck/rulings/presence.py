"""Deciding the allegation that an item is not in the source."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from srcaudit.crosscheck.rulings.support import HALF, MOST, Support
from srcaudit.crosscheck.targets.output import Accused
from srcaudit.lookup.result import Lookup
from srcaudit.mentions.items import Quantity
from srcaudit.model.results import ChargeStatus
from srcaudit.text.sentences import Span
from srcaudit.text.words import STOP_WORDS, among, letter_words, root

_OWN_WORDS = 2
"""How many words a judge's own label for a mention may have."""


class Ruling(NamedTuple):
    """What becomes of a charge, and why."""

    status: ChargeStatus
    reason: str


UPHELD = Ruling("upheld", "it is not in the source")
REFUTED = Ruling("refuted", "it is in the source")
NO_MENTION = Ruling("open", "it names nothing that can be looked up")
NOT_UNDERSTOOD = Ruling("open", "these words were not understood as saying that something is missing")
TAKEN_BACK = Ruling("open", "it is in the source, but the judge also concedes, corrects or reassigns it")
APART = Ruling("open", "each part is in the source, but not together")


@dataclass
class Draft:
    """A charge whose mentions are still lookups."""

    text: str
    item: str
    lookups: list[Lookup]
    status: ChargeStatus
    reason: str

    def __post_init__(self) -> None:
        if self.status == "upheld":
            self.lookups = [f for f in self.lookups if f.status == "absent"]

    def take_back(self) -> None:
        """Reopen a refuted charge."""
        if self.status == "refuted":
            self.status, self.reason = TAKEN_BACK


def firm_ones(lookups: Sequence[Lookup]) -> list[Lookup]:
    """One firm mention for each spelling."""
    return list({f.query.written: f for f in lookups if f.can_refute}.values())


def by_status(lookups: Sequence[Lookup]) -> Ruling | None:
    """The ruling that the mentions' statuses force, if they do."""
    if any(f.status == "absent" for f in lookups):
        return UPHELD
    firm = {f.query.written for f in lookups if f.can_refute}
    for lookup in lookups:
        if lookup.query.written not in firm:
            how = "miscited" if lookup.miscited else "a weak hit" if lookup.status == "present" else lookup.status
            return Ruling("open", f"{lookup.query.written} is {how}, which refutes nothing")
    return None if lookups else NO_MENTION


def _labels_value(item: Accused, words: list[str], lookup: Lookup, support: Support) -> bool:
    """Whether the output uses a value much as the source does, so that the judge's words for it add nothing."""
    if support.uses_distant_words(lookup):
        return False
    quantity, text = lookup.item.value, item.text.lower()
    measured = isinstance(quantity, Quantity) and quantity.readings[0].unit is not None
    if (
        measured
        and len(words) == 1
        and words[0] in text.split()[-2:]
        and not text.endswith(lookup.query.written.lower())
    ):
        return True
    return support.is_supported(support.sentence(lookup), MOST if item.says_unsupported else HALF)


def _labels_name(item: Accused, words: list[str], lookup: Lookup) -> bool:
    """`survivor Jon Reiter` is a name for him; `the injuries of Jon Reiter` is a claim."""
    before, found, _ = item.text.lower().partition(lookup.query.written.lower())
    title = set(takewhile(lambda word: word not in STOP_WORDS, reversed(letter_words(before))))
    return bool(found) and title.issuperset(words)


def _is_own_label(item: Accused, words: list[str], firm: list[Lookup], support: Support, scope: Span) -> bool:
    """Whether words that the evidence lacks are only the judge's name for a mention, as in `the 23-day delay`."""
    if item.quoted or not support.cues.decisive.isdisjoint(words):
        return False
    sentences = [support.output.folded.lower[slice(*support.sentence(f))] for f in firm]
    record = set[str]().union(*(place.record for f in firm for place in support.best(f)))
    # A word from another sentence of the output is a label if the mention's record has it too.
    words = [w for w in words if item.asserts or not among(root(w), record) or any(root(w) in s for s in sentences)]
    if any(map(support.in_output, words)):
        return False
    if not words or support.is_supported(scope):
        return True
    if item.asserts or len(words) > _OWN_WORDS * (1 + support.cues.unspaced):
        return False
    if all(f.query.by_value for f in firm):
        return all(_labels_value(item, words, lookup, support) for lookup in firm)
    return any(_labels_name(item, words, lookup) for lookup in firm)


def changed_sense(lookups: list[Lookup], support: Support) -> Ruling | None:
    """The ruling if the source plainly says something else of a present mention than the output does."""
    for lookup in firm_ones(lookups):
        best = support.best(lookup)
        if best and best[0].is_key and best[0].clause.rstrip(" \x1e").endswith("null"):
            return Ruling("open", "the source has this field, but no value for it")
        worded = lookup.item.kind == "phrase" or (best and best[0].is_key)
        if worded and not any(support.same_force(lookup, place) for place in support.places(lookup)):
            return Ruling("open", "the source has these words, but negated or hedged otherwise")
        if lookup.item.kind == "quote" and all(place.follows_negation for place in support.places(lookup)):
            return Ruling("open", "the source has these words, but after a negation")
        if support.contrary(lookup):
            return Ruling("open", "it is in the source, but with another day, period or direction")
        if support.misplaced(lookup):
            return Ruling("open", "it is in the source, but said of something else")
    return None


def rule(item: Accused, support: Support, scope: Span) -> Ruling:
    """Refuted only if the item's mentions stand together in the source, with the words that it claims of them."""
    if ruling := by_status(item.lookups):
        return ruling
    if item.judge_values:
        return Ruling("open", "the judge also gives a value that the output does not hold")
    firm, cues = firm_ones(item.lookups), support.cues
    if ruling := changed_sense(firm, support):
        return ruling
    valued = any(f.query.by_value or f.item.kind == "quote" for f in firm)
    words = [word for word in item.claims if not (valued and cues.is_light(word))] + [
        word for word in item.words if (item.quoted and word in cues.decisive) or (item.asserts and cues.is_role(word))
    ]
    lacking = support.lacking(firm, words)
    if lacking and not _is_own_label(item, lacking, firm, support, scope):
        return Ruling("open", f"it is in the source, but not beside {', '.join(map(repr, lacking[:4]))}")
    if item.about and not support.is_supported(scope):
        return Ruling("open", "it is in the source, but not all that the output says of it")
    directed = item.asserts or cues.pattern("direction").search(item.text.lower())
    return REFUTED if support.together(firm) and (not directed or support.in_order(firm)) else APART
