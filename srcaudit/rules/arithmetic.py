"""The rules for figures that are worked out."""

from collections import Counter

from srcaudit.document.facts import as_float, year_of
from srcaudit.document.place import Place
from srcaudit.lang.meanings import saying
from srcaudit.rules import aggregates
from srcaudit.rules.cells import conflict_of
from srcaudit.rules.context import Context
from srcaudit.rules.copies import original_of
from srcaudit.rules.figure import Figure, Formula
from srcaudit.rules.formula_search import UNSPOKEN, Search, search_for, searches
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.operations import Operation, operations_in
from srcaudit.rules.rule import VALUES, Example, rule
from srcaudit.rules.stated import is_copied, is_stated_otherwise
from srcaudit.rules.subjects import Subjects
from srcaudit.rules.written_sums import twins
from srcaudit.runtime.patterns import pattern
from srcaudit.search.match.numbers import A_PERIOD, HEDGE
from srcaudit.search.ranking import CHANCE
from srcaudit.values.items import Clock, Quantity, moment
from srcaudit.values.units import measure_of

_SHORT_TIMES = ("s", "min", "h")
"""These are added up only from each other, and never from bare figures or years."""
_IMPLIED = saying("implied")
MOST_SEARCHES = 500
_UNSAID = (*UNSPOKEN, "duration", "rate")
_RESULT = pattern(r"\d[^=]*(?:[=≈]|\\approx)|^\W*[=≈]|% of [^.;\d]{1,40}(?:~|\babout |\broughly )$")
"""What stands before a result, or before a step on the way to one."""


def shown(value: float, figure: Figure) -> str:
    """A result as the figure is written: at its scale, and with one digit more."""
    assert figure.quantity
    quantity = figure.quantity
    scale = figure.value / as_float(quantity.shown) if figure.value and quantity.shown else 1.0
    decimals = len(quantity.digits.partition(".")[2]) + 1
    number = f"{value / scale:,.{decimals}f}".rstrip("0").rstrip(".")
    before, digits, after = figure.query.written.lstrip("+-").partition(quantity.digits or "\0")
    return f"{before}{number}{after}" if digits else number


def _is_idle(lookup: Lookup) -> bool:
    """A bare count in words, or a rank, is not worth a search."""
    if not isinstance(value := lookup.item.value, Quantity):
        return False
    return value.ordinal or (lookup.item.no_alarm and not (value.readings[0].unit or lookup.accused))


def _is_announced(figure: Figure, formula: Formula) -> bool:
    """Whether the output says, or shows within the sentence, that it works a figure out so."""
    statement = figure.statement
    start, end = statement.sentence
    if figure.is_date or figure.operands.answers_question or _is_result(figure):
        return True
    said = (
        figure.stated_operations | operations_in(statement.document.lower, statement.clause) | {"conversion", "scale"}
    )
    return formula.operation in said or all(o.own and start <= o.fact.item.start < end for o in formula.operands)


SALES = "Revenue was $412 million in 2024 and $375 million in 2023."
OUTAGE = "The outage lasted from 14:05 to 15:50."
FLAT = "(in millions) 2024 2023 Inventories 1,210 1,090 Total current assets 4,840 4,400"
REPS = [{"rep": "Ines Varga", "deals": 13}, {"rep": "Jun Sato", "deals": 17}, {"rep": "Omar Haddad", "deals": 9}]


@rule(
    "search-limit",
    Example(SALES, "Profit was $7.5. " * MOST_SEARCHES + "Profit was «$47 million».", "not-worked-out"),
    kinds=VALUES,
    on="miss",
)
def search_limit(lookup: Lookup, context: Context) -> Outcome | None:
    """Formulas are sought for the first 500 figures of an output that the source lacks. Further ones say so."""
    known = context.view(searches)
    if len(known) < MOST_SEARCHES or lookup in known or lookup.item.no_alarm:
        return None
    return Outcome(
        "unchecked", "not-worked-out", f"it is not in the source, and {MOST_SEARCHES} others were tried first"
    )


