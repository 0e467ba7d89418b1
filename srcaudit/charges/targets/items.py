"""Splitting a clause into the things that it lists, and tying each to the output's mentions."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter, itemgetter

from srcaudit.charges.rationale.clauses import Clause, Rationale
from srcaudit.charges.rationale.cues import QUOTED, Cues
from srcaudit.charges.targets.output import Accused, Output
from srcaudit.document.document import Document
from srcaudit.rules.lookup import Lookup
from srcaudit.text.fold import Span, blanked
from srcaudit.text.words import STOP_WORDS, letter_words
from srcaudit.values.items import Item

_LISTING = re.compile(r"[-,，:;—](?:(?<![-—])(?!\d)|(?<=[,，])(?<!\d.)|(?<=—)|(?<= -) )")
_QUOTATION = re.compile(f"{QUOTED}+")
_CAPITALISED = re.compile(r"[^\x00-@\[-\x7f](?<![\w-].)(?<=[^\W\d])[^\W\d_]+")
_FULL_NAME = re.compile(r"[^\W\d_a-z][^\W\d_]+(?: [^\W\d_a-z][^\W\d_]+)+")
_NEXT_WORD = re.compile(r"\w+[ -]\w+")
_VALUE = "0"
"""Masks a value, whose commas and words divide no list."""
_start, _place = attrgetter("start"), itemgetter(0)


def _is_count(item: Item) -> bool:
    """`two` in `two dates` counts the accused things and is not one of them."""
    return item.no_alarm and item.kind == "number" and not (item.digits or item.unit)


def _pieces(masked: str, cues: Cues, *, single: bool) -> Iterator[Span]:
    """The items of a list. After `that` or `between`, an `and` joins the parts of one statement."""
    masked = cues.mask("gloss", masked, "x") if "(" in masked else masked
    commas = [match.span() for match in _LISTING.finditer(masked) if not (single and match[0] == ",")]
    for (_, start), (end, _) in pairwise([(0, 0), *commas, (len(masked), 0)]):
        joints = [joint.span() for joint in cues.pattern("conjunction").finditer(masked, start, end)]
        if joints and (binder := cues.pattern("binder").search(masked, start, end)):
            joints = [joint for joint in joints if joint[1] <= binder.start()]
        for (_, low), (high, _) in pairwise([(0, start), *joints, (end, 0)]):
            if masked[low:high].strip(" .()。"):
                yield low, high


def _names_one_thing(clause: Clause, rationale: Rationale) -> bool:
    """Whether a clause's commas lie within one item, as in `Dray v. Colfax, 612 F.3d 884 is fabricated`."""
    cues, masked = rationale.cues, rationale.masked(clause)
    if "," not in clause.bare or cues.pattern("conjunction").search(clause.bare):
        return False
    verb = cues.pattern("singular").search(masked)
    return bool(verb and "," not in masked[verb.start() :] and not cues.pattern("relative").search(masked))


