"""Numbers written in digits, with their sign, currency, scale and unit."""

import functools
import re
import unicodedata
from decimal import Decimal
from typing import Literal

from srcaudit.runtime.frozen import named_tuple
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import GROUPING_SPACE, in_word
from srcaudit.values import units
from srcaudit.values.items import ONE, ZERO, Item, Quantity, Reading
from srcaudit.values.magnitudes import read_compound
from srcaudit.values.suffixes import Tail, next_word, read_tail, readings

GLYPHS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
DIGITS = pattern(rf"[0-9]+(?:[.,{GROUPING_SPACE}][0-9]+|['’_][0-9]{{3}}(?![0-9]))*")

_GROUPED = pattern(
    rf"(?P<whole>[1-9]\d{{0,2}}(?P<mark>[.,'’_ {GROUPING_SPACE}])(?:\d{{3}}(?:(?P=mark)\d{{3}})*"
    rf"|(?<=,)(?:\d\d,)+\d{{3}}))"
    r"(?:(?!(?P=mark))[.,](?P<part>\d+))?"
)
_SPACED = pattern(r"[1-9][0-9]{0,2}(?: [0-9]{3})+(?:,[0-9]{1,2})?(?![0-9]|[.,/:-][0-9])")
_COMMA_LANGUAGE = pattern(
    r"\b(?:der|das|und|von|mit|wurden?|betr[au]gt?|sind|les|des|une|est|sont|del|las|por|una|della|het|een|nao)\b|\d ?€"
)
_FRACTION = pattern(rf" ?([{GLYPHS}])|(?:[ -]([1-9][0-9]?))?/([1-9][0-9]?)(?![0-9]|[/.,][0-9])(?:ths?|rds?)?")
_POWER = pattern(
    r"[eE]([-+]?[0-9]{1,3})(?![0-9A-Za-z])"
    r"|( ?(?:[x×*·]) ?10)?(?:\^\{?\(?(-?[0-9]{1,2})(?![0-9.])\)?\}?|(⁻?[⁰¹²³⁴-⁹]{1,2}))"
)
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_CURRENCY = pattern(r"(?:(?<![a-z])(?:[a-z]{1,2}\$|[a-z]{3}|rs\.?)|[$€£¥₹₩₽₪₦₿])(?=\s{0,2}[(-]?$)")
_SIGN_WORD = pattern(r"(?<![\d)] )\b(?:minus|negative) $")
_MAY_BE_EXACT = pattern(rf"[/^⁻⁰¹²³⁴-⁹]|[eE][-+\d]| ?[{GLYPHS}x×*·]|[ -]\d\d?/")
_PERCENT_FIRST = pattern(r"(?<![^\s(])%\d+(?:[.,]\d+)?(?![\w%])")
"""As Turkish writes it: `%15`."""
_SPELT_OUT = pattern(r"(?:ty|teen|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred) \($")
_CODE_GOES_ON = pattern(r"_\w|-[A-Z]s?(?!\w|\.\w)|-[A-Z]{2,5}-\d")
BARE = r"-?[0-9]{1,15}(?:\.[0-9]{1,2})?"
"""Digits that `bare` may read, if they are all of a field or a cell."""
_BARE_SUFFIXES = frozenset(("s", "x", "ish", "in", "yo", "star", "stars", "pcs", "pts", "p", "c", "f", "d", "w", "v"))


@functools.lru_cache(maxsize=8192)
def digit_values(digits: str) -> tuple[Decimal, ...]:
    """A run of digits and separators by its own shape; a second value is its reading with a decimal comma."""
    if digits.isdigit():
        return (Decimal(digits),)
    if grouped := _GROUPED.fullmatch(digits):
        whole = Decimal(re.sub(r"\D", "", grouped["whole"]) + "." + (grouped["part"] or ""))
        if grouped["part"] or grouped["mark"] not in ".," or digits.count(grouped["mark"]) > 1:
            return (whole,)
        fraction = Decimal(digits.replace(",", "."))
        return (whole, fraction) if grouped["mark"] == "," else (fraction, whole)
    decimal = re.fullmatch(r"\d*\.\d+|\d+,(?:\d{1,2}|\d{5,})|0,\d+", digits)
    return (Decimal(digits.replace(",", ".")),) if decimal else ()


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and "1500" <= digits <= "2100" and digits.isdigit()


