"""Telling the documents on an output's topic from the rest.

Any text of some length holds `10` and `20%`. Adding one to a source must not make it vouch for them.
"""

from itertools import islice

from srcaudit.document.document import Document, Hit
from srcaudit.document.implied import is_cell
from srcaudit.document.place import Place
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.search.ranking import SAME_SUBJECT, affinity, capitalised, cites, is_common
from srcaudit.search.source import Source
from srcaudit.text.fold import Span
from srcaudit.text.words import context_words, stem
from srcaudit.values.items import Item
from srcaudit.values.proper_names import find_names

_FEWEST_WORDS = 12
"""A shorter document, such as a tool's result, shows no topic."""
_TIMES = 2.5
"""A document is on another topic if the best one has so many times as many of the output's words."""
_PART = 3
"""One that has more than a third of a sentence's words is on the topic of that sentence."""
_SHORTEST_NAME = 4
_BEST = 8
_LONG_FIGURE = pattern(r"\d[\d,.]{3,}\d")


def _stems(document: Document, span: Span) -> set[str]:
    return {stem(word) for word in context_words(document.lower[slice(*span)]) if not word.isdigit()}


class Topic:
    """What an output and its question are about."""

    def __init__(self, source: Source, *texts: Document) -> None:
        self._source, self._texts = source, texts

    @lazy
    def _words(self) -> set[str]:
        return set[str]().union(*(context_words(text.lower) for text in self._texts))

    @lazy
    def _names(self) -> set[str]:
        """Those of the texts, with each word that may only open a sentence if the best passage has it too."""
        names = {str(name.value) for text in self._texts for name in find_names(text.text, text.lower)}
        names.update(*(_LONG_FIGURE.findall(text.text) for text in self._texts))
        words = set[str]().union(*(text.recall(capitalised, None) for text in self._texts))
        words &= self.passages[0].recall(capitalised, None)
        return {name for name in names | words if len(name) >= _SHORTEST_NAME}

    @lazy
    def passages(self) -> list[Document]:
        """Those that have the most of its words, the best first."""
        return list(islice(self._source.relevant(self._words), _BEST))

    def _is_foreign(self, query: Query, hit: Hit) -> bool:
        """Whether a hit's document has no name or code of the output, and far fewer of its words than another has."""
        passage, extent = hit.passage, hit.passage.extent(hit.start)
        own, said = passage.recall(_stems, extent), {stem(word) for word in query.context if not word.isdigit()}
        if len(own) < _FEWEST_WORDS or _PART * len(said & own) > len(said) or not self.passages:
            return False
        best, ours = self.passages[0], set(map(stem, self._words))
        if best.parts[0].doc == passage.part_at(hit.start).doc or cites(query.document, hit):
            return False
        if any(passage.text.find(name, *extent) >= 0 for name in self._names):
            return False
        shared, named = (
            len(ours & best.recall(_stems, (0, len(best.text)))),
            any(map(best.text.__contains__, self._names)),
        )
        return shared > max(len(ours & own) * (1 if named else _TIMES), 1)

    def is_stray(self, query: Query, hit: Hit) -> bool:
        """Whether a hit is a common value in a sentence about something else, in a document on another topic."""
        passage = hit.passage
        if not is_common(query, hit) or affinity(query, passage, hit.start) >= SAME_SUBJECT:
            return False
        tabled = not Place(hit).is_prose or is_cell(passage.lower, Item("number", hit.start, hit.end, ""))
        return not tabled and self._is_foreign(query, hit)
