"""Dates, quarters and times of day."""

import re

from srcaudit.mentions.items import ONE, Clock, Day, Item, Quantity, Reading
from srcaudit.mentions.number_words import ORDINALS
from srcaudit.mentions.numbers import digit_values
from srcaudit.text.patterns import pattern

_NAMES = (
    "january jan januar janvier enero gennaio janeiro", "february feb februar fevrier febrero febbraio fevereiro",
    "march mar marz mars marzo", "april apr avril abril aprile", "may mai mayo maggio maio",
    "june jun juni juin junio giugno junho", "july jul juli juillet julio luglio julho", "august aug aout agosto",
    "september sep sept septembre septiembre settembre setembro", "october oct oktober okt octobre octubre ottobre",
    "november nov novembre noviembre novembro", "december dec dezember dez decembre diciembre dicembre dezembro",
)  # fmt: skip
MONTHS = {name: number for number, names in enumerate(_NAMES, 1) for name in names.split()}
_ALSO_WORDS = frozenset(("may", "march", "mar", "mars", "mayo", "august"))

_DAY = r"(3[01]|[12]\d|0?[1-9])"
_TH = r"(?:st|nd|rd|th)?"
_YEAR = r"((?:1[0-9]|2[0-2])\d\d)(?!\d|[.,:]\d)"
_END = r"(?![\da-z%]|[.,:]\d)"
_YMD = pattern(rf"([12]\d\d\d)([-/.])(1[0-2]|0?[1-9])(?:\2{_DAY}(?![\da-su-z]|[-/.]\d(?!\d\d\d))|(?<=-\d\d)(?![\w-]))")
_DMY = pattern(rf"{_DAY}([-/.]){_DAY}\2([12]\d\d\d|\d\d)(?![\da-z]|[/.]\d)")
_MY = pattern(rf"(1[0-2]|0[1-9])/{_YEAR}")
_CJK = pattern(r"(?:(\d{4}) ?[年년] ?)?(1[0-2]|0?[1-9]) ?[月월](?: ?(3[01]|[12]\d|0?[1-9]) ?[日号일])?")
_CJK_TIME = pattern(r"(2[0-4]|1\d|0?\d)[時时](?![間间])(?:([0-5]?\d)分|(半))?")
_HALVES = {"午前": 0, "上午": 0, "午後": 12, "下午": 12, "晚上": 12}
_DAY_FIRST = pattern(
    rf"{_DAY}(?:st|nd|rd|th|er|\.)?(?:(?: ?- ?| (?:and|to|or|&) ){_DAY}{_TH})?(?:\s(?:day of |of |de )?"
    rf"|[-/]?)([a-z]{{3,10}})\b"
    rf"(?:\.?,?(?:\s(?:de )?|-){_YEAR}|/(\d{{4}})|(?<=-[a-z]{{3}})-(\d\d)\b)?"
)
_MONTH_FIRST = pattern(
    rf"{_DAY}{_TH}(?:{_END}|(?=,\d{{4}}))(?:(?: ?- ?| (?:and|to|or|through|&) ){_DAY}{_TH}{_END}(?! [a-z]{{2,}}s\b"
    rf"| ?[ap]\.?m\b))?"
    rf"(?:(?:,\s{{0,2}}|\s|\sof\s){_YEAR})?|{_YEAR}"
)
_MONTH_BEFORE = pattern(r"(?<![a-z])([a-z]{3,10})(?:\.?,?\s(?:of |de |the )?|[.-]?)$")
_FISCAL = r"(?:fy ?|fiscal (?:year )?)?"
_OF_YEAR = rf"(?:(?:,? |-|/| of (?:the )?| in )?{_FISCAL}(?:{_YEAR}|(?:(?<=fy)|(?<=fy )|['’])(\d\d)\b))?"
_QUARTER = pattern(rf"(?:q([1-4])|([1-4])q(\d\d(?!\d))?|([1-4])(?:st|nd|rd|th)[ -]quarter){_OF_YEAR}(?![\da-z])")
_YEAR_QUARTER = pattern(r"((?:19|20)\d\d)[ -]?q([1-4])\b")
_WORD_QUARTER = pattern(rf"(first|second|third|fourth)[ -](?:fiscal )?quarter\b{_OF_YEAR}")
_FISCAL_YEAR = pattern(r"[fc]y-?['’]?((?:19|20)?\d\d)(?![\da-z])")
_MERIDIEM = r"(?: ?([ap])(?:\. ?m\b\.?|m\b))"
_TIME = pattern(
    rf"(2[0-4]|[01]?\d)(?::([0-5]?\d)(?::([0-5]\d)(?:\.\d+)?)?|[.h]([0-5]\d)(?={_MERIDIEM}| uhr"
    rf"|(?<=h\d\d)))?(?!\d)(?:{_MERIDIEM}|( o'clock| uhr\b))?"
)
_TIME_RANGE = pattern(rf"(?: ?- ?| (?:to|and|until|till|or) )(1[0-2]|0?[1-9])(?:[:.]([0-5]\d))?{_MERIDIEM}")
_ZONE = pattern(r"z\b|[-+]\d\d:?00\b(?!:)")
_NAMED_TIMES = {"noon": Clock(12, 0), "midday": Clock(12, 0), "midnight": Clock(0, 0)}
DATE_WORDS = frozenset((*_NAMED_TIMES, "first", "second", "third", "fourth"))


def _year(digits: str | None) -> int:
    year = int(digits or 0)
    return year if not digits or year > 99 else year + (2000 if year < 70 else 1900)


