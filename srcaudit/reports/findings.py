"""What every format says of an audit: its headline, and which mentions are findings."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from srcaudit.model.records import Span
from srcaudit.model.results import KINDS, Charge, Gap, Mention, Result, Summary, Verdict
from srcaudit.reports.rates import rate_sentences
from srcaudit.text.display import count, share, shorten

CAVEAT = "Being in the source does not prove a claim, and not being there does not make it false."
MEANINGS: dict[Verdict, str] = {
    "artifact": "flagged, but all that the judge accuses is in the source",
    "suspect": "flagged, at least in part, over things that are in the source",
    "confirmed": "flagged, for something that the source does not bear out",
    "undecided": "flagged, for reasons that a look-up cannot settle",
    "missed": "passed, though the source does not bear something out",
    "clean": "passed, and nothing is absent",
    "unjudged": "no judgement, or the judge failed",
    "unchecked": "no source to check against",
}


Sort = Literal["refuted", "absent", "misbound", "unsupported", "miscited"]
SORTS: dict[Sort, str] = {
    "refuted": "Flagged but present",
    "absent": "Not in the source",
    "misbound": "In the source, but of something else",
    "unsupported": "Not borne out by the source",
    "miscited": "Miscited",
}


class Finding(NamedTuple):
    """A mention that deserves a look, under the name of its rule."""

    rule: str
    sort: Sort
    message: str
    mention: Mention
    charge: Charge | None


class StatementFinding(NamedTuple):
    """A stretch of the output that was decided as a whole. Without a charge, only a verifier objects to it."""

    rule: str
    sort: Sort
    message: str
    span: Span | None
    charge: Charge | None


def headline(summary: Summary) -> str:
    """The answer in one sentence. What it says of the flags, it counts in verdicts, as the table and the filters do."""
    judged, verdicts = summary.hallucination_rate.judged, summary.verdicts
    if not summary.checked:
        return f"Nothing was checked: none of the {count(summary.records, 'record')} has a source."
    if not judged:
        absent, misbound = summary.outputs_with_absent["any"], summary.outputs_with_misbound
        return (
            f"There are no judgements; {absent:,} of {count(summary.checked, 'output')} cite something that is not in "
            f"the source{f', and {misbound:,} a value that belongs to something else' if misbound else ''}."
        )
    if not summary.flags:
        return (
            f"The judge flagged none of {count(judged, 'output')}, and missed {verdicts['missed']:,} with "
            f"something that the source does not bear out."
        )
    refuted = f"{verdicts['artifact']:,}" if verdicts["artifact"] else "none"
    lead = (
        f"The judge flagged {summary.flags:,} of {count(judged, 'output')}; the source refutes {refuted} of those flags"
    )
    others = {"casts doubt on": verdicts["suspect"], "confirms": verdicts["confirmed"]}
    *first, last = [lead, *(f"{verb} {n:,}" for verb, n in others.items() if n)]
    return f"{', '.join(first)} and {last}." if first else f"{last}."


def membership_line(summary: Summary) -> str:
    """The outputs that cite something that the source lacks, by kind, and those with a misbound value."""
    absent = summary.outputs_with_absent
    kinds = [
        f"{'an' if kind == 'identifier' else 'a'} {kind} in {n:,}"
        for kind in KINDS
        if (n := absent.get(kind, 0)) or kind in ("identifier", "number", "quote")
    ]
    line = (
        f"{share(absent['any'], summary.checked)} outputs cite something that is not in the source: {', '.join(kinds)}."
    )
    misbound = summary.outputs_with_misbound
    return (
        f"{line} In {count(misbound, 'output')}, a value of the source belongs to something else." if misbound else line
    )


def rate_line(summary: Summary) -> str:
    """The hallucination rate as judged, what the audit can add to it, and the rate by any reviews."""
    return rate_sentences(summary.hallucination_rate, summary.records) if summary.checked else ""


def citation_line(summary: Summary) -> str:
    """How far source tags make the outputs checkable."""
    cited = summary.citations
    if not cited.tags:
        return ""
    return (
        f"Tags: {share(cited.resolved, cited.tags)} name a document; {share(cited.checkable, cited.mentions)} "
        f"mentions can be "
        f"checked against one, and {cited.miscited:,} {'is' if cited.miscited == 1 else 'are'} miscited."
    )


def _named(mention: Mention) -> str:
    text = shorten(mention.text, 60)
    return f'"{text}"' if mention.kind in ("quote", "phrase") else f"[{text}]" if mention.kind == "tag" else text


def _mention_finding(mention: Mention, charge: Charge | None, gaps: Sequence[Gap]) -> Finding | None:
    if mention.charge == "refuted":
        return Finding("flagged-but-present", "refuted", f"{_named(mention)} is in the source", mention, charge)
    if mention.status == "absent" and not any(re.fullmatch(gap.pattern, mention.text) for gap in gaps):
        fault = "names a document that the source lacks" if mention.kind == "tag" else "is not in the source"
        return Finding(f"absent-{mention.kind}", "absent", f"{_named(mention)} {fault}", mention, charge)
    if mention.misbound:
        message = f"{_named(mention)} is in the source, but belongs to something else"
        return Finding(f"misbound-{mention.kind}", "misbound", message, mention, charge)
    if mention.miscited:
        message = f"{_named(mention)} is not in the document that its sentence cites"
        return Finding("miscited", "miscited", message, mention, charge)
    return None


def findings(result: Result, gaps: Sequence[Gap] = ()) -> Iterator[Finding]:
    """A record's refuted, absent, misbound and miscited mentions, each text once, but for those that a gap explains."""
    charges = {(number, charge.status): charge for charge in reversed(result.charges) for number in charge.mentions}
    seen = set()
    for number, mention in enumerate(result.mentions):
        found = _mention_finding(mention, charges.get((number, mention.charge or "open")), gaps)
        if found and found.message not in seen:
            seen.add(found.message)
            yield found


