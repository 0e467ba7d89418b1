"""Resolving an output's tags, and holding each tagged sentence against the documents that it cites."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from srcaudit.document.document import Document, Hit, Section
from srcaudit.document.headings import looks_like_name
from srcaudit.document.parts import Part
from srcaudit.rules.cells import conflict_of
from srcaudit.rules.citation_scopes import TagScopes
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import PRESENT, Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.runtime.lazy import lazy
from srcaudit.runtime.patterns import pattern
from srcaudit.search.query import Query
from srcaudit.search.source import Source
from srcaudit.values.items import Code, Item
from srcaudit.values.tags import LEAD, NUMBERED, RANGE, members

Named = list[Section] | None
"""As `Source.sections` has it: nothing if the tag names no document, and None if that cannot be told."""

_FOOTNOTE = pattern(r"\n[ *-]{0,4}\[\^?([\w-]{1,40})\]:? +([^\n]{1,200})")
_FOOTNOTE_NAME_ENDS = pattern(r"[,;]| \(| - | ?—")
_DIGITS = pattern(r"\d+")
_EVIDENCE = 40
_MOST_HITS = 20


def _is_page(name: str) -> bool:
    """Whether a tag's name is a page or a range of pages."""
    numbered = name[:1] == "p" and (NUMBERED.fullmatch(name) or RANGE.fullmatch(name))
    return bool(numbered and numbered["page"])


def _footnotes(lower: str) -> dict[str, str]:
    """The name that the output itself gives to each mark, in lines such as `[^1]: report.pdf`."""
    found = {}
    for line in _FOOTNOTE.finditer(lower):
        mark, text = line.groups()
        if mark not in found and lower.find(f"{mark}]", 0, line.start()) >= 0:
            text = text[lead.end() :] if (lead := LEAD.match(text)) else text
            found[mark] = _FOOTNOTE_NAME_ENDS.split(text, maxsplit=1)[0].strip(" .*_`\"'[]<>")
    return found


def _look_up(name: str, source: Source, footnotes: dict[str, str], within: Sequence[Section] = ()) -> Named:
    if defined := footnotes.get(name.removeprefix("^")):
        sections = source.sections(defined)
        if sections or (sections is not None and looks_like_name(defined)):
            return sections
    sections = source.sections(name if NUMBERED.fullmatch(name) else name.removeprefix("^"), within)
    if sections or not (names := members(name)):
        return sections
    each = [source.sections(member, within) for member in names]
    return [section for found in each for section in found or ()] if all(each) else None if None in each else []


def _same_shape(name: str, other: str | None) -> bool:
    return other is not None and _DIGITS.sub("0", name) == _DIGITS.sub("0", other.lower())


def _is_ordinary(item: Item, sections: Named, output: Document, source: Source | None) -> bool:
    """Whether something that names no document is better checked as ordinary text, such as an identifier."""
    name = str(item.value)
    if NUMBERED.fullmatch(name) or members(name):
        return item.no_alarm
    if item.no_alarm and not (sections is not None and looks_like_name(name)):
        return True
    if source is None:
        return False
    if hits := source.hits(Query(Item("identifier", item.start, item.end, Code(name)), output)):
        # The source speaks of it. That is no citation of a missing document, unless documents have such names.
        return sections is None or not _same_shape(name, source.holder(hits[0]))
    # A source that goes by positions or pages has no file names to resolve, but it can be searched for one.
    numbered = source.sections("1") is not None or source.sections("page 1") is not None
    return sections is None and numbered and looks_like_name(name)


def _pages_within(name: str, documents: list[Section], source: Source) -> Named:
    """The cited pages that lie in the cited documents, as in `[report.pdf, page 3]`."""
    within = [
        p for p in _look_up(name, source, {}, documents) or () if any(_overlap(p, document) for document in documents)
    ]
    paged = any(source.holder(Hit(d.passage, d.end - 1, d.end, "exact"), page=True) for d in documents if d.end)
    return within or ([] if paged else None)


def _overlap(one: Section, other: Section) -> bool:
    return one.passage is other.passage and max(one.start, other.start) + 1 < min(one.end, other.end)


def _opening(section: Section) -> list[Hit]:
    """The first words of a document, as the evidence for a tag."""
    text = section.passage.text[section.start : min(section.start + _EVIDENCE, section.end)]
    start = section.start + len(text) - len(text.lstrip())
    words = text.strip().partition("\n")[0].partition("\x1e")[0].rstrip()
    return [Hit(section.passage, start, start + len(words), "exact")] if words else []


class Tag(NamedTuple):
    """A tag with what it names."""

    lookup: Lookup
    named: Named
    sections: list[Section]
    """Those that its sentence is held against. A document's tag gives way to that of one of its pages."""


def resolve_tags(items: list[Item], output: Document, source: Source | None) -> list[Tag]:
    """The tags that are tags for this source."""
    resolved: list[Tag] = []
    footnotes, lower = _footnotes(output.lower), output.lower
    owner: int | None = None  # the document that a page tag would belong to
    known: dict[str, Named] = {}
    last = 0
    for item in items:
        name = str(item.value)
        if not (_is_page(name) and {"]", ")", "】", "\n"}.isdisjoint(lower[last : item.start])):
            owner = None
        last = item.end
        if owner is not None and source:
            if sections := _pages_within(name, resolved[owner].named or [], source):
                resolved[owner] = resolved[owner]._replace(sections=[])
        elif name in known:
            sections = known[name]
        else:
            sections = known[name] = _look_up(name, source, footnotes) if source else None
        if sections or not _is_ordinary(item, sections, output, source):
            lookup = Lookup(Query(item, output), _opening(sections[0]) if sections else [])
            lookup.cites = tuple(dict.fromkeys(section.name for section in sections or ()))
            owner = len(resolved) if sections and not _is_page(name) else owner
            resolved.append(Tag(lookup, sections, sections or []))
    return resolved


