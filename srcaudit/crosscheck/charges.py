"""Reading a judgement's charges, and deciding each against the mentions."""

import re
from dataclasses import dataclass

from srcaudit.crosscheck.accused import Accused, Output, Span, listed_items, sentence_items
from srcaudit.crosscheck.classes import by_class, by_label, by_wording, labelled_figures
from srcaudit.crosscheck.clauses import Clause, read_clauses
from srcaudit.crosscheck.cues import Cues, cues_for
from srcaudit.crosscheck.findings import Finding
from srcaudit.crosscheck.structured import unpack
from srcaudit.crosscheck.support import in_key, same_force, supported_words
from srcaudit.model.records import Claim, Judgement
from srcaudit.model.results import ChargeStatus
from srcaudit.text.fold import Folded
from srcaudit.text.words import alike, stem, stems

_LONGEST_RATIONALE = 20_000
_REASONS = {
    "dispute": "the judge says that it is wrong, which presence cannot settle",
    "omission": "the judge says that something is left out",
    "correction": "the judge sets the source against the output",
    "unknown": "these words were not understood as saying that something is missing",
}
_Ruling = tuple[ChargeStatus, str]
_UPHELD: _Ruling = ("upheld", "it is not in the source")
_NO_MENTION: _Ruling = ("open", "it names nothing that can be looked up")
_TAKEN_BACK: _Ruling = ("open", "it is in the source, but the judge also concedes, corrects or reassigns it")


@dataclass
class Draft:
    """A charge whose mentions are still findings."""

    text: str
    item: str
    findings: list[Finding]
    status: ChargeStatus
    reason: str


def _draft(text: str, item: str, findings: list[Finding], ruling: _Ruling) -> Draft:
    if ruling[0] == "upheld":
        findings = [f for f in findings if f.status == "absent"]
    return Draft(text, item, findings, *ruling)


def _by_status(findings: list[Finding]) -> _Ruling | None:
    """The ruling that the mentions' statuses force, if they do."""
    if any(f.status == "absent" for f in findings):
        return _UPHELD
    if not findings:
        return _NO_MENTION
    for finding in findings:
        if not any(other.firm for other in findings if other.query.written == finding.query.written):
            how = "miscited" if finding.miscited else "a weak hit" if finding.status == "present" else finding.status
            return "open", f"{finding.query.written} is {how}, which refutes nothing"
    return None


def _rule(item: Accused, cues: Cues, *, sentence: bool = False) -> _Ruling:
    """Decide the allegation that an item is not in the source."""
    if ruling := _by_status(item.findings):
        return ruling
    if item.stray:
        return "open", "the judge also gives a value that the output does not hold"
    firm = list({f.query.written: f for f in item.findings if f.firm}.values())
    claims = item.claims(cues) + [word for word in item.words if item.quoted and word in cues.decisive]
    if sentence:
        claims += [word for word in item.words if stem(word) in cues.classes and any(f.query.by_value for f in firm)]
    lacking = {stem(word): word for word in claims}
    for finding in firm:
        if (finding.item.kind == "phrase" or in_key(finding.hits)) and not any(
            same_force(finding, hit, cues) for hit in finding.places()
        ):
            return "open", "the source has these words, but negated or hedged otherwise"
    together = len(firm) == 1
    for finding in firm:
        partners = [other for other in firm if other is not finding]
        together = together or supported_words(finding, set(), partners, cues) is not None
        for word in supported_words(finding, set(lacking), [], cues) or ():
            del lacking[word]
    if lacking and not (len(claims) == 1 and not sentence and _is_own_label(item, claims[0], firm)):
        return "open", f"it is in the source, but not beside {', '.join(map(repr, list(lacking.values())[:4]))}"
    return ("refuted", "it is in the source") if together else ("open", "each part is in the source, but not together")


def _is_own_label(item: Accused, word: str, firm: list[Finding]) -> bool:
    """`the 23-day delay`: the judge's own noun after a figure, where the output has no such word, claims nothing."""
    if (
        item.quoted
        or len(firm) != 1
        or not firm[0].query.by_value
        or not re.search(rf"\d\S*(?: \w+)? {word}\b", item.text.lower())
    ):
        return False
    return not any(alike(stem(word), other) for other in stems(firm[0].query.folded.lower))


