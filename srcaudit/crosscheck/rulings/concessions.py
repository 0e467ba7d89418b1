"""What the other clauses of a rationale do to a refuted charge: they take it back, or only lead up to it."""

from itertools import pairwise

from srcaudit.crosscheck.rationale.clauses import NEUTRAL
from srcaudit.crosscheck.rulings.presence import firm_ones
from srcaudit.crosscheck.rulings.support import Support
from srcaudit.crosscheck.targets.descriptions import comparable
from srcaudit.crosscheck.targets.output import STEP
from srcaudit.crosscheck.targets.pronouns import ReadClause
from srcaudit.lookup.result import Lookup
from srcaudit.text.sentences import Span


def _with_status(steps: list[ReadClause], status: str) -> set[Lookup]:
    return {f for step in steps for draft in step.drafts if draft.status == status for f in draft.lookups}


def _reassigns(step: ReadClause, allegation: ReadClause, support: Support) -> bool:
    """Whether a clause goes on about the allegation before it, or shows that the judge has read the evidence."""
    clause = step.clause
    if clause.stance == "correction" or (clause.continues and (step.drafts or clause.stance == "praise")):
        return True
    claims = [word for item in step.items for word in item.claims]
    return clause.stance != "praise" and support.only_in_source(_with_status([allegation], "refuted"), claims)


def _says_more(step: ReadClause, support: Support) -> bool:
    """Whether a clause does more with its mentions than accuse or repeat them."""
    if step.clause.stance == "unknown":
        return any(item.claims or any(map(support.cues.is_role, item.things)) for item in step.items)
    return step.clause.stance not in ("missing", "report")


def take_back(steps: list[ReadClause], support: Support, *, flagged: bool) -> None:
    """Reopen what another clause concedes, corrects, reassigns or retracts."""
    retracted = max((n for n, step in enumerate(steps) if step.clause.stance == "retraction"), default=0)
    named = _with_status(steps[:retracted], "refuted").union(
        *(step.lookups for step in steps if _says_more(step, support))
    )
    for last, step in pairwise(steps):
        if last.clause.stance == "missing" and step.clause.stance != "missing":
            if step.clause.stance == "praise" and step.clause.continues and not flagged:
                last.drafts.clear()
            elif _reassigns(step, last, support):
                for draft in last.drafts:
                    draft.take_back()
    for step in steps:
        doubted = _with_status([step], "open")
        for draft in step.drafts:
            if not named.isdisjoint(draft.lookups) or doubted.issuperset(draft.lookups):
                draft.take_back()


def _corrects(step: ReadClause, refuted: set[Lookup], support: Support) -> bool:
    """Whether a clause gives what could be the right value. The `2` of `I give it a 2` is none."""
    judge_values = [stray for item in step.items for stray in item.judge_values if stray.end - stray.start > 1]
    support.output.spend(STEP * len(judge_values) * len(refuted))
    return any(comparable(stray, f.item) for stray in judge_values for f in refuted)


def drop_filler(steps: list[ReadClause], support: Support, scope: Span) -> None:
    """Remove the open charges of clauses that only lead up to a refuted allegation or enlarge on it.

    Words that were not understood may hide an objection. They are dropped only if they repeat the refuted mentions, or
    if the whole output stands in the source, so that there is nothing else to accuse.
    """
    refuted = _with_status(steps, "refuted")
    loose = any(step.clause.says_unsupported for step in steps if step.clause.stance == "missing")
    harmless = {"missing", "correction", *NEUTRAL}
    for step in steps if refuted else ():
        stance = step.clause.stance
        if stance == "missing":
            # What the source says is a recount before the allegation, and an objection after it.
            harmless.discard("correction")
        opened = any(draft.status == "open" for draft in step.drafts)
        if not opened or stance not in harmless or _corrects(step, refuted, support):
            continue
        repeats = stance in NEUTRAL and step.lookups and refuted.issuperset(step.lookups)
        if repeats and loose:
            repeats = not any(support.lacking(firm_ones(item.lookups), item.claims) for item in step.items)
        if repeats or support.is_supported(scope):
            step.drafts = [d for d in step.drafts if d.status != "open" or (stance == "missing" and d.lookups)]
