"""The ways in which two sentences that share a value and its words still say different things."""

from typing import NamedTuple

from srcaudit.lookup.binding.sentences import MEANING, VERBAL_NEGATIONS, Sentence, Word, same_value
from srcaudit.lookup.binding.vocabulary import Sense, vocabulary
from srcaudit.mentions.items import Quantity
from srcaudit.mentions.units import CURRENCIES, UNITS
from srcaudit.text.patterns import pattern
from srcaudit.text.words import root

_DENOMINATORS = pattern(r"(?:\d|^) ?(?:[^\W\d]{1,6} ?)?((?:(?:/| per )[^\W\d]\w{0,9})+)")
_RATE = pattern(r"/|(?<![a-z])(?:per|rate|speed|avg|average|mean|[a-z]+ly|[a-z]{1,2}p[gshm])(?![a-z])")
_VERSION = pattern(r"(?:v|version )?\d+(?:\.\d+){1,3}")
_PLURAL = pattern(r"[^s]s$")
_MODALS = frozenset(("should", "must", "can", "will", "to"))
_GOVERNING = frozenset(("to", "that", "nearly", "almost"))
_SUBJECT_OPENERS = frozenset("the a an it he she they we i his her its their our there".split())
_PERIODS = frozenset(("s", "min", "h", "day", "week", "month", "year"))
_RANGE_ENDS = (frozenset(("from", "between", "since")), frozenset(("to", "until", "till", "of", "by", "through")))


def _is_version(word: Word) -> bool:
    return word.item is not None and _VERSION.fullmatch(word.text) is not None and "." in word.text


class Side(NamedTuple):
    """One of the two sentences, with the first word of the mention and the words that speak of it."""

    sentence: Sentence
    at: int
    zone: range
    in_cell: bool = False

    @property
    def reach(self) -> range:
        """Its zone, and the words of its clause that lead up to that."""
        return range(min(self.sentence.clause(self.at).start, self.zone.start), self.zone.stop)

    def senses(self, within: range) -> list[tuple[int, Sense]]:
        """The excluding words in a range."""
        return [pair for pair in self.sentence.senses if pair[0] in within]

    def precedes(self, at: int) -> bool:
        """Whether a word stands straight before the value."""
        first = min(self.at, self.sentence.partners.get(self.at, self.at))
        between, word = self.sentence.words[at + 1 : first], self.sentence.words[first]
        ordered = word.sort == "value" or _is_version(word)
        return ordered and at < first and all(w.text in ("a", "the") for w in between)

    @property
    def is_denied_cell(self) -> bool:
        """Whether it is a cell that ends in a negation, as `WiFi: no` does."""
        return self.in_cell and self.sentence.words[-1].sort == "negation"

    @property
    def negated(self) -> bool:
        """Whether it is denied: by a word before it, by its value if it is a key, or by the verb after a figure."""
        words, after = self.sentence.words, range(self.at + 1, self.zone.stop)
        if self.at in self.sentence.denied or self.is_denied_cell:
            return True
        figure = bool(self.sentence.denied) and words[self.at].sort not in ("name", "code")
        return figure and any(words[at].text in VERBAL_NEGATIONS and at + 1 in self.sentence.denied for at in after)

    @property
    def replaced(self) -> bool:
        """Whether it is what something else took the place of, as 14:15 is in `at 16:40 instead of 14:15`."""
        lead = self.sentence.texts[max(self.at - 4, self.zone.start) : self.at]
        return "instead" in lead or "rather" in lead

    def polarity(self) -> dict[str, set[bool]]:
        """For each word of its zone, whether it is denied."""
        found: dict[str, set[bool]] = {}
        whole = self.is_denied_cell
        for at in self.zone:
            if (word := self.sentence.words[at]).sort in ("content", "light", "name"):
                found.setdefault(word.root, set()).add(whole or at in self.sentence.denied)
        return found

    def has_any(self, listed: frozenset[str]) -> list[Word]:
        """Those of some words that stand in its reach."""
        if listed.isdisjoint(self.sentence.texts):
            return []
        return [word for word in map(self.sentence.words.__getitem__, self.reach) if word.text in listed]


def _overstates(ours: Side, theirs: Side) -> str | None:
    """The output states as a fact what the source only supposes, or gives as somebody's claim."""
    words = vocabulary()
    hedges, attributions = theirs.has_any(words.hedges), theirs.has_any(words.attributions)
    if not hedges and not attributions:
        return None
    said = {form for word in ours.sentence.words for form in (word.text, word.root)}
    if hedges and said.isdisjoint({*words.hedges, *(word.root for word in hedges)}):
        return "the source only supposes it"
    if attributions and said.isdisjoint(words.attributions | words.reporting):
        return "the source gives it only as somebody's claim"
    return None


def _is_duration(side: Side) -> bool:
    item = side.sentence.words[side.at].item
    return bool(item and isinstance(item.value, Quantity) and item.value.readings[0].unit in _PERIODS)


def _is_money(side: Side) -> bool:
    return side.sentence.measure(side.at).removeprefix("unit ") in CURRENCIES


