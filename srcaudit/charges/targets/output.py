"""What an accusation points at: the output's mentions, and the words of the claim around them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

from srcaudit.document.document import Document, Hit
from srcaudit.document.place import Place
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.subjects import Subjects
from srcaudit.runtime.lazy import lazy
from srcaudit.search.match.quotes import find_wording
from srcaudit.search.query import Query
from srcaudit.text.fold import Span
from srcaudit.text.words import letter_words, root, roots
from srcaudit.values.items import Code, Item

_MOST_PLACES = 50
_ALLOWANCE = 100_000_000
"""The work that one judgement may cause, in characters searched. A long real one uses about a hundredth."""
_BEGINNING = 4
STEP = 200
"""What it costs to consider one mention, in the same measure."""


class Exhausted(Exception):
    """A judgement asks for more searching than any real one does."""


@dataclass
class Accused:
    """One listed item of a clause, or one clause of an accused sentence."""

    text: str
    lookups: list[Lookup] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """Its words outside any mention, less those that only hold a sentence together."""
    claims: list[str] = field(default_factory=list)
    """Those of its words that claim something."""
    things: list[str] = field(default_factory=list)
    """Those that name a sort of thing, as `address` does."""
    judge_values: list[Item] = field(default_factory=list)
    """The values that it gives and the output does not hold, such as the correct one."""
    quoted: bool = False
    asserts: bool = False
    """It is a statement, as in `the claim that the rent is £900`, and not a mere name for a thing."""
    about: bool = False
    """It is what the output says of a mention, as in `the details about INV-1042`."""
    span: Span | None = None
    """Where the output has the words that it quotes."""
    at: int | None = None
    """Where `text` starts in the rationale as it was written, if it stands there."""

    @property
    def specific(self) -> bool:
        """Whether it says more than `this` or `these details`."""
        return bool(self.lookups or self.judge_values or self.claims)


def lookups_of(items: Iterable[Accused]) -> list[Lookup]:
    """The mentions that some items name, each once."""
    return list(dict.fromkeys(lookup for item in items for lookup in item.lookups))


class Output:
    """An output with its mentions, and the phrases of it that the judge quotes."""

    def __init__(self, context: Context, lookups: Sequence[Lookup], look_up: Callable[[Item], Lookup]) -> None:
        self._context, self.document, self._lookups, self._look_up = context, context.output, lookups, look_up
        self.whole = (0, len(self.document.text))
        self.praised = False
        """Whether the judge approves of any of it."""
        self._phrases: dict[Span, Lookup] = {}
        self._places: dict[Lookup, list[Place]] = {}
        self._spent = 0

    def spend(self, characters: int) -> None:
        """Count a search. Items times mentions is quadratic, so a fixed allowance keeps the whole linear."""
        self._spent += characters
        if self._spent > _ALLOWANCE:
            raise Exhausted

    @lazy
    def _mentions(self) -> list[Lookup]:
        inside = (f for f in self._lookups if f.step is None and f.item.kind != "phrase")
        return sorted(inside, key=lambda f: f.item.start)

    @lazy
    def _reach(self) -> list[int]:
        return list(accumulate((f.item.end for f in self._mentions), max))

    @lazy
    def _written(self) -> dict[str, list[Lookup]]:
        """The mentions by their spelling; a name also under each of its words."""
        index = defaultdict(list)
        for lookup in self._lookups:
            lower = lookup.query.document.lower[lookup.item.start : lookup.item.end]
            if lookup.item.kind != "phrase":
                for key in dict.fromkeys(letter_words(lower)) if lookup.item.kind == "name" else (lower,):
                    index[key].append(lookup)
        return index

    def within(self, span: Span) -> list[Lookup]:
        """The mentions that overlap a range, phrases aside."""
        first = bisect_left(self._reach, span[0] + 1)
        near = self._mentions[first : bisect_left(self._mentions, span[1], key=lambda f: f.item.start)]
        self.spend(STEP * len(near))
        return [f for f in near if span[0] < f.item.end]

    def spelled(self, lower: str, scope: Span) -> list[Lookup]:
        """The mentions that are written so, and the names that hold such a word; those in `scope` if there are any."""
        found = self._written.get(lower, [])
        self.spend(STEP * len(found))
        return [f for f in found if f.step is not None or scope[0] <= f.item.start < scope[1]] or found

    def locate(self, words: str, scope: Span) -> Span | None:
        """Where a run of words stands, preferably inside `scope`."""
        self.spend(self.whole[1])
        first = None
        for hit in islice(find_wording(self.document, words), _MOST_PLACES):
            if scope[0] <= hit.start < scope[1]:
                return hit.start, hit.end
            first = first or (hit.start, hit.end)
        return first

    def phrase(self, span: Span) -> Lookup:
        """The mention that is these words, looked up as a phrase if there is none."""
        for lookup in self.within(span):
            if abs(lookup.item.start - span[0]) + abs(lookup.item.end - span[1]) <= 3:
                return lookup
        if span not in self._phrases:
            self.spend(500 * STEP)
            self._phrases[span] = self._look_up(Item("phrase", *span, self.document.text[slice(*span)], no_alarm=True))
        return self._phrases[span]

    @lazy
    def roots(self) -> set[str]:
        """The roots of its words."""
        return roots(self.document.lower)

    @lazy
    def _beginnings(self) -> set[str]:
        return {word[:_BEGINNING] for word in self.roots}

    def has(self, word: str) -> bool:
        """Whether it may have a form of a word, as `closed` is one of `closure`."""
        return root(word)[:_BEGINNING] in self._beginnings

    def are_in_keys(self, roots: set[str]) -> bool:
        """Whether the keys of the source's rows have all of some roots."""
        return any(roots <= table.records.labels.keys() for table in self._context.view(Subjects).tables)

    def places(self, lookup: Lookup) -> list[Place]:
        """A mention's best places in the source. A judge who saw that may describe a mention in its words."""
        if lookup not in self._places:
            self.spend(20 * STEP)
            self._places[lookup] = [Place(hit) for hit in self._context.places(lookup) if not hit.weak_reason]
        return self._places[lookup]

    def same_value(self, item: Item, folded: Document, scope: Span) -> list[Lookup] | None:
        """The mentions that a value in the judge's words repeats or respells; None if the output does not hold it."""
        if found := [f for f in self.spelled(folded.lower[item.start : item.end], scope) if f.item.kind != "name"]:
            return found
        self.spend(10 * self.whole[1])
        places = islice(Query(item, folded).search(self.document), _MOST_PLACES)
        hits = [hit for hit in places if hit.match != "rounded" and not hit.weak_reason]
        hits = [hit for hit in hits if scope[0] <= hit.start < scope[1]] or hits
        found = [f for hit in hits for f in self.within((hit.start, hit.end)) if _is_named_by(f, hit, item)]
        if hits and not found and isinstance(item.value, Code):
            found = [self.phrase((hits[0].start, hits[0].end))]
        return list(dict.fromkeys(found)) if hits else self._with_digits(folded.text[item.start : item.end], scope)

    def _with_digits(self, written: str, scope: Span) -> list[Lookup] | None:
        """The figures that a judge gives by their digits alone: `39.7` for `€39.7 million`."""
        figures = self.within(scope) if len(written) > 2 else []
        return [f for f in figures if f.item.digits == written] or None


def _is_named_by(lookup: Lookup, hit: Hit, item: Item) -> bool:
    """A year names the date that it stands in, but not a file name that happens to hold it."""
    own = lookup.item
    if own.kind not in ("identifier", "tag"):
        return lookup.query.by_value
    section = isinstance(own.value, Code) and own.value.form == "section"
    return item.kind == "identifier" or section or hit.end - hit.start >= (own.end - own.start) / 2
