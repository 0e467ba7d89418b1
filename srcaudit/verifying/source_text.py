"""A source as text that a verifier can read and quote."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, zip_longest
from typing import NamedTuple

from srcaudit.document.document import Document, Hit
from srcaudit.document.parts import Part
from srcaudit.document.splitting import rejoin
from srcaudit.model.records import Document as SourceDocument
from srcaudit.search.match.quotes import find_wording
from srcaudit.search.query import Query
from srcaudit.search.source import Source
from srcaudit.text.fold import Folded
from srcaudit.text.words import context_words
from srcaudit.values.items import Item

_MOST_PASSAGES = 40
_DEEPEST_INDENT = 8
_ROW_PASSAGES = 8
_BETWEEN_CELLS = r"[\s$€£¥|]+"


class Lead(NamedTuple):
    """A place at which the rules found a mention of the output, or its nearest miss."""

    around: str
    """The source's words there."""
    value: str = ""
    """The value as the source spells it, if any place that has it will do."""


def _lines(parts: Iterable[Part]) -> Iterator[str]:
    """A line for each value, indented as in YAML. Only punctuation is added, so that a copied line can be found."""
    entry, keys = "", set[str]()
    for part in parts:
        if not part.key:
            yield part.text
            continue
        path = part.path or ""
        listed = path[: path.rfind("].") + 1]
        opens = part.key in keys if part.path is None else bool(listed) and not entry.startswith(listed)
        entry, keys = listed, {part.key} if opens else keys | {part.key}
        indent = "  " * min(path.count("."), _DEEPEST_INDENT)
        yield f"{indent[:-2] + '- ' if opens else indent}{part.key}: {part.text}".rstrip()


def _documents(parts: list[Part]) -> list[SourceDocument]:
    return [SourceDocument(id=doc, content="\n".join(_lines(group))) for doc, group in groupby(parts, lambda p: p.doc)]


def _size(documents: list[SourceDocument]) -> int:
    return sum(len(document.content) for document in documents)


def readable(passages: Iterable[Document]) -> list[SourceDocument]:
    """Passages as text, with the pieces of each document in their order."""
    return [document for passage in sorted(passages, key=_place) for document in _documents(passage.parts)]


def _place(passage: Document) -> tuple[int, str, int]:
    first = passage.parts[0]
    return len(first.doc), first.doc, first.offset


class SourceText:
    """The source of one record: all of it where it fits, or the passages that bear on some statements."""

    def __init__(self, source: Source, leads: Sequence[Lead] = (), formulas: Sequence[str] = ()) -> None:
        """`formulas` are those that the rules worked out. Only `whole` and `passages` are part of the public API."""
        self.leads, self.formulas = leads, formulas
        self.searchable = source
        """The source behind the text, for srcaudit's own verifiers."""
        self._shown: dict[Part, Document] = {}

    def shared_with(self, others: Sequence["SourceText"]) -> "SourceText":
        """This source, for an inquiry that stands for several. What it hands out can be found in each of them."""
        leads = dict.fromkeys(lead for one in (self, *others) for lead in one.leads)
        joint = SourceText(self.searchable, list(leads), self.formulas)
        for one in self, *others:
            one._shown = joint._shown
        return joint

    def whole(self, limit: int) -> list[SourceDocument] | None:
        """Every document, with text as its `content`, or None if they take more than `limit` characters."""
        if (parts := self.searchable.everything(limit)) is None:
            return None
        documents = _documents(rejoin(parts))
        return documents if _size(documents) <= limit else None

    def _ranked(self, statement: str, count: int) -> Iterator[Document]:
        return islice(self.searchable.relevant(context_words(Folded(statement).lower)), count)

    def passages(self, statements: Iterable[str], limit: int) -> list[SourceDocument]:
        """Passages of up to `limit` characters together.

        Those that hold the output's mentions come first; then the best for each statement, the second best, and so on.
        """
        rankings = [self._ranked(text, 1) for text in (*(lead.around for lead in self.leads), *self.formulas)]
        rankings += [self._ranked(statement, _MOST_PASSAGES) for statement in dict.fromkeys(statements)]
        chosen: dict[Part, list[SourceDocument]] = {}
        for passage in (passage for rank in zip_longest(*rankings) for passage in rank if passage):
            first = passage.parts[0]
            if first not in chosen and (size := _size(documents := _documents(passage.parts))) <= limit:
                chosen[first], limit = documents, limit - size
                self._shown[first] = passage
        return [document for documents in chosen.values() for document in documents]

    def relevant(self, statement: str, count: int) -> list[Document]:
        """The best passages for one statement, unconverted."""
        found = list(self._ranked(statement, count))
        self._shown.update((passage.parts[0], passage) for passage in found)
        return found

    def find(self, quote: str) -> Hit | None:
        """Where a quote stands. The passages handed out come first, since it was copied from one of them."""
        folded = Document.of_text(quote)
        for passage in self._shown.values():
            if hit := next(find_wording(passage, folded.text), None):
                return hit
        query = Query(Item("quote", 0, len(folded.text), folded.text), folded)
        return next(iter(self.searchable.hits(query)), None) or self._find_row(folded.lower)

    def _find_row(self, lower: str) -> Hit | None:
        """A row of a table that was copied without the currency signs between its cells."""
        cells = [cell for cell in re.split(_BETWEEN_CELLS, lower) if cell]
        if len(cells) < 2 or not any(map(str.isdigit, lower)) or any(sign in lower for sign in "€£¥"):
            return None
        row = re.compile(rf"(?<![\w.,-]){_BETWEEN_CELLS.join(map(re.escape, cells))}(?!\w|[.,]\d)")
        for passage in chain(self._shown.values(), self._ranked(lower, _ROW_PASSAGES)):
            if (found := row.search(passage.lower)) and found[0].count("$") >= lower.count("$"):
                return Hit(passage, *found.span(), "normalized")
        return None
