"""Accusations that name no value: `both part numbers`, `the gross margin`, `outdoor seating`."""

import re
from collections.abc import Iterator

from srcaudit.crosscheck.accused import Accused, Output, Span
from srcaudit.crosscheck.cues import Cues
from srcaudit.crosscheck.findings import Finding
from srcaudit.crosscheck.support import words_beside
from srcaudit.mentions.items import Clock
from srcaudit.text.sentences import sentence_around
from srcaudit.text.words import STOP_WORDS, content_words, letter_words, stem, stems

_LABEL_REACH = 30
_LABEL_WORDS = 3
_ARTICLE = re.compile(r"^(?:(?:the|an?|its|his|her|their)\s+)+", re.IGNORECASE)


def _singular(noun: str) -> str:
    return "id" if noun == "ids" else stem(noun)


def _sort(finding: Finding) -> str:
    item = finding.item
    if item.kind == "date" and isinstance(item.value[0], Clock):
        return "time"
    return "identifier" if item.kind == "tag" and not finding.query.written.isdigit() else item.kind


def _around(finding: Finding, reach: int) -> set[str]:
    folded, item = finding.query.folded, finding.item
    start, end = sentence_around(folded.text, item.start, item.end)
    return stems(folded.lower[max(start, item.start - reach) : min(end, item.end + reach)])


def _described(finding: Finding) -> set[str]:
    """The words by which the output and the source describe a mention."""
    return _around(finding, 60).union(*(words_beside(hit) for hit in finding.places()[:4]))


def by_class(item: Accused, candidates: list[Finding], cues: Cues) -> list[Finding]:
    """The mentions of the sort that an item names, narrowed by its other words. Empty if that is in doubt."""
    nouns = [word for word in item.words if _singular(word) in cues.classes]
    if not nouns or item.quoted:
        return []
    noun = nouns[-1]
    sorts, claims = (
        cues.classes[_singular(noun)],
        {stem(word) for word in item.claims(cues) if word != noun},
    )
    modifiers = {
        stem(word) for word in item.words if word != noun and word not in cues.counts and word not in STOP_WORDS
    }
    of_sort = [f for f in candidates if _sort(f) in sorts]
    if len(sorts) > 1 and modifiers:
        of_sort = [f for f in of_sort if _sort(f) == sorts[0] and modifiers & _described(f)] or of_sort
    fitting = [f for f in of_sort if claims <= _described(f)]
    wanted = next((cues.counts[word] for word in item.words if word in cues.counts), 1)
    narrowed = [f for f in fitting if modifiers & _described(f)]
    fitting = narrowed if len({f.query.written for f in narrowed}) >= wanted else fitting
    distinct = len({f.query.written for f in fitting})
    if distinct < wanted or (not noun.endswith("s") and distinct > 2):
        return []
    # Narrowing must not pass over the very mention that the judge may mean.
    unsound = [f for f in of_sort if f.status == "absent"]
    return fitting if not unsound or (set(unsound) & set(fitting) and (noun.endswith("s") or distinct == 1)) else []


def by_label(item: Accused, candidates: list[Finding], cues: Cues) -> list[Finding]:
    """The one figure that the output introduces with an item's words."""
    claims = set(map(stem, item.claims(cues)))
    if not 0 < len(claims) <= _LABEL_WORDS or item.quoted:
        return []
    near = [f for f in candidates if f.item.kind == "number" and not f.item.soft and claims <= _around(f, _LABEL_REACH)]
    return near if len({f.query.written for f in near}) == 1 else []


def labelled_figures(item: Accused, candidates: list[Finding]) -> Iterator[tuple[Finding, list[str]]]:
    """The figures of `Label: value` lines whose whole label an item repeats in place of the value, with the label."""
    said = set(map(stem, item.words))
    for finding in candidates:
        line = finding.query.folded.lower[max(finding.item.start - 60, 0) : finding.item.start].rpartition("\n")[2]
        if finding.item.kind == "number" and finding not in item.findings and line.rstrip(" *").endswith((":", "|")):
            label = sorted(content_words(line))
            if len(label) > 1 and said.issuperset(map(stem, label)):
                yield finding, label


def by_wording(item: Accused, output: Output, scope: Span, cues: Cues) -> list[Finding]:
    """The output's own words, where the judge repeats several of them and the source has them too."""
    words = _ARTICLE.sub("", item.text.strip("\"'“”‘’"))
    if (
        len(item.claims(cues)) < 2
        or len(letter_words(words.lower())) > 12
        or not (place := output.locate(words, scope))
    ):
        return []
    finding = output.phrase(place, keep=False)
    return [finding] if finding.hits else []