def _demands(side: Side, at: int, sense: Sense) -> bool:
    word = side.sentence.words[at]
    if not sense.demanding:
        return False
    dated = side.sentence.measure(side.at) in ("date", "time") or _is_version(side.sentence.words[side.at])
    if sense.temporal and not dated:
        return False
    if sense.adjacent:
        # `over 47 minutes` mostly means `during`.
        return side.precedes(at) and not (word.text == "over" and _is_duration(side))
    # `only nine days` is emphasis, and `at most` a bound.
    following = [other for other in side.sentence.words[at + 1 : at + 3] if other.text not in ("a", "an")][:1]
    return not (word.text == "only" and following and following[0].sort == "value")


def _unmet(one: Side, other: Side, rule: str) -> str | None:
    """A word of one side that the other must have too, and lacks."""
    for at, sense in one.sentence.senses:
        demanded = at in one.zone and getattr(sense, rule) and _demands(one, at, sense)
        if demanded and all(sense[:2] != theirs[:2] for _, theirs in other.sentence.senses):
            return one.sentence.words[at].text
    return None


def _opposed(ours: Side, theirs: Side) -> str | None:
    for at, sense in ours.sentence.senses if theirs.sentence.senses else ():
        if at not in ours.zone or not sense.demanding or (sense.adjacent and not ours.precedes(at)):
            continue
        group = [pair for pair in theirs.senses(theirs.zone) if pair[1].group == sense.group]
        group = group or [pair for pair in theirs.senses(theirs.reach) if pair[1].group == sense.group]
        if sense.adjacent:
            group = [pair for pair in group if theirs.precedes(pair[0])]
        against = [n for n, other in group if other.demanding or not sense.adjacent]
        mine = {other.member for _, other in ours.senses(ours.zone) if other.group == sense.group}
        if against and mine.isdisjoint(other.member for _, other in group):
            return f"the source says {theirs.sentence.words[against[0]].text!r}, not {ours.sentence.words[at].text!r}"
    return None


def _next_meaning(sentence: Sentence, at: int) -> str | None:
    return next((word.root for word in sentence.words[at + 1 : at + 4] if word.sort in MEANING), None)


def _opposed_before_a_word(ours: Side, theirs: Side) -> str | None:
    """Two words exclude each other before the same word, as in `before the visit` and `after the visit`."""
    for at, sense in ours.senses(ours.zone) if theirs.sentence.senses else ():
        if not sense.demanding or not (following := _next_meaning(ours.sentence, at)):
            continue
        mine, there = (
            [(n, one) for n, one in side.senses if one.group == sense.group and _next_meaning(side, n) == following]
            for side in (ours.sentence, theirs.sentence)
        )
        against = [n for n, other in there if other.demanding]
        if against and {other.member for _, other in there}.isdisjoint(one.member for _, one in mine):
            return f"the source says {theirs.sentence.texts[against[0]]!r}, not {ours.sentence.texts[at]!r}"
    return None


def _governor(sentence: Sentence, at: int) -> str | None:
    """The word that keeps another from being stated outright: `refused to`, `denied that`, `nearly`."""
    texts, words = sentence.texts, vocabulary()
    if at and texts[at - 1] in ("nearly", "almost") and texts[at].endswith("ed"):
        return texts[at - 1]
    verb = at > 1 and texts[at - 1] == "to" and sentence.words[at].sort in ("content", "light")
    if verb and texts[at - 2].endswith("ed") and texts[at - 2] not in words.doing and not _PLURAL.search(texts[at]):
        return texts[at - 2]
    for n in range(at - 1, max(sentence.segment(at).start, 0), -1):
        speaks = texts[n] == "that" and texts[n - 1].endswith(("ed", "ing", "ies", "ts", "ms", "rs"))
        if speaks and sentence.words[n + 1].sort != "light" and not _opens_predicate(sentence, n + 1):
            return None if texts[n - 1] in words.asserting else texts[n - 1]
    return None


def _opens_predicate(sentence: Sentence, at: int) -> bool:
    """Whether a word after `that` makes it a relative pronoun: `reports that cover`, `items that are`."""
    word = sentence.words[at]
    return (word.sort == "link" and word.text not in _SUBJECT_OPENERS) or word.text.endswith("ed")


def _not_stated(ours: Side, theirs: Side) -> str | None:
    """The source has a word of the statement only under another that the statement lacks."""
    if theirs.in_cell or _GOVERNING.isdisjoint(theirs.sentence.texts):
        return None
    for n in ours.zone:
        word = ours.sentence.words[n]
        stated = word.sort in ("content", "light") and not (n and ours.sentence.texts[n - 1] in _MODALS)
        places = theirs.sentence.by_root.get(word.root, []) if stated else []
        governors = [_governor(theirs.sentence, at) for at in places]
        if governors and all(found and root(found) not in ours.sentence.by_root for found in governors):
            return f"the source has it only after {governors[0]!r}"
    return None


