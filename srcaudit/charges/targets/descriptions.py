"""Accusations that give no value: `both part numbers`, `the gross margin`, `the rollback`."""

import re
from collections.abc import Iterator, Sequence

from srcaudit.charges.rationale.cues import Cues
from srcaudit.charges.targets.output import STEP, Accused, Output
from srcaudit.document.document import Document
from srcaudit.rules.lookup import Lookup
from srcaudit.runtime.lazy import lazy
from srcaudit.text.fold import Span, lowered
from srcaudit.text.words import STOP_WORDS, among, letter_words, root, roots, stem
from srcaudit.values.grammar import word_places
from srcaudit.values.items import Clock, Code, Item, Quantity
from srcaudit.values.units import UNITS

_LABEL_REACH, _DESCRIPTION_REACH = 30, 60
_LABEL_WORDS = 3
_OWN_WORDS = 2
_LONGEST_DESCRIPTION = 7
_LONGEST_WORDING = 12
_DIGITS = re.compile(r"\d+")
_ARTICLE = re.compile(r"^(?:(?:the|an?|its|his|her|their)\s+)+", re.IGNORECASE)


def _sorts(item: Item) -> set[str]:
    """The sorts that a class noun may name, as in the `[classes]` of a language."""
    value = item.value
    if isinstance(value, Code):
        return {"identifier", value.form}
    if item.kind == "date" and isinstance(value[0], Clock):
        return {"time"}
    if isinstance(value, Quantity):
        # `twice` and `two days later` are not what a judge calls a figure.
        return set() if item.no_alarm else {"number", "percent"} if item.unit == "%" else {"number"}
    return {"identifier" if item.kind == "tag" and not str(value).isdigit() else item.kind}


def _distinct(lookups: Sequence[Lookup]) -> int:
    return len({f.query.written for f in lookups})


def _family(lookup: Lookup) -> str | None:
    """What the identifiers that differ in their digits alone have in common."""
    lower = lookup.query.written.lower()
    coded = lookup.item.kind == "identifier" and lower[0].isalpha() and any(map(str.isdigit, lower))
    return _DIGITS.sub("0", lower) if coded else None


def comparable(one: Item, other: Item) -> bool:
    """Whether a value could be the correction of another: two dates, or two figures of one unit."""
    if isinstance(one.value, Quantity) and isinstance(other.value, Quantity):
        return one.unit == other.unit and one.value.year == other.value.year
    return _sorts(one) == _sorts(other)


def corrects(value: Item, lookup: Lookup) -> bool:
    """Whether a value that the judge gives is the source's own for a mention at fault."""
    known = lookup.outcome.expected or lookup.outcome.closest
    items = Document.of_text(known.text).items if known else []
    return _shown(value) in map(_shown, items)


def _shown(item: Item) -> object:
    return item.value.shown if isinstance(item.value, Quantity) else item.value


