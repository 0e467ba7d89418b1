"""What a verifier is asked about one case."""

from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from srcaudit.charges.case import Allegation, Case
from srcaudit.model.records import Span
from srcaudit.search.source import Source
from srcaudit.values.items import is_year
from srcaudit.verifying.figures import is_unsettled
from srcaudit.verifying.protocol import Accusation, Inquiry
from srcaudit.verifying.source_text import Lead, SourceText

_MOST_LEADS = 60


def is_flagged(case: Case) -> bool:
    """Whether the judge flagged the output."""
    return bool(case.record.judge and case.record.judge.flagged)


def _is_sighted(case: Case, allegation: Allegation) -> bool:
    ruling = case.rulings.get(allegation)
    view = (ruling and ruling.view) or (case.view and case.view.of(None, allegation.speaks_of))
    return not view or view.sight == "sighted"


def _disputes(allegation: Allegation) -> bool:
    return bool(allegation.text) and (allegation.stance != "missing" or allegation.gives_value)


def is_contested(case: Case, allegation: Allegation) -> bool:
    """Whether a sighted judge disputes a statement, so that one reading cannot overrule it."""
    return _disputes(allegation) and _is_sighted(case, allegation)


class Asked(NamedTuple):
    """An inquiry, with the allegation behind each of its charges."""

    case: Case
    allegations: list[Allegation]
    inquiry: Inquiry
    only_figures: bool = False
    """Nobody asked for the rest of the output to be verified."""

    def second_reading(self) -> "Asked | None":
        """The contested charges, if there are any. It does not depend on the first reading's answers."""
        pairs = zip(self.allegations, self.inquiry.charges, strict=True)
        if not (contested := {a: charge for a, charge in pairs if charge.disputes and charge.sighted}):
            return None
        inquiry = replace(self.inquiry, charges=tuple(contested.values()), figures=(), second_reading=True)
        return Asked(self.case, list(contested), inquiry)


def _allegations(case: Case, *, figures: bool) -> list[Allegation]:
    """Those that stand, or that a formula may set up again. A flag with none accuses the whole output."""
    if not case.allegations:
        return [Allegation("", "", "unknown", claim=(0, len(case.output.text)))] if is_flagged(case) else []
    return [
        allegation
        for allegation in case.allegations
        if case.rulings[allegation].status != "upheld"
        or (figures and all(is_unsettled(lookup) for lookup in allegation.mentions if lookup.alarm))
    ]


def _accusation(case: Case, allegation: Allegation) -> Accusation:
    claim, own = allegation.claim, [lookup.item for lookup in allegation.mentions if lookup.step is None]
    if not claim and len(own) == 1:
        claim = own[0].start, own[0].end
    start, end = case.output.span(*claim) if claim else (0, 0)
    ruling = case.rulings.get(allegation)
    return Accusation(
        text=allegation.text,
        item=allegation.item,
        span=Span(start=start, end=end) if claim else None,
        disputes=_disputes(allegation),
        refuted=ruling is not None and ruling.status == "refuted",
        sighted=_is_sighted(case, allegation),
    )


def _leads(case: Case, asked: list[Allegation]) -> list[Lead]:
    """Those of the accused mentions come first. Other names and years stand all over a source, and lead nowhere."""
    leads, accused = [], dict.fromkeys(chain(*(allegation.mentions for allegation in asked)))
    telling = (f for f in case.lookups if f.alarm or not (f.item.kind == "name" or is_year(f.item)))
    for lookup in islice(accused | dict.fromkeys(telling), _MOST_LEADS):
        if lookup.hits and lookup.is_evidence:
            found = lookup.hits[0].evidence()[0]
            value = found.text if lookup.query.by_value and lookup not in accused else ""
            leads.append(Lead(f"{found.doc} {found.snippet}", value))
        misses = filter(None, (lookup.outcome.expected, lookup.outcome.closest))
        leads += [Lead(f"{place.doc} {place.snippet}") for place in misses]
    return list(dict.fromkeys(leads))


def ask_about(case: Case, source: Source, figures: tuple[str, ...], *, only_figures: bool) -> Asked:
    """The first reading of a case."""
    record, allegations = case.record, [] if only_figures else _allegations(case, figures=bool(figures))
    formulas = (lookup.outcome.formula for lookup in case.lookups if lookup.outcome.formula)
    inquiry = Inquiry(
        id=record.id,
        output=record.output,
        source=SourceText(source, _leads(case, allegations), list(dict.fromkeys(formulas))[:_MOST_LEADS]),
        charges=tuple(_accusation(case, allegation) for allegation in allegations),
        question=record.question,
        rationale=record.judge.rationale if record.judge and allegations else "",
        flagged=is_flagged(case),
        judge_saw_source=case.judge_saw_source,
        figures=figures,
    )
    return Asked(case, allegations, inquiry, only_figures)
