"""The nearest miss of an absent mention. It is shown to the reader and confirms nothing."""

from collections.abc import Iterable
from operator import ne

from srcaudit.document.document import Document
from srcaudit.model.results import Evidence
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.search.ranking import NEAR
from srcaudit.text.fold import in_word, lowered
from srcaudit.values.identifiers import TOKEN
from srcaudit.values.items import Code, Item, Quantity, moment
from srcaudit.values.units import compatible

_CHUNK = pattern(r"[\w$-][\w./\\@:#+?=&%()-]*\w\)?")
_LONGEST = 800
_WINDOW = 2000
_Scored = tuple[float, int, int]


def _code(query: Query, code: Code, passage: Document) -> _Scored | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    spans = {m[0]: m.span() for shape in (_CHUNK, TOKEN) for m in shape.finditer(passage.lower) if not m[0].isalpha()}
    spans |= {passage.lower[i.start : i.end]: (i.start, i.end) for i in passage.digit_items if i.kind == "identifier"}
    best = process.extractOne(query.written.lower(), list(spans), scorer=OSA.normalized_similarity, score_cutoff=0.6)
    return (best[1], *spans[best[0]]) if best else None


def is_slip(one: str, other: str, *, typo: bool = True) -> bool:
    """Whether two figures have the same digits in any order or, with `typo`, differ in one."""
    return len(one) == len(other) > 0 and (sorted(one) == sorted(other) or (typo and sum(map(ne, one, other)) == 1))


def likeness_of(ours: Item, theirs: Item) -> float:
    """2 for a slip of a digit, unit or scale, 1 for a value of the same sort, else 0."""
    one, other = ours.value, theirs.value
    if isinstance(one, Quantity) and isinstance(other, Quantity):
        if one.shown == other.shown:
            return 2
        mine, found = one.readings[0], other.readings[0]
        if one.year != other.year or not compatible(mine.unit, found.unit) or (mine.unit == "%") != (found.unit == "%"):
            return 0
        slip = is_slip(one.digits, other.digits, typo=len(one.digits) > 2 and mine.unit == found.unit)
        if not slip and not found.value / 3 <= mine.value <= found.value * 3:
            return 0
        return 2 if slip else 1.5 if mine.unit and mine.unit == found.unit else 1
    if (first := moment(ours)) and (second := moment(theirs)) and type(first) is type(second):
        return 1.5 + 0.5 * (sum(x != y for x, y in zip(first, second, strict=True)) == 1)
    return 0


def _value(query: Query, passage: Document) -> _Scored | None:
    best, lower = None, passage.lower
    for item in passage.items:
        if item.kind == query.item.kind and (likeness := likeness_of(query.item, item)):
            near = lower[max(item.start - NEAR, 0) : item.end + NEAR]
            score = likeness + sum(map(near.__contains__, query.roots)) / 2
            enough = score >= 2.5 or likeness == 2 or (item.kind == "date" and score >= 2)
            if enough and (not best or score > best[0]):
                best = (score, item.start, item.end)
    return best


def _wording(quote: str, passage: Document) -> _Scored | None:
    from rapidfuzz import fuzz

    lower, needle, best = passage.lower, lowered(quote), None
    for base in range(0, len(lower), _WINDOW - len(needle)):
        found = fuzz.partial_ratio_alignment(needle, lower[base : base + _WINDOW], score_cutoff=best[0] if best else 70)
        if found and found.dest_end > found.dest_start:
            best = (found.score, base + found.dest_start, base + found.dest_end)
    if not best:
        return None
    score, start, end = best
    while start > max(best[1] - 20, 0) and in_word(lower[start - 1]) and in_word(lower[start]):
        start -= 1
    while end < best[2] + 20 and in_word(lower[end : end + 1]) and in_word(lower[end - 1]):
        end += 1
    inner = lower[start:end].strip(" \n\x1e,;")
    start = lower.find(inner, start)
    return (score, start, start + len(inner)) if inner else None


def closest(query: Query, passages: Iterable[Document]) -> Evidence | None:
    """What in these passages most resembles the mention, if anything does."""
    value, best = query.item.value, None
    if len(query.written) > _LONGEST:
        return None
    for passage in passages:
        if isinstance(value, Code):
            found = _code(query, value, passage)
        else:
            found = _wording(value, passage) if isinstance(value, str) else _value(query, passage)
        if found and (not best or found[0] > best[0][0]):
            best = (found, passage)
    return best[1].evidence(*best[0][1:])[0] if best else None
