"""Whether the words of an accused claim stand beside its evidence, and say the same thing there."""

import re
from collections.abc import Iterable, Iterator, Sequence

from srcaudit.crosscheck.rationale.cues import Cues
from srcaudit.crosscheck.targets.items import stated_items
from srcaudit.crosscheck.targets.output import STEP, Accused, Output
from srcaudit.lookup.result import Lookup
from srcaudit.mentions.items import Clock
from srcaudit.model.lazy import lazy
from srcaudit.sources.document.passage import Passage
from srcaudit.sources.document.place import Place, clause_around
from srcaudit.text.sentences import Span, sentence_around, sentence_ends
from srcaudit.text.words import among, key_roots, letter_words, negated, root, roots

_CLAUSE_BREAK = re.compile(r", | and |[，、]")
_MONTH_OF_MAY = re.compile(r"may \d|\d may")
ALL, MOST, HALF = 1, 2 / 3, 1 / 2
"""Shares of a sentence's content words that stand beside its evidence."""
_BEGINNING = 4
_DIGITS = re.compile(r"\d")


def shape(lookup: Lookup) -> str | None:
    """A pattern for the identifiers that differ from this one in their digits alone."""
    lower = lookup.query.written.lower()
    coded = lookup.item.kind == "identifier" and lower[0].isalpha() and _DIGITS.search(lower)
    return _DIGITS.sub(r"\\d", re.escape(lower)) if coded else None


