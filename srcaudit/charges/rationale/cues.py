"""The words in which judges accuse and praise. A language is one file in `lang/`."""

import functools
import re
from typing import Any, NamedTuple

from srcaudit.lang.meanings import language_codes, read_file
from srcaudit.text.fold import lowered_han
from srcaudit.text.words import STOP_WORDS, letter_words, stem

QUOTED, SOURCE, OUTPUT = "\x01", "\x02", "\x03"
"""Masks for each character of a quotation, of a name for the source, and of a name for the output."""

_NAME = re.compile(r"\{([a-z]+)\}")
_WORD_START, _WORD_END = r"(?<![\w\x02\x03])(?! )", r"(?![a-z\x02\x03])"
_SAMPLE = 2000
_SURELY_ENGLISH = 0.1
"""A text with this share of English markers is read without loading the other languages."""


class Cue(NamedTuple):
    """Where some words of one sort stand."""

    start: int
    end: int
    sort: str


class Cues:
    """One language's cues. Each sort is one pattern, compiled when first used."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._compiled: dict[str, re.Pattern[str]] = {}
        words = {name: frozenset(lowered_han(text).split()) for name, text in data["words"].items()}
        self.markers = frozenset(data["markers"].split())
        self.unspaced: bool = data.get("unspaced", False)
        # Folded text has no accents, and ASCII classes are far quicker to test.
        self._start = "" if self.unspaced else f"(?a){_WORD_START}"
        self._together: dict[tuple[str, ...], re.Pattern[str]] = {}
        self.classes = {
            stem(noun): kinds.split() for kinds, nouns in data.get("classes", {}).items() for noun in nouns.split()
        }
        self._roles = frozenset(map(stem, words.get("roles", ())))
        self._things = frozenset(map(stem, words.get("things", ()))) | self._roles | self.classes.keys()
        self._generic = frozenset(map(stem, words["generic"]))
        self._endings = tuple(words.get("generic_endings", ()))
        self.counts: dict[str, int] = data.get("counts", {})

    def _source(self, sort: str) -> str:
        """A sort's pattern, from the start of a word on."""
        # The names of the source and the output are masked before other cues are sought, which keeps those short.
        names = {**self._data.get("names", {}), "source": f"{SOURCE}+", "output": f"{OUTPUT}+"}
        pattern = _NAME.sub(lambda name: f"(?:{names[name[1]]})", "|".join(self._data["cues"].get(sort, [])) or "(?!)")
        return lowered_han(pattern) if self.unspaced else f"(?:{pattern}){_WORD_END}"

    def pattern(self, sort: str) -> re.Pattern[str]:
        """What matches a sort of cue in a folded text."""
        if sort not in self._compiled:
            self._compiled[sort] = re.compile(self._start + self._source(sort))
        return self._compiled[sort]

    def scan(self, sorts: tuple[str, ...], lower: str) -> list[Cue]:
        """The cues of several sorts in one pass, in the order of their starts. Only those of one sort never overlap."""
        if sorts not in self._together:
            # At the start of each word, every sort looks ahead in a group of its own. At least one must find a cue.
            looks = "".join(f"(?:(?=(?P<{sort}>{self._source(sort)}))|)" for sort in sorts)
            any_found = "".join(f"(?({sort})|" for sort in sorts) + "(?!)" + ")" * len(sorts)
            self._together[sorts] = re.compile(self._start + looks + any_found)
        found, ends = [], dict.fromkeys(sorts, 0)
        for match in self._together[sorts].finditer(lower):
            start = match.start()
            for sort, words in zip(sorts, match.group(*sorts), strict=True):
                if words and start >= ends[sort]:
                    ends[sort] = start + len(words)
                    found.append(Cue(start, ends[sort], sort))
        return found

    def mask(self, sort: str, lower: str, filler: str = " ") -> str:
        """A folded text of the same length, with a sort of cue overwritten."""
        return self.pattern(sort).sub(lambda match: filler * len(match[0]), lower)

    def is_thing(self, word: str) -> bool:
        """Whether a word names a sort of thing, as `address` does, rather than talk such as `details`."""
        # `filed` and `functionality` have the stems of `file` and `function`.
        return stem(word) in self._things and not word.endswith(("ed", "ality"))

    def is_role(self, word: str) -> bool:
        """Whether a word says what a value is for, as `deadline` does."""
        return stem(word) in self._roles

    def claims(self, words: list[str]) -> list[str]:
        """The words that claim something."""
        said = (word for word in words if not (word in STOP_WORDS or word in self.counts))
        return [w for w in said if not (w.endswith(self._endings) or stem(w) in self._generic or self.is_thing(w))]


@functools.cache
def language(code: str) -> Cues:
    """The cues in one file."""
    return Cues(read_file(code))


def cues_for(lower: str) -> Cues:
    """The cues of the language that a rationale is most likely in; English when nothing tells."""
    words = letter_words(lower[:_SAMPLE])

    def markers(cues: Cues) -> int:
        return sum(map(cues.markers.__contains__, words))

    english = language("en")
    if markers(english) >= _SURELY_ENGLISH * len(words) + 1 or not words:
        return english
    return max(map(language, language_codes()), key=markers)
