"""Telling the documents on an output's topic from the rest.

Any text of some length holds `10` and `20%`, and two figures that add up to a third. Adding one to a source must not
change what is said of the output.
"""

from collections.abc import Iterable
from itertools import islice

from srcaudit.document.document import Document, Hit
from srcaudit.document.implied import is_cell
from srcaudit.document.place import Place
from srcaudit.document.sentences import sentences
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.search.ranking import SAME_SUBJECT, affinity, capitalised, cites, digits_in, is_common
from srcaudit.search.source import Source
from srcaudit.text.fold import Span
from srcaudit.text.words import context_words, stem
from srcaudit.values.items import Item
from srcaudit.values.proper_names import find_names

_FEWEST_WORDS, _WORDS_TO_ACCUSE = 12, 24
"""A shorter document, such as a tool's result, shows no topic. To deny a hit in it takes more."""
_DENSE = 0.1
"""Nor does one of whose characters so many are digits."""
_TIMES = 2.5
"""How many times as many of the output's words the best document must have as one on another topic."""
_SHORTEST_NAME, _BEST = 4, 8
_LONG_FIGURE = pattern(r"\d[\d,.]{3,}\d(?<!00)")


def _stems(document: Document, span: Span) -> set[str]:
    return {stem(word) for word in context_words(document.lower[slice(*span)]) if not word.isdigit()}


def _prose(document: Document, _: None) -> dict[Span, set[str]]:
    """The words of each of its documents that is running text."""
    tabled = {document.extent(row.cells[0].start) for row in document.records.rows if len(row.cells) > 2}
    spans = ((start, end) for _, start, end in document.extents if (start, end) not in tabled)
    worded = {
        span: _stems(document, span) for span in spans if digits_in(document, span) < _DENSE * (span[1] - span[0])
    }
    return {span: words for span, words in worded.items() if len(words) >= _FEWEST_WORDS}


class Topic:
    """What an output and its question are about."""

    def __init__(self, source: Source, output: Document, question: Document) -> None:
        self._source, self._output, self._texts = source, output, (output, question)
        self._used: set[str] = set()

    def take_in(self, hits: Iterable[Hit]) -> None:
        """The documents that hold the output's other mentions are on its topic."""
        self._used.update(hit.passage.part_at(hit.start).doc for hit in hits)

    @lazy
    def _words(self) -> set[str]:
        return context_words(" ".join(text.lower for text in self._texts))

    @lazy
    def _stems(self) -> set[str]:
        return set(map(stem, self._words))

    @lazy
    def passages(self) -> list[Document]:
        """Those that have the most of its words, the best first."""
        return list(islice(self._source.relevant(self._words), _BEST))

    @lazy
    def _names(self) -> set[str]:
        """Its names and long figures. A word that may only open a sentence counts if the best passage has it too."""
        names = {str(name.value) for text in self._texts for name in find_names(text.text, text.lower)}
        for text in self._texts:
            names.update(_LONG_FIGURE.findall(text.text))
            names |= text.recall(capitalised, None) & self.passages[0].recall(capitalised, None)
        return {name for name in names if len(name) >= _SHORTEST_NAME}

    def _is_remote(self, document: Document, extent: Span, times: float) -> bool:
        """Whether a document has no name or code of the output, and another has so many times as many of its words."""
        doc = document.part_at(extent[0]).doc
        if doc in self._used or not self.passages or (best := self.passages[0]).parts[0].doc == doc:
            return False
        most = len(self._stems & best.recall(_stems, (0, len(best.text))))
        if most <= max(times * len(self._stems & document.recall(_stems, extent)), 1):
            return False
        text = document.text[slice(*extent)]
        return not (any(map(text.__contains__, self._names)) or cites(self._output, document, extent[0]))

    def is_stray(self, query: Query, hit: Hit) -> bool:
        """Whether a hit is a common value in a sentence about something else, in a document on another topic."""
        passage, place = hit.passage, Item("number", hit.start, hit.end, "")
        if not (is_common(query, hit, self._source.digits) and Place(hit).is_prose) or is_cell(passage.lower, place):
            return False
        own = passage.recall(_stems, extent := passage.extent(hit.start))
        said = {stem(word) for word in query.context if not word.isdigit()}
        if len(own) < _WORDS_TO_ACCUSE or 3 * (shared := len(said & own)) > len(said):
            return False
        if not self.passages or (shared > 1 and affinity(query, passage, hit.start) >= SAME_SUBJECT):
            return False
        named = any(map(self.passages[0].text.__contains__, self._names))
        return self._is_remote(passage, extent, 1 if named else _TIMES)

    def others(self, document: Document) -> set[Span]:
        """The extents of the running texts on other topics. One with most words of any sentence is on this one."""
        said = [text.recall(_stems, span) for text in self._texts for span in sentences(text.text)]
        return {
            extent
            for extent, own in document.recall(_prose, None).items()
            if self._is_remote(document, extent, _TIMES) and all(2 * len(own & s) <= max(len(s), 4) for s in said)
        }
