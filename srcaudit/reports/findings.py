"""What every format says of an audit: its headline, and which mentions are findings."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from srcaudit.model.results import KINDS, Charge, Gap, Mention, Result, Summary, Verdict
from srcaudit.text.display import count, share, shorten

CAVEAT = "Being in the source does not prove a claim, and not being there does not make it false."
MEANINGS: dict[Verdict, str] = {
    "artifact": "flagged, but all that the judge accuses is in the source",
    "suspect": "flagged, at least in part, over things that are in the source",
    "confirmed": "flagged, for something that is not in the source",
    "undecided": "flagged, for reasons that a look-up cannot settle",
    "missed": "passed, though something is not in the source",
    "clean": "passed, and nothing is absent",
    "unjudged": "no judgement, or the judge failed",
    "unchecked": "no source to check against",
}


class Finding(NamedTuple):
    """A mention that deserves a look, under the name of its rule."""

    rule: str
    sort: Literal["refuted", "absent", "miscited"]
    message: str
    mention: Mention
    charge: Charge | None


def headline(summary: Summary) -> str:
    """The answer in one sentence."""
    judged, flags, refuted = summary.hallucination_rate.judged, summary.flags, summary.flags_with_refuted_charge
    if not summary.checked:
        return f"Nothing was checked: none of the {count(summary.records, 'record')} has a source."
    if not judged:
        absent = summary.outputs_with_absent["any"]
        return (
            f"There are no judgements; {absent:,} of {count(summary.checked, 'output')} cite something that is not in "
            f"the source."
        )
    if not flags:
        return (
            f"The judge flagged none of {count(judged, 'output')}, and missed {summary.verdicts['missed']:,} with "
            f"something that is not in the source."
        )
    whole = summary.verdicts["artifact"]
    lead = f"The judge flagged {flags:,} of {count(judged, 'output')}; the source refutes"
    return (
        f"{lead} {whole:,} of those flags outright and {refuted - whole:,} in part."
        if refuted
        else f"{lead} none of those flags."
    )


def membership_line(summary: Summary) -> str:
    """The outputs that cite something that the source lacks, by kind."""
    absent = summary.outputs_with_absent
    kinds = [
        f"{'an' if kind == 'identifier' else 'a'} {kind} in {n:,}"
        for kind in KINDS
        if (n := absent.get(kind, 0)) or kind in ("identifier", "number", "quote")
    ]
    return (
        f"{share(absent['any'], summary.checked)} outputs cite something that is not in the source: {', '.join(kinds)}."
    )


def rate_line(summary: Summary) -> str:
    """The hallucination rate as judged, and its bounds after the audit."""
    rate = summary.hallucination_rate
    if not rate.judged or not summary.checked:
        return ""
    low, high = rate.at_least / rate.judged, rate.at_most / rate.judged
    bounds = f"{low:.1%}" if low == high else f"between {low:.1%} and {high:.1%}"
    return f"Hallucination rate: {rate.flagged / rate.judged:.1%} as judged, {bounds} after the audit."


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


def findings(result: Result, gaps: Sequence[Gap] = ()) -> Iterator[Finding]:
    """A record's refuted, absent and miscited mentions, each text once. Those that a gap explains are left to it."""
    charges = {(number, charge.status): charge for charge in reversed(result.charges) for number in charge.mentions}
    seen = set()
    for number, mention in enumerate(result.mentions):
        text, charge = shorten(mention.text, 60), charges.get((number, mention.charge or "open"))
        text = f'"{text}"' if mention.kind in ("quote", "phrase") else f"[{text}]" if mention.kind == "tag" else text
        if mention.charge == "refuted":
            found = Finding("flagged-but-present", "refuted", f"{text} is in the source", mention, charge)
        elif mention.status == "absent" and not any(re.fullmatch(gap.pattern, mention.text) for gap in gaps):
            message = (
                f"{text} names a document that the source lacks"
                if mention.kind == "tag"
                else f"{text} is not in the source"
            )
            found = Finding(f"absent-{mention.kind}", "absent", message, mention, charge)
        elif mention.miscited:
            found = Finding(
                "miscited", "miscited", f"{text} is not in the document that its sentence cites", mention, charge
            )
        else:
            continue
        if found.message not in seen:
            seen.add(found.message)
            yield found
