"""The grammar of values, shared by outputs, sources and rationales.

Only the places that hold a digit or a number word are parsed, and no value spans more than `REACH` characters without
a digit. So a source can be parsed around a likely spot alone, with the same result as from its start.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from srcaudit.lang.meanings import words
from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import pattern, unicode_pattern
from srcaudit.text.fold import SEPARATOR, UNSPACED, in_word, occurrences
from srcaudit.text.words import tokens
from srcaudit.values import dates, identifiers, numbers, ranges, times
from srcaudit.values.items import Code, Item
from srcaudit.values.months import LOCAL_MONTHS, MONTHS
from srcaudit.values.number_words import FIRST_WORDS, read_words
from srcaudit.values.units import CASED_UNITS, CURRENCY_SIGNS, LONGER_UNITS, MONEY_SCALES, SCALES, UNITS

REACH = 24

_DIGIT = pattern(f"[0-9{numbers.GLYPHS}]")
_ASCII_DIGIT = pattern("[0-9]")
_HEAD = unicode_pattern(rf"(?r)[^\W{UNSPACED}]+(?:[-#][^\W{UNSPACED}]+|(?<=[A-Z]{{2}})[./][A-Z]+)*[-#./]?")
_TABLE_FIGURE = pattern(r"\d{1,3},\d{3}(?!\d)|(?<=[a-z]{5})[\d.]+ +[($]?\d")
"""Text taken from a PDF runs a row's label into its first figure: `Inventories11,461`."""
_NEXT_WORD = pattern(r"[ ./-]?([a-z]*)")
_NO_CODE = words("before_number")
_BEFORE_A_DASH = words("before_dash")
_LINKS = words("number_link")
_TIME_WORDS = frozenset(("am", "pm", "a", "p", "o", "h", "uhr", "to", "and", "until", "till", "or"))
_AFTER_A_CLOCK = times.ZONES | {"local", "hrs", "hours", "h"}
_DAY_WORDS = frozenset((*MONTHS, "st", "nd", "rd", "th", "er", "of", "de", "and", "to", "or", ""))
_MONTH_HEADS = {re.split("[^!-~]", name)[0].rstrip(".") for name in LOCAL_MONTHS}
_AFTER_A_DAY = _DAY_WORDS | _MONTH_HEADS | set("d e y et und bis au al en och og ste thang gada".split())
"""The letters a to z with which the word after a day's number may begin."""
_BEFORE_MONTH_DAY = frozenset((*MONTHS, *LOCAL_MONTHS, "of", "de", "del", "the", "thang", ""))
_BEFORE_A_WORD = pattern(r"^.*[-,;|>\"'](?=.)")
_WORDS = FIRST_WORDS | dates.DATE_WORDS
_START = attrgetter("start")
_PLAIN = pattern(
    r"(\d+(?:\.\d\d?)?)(?:(?: |-(?=[a-z]{3})|, |(?<=\d{3})\. )([a-z]{2,}+)(?![\d_]|\.\S)|\.?(?=\n\n| \x1e|$))"
)
_FIELD_VALUE = pattern(rf"(?<=: ){numbers.BARE}(?= {SEPARATOR})")
"""A number that is all of a field's value, as most numbers of a JSON source are. Nothing around it bears on it."""
_TELLING_AFTER = frozenset(
    (*UNITS, *SCALES, *MONEY_SCALES, *LONGER_UNITS, *map(str.lower, CASED_UNITS), *_TIME_WORDS, *_DAY_WORDS)
)
_NOT_PLAIN = _TELLING_AFTER | _AFTER_A_DAY | _AFTER_A_CLOCK
_TELLING_BEFORE = frozenset((*CURRENCY_SIGNS, "minus", "negative"))
_CLOCK = pattern(r"\d\d?:\d\d?(?!\d|-[a-z]{2,4}-\d|:[\da-f]{2}:)")
_CHAIN = pattern(r"[-/: ]\d")
_BEFORE_QUARTER = frozenset(("q", "st", "nd", "rd", "th"))
_LIST_MARK = pattern(r"\d\d?[.)] ")
_LONE = pattern(r"(?:one|first|second|third)(?:[ -]([a-z]+)|%)?")
_JOINS_A_NUMBER = frozenset((*_TELLING_AFTER, *FIRST_WORDS, "and", "point", "fiscal")) - {"of", "to", "or", "", "a"}
_MOST_DIGITS = 40
_TORN = pattern(r"(?: ?, \d{3}(?!\d))+(?: ?\. \d+)?| ?\. \d+| ?: [0-5]\d(?!\d)| (?:st|nd|rd|th)\b")


