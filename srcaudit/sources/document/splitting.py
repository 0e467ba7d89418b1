"""Cutting documents into passages, at places where no value or identifier is cut in two."""

from collections.abc import Iterator

from srcaudit.sources.document.parts import Part
from srcaudit.text.patterns import pattern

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
        yield doc, path, key, text[start : cut.end()], offset + start
        start = cut.end()
    yield doc, path, key, text[start:], offset + start


def split_parts(parts: list[Part]) -> Iterator[list[Part]]:
    """Group parts into passages of one document each."""
    group: list[Part] = []
    size = 0
    for whole in parts:
        for part in _pieces(whole) if len(whole[3]) > _LONGEST else (whole,):
            length = len(part[2]) + len(part[3]) + 4
            if group and (
                part[0] != group[0][0]
                or size + length > _LONGEST
                or (part[4] and part[1:3] == group[-1][1:3] and size > _TARGET)
            ):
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
        if joined and (last := joined[-1])[:3] == part[:3] and last[4] + len(last[3]) == part[4] and part[4]:
            joined[-1] = (*last[:3], last[3] + part[3], last[4])
        else:
            joined.append(part)
    return joined
