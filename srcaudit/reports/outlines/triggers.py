"""Keyword triggers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple

from srcaudit.display import count, printable, shorten
from srcaudit.llm.client import NOT_ASKED
from srcaudit.monitoring.triggers.decisions import Decision
from srcaudit.monitoring.triggers.triggers import Counts, Triggering
from srcaudit.reports.outline import Diagnostics, Outline, Table
from srcaudit.reports.planning import after_planning

_FIRING_COLUMNS = ("rule and keyword", "user", "assistant", "tool", "ambient", "ambient alone")
_DECISION_COLUMNS = ("rule", "helpful", "no-op", "harmful", "precision", "95% interval", "P(keep)", "draw", "decision")


def _answer(run: Triggering) -> str:
    """How many rules need attention, and what was counted."""
    ambient = sum(rule.status == "ambient_only" for rule in run.rules)
    return (
        f"Rules that fire only on ambient text, such as the system prompt: {ambient:,} of {len(run.rules):,}. "
        f"That is from {count(len(run.firings), 'firing')} in {count(run.messages, 'message')} of "
        f"{count(run.conversations, 'conversation')}."
    )


def _advice(run: Triggering) -> str:
    if run.usage and run.usage.dry_run:
        return after_planning(run.usage)
    if any(rule.firings.ambient_only for rule in run.rules):
        return "Narrow the keywords that fire on ambient text alone, or keep that text from your matcher."
    if not run.firings:
        return "Check the keywords, or give more transcripts."
    if any(rule.decision for rule in run.rules):
        return "Read P(keep), the chance that a rule's labels keep it, before you delete one."
    return "To learn whether the firings help, name a model with --model."


def _cells(name: str, counts: Counts) -> list[str]:
    return [name, *(f"{number:,}" for number in astuple(counts))]


def _firing_rows(run: Triggering) -> Iterator[list[str]]:
    """A row for each rule, followed by one for each of its keywords."""
    for rule in run.rules:
        yield _cells(printable(rule.id), rule.firings)
        yield from (_cells("– " + shorten(item.keyword, 38), item.firings) for item in rule.keywords)


def _painted(run: Triggering) -> Iterator[str]:
    ambient = {firing.rule: firing for firing in reversed(run.firings) if firing.scope == "ambient"}
    for rule in run.rules:
        if rule.firings.ambient_only:
            always = rule.status == "ambient_only"
            finding = "only on ambient text" if always else f"on ambient text alone {_times(rule.firings.ambient_only)}"
            example = ambient[rule.id]
            lines = [f"ambient: {rule.id} fires {finding}", f"  {example.origin}", f"    ...{example.snippet}..."]
            yield "\n".join(map(printable, lines))


def _times(number: int) -> str:
    return "once" if number == 1 else f"{number:,} times"


def _decision_row(rule: str, decision: Decision) -> list[str]:
    precision = decision.precision
    return [
        printable(rule),
        *(f"{number:,}" for number in decision.labels.values()),
        f"{precision.count:,} of {precision.total:,}",
        f"{precision.low:.0%} to {precision.high:.0%}",
        f"{decision.keep_probability:.2f}",
        f"{decision.draw:.2f}",
        decision.action,
    ]


def _ambient(run: Triggering) -> list[Table]:
    examples = {firing.rule: firing for firing in reversed(run.firings) if firing.scope == "ambient"}
    rows = [[r.id, examples[r.id].origin, examples[r.id].snippet] for r in run.rules if r.firings.ambient_only]
    return [Table("Rules that fire on ambient text alone", ["rule", "where", "example"], rows, "l")]


def outline(run: Triggering) -> Outline:
    """Firings by rule and keyword, the rules that need attention, and a judge's decisions."""
    never = [rule.id for rule in run.rules if rule.status == "never_fires"]
    decisions = [_decision_row(rule.id, rule.decision) for rule in run.rules if rule.decision]
    errors = Counter(firing.error for firing in run.firings if firing.error and firing.error != NOT_ASKED)
    blocks = [
        Table("Firings", _FIRING_COLUMNS, list(_firing_rows(run))),
        Diagnostics(lambda _: _painted(run), lambda: _ambient(run)),
        f"never fires: {', '.join(never)}" if never else None,
        Table("Decisions", _DECISION_COLUMNS, decisions, "lrrrrrrrl"),
        *(f"unjudged: {error} ({count(n, 'firing')})" for error, n in errors.most_common(10)),
        run.usage.describe() if run.usage else None,
    ]
    return Outline("triggers", _answer(run), blocks, run.signature, advice=_advice(run))