def _is_phrase(head: str, *, after_number: bool) -> bool:
    """Whether the hyphenated words before some digits are prose."""
    *rest, last = head.split("-")
    joining = _LINKS if after_number or rest else _BEFORE_A_DASH
    return last.lower() in joining and not last.isupper() and all(map(str.isalpha, rest))


def _read_joined(text: str, lower: str, at: int, floor: int) -> list[Item] | None:
    """Digits that follow a letter. None when they are a value after all, as in `USD40` and `mid-2020`."""
    match = _HEAD.match(text, floor, at)
    if not match:
        return None
    start, head = match.start(), lower[match.start() : at].rstrip("-./#")
    mark = text[at - 1]
    if mark in "./" and not text[start : at - 1].isupper():
        return None
    if mark.islower() and head.isalpha() and len(head) > 2 and _TABLE_FIGURE.match(text, at):
        return None
    if head in ("q", "fy", "cy") and (period := dates.read_period(lower, start)):
        return period
    if (head in CURRENCY_SIGNS and mark != "-") or not head.strip("_"):
        return None
    prose = head in _NO_CODE and (not mark.isalpha() or head == "x" or len(head) > 1) and not text[start:at].isupper()
    prose = prose or (mark == "-" and _is_phrase(text[start : at - 1], after_number=start - 1 == floor > 0))
    by = head == "x" and start == floor > 0 and lower[start - 1] != " "
    if prose or by or (head in MONTHS and not text[start:at].isupper()):
        return None
    return [identifiers.read_code(text, lower, start)]


def _read_plain(lower: str, at: int, digits: str, previous: str) -> Item | None:
    """A short cut for the commonest case: a number between two words that do not bear on it."""
    match = _PLAIN.match(lower, at)
    if not match or match[1] != digits or match[2] in _NOT_PLAIN or previous in _TELLING_BEFORE:
        return None
    if previous and not previous[-1].isalpha() and previous[-1] not in ":,":
        return None
    return Item("number", at, at + len(digits), numbers.bare(digits))


@memo
def _may_be_a_month(word: str) -> bool:
    return bool(word) and _BEFORE_A_WORD.sub("", word.rstrip(".,-")) in _BEFORE_MONTH_DAY


def _read_by_previous(text: str, lower: str, at: int, floor: int, previous: str, source: bool) -> list[Item]:
    """What the word before the digits announces: a month, or in an output a section or a version."""
    if _may_be_a_month(previous):
        return dates.read_month_first(text, lower, at, floor)
    previous = previous[-1] if previous.endswith("§") else previous
    if source or previous not in identifiers.LABELS:
        return []
    item = identifiers.read_labelled(lower, at, previous, lower.rfind(previous, 0, at))
    return [item] if item else []


def _read_date(text: str, lower: str, at: int, digits: str, word: str, chain: str) -> list[Item]:
    """A date that begins with these digits. `word` follows them; `chain` is the mark, if any, before more digits."""
    if chain in ("-", "/") or digits.count(".") > 1:
        if found := dates.read_numeric_date(lower, at):
            return found
    elif lower[at + len(digits) : at + len(digits) + 1] > "\u3000":
        return [clock] if (clock := times.read_cjk_time(lower, at)) else dates.read_cjk_date(lower, at)
    if word in _BEFORE_QUARTER and (found := dates.read_period(lower, at)):
        return found
    if len(digits) == 4 and word in ("", "m"):
        return dates.read_year_first(lower, at)
    return dates.read_day_first(text, lower, at) if len(digits) <= 2 and word in _AFTER_A_DAY else []


