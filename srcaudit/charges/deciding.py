"""A ruling on each allegation: upheld by an alarm, refuted by the standard that applies, or left open."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from srcaudit.charges import reasons
from srcaudit.charges.allegations import allege
from srcaudit.charges.case import Allegation, Case, Ruling
from srcaudit.charges.rationale.stances import NEUTRAL
from srcaudit.charges.standards import STANDARDS, Column, Hearing, Subject
from srcaudit.charges.statements import accused_statements
from srcaudit.charges.targets.output import Output
from srcaudit.charges.verdicts import verdict
from srcaudit.charges.view import JudgeView, View
from srcaudit.document.place import Place
from srcaudit.model.records import Judgement
from srcaudit.model.results import Evidence
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import Lookup
from srcaudit.rules.table import decide
from srcaudit.search.ranking import is_related
from srcaudit.search.source import Source
from srcaudit.text.words import among, root, roots
from srcaudit.values.items import Item

ViewOf = Callable[[Lookup | None, str | None], View]

_LABEL_WORDS = 3
"""With more words of its own, a judge is not naming a value but making a statement about it."""
_MOST_REPEATS = 20
_NAMES = 3
"""An accused name is shown at the best of so many places."""


def _first_to_refute(rulings: Iterator[Ruling]) -> Ruling | None:
    """The first that refutes, or else the first."""
    first = None
    for ruling in rulings:
        if ruling.status == "refuted":
            return ruling
        first = first or ruling
    return first


def _subject(lookup: Lookup, place: Place, allegation: Allegation) -> Subject:
    """One name in a cell identifies its row, as a code does. Of two, each must stand in its own column."""
    names = {other.query.written for other in allegation.mentions if other.item.kind == "name"}
    if lookup.query.by_value or (lookup.item.kind == "name" and len(names) > 1):
        # A passage from the middle of a long table has no titles, and so no rows.
        return "cell" if place.cell or not (place.is_prose or place.passage.records.rows) else "prose"
    return "prose" if lookup.item.kind == "name" and not place.cell else "identifier"


class _Bench:
    """Rules on the allegations of one record."""

    def __init__(self, context: Context, view_of: ViewOf) -> None:
        self._context, self._view_of = context, view_of

    def _hear(self, subject: Subject, hearing: Hearing) -> Ruling:
        """Apply the standard for what is named, and for what the judge saw and says."""
        allegation = hearing.allegation
        view = self._view_of(hearing.lookup, allegation.speaks_of)
        column: Column = (
            "blind" if view.sight == "blind" else "unsupported" if allegation.says_unsupported else "does-not-occur"
        )
        standard = STANDARDS[subject][column]
        return standard.apply(hearing)._replace(rule=standard.name, view=view)

    def _at_each_place(self, allegation: Allegation, lookup: Lookup) -> Iterator[Ruling]:
        hearing = Hearing(allegation, self._context, lookup)
        if lookup.status == "derived":
            yield self._hear("worked-out", hearing)
        elif not lookup.is_evidence:
            yield reasons.no_evidence(lookup)._replace(view=self._view_of(lookup, allegation.speaks_of))
        elif lookup.item.kind == "tag":
            alone = replace(allegation, words=(), mentions=(), says_unsupported=False)
            yield self._hear("identifier", Hearing(alone, self._context, lookup, Place(lookup.hits[0])))
        else:
            best = Place(lookup.hits[0]).cell if lookup.query.by_value else None
            for place in (Place(hit) for hit in self._context.each_place(lookup) if not hit.weak_reason):
                # Where a cell fits best, the same digits in some other text say nothing for it.
                if not best or place.cell or is_related(place.hit, best.row, self._context.output):
                    yield self._hear(_subject(lookup, place, allegation), hearing._replace(place=place))

    def _meant(self, allegation: Allegation, same: list[Lookup]) -> list[Lookup]:
        """Of a mention that the output repeats, the occurrences whose sentences have the most of the judge's words."""
        same, said = same[:_MOST_REPEATS], set(map(root, allegation.words))
        if len(same) == 1 or not said:
            return same
        shared = [len(said & f.query.statement.words(f.query.statement.sentence)) for f in same]
        return [lookup for lookup, count in zip(same, shared, strict=True) if count == max(shared)]

    def _of_mentions(self, allegation: Allegation) -> Ruling:
        """Each mention must meet its standard, at any of its places."""
        by_spelling: dict[str, list[Lookup]] = {}
        for lookup in allegation.mentions:
            by_spelling.setdefault(lookup.query.written, []).append(lookup)
        ruling = reasons.NO_MENTION
        for same in by_spelling.values():
            heard = (r for lookup in self._meant(allegation, same) for r in self._at_each_place(allegation, lookup))
            if (ruling := _first_to_refute(heard) or reasons.no_evidence(same[0])).status != "refuted":
                break
        return ruling

    def _of_statement(self, allegation: Allegation) -> Ruling:
        """Each of its sentences must meet the standard."""
        ruling, evidence = reasons.NO_MENTION, list[Evidence]()
        for statement in accused_statements(allegation, self._context):
            ruling = self._hear("statement", Hearing(allegation, self._context, statement=statement))
            if ruling.status != "refuted":
                return ruling
            evidence += ruling.evidence
        return ruling._replace(evidence=tuple(evidence[:4]))

    def _of_missing(self, allegation: Allegation) -> Ruling:
        """A charge that names values is decided on them, unless it is a statement that says more than their cells."""
        form, mentions = allegation.form, allegation.mentions
        labelled = len(allegation.words) <= (1 if form == "asserted" and allegation.claim else _LABEL_WORDS)
        names_values = form == "named" or (form == "asserted" and allegation.claim)
        if mentions and (form == "described" or (labelled and names_values)):
            ruling = self._of_mentions(allegation)
            copied = self._of_statement(allegation) if ruling.status == "open" and allegation.claim else ruling
            return copied if copied.status == "refuted" else ruling
        ruling = self._of_statement(allegation)
        if ruling.status == "open" and form != "about" and any(f.query.by_value for f in mentions):
            words = tuple(sorted({w for s in accused_statements(allegation, self._context) for w in s.words}))
            values = tuple(f for f in mentions if f.query.by_value)
            in_cells = replace(allegation, words=words, says_unsupported=True, speaks_of=None, mentions=values)
            if (bound := _Bench(self._context, _sighted)._of_mentions(in_cells)).code == "bound":
                return bound._replace(view=ruling.view)
        return ruling

    def _read_in_source(self, words: tuple[str, ...], mentions: tuple[Lookup, ...]) -> bool:
        """Whether a word stands beside the evidence and not in the output, so that the judge has read it there."""
        new = set(map(root, words)) and set(map(root, words)) - roots(self._context.output.lower)
        return bool(new) and any(among(word, Place(hit).words) for f in mentions for hit in f.hits for word in new)

    def rule_on(self, allegation: Allegation) -> Ruling:
        """The ruling on one allegation."""
        mentions, missing = allegation.mentions, allegation.stance == "missing"
        view = self._view_of(mentions[0] if mentions else None, allegation.speaks_of)
        if unread := reasons.UNREAD.get(allegation.form):
            return unread
        if (missing or allegation.item) and (faulty := next((f for f in mentions if f.alarm), None)):
            return reasons.upheld(faulty)._replace(view=self._view_of(faulty, allegation.speaks_of))
        if not missing or allegation.gives_value:
            return (reasons.OTHER_VALUE if missing else reasons.OBJECTIONS[allegation.stance])._replace(view=view)
        ruling = self._of_missing(allegation)
        view = ruling.view or view
        if ruling.status == "refuted":
            sighted = view.sight == "sighted"
            if sighted and allegation.unplaced and self._read_in_source(allegation.words, mentions):
                ruling = reasons.OBJECTIONS["omission"]
            elif allegation.conceded or (sighted and self._read_in_source(allegation.followed_by, mentions)):
                ruling = reasons.CONCEDED
        return ruling._replace(view=view)