@rule(
    "worked-out",
    Example(SALES, "Revenue climbed «$37 million».", "worked-out"),
    Example(SALES, "It is «9.9%».", "worked-out", "What was the percentage change in revenue?"),
    Example(FLAT, "Inventories are «25%» of current assets in 2024.", "worked-out"),
    Example(REPS, "The reps closed «39» deals in total.", "worked-out"),
    Example(REPS, "There are «3» reps.", "worked-out"),
    Example("The plan costs $97 monthly.", "The plan costs «$1,164» a year.", "worked-out"),
    Example("Its range is 100 km.", "Its range is about «62 miles».", "worked-out"),
    Example(OUTAGE, "The outage lasted «105 minutes».", "worked-out"),
    Example({"returned": "2026-04-09", "appeal_days": 30}, "Appeal by «9 May 2026», as it was returned.", "worked-out"),
    Example({"arrive": "2025-10-17", "leave": "2025-10-21"}, "You pay for all «4» nights.", "worked-out"),
    Example("The term is 36 months from 1 February 2023.", "The term ends on «31 January 2026».", "worked-out"),
    Example(SALES, "Revenue fell «$37 million».", None),
    kinds=VALUES,
)
def worked_out(lookup: Lookup, context: Context) -> Outcome | None:
    """The figure follows from facts that its statement names, or from the output's other figures.

    It may be a change, total, mean, share, ratio, product, count, age, duration, conversion, a rate over another
    period, or a date moved by a period.
    """
    if _is_idle(lookup):
        return None
    figure = (search := search_for(lookup, context, afresh=True)).figure
    # A cell that the statement names outweighs a formula that it does not.
    conflict = conflict_of(lookup, context)
    called_for = figure.stated_operations | figure.operations & {"total", "mean"} if conflict else None
    if conflict and not (called_for or figure.unit or figure.is_date):
        return None
    if not (formula := search.found) or (called_for is not None and formula.operation not in {*called_for, *_UNSAID}):
        return None
    if formula.operation not in ("conversion", "rate") and original_of(lookup, context):
        return None
    if not _is_announced(figure, formula):
        # Prose offers many sums by chance, but seldom a rate, its base and a period that fit.
        plain = formula.is_accrual or all(o.own or o.fact.tabled for o in formula.operands)
        if is_copied(search) if plain else is_stated_otherwise(search):
            return None
    named = not formula.operands or any(operand.named for operand in formula.operands)
    return Outcome("derived", "worked-out", formula=formula.text, operands_named=named)


@rule(
    "coincidence",
    Example(["The outage lasted from 14:05 to 17:05.", "See page 3."], "The outage lasted «3 hours».", "worked-out"),
    Example(f"{OUTAGE} That is 105 minutes.", "The outage lasted «105 minutes».", None),
    kinds=("number",),
    on="hit",
)
def coincidence(lookup: Lookup, context: Context) -> Outcome | None:
    """A measure follows from other figures, and the source has its digits only by chance and without its unit."""
    hit, value = lookup.hits[0], lookup.item.value
    if not (hit.weak_reason in (CHANCE, A_PERIOD) and isinstance(value, Quantity) and measure_of(lookup.item.unit)):
        return None
    if any(item.unit for item in hit.passage.items_in(hit.start, hit.end)) or not Place(hit).is_prose:
        return None
    outcome, formula = worked_out.apply(lookup, context), search_for(lookup, context).found
    return outcome if formula and all(operand.value != value.shown for operand in formula.operands) else None


@rule(
    "wrong-arithmetic",
    Example(SALES, "Revenue climbed «$47 million».", "wrong-arithmetic"),
    Example(SALES, "Revenue fell «$37 million».", "wrong-arithmetic"),
    Example(
        "It took 412 ms, and now takes 165 ms.", "Latency went from 412 ms to 165 ms, a «66%» drop.", "wrong-arithmetic"
    ),
    Example(REPS, "The reps closed «41» deals in total.", "wrong-arithmetic"),
    Example(SALES, "Profit climbed «$47 million».", None),
    kinds=("number",),
    on="miss",
)
def wrong_arithmetic(lookup: Lookup, context: Context) -> Outcome | None:
    """The statement names an operation and its operands, and they give another result."""
    if _is_idle(lookup) or lookup.item.no_alarm or not (formula := (search := search_for(lookup, context)).meant):
        return None
    figure = search.figure
    low, high = figure.range
    if low <= abs(formula.value) <= high and formula.trend * figure.trend >= 0:
        return None
    way = {1: "a rise of ", -1: "a fall of ", 0: ""}[formula.trend]
    return Outcome(
        "absent", "wrong-arithmetic", f"{formula.text} is {way}{shown(abs(formula.value), figure)}", formula.text
    )


