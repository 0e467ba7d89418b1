"""Finding the cell that a statement means, by its subject and its label."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from srcaudit.lookup.binding.sentences import Word, code_measure, same_value
from srcaudit.lookup.binding.statements import Statement
from srcaudit.lookup.binding.subjects import Subject, Subjects
from srcaudit.lookup.binding.vocabulary import vocabulary
from srcaudit.mentions.items import ZERO, Clock, Item, Quantity
from srcaudit.mentions.units import CURRENCIES, compatible
from srcaudit.model.lazy import lazy
from srcaudit.sources.document.passage import Hit
from srcaudit.sources.document.place import spoken
from srcaudit.sources.document.records.rows import Cell, Label, Row, label_of, label_word
from srcaudit.sources.document.records.table import Table
from srcaudit.sources.query import Query
from srcaudit.text.words import WORD, among

_SCALES = tuple(Decimal(10) ** power for power in (-9, -6, -3, -2, 2, 3, 6, 9))
_LEADS_TO_A_VALUE = frozenset(("of", "at", "to", "on"))
_FEWEST_FIGURES = 4
"""With fewer, a row only names its subject, whose figures stand elsewhere."""
_NEAR = 4
_LABEL_WORDS = 6
_MOST_ROWS = 8
"""A name that more rows share points to none of them."""
_SLACK = 12
"""How many characters a cell may have beside its value."""


class Located(NamedTuple):
    """The cell that a statement means. `hit` is the mention's place there, or None if the cell has another value."""

    cell: Cell | None
    """None if the subject's row has no cell like it."""
    hit: Hit | None
    row: Row


