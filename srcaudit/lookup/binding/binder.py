"""The binding of each mention of one output: bound, misbound or unbound."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from srcaudit.lookup.binding.backing import Backing
from srcaudit.lookup.binding.cells import CellFinder, Located
from srcaudit.lookup.binding.rivals import better_value, may_be_misplaced, own_value
from srcaudit.lookup.binding.sentences import Word
from srcaudit.lookup.binding.statements import Statement, Statements
from srcaudit.lookup.binding.subjects import Subjects
from srcaudit.lookup.binding.vocabulary import vocabulary
from srcaudit.lookup.derive.records.search import mark_from_records
from srcaudit.lookup.result import Lookup
from srcaudit.mentions.items import ONE, Item, Quantity, Reading
from srcaudit.model.lazy import lazy
from srcaudit.sources.document.passage import Passage
from srcaudit.sources.document.place import Place, spoken
from srcaudit.sources.document.records.rows import Cell, label_word
from srcaudit.sources.document.records.table import Table, table_of
from srcaudit.sources.query import Query, Source
from srcaudit.text.fold import Folded, lowered
from srcaudit.text.patterns import pattern
from srcaudit.text.words import among, letter_words

_MOST_PLACES = 12
_ANCHORS = 3
_MOST_BOUND = 2000
"""How many mentions of one output are held against cells."""
_ONE = pattern(r"(?<![\w-])(one) (?!of\b)[a-z]")
_A_COUNT_OF_ONE = Quantity((Reading(ONE, None, ONE),), "", ONE)
_VALUES = ("number", "date", "identifier")


def _owned(title: str, key: str) -> str:
    """`Ines Varga's deals`."""
    label = spoken(key).lower()
    if not title or not label or label == "value":
        return title or f"the {label}"
    return f"{title}'{'' if title.endswith('s') else 's'} {label}"


class Binding(NamedTuple):
    """How a present mention is backed at its best place."""

    backing: Backing | None
    conflict: str | None
    """What shows that the source says something else of it."""
    bound: bool = False
    """The source gives it to the same subject and label."""

    @property
    def complete(self) -> bool:
        """Whether it is bound, and all that the output says of it stands there too."""
        return self.bound and self.backing is not None and not self.backing.lacking

    @property
    def close(self) -> bool:
        """Whether it is complete, or in prose nearly so: three words stand there for each that does not."""
        backing = self.backing
        nearly = self.bound and backing and not backing.place.cell and 3 * len(backing.lacking) <= backing.weight
        return self.complete or bool(nearly)


class Binder:
    """Ties the mentions of one output to places in its source."""

    def __init__(self, folded: Folded, lookups: Sequence[Lookup], source: Source, question: str = "") -> None:
        self.source, self._folded, self._question = source, folded, question
        self._lookups = [lookup for lookup in lookups if lookup.step is None]
        self._bindings: dict[Lookup, Binding] = {}
        self._located: dict[Lookup, Located] = {}
        self._subjects: dict[Passage, Subjects] = {}

    @lazy
    def statements(self) -> Statements:
        """The output's sentences."""
        items = [lookup.item for lookup in (*self._lookups, *self._ones) if lookup.item.kind in (*_VALUES, "tag")]
        return Statements(self._folded, sorted(items, key=lambda item: item.start), self._question)

    @lazy
    def _records(self) -> tuple[Passage | None, bool]:
        return self.source.records([lookup.hits[0] for lookup in self._lookups if lookup.hits], self._folded)

    def _finder(self, lookup: Lookup, statement: Statement, table: Table) -> CellFinder:
        if table.passage not in self._subjects:
            whole = self._records[1] and table.passage is self._records[0]
            self._subjects[table.passage] = Subjects(table, whole=whole)
        return CellFinder(statement, lookup.query, table, self._subjects[table.passage])

    def mark(self) -> list[Lookup]:
        """Move each value's evidence to its own cell, or note the value that the source has there instead.

        `one` is too common a word to be a mention. Where its cell holds another count, it is returned as a new one.
        """
        values = [
            f
            for f in self._lookups
            if f.item.kind in _VALUES and f.status in ("present", "absent", "unchecked") and not f.misbound
        ]
        ones = self._ones
        passage = self._records[0] if values or ones else None
        table = table_of(passage) if passage else None
        if table and table.rows:
            self._mark_cells([*values[:_MOST_BOUND], *ones], table)
            mark_from_records(self._lookups, self.statements, table, whole=self._records[1])
        for lookup in values[:_MOST_BOUND]:
            unsettled = (
                lookup.item.kind == "number" and lookup.hits and not lookup.misbound and lookup not in self._located
            )
            if unsettled and lookup.hits[0].match != "rounded" and may_be_misplaced(lookup):
                self._mark_prose(lookup)
        return [lookup for lookup in ones if lookup.alarm]

    def _mark_prose(self, lookup: Lookup) -> None:
        statement = self.statements.of(lookup.item.start, lookup.item.end)
        if not statement or not Backing(statement, Place(lookup.hits[0])).is_of_something_else:
            return
        if own := own_value(list(self._backings(lookup, statement))):
            lookup.misbound, lookup.expected = True, own.place.hit.evidence()[0]
            lookup.note = (
                f"the source says this of {lookup.expected.text}, and has {lookup.query.written} for something else"
            )

    def _mark_cells(self, lookups: list[Lookup], table: Table) -> None:
        for lookup in lookups:
            statement = self.statements.of(lookup.item.start, lookup.item.end)
            if (
                statement
                and (lookup.hits or not lookup.note)
                and (found := self._finder(lookup, statement, table).locate())
            ):
                if not found.hit:
                    self._mark_wrong(lookup, statement, found, table)
                elif lookup.hits:
                    self._located[lookup] = found
                    others = [hit for hit in lookup.hits if hit[:2] != found.hit[:2]]
                    lookup.hits = lookup.hits if lookup.cites else [found.hit, *others]

    @lazy
    def _ones(self) -> list[Lookup]:
        spans = (found.span(1) for found in islice(_ONE.finditer(self._folded.lower), _MOST_BOUND))
        items = (Item("number", *span, _A_COUNT_OF_ONE, no_alarm=True) for span in spans)
        return [Lookup(Query(item, self._folded), []) for item in items if not self._has_mention_at(item.start)]

    def _has_mention_at(self, at: int) -> bool:
        return any(f.item.start <= at < f.item.end and f.item.kind != "quote" for f in self._lookups)

    def _mark_wrong(self, lookup: Lookup, statement: Statement, found: Located, table: Table) -> None:
        """Raise the alarm, unless the value stands under another fitting label, or in prose that says the same."""
        finder = self._finder(lookup, statement, table)
        for place in map(Place, lookup.places()):
            if place.cell:
                if found.cell and finder.means_too(place.cell, found.cell):
                    return
            elif (backing := Backing(statement, place)).labelled and not backing.conflict:
                return
        cell, title = found.cell, table.title(found.row)
        if cell:
            lookup.expected = table.passage.evidence(cell.start, cell.end)[0]
            note = f"the source gives {table.text(cell)} for {_owned(title, cell.key)}"
        else:
            note = f"the source has no such figure for {title or 'this record'}"
        if not lookup.hits:
            lookup.status, lookup.note = "absent", note
            return
        lookup.misbound, lookup.note = True, note
        # The likeliest slip is to a neighbour in the same row or column.
        column = (
            c for row in table.groups[found.row.group][:_MOST_BOUND] for c in row.cells if cell and c.key == cell.key
        )
        for other in chain(found.row.cells, column) if lookup.query.by_value else ():
            if hit := next(lookup.query.among(table.passage, table.items(other), rounding=False), None):
                lookup.hits = [hit]
                lookup.note = f"{lookup.query.written} is {_owned(table.title(other.row), other.key)}; {note}"
                return

    def _backings(self, lookup: Lookup, statement: Statement) -> Iterator[Backing]:
        for hit in lookup.hits:
            yield Backing(statement, Place(hit))
        others = lookup.places()[len(lookup.hits) :]
        if len(others) > _MOST_PLACES:
            roots = lookup.query.roots
            others.sort(key=lambda h: -sum(map(h.passage.lower[max(h.start - 80, 0) : h.end + 80].__contains__, roots)))
        yield from (Backing(statement, Place(hit)) for hit in others[:_MOST_PLACES] if not hit.weak_reason)

    def of(self, lookup: Lookup) -> Binding:
        """The binding of a mention, at the place that backs it best."""
        if lookup not in self._bindings:
            self._bindings[lookup] = self._bind(lookup)
        return self._bindings[lookup]

    def places(self, lookup: Lookup) -> list[Place]:
        """Where a mention counts as standing: a value where it is bound, a name or code wherever it is found."""
        backing = self.of(lookup).backing
        best = [backing.place] if backing else []
        return best if best and lookup.query.by_value else best + [Place(hit) for hit in lookup.places()]

    def has_beside(self, lookup: Lookup, word: str) -> bool:
        """Whether a word stands where a mention is bound; for an identifier, also in the record that it names."""
        backing, wanted = self.of(lookup).backing, Word(word, label_word(word), "content", 0, 0)
        if not backing or backing.has(wanted):
            return backing is not None
        if backing.place.cell and lookup.query.by_value:
            # A record's text may say in words what its field says with a key.
            same = (b for b in self._backings(lookup, backing.statement) if b.place.document == backing.place.document)
            return any(not other.place.cell and not other.conflict and other.has(wanted) for other in same)
        if lookup.item.kind != "identifier":
            return False
        own = (h for h in lookup.places() if h.passage.part_at(h.start).doc.lower() == lookup.query.written.lower())
        home = next(own, None)
        return home is not None and Backing(backing.statement, Place(home)).in_document(word)

    def is_unknown_name(self, lookup: Lookup) -> bool:
        """Whether a full name has no word, and no near spelling, in the source or the question."""
        if lookup.item.kind != "name" or lookup.status != "unchecked" or lookup.note:
            return False
        words = [word for word in letter_words(lowered(lookup.query.written)) if len(word) > 2]
        if len(words) < 2 or any(word in self._folded.text for word in words):
            return False
        initials = "".join(word[0] for word in words).upper()
        for passage in islice(self.source.passages_with({*words, initials.lower()}), 4):
            if initials in passage.text or any(word[: max(len(word) - 3, 4)] in passage.lower for word in words):
                return False
        return not any(word in self._question.lower() for word in words)

    def is_in_cited_record(self, phrase: Lookup) -> bool:
        """Whether a phrase's whole statement stands in the document of an identifier that the output has just given."""
        statement = self.statements.of(phrase.item.start, phrase.item.end)
        if not statement:
            return False
        cited = [
            f for f in self._lookups if f.item.kind in ("identifier", "tag") and f.item.start < statement.sentence.end
        ]
        for anchor in sorted(cited, key=lambda f: f.item.start)[-_ANCHORS:]:
            for home in anchor.places()[:_MOST_PLACES] if anchor.can_refute else ():
                passage, (low, high) = home.passage, home.passage.document_at(home.start)
                own = passage.part_at(home.start).doc.lower() == anchor.query.written.lower()
                for hit in (hit for hit in phrase.query.search(passage) if low <= hit.start < high):
                    backing = Backing(statement, Place(hit))
                    said = not backing.conflict and all(
                        backing.in_document(word.text) and own for word in backing.lacking
                    )
                    if said and not backing.place.is_key and (own or backing.place.holds(Place(home))):
                        return True
        return False

    def _bind(self, lookup: Lookup) -> Binding:
        statement = self.statements.of(lookup.item.start, lookup.item.end) if lookup.step is None else None
        if not statement or not lookup.hits or lookup.misbound:
            return Binding(None, lookup.note if lookup.misbound else None)
        if (located := self._located.get(lookup)) and located.hit:
            backing = Backing(statement, Place(located.hit))
            conflict = backing.small_word_conflict or self._failed(backing)
            return Binding(backing, conflict, bound=not conflict)
        best: tuple[tuple[bool, bool, int], Binding] | None = None
        for backing in self._backings(lookup, statement):
            binding = self._weigh(lookup, backing)
            score = (
                binding.bound,
                not binding.conflict and backing.labelled,
                len(backing.matched) - len(backing.lacking),
            )
            if not best or score > best[0]:
                best = score, binding
            if binding.complete:
                break
        assert best
        return best[1]

    def _weigh(self, lookup: Lookup, backing: Backing) -> Binding:
        conflict = backing.conflict or self._failed(backing)
        cell = backing.place.cell
        if cell and not conflict:
            return self._in_cell(lookup, backing, cell)
        if conflict or not (backing.labelled or self._is_alone(backing)):
            return Binding(backing, conflict)
        if lookup.query.by_value and (rival := better_value(backing)):
            return Binding(backing, f"the source says the same of {rival}")
        spare = backing.weight - len(backing.lacking)
        if backing.shares_noun and backing.in_record:
            return Binding(backing, None, bound=True)
        return Binding(backing, None, bound=spare >= -1 and (spare > 1 or not backing.distant))

    def _failed(self, backing: Backing) -> str | None:
        """A record of a failed attempt does not back the statement that it was done."""
        place, failures = backing.place, vocabulary().failures
        if not place.cell:
            return None
        for cell in place.cell.row.cells:
            value, key = place.table.text(cell).lower(), cell.key.lower()
            failed = value in failures or (
                key in ("error", "exception") and value not in ("null", "false", "none", "0")
            )
            if failed or (key in ("success", "ok", "succeeded") and value == "false"):
                said = backing.statement.sentence.words
                if not any(word.sort == "negation" or word.text in failures for word in said):
                    return f"its record in the source has {cell.key}: {place.table.text(cell)}"
        return None

    def _in_cell(self, lookup: Lookup, backing: Backing, cell: Cell) -> Binding:
        """A hit in a cell whose label the statement does not give in full."""
        place, statement = backing.place, backing.statement
        finder = self._finder(lookup, statement, place.table)
        subject = finder.subjects.get(cell.row.group)
        names_row = not lookup.query.by_value and place.table.title(cell.row).lower().count(
            lookup.query.written.lower()
        )
        if subject and subject.named and cell.row not in subject.possible and not names_row:
            return Binding(backing, "the source has it in another record")
        if place.is_key and place.table.text(cell).lower() in ("null", "none", "n/a"):
            return Binding(backing, "the source has this field, but no value for it")
        if other := finder.other_column(cell):
            return Binding(backing, f"the source has it under {spoken(cell.key)!r}, not {spoken(other.key)!r}")
        alone = len(place.table.groups[cell.row.group]) == 1
        own = names_row or (subject is not None and subject.row is cell.row) or (alone and not backing.lacks_name)
        if not own and not (subject and subject.named and len(subject.possible) > 1) and not backing.lacks_name:
            own = place.table.keys[cell.key] == 1 or self._is_cited(place)
        if place.passage.part_at(place.hit.start).doc == lookup.query.written and len(lookup.query.written) > 5:
            return Binding(backing, None, bound=True)
        if not lookup.query.by_value:
            return Binding(
                backing,
                None,
                bound=bool(own or backing.weight > 2)
                and (backing.labelled or place.is_key)
                and len(backing.lacking) <= backing.weight,
            )
        said = {word.root for word in backing.matched} | finder.said
        labelled = any(among(word, said) for word in place.label) or any(
            w.root in place.passage.lower[cell.start : cell.end] for w in backing.matched
        )
        silent = not any(word.sort == "content" for word in backing.lacking)
        vague = cell.label.required <= {"amount", "total", "price", "cost"}
        return Binding(
            backing, None, bound=bool(own) and (labelled or ((silent or vague) and finder.is_only(cell, vague=vague)))
        )

    def _is_cited(self, place: Place) -> bool:
        """Whether a cell belongs to a document, and the output gives that document's id."""
        doc = place.passage.part_at(place.hit.start).doc
        return (
            len(doc) > 3
            and not doc.isalpha()
            and not (place.cell and place.cell.row.parent)
            and doc in self._folded.text
        )

    def _is_alone(self, backing: Backing) -> bool:
        """Whether the output gives a bare value, and the source has no other of its sort."""
        if backing.lacking or not backing.statement.word.item:
            return False
        passage, item = backing.place.passage, backing.statement.word.item
        return len(passage.text) < 5000 and sum(other.kind == item.kind for other in passage.items) <= 1
