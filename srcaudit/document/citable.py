"""The names by which tags can cite the documents of a source."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from srcaudit.document.document import Document, Hit, Section
from srcaudit.document.headings import find_headings, find_pages, looks_like_name
from srcaudit.document.parts import UNNAMED, Part
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import Folded
from srcaudit.values.tags import NUMBERED

_EXTENSION = pattern(r"\.[a-z]{2,5}$")
_PLACE = pattern(r"page \d+")
_ID_KEYS = ("id", "_id", "doc_id", "document_id", "chunk_id")
_NAME_KEYS = frozenset((*_ID_KEYS, "source", "file", "filename", "file_name", "path", "url", "title"))
_TEXT_KEYS = frozenset(("text", "content", "page_content", "body", "snippet", "passage"))


@functools.lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return Folded(name).lower.strip()


def _file_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2] if _EXTENSION.search(name) else name


@functools.lru_cache(maxsize=4096)
def spellings(doc: str) -> frozenset[str]:
    """The folded forms under which a document's id may be cited: whole, as a file name, or by its number."""
    name = _fold(doc)
    if NUMBERED.fullmatch(name):
        return frozenset([canonical(name)])
    base = _file_name(name)
    return frozenset([name, base, _EXTENSION.sub("", base)])


def canonical(name: str) -> str:
    """`doc-12`, `passage 12` and `12` are one name."""
    numbered = NUMBERED.fullmatch(name)
    return f"{'page ' if numbered['page'] else ''}{int(numbered['number'])}" if numbered else name


def family(name: str) -> str:
    """The sort of a canonical name. A tag is absent only if the source has other names of its sort."""
    return "number" if name.isdigit() else "page" if name.startswith("page ") and name[5:].isdigit() else "name"


def _owner(part: Part) -> tuple[str, str]:
    """The document and the JSON object that a field belongs to. `metadata` counts as its parent."""
    parent = (part.path or "").removesuffix(part.key).rstrip(".")
    return part.doc, parent.removesuffix("metadata").rstrip(".")


def _part_spans(passage: Document) -> list[tuple[int, int]]:
    """The range of each part, with its key."""
    ends = [end for _, end in passage.value_spans]
    return list(zip([0, *(end + 2 for end in ends)], ends, strict=False))


def _named_objects(passage: Document) -> Iterator[tuple[list[str], Section]]:
    """The JSON objects that are documents: a text with an id, title or file name, or a value under such a key."""
    parts = passage.parts
    if not any(part.key for part in parts) or not (spans := _part_spans(passage)):
        return
    groups = [(owner, list(group)) for owner, group in groupby(range(len(parts)), lambda n: _owner(parts[n]))]
    for (doc, parent), numbers in groups:
        fields = {parts[n].key: parts[n].text for n in numbers}
        own = doc != UNNAMED and not parent
        if own or not _TEXT_KEYS.isdisjoint(fields):
            keys = sorted((key for key in fields if key in _NAME_KEYS and fields[key]), key=lambda k: k not in _ID_KEYS)
            if names := [fields[key] for key in keys]:
                yield names, Section(doc if own else names[0], passage, spans[numbers[0]][0], spans[numbers[-1]][1])
        elif not parent and all(looks_like_name(key.lower()) for key in fields):
            yield from (([parts[n].key], Section(parts[n].key, passage, *spans[n])) for n in numbers)


def _size(section: Section) -> int:
    return section.end - section.start


