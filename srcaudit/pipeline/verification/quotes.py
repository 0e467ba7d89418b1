"""Whether a verifier's quotes stand in the source, and whether they bear on the charge."""

from collections.abc import Sequence
from typing import NamedTuple

from srcaudit.lookup.result import Lookup
from srcaudit.model.results import Evidence
from srcaudit.pipeline.verification.source_text import SourceText
from srcaudit.sources.document.passage import Hit
from srcaudit.text.fold import Folded, is_unspaced
from srcaudit.text.words import STOP_WORDS, among, key_roots, root, tokens

_LONGEST = 4000
_FEWEST_WORDS = 3
_VALUES = ("identifier", "number", "date", "quote")


class Quotes(NamedTuple):
    """The quotes of one answer: the places of those that were found, and the words of the others."""

    hits: list[Hit]
    missing: list[str]

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """The places in the terms of the original documents."""
        return tuple(dict.fromkeys(evidence for hit in self.hits for evidence in hit.evidence()))

    @property
    def trivial(self) -> bool:
        """Whether none of them is long enough to state anything."""
        return not any(map(_states_something, self.hits))

    def hold(self, lookup: Lookup) -> bool:
        """Whether a mention stands within one of them."""
        return any(
            place.start < hit.end and hit.start < place.end
            for hit in self.hits
            for place in lookup.query.search(hit.passage)
        )

    def share_of(self, statement: str) -> float:
        """How much of a statement's content they repeat, from 0 to 1."""
        wanted = _content(statement)
        quoted = set[str]()
        for hit in self.hits:
            text = hit.passage.text[hit.start : hit.end]
            quoted |= _content(text) | key_roots(text)
            # A field is read with the names of the objects around it.
            quoted |= key_roots(hit.passage.part_at(hit.start).path or "")
        return sum(among(word, quoted) for word in wanted) / len(wanted) if wanted else 0.0


def _content(text: str) -> set[str]:
    return {root(word) for word in tokens(Folded(text).lower) if word not in STOP_WORDS}


def _states_something(hit: Hit) -> bool:
    """Three words or more, or a field's name with its value. Two characters of an unspaced script are one word."""
    text = hit.passage.lower[hit.start : hit.end]
    part = hit.passage.part_at(hit.end - 1)
    if part.key and part.text and tokens(text) == tokens(Folded(f"{part.key} {part.text}").lower):
        return True
    words = sum(bool(tokens(word)) for word in text.split()) + sum(map(is_unspaced, text)) // 2
    return words >= _FEWEST_WORDS and bool(_content(text))


def find_quotes(quotes: Sequence[str], source: SourceText) -> Quotes:
    """Look each quote up, by the rules for any quote."""
    found = Quotes([], [])
    for quote in dict.fromkeys(filter(None, map(str.strip, quotes))):
        if len(quote) <= _LONGEST and any(map(str.isalnum, quote)) and (hit := source.find(quote)):
            found.hits.append(hit)
        else:
            found.missing.append(quote)
    return found


def must_be_quoted(lookup: Lookup) -> bool:
    """Whether evidence for a statement has to show this mention of it. Names and small counts may be paraphrased."""
    return lookup.status == "present" and lookup.item.kind in _VALUES and not lookup.item.no_alarm
