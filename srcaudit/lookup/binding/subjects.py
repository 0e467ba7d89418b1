"""Which rows of the source a sentence is about."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from srcaudit.lookup.binding.sentences import Sentence
from srcaudit.lookup.binding.statements import Statement
from srcaudit.lookup.binding.vocabulary import vocabulary
from srcaudit.sources.document.records.rows import Row
from srcaudit.sources.document.records.table import Name, Table, name_words

_MOST_NAMESAKES = 200


class Naming(NamedTuple):
    """The words of a sentence, from `first` to `last`, that give a name of some rows."""

    first: int
    last: int
    name: Name


class Subject(NamedTuple):
    """What a statement may be about among the rows of one table."""

    row: Row | None
    """The row that governs it, if one does."""
    possible: list[Row]
    """Every row that it may mean."""
    named: bool
    """The statement itself, its heading or a pronoun points to them. Otherwise they were only spoken of before."""


class _Choice(NamedTuple):
    """The rows that the names from one column may mean, and those of them that govern a statement."""

    group: object
    key: str
    possible: list[Row]
    governing: list[Row]


def _capitalised_run(sentence: Sentence, at: int) -> range:
    words = sentence.words

    def capital(n: int) -> bool:
        return words[n].sort in ("name", "content") and sentence.text[words[n].start].isupper()

    if not capital(at):
        return range(0)
    low = high = at
    while low and capital(low - 1) and words[low].start - words[low - 1].end <= 2:
        low -= 1
    while high + 1 < len(words) and capital(high + 1) and words[high + 1].start - words[high].end <= 2:
        high += 1
    return range(low, high + 1)


def _namings(sentence: Sentence, table: Table, *, partial: bool) -> list[Naming]:
    """Names in full, and with `partial`, runs of capitalised words that are part of a name: `Varga`."""
    index, words, lower = table.names, sentence.words, sentence.lower
    if not index:
        return []
    tokens_of_words = [name_words(lower[word.start : word.end]) for word in words]
    flat = list(chain.from_iterable(tokens_of_words))
    if index.keys().isdisjoint(flat):
        return []
    tokens = [(token, at) for at, own in enumerate(tokens_of_words) for token in own]
    whole, parts = [], []
    for position, (token, at) in enumerate(tokens):
        if not (names := index.get(token)):
            continue
        run = _capitalised_run(sentence, at) if partial and len(names) <= _MOST_NAMESAKES else range(0)
        said = {token for token, n in tokens if n in run} if run and run.start == at else None
        for name in names if len(names) <= _MOST_NAMESAKES else table.names_opening(flat, position):
            if not said and name.words[0] != token:
                continue
            end = position + len(name.words)
            if name.proper and not name.leading and sentence.text[words[at].start].islower():
                continue
            if name.words[0] == token and tuple(flat[position:end]) == name.words:
                inside = (position and tokens[position - 1][1] == at) or (
                    end < len(flat) and tokens[end][1] == tokens[end - 1][1]
                )
                whole += [] if inside and not token.isdigit() else [Naming(at, tokens[end - 1][1], name)]
            elif said and name.proper and said.issubset(name.words):
                parts.append(Naming(run.start, run.stop - 1, name))
    if len(whole) + len(parts) < 2:
        return whole + parts
    # A name means its own row before one that only refers to it, as a `manager` column does.
    own = {(n.first, n.last, n.name.column[0]) for n in whole if n.name.leading}
    whole = [n for n in whole if n.name.leading or (n.first, n.last, n.name.column[0]) not in own]
    found = whole + [p for p in parts if not any(w.first <= p.first and p.last <= w.last for w in whole)]
    return [
        one
        for one in found
        if not any(
            o.first <= one.first and one.last <= o.last and o.last - o.first > one.last - one.first for o in whole
        )
    ]


def _narrowed(selections: list[list[Row]]) -> list[Row]:
    """The rows in all selections. One that would leave none is passed over, so that the most telling name wins."""
    if len(selections) == 1:
        return selections[0]
    rows, *others = sorted(selections, key=len)
    for other in others:
        if len(rows) > 1:
            wanted = set(other)
            rows = [row for row in rows if row in wanted] or rows
    return rows


def _rows(namings: list[Naming]) -> list[Row]:
    return namings[0].name.rows if len(namings) == 1 else list(dict.fromkeys(r for n in namings for r in n.name.rows))


def _agree(namings: list[Naming]) -> bool:
    """Whether some namings are the same words, or all mean the same rows."""
    first, *others = namings
    return not others or all(one[:2] == first[:2] or one.name.rows == first.name.rows for one in others)


def _by_column(namings: Iterable[Naming]) -> dict[tuple[object, str], list[Naming]]:
    """A row's own names compete with each other, whichever columns they come from."""
    columns = defaultdict(list)
    for naming in namings:
        name = naming.name
        columns[name.column if len(name.rows) > 1 else (name.column[0], "=")].append(naming)
    return columns


