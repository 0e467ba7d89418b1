"""Finding a date or a time of day, at the output's precision, in a passage."""

from srcaudit.document.document import Document
from srcaudit.search.match.numbers import digit_places
from srcaudit.values.items import Clock, Day, Item, Quantity, moments

Moment = tuple[Day, ...] | tuple[Clock, ...]
YEAR_APART = "the source gives the year elsewhere"
BARE_HOUR = "the source gives the hour without a.m. or p.m."
BEFORE_AN_HOUR = (" at ", " until ", " till ", " til ", " by ", " around ", " before ", " after ")


def quarter_of(day: Day) -> int:
    """The quarter that a date states or lies in; zero for neither."""
    return day.quarter or (day.month + 2) // 3


def _same(ours: Day | Clock, theirs: Day | Clock, passage: Document, at: int) -> bool | str:
    if isinstance(ours, Clock) or isinstance(theirs, Clock):
        return type(ours) is type(theirs) and ours[:2] == theirs[:2] and (ours[2] <= 0 or ours[2] == theirs[2])
    if ours.quarter and ours.quarter != (quarter_of(theirs) if ours.year else theirs.quarter):
        return False
    if (ours.month and ours.month != theirs.month) or (ours.day and ours.day != theirs.day):
        return False
    if ours.year and not theirs.year and (ours.day or theirs.quarter):
        return bool(digit_places(passage.related(at), str(ours.year))) and YEAR_APART
    return not ours.year or ours.year == theirs.year


def compare_moment(moment: Moment, passage: Document, item: Item) -> bool | str:
    """Whether an item is this moment; a reason for doubt counts as a weak yes."""
    theirs, first = item.value, moment[0]
    if isinstance(theirs, Quantity):
        whole_hour = isinstance(first, Clock) and not first.minute and theirs.shown == (first.hour % 12 or 12)
        bare = whole_hour and not theirs.readings[0].unit and not theirs.ordinal and not theirs.scaled
        bare = bare and bool(theirs.digits or not passage.lower.startswith(" of ", item.end))
        return bare and passage.lower.endswith(BEFORE_AN_HOUR, 0, item.start) and BARE_HOUR
    for other in moments(item):
        for ours in moment:
            if same := _same(ours, other, passage, item.start):
                return same
    return False


def moment_candidates(moment: Moment, passage: Document) -> list[Item]:
    """The items of a passage that `compare_moment` may accept. A whole hour may be a bare number."""
    first = moment[0]
    hours = [first.hour % 12 or 12] if isinstance(first, Clock) and not first.minute else []
    return passage.sizes.select([(hour, hour) for hour in hours], dates=True)


def likely_moments(passage: Document, first: Day | Clock) -> list[int]:
    """Where a time's hour, or a date's day or year, stands in digits."""
    lower = passage.lower
    if isinstance(first, Day):
        found = digit_places(lower, str(first.day or first.year))
        return found + digit_places(lower, f"0{first.day}") if 0 < first.day < 10 else found
    hour, minute = first.hour, f":{first.minute:02}" if first.minute > 9 else ":0"
    found = []
    for digits in (str(hour), f"0{hour}" if hour < 10 else str((hour - 1) % 12 + 1))[: 1 + (hour < 10 or hour > 12)]:
        for at in digit_places(lower, digits):
            rest = lower[at + len(digits) : at + len(digits) + 3]
            if rest.startswith(minute) or (not first.minute and rest.lstrip()[:2] in ("am", "pm", "a.", "p.")):
                found.append(at)
    return found
