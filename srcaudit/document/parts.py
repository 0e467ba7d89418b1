"""Any source as a flat list of texts, each knowing where it came from."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from srcaudit.document.embedded import find_csv, find_json
from srcaudit.runtime.frozen import named_tuple
from srcaudit.runtime.patterns import pattern


class Part(NamedTuple):
    """One text of a document: a JSON value, a table's cell, or a run of prose."""

    doc: str
    path: str | None
    """The JSON path, page or row within the document."""
    key: str
    """The name of its field or column."""
    text: str
    offset: int = 0
    """Where the text starts within its value."""


UNNAMED = "source"
"""The document id of a source that is one string or one JSON value."""

UNTITLED = "#"
"""The key of a CSV column that has no title."""
TEXT_KEYS = ("text", "page_content", "content")
_MANY_VALUES, _LONG_TEXT = 12, 300
_ID_KEYS = ("id", "_id")
_CONSTANTS = {None: "null", True: "true", False: "false"}
_ONLY_WRAPPING = pattern(r"(?:[\s,\[\]]|```\w{0,10})*")


def is_csv_cell(part: Part) -> bool:
    """Whether a part is a cell of a CSV text, whose path does not name its column as a JSON value's does."""
    return bool(part.key and part.offset) and part.key not in (part.path or "")


def _walk(value: Any, doc: str, path: str, key: str, parts: list[Part]) -> None:
    if isinstance(value, dict):
        prefix = f"{path}." if path else ""
        if key:
            parts.append(named_tuple(Part, (doc, path, key, "", 0)))
        for name, item in value.items():
            kind = type(item)
            if kind is int or kind is float or (kind is str and not ("{" in item or "[" in item or "\n" in item)):
                parts.append(named_tuple(Part, (doc, f"{prefix}{name}", f"{name!s}", f"{item}", 0)))
            elif item is None or kind is bool:
                parts.append(named_tuple(Part, (doc, f"{prefix}{name}", f"{name!s}", _CONSTANTS[item], 0)))
            else:
                _walk(item, doc, f"{prefix}{name}", str(name), parts)
    elif isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            _walk(item, doc, f"{path}[{index}]", key, parts)
        if key and not value:
            parts.append(Part(doc, path, key, ""))
    elif isinstance(value, str):
        _read_text(Part(doc, path or None, key, value), parts)
    elif value is None or isinstance(value, bool):
        parts.append(Part(doc, path or None, key, _CONSTANTS[value]))
    elif isinstance(value, Mapping):
        _walk(dict(value), doc, path, key, parts)
    else:
        parts.append(Part(doc, path or None, key, str(value)))


def _between(whole: Part, start: int, end: int) -> list[Part]:
    """The text beside some data, unless it only wraps that."""
    if end - start == len(whole.text):
        return [whole]
    if _ONLY_WRAPPING.fullmatch(whole.text, start, end):
        return []
    return [whole._replace(text=whole.text[start:end], offset=whole.offset + start)]


def _with_csv(whole: Part) -> Iterator[Part]:
    """A text with a part for each cell of its CSV tables. A header's cells have no key."""
    done = 0
    for start, end, (header, *rows) in find_csv(whole.text):
        yield from _between(whole, done, start)
        yield from (Part(whole.doc, whole.path, "", name, whole.offset + at) for name, at in header)
        for row in rows:
            for (name, _), (cell, at) in zip(header, row, strict=True):
                yield Part(whole.doc, whole.path, name or UNTITLED, cell, whole.offset + at)
        done = end
    yield from _between(whole, done, len(whole.text))


def _read_text(whole: Part, parts: list[Part]) -> None:
    """Add a text, with the data in it read as data. Several values are the items of one list."""
    found, done = find_json(whole.text), 0
    if not found and "\n" not in whole.text:
        parts.append(whole)
        return
    for number, (start, end, value) in enumerate(found):
        parts += [part for prose in _between(whole, done, start) for part in _with_csv(prose)]
        _walk(value, whole.doc, (whole.path or "") + f"[{number}]" * (len(found) > 1), whole.key, parts)
        done = end
    parts += [part for prose in _between(whole, done, len(whole.text)) for part in _with_csv(prose)]


def with_data_read(stored: list[Part]) -> list[Part]:
    """The parts that an earlier release made of a document, with the data that it left in their texts."""
    parts: list[Part] = []
    for part in stored:
        _read_text(part, parts)
    return parts


def document_parts(doc: str, content: Any, place: str | None = None) -> list[Part]:
    """One document's texts."""
    parts: list[Part] = []
    _walk(content, doc, "", "", parts)
    return [part._replace(path=f"{place}, {part.path}" if part.path else place) for part in parts] if place else parts


def source_parts(source: Any, first: int = 1) -> tuple[list[Part], list[str]]:
    """A record's source, and the ids of its documents if it is a list of them. An unnamed one goes by its position."""
    if not isinstance(source, list | tuple):
        return document_parts(UNNAMED, source), []
    parts, ids = [], []
    for position, item in enumerate(source, first):
        doc = str(position)
        if isinstance(item, Mapping):
            name = item.get("id", item.get("_id"))
            doc = doc if name is None else str(name)
            body = next((key for key in TEXT_KEYS if isinstance(item.get(key), str)), None)
            if body:
                parts += document_parts(doc, item[body])
                item = {k: v for k, v in item.items() if k != body and not (k in _ID_KEYS and doc.isdigit())}
        parts += document_parts(doc, item) if item is not None else []
        ids.append(doc)
    return parts, ids


def _is_whole_document(parts: list[Part]) -> bool:
    large = len(parts) >= _MANY_VALUES or sum(len(part.text) for part in parts) >= _LONG_TEXT
    return large and not all(part.key and part.path == part.key for part in parts)


def without_repeats(parts: list[Part]) -> list[Part]:
    """Less the documents that only repeat an earlier one, but for their ids. Rows and short texts may each count."""
    documents: list[list[Part]] = []
    for part in parts:
        if not documents or part.doc != documents[-1][0].doc or part == documents[-1][0]:
            documents.append([])
        documents[-1].append(part)
    kept, seen = [], set()
    for document in documents:
        # A text keeps its id beside it. In other data, the id is what tells two records apart.
        ids = [] if document[0].key else [part for part in document if part.path in _ID_KEYS]
        content = tuple([part[1:] for part in document if part not in ids])
        kept += ids if content in seen and _is_whole_document(document) else document
        seen.add(content)
    return kept


def is_empty(source: Any) -> bool:
    """Whether a source holds nothing to search."""
    if isinstance(source, str):
        return not source or source.isspace() or source.strip() in ("[]", "{}")
    if isinstance(source, list | tuple):
        return all(map(is_empty, source))
    if isinstance(source, Mapping):
        return all(is_empty(value) for key, value in source.items() if key not in _ID_KEYS or "text" not in source)
    return source is None
