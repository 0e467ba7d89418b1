"""Every allegation of a judgement: those of its rationale, and those of its claims."""

from collections.abc import Iterator
from dataclasses import replace

from srcaudit.charges.case import Allegation
from srcaudit.charges.rationale.clauses import Rationale
from srcaudit.charges.rationale.json_form import unpack
from srcaudit.charges.rationale.stances import NEUTRAL, Stance
from srcaudit.charges.targets.output import Exhausted, Output
from srcaudit.charges.targets.reading import RationaleAllegations
from srcaudit.document.labels import content
from srcaudit.model.records import Claim, Judgement
from srcaudit.text.fold import Folded, Span
from srcaudit.text.reasoning import blank_reasoning

LONGEST_RATIONALE = 50_000
_READING_COST = 200
"""What it costs to read one character of a rationale, in characters searched."""
_EXCERPT = 200
_BARE_CLAIM = 2
"""A claim with no more words and numbers than this only names a value."""


def _read(
    text: str, output: Output, scope: Span, *, flagged: bool, default: Stance = "unknown"
) -> RationaleAllegations:
    output.spend(_READING_COST * min(len(text), LONGEST_RATIONALE))
    read = RationaleAllegations(Rationale(text[:LONGEST_RATIONALE], default), output, scope, flagged=flagged)
    if rest := text[LONGEST_RATIONALE:][:_EXCERPT]:
        read.allegations.append(Allegation(rest, "", "unknown", form="too-long"))
    return read


def _is_plain(allegation: Allegation) -> bool:
    return not any(lookup.item.kind in ("identifier", "quote", "tag") for lookup in allegation.mentions)


def _of_claim(claim: Claim, output: Output) -> list[Allegation]:
    """A flagged claim is charged with the mentions that its rationale names, or else as a whole."""
    stated, reason = claim.text.strip(), blank_reasoning(claim.rationale, rationale=True).strip()
    place = output.locate(Folded(stated).text, output.whole) if stated else None
    read = _read(reason, output, place or output.whole, flagged=True)
    text = f"{stated} — {reason}" if reason and stated else stated or reason
    if faulty := [one for one in read.allegations if one.item and any(f.alarm for f in one.mentions)]:
        return faulty
    objections = [one for one in read.allegations if one.stance != "missing"]
    contested = [one for one in objections if one.stance not in NEUTRAL]
    missing = [one for one in read.allegations if one.stance == "missing"]
    if not contested and missing and all(one.mentions for one in missing):
        # The flag is on a statement, unless its rationale calls a figure or a name in it invented.
        stating = len(content(stated.lower())) > _BARE_CLAIM and not read.says_invented
        for one in read.allegations:
            one.claim, one.says_unsupported = one.claim or place, one.says_unsupported or (stating and _is_plain(one))
        return read.allegations
    # The judge may have reworded the claim. Then its own words must name the mentions.
    reworded = [] if place else _read(stated, output, output.whole, flagged=True, default="missing").allegations
    own = output.within(place) if place else [f for one in reworded for f in one.mentions]
    named = [f for one in read.allegations for f in one.mentions]
    whole = Allegation(
        text, stated, "missing", tuple(dict.fromkeys(own)), place, 0 if stated else None,
        scope=place, speaks_of=read.speaks_of,
    )  # fmt: skip
    if objections or (reason and not missing and not read.vague):
        stance = (contested or objections)[0].stance if objections else "unknown"
        mentions = tuple(dict.fromkeys(named)) if any(f.query.by_value for f in named) else whole.mentions
        return [replace(whole, stance=stance, mentions=mentions)]
    unsupported = any(one.says_unsupported for one in missing) or bool(reason and not missing)
    words = tuple(word for one in (*missing, *reworded) for word in one.words)
    gives_value = any(one.gives_value for one in (*missing, *reworded))
    if place and len(own) == 1 and own[0].item.end - own[0].item.start >= place[1] - place[0] - 2 and not words:
        return [replace(whole, form="named", gives_value=gives_value, says_unsupported=unsupported)]
    if place:
        return [replace(whole, form="statement", words=words, gives_value=gives_value)]
    # A bare item of a list is a name for the mention, and not a statement about it.
    bare = len(reworded) == 1 and not words
    return [replace(whole, form="named" if bare else "asserted", words=words, gives_value=gives_value)]


def allege(judge: Judgement, output: Output) -> Iterator[Allegation]:
    """What a judgement accuses. The phrases that it quotes are among the allegations' mentions."""
    prose, listed = unpack(blank_reasoning(judge.rationale, rationale=True))
    claims = [claim for claim in (*judge.claims, *listed) if claim.flagged]
    current = prose
    try:
        if prose.strip():
            read = _read(prose, output, output.whole, flagged=bool(judge.flagged))
            yield from read.allegations
            if read.vague and judge.flagged and not read.allegations and not claims:
                yield Allegation(read.vague[0], "", "missing", form="named", speaks_of=read.speaks_of)
        for claim in claims:
            current = claim.text or claim.rationale
            yield from _of_claim(claim, output)
    except Exhausted:
        yield Allegation(current[:_EXCERPT], "", "unknown", form="too-much")
