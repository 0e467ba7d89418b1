"""The label of a cell: the words of its key or its column's title."""

from itertools import filterfalse
from typing import NamedTuple

from srcaudit.lang.meanings import read_file, words
from srcaudit.runtime.memo import memo
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import lowered
from srcaudit.text.words import RUN, STOP_WORDS, root, tokens
from srcaudit.values.number_words import ORDINALS
from srcaudit.values.units import CURRENCIES, SECONDS, UNITS

_CAMEL = pattern(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNIT_LETTER = pattern(r"\w(?:_| \()([sg])\)?$")
_SPELLED_OUT: dict[str, str] = read_file("en")["spelled_out"] | {word: str(n) for word, n in ORDINALS.items()}
_FILLER = words("key_filler")


class Label(NamedTuple):
    """The roots of a key's words."""

    words: frozenset[str]
    required: frozenset[str]
    """Those that a sentence must have in order to mean this label. A unit is left out, unless it is all there is."""
    unit: str | None
    """The unit of the bare figures under it."""


@memo
def spoken(key: str) -> str:
    """A key as words: `on time percent` for `on_time_percent`."""
    return _CAMEL.sub(" ", key).replace("_", " ").strip()


@memo
def label_word(token: str) -> str:
    """The root by which a token is held against labels and names. `second` and `2nd` are `2`."""
    if token[0].isdigit():
        return token[:-2] if token.endswith(("st", "nd", "rd", "th")) else token
    return root(_SPELLED_OUT.get(token, token))


def content(lower: str) -> list[str]:
    """Those roots of a text's content words and numbers."""
    return list(map(label_word, filterfalse(STOP_WORDS.__contains__, tokens(lower))))


def _unit(key: str, said: list[str]) -> str | None:
    """A period may stand anywhere before `per`, as in `days_late`."""
    if "percent" in map(label_word, said):
        return "%"
    before = said[: said.index("per")] if "per" in said else said
    if before is said and said and (last := UNITS.get(said[-1])):
        return last
    if letter := _UNIT_LETTER.search(key):
        return letter[1]
    found = (UNITS.get(word) for word in before if len(word) > 2)
    return next((unit for unit in found if unit in SECONDS or unit in CURRENCIES or unit == "B"), None)


@memo
def label_of(key: str) -> Label:
    """A key in any case style, or a column's title: `on_time_percent`, `high52w`, `Weight (kg)`."""
    runs = RUN.findall(lowered(spoken(key)).replace("%", " percent "))
    written = [word for word in runs if word not in STOP_WORDS]
    said = [word for word in written if word not in _FILLER and (len(word) > 1 or not word.isascii() or word.isdigit())]
    unit = _unit(key, [word for word in runs if word in said or word == "per"])
    if unit == "%":
        required = [word for word in said if label_word(word) != "percent"]
    else:
        required = said[:-1] if said and said[-1] in UNITS else said
    # `total` and `amount` are labels where they stand alone, but `value` only points back to its row.
    required = required or said or [word for word in written if word not in ("value", "val")]
    return Label(frozenset(map(label_word, written)), frozenset(map(label_word, required)), unit)