def accused(result: Result, charge: Charge) -> str:
    """What a charge is against: the output's words where they are known, or else the judge's."""
    return result.output[charge.span.start : charge.span.end] if charge.span else charge.item or charge.text


def _statement_findings(result: Result, shown: list[Charge | None]) -> Iterator[StatementFinding]:
    """The decided charges that no finding of a mention stands for, and the statements that nobody charged."""
    for charge in result.charges:
        mentions = (result.mentions[number] for number in charge.mentions)
        if charge.status == "open" or charge in shown:
            continue
        if charge.by == "rules" and any(m.alarm or m.charge == "refuted" for m in mentions):
            continue
        text = f'"{shorten(accused(result, charge), 60)}"'
        if charge.status == "refuted":
            message = f"{text} is borne out by the source"
            yield StatementFinding("flagged-but-supported", "refuted", message, charge.span, charge)
        else:
            message = f"{text} is not borne out by the source"
            yield StatementFinding("upheld-charge", "unsupported", message, charge.span, charge)
    for statement in result.unsupported:
        message = f'"{shorten(statement.text, 60)}" is not borne out by the source'
        span = Span(start=statement.start, end=statement.end)
        yield StatementFinding("unsupported-statement", "unsupported", message, span, None)


def all_findings(result: Result, gaps: Sequence[Gap] = ()) -> list[Finding | StatementFinding]:
    """The findings of a record's mentions, and then those of its statements."""
    found = list(findings(result, gaps))
    return [*found, *_statement_findings(result, [finding.charge for finding in found])]


def telling_first(found: Sequence[Finding | StatementFinding]) -> list[Finding | StatementFinding]:
    """Identifiers lead a short list, since chance explains them least."""
    return sorted(found, key=lambda f: not (isinstance(f, Finding) and f.mention.kind == "identifier"))


def verifier_remark(finding: Finding | StatementFinding) -> str:
    """What a verifier had to do with a finding, if anything."""
    charge = finding.charge
    if charge is None:
        return "found by the verifier; the judge did not charge it" * isinstance(finding, StatementFinding)
    return f"{charge.status} by the verifier: {charge.reason}".rstrip(": ") * (charge.by == "verifier")
