"""The facts that a figure may be worked out from, ranked by the words that they share with its statement."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from srcaudit.document.document import Document
from srcaudit.document.facts import Fact, facts_of, year_of
from srcaudit.document.labels import label_word, spoken
from srcaudit.document.rows import Row
from srcaudit.document.statements import Statement, is_counted
from srcaudit.rules.binding import MOST_ROWS, is_money
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.operations import Operation, is_operation, operations_in
from srcaudit.rules.subjects import Subjects
from srcaudit.runtime.frozen import named_tuple
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Span
from srcaudit.text.words import STOP_WORDS, tokens
from srcaudit.values.items import Item, is_year, moment
from srcaudit.values.units import CURRENCIES, PER, SCALES, compatible, convert, measure_of

_CLAUSE, _SENTENCE, _HEADING, _QUESTION, _ASIDE = 1.0, 0.6, 0.4, 0.9, 0.25
"""What a word counts for, by where it stands. The question counts in full only for the figure that answers it."""
_FEW_FIGURES, _FEW_BLOCKS = 5, 3
_MOST_FACTS = 48
_CITED, _PRICED = 0.6, 0.6
_FEW_FACTS = 6
"""Among so few, an operand need share no word with the statement."""
_FEW_MEASURES = 12
_OWN_REACH = 1500
_IN_LINE = 3.0
"""What it counts for that a cell of the output's own table stands in the figure's row or column."""
_KNOWN = ("present", "derived", "echoed")
_YEAR = pattern(r"(?:fy)?(?:19|20)\d\d")
_AMOUNT = pattern(r"\d+(?:[.,]\d+)+(?![\d%])|[$€£]\d+")
_ALSO_LABELS = ("total", "net")


class Operand(NamedTuple):
    """A fact, and how well a statement names it."""

    fact: Fact
    value: float
    unit: str | None
    amount: float | None
    """Its value in the figure's unit, if it can be. A bare cell may be a percent or an amount of anything."""
    is_amount: bool
    """Whether it is a number that is no year, rank or serial number."""
    gains: dict[str, float]
    """The statement's words that it accounts for, each with its weight."""
    bias: float
    """What else speaks for it, such as standing in the same sentence, or against it."""
    score: float
    """Its rank by itself."""
    own: bool
    """Whether the output itself gives it."""

    @property
    def named(self) -> bool:
        """Whether the statement gives it, or has a word for it besides its year."""
        return self.own or not all(map(str.isdigit, self.gains))


class _Index(NamedTuple):
    facts: list[Fact]
    by_word: dict[str, list[list[int]]]
    """The numbers of the facts under each subject that has a word, and twice those under each such label."""
    by_group: dict[object, list[Fact]]


def _index(document: Document, bare: bool) -> _Index:
    facts, by_word, by_group = index = _Index(facts_of(document, bare=bare), defaultdict(list), defaultdict(list))
    holders = defaultdict[frozenset[str], list[int]](list)
    for number, fact in enumerate(facts):
        holders[fact.label] += number, number
        holders[fact.subject].append(number)
        for group in {fact.series, fact.record, measure_of(fact.unit)}:
            by_group[group].append(fact)
    for words, numbers in holders.items():
        for word in words:
            by_word[word].append(numbers)
    return index


def _is_brief_answer(context: Context) -> bool:
    figures = [f for f in context.values if f.item.kind == "number" and not is_year(f.item)]
    return bool(context.question.text) and len(figures) <= _FEW_FIGURES and len(context.output.blocks) <= _FEW_BLOCKS


def _own_fact(lookup: Lookup, _: Context) -> Fact:
    """A figure of the output as a fact."""
    statement = lookup.query.statement
    label = frozenset(statement.words(*statement.titles).union(statement.lead, statement.noun))
    column = statement.position[::2] if statement.position else 0
    year = next((int(word[-4:]) for word in sorted(label) if _YEAR.fullmatch(word)), 0)
    return Fact(statement.document, lookup.item, label, frozenset(), statement.sentence, column, year)


