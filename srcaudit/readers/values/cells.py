"""Single values as people type them and spreadsheets save them.

A flag may be `yes`, `no`, `TRUE`, `pass`, `fail` or `np.True_`. A score may be `0,75`, `4/5` (read as 4), `80%` (0.8)
or `np.float64(0.5)`. What is ambiguous, such as a score of `1,250`, is an error. Ids keep their leading zeros. A cell
may hold JSON, or a list or object as Python or NumPy prints it. A judge's object that cannot be parsed makes its record
`unjudged`.
"""

import math
import re
from typing import Any

from srcaudit.display import shorten

_TRUE = frozenset("true t yes y 1 1.0 1,0 ja oui sí si wahr vrai verdadero vero ✓ ✔".split())
_FALSE = frozenset("false f no n 0 0.0 0,0 nein non falsch faux falso".split())
_BAD_LABELS = frozenset(
    "fail failed flag flagged hallucinated hallucination unfaithful ungrounded unsupported incorrect "
    "contradicted inconsistent not_supported not_grounded".split()
)
_GOOD_LABELS = frozenset(
    "pass passed ok clean grounded factual faithful supported correct consistent not_hallucinated "
    "no_hallucination not_flagged".split()
)
_BLANK = frozenset(("", "-", "--", "–", "—", "nan", "null", "none", "n/a", "na", "#n/a", "<na>", "not_parsable"))
_FAILED_FORMULA = re.compile(r"#(?:N/A|NV|(?:REF|VALUE|NUM|NULL|DIV/0|SPILL|CALC|BEZUG|WERT)!|NAME\?)")
_SCORE = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?)\s*(?:(%)|(?:/|out of|of)\s*\d+(?:[.,]\d+)?)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def describe(value: Any) -> str:
    """A value as an error message names it."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    return "null" if value is None else f"'{shorten(value, 40)}'" if isinstance(value, str) else shorten(str(value), 40)


def is_blank(value: Any) -> bool:
    """Whether a flag, score or structured cell holds nothing."""
    if isinstance(value, str):
        return len(value) < 64 and value.strip().lower() in _BLANK
    return value is None or (isinstance(value, float) and math.isnan(value))


def is_spreadsheet_error(value: Any) -> bool:
    """Whether a cell holds what a failed formula leaves, such as `#N/A`."""
    return isinstance(value, str) and _FAILED_FORMULA.fullmatch(value) is not None


def _word(value: Any) -> str:
    return (
        re.sub(r"(?<=\w)[-\s]+", "_", str(value).strip().lower()[:40]) if isinstance(value, str | int | float) else ""
    )


def read_label(value: Any) -> bool | None:
    """Whether a word that carries its own polarity is a flag. None for any other value, `yes` and `1` included."""
    word = _word(value)
    return True if word in _BAD_LABELS else False if word in _GOOD_LABELS else None


def read_flag(value: Any, *, true_is_bad: bool = True) -> bool | None:
    """Whether the value is a flag. Words such as `fail` and `grounded` carry their own polarity."""
    if is_blank(value):
        return None
    word = _word(value)
    if word in _TRUE or word in _FALSE:
        return (word in _TRUE) == true_is_bad
    if (flagged := read_label(value)) is not None:
        return flagged
    raise ValueError(f"must be true or false (yes, no, pass and fail will do), but is {describe(value)}")


def read_score(value: Any) -> float | None:
    """A number. `4/5` is 4, `0,75` is 0.75 and `80%` is 0.8."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value if abs(value) < 1e300 else None
    if is_blank(value):
        return None
    text = value.strip().lstrip("'").lower().replace("\u2212", "-") if isinstance(value, str) else ""
    found = _SCORE.fullmatch(text) if len(text) < 64 else None
    if not found:
        raise ValueError(f"must be a number, but is {describe(value)}")
    if _THOUSANDS.fullmatch(found[1]):
        raise ValueError(f"is {describe(value)}, where the comma may mark decimals or thousands")
    number = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
    return read_score(int(number) if found[1].lstrip("+-").isdigit() and not found[2] else number)
