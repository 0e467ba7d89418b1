"""Holding the hours that an output gives for some days of the week against the source's timetable."""

from srcaudit.lookup.result import Lookup
from srcaudit.mentions.items import Clock, Item
from srcaudit.mentions.timetable import WEEK, Hours, read_hours
from srcaudit.sources.document.passage import Passage
from srcaudit.text.fold import Folded

_FEWEST_DAYS = 3
_REACH = 80


def _same(one: Item, other: Item) -> bool:
    ours, theirs = ({clock[:2] for clock in item.value if isinstance(clock, Clock)} for item in (one, other))
    return not ours.isdisjoint(theirs)


def _agree(ours: Hours, theirs: Hours) -> bool:
    return _same(ours.first, theirs.first) and _same(ours.last, theirs.last)


def _names(passage: Passage, day: int, table: list[Hours]) -> bool:
    """Whether the timetable's stretch of the source names a day, perhaps with hours that could not be read."""
    return WEEK[day][:3] in passage.lower[max(table[0].first.start - _REACH, 0) : table[-1].last.end + _REACH]


def _check(claim: Hours, ends: tuple[Lookup, Lookup], passage: Passage, stated: list[Hours]) -> None:
    table = [hours for hours in stated if hours.days]
    # Hours that the timetable lacks altogether, or that stand elsewhere too, may be those of something else.
    listed = [time for hours in table for time in (hours.first, hours.last)]
    covered = all(any(_same(end.item, time) for time in listed) for end in ends)
    elsewhere = any(_agree(claim, hours) for hours in stated if not hours.days)
    if not covered or elsewhere or len({day for hours in table for day in hours.days}) < _FEWEST_DAYS:
        return
    for day in sorted(claim.days):
        own, name = [hours for hours in table if day in hours.days], WEEK[day].title()
        if not own and all(len(hours.days) == 1 for hours in table) and not _names(passage, day, table):
            ends[0].misbound, ends[0].note = True, f"the source's timetable has no hours for {name}"
        # Timetables write `0:00-0:00` for a closed day and for an endless one.
        elif own and not any(_agree(claim, hours) or _same(hours.first, hours.last) for hours in own):
            first, last, _ = own[0]
            for end, time in zip(ends, (first, last), strict=True):
                if not _same(end.item, time):
                    end.misbound, end.expected = True, passage.evidence(time.start, time.end)[0]
                    end.note = f"the source's hours for {name} are {passage.text[first.start : last.end]}"


def mark_wrong_hours(found: list[Lookup], output: Folded) -> None:
    """`Monday to Friday, 9 to 5` is misbound if the source gives one of those days other hours."""
    times = {lookup.item: lookup for lookup in found if lookup.item.kind == "date" and lookup.status == "present"}
    stated: dict[Passage, list[Hours]] = {}
    for claim in read_hours(output, times) if len(times) > 1 else ():
        ends = times[claim.first], times[claim.last]
        passage = ends[0].hits[0].passage
        if claim.days and passage is ends[1].hits[0].passage:
            if passage not in stated:
                stated[passage] = read_hours(passage.folded, passage.items)
            _check(claim, ends, passage, stated[passage])
