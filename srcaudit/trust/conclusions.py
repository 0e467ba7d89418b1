"""What becomes of each effect without the tainted dimensions, in plain words."""

from collections.abc import Sequence

from srcaudit.display import count
from srcaudit.trust.results.comparison import Difference, Effect, Outcome
from srcaudit.trust.wording import interval_text, listed, p_text, signed

_NEGLIGIBLE = 0.05
"""The share of the scores' spread up to which a difference counts as none."""
_FEWEST = 20
"""With fewer pairs or records, a narrow interval may only mean that no difference was drawn."""
_UNNAMED = {"passed": "the flag", "score": "the score"}
"""The one dimension of a judge that has no named scores, as a sentence calls it."""
_JUDGE = {
    True: "The gate finds this judge blind to the source, so go by the figures without {}.",
    False: "The gate finds that this judge saw the source, so an effect that rests on {} may well be real.",
    None: "The gate cannot tell whether this judge saw the source; until it can, doubt any effect that rests on {}.",
}


def _room(difference: Difference) -> float | None:
    """The largest difference that the interval allows, or None if it rests on too little to say."""
    if difference.low is None or difference.high is None or difference.size < _FEWEST:
        return None
    return max(abs(difference.low), abs(difference.high))


def outcome_of(with_tainted: Difference | None, without: Difference | None, spread: float) -> Outcome:
    """Name the fate of the composite's effect. `spread` is from the lowest score to the highest."""
    if with_tainted is None or not with_tainted.significant:
        return "emerges" if without and without.significant else "none"
    if without is None:
        return "untestable"
    if not without.significant:
        room = _room(without)
        return "vanishes" if room is not None and room <= _NEGLIGIBLE * spread else "unclear"
    return "survives" if with_tainted.value * without.value > 0 else "reverses"


def _figures(difference: Difference) -> str:
    return f"{signed(difference.value)}, interval {interval_text(difference)}, {p_text(difference.p_adjusted)}"


def _contrast(effect: Effect, difference: Difference) -> str:
    where = "" if effect.within is None else f" on {effect.within}"
    side = "above" if difference.value > 0 else "below"
    return f"'{effect.condition}' scores {side} '{effect.baseline}'{where} ({_figures(difference)})"


def _sentence(effect: Effect, tainted: str) -> str:
    whole, rest = effect.with_tainted, effect.without_tainted
    if whole is None or effect.outcome == "none":
        return ""
    if not tainted:
        return f"{_contrast(effect, whole)}."
    if rest is None:
        sentence = f"{_contrast(effect, whole)}, but there is no dimension besides {tainted} to test that on."
    elif effect.outcome == "emerges":
        sentence = f"An effect emerges without {tainted}: {_contrast(effect, rest)}."
    elif effect.outcome == "unclear":
        sentence = (
            f"{_contrast(effect, whole)}. Without {tainted} that is unclear: the data neither show it nor rule it out "
            f"({_figures(rest)})."
        )
    else:
        sentence = f"{_contrast(effect, whole)}, and that {effect.outcome} without {tainted} ({_figures(rest)})."
    if effect.outcome != "survives" and abs(effect.citations) >= 0.5:
        more = "more" if effect.citations > 0 else "fewer"
        sentence += f" It has {abs(effect.citations):.1f} {more} citations per output."
    return sentence


def _none_found(effects: Sequence[Effect], tainted: str, spread: float) -> str:
    """Finding no difference shows that there is none only where every interval is narrow."""
    either = f", with or without {tainted}" if tainted and any(e.without_tainted for e in effects) else ""
    overall = [d for e in effects if e.within is None for d in (e.with_tainted, e.without_tainted) if d]
    rooms = list(map(_room, overall))
    room, enough = max(filter(None, rooms), default=0.0), bool(rooms) and None not in rooms
    lead = "Too few records to tell" if not enough else "No effect" if room <= _NEGLIGIBLE * spread else "Inconclusive"
    tally = f"{lead}: in {count(len(effects), 'comparison')}, the mean score never differs beyond chance{either}."
    return tally + f" The intervals leave room for an overall difference of up to {room:.2f}." * enough


def _tally(outcomes: Sequence[Outcome], tainted: str) -> str:
    """What became of the effects that all dimensions together show."""
    unclear, survive = outcomes.count("unclear"), outcomes.count("survives")
    if unclear == len(outcomes):
        effects = count(unclear, "effect")
        return f"Inconclusive: the scores show {effects} that the data can neither show nor rule out without {tainted}."
    tally = f"Effects that survive without {tainted}: {survive:,} of {len(outcomes):,}."
    return tally + f" For {unclear:,} of the others, the data cannot tell." * bool(unclear)


def conclusions(
    effects: Sequence[Effect], tainted: Sequence[str], source_blind: bool | None, spread: float
) -> tuple[str, ...]:
    """A sentence for each effect found, and last the tally. `spread` is from the lowest score to the highest."""
    names = listed(_UNNAMED.get(name, name) for name in tainted) if tainted else ""
    sentences = [sentence for effect in effects if (sentence := _sentence(effect, names))]
    for effect in effects:
        sound = [(name, d) for name, d in effect.dimensions.items() if d.significant and name not in tainted]
        if effect.outcome in ("none", "vanishes", "unclear"):
            sentences += [f"On {name} alone, {_contrast(effect, difference)}." for name, difference in sound]
    outcomes = [effect.outcome for effect in effects if effect.outcome != "none"]
    if not outcomes:
        return (*sentences, _none_found(effects, names, spread))
    if not names:
        return (*sentences, f"Effects found: {len(outcomes):,} in {count(len(effects), 'comparison')}.")
    if set(outcomes) != {"survives"}:
        sentences.append(_JUDGE[source_blind].format(names))
    if found := [outcome for outcome in outcomes if outcome not in ("emerges", "untestable")]:
        sentences.append(_tally(found, names))
    return tuple(sentences)
