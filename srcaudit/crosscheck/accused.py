"""What an accusation points at: the output's mentions, and the words of the claim around them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise

from srcaudit.crosscheck.clauses import QUOTED, Clause
from srcaudit.crosscheck.cues import Cues
from srcaudit.crosscheck.findings import Finding
from srcaudit.mentions.grammar import scan_digits, scan_words
from srcaudit.mentions.identifiers import find_named
from srcaudit.mentions.items import Code, Item, Quantity
from srcaudit.model.lazy import lazy
from srcaudit.sources.passage import Hit, Passage
from srcaudit.sources.query import Query
from srcaudit.sources.wording import find_wording
from srcaudit.text.fold import Folded
from srcaudit.text.words import STOP_WORDS, letter_words

Span = tuple[int, int]
_LISTING = re.compile(r"[,，:;](?!\d)|(?<!\d)[,，]|—| - ")
_QUOTATION = re.compile(f"{QUOTED}+")
_CAPITALISED = re.compile(r"(?<![\w-])[^\W\d_a-z][^\W\d_]+")
_TRAILING = re.compile(r"(?: {1,3}(?:is|are|was|were|do|does|all|also|which|that|to|be|appears?|seems?))+\W*$")
_NEXT_WORD = re.compile(r"\w+[ -]\w+")
_MOST_PLACES = 50


@dataclass
class Accused:
    """One listed item of a clause, or one clause of an accused sentence."""

    text: str
    findings: list[Finding] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    """Its words outside any mention, less those that only hold a sentence together."""
    stray: bool = False
    """It gives a value that the output does not hold, such as the correct one."""
    quoted: bool = False
    introduces: bool = False
    """A colon follows it, as in `Quantities: 54 crates`."""

    def claims(self, cues: Cues) -> list[str]:
        """The words that claim something."""
        return [
            word
            for word in self.words
            if not cues.is_generic(word) and word not in cues.counts and word not in STOP_WORDS
        ]


class Output:
    """An output with its findings, to which the phrases that the judge quotes are added."""

    def __init__(self, folded: Folded, findings: list[Finding], look_up: Callable[[Item], Finding]) -> None:
        self.folded, self.findings, self._look_up = folded, findings, look_up
        self.whole = (0, len(folded.text))

    @lazy
    def _passage(self) -> Passage:
        return Passage([("output", None, "", self.folded.original, 0)])

    def within(self, span: Span) -> list[Finding]:
        """The mentions that overlap a range, phrases aside."""
        return [
            f
            for f in self.findings
            if f.item.start < span[1] and span[0] < f.item.end and f.item.kind != "phrase" and f.step is None
        ]

    def locate(self, words: str, scope: Span) -> Span | None:
        """Where a run of words stands, preferably inside `scope`."""
        places = [(hit.start, hit.end) for hit in islice(find_wording(self._passage, words), _MOST_PLACES)]
        return next((place for place in places if scope[0] <= place[0] < scope[1]), places[0] if places else None)

    def phrase(self, span: Span, *, keep: bool = True) -> Finding:
        """The mention that is these words, looked up as a phrase if there is none yet."""
        for finding in self.findings:
            loose = abs(finding.item.start - span[0]) + abs(finding.item.end - span[1])
            if finding.step is None and (not loose or (loose <= 3 and finding.item.kind != "phrase")):
                return finding
        finding = self._look_up(Item("phrase", *span, self.folded.text[slice(*span)], soft=True))
        if keep or finding.hits:
            self.findings.append(finding)
        return finding

    def same_value(self, item: Item, folded: Folded, scope: Span) -> list[Finding] | None:
        """The mentions that a value in the judge's words respells, or None if the output does not hold it."""
        hits = [
            hit
            for hit in islice(Query(item, folded).search(self._passage), _MOST_PLACES)
            if hit.match != "rounded" and not hit.doubt
        ]
        hits = [hit for hit in hits if scope[0] <= hit.start < scope[1]] or hits
        found = [f for hit in hits for f in self.within((hit.start, hit.end)) if _is_named_by(f, hit, item)]
        found += [
            f for f in self.findings if f.step is not None and f.query.written == folded.text[item.start : item.end]
        ]
        if hits and not found and isinstance(item.value, Code):
            found = [self.phrase((hits[0].start, hits[0].end))]
        return list(dict.fromkeys(found)) if hits or found else None

    def named(self, word: str, scope: Span) -> list[Finding]:
        """The names that hold a word."""
        return [
            f
            for f in self.within(scope)
            if f.item.kind == "name" and word in letter_words(self.folded.lower[f.item.start : f.item.end])
        ]


def _is_named_by(finding: Finding, hit: Hit, item: Item) -> bool:
    """A year names the date that it stands in, but not a file name that happens to hold it."""
    if finding.item.kind in ("identifier", "tag"):
        return (
            item.kind == "identifier"
            or hit.end - hit.start >= (finding.item.end - finding.item.start) / 2
            or _is_section(finding)
        )
    return finding.query.by_value


