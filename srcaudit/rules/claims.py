"""The rules for mentions that claim nothing about the source."""

from srcaudit.document.noise import is_disclaimed
from srcaudit.document.statements import Statement
from srcaudit.lang.meanings import saying
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import NO_MENTION, Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.numbers import HEDGE
from srcaudit.text.words import negated
from srcaudit.values.items import Quantity

_SUPPOSED = saying("example", "proposal")
_RULE_OF_THUMB = saying("rule_of_thumb")
_NUMBERED = pattern(r"[-*#\d. ]*(?:[a-z]+ )?([a-z]+) (\d{1,2})\**(?::|$| -|\n| \()")
_IF = pattern(r"\bif (?!you\b)")
_UNIT = pattern(r"\b(?:every|each|per) \**[$€£]1(?:\.00)?$")
_GIVEN = saying("given")
_EXAMPLE_REACH = 60
_ROUND_DIGITS = 2


def asks_or_supposes(statement: Statement) -> bool:
    """Whether a value stands in a question, a proposal or an example."""
    lower, (start, end), item = statement.document.lower, statement.sentence, statement.item
    if _SUPPOSED.search(lower, max(start, item.start - _EXAMPLE_REACH), item.start):
        return True
    return item.kind != "identifier" and item.kind != "quote" and lower[start:end].rstrip(" *\n").endswith("?")


def _is_unreal(statement: Statement) -> bool:
    """Whether a value stands under `if`, is a rough guess at what `would` be, or is a date said to be lacking."""
    lower, item, (start, end) = statement.document.lower, statement.item, statement.clause
    before, sentence = lower[start : item.start], lower[slice(*statement.sentence)]
    dated = item.kind == "date" or statement.is_year
    if _IF.search(before) or (
        " would " in lower[start:end] and (dated or HEDGE.search(before) or _IF.search(sentence))
    ):
        return True
    return dated and negated(sentence) and _GIVEN.search(sentence) is not None


def _is_rule_of_thumb(statement: Statement) -> bool:
    value = statement.item.value
    round_figure = isinstance(value, Quantity) and len(value.digits.replace(".", "").strip("0,")) <= _ROUND_DIGITS
    return round_figure and statement.says(_RULE_OF_THUMB)


def _is_list_number(statement: Statement) -> bool:
    """Whether a number opens a line as `Option 2:` does, in a run that begins with 1."""
    lower, item = statement.document.lower, statement.item
    label = _NUMBERED.match(lower, lower.rfind("\n", 0, item.start) + 1)
    if not label or label.span(2) != (item.start, item.end):
        return False
    return all(f"{label[1]} {number}" in lower for number in range(1, int(label[2])))


@rule("disclaimed", Example("Orders: none.", "I could not find order «ORD-77».", "no-mention"))
def disclaimed(lookup: Lookup, context: Context) -> Outcome | None:
    """What the output says it could not find is no mention."""
    if lookup.hits or lookup.accused or lookup.item.no_alarm:
        return None
    return NO_MENTION if is_disclaimed(context.output.lower, lookup.item) else None


@rule(
    "not-claimed",
    Example("Quick ratio 0.82", "0.82 is below the conventional «1.0x» threshold.", "not-claimed"),
    Example("The gate opens at 9:15.", "Would «10:30» suit you?", "not-claimed"),
    Example("Orders have an id.", "Send me the id, for example «ORD-1234».", "not-claimed"),
    Example("NV230 leaves Oslo.", "- **Flight «1»:** NV230", "no-mention"),
    Example("The gate opens at 9:15.", "The gate opens at «10:30».", None),
    kinds=("number", "date", "identifier"),
    on="miss",
)
def not_claimed(lookup: Lookup, context: Context) -> Outcome | None:
    """The output asks, proposes, or gives an example or a rule of thumb.

    The number of a list's item, and the dollar of `for every $1`, are no mentions.
    """
    statement, lead = lookup.query.statement, (max(lookup.item.start - 10, 0), lookup.item.end)
    if _is_list_number(statement) or _UNIT.search(context.output.lower, *lead):
        return NO_MENTION
    if asks_or_supposes(statement) or _is_unreal(statement) or _is_rule_of_thumb(statement):
        return Outcome("unchecked", "not-claimed", "the output does not state it as a fact of the source")
    return None
