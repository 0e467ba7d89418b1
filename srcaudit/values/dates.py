"""Dates and quarters."""

import re

from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import ONE, Clock, Day, Item, Quantity, Reading
from srcaudit.values.months import ENGLISH, MONTHS, NAME, months_named
from srcaudit.values.number_words import ORDINALS
from srcaudit.values.numbers import digit_values
from srcaudit.values.times import read_time

_ALSO_WORDS = frozenset(("may", "march", "mar", "mars", "mayo", "august"))

_DAY = r"(3[01]|[12]\d|0?[1-9])"
_TH = r"(?:st|nd|rd|th)?"
_YEAR = r"((?:1[0-9]|2[0-2])\d\d)(?!\d|[.,:]\d)"
_END = r"(?![\da-z%]|[.,:]\d)"
_YMD = pattern(rf"([12]\d\d\d)([-/.])(1[0-2]|0?[1-9])(?:\2{_DAY}(?![\da-su-z]|[-/.]\d(?!\d\d\d))|(?<=-\d\d)(?![\w-]))")
_DMY = pattern(rf"{_DAY}([-/.]){_DAY}\2([12]\d\d\d|\d\d)(?![\da-z]|[/.]\d)")
_MY = pattern(rf"(1[0-2]|0[1-9])/{_YEAR}")
_CJK = pattern(r"(?:(\d{4}) ?[年년] ?)?(1[0-2]|0?[1-9]) ?[月월](?: ?(3[01]|[12]\d|0?[1-9]) ?[日号일])?")
_DAY_ENDING = r"(?:st|nd|rd|th|er|\.?[º°]|\.|:[ea]|ste|de|e|-?го|-?е|ης?)?"
_AND = r"(?: ?- ?| (?:and|to|or|&|y|e|et|und|bis|au|al|en|och|og|и) )"
_DAY_FIRST = pattern(
    rf"{_DAY}{_DAY_ENDING}(?:{_AND}{_DAY}{_DAY_ENDING})?(?:\s(?:day of |of |de |d')?|[-/]?)({NAME})(?![\d_])"
    rf"(?:\.?(?: ?[,،])?(?:\s(?:del? |พ\.ศ\. ?)?|-)(?:{_YEAR}|(?<=[\u0e00-\u0e7f.] )(2[45]\d\d)\b)|/(\d{{4}})"
    r"|(?<=-[a-z]{3})-(\d\d)\b)?"
)
_MONTH_FIRST = pattern(
    rf"{_DAY}{_TH}(?:{_END}|(?=,\d{{4}}))(?:(?: ?- ?| (?:and|to|or|through|&) ){_DAY}{_TH}{_END}(?! [a-z]{{2,}}s\b"
    rf"| ?[ap]\.?m\b))?"
    rf"(?:(?: ?,\s{{0,2}}|\s|\sof\s){_YEAR})?|{_YEAR}"
)
_MONTH_BEFORE = pattern(rf"(?<![^\W\d])({NAME})(?:(?: ?\.)?,?\s(?:of |del? |the )?|[.-]?)$")
_YEAR_FIRST = pattern(rf"{_YEAR}(?:\. gada (?P<day>\d\d?)\.|\.| m\.) (?P<name>{NAME})(?(day)|\.? {_DAY}(?=\.| d\.|-))")
_VIETNAMESE = pattern(rf"(?:{_DAY} thang )?(1[0-2]|0?[1-9])(?:(?:,? nam |, |/){_YEAR}|(?!\d))")
_BEFORE_A_DAY = pattern(r"(?:\b(?:on|from|until|till|since|by|dated|before|after|between)|day ?,?) (?:the )?$")
_AS_A_VERB = pattern(r" (?:be|have|not|also|miles|km|kilomet\w+)\b")
_ENDS_A_CLAUSE = pattern(r" ?(?:[.,;:)\n]|$)")
_CELL_OPENS, _CELL_CLOSES = pattern(r"(?:[|:] |[\t\n>])\Z"), pattern(r" [|\x1e]|[\t<]")
_NEXT_CELL = pattern(r"\d+[\t\n][a-z]+\.? \d\d?(?!\d)")
"""A month that opens a cell or a line, and has a day of its own."""
_BUDDHIST_ERA = 543
_FISCAL = r"(?:fy ?|fiscal (?:year )?)?"
_OF_YEAR = rf"(?:(?:,? |-|/| of (?:the )?| in )?{_FISCAL}(?:{_YEAR}|(?:(?<=fy)|(?<=fy )|['’])(\d\d)\b))?"
_QUARTER = pattern(rf"(?:q([1-4])|([1-4])q(\d\d(?!\d))?|([1-4])(?:st|nd|rd|th)[ -]quarter){_OF_YEAR}(?![\da-z])")
_YEAR_QUARTER = pattern(r"((?:19|20)\d\d)[ -]?q([1-4])\b")
_WORD_QUARTER = pattern(rf"(first|second|third|fourth)[\s-](?:fiscal )?quarter\b{_OF_YEAR}")
_FISCAL_YEAR = pattern(r"[fc]y-?['’]?((?:19|20)?\d\d)(?![\da-z])")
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
    """A date such as 2025年4月18日."""
    match = _CJK.match(lower, at)
    return [_date(at, match.end(), Day(*(int(field or 0) for field in match.groups())))] if match else []


