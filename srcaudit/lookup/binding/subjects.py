"""Which rows of the source a sentence is about."""

from collections import defaultdict
from collections.abc import Iterator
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
    index, words = table.names, sentence.words
    tokens = [
        (token, at) for at, word in enumerate(words) for token in name_words(sentence.lower[word.start : word.end])
    ]
    flat = [token for token, _ in tokens]
    whole, parts = [], []
    for position, (token, at) in enumerate(tokens):
        if not (names := index.get(token)):
            continue
        run = _capitalised_run(sentence, at) if partial and len(names) <= _MOST_NAMESAKES else range(0)
        said = {token for token, n in tokens if n in run} if run and run.start == at else None
        for name in names:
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
    return all(naming[:2] == namings[0][:2] or naming.name.rows == namings[0].name.rows for naming in namings)


class Subjects:
    """Finds the rows that the statements of one output name."""

    def __init__(self, table: Table, *, whole: bool) -> None:
        """Unless the table is the `whole` source, part of a name may belong to a row that is not here."""
        self._table, self._whole = table, whole
        self._namings: dict[Sentence, list[Naming]] = {}

    def namings(self, sentence: Sentence) -> list[Naming]:
        """The names of rows in a sentence."""
        if sentence not in self._namings:
            self._namings[sentence] = _namings(sentence, self._table, partial=self._whole)
        return self._namings[sentence]

    def _has_stranger(self, sentence: Sentence, within: range) -> bool:
        """Whether some words name a subject that the source has no row for. After a preposition, a name is none."""
        known = {at for naming in self.namings(sentence) for at in range(naming.first, naming.last + 1)}
        labels, senses = self._table.label_words, vocabulary().senses
        for at in within:
            word = sentence.words[at]
            if (
                word.sort in ("name", "code")
                and at not in known
                and word.root not in labels
                and word.text not in senses
            ):
                beside = at + 1 in known and sentence.words[at + 1].start - word.end <= 1
                if not beside and at - 1 not in known and sentence.preposition(at) in ("", "by"):
                    return True
        return False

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
        personal = any(word.text in vocabulary().personal for word in sentence.words[: statement.first])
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

    def of(self, statement: Statement) -> dict[object, Subject]:
        """The subject among each group of rows in which the statement has one."""
        governing: dict[object, dict[str, list[Row]]] = defaultdict(dict)
        possible: dict[object, dict[str, list[Row]]] = defaultdict(dict)
        found: dict[object, Subject] = {}
        for sentence, within, pointed in self._scopes(statement):
            own = sentence is statement.sentence and statement.first in within
            columns: dict[tuple[object, str], list[Naming]] = defaultdict(list)
            for naming in self.namings(sentence):
                # A name further on, as in `it had 22, fewer than Leeds`, is not what a pronoun stands for.
                if own and statement.refers_back and naming.first >= sentence.zone(statement.first).stop:
                    continue
                if naming.first in within and not (
                    own and naming.first <= statement.last and statement.first <= naming.last
                ):
                    # A row's own names compete with each other, whichever columns they come from.
                    group, key = naming.name.column
                    columns[group, key if len(naming.name.rows) > 1 else "="].append(naming)
            settled = {group for group, subject in found.items() if len(subject.possible) == 1 or subject.row}
            for (group, key), namings in columns.items():
                if group not in settled and key not in possible[group]:
                    possible[group][key] = _rows(namings)
                    single = _agree(namings)
                    if chosen := self._governing(statement, namings) if own else namings if single else []:
                        governing[group][key] = _rows(chosen)
            for group in {group for group, _ in columns} - settled:
                rows = _narrowed(list(governing[group].values())) if governing[group] else []
                every = _narrowed(list(possible[group].values()))
                sure = own and len(rows) == 1 and self._leads_into(statement, rows[0])
                found[group] = Subject(rows[0] if len(rows) == 1 else None, rows if sure else every, pointed)
        return found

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
