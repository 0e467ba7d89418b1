"""Cutting documents into passages, at places where no value or identifier is cut in two."""

from collections.abc import Iterator

from srcaudit.document.parts import Part, is_csv_cell
from srcaudit.runtime.patterns import pattern

_TARGET, _LONGEST = 1200, 2400
_CUTS = tuple(
    pattern(source)
    for source in (
        r"\n\s*\n",
        r"(?<=[a-z]{5})[.!?]\s+(?=[A-Z])|。",
        r"(?<=\D{24})(?<!-)\n(?=\D{24})",
        r"\n",
        r"(?<=\D{24}) (?=\D{24})",
        r"\s",
        r"[,;，]",
    )
)


def _pieces(part: Part) -> Iterator[Part]:
    doc, path, key, text, offset = part
    start = 0
    while len(text) - start > _LONGEST:
        cut = next((m for cuts in _CUTS if (m := cuts.search(text, start + _TARGET, start + _LONGEST))), None)
        cut = cut or _CUTS[-2].search(text, start + _LONGEST)
        if not cut:
            break
        yield Part(doc, path, key, text[start : cut.end()], offset + start)
        start = cut.end()
    yield Part(doc, path, key, text[start:], offset + start)


def _same_value(one: Part, other: Part) -> bool:
    return (one.doc, one.path, one.key) == (other.doc, other.path, other.key)


def split_parts(parts: list[Part]) -> Iterator[list[Part]]:
    """Group parts into passages of one document each."""
    group: list[Part] = []
    size, opening = 0, ""
    for whole in parts:
        # The cells of a CSV row are known only by their order, so they stay together.
        opening = whole.key and (opening or whole.key)
        within_row = is_csv_cell(whole) and whole.key != opening and size < 2 * _LONGEST
        for part in _pieces(whole) if len(whole.text) > _LONGEST else (whole,):
            length = len(part.key) + len(part.text) + 4
            goes_on = group and part.offset and _same_value(part, group[-1])
            full = (size + length > _LONGEST and not within_row) or (goes_on and size > _TARGET)
            if group and (full or part.doc != group[0].doc):
                yield group
                group, size = [], 0
            group.append(part)
            size += length
    if group:
        yield group


def rejoin(parts: list[Part]) -> list[Part]:
    """The parts of neighbouring passages, with the pieces of one text put together again."""
    joined: list[Part] = []
    for part in parts:
        last = joined[-1] if joined else None
        if last and _same_value(last, part) and 0 < part.offset == last.offset + len(last.text):
            joined[-1] = last._replace(text=last.text + part.text)
        else:
            joined.append(part)
    return joined