class Resolver:
    """Finds the mentions that a judge's description may mean."""

    def __init__(self, output: Output, cues: Cues, scope: Span) -> None:
        self.output, self.cues, self._scope = output, cues, scope

    @lazy
    def mentions(self) -> list[Lookup]:
        """All the mentions in scope."""
        return self.output.within(self._scope)

    def _around(self, lookup: Lookup, reach: int) -> set[str]:
        self.output.spend(STEP)
        item, (start, end) = lookup.item, lookup.query.statement.sentence
        return roots(lookup.query.document.lower[max(start, item.start - reach) : min(end, item.end + reach)])

    def _label(self, lookup: Lookup) -> set[str]:
        """The words next to a mention in the output, and its key in the source."""
        statement = lookup.query.statement
        return {*statement.lead[-_LABEL_WORDS:], *statement.noun}.union(*(p.label for p in self.output.places(lookup)))

    def _describes(self, words: set[str], lookup: Lookup) -> bool:
        """Whether the output or the source has all these roots near a mention, or near the miss of an absent one."""
        words = words - self._around(lookup, _DESCRIPTION_REACH)
        if lookup.outcome.closest:
            words -= roots(lowered(f"{lookup.outcome.closest.snippet} {lookup.outcome.closest.path or ''}"))
        return not words or any(all(among(w, place.words) for w in words) for place in self.output.places(lookup))

    def of_class(self, item: Accused, lookups: Sequence[Lookup]) -> list[Lookup]:
        """The mentions of the sort that an item names, narrowed by its other words. Empty if that is in doubt."""
        cues = self.cues
        noun = next((word for word in reversed(item.words) if stem(word) in cues.classes), None)
        if not noun or item.quoted or len(item.words) > _LONGEST_DESCRIPTION:
            return []
        self.output.spend(STEP * len(lookups))
        sorts, claims = cues.classes[stem(noun)], set(map(root, item.claims))
        unheard = 0 < len(claims) <= _OWN_WORDS and not any(map(self.output.has, item.claims))
        if unheard and not any(self._describes(claims, f) for f in lookups):
            # The `product` of `product codes` is the judge's own word. The ruling has to account for it.
            claims = set()
        modifiers = claims | {root(word) for word in item.things if word != noun}
        of_sort = [f for f in lookups if not _sorts(f.item).isdisjoint(sorts)]
        fitting = [f for f in of_sort if self._describes(claims, f)]
        absent = [f for f in of_sort if f.alarm]
        if absent and _distinct(of_sort) == 1:
            return absent
        wanted = next((cues.counts[word] for word in item.words if word in cues.counts), 1)
        for closer in self._narrowings(fitting, modifiers, root(noun), sorts[0]):
            if _distinct(closer) >= wanted:
                fitting = closer
                break
        # The count may take in mentions that the judge saw or praised.
        spare = [f for f in self.mentions if not claims and not _sorts(f.item).isdisjoint(sorts)]
        plural = noun.endswith("s") or wanted > 1
        # Whichever of them a blind judge means, it is wrong if the source holds them all.
        any_will_do = not absent and not claims and all(f.seen_by_judge is False for f in fitting)
        if max(_distinct(fitting), _distinct(spare)) < wanted or not (plural or any_will_do or _distinct(fitting) <= 2):
            return []
        # Narrowing must not pass over the very mention that the judge may mean.
        shapes = {_family(f) for f in fitting} - {None} if absent and plural else set()
        meant = [f for f in absent if f in fitting or _family(f) in shapes]
        return (meant if plural or _distinct(fitting) == 1 else []) if absent else fitting

    def _narrowings(self, fitting: list[Lookup], modifiers: set[str], noun: str, sort: str) -> Iterator[list[Lookup]]:
        """Ever looser choices among the mentions that fit."""
        if modifiers:
            described = [f for f in fitting if self._describes(modifiers, f)]
            yield [f for f in described if sort in _sorts(f.item) and modifiers <= self._label(f)]
            yield [f for f in described if sort in _sorts(f.item)]
            yield described
        elif sort == "number" and self.cues.is_role(noun):
            yield [f for f in fitting if noun in self._label(f)]

    def names_other_sort(self, item: Accused) -> bool:
        """Whether an item has a noun for a sort of value that is no name, such as `year` or `quote`."""
        nouns = (self.cues.classes.get(stem(word)) or ["number"] * (word in UNITS) for word in item.things)
        return any(sorts and "name" not in sorts for sorts in nouns)

    def by_key(self, item: Accused, candidates: Sequence[Lookup]) -> list[Lookup]:
        """The mentions that the source files under an item's words, as `two assignees` are under `assignee`."""
        words = set(map(root, item.claims or filter(self.cues.is_role, item.words)))
        if not words or item.quoted or not self.output.are_in_keys(words):
            return []
        self.output.spend(STEP * len(candidates))
        figures = (f for f in candidates if not (f.item.no_alarm and f.query.by_value))
        return [f for f in figures if any(words <= place.label for place in self.output.places(f))]

    def by_label(self, item: Accused, candidates: Sequence[Lookup]) -> list[Lookup]:
        """The one value that the output introduces with an item's words: `the gateway package name`."""
        claims = set(map(root, item.claims))
        if not 0 < len(claims) <= _LABEL_WORDS or item.quoted:
            return []
        # Only a word such as `name` or `value` says that a code or a name is meant, and not what is said of it.
        sorts = {"number", "identifier", "name", "date", "time", "quote"} if item.things else {"number"}
        fitting = [f for f in candidates if not sorts.isdisjoint(_sorts(f.item))]
        near = [f for f in fitting if claims <= self._around(f, _LABEL_REACH)]
        near = [f for f in near if not claims <= roots(f.query.written.lower())]
        if _distinct(near) != 1 and item.things:
            near = [f for f in near or fitting if claims <= self._label(f)]
        return near if _distinct(near) == 1 else []

    def labelled_figures(self, item: Accused, candidates: Sequence[Lookup]) -> Iterator[Accused]:
        """The figures of `Label: value` lines whose whole label an item repeats in place of the value."""
        said = set(map(stem, letter_words(item.text.lower())))
        self.output.spend(STEP * len(candidates) if len(said) > 1 else 0)
        for lookup in candidates if len(said) > 1 else ():
            start = lookup.item.start
            line = lookup.query.document.lower[max(start - _DESCRIPTION_REACH, 0) : start].rpartition("\n")[2]
            if lookup.item.kind == "number" and lookup not in item.lookups and line.rstrip(" *")[-1:] in (":", "|"):
                label = sorted(set(letter_words(line)) - STOP_WORDS)
                if len(label) > 1 and said.issuperset(map(stem, label)):
                    claims = self.cues.claims([word for word in label if len(word) > 2])
                    yield Accused(item.text, [lookup], label, claims, at=item.at)

    def by_wording(self, item: Accused) -> list[Lookup]:
        """The output's own words, where the judge repeats several of them, or a name, and the source has them too."""
        words = _ARTICLE.sub("", item.text.strip("\"'“”‘’"))
        name = len(item.claims) == 1 and words.istitle() and words.isalpha()
        if (len(item.claims) < 2 and not name) or len(letter_words(words.lower())) > _LONGEST_WORDING:
            return []
        place = self.output.locate(words, self._scope)
        lookup = self.output.phrase(place) if place else None
        if not lookup or not lookup.hits or (name and words.lower() in lookup.hits[0].passage.text):
            return []
        return [lookup]

    def by_statement(self, item: Accused) -> list[Lookup]:
        """The words of the output that an item sums up, as `the rollback` does `rolled back`: one phrase a sentence."""
        wanted, output = set(map(root, item.claims)), self.output
        if not wanted or item.quoted or not all(among(word, output.roots) for word in wanted):
            return []
        output.spend(20 * (self._scope[1] - self._scope[0]))
        sentences: dict[Span, list[Span]] = {}
        lower, (low, high) = output.document.lower, self._scope
        meant = [word for word in set(letter_words(lower[low:high])) if among(root(word), wanted)]
        places = ((at, at + len(word)) for word in meant for at in word_places(lower[low:high], word))
        for start, end in sorted(places):
            output.spend(5 * STEP)
            sentences.setdefault(output.document.sentence(low + start, low + end), []).append((low + start, low + end))
        found = []
        for words in sentences.values():
            if all(among(word, {root(lower[start:end]) for start, end in words}) for word in wanted):
                phrase = output.phrase((words[0][0], words[-1][1]))
                found.append(phrase if phrase.hits else output.phrase(max(words, key=lambda span: span[1] - span[0])))
        return found
