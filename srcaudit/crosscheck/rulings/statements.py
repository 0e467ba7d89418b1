"""Whether the source backs a whole stretch of the output."""

from srcaudit.crosscheck.case import Case
from srcaudit.lookup.binding.backing import Backing
from srcaudit.lookup.binding.binder import Binder
from srcaudit.lookup.binding.conflicts import conflict
from srcaudit.lookup.binding.copies import near_copy
from srcaudit.lookup.binding.sentences import MEANING, Sentence
from srcaudit.lookup.result import Lookup
from srcaudit.sources.document.passage import Hit
from srcaudit.sources.document.place import place_of
from srcaudit.text.fold import lowered
from srcaudit.text.sentences import Span
from srcaudit.text.words import roots

_MOST_SENTENCES = 200
_MOST_PLACES = 12
_ANCHORS = 3


class Stretches:
    """Holds stretches of one output against its source."""

    def __init__(self, case: Case, binder: Binder) -> None:
        self._binder = binder
        self._lookups = [lookup for lookup in case.lookups if lookup.step is None and lookup.item.kind != "tag"]
        self._backed: dict[Span, list[Hit] | None] = {}

    def _by_mentions(self, sentence: Sentence, within: range) -> list[Hit] | None:
        """The places of a stretch's mentions, if each is bound and all its words stand at one of them."""
        words = sentence.words[within.start : within.stop]
        lookups = [f for f in self._lookups if f.item.start < words[-1].end and words[0].start < f.item.end]
        if not lookups or not all(f.can_refute and not self._binder.of(f).conflict for f in lookups):
            return None
        bindings = [self._binder.of(lookup) for lookup in lookups]
        backings = [binding.backing for binding in bindings if binding.backing]
        if not all(binding.bound for f, binding in zip(lookups, bindings, strict=True) if f.query.by_value):
            return None
        if not all(b.place.cell or b.is_in_order for b in backings) or not all(b.has_clear_role for b in bindings):
            return None
        for at in within:
            word = sentence.words[at]
            if word.sort in MEANING and not any(f.item.start <= word.start < f.item.end for f in lookups):
                near = [b for b in backings if at in b.statement.zone] or backings
                if not any(backing.affirms(word) for backing in near):
                    return None
            elif word.sort == "negation" and not any(at in backing.statement.zone for backing in backings):
                return None
        return [backing.place.hit for backing in backings] if together(self._binder, lookups) else None

    def _sentence(self, span: Span, sentence: Sentence) -> list[Hit] | None:
        """A few words say little by themselves, so a stretch is widened to the nearest commas."""
        if not any(word.sort in MEANING and span[0] < word.end and word.start < span[1] for word in sentence.words):
            return []
        first, last = sentence.index(span[0]), sentence.index(span[1] - 1)
        within = range(sentence.segment(first).start, sentence.segment(last).stop)
        if within.start and sum(word.sort in MEANING for word in sentence.words[within.start : within.stop]) < 5:
            within = range(sentence.clause(first).start, within.stop)
        if copy := near_copy(sentence, within, self._binder.source):
            return [copy]
        return self._by_mentions(sentence, within)

    def is_in_cited_record(self, phrase: Lookup) -> bool:
        """Whether a phrase's whole statement stands in the document of an identifier that the output has just given."""
        if not (statement := self._binder.statement(phrase)):
            return False
        cited = [
            f
            for f in self._binder.lookups
            if f.item.kind in ("identifier", "tag") and f.item.start < statement.sentence.end
        ]
        for anchor in sorted(cited, key=lambda f: f.item.start)[-_ANCHORS:]:
            for home in map(place_of, anchor.places()[:_MOST_PLACES] if anchor.can_refute else ()):
                own = home.passage.part_at(home.hit.start).doc.lower() == anchor.query.written.lower()
                hits = (h for h in phrase.query.search(home.passage) if home.document[0] <= h.start < home.document[1])
                for place in map(place_of, hits):
                    if place.is_key or not (own or place.holds(home)):
                        continue
                    backing = Backing(statement, place)
                    if not conflict(backing) and all(own and backing.in_document(w.text) for w in backing.lacking):
                        return True
        return False

    def backing(self, span: Span) -> list[Hit] | None:
        """The places that back each sentence of a stretch, or None if one has none."""
        if span not in self._backed:
            self._backed[span] = None
            statements, hits = self._binder.statements, []
            sentences = statements.spans(*span)
            for start, end in sentences if len(sentences) <= _MOST_SENTENCES else ():
                start, end = max(start, span[0]), min(end, span[1])
                found = self._sentence((start, end), statements.around(start, end)) if start < end else []
                if found is None:
                    return None
                hits += found
            self._backed[span] = hits or None
        return self._backed[span]

    def leaves_nothing(self, scope: Span | None) -> bool:
        """Whether the source backs all that a rationale is about, so that nothing is left to accuse."""
        if not scope:
            return False
        # A bare value, or an opening `it`, leaves the subject to a question that the judge may have seen.
        opening = self._binder.statements.around(scope[0], scope[0] + 1).words
        if not any(word.sort in ("content", "name", "code") for word in opening) or opening[0].text == "it":
            return False
        return bool(self.backing(scope))


def together(binder: Binder, lookups: list[Lookup]) -> bool:
    """Whether some mentions stand in one sentence or record of the source."""
    distinct = list({lookup.query.written: lookup for lookup in lookups}.values())
    if len(distinct) < 2:
        return True
    # A name may be a key above the cell, and not a value beside it.
    cells = [place for f in distinct if f.query.by_value for place in binder.places(f) if place.cell]
    keys = [
        f for f in distinct if f.item.kind == "name" and any(roots(lowered(f.query.written)) <= p.words for p in cells)
    ]
    places = [binder.places(lookup) for lookup in distinct if lookup not in keys]
    # A value counts only where it is bound, but a name or a code wherever it stands.
    return any(all(any(map(place.holds, others)) for others in places) for own in places for place in own[:4])