class _Links:
    """The places where a clause names mentions or gives values, and the words that remain."""

    def __init__(self, clause: Clause, rationale: Rationale, output: Output, scope: Span) -> None:
        self._at, self._output, self._scope = clause.start, output, scope
        self._text = rationale.folded.text[clause.start : clause.end]
        self._lower = rationale.folded.lower[clause.start : clause.end]
        self.masked = self.words = clause.bare
        self.quoted: list[tuple[int, Span]] = []
        self.links: list[tuple[int, list[Lookup] | Item]] = []
        if QUOTED in clause.bare:
            self._link_quotations([quotation.span() for quotation in _QUOTATION.finditer(clause.bare)])
        values = rationale.values
        for item in values[bisect_left(values, clause.start, key=_start) : bisect_left(values, clause.end, key=_start)]:
            self._link_value(item, rationale.folded)
        self._link_names()
        self.links.sort(key=_place)

    def _link(self, start: int, end: int, target: list[Lookup] | Item) -> None:
        self.links.append((start, target))
        self.words = blanked(self.words, [(start, end)])

    def _link_quotations(self, quotations: list[Span]) -> None:
        for start, end in quotations:
            self.words = self.words[:start] + self._lower[start:end] + self.words[end:]
            if not (place := self._output.locate(self._text[start:end], self._scope)):
                continue
            inside = self._output.within(place)
            # A quoted figure is bound as a figure, which says more than finding the same words.
            figures = any(f.query.by_value for f in inside) and not any(f.item.kind == "quote" for f in inside)
            whole = None if figures else self._output.phrase(place)
            if whole and (whole.status != "unchecked" or whole.item.kind != "phrase"):
                self._link(start, end, [whole, *(f for f in inside if f is not whole and f.alarm)])
                continue
            self.quoted.append((start, place))
            self._scope = place if len(quotations) == 1 else self._scope
            self.links.append((start, inside))
            # The words of a quotation that are mentions claim nothing more.
            for written in (f.query.document.lower[f.item.start : f.item.end] for f in inside):
                if (at := self.words.find(written, start, end)) >= 0:
                    self.words = blanked(self.words, [(at, at + len(written))])

    def _link_value(self, item: Item, rationale: Document) -> None:
        start, end = item.start - self._at, min(item.end - self._at, len(self.words))
        if self.words[start:end].isspace():
            return
        if _is_count(item):
            # `three retries` is the output's own count if the output has those words.
            counted = _NEXT_WORD.match(self._lower, start)
            if not (counted and self._output.locate(counted[0], self._scope)):
                return
        found = self._output.same_value(item, rationale, self._scope)
        if found or not item.no_alarm:
            self._link(start, end, item if found is None else found)
            self.masked = blanked(self.masked, [(start, end)], _VALUE)

    def _link_names(self) -> None:
        lower = self._lower
        for word in _CAPITALISED.finditer(self._text):
            if self.words[word.start()] != " " and (spelling := lower[slice(*word.span())]) not in STOP_WORDS:
                names = [f for f in self._output.spelled(spelling, self._scope) if f.item.kind == "name"]
                near = lower[max(word.start() - 80, 0) : word.end() + 80]
                if meant := [f for f in names if f.query.written.lower() in near]:
                    self._link(*word.span(), meant)
                elif names and not self._link_part_of(names[0], word.start()):
                    self._link(*word.span(), names[:1])

    def _link_part_of(self, name: Lookup, at: int) -> bool:
        """The output may run a title into a name, as in `CEO Joss Ekdahl`, of which the judge means the name alone."""
        run = None if name.hits else _FULL_NAME.match(self._text, at)
        if not run or not name.query.written.endswith(run[0]):
            return False
        part = self._output.phrase((name.item.end - len(run[0]), name.item.end))
        if part.hits:
            self._link(*run.span(), [part])
        return bool(part.hits)

    def between(self, start: int, end: int) -> list[list[Lookup] | Item]:
        """What is named in a range."""
        low, high = bisect_left(self.links, start, key=_place), bisect_left(self.links, end, key=_place)
        return [target for _, target in self.links[low:high]]


def _share_heads(items: list[Accused], cues: Cues) -> None:
    """`vendor, order and NCR IDs` are three sorts of ID."""
    head = None
    for item in reversed(items):
        if head and len(item.words) == 1 and not (item.lookups or item.judge_values or item.words[0].endswith("s")):
            item.words.append(head)
            item.things.append(head)
            continue
        opening = (letter_words(item.text.lower()) or [""])[0]
        compound = len(item.words) + len(item.lookups) > 1 and opening not in STOP_WORDS and opening not in cues.counts
        plural = item.words[-1:] == item.things[-1:] and item.things and item.things[-1].endswith("s")
        head = item.things[-1] if compound and plural and item.text[:1].isalpha() else None


def _join_labels(items: list[Accused], labels: set[int]) -> list[Accused]:
    """`Late fee: 1.5%` is one item, and `two figures:` only announces those that follow."""
    joined = []
    for number, item in enumerate(items):
        following = items[number + 1] if number in labels and number + 1 < len(items) else None
        if not following or not following.lookups:
            joined.append(item)
        elif item.lookups or not any(word.endswith("s") for word in item.things):
            following.lookups = list(dict.fromkeys(item.lookups + following.lookups))
            following.words += item.words
            following.claims += item.claims
            following.judge_values += item.judge_values
    return joined


def listed_items(clause: Clause, rationale: Rationale, output: Output, scope: Span) -> list[Accused]:
    """The things that a clause lists."""
    if not clause.bare.strip(" .,"):
        return []
    cues = rationale.cues
    links = _Links(clause, rationale, output, scope)
    items: list[Accused] = []
    labels = set()
    for start, end in _pieces(links.masked, cues, single=_names_one_thing(clause, rationale)):
        targets, bare = links.between(start, end), clause.bare[start:end]
        words = [w for w in letter_words(links.words[start:end]) if w not in STOP_WORDS or w in cues.counts]
        shown = cues.mask("copula", bare).rstrip(" .。") or bare
        binder, about = (cues.pattern(sort).search(bare) if targets else None for sort in ("binder", "about"))
        if clause.bare[end : end + 1] == ":":
            labels.add(len(items))
        written = clause.start + end - len(bare.lstrip()), clause.start + start + len(shown)
        items.append(
            Accused(
                rationale.words(written),
                list(dict.fromkeys(f for target in targets if isinstance(target, list) for f in target)),
                words,
                cues.claims(words),
                list(filter(cues.is_thing, words)),
                [target for target in targets if isinstance(target, Item)],
                quoted=QUOTED in bare,
                asserts=bool(binder and links.between(start + binder.end(), end)),
                span=next((place for at, place in links.quoted if start <= at < end), None),
                about=bool(about and links.between(start + about.end(), end)),
                at=rationale.start_of_words(written),
            )
        )
    _share_heads(items, cues)
    return _join_labels(items, labels)
