"""The rule for the hours that an output gives for some days of the week."""

from collections.abc import Iterator
from itertools import product

from srcaudit.document.document import Document
from srcaudit.document.hours import WEEK, Hours, read_hours, stated_hours
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.values.items import Item, moments

_FEWEST_DAYS = 3
_REACH = 80


def _same(one: Item, other: Item) -> bool:
    return any(ours[:2] == theirs[:2] for ours, theirs in product(moments(one), moments(other)))


def _agree(ours: Hours, theirs: Hours) -> bool:
    return _same(ours.first, theirs.first) and _same(ours.last, theirs.last)


def _names(passage: Document, day: int, table: list[Hours]) -> bool:
    """Whether the timetable's stretch of the source names a day, perhaps with hours that could not be read."""
    return WEEK[day][:3] in passage.lower[max(table[0].first.start - _REACH, 0) : table[-1].last.end + _REACH]


def _faults(claim: Hours, passage: Document, stated: list[Hours]) -> Iterator[tuple[Item, Outcome]]:
    table = [hours for hours in stated if hours.days]
    # Hours that the timetable lacks altogether, or that stand elsewhere too, may be those of something else.
    listed = [time for hours in table for time in (hours.first, hours.last)]
    covered = all(any(_same(end, time) for time in listed) for end in claim[:2])
    elsewhere = any(_agree(claim, hours) for hours in stated if not hours.days)
    if not covered or elsewhere or len({day for hours in table for day in hours.days}) < _FEWEST_DAYS:
        return
    for day in sorted(claim.days):
        own, name = [hours for hours in table if day in hours.days], WEEK[day].title()
        if not own and all(len(hours.days) == 1 for hours in table) and not _names(passage, day, table):
            note = f"the source's timetable has no hours for {name}"
            yield claim.first, Outcome("present", "misbound", note, misbound=True)
        # Timetables write `0:00-0:00` for a closed day and for an endless one.
        elif own and not any(_agree(claim, hours) or _same(hours.first, hours.last) for hours in own):
            first, last, _ = own[0]
            note = f"the source's hours for {name} are {passage.text[first.start : last.end]}"
            for end, time in ((claim.first, first), (claim.last, last)):
                if not _same(end, time):
                    expected = passage.evidence(time.start, time.end)[0]
                    yield end, Outcome("present", "misbound", note, expected=expected, misbound=True)


def _checked_hours(context: Context) -> dict[Item, Outcome | None]:
    """The times that were held against a timetable, each with its fault if it has one."""
    times = {f.item: f for f in context.values if f.hits and f.item.kind == "date"}
    found: dict[Item, Outcome | None] = {}
    for claim in read_hours(context.output, times) if len(times) > 1 else ():
        if claim.days:
            hit = times[claim.first].hits[0]
            stated = hit.passage.recall(stated_hours, hit.passage.extent(hit.start))
            if all(any(day in hours.days and _agree(claim, hours) for hours in stated) for day in claim.days):
                found |= {claim.first: None, claim.last: None}
            found.update(_faults(claim, hit.passage, stated))
    return found


def is_in_timetable(lookup: Lookup, context: Context) -> bool:
    """Whether a time is one end of hours that the source's timetable has for all the days named."""
    checked = context.view(_checked_hours) if lookup.item.kind == "date" else {}
    return lookup.item in checked and not checked[lookup.item]


HOURS = {"Monday": "9:00-17:00", "Tuesday": "9:00-17:00", "Wednesday": "9:00-13:00"}


@rule(
    "opening-hours",
    Example(HOURS, "It is open from 9 am to «5 pm», Monday to Wednesday.", "misbound"),
    Example(HOURS, "It is open from «9 am» to 5 pm on Thursdays.", "misbound"),
    Example(HOURS, "It is open from 9 am to «5 pm» on Monday and Tuesday.", None),
    kinds=("date",),
    on="hit",
)
def opening_hours(lookup: Lookup, context: Context) -> Outcome | None:
    """Hours for days of the week are held against the source's timetable, if it has one of three days or more.

    Days that are named as exceptions, in that sentence or the next, are left out. A sentence with a word such as
    `usually` is not checked.
    """
    return context.view(_checked_hours).get(lookup.item)
