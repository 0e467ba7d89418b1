"""What stands beside a hit in the source: its sentence, its row or object, and its record."""

import re

from srcaudit.mentions.grammar import scan_digits
from srcaudit.mentions.items import Item, Quantity
from srcaudit.model.lazy import lazy
from srcaudit.sources.document.passage import Hit
from srcaudit.text.fold import lowered
from srcaudit.text.sentences import SEPARATOR, Span, sentence_around
from srcaudit.text.words import (
    STOP_WORDS,
    WORD,
    content_words,
    key_roots,
    letter_words,
    negated,
    root,
    roots,
)

_CLAUSE_END = re.compile(r"""[;(，]|,(?!\d)|\)| (?:but|and|while|although|which|that|because|with(?:out)?) """)
_CLAUSE_START = re.compile(r"[;(]|\b(?:but|while|although|however|which)\b")
_STATEMENT_END = re.compile(rf"[.;,] |{SEPARATOR}")
_DIGIT = re.compile(r"\d")
_NOUN = re.compile(r" ([^\W\d]+)")
_SUBJECT_WORDS = 3
_SIBLINGS = 600
_RECORD = 2000
_SHORT_VALUE = 60
_DESCRIBING = ("type", "kind", "category", "name", "title")


def clause_around(lower: str, span: Span, sentence: Span) -> str:
    """The clause around a span. A list of things runs on from the words that open it."""
    before = _CLAUSE_START.split(lower[sentence[0] : span[0]])[-1]
    return before + lower[slice(*span)] + _CLAUSE_END.split(lower[span[1] : sentence[1]], maxsplit=1)[0]


def _measure(item: Item, text: str) -> str | None:
    """What makes two figures comparable: a unit, the noun that they count, or being ordinals."""
    if not isinstance(item.value, Quantity):
        return item.kind if item.kind == "date" else None
    noun = _NOUN.match(text, item.end)
    counted = noun[1] if noun and noun[1] not in STOP_WORDS else None
    return "ordinal" if item.value.ordinal else item.value.readings[0].unit or counted


