"""The rules for the weekday of a date and the zone of a time."""

import functools
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import chain

from srcaudit.document.document import Document
from srcaudit.document.hours import DAY_NAME, DAY_NUMBERS, WEEK
from srcaudit.lang.meanings import FOLDER
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import Clock, Day, Item, days, moment, moments
from srcaudit.values.months import MONTHS
from srcaudit.values.number_words import CARDINALS, ORDINALS

_WEEKDAY = pattern(rf"(?<!through )(?<!to )(?<!-)\b({DAY_NAME})(?<!days)\.?,? (?:the )?\(?\**$")
_ZONE = pattern(
    r"(?:(?<=Z)|(?<=(?P<sign>[-+])(?P<hours>\d\d):(?P<minutes>\d\d)))|\.? ?\(?(?P<name>[A-Z]{3,4})\b(?![-+]\d)"
)
_NUMBERS = CARDINALS | ORDINALS
_ORDINAL = rf"(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS)})"
_SPELLED = pattern(
    rf"\b(?:(?P<before>{'|'.join(MONTHS)}) (?:the )?(?P<last>{_ORDINAL})|(?P<first>{_ORDINAL}) of (?P<after>[a-z]+))\b"
)
_LATE_ORDINAL = "|".join(word for word, number in ORDINALS.items() if number > 10)
_BARE_DAY = pattern(rf"\bthe (?:(?P<digits>\d\d?)(?:st|nd|rd|th)|(?P<word>{_LATE_ORDINAL}))\b(?! of)")
_BESIDE = {-1: "yesterday", 1: "tomorrow"}
_RELATIVE = pattern(rf"\b({'|'.join([*WEEK, *_BESIDE.values()])})\b(?!,? (?:the )?(?:[a-z]+\.? )?\d\d?\b(?!:| ?[ap]m))")
_LOOSELY = 60
"""People write EST for EDT, so two zones differ only if they lie more minutes apart."""


def _weekday_before(document: Document, at: int) -> int | None:
    found = _WEEKDAY.search(document.lower, max(at - 26, 0), at)
    return DAY_NUMBERS[found[1][:3]] if found and document.text[found.start()].isupper() else None


@rule(
    "weekday",
    Example("It is due on 19 March 2026.", "It is due on Tuesday, «19 March 2026».", "misbound"),
    Example("The hearing is on Thursday 19 March.", "It is on Wednesday «19 March».", "misbound"),
    Example("It is due on 19 March 2026.", "It is due on Thursday, «19 March 2026».", None),
    kinds=("date",),
    on="hit",
)
def weekday(lookup: Lookup, context: Context) -> Outcome | None:
    """The output gives a date another weekday than the source does, or than the calendar does."""
    if (said := _weekday_before(lookup.query.document, lookup.item.start)) is None:
        return None
    true = set[int]()
    for hit in context.places(lookup):
        year = max((item.day.year for item in hit.passage.items_in(hit.start, hit.end)), default=0)
        stated = _weekday_before(hit.passage, hit.start)
        dates = filter(None, (day.as_date(year) for day in days(lookup.item)))
        true.update(map(date.weekday, dates) if stated is None else [stated])
    if not true or said in true:
        return None
    return Outcome("present", "misbound", f"that day is a {WEEK[min(true)].title()}", misbound=True)


def _matches(document: Document, spelling: re.Pattern[str]) -> list[re.Match[str]]:
    return list(spelling.finditer(document.lower))


def _spelled_days(document: Document, day: Day) -> Iterator[str]:
    """Where a document has a day as its month and an ordinal in words."""
    for found in document.recall(_matches, _SPELLED):
        month, words = found["before"] or found["after"], (found["first"] or found["last"]).replace("-", " ").split()
        if MONTHS.get(month) == day.month and sum(_NUMBERS.get(word, 99) for word in words) == day.day:
            yield document.text[slice(*found.span())]


def _bare_days(document: Document, day: Day) -> Iterator[str]:
    """Where it has a day as `the 14th`, and its month elsewhere."""
    for found in document.recall(_matches, _BARE_DAY):
        if (ORDINALS.get(found["word"]) or int(found["digits"] or 0)) == day.day:
            if any(item.day.month == day.month for item in document.digit_items):
                yield document.text[slice(*found.span())]
            return


def _relative_days(document: Document, day: Day) -> Iterator[str]:
    """Where it names a day from a date within a week. A weekday with a date of its own names that one."""
    named = {found[1] for found in document.recall(_matches, _RELATIVE)}
    for item in document.digit_items if named else ():
        start = item.day.as_date()
        if start and (ours := day.as_date(start.year)) and 0 < abs(gap := (ours - start).days) < 7:
            for name in sorted(named & {_BESIDE.get(gap), WEEK[ours.weekday()]}):
                yield f"{name.title()}, from {document.text[item.start : item.end]}"


