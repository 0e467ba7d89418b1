"""Whether two equal magnitudes have the same sign, where words and brackets may carry it."""

from typing import NamedTuple

from srcaudit.lang.meanings import any_of, saying
from srcaudit.runtime.patterns import pattern

_FILLER = (
    r"(?: (?:by|of|about|around|roughly|nearly|approximately|almost|some|just|over|an?|sharply|slightly|further))*"
    r"\W{1,4}$"
)
_FELL = pattern(rf"\b{any_of('fell')}{_FILLER}")
_ROSE = pattern(rf"\b(?!up\b|growth by){any_of('rose')}{_FILLER}")
_NEGATIVE = saying("fell", "loss")


class Signed(NamedTuple):
    """A number's written sign, and its place in a folded text."""

    sign: str
    lower: str
    start: int
    end: int

    def direction(self) -> str:
        """`-` after words such as `fell by`, `+` after `rose by`, else nothing."""
        lead = self.lower[max(self.start - 40, 0) : self.start]
        return "-" if _FELL.search(lead) else "+" if _ROSE.search(lead) else ""

    def may_be_negative(self) -> bool:
        """Whether the words around it speak of a loss, a cost or a fall."""
        return self.direction() != "+" and bool(_NEGATIVE.search(self.lower, max(self.start - 80, 0), self.end + 30))


def signs_agree(ours: Signed, theirs: Signed) -> bool:
    """A minus on one side needs a minus, brackets or a word such as `fell` on the other."""
    if ours.sign == theirs.sign:
        return bool(ours.sign) or {ours.direction(), theirs.direction()} != {"+", "-"}
    # Brackets mean a loss in accounts and an aside in prose.
    if "()" in (ours.sign, theirs.sign):
        return ours.sign != "+" or ours.may_be_negative()
    if ours.sign and theirs.sign:
        return False
    signed, bare = (ours, theirs) if ours.sign else (theirs, ours)
    return bare.direction() != "-" if signed.sign == "+" else bare.may_be_negative()
