"""The numbers and dates of a source, each with what it measures and what it is of. Cells and prose give the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from operator import attrgetter

from srcaudit.document.document import Document
from srcaudit.document.labels import content, spoken
from srcaudit.document.rows import Cell, Row
from srcaudit.document.statements import Statement, is_counted
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import SEPARATOR
from srcaudit.values.items import ONE, Item, Quantity
from srcaudit.values.tags import DOCUMENT_WORDS
from srcaudit.values.units import FRACTIONAL

_GAP_IN_A_LINE = pattern(r"[\s$€£%()|—-]*")
_YEAR = pattern(r"(?<![\d,.$])(?:19|20)\d\d(?![\d,.]\d|\d)")
_BARE_AMOUNT = pattern(r"(?!(?:19|20)\d\d$)-?[\d.,]+(?<!\.\d{4})")
_LABEL_WORDS = tuple(f"{word} " for word in DOCUMENT_WORDS.split("|"))
_LABEL_REACH = 120
_SERIAL = 10
_LARGEST = Decimal("1e50")
_CONSTANTS = ("null", "true", "false")
_NO_WORDS = frozenset[str]()


def as_float(value: Decimal) -> float:
    """Capped, so that no formula overflows."""
    return float(value if value < _LARGEST else _LARGEST)


@dataclass(eq=False)
class Fact:
    """One value, and where it stands."""

    document: Document
    item: Item
    label: frozenset[str] = _NO_WORDS
    """The roots of what it measures."""
    subject: frozenset[str] = _NO_WORDS
    """The roots of what it is of: its row's names, or the rest of its sentence."""
    series: object = 0
    """What it shares with the same measure of other things or times: its column, or its sentence."""
    record: object = 0
    """What it shares with the other measures of the same thing: its row, or its sentence."""
    year: int = 0
    cell: Cell | None = None
    tabled: bool = False
    """Whether it stands in a table, whose header may hold its scale or unit."""
    unit: str | None = field(default=None, init=False)
    """Its own, or else its label's."""
    value: float = field(default=0.0, init=False)
    """A number with its sign, in that unit. A date has the value 0."""

    def __post_init__(self) -> None:
        if isinstance(quantity := self.item.value, Quantity):
            value, self.unit, _ = quantity.readings[0]
            if not self.unit and self.cell and (unit := self.cell.label.unit):
                self.unit, factor = FRACTIONAL.get(unit, (unit, ONE))
                value *= factor if unit != "%" or value >= 1 else ONE
            negative = quantity.sign == "-" or (quantity.sign == "()" and self.tabled)
            self.value = -as_float(value) if negative else as_float(value)

    @lazy
    def is_amount(self) -> bool:
        """Whether it is a number that is no year, rank or serial number."""
        value = self.item.value
        if not isinstance(value, Quantity) or value.year or value.ordinal or (self.cell and "id" in self.label):
            return False
        return bool(self.unit) or len(value.digits) < _SERIAL or not value.digits.isdigit()

    @property
    def counts_things(self) -> bool:
        """Whether a bare number is a count, and so no amount of money or of any unit: `4 chairs`."""
        return self.item.no_alarm or (not self.tabled and is_counted(self.document.lower, self.item))

    @lazy
    def written(self) -> str:
        """As the source has it."""
        return " ".join(self.document.text[self.item.start : self.item.end].split())

    @property
    def described(self) -> str:
        """The same with its cell's label and row."""
        about = [spoken(self.cell.key), self.cell.row.title] if self.cell else []
        about = [words for words in about if words and words != self.written]
        return f"{self.written} ({', '.join(about)})" if about else self.written


def year_of(item: Item) -> int:
    """The year that a value is or has; zero for none."""
    if isinstance(item.value, Quantity):
        return int(item.value.shown) if item.value.year else 0
    return item.day.year


def _year_in(text: str) -> int:
    years = _YEAR.findall(text) if "19" in text or "20" in text else []
    return int(years[-1]) if len(set(years)) == 1 else 0


_year_of_title = memo(_year_in)


@memo
def _name_words(name: str) -> list[str]:
    return content(name.lower())


def _of_row(row: Row, bare: bool) -> list[Fact]:
    document, found = row.document, list[Fact]()
    if not (cells := [cell for cell in row.cells if _may_have_figures(cell, bare) and cell.items]):
        return found
    names = [value if key else spoken(value) for holder in row.lineage() for key, value in holder.names]
    subject, year = _NO_WORDS.union(*map(_name_words, names)), _year_in(" ".join([value for _, value in row.names]))
    for cell in cells:
        label, about, dated = cell.label, subject, _year_of_title(cell.title) or year
        if section := row.sections.get(cell.start, ""):
            about, dated = subject.union(_name_words(section)), dated or _year_in(section)
        for item in cell.items:
            if isinstance(value := item.value, Quantity) and value.year and label in document.records.counting:
                item = Item(item.kind, item.start, item.end, value._replace(year=False))
            if item.kind != "identifier":
                series = row.table, label, section
                found.append(Fact(document, item, label.words, about, series, row, dated, cell, True))
    return found