class _Extract:
    """The cited sections by themselves, so that a search costs what they hold and not the whole source."""

    def __init__(self, sections: list[Section]) -> None:
        self._sections = sections
        self._lacking: set[str] = set()

    @lazy
    def _passage(self) -> Document:
        parts = [Part(str(n), None, "", s.passage.text[s.start : s.end], s.start) for n, s in enumerate(self._sections)]
        return Document(parts, self._sections[0].passage.scales)

    def place_of(self, lookup: Lookup) -> Hit | None:
        """Where a present mention stands in these sections."""
        best = lookup.hits[0]
        if any(best.passage is s.passage and s.start < best.end and best.start < s.end for s in self._sections):
            return best
        query = lookup.query
        if query.written in self._lacking or not (hits := list(islice(query.search(self._passage), _MOST_HITS))):
            self._lacking.add(query.written)
            return None
        hit = min(hits, key=lambda hit: hit.weak_reason is not None)
        place = hit.evidence()[0]
        doubt = hit.weak_reason or best.weak_reason
        return Hit(self._sections[int(place.doc)].passage, place.start, place.end, hit.match, doubt)


def _shown(name: str) -> str:
    return f"[{name}]" if name.isdigit() else name


class Citations:
    """The tags of one output, and the mentions that stand only outside what their sentences cite."""

    def __init__(self, _: Context) -> None:
        self.tags: dict[Lookup, Tag] = {}
        self.astray: set[Lookup] = set()

    def enter(self, tags: list[Tag], lookups: list[Lookup], context: Context) -> None:
        """Note on each mention what its sentence cites, and prefer its place there to any other."""
        self.tags = {tag.lookup: tag for tag in tags}
        if not any(tag.sections for tag in tags):
            return
        scopes = TagScopes(context.output, [tag.lookup.item for tag in tags])
        by_scope: dict[int, list[Tag]] = defaultdict(list)
        for tag in tags:
            by_scope[scopes.of_tag(tag.lookup.item)].append(tag)
        extracts: dict[tuple[int, ...], _Extract] = {}
        claims = {}
        for scope, own in by_scope.items():
            # Tags that are spelt alike share one list of sections.
            if named := {id(tag.sections): tag for tag in own if tag.sections}:
                if (key := tuple(named)) not in extracts:
                    extracts[key] = _Extract([section for tag in named.values() for section in tag.sections])
                names = tuple(dict.fromkeys(name for tag in named.values() for name in tag.lookup.cites))
                # A tag that names nothing may have been meant for the document that has the mention.
                doubtful = any(tag.named == [] or (tag.named and tag.named[0].partial) for tag in own)
                claims[scope] = extracts[key], names, not doubtful
        for lookup in lookups:
            if lookup.item.kind != "name" and (claim := claims.get(scopes.at(lookup.item.end - 1))):
                extract, lookup.cites, sure = claim
                if lookup.hits and (hit := extract.place_of(lookup)):
                    lookup.hits = [context.among_rows(hit)]
                elif sure and lookup.is_evidence and not lookup.item.no_alarm:
                    self.astray.add(lookup)


DOCUMENTS = [{"id": "fees", "text": "The fee is $4,250."}, {"id": "rates", "text": "The rate is 3.75%."}]


@rule(
    "tag",
    Example(DOCUMENTS, "The fee is $4,250 [«fees»].", "present"),
    Example(DOCUMENTS, "The fee is $4,250 [«7»].", "absent"),
    Example("The fee is $4,250.", "The fee is $4,250 («p. 7»).", "no-such-names"),
    kinds=("tag",),
)
def tag(lookup: Lookup, context: Context) -> Outcome | None:
    """A tag is present when it names a document or page of the source. It is absent only if others have such names."""
    named, name = context.view(Citations).tags[lookup].named, str(lookup.item.value)
    if named is None:
        return Outcome("unchecked", "no-such-names")
    if named or context.record.unread:
        return PRESENT if named else None
    what = "page" if _is_page(name) else "document"
    note = f"not every {what} of it is in the source" if members(name) else f"it names no {what} of the source"
    return Outcome("absent", "absent", note)


@rule("miscited", Example(DOCUMENTS, "The fee is «$4,250» [rates].", "miscited"), on="hit")
def miscited(lookup: Lookup, context: Context) -> Outcome | None:
    """The mention stands only in another document than its sentence cites. Text outside every document is no other."""
    if not lookup.cites or lookup not in context.view(Citations).astray or not context.source:
        return None
    elsewhere = context.source.holder(lookup.hits[0], page=all(map(_is_page, lookup.cites)))
    if not elsewhere or context.is_echo(lookup.query) or (lookup.query.by_value and conflict_of(lookup, context)):
        return None
    cites = ", ".join(map(_shown, lookup.cites))
    return Outcome("present", "miscited", f"it stands in {_shown(elsewhere)}, but its sentence cites {cites}")