def _date(start: int, end: int, *days: Day) -> Item:
    return Item("date", start, end, tuple(dict.fromkeys(days)))


def read_numeric_date(lower: str, at: int) -> list[Item]:
    """A date in digits alone, with the time of a timestamp. `03/07/2024` has two readings."""
    if match := _YMD.match(lower, at):
        if not match[4] and int(match[3]) == (int(match[1]) + 1) % 100:
            return []
        found = [_date(at, match.end(), Day(int(match[1]), int(match[3]), int(match[4] or 0)))]
        if lower[match.end() : match.end() + 1] == "t" and (time := read_time(lower, match.end() + 1)):
            if zone := _ZONE.match(lower, time.end):
                time.end = zone.end()
            found.append(time)
        return found
    if match := _DMY.match(lower, at):
        one, mark, two, year = match.groups()
        if len(year) == 2 and mark != "/" and len(one + two) < 4:
            return []
        orders = [(two, one)] if mark == "." and int(two) <= 12 else [(one, two), (two, one)]
        days = [Day(_year(year), int(month), int(day)) for month, day in orders if int(month) <= 12]
        return [_date(at, match.end(), *days)] if days else []
    match = _MY.match(lower, at)
    return [_date(at, match.end(), Day(int(match[2]), int(match[1])))] if match else []


def read_cjk_date(lower: str, at: int) -> list[Item]:
    """A date such as 2025年4月18日, or a time such as 午後3時."""
    if clock := _CJK_TIME.match(lower, at):
        hour, minute, half = int(clock[1]), 30 if clock[3] else int(clock[2] or 0), _HALVES.get(lower[at - 2 : at])
        hours = [hour % 12 + half] if half is not None else [hour % 24] if hour > 12 else [hour, (hour + 12) % 24]
        return [Item("date", at - 2 * (half is not None), clock.end(), tuple(Clock(h, minute) for h in hours))]
    match = _CJK.match(lower, at)
    return [_date(at, match.end(), Day(*(int(field or 0) for field in match.groups())))] if match else []


def _days(match: re.Match[str], start: int, year: int, month: int) -> list[Item]:
    """One date, or both of `9 and 23 April`."""
    if not match[2] or int(match[2]) <= int(match[1]):
        return [_date(start, match.end(), Day(year, month, int(match[1])))] if not match[2] else []
    return [
        _date(start, match.end(1), Day(year, month, int(match[1]))),
        _date(match.start(2), match.end(), Day(year, month, int(match[2]))),
    ]


def read_day_first(text: str, lower: str, at: int) -> list[Item]:
    """`21st September 2025`."""
    match = _DAY_FIRST.match(lower, at)
    if (
        not match
        or match[3] not in MONTHS
        or (match[3] in _ALSO_WORDS and text[match.start(3)].islower() and not match[4])
    ):
        return []
    # In `1. May I…` and `chapter 2. March 4…` the full stop ends something else.
    if lower[match.end(1)] == "." and not match[4] and match[3] in " ".join(n.split()[0] for n in _NAMES):
        return []
    return _days(match, at, _year(match[4] or match[5] or match[6]), MONTHS[match[3]])


def read_month_first(text: str, lower: str, at: int, floor: int) -> list[Item]:
    """`Sept. 21, 2025` or `November 2023`, from the first digit."""
    name = _MONTH_BEFORE.search(lower, max(at - 16, floor), at)
    if not name or name[1] not in MONTHS or not (match := _MONTH_FIRST.match(lower, at)):
        return []
    start, month = name.start(), MONTHS[name[1]]
    if match[4]:
        return [_date(start, match.end(), Day(int(match[4]), month))]
    unsure = name[1] in _ALSO_WORDS and text[start].islower() and match[0].isdigit()
    if unsure or "," in name[0] or ("." in name[0] and len(name[1]) > 4):
        return []
    return _days(match, start, _year(match[3]), month) or [_date(start, match.end(1), Day(0, month, int(match[1])))]


def read_period(lower: str, at: int) -> list[Item]:
    """A quarter, or a fiscal year, which counts as the number of its year."""
    if match := _QUARTER.match(lower, at):
        quarter = int(match[1] or match[2] or match[4])
        return [_date(at, match.end(), Day(_year(match[3] or match[5] or match[6]), quarter=quarter))]
    if match := _YEAR_QUARTER.match(lower, at):
        return [_date(at, match.end(), Day(int(match[1]), quarter=int(match[2])))]
    if match := _FISCAL_YEAR.match(lower, at):
        digits = str(_year(match[1]))
        (value,) = digit_values(digits)
        return [Item("number", at, match.end(), Quantity((Reading(value, None, ONE),), digits, value, year=True))]
    return []


def read_date_words(lower: str, at: int, word: str) -> Item | None:
    """`noon`, `midnight` or `the third quarter of 2024`."""
    if word in _NAMED_TIMES:
        return Item("date", at, at + len(word), (_NAMED_TIMES[word],), no_alarm=True)
    if match := _WORD_QUARTER.match(lower, at):
        year = _year(match[2] or match[3])
        return Item("date", at, match.end(), (Day(year, quarter=ORDINALS[word]),), no_alarm=not year)
    return None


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
    if hour > 12 or hours[0] == "0" or seconds or ranged or len(minutes or "00") == 1 or oclock == " uhr":
        return Item("date", at, end, (clock,))
    return Item("date", at, end, (clock, clock._replace(hour=(hour + 12) % 24)))