def _read_other(text: str, lower: str, at: int, digits: str, floor: int, source: bool) -> list[Item]:
    """Try each sort of value that the characters around the digits allow, the most specific first."""
    end = at + len(digits)
    before, match = text[at - 1] if at > floor else " ", _NEXT_WORD.match(lower, end)
    word, chain = match[1] if match else "", lower[end] if _CHAIN.match(lower, end) else ""
    if before not in "$€£":
        if chain != ":" and (found := _read_date(text, lower, at, digits, word, chain)):
            return found
        if word in _AFTER_A_CLOCK and (clock := times.read_military_time(lower, at)):
            also = numbers.read_number(text, lower, at, digits, floor) if source else None
            return [also, clock] if also else [clock]
        item = identifiers.read_plan(lower, at) if len(digits) == 3 and not source else None
        # A DOI, an arXiv version or a law report.
        cited = digits[:3] == "10." or (0 < len(word) <= 2 and (word == "v" or "." in lower[end : end + 4]))
        parted = chain or before in "(+" or digits.count(".") > 1 or lower[at + 2 : at + 9 : 3] == ":::"
        if not item and (parted or cited):
            item = None if _is_grouped(digits) else identifiers.read_structured(text, lower, at, floor)
        may_be_time = (chain or word in _TIME_WORDS) and len(digits) <= 5
        if item := item or (times.read_time(lower, at) if may_be_time else None):
            return [item]
    if item := numbers.read_number(text, lower, at, digits, floor):
        return _with_parts(text, lower, at, item, floor) if source and chain == " " else [item]
    return [identifiers.read_code(text, lower, at)]


def _read_at(text: str, lower: str, at: int, floor: int, source: bool) -> list[Item]:
    before = text[at - 1] if at > floor else " "
    if before != " " and (in_word(before) or before == "_" or (before in "-#./" and in_word(text[max(at - 2, floor)]))):
        joined = _read_joined(text, lower, at, floor)
        if joined is not None:
            return joined
    if before not in "$€£" and _CLOCK.match(lower, at) and (item := times.read_time(lower, at)):
        return [item]
    run = numbers.DIGITS.match(text, at)
    digits = run[0] if run else ""
    if len(digits) > _MOST_DIGITS:
        return _read_list(text, lower, at, digits)
    words = lower[at - 14 if at - 14 > floor else floor : at].rsplit(None, 1)
    previous = words[-1].lstrip("(*[\"'“") if words else ""
    if found := _read_by_previous(text, lower, at, floor, previous, source):
        return found
    if before in " \n" and (item := _read_plain(lower, at, digits, previous)):
        return [item]
    return _read_other(text, lower, at, digits, floor, source)


def _is_grouped(digits: str) -> bool:
    return digits.count(".") > 1 and bool(numbers.digit_values(digits)) and digits.count(".") != 3


def _read_list(text: str, lower: str, at: int, digits: str) -> list[Item]:
    """A very long run of digits: numbers with only commas between them, or one serial."""
    found = []
    for piece in digits.split(","):
        item = numbers.read_number(text, lower, at, piece, at) if len(piece) <= _MOST_DIGITS else None
        found.append(item or Item("identifier", at, at + len(piece), Code(piece, "serial")))
        at += len(piece) + 1
    return found


def _with_parts(text: str, lower: str, at: int, whole: Item, floor: int) -> list[Item]:
    """In a source, `27 640` may also be two cells of a table."""
    end = at + len(whole.digits)
    if " " not in text[at:end] or (text[end : end + 1] == " " and text[end + 1 : end + 2].islower()):
        return [whole]
    parts = []
    for piece in text[at:end].split():
        if piece[0] == "0":
            return [whole]
        if item := numbers.read_number(text, lower, at, piece, max(floor, at - 6), spaced=False):
            item.no_alarm = True
            parts.append(item)
        at += len(piece) + 1
    return [*parts, whole]


