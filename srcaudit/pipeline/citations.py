"""Resolving an output's tags, and holding each tagged sentence against the documents that it cites."""

from collections import defaultdict
from collections.abc import Callable
from itertools import islice

from srcaudit.crosscheck.findings import Finding
from srcaudit.mentions.items import Code, Item
from srcaudit.mentions.tags import LEAD, NUMBERED, RANGE, members
from srcaudit.pipeline.scopes import Scopes
from srcaudit.sources.headings import looks_like_name
from srcaudit.sources.memory import MemorySource
from srcaudit.sources.parts import UNNAMED
from srcaudit.sources.passage import Hit
from srcaudit.sources.query import Query, Section, Source
from srcaudit.text.fold import Folded
from srcaudit.text.patterns import pattern

Cited = dict[Finding, list[Section]]
Named = list[Section] | None
"""As `Source.sections` has it: nothing if the tag names no document, and None if that cannot be told."""

_FOOTNOTE = pattern(r"\n[ *-]{0,4}\[\^?([\w-]{1,40})\]:? +([^\n]{1,200})")
_FOOTNOTE_NAME_ENDS = pattern(r"[,;]| \(| - | ?—")
_DIGITS = pattern(r"\d+")
_EVIDENCE = 40
_MOST_HITS = 2000


def _is_page(name: str) -> bool:
    """Whether a tag's name is a page or a range of pages."""
    numbered = name[:1] == "p" and (NUMBERED.fullmatch(name) or RANGE.fullmatch(name))
    return bool(numbered and numbered["page"])


def _holder(hit: Hit, source: Source, *, page: bool = False) -> str | None:
    """The name of the document or page that holds a hit, if it has one."""
    if isinstance(source, MemorySource) and hit.passage is source.passage:
        return source.labels.name_at(hit.start, page=page)
    doc = hit.passage.part_at(hit.start)[0]
    return None if page or doc == UNNAMED else doc


def _footnotes(lower: str) -> dict[str, str]:
    """The name that the output itself gives to each mark, in lines such as `[^1]: report.pdf`."""
    found = {}
    for line in _FOOTNOTE.finditer(lower):
        mark, text = line.groups()
        if mark not in found and lower.find(f"{mark}]", 0, line.start()) >= 0:
            text = text[lead.end() :] if (lead := LEAD.match(text)) else text
            found[mark] = _FOOTNOTE_NAME_ENDS.split(text, maxsplit=1)[0].strip(" .*_`\"'[]<>")
    return found


def _look_up(name: str, source: Source, footnotes: dict[str, str]) -> Named:
    if defined := footnotes.get(name.removeprefix("^")):
        sections = source.sections(defined)
        if sections or (sections is not None and looks_like_name(defined)):
            return sections
    sections = source.sections(name if NUMBERED.fullmatch(name) else name.removeprefix("^"))
    if sections or not (names := members(name)):
        return sections
    each = [source.sections(member) for member in names]
    return [section for found in each for section in found or ()] if all(each) else None if None in each else []


def _same_shape(name: str, other: str | None) -> bool:
    return other is not None and _DIGITS.sub("0", name) == _DIGITS.sub("0", other.lower())


def _is_ordinary(item: Item, sections: Named, folded: Folded, source: Source | None) -> bool:
    """Whether something that names no document is better checked as ordinary text, such as an identifier."""
    name = str(item.value)
    if NUMBERED.fullmatch(name) or members(name):
        return item.soft
    if item.soft and not (sections is not None and looks_like_name(name)):
        return True
    if source is None:
        return False
    if hits := source.hits(Query(Item("identifier", item.start, item.end, Code(name)), folded)):
        # The source speaks of it. That is no citation of a missing document, unless documents have such names.
        return sections is None or not _same_shape(name, _holder(hits[0], source))
    # A source that goes by positions or pages has no file names to resolve, but it can be searched for one.
    numbered = source.sections("1") is not None or source.sections("page 1") is not None
    return sections is None and numbered and looks_like_name(name)


def _pages_within(pages: Named, documents: list[Section], source: Source) -> Named:
    """The cited pages that lie in the cited documents, as in `[report.pdf, page 3]`."""
    within = [p for p in pages or () if any(_overlap(p, document) for document in documents)]
    paged = any(_holder(Hit(d.passage, d.end - 1, d.end, "exact"), source, page=True) for d in documents if d.end)
    return within or ([] if paged else None)


def _overlap(one: Section, other: Section) -> bool:
    return one.passage is other.passage and max(one.start, other.start) + 1 < min(one.end, other.end)


