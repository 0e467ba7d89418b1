"""Finding a URL that one side percent-encodes, or that runs into text without spaces."""

from collections.abc import Iterator

from srcaudit.document.document import Document, Hit
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import is_unspaced, occurrences
from srcaudit.values.identifiers import decoded

_REST = pattern(r"[^\s<>\"`*|\[\]“”\x1e\u3000-\u303f，；]{0,2000}")
_ENDED = pattern(r"/?(?:[?#)]|[.,;:!'’]*\)?[.,;:!]*$)")
_PARTICLE = pattern(r"[\u3040-\u309f]|에|을|를|은|는|입니다|으?로")


def find_encoded_url(passage: Document, needle: str) -> Iterator[Hit]:
    """The places of a decoded URL without its scheme. The caller checks what stands before each."""
    lower, host = passage.lower, needle.partition("/")[0]
    for at in occurrences(lower, f"{host}/", 1):
        rest = _REST.match(lower, at)
        written = rest[0] if rest else ""
        theirs = decoded(written)
        if theirs.startswith(needle) and _ENDED.match(theirs, len(needle)):
            tail = theirs[len(needle) :]
            yield Hit(passage, at, at + len(written.removesuffix(tail)), "normalized")
        # The output's own prose may follow with no space: `example.org/docs/を参照`.
        elif needle.startswith(whole := theirs.rstrip(".,;:!)/")):
            prose = needle[len(whole) :].removeprefix("/")
            if prose and (_PARTICLE.match(prose) or (is_unspaced(prose[0]) and written.rstrip(".,;:!)")[-1] == "/")):
                yield Hit(passage, at, at + len(written.rstrip(".,;:!)")), "normalized")
