"""For a statement, the few sentences and cells of the source that say most about it."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from srcaudit.document.document import Document, Hit
from srcaudit.document.labels import spoken
from srcaudit.document.place import Place
from srcaudit.document.rows import Cell, Row
from srcaudit.document.sentences import sentences
from srcaudit.document.splitting import rejoin
from srcaudit.rules.operations import operations_in
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.text.fold import lowered
from srcaudit.text.words import STOP_WORDS, TOKEN, among, context_words, letter_words, negated, root, tokens
from srcaudit.values.grammar import scan_digits
from srcaudit.verifying.local.statements import LONGEST_STATEMENT, word_roots
from srcaudit.verifying.source_text import SourceText

_MOST_CHARACTERS = 560
_LONGEST_PLACE = 1200
_STRETCH = pattern(r"\S.{0,399}(?!\S)|\S{400}")
_STOP = pattern(r"[.!?](?!\S)|\n")
_OPENING_PLACES = 12
_ENDING = 2
"""The letters by which a key's last word may be longer than a statement's form of it."""
_WHOLE_CHARACTERS = 25_000
_MOST_PASSAGES = 5
_LEAST_GAIN = 0.08
"""The share of a statement's weight that a further place must add."""
_ASSENTS, _DENIALS = ("true", "yes"), ("false", "no")
_BLANKS = ("null", "none", "n/a", "nan")
_VERBS = ("is", "was", "has", "can")
_WRAPPERS = ("attributes", "properties", "features", "fields", "data", "info", "details")
"""Keys that only group fields, and add nothing to their labels."""
_NAMING = ("name", "title")
_SPEAKER = pattern(r"(?:^|(?<=[.!?] ))([^\W\d][\w ]{0,30}): (?=[^\n:|;]{61}|[^\n:]{0,60}[?!])", re.MULTILINE)
"""A key under which a line has a sentence. Its short lines are talk too, and no record's values."""
_PURPOSE = pattern(r"\bfor (?!(?:\w+ ){0,3}(?:\d|(?:second|minute|hour|day|week|month|year|decade)s?\b))")
"""Unlike `for 20 years`, `for groups` names no duration."""
_NEGATING = ("un", "in", "im", "dis", "non")
_TURN = pattern(r"[;:]|\b(?:but|while|although|though|however)\b")
_CLAUSE_END = pattern(r"[;:,]|\b(?:and|but|while|although|though|however)\b")


class Premise(NamedTuple):
    """What the model reads of the source for one statement, and how much of the statement's wording that holds."""

    text: str
    quotes: tuple[str, ...]
    """The same places in the source's own words."""
    covered: float
    """The share of the statement's words and values that stand in the premise."""
    novel: int
    """How many of them stand nowhere in the source."""
    denied: bool
    """Whether all that the premise has for one of its words is a blank field, a `no`, or the word's opposite."""
    lacking: frozenset[str]
    """The roots of its words that the premise lacks."""
    beyond_model: bool = False
    """Whether it takes reading a table's rows against each other, or arithmetic. Entailment models guess at both."""


class _Term(NamedTuple):
    word: str
    places: set[int]
    is_value: bool = False


def _in_table(cell: Cell) -> bool:
    """Whether its row is one of several that have the same columns."""
    return cell.row.document.records.table_sizes[cell.row.table] > 1


def _is_value(cell: Cell) -> bool:
    """A long phrase, such as a list of causes, means as little without its key as a short one."""
    text = cell.text
    return bool(text) and not (
        cell.is_prose and (_in_table(cell) or len(text) > _MOST_CHARACTERS or _STOP.search(text))
    )


def _places_in(passage: Document) -> Iterator[Place]:
    """Every cell and every sentence of a passage, in order."""
    speakers = set(_SPEAKER.findall(passage.text))
    cells = (cell for row in passage.records.rows for cell in row.cells if _is_value(cell))
    short = sorted((c.start, c.end) for c in cells if c.key not in speakers or c.key == passage.part_at(c.start).key)
    starts, spans, done = {start for start, _ in short}, list(short), 0
    for low, high in passage.value_spans:
        for start, end in sentences(passage.text, low, high) if low not in starts else ():
            while done < len(short) and short[done][1] <= start:
                done += 1
            written = passage.text[start:end]
            if any(map(str.isalnum, written)) and not (done < len(short) and short[done][0] < end):
                spans.append((end - len(written.lstrip()), start + len(written.rstrip())))
    for start, end in sorted(spans):
        place = Place(Hit(passage, start, end, "exact"))
        place.cell = place.field if start in starts else None
        yield place


def _name(row: Row) -> str:
    """Only what a record is plainly called. Any other value would make the premise say what the source does not."""
    return next((cell.text for cell in row.cells if cell.title.lower() in _NAMING and not cell.is_prose), row.key)