@memo
def _naming_word(token: str) -> str:
    """The root by which a token may name an operand; nothing if it cannot."""
    if token in STOP_WORDS or token in SCALES or (is_operation(token) and token not in _ALSO_LABELS):
        return ""
    return label_word(token.removeprefix("fy") or token)


def _codes(document: Document, sentence: Span) -> dict[str, set[str]]:
    """A sentence's codes, by the letters that they begin with."""
    found = defaultdict(set)
    for item in document.items_in(*sentence):
        if item.kind == "identifier":
            code = document.lower[item.start : item.end]
            found[tokens(code)[0] if tokens(code) else ""].add(code)
    return found


def _order(operand: Operand) -> tuple[float, float, str, int]:
    """The best first. Ties fall by content, so that the order of rows and keys decides as little as may be."""
    return -round(operand.score, 6), -abs(operand.value), operand.fact.written, operand.fact.item.start


class Operands:
    """The operands for one figure of an output."""

    def __init__(self, lookup: Lookup, measure: Item, context: Context) -> None:
        """`measure` is the figure with its other parts, such as the hours before some minutes."""
        self._lookup, self._measure, self._context = lookup, measure, context
        self.statement: Statement = lookup.query.statement
        self._unit = measure.unit
        self._is_price = self._unit in CURRENCIES
        self._groups: dict[object, list[Operand]] = {}

    @lazy
    def _documents(self) -> list[Document]:
        return [*self._context.data.documents, *(echo.whole for echo in self._context.echoes)]

    @lazy
    def _indexes(self) -> list[_Index]:
        # Among bare cells, some always differ by `five days`.
        bare = not (self._unit and self._measure.no_alarm)
        return [document.recall(_index, bare) for document in self._documents]

    @property
    def answers_question(self) -> bool:
        """Whether the output has hardly a figure but this one, so that the question says what it is."""
        return self._context.view(_is_brief_answer)

    @lazy
    def weights(self) -> dict[str, float]:
        """The words that may name an operand."""
        statement, question, item = self.statement, self._context.question, self._lookup.item
        lower = statement.document.lower
        weighted: list[tuple[float, str]] = [
            (_QUESTION if self.answers_question else _ASIDE, question.lower),
            *((_HEADING, lower[slice(*span)]) for span in statement.above[:2]),
            (_SENTENCE, f"{lower[statement.sentence[0] : item.start]} {lower[item.end : statement.sentence[1]]}"),
            (_CLAUSE, f"{lower[statement.clause[0] : item.start]} {lower[item.end : statement.clause[1]]}"),
            *((_CLAUSE, lower[slice(*span)]) for span in statement.titles),
        ]
        found: dict[str, float] = {}
        for weight, text in sorted(weighted):
            for token in tokens(_AMOUNT.sub(" ", text)):
                if word := _naming_word(token):
                    found[word] = weight / (1 + (token == "total"))
        return found

    @lazy
    def _words(self) -> frozenset[str]:
        return frozenset(self.weights)

    @lazy
    def said(self) -> set[str]:
        """Those of its own clause, without the numbers."""
        return {word for word, weight in self.weights.items() if weight == _CLAUSE and not word.isdigit()}

    @lazy
    def years(self) -> set[int]:
        """The years that it names."""
        named = {int(word): weight for word, weight in self.weights.items() if _YEAR.fullmatch(word)}
        return {year for year, weight in named.items() if weight > _ASIDE or weight == max(named.values())}

    @lazy
    def _cited(self) -> set[Row]:
        """The rows that the output names anywhere. They are what it is about."""
        subjects = self._context.view(Subjects)
        return subjects.named_anywhere if subjects.tables else set()

    @lazy
    def _counts_things(self) -> bool:
        """Whether the figure is a bare count, and so no amount of money: `4 chairs`."""
        bare = self._measure.kind == "number" and not (self._unit or is_year(self._measure))
        return bare and is_counted(self._context.output.lower, self._measure)

    def _in_unit(self, fact: Fact) -> float | None:
        unit, value = self._unit, fact.value
        if unit == fact.unit:
            return value
        if unit == "%" or fact.unit == "%":
            return value / 100 if not fact.unit and fact.tabled and abs(value) < 100 else None
        if not fact.unit:
            return None if fact.counts_things or self._measure.no_alarm else value
        if fact.unit in CURRENCIES and self._counts_things:
            return None
        if compatible(unit, fact.unit):
            return value
        converted = convert(Decimal(repr(value)), fact.unit, unit)
        return None if converted is None else float(converted)

    def operand(self, fact: Fact, bias: float = 0.0, *, own: bool = False) -> Operand:
        """A fact, weighed."""
        weights, loose, gains = self.weights, not fact.tabled, {}
        subject, label = fact.subject & self._words, fact.label & self._words
        for word in subject:
            gains[word] = weights[word] * (0.4 if loose else 0.9)
        for word in label:
            gains[word] = weights[word]
        unsaid = len(fact.label) - len(label)
        if subject and not loose and len(fact.subject) <= 8:
            unsaid += len(fact.subject) - len(subject)
        bias += _PRICED * (self._is_price and fact.cell is not None and is_money(fact.cell.label))
        bias += _CITED * (fact.cell is not None and fact.record in self._cited)
        bias -= (unsaid if unsaid < 5 else 5) * (0.1 if loose else 0.15)
        if fact.year and self.years:
            if fact.year in self.years:
                gains[str(fact.year)] = weights[str(fact.year)]
            else:
                bias -= 0.2 if min(self.years) - 1 <= fact.year <= max(self.years) else 0.8
        score, amount = round(sum(gains.values()) + bias, 9), self._in_unit(fact)
        return named_tuple(Operand, (fact, fact.value, fact.unit, amount, fact.is_amount, gains, bias, score, own))

    def _is_of_another(self, fact: Fact) -> bool:
        """Whether the statement names other rows of a fact's table, or other codes than its sentence has."""
        if fact.cell:
            named = self._named_rows.get(fact.cell.row.table)
            return bool(named) and fact.cell.row not in named and not fact.year and "total" not in fact.subject  # type: ignore[operator]
        if not self._codes:
            return False
        theirs = fact.document.recall(_codes, fact.document.sentence(fact.item.start, fact.item.end))
        return any(theirs[family].isdisjoint(self._codes[family]) for family in theirs.keys() & self._codes.keys())

    @lazy
    def _codes(self) -> dict[str, set[str]]:
        return self.statement.document.recall(_codes, self.statement.sentence)

    @lazy
    def _named_rows(self) -> dict[object, set[object]]:
        """For each table, the rows that the sentence names by a proper name or a code, and those that they point to."""
        subjects, found = self._context.view(Subjects), defaultdict[object, set[object]](set)
        text = self.statement.document.text
        for naming in subjects.within(self.statement.document, self.statement.sentence) if subjects.tables else ():
            if naming.strong and not text[naming.start : naming.end].islower() and not text[naming.start].isdigit():
                for row in subjects.with_linked(naming.rows):
                    found[row.table].add(row)
        return found

    def own(self, other: Lookup) -> Operand:
        """Another figure of the output. The nearer it stands, the likelier it is meant."""
        statement, theirs = self.statement, other.query.statement
        place, here, gap = theirs.position, statement.position, abs(other.item.start - statement.item.start)
        in_line = place and here and place[0] == here[0] and (place[1] == here[1] or place[2] == here[2])
        nearness = _IN_LINE if in_line else 1.5 if theirs.sentence == statement.sentence else 1.2 - gap / _OWN_REACH
        return self.operand(self._context.about(_own_fact, other), nearness, own=True)

    def _own(self) -> Iterator[Operand]:
        """Those of the output's figures that are known to be right."""
        item = self._measure
        for other in self._context.values_in((item.start - _OWN_REACH, item.end + _OWN_REACH // 2)):
            wordy = other.tentative or (other.item.no_alarm and not other.is_evidence)
            # The two ends of a range are not worked out from each other.
            adjoins = item.start - 1 <= other.item.start <= item.end + 1 or other.item.end == item.start - 1
            if other.status in _KNOWN and not (adjoins or other.alarm or wordy):
                yield self.own(other)

    def _likely(self, index: _Index) -> Iterable[int]:
        """The facts that share a word with the statement; of very many, those that share the most."""
        shared: dict[int, float] = defaultdict(float)
        for word, weight in self.weights.items():
            for number in chain.from_iterable(index.by_word.get(word, ())):
                shared[number] += weight
        least = sorted(shared.values())[-_MOST_FACTS] if len(shared) > _MOST_FACTS else 0
        return [number for number, weight in shared.items() if weight >= least - 1e-9]

    @lazy
    def ranked(self) -> list[Operand]:
        """Those that the statement names, or all of a very few. The best come first."""
        few = self.available <= _FEW_FACTS
        found = list(self._own())
        # A fee or a deadline often follows from a record that the output named earlier, and its sentence does not.
        follows = (self._is_price or self._measure.kind == "date") and len(self._cited) <= MOST_ROWS
        groups: list[object] = list(self._cited) if follows else []
        # The unit of a length or a weight names the source's lengths or weights.
        measure = measure_of(self._unit)
        if measure and sum(len(index.by_group.get(measure, ())) for index in self._indexes) < _FEW_MEASURES:
            groups.append(measure)
        for index in self._indexes:
            numbers = self._likely(index)
            facts = index.facts if few else [index.facts[number] for number in sorted(numbers)]
            about = {id(fact): fact for key in groups for fact in index.by_group.get(key, ())}
            facts = [*(fact for fact in facts if id(fact) not in about), *about.values()]
            found += [self.operand(fact) for fact in facts if not self._is_of_another(fact)]
        if few and sum(bool(operand.gains) and operand.is_amount and not operand.own for operand in found) > 1:
            needed = {operand.unit.partition(PER)[2] for operand in found if operand.gains and operand.unit}
            found = [o for o in found if o.gains or o.own or not o.is_amount or o.fact.tabled or o.unit in needed]
        return sorted(found, key=_order)

    @lazy
    def moments(self) -> list[Operand]:
        """Those that are dates, years or times, each once."""
        found: dict[object, Operand] = {}
        for operand in self.ranked:
            if when := moment(operand.fact.item) or year_of(operand.fact.item):
                found.setdefault(when, operand)
        return list(found.values())

    @property
    def available(self) -> int:
        """How many facts there are to choose from."""
        return sum(len(index.facts) for index in self._indexes)

    def occurrences(self, roots: list[str]) -> int:
        """How often the source has any of some roots."""
        return sum(document.lower.count(root.rstrip("i")) for document in self._documents for root in roots)

    def group(self, key: object) -> list[Operand]:
        """All the facts of a series or of a record."""
        if key not in self._groups:
            self._groups[key] = [self.operand(fact) for index in self._indexes for fact in index.by_group.get(key, ())]
        return self._groups[key]

    def facts(self) -> Iterator[Fact]:
        """All those of the source, named or not."""
        sources = self._indexes[: len(self._indexes) - len(self._context.echoes)]
        return (fact for index in sources for fact in index.facts)

    def everything(self) -> Iterator[Operand]:
        """The same, weighed."""
        return map(self.operand, self.facts())


def operations_of(operand: Operand) -> set[Operation]:
    """The operations that a fact's own label or sentence names. A percent is a share by itself."""
    fact = operand.fact
    if fact.tabled:
        said = spoken(fact.cell.title).lower() if fact.cell else " ".join(fact.label)
        named = operations_in(said, (0, len(said)))
    else:
        named = operations_in(fact.document.lower, fact.document.sentence(fact.item.start, fact.item.end))
    return named | {"rate", "share"} if operand.unit == "%" or not fact.tabled else named
