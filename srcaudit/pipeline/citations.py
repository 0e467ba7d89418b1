"""Resolving an output's tags, and holding each tagged sentence against the documents that it cites."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import islice

from srcaudit.crosscheck.findings import Finding
from srcaudit.mentions.items import Code, Item
from srcaudit.mentions.tags import NUMBERED
from srcaudit.sources.labels import canonical, family
from srcaudit.sources.memory import MemorySource
from srcaudit.sources.passage import Hit
from srcaudit.sources.query import Query, Section, Source
from srcaudit.text.fold import Folded
from srcaudit.text.sentences import sentence_ends

Cited = dict[Finding, list[Section]]
_MOST_HITS = 200


def resolve_tags(tags: list[Item], folded: Folded, source: Source | None) -> Cited:
    """The tags that are tags for this source, each with what it names."""
    resolved: Cited = {}
    for item in tags:
        name = str(item.value)
        sections = source.sections(name) if source else None
        if not sections and not NUMBERED.fullmatch(name):
            # It may be an ordinary identifier in brackets, which is then checked as one.
            as_code = Query(Item("identifier", item.start, item.end, Code(name)), folded)
            coded = any(map(str.isdigit, name)) or "." in name
            if (sections is None and coded) or (item.soft and not coded) or (source and source.hits(as_code)):
                continue
        elif item.soft and not sections:
            continue
        finding = Finding(Query(item, folded), [])
        if sections:
            first = sections[0]
            lead = first.passage.text[first.start : min(first.start + 40, first.end)]
            start = first.start + len(lead) - len(lead.lstrip())
            words = lead.strip().partition("\n")[0].partition("\x1e")[0].rstrip()
            finding.hits = [Hit(first.passage, start, start + len(words), "exact")] if words else []
            finding.cites = tuple(dict.fromkeys(section.name for section in sections))
        finding.status = "present" if sections else "unchecked" if sections is None else "absent"
        finding.note = "it names no document of the source" if finding.status == "absent" else None
        resolved[finding] = sections or []
    return resolved


def _sentences(text: str, tags: list[Item]) -> list[int]:
    """Where sentences end, with the tags that follow a full stop counted to the sentence before."""
    characters = list(text)
    for tag in tags:
        if text[tag.start - 1 : tag.start] in ("[", "(", "【") or not text[tag.start].isalpha():
            characters[tag.start : tag.end] = " " * (tag.end - tag.start)
    blanked = "".join(" " if c in "[]【】" else c for c in characters)
    ends = sentence_ends(blanked)
    for index, end in enumerate(ends[:-1]):
        rest = blanked[end : ends[index + 1]]
        if blanked[end - 1] != "\n" or not rest.strip(" ,()\n"):
            ends[index] += len(rest) - len(rest.lstrip(" ,()" if rest.strip(" ,()\n") else " ,()\n"))
    return sorted(ends)


def _hit_within(finding: Finding, sections: list[Section]) -> Hit | None:
    known = (h for h in finding.hits for s in sections if h.passage is s.passage and s.start <= h.start < s.end)
    if hit := next(known, None):
        return hit
    for section in sections:
        hits = finding.query.search(section.passage)
        if hit := next((h for h in islice(hits, _MOST_HITS) if section.start <= h.start < section.end), None):
            return hit
    return None


def check_citations(findings: list[Finding], cited: Cited, folded: Folded, source: Source) -> None:
    """Note on each mention what its sentence cites, and whether it stands only somewhere else."""
    ends = _sentences(folded.text, [tag.item for tag in cited])
    by_sentence: dict[int, list[Finding]] = defaultdict(list)
    for tag in cited:
        by_sentence[bisect_right(ends, tag.item.start)].append(tag)
    for finding in findings:
        tags = by_sentence.get(bisect_left(ends, finding.item.end), [])
        sections = [section for tag in tags for section in cited[tag]]
        if not sections or finding.item.kind == "name":
            continue
        finding.cites = tuple(dict.fromkeys(name for tag in tags for name in tag.cites))
        if finding.status != "present":
            continue
        if hit := _hit_within(finding, sections):
            finding.hits = [hit, *(other for other in finding.hits if other is not hit)]
        elif (
            finding.firm
            and not finding.item.soft
            and all(tag.status == "present" or family(canonical(str(tag.item.value))) == "name" for tag in tags)
        ):
            best = finding.hits[0]
            label = (
                source.labels.name_at(best.start, str(tags[0].item.value))
                if isinstance(source, MemorySource) and best.passage is source.passage
                else None
            )
            finding.miscited = True
            finding.note = f"it stands in {_shown(label or best.passage.part_at(best.start)[0])}, but its sentence cites {', '.join(map(_shown, finding.cites))}"


def _shown(name: str) -> str:
    return f"[{name}]" if name.isdigit() else name
