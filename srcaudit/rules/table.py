"""The rules in their order, and the one function that gives a mention its status."""

import functools
from collections.abc import Sequence

from srcaudit.rules import (
    arithmetic,
    bounds,
    calculations,
    calendar,
    cells,
    citations,
    claims,
    copies,
    neighbours,
    pairs,
    presence,
    terse,
    timetables,
    topics,
    traces,
    written_sums,
)
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.rule import Rule, When

RULES: tuple[Rule, ...] = (
    traces.own_words,
    presence.no_source,
    citations.tag,
    cells.small_count,
    # The source may hold a value, and yet not what the output makes of it.
    calendar.weekday,
    calendar.time_zone,
    timetables.opening_hours,
    neighbours.reversed_pair,
    neighbours.line_number,
    pairs.pair,
    citations.miscited,
    arithmetic.coincidence,
    presence.present,
    # What the source does not hold may come from the question, or follow from what it holds.
    claims.disclaimed,
    presence.echoed,
    presence.last_digits,
    written_sums.equation,
    written_sums.repeated,
    arithmetic.search_limit,
    arithmetic.worked_out,
    copies.miscopied,
    calendar.day_in_words,
    claims.not_claimed,
    bounds.bound,
    presence.unread,
    presence.unnamed_files,
    terse.terse_spelling,
    # An alarm needs evidence: another cell, another result, or a plain statement of fact.
    cells.other_cell,
    arithmetic.wrong_arithmetic,
    arithmetic.not_worked_out,
    presence.unknown_name,
    presence.paraphrase,
    presence.absent,
    # What the whole output shows may take an alarm back.
    cells.cell_given,
    calculations.calculated,
    topics.other_topics,
)
"""The first rule that has an outcome decides."""

_STEPS = 4
"""How many steps deep a figure may build on others that stand after it."""


@functools.cache
def _rules_for(kind: str, *on: When) -> list[Rule]:
    return [rule for rule in RULES if rule.on in on and (not rule.kinds or kind in rule.kinds)]


def _apply(rules: list[Rule], lookup: Lookup, context: Context) -> None:
    for rule in rules:
        if outcome := rule.apply(lookup, context):
            lookup.outcome, lookup.rule = outcome, rule.name
            return


def decide(lookups: Sequence[Lookup], context: Context) -> None:
    """Give each mention its outcome. A figure that is not settled is tried again once later ones are derived."""
    pending = lookups
    for _ in range(_STEPS):
        unsettled: list[Lookup] = []
        again = 0
        for lookup in pending:
            _apply(_rules_for(lookup.item.kind, "hit" if lookup.hits else "miss", "either"), lookup, context)
            if lookup.outcome.code == "worked-out":
                context.derived.append(lookup)
                again = len(unsettled)
            elif lookup.query.by_value and (lookup.alarm or lookup.outcome.code == "not-worked-out"):
                unsettled.append(lookup)
        if not (pending := unsettled[:again]):
            break
    for lookup in lookups:
        if lookup.alarm:
            _apply(_rules_for(lookup.item.kind, "alarm"), lookup, context)
