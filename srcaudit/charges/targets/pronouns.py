"""Tying `this is invented` and `it is supported` to the clause that they speak of."""

from dataclasses import dataclass, replace

from srcaudit.charges.rationale.clauses import Clause, Rationale
from srcaudit.charges.rationale.stances import NEUTRAL
from srcaudit.charges.targets.descriptions import Resolver
from srcaudit.charges.targets.output import Accused, lookups_of
from srcaudit.rules.lookup import Lookup
from srcaudit.runtime.lazy import lazy

_LOOK_BACK = 4
"""How many clauses back `it` or `this number` may point."""


@dataclass
class ReadClause:
    """A clause with the items that it lists."""

    clause: Clause
    items: list[Accused]

    @lazy
    def lookups(self) -> list[Lookup]:
        """The mentions that it names."""
        return lookups_of(self.items)

    @lazy
    def specific(self) -> bool:
        """Whether it says anything. Sorts of thing are enough in `it cites two dates` and `that is the total`."""
        things = self.clause.stance == "report" or (self.clause.stance == "unknown" and self.clause.continues)
        return any(item.specific or (things and item.things) for item in self.items)


def _antecedent(earlier: list[ReadClause]) -> ReadClause | None:
    """The last clause with a subject, passing over what the judge recounts of the source."""
    recent = (read for read in reversed(earlier[-_LOOK_BACK:]) if read.specific and read.clause.stance != "correction")
    return next(recent, None)


def _picked(subject: list[Accused], clause: Clause, target: ReadClause, resolver: Resolver) -> list[Lookup]:
    """Those of an antecedent's mentions that `the latter` or `this date` picks out."""
    for sort, pick in (("former", slice(1)), ("latter", slice(-1, None))):
        if resolver.cues.pattern(sort).search(clause.bare):
            return target.lookups[pick]
    return [lookup for item in subject for lookup in resolver.of_class(item, target.lookups)]


def _hand_back(read: ReadClause, target: ReadClause, rationale: Rationale, resolver: Resolver) -> bool:
    """Give a clause's stance to its antecedent, if it has no subject but that."""
    clause = read.clause
    subject = read.items[:1] if read.specific and clause.continues else read.items
    things = [word for item in subject for word in item.things]
    own = any(item.specific for item in subject)
    # `no such fee` has a noun of its own, and still speaks of what came before.
    brief = sum(len(item.words) for item in subject) <= 2 and not lookups_of(subject)
    points = brief and rationale.cues.pattern("pointer").search(rationale.masked(clause)) is not None
    if not points and (own or (not clause.continues and any(word.endswith("s") for word in things))):
        return False
    turns = rationale.cues.pattern("turn").match(rationale.masked(clause).lstrip(" ,"))
    if turns and rationale.cues.pattern("further").search(clause.bare):
        return False
    if target.clause.stance not in NEUTRAL:
        return target.clause.stance == clause.stance == "missing" and not own
    if clause.stance == "missing":
        picked = _picked(subject, clause, target, resolver)
        if things and not (clause.continues or points or picked):
            return False
        # `This code is invented` accuses the code alone, and not all that the judge repeated with it.
        if picked and not clause.says_unsupported and (target.clause.stance == "report" or not things):
            target.items, target.lookups = [Accused(f.query.written, [f]) for f in picked], picked
        added = [word for item in subject for word in item.claims if resolver.output.has(word)]
        for item in target.items:
            item.claims += added
    invented = target.clause.stance == "missing" and not target.clause.says_unsupported
    target.clause.stance, target.clause.says_unsupported = clause.stance, clause.says_unsupported and not invented
    target.clause.sentence = (target.clause.sentence[0], clause.sentence[1])
    return True


def link(clauses: list[ReadClause], rationale: Rationale, resolver: Resolver) -> list[ReadClause]:
    """The clauses that remain once each has the stance that later ones give it."""
    kept: list[ReadClause] = []
    for read in clauses:
        clause = read.clause
        # `The reference says A. It does not mention B` speaks of the reference both times.
        recounted = kept and kept[-1].clause.stance == "correction"
        if recounted and clause.stance == "omission" and rationale.masked(clause).lstrip().startswith("it "):
            clause.stance, clause.sentence = "missing", (kept[-1].clause.sentence[0], clause.sentence[1])
        target = _antecedent(kept) if clause.stance in ("missing", "praise") and not clause.heading else None
        goes_on = clause.continues and clause.stance == "missing" and not clause.unplaced
        if target and target.clause.stance == "omission" and goes_on:
            # `It lacks X, which is not in the context` makes both charges of X.
            read = ReadClause(clause, [replace(item) for item in target.items] + read.items[1:])
        elif target and _hand_back(read, target, rationale, resolver):
            read = ReadClause(clause, read.items[1:])
            if not read.specific:
                continue
        # `The reference has no SKU, yet the answer gives TGX-1` accuses TGX-1.
        alleged = kept and kept[-1].clause.stance == "missing" and kept[-1].clause.sentence == clause.sentence
        if alleged and clause.stance == "report" and read.lookups:
            clause.stance = "missing"
        if read.specific or clause.stance not in NEUTRAL:
            kept.append(read)
    return kept
