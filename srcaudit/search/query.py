"""A mention on its way to a source, and the one matcher that finds it in a passage."""

from collections.abc import Iterable, Iterator
from itertools import chain

from srcaudit.document.document import Document, Hit
from srcaudit.document.statements import Statement
from srcaudit.model.results import Match
from srcaudit.runtime.frozen import named_tuple
from srcaudit.runtime.lazy import lazy
from srcaudit.search.match.dates import compare_moment, likely_moments, moment_candidates
from srcaudit.search.match.field_names import find_in_field_names
from srcaudit.search.match.identifiers import find_code
from srcaudit.search.match.numbers import Amount, likely_amounts
from srcaudit.search.match.quotes import find_wording
from srcaudit.text.words import context_words, search_stem
from srcaudit.values.items import Code, Item, Quantity
from srcaudit.values.number_words import SMALL_WORDS

_SHORT_SENTENCE = 40


class Query:
    """An item with the text that it stands in."""

    def __init__(self, item: Item, document: Document) -> None:
        self.item, self.document = item, document
        self.written = document.text[item.start : item.end]
        self.by_value = item.kind == "number" or item.kind == "date"
        value = item.value
        self.amount = Amount(value, document.lower, item.start, item.end) if isinstance(value, Quantity) else None

    @lazy
    def statement(self) -> Statement:
        """The words around it."""
        return Statement(self.document, self.item)

    @lazy
    def context(self) -> set[str]:
        """The content words and the other numbers of its sentence. A very short one borrows from the one before."""
        lower, item, (start, end) = self.document.lower, self.item, self.statement.sentence
        if end - start - len(self.written) < _SHORT_SENTENCE and start > 1:
            start = self.document.sentence(start - 2, start - 1)[0]
        return context_words(f"{lower[start : item.start]} {lower[item.end : end]}")

    @lazy
    def roots(self) -> list[str]:
        """For each word of the context, the string by which to find it in any inflection."""
        return list(map(search_stem, self.context))

    def likely(self, passage: Document) -> list[int]:
        """Where a number or date may well stand. Trying these first spares parsing the whole passage."""
        value = self.item.value
        if isinstance(value, Quantity):
            return likely_amounts(passage, value)
        return [] if isinstance(value, (str, Code)) else passage.recall(likely_moments, value[0])

    def among(self, passage: Document, items: Iterable[Item], *, rounding: bool = True) -> Iterator[Hit]:
        """The items of a passage that are this number or date."""
        value = self.item.value
        for item in items:
            found: tuple[Match, str | None] | None = None
            if self.amount:
                found = self.amount.compare(passage, item, rounding)
            elif not isinstance(value, (str, Code, Quantity)) and (same := compare_moment(value, passage, item)):
                found = "value", same if isinstance(same, str) else None
            if found:
                exact = found[0] == "value" and passage.text[item.start : item.end] == self.written
                yield named_tuple(Hit, (passage, item.start, item.end, "exact" if exact else found[0], found[1]))

    def search(self, passage: Document) -> Iterator[Hit]:
        """Its places in one passage. Every kind of source ends here, so they cannot disagree on a match."""
        value = self.item.value
        if isinstance(value, Code):
            return chain(find_code(passage, value, self.written), find_in_field_names(passage, self.item, ""))
        if isinstance(value, str):
            return find_wording(passage, value)
        items: Iterable[Item]
        if not isinstance(value, Quantity):
            items = moment_candidates(value, passage)
        elif self.item.no_alarm and not value.digits and value.shown in SMALL_WORDS[0]:
            # A small count in words is that word or that digit, and nothing is rounded to it.
            items = chain.from_iterable(map(passage.items_at, self.likely(passage)))
            return self.among(passage, items, rounding=False)
        else:
            assert self.amount
            items = self.amount.candidates(passage)
        return chain(self.among(passage, items), find_in_field_names(passage, self.item, self.document.lower))
