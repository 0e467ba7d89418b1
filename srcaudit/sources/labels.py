"""The names by which tags can cite the documents of a record's source."""

import re
from collections import defaultdict

from srcaudit.mentions.tags import DOCUMENT_WORDS, NUMBERED
from srcaudit.sources.passage import Passage
from srcaudit.sources.query import Section
from srcaudit.text.fold import Folded

_LABEL = re.compile(
    rf"[\n\x1e][ \t#*=<(-]{{0,8}}(?:(?P<name>(?:{DOCUMENT_WORDS})[ _#-]?\d{{1,9}})(?=\W{{0,3}}[:\n\])>]| ?\()"
    r"|\[(?P<name2>[^\[\]\n|]{1,80})\](?!\()"
    r"|(?:source|document|file|id): ?(?P<name3>\S{1,80})(?=\s|$))"
)
_PAGE = re.compile(
    r"(?:[\n\x1e\[|(,]|---|===) ?(?:page(?:_number|_label)?:? ?|p\. ?)(\d{1,5})(?=\s?(?:[\n\x1e\]|):,]|of \d|---|===|$))"
)
_EXTENSION = re.compile(r"\.[a-z]{2,5}$")


def spellings(doc: str) -> set[str]:
    """The folded forms under which a document's id may be cited: whole, as a file name, or by its number."""
    name = Folded(doc).lower.strip()
    if numbered := NUMBERED.fullmatch(name):
        return {canonical(name)} if not numbered["page"] else {name}
    base = name.replace("\\", "/").rpartition("/")[2] if _EXTENSION.search(name) else name
    return {name, base, _EXTENSION.sub("", base)}


def canonical(name: str) -> str:
    """`doc-12`, `passage 12` and `12` are one name."""
    numbered = NUMBERED.fullmatch(name)
    return f"{'page ' if numbered['page'] else ''}{int(numbered['number'])}" if numbered else name


def family(name: str) -> str:
    """The sort of a canonical name. A tag is absent only if the source has other names of its sort."""
    return "number" if name.isdigit() else "page" if name.startswith("page ") and name[5:].isdigit() else "name"


class Labels:
    """Ids, positions in a list, and labels within the text."""

    def __init__(self, passage: Passage, ids: list[str], positions: bool) -> None:
        self._named: dict[str, list[Section]] = defaultdict(list)
        ranges = list(passage.document_ranges())
        text = "\n" + passage.lower  # so that a match's start is that of its line in the passage
        labels = [(m["name"] or m["name2"] or m["name3"], m.start()) for m in _LABEL.finditer(text)]
        labels = [
            (name, at)
            for name, at in labels
            if NUMBERED.fullmatch(name) or (name.strip() != "x" and not name.isalpha())
        ]
        self._add_labels(passage, labels, ranges)
        if "page" in text or "p." in text:
            self._add_labels(passage, [(f"page {m[1]}", m.start()) for m in _PAGE.finditer(text)], ranges)
        positional = positions and ids == [str(n) for n in range(1, len(ids) + 1)]
        sections = {doc: Section(doc, passage, start, end) for doc, start, end in ranges}
        if ids and not positional:
            for doc in dict.fromkeys(ids):
                for name in spellings(doc):
                    self._named[name].append(sections.get(doc) or Section(doc, passage, 0, 0))
        if positions and "number" not in map(family, self._named):
            for position, doc in enumerate(ids, 1):
                self._named[str(position)].append(sections.get(doc) or Section(doc, passage, 0, 0))
        self._families = set(map(family, self._named))

    def _add_labels(self, passage: Passage, labels: list[tuple[str, int]], ranges: list[tuple[str, int, int]]) -> None:
        """A label reaches to the next one or to its document's end; the only one in a document covers all of it."""
        index = 0
        for _, low, high in ranges:
            inside = []
            while index < len(labels) and labels[index][1] <= high:
                inside.append(labels[index])
                index += 1
            for n, (label, start) in enumerate(inside):
                end = inside[n + 1][1] if n + 1 < len(inside) else high
                section = Section(label, passage, low if len(inside) == 1 < len(ranges) else start, end)
                for name in spellings(label):
                    self._named[name].append(section)

    def sections(self, name: str) -> list[Section] | None:
        """What a tag names, as `Source.sections` has it."""
        for spelling in (canonical(name), *sorted(spellings(name), key=len, reverse=True)):
            if spelling in self._named:
                return self._named[spelling]
        return [] if family(canonical(name)) in self._families else None

    def name_at(self, at: int, like: str) -> str | None:
        """The name, of the same sort as `like`, of the document that holds an offset."""
        sort = family(canonical(like))
        found = (
            s.name
            for name, sections in self._named.items()
            if family(name) == sort
            for s in sections
            if s.start <= at < s.end
        )
        return next(found, None)
