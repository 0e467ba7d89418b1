"""How far one place of the source backs what the output says of a mention."""

from itertools import pairwise, takewhile

from srcaudit.lookup.binding.senses import Side, conflict
from srcaudit.lookup.binding.sentences import MEANING, Sentence, Word, code_measure, same_value
from srcaudit.lookup.binding.statements import Statement
from srcaudit.lookup.binding.vocabulary import vocabulary
from srcaudit.mentions.grammar import scan_digits
from srcaudit.mentions.identifiers import find_named
from srcaudit.mentions.items import Item
from srcaudit.model.lazy import lazy
from srcaudit.sources.document.passage import Passage
from srcaudit.sources.document.place import Place, spoken
from srcaudit.text.fold import lowered
from srcaudit.text.sentences import Span, sentence_around
from srcaudit.text.words import among, search_stem

_ENDINGS = ("ur", "al", "er", "ment", "ion")
"""What makes a noun of a short verb, and stemming leaves: `failure`, `payment`."""
_SCOPE = 3000
"""How far before a place its document may name the subject."""


def sentence_at(passage: Passage, span: Span) -> Sentence:
    """The words of a range of the source, read once."""
    sentence: Sentence | None = passage.views.get(span)
    if sentence is None:
        start, end = span
        named = find_named(passage.text[start:end], passage.lower[start:end])
        items = [Item(item.kind, item.start + start, item.end + start, item.value) for item in named]
        items = sorted(items + passage.items_in(start, end), key=lambda item: (item.start, -item.end))
        sentence = passage.views[span] = Sentence(passage.text, passage.lower, start, end, items)
    return sentence


def _side(place: Place) -> tuple[Side, int]:
    """A place as a sentence, with the index of the hit's last word. A cell reads as its key and then its value."""
    hit, cell = place.hit, place.cell
    if cell:
        key = spoken(f"{cell.outer} {cell.key}").lower() + " "
        text, shift = key + place.table.text(cell), len(key) - cell.start
        lower = lowered(text)
        sentence = Sentence(text, lower, 0, len(text), scan_digits(text, lower, len(key), len(text), source=True))
        start, end = (0, len(key)) if place.is_key else (hit.start + shift, hit.end + shift)
    else:
        sentence, start, end = sentence_at(place.passage, place.sentence), hit.start, hit.end
    if not sentence.words:
        sentence = Sentence("x", "x", 0, 1, ())
    first, last = sentence.index(start), sentence.index(end - 1)
    whole = cell and len(sentence.values) < 3
    zone = range(len(sentence.words)) if whole else range(sentence.zone(first).start, sentence.zone(last).stop)
    return Side(sentence, first, zone, cell is not None), last


