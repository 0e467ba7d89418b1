"""Deciding the allegation that an item is not in the source."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from srcaudit.crosscheck.accused import Accused
from srcaudit.crosscheck.cues import Span
from srcaudit.crosscheck.findings import Finding
from srcaudit.crosscheck.support import HALF, MOST, Support
from srcaudit.crosscheck.surroundings import among, root
from srcaudit.mentions.items import Quantity
from srcaudit.model.results import ChargeStatus
from srcaudit.text.words import STOP_WORDS, letter_words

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
    """A charge whose mentions are still findings."""

    text: str
    item: str
    findings: list[Finding]
    status: ChargeStatus
    reason: str

    def __post_init__(self) -> None:
        if self.status == "upheld":
            self.findings = [f for f in self.findings if f.status == "absent"]

    def take_back(self) -> None:
        """Reopen a refuted charge."""
        if self.status == "refuted":
            self.status, self.reason = TAKEN_BACK


def firm_ones(findings: Sequence[Finding]) -> list[Finding]:
    """One firm mention for each spelling."""
    return list({f.query.written: f for f in findings if f.firm}.values())


def by_status(findings: Sequence[Finding]) -> Ruling | None:
    """The ruling that the mentions' statuses force, if they do."""
    if any(f.status == "absent" for f in findings):
        return UPHELD
    firm = {f.query.written for f in findings if f.firm}
    for finding in findings:
        if finding.query.written not in firm:
            how = "miscited" if finding.miscited else "a weak hit" if finding.status == "present" else finding.status
            return Ruling("open", f"{finding.query.written} is {how}, which refutes nothing")
    return None if findings else NO_MENTION


def _labels_value(item: Accused, words: list[str], finding: Finding, support: Support) -> bool:
    """Whether the output uses a value much as the source does, so that the judge's words for it add nothing."""
    if support.borrows(finding):
        return False
    quantity, text = finding.item.value, item.text.lower()
    measured = isinstance(quantity, Quantity) and quantity.readings[0].unit is not None
    if (
        measured
        and len(words) == 1
        and words[0] in text.split()[-2:]
        and not text.endswith(finding.query.written.lower())
    ):
        return True
    return support.borne_out(support.sentence(finding), MOST if item.loose else HALF)


def _labels_name(item: Accused, words: list[str], finding: Finding) -> bool:
    """`survivor Jon Reiter` is a name for him; `the injuries of Jon Reiter` is a claim."""
    before, found, _ = item.text.lower().partition(finding.query.written.lower())
    title = set(takewhile(lambda word: word not in STOP_WORDS, reversed(letter_words(before))))
    return bool(found) and title.issuperset(words)


def _is_own_label(item: Accused, words: list[str], firm: list[Finding], support: Support, scope: Span) -> bool:
    """Whether words that the evidence lacks are only the judge's name for a mention, as in `the 23-day delay`."""
    if item.quoted or not support.cues.decisive.isdisjoint(words):
        return False
    sentences = [support.output.folded.lower[slice(*support.sentence(f))] for f in firm]
    record = set[str]().union(*(place.record for f in firm for place in support.best(f)))
    # A word from another sentence of the output is a label if the mention's record has it too.
    words = [w for w in words if item.asserts or not among(root(w), record) or any(root(w) in s for s in sentences)]
    if any(map(support.in_output, words)):
        return False
    if not words or support.borne_out(scope):
        return True
    if item.asserts or len(words) > _OWN_WORDS * (1 + support.cues.unspaced):
        return False
    if all(f.query.by_value for f in firm):
        return all(_labels_value(item, words, finding, support) for finding in firm)
    return any(_labels_name(item, words, finding) for finding in firm)


def changed_sense(findings: list[Finding], support: Support) -> Ruling | None:
    """The ruling if the source plainly says something else of a present mention than the output does."""
    for finding in firm_ones(findings):
        best = support.best(finding)
        if best and best[0].is_key and best[0].clause.rstrip(" \x1e").endswith("null"):
            return Ruling("open", "the source has this field, but no value for it")
        worded = finding.item.kind == "phrase" or (best and best[0].is_key)
        if worded and not any(support.same_force(finding, place) for place in support.places(finding)):
            return Ruling("open", "the source has these words, but negated or hedged otherwise")
        if finding.item.kind == "quote" and all(place.follows_negation for place in support.places(finding)):
            return Ruling("open", "the source has these words, but after a negation")
        if support.contrary(finding):
            return Ruling("open", "it is in the source, but with another day, period or direction")
        if support.misplaced(finding):
            return Ruling("open", "it is in the source, but said of something else")
    return None


def rule(item: Accused, support: Support, scope: Span) -> Ruling:
    """Refuted only if the item's mentions stand together in the source, with the words that it claims of them."""
    if ruling := by_status(item.findings):
        return ruling
    if item.strays:
        return Ruling("open", "the judge also gives a value that the output does not hold")
    firm, cues = firm_ones(item.findings), support.cues
    if ruling := changed_sense(firm, support):
        return ruling
    valued = any(f.query.by_value or f.item.kind == "quote" for f in firm)
    words = [word for word in item.claims if not (valued and cues.is_light(word))] + [
        word for word in item.words if (item.quoted and word in cues.decisive) or (item.asserts and cues.is_role(word))
    ]
    lacking = support.lacking(firm, words)
    if lacking and not _is_own_label(item, lacking, firm, support, scope):
        return Ruling("open", f"it is in the source, but not beside {', '.join(map(repr, lacking[:4]))}")
    if item.about and not support.borne_out(scope):
        return Ruling("open", "it is in the source, but not all that the output says of it")
    directed = item.asserts or cues.pattern("direction").search(item.text.lower())
    return REFUTED if support.together(firm) and (not directed or support.in_order(firm)) else APART
