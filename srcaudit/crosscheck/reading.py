"""The charges of one rationale, clause by clause."""

from collections.abc import Iterator

from srcaudit.crosscheck.rationale.clauses import NEUTRAL, Rationale
from srcaudit.crosscheck.rulings.concessions import drop_filler, take_back
from srcaudit.crosscheck.rulings.presence import NOT_UNDERSTOOD, UPHELD, Draft, Ruling, by_status, changed_sense, rule
from srcaudit.crosscheck.rulings.support import Support
from srcaudit.crosscheck.targets.descriptions import Resolver, comparable
from srcaudit.crosscheck.targets.items import listed_items
from srcaudit.crosscheck.targets.output import STEP, Accused
from srcaudit.crosscheck.targets.pronouns import ReadClause, link
from srcaudit.lookup.result import Lookup
from srcaudit.model.lazy import lazy
from srcaudit.text.sentences import Span

_OBJECTIONS = {
    "dispute": Ruling("open", "the judge says that it is wrong, which presence cannot settle"),
    "omission": Ruling("open", "the judge says that something is left out"),
    "correction": Ruling("open", "the judge sets the source against the output"),
    "retraction": Ruling("open", "the judge corrects itself"),
    "report": NOT_UNDERSTOOD,
    "unknown": NOT_UNDERSTOOD,
}
_ALL_PRESENT = Ruling("refuted", "all that it can mean are in the source")


class RationaleCharges:
    """The charges of a rationale about the whole output, or about one claim in it."""

    def __init__(self, rationale: Rationale, support: Support, scope: Span, *, flagged: bool) -> None:
        self._rationale, self._support, self._scope, self._flagged = rationale, support, scope, flagged
        self._resolver = Resolver(support, scope)
        steps = [ReadClause(c, listed_items(c, rationale, support.output, scope)) for c in rationale.clauses]
        self._steps = steps = link(steps, rationale, self._resolver)
        self.vague: list[str] = []
        """Allegations that name nothing, such as `this is fabricated`."""
        for step in steps:
            if step.clause.stance == "missing":
                step.drafts = list(self._allege(step))
            elif step.clause.stance != "praise":
                step.drafts = self._object(step)
        take_back(steps, support, flagged=flagged)
        drop_filler(steps, support, scope)
        self.drafts = [draft for step in steps for draft in step.drafts]
        self.contested = any(step.drafts and step.clause.stance not in ("missing", *NEUTRAL) for step in steps)
        """Whether the judge also objects in a way that presence cannot settle."""

    @lazy
    def _candidates(self) -> list[Lookup]:
        """The mentions that a description may mean: those that the judge neither praised nor was shown."""
        praised = {f for step in self._steps if step.clause.stance == "praise" for f in step.lookups}
        return [f for f in self._resolver.mentions if f not in praised and not f.seen_by_judge]

    def _rule(self, text: str, item: Accused) -> Draft:
        return Draft(text, item.text, item.lookups, *rule(item, self._support, self._scope))

    def _rule_all(self, text: str, item: Accused, found: list[Lookup]) -> Draft:
        ruling = by_status(found) or changed_sense(found, self._support) or _ALL_PRESENT
        return Draft(text, item.text, found, *ruling)

    def _describe(self, text: str, item: Accused, *, alone: bool) -> Draft | None:
        """The charge of an item that gives no value, or None if it is mere talk."""
        resolver, candidates = self._resolver, self._candidates
        if found := resolver.of_class(item, candidates) or resolver.by_key(item, candidates):
            return self._rule_all(text, item, found)
        if found := resolver.by_wording(item):
            return self._rule(text, Accused(item.text, found))
        if (not item.claims and (alone or not item.things)) or self._repeats(item):
            return None
        item.lookups = [f for f in resolver.by_label(item, candidates) if f not in self._named]
        if not item.lookups and (found := resolver.by_statement(item)):
            return self._rule_all(text, item, found)
        return self._rule(text, item)

    @lazy
    def _named(self) -> set[Lookup]:
        return {f for step in self._steps if step.clause.stance == "missing" for f in step.lookups}

    def _repeats(self, item: Accused) -> bool:
        """Whether an item such as `a casualty figure` can only mean mentions that the judge also gives by value."""
        if any(map(self._support.in_output, item.claims)):
            return False
        meant = self._resolver.of_class(Accused(item.text, words=item.things), self._resolver.mentions)
        return bool(meant) and self._named.issuperset(meant)

    def _drafts(self, step: ReadClause, item: Accused, text: str, *, alone: bool) -> Iterator[Draft]:
        item.says_unsupported = step.clause.says_unsupported
        if item.lookups or item.judge_values:
            yield from (self._rule(text, figure) for figure in self._resolver.labelled_figures(item, self._candidates))
            yield self._rule(text, item)
        elif (item.claims or not step.clause.heading) and (draft := self._describe(text, item, alone=alone)):
            yield draft

    def _allege(self, step: ReadClause) -> Iterator[Draft]:
        """The charges of a clause that calls its items missing. Words such as `identifier` beside a value add none."""
        text = self._rationale.words(step.clause.sentence)
        alone = sum(item.specific for item in step.items) == 1 and bool(step.lookups)
        charged = False
        for item in step.items:
            for draft in self._drafts(step, item, text, alone=alone):
                unplaced = step.clause.unplaced and draft.status == "refuted"
                if unplaced and self._support.only_in_source(draft.lookups, item.claims):
                    draft.status, draft.reason = _OBJECTIONS["omission"]
                charged = True
                yield draft
        if not charged:
            self.vague.append(text)

    @lazy
    def _unsound(self) -> list[Lookup]:
        return [f for f in self._candidates if f.status == "absent"]

    def _absent(self, step: ReadClause) -> list[Lookup]:
        """The absent mentions that an objection names, describes, or gives the right value for."""
        absent = [f for f in step.lookups if f.status == "absent"]
        if absent or not self._flagged or step.clause.stance == "report" or not self._unsound:
            return absent
        for item in step.items:
            self._support.output.spend(STEP * len(self._unsound) * (1 + len(item.judge_values)))
            corrected = [f for f in self._unsound if any(comparable(f.item, stray) for stray in item.judge_values)]
            absent += corrected if len({f.query.written for f in corrected}) == 1 else []
            if step.clause.stance != "correction" and not item.lookups:
                absent += [f for f in self._resolver.of_class(item, self._candidates) if f.status == "absent"]
        return absent

    def _object(self, step: ReadClause) -> list[Draft]:
        """The charges of a clause that objects in any other way, or may. A passing judge must object in plain words."""
        stance = step.clause.stance
        if (step.clause.heading and not step.specific) or (stance in NEUTRAL and not self._flagged):
            return []
        text = self._rationale.words((step.clause.start, step.clause.end))
        if stance != "omission" and (absent := self._absent(step)):
            return [Draft(text, f.query.written, [f], *UPHELD) for f in absent]
        objects = self._flagged or stance in ("dispute", "omission")
        return [Draft(text, "", step.lookups, *_OBJECTIONS[stance])] if objects else []
