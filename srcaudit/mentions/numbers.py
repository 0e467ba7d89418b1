"""Numbers written in digits, with their sign, currency, scale and unit."""

import functools
import re
import unicodedata
from decimal import Decimal
from typing import Literal, NamedTuple

from srcaudit.mentions import units
from srcaudit.mentions.items import Item, Quantity, Reading
from srcaudit.text.fold import GROUPING_SPACE, in_word
from srcaudit.text.patterns import pattern

ZERO, ONE = Decimal(0), Decimal(1)
GLYPHS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
DIGITS = pattern(rf"[0-9]+(?:[.,{GROUPING_SPACE}][0-9]+|['’][0-9]{{3}}(?![0-9]))*")

_GROUPED = pattern(
    rf"(?P<whole>[1-9]\d{{0,2}}(?P<mark>[.,'’ {GROUPING_SPACE}])(?:\d{{3}}(?:(?P=mark)\d{{3}})*"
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
    r"|( ?(?:[x×*·]|\\times|\\cdot) ?10)?(?:\^\{?\(?(-?[0-9]{1,2})(?![0-9.])\)?\}?|(⁻?[⁰¹²³⁴-⁹]{1,2}))"
)
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_NEXT = pattern(
    rf"(\)?\s{{0,2}}\\?(?=%)|\**[ {GROUPING_SPACE}-]?)([%‰¢$€£¥₹₽]|[°º](?: ?[cf]\b)?"
    rf"|[a-zμа-я\u0620-\u064a\u0900-\u0963]+²?"
    r"|[千百万]亿|[千百]万|[美欧日]元|公[里斤]|ドル|[百千万萬亿億兆元円米천만억조원])"
)
_MORE = pattern(r"([ /-][a-z]+)( [a-z]+)?")
_CURRENCY = pattern(r"(?:(?<![a-z])(?:[a-z]{1,2}\$|[a-z]{3}|rs\.?)|[$€£¥₹₩₽₪₦₿])(?=\s{0,2}[(-]?$)")
_RANGE = pattern(r"( ?- ?|-? (?:to|and|or|bis) )[$€£¥₹]?(?=[0-9])")
_SMALLER = pattern(r"([0-9]{1,4})([万萬千만천]?)")
_CODE_GOES_ON = pattern(r"_\w|-[A-Z](?![\w.])")
_ORDINALS = frozenset(("st", "nd", "rd", "th"))
_BARE_SUFFIXES = frozenset(("s", "x", "ish", "yo", "star", "stars", "pcs", "pts", "p", "c", "f", "d", "w", "v"))


class Tail(NamedTuple):
    """What follows the digits."""

    end: int
    scale: Decimal = ONE
    unit: str | None = None
    ordinal: bool = False
    or_million: bool = False
    """`600m` may be metres or millions."""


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
    return (
        (Decimal(digits.replace(",", ".")),) if re.fullmatch(r"\d*\.\d+|\d+,(?:\d{1,2}|\d{5,})|0,\d+", digits) else ()
    )


def _word(lower: str, at: int) -> tuple[str, int, int]:
    """The next word, or the longest known spelling that starts with it, and its span."""
    if not (match := _NEXT.match(lower, at)):
        return "", at, at
    word, (start, end) = match[2], match.span(2)
    if word in units.LONGER_UNITS and (more := _MORE.match(lower, end)):
        for stop in (more.end(), more.end(1)):
            if (spelling := lower[start:stop].replace("-", " ")) in units.UNITS or spelling in units.SCALES:
                return spelling, start, stop
    return word, start, end


def read_tail(text: str, lower: str, at: int, money: bool) -> Tail:
    """The scale word, unit or ordinal ending at `at`."""
    word, start, end = _word(lower, at)
    if not word:
        return Tail(at)
    joined, scale = start == at, ONE
    if joined and word in _ORDINALS:
        return Tail(end, ordinal=True)
    if word in units.MONEY_SCALES and (money or (joined and text[start].isupper() and word != "t")):
        scale = units.MONEY_SCALES[word] if joined or word == "m" or text[start].isupper() else ONE
    elif word in units.SCALES and (joined or word not in ("k", "cr", "mil") or money):
        scale = units.SCALES[word]
    if scale is not ONE:
        at = end
        word, start, end = _word(lower, at)
        if word in ("thousand", "million", "billion", "crore"):
            at, scale = end, scale * units.SCALES[word]
            word, start, end = _word(lower, at)
    unit = units.UNITS.get(word)
    if not unit and len(word) <= 3 and (joined or text[end : end + 1] != "." or word not in "acfnvwl"):
        unit = units.CASED_UNITS.get(text[start:end]) if joined or word not in ("a", "n", "s", "t") else None
    # A sign or code before digits belongs to the next amount, and `2020 year` names no period.
    priced = unit in units.CURRENCIES and len(word) <= 3 and lower[end : end + 2].lstrip()[:1].isdigit()
    if not unit or priced or (money and unit not in units.CURRENCIES):
        return Tail(at, scale)
    return Tail(end, scale, unit, or_million=joined and word == "m")


