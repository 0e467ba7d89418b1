"""The few passages that a model is shown first: those that hold what the output and the judge speak of."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from srcaudit.document.document import Document
from srcaudit.document.parts import Part
from srcaudit.document.sentences import sentences
from srcaudit.verifying.protocol import Inquiry
from srcaudit.verifying.quotes import content
from srcaudit.verifying.source_text import Lead, SourceText
from srcaudit.verifying.topics import topics_of

_CANDIDATES = 8
_AROUND_A_NAME = "*`\"'()[],.:;"
_MOST_STATEMENTS = 60
_LEAST_MATCH = 0.4
"""With less of a statement's words in the source, it is a paraphrase or an invention, and words cannot place it."""
_NEW_WORDS = 2
"""One word in common is mostly chance."""
_NEW_WORDS_UNACCUSED = 3


class _Choice:
    """Passages, added one by one for the words that they bring."""

    def __init__(self, source: SourceText) -> None:
        self._source = source
        self._words: dict[Part, set[str]] = {}
        self.passages: dict[Part, Document] = {}

    def _held(self, passage: Document) -> set[str]:
        if (first := passage.parts[0]) not in self._words:
            self._words[first] = content(passage.text)
        return self._words[first]

    def _lacking(self, words: set[str]) -> set[str]:
        return words.difference(*map(self._held, self.passages.values()))

    def add_best(self, text: str, margin: int) -> None:
        """The passage with most of a text's words, if it has `margin` more of them than any that is chosen."""
        words = content(text)

        def shared(passage: Document) -> int:
            return len(words & self._held(passage))

        best = max(self._source.relevant(text, _CANDIDATES), key=shared, default=None)
        if best and shared(best) >= max(map(shared, self.passages.values()), default=0) + margin:
            self.passages[best.parts[0]] = best

    def add_values(self, leads: Sequence[Lead]) -> None:
        """As few passages as hold all the values, from among those in which the rules found them."""
        found = [(lead.value, passage) for lead in leads for passage in self._source.relevant(lead.around, 1)]
        pool = self.passages | {passage.parts[0]: passage for _, passage in found}
        holders = [{own.parts[0], *(first for first in pool if _has(pool[first], value))} for value, own in found]
        while lacking := [parts for parts in holders if parts.isdisjoint(self.passages)]:
            best = max(pool, key=lambda first: sum(first in parts for parts in lacking))
            self.passages[best] = pool[best]

    def add_named(self, text: str) -> None:
        """The document that each identifier in a text is the name of."""
        for word in dict.fromkeys(word.strip(_AROUND_A_NAME) for word in text.split()):
            if any(map(str.isalpha, word)) and not word.isalpha():
                named = (p for p in self._source.relevant(word, _CANDIDATES) if p.parts[0].doc == word)
                self.passages.update((passage.parts[0], passage) for passage in islice(named, 1))

    def cover(self, text: str, fewest: int) -> None:
        """Each passage that brings at least `fewest` of a text's words which the chosen ones lack."""
        while lacking := self._lacking(content(text)):
            candidates = self._source.relevant(" ".join(_spelt(text, lacking)), _CANDIDATES)
            best = max(candidates, key=lambda passage: len(lacking & self._held(passage)), default=None)
            if not best or len(lacking & self._held(best)) < fewest:
                return
            self.passages[best.parts[0]] = best

    def matches(self, text: str) -> bool:
        """Whether the chosen passages hold enough of a text's words to be about it."""
        words = content(text)
        return len(self._lacking(words)) <= (1 - _LEAST_MATCH) * len(words)


def _has(passage: Document, value: str) -> bool:
    return re.search(rf"(?<![\d.,]){re.escape(value)}(?![.,]?\d)", passage.text) is not None


def _spelt(text: str, roots: set[str]) -> Iterator[str]:
    return (word for word in text.split() if content(word) & roots)


def excerpt(inquiry: Inquiry, spare: int) -> list[Document] | None:
    """The passages for an inquiry, or None where words do not show which ones matter.

    Among them are the `spare` best for the output as a whole, which may link or compare what it names.
    """
    output, topics, choice = inquiry.output, topics_of(inquiry), _Choice(inquiry.source)
    accused = [output[slice(*topic.statement)] for topic in topics if topic.statement]
    for lead in inquiry.source.leads:
        if not lead.value:
            choice.add_best(lead.around, 1)
    choice.add_values([lead for lead in inquiry.source.leads if lead.value])
    choice.add_named(output)
    for formula in inquiry.source.formulas:
        choice.cover(formula, 1)
    for statement in accused:
        choice.add_best(statement, 1)
        choice.cover(statement, _NEW_WORDS)
    others = [output[slice(*span)] for span in sentences(output)][:_MOST_STATEMENTS]
    objections = [objection for topic in topics for objection in topic.objections]
    for text in inquiry.question, *others, *objections:
        choice.add_best(text, _NEW_WORDS if inquiry.second_reading else _NEW_WORDS_UNACCUSED)
    for text in others:
        choice.cover(text, _NEW_WORDS_UNACCUSED)
    passages = choice.passages | {p.parts[0]: p for p in inquiry.source.relevant(f"{inquiry.question} {output}", spare)}
    return list(passages.values()) if all(map(choice.matches, accused or [output])) else None