def _opening(section: Section) -> list[Hit]:
    """The first words of a document, as the evidence for a tag."""
    text = section.passage.text[section.start : min(section.start + _EVIDENCE, section.end)]
    start = section.start + len(text) - len(text.lstrip())
    words = text.strip().partition("\n")[0].partition("\x1e")[0].rstrip()
    return [Hit(section.passage, start, start + len(words), "exact")] if words else []


def _finding(item: Item, sections: Named, folded: Folded) -> Finding:
    finding = Finding(Query(item, folded), _opening(sections[0]) if sections else [])
    finding.status = "present" if sections else "unchecked" if sections is None else "absent"
    finding.cites = tuple(dict.fromkeys(section.name for section in sections or ()))
    if finding.status == "absent":
        name = str(item.value)
        what = "page" if _is_page(name) else "document"
        finding.note = (
            f"not every {what} of it is in the source" if members(name) else f"it names no {what} of the source"
        )
    return finding


def resolve_tags(tags: list[Item], folded: Folded, source: Source | None) -> Cited:
    """The tags that are tags for this source, each with the sections that its sentence is held against."""
    resolved: Cited = {}
    footnotes, lower = _footnotes(folded.lower), folded.lower
    owner: tuple[Finding, list[Section]] | None = None  # the document that a page tag would belong to
    last = 0
    for item in tags:
        name = str(item.value)
        sections = _look_up(name, source, footnotes) if source else None
        if not (_is_page(name) and {"]", ")", "】", "\n"}.isdisjoint(lower[last : item.start])):
            owner = None
        last = item.end
        if owner and source:
            sections = _pages_within(sections, owner[1], source)
            resolved[owner[0]] = [] if sections else resolved[owner[0]]
        if sections or not _is_ordinary(item, sections, folded, source):
            finding = _finding(item, sections, folded)
            resolved[finding] = sections or []
            owner = (finding, sections) if sections and not _is_page(name) else owner
    return resolved


def _inside(hit: Hit, sections: list[Section]) -> bool:
    return any(hit.passage is s.passage and s.start < hit.end and hit.start < s.end for s in sections)


def _hold(finding: Finding, sections: list[Section], source: Source, *, page: bool) -> str | None:
    """Move a mention's evidence into the cited sections. If it is not there, name the document that has it."""
    best = finding.hits[0]
    if _inside(best, sections):
        return None
    for passage in dict.fromkeys(section.passage for section in sections):
        hits = list(islice(finding.query.search(passage), _MOST_HITS))
        if within := [hit for hit in hits if _inside(hit, sections)]:
            hit = min(within, key=lambda hit: hit.doubt is not None)
            finding.hits = [hit._replace(doubt=hit.doubt or best.doubt)]
            return None
        if len(hits) == _MOST_HITS:
            return None
        if hits and isinstance(source, MemorySource) and best.passage is not passage:
            best = hits[0]  # A large source is searched in pieces, which do not know their labels.
    return _holder(best, source, page=page)


def _shown(name: str) -> str:
    return f"[{name}]" if name.isdigit() else name


def check_citations(
    findings: list[Finding],
    cited: Cited,
    folded: Folded,
    source: Source,
    is_echo: Callable[[Query], bool] | None = None,
) -> None:
    """Note on each mention what its sentence cites, and whether it stands only in another document."""
    scopes = Scopes(folded, [tag.item for tag in cited])
    by_scope: dict[int, list[Finding]] = defaultdict(list)
    for tag in cited:
        by_scope[scopes.of_tag(tag.item)].append(tag)
    claims = {}
    for scope, tags in by_scope.items():
        sections = list(dict.fromkeys(section for tag in tags for section in cited[tag]))
        # A tag that names nothing may have been meant for the document that has the mention.
        sure = not any(tag.status == "absent" for tag in tags)
        claims[scope] = sections, tuple(dict.fromkeys(section.name for section in sections)), sure
    for finding in findings:
        sections, names, sure = claims.get(scopes.at(finding.item.end - 1), ([], (), False))
        if not sections or finding.item.kind == "name":
            continue
        finding.cites = names
        if finding.status != "present" or not finding.hits:
            continue
        elsewhere = _hold(finding, sections, source, page=all(map(_is_page, names)))
        if elsewhere and sure and finding.firm and not finding.item.soft and not (is_echo and is_echo(finding.query)):
            finding.miscited = True
            finding.note = f"it stands in {_shown(elsewhere)}, but its sentence cites {', '.join(map(_shown, names))}"
