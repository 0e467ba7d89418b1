"""The signs that a place of the source says something else than the statement does."""

from itertools import pairwise

from srcaudit.lookup.binding.backing import Backing
from srcaudit.lookup.binding.senses import small_word_conflict
from srcaudit.lookup.binding.sentences import MEANING, Word, code_measure
from srcaudit.lookup.binding.vocabulary import vocabulary
from srcaudit.sources.document.place import spoken
from srcaudit.sources.document.records.rows import Cell, Row
from srcaudit.sources.document.records.table import Table
from srcaudit.text.words import root

_ANCHORS = ("name", "code")
_OWN = frozenset(("your", "my"))
_DENIALS = ("no", "false")
_ERROR_KEYS = ("error", "exception")
_NO_ERROR = ("null", "false", "none", "0")


def _lengthens_name(backing: Backing, at: int, missing: Word, said: set[str]) -> bool:
    """Whether a word of the source only lengthens a name that both sides have, as `Priya` does `Dastur`."""
    words, low, high = backing.theirs.sentence.words, at, at
    while low and words[low - 1].sort == "name":
        low -= 1
    while high + 1 < len(words) and words[high + 1].sort == "name":
        high += 1
    shared = {word.root for word in words[low : high + 1]} & said
    ours = backing.ours.sentence.words
    beside = {w.root for w in ours if 0 <= w.start - missing.end <= 1 or 0 <= missing.start - w.end <= 1}
    return bool(shared) and shared.isdisjoint(beside)


def _other_subject(backing: Backing) -> Word | None:
    """A name or code that the source has in place of the statement's."""
    (sentence, at, zone, _), ours = backing.theirs, backing.ours
    words = sentence.words
    own = [n for n in zone if words[n].sort in _ANCHORS and not at <= n <= backing.last]
    lead = [n for n in range(sentence.clause(at).start, zone.start) if words[n].sort in _ANCHORS]
    theirs = own if any(n < at for n in own) else own + lead
    if not theirs:
        return None
    subject = backing.statement.subject
    # An opening word may be a name that the source has nowhere but at the start of a sentence.
    opening = ours.sentence.words[0]
    if not subject and opening in backing.lacking and ours.sentence.written(opening).istitle():
        subject = [Word(opening.text, opening.root, "name", opening.start, opening.end)]
        theirs = [n for n in theirs if n < at and not sentence.preposition(n)]
    said = backing.said | {ours.sentence.words[n].root for n in ours.reach} if subject else set()
    for word in subject if theirs else ():
        if backing.has(word) or (backing.place.field and backing.in_fields(word)):
            continue
        measure = word.sort if word.sort == "name" else code_measure(word.text)
        # A name that sets the scene, as in `in India, 80% …`, competes only with one in the same role.
        position = ours.sentence.words.index(word) if word in ours.sentence.words else ours.zone.start
        role = ours.sentence.preposition(position) if position < ours.zone.start else ""
        for n in theirs:
            rival = words[n].root not in said and sentence.measure(n) == measure
            if rival and role in ("", sentence.preposition(n)) and not _lengthens_name(backing, n, word, said):
                return words[n]
    return None


def _nearer_name(backing: Backing) -> Word | None:
    """A name that stands between the statement's subject and the hit, as `Bo` does in `Ann left and Bo paid $5`."""
    sentence, at = backing.theirs.sentence, backing.theirs.at
    words = sentence.words
    places = [backing.positions.get(word.root, at) for word in backing.statement.subject if word.sort == "name"]
    if not places or max(places) >= at or words[at].sort == "name":
        return None
    for n in range(max(places) + 2, at):
        starts = words[n].sort == "name" and words[n - 1].text in ("and", "said", "that", "says", "but", "while")
        if starts and words[n].root not in backing.said and words[n - 2].sort != "name":
            return words[n]
    return None


def _other_polarity(backing: Backing) -> bool:
    """Whether the source denies a word of the statement further off, as in `Ann, who was not involved`."""
    ours, theirs = backing.ours.sentence, backing.theirs.sentence
    if backing.place.cell or not theirs.denied:
        return False
    said = (at for at in backing.ours.zone if ours.words[at].sort == "content" and at not in ours.denied)
    roots = {ours.words[at].root for at in said} & backing.positions.keys()
    return any(
        all(
            n in theirs.denied
            for n, w in enumerate(theirs.words)
            if w.root == theirs.words[backing.positions[root]].root
        )
        for root in roots
    )


