"""A source's parts as texts to read, and where each piece of evidence stands in them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from srcaudit.model.kept import KeptPlace, KeptText
from srcaudit.model.results import Evidence, Result
from srcaudit.sources.document.parts import Part

Piece = tuple[str, str | None, int, str, int | None, int | None]
"""The document, path, start and text of some evidence, and the mention or else the charge that it is of."""


class _Anchor(NamedTuple):
    """The character at `offset` of a value stands at `at` in the text with this number."""

    offset: int
    text: int
    at: int


def _lead(part: Part, previous: Part | None, keys_of_line: set[str]) -> str:
    """What goes before a part. A JSON value starts a line, and the cells of a table's row share one."""
    beside = previous is not None and part.path == previous.path and bool(part.key) == bool(previous.key)
    if beside and part.key not in keys_of_line - {""}:
        keys_of_line.add(part.key)
        return f" | {part.key}: " if part.key else " | "
    keys_of_line.clear()
    keys_of_line.add(part.key)
    label = part.path if part.path and part.key in part.path else ", ".join(filter(None, [part.path, part.key]))
    return "\n" * (previous is not None) + (f"{label}: " if label else "")


class Layout:
    """Texts that know where the parts of a source went."""

    def __init__(self, passages: Iterable[list[Part]], original: str = "") -> None:
        """A text for each document in each of `passages`. `original` is shown as it is if the parts are cut from it."""
        self.texts: list[KeptText] = []
        self._anchors: dict[tuple[str, str | None], list[_Anchor]] = {}
        for parts in passages:
            if original and parts and all(original.startswith(part.text, part.offset) for part in parts):
                for part in parts:
                    self._anchor(part, part.offset)
                self.texts.append(KeptText(doc=parts[0].doc, text=original))
                continue
            for doc, run in groupby(parts, key=lambda part: part.doc):
                self.texts.append(KeptText(doc=doc, text="".join(self._pieces(run))))
        for anchors in self._anchors.values():
            anchors.sort()
        self.size = sum(len(text.text) for text in self.texts)

    def _anchor(self, part: Part, at: int) -> None:
        self._anchors.setdefault((part.doc, part.path), []).append(_Anchor(part.offset, len(self.texts), at))

    def _pieces(self, parts: Iterable[Part]) -> Iterator[str]:
        at, previous, keys_of_line = 0, None, set[str]()
        for part in parts:
            if part.text:
                lead = _lead(part, previous, keys_of_line)
                self._anchor(part, at + len(lead))
                at, previous = at + len(lead) + len(part.text), part
                yield lead + part.text

    def places(self, pieces: Iterable[Piece]) -> tuple[KeptPlace, ...]:
        """Where a record's evidence stands, as far as it is in these texts."""
        places = []
        for doc, path, start, words, mention, charge in pieces:
            anchors = self._anchors.get((doc, path), [])
            if after := bisect_right(anchors, start, key=lambda anchor: anchor.offset):
                offset, text, at = anchors[after - 1]
                at += start - offset
                # The evidence may stand in a passage that was not kept.
                if self.texts[text].text.startswith(words, at):
                    places.append(KeptPlace(text=text, start=at, end=at + len(words), mention=mention, charge=charge))
        return tuple(places)


def evidence_of(result: Result) -> list[Piece]:
    """All of a record's evidence that reports mark in its source."""
    pieces: list[tuple[Evidence | None, int | None, int | None]] = [
        (evidence, number, None)
        for number, mention in enumerate(result.mentions)
        for evidence in (mention.expected, *mention.evidence, None if mention.expected else mention.closest)
    ]
    pieces += [(e, None, number) for number, charge in enumerate(result.charges) for e in charge.evidence]
    return [(e.doc, e.path, e.start, e.text, mention, charge) for e, mention, charge in pieces if e]
