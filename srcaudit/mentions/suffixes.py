"""What follows a number: a scale word, a unit or an ordinal ending."""

from decimal import Decimal
from typing import NamedTuple

from srcaudit.mentions import units
from srcaudit.mentions.items import ONE, Reading
from srcaudit.text.fold import GROUPING_SPACE
from srcaudit.text.patterns import pattern

_NEXT = pattern(
    rf"(\)?\s{{0,2}}\\?(?=%)|\**[ {GROUPING_SPACE}-]?)([%‰¢$€£¥₹₽]|[°º](?: ?[cf]\b)?"
    rf"|[a-zμа-я\u0620-\u064a\u0900-\u0963]+²?"
    r"|[千百万]亿|[千百]万|[美欧日]元|公[里斤]|分钟|小时|个月|天|ドル|[百千万萬亿億兆元円米천만억조원])"
)
_PER = pattern(r"/([a-z]+)")
_INCHES = pattern(r'["″] [a-z]')
_MORE = pattern(r"([ /-][a-z]+)( [a-z]+)?")
_ORDINALS = frozenset(("st", "nd", "rd", "th"))
_TAIL_WORDS = _ORDINALS | {*units.UNITS, *units.SCALES, *units.MONEY_SCALES, *map(str.lower, units.CASED_UNITS)}


class Tail(NamedTuple):
    """What follows the digits."""

    end: int
    scale: Decimal = ONE
    unit: str | None = None
    ordinal: bool = False
    or_million: bool = False
    """`600m` may be metres or millions."""


def next_word(lower: str, at: int) -> tuple[str, int, int]:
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
    word, start, end = next_word(lower, at)
    if (
        not word
        and lower[at : at + 1] in '"″'
        and _INCHES.match(lower, at)
        and lower.count('"', max(at - 200, 0), at) % 2 == 0
    ):
        return Tail(at + 1, unit="in")
    if word not in _TAIL_WORDS:
        return Tail(at)
    joined, scale = start == at, ONE
    if joined and word in _ORDINALS:
        return Tail(end, ordinal=True)
    if word in units.MONEY_SCALES and (money or (joined and text[start].isupper())):
        scale = units.MONEY_SCALES[word] if joined or word == "m" or text[start].isupper() else ONE
    elif word in units.SCALES and (joined or word not in ("k", "cr", "mil") or money):
        scale = units.SCALES[word]
    if scale is not ONE:
        at = end
        word, start, end = next_word(lower, at)
        if word in ("thousand", "million", "billion", "crore"):
            at, scale = end, scale * units.SCALES[word]
            word, start, end = next_word(lower, at)
    unit = units.UNITS.get(word) if text[start:end] != "Mi" else None
    # A lone letter after a space is more often a word or an initial.
    lone = not joined and len(word) == 1 and text[end : end + 2].strip() not in ("", ".", ",", ")", "·m")
    if not unit and len(word) <= 3 and not (lone and (word in "anstp" or text[end] == ".")):
        unit = units.CASED_UNITS.get(text[start:end])
    if unit and unit not in units.CURRENCIES and (per := _PER.match(lower, end)):
        under = units.UNITS.get(per[1]) or units.CASED_UNITS.get(per[1])
        unit, end = (f"{unit}{units.PER}{under}", per.end()) if under else (unit, end)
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
