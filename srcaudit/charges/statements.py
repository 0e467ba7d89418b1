"""Finding an accused statement in the source: word for word, or with all its words in one sentence or record."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from srcaudit.charges.case import Allegation
from srcaudit.document.document import Hit
from srcaudit.document.place import Place
from srcaudit.document.sentences import sentences
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.search.query import Query
from srcaudit.text.fold import Span, occurrences
from srcaudit.text.words import STOP_WORDS, among, context_words, letter_words, negated, root, search_stem, tokens
from srcaudit.values.items import Item

_FEW_WORDS = 3
_MOST_PLACES = 24
_VALUED = ("number", "date", "identifier")


class Accused(NamedTuple):
    """One statement of the output that a charge accuses."""

    span: Span
    words: set[str]
    """Its content words outside any value."""
    values: Sequence[Lookup]
    phrase: Lookup | None = None
    """The output's words that the judge sums up."""


def _of_span(context: Context, span: Span, more: Sequence[str] = ()) -> Accused:
    lower = context.output.lower
    values = [f for f in context.lookups if f.item.kind in _VALUED and span[0] < f.item.end and f.item.start < span[1]]
    values = [f for f in values if not f.tentative and f.outcome.code != "no-mention"]
    taken = {word for f in values for word in letter_words(lower[f.item.start : f.item.end])}
    return Accused(span, {*letter_words(lower[slice(*span)]), *more} - STOP_WORDS - taken, values)


def accused_statements(allegation: Allegation, context: Context) -> list[Accused]:
    """The sentences of a claim or a quotation; else the judge's own words, with the mentions that they name."""
    output = context.output
    if allegation.claim:
        spans = (span for span in sentences(output.text, *allegation.claim) if tokens(output.lower[slice(*span)]))
        return [_of_span(context, span, allegation.words) for span in spans]
    own = [f for f in allegation.mentions if f.step is None]
    if allegation.form == "about":
        return [_of_span(context, f.query.statement.sentence) for f in own[:1]]
    names = (letter_words(f.query.written.lower()) for f in own if f.item.kind == "name")
    words = set(allegation.words).union(*names)
    values = list({f.query.written: f for f in own if f.item.kind != "phrase" and f.item.kind != "name"}.values())
    return [Accused((f.item.start, f.item.end), words - STOP_WORDS, values, f) for f in own[:1]]


def whole_sentence(accused: Accused, context: Context) -> Hit | None:
    """The sentence of the source that the output's whole sentence copies."""
    output, searched = context.output, context.searched
    start, end = output.sentence(*accused.span)
    said = tokens(output.lower[start:end])
    # A few words, or an opening `it`, leave the subject to something else.
    if not searched or len(said) < _FEW_WORDS or said[0] in ("it", "he", "she", "they", "this"):
        return None
    written = output.text[start:end].strip()
    for hit in searched.hits(Query(Item("quote", start, end, written), output), _MOST_PLACES):
        if tokens(hit.passage.lower[slice(*Place(hit).sentence)]) == said:
            return hit
    return None


def _places(accused: Accused, context: Context) -> Iterator[Place]:
    """Where the statement may stand: at a value of it, or at its longest word."""
    if accused.values:
        yield from (Place(hit) for hit in context.places(accused.values[0]))
    elif accused.words and context.searched:
        yield from map(Place, context.places(accused.phrase) if accused.phrase else ())
        wanted = search_stem(max(sorted(accused.words), key=len)).strip()
        said = context_words(context.output.lower[slice(*context.output.sentence(*accused.span))])
        for passage in context.searched.passages_with(accused.words | said):
            for at in occurrences(passage.lower, wanted):
                yield Place(Hit(passage, at, at + len(wanted), "normalized"))


def all_words_together(accused: Accused, context: Context) -> Hit | None:
    """A sentence or record with all the statement's words and values, and a negation only if the statement has one."""
    output, wanted = context.output, set(map(root, accused.words))
    sentence = output.sentence(*accused.span)
    clauses = [
        (low, high) for low, high in output.clauses(sentence) if low < accused.span[1] and accused.span[0] < high
    ]
    denied = any(negated(output.lower[slice(*clause)]) for clause in clauses)
    # A word or two stand somewhere in any source, so the place must be on the same subject too.
    brief = len(wanted) + len(accused.values) < _FEW_WORDS
    subject = set(map(root, context_words(output.lower[slice(*sentence)]))) - wanted if brief else set()
    others = [[Place(hit) for hit in context.places(value)] for value in accused.values[1:]]
    for place in _places(accused, context):
        if all(among(word, place.words) for word in wanted) and all(any(map(place.holds, own)) for own in others):
            text = place.passage.lower[slice(*place.sentence)]
            if negated(text) == denied and not (subject and subject.isdisjoint(place.words)):
                return Hit(place.passage, *place.sentence, "normalized")
    return None