def _sighted(lookup: Lookup | None, speaks_of: str | None) -> View:
    return View("sighted", "nothing-recorded")


def _is_filler(allegation: Allegation, ruling: Ruling, refuted: set[Lookup]) -> bool:
    """Whether a clause only repeats the refuted mentions, or recounts the reference before accusing."""
    if allegation.stance == "correction":
        return bool(allegation.speaks_of) or (ruling.view is not None and ruling.view.sight == "blind")
    sighted = ruling.view is None or ruling.view.sight == "sighted"
    repeats = allegation.stance in NEUTRAL and allegation.mentions and refuted.issuperset(allegation.mentions)
    return bool(repeats) and (allegation.stance == "report" or not sighted or len(allegation.words) <= _LABEL_WORDS)


def _only_names(allegation: Allegation, ruling: Ruling) -> bool:
    """A sighted judge that lists names beside a charge is mostly saying whom that is about."""
    named = bool(allegation.mentions) and all(f.item.kind in ("name", "phrase") for f in allegation.mentions)
    return named and ruling.view is not None and ruling.view.sight == "sighted"


def _rulings(allegations: list[Allegation], bench: _Bench) -> dict[Allegation, Ruling]:
    """A ruling for each allegation that is no filler and repeats no other."""
    rulings = {allegation: bench.rule_on(allegation) for allegation in allegations}
    settled = [allegation for allegation, ruling in rulings.items() if ruling.status == "refuted"]
    refuted = {lookup for allegation in settled for lookup in allegation.mentions}
    scopes = {allegation.scope for allegation in settled}
    doubted = {(a.text, f) for a, ruling in rulings.items() if ruling.status == "open" for f in a.mentions}
    unsettled = {a.text for a, ruling in rulings.items() if ruling.status == "open" and a.stance == "missing"}
    distinct: dict[object, tuple[Allegation, Ruling]] = {}
    for allegation, ruling in rulings.items():
        mentions = allegation.mentions
        may_be_filler = ruling.status == "open" and allegation.leads_up and allegation.scope in scopes
        if may_be_filler and _is_filler(allegation, ruling, refuted):
            continue
        if ruling.status == "refuted" and mentions and all((allegation.text, f) in doubted for f in mentions):
            ruling = reasons.CONCEDED._replace(view=ruling.view)
        elif ruling.status == "refuted" and allegation.text in unsettled and _only_names(allegation, ruling):
            ruling = reasons.NAMED_IN_PASSING._replace(view=ruling.view)
        if ruling.status == "upheld":
            mentions = tuple(lookup for lookup in mentions if lookup.alarm)
        key = (ruling.status, *mentions) if mentions else (allegation.text, allegation.item)
        distinct.setdefault(key, (allegation, ruling))
    return dict(distinct.values())


