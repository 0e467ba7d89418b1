"""The texts of an agent's trace. Each turn's source is the last one's and a little more, so parsing is kept."""

import functools
from collections.abc import Iterator, Sequence

from srcaudit.mentions.items import Item
from srcaudit.model.lazy import lazy
from srcaudit.sources.document.parts import Part
from srcaudit.sources.document.passage import Passage
from srcaudit.sources.memory import MemorySource

MANY_RESULTS = 8
"""From this many documents on, it pays to parse each by itself."""

_LONGEST_KEPT = 50_000
_RUN = 32


def _plain(text: str) -> Passage:
    return Passage([Part("", None, "", text)])


_kept = functools.lru_cache(maxsize=1024)(_plain)


class _Results(Passage):
    """A passage that parses each of its documents once, however many turns hold it."""

    def _each(self) -> Iterator[tuple[int, Passage]]:
        for _, start, end in self.document_ranges():
            yield start, (_kept if end - start <= _LONGEST_KEPT else _plain)(self.text[start:end])

    @staticmethod
    def _moved(items: list[Item], own: Passage, start: int) -> list[Item]:
        spans = ((item, *own.folded.span(item.start, item.end)) for item in items)
        return [Item(item.kind, start + low, start + high, item.value, item.no_alarm) for item, low, high in spans]

    @lazy
    def digit_items(self) -> list[Item]:  # type: ignore[override]
        return [item for start, own in self._each() for item in self._moved(own.digit_items, own, start)]

    @lazy
    def items(self) -> list[Item]:  # type: ignore[override]
        return self.digit_items + [
            item for start, own in self._each() for item in self._moved(own.items[len(own.digit_items) :], own, start)
        ]


class ResultsSource(MemorySource):
    """The tool results of one turn. They are searched directly, since postings would be built anew for each turn."""

    @lazy
    def passage(self) -> Passage:  # type: ignore[override]
        return _Results(self.parts)

    @property
    def _is_large(self) -> bool:
        return False


@functools.lru_cache(maxsize=1024)
def _texts(texts: tuple[str, ...]) -> MemorySource:
    return MemorySource(texts[0] if len(texts) == 1 else texts)


def text_source(*texts: str) -> MemorySource:
    """Some of the assistant's steps, prepared once for all the turns that follow them."""
    return _texts(texts) if sum(map(len, texts)) <= _LONGEST_KEPT else _texts.__wrapped__(texts)


def runs(texts: Sequence[str]) -> Iterator[tuple[range, MemorySource | None]]:
    """The places of the texts in runs. A full run comes with its source, where a miss spares looking at each."""
    for start in range(0, len(texts), _RUN):
        run = texts[start : start + _RUN]
        yield range(start, start + len(run)), text_source(*run) if len(run) == _RUN else None