class CellFinder:
    """Holds one value of an output against the rows that its statement names."""

    def __init__(self, statement: Statement, query: Query, table: Table, subjects: Subjects) -> None:
        self._statement, self._query, self._table, self._subjects = statement, query, table, subjects
        self._sentence, self._at = statement.sentence, statement.first
        value = query.item.value
        self._quantity = value if isinstance(value, Quantity) else None
        self._unit = self._quantity.readings[0].unit if self._quantity else None

    @lazy
    def _head(self) -> set[str]:
        """The roots of its unit and of the noun that it counts."""
        own = [w for w in WORD.findall(self._statement.word.text) if w.isalpha()]
        noun = self._sentence.noun(self._at) if self._quantity and not self._quantity.year else None
        if self._quantity and not self._quantity.digits:
            own = own[-1:] if self._unit else []
        return {*map(label_word, own), *([noun.root] if noun else ()), *(["percent"] if self._unit == "%" else ())}

    @lazy
    def said(self) -> set[str]:
        """The roots of all that may label it. A year or an ordinal counts as its number."""
        statement, said = self._statement, set(self._head)
        clause = self._sentence.clause(self._at)
        periods = [w for w in self._sentence.words[clause.start : statement.zone.start] if _is_period(w)]
        light = [w for w in self._sentence.words[statement.zone.start : statement.zone.stop] if w.sort == "light"]
        for word in (
            *statement.own,
            *statement.implied,
            *light,
            *(() if any(map(_is_period, statement.own)) else periods[-1:]),
        ):
            said.update(vocabulary().synonyms.get(word.root, [word.root]))
            if word.item and isinstance(quantity := word.item.value, Quantity):
                said.add(str(quantity.shown))
            if word.item or word.sort == "code":
                said.update(map(label_word, WORD.findall(word.text)))
        return said

    def _fit(self, label: Label) -> int:
        """How many of a label's words the statement has."""
        return sum(among(word, self.said) for word in label.words)

    def _is_named(self, label: Label) -> bool:
        return all(among(word, self.said) for word in label.required)

    def _scalar(self, cell: Cell) -> Item | None:
        """A cell's one value, if it is of the mention's sort."""
        items, ours = self._table.items(cell), self._query.item
        if len(items) != 1 or cell.end - cell.start > items[0].end - items[0].start + _SLACK:
            return None
        theirs = items[0].value
        if self._quantity and isinstance(theirs, Quantity):
            if self._quantity.ordinal != theirs.ordinal or not self._quantity.readings[0].step:
                return None
            unit = theirs.readings[0].unit or cell.label.unit
            if self._unit == "%":
                return items[0] if unit == "%" or (not unit and theirs.shown <= 1 and "." in theirs.digits) else None
            plain = unit != "%" or not self._head
            return items[0] if plain and (compatible(self._unit, unit) or cell.label.words & self._head) else None
        if ours.kind != items[0].kind:
            return None
        if ours.kind == "date":
            return items[0] if isinstance(ours.value[0], Clock) == isinstance(theirs[0], Clock) else None
        return (
            items[0]
            if code_measure(self._table.text(cell).lower()) == code_measure(self._statement.word.text)
            else None
        )

    def _follows_label(self, label: Label, row: Row) -> bool:
        """Whether nothing but small words stands between a label and a value with no noun: `her deals were 13`."""
        words, low = self._sentence.words, self._statement.zone.start
        named = {
            at
            for n in self._subjects.namings(self._sentence)
            if row in n.name.rows
            for at in range(n.first, n.last + 1)
        }
        heading = all(word.isdigit() or len(word) < 3 for word in label.required)
        if self._sentence.preposition(self._at) not in ("", *_LEADS_TO_A_VALUE):
            return False
        at, seen = self._at - 1, False
        while at >= low:
            word = words[at]
            if among(word.root, set(label.words)) or (heading and at in named):
                seen = True
            elif seen:
                # `services revenue` is not `revenue`.
                return word.sort != "content" or at in named or words[at + 1].sort == "link"
            elif word.sort not in ("link", "light", "break") and at not in named and not _is_period(word):
                return False
            at -= 1
        return seen or bool(self._statement.implied)

    def _is_label(self, cell: Cell) -> bool:
        """Whether the statement names a cell's label in full, and ties it to this value."""
        label = cell.label
        if not self._is_named(label):
            return False
        if self._query.item.kind == "identifier":
            return bool(label.required) and self._table.text(cell) not in self._sentence.text[
                self._sentence.start : self._sentence.end
            ].replace(self._query.written, "")
        nounless = not self._head or self._unit in CURRENCIES or not self._quantity
        if nounless and self._follows_label(label, cell.row):
            return True
        if any(among(word, self._head) for word in label.words) or (label.unit and label.unit == self._unit):
            return bool(label.required) or self._follows_label(label, cell.row)
        # A row of a turned table is named by what it counts.
        namings = self._subjects.namings(self._sentence)
        return any(
            n.first == self._at + 1 and n.name.leading and not cell.key.islower() and cell.row in n.name.rows
            for n in namings
        )

    def _hit(self, cell: Cell) -> Hit | None:
        query, table = self._query, self._table
        if query.by_value:
            return next(query.among(table.passage, table.items(cell)), None)
        return next((hit for hit in query.search(table.passage) if cell.start <= hit.start < cell.end), None)

    def _may_hold(self, cell: Cell) -> bool:
        """Whether a cell is this value under any reading: with another sign, scale or rounding too."""
        ours = self._statement.word
        for item in self._table.items(cell):
            if same_value(ours, Word("", "", ours.sort, 0, 0, item)):
                return True
            if self._quantity and isinstance(item.value, Quantity):
                value, _, step = self._quantity.readings[0]
                theirs = item.value.readings[0].value
                if (step < 1 or value > 99 or "." in item.value.digits) and abs(value - theirs) < max(
                    step, value / 200
                ):
                    return True
                if len(self._quantity.digits) > 1 and any(
                    abs(value - theirs * s) * 2 <= step and theirs * s * 2 > step for s in _SCALES if s > 1 or step < 1
                ):
                    return True
        return False

    def _candidates(self, rows: list[Row]) -> Iterator[Cell]:
        """The cells whose labels share a word with the statement, or that need none."""
        fits: dict[str, bool] = {}
        for row in rows:
            for cell in row.cells:
                if cell.key not in fits:
                    fits[cell.key] = not cell.label.required or bool(self._fit(cell.label))
                if fits[cell.key]:
                    yield cell

    def _meant(self, row: Row) -> Cell | None:
        """The one cell of a row whose label the statement gives, in full or in a part that no other label has."""
        cells = [cell for cell in self._candidates([row]) if self._scalar(cell)]
        named = [cell for cell in cells if self._is_label(cell)]
        if not named and self._unit == "%":
            named = [cell for cell in cells if cell.label.unit == "%" and self._fit(cell.label) > 1]
        scores = [(self._fit(cell.label), self._fit(label_of(cell.outer))) for cell in named]
        if not named or scores.count(best := max(scores)) > 1:
            return None
        cell = named[scores.index(best)]
        # `in the second half` may qualify `points`, as long as some other label joins such words to it.
        longer = (other for other in self._table.keys if label_of(other).words > cell.label.words)
        return None if any(self._fit(label_of(other)) > best[0] for other in longer) else cell

    @lazy
    def subjects(self) -> dict[object, Subject]:
        """The statement's subjects. The only row of its sort is the subject of whatever names no other."""
        found = self._subjects.of(self._statement)
        for group, rows in self._table.groups.items():
            if len(rows) == 1 and group not in found and self._subjects.takes_for_granted(self._statement, rows[0]):
                found[group] = Subject(rows[0], rows, named=not any(subject.named for subject in found.values()))
        return found

    def _is_no_cell(self, rows: list[Row]) -> bool:
        """Whether the statement gives a bound, a change, a supposition or an aggregate of several rows."""
        sentence, words, at = self._sentence, vocabulary(), self._at
        zone, labels = sentence.zone(at), self._table.label_words
        for number in range(sentence.clause(at).start, len(sentence.words)):
            word = sentence.words[number]
            if word.text == "respectively" or (word.sort == "negation" and at - _NEAR <= number < at):
                return True
            if number < zone.stop and label_word(word.text) not in labels:
                aggregate = word.text in words.aggregating and (len(rows) > 1 or not self._is_singular())
                beside = word.text in words.comparing and at - 2 <= number <= at + 2
                if aggregate or beside or word.text in words.supposing:
                    return True
        if any(sense.adjacent and sense.demanding and number == at - 1 for number, sense in sentence.senses):
            return True
        in_words = self._quantity is not None and not self._quantity.digits
        hyphenated = in_words and "-" in sentence.text[self._statement.word.start : self._statement.word.end + 1]
        return hyphenated or (self._quantity is not None and at > 0 and sentence.words[at - 1].text == "by")

    def _is_singular(self) -> bool:
        """Whether the subject is one person, whose one row cannot be summed."""
        return any(word.text in vocabulary().personal for word in self._sentence.words[: self._at])

    def _named_rows(self) -> list[Row]:
        rows: list[Row] = []
        for subject in self.subjects.values():
            if subject.named:
                rows += subject.possible if len(subject.possible) <= _MOST_ROWS else filter(None, [subject.row])
        return rows

    def _twin_cells(self, row: Row, partner: int) -> list[Cell]:
        """The two cells for a pair such as `7-10 orders`, whose keys differ only in their last word."""
        twins: dict[str, list[Cell]] = defaultdict(list)
        sentence = self._sentence
        after = sentence.words[max(self._at, partner) : sentence.segment(self._at).stop][:_LABEL_WORDS]
        written = [word for other in after for word in WORD.findall(other.text) if word.isalpha()]
        said, abbreviation = set(map(label_word, written)), "".join(written[:1])
        for cell in row.cells:
            words = WORD.findall(spoken(cell.key).lower())[:-1]
            initials = len(words) > 1 and "".join(word[0] for word in words) == abbreviation
            if (initials or any(among(label_word(word), said) for word in words)) and self._scalar(cell):
                twins[" ".join(words)].append(cell)
        pairs = [cells for cells in twins.values() if len(cells) == 2]
        return pairs[0] if len(pairs) == 1 else []

    def _locate_end(self, partner: int) -> Located | None:
        """One end of a score or share. Two cells of its subject's row must hold the two ends."""
        rows = self._named_rows()
        for subject in self.subjects.values():
            if (
                subject.named
                and subject.row
                and len(subject.possible) == 1
                and (cells := self._twin_cells(subject.row, partner))
            ):
                # Of a share, the smaller figure comes first.
                cell = cells[(self._shown(cells[0]) > self._shown(cells[1])) != (partner < self._at)]
                swapped = self._may_hold(cells[cell is cells[0]]) and self._holds(cell, self._sentence.words[partner])
                return None if swapped or self._is_no_cell(rows) else Located(cell, self._hit(cell), cell.row)
        if not rows or self._unit or self._sentence.lower[self._sentence.words[min(partner, self._at)].end] != "-":
            return None
        # A score between two rows may name only one of them.
        first = min(partner, self._at)
        if not first or self._sentence.words[first - 1].text != "(":
            rows += [other for row in rows if len(group := self._table.groups[row.group]) == 2 for other in group]
        cells = [cell for row in dict.fromkeys(rows) for cell in row.cells if self._scalar(cell)]
        if len(cells) < _FEWEST_FIGURES * len(set(rows)) or self._is_no_cell(rows):
            return None
        other = self._sentence.words[partner]
        ours, theirs = [c for c in cells if self._may_hold(c)], [c for c in cells if self._holds(c, other)]
        if any(a.row is b.row or a.key == b.key for a in ours for b in theirs) or (ours and not theirs):
            return None
        groups = {row.group for row in rows}
        for row in (
            row
            for group, few in self._table.groups.items()
            if group not in groups and len(few) <= _MOST_ROWS
            for row in few
        ):
            if any(map(self._may_hold, row.cells)) and any(self._holds(cell, other) for cell in row.cells):
                return None
        # Each end may add up two neighbouring cells, as a half does two quarters.
        sums = [(a.key, self._shown(a) + self._shown(b)) for a, b in pairwise(cells) if a.row is b.row]
        ends = [{key for key, total in sums if total == _shown(word)} for word in (self._statement.word, other)]
        return None if ends[0] & ends[1] else Located(None, None, rows[0])

    def _shown(self, cell: Cell) -> Decimal:
        value = self._table.items(cell)[0].value
        return value.shown if isinstance(value, Quantity) else ZERO

    def _holds(self, cell: Cell, word: Word) -> bool:
        return any(same_value(word, Word("", "", word.sort, 0, 0, item)) for item in self._table.items(cell))

    def locate(self) -> Located | None:
        """The cell that holds the value for its subject, or else the one that should and does not."""
        if (partner := self._sentence.partners.get(self._at)) is not None:
            return self._locate_end(partner) if self._quantity and self._quantity.digits else None
        if not any(self._fit(label_of(key)) or not label_of(key).required for key in self._table.keys):
            return None
        subjects = sorted(self.subjects.values(), key=lambda subject: not subject.named)
        meant = [(subject, cell) for subject in subjects if subject.row and (cell := self._meant(subject.row))]
        wrong = [cell for subject, cell in meant if subject.named]
        for subject, cell in meant:
            if (subject.named or not wrong) and (hit := self._hit(cell)):
                return Located(cell, hit, cell.row)
        rows = self._named_rows()
        if not wrong and len(rows) == 2 and all(map(self._is_named_alone, rows)):
            wrong = [cell for row in rows if (cell := self._meant(row))]
        if not wrong or self._is_no_cell([row for row in rows if row.group == wrong[0].row.group]):
            return None
        # Any cell that the statement could mean, in any row that it could mean, excuses the value.
        if any(self._hit(cell) or self._may_hold(cell) for cell in self._candidates(rows) if self._is_kin(cell, wrong)):
            return None
        cell = max(wrong, key=lambda cell: len(self._table.groups[cell.row.group]))
        return Located(cell, None, cell.row)

    def means_too(self, cell: Cell, meant: Cell) -> bool:
        """Whether the statement also gives another label of the same sort in full: `review stars` beside `stars`."""
        return cell.key != meant.key and bool(cell.label.words & meant.label.words) and self._is_named(cell.label)

    def other_column(self, cell: Cell) -> Cell | None:
        """The cell that the statement labels, if that is another one of the same row."""
        meant = self._meant(cell.row) if self._query.by_value else None
        return meant if meant and meant != cell and not self._hit(meant) else None

    def is_only(self, cell: Cell, *, vague: bool) -> bool:
        """Whether a cell is the only one of its row that could be this value."""
        others = [other for other in cell.row.cells if other != cell and self._scalar(other)]
        if vague and self._unit in CURRENCIES:
            # Beside a `total`, whole numbers with no currency are counts.
            others = [
                c
                for c in others
                if c.label.unit in CURRENCIES or not self._table.text(c).isdigit() or len(self._table.text(c)) > 2
            ]
        return not others

    def _is_kin(self, cell: Cell, meant: list[Cell]) -> bool:
        """Whether the statement could mean a cell as well as those that it labels in full."""
        if any(cell.label == other.label for other in meant):
            return True
        same_row = any(cell.row is other.row and cell.label.words & other.label.words for other in meant)
        return same_row and (self._unit != "%" or self._fit(cell.label) > 1)

    def _is_named_alone(self, row: Row) -> bool:
        return any(naming.name.rows == [row] for naming in self._subjects.namings(self._sentence))


def _is_period(word: Word) -> bool:
    """A year, a date or an ordinal, which may be a column's title."""
    if not word.item or word.sort != "value":
        return False
    value = word.item.value
    return not isinstance(value, Quantity) or value.year or value.ordinal


def _shown(word: Word) -> Decimal | None:
    return word.item.value.shown if word.item and isinstance(word.item.value, Quantity) else None
