"""Whether the words of an accused claim stand beside its evidence, and say the same thing there."""

import re
from collections.abc import Sequence

from srcaudit.crosscheck.cues import Cues
from srcaudit.crosscheck.findings import Finding
from srcaudit.mentions.items import Quantity
from srcaudit.sources.passage import Hit
from srcaudit.text.fold import lowered
from srcaudit.text.sentences import SEPARATOR, sentence_around
from srcaudit.text.words import WORD, alike, letter_words, negated, stem

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_CLAUSE = re.compile(r"[;(),]| (?:but|and|while|although|which) ")
_SIBLINGS = 600
_SHORT_VALUE = 60
_DESCRIBING = ("type", "kind", "category", "name", "title")


def _region(hit: Hit) -> tuple[int, int]:
    """A hit's sentence, with the line above if that is its heading."""
    text = hit.passage.text
    start, end = sentence_around(text, hit.start, hit.end)
    return sentence_around(text, start - 2, start - 1)[0] if text.endswith(":\n", 0, start) else start, end


def _siblings(hit: Hit) -> tuple[int, int] | None:
    """For a hit in a field or a cell, the range of the fields of the same object or row."""
    passage = hit.passage
    own = passage.part_at(hit.start)
    if not own[2]:
        return None
    parent, keys, bounds = (own[1] or "").rpartition(".")[0], {own[2]}, []
    first = passage.parts[next(n for n, part in enumerate(passage.parts) if part[0] == own[0])][3]
    for step in (-1, 1):
        at, key = hit.start, own[2]
        while abs(at - hit.start) < _SIBLINGS:
            joint = passage.text.rfind(SEPARATOR, 0, at) if step < 0 else passage.text.find(SEPARATOR, at)
            if joint < 0:
                at = 0 if step < 0 else len(passage.text)
                break
            part = passage.part_at(joint + 2 * step)
            # Rows of a CSV text have no path: a new one begins at the first column.
            new_row = own[1] is None and first == (key if step < 0 else part[2])
            if part[0] != own[0] or (part[1] or "").rpartition(".")[0] != parent or part[2] in keys or new_row:
                at = joint
                break
            key = part[2]
            keys.add(key)
            at = joint + step
        bounds.append(at)
    return bounds[0], bounds[1]


def _rival_is_nearer(hit: Hit, word: str, low: int, high: int) -> bool:
    """Whether a word belongs to another figure of the same unit, as in `58% of A and 31% of B`."""
    figures = [
        (i, i.value.readings[0].unit)
        for i in hit.passage.digit_items
        if low <= i.start < high and isinstance(i.value, Quantity)
    ]
    unit = next((unit for item, unit in figures if item.start == hit.start), None)
    rivals = [item for item, other in figures if unit and other == unit and item.start != hit.start]
    if not rivals:
        return False
    lower = hit.passage.lower

    def distance(start: int, end: int, place: re.Match[str]) -> tuple[int, int]:
        between = lower[min(end, place.end()) : max(start, place.start())]
        return len(_CLAUSE.findall(between)), len(between)

    places = [match for match in WORD.finditer(lower, low, high) if stem(match[0]) == word]
    return bool(places) and all(
        min(distance(r.start, r.end, place) for r in rivals)[0] < distance(hit.start, hit.end, place)[0]
        for place in places
    )


def words_beside(hit: Hit) -> set[str]:
    """The stems of a hit's sentence, of its key and path, and of the short values beside it in an object or row."""
    low, high = _region(hit)
    doc, path, key, _, _ = hit.passage.part_at(hit.start)
    text = f"{hit.passage.lower[low:high]} {lowered(_CAMEL.sub(' ', f'{doc} {path or str()} {key}'))}"
    if siblings := _siblings(hit):
        values = (field.partition(": ")[2] for field in hit.passage.lower[slice(*siblings)].split(SEPARATOR))
        text += " ".join(["", *(value for value in values if len(value) < _SHORT_VALUE)])
    if path:
        # A record's top fields, such as its type, describe all that it holds.
        top = (p[3] for p in hit.passage.parts if p[0] == doc and p[2] in _DESCRIBING and p[1] == p[2])
        text += lowered(" ".join(["", *top]))
    return set(map(stem, letter_words(text)))


def in_key(hits: Sequence[Hit]) -> bool:
    """Whether the best hit is a field's name, whose value may deny it, as in `WiFi: no`."""
    return bool(hits) and (hits[0].evidence()[0].path or "").endswith("~")


def _clause(lower: str, start: int, end: int, low: int, high: int) -> str:
    """The clause around a span, within a sentence. A list of things runs on from the words that open it."""
    before = re.split(r"[;(]|\b(?:but|while|although|however|which)\b", lower[low:start])[-1]
    return before + lower[start:end] + _CLAUSE.split(lower[end:high])[0]


def same_force(finding: Finding, hit: Hit, cues: Cues) -> bool:
    """Whether the output and the source agree on negation, and the source hedges no more than the output."""
    folded, item = finding.query.folded, finding.item
    ours = _clause(folded.lower, item.start, item.end, *sentence_around(folded.text, item.start, item.end))
    theirs = _clause(hit.passage.lower, hit.start, hit.end, *_region(hit))
    if negated(ours) != negated(theirs):
        return False
    return cues.hedges.isdisjoint(letter_words(re.sub(r"may \d|\d may", "", theirs))) or not cues.hedges.isdisjoint(
        letter_words(ours)
    )


def _stands_near(other: Finding, hit: Hit) -> bool:
    ranges = [_region(hit), _siblings(hit) or (0, 0)]
    return any(low <= found.start < high for found in other.query.search(hit.passage) for low, high in ranges)


def supported_words(finding: Finding, words: set[str], partners: Sequence[Finding], cues: Cues) -> set[str] | None:
    """Those of `words` that stand beside the best of a mention's hits, or None if no hit has the partners beside it."""
    best = None
    for hit in finding.places():
        if (
            not hit.doubt
            and all(_stands_near(other, hit) for other in partners)
            and (not words or same_force(finding, hit, cues))
        ):
            theirs = words_beside(hit) if words else set()
            beside = {word for word in words if word in theirs or any(alike(word, other) for other in theirs)}
            if finding.item.kind == "number":
                beside = {word for word in beside if not _rival_is_nearer(hit, word, *_region(hit))}
            best = beside if best is None or len(beside) > len(best) else best
            if best == words:
                break
    return best
