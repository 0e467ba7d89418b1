"""Which parts of a source are on the subject of a figure that it lacks."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from srcaudit.lookup.result import Lookup
from srcaudit.sources.document.passage import Passage
from srcaudit.sources.query import Query, Source

_MOST_DOCUMENTS = 2
_BEFORE, _AFTER = 40, 20


class Scope(NamedTuple):
    """A range of a passage within which figures may be worked with together."""

    passage: Passage
    start: int
    end: int


def scopes(query: Query, found: Sequence[Lookup], source: Source) -> list[Scope]:
    """All of a record's own source. Of a corpus or a large source, the documents of the nearest mentions."""
    if (whole := next(source.passages_with(set()), None)) and not whole.unrelated:
        return [Scope(whole, 0, len(whole.text))]
    placed = sorted((f for f in found if f.can_refute and f.hits), key=lambda f: abs(f.item.start - query.item.start))
    hits = (lookup.hits[0] for lookup in islice(placed, 2 * _MOST_DOCUMENTS))
    return list(dict.fromkeys(Scope(h.passage, *h.passage.document_at(h.start)) for h in hits))[:_MOST_DOCUMENTS]


def shared_words(query: Query) -> Callable[[str], list[int]]:
    """What weighs each word that a folded text shares with a figure's sentence. Those next to the figure count more."""
    near = f" {query.folded.lower[max(query.item.start - _BEFORE, 0) : query.item.end + _AFTER]}"
    weights = [(root, 3 if root in near else 1) for root in query.roots]
    return lambda text: [weight for root, weight in weights if root in text]