def readings(
    values: tuple[Decimal, ...], step: Decimal | None, tail: Tail, currency: str | None
) -> tuple[Reading, ...]:
    """Apply a tail to the values that the digits may have."""
    unit, factor = units.FRACTIONAL.get(tail.unit or "", (tail.unit or currency, ONE))
    factor *= tail.scale
    found = []
    for value in values:
        last = ONE.scaleb(int(value.as_tuple().exponent)) if step is None else step
        found.append(Reading(value * factor, unit, last * factor))
        if tail.or_million:
            found.append(Reading(value * units.SCALES["mn"], None, last * units.SCALES["mn"]))
    return tuple(found)


@functools.lru_cache(maxsize=8192)
def plain(digits: str, either: bool, scale: Decimal, unit: str | None, million: bool, currency: str | None) -> Quantity:
    """The quantity of a run of digits. `either` keeps its reading with a decimal comma too."""
    values = digit_values(digits)[: 1 + either]
    year = len(digits) == 4 and "1500" <= digits <= "2100" and digits.isdigit() and not (unit or currency or scale != 1)
    found = readings(values, None, Tail(0, scale, unit, False, million), currency)
    return Quantity(found, digits, values[0], "", scale != 1, year)


def _prefix(text: str, lower: str, start: int, floor: int) -> tuple[int, str | None, Literal["", "-", "+"]]:
    """Step back over a currency and a sign, in either order."""
    currency = None
    sign: Literal["", "-", "+"] = ""
    before = lower[max(start - 7, floor) : start]
    stub = before.rstrip(" \n(-.")
    if stub and (stub[-1] in "$€£¥₹₩₽₪₦₿" or stub[-3:] in units.CURRENCY_SIGNS or stub[-2:] == "rs"):
        match = _CURRENCY.search(lower, max(start - 7, floor), start)
        if match and (currency := units.CURRENCY_SIGNS.get(match[0]) or units.CURRENCY_SIGNS.get(match[0][-1])):
            sign = "-" if before[-1] == "-" else ""
            start = match.start() if match[0] in units.CURRENCY_SIGNS else match.end() - 1
    if start > floor and (mark := text[start - 1]) in "-+":
        previous = text[start - 2 : start - 1]
        # A dash is a sign only after a gap, and not as a bullet or between the ends of a range.
        ranged = previous in " \"'" and start - 2 == floor and floor > 0
        if previous in " \t\n(=[:|*~≈,{\"'“/" and not ranged:
            return start - 1, currency, "-" if mark == "-" else "+"
    if (
        before.endswith(("minus ", "gative "))
        and lower[max(start - 8, 0) : start - 6].strip()[-1:] not in "0123456789)"
    ):
        return lower.rfind(" ", 0, start - 1) + 1, currency, "-" if floor <= lower.rfind(" ", 0, start - 1) + 1 else ""
    return start, currency, sign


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


