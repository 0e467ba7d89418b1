"""Places of the source, read as sentences."""

from collections.abc import Iterator

from srcaudit.lookup.binding.sentences import Sentence, Word
from srcaudit.lookup.binding.side import Side
from srcaudit.mentions.grammar import scan_digits
from srcaudit.mentions.identifiers import find_named
from srcaudit.mentions.items import Item
from srcaudit.sources.document.passage import Passage
from srcaudit.sources.document.place import Place, spoken
from srcaudit.sources.document.records.rows import Cell, Row
from srcaudit.sources.document.records.table import Table
from srcaudit.text.fold import lowered
from srcaudit.text.sentences import Span, sentence_around

_MOST_SENTENCES = 30


def sentences_with(passage: Passage, needle: str, within: Span | None = None) -> Iterator[Span]:
    """The first few sentences that hold a string."""
    at, end = within or (0, len(passage.lower))
    for _ in range(_MOST_SENTENCES):
        if (at := passage.lower.find(needle, at, end)) < 0:
            return
        span = sentence_around(passage.text, at + (needle[0] == " "), at + len(needle))
        yield span
        at = max(span[1], at + 1)


def sentence_at(passage: Passage, span: Span) -> Sentence:
    """The words of a range of the source, read once."""
    sentence: Sentence | None = passage.views.get(span)
    if sentence is None:
        start, end = span
        named = find_named(passage.text[start:end], passage.lower[start:end])
        items = passage.items_in(start, end)
        items[:0] = [Item(item.kind, item.start + start, item.end + start, item.value) for item in named]
        items.sort(key=lambda item: (item.start, -item.end))
        sentence = passage.views[span] = Sentence(passage.text, passage.lower, start, end, items)
    return sentence


def cell_sentence(passage: Passage, cell: Cell) -> tuple[Sentence, int]:
    """A cell's key and value as words, read once, and where the value starts in them."""
    if cell not in passage.views:
        key = spoken(f"{cell.outer} {cell.key}").lower().removesuffix(".") + " "
        # The end of `tracking_no` denies nothing.
        key = key.removesuffix("no ") + "number " if key.endswith(" no ") else key
        text = key + passage.text[cell.start : cell.end]
        lower = lowered(text)
        items = scan_digits(text, lower, len(key), len(text), source=True)
        passage.views[cell] = Sentence(text, lower, 0, len(text), items), len(key)
    read: tuple[Sentence, int] = passage.views[cell]
    return read


def field_values(table: Table, row: Row) -> list[Word]:
    """The values and codes in the short cells of a row."""
    lower = table.passage.lower
    written = ((lower[item.start : item.end], item) for cell in row.cells for item in table.items(cell))
    return [Word(text, text, "value", item.start, item.end, item) for text, item in written]


def side_of(place: Place) -> tuple[Side, int]:
    """A place as a sentence, with the index of the hit's last word. A cell reads as its key and then its value."""
    return place.passage.recall(_side, place)


def _side(passage: Passage, place: Place) -> tuple[Side, int]:
    hit, cell = place.hit, place.cell
    if cell:
        sentence, value = cell_sentence(passage, cell)
        start, end = (0, value) if place.is_key else (hit.start - cell.start + value, hit.end - cell.start + value)
    else:
        sentence, start, end = sentence_at(passage, place.sentence), hit.start, hit.end
    if not sentence.words:
        # A hit of symbols alone has no word, so one stands in for it.
        sentence = Sentence("x", "x", 0, 1, ())
    first, last = sentence.index(start), sentence.index(end - 1)
    whole = cell and len(sentence.values) < 3
    zone = range(len(sentence.words)) if whole else range(sentence.zone(first).start, sentence.zone(last).stop)
    return Side(sentence, first, zone, cell is not None), last
