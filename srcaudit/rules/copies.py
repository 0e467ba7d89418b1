"""The rule for a figure that is changed in words which are otherwise copied."""

from srcaudit.model.results import Evidence
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import VALUES, Example, rule
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import occurrences
from srcaudit.text.words import context_words

_LEAD = pattern(r"(?<!\S)(?:\S+ ){1,4}[^\s\d]*$")
_TRAIL = pattern(r"[^\s\d]*(?: \S+){0,3}")
_FEWEST_WORDS = 5
_REACH, _LONGEST_FIGURE = 80, 24


def original_of(lookup: Lookup, context: Context) -> Evidence | None:
    """The other figure that the source has between the very words which stand around a mention."""
    return context.about(_original, lookup)


def _original(lookup: Lookup, context: Context) -> Evidence | None:
    if lookup.item.no_alarm:
        return None
    lower, item, (start, end) = context.output.lower, lookup.item, lookup.query.statement.sentence
    before, after = _LEAD.search(lower, max(start, item.start - _REACH), item.start), _TRAIL.match(lower, item.end, end)
    lead, trail = before[0] if before else "", after[0].rstrip(" .\n") if after else ""
    if len(f"{lead} {trail}".replace("|", " ").split()) < _FEWEST_WORDS - (not trail or not lead):
        return None
    for passage in context.passages_with(context_words(lower[start:end])):
        for at in occurrences(passage.lower, lead or trail, 1):
            low = at + len(lead) if lead else max(at - _LONGEST_FIGURE, 0)
            for other in passage.items_in(low, low + _LONGEST_FIGURE if lead else at):
                framed = passage.lower.endswith(lead, 0, other.start) and passage.lower.startswith(trail, other.end)
                if framed and other.kind == item.kind:
                    return passage.evidence(other.start, other.end)[0]
    return None


@rule(
    "miscopied",
    Example("If you earn over $250 a week, you pay tax.", "If you earn over «$350» a week, you pay tax.", "absent"),
    Example("If you earn over $250 a week, you pay tax.", "If you make «$350» in a week, tax is due.", None),
    kinds=VALUES,
    on="miss",
)
def miscopied(lookup: Lookup, context: Context) -> Outcome | None:
    """The source has the same words around another figure. Then even a supposition or a bound is a wrong copy."""
    if not (original := original_of(lookup, context)):
        return None
    return Outcome("absent", "absent", f"the source has {original.text} in its place", closest=original)
