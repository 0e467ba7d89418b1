"""Names that a source lacks in every spelling."""

from itertools import islice

from srcaudit.lookup.result import Lookup
from srcaudit.sources.query import Source
from srcaudit.text.fold import lowered
from srcaudit.text.words import letter_words

_MOST_PASSAGES = 4


def is_unknown_name(lookup: Lookup, source: Source, question: str) -> bool:
    """Whether a full name has no word, no beginning of one, and not its initials in the source or the question."""
    if lookup.item.kind != "name" or lookup.status != "unchecked" or lookup.note:
        return False
    words = [word for word in letter_words(lowered(lookup.query.written)) if len(word) > 2]
    # Words that the output also writes in lower case are a title, and not a name.
    if len(words) < 2 or any(word in lookup.query.folded.text or word in question.lower() for word in words):
        return False
    initials, beginnings = "".join(word[0] for word in words).upper(), [w[: max(len(w) - 3, 4)] for w in words]
    passages = islice(source.passages_with({*words, initials.lower()}), _MOST_PASSAGES)
    return not any(initials in p.text or any(map(p.lower.__contains__, beginnings)) for p in passages)