def _denominators(side: Side) -> list[str]:
    word = side.sentence.words[side.at]
    written = side.sentence.lower[word.start : word.end + 30]
    found = _DENOMINATORS.search(written) if "/" in written or " per " in written else None
    names = found[1].replace(" per ", "/").split("/")[1:] if found and found.start() <= len(word.text) else []
    return [UNITS.get(name, name.rstrip("s")) for name in names]


def _other_unit(ours: Side, theirs: Side) -> str | None:
    """`mg` is not `mg/kg`, though `£900` may stand for `£900 per month`. A strange word after a number is its unit."""
    one, other = _denominators(ours), _denominators(theirs)
    if one != other and ((one and other) or (other and not _PERIODS.issuperset(other) and not _is_money(theirs))):
        return "the source gives it in another unit"
    rate = "per" in ours.sentence.texts[ours.at + 1 : ours.zone.stop]
    if rate and theirs.in_cell and not _is_money(ours) and not _RATE.search(theirs.sentence.lower):
        return "the source does not give it as a rate"
    noun = ours.sentence.noun(ours.at)
    if noun and ours.sentence.measure(ours.at).startswith("count "):
        measure = theirs.sentence.measure(theirs.at)
        known = any(word.root == noun.root for word in theirs.sentence.words) or noun.root in measure
        if measure.startswith("unit ") and measure[5:].isalpha() and measure[5:].islower() and not known:
            return "the source gives it in another unit"
    return None


def _other_pair(ours: Side, theirs: Side) -> str | None:
    """A score, range or share is one value. One end may stand alone only if the output says which end it is."""
    mine, other = ours.sentence.partners.get(ours.at), theirs.sentence.partners.get(theirs.at)
    words = theirs.sentence.words
    if mine is not None:
        partner = ours.sentence.words[mine]
        if other is not None:
            same = same_value(partner, words[other]) and (mine < ours.at) == (other < theirs.at)
        else:
            loose = [at for at in theirs.sentence.values if at not in theirs.sentence.partners]
            same = len(theirs.sentence.values) == 1 or any(same_value(partner, words[at]) for at in loose)
        return None if same else "the source pairs it with another figure"
    if other is None:
        return None
    second = other < theirs.at
    gap = theirs.sentence.lower[words[min(other, theirs.at)].end : words[max(other, theirs.at)].start]
    said = {ours.sentence.preposition(ours.at)}
    ends = {
        sense.member
        for at, sense in ours.senses(ours.zone)
        if sense in vocabulary().senses["opens"] + vocabulary().senses["closes"]
    }
    if ("of" in gap and not second) or said & _RANGE_ENDS[second] or ends == {second}:
        return None
    return "the source has it only as one end of a score, share or range"


def _other_role(ours: Side, theirs: Side) -> str | None:
    one, other = ours.sentence.preposition(ours.at), theirs.sentence.preposition(theirs.at)
    word, roles = ours.sentence.words[ours.at], vocabulary().roles
    if one == other or ours.at in ours.sentence.partners or theirs.at in theirs.sentence.partners:
        return None
    if word.sort == "value":
        # `rose 5%` is `rose by 5%`, and neither is `rose to 5%`.
        moves = any(
            sense in vocabulary().senses["rose"] + vocabulary().senses["fell"] for _, sense in ours.senses(ours.zone)
        )
        differ = {one, other} == {"from", "to"} or (moves and not {one, other}.isdisjoint(("from", "to")))
        differ = differ and not (word.item and word.item.kind == "date" and {one, other} != {"from", "to"})
    else:
        differ = bool(one and other) and not roles.isdisjoint((one, other)) and "of" not in (one, other)
    return (
        f"the source has it after {other!r}"
        if differ and other
        else "the source gives it another role"
        if differ
        else None
    )


def small_word_conflict(ours: Side, theirs: Side, *, rounded: bool = False) -> str | None:
    """Why the source's sentence does not say of the mention what the output's does, if a small word shows it."""
    if ours.negated != theirs.negated:
        return "the source denies it" if theirs.negated else "the output denies what the source says"
    if ours.sentence.denied or theirs.sentence.denied or theirs.is_denied_cell:
        mine, other = ours.polarity(), theirs.polarity()
        if word := next((word for word in mine if word in other and mine[word].isdisjoint(other[word])), None):
            return "the source denies part of it" if True in other[word] else "the output denies what the source says"
    if theirs.replaced and not ours.replaced and not {"from", "was", "originally"} & {*ours.sentence.texts}:
        return "the source has something else in its place"
    if overstated := _overstates(ours, theirs):
        return overstated
    if opposed := _opposed(ours, theirs) or _opposed_before_a_word(ours, theirs) or _not_stated(ours, theirs):
        return opposed
    # `over 300` is a fair rounding of 312.
    if not rounded and (word := _unmet(ours, theirs, "needed")):
        return f"the source does not say {word!r} of it"
    if word := _unmet(theirs, ours, "kept"):
        return f"the source says {word!r} of it"
    if ours.sentence.words[ours.at].sort == "value" == theirs.sentence.words[theirs.at].sort:
        return _other_unit(ours, theirs) or _other_pair(ours, theirs) or _other_role(ours, theirs)
    return _other_role(ours, theirs)