def substitute(backing: Backing) -> tuple[Word, Word] | None:
    """A word of the statement in whose very place the source has another: `bridge` for `school`."""
    statement, sentence = backing.statement, backing.theirs.sentence
    ours = [word for word in map(statement.sentence.words.__getitem__, statement.zone) if word.sort in MEANING]
    theirs = [at for at in backing.theirs.zone if sentence.words[at].sort in MEANING]
    slots = {
        (before, after): at for before, at, after in zip([None, *theirs], theirs, [*theirs[1:], None], strict=False)
    }
    for run in (ours, statement.implied):
        places = [None, *(backing.positions.get(word.root, -1) for word in run), None]
        for word, before, after in zip(run, places, places[2:], strict=False):
            at = slots.get((before, after)) if word in backing.lacking and (before, after) != (None, None) else None
            if at is None or word.sort == "value" or (other := sentence.words[at]).sort == "value":
                continue
            # `the farm` may stand for the document's topic where the source has a common word, but not for a name.
            named = sentence.written(other)[0].isupper()
            if other.root not in backing.said and (named or not backing.is_topic(word)):
                return word, other
    return None


def _spliced(backing: Backing) -> tuple[Word, Word] | None:
    """Two neighbouring words of the statement that the source has apart and in reverse, each with its own partner.

    So it is with `third win` against `her first win and her third title`.
    """
    ours, theirs = backing.ours.sentence, backing.theirs.sentence
    run = [ours.words[at] for at in backing.ours.zone if ours.words[at].sort in MEANING]
    said = {word.root for word in run}

    def has_own(within: range) -> bool:
        return any(theirs.words[n].sort in MEANING and theirs.words[n].root not in said for n in within)

    latest: list[int] = []
    for previous, word in zip([None, *run], run, strict=False):
        places = [backing.theirs.at] if word is backing.statement.word else backing.occurrences(word)
        joined = [at for at in places if any(at in theirs.segment(n) for n in latest)]
        if previous and latest and places and all(at < n and theirs.are_parted(n, at) for n in latest for at in places):
            ended = all(has_own(range(n + 1, theirs.segment(n).stop)) for n in latest)
            if ended and all(has_own(range(theirs.segment(n).start, n)) for n in places):
                return previous, word
        latest = joined or places
    return None


def _is_reversed(backing: Backing) -> bool:
    """Whether two names have changed roles, or changed places around a verb, as in `Hull beat Leeds`."""
    ours, theirs, positions = backing.ours.sentence, backing.theirs.sentence, backing.positions
    placed = [(at, positions[ours.words[at].root]) for at in backing.ours.zone if ours.words[at].root in positions]
    anchors = [
        (one, other) for one, other in placed if ours.words[one].sort in _ANCHORS or theirs.words[other].sort == "name"
    ]
    for one, other in anchors:
        roles = {ours.preposition(one), theirs.preposition(other)}
        if len(roles) > 1 and roles <= vocabulary().roles:
            return True
        # `leaves Skarra` against `the ferry to Skarra leaves`.
        verb = ours.words[one - 1] if one else None
        if (
            verb
            and verb.sort == "content"
            and theirs.preposition(other) in ("from", "to")
            and positions.get(verb.root, -1) > other
        ):
            return True
    roles_of = [(ours.preposition(one), theirs.preposition(other)) for one, other in anchors]
    if any(mine != there and (there, mine) in roles_of and "by" not in (mine, there) for mine, there in roles_of):
        return True
    for (first, first_there), (second, second_there) in pairwise(anchors):
        verbs = [other for one, other in placed if first < one < second and ours.words[one].sort == "content"]
        passive = (theirs.preposition(first_there) == "by") != (ours.preposition(second) == "by")
        if any(second_there < verb < first_there for verb in verbs) and not passive:
            return True
    return False


def _telling_cells(table: Table, row: Row) -> list[Cell]:
    """The few cells of a row that may say that something failed, is only planned, or is not so."""
    words = vocabulary()
    values = ((cell, table.text(cell).lower()) for cell in row.cells)
    return [
        cell
        for cell, value in values
        if value in _DENIALS or value in words.failures or value in words.hedges or cell.key.lower() in _ERROR_KEYS
    ]


def _failure(backing: Backing) -> str | None:
    """A record of a failed or merely proposed action does not back the statement that it was done."""
    place, failures = backing.place, vocabulary().failures
    if not place.cell or not (cells := place.table.view(_telling_cells, place.cell.row)):
        return None
    if any(w.sort == "negation" or w.text in failures for w in backing.ours.sentence.words):
        return None
    for cell in cells:
        value, key = place.table.text(cell).lower(), cell.key.lower()
        erred = key in _ERROR_KEYS and value not in _NO_ERROR
        pending = value in vocabulary().hedges and cell.outer == place.cell.outer and root(value) not in backing.said
        if value in failures or erred or pending or (key in ("success", "ok", "succeeded") and value == "false"):
            return f"its record in the source has {cell.key}: {place.table.text(cell)}"
    return None