class CitableNames:
    """Ids, positions in a list, naming fields, and labels within the text."""

    def __init__(self, passage: Document, ids: list[str], positions: bool, *, others: bool = False) -> None:
        """`ids` lists the documents, if there are several. Without `positions` their order means nothing.

        With `others`, the source has further documents than the passage does.
        """
        self._passage = passage
        self._exact: dict[str, list[Section]] = defaultdict(list)
        self._loose: dict[str, list[Section]] = defaultdict(list)
        self._positions: list[Section] = []
        ranges = [Section(doc, passage, start, end) for doc, start, end in passage.extents]
        unnamed = positions and ids == [str(n) for n in range(1, len(ids) + 1)]
        by_id = {section.name: section for section in ranges}
        in_order = [section.name for section in ranges] == ids
        listed = ranges if in_order else [by_id.get(doc) or Section(doc, passage, 0, 0) for doc in ids]
        if ids and not unnamed:
            for section in ranges + [section for section in listed if section.name not in by_id]:
                self._add(section.name, section)
        for names, section in _named_objects(passage):
            for name in names:
                # A listed document's fields may lie apart, and its name covers them all.
                self._add(name, by_id.get(section.name, section))
        for section in ranges:
            self._add_labels(section, listed=others or len(ids) > 1, named=bool(ids) and not unnamed)
        self._add_places(passage)
        numbers = [int(name) for name in self._loose if name.isdecimal()]
        if positions and all(number > len(ids) for number in numbers):
            # Where the source numbers its documents from 1, a position could only contradict it.
            self._positions = listed
        self._families = set(map(family, self._loose)) | ({"number"} if self._positions else set())

    def _add(self, name: str, section: Section) -> None:
        folded = _fold(name)
        if section not in self._exact[folded][-1:]:
            self._exact[folded].append(section)
            for spelling in spellings(folded):
                self._loose[spelling].append(section)

    def _add_labels(self, document: Section, *, listed: bool, named: bool) -> None:
        _, passage, start, end, _ = document
        keyed = start < end and bool(passage.part_at(start).key)
        headings = find_headings(passage.lower, start, end, listed=listed, keyed=keyed)
        for heading in headings:
            label = passage.text[heading.name_start : heading.name_end]
            whole = named and len(headings) == 1 and (heading.start, heading.end) == (start, end)
            self._add(label, document if whole else Section(label, passage, heading.start, heading.end))
        for page in find_pages(passage.lower, start, end, listed=listed):
            label = f"page {int(passage.text[page.name_start : page.name_end])}"
            self._add(label, Section(label, passage, page.start, page.end))

    def _add_places(self, passage: Document) -> None:
        """The pages of a file that was read page by page."""
        if any(part.path and _PLACE.fullmatch(part.path) for part in passage.parts):
            for part, (start, end) in zip(passage.parts, _part_spans(passage), strict=False):
                if part.path and _PLACE.fullmatch(part.path):
                    self._add(part.path, Section(part.path, passage, start, end))

    @property
    def names(self) -> Iterable[str]:
        """Every spelling of its names."""
        return self._loose.keys()

    def has_exactly(self, name: str) -> bool:
        """Whether a name is one of its own, and not merely another spelling of one."""
        return name in self._exact

    def _uses(self, word: str | None) -> bool:
        """Whether the source's own names put this word before their number."""
        return word is not None and any(m["word"] == word for m in map(NUMBERED.fullmatch, self._exact) if m)

    def sections(self, name: str) -> list[Section] | None:
        """What a tag names, as `Source.sections` has it."""
        plain, base = canonical(name), _file_name(name)
        found = self._exact.get(name) or self._loose.get(plain) or self._loose.get(base)
        if found := found or self._exact.get(_EXTENSION.sub("", base)):
            return found
        # Beside `doc-12` and `doc-40`, `[2]` may mean the second, but `[doc-2]` names neither.
        numbered = NUMBERED.fullmatch(name) if family(plain) == "number" else None
        if numbered and 0 < int(numbered["number"]) <= len(self._positions) and not self._uses(numbered["word"]):
            return [self._positions[int(plain) - 1]]
        return [] if family(plain) in self._families else None

    @lazy
    def _by_size(self) -> tuple[list[Section], list[Section]]:
        """The documents and the pages, the smallest first."""
        documents: list[Section] = []
        pages: list[Section] = []
        for name, sections in self._loose.items():
            (pages if family(name) == "page" else documents).extend(sections)
        return sorted(documents + self._positions, key=_size), sorted(pages, key=_size)

    def holder(self, hit: Hit, *, page: bool) -> str | None:
        """The name of the page, or else of the smallest document, that holds a hit."""
        # A piece of the source does not know its labels.
        own = hit if hit.passage is self._passage else self._passage.same_place(hit)
        at = own.start if own else -1
        return next((name for name, _, start, end, _ in self._by_size[page] if start <= at < end), None)