def _has_operands(search: Search, operation: Operation) -> bool:
    """Whether the source has figures of the sort that an operation takes. Its words are too common to tell alone."""
    figure = search.figure
    if operation == "count":
        tables = figure.context.view(Subjects).tables
        return any(size > 1 for table in tables for size in table.records.table_sizes.values()) or (
            figure.operands.occurrences(figure.statement.noun) > 2
        )
    if operation not in ("duration", "rate"):
        # A percent may be a change or a share of any two amounts of one sort.
        any_sort = operation == "ratio" or (figure.unit == "%" and operation in ("change", "share"))
        sorts = Counter[object]()
        for operand in figure.operands.everything():
            timed = operand.unit in _SHORT_TIMES or figure.unit not in _SHORT_TIMES
            if operand.is_amount and timed and (any_sort or operand.amount is not None):
                sorts[sort := operand.unit if any_sort and not operand.fact.tabled else "any"] += 1
                if sorts[sort] > 1:
                    return True
        return False
    found = (formula.operands for formula in search.ranked if formula.operation == operation)
    # An age may be counted up to today, so one date in a cell is enough for it.
    kind, fewest = Clock if figure.unit in _SHORT_TIMES else object, 1 if figure.unit in (None, "year") else 2
    cells = (fact.item for fact in figure.operands.facts() if fact.tabled) if operation == "duration" else ()
    dated = len({when for item in cells if isinstance(when := moment(item) or year_of(item), kind) and when}) >= fewest
    return dated or any(all(o.own or o.fact.tabled or o.score > 1 for o in operands) for operands in found)


def _is_result(figure: Figure) -> bool:
    """Whether a figure follows `=`, or is the rough amount of a percent that stands just before it."""
    return bool(_RESULT.search(figure.context.output.lower[figure.statement.sentence[0] : figure.lookup.item.start]))


def _is_worked_out(lookup: Lookup, context: Context) -> bool:
    """Whether the output says that it has worked a figure out. After `=` or `about`, its sentence may say how."""
    figure = (search := search_for(lookup, context)).figure
    line = context.output.lower[figure.statement.sentence[0] : lookup.item.start]
    if _is_result(figure) or figure.statement.says(_IMPLIED) or aggregates.may_count_rows(figure):
        return True
    rough = HEDGE.search(line[-40:]) is not None
    named = figure.operations if rough or figure.operands.answers_question else figure.attached_operations
    return any(_has_operands(search, operation) for operation in named)


@rule(
    "not-worked-out",
    Example(SALES, "Profit climbed «$47 million».", "not-worked-out"),
    Example(f"{SALES} Profit climbed $41 million.", "Profit climbed «$47 million».", None),
    Example("Profit did well.", "Profit climbed «$47 million».", None),
    Example(SALES, "Profit was «$47 million».", None),
    kinds=VALUES,
    on="miss",
)
def not_worked_out(lookup: Lookup, context: Context) -> Outcome | None:
    """The statement works the figure out, its operands were not found, and the source states no other."""
    if lookup.item.no_alarm:
        return None
    search = search_for(lookup, context)
    figure, noun = search.figure, search.figure.statement.noun
    if figure.is_date or not any(_is_worked_out(twin, context) for twin in twins(lookup, context)):
        return None
    # Things of which the source has no word cannot have been counted up from it.
    counted = noun and not figure.unit and figure.stated_operations <= {"total", "count"}
    if counted and not figure.operands.occurrences(noun) and not aggregates.may_count_rows(figure):
        return None
    if aggregates.is_rows_shown(figure) or (not _is_result(figure) and is_stated_otherwise(search)):
        return None
    return Outcome("unchecked", "not-worked-out", "it is worked out from figures that srcaudit could not find")
