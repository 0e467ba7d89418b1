"""The rule for a value that the source may have in a form too terse to be sure of."""

from collections.abc import Iterator

from srcaudit.document.document import Document
from srcaudit.model.results import Evidence
from srcaudit.rules import conventions, terse_spellings
from srcaudit.rules.binding import binding_of
from srcaudit.rules.cells import conflict_of
from srcaudit.rules.context import Context
from srcaudit.rules.conventions import Convention
from srcaudit.rules.figure import whole_measure
from srcaudit.rules.finding import without_year
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.rules.subjects import Subjects
from srcaudit.values.items import Code, Quantity, Value
from srcaudit.values.units import CURRENCIES


def _forms(value: Value, passage: Document) -> Iterator[Convention]:
    yield from (Convention(*span, "may be a short way to write it") for span in terse_spellings.places(value, passage))
    if isinstance(value, Quantity):
        yield from conventions.of_quantity(value, passage)
        yield from conventions.of_iso_duration(value, passage)
    elif not isinstance(value, Code | str):
        yield from conventions.of_moment(value, passage)


def _year_elsewhere(lookup: Lookup, context: Context) -> Outcome | None:
    """One document has the day without a year, and another one or the question has the year."""
    if not ((day := lookup.item.day).year and day.month and context.source):
        return None
    texts = [*context.passages_with({str(day.year)}), *(echo.whole for echo in context.echoes)]
    query = without_year(lookup.query)
    for source in (context.source, *context.echoes) if any(str(day.year) in text.text for text in texts) else ():
        for hit in source.hits(query, 8):
            if not any(item.day.year for item in hit.passage.items_in(hit.start, hit.end)):
                note = "the day or month is given without a year, and the year elsewhere"
                return Outcome(
                    "unchecked", "terse-spelling", note, closest=hit.evidence()[0] if source is context.source else None
                )
    return None


def _bare_percent(lookup: Lookup, context: Context) -> Outcome | None:
    """The cell that the statement names has the digits of a percent without the sign."""
    if lookup.item.unit != "%" or context.output.lower.startswith(" of ", lookup.item.end):
        return None
    binding = binding_of(lookup, context)
    rows = binding.rows or {row for table in context.view(Subjects).tables for row in table.records.rows[:1]}
    cells = [c for row in rows for label in binding.fits for c in row.under(label) if c.text == lookup.item.digits]
    if cell := min(cells, key=lambda cell: cell.start, default=None):
        closest = cell.row.document.evidence(cell.start, cell.end)[0]
        return Outcome("unchecked", "terse-spelling", f"the source has {cell.text} without a unit", closest=closest)
    return None


def _unscaled(lookup: Lookup, context: Context) -> Evidence | None:
    """The source's amount that has the digits and the currency of a mention, and no scale."""
    value = lookup.item.value
    if lookup.hits or not (isinstance(value, Quantity) and value.scaled and value.digits):
        return None
    closest = context.near_miss(lookup.query) if lookup.item.unit in CURRENCIES else None
    bare = lookup.query.written.partition(value.digits)[0] + value.digits
    return closest if closest and closest.text == bare else None


def _scale_unsaid(lookup: Lookup, context: Context) -> Outcome | None:
    """A text under a lost heading may give all its amounts in millions. For one amount alone, a slip is likelier."""
    if (closest := _unscaled(lookup, context)) and any(
        (other := _unscaled(f, context)) and other.text != closest.text for f in context.values
    ):
        note = f"the source has {closest.text}, and gives other amounts too without a scale"
        return Outcome("unchecked", "terse-spelling", note, closest=closest)
    return None


@rule(
    "terse-spelling",
    Example("Billed on 2/27.", "It was billed on «February 27».", "terse-spelling"),
    Example("Declined 09-15.", "It was declined on «September 15».", "terse-spelling"),
    Example("Board from 1300, sail 1730.", "It sails at «5:30 pm».", "terse-spelling"),
    Example("Kundennr. 4402 7719 / Strom", "The number is «44027719».", "terse-spelling"),
    Example("The rate was 5.3 per cent, up from 5.1 in July.", "It had been «5.1%».", "terse-spelling"),
    Example("Opened, closed, at end 2024 412 - (3) 409", "It opened «0» stores.", "terse-spelling"),
    Example({"coverage": 81.4, "tests": 412}, "Coverage is «81.4%».", "terse-spelling"),
    Example({"created": 1741097100}, "It was created on «March 4, 2025».", "terse-spelling"),
    Example({"amount": 184950, "currency": "usd"}, "It came to «$1,849.50».", "terse-spelling"),
    Example({"duration": 252}, "It ran for «4m» 12s.", "terse-spelling"),
    Example("We got $219 and paid $200 in fines.", "It got «$219M», and paid $200M in fines.", "terse-spelling"),
    Example("We got $219 in all.", "It got «$219M».", None),
    Example("We got $219 in all.", "It got «two million dollars».", None),
    Example("There were 1730 visitors.", "It opens at «5:30 pm».", None),
    kinds=("number", "date", "identifier"),
    on="miss",
)
def terse_spelling(lookup: Lookup, context: Context) -> Outcome | None:
    """The source may hold the value in a form that could as well be something else. `closest` shows the place.

    Such forms are short dates and times, spaced digits, a percent without its sign, amounts without their scale,
    a dash for zero, Unix time, cents, and seconds or bytes in a field with no unit.
    """
    # The sign may be missing from the cell that is named, but another cell's figure is no excuse.
    conflict = conflict_of(lookup, context) if lookup.query.written.endswith("%") else None
    if conflict and not any(cell.text == lookup.query.written[:-1] for cell in conflict.cells):
        return None
    values = dict.fromkeys([whole_measure(lookup, context).item.value, lookup.item.value])
    for passage in context.data.documents if len(values) > 1 or not lookup.item.no_alarm else ():
        for start, end, meaning in (form for value in values for form in _forms(value, passage)):
            closest = passage.evidence(start, end)[0]
            return Outcome(
                "unchecked", "terse-spelling", f"the source has {closest.text}, which {meaning}", closest=closest
            )
    return _bare_percent(lookup, context) or _scale_unsaid(lookup, context) or _year_elsewhere(lookup, context)
