"""A source's parts as texts to read, and where each piece of evidence stands in them."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter, itemgetter

from srcaudit.document.parts import Part
from srcaudit.model.report_sources import KeptPlace, KeptText
from srcaudit.model.results import Evidence, Result
from srcaudit.runtime.frozen import build

Piece = tuple[str, str | None, int, str, int | None, int | None]
"""The document, path, start and text of some evidence, and the mention or else the charge that it is of."""


_Anchor = tuple[int, int, int]
"""An offset within a value, the number of the text that has the character at that offset, and its place there."""
_OFFSET = itemgetter(0)


class Layout:
    """Texts that know where the parts of a source went."""

    def __init__(self, passages: Iterable[list[Part]], original: str = "") -> None:
        """A text for each document in each of `passages`. `original` is shown as it is if the parts are cut from it."""
        self.texts: list[KeptText] = []
        self._anchors: dict[tuple[str, str | None], list[_Anchor]] = {}
        for parts in passages:
            if original and parts and all(original.startswith(part.text, part.offset) for part in parts):
                for part in parts:
                    anchor = part.offset, len(self.texts), part.offset
                    self._anchors.setdefault((part.doc, part.path), []).append(anchor)
                self.texts.append(KeptText(doc=parts[0].doc, text=original))
                continue
            for doc, run in groupby(parts, key=attrgetter("doc")):
                self.texts.append(KeptText(doc=doc, text=self._written_out(run)))
        for anchors in self._anchors.values():
            anchors.sort()
        self.size = sum(len(text.text) for text in self.texts)
        self._runs = [(0, self._anchors)]
        """The anchors of each layout that this is joined from, after the number of its first text."""

    @classmethod
    def joined(cls, layouts: Iterable["Layout"]) -> "Layout":
        """Some layouts one after the other. They are shared and not copied, as the turns of a chat need."""
        whole = cls([])
        for layout in layouts:
            whole._runs.append((len(whole.texts), layout._anchors))
            whole.texts += layout.texts
            whole.size += layout.size
        return whole

    def _written_out(self, parts: Iterable[Part]) -> str:
        """The next text. A JSON value starts a line, and the cells of a table's row share one."""
        pieces: list[str] = []
        at, number, line_path, line_keys = 0, len(self.texts), None, set[str]()
        for doc, path, key, text, offset in parts:
            if not text:
                continue
            if pieces and path == line_path and ("" in line_keys) == (not key) and not (key and key in line_keys):
                line_keys.add(key)
                lead = f" | {key}: " if key else " | "
            else:
                line_path, line_keys = path, {key}
                label = key if not path else path if key in path else f"{path}, {key}"
                lead = f"\n{label}: " if label else "\n"
                lead = lead if pieces else lead[1:]
            at += len(lead)
            self._anchors.setdefault((doc, path), []).append((offset, number, at))
            at += len(text)
            pieces += lead, text
        return "".join(pieces)

    def places(self, pieces: Iterable[Piece]) -> tuple[KeptPlace, ...]:
        """Where a record's evidence stands, as far as it is in these texts."""
        places = []
        for doc, path, start, words, mention, charge in pieces:
            first, anchors = next(((n, run[doc, path]) for n, run in self._runs if (doc, path) in run), (0, []))
            if after := bisect_right(anchors, start, key=_OFFSET):
                offset, text, at = anchors[after - 1]
                text, at = first + text, at + start - offset
                # The evidence may stand in a passage that was not kept.
                if self.texts[text].text.startswith(words, at):
                    place = {"text": text, "start": at, "end": at + len(words), "mention": mention, "charge": charge}
                    places.append(build(KeptPlace, place))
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
