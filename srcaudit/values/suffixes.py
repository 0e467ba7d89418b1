"""What follows a number: a scale word, a unit or an ordinal ending."""

from decimal import Decimal
from typing import NamedTuple

from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import GROUPING_SPACE
from srcaudit.values import units
from srcaudit.values.items import ONE, Reading

_NEXT = pattern(
    rf"(\)?\s{{0,2}}\\?(?=%)|\**[ {GROUPING_SPACE}-]?)([%‰¢$€£¥₹₽]|[°º](?: ?[cf]\b)?"
    rf"|[a-zμа-я\u0620-\u064a\u0900-\u0963]+²?"
    r"|[美欧日]元|[公千][里斤克米瓦]|分钟|小时|个月|天|ドル|ユーロ|달러|유로|위안|퍼센트|[元円米원엔])"
)
_PER = pattern(r"/([a-zμ]+(?:[²2]|\^2)?)(?![a-z])")
_INCHES = pattern(r'["″] [a-z]')
_MORE = pattern(r"([ /-][a-z]+)( [a-z]+)?")
_ORDINALS = frozenset(("st", "nd", "rd", "th"))
_OTHER_ORDINAL = pattern(
    r"(?:i?eme|e|ere?|re|nde|e?n?de|ste|s?te[mnrs]?|[rdtmvn]o|[rdtv]a|esim[oa]|[iu]?nc[iu]|\.?ª|[α-ω]{1,2}|[йяе]|го|ом|ой"
    r"|व[ाीे][ंँ])(?!\w)|번째|番目"
)
"""Endings such as those of `14e`, `2do` and `14ος`. Those that follow a hyphen or a full stop leave a bare number."""
_MEASURED = pattern(
    r" (?:race|final|finals|heats?|relay|sprints?|hurdles|run|dash|freestyle|medley|title|champion|gold|track|laps?"
    r"|long|high|tall|wide|deep|away|apart|above|below|down|north|south|east|west|walk)\b"
)
_COUNTED = pattern(r" (?:people|[a-z]{3,}[^\Wsu]s)\b")
_TAIL_WORDS = _ORDINALS | {*units.UNITS, *units.SCALES, *units.MONEY_SCALES, *map(str.lower, units.CASED_UNITS)}


class Tail(NamedTuple):
    """What follows the digits."""

    end: int
    scale: Decimal = ONE
    unit: str | None = None
    ordinal: bool = False
    ambiguous: bool = False
    """`600m` may be metres, millions or minutes."""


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
    if not word and _INCHES.match(lower, at) and lower.count('"', max(at - 200, 0), at) % 2 == 0:
        return Tail(at + 1, unit="in")
    if word not in _TAIL_WORDS:
        ending = not money and lower[at : at + 1] > "9" and not text[at].isupper() and _OTHER_ORDINAL.match(lower, at)
        return Tail(ending.end(), ordinal=True) if ending else Tail(at)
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
    lone = not joined and len(word) == 1 and text[end : end + 2].strip() not in ("", ".", ",", ";", ")", "|", "·m")
    if not unit and len(word) <= 3 and not (lone and (word in "antp" or text[end] == ".")):
        unit = units.CASED_UNITS.get(text[start:end])
    while unit and unit not in units.CURRENCIES and (per := _PER.match(lower, end)):
        name = per[1].replace("^", "")
        if not (under := units.UNITS.get(name) or units.CASED_UNITS.get(name) or units.ONLY_AFTER_PER.get(name)):
            break
        unit, end = f"{unit}{units.PER}{under}", per.end()
    # A sign or code before digits belongs to the next amount, and `2020 year` names no period.
    priced = unit in units.CURRENCIES and len(word) <= 3 and lower[end : end + 2].lstrip()[:1].isdigit()
    if not unit or priced or (money and unit not in units.CURRENCIES):
        return Tail(at, scale)
    return _metres_or_millions(lower, at, end) if joined and unit == "m" == word else Tail(end, scale, unit)


def _metres_or_millions(lower: str, at: int, end: int) -> Tail:
    """`the 400m final` is a distance and `400m users` a count. Without such a word, it may be either."""
    lead = lower[max(at - 16, 0) : at].rstrip("0123456789.,")
    if _MEASURED.match(lower, end) or lead.endswith(("men's ", "x", "x ", "× ")):
        return Tail(end, unit="m")
    if _COUNTED.match(lower, end):
        return Tail(end, units.SCALES["mn"])
    return Tail(end, unit="m", ambiguous=not lead.endswith(("won the ", "in the ", "ran ", "ran the ")))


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
        if tail.ambiguous:
            found.append(Reading(value * units.SCALES["mn"], None, last * units.SCALES["mn"]))
            found.append(Reading(value, "min", last))
    return tuple(found)