def _as_sentence(place: Place) -> str:
    """A place as plain text. A cell comes with its record's name and its label."""
    if not (cell := place.cell):
        return place.passage.text[slice(*place.sentence)].strip()
    names = dict.fromkeys(filter(None, map(_name, reversed(list(cell.row.lineage())))))
    names.pop(cell.text, None)
    label = spoken(cell.title) or "name"
    return f"The {label} of {', '.join(names)} is {cell.text}." if names else f"The {label} is {cell.text}."


def _pieces(place: Place) -> Iterator[Place]:
    """The place itself or, where it runs on like a transcript without stops, stretches that a model can read."""
    hit = place.hit
    if hit.end - hit.start <= _LONGEST_PLACE:
        yield place
        return
    for stretch in _STRETCH.finditer(hit.passage.text, hit.start, hit.end):
        piece = Place(hit._replace(start=stretch.start(), end=stretch.end()))
        piece.sentence = stretch.span()
        yield piece


def _words(place: Place) -> set[str]:
    """What a place speaks of. `TakeOut` is also one word."""
    words = word_roots(place.passage.lower[slice(*place.sentence)])
    if place.field:
        key = lowered(spoken(place.field.title))
        words |= word_roots(key) | {root(first + second) for first, second in pairwise(letter_words(key))}
    return words


def _value(place: Place) -> str:
    return place.cell.text.lower() if place.cell else ""


def _written_out(place: Place) -> str:
    """A place as a sentence. Entailment models read `has no parking` far better than `parking is false`."""
    cell, value = place.cell, _value(place)
    if not cell or value not in _ASSENTS + _DENIALS + _BLANKS:
        return _as_sentence(place)
    name, denied = _name(cell.row) or "it", value in _DENIALS
    group = cell.outer.rpartition(" ")[2]
    label = spoken(f"{'' if group.lower() in _WRAPPERS else group} {cell.key}").lower()
    if value in _BLANKS:
        return f"The {label} of {name} is unknown."
    verb, _, rest = spoken(cell.key).lower().partition(" ")
    if verb in _VERBS and rest:
        return f"{name} {verb}{(' no' if verb == 'has' else ' not') * denied} {rest}."
    return f"{name} has {'no ' * denied}{label}."


def _names(term: _Term, place: Place) -> bool:
    """Whether a word ends a field's key, as `garage` does in `parking.garage`, where a denial leaves `parking` open."""
    key = "".join(letter_words(lowered(place.cell.key))) if place.cell else ""
    return root(term.word) in key[-len(term.word) - _ENDING :]


def _takes_arithmetic(statement: Document, premise: str, places: list[Place], lacking: list[_Term]) -> bool:
    """Whether it has a value that stands nowhere, or names an operation on figures that the premise does not name."""
    # Such a value is either worked out or wrong, and only the rules can tell which.
    if any(term.is_value and not term.places for term in lacking):
        return True
    given = set(tokens(lowered(premise))) - STOP_WORDS
    own = TOKEN.sub(lambda word: "" if word[0] in given else word[0], _PURPOSE.sub("", statement.lower))
    figures = {statement.lower[item.start : item.end] for item in statement.items}
    result = any(term.is_value or term.word in figures for term in lacking)
    operands = sum(bool(place.cell and place.cell.items) for place in places)
    return (result or operands > 1) and bool(operations_in(own, (0, len(own))))


def _is_reversed(word: str, premise: set[str]) -> bool:
    """Whether the premise has a word only with a negating prefix, or only without it: `certainty`, `uncertainty`."""
    return any(
        prefix + word in premise or (word.startswith(prefix) and word[len(prefix) :] in premise) for prefix in _NEGATING
    )


def _quote(place: Place) -> str:
    """A value alone is too short to be evidence, so a field is quoted with its key and a drawn row whole."""
    text, (start, end), cell = place.passage.text, place.sentence, place.cell
    if cell and text.endswith(lead := f"{cell.key}: ", 0, start):
        start -= len(lead)
    elif cell:
        start, end = min(c.start for c in cell.row.cells), max(c.end for c in cell.row.cells)
    return text[start:end].strip()


