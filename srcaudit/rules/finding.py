"""The hits of a mention, under its likeliest reading that has any."""

from collections.abc import Iterator

from srcaudit.document.document import Hit
from srcaudit.runtime.patterns import pattern
from srcaudit.search.memory import MemorySource
from srcaudit.search.query import Query
from srcaudit.search.source import Source
from srcaudit.values.items import ZERO, Code, Item, Quantity, Reading, days
from srcaudit.values.numbers import digit_values

_WORD_BEFORE = pattern(r"(?<![a-z])[a-z]{2,12} #?$")
_RUNS_IN = pattern(r"\w$|\w[^\s\w]$|\d $")
_RUNS_ON = pattern(r"\w|[^\s\w]\w| \d")
_TWO_WORDS_BEFORE = pattern(r"(?<!\S)\S+\s+\S*$")
_TWO_WORDS_AFTER = pattern(r"\S*(?:\s+\S+){1,2}(?!\S)")
_COPY_REACH = 60


def _other_readings(query: Query) -> Iterator[Item]:
    """What else the span may be: `INV 1042` a code, a long serial an amount."""
    item, value = query.item, query.item.value
    if isinstance(value, Code) and value.form == "serial" and value.needle[0] != "0" and len(value.needle) < 20:
        (amount,) = digit_values(value.needle)
        yield Item("number", item.start, item.end, Quantity((Reading(amount, None, ZERO),), value.needle, amount))
    elif query.written[0].isdigit() and (isinstance(value, Code) or item.digits == query.written):
        word = _WORD_BEFORE.search(query.document.lower, max(item.start - 15, 0), item.start)
        if word and (len(query.written) > 1 or not query.document.text[word.start()].islower()):
            yield Item("identifier", word.start(), item.end, Code(query.document.lower[word.start() : item.end]))
    elif item.digits and query.written.isalnum():
        yield Item("identifier", item.start, item.end, Code(query.written.lower()))


def look_up(query: Query, source: Source, most: int = 1) -> list[Hit]:
    """The best hits of a mention."""
    return source.hits(query, most) or _read_otherwise(query, source)


def stands_in(query: Query, text: MemorySource) -> bool:
    """Whether `look_up` has any hit."""
    return text.holds(query) or bool(_read_otherwise(query, text))


def _read_otherwise(query: Query, source: Source) -> list[Hit]:
    if isinstance(query.item.value, str):
        return []
    for item in _other_readings(query):
        hits = source.hits(Query(item, query.document))
        # The source must write it as a code: `seats 46` is no identifier in `seats 46,200`.
        if hits := [
            h for h in hits if item.kind == "number" or " " not in h.passage.text[h.start : h.end].replace(" (", "")
        ]:
            return hits
    return _copied(query, source)


def _copied(query: Query, source: Source) -> list[Hit]:
    """A value that is run together with other text may be parsed otherwise in the source. A copy is never absent."""
    text, start, end = query.document.text, query.item.start, query.item.end
    before, after = text[max(start - _COPY_REACH, 0) : start], text[end : end + _COPY_REACH]
    if not (_RUNS_IN.search(before[-2:]) or _RUNS_ON.match(after)):
        return []
    left, right = _TWO_WORDS_BEFORE.search(before), _TWO_WORDS_AFTER.match(after)
    if not left or not right:
        return []
    whole = Item("phrase", start - len(left[0]), end + right.end(), left[0] + query.written + right[0])
    for hit in source.hits(Query(whole, query.document)):
        at = hit.passage.text.find(str(whole.value), max(hit.start - 4, 0), hit.end + 4)
        if at >= 0:
            return [Hit(hit.passage, at + len(left[0]), at + len(left[0]) + end - start, "exact")]
    return []


def without_year(query: Query) -> Query:
    """A date as its day and month alone. Anything else stays as it is."""
    bare = tuple(day._replace(year=0) for day in days(query.item) if day.year and day.month)
    return Query(Item("date", query.item.start, query.item.end, bare), query.document) if bare else query