class Subjects:
    """Finds the rows that the statements of one output name."""

    def __init__(self, table: Table, *, whole: bool) -> None:
        """Unless the table is the `whole` source, part of a name may belong to a row that is not here."""
        self._table, self._whole = table, whole
        self._namings: dict[Sentence, list[Naming]] = {}
        self._strangers: dict[Sentence, list[int]] = {}
        self._choices: dict[tuple[Sentence, range], list[_Choice]] = {}
        self._subjects: dict[Statement, dict[object, Subject]] = {}

    def namings(self, sentence: Sentence) -> list[Naming]:
        """The names of rows in a sentence."""
        if sentence not in self._namings:
            self._namings[sentence] = _namings(sentence, self._table, partial=self._whole)
        return self._namings[sentence]

    def _has_stranger(self, sentence: Sentence, within: range) -> bool:
        """Whether some words name a subject that the source has no row for. After a preposition, a name is none."""
        if sentence not in self._strangers:
            self._strangers[sentence] = list(self._find_strangers(sentence))
        strangers = self._strangers[sentence]
        return bisect_left(strangers, within.start) < bisect_left(strangers, within.stop)

    def _find_strangers(self, sentence: Sentence) -> Iterator[int]:
        known = {at for naming in self.namings(sentence) for at in range(naming.first, naming.last + 1)}
        labels, senses = self._table.label_words, vocabulary().senses
        for at, word in enumerate(sentence.words):
            if word.sort in ("name", "code") and not (at in known or word.root in labels or word.text in senses):
                beside = at + 1 in known and sentence.words[at + 1].start - word.end <= 1
                if not beside and at - 1 not in known and sentence.preposition(at) in ("", "by"):
                    yield at

    def _scopes(self, statement: Statement) -> Iterator[tuple[Sentence, range, bool]]:
        """Where to look for the subject, from the inside out, and whether a row found there is pointed to."""
        sentence = statement.sentence
        clause = sentence.clause(statement.first)
        yield sentence, clause, True
        stranger = self._has_stranger(sentence, range(clause.start, statement.first))
        while clause.start and not stranger:
            clause = sentence.clause(clause.start - 1)
            yield sentence, clause, True
            stranger = self._has_stranger(sentence, clause)
        if stranger:
            return
        for heading in statement.headings:
            yield heading, range(len(heading.words)), True
        personal = not vocabulary().personal.isdisjoint(sentence.texts[: statement.first])
        pointed = personal or (statement.refers_back and all(n.first > statement.last for n in self.namings(sentence)))
        earlier = statement.statements.before(sentence)
        for other in [*earlier, *filter(None, [statement.statements.question])]:
            yield other, range(len(other.words)), pointed or not earlier
            if other.words and self._has_stranger(other, range(min(len(other.words), 3))):
                return
            pointed = pointed and not self.namings(other)

    def _governing(self, statement: Statement, namings: list[Naming]) -> list[Naming]:
        """Of the names from one column, that which a value goes with: `13 for Ines`, or else the nearest before it."""
        if _agree(namings):
            return namings
        sentence, zone = statement.sentence, statement.sentence.zone(statement.first)
        before = [naming for naming in namings if naming.last < statement.first]
        after = [naming for naming in namings if naming.first > statement.last and naming.first in zone]
        if (
            after
            and sentence.preposition(after[0].first) in ("for", "in", "by", "at")
            and not any(n.last in zone and sentence.preposition(n.first) == "" for n in before)
        ):
            nearest = min(after, key=lambda naming: naming.first)
        elif before:
            nearest = max(before, key=lambda naming: naming.last)
            owner = sentence.lower[sentence.words[nearest.last].end - 2 : sentence.words[nearest.last].end] == "'s"
            if (
                owner
                and nearest.last + 2 < statement.first
                and nearest.first > sentence.clause(statement.first).start + 2
            ):
                return []
            if nearest.first and sentence.words[nearest.first - 1].text in (
                "and",
                "or",
                "than",
                "with",
                "to",
                "behind",
            ):
                return []
        else:
            return []
        return [naming for naming in namings if naming[:2] == nearest[:2]]

    def _leads_into(self, statement: Statement, row: Row) -> bool:
        """Whether a row's name runs straight into a value, or into the list that holds it: `held Leeds to 38`."""
        sentence = statement.sentence
        namings = [naming for naming in self.namings(sentence) if naming.last < statement.first]
        last = max(namings, key=lambda naming: naming.last, default=None)
        if not last or row not in last.name.rows or last.last + 2 > statement.first:
            return False
        between = sentence.words[last.last + 1 : statement.first + 1]
        listed = all(word.sort != "break" or word.text == "and" for word in between)
        return between[0].text in ("to", "into") and between[1].sort == "value" and listed

    def _own_choices(self, statement: Statement, within: range) -> list[_Choice]:
        """What the names in a statement's own clause may mean."""
        sentence, first, last = statement.sentence, statement.first, statement.last
        namings = [n for n in self.namings(sentence) if n.first in within and (last < n.first or n.last < first)]
        # A name further on, as in `it had 22, fewer than Leeds`, is not what a pronoun stands for.
        if namings and statement.refers_back:
            namings = [naming for naming in namings if naming.first < sentence.zone(first).stop]
        return [
            _Choice(*column, _rows(same), _rows(self._governing(statement, same)))
            for column, same in _by_column(namings).items()
        ]

    def _other_choices(self, sentence: Sentence, within: range) -> list[_Choice]:
        """What the names in another clause may mean, which is the same for every statement that looks there."""
        if (sentence, within) not in self._choices:
            columns = _by_column(naming for naming in self.namings(sentence) if naming.first in within)
            self._choices[sentence, within] = [
                _Choice(*column, rows := _rows(same), rows if _agree(same) else []) for column, same in columns.items()
            ]
        return self._choices[sentence, within]

    def _find(self, statement: Statement) -> dict[object, Subject]:
        chosen: dict[object, dict[str, _Choice]] = defaultdict(dict)
        found: dict[object, Subject] = {}
        settled = set()
        for sentence, within, pointed in self._scopes(statement) if self._table.names else ():
            if not self.namings(sentence):
                continue
            own = sentence is statement.sentence and statement.first in within
            groups = {}
            for choice in self._own_choices(statement, within) if own else self._other_choices(sentence, within):
                if choice.group not in settled:
                    groups[choice.group] = chosen[choice.group]
                    chosen[choice.group].setdefault(choice.key, choice)
            for group, choices in groups.items():
                governing = [choice.governing for choice in choices.values() if choice.governing]
                rows = _narrowed(governing) if governing else []
                sure = own and len(rows) == 1 and self._leads_into(statement, rows[0])
                possible = rows if sure else _narrowed([choice.possible for choice in choices.values()])
                found[group] = Subject(rows[0] if len(rows) == 1 else None, possible, pointed)
                if len(rows) == 1 or len(possible) == 1:
                    settled.add(group)
            if len(settled) == len(self._table.groups):
                break
        return found

    def of(self, statement: Statement) -> Mapping[object, Subject]:
        """The subject among each group of rows in which the statement has one."""
        if statement not in self._subjects:
            self._subjects[statement] = self._find(statement)
        return self._subjects[statement]

    def is_about_stranger(self, statement: Statement) -> bool:
        """Whether a statement's clause opens with a full name that no row goes by."""
        sentence = statement.sentence
        start = sentence.clause(statement.first).start
        named = [word.sort for word in sentence.words[start : min(start + 2, statement.first)]] == ["name", "name"]
        return named and self._has_stranger(sentence, range(start, start + 2))

    def takes_for_granted(self, statement: Statement, row: Row) -> bool:
        """Whether a row is the only one of its sort, and the statement names no subject that the source lacks."""
        sentence = statement.sentence
        alone = self._whole and len(self._table.groups[row.group]) == 1
        return alone and not self._has_stranger(sentence, range(statement.first))
