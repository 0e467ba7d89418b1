"""Spans of hours with the days of the week that they hold for: `9 am to 5 pm, Monday to Friday`."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from srcaudit.document.document import Document
from srcaudit.lang.meanings import read_file
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Span
from srcaudit.values.items import Clock, Item

WEEK: list[str] = read_file("en")["meanings"]["weekday"].split()

DAY_NAME = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b"
_DAYS = pattern(
    rf"\b(?:({DAY_NAME})(?:\.?(?: ?- ?| (?:to|through|thru|until|till) )({DAY_NAME}))?|(weekdays?)\b|(weekends?)\b"
    r"|daily\b|every ?day\b|(?:seven|7) days a week)"
)
_JOINT = r"(?:[-—] ?| (?:to|until|till|through) )"
_UNTIL = pattern(rf"\.?(?: (?=[-—]))?{_JOINT}")
_SPANNING = pattern(rf"{_JOINT}(?:\d\d?(?![\d-])|\d{{4}}|noon|mid)")
_LISTED = pattern(r"(?:, ?| ?[/&] ?|,? and )")
_HOURS_THEN_DAYS = pattern(r"\.?,? \(?(?:on |from |every |during )?(?:the )?")
_DAYS_THEN_HOURS = pattern(r"""[\s,:|*"(-]*(?:(?:it|they|is|are|opens?|operates?|with|hours|from|at) ){0,5}""")
_VAGUE = pattern(r"\b(?:var(?:y|ies|ying)|most days|some days|usually|typically|generally|not open)\b")
_MOST_SPANS = 14
DAY_NUMBERS = {name[:3]: number for number, name in enumerate(WEEK)}


class Hours(NamedTuple):
    """Two times of day, and the days that their sentence gives them. Monday is 0; no days means that it is unclear."""

    first: Item
    last: Item
    days: frozenset[int] = frozenset()


class _Days(NamedTuple):
    start: int
    end: int
    days: frozenset[int]


def _day_lists(lower: str, start: int, end: int) -> list[_Days]:
    """The days, ranges of days and lists of them in a stretch of text."""
    found: list[_Days] = []
    for match in _DAYS.finditer(lower, start, end):
        if match[1]:
            first, last = (DAY_NUMBERS[name[:3]] for name in (match[1], match[2] or match[1]))
            days = frozenset((first + step) % 7 for step in range((last - first) % 7 + 1))
        else:
            days = frozenset(range(5) if match[3] else (5, 6) if match[4] else range(7))
        if found and len(found[-1].days) < 7 and _LISTED.fullmatch(lower, found[-1].end, match.start()):
            found[-1] = _Days(found[-1].start, match.end(), found[-1].days | days)
        else:
            found.append(_Days(*match.span(), days))
    return found


def _paired(lower: str, spans: list[Hours], lists: list[_Days]) -> list[_Days]:
    """The days of each span: those that follow each, or else those that lead each. Nothing if neither fits all."""
    after = [d for span in spans for d in lists if _HOURS_THEN_DAYS.fullmatch(lower, span.last.end, d.start)]
    before = [d for span in spans for d in lists if _DAYS_THEN_HOURS.fullmatch(lower, d.end, span.first.start)]
    fitting = [found for found in (after, before) if len(found) == len(spans)]
    return fitting[0] if len(fitting) == 1 else []


def _with_days(document: Document, sentence: Span, spans: list[Hours]) -> list[Hours]:
    lower, (start, end) = document.lower, sentence
    lists = _day_lists(lower, start, end) if len(spans) <= _MOST_SPANS else []
    if not (own := _paired(lower, spans, lists)) or _VAGUE.search(lower, start, end):
        return spans
    # Days that the sentence or the next one names apart are exceptions: `daily, but until 8 on Fridays`.
    if end < len(lower) and any(len(found.days) > 1 for found in own):
        lists += _day_lists(lower, end, document.sentence(end + 1, end + 2)[1])
    return [
        Hours(first, last, days.difference(*[other.days for other in lists if not other.days >= days]))
        for (first, last, _), (_, _, days) in zip(spans, own, strict=True)
    ]


def read_hours(document: Document, items: Iterable[Item]) -> list[Hours]:
    """The spans of hours among a text's items, which are in order."""
    times = [item for item in items if item.kind == "date" and isinstance(item.value[0], Clock)]
    spans = [Hours(a, b) for a, b in pairwise(times) if _UNTIL.fullmatch(document.lower, a.end, b.start)]
    sentences = groupby(spans, key=lambda span: document.sentence(span.first.start, span.last.end))
    return [span for sentence, group in sentences for span in _with_days(document, sentence, list(group))]


def stated_hours(document: Document, span: Span) -> list[Hours]:
    """The same for a range of a source. Only the sentences that may hold a span of hours are parsed."""
    joints = _SPANNING.finditer(document.lower, *span)
    spanning = dict.fromkeys(document.sentence(*joint.span()) for joint in joints)
    return read_hours(document, (item for sentence in spanning for item in document.items_in(*sentence)))
