"""Whether one place backs a statement well enough to bind its mention."""

from typing import NamedTuple

from srcaudit.lookup.binding.backing import Backing
from srcaudit.lookup.binding.cells import CellFinder
from srcaudit.lookup.binding.rivals import better_value
from srcaudit.lookup.binding.vocabulary import vocabulary
from srcaudit.mentions.units import CURRENCIES
from srcaudit.sources.document.place import spoken
from srcaudit.sources.document.records.rows import Cell, label_word
from srcaudit.sources.document.records.table import SHORT_VALUE
from srcaudit.text.words import among, content_words

_SHORT_SOURCE = 5000
_AMOUNTS = frozenset(("amount", "total", "price", "cost"))
"""Labels that fit any sum of money."""


class Binding(NamedTuple):
    """How a present mention is backed at its best place."""

    backing: Backing | None
    conflict: str | None = None
    """What shows that the source says something else of it."""
    bound: bool = False
    """The source gives it to the same subject and label."""
    in_own_row: bool = False
    """It stands in a cell of its subject's row, whatever the label."""
    in_own_cell: bool = False
    """Subject and label both point to its cell."""

    @property
    def complete(self) -> bool:
        """Whether it is bound, and all that the output says of it stands there too."""
        return self.bound and self.backing is not None and not self.backing.lacking

    @property
    def has_clear_role(self) -> bool:
        """False for a name or word in a field whose key the statement lacks, so that it may mean another field."""
        backing = self.backing
        if not backing or not backing.place.cell or backing.place.is_key or backing.statement.word.item:
            return True
        return backing.gives_role(backing.place.cell)

    def is_unambiguous(self, set_aside: set[str]) -> bool:
        """Whether it is bound, and the statement has no word that may give it another meaning than the source does."""
        backing = self.backing
        if not self.bound or backing is None or not self.has_clear_role:
            return False
        if self.in_own_cell or backing.in_record:
            return True
        if any(word.sort == "content" and word.root not in set_aside for word in backing.lacking):
            return False
        return bool(backing.place.cell) or not backing.has_other_subject

    @property
    def close(self) -> bool:
        """Whether it is complete, or in prose nearly so: three words stand there for each that does not."""
        backing = self.backing
        nearly = self.bound and backing and not backing.place.cell and 3 * len(backing.lacking) <= backing.weight
        nearly = nearly and backing and not any(word.item for word in backing.lacking)
        return (self.complete and self.has_clear_role) or bool(nearly)


def _has_no_rival(backing: Backing) -> bool:
    """Whether the output gives a bare value, and the source has no other of its sort."""
    passage, item = backing.place.passage, backing.statement.word.item
    if backing.lacking or not item or len(passage.text) > _SHORT_SOURCE:
        return False
    return sum(other.kind == item.kind for other in passage.items) <= 1


def in_prose(backing: Backing) -> Binding:
    """A label must be shared, about half of the words, and no other value may fit them better."""
    if not (backing.labelled or _has_no_rival(backing)):
        return Binding(backing)
    if backing.statement.word.sort == "value" and (rival := better_value(backing)):
        return Binding(backing, f"the source says the same of {rival}")
    spare = backing.weight - len(backing.lacking)
    enough = spare > 1 or (spare >= -1 and not backing.distant)
    return Binding(backing, bound=enough or (backing.shares_noun and backing.in_record))


def _is_own_row(backing: Backing, cell: Cell, finder: CellFinder) -> bool:
    """Whether the statement names a cell's row, or could mean no other."""
    table, subject = backing.place.table, finder.subjects.get(cell.row.group)
    if subject and subject.row is cell.row:
        return True
    if finder.has_stranger or backing.lacks_name or (subject and subject.named and len(subject.possible) > 1):
        return False
    doc = table.passage.part_at(cell.start).doc
    cited = len(doc) > 3 and not doc.isalpha() and not cell.row.parent and doc in backing.statement.sentence.text
    return cited or len(table.groups[cell.row.group]) == 1 or table.keys[cell.key] == 1