class Backing:
    """A statement held against one place. Of its words, some stand there, some do not, and some may conflict."""

    def __init__(self, statement: Statement, place: Place) -> None:
        self.statement, self.place = statement, place
        self._ours = Side(statement.sentence, statement.first, statement.zone)
        self._theirs, self._last = _side(place)
        self._words = self._theirs.sentence.words
        self.matched: list[Word] = []
        self.lacking: list[Word] = []
        self._taken: list[Word] = []
        self._positions: dict[str, int] = {}
        for word in {w.root: w for w in (*statement.implied, *statement.own)}.values():
            self._weigh(word)
        if statement.own and statement.in_table:
            self.lacking = [word for word in self.lacking if word in statement.own]
        # A light word need not stand at the place, but it is evidence if it does.
        light = (w for w in statement.sentence.words[statement.zone.start : statement.zone.stop] if w.sort == "light")
        self._shares_light = any(set(self._occurrences(word)) - self._foreign for word in light)

    def _occurrences(self, word: Word) -> list[int]:
        if word.item:
            return [at for at, other in enumerate(self._words) if other.sort == word.sort and same_value(word, other)]
        found = [at for at, other in enumerate(self._words) if other.root == word.root]
        if found or word.sort == "name":
            return found
        alike = vocabulary().synonyms.get(word.root, ())
        initial = word.root[:3]
        return [
            at
            for at, other in enumerate(self._words)
            if other.root in alike
            or (other.root[:3] == initial and (among(word.root, {other.root}) or among(other.root, {word.root})))
            or (other.item and len(word.root) > 2 and word.root in other.text)
            or (len(word.root) > 4 and other.root.endswith(word.root) and len(other.root) > len(word.root) + 3)
            or (len(other.root) == 4 and word.root[:4] == other.root and word.root[4:] in _ENDINGS)
        ]

    @lazy
    def _said(self) -> set[str]:
        statement = self.statement
        return {word.root for word in (statement.word, *statement.own, *statement.implied, *statement.subject)}

    @lazy
    def _foreign(self) -> set[int]:
        """The words of the source's sentence that speak of a rival and not of this hit.

        The words that open the sentence go with every value, unless this one has opening words of its own that the
        statement lacks: 27 in `Ann ran 20 km and Bo 27 km` may take `ran` only together with `Bo`.
        """
        sentence, at, zone, _ = self._theirs
        measure = self._ours.sentence.measure(self._ours.at)
        rivals = [rival for rival in sentence.rivals(at, measure) if not at <= rival <= self._last]
        if (partner := self._ours.sentence.partners.get(self._ours.at)) is not None:
            rivals = [
                rival for rival in rivals if not same_value(self._ours.sentence.words[partner], self._words[rival])
            ]
        if not rivals:
            return set()
        foreign = {n for rival in rivals for n in sentence.zone(rival)}.difference(zone)
        foreign |= {rival + 1 for rival in rivals if sentence.noun(rival)}
        if rivals[0] < at:
            head = [w for w in self._words[zone.start : at] if w.sort in ("content", "name", "code")]
            lead = {w.root for w in self._words[: rivals[0]]}
            if not (own := [w for w in head if w.root not in lead]) or any(among(w.root, self._said) for w in own):
                # A name of its own takes the place of the one that opens the sentence.
                named = {sentence.measure(self._words.index(w)) for w in own if w.sort != "content"}
                foreign -= {n for n in range(rivals[0]) if sentence.measure(n) not in named}
        elif self._words[at].sort != "value":
            return {n for n in foreign if n < rivals[-1] and self._words[n].sort == "content"} | set(rivals)
        return foreign

    def has(self, word: Word) -> bool:
        """Whether a word stands at the place, and speaks of the hit."""
        if found := self._occurrences(word):
            return not self._foreign.issuperset(found)
        return bool(self.place.field) and not word.item and among(word.root, self._record_words)

    @lazy
    def _record_words(self) -> set[str]:
        return self.place.words

    def in_document(self, word: str) -> bool:
        """Whether a word stands anywhere near the place, in its document."""
        return self._in_scope(Word(word, word, "content", 0, 0))

    @property
    def denied(self) -> bool:
        """Whether the word before the hit denies it. `without` only sets a condition."""
        before = self._words[self._theirs.at - 1] if self._theirs.at else None
        return before is not None and before.sort == "negation" and before.text != "without"

    def _in_scope(self, word: Word) -> bool:
        """Whether the document names something before the place, or in its record, so that it is taken as read."""
        low, high = self.place.document
        at, lower = self.place.hit.start, self.place.passage.lower
        needle = word.text if word.sort != "content" else search_stem(word.text).strip()
        return lower.find(needle, max(low, at - _SCOPE), min(high, at + _SCOPE)) >= 0

    def _weigh(self, word: Word) -> None:
        found = self._occurrences(word)
        if usable := [at for at in found if at not in self._foreign]:
            self.matched.append(word)
            self._positions[word.root] = min(usable, key=lambda at: abs(at - self._theirs.at))
        elif found:
            self._taken.append(word)
        elif (self.place.field and (self._in_fields(word))) or (
            word.sort == "content" and search_stem(word.text) in self._antecedent
        ):
            self.matched.append(word)
        elif word.sort == "content" and self._is_known_name(word):
            return
        elif (word.sort in ("content", "value") and not self.in_record) or not self._in_scope(word):
            self.lacking.append(word)

    @lazy
    def _antecedent(self) -> str:
        """The sentence before, if a pronoun in this one carries on from it."""
        start, pronouns = self.place.sentence[0], vocabulary().pronouns
        if (
            self.place.cell
            or start < 3
            or not any(word.text in pronouns for word in self._words[: min(self._theirs.at, 4)])
        ):
            return ""
        passage = self.place.passage
        earlier = sentence_at(passage, sentence_around(passage.text, start - 2, start - 1))
        # Only its subject carries on, and not what it says of that.
        subject = takewhile(
            lambda word: word.sort in ("content", "name") or word.text in ("the", "a", "an"), earlier.words
        )
        return "".join(f" {word.text}" for word in subject)

    @property
    def shares_noun(self) -> bool:
        """Whether the same word follows the value on both sides, as `late` does in `23 days late`."""
        ours, theirs = (side.sentence.noun(side.at) for side in (self._ours, self._theirs))
        return bool(self.statement.word.sort == "value" and ours and theirs and ours.root == theirs.root)

    @property
    def in_record(self) -> bool:
        """Whether the place is in the text of a short record, all of whose sentences speak of one thing."""
        return not self.place.cell and self.in_short_record

    @property
    def in_short_record(self) -> bool:
        """Whether its document is one short record with several fields."""
        field, (low, high) = self.place.field, self.place.document
        return bool(field and not field.row.parent and len(field.row.cells) > 4 and high - low < _SCOPE)

    def _in_fields(self, word: Word) -> bool:
        if not word.item:
            return among(word.root, self._record_words)
        assert self.place.field
        table = self.place.table
        cells = self.place.field.row.cells
        written = ((table.passage.lower[i.start : i.end], i) for cell in cells for i in table.items(cell))
        return any(same_value(word, Word(text, text, word.sort, 0, 0, item)) for text, item in written)

    def _other_subject(self) -> Word | None:
        """A name or code that the source has in place of the statement's."""
        sentence, at, zone, _ = self._theirs
        clause = sentence.clause(at)
        own = [n for n in zone if self._words[n].sort in ("name", "code") and not at <= n <= self._last]
        lead = [n for n in range(clause.start, zone.start) if self._words[n].sort in ("name", "code")]
        theirs = own if any(n < at for n in own) else own + lead
        said = self._said | {
            word.root for word in self.statement.sentence.words[self._ours.reach.start : self._ours.zone.stop]
        }
        for word in self.statement.subject:
            if self.has(word) or (self.place.field and self._in_fields(word)):
                continue
            measure = word.sort if word.sort == "name" else code_measure(word.text)
            ours = self.statement.sentence
            role = ours.preposition(ours.index(word.start)) if word in ours.words else ""
            for n in theirs:
                other = self._words[n]
                if role and word.start < ours.words[self._ours.zone.start].start and role != sentence.preposition(n):
                    continue
                if other.root not in said and sentence.measure(n) == measure and not self._extends(n, word, said):
                    return other
        return None

    def _extends(self, at: int, missing: Word, said: set[str]) -> bool:
        """Whether a word only lengthens a name that both sides have, as `Priya` does `Dastur`."""
        low = high = at
        while low and self._words[low - 1].sort == "name":
            low -= 1
        while high + 1 < len(self._words) and self._words[high + 1].sort == "name":
            high += 1
        shared = {word.root for word in self._words[low : high + 1]} & said
        ours = self.statement.sentence.words
        beside = {w.root for w in ours if 0 <= w.start - missing.end <= 1 or 0 <= missing.start - w.end <= 1}
        return bool(shared) and shared.isdisjoint(beside)

    def _is_known_name(self, word: Word) -> bool:
        """Whether a word that opens the statement is a name that the document has given before the place."""
        if not self.statement.sentence.written(word).istitle() or self._other_names:
            return False
        before = self.place.passage.text[self.place.document[0] : self.place.sentence[0]][-_SCOPE:]
        return word.text.title() in before and word.text not in before

    @property
    def _other_names(self) -> bool:
        """Whether the source's sentence opens with a name of its own, or with a word that may be one."""
        opening = self._words[0]
        return opening.sort in ("name", "content") and opening.root not in self._said

    def _is_topic(self, word: Word) -> bool:
        """Whether a word stands in the document's first sentence, so that later ones take it as read."""
        passage, start = self.place.passage, self.place.document[0]
        opening = sentence_around(passage.text, start, start + 1)
        return opening[1] <= self.place.sentence[0] and search_stem(word.text).strip() in passage.lower[slice(*opening)]

    @property
    def distant(self) -> Word | None:
        """A word that the place lacks, and that its text says of something else. A record speaks of one thing."""
        words = (word for word in self.lacking if word.sort == "content")
        return next((word for word in words if self._in_scope(word) and not self._is_topic(word)), None)

    def _substitute(self) -> tuple[Word, Word] | None:
        """A word of the statement in whose very place the source has another: `bridge` for `school`."""
        statement = self.statement
        ours = [w for w in statement.sentence.words[statement.zone.start : statement.zone.stop] if w.sort in MEANING]
        theirs = [n for n in self._theirs.zone if self._words[n].sort in MEANING]
        places = self._positions | {statement.word.root: self._theirs.at}
        for run in (ours, statement.implied):
            for number, word in enumerate(run):
                if word not in self.lacking or word.sort == "value" or self._is_topic(word):
                    continue
                sides = [places.get(run[n].root, -1) if 0 <= n < len(run) else None for n in (number - 1, number + 1)]
                for n, at in enumerate(theirs):
                    around = [theirs[m] if 0 <= m < len(theirs) else None for m in (n - 1, n + 1)]
                    other = self._words[at]
                    if around == sides != [None, None] and other.sort == word.sort and other.root not in self._said:
                        return word, other
        return None

    def _reversed(self) -> bool:
        """Whether two names have changed places around a verb, as in `Hull beat Leeds`."""
        sentence, theirs = self.statement.sentence, self._theirs.sentence
        places = self._positions | {self.statement.word.root: self._theirs.at}
        placed = [
            (w, places[w.root])
            for w in sentence.words[self._ours.zone.start : self._ours.zone.stop]
            if w.root in places
        ]
        anchors = [(word, at) for word, at in placed if word.sort in ("name", "code") or self._words[at].sort == "name"]
        for word, at in anchors:
            roles = {sentence.preposition(sentence.words.index(word)), theirs.preposition(at)}
            if len(roles) > 1 and roles <= vocabulary().roles:
                return True
        for (first, one), (second, other) in pairwise(anchors):
            verbs = [at for word, at in placed if first.start < word.start < second.start and word.sort == "content"]
            passive = (theirs.preposition(one) == "by") != (sentence.preposition(sentence.words.index(second)) == "by")
            if any(other < verb < one for verb in verbs) and not passive:
                return True
        return False

    @property
    def small_word_conflict(self) -> str | None:
        """A negation, bound, unit or role that the two sides do not share."""
        return conflict(self._ours, self._theirs, rounded=self.place.hit.match == "rounded")

    @lazy
    def conflict(self) -> str | None:
        """What shows that the source says something else here, if anything does."""
        theirs = self._theirs.sentence
        if self._taken:
            return f"the source says {self._taken[0].text!r} of something else"
        if other := self._other_subject():
            return f"the source says it of {theirs.written(other)}"
        if small := self.small_word_conflict:
            return small
        if not self.place.cell and (pair := self._substitute()):
            return f"the source has {theirs.written(pair[1])!r} where the output has {pair[0].text!r}"
        return "the source has the names the other way round" if self._reversed() else None

    @lazy
    def is_of_something_else(self) -> bool:
        """Whether the source plainly has the hit with another subject, or counts something else with it."""
        ours, theirs = (side.sentence.noun(side.at) for side in (self._ours, self._theirs))
        other_noun = bool(ours and theirs and ours in self.lacking)
        return bool(self._taken) or other_noun or self._other_subject() is not None

    @property
    def is_exact(self) -> bool:
        """Whether the subject and every other word of the statement stand here, and the value counts the same thing."""
        statement, theirs = self.statement, self._theirs
        ours = statement.sentence.measure(statement.first)
        if self.lacking or theirs.at in theirs.sentence.partners or theirs.sentence.measure(theirs.at) != ours:
            return False
        named = [word for word in statement.subject if self._occurrences(word)]
        return len(named) == len(statement.subject) and len({w.root for w in (*self.matched, *named)}) > 1

    @lazy
    def labelled(self) -> bool:
        """Whether a word that says what the mention is stands at the place. A long run of words says so itself."""
        statement = self.statement
        own = sum(word.sort in MEANING for word in statement.sentence.words[statement.first : statement.last + 1])
        if own > 2 or any(word.sort == "content" for word in self.matched):
            return True
        return bool(self.matched or self._shares_light) and not any(word.sort == "content" for word in self.lacking)

    @property
    def weight(self) -> int:
        """How many words of the statement stand at the place, the mention's own included."""
        statement = self.statement
        return len(self.matched) + sum(
            w.sort in MEANING for w in statement.sentence.words[statement.first + 1 : statement.last + 1]
        )

    @property
    def lacks_name(self) -> bool:
        """Whether the statement names something that the source's document does not."""
        return any(word.sort in ("name", "code") for word in self.lacking)

    def differs_only_in_condition(self, other: "Backing") -> bool:
        """Whether two places say the same but for words that the statement leaves out: `for trade buyers`."""
        one, two = (
            {b._words[n].root for n in b._theirs.zone if b._words[n].sort in ("content", "name")} for b in (self, other)
        )
        return one != two and 2 * len(one & two) >= max(len(one), len(two)) + 1 and not self.lacking
