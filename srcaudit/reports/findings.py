"""What every format says of an audit: its headline, its counts in words, and the order of its findings."""

from collections.abc import Sequence

from srcaudit.display import count, share
from srcaudit.model.results import KINDS, Evidence, Mention, Result, Summary, Verdict
from srcaudit.reports.rates import verified_sentences
from srcaudit.tracking.findings import Finding, Sort, StatementFinding

CAVEAT = "Being in the source does not prove a claim, and not being there does not make it false."
MEANINGS: dict[Verdict, str] = {
    "artifact": "flagged, but the source holds everything that the judge called missing",
    "suspect": "flagged, at least in part for things that are in the source",
    "confirmed": "flagged, for something that the source does not bear out",
    "undecided": "flagged, for reasons that a look-up cannot settle",
    "missed": "passed, but says something that the source does not bear out",
    "clean": "passed, and the audit found no fault",
    "unjudged": "no judgement, or the judge failed",
    "unchecked": "no source to check against",
}


SORTS: dict[Sort, str] = {
    "refuted": "Flagged but present",
    "absent": "Not in the source",
    "misbound": "In the source, but belongs to something else",
    "unsupported": "Not borne out by the source",
    "miscited": "Miscited",
}


def headline(summary: Summary) -> str:
    """The rate by a verified sample, if there is one, and then what became of the flags."""
    verified = summary.hallucination_rate.verified
    return f"{verified_sentences(verified)} {_of_flags(summary)}" if verified else _of_flags(summary)


def advice(summary: Summary, remedy: str = "") -> str:
    """What to do about the headline. `remedy` is the gate's, in a report that shows its decision."""
    verdicts = summary.verdicts
    if not summary.checked:
        return "Name the sources with --corpus, or their field with --map source=FIELD." * bool(summary.records)
    if verdicts["artifact"] or verdicts["suspect"]:
        step = remedy or "Run `srcaudit gate` before you use these scores."
        return f"{step} A refuted flag does not make its output right."
    if verdicts["undecided"]:
        return f"Review the flags that stay undecided{'' if summary.verifier else ', or let --verify settle them'}."
    if (
        verdicts["confirmed"]
        or verdicts["missed"]
        or summary.outputs_with_absent["any"]
        or summary.outputs_with_misbound
    ):
        return "Read the findings, and fix the outputs or log the sources that they lack."
    if summary.verifier:
        return "Before you rely on the judge, run `srcaudit gate`."
    return "A look-up does not read claims in prose: pass --verify for those."


def _looked_up(summary: Summary) -> bool:
    return bool(summary.verifier) or any(n for status, n in summary.mentions.items() if status != "unchecked")


def _of_flags(summary: Summary) -> str:
    """The answer in one sentence. What it says of the flags, it counts in verdicts, as the table and the filters do."""
    judged, verdicts = summary.hallucination_rate.judged, summary.verdicts
    if not summary.records:
        return "Nothing was checked: there are no records."
    if not summary.checked:
        lack = "the record has no" if summary.records == 1 else f"none of the {summary.records:,} records has a"
        return f"Nothing was checked: {lack} source."
    if not summary.flags and not _looked_up(summary):
        votes = f"the judge flagged none of {count(judged, 'output')}" if judged else "there are no judgements"
        return f"Nothing was checked: no output cites anything that could be looked up, and {votes}."
    if not judged:
        absent, misbound = summary.outputs_with_absent["any"], summary.outputs_with_misbound
        sourced = " with a source" * (summary.checked < summary.records)
        return (
            f"There are no judgements; {absent:,} of {count(summary.checked, 'output')}{sourced} cite something that "
            f"is not in the source{f', and {misbound:,} give a value to the wrong thing' if misbound else ''}."
        )
    if not summary.flags and not verdicts["missed"]:
        return f"The judge flagged none of {count(judged, 'output')}, and the audit finds no fault that it missed."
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
    missed = f" The judge also passed {count(verdicts['missed'], 'output')} that the source does not bear out."
    return (f"{', '.join(first)} and {last}." if first else f"{last}.") + missed * bool(verdicts["missed"])


def membership_line(summary: Summary) -> str:
    """The outputs that cite something that the source lacks, by kind, and those with a misbound value."""
    absent = summary.outputs_with_absent
    kinds = [
        f"{count(n, 'cites', 'cite')} {'an' if kind == 'identifier' else 'a'} {kind}"
        for kind in KINDS
        if (n := absent.get(kind, 0))
    ]
    line = f"{share(absent['any'], summary.checked)} outputs cite something that is not in the source"
    line += f": {', '.join(kinds)}." if kinds else "."
    if misbound := summary.outputs_with_misbound:
        line += f" {count(misbound, 'output gives', 'outputs give')} one of the source's values to the wrong thing."
    if unchecked := summary.unchecked_figures:
        line += f" {count(unchecked, 'worked-out figure')} could not be checked."
    return line


def citation_line(summary: Summary) -> str:
    """How far source tags make the outputs checkable."""
    cited = summary.citations
    if not cited.tags:
        return ""
    return (
        f"Source tags: {share(cited.resolved, cited.tags)} name a document of the source. "
        f"{share(cited.checkable, cited.mentions)} cited values stand in a sentence that names exactly one document. "
        f"{count(cited.miscited, 'value is', 'values are')} credited to the wrong document (miscited)."
    )


def telling_first(found: Sequence[Finding | StatementFinding]) -> list[Finding | StatementFinding]:
    """Identifiers lead a short list, since chance explains them least."""
    return sorted(found, key=lambda f: not (isinstance(f, Finding) and f.mention.kind == "identifier"))


def operands_of(finding: Finding | StatementFinding) -> tuple[Evidence, ...]:
    """The quotes behind a verifier's formula for the finding's figure, if it has one."""
    return finding.mention.evidence if isinstance(finding, Finding) and finding.mention.by == "verifier" else ()


def verified_figures(result: Result, shown: Sequence[Finding | StatementFinding] = ()) -> list[Mention]:
    """The figures that a verifier's formulas gave, each once, but for those that a finding in `shown` has."""
    taken = {finding.mention.text for finding in shown if isinstance(finding, Finding)}
    return list({m.text: m for m in result.mentions if m.by == "verifier" and m.text not in taken}.values())


def verifier_remark(finding: Finding | StatementFinding) -> str:
    """What a verifier had to do with a finding, if anything."""
    charge = finding.charge
    if charge is None:
        return "found by the verifier; the judge did not charge it" * isinstance(finding, StatementFinding)
    return f"{charge.status} by the verifier: {charge.reason}".rstrip(": ") * (charge.by == "verifier")