def read_number(text: str, lower: str, at: int, digits: str, floor: int, *, spaced: bool = True) -> Item | None:
    """The number whose digits stand at `at`, or None when they run on into a code. It starts no sooner than `floor`."""
    start, end = at, at + len(digits)
    if spaced and len(digits) <= 3 and text[end + 1 : end + 4].isdigit() and (match := _SPACED.match(text, at)):
        digits, end = match[0], match.end()
    elif at > floor and text[at - 1] == "." and text[at - 2 : at - 1] in " ($=-\n<>~≈" and digits.isdigit():
        start, digits = at - 1, "." + digits
    values = digit_values(digits) if digits else ()
    if digits and not values:
        digits = re.split(r"[^\d.]", digits)[0]
        if not (values := digit_values(digits)):
            return None
        end = start + len(digits)
    core = start
    start, currency, sign = _prefix(text, lower, start, floor)
    following = text[end : end + 2]
    special = following.strip()[:1]
    exact = None
    if special and (special in "/^eEx×*·-\\" or special.isdigit() or special > "\xb0"):
        exact = _exact_value(text, digits, end)
    tail = read_tail(text, lower, exact[2] if exact else end, currency is not None)
    if (
        tail.unit
        and len(digits) == 4
        and "1500" <= digits <= "2100"
        and (text[end + 1 : tail.end].istitle() or lower[end + 1 : tail.end] == "year")
    ):
        tail = Tail(end)  # the 1965 Watts riots
    stop = tail.end
    if tail.unit == "s" and stop == end + 1 and digits[-1:] == "0" and len(digits) in (2, 4):
        return Item("number", start, stop, plain(digits, False, ONE, None, False, None), soft=True)
    if _CODE_GOES_ON.match(text, stop) and not currency and (stop == end or text[stop] == "_"):
        return None
    next_row = len(digits) > 3 and not digits.isdigit() and text[stop : stop + 3].istitle()
    if in_word(lower[stop : stop + 1]) and in_word(lower[stop - 1]) and not next_row:
        word, _, after = _word(lower, stop)
        if (
            stop > end
            or word not in _BARE_SUFFIXES
            or (word != "x" and (text[stop].isupper() or in_word(lower[after : after + 1])))
        ):
            if not (tail.unit and lower[stop].isdigit() and (lower[stop + 1 : stop + 2] in " .,)" or tail.unit == "h")):
                return None
        else:
            stop = after
    if exact and text[stop - 1] == "$":  # the marks around LaTeX
        start, stop, currency, tail = core, stop - 1, None, Tail(stop - 1)
    if exact:
        found = readings(exact[0], exact[1], tail, currency)
        quantity = Quantity(found, digits, exact[0][0], "", tail.scale != 1)
    elif values:
        either = len(values) > 1 and _COMMA_LANGUAGE.search(lower, max(at - 80, 0), end + 80) is not None
        quantity = plain(digits, either, tail.scale, tail.unit, tail.or_million, currency)
    else:
        return None
    if quantity.scaled and text[stop - 1] > "\u3000" and (smaller := _SMALLER.match(text, stop)):
        extra = Decimal(smaller[1]) * units.SCALES.get(smaller[2], ONE)
        quantity = quantity._replace(readings=(Reading(quantity.readings[0].value + extra, currency, ZERO),))
        stop = smaller.end()
    if sign or tail.ordinal:
        quantity = quantity._replace(sign=sign, ordinal=tail.ordinal, year=False)
    elif text[start - 1 : start] == "(" or text[core - 1 : core] == "(":
        closed = ")" in text[end : stop + 2]
        quantity = quantity._replace(sign="()") if closed and not quantity.year else quantity
        stop += text[core - 1 : core] == "(" and start < core and text[stop : stop + 1] == ")"
    return Item("number", start, stop, quantity)


def join_range(text: str, first: Item, second: Item, *, lenient: bool) -> None:
    """Let the two ends of `$40-45 million` share currency, scale and unit. `lenient` keeps the bare readings too."""
    low, high = first.value, second.value
    link = _RANGE.match(text, first.end)
    if not link or second.start > link.end() or not isinstance(low, Quantity) or not isinstance(high, Quantity):
        return
    own, other = low.readings[0], high.readings[0]
    if low.year and link[1] == "-" and len(high.digits) == 2 and high.digits > low.digits[2:] and not other.unit:
        full = plain(low.digits[:2] + high.digits, False, ONE, None, False, None)
        second.value = full._replace(readings=full.readings + high.readings, digits=high.digits)
        return
    if low.year or low.scaled or not high.shown or (own.unit and own.unit not in units.CURRENCIES):
        return
    if own.unit and not other.unit and "-" in link[1]:
        second.value = high._replace(readings=tuple(r._replace(unit=own.unit) for r in high.readings))
    factor = other.value / high.shown
    if (factor == 1 and (own.unit or not other.unit)) or (own.unit and other.unit not in (None, own.unit)):
        return
    shared = Reading(own.value * factor, own.unit or other.unit, own.step * factor)
    sure = link[1].strip("- ") in ("", "to", "bis") or text.endswith("etween ", 0, first.start)
    if sure and low.shown < high.shown:
        kept = low.readings if lenient and factor != 1 else ()
        first.value = low._replace(readings=(shared, *kept), scaled=high.scaled)
    elif low.shown < high.shown * 5:
        first.value = low._replace(readings=(*low.readings, shared))
