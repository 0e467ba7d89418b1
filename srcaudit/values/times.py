"""Times of day."""

from srcaudit.lang.meanings import words
from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import Clock, Item

ZONES = words("zone")

_CJK_TIME = pattern(r"(2[0-4]|1\d|0?\d)(?:[時时시](?![間间간])|点(?=\d\d?分|半|钟))(?: ?([0-5]?\d)[分분]| ?([半반]))?")
_HALVES = {"午前": 0, "上午": 0, "午后": 12, "下午": 12, "晚上": 12, "오전": 0, "오후": 12}
_MERIDIEM = r"(?: ?([ap])(?: ?\. ?m\b\.?|m\b))"
_TIME = pattern(
    rf"(2[0-4]|[01]?\d)(?::([0-5]?\d)(?::([0-5]\d)(?:\.\d+)?)?|(?:[.h]| h )([0-5]\d)(?={_MERIDIEM}| uhr"
    rf"|(?<=h\d\d)|(?<= h \d\d)(?! ?m)))?(?!\d)(?:{_MERIDIEM}|( o'clock| uhr\b))?"
)
_TIME_RANGE = pattern(rf"(?: ?- ?| (?:to|and|until|till|or) )(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))?{_MERIDIEM}")
_HALF_DAY_RANGE = pattern(r"(?<![\d:])(?:1[0-2]|[1-9]):[0-5]\d-(?:1[0-2]|[1-9]):[0-5]\d")
"""Neither end of `3:30-4:30` shows a 24-hour clock."""
_MILITARY = pattern(
    rf"([01]\d|2[0-3]|\d(?=\.))\.?([0-5]\d)(?= ?(?:(?P<zone>{'|'.join(sorted(ZONES))}|local time)|hrs|hours|h)\b)"
)
_AT = (" at ", " until ", " till ", " by ", " from ")


def read_cjk_time(lower: str, at: int) -> Item | None:
    """A time such as 午後3時."""
    if not (clock := _CJK_TIME.match(lower, at)):
        return None
    start = at - 2 - (lower[at - 1 : at] == " ")
    hour, minute, half = int(clock[1]), 30 if clock[3] else int(clock[2] or 0), _HALVES.get(lower[start : start + 2])
    hours = [hour % 12 + half] if half is not None else [hour % 24] if hour > 12 else [hour, (hour + 12) % 24]
    return Item("date", at if half is None else start, clock.end(), tuple(Clock(h, minute) for h in hours))


def read_military_time(lower: str, at: int) -> Item | None:
    """`1945 GMT`, `19.45 CET` or `at 0930 hours`. Without `at` or a leading zero, those are hours that pass."""
    match = _MILITARY.match(lower, at)
    if not match or not (match["zone"] or (match[0].isdigit() and (lower[at] == "0" or lower.endswith(_AT, 0, at)))):
        return None
    return Item("date", at, match.end(), (Clock(int(match[1]), int(match[2])),))


def read_time(lower: str, at: int) -> Item | None:
    """A time of day. Without a.m., p.m. or a sign of the 24-hour clock, it has both readings."""
    if not (match := _TIME.match(lower, at)):
        return None
    hours, minutes, seconds, dotted, _, meridiem, oclock = match.groups()
    hour, minute, end = int(hours), int(minutes or dotted or 0), match.end()
    following = lower[end : end + 2]
    if not meridiem and 0 < hour <= 12 and (until := _TIME_RANGE.match(lower, end)):
        later = hour % 12 > int(until[1]) % 12
        meridiem = until[3] if not later else "a" if until[3] == "p" else "p"
    elif not (meridiem or oclock or minutes or dotted) or (following[:1] == ":" and following[1:].isdigit()):
        return None
    ranged = following[:1] == "-" or lower[at - 1 : at] == "-"
    # `3:1` is a ratio, though opening hours come as `9:0-17:30`.
    if minutes and len(minutes) == 1 and not (minutes == "0" or ranged):
        return None
    second = int(seconds) if seconds else -1
    if meridiem and hour <= 12:
        return Item("date", at, end, (Clock(hour % 12 + 12 * (meridiem == "p"), minute, second),))
    clock = Clock(hour % 24, minute, second)
    if ranged and _HALF_DAY_RANGE.search(lower, max(at - 7, 0), end + 7):
        ranged = False
    if hour > 12 or hours[0] == "0" or seconds or ranged or len(minutes or "00") == 1 or oclock == " uhr":
        return Item("date", at, end, (clock,))
    return Item("date", at, end, (clock, clock._replace(hour=(hour + 12) % 24)))