@rule(
    "day-in-words",
    Example("We ship on May twenty-first.", "It ships on «May 21».", "worked-out"),
    Example("21 May 2025. The council voted on Tuesday.", "The council voted on «May 20».", "not-worked-out"),
    Example("21 May 2025. The council voted yesterday.", "The council voted on «May 20».", "not-worked-out"),
    Example("21 May 2025. The council voted on Tuesday.", "The council voted on «May 19».", None),
    Example("Sent on 4 February. We need it by the 14th.", "It is needed by «14 February».", "not-worked-out"),
    kinds=("date",),
    on="miss",
)
def day_in_words(lookup: Lookup, context: Context) -> Outcome | None:
    """The source spells the day out, or gives it without its month.

    It may also have a date within a week, and the weekday, `yesterday` or `tomorrow`.
    """
    if not (day := lookup.item.day).day:
        return None
    for document in context.data.documents:
        for spelled in _spelled_days(document, day):
            return Outcome("derived", "worked-out", formula=spelled)
        # These may be of another month or week.
        for named in chain(_bare_days(document, day), _relative_days(document, day)):
            return Outcome("unchecked", "not-worked-out", f"it may be what the source calls {named}")
    return None


@functools.cache
def _zones() -> dict[str, list[int]]:
    lines = (FOLDER / "zones.txt").read_text(encoding="utf-8").splitlines()
    return {name: list(map(int, offsets)) for name, *offsets in map(str.split, lines[1:])}


def _offsets(document: Document, item: Item) -> list[int]:
    """The minutes east of UTC that the zone of a time may stand for."""
    if not (zone := _ZONE.match(document.text, item.end)):
        return []
    if zone["name"]:
        return _zones().get(zone["name"], [])
    stamp = document.text[item.start - 1 : item.start] == "T"
    return [int(f"{zone['sign'] or '+'}1") * (60 * int(zone["hours"] or 0) + int(zone["minutes"] or 0))] * stamp


def _in_zone(context: Context, offset: int) -> Iterator[tuple[datetime, str]]:
    """Each time of the source that has a zone, moved to another, with the source's words. An unknown day is in 1904."""
    for document in context.data.documents:
        day = Day()
        for item in document.digit_items:
            if isinstance(found := moment(item), Day):
                day = found
            if not isinstance(found, Clock):
                continue
            for theirs in _offsets(document, item):
                start = datetime(*day[:3]) if day.as_date() else datetime(1904, 1, 2)
                moved = start + timedelta(hours=found[0], minutes=found[1] + offset - theirs)
                yield moved, document.text[item.start : item.end + 4 * document.text[item.end - 1].isdigit()].strip()


@rule(
    "time-zone",
    Example({"start": "2026-06-11T18:30:00Z"}, "It starts at «2:30 PM» EDT.", "worked-out"),
    Example({"start": "2026-06-11T18:30:00Z"}, "It is on «12 June 2026» at 03:30 JST.", "worked-out"),
    Example({"start": "2026-06-11T18:30:00Z"}, "It starts at «6:30 PM» EDT.", "misbound"),
    Example({"start": "2026-06-11T18:30:00Z"}, "It starts at «18:30» UTC.", None),
    kinds=("date",),
)
def time_zone(lookup: Lookup, context: Context) -> Outcome | None:
    """Where both sides give a zone, a time is compared as the moment that it is."""
    output, readings = lookup.query.document, moments(lookup.item)
    timed = isinstance(moment(lookup.item), Clock)
    if lookup.hits and not timed:
        return None
    clocks = [lookup] if timed else context.values_in(lookup.query.statement.sentence)
    if not (ours := [o for f in clocks if isinstance(moment(f.item), Clock) for o in _offsets(output, f.item)]):
        return None
    theirs = [_offsets(hit.passage, Item("date", hit.start, hit.end, "")) for hit in context.places(lookup)]
    if any(not offsets or any(abs(one - other) <= _LOOSELY for one in ours for other in offsets) for offsets in theirs):
        return None
    for moved, written in (found for offset in ours for found in _in_zone(context, offset)):
        same = (moved.hour, moved.minute), (moved.year, moved.month, moved.day), (0, moved.month, moved.day)
        if any(tuple(reading[: 3 - timed]) in same for reading in readings):
            return Outcome("derived", "worked-out", formula=f"{written} in the output's time zone", operands_named=True)
    note = "the source gives this time in another zone"
    return Outcome("present", "misbound", note, misbound=True) if theirs else None
