"""The allegations of one rationale, clause by clause."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from srcaudit.charges.case import Allegation, Form
from srcaudit.charges.rationale.clauses import Rationale
from srcaudit.charges.rationale.stances import NEUTRAL, Against
from srcaudit.charges.targets.concessions import conceded_mentions, goes_on_about_it
from srcaudit.charges.targets.descriptions import Resolver, comparable, corrects
from srcaudit.charges.targets.items import listed_items
from srcaudit.charges.targets.output import STEP, Accused, Output
from srcaudit.charges.targets.pronouns import ReadClause, link
from srcaudit.rules.lookup import Lookup
from srcaudit.runtime.lazy import lazy
from srcaudit.text.fold import Span
from srcaudit.text.words import root, roots


class RationaleAllegations:
    """What a rationale alleges of the whole output, or of one claim in it."""

    def __init__(self, rationale: Rationale, output: Output, scope: Span, *, flagged: bool) -> None:
        self._rationale, self._output, self._scope, self._flagged = rationale, output, scope, flagged
        self._resolver = Resolver(output, rationale.cues, scope)
        listed = [ReadClause(c, listed_items(c, rationale, output, scope)) for c in rationale.clauses]
        self._clauses = clauses = link(listed, rationale, self._resolver)
        self.vague: list[str] = []
        """Accusations that name nothing, such as `this is fabricated`."""
        self.allegations: list[Allegation] = []
        retracted = max((n for n, read in enumerate(clauses) if read.clause.stance == "retraction"), default=0)
        accused = False
        for number, read in enumerate(clauses):
            following = clauses[number + 1] if number + 1 < len(clauses) else None
            if read.clause.stance == "missing":
                accused = True
                self.allegations += self._accuse(read, following, retracted=number < retracted)
            elif read.clause.stance == "praise":
                output.praised = True
            else:
                # What the source says is a recount before an accusation, and an objection after it.
                leads_up = read.clause.stance in NEUTRAL or (read.clause.stance == "correction" and not accused)
                self.allegations += self._object(read, leads_up=leads_up)

    @lazy
    def speaks_of(self) -> Against | None:
        """What any of its clauses holds the output against, where that may be less than the source."""
        return next(filter(None, map(self._rationale.speaks_of, self._rationale.clauses)), None)

    @property
    def says_invented(self) -> bool:
        """Whether any clause calls something invented, which is more than missing it."""
        invented = self._rationale.cues.pattern("invented")
        return any(invented.search(self._rationale.masked(clause)) for clause in self._rationale.clauses)

    @lazy
    def _candidates(self) -> list[Lookup]:
        """The mentions that a description may mean: those that the judge neither praised nor was shown."""
        praised = {f for read in self._clauses if read.clause.stance == "praise" for f in read.lookups}
        return [f for f in self._resolver.mentions if f not in praised and not f.seen_by_judge]

    @lazy
    def _named(self) -> set[Lookup]:
        return {f for read in self._clauses if read.clause.stance == "missing" for f in read.lookups}

    @lazy
    def _conceded(self) -> set[Lookup]:
        return conceded_mentions(self._clauses, self._rationale.cues)

    @lazy
    def _quotes_source(self) -> bool:
        stances = [read.clause.stance for read in self._clauses]
        return "correction" in stances[stances.index("missing") :] or ("correction" in stances and "dispute" in stances)

    def _repeats(self, item: Accused) -> bool:
        """Whether an item such as `a casualty figure` can only mean mentions that the judge also gives by value."""
        if any(map(self._output.has, item.claims)):
            return False
        meant = self._resolver.of_class(Accused(item.text, words=item.things), self._resolver.mentions)
        return bool(meant) and self._named.issuperset(meant)

    def _described(self, item: Accused, *, alone: bool) -> tuple[Form, list[Lookup]] | None:
        """What an item that gives no value means, or None if it is mere talk."""
        resolver, candidates = self._resolver, self._candidates
        if item.span:
            return "statement", []
        if found := resolver.of_class(item, candidates) or resolver.by_key(item, candidates):
            return "described", found
        if found := resolver.by_wording(item):
            return "named", found
        if (not item.claims and (alone or not item.things)) or self._repeats(item):
            return None
        if found := [f for f in resolver.by_label(item, candidates) if f not in self._named]:
            return "named", found
        return "statement", resolver.by_statement(item)

    def _meanings(self, read: ReadClause) -> Iterator[tuple[Accused, Form, list[Lookup]]]:
        """Each item of a clause with what it means. Words such as `identifier` beside a value add nothing."""
        alone = sum(item.specific for item in read.items) == 1 and bool(read.lookups)
        for item in read.items:
            if item.lookups or item.judge_values:
                for figure in self._resolver.labelled_figures(item, self._candidates):
                    yield figure, "named", figure.lookups
                # `the year of Falk's arrest` is something about Falk, and not his name.
                of_a_name = all(f.item.kind == "name" for f in item.lookups) and self._resolver.names_other_sort(item)
                asserts = item.asserts or item.span
                form: Form = "about" if item.about or of_a_name else "asserted" if asserts else "named"
                yield item, form, item.lookups
            elif (item.claims or not read.clause.heading) and (meant := self._described(item, alone=alone)):
                yield item, *meant

    def _accuse(self, read: ReadClause, following: ReadClause | None, *, retracted: bool) -> list[Allegation]:
        """The allegations of a clause that calls its items missing."""
        clause, cues = read.clause, self._rationale.cues
        if following and following.clause.stance == "praise" and following.clause.continues and not self._flagged:
            return []
        text, taken_back = self._rationale.words(clause.sentence), retracted or goes_on_about_it(following)
        after = following.items if following and following.clause.stance not in ("missing", "praise") else []
        shared: dict[str, Any] = {
            "says_unsupported": clause.says_unsupported, "unplaced": clause.unplaced, "scope": self._scope,
            "speaks_of": self._rationale.speaks_of(clause),
            "followed_by": tuple(word for item in after for word in item.claims),
        }  # fmt: skip
        found, opening = [], self._rationale.start_of_words(clause.sentence)
        for item, form, lookups in self._meanings(read):
            # The item that a pronoun stands for may be in an earlier sentence.
            at = None if item.at is None else item.at - opening
            at = at if at is not None and at >= 0 and text.startswith(item.text, at) else None
            # A judge who quotes the source has read it, and may mean something finer than a description shows.
            guessed = self._quotes_source and not item.lookups and not item.span
            roles = list(filter(cues.is_role, item.words)) if form == "asserted" else []
            # A word of the judge's trade, such as `treated`, is a claim where the mention's own sentence has it.
            sentences = (f.query.document.lower[slice(*f.query.statement.sentence)] for f in item.lookups[:3])
            said = roots(" ".join(sentences)) if item.words else set()
            repeated = (w for w in item.words if root(w) in said and w not in (*item.claims, *item.things))
            roles += [w for w in repeated if form == "asserted" or w.endswith(("ed", "ing"))]
            found.append(
                Allegation(
                    text, item.text, "missing", tuple(lookups), item.span, at, form, (*item.claims, *roles),
                    conceded=taken_back or guessed or not self._conceded.isdisjoint(lookups),
                    gives_value=bool(item.judge_values), leads_up=not lookups and not item.span, **shared,
                )
            )  # fmt: skip
        if not found:
            self.vague.append(text)
        return found

    @lazy
    def _faulty(self) -> list[Lookup]:
        return [f for f in self._candidates if f.alarm]

    def _at_fault(self, read: ReadClause) -> list[Lookup]:
        """The absent or misbound mentions that an objection names, describes, or gives the right value for."""
        faulty = [f for f in read.lookups if f.alarm]
        if faulty or not self._flagged or read.clause.stance == "report" or not self._faulty:
            return faulty
        for item in read.items:
            self._output.spend(STEP * len(self._faulty) * (1 + len(item.judge_values)))
            corrected = [f for f in self._faulty if any(corrects(value, f) for value in item.judge_values)]
            faulty += corrected if len({f.query.written for f in corrected}) == 1 else []
            if read.clause.stance != "correction" and not item.lookups:
                faulty += [f for f in self._resolver.of_class(item, self._candidates) if f.alarm]
        return faulty

    def _object(self, read: ReadClause, *, leads_up: bool) -> list[Allegation]:
        """The allegations of a clause that objects in any other way, or may. A passing judge must object plainly."""
        clause = read.clause
        if (clause.heading and not read.specific) or (clause.stance in NEUTRAL and not self._flagged):
            return []
        text = self._rationale.words((clause.start, clause.end))
        against = self._rationale.speaks_of(clause)
        objection = Allegation(text, "", clause.stance, tuple(read.lookups), scope=self._scope, speaks_of=against)
        if clause.stance != "omission" and (faulty := self._at_fault(read)):
            return [replace(objection, item=f.query.written, mentions=(f,)) for f in faulty]
        if not self._flagged and clause.stance not in ("dispute", "omission"):
            return []
        # The `2` of `I give it a 2` corrects nothing.
        values = [value for item in read.items for value in item.judge_values if value.end - value.start > 1]
        self._output.spend(STEP * len(values) * len(self._named))
        amends = any(comparable(value, f.item) for value in values for f in self._named)
        words = tuple(word for item in read.items for word in item.claims)
        claim = next((item.span for item in read.items if item.span), None)
        objection.claim, objection.words, objection.leads_up = claim, words, leads_up and not amends
        return [objection]