class Place:
    """One hit's surroundings, each worked out when first needed."""

    def __init__(self, hit: Hit) -> None:
        self.hit, self._passage = hit, hit.passage
        self._part = hit.passage.part_at(hit.start)

    @lazy
    def sentence(self) -> Span:
        """Its sentence, with the line above if that is its heading."""
        text = self._passage.text
        start, end = sentence_around(text, self.hit.start, self.hit.end)
        return sentence_around(text, start - 2, start - 1)[0] if text.endswith(":\n", 0, start) else start, end

    @lazy
    def clause(self) -> str:
        """Its clause."""
        return clause_around(self._passage.lower, (self.hit.start, self.hit.end), self.sentence)

    @property
    def is_key(self) -> bool:
        """Whether it is a field's name, whose value may deny it, as in `WiFi: no`."""
        return (self.hit.evidence()[0].path or "").endswith("~")

    @property
    def follows_negation(self) -> bool:
        """Whether the word before it, in its sentence, denies it. `without` only sets a condition."""
        word = "".join(self._passage.lower[self.sentence[0] : self.hit.start].split()[-1:])
        return word != "without" and negated(word)

    @lazy
    def label(self) -> set[str]:
        """The roots of its key, if it is all or most of a field's value."""
        _, _, key, text, _ = self._part
        return key_roots(key) if len(text) < _SHORT_VALUE else set()

    def _edge(self, step: int, keys: set[str]) -> int:
        """How far the fields of the same object or row reach, backwards or forwards."""
        passage, (doc, path, key, _, _) = self._passage, self._part
        parent, at = (path or "").rpartition(".")[0], self.hit.start
        # Rows of a CSV text have no path: a new one begins at the first column.
        first = None if path else next(part.key for part in passage.parts if part.doc == doc and part.key)
        while abs(at - self.hit.start) < _SIBLINGS:
            joint = passage.text.rfind(SEPARATOR, 0, at) if step < 0 else passage.text.find(SEPARATOR, at)
            if joint < 0:
                return 0 if step < 0 else len(passage.text)
            part = passage.part_at(joint + 2 * step)
            new_row = first == (key if step < 0 else part.key)
            if part.doc != doc or (part.path or "").rpartition(".")[0] != parent or part.key in keys or new_row:
                return joint
            key, at = part.key, joint + step
            keys.add(key)
        return at

    @lazy
    def siblings(self) -> Span:
        """The fields of the same object or row; an empty range in prose."""
        keys = {self._part.key}
        return (self._edge(-1, keys), self._edge(1, keys)) if self._part.key else (0, 0)

    @lazy
    def row(self) -> str:
        """Its document's name, its sentence, and the fields beside it."""
        lower = self._passage.lower
        return f"{self._part.doc.lower()} {lower[slice(*self.sentence)]} {lower[slice(*self.siblings)]}"

    @lazy
    def words(self) -> set[str]:
        """The roots of its sentence, of its key and path, and of the short values beside it."""
        lower, (doc, path, key, _, _) = self._passage.lower, self._part
        values = (field.partition(": ")[2] for field in lower[slice(*self.siblings)].split(SEPARATOR))
        names = [doc, path or "", key]
        if path:
            # A record's top fields, such as its type, describe all that it holds.
            names += (p.text for p in self._passage.parts if p.key in _DESCRIBING and p.doc == doc and p.path == p.key)
        short = (value for value in values if len(value) < _SHORT_VALUE)
        words = roots(" ".join([lower[slice(*self.sentence)], *short])) | key_roots(" ".join(names))
        return words | self.record if path and self._passage.text[self.hit.start : self.hit.end] == doc else words

    @lazy
    def record(self) -> set[str]:
        """The roots of all that a short JSON record affirms; nothing for any other document."""
        doc, path = self._part[:2]
        text = f" {SEPARATOR} ".join(f"{p.key}: {p.text}" for p in self._passage.parts if p.doc == doc) if path else ""
        if len(text) > _RECORD:
            return set()
        return roots(" ".join(part for part in _STATEMENT_END.split(lowered(text)) if not negated(part)))

    def holds(self, hit: Hit, *, row: bool = True) -> bool:
        """Whether another hit stands in the same sentence or, with `row`, in the same row or object."""
        ranges = (self.sentence, self.siblings) if row else (self.sentence,)
        return hit.passage is self._passage and any(low <= hit.start < high for low, high in ranges)

    def shares_record(self, hit: Hit) -> bool:
        """Whether another hit stands beside this one, or in the same short JSON record."""
        same = hit.passage is self._passage and hit.passage.part_at(hit.start).doc == self._part.doc
        return self.holds(hit) or (same and bool(self.record))

    @lazy
    def elsewhere(self) -> set[str]:
        """The roots of the prose around it. The fields of a record all speak of one thing, so a record has none."""
        low, high = max(self.hit.start - _RECORD, 0), self.hit.end + _RECORD
        return set() if self.record else roots(self._passage.lower[low:high])

    @lazy
    def subject(self) -> set[str]:
        """The roots of the words that open its document, which later sentences take as read."""
        words = [word for word in letter_words(lowered(self._part.text[:_SHORT_VALUE])) if word not in STOP_WORDS]
        return set(map(root, words[:_SUBJECT_WORDS])) if self.sentence[0] else set()

    @lazy
    def _rivals(self) -> list[Span]:
        """The other figures of the same measure in its sentence; for a date, all other values."""
        low, high = self.sentence
        text, start, end = self._passage.text[low:high], self.hit.start - low, self.hit.end - low
        if not _DIGIT.search(text, 0, start) and not _DIGIT.search(text, end):
            return []
        items = scan_digits(text, self._passage.lower[low:high], 0, len(text), source=True)
        measure = next((_measure(item, text) for item in items if item.start == start), None)
        others = (item for item in items if item.kind != "identifier" and not (item.start < end and start < item.end))
        return [(i.start + low, i.end + low) for i in others if measure and measure in ("date", _measure(i, text))]

    def belongs_to_other_figure(self, word: str, said: set[str]) -> bool:
        """Whether a word belongs to a rival figure, as `B` does to 31% in `58% of A and 31% of B`.

        The words that open the sentence go with every figure, unless this one has a subject of its own that `said`,
        the roots of the claim, lacks: 27 in `Ann ran 20 km and Bo 27 km` may take `ran` only together with `Bo`.
        """
        if not self._rivals:
            return False
        lower, (start, end) = self._passage.lower, (self.hit.start, self.hit.end)

        def breaks(span: Span, place: re.Match[str]) -> int:
            return len(_CLAUSE_END.findall(lower, min(span[1], place.end()), max(span[0], place.start())))

        places = [match for match in WORD.finditer(lower, *self.sentence) if root(match[0]) == word]
        if places and places[0].start() < self._rivals[0][0] < start:
            lead = lower[self.sentence[0] : self._rivals[0][0]]
            subject = set(map(root, content_words(_CLAUSE_END.split(lower[self.sentence[0] : start])[-1]))) - roots(
                lead
            )
            if not subject or not subject.isdisjoint(said):
                return False
        return bool(places) and all(
            min(breaks(rival, place) for rival in self._rivals) < breaks((start, end), place) for place in places
        )