def _qualifier(backing: Backing, cell: Cell, said: set[str]) -> str | None:
    """A word of a key that changes its meaning and that the statement lacks, as `max` does in `max_connections`."""
    words = vocabulary()
    ours = {sense[:2] for _, sense in backing.ours.sentence.senses}
    for word in sorted(content_words(spoken(cell.key).lower())):
        senses = {sense[:2] for sense in words.senses.get(word, ())}
        if (
            len(cell.label.required) > 1
            and label_word(word) not in said
            and (word in words.hedges or senses)
            and senses.isdisjoint(ours)
        ):
            return word
    return None


def _other_field(backing: Backing, cell: Cell) -> Cell | None:
    """The field that a statement puts a name or code under, if that is another of the record, with another text."""
    if backing.gives_role(cell):
        return None
    sentence, table = backing.ours.sentence, backing.place.table
    said = {sentence.words[at].root for at in backing.ours.zone}
    written = sentence.lower[sentence.start : sentence.end]
    named = (other for other in cell.row.cells if other.label.required and other.label.required <= said)
    texts = (other for other in named if table.text(other)[:1].isalpha() and other.end - other.start <= SHORT_VALUE)
    return next((other for other in texts if table.text(other).lower() not in written), None)


def in_cell(backing: Backing, cell: Cell, finder: CellFinder) -> Binding:
    """A hit in a cell whose label the statement does not give in full."""
    place, labels = backing.place, finder.labels
    written, by_value = labels.query.written, labels.query.by_value
    subject = finder.subjects.get(cell.row.group)
    # The mention may be the row's own name, or the id of its document.
    title = place.table.title(cell.row)
    names_row = written.lower() in title.lower() and (not by_value or title != written)
    if subject and subject.named and cell.row not in subject.possible and not names_row:
        return Binding(backing, "the source has it in another record")
    if place.is_key and place.table.text(cell).lower() in ("null", "none", "n/a"):
        return Binding(backing, "the source has this field, but no value for it")
    if other := labels.other_column(cell):
        return Binding(backing, f"the source has it under {spoken(cell.key)!r}, not {spoken(other.key)!r}")
    if len(written) > 5 and place.passage.part_at(place.hit.start).doc == written:
        return Binding(backing, bound=True)
    own = names_row or _is_own_row(backing, cell, finder)
    if not by_value and not names_row and not place.is_key and (other := _other_field(backing, cell)):
        return Binding(backing, f"the source has it under {spoken(cell.key)!r}, not {spoken(other.key)!r}")
    if not by_value:
        labelled = (backing.labelled or place.is_key) and len(backing.lacking) <= backing.weight
        return Binding(backing, bound=(own or backing.weight > 2) and labelled, in_own_row=own)
    said = {word.root for word in backing.matched} | labels.said
    if word := _qualifier(backing, cell, said):
        return Binding(backing, f"the source says {word!r} of it")
    value = place.passage.lower[cell.start : cell.end]
    labelled = any(among(word, said) for word in place.label) or any(word.root in value for word in backing.matched)
    # A unit that the key does not give may be a different measure of the same thing: `80 mm of rain`, `rain_chance`.
    if (
        labels.unit
        and labels.unit not in ("%", *CURRENCIES)
        and not cell.label.unit
        and place.table.text(cell)[-1].isdigit()
    ):
        labelled = all(among(word, said) for word in cell.label.required)
    silent = not any(word.sort == "content" for word in backing.lacking)
    vague = cell.label.required <= _AMOUNTS or (cell.label.unit in CURRENCIES and len(cell.label.words - _AMOUNTS) == 1)
    only = (silent or vague) and labels.is_only(cell, vague=vague)
    return Binding(backing, bound=own and (labelled or only), in_own_row=own)
