"""Every charge of a judgement: those of its rationale, and those of its claims."""

from collections.abc import Iterator

from srcaudit.crosscheck.rationale.clauses import Rationale, Stance
from srcaudit.crosscheck.rationale.cues import Cues
from srcaudit.crosscheck.rationale.json_form import unpack
from srcaudit.crosscheck.reading import RationaleCharges
from srcaudit.crosscheck.rulings.presence import (
    APART,
    NO_MENTION,
    NOT_UNDERSTOOD,
    UPHELD,
    Draft,
    Ruling,
    firm_ones,
    rule,
)
from srcaudit.crosscheck.rulings.support import Support
from srcaudit.crosscheck.targets.items import stated_items
from srcaudit.crosscheck.targets.output import Exhausted, Output, lookups_of
from srcaudit.model.records import Claim, Judgement
from srcaudit.text.fold import Folded
from srcaudit.text.sentences import Span

_LONGEST_RATIONALE = 50_000
_READING_COST = 200
"""What it costs to read one character of a rationale, in characters searched."""
_EXCERPT = 200
_CUT = Ruling("open", f"only the first {_LONGEST_RATIONALE:,} characters of a rationale are read")
_TOO_MUCH = Ruling("open", "the judgement names too much in too long an output; from here on it was not read")


class _Charges:
    """Reads the parts of one judgement, which share what is known of the evidence."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._supports: dict[Cues, Support] = {}

    def _read(
        self, text: str, scope: Span, *, flagged: bool, default: Stance = "unknown"
    ) -> tuple[RationaleCharges, Support]:
        self._output.spend(_READING_COST * min(len(text), _LONGEST_RATIONALE))
        rationale = Rationale(text[:_LONGEST_RATIONALE], default)
        if rationale.cues not in self._supports:
            self._supports[rationale.cues] = Support(self._output, rationale.cues)
        support = self._supports[rationale.cues]
        reading = RationaleCharges(rationale, support, scope, flagged=flagged)
        if rest := text[_LONGEST_RATIONALE:][:_EXCERPT]:
            reading.drafts.append(Draft(rest, "", [], *_CUT))
        return reading, support

    def of_prose(self, prose: str, *, flagged: bool) -> tuple[list[Draft], list[str]]:
        """The charges of a rationale, and its allegations that name nothing."""
        reading, _ = self._read(prose, self._output.whole, flagged=flagged)
        return reading.drafts, reading.vague

    def _of_statement(self, text: str, place: Span | None, support: Support) -> Draft:
        """The charge that a whole claim is not in the source."""
        if place:
            items = [item for item in stated_items(self._output, place, support.cues) if item.specific]
            lookups = lookups_of(items)
            items = [item for item in items if item.lookups or not support.affirms(item, firm_ones(lookups))]
            rulings = [rule(item, support, place) for item in items]
            if all(r.status == "refuted" for r in rulings) and not support.together(firm_ones(lookups)):
                rulings = [APART]
        else:
            drafts = self._read(text, self._output.whole, flagged=True, default="missing")[0].drafts
            lookups = list(dict.fromkeys(f for draft in drafts for f in draft.lookups))
            rulings = [Ruling(draft.status, draft.reason) for draft in drafts]
        ruling = min(rulings, key=lambda r: ("upheld", "open", "refuted").index(r.status), default=NO_MENTION)
        return Draft(text, text, lookups, *ruling)

    def of_claim(self, claim: Claim) -> list[Draft]:
        """A flagged claim is charged with what its rationale names, or else as a whole."""
        stated, reason = claim.text.strip(), claim.rationale.strip()
        place = self._output.locate(Folded(stated).text, self._output.whole) if stated else None
        reading, support = self._read(reason, place or self._output.whole, flagged=True)
        text, drafts = f"{stated} — {reason}" if reason and stated else stated or reason, reading.drafts
        if not drafts:
            draft = self._of_statement(stated, place, support)
            if draft.status == "refuted" and reason and not reading.vague:
                draft.status, draft.reason = NOT_UNDERSTOOD
            draft.text = text
            return [draft]
        for draft in drafts if reading.contested else ():
            draft.take_back()
        if any(draft.status != "open" for draft in drafts):
            return drafts
        named = list(dict.fromkeys(f for draft in drafts for f in draft.lookups))
        own = self._output.within(place) if place else self._of_statement(stated, None, support).lookups
        if any(f.status == "absent" for f in own) and not any(f.query.by_value for f in named):
            return [Draft(text, stated, own, *UPHELD)]
        return [Draft(text, stated, named or own, "open", drafts[0].reason)]


def _drafts(judge: Judgement, output: Output) -> Iterator[Draft]:
    charges, (prose, listed) = _Charges(output), unpack(judge.rationale)
    claims = [claim for claim in (*judge.claims, *listed) if claim.flagged]
    current = prose
    try:
        if prose.strip():
            drafts, vague = charges.of_prose(prose, flagged=bool(judge.flagged))
            yield from drafts
            if vague and judge.flagged and not drafts and not claims:
                yield Draft(vague[0], "", [], *NO_MENTION)
        for claim in claims:
            current = claim.text or claim.rationale
            yield from charges.of_claim(claim)
    except Exhausted:
        yield Draft(current[:_EXCERPT], "", [], *_TOO_MUCH)


def read_charges(judge: Judgement, output: Output) -> list[Draft]:
    """The distinct charges of a judgement. The phrases that they name join the output's lookups."""
    distinct: dict[object, Draft] = {}
    for draft in _drafts(judge, output):
        distinct.setdefault((draft.status, *draft.lookups) if draft.lookups else (draft.text, draft.item), draft)
        output.keep(draft.lookups)
    return list(distinct.values())
