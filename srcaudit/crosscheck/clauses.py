"""Cutting a rationale into clauses, and telling what each one does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from srcaudit.crosscheck.cues import Cues
from srcaudit.mentions.quotes import quoted_spans
from srcaudit.text.fold import Folded
from srcaudit.text.sentences import sentence_ends

Stance = Literal["missing", "praise", "dispute", "omission", "correction", "unknown"]

QUOTED = "\x01"
"""Stands for each character inside quotation marks, where a cue word is the output's and not the judge's."""

_SORTS: dict[str, Stance] = {
    "omission": "omission", "praise": "praise", "praise_first": "praise", "missing": "missing", "elliptic": "missing",
    "dispute": "dispute", "correction": "correction",
}  # fmt: skip
_BULLET = re.compile(r"\s*(?:[-*•+]|\d{1,2}[.)]|#{1,6})\s+")
_MARKS: dict[str, Stance] = {"✅": "praise", "✓": "praise", "✔": "praise"}
_BREAK = re.compile(r",\s|，|\s-\s|—|\sand\s|\sso\s|\sbecause\s|\swhere\s|:\s|\(")
_Cue = tuple[int, int, str]


@dataclass
class Clause:
    """A range of the rationale. In `bare`, its cues and asides are blanked and its quotations masked."""

    start: int
    end: int
    stance: Stance
    bare: str
    sentence: tuple[int, int]
    continues: bool = False
    """It has no subject of its own, as in `that amount is the deposit`."""


def _blank(text: str, spans: list[tuple[int, int]], filler: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


def _find_cues(masked: str, cues: Cues) -> list[_Cue]:
    """The cues of a text, in order. Of two that overlap, the earlier wins, then the longer."""
    found = [(start, end, sort) for sort in _SORTS for start, end in cues.spans(sort, masked)]
    kept: list[_Cue] = []
    for cue in sorted(found, key=lambda cue: (cue[0], -cue[1])):
        if not kept or cue[0] >= kept[-1][1]:
            kept.append(cue)
        elif cue[1] > kept[-1][1] and cue[2] == kept[-1][2]:
            kept[-1] = (kept[-1][0], *cue[1:])
    return kept


def _cuts(masked: str, found: list[_Cue], cues: Cues) -> list[int]:
    """Where a sentence turns: at a semicolon, a word such as `but`, or between cues of different stances."""
    cuts = {0, len(masked), *(m.end() for m in re.finditer("[;；]", masked))}
    cuts.update(start for start, _ in cues.spans("turn", masked) if not any(a < start < b for a, b, _ in found))
    for (_, end, sort), (start, _, following) in pairwise(found):
        breaks = list(_BREAK.finditer(masked, max(end - 1, 0), start + 1))
        if _SORTS[sort] != _SORTS[following] and breaks and not any(end <= cut <= start for cut in cuts):
            strong = [b for b in breaks if masked.startswith((", and ", ", so "), b.start())]
            cuts.add((strong or breaks)[-1 if sort == "praise_first" or strong else 0].start())
    return sorted(cuts)


class _Reader:
    def __init__(self, folded: Folded, cues: Cues) -> None:
        self._cues = cues
        self._masked = _blank(folded.lower, list(quoted_spans(folded.text)), QUOTED).replace("*", " ")
        self._text = _blank(folded.text, [(start, end - 1) for start, end in quoted_spans(folded.text)], "X")
        self._praised_as_true = False

    def _stance(self, inside: list[_Cue], masked: str) -> Stance:
        sorts = {sort for _, _, sort in inside}
        if sorts & {"praise", "praise_first"}:
            self._praised_as_true = any(self._cues.spans("praise_of_truth", masked[a:b]) for a, b, _ in inside)
        if "elliptic" in sorts and "missing" not in sorts and self._praised_as_true:
            return "dispute"
        stances = {_SORTS[sort] for sort in sorts}
        order: tuple[Stance, ...] = ("dispute", "omission", "correction", "missing", "praise")
        return next((stance for stance in order if stance in stances), "unknown")

    def _sentence(self, start: int, end: int) -> Iterator[Clause]:
        masked = self._masked[start:end]
        start += len(masked) - len(masked.lstrip())
        masked = masked.strip()
        masked = _blank(masked, self._cues.spans("aside", masked))
        found = _find_cues(masked, self._cues)
        for low, high in pairwise(_cuts(masked, found, self._cues)):
            inside = [cue for cue in found if low <= cue[0] < high]
            part = masked[low:high]
            links = [
                *self._cues.spans("turn", part),
                *self._cues.spans("conjunction", part[: len(part) - len(part.lstrip(" ,")) + 4]),
            ]
            opening = _blank(part, links)
            lead = len(opening) - len(opening.lstrip(" ,，-—:("))
            continues = self._cues.opens("anaphor", opening[lead:]) or bool(
                low and inside and inside[0][0] - low <= lead + 4
            )
            spans = [(a - low, min(b, high) - low) for a, b, _ in inside]
            bare = _blank(_blank(part, spans), [*self._cues.spans("source", part), *self._cues.spans("turn", part)])
            if part.strip(" .,;:-—()"):
                yield Clause(
                    start + low,
                    start + high,
                    self._stance(inside, masked),
                    bare,
                    (start, start + len(masked)),
                    continues,
                )

    def clauses(self) -> Iterator[Clause]:
        heading: Stance = "unknown"
        for line in re.finditer(r"[^\n]+", self._masked):
            bullet = _BULLET.match(self._text, line.start(), line.end())
            start = bullet.end() if bullet else line.start()
            marked = _MARKS.get(self._masked[start : line.end()].strip()[:1])
            ends = sentence_ends(self._text, start, line.end())
            found = [clause for low, high in pairwise([start, *ends]) for clause in self._sentence(low, high)]
            written = self._text[line.start() : line.end()].strip()
            titled = written.rstrip("*").endswith(":") or written[:1] == "#" or (written[:2] == "**" == written[-2:])
            if found and found[0].stance == "unknown" and not titled:
                found[0].stance = marked or (heading if bullet else "unknown")
            if titled or not bullet:
                heading = found[-1].stance if found and titled else "unknown"
            yield from found


def read_clauses(folded: Folded, cues: Cues) -> list[Clause]:
    """The clauses of prose or Markdown. A list item with no stance of its own takes its heading's."""
    return list(_Reader(folded, cues).clauses())
