"""The words in which judges accuse and praise. A language is one file in `languages/`."""

import functools
import re
from pathlib import Path
from typing import Any

from srcaudit.model.toml import read_toml
from srcaudit.text.words import letter_words, stem

_NAME = re.compile(r"\{([a-z]+)\}")


class Cues:
    """One language's cues. Patterns are compiled when first used."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._compiled: dict[str, list[re.Pattern[str]]] = {}
        words = {name: frozenset(text.split()) for name, text in data["words"].items()}
        self.markers = frozenset(data["markers"].split())
        self._things = frozenset(map(stem, words.get("things", ())))
        self._generic = frozenset(map(stem, words["generic"])) | self._things | {"ids"}
        self._endings = tuple(words.get("generic_endings", ()))
        self.decisive = words.get("decisive", frozenset())
        self.hedges = words.get("hedges", frozenset())
        self.classes = {
            stem(noun): kinds.split() for kinds, nouns in data.get("classes", {}).items() for noun in nouns.split()
        }
        self.counts: dict[str, int] = data.get("counts", {})

    def _patterns(self, cue: str) -> list[re.Pattern[str]]:
        if cue not in self._compiled:
            names, edged = (
                self._data["names"],
                "{}" if self._data.get("unspaced") else r"(?:(?<![a-z])|(?=n't))(?:{})(?![a-z])",
            )
            patterns = (_NAME.sub(lambda name: f"(?:{names[name[1]]})", p) for p in self._data["cues"].get(cue, ()))
            self._compiled[cue] = [re.compile(edged.format(pattern)) for pattern in patterns]
        return self._compiled[cue]

    def spans(self, cue: str, lower: str) -> list[tuple[int, int]]:
        """Where a sort of cue stands in a folded text, in order and possibly overlapping."""
        return sorted(match.span() for pattern in self._patterns(cue) for match in pattern.finditer(lower))

    def opens(self, cue: str, lower: str) -> bool:
        """Whether a folded text begins with a sort of cue."""
        return any(pattern.match(lower) for pattern in self._patterns(cue))

    def names_a_thing(self, words: list[str], *, plural: bool = False) -> bool:
        """Whether some word names a sort of thing, as `the address` does, rather than talk such as `details`."""
        return any(
            (stem(word) in self._things or word == "ids") and (word.endswith("s") or not plural) for word in words
        )

    def is_generic(self, word: str) -> bool:
        """Whether a word claims nothing."""
        return stem(word) in self._generic or word.endswith(self._endings)


@functools.cache
def _languages() -> list[Cues]:
    files = sorted(
        Path(__file__).with_name("languages").glob("*.toml"), key=lambda path: (path.stem != "en", path.stem)
    )
    return [Cues(read_toml(path)) for path in files]


def cues_for(lower: str) -> Cues:
    """The cues of the language that a rationale is most likely in; English when nothing tells."""
    words = letter_words(lower[:2000])
    return max(_languages(), key=lambda cues: sum(word in cues.markers for word in words))
