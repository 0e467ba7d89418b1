"""What it takes to refute a charge, by what the charge names and by what the judge saw."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from srcaudit.charges.case import Allegation, Ruling
from srcaudit.charges.statements import Accused, all_words_together, whole_sentence
from srcaudit.document.labels import content
from srcaudit.document.place import Place
from srcaudit.document.rows import Cell
from srcaudit.lang.meanings import saying
from srcaudit.rules.binding import Binding, binding_of, fills
from srcaudit.rules.cells import states_plainly
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.timetables import is_in_timetable
from srcaudit.runtime.patterns import pattern
from srcaudit.search.ranking import is_rare
from srcaudit.text.words import among, root, roots
from srcaudit.values.items import is_year

Subject = Literal["identifier", "prose", "cell", "worked-out", "statement"]
Column = Literal["blind", "does-not-occur", "unsupported"]


class Hearing(NamedTuple):
    """One thing that a charge names: a mention at one of its places, a worked-out figure, or a statement."""

    allegation: Allegation
    context: Context
    lookup: Lookup | None = None
    place: Place | None = None
    statement: Accused | None = None

    @property
    def written(self) -> str:
        """The mention."""
        return self.lookup.query.written if self.lookup else ""


class Example(NamedTuple):
    """A flag, and the status and code that a standard gives its charge."""

    source: object
    output: str
    rationale: str
    status: str
    code: str
    saw: Literal["source", "reference"] | None = None


class Standard(NamedTuple):
    """The docstring of `apply` says what it asks for."""

    name: str
    apply: Callable[[Hearing], Ruling]
    examples: tuple[Example, ...]


def standard(name: str, *examples: Example) -> Callable[[Callable[[Hearing], Ruling]], Standard]:
    """Make a function a standard."""
    return lambda apply: Standard(name, apply, examples)


_SUPERLATIVE = saying("superlative")
_PER = pattern(r"(?: [a-z]+){0,2} per ([a-z]+)")
_CAPITALISED = pattern(r"(?<= )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_PRESENT = Ruling("refuted", "present", "it is in the source")
_BOUND = Ruling("refuted", "bound", "the source gives the same value for the same thing")
_NO_COPY = Ruling("open", "no-copy", "the source does not have this statement in the same words")

LOAN = "Repayment is spread over 24 months."
REPS = [{"rep": "Ines Varga", "deals": 13, "revenue": 48215}, {"rep": "Jun Sato", "deals": 17, "revenue": 91750}]
SALES = "Revenue was $412 million in 2024 and $375 million in 2023."
NO_ROLLBACK = "The rollback is not in the ground truth."
NO_24 = "The reference does not mention 24 months."


@standard("presence", Example(LOAN, "The loan runs for 24 months.", NO_24, "refuted", "present", "reference"))
def presence(hearing: Hearing) -> Ruling:
    """It is present, and not by chance."""
    return _PRESENT


def _words_beside(place: Place, kind: str) -> set[str] | frozenset[str]:
    """The roots of a place's record, or those of its sentence that stand no nearer to another mention of its kind."""
    passage, hit, (start, end) = place.passage, place.hit, place.sentence
    if place.cell:
        return place.words
    if kind == "name":
        spans = [name.span() for name in _CAPITALISED.finditer(passage.text, start + 1, end)]
    else:
        alike = (item for item in passage.items_in(start, end) if item.kind == kind)
        spans = [(item.start, item.end) for item in alike if not is_year(item)]
    before = [(high + hit.start) // 2 for _, high in spans if high < hit.start - 1]
    after = [(hit.end + low) // 2 for low, _ in spans if hit.end + 1 < low]
    if not before and not after:
        return place.words
    return roots(passage.lower[passage.lower.rfind(" ", 0, max([start, *before]) + 1) + 1 : min([end, *after])])


def _unaccounted(hearing: Hearing) -> Ruling | None:
    """The judge's other words and values must stand beside the mention, or it may be accusing those."""
    allegation, place, context = hearing.allegation, hearing.place, hearing.context
    assert place and hearing.lookup
    others = {f.query.written: f for f in allegation.mentions if f.query.written != hearing.written}
    described = allegation.form == "described"
    names = (roots(f.query.written.lower()) for f in others.values() if f.item.kind == "name")
    said = set(allegation.words).union(*names)
    beside = _words_beside(place, hearing.lookup.item.kind) if said and not described else set()
    lacking = [] if described else sorted(word for word in said if not among(root(word), beside) and word not in beside)
    if lacking:
        reason = f"{hearing.written} is in the source, but not beside {', '.join(map(repr, lacking[:4]))}"
        return Ruling("open", "unaccounted", reason)
    values = [f for f in others.values() if f.item.kind != "name" and not described]
    if not all(any(place.holds(Place(hit)) for hit in context.places(other)) for other in values):
        return Ruling("open", "apart", "each part is in the source, but not together")
    return None


@standard(
    "presence-with-judges-words",
    Example(LOAN, "Repayment takes 24 months.", "24 months does not appear in the source.", "refuted", "present"),
    Example(LOAN, "The warranty is 24 months.", "The warranty of 24 months is invented.", "open", "unaccounted"),
)
def presence_with_judges_words(hearing: Hearing) -> Ruling:
    """It is present and not by chance, and the judge's other words stand in its sentence or record."""
    return _unaccounted(hearing) or _PRESENT


def _says_more(binding: Binding, cell: Cell) -> bool:
    """Whether a statement ranks the value, calls it all there are, or makes a rate of it, and its cell does not."""
    statement = binding.statement
    lower, item, (start, end) = statement.document.lower, statement.item, statement.sentence
    rate = _PER.match(lower, item.end, end)
    ranks = [found[0] for found in _SUPERLATIVE.finditer(lower, start, end)]
    added = content(" ".join([*ranks, rate[1] if rate else ""]))
    known = cell.label.words.union(content(cell.text.lower()))
    return lower.endswith("all ", start, item.start) or not known.issuperset(added)


@standard(
    "in-its-cell",
    Example(REPS, "Ines Varga closed 13 deals.", '"13 deals" is not supported by the source.', "refuted", "bound"),
    Example(REPS, "Ines Varga closed 13 deals per week.", '"13" is not supported by the source.', "open", "unbound"),
    Example(REPS, "Ines Varga did best with 13 deals.", '"13" is not supported by the source.', "open", "unbound"),
    Example(REPS, "Ines Varga made 13 calls.", '"13" is not supported by the source.', "open", "unbound"),
)
def bound(hearing: Hearing) -> Ruling:
    """The statement or the question names the row and the column of its cell, and says no more of it."""
    assert hearing.lookup and hearing.place
    if is_in_timetable(hearing.lookup, hearing.context):
        return _BOUND
    binding = binding_of(hearing.lookup, hearing.context)
    cell, query = binding.cell, hearing.lookup.query
    if not (cell and fills(cell, query) and states_plainly(binding, cell)) or _says_more(binding, cell):
        return never.apply(hearing)._replace(code="unbound")
    place = Place(hearing.place.hit._replace(passage=cell.row.document, start=cell.start, end=cell.end))
    return _unaccounted(hearing._replace(place=place)) or _BOUND


@standard(
    "bound-or-rare",
    Example(REPS, "Jun Sato brought in 91,750.", "91,750 is not in the reference.", "refuted", "present", "reference"),
    Example(REPS, "Ines Varga brought in 91,750.", "91,750 is not in the reference.", "open", "unbound", "reference"),
)
def bound_or_rare(hearing: Hearing) -> Ruling:
    """It is bound; or it is rare, and the statement names no other row, not even as `the highest`."""
    assert hearing.lookup and hearing.place
    binding, cell = binding_of(hearing.lookup, hearing.context), hearing.place.cell
    if binding.cell or is_in_timetable(hearing.lookup, hearing.context):
        return _BOUND
    rare = cell and is_rare(hearing.lookup.query, hearing.place.hit, cell) and states_plainly(binding, cell)
    picked = cell and cell.row.document.records.table_sizes[cell.row.table] > 1 and binding.statement.says(_SUPERLATIVE)
    if cell and rare and not (picked or cell.row.failed or binding.names_another(cell)):
        return _PRESENT
    reason = f"{hearing.written} is in a cell of the source, but nothing ties the statement to that"
    return Ruling("open", "unbound", reason)


@standard(
    "named-operands",
    Example(SALES, "Revenue rose $37 million.", "$37 million is not in the ground truth.", "refuted", "derived"),
)
def named_operands(hearing: Hearing) -> Ruling:
    """It is derived from operands that the statement or the question names."""
    assert hearing.lookup
    outcome = hearing.lookup.outcome
    if outcome.operands_named:
        return Ruling("refuted", "derived", f"it follows from the source: {outcome.formula}")
    return Ruling("open", "no-evidence", f"{hearing.written} may follow from figures that the output does not name")


@standard(
    "all-words",
    Example(
        "After the outage the change was rolled back at noon.",
        "The change was rolled back after the outage.",
        NO_ROLLBACK,
        "refuted",
        "all-words",
    ),
    Example("The change was not rolled back.", "The change was rolled back.", NO_ROLLBACK, "open", "no-copy"),
)
def all_words(hearing: Hearing) -> Ruling:
    """One sentence or record has all its content words and values, and neither has a negation that the other lacks."""
    assert hearing.statement
    if not (hit := all_words_together(hearing.statement, hearing.context)):
        return _NO_COPY
    reason = "one sentence or record of the source has all its words"
    return Ruling("refuted", "all-words", reason, evidence=hit.evidence())


@standard(
    "word-for-word",
    Example(LOAN, LOAN, f'"{LOAN}" is not supported by the source.', "refuted", "near-copy"),
    Example(LOAN, f"{LOAN[:-1]} or less.", f'"{LOAN[:-1]}" is unsupported.', "open", "no-copy"),
)
def word_for_word(hearing: Hearing) -> Ruling:
    """Its sentence is a whole sentence of the source, word for word."""
    assert hearing.statement
    if not (hit := whole_sentence(hearing.statement, hearing.context)):
        return _NO_COPY
    return Ruling("refuted", "near-copy", "the source has this sentence, word for word", evidence=hit.evidence())


@standard(
    "never",
    Example(
        "Lena Park wrote on 3 May about a charge.",
        "Lena Park was charged on 3 May.",
        '"3 May" is not supported by the source.',
        "open",
        "sighted",
    ),
)
def never(hearing: Hearing) -> Ruling:
    """No look-up refutes it. A verifier may."""
    known = "follows from" if hearing.lookup and hearing.lookup.status == "derived" else "is in"
    reason = f"{hearing.written} {known} the source; a judge that read it may mean something else"
    return Ruling("open", "sighted", reason)


# fmt: off
STANDARDS: dict[Subject, dict[Column, Standard]] = {
    "identifier": {"blind": presence,       "does-not-occur": presence_with_judges_words, "unsupported": bound},
    "prose":      {"blind": presence,       "does-not-occur": presence_with_judges_words, "unsupported": never},
    "cell":       {"blind": bound_or_rare,  "does-not-occur": bound,                      "unsupported": bound},
    "worked-out": {"blind": named_operands, "does-not-occur": never,                      "unsupported": never},
    "statement":  {"blind": all_words,      "does-not-occur": word_for_word,              "unsupported": word_for_word},
}
# fmt: on
