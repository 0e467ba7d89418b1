"""Reading the manual's console examples, and holding what a command printed against what they show."""

import re
from collections.abc import Iterator


def commands(block: str) -> Iterator[tuple[str, str]]:
    """Each command of a `console` block, with the output that the block shows for it."""
    yield from re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", ""), re.MULTILINE)


def first_missing(shown: str, printed: str) -> str | None:
    """The first piece of `shown` that was not printed in its turn. `...` stands for any text; spacing is ignored."""
    printed, at = " ".join(printed.split()), 0
    for piece in (" ".join(piece.split()) for piece in shown.split("...")):
        if (found := printed.find(piece, at)) < 0:
            return piece
        at = found + len(piece)
    return None