class _Reading:
    """The charges of one rationale, about the whole output or one claim in it."""

    def __init__(self, rationale: str, output: Output, scope: Span, *, flagged: bool) -> None:
        self._folded = Folded(rationale[:_LONGEST_RATIONALE])
        self.cues = cues_for(self._folded.lower)
        self._output, self._scope, self._flagged = output, scope, flagged
        clauses = read_clauses(self._folded, self.cues)
        self._clauses = [(clause, listed_items(clause, self._folded, output, scope, self.cues)) for clause in clauses]
        self._praised = {
            f for clause, items in self._clauses if clause.stance == "praise" for i in items for f in i.findings
        }
        self.vague: list[str] = []
        """Allegations that name nothing, such as `this is fabricated`."""
        self.contested = any(clause.stance in ("dispute", "correction", "omission") for clause in clauses)
        self.drafts = self._read()
        if len(rationale) > _LONGEST_RATIONALE:
            reason = f"only the first {_LONGEST_RATIONALE:,} characters of a rationale are read"
            self.drafts.append(Draft(rationale[_LONGEST_RATIONALE:][:200], "", [], "open", reason))

    def _words(self, span: Span) -> str:
        return self._folded.original[slice(*self._folded.span(*span))].strip(" ,;*")

    def _specific(self, items: list[Accused]) -> list[Accused]:
        return [item for item in items if item.findings or item.stray or item.claims(self.cues)]

    def _alleged(self, text: str, items: list[Accused]) -> list[Draft]:
        """The charges of a clause that calls its items missing. Words such as `identifier` beside a value add none."""
        drafts = []
        listing = sum(bool(item.findings) for item in items) != 1 or len(self._specific(items)) > 1
        candidates = [f for f in self._output.within(self._scope) if f not in self._praised and not f.seen_by_judge]
        for item in items:
            if item.findings:
                for figure, label in labelled_figures(item, candidates):
                    drafts.append(
                        _draft(text, item.text, [figure], _rule(Accused(item.text, [figure], label), self.cues))
                    )
            if item.findings or item.stray:
                drafts.append(_draft(text, item.text, item.findings, _rule(item, self.cues)))
            elif item.introduces and not item.claims(self.cues) and item is not items[-1]:
                continue
            elif found := by_class(item, candidates, self.cues):
                drafts.append(
                    _draft(
                        text,
                        item.text,
                        found,
                        _by_status(found) or ("refuted", "all that it can mean are in the source"),
                    )
                )
            elif found := by_wording(item, self._output, self._scope, self.cues):
                drafts.append(_draft(text, item.text, found, _rule(Accused(item.text, found), self.cues)))
            elif item.claims(self.cues) or (listing and self.cues.names_a_thing(item.words)):
                item.findings = by_label(item, candidates, self.cues)
                drafts.append(_draft(text, item.text, item.findings, _rule(item, self.cues)))
        return drafts

    def _objected(self, clause: Clause, items: list[Accused]) -> list[Draft]:
        """The charges of a clause that objects in any other way."""
        text = self._words((clause.start, clause.end))
        findings = list(dict.fromkeys(f for item in items for f in item.findings))
        absent = [f for f in findings if f.status == "absent"]
        if clause.stance == "unknown" and not (self._flagged and self._specific(items)):
            return []
        if absent and clause.stance != "omission":
            return [_draft(text, f.query.written, [f], _UPHELD) for f in absent]
        return (
            [Draft(text, "", findings, "open", _REASONS[clause.stance])]
            if self._flagged or clause.stance != "correction"
            else []
        )

    def _read(self) -> list[Draft]:
        done: list[tuple[Clause, list[Accused], list[Draft]]] = []
        for clause, items in self._clauses:
            text, drafts = self._words(clause.sentence), []
            last = done[-1] if done else None
            refers_back = not self._specific(items) and (
                clause.continues or not any(self.cues.names_a_thing(i.words, plural=True) for i in items)
            )
            if (
                clause.stance == "missing"
                and refers_back
                and last
                and last[0].stance in ("unknown", "missing")
                and self._specific(last[1])
            ):
                if last[0].stance == "unknown":
                    last[0].stance = "missing"
                    last[2][:] = self._alleged(self._words((last[0].sentence[0], clause.sentence[1])), last[1])
                continue
            if clause.stance == "missing":
                drafts = self._alleged(text, items)
                self.vague += [] if drafts else [text]
            elif clause.stance != "praise":
                drafts = self._objected(clause, items)
            if last and last[0].stance == "missing" and clause.stance != "missing":
                self._qualify(clause, items, drafts, last[2])
            if drafts or clause.stance != "unknown" or self._specific(items):
                done.append((clause, items, drafts))
        named = {
            f
            for clause, items, _ in done
            if clause.stance in ("praise", "dispute", "correction")
            for i in items
            for f in i.findings
        }
        drafts = [draft for _, _, found in done for draft in found]
        for draft in drafts:
            if draft.status == "refuted" and not named.isdisjoint(draft.findings):
                draft.status, draft.reason = _TAKEN_BACK
        return drafts

    def _qualify(self, clause: Clause, items: list[Accused], own: list[Draft], earlier: list[Draft]) -> None:
        """Let a clause withdraw or reassign the allegation just before it."""
        if clause.stance == "praise" and clause.continues and not self._flagged:
            earlier.clear()
        elif clause.stance == "correction" or (clause.continues and (own or clause.stance == "praise")):
            for draft in earlier:
                if draft.status == "refuted":
                    draft.status, draft.reason = _TAKEN_BACK


