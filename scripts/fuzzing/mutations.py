"""Damaging text, bytes and JSON values at random."""

from random import Random
from typing import Any

PIECES = [
    *"0 7 12 1,250 4.5 98.000 2024 1e9 $ € % million km °C 9:30 March Q3 two half INV-1042 v4.12.3 a_b.py".split(),
    *"x@y.example https://a.example/b § 14(b) 2024-03-07 [1] [doc:2] not and but is missing invented".split(),
    *"31e98 <think> </think> ``` ** &amp;".split(),
    *"-–/\\()[]{}<>,.:;|=+#*_`'\"“”「」…", *" \n\t\r", "\n\n", "\n- ", "\\-", "{,}", "\\frac{1}{0}",
    *"\u200b\ufeff\u202e\xa0\x00\x1b\x85", "\x1b[31m", "e\u0301", *"ßİﬁ½⁶٣７亿年😀", "ＲＸ－７２",
]  # fmt: skip
_ODD_VALUES: list[Any] = [None, True, 0, -1, 1.5, 10**30, "", "x", "[", "{}", [], [[]], [None], {}, {"type": None}]


def mutate_text(rng: Random, text: str, longest_run: int) -> str:
    """The text after a few cuts, insertions and repeats. Long repeats are what makes a pattern stall."""
    for _ in range(rng.randint(0, 5)):
        start = rng.randint(0, len(text))
        end = min(start + rng.randint(0, 12), len(text))
        piece, draw = "".join(rng.choices(PIECES, k=rng.randint(1, 3))), rng.random()
        if draw < 0.6:
            text = text[:start] + piece + text[start:]
        elif draw < 0.8:
            text = text[:start] + text[end:]
        elif draw < 0.96:
            text = text[:start] + piece + text[end:]
        else:
            unit = rng.choice([piece, text[start:end] or piece])
            text = text[:start] + unit * (rng.randint(2, longest_run) // len(unit)) + text[end:]
    return text


def mutate_bytes(rng: Random, data: bytes) -> bytes:
    """The bytes cut short, or with a few changed."""
    if rng.random() < 0.3:
        return data[: rng.randint(0, len(data))]
    changed = bytearray(data)
    for _ in range(rng.randint(1, 4) if data else 0):
        changed[rng.randrange(len(changed))] = rng.randrange(256)
    return bytes(changed)


def mutate_value(rng: Random, value: Any, longest_run: int) -> Any:
    """A copy of a JSON value with one node changed, dropped or doubled."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.08:
        if isinstance(value, str) and rng.random() < 0.6:
            return mutate_text(rng, value, longest_run)
        return rng.choice([*_ODD_VALUES, [value], {"content": value}])
    copy: Any = value.copy()
    key, draw = rng.choice(list(value) if isinstance(value, dict) else range(len(value))), rng.random()
    if draw < 0.08:
        del copy[key]
    elif draw < 0.12 and isinstance(copy, list):
        copy.insert(rng.randint(0, len(copy)), copy[key])
    else:
        copy[key] = mutate_value(rng, value[key], longest_run)
    return copy
