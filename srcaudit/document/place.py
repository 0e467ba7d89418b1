"""Where a hit stands in the source: its cell or its sentence, and the words there."""

from srcaudit.document.document import Document, Hit
from srcaudit.document.rows import Cell, Row
from srcaudit.runtime.lazy import lazy
from srcaudit.text.fold import Span
from srcaudit.text.words import roots


def _roots(passage: Document, place: tuple[Span, Row | None]) -> frozenset[str]:
    sentence, row = place
    return frozenset(roots(passage.lower[slice(*sentence)] + (row.text if row else "")))


class Place:
    """One hit's surroundings, each worked out when first needed."""

    def __init__(self, hit: Hit) -> None:
        self.hit, self.passage = hit, hit.passage
        self.field = field = hit.passage.records.cell_at(hit.start)
        """The cell that holds it, which may be a long text."""
        self.cell: Cell | None = field if field and (hit.start < field.start or not field.is_prose) else None
        """The cell of which it is the value or the key; None in prose."""

    @lazy
    def sentence(self) -> Span:
        """Its sentence, or its cell."""
        if self.cell:
            return min(self.cell.start, self.hit.start), max(self.cell.end, self.hit.end)
        start, end = self.passage.sentence(self.hit.start, self.hit.end)
        return max(start, self.field.start) if self.field else start, end

    @property
    def is_prose(self) -> bool:
        """Whether it is in no cell, not even one of a table whose titles stand in another passage."""
        return not self.cell and "|" not in self.passage.text[slice(*self.sentence)]

    @property
    def label(self) -> frozenset[str]:
        """The roots of its key, if it is a field's value."""
        return self.cell.label.words if self.cell else frozenset()

    @lazy
    def words(self) -> frozenset[str]:
        """The roots of its sentence, and of the keys and short values of its record."""
        return self.passage.recall(_roots, (self.sentence, self.field.row if self.field else None))

    def holds(self, other: "Place") -> bool:
        """Whether another place is in the same sentence or record. A record is one with those that hold it."""
        if other.passage is not self.passage:
            return False
        if self.sentence[0] <= other.hit.start < self.sentence[1]:
            return True
        if not (self.field and other.field and (self.cell or other.cell)):
            return False
        return self.field.row in other.field.row.lineage() or other.field.row in self.field.row.lineage()