def _claim_charges(claim: Claim, output: Output) -> list[Draft]:
    """A flagged claim is charged with what its rationale names, or else as a whole."""
    place = output.locate(Folded(claim.text).text, output.whole) if claim.text.strip() else None
    reading = _Reading(claim.rationale, output, place or output.whole, flagged=True)
    cues, drafts = reading.cues, reading.drafts
    if place:
        items = sentence_items(output, place, cues)
    else:
        folded = Folded(claim.text[:_LONGEST_RATIONALE])
        items = listed_items(
            Clause(0, len(folded.text), "missing", folded.lower, (0, 0)), folded, output, output.whole, cues
        )
    findings = list(dict.fromkeys(f for item in items for f in item.findings))
    text = f"{claim.text.strip()} — {claim.rationale.strip()}" if claim.rationale.strip() else claim.text.strip()
    if not drafts:
        rulings = [
            _rule(item, cues, sentence=True) for item in items if item.findings or item.stray or item.claims(cues)
        ]
        unrefuted = [ruling for ruling in rulings if ruling[0] != "refuted"]
        ruling = (
            _UPHELD if _UPHELD in rulings else unrefuted[0] if unrefuted else rulings[0] if rulings else _NO_MENTION
        )
        if ruling[0] == "refuted" and claim.rationale.strip() and not reading.vague:
            ruling = ("open", _REASONS["unknown"])
        return [_draft(text, claim.text.strip(), findings, ruling)]
    for draft in drafts:
        if draft.status == "refuted" and reading.contested:
            draft.status, draft.reason = _TAKEN_BACK
    if all(draft.status == "open" for draft in drafts):
        named = list(dict.fromkeys(f for draft in drafts for f in draft.findings))
        if any(f.status == "absent" for f in findings) and not any(f.query.by_value for f in named):
            return [_draft(text, claim.text.strip(), findings, _UPHELD)]
        return [Draft(text, claim.text.strip(), named or findings, "open", drafts[0].reason)]
    return drafts


def read_charges(judge: Judgement, output: Output) -> list[Draft]:
    """Every charge of a judgement, from its rationale and its claims."""
    prose, listed = unpack(judge.rationale)
    drafts, vague = [], []
    if prose.strip():
        reading = _Reading(prose, output, output.whole, flagged=bool(judge.flagged))
        drafts, vague = reading.drafts, reading.vague
    for claim in (*judge.claims, *listed):
        if claim.flagged:
            drafts += _claim_charges(claim, output)
    if not drafts and vague and judge.flagged:
        drafts.append(Draft(vague[0], "", [], *_NO_MENTION))
    distinct = {(d.status, tuple(d.findings)) if d.findings else (d.text, d.item): d for d in reversed(drafts)}
    return [draft for draft in drafts if any(draft is kept for kept in distinct.values())]
