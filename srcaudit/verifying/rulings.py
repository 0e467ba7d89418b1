"""From a verifier's answer to a ruling. An answer counts only as far as its evidence goes."""

from collections.abc import Mapping

from srcaudit.charges.case import Allegation, Case, Ruling
from srcaudit.display import shorten
from srcaudit.rules.lookup import Lookup
from srcaudit.values.items import Day, Item, is_year, moment
from srcaudit.verifying.protocol import Answer
from srcaudit.verifying.quotes import Quotes
from srcaudit.verifying.targets import Target, target_of

_LEAST_SHARE = 0.25
"""How much of the accused words the quotes must repeat to be about them at all."""


def left_open(code: str, reason: str) -> Ruling:
    """A ruling by which the verifier settles nothing."""
    return Ruling("open", code, reason, "verifier")


def _unusable(quotes: Quotes, answer: Answer) -> Ruling | None:
    said = f"the verifier called it {answer.answer}, but"
    if quotes.missing:
        return left_open("quote-not-found", f"{said} its quote “{shorten(quotes.missing[0], 60)}” is not in the source")
    if not quotes.hits:
        return left_open("no-quote", f"{said} quoted nothing")
    return (
        left_open("quote-too-short", f"{said} its quotes say too little to prove anything") if quotes.trivial else None
    )


def _is_period(item: Item) -> bool:
    return is_year(item) or (isinstance(day := moment(item), Day) and bool(day.quarter))


def _unquoted(target: Target, quotes: Quotes, *, tested: bool) -> Lookup | None:
    """An accused value that the quotes lack. A tested model need show only one, since others may stand in headings."""
    if not tested:
        return next((lookup for lookup in target.values if not quotes.hold(lookup)), None)
    values = [f for f in target.values if f.is_evidence and not _is_period(f.item)]
    worked_out = any(lookup.status == "derived" for lookup in target.mentions)
    return values[0] if values and not worked_out and not any(map(quotes.hold, target.values)) else None


def _irrelevant(target: Target, quotes: Quotes, *, tested: bool) -> Ruling | None:
    """Why quotes that stand in the source still do not bear the accused statement out."""
    said = "the verifier called it supported, but"
    if faulty := next((lookup for lookup in target.mentions if lookup.alarm or lookup.miscited), None):
        fault = (
            "is not in the source" if faulty.status == "absent"
            else "is not the value that the source gives" if faulty.outcome.misbound
            else "is not in the document that the output cites"
        )  # fmt: skip
        return left_open("value-at-fault", f"{said} {shorten(faulty.query.written, 60)} {fault}")
    if quotes.only_null:
        return left_open("quote-is-null", f"{said} the fields that it quotes have no value")
    if unquoted := _unquoted(target, quotes, tested=tested):
        return left_open("value-not-quoted", f"{said} its quotes do not show {shorten(unquoted.query.written, 60)}")
    if not tested and target.topics and max(map(quotes.share_of, target.topics)) < _LEAST_SHARE:
        return left_open("quote-off-topic", f"{said} its quotes are about something else")
    return None


def _supported(
    target: Target, answer: Answer, quotes: Quotes, derived: Mapping[Lookup, Quotes], tested: bool
) -> Ruling:
    """The quotes behind a checked formula are evidence for its statement too."""
    operands = [hit for lookup in target.mentions if lookup in derived for hit in derived[lookup].hits]
    quotes = Quotes([*quotes.hits, *operands], quotes.missing)
    return (
        (_unusable(quotes, answer) if quotes.missing or not operands else None)
        or _irrelevant(target, quotes, tested=tested)
        or Ruling(
            "refuted", "verifier-supported", "the quoted words of the source bear it out", "verifier", quotes.evidence
        )
    )


def after_second_reading(first: Ruling, answer: Answer | None, quotes: Quotes) -> Ruling:
    """A ruling against a sighted judge stands only if the reading that made the judge's case agrees."""
    if answer is None:
        return left_open("readers-disagree", "the verifier would overrule a sighted judge, but has no second reading")
    if answer.answer == "supported":
        return _unusable(quotes, answer) or first
    if answer.answer == "none" and first.status == "dropped":
        return first
    reason = f"the verifier would overrule a sighted judge, but its second reading answered “{answer.answer}”"
    return left_open("readers-disagree", reason)._replace(evidence=quotes.evidence)


def ruling_for(
    case: Case,
    allegation: Allegation,
    answer: Answer,
    quotes: Quotes,
    derived: Mapping[Lookup, Quotes],
    *,
    whole: bool,
    tested: bool,
) -> Ruling:
    """What one answer makes of a charge. `derived` has the figures that the verifier's formulas gave.

    `whole` says that the verifier read all of the source, and `tested` that it is a model which passed its test.
    """
    before = case.rulings[allegation]
    if answer.answer == "contradicted" and not _unusable(quotes, answer):
        reason = "the quoted words of the source contradict it"
        return Ruling("upheld", "verifier-contradicted", reason, "verifier", quotes.evidence)
    if before.status == "refuted":
        if answer.answer != "unsupported" or not whole:
            return before
        return left_open("verifier-disagrees", "the rules found it in the source, but the verifier finds no support")
    match answer.answer:
        case "supported":
            return _supported(target_of(case, allegation), answer, quotes, derived, tested)
        case "contradicted":
            return _unusable(quotes, answer) or before
        case "unsupported" if whole:
            reason = "nothing in the whole source bears it out"
            return Ruling("upheld", "verifier-unsupported", reason, "verifier")
        case "unsupported":
            return left_open("not-in-passages", "the verifier found no support, but it read only part of the source")
        case "none" if allegation.text and not any(lookup.alarm for lookup in allegation.mentions):
            return Ruling("dropped", "no-accusation", "the verifier reads no accusation in it", "verifier")
    return left_open("verifier-unsure", "the verifier is unsure")
