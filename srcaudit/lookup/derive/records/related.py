"""The few records that a sentence draws on: those that it names, and those that these refer to."""

from collections.abc import Iterator

from srcaudit.lookup.binding.sentences import Sentence
from srcaudit.lookup.derive.records.figure import Figure
from srcaudit.sources.document.records.rows import Row
from srcaudit.sources.document.records.table import SHORT_VALUE, Table, name_words

_FEW_ROWS = 12
_MOST_RECORDS = 24


def _with_id(table: Table, written: str, *, ending: bool = False) -> list[Row]:
    """The one row whose first cell is an id; or with `ending`, ends in it, as `MSA-17 §9.2` does in `§9.2`."""
    words = name_words(written)
    if not words or not any(map(str.isdigit, written)):
        return []
    names = min((table.names.get(word, []) for word in words), key=len)
    alike = (name for name in names if (name.words[-len(words) :] if ending else name.words) == words)
    rows = {row for name in alike for row in name.rows if name.column[1] == row.cells[0].key}
    return list(rows) if len(rows) == 1 else []


def records_named(figure: Figure, sentence: Sentence) -> list[Row]:
    """The rows that a sentence names, each by a name of its own."""
    names = [naming.name for naming in figure.subjects.namings(sentence)]
    rows = [name.rows[0] for name in names if len(name.rows) == 1 and not name.column[1].startswith("^")]
    codes = (word.text for word in sentence.words if word.sort == "code")
    return rows + [row for code in codes for row in _with_id(figure.table, code, ending=True)]


def _with_references(table: Table, rows: list[Row]) -> list[Row]:
    """Some rows, and those whose ids stand in them or in their lists."""
    own = dict.fromkeys(rows[:_MOST_RECORDS])
    inner = [row for row in table.rows if row.parent in own][: _MOST_RECORDS * _FEW_ROWS]
    cells = (cell for row in (*own, *inner) for cell in row.cells if cell.end - cell.start <= SHORT_VALUE)
    held = (table.passage.lower[cell.start : cell.end] for cell in cells)
    return list(own | dict.fromkeys(row for value in held for row in _with_id(table, value)))[:_MOST_RECORDS]


def related_rows(figure: Figure) -> Iterator[list[Row]]:
    """The records of a figure's sentence and its heading; then those of the sentences before it too."""
    statement, table = figure.statement, figure.table
    rows = [group[0] for group in table.groups.values() if len(group) == 1 and len(table.rows) <= _FEW_ROWS]
    for sentences in ([statement.sentence, *statement.headings], statement.statements.before(statement.sentence)):
        named = [row for sentence in sentences for row in records_named(figure, sentence)]
        rows = list(dict.fromkeys(rows + named))
        if rows and (named or statement.sentence in sentences):
            yield _with_references(table, rows)