def _days(match: re.Match[str], start: int, year: int, months: tuple[int, ...]) -> list[Item]:
    """One date, or both of `9 and 23 April`."""
    first, second = ([Day(year, month, int(day or 0)) for month in months] for day in match.group(1, 2))
    if not match[2]:
        return [_date(start, match.end(), *first)]
    return [_date(start, match.end(1), *first), _date(match.start(2), match.end(), *second)] if second > first else []


def _is_another_word(text: str, lower: str, name: str, at: int, span: tuple[int, int]) -> bool:
    """Whether `may` or `march`, in lower case at `at`, is a verb. A text may have lost its capitals."""
    if name not in _ALSO_WORDS or not text[at].islower():
        return False
    start, end = span
    if _CELL_OPENS.search(lower, max(start - 2, 0), start) and _CELL_CLOSES.match(lower, end):
        return False
    placed = _BEFORE_A_DAY.search(lower, max(start - 16, 0), start) or _ENDS_A_CLAUSE.match(lower, end)
    return not (placed or (at == start and name == "may")) or _AS_A_VERB.match(lower, end) is not None


def read_day_first(text: str, lower: str, at: int) -> list[Item]:
    """`21st September 2025` or `23 de outubro`."""
    if not (match := _DAY_FIRST.match(lower, at)) or _NEXT_CELL.match(lower, at):
        return []
    name = match[3]
    if name == "thang":
        return read_vietnamese(lower, at)
    year = int(match[5]) - _BUDDHIST_ERA if match[5] else _year(match[4] or match[6] or match[7])
    months = months_named(name, capital=text[match.start(3)].isupper(), full_date=bool(year))
    if not months or (not match[4] and _is_another_word(text, lower, name, match.start(3), match.span())):
        return []
    # In `1. May I…` and `chapter 2. March 4…` the full stop ends something else.
    if lower[match.end(1)] == "." and not match[4] and name in ENGLISH:
        return []
    return _days(match, at, year, months)


def read_month_first(text: str, lower: str, at: int, floor: int) -> list[Item]:
    """`Sept. 21, 2025` or `November 2023`, from the first digit."""
    name = _MONTH_BEFORE.search(lower, max(at - 20, floor), at)
    if not name or not (match := _MONTH_FIRST.match(lower, at)):
        return []
    start = name.start()
    if name[1] == "thang":
        return read_vietnamese(lower, at)
    if not (months := months_named(name[1], capital=text[start].isupper(), full_date=bool(match[3]))):
        return []
    if match[4]:
        return [_date(start, match.end(), *(Day(int(match[4]), month) for month in months))]
    unsure = match[0].isdigit() and _is_another_word(text, lower, name[1], start, (start, match.end()))
    if unsure or "," in name[0] or ("." in name[0] and len(name[1]) > 4) or not (name[1] in MONTHS or match[3]):
        return []
    return _days(match, start, _year(match[3]), months) or [
        _date(start, match.end(1), Day(0, months[0], int(match[1])))
    ]


def read_year_first(lower: str, at: int) -> list[Item]:
    """`2024. október 23.`, as in Hungarian, Lithuanian and Latvian."""
    match = _YEAR_FIRST.match(lower, at)
    # In English, a full stop after a year ends the sentence.
    if not match or (match["name"] in ENGLISH and not lower.startswith("-", match.end())):
        return []
    day = int(match["day"] or match[4])
    days = [Day(int(match[1]), month, day) for month in months_named(match["name"], capital=False, full_date=True)]
    return [_date(at, match.end(), *days)] if days else []


def read_vietnamese(lower: str, at: int) -> list[Item]:
    """`23 tháng 10 năm 2024`, from the day or from the month's number."""
    match = _VIETNAMESE.match(lower, at)
    if not match or not (match[1] or (match[3] and lower.endswith("thang ", 0, at))):
        return []
    return [_date(at, match.end(), Day(int(match[3] or 0), int(match[2]), int(match[1] or 0)))]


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
