"""The rulings that the rules can give. A code never changes its meaning."""

from srcaudit.crosscheck.allegations import LONGEST_RATIONALE
from srcaudit.crosscheck.case import Ruling

ABSENT = Ruling("upheld", "absent", "it is not in the source")
NAME_ABSENT = Ruling("upheld", "name-absent", "the source has no part of this name")
PRESENT = Ruling("refuted", "present", "it is in the source")
BOUND = Ruling("refuted", "bound", "the source gives the same value for the same thing")
COPIED = Ruling("refuted", "near-copy", "the source has these words, in this order")

NO_MENTION = Ruling("open", "no-mention", "the charge names no identifier, number, date or quote to look up")
NO_COPY = Ruling("open", "no-copy", "the source does not have this statement in nearly the same words")
CONCEDED = Ruling("open", "conceded", "it is in the source, but the judge may mean that the output misuses it")
OTHER_VALUE = Ruling("open", "other-value", "the judge also gives a value that the output does not hold")
APART = Ruling("open", "apart", "each part is in the source, but not together")

_NOT_UNDERSTOOD = Ruling("open", "not-understood", "srcaudit cannot tell whether these words call something missing")
OBJECTIONS = {
    "dispute": Ruling("open", "disputed", "the judge says that it is wrong, which looking it up cannot settle"),
    "omission": Ruling("open", "omission", "the judge says that something is left out"),
    "correction": Ruling("open", "corrected", "the judge says that the source says something else"),
    "retraction": Ruling("open", "retracted", "the judge corrects itself"),
    "report": _NOT_UNDERSTOOD,
    "unknown": _NOT_UNDERSTOOD,
}
UNREAD = {
    "too-long": Ruling("open", "not-read", f"only the first {LONGEST_RATIONALE:,} characters of a rationale are read"),
    "too-much": Ruling("open", "not-read", "the judgement names too much in too long an output; the rest was not read"),
}


def misbound(note: str | None) -> Ruling:
    """The source gives the value to something else."""
    return Ruling("upheld", "misbound", note or "the source gives it to something else")


def no_evidence(written: str, why: str) -> Ruling:
    """A mention's status refutes nothing."""
    return Ruling("open", "no-evidence", f"{written} {why}")


def conflicting(written: str, conflict: str) -> Ruling:
    """The source says something else of a mention."""
    return Ruling("open", "conflict", f"{written} is in the source, but {conflict}")


def unbound(written: str, lacking: list[str]) -> Ruling:
    """Nothing shows that the source says the same of a mention."""
    where = f"not beside {', '.join(map(repr, lacking[:4]))}" if lacking else "nothing ties it to the same subject"
    return Ruling("open", "unbound", f"{written} is in the source, but {where}")


def unaccounted(words: list[str]) -> Ruling:
    """The judge accuses more than the source was found to say."""
    return Ruling("open", "unaccounted", f"it is in the source, but not beside {', '.join(map(repr, words[:4]))}")