def _verdict_if_blind(case: Case, allegations: list[Allegation]) -> None:
    """Where the judge speaks of a reference that the record does not have, rule again as if it had seen only that."""
    unsure = (a.speaks_of and r.status == "open" and r.view == _sighted(None, None) for a, r in case.rulings.items())
    if case.record.judge and case.record.judge.flagged and any(unsure):
        blind = JudgeView(case.record, replace(case.record.judge, saw="reference"))
        question = {f for a in allegations for f in a.mentions if case.context.is_echo(f.query)}
        bench = _Bench(case.context, lambda f, _: _sighted(f, None) if f in question else blind.of(None))
        other = verdict(replace(case, rulings=_rulings(allegations, bench)))
        case.verdict_if_blind = other if other != verdict(case) else None


def rule_again(case: Case, allegation: Allegation) -> Ruling:
    """The ruling on an allegation after the status of one of its mentions has changed."""
    return _Bench(case.context, case.view.of if case.view else _sighted).rule_on(allegation)


def check_judge(case: Case, judge: Judgement, source: Source, *, own: bool) -> None:
    """Note what the judge saw, read what it accuses, and rule on that. The phrases that it quotes become mentions."""
    context = case.context
    case.view = view = JudgeView(case.record, judge)
    for lookup in case.lookups:
        view.mark(lookup)
    view.compare(source, case.lookups, own=own)
    if judge.flagged is None:
        return

    def look_up(item: Item) -> Lookup:
        decide([lookup := context.find(item)], context)
        return view.mark(lookup)

    allegations = list(allege(judge, output := Output(context, case.lookups, look_up)))
    named = {f for a in allegations if a.stance == "missing" and a.form != "statement" for f in a.mentions}
    for lookup in named:
        lookup.accused = True
        if lookup.item.kind == "name" and lookup.hits:
            lookup.hits = context.hits(lookup.query, _NAMES)[:1]
    decide([f for f in case.lookups if f in named and f.outcome.code == "paraphrase"], context)
    case.rulings, case.praised = _rulings(allegations, _Bench(context, view.of)), output.praised
    case.allegations = list(case.rulings)
    case.lookups = list(dict.fromkeys([*case.lookups, *(f for a in case.allegations for f in a.mentions)]))
    _verdict_if_blind(case, allegations)