def _mended(text: str, lower: str, piece: Item) -> list[Item]:
    """In a source that a tokeniser has been over, `1 , 200` and `2. 15` may also be one number."""
    digits = piece.digits
    torn = _TORN.match(lower, piece.end) if 0 < len(digits) <= 3 and lower[piece.end - 1].isdigit() else None
    if not torn:
        return []
    # Only lost capitals or a group's leading zero tell `1, 200` from a list.
    if torn[0][0] != " " and torn[0][:3] != ", 0" and not text[max(piece.start - 200, 0) : torn.end() + 200].islower():
        return []
    gaps = torn[0].count(" ")
    joined, low = (
        f" {whole[piece.start : piece.end]}{torn[0].replace(' ', '')}{whole[torn.end() : torn.end() + REACH]}"
        for whole in (text, lower)
    )
    item = _read_at(joined, low, 1 + piece.end - len(digits) - piece.start, 0, False)[0]
    item.start, item.end, item.no_alarm = piece.start, piece.start + item.end - 1 + gaps, True
    return [item] if item.end >= torn.end() else []


def scan_digits(text: str, lower: str, start: int, stop: int, *, source: bool) -> list[Item]:
    """The values and codes whose first digit lies in a range of the text, in order."""
    found: list[Item] = []
    floor = position = start
    next_digit = (_ASCII_DIGIT if text.isascii() else _DIGIT).search
    while match := next_digit(text, position, stop):
        at = match.start()
        if source and (field := _FIELD_VALUE.match(lower, at - (lower[at - 1] == "-"))):
            floor = position = field.end()
            found.append(Item("number", field.start(), floor, numbers.bare(field[0])))
            continue
        mark = _LIST_MARK.match(text, at) if not source and text[at - 1] == "\n" else None
        if mark and lower[mark.end() : mark.end() + 3] not in MONTHS:
            floor = position = mark.end()
            continue
        items = _read_at(text, lower, at, floor, source)
        first = items[0]
        if found and first.kind == "number" and first.start - floor <= 6 and found[-1].kind == "number":
            ranges.join_range(text, found[-1], first, lenient=source)
            if first.start - floor <= 3:
                ranges.join_dimensions(text, found, first)
        if source and " " in text[first.end : first.end + 2]:
            found += _mended(text, lower, first)
        found += items
        floor = position = max(items[-1].end, at + 1)
    return found


def restart(text: str, at: int) -> int | None:
    """A place shortly before `at` from which parsing gives what it would from the start, if there is one."""
    low = max(at - 8 * REACH, 0)
    if (part := text.rfind(SEPARATOR, low, at)) >= 0:
        low = part
    while at - REACH > low:
        if not (digit := _DIGIT.search(text, at - REACH, at)):
            space = text.rfind(" ", max(low, at - 2 * REACH), at - REACH + 1)
            if space >= 0 and not (digit := _DIGIT.search(text, space, at)):
                return space
            if not digit:
                break
        at = digit.start()
    return low if low == 0 or part >= 0 else None


def word_places(lower: str, word: str) -> list[int]:
    """Where a word stands with no letter or digit beside it."""
    places, size = occurrences(lower, word), len(word)
    return [at for at in places if not (in_word(lower[at - 1 : at]) or in_word(lower[at + size : at + size + 1]))]


def read_lone_word(text: str, lower: str, at: int) -> Item | None:
    """A short cut for a number word that no word before it can be joined to."""
    words = lower[max(at - 14, 0) : at].rsplit(None, 1)
    previous = words[-1] if words else ""
    word = _NEXT_WORD.match(lower, at)
    if not word or word[1] in dates.DATE_WORDS or not previous.rstrip(",.").isalpha() or previous in _JOINS_A_NUMBER:
        return None
    return read_words(text, lower, at, word[1]) if previous not in ("a", "an") else None


def scan_words(text: str, lower: str, taken: Sequence[Item], *, source: bool) -> list[Item]:
    """The values in words that lie outside the items `taken`, which are in order."""
    if not (present := _WORDS.intersection(tokens(lower))):
        return []
    found: list[Item] = []
    floor = 0
    for at, word in sorted([(place, w) for w in present for place in word_places(lower, w)]):
        if at < floor or ((i := bisect_right(taken, at, key=_START)) and taken[i - 1].end > at):
            continue
        # In an output, `one` and `first` by themselves are seldom counts.
        if not source and (lone := _LONE.match(lower, at)) and lone[1] not in _JOINS_A_NUMBER:
            continue
        item = dates.read_date_words(lower, at, word) if word in dates.DATE_WORDS else None
        if item := item or (read_words(text, lower, at, word) if word in FIRST_WORDS else None):
            found.append(item)
            floor = item.end
    return found