def _may_have_figures(cell: Cell, bare: bool) -> bool:
    """A name, a link or a constant has none."""
    text = cell.text
    if not (bare or cell.label.unit) and _BARE_AMOUNT.fullmatch(text):
        return False
    return not ((text.replace(" ", "").isalpha() and not text.islower()) or "://" in text or text in _CONSTANTS)


def _lines(document: Document, items: Sequence[Item]) -> Iterator[list[Item]]:
    """The items in runs that have no word between them, as the lines of a flattened table are."""
    line: list[Item] = []
    for item in items:
        gap = document.lower[line[-1].end : item.start] if line else ""
        if line and (gap == "-" or not _GAP_IN_A_LINE.fullmatch(gap) or bool(year_of(item)) != bool(year_of(line[-1]))):
            yield line
            line = []
        line.append(item)
    yield from [line] if line else []


def _line_label(document: Document, start: int, end: int) -> frozenset[str]:
    before = document.lower[max(start, end - _LABEL_REACH) : end].rpartition(SEPARATOR)[2]
    return next((frozenset(said) for line in reversed(before.split("\n")) if (said := content(line))), _NO_WORDS)


def _of_sentence(document: Document, items: list[Item]) -> Iterator[Fact]:
    """As many years as amounts go together in their order: `$4m and $3m in 2024 and 2023`."""
    statements = [Statement(document, item) for item in items]
    sentence = statements[0].sentence
    subject, label = frozenset(statements[0].words(sentence)), _NO_WORDS
    years = [year for item in items if (year := year_of(item))]
    amounts = [item for item in items if item.kind == "number" and not year_of(item)]
    paired = dict(zip(amounts, years, strict=True)) if len(amounts) == len(years) else {}
    for statement in statements:
        item = statement.item
        own = {word for word in statement.lead + statement.trail if not word.isdigit()}
        label = frozenset(own) or label
        year = paired.get(item) or _year_in(document.lower[slice(*statement.clause)])
        yield Fact(document, item, label, subject, (id(document), sentence), (id(document), sentence), year)


def _of_text(document: Document, items: Sequence[Item]) -> Iterator[Fact]:
    """A line of a flattened table is a series under the words before it. Its columns are the last line of years."""
    years: list[int] = []
    prose: list[Item] = []
    table = done = 0
    for line in _lines(document, items):
        if document.extent(line[0].start)[0] > done:
            years, table = [], line[0].start
        if len(line) == 1 and document.lower[line[0].start - 1 : line[0].end + 1].count("\n") != 2:
            prose += line
        elif year_of(line[0]):
            years, table = list(map(year_of, line)), line[0].start
            prose += line
        else:
            label = _line_label(document, done, line[0].start)
            for column, item in enumerate(line):
                year = years[column] if column < len(years) <= len(line) else 0
                series, record = (id(document), line[0].start), (id(document), table, column)
                yield Fact(document, item, label, _NO_WORDS, series, record, year, None, True)
        done = line[-1].end
    for _, together in groupby(prose, lambda item: document.sentence(item.start, item.end)):
        yield from _of_sentence(document, list(together))


def _is_label(document: Document, item: Item) -> bool:
    return document.lower.endswith(_LABEL_WORDS, 0, item.start) and document.lower.startswith(":", item.end)


def _outside_cells(document: Document) -> Iterator[Item]:
    """The items of its prose. Where all is in cells, that spares parsing it a second time."""
    records = document.records
    for item in () if records.is_all_values else document.items:
        if not (cell := records.cell_at(item.start)) or (cell.start <= item.start and cell.is_prose):
            yield item


def _read(document: Document, bare: bool) -> list[Fact]:
    found = [fact for row in document.records.rows for fact in _of_row(row, bare)]
    free: list[Item] = []
    for item in sorted(_outside_cells(document), key=attrgetter("start", "end")):
        # `412 409` may be read as one number too, but in a run of figures it is two.
        if item.kind != "identifier" and not (free and item.start < free[-1].end) and not _is_label(document, item):
            free.append(item)
    return found + list(_of_text(document, free))


def facts_of(document: Document, *, bare: bool = True) -> list[Fact]:
    """Every number and date of a document. Without `bare`, the cells that are an amount with no unit are left out."""
    return document.recall(_read, bare)
