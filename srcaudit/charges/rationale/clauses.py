"""Cutting a rationale into clauses, and telling what each one does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from srcaudit.charges.rationale.cues import OUTPUT, QUOTED, SOURCE, Cue, Cues, cues_for
from srcaudit.charges.rationale.lines import Line, lines
from srcaudit.charges.rationale.stances import NEUTRAL, Against, Stance
from srcaudit.document.document import Document
from srcaudit.document.mentions import read_values
from srcaudit.document.sentences import sentences
from srcaudit.runtime.lazy import lazy
from srcaudit.text.fold import Span, blanked
from srcaudit.text.words import negated
from srcaudit.values.items import Item
from srcaudit.values.quotes import quoted_spans

_STANCES: dict[str, Stance] = {
    "musing": "report", "omission": "omission", "praise": "praise", "approval": "praise", "praise_first": "praise",
    "missing": "missing", "unmentioned": "missing", "unsupported": "missing", "elliptic": "missing",
    "retraction": "retraction", "dispute": "dispute", "correction": "correction", "report": "report",
    "denial": "unknown",
}  # fmt: skip
"""The stance of each sort of cue. Of two cues on the same words, the one listed first wins."""
_LESS_THAN_SOURCE: tuple[Against, ...] = ("ground_truth", "reference")
_SCANNED = (*_STANCES, "turn")
_PRECEDENCE: tuple[Stance, ...] = ("retraction", "dispute", "omission", "correction", "missing", "praise", *NEUTRAL)
_BREAK = re.compile(r",\s(?!\d{4}\b)|，|、|\s-\s|—|\sand\s|\sso\s|\sbecause\s|\swhere\s|:\s|\(")
_SEMICOLON = re.compile("[;；]")
_CONTRACTION = re.compile(r"n't\b(?<=[a-z]n't)")
_MARKUP = re.compile(
    r"[-=<*`→✅✓✔❌✗✘\x01-\x03](?:(?<=<)(?:(score|rating|grade)>[^<]{0,20}</\1|/?[a-z_]{1,20})>|(?<=[-=])>|(?<![-=<]))"
)
_UNMASK = str.maketrans(SOURCE + OUTPUT, "  ")
_MARKS = " \t\r.,;:-—()，；。、!?"
_EDGES = " ,;*|"


@dataclass
class Clause:
    """A range of the rationale. In `bare`, its cues and asides are blanked and its quotations masked."""

    start: int
    end: int
    stance: Stance
    bare: str
    sentence: Span
    continues: bool = False
    """It has no subject of its own, as in `that amount is the deposit`."""
    says_unsupported: bool = False
    """It says `not supported`, which judges also say of a real value in a wrong place."""
    unplaced: bool = False
    """It says `not mentioned` without saying where, so it may mean that the output leaves something out."""
    heading: bool = False


def _without_overlap(found: list[Cue]) -> list[Cue]:
    """The cues of a sentence, in order. Of two that overlap, the earlier wins, then the longer."""
    kept: list[Cue] = []
    for cue in sorted(found, key=lambda cue: (cue.start, -cue.end)):
        if not kept or cue.start >= kept[-1].end:
            kept.append(cue)
        elif cue.end > kept[-1].end and _STANCES[cue.sort] == _STANCES[kept[-1].sort]:
            kept[-1] = kept[-1]._replace(end=cue.end)
    return kept


def _cuts(masked: str, found: list[Cue], turns: list[Span], cues: Cues) -> list[int]:
    """Where a sentence turns: at a semicolon, a word such as `but`, or between cues of different stances."""
    covered = {at for cue in found for at in range(cue.start + 1, cue.end)} if turns else set()
    cuts = {match.end() for match in _SEMICOLON.finditer(masked)} | {at for at, _ in turns if at not in covered}
    decided = [cue for cue in found if cue.sort not in ("report", "denial")]
    for cue, following in pairwise(decided):
        if _STANCES[cue.sort] != _STANCES[following.sort] and cuts.isdisjoint(range(cue.end, following.start + 1)):
            breaks = [b.start() for b in _BREAK.finditer(masked, cue.end - 1, following.start + 1)]
            if cues.pattern("binder").search(masked, cue.start, following.start):
                breaks = [at for at in breaks if not masked.startswith(" and ", at)]
            strong = [at for at in breaks if masked.startswith((", and ", ", so "), at)]
            # `While the data confirms A, and B, there is no C` concedes all up to its last comma.
            strong = [] if turns and turns[0][0] == 0 and cue.sort == "praise_first" else strong
            if breaks:
                cuts.add((strong or breaks)[-1 if cue.sort == "praise_first" or strong else 0])
    return sorted(cuts | {0, len(masked)})


class Rationale:
    """A judge's prose or Markdown, as clauses in its own language."""

    def __init__(self, text: str, default: Stance = "unknown") -> None:
        """`default` is the stance of words that have no cue, as if a heading stood above them."""
        self.folded = folded = Document.of_text(text)
        quotations = list(quoted_spans(folded.text))
        plain = _MARKUP.sub(lambda match: " " * len(match[0]), _CONTRACTION.sub(" nt", folded.lower))
        self._masked = blanked(plain, quotations, QUOTED)
        # A full stop at the end of a quotation may end the sentence too.
        self._text = blanked(folded.text, [(start, end - 1) for start, end in quotations if start < end], "X")
        self._text = self._text.replace("? No. ", "? No! ")
        self.cues = cues_for(self._masked)
        self._denied: Stance = "dispute"
        self._default = self._heading = default
        self._heading_says_unsupported = True
        self._columns: dict[int, Stance] = {}
        self._spoken_of: dict[Span, Against | None] = {}
        self.clauses: list[Clause] = []
        for block in lines(folded):
            self._add(self._block(block), cell=block.role == "cell")

    def _add(self, found: list[Clause], *, cell: bool) -> None:
        """Neighbouring cells that hold no ruling are one item, as `Rent: £900` is."""
        last = self.clauses[-1] if self.clauses else None
        neighbours = cell and last and found and "\n" not in self._text[last.end : found[0].start]
        if neighbours and last and last.stance == found[0].stance == "unknown":
            first = found.pop(0)
            last.bare += ":".ljust(first.start - last.end) + first.bare
            last.end, last.sentence = first.end, (last.sentence[0], first.end)
        self.clauses += found

    @lazy
    def values(self) -> list[Item]:
        """The identifiers, numbers and dates that the judge writes, in order."""
        return read_values(self.folded)

    def words(self, span: Span) -> str:
        """A range as the judge wrote it."""
        return self.folded.original[slice(*self.folded.span(*span))].strip(_EDGES)

    def start_of_words(self, span: Span) -> int:
        """Where the `words` of a range start in the original text."""
        start, end = self.folded.span(*span)
        return end - len(self.folded.original[start:end].lstrip(_EDGES))

    def masked(self, clause: Clause) -> str:
        """A clause in lower case, with its cues but without its quotations."""
        return self._masked[clause.start : clause.end]

    def speaks_of(self, clause: Clause) -> Against | None:
        """What a clause's sentence holds the output against, where that may be less than the source."""
        if (sentence := clause.sentence) not in self._spoken_of:
            found = (sort for sort in _LESS_THAN_SOURCE if self.cues.pattern(sort).search(self._masked, *sentence))
            self._spoken_of[sentence] = next(found, None)
        return self._spoken_of[sentence]

    def _stance(self, sorts: list[str], *, question: bool) -> Stance:
        """`_denied` keeps what a bare `is not` means: the opposite of the last praise."""
        stances: set[Stance] = {"unknown", *(_STANCES[sort] for sort in sorts)}
        if "praise" in stances:
            self._denied = "dispute" if "approval" in sorts or "praise_first" in sorts else "missing"
        if "musing" in sorts or question:
            return "report"
        if set(sorts) - {"report"} == {"elliptic"}:
            stances.add(self._denied)
        stance = min(stances, key=_PRECEDENCE.index)
        if [sort for sort in sorts if sort != "report"][:1] == ["denial"] and stance in ("missing", "praise"):
            return self._denied if stance == "praise" else "praise"
        return stance

    def _sentence(self, start: int, end: int, *, title: bool) -> Iterator[Clause]:
        cues, masked = self.cues, self._masked[start:end].lstrip()
        start = end - len(masked)
        masked = masked.rstrip()
        sentence = (start, start + len(masked))
        masked = cues.mask("aside", cues.mask("output", cues.mask("source", masked, SOURCE), OUTPUT))
        if not masked.strip(_MARKS):
            return
        # A preamble, such as `The score is 0.67 because`, is no part of a charge.
        if preamble := cues.pattern("preamble").match(self._masked, start, sentence[1]):
            masked, start = masked[preamble.end() - start :], preamble.end()
            sentence = start, sentence[1]
        # Nor is an aside at the end, such as the verdict.
        if any(map(str.isalnum, self._masked[start + (said := len(masked.rstrip(" .,:"))) : sentence[1]])):
            masked, sentence = masked[:said], (start, start + said)
        scanned = cues.scan(_SCANNED, masked)
        found = _without_overlap([cue for cue in scanned if cue.sort != "turn"])
        turns = [(cue.start, cue.end) for cue in scanned if cue.sort == "turn"]
        opened = blanked(masked, turns)
        bare = blanked(opened, (cue[:2] for cue in found)).translate(_UNMASK)
        waiting = found[::-1]
        for low, high in pairwise(_cuts(masked, found, turns, cues)):
            inside = []
            while waiting and waiting[-1].start < high:
                inside.append(waiting.pop())
            at = high - len(opened[low:high].lstrip(_MARKS))
            if link := cues.pattern("conjunction").match(opened, at, high):
                at = high - len(opened[link.end() : high].lstrip())
            if at < high or inside:
                sorts = [cue.sort for cue in inside]
                headless = bool(low and inside and inside[0].start <= at + 4 and inside[0].sort != "report")
                stance = self._stance(sorts, question=masked.endswith("?") and high == len(masked) and not title)
                yield Clause(
                    start + low,
                    start + high,
                    # Praise is dropped unread, so it must not hide a negation that no cue explains.
                    "unknown" if stance == "praise" and "denial" not in sorts and negated(bare[low:high]) else stance,
                    bare[low:high],
                    sentence,
                    continues=headless or cues.pattern("anaphor").match(opened, at, high) is not None,
                    says_unsupported=("missing" not in sorts and "unmentioned" not in sorts)
                    or ("unsupported" in sorts and cues.pattern("hence").search(masked, low, high) is not None)
                    or cues.pattern("of_statement").search(bare, low, high) is not None,
                    unplaced="unmentioned" in sorts and "missing" not in sorts and SOURCE not in masked[low:high],
                )

    def _ticked(self, block: Line) -> Stance:
        """What a yes or a no says under its column's title."""
        title = self._columns.get(block.column, "unknown")
        if title in ("missing", "dispute"):
            return title if block.tick == "yes" else "praise"
        return "praise" if block.tick == "yes" else "missing" if title == "praise" else "dispute"

    def _block(self, block: Line) -> list[Clause]:
        start, end, role, tick, column = block
        if role == "cell" and tick:
            return [Clause(start, end, self._ticked(block), " " * (end - start), (start, end), continues=True)]
        found = [c for span in sentences(self._text, start, end) for c in self._sentence(*span, title=role == "column")]
        if role == "column":
            stance = found[0].stance if found else "unknown"
            self._columns[column] = "unknown" if stance == "praise" and self._denied == "dispute" else stance
            return []
        if role == "heading":
            self._heading = found[-1].stance if found else "unknown"
            if found:
                found[-1].heading, self._heading_says_unsupported = True, found[-1].says_unsupported
        elif role == "text":
            self._heading, self._heading_says_unsupported = self._default, True
        if found and role != "heading" and found[0].stance in ("unknown", "report"):
            inherited = self._heading if self._heading in ("missing", "praise", "dispute", "omission") else None
            if tick == "yes":
                found[0].stance = "praise"
            elif inherited or (tick and len(found) == 1):
                found[0].stance = inherited or "dispute"
                found[0].says_unsupported = self._heading_says_unsupported
        return found