def _denied_by_row(backing: Backing) -> str | None:
    """The statement affirms a field that the same row of the source answers with `no`."""
    place, sentence = backing.place, backing.ours.sentence
    if not place.cell or sentence.denied or not (cells := place.table.view(_telling_cells, place.cell.row)):
        return None
    said = {word.root for word in sentence.words if word.sort in MEANING}
    for cell in cells:
        value = place.table.text(cell)
        if value.lower() in _DENIALS and cell.label.required and cell.label.required <= said:
            return f"its record in the source has {cell.key}: {value}"
    return None


def _possessor(backing: Backing) -> str | None:
    """The source speaks of `Ann's son`, and the statement of Ann."""
    ours, theirs = backing.ours.sentence, backing.theirs.sentence
    if backing.place.cell or theirs.lower.find("'s ", theirs.start, theirs.end) < 0:
        return None
    for word in ours.words[: backing.ours.at + 1]:
        at = backing.positions.get(word.root)
        if word.sort != "name" or at is None or at + 2 >= len(theirs.words):
            continue
        there, owned, then = theirs.words[at : at + 3]
        possessive = "'s " in theirs.lower[there.start : owned.start]
        if (
            possessive
            and (owned.sort, then.sort) == ("content", "name")
            and backing.said.isdisjoint((owned.root, then.root))
        ):
            return f"the source says it of {theirs.written(then)}"
    return None


def _other_owner(backing: Backing) -> str | None:
    """The statement says `your order`, and the source `Bob's order`."""
    ours, theirs = backing.ours.sentence, backing.theirs.sentence
    for at in backing.ours.zone[1:] if not backing.place.cell and not _OWN.isdisjoint(ours.texts) else ():
        there = backing.positions.get(ours.words[at].root)
        owner = theirs.written(theirs.words[there - 1]) if there and ours.texts[at - 1] in _OWN else ""
        if owner.endswith(("'s", "’s")) and owner[0].isupper() and root(owner[:-2].lower()) not in ours.by_root:
            return f"the source says it of {owner[:-2]}"
    return None


def _qualified(backing: Backing) -> str | None:
    """`270 before shipping` is not a bare `total`."""
    words, at = backing.ours.sentence.words, backing.statement.last + 1
    if (
        not backing.place.cell
        or words[at - 1].sort != "value"
        or at + 1 >= len(words)
        or words[at + 1].sort != "content"
    ):
        return None
    said = words[at].text in vocabulary().qualifiers and words[at].text not in backing.place.cell.key.lower()
    return (
        f"the source does not say {words[at].text!r} of it"
        if said and backing.ours.sentence.measure(at - 1) != "date"
        else None
    )


def _other_end(backing: Backing) -> str | None:
    """The statement says `from Vienna`, and the source has Vienna as the destination."""
    cell, opposite = backing.place.cell, vocabulary().other_end.get(backing.ours.sentence.preposition(backing.ours.at))
    if not cell or not opposite or backing.statement.word.sort == "value":
        return None
    keys = opposite.intersection(spoken(f"{cell.row.key} {cell.outer} {cell.key}").lower().split())
    return f"the source has it under {min(keys)!r}" if keys else None


def conflict_in_own_cell(backing: Backing) -> str | None:
    """A negation, bound, unit or failure that the two sides do not share, though subject and label agree."""
    rounded = backing.place.hit.match == "rounded"
    return (
        small_word_conflict(backing.ours, backing.theirs, rounded=rounded)
        or _failure(backing)
        or _denied_by_row(backing)
        or _qualified(backing)
        or _other_end(backing)
    )


def conflict(backing: Backing) -> str | None:
    """What shows that the source says something else at a place, if anything does."""
    written = backing.theirs.sentence.written
    if backing.taken:
        return f"the source says {backing.taken[0].text!r} of something else"
    if other := _other_subject(backing) or _nearer_name(backing):
        return f"the source says it of {written(other)}"
    if small := conflict_in_own_cell(backing) or _possessor(backing) or _other_owner(backing):
        return small
    if _other_polarity(backing):
        return "the source denies part of it"
    if backing.lacking and not backing.place.cell and (pair := substitute(backing)):
        return f"the source has {written(pair[1])!r} where the output has {pair[0].text!r}"
    if not backing.place.cell and (pair := _spliced(backing)):
        return f"the source does not have {pair[0].text!r} together with {pair[1].text!r}"
    return "the source has the names the other way round" if _is_reversed(backing) else None


def is_of_something_else(backing: Backing) -> bool:
    """Whether the source plainly has the hit with another subject, or counts something else with it."""
    ours, theirs = backing.ours, backing.theirs
    other_noun = ours.sentence.noun(ours.at) in backing.lacking and theirs.sentence.noun(theirs.at) is not None
    return bool(backing.taken) or other_noun or _other_subject(backing) is not None