@functools.lru_cache(maxsize=8192)
def plain(
    digits: str, either: bool, scale: Decimal, unit: str | None, ambiguous: bool, currency: str | None
) -> Quantity:
    """The quantity of a run of digits. `either` keeps its reading with a decimal comma too."""
    values = digit_values(digits)[: 1 + either]
    year = _is_year(digits) and not (unit or currency or scale != 1)
    found = readings(values, None, Tail(0, scale, unit, False, ambiguous), currency)
    return Quantity(found, digits, values[0], "", scale != 1, year)


@functools.lru_cache(maxsize=8192)
def bare(digits: str) -> Quantity:
    """The quantity of digits with at most a minus and a decimal point, and nothing around them."""
    if digits[0] == "-":
        return bare(digits[1:])._replace(sign="-", year=False)
    value, decimals = Decimal(digits), len(digits.partition(".")[2])
    reading = named_tuple(Reading, (value * ONE, None, ONE.scaleb(-decimals)))
    return named_tuple(Quantity, ((reading,), digits, value, "", False, _is_year(digits), False))


def _prefix(text: str, lower: str, start: int, floor: int) -> tuple[int, str | None, Literal["", "-", "+"]]:
    """Step back over a currency and a sign, in either order."""
    low = max(start - 7, floor)
    before, currency = lower[low:start], None
    stub = before.rstrip(" \n(-.")
    priced = stub[-1:] in units.CURRENCY_SIGNS or stub[-3:] in units.CURRENCY_SIGNS or stub[-2:] == "rs"
    if priced and (match := _CURRENCY.search(lower, low, start)):
        name = match[0] if match[0] in units.CURRENCY_SIGNS else match[0][-1]
        if currency := units.CURRENCY_SIGNS.get(name):
            start = match.end() - len(name)
            if before[-1] == "-":
                return start, currency, "-"
    if start > floor and (mark := text[start - 1]) in "-+":
        previous = text[start - 2 : start - 1]
        # A dash is a sign only after a gap, and not between the ends of a range.
        if previous in " \t\n(=[:|*~≈,{\"'“/" and not (previous in " \"'" and start - 2 == floor > 0):
            return start - 1, currency, "-" if mark == "-" else "+"
    elif before.endswith(("minus ", "ative ")) and (word := _SIGN_WORD.search(lower, max(start - 12, floor), start)):
        return word.start(), currency, "-"
    return start, currency, ""


def _exact_value(text: str, digits: str, end: int) -> tuple[tuple[Decimal, ...], Decimal | None, int] | None:
    """The values, step and end of a fraction or a power that begins with `digits`."""
    if (match := _FRACTION.match(text, end)) and (digits.isdigit() or not digits):
        whole = Decimal(digits or 0)
        if match[1]:
            top, bottom = unicodedata.normalize("NFKC", match[1]).split("⁄")
            return (whole + Decimal(top) / Decimal(bottom),), ZERO, match.end()
        over, under = Decimal(match[2] or whole), Decimal(match[3])
        if 0 < over < under and under in (2, 3, 4, 5, 6, 8, 16, 32):
            value = over / under + (whole if match[2] else 0)
            return ((value, over) if under == 5 and not match[2] else (value,)), ZERO, match.end()
    if (match := _POWER.match(text, end)) and (match[1] or match[2] or digits == "10" or (digits == "2" and match[3])):
        power = int(match[1] or match[3] or match[4].translate(_RAISED))
        base = digit_values(digits)[0]
        if match[1] or match[2]:
            return (base.scaleb(power),), None, match.end()
        return (base**power,), ZERO, match.end()
    return None


def _extent(text: str, at: int, digits: str, floor: int, spaced: bool) -> tuple[int, str]:
    """The start and digits of the number at `at`: longer for `27 640` and `.5`, shorter for the list `1,2,3`."""
    end = at + len(digits)
    if spaced and len(digits) <= 3 and text[end + 1 : end + 4].isdigit() and (match := _SPACED.match(text, at)):
        return at, match[0]
    if at > floor and text[at - 1] == "." and text[at - 2 : at - 1] in " ($=-\n<>~≈" and digits.isdigit():
        return at - 1, "." + digits
    return at, digits if not digits or digit_values(digits) else re.split(r"[^\d.]", digits)[0]


