"""Scores and shares, whose two figures are one value: `96-89`, `7 of 14`."""

from collections import defaultdict
from decimal import Decimal
from itertools import pairwise

from srcaudit.lookup.binding.labels import Labels
from srcaudit.mentions.items import ZERO, Item, Quantity
from srcaudit.sources.document.place import spoken
from srcaudit.sources.document.records.rows import Cell, Row, label_word
from srcaudit.text.words import WORD, among

_LABEL_WORDS = 6
_FEWEST_FIGURES = 4
"""With fewer, a row only names its subject, whose figures stand elsewhere."""
_FEW_ROWS = 8


def _shown(item: Item | None) -> Decimal:
    return item.value.shown if item and isinstance(item.value, Quantity) else ZERO


class Pair:
    """One end of a pair, and the cells that could hold both ends."""

    def __init__(self, labels: Labels, partner: int) -> None:
        self._labels, self._partner = labels, partner
        self._other = labels.sentence.words[partner]

    def _twins(self, row: Row) -> list[Cell]:
        """The two cells that the words after the pair label. Their keys differ only in the last word."""
        labels, sentence = self._labels, self._labels.sentence
        after = sentence.words[max(labels.at, self._partner) : sentence.segment(labels.at).stop][:_LABEL_WORDS]
        written = [word for other in after for word in WORD.findall(other.text) if word.isalpha()]
        said, abbreviation = set(map(label_word, written)), "".join(written[:1])
        twins: dict[str, list[Cell]] = defaultdict(list)
        for cell in row.cells:
            words = WORD.findall(spoken(cell.key).lower())[:-1]
            initials = len(words) > 1 and "".join(word[0] for word in words) == abbreviation
            if (initials or any(among(label_word(word), said) for word in words)) and labels.scalar(cell):
                twins[" ".join(words)].append(cell)
        pairs = [cells for cells in twins.values() if len(cells) == 2]
        return pairs[0] if len(pairs) == 1 else []

    def own_cell(self, row: Row) -> Cell | None:
        """The cell for this end of a labelled share. The smaller figure comes first, unless the output has both."""
        labels = self._labels
        if not (twins := sorted(self._twins(row), key=lambda cell: _shown(labels.scalar(cell)))):
            return None
        own, other = twins[::-1] if self._partner < labels.at else twins
        return other if labels.may_hold(other) and labels.holds(own, self._other) else own

    def is_foreign(self, rows: list[Row]) -> bool:
        """Whether this end of a score is at fault: the rows that the sentence names cannot give the pair."""
        labels, words, first = self._labels, self._labels.sentence.words, min(self._partner, self._labels.at)
        groups = labels.table.groups
        if not rows or labels.unit or labels.sentence.lower[words[first].end] != "-":
            return False
        # A score between two rows may name only one of them. One in brackets is that row's own.
        if not first or words[first - 1].text != "(":
            rows = list(
                dict.fromkeys(
                    other for row in rows for other in (groups[row.group] if len(groups[row.group]) == 2 else [row])
                )
            )
        cells = [cell for row in rows for cell in row.cells if labels.scalar(cell)]
        if len(cells) < _FEWEST_FIGURES * len(rows):
            return False
        ours, theirs = list(filter(labels.may_hold, cells)), [c for c in cells if labels.holds(c, self._other)]
        if any(a.row is b.row or a.key == b.key for a in ours for b in theirs) or (ours and not theirs):
            return False
        named = {row.group for row in rows}
        others = (row for group, few in groups.items() if group not in named and len(few) <= _FEW_ROWS for row in few)
        return not any(map(self._has_both, others)) and not self._adds_up(cells)

    def _has_both(self, row: Row) -> bool:
        labels = self._labels
        return any(map(labels.may_hold, row.cells)) and any(labels.holds(cell, self._other) for cell in row.cells)

    def _adds_up(self, cells: list[Cell]) -> bool:
        """Whether each end is the sum of the same two neighbouring columns, as a half is of two quarters."""
        scalar = self._labels.scalar
        sums = [(a.key, _shown(scalar(a)) + _shown(scalar(b))) for a, b in pairwise(cells) if a.row is b.row]
        one, other = (
            {key for key, total in sums if total == _shown(w.item)} for w in (self._labels.statement.word, self._other)
        )
        return not one.isdisjoint(other)