def _is_section(finding: Finding) -> bool:
    return isinstance(finding.item.value, Code) and finding.item.value.form == "section"


def _values(folded: Folded, start: int, end: int) -> list[Item]:
    """The values in a range of the judge's words, with offsets from its start."""
    text, lower = folded.text[start:end], folded.lower[start:end]
    named = list(find_named(text, lower))
    digits = [
        i
        for i in scan_digits(text, lower, 0, len(text), source=False)
        if not any(n.start <= i.start < n.end for n in named)
    ]
    items = sorted(named + digits, key=lambda item: item.start)
    return items + scan_words(text, lower, items, source=False)


def _is_count(item: Item) -> bool:
    """`two` in `two dates` counts the accused things and is not one of them."""
    return isinstance(item.value, Quantity) and not item.value.digits and not item.value.readings[0].unit and item.soft


def _pieces(masked: str, cues: Cues) -> Iterator[Span]:
    cuts = sorted([match.span() for match in _LISTING.finditer(masked)] + cues.spans("conjunction", masked))
    for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(masked), 0)]):
        if start < end and masked[start:end].strip(" .()"):
            yield start, end


def listed_items(clause: Clause, folded: Folded, output: Output, scope: Span, cues: Cues) -> list[Accused]:
    """The things that a clause lists, each tied to the mentions that it names."""
    part = Folded(folded.text[clause.start : clause.end])
    lower, masked = part.lower, list(clause.bare)
    words = [lower[at] if char == QUOTED else char for at, char in enumerate(clause.bare)]
    links: list[tuple[int, list[Finding] | None]] = []
    settled: list[Span] = []
    for quotation in _QUOTATION.finditer(clause.bare):
        if place := output.locate(part.text[slice(*quotation.span())], scope):
            whole = output.phrase(place)
            if whole.status != "unchecked" or whole.item.kind != "phrase":
                settled.append(quotation.span())
                words[slice(*quotation.span())] = " " * len(quotation[0])
                links.append(
                    (
                        quotation.start(),
                        [whole, *(f for f in output.within(place) if f is not whole and f.status == "absent")],
                    )
                )
            else:
                scope = place if len(_QUOTATION.findall(clause.bare)) == 1 else scope
    for item in _values(folded, clause.start, clause.end):
        if any(start <= item.start < end for start, end in settled) or not clause.bare[item.start : item.end].strip():
            continue
        found = output.same_value(item, part, scope)
        # `three retries` is the output's own count if the output has those words.
        counted = _NEXT_WORD.match(lower, item.start)
        if not _is_count(item) or (found and counted and output.locate(counted[0], scope)):
            if found is not None or not item.soft:
                links.append((item.start, found))
                masked[item.start : item.end] = "0" * (item.end - item.start)
                words[item.start : item.end] = " " * (item.end - item.start)
    for word in _CAPITALISED.finditer(part.text):
        if words[word.start()] != " " and (names := output.named(lower[slice(*word.span())], scope)):
            whole_names = [f for f in names if f.query.written.lower() in lower]
            links.append((word.start(), whole_names or names[:1]))
            words[slice(*word.span())] = " " * len(word[0])
    items = []
    for start, end in _pieces("".join(masked), cues):
        here = [found for at, found in links if start <= at < end]
        remaining = letter_words("".join(words[start:end]))
        end_of_item = start + len(_TRAILING.sub("", clause.bare[start:end].rstrip()))
        kept = [
            at for at in range(start, end_of_item) if not clause.bare[at].isspace() and clause.bare[at] not in ".。"
        ]
        items.append(
            Accused(
                folded.original[slice(*folded.span(clause.start + kept[0], clause.start + kept[-1] + 1))]
                if kept
                else "",
                list(dict.fromkeys(f for found in here for f in found or ())),
                [word for word in remaining if word not in STOP_WORDS or word in cues.counts or word in cues.decisive],
                stray=None in here,
                quoted=QUOTED in clause.bare[start:end],
                introduces=clause.bare[end : end + 1] == ":",
            )
        )
    return items


def sentence_items(output: Output, span: Span, cues: Cues) -> list[Accused]:
    """An accused stretch of the output itself, clause by clause."""
    inside = output.within(span)
    masked = list(output.folded.lower[slice(*span)])
    for finding in inside:
        start, end = max(finding.item.start - span[0], 0), min(finding.item.end, span[1]) - span[0]
        masked[start:end] = "0" * (end - start)
    blanked = "".join(masked)
    items = []
    for start, end in _pieces(blanked, cues):
        here = [f for f in inside if f.item.start < span[0] + end and span[0] + start < f.item.end]
        words = [word for word in letter_words(blanked[start:end]) if word not in STOP_WORDS or word in cues.decisive]
        items.append(Accused(output.folded.text[span[0] + start : span[0] + end].strip(), here, words, quoted=True))
    return items