def _past_suffix(text: str, lower: str, digits: str, end: int, tail: Tail) -> int | None:
    """Where a number ends that has a letter or digit right behind it, or None if that makes it a code."""
    stop = tail.end
    if len(digits) > 3 and not digits.isdigit() and text[stop : stop + 3].istitle():
        return stop  # the next row of a table taken from a PDF
    word, _, after = next_word(lower, stop)
    stands_alone = word == "x" or not (text[stop].isupper() or in_word(lower[after : after + 1]))
    if stop == end and word in _BARE_SUFFIXES and stands_alone:
        return after
    second_part = tail.unit and lower[stop].isdigit() and (lower[stop + 1 : stop + 2] in " .,)" or tail.unit == "h")
    return stop if second_part else None


def _with_marks(text: str, item: Item, quantity: Quantity, core: int, end: int) -> Item:
    """Add the accounting brackets around a number."""
    if "(" in (text[item.start - 1 : item.start], text[core - 1 : core]) and ")" in text[end : item.end + 2]:
        item.value = quantity if quantity.year or quantity.sign or quantity.ordinal else quantity._replace(sign="()")
        item.end += text[core - 1] == "(" and item.start < core and text[item.end : item.end + 1] == ")"
    return item


def _compound(text: str, lower: str, digits: str, core: int, currency: str | None) -> tuple[Quantity, int] | None:
    """The quantity and end of an amount such as `2억 5천만 원`. `제3조` is an article's number."""
    end = core + len(digits)
    indian = lower.startswith((" crore", " lakh"), end)
    if not indian and (lower[end : end + 2].isascii() or lower.endswith(("제", "第", "제 "), 0, core)):
        return None
    first = digit_values(digits)[0]
    found = read_compound(lower, first, end, indian=indian)
    if not found or (indian and not any(map(str.isdigit, lower[end : found.end]))):
        return None
    tail = read_tail(text, lower, found.end, currency is not None)
    return Quantity(readings(found.values, found.step, tail, currency), digits, first, scaled=True), tail.end


def read_number(text: str, lower: str, at: int, digits: str, floor: int, *, spaced: bool = True) -> Item | None:
    """The number whose digits stand at `at`, or None when they run on into a code. It starts no sooner than `floor`."""
    core, digits = _extent(text, at, digits, floor, spaced)
    end, values = core + len(digits), digit_values(digits) if digits else ()
    if digits and not values:
        return None
    start, currency, sign = _prefix(text, lower, core, floor)
    if values and (compound := _compound(text, lower, digits, core, currency)):
        return Item("number", start, compound[1], compound[0]._replace(sign=sign))
    exact = _exact_value(text, digits, end) if _MAY_BE_EXACT.match(text, end) else None
    tail = read_tail(text, lower, exact[2] if exact else end, currency is not None)
    if tail.end == end and text[end : end + 2] == ") " and _SPELT_OUT.search(lower, max(core - 12, 0), core):
        tail = read_tail(text, lower, end + 1, False)._replace(end=end)  # forty-five (45) days
    if not (tail.unit or currency) and _PERCENT_FIRST.match(text, max(core - 1, floor)):
        start, tail = core - 1, tail._replace(unit="%")
    if tail.unit == "s" and tail.end == end + 1 and digits[-1:] == "0" and len(digits) in (2, 4):
        return Item("number", start, tail.end, plain(digits, False, ONE, None, False, None), no_alarm=True)  # a decade
    if tail.unit and _is_year(digits) and (text[end + 1 : tail.end].istitle() or lower[end + 1 : tail.end] == "year"):
        tail = Tail(end)  # the 1965 Watts riots
    stop: int | None = tail.end
    following = lower[tail.end : tail.end + 1]
    joined = following == "_" or (following == "-" and tail.end == end)
    if joined and not currency and _CODE_GOES_ON.match(text, tail.end):
        return None
    if following != " " and in_word(following) and in_word(lower[tail.end - 1]):
        stop = _past_suffix(text, lower, digits, end, tail)
    if stop is None or not (exact or values):
        return None
    if exact:
        quantity = Quantity(readings(exact[0], exact[1], tail, currency), digits, exact[0][0], "", tail.scale != 1)
    else:
        either = len(values) > 1 and _COMMA_LANGUAGE.search(lower, max(at - 80, 0), end + 80) is not None
        quantity = plain(digits, either, tail.scale, tail.unit, tail.ambiguous, currency)
    if sign or tail.ordinal:
        quantity = quantity._replace(sign=sign, ordinal=tail.ordinal, year=False)
    return _with_marks(text, Item("number", start, stop, quantity), quantity, core, end)
