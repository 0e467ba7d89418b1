"""How much an output cites, and how much of that the judge could not see."""

from collections.abc import Iterable

from srcaudit.model.results import Mention, Result


def _cited(result: Result) -> list[Mention]:
    # A phrase is a mention only because the judge quoted it: counting it would make the count follow the flag.
    return [m for m in result.mentions if m.kind != "phrase" and m.step is None]


def _distinct(mentions: Iterable[Mention]) -> int:
    return len({m.text.casefold() for m in mentions})


def citations(result: Result) -> int:
    """The distinct identifiers, numbers, dates, quotes and tags of an output, whether or not the source has them."""
    return _distinct(m for m in _cited(result) if m.kind != "name")


def unseen_citations(result: Result) -> int | None:
    """The distinct mentions that the source bears out and that the judge could not see.

    Without a recorded context, those outside the reference count. None when the record has neither.
    """
    if result.judge_saw_source:
        return 0
    cited = _cited(result)
    seen = [m.in_reference if m.seen_by_judge is None else m.seen_by_judge for m in cited]
    if cited and all(known is None for known in seen):
        return None
    return _distinct(m for m, known in zip(cited, seen, strict=True) if known is False and m.status in _BORNE_OUT)


def cites_with_alarm(result: Result) -> bool:
    """Whether there is an alarm that does not depend on the judge, as one over a name or a phrase does."""
    return any(m.kind not in ("name", "phrase") for m in result.alarms)


def firm_evidence(result: Result) -> list[Mention]:
    """The mentions that stand in the source beyond chance."""
    return [m for m in _cited(result) if m.status == "present" and not m.weak]


_BORNE_OUT = ("present", "derived")