class Support:
    """The source's backing for one output, as far as the words of one language show it."""

    def __init__(self, output: Output, cues: Cues) -> None:
        self.output, self.cues = output, cues
        self._best: dict[Lookup, list[Place]] = {}
        self._others: dict[Lookup, list[Place]] = {}
        self._keys: dict[Passage, set[str]] = {}
        self._sentences: dict[Lookup, Span] = {}
        self._borne_out: dict[tuple[Span, float], bool] = {}

    def best(self, lookup: Lookup) -> list[Place]:
        """The surroundings of a mention's best hits."""
        if lookup not in self._best:
            self.output.spend(sum(10 * len(hit.passage.parts) + 20 * STEP for hit in lookup.hits))
            self._best[lookup] = [Place(hit) for hit in lookup.hits]
        return self._best[lookup]

    def places(self, lookup: Lookup) -> Iterator[Place]:
        """The surroundings of its firm hits. Those beyond the best are sought only if the caller reads on."""
        yield from (place for place in self.best(lookup) if not place.hit.weak_reason)
        if lookup not in self._others:
            self.output.spend(sum(len(hit.passage.text) for hit in lookup.hits))
            self._others[lookup] = [Place(h) for h in lookup.places()[len(lookup.hits) :] if not h.weak_reason]
        self.output.spend(STEP * len(self._others[lookup]))
        yield from self._others[lookup]

    def keys(self, lookup: Lookup) -> set[str]:
        """The roots of all field names in the passage of a mention's best hit."""
        if not lookup.hits:
            return set()
        passage = lookup.hits[0].passage
        if passage not in self._keys:
            self._keys[passage] = key_roots(" ".join({part.key for part in passage.parts}))
        return self._keys[passage]

    def sentence(self, lookup: Lookup) -> Span:
        """A mention's sentence in the output."""
        if lookup not in self._sentences:
            self.output.spend(5 * STEP)
            self._sentences[lookup] = sentence_around(lookup.query.folded.text, lookup.item.start, lookup.item.end)
        return self._sentences[lookup]

    def _clause(self, lookup: Lookup) -> str:
        return clause_around(lookup.query.folded.lower, (lookup.item.start, lookup.item.end), self.sentence(lookup))

    @lazy
    def output_roots(self) -> set[str]:
        """The roots of the output's words."""
        return roots(self.output.folded.lower)

    @lazy
    def _beginnings(self) -> set[str]:
        return {word[:_BEGINNING] for word in self.output_roots}

    def in_output(self, word: str) -> bool:
        """Whether the output may have a form of a word, as `closed` is one of `closure`."""
        return root(word)[:_BEGINNING] in self._beginnings

    def same_force(self, lookup: Lookup, place: Place) -> bool:
        """Whether the output and the source agree on negation, and the source hedges no more than the output."""
        ours, hedges = self._clause(lookup), self.cues.hedges
        if negated(ours) != negated(place.clause):
            return False
        hedged = not hedges.isdisjoint(letter_words(_MONTH_OF_MAY.sub("", place.clause)))
        return not hedged or not hedges.isdisjoint(letter_words(ours))

    def contrary(self, lookup: Lookup) -> bool:
        """Whether the source gives a figure another sense than the output does: `a year` for `a month`."""
        for sense in self.cues.senses(self._clause(lookup)) if lookup.query.by_value else ():
            rivalled = False
            for place in self.places(lookup):
                theirs = self.cues.senses(place.clause)
                if sense in theirs:
                    break
                rivalled = rivalled or any(group == sense[0] for group, _ in theirs)
            else:
                if rivalled:
                    return True
        return False

    def _own_words(self, lookup: Lookup) -> set[str]:
        """The roots of what the output says of a mention, back to the nearest comma, `and` or other figure."""
        (start, end), item = self.sentence(lookup), lookup.item
        start = max([start, *(f.item.end for f in self.output.within((start, item.start)) if f.query.by_value)])
        clause = clause_around(lookup.query.folded.lower, (item.start, item.end), (min(start, item.start), end))
        near = _CLAUSE_BREAK.split(clause)[-1]
        return {root(word) for word in self.cues.claims(letter_words(near)) if not self.cues.is_light(word)}

    def uses_distant_words(self, lookup: Lookup) -> bool:
        """Whether the output ties a value to words that its document has only in other sentences."""
        words = self._own_words(lookup)
        words -= self.beside(lookup, words)
        return any(not place.elsewhere.isdisjoint(words - place.subject) for place in self.best(lookup) if words)

    def misplaced(self, lookup: Lookup) -> bool:
        """Whether the source gives a value to another record or group than the output does, wherever it has it."""
        if not lookup.query.by_value or lookup.step is not None:
            return False
        sentence = self.sentence(lookup)
        own = self.output.folded.lower[slice(*sentence)]
        shapes = [pattern for other in self.output.within(sentence) if (pattern := shape(other))]
        words, said = self._own_words(lookup), roots(self._clause(lookup))

        def elsewhere(place: Place) -> bool:
            codes = (re.findall(pattern, place.row) for pattern in shapes)
            rivalled = any(found and not any(code in own for code in found) for found in codes)
            return rivalled or (
                lookup.item.kind == "number" and any(place.belongs_to_other_figure(word, said) for word in words)
            )

        return all(map(elsewhere, self.places(lookup)))

    def beside(self, lookup: Lookup, words: set[str]) -> set[str]:
        """Those of some roots that stand beside one hit of a mention, at the hit that has the most."""
        most: set[str] = set()
        for place in self.places(lookup) if words else ():
            forms = {
                w: {w} if among(w, place.words) else place.words.intersection(self.cues.synonyms(w)) for w in words
            }
            found = {word for word in words if forms[word]}
            if len(found) > len(most) and self.same_force(lookup, place):
                if lookup.query.by_value:
                    said = words | roots(self._clause(lookup))
                    found = {
                        word
                        for word in found
                        if not all(place.belongs_to_other_figure(form, said) for form in forms[word])
                    }
                most = max(most, found, key=len)
                if most == words:
                    break
        return most

    def only_in_source(self, lookups: Iterable[Lookup], words: Sequence[str]) -> bool:
        """Whether some word stands beside the evidence and not in the output, so that the judge read it there."""
        new = {root(word) for word in words if not self.in_output(word)}
        return any(self.beside(lookup, new) for lookup in lookups)

    def lacking(self, lookups: Sequence[Lookup], words: Sequence[str]) -> list[str]:
        """The words that stand beside none of some mentions."""
        left = {root(word): word for word in words}
        for lookup in lookups:
            for word in self.beside(lookup, set(left)):
                del left[word]
        return list(left.values())

    def together(self, lookups: Sequence[Lookup]) -> bool:
        """Whether some mentions stand in one sentence, row or object of the source."""
        # The two ends of `10:30 to 18:00` must not come from the fields of two days.
        hours = all(f.item.kind == "date" and isinstance(f.item.value[0], Clock) for f in lookups)
        return len(lookups) < 2 or any(
            all(
                other is first or any(place.holds(p.hit, row=not hours) for p in self.places(other))
                for other in lookups
            )
            for first in lookups
            for place in self.places(first)
        )

    def affirms(self, item: Accused, lookups: Sequence[Lookup]) -> bool:
        """Whether a clause without a mention stands beside those of its sentence, with no negation on either side."""
        plain = [f for f in lookups if not any(negated(place.row) for place in self.best(f))]
        return bool(plain) and not negated(item.text.lower()) and not self.lacking(plain, item.words)

    def in_order(self, lookups: Sequence[Lookup]) -> bool:
        """Whether a claim's first two names or codes have the same order in the source, as `from A to B` needs."""
        names = [f for f in lookups if f.item.kind in ("name", "identifier")]
        return len(names) < 2 or any(
            one.holds(other.hit) and one.hit.start < other.hit.start
            for one in self.places(names[0])
            for other in self.places(names[1])
        )

    def _bears_out(self, items: list[Accused], share: float) -> bool:
        lookups = [lookup for item in items for lookup in item.lookups]
        subject = set[str]().union(*(place.subject for lookup in lookups for place in self.best(lookup)))
        wanted = lacking = 0
        for item in items:
            roles = filter(self.cues.is_role, item.words)
            words = [w for w in (*item.claims, *roles) if not self.cues.is_light(w) and root(w) not in subject]
            wanted += len(set(map(root, words)))
            lacking += len(self.lacking(item.lookups or lookups, words))
        return wanted - lacking >= share * wanted and all(map(self._agrees, lookups))

    def _agrees(self, lookup: Lookup) -> bool:
        if not lookup.can_refute or not any(self.same_force(lookup, place) for place in self.places(lookup)):
            return False
        return not lookup.query.by_value or not (self.contrary(lookup) or self.uses_distant_words(lookup))

    def is_supported(self, span: Span, share: float = ALL) -> bool:
        """Whether each sentence in a range of the output has its mentions, and a share of its words, in the source."""
        if (span, share) not in self._borne_out:
            self.output.spend(10 * (span[1] - span[0]))
            ends = sentence_ends(self.output.folded.text, *span)
            sentences = zip([span[0], *ends], ends, strict=False)
            self._borne_out[span, share] = all(
                self._bears_out(stated_items(self.output, s, self.cues), share) for s in sentences
            )
        return self._borne_out[span, share]
