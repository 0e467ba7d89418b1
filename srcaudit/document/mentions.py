"""Everything checkable in an output."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from srcaudit.config import Config
from srcaudit.document.noise import is_noise
from srcaudit.errors import SrcauditError
from srcaudit.text.fold import Folded
from srcaudit.values.citations import find_citations
from srcaudit.values.foreign_numbers import find_foreign_numbers
from srcaudit.values.grammar import scan_digits, scan_words
from srcaudit.values.identifiers import find_named
from srcaudit.values.items import Code, Item
from srcaudit.values.proper_names import find_names
from srcaudit.values.quotes import find_quotes
from srcaudit.values.tags import find_tags

_PATIENCE = 5.0
_SERIAL_DIGITS = 7


def by_position(item: Item) -> tuple[int, int]:
    """Sorts items by their start, the longer first."""
    return item.start, -item.end


def outside(items: Iterable[Item], taken: list[Item]) -> list[Item]:
    """The items, in order, that overlap nothing in `taken`, which is in order too."""
    kept, i = [], 0
    for item in items:
        while i < len(taken) and taken[i].end <= item.start:
            i += 1
        if i == len(taken) or taken[i].start >= item.end:
            kept.append(item)
    return kept


def _layered(upper: list[Item], lower: list[Item]) -> list[Item]:
    """Both lists as one, where `upper` wins any overlap."""
    return sorted(upper + outside(lower, upper), key=by_position) if upper and lower else upper or lower


def _as_serial(item: Item) -> Item:
    """A long run of bare digits, or one with a leading zero, names something and is never rounded."""
    digits = item.digits
    serial = (len(digits) >= _SERIAL_DIGITS and not digits.endswith("000")) or (digits[:1] == "0" and len(digits) > 3)
    if serial and len(digits) == item.end - item.start and digits.isdigit():
        return Item("identifier", item.start, item.end, Code(digits, "serial"))
    return item


def read_values(folded: Folded, terms: Sequence[Item] = ()) -> list[Item]:
    """The identifiers, numbers and dates that a model or a judge writes, in order. `terms` win an overlap."""
    text, lower = folded.text, folded.lower
    named = _layered(list(find_citations(text, lower)), sorted(find_named(text, lower), key=by_position))
    items = scan_digits(text, lower, 0, len(text), source=False)
    if named := _layered([*terms], named):
        # A code such as `ab_1-X2` is longer than the name within it.
        ends = {item.start: item.end for item in items if item.kind == "identifier"}
        items = _layered([item for item in named if ends.get(item.start, 0) <= item.end or _is_term(item)], items)
    items = _layered(items, scan_words(text, lower, items, source=False))
    return _layered(items, find_foreign_numbers(text, lower))


class Extractor:
    """Finds mentions by the built-in rules and the user's."""

    def __init__(self, config: Config) -> None:
        self._identifiers = [regex.compile(pattern) for pattern in config.identifiers]
        self._tags = [regex.compile(pattern) for pattern in config.tags]
        self._ignore = [regex.compile(pattern) for pattern in config.ignore]
        self.has_ignore_rules = bool(self._ignore)
        self._terms = None
        if config.terms:
            from srcaudit.text.terms import Terms

            self._terms = Terms(config.terms)

    @staticmethod
    def _matches(
        patterns: list["regex.Pattern[str]"], text: str, *, whole: bool = False
    ) -> Iterator["regex.Match[str]"]:
        for pattern in patterns:
            try:
                found = (
                    [pattern.fullmatch(text, timeout=_PATIENCE)] if whole else pattern.finditer(text, timeout=_PATIENCE)
                )
                yield from (match for match in found if match and match[0].strip())
            except TimeoutError as error:
                cause = f"the configured pattern {pattern.pattern!r} ran for {_PATIENCE:.0f} seconds on one output"
                raise SrcauditError(
                    cause, remedy="Simplify it; nested repeats such as (a+)+ are the usual cause."
                ) from error

    def _custom(self, text: str, lower: str) -> list[Item]:
        spans = [match.span() for match in self._matches(self._identifiers, text)]
        spans += [hit[1:] for hit in self._terms.find_folded(lower)] if self._terms else []
        found: list[Item] = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if not found or start >= found[-1].end:
                found.append(Item("identifier", start, end, Code(lower[start:end], "term")))
        return found

    def values(self, folded: Folded) -> list[Item]:
        """Those of its values that may say something of the source."""
        items = read_values(folded, self._custom(folded.text, folded.lower) if self._identifiers or self._terms else [])
        return [_as_serial(item) for item in items if _is_term(item) or not is_noise(folded.lower, item)]

    def tags(self, folded: Folded) -> list[Item]:
        """The tags, in order."""
        found = sorted(find_tags(folded.text, folded.lower), key=by_position)
        found = found and outside(found, list(find_citations(folded.text, folded.lower)))  # `[2019]` may open one
        if not self._tags:
            return found
        spans = (
            match.span(1 if match.lastindex and match[1] else 0) for match in self._matches(self._tags, folded.text)
        )
        return _layered(
            sorted((Item("tag", *span, folded.lower[slice(*span)]) for span in spans), key=by_position), found
        )

    def extract(self, folded: Folded, tags: list[Item], *, names: bool) -> list[Item]:
        """The mentions beside `tags`, in order. Values inside a quote are mentions too."""
        items = self.values(folded)
        if tags:
            items = outside(items, tags)
        quotes = find_quotes(folded.text, folded.lower)
        if names:
            items += outside(find_names(folded.text, folded.lower), sorted(items + quotes + tags, key=by_position))
        return sorted(items + quotes, key=by_position) if quotes or names else items

    def ignores(self, text: str) -> bool:
        """Whether the user has asked to leave out a mention with this text."""
        return any(self._matches(self._ignore, text, whole=True))


def _is_term(item: Item) -> bool:
    return isinstance(item.value, Code) and item.value.form == "term"
