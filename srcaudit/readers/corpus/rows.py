"""The rows of a corpus's tables and JSON Lines as documents."""

import itertools
from collections.abc import Iterator
from typing import Any

from srcaudit.model.records import Document
from srcaudit.readers.corpus.conventions import Conventions
from srcaudit.readers.formats.headers import Line, column_names, split_header
from srcaudit.readers.records import read_id

_SAMPLE_ROWS = 1000
_LONGEST_NAME = 500
"""A longer cell is text of its own, and too costly to repeat in every row."""
_COUNTER_DIGITS = 3


def row_document(value: Any, name: str, place: str, keys: tuple[str, ...] = ("id", "_id")) -> Document:
    """A row goes by its id. The small number that merely counts off texts is left out, so that it vouches for nothing.

    So is a numeric `_id` of a text: it is a search engine's key, and a large collection holds nearly every number.
    """
    key = next((key for key in keys if read_id(value.get(key))), None) if isinstance(value, dict) else None
    if key is None:
        return Document(id=name, content=value, place=place)
    own = read_id(value[key])
    is_counter = own.isdigit() and "text" in value and (key == "_id" or len(own) <= _COUNTER_DIGITS)
    return Document(id=own, content={k: v for k, v in value.items() if k != key} if is_counter else value)


def table_row(row: dict[str, Any], name: str, place: str) -> Document:
    """In a table of texts a row goes by its id. Any other row goes by its file and number."""
    return row_document(row, name, place, ("_id", "id") if "text" in row else ())


def grid_documents(lines: Iterator[Line], name: str, sheet: str = "") -> Iterator[Document]:
    """A document for each row, and for each line of the title."""
    title, header, units, body = split_header(lines)
    for number, cells in title:
        yield Document(id=name, content=" | ".join(filter(None, cells)), place=f"{sheet}row {number}")
    if units:
        pairs = itertools.zip_longest(header, (unit.strip(" ()[]") for unit in units[1]), fillvalue="")
        header = [f"{column} ({unit})" if unit else column for column, unit in pairs]
    first = list(itertools.islice(body, _SAMPLE_ROWS))
    if header and (not first or any(len(column) > _LONGEST_NAME for column in header)):
        yield Document(id=name, content=" | ".join(header), place=f"{sheet}header")
    header = [column if len(column) <= _LONGEST_NAME else "" for column in header]
    names = column_names(header)
    conventions = Conventions(names, [cells for _, cells in first])
    for number, cells in itertools.chain(first, body):
        if len(cells) > len(names):
            names = column_names([*header, *[""] * (len(cells) - len(header))])
        row = dict(itertools.zip_longest(names, conventions.spell_out(cells), fillvalue=""))
        yield table_row(row, name, f"{sheet}row {number}")