class _Places:
    """The places of some passages, by the words that they hold."""

    def __init__(self, passages: Sequence[Document]) -> None:
        self._places: list[Place] = []
        self._starts: list[tuple[Document, int, list[int]]] = []
        for passage in passages:
            places = [piece for place in _places_in(passage) for piece in _pieces(place)]
            self._starts.append((passage, len(self._places), [place.hit.start for place in places]))
            self._places += places
        self._holders: dict[str, set[int]] = defaultdict(set)
        for number, place in enumerate(self._places):
            for word in _words(place):
                self._holders[word].add(number)

    def _holding_value(self, query: Query) -> Iterator[int]:
        for passage, first, starts in self._starts:
            for hit in query.search(passage):
                at = bisect_right(starts, hit.start) - 1
                if at >= 0 and hit.start < self._places[first + at].hit.end:
                    yield first + at

    def _holding_word(self, word: str) -> set[int]:
        if word in self._holders:
            return self._holders[word]
        return {
            n for other, held in self._holders.items() if other[0] == word[0] and among(word, {other}) for n in held
        }

    def _terms(self, statement: Document) -> Iterator[_Term]:
        """Each value and each other word of a statement."""
        rest = lower = statement.lower
        for item in scan_digits(statement.text, lower, 0, len(lower), source=True):
            yield _Term(lower[item.start : item.end], set(self._holding_value(Query(item, statement))), True)
            rest = rest[: item.start] + " " * (item.end - item.start) + rest[item.end :]
        for stem, word in {root(word): word for word in sorted(context_words(rest))}.items():
            yield _Term(word, self._holding_word(stem))

    def _choose(self, terms: list[set[int]]) -> dict[int, str]:
        """Again and again, the place that adds the most rare terms to those chosen so far."""
        weighted = [(math.log(1 + len(self._places) / len(held)), held) for held in terms if held]
        least, room = _LEAST_GAIN * sum(weight for weight, _ in weighted), _MOST_CHARACTERS
        chosen: dict[int, str] = {}
        passed: set[int] = set()
        while True:
            gains: dict[int, float] = defaultdict(float)
            for weight, held in weighted:
                for number in held - passed:
                    # A term that is there already still counts a little: it shows that a place is on the subject.
                    gains[number] += weight if held.isdisjoint(chosen) else weight / 20
            best = max(gains, key=lambda n: (gains[n], self._places[n].cell is not None, -n), default=None)
            if best is None or (chosen and gains[best] < least):
                return chosen
            passed.add(best)
            if len(text := _written_out(self._places[best])) <= room or not chosen:
                chosen[best], room = text, room - len(text)

    def _opening(self) -> dict[int, str]:
        """The premise of a statement that shares no word with the source, and may yet be a paraphrase of it."""
        texts = [_written_out(place) for place in self._places[:_OPENING_PLACES]]
        return {n: text for n, (text, size) in enumerate(zip(texts, accumulate(map(len, texts)), strict=True))
                if not n or size <= _MOST_CHARACTERS}  # fmt: skip

    def _bearing_out(self, term: _Term, lower: str) -> set[int]:
        """Its places, but for fields that are blank, or that say no to what the statement affirms."""
        start = lower.find(term.word)
        clause = f"{_TURN.split(lower[:start])[-1]} {_CLAUSE_END.split(lower[start:])[0]}"
        empty = _BLANKS if negated(clause) else _BLANKS + _DENIALS
        return {n for n in term.places if _value(self._places[n]) not in empty or not _names(term, self._places[n])}

    def of(self, statement: str) -> Premise:
        """The premise for a statement."""
        folded = Document.of_text(statement)
        terms = list(self._terms(folded))
        chosen = dict(sorted(self._choose([term.places for term in terms]).items())) or self._opening()
        borne = [(term, self._bearing_out(term, folded.lower)) for term in terms]
        lacking = [term for term, places in borne if places.isdisjoint(chosen)]
        places, text = [self._places[number] for number in chosen], " ".join(chosen.values())
        words = context_words(lowered(text))
        return Premise(
            text=text,
            quotes=tuple(map(_quote, places)),
            covered=1 - len(lacking) / len(terms) if terms else 0.0,
            novel=sum(not places for _, places in borne),
            denied=any(not term.places.isdisjoint(chosen) or _is_reversed(term.word, words) for term in lacking),
            lacking=frozenset().union(*(word_roots(term.word) for term in lacking)),
            beyond_model=any(_in_table(place.cell) if place.cell else not place.is_prose for place in places)
            or _takes_arithmetic(folded, text, places, lacking),
        )


class SourcePremises:
    """Premises from one record's source: from all of it, or from a large one's best passages for each statement."""

    def __init__(self, source: SourceText) -> None:
        self._source = source
        parts = source.searchable.everything(_WHOLE_CHARACTERS)
        self.whole = parts is not None
        """Whether every place of the source is held against each statement."""
        self._places = _Places([Document(rejoin(parts))]) if parts else None

    def of(self, statement: str) -> Premise:
        """The premise for a statement."""
        statement = statement[:LONGEST_STATEMENT]
        return (self._places or _Places(self._source.relevant(statement, _MOST_PASSAGES))).of(statement)
