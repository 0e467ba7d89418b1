"""The rows that a statement names: in its own words, through a heading or a pronoun, or through the question."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from operator import attrgetter
from typing import NamedTuple

from srcaudit.document.document import Document
from srcaudit.document.labels import label_word
from srcaudit.document.records import Name, name_words
from srcaudit.document.rows import Row
from srcaudit.document.sentences import sentences
from srcaudit.document.statements import Statement
from srcaudit.lang.meanings import saying, words
from srcaudit.rules.context import Context
from srcaudit.runtime.frozen import named_tuple
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Span
from srcaudit.text.words import STOP_WORDS, tokens
from srcaudit.values.items import Day, moment
from srcaudit.values.months import MONTHS

PRONOUN = saying("pronoun")
_CONTRAST = saying("contrast")
_NO_NAMES = STOP_WORDS | words("weekday", "no_name") | MONTHS.keys()
_CODE = pattern(r"[A-Za-z][\w-]*\d[\w-]*")
_OBJECT = pattern(r"(?:\b(?:for|against|over|to|of|at|from|than|past|behind)|ed(?<! by)) (?:the )?$")
"""A name after these is seldom the subject."""
_LOOK_BACK = 3
_FEW_ROWS = 8
_SHORTEST_PART = 3
_word, _proper = attrgetter("word"), attrgetter("proper")


class Naming(NamedTuple):
    """Some words, and the rows that have them as a name."""

    start: int
    end: int
    rows: frozenset[Row]
    strong: bool
    """It is a proper name or a code, or only one row has it. `economy` and a date only narrow a choice of rows."""


class _Token(NamedTuple):
    start: int
    end: int
    word: str
    capital: bool


def _tokens(document: Document, span: Span) -> list[_Token]:
    found, text, lower, end = [], document.text, document.lower, span[0]
    for word in tokens(lower[end : span[1]]):
        start = lower.find(word, end)
        end = start + len(word)
        if word != "the" and word != "s":
            capital = text[start].isupper() and word not in _NO_NAMES
            found.append(named_tuple(_Token, (start, end, label_word(word), capital)))
    return found


def _stands_for(name: Name, said: list[_Token], at: int) -> bool:
    """Whether a word is short for a name. `Varga` is, but not in `Lena Varga` where the name is `Ines Varga`."""
    token = said[at]
    beside = [other for other in said[max(at - 1, 0) : at + 2] if other is not token and other.capital]
    joined = (other for other in beside if other.end == token.start - 1 or other.start == token.end + 1)
    return token.end - token.start >= _SHORTEST_PART and all(other.word in name.words for other in joined)


def _nearest_first(own: list[Naming], statement: Statement) -> list[Naming]:
    item, (low, high), lower = statement.item, statement.clause, statement.document.lower

    def distance(naming: Naming) -> tuple[bool, bool, bool, int]:
        aside = _OBJECT.search(lower, max(naming.start - 16, 0), naming.start) is not None
        return not low <= naming.start < high, naming.start > item.start, aside, abs(naming.start - item.start)

    # `A had 4, while B had 9` is two statements.
    turns = [turn.start() for turn in _CONTRAST.finditer(lower, *statement.sentence)]
    same = [n for n in own if bisect(turns, n.start) == bisect(turns, item.start)]
    own = same if any(n.strong and n.start < item.start for n in same) else own
    # What a value is compared with is not its subject.
    own = [n for n in own if not (n.start > high and lower.endswith(" than ", 0, n.start))]
    return sorted((n for n in own if not (item.start <= n.start and n.end <= item.end)), key=distance)


class Subjects:
    """Finds the names of a source's rows in one record's output and question."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.tables = [document for document in context.tabled.documents if document.records.rows]
        """The passages that have rows."""
        self._namings: dict[tuple[Document, Span], list[Naming]] = {}
        self._around: dict[Statement, list[Naming]] = {}

    @lazy
    def _first_words(self) -> Set[str]:
        lengths = [table.records.name_lengths for table in self.tables]
        return lengths[0].keys() if len(lengths) == 1 else set[str]().union(*lengths)

    def _names_at(self, said: list[_Token], at: int, *, cased: bool) -> tuple[int, list[Name]]:
        """The longest names that begin at a token, or else those that it is short for."""
        token, found = said[at], defaultdict[int, list[Name]](list)
        may_be_proper = token.capital or not (cased and token.word.isalpha())
        for table in self.tables:
            names = table.records.names
            for length in table.records.name_lengths.get(token.word, ()):
                for name in names.get(tuple(map(_word, said[at : at + length])), ()):
                    if len(name.words) == length and (length > 1 or may_be_proper or not name.proper):
                        found[length].append(name)
            for name in names.get(("", token.word), ()) if token.capital and max(found, default=1) == 1 else ():
                if _stands_for(name, said, at):
                    found[1].append(name)
        length = max(found, default=0)
        return length, found[length]

    def _by_words(self, document: Document, span: Span) -> Iterator[Naming]:
        first_words = self._first_words
        if first_words.isdisjoint(map(label_word, tokens(document.lower[span[0] : span[1]]))):
            return
        said, done, cased = _tokens(document, span), 0, not document.text.islower()
        for at, token in enumerate(said):
            if token.word in first_words and at >= done:
                length, names = self._names_at(said, at, cased=cased)
                if names:
                    rows = names[0].rows.union(*[name.rows for name in names[1:]]) if names[1:] else names[0].rows
                    strong = len(rows) == 1 or any(map(_proper, names)) or not "".join(names[0].words).isalpha()
                    done = at + length
                    yield Naming(token.start, said[done - 1].end, rows, strong)

    def _by_dates(self, span: Span) -> Iterator[Naming]:
        """A date names the rows that hold it, however it is written."""
        for lookup in self._context.values_in(span):
            if lookup.hits and isinstance(moment(lookup.item), Day):
                hits = (hit for table in self.tables for hit in lookup.query.search(table))
                cells = (hit.passage.records.cell_at(hit.start) for hit in hits)
                if rows := frozenset(cell.row for cell in cells if cell and not cell.is_prose):
                    yield Naming(lookup.item.start, lookup.item.end, rows, len(rows) == 1)

    def within(self, document: Document, span: Span) -> list[Naming]:
        """The namings in a range of the output or the question, in order."""
        if (document, span) not in self._namings:
            namings = list(self._by_words(document, span))
            if document is self._context.output and (dated := list(self._by_dates(span))):
                worded = [n for n in namings if not any(d.start <= n.start and n.end <= d.end for d in dated)]
                namings = sorted(dated + worded, key=lambda naming: naming.start)
            self._namings[document, span] = namings
        return self._namings[document, span]

    @lazy
    def named_anywhere(self) -> set[Row]:
        """The rows that the output names outright, anywhere."""
        output = self._context.output
        namings = (naming for span in sentences(output.text) for naming in self.within(output, span))
        found = set[Row]()
        for naming in (naming for naming in namings if naming.strong):
            # Of the many rows that hold a code, the one meant has it as its id.
            written = ("id", output.text[naming.start : naming.end])
            found.update(row for row in naming.rows if len(naming.rows) <= _FEW_ROWS or written in row.names)
        return found

    def with_linked(self, rows: frozenset[Row]) -> set[Row]:
        """Some rows, and those whose ids they hold, as a rental holds its contract's."""
        codes = {name_words(value) for row in rows for _, value in row.names if _CODE.fullmatch(value)}
        names = (name for table in self.tables for code in codes for name in table.records.names.get(code, ()))
        return set(rows).union(*(name.rows for name in names if name.key.lower() == "id"))

    def in_sentence(self, statement: Statement) -> list[Naming]:
        """Those of a value's sentence, but for itself: its clause first, and the nearest before it first."""
        if statement not in self._around:
            spans = statement.sentence, *statement.titles[:1]
            own = [naming for span in spans for naming in self.within(statement.document, span)]
            self._around[statement] = own and _nearest_first(own, statement)
        return self._around[statement]

    def is_in_a_name(self, statement: Statement) -> bool:
        """Whether a value is part of a longer name, as in `72 Quay Road`."""
        item, namings = statement.item, self.within(statement.document, statement.sentence)
        return any(
            n.start <= item.start and item.end <= n.end and n.end - n.start > item.end - item.start + 3 for n in namings
        )

    def has_stranger(self, statement: Statement) -> bool:
        """Whether a name or a code that names no row stands before a value, so that it may be of something else."""
        start = statement.sentence[0]
        known = self.within(statement.document, statement.sentence)
        said = _tokens(statement.document, (start, statement.item.start))
        labelled = ":" in statement.document.text[start : statement.item.start] or bool(statement.titles)
        for number, token in enumerate(said):
            opens = not statement.document.text[start : token.start].strip(" *-#|") and not any(
                t.capital for t in said[number + 1 : number + 2]
            )
            coded = not token.word.isalpha() and not token.word[0].isdigit()
            strange = coded or (token.capital and not opens and not labelled)
            if strange and not any(n.start <= token.start < n.end for n in known) and not self._is_label(token.word):
                return True
        return False

    def _is_label(self, word: str) -> bool:
        return any(word in table.records.labels for table in self.tables)

    def inherited(self, statement: Statement) -> Iterator[list[Naming]]:
        """Where else a value's subject may be named, the likeliest first."""
        document = statement.document
        yield from (self.within(document, span) for span in statement.above)
        start = statement.sentence[0]
        for _ in range(_LOOK_BACK if PRONOUN.search(document.lower, start, statement.item.start) else 0):
            if start < 2:
                break
            start, end = document.sentence(start - 2, start - 1)
            yield self.within(document, (start, end))
        question = self._context.question
        yield self.within(question, (0, len(question.text)))


def narrowed(seed: Naming, others: Sequence[Naming]) -> frozenset[Row]:
    """The rows of one naming, narrowed by each further one that leaves any."""
    rows = seed.rows
    for other in others:
        rows = rows & other.rows or rows
    return rows
