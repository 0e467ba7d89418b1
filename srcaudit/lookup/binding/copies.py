"""Near copies: the only thing that refutes a charge against prose."""

from collections.abc import Iterator
from itertools import islice

from srcaudit.lookup.binding.senses import small_word_conflict
from srcaudit.lookup.binding.sentences import MEANING, Sentence, Word, same_value
from srcaudit.lookup.binding.side import Side
from srcaudit.lookup.binding.source_sentences import sentence_at, sentences_with
from srcaudit.lookup.binding.vocabulary import vocabulary
from srcaudit.sources.document.passage import Hit
from srcaudit.sources.query import Source
from srcaudit.text.words import search_stem

_FEWEST_WORDS = 3
_LONGEST_GAP = 8
_MOST_PASSAGES = 4


def _same(ours: Word, theirs: Word) -> bool:
    if ours.item and theirs.item and ours.sort == "value":
        return ours.item.value == theirs.item.value or (ours.text in theirs.text and same_value(ours, theirs))
    return ours.root == theirs.root


def _may_skip(skipped: list[Word], previous: Word, following: Word) -> bool:
    """What is left out must not hand the rest of the sentence to another subject."""
    if sum(word.sort in MEANING for word in skipped) > _LONGEST_GAP:
        return False
    if any(word.sort in ("negation", "turn") or word.text in vocabulary().hedges for word in skipped):
        return False
    broken = any(word.sort == "break" for word in skipped)
    anchors = [word for word in skipped if word.sort in ("name", "code", "value")]
    if previous.sort == following.sort == "name":
        return not broken
    return not anchors or not (broken or following.sort == anchors[-1].sort != "name")


def _aligned(ours: Sentence, wanted: list[int], theirs: Sentence) -> Iterator[list[int]]:
    """The places of the wanted words, in their order, from each place of the first."""
    words = theirs.words
    for start, word in enumerate(words):
        if not _same(ours.words[wanted[0]], word):
            continue
        places = [start]
        for at in wanted[1:]:
            found = next((n for n in range(places[-1] + 1, len(words)) if _same(ours.words[at], words[n])), None)
            if found is None or not _may_skip(words[places[-1] + 1 : found], words[places[-1]], words[found]):
                break
            places.append(found)
        else:
            yield places


def _agree(ours: Sentence, wanted: list[int], theirs: Sentence, places: list[int]) -> bool:
    """Whether each word has the same role, and the same small words around it, on both sides."""
    prepositions = vocabulary().prepositions
    for one, other in zip(wanted, places, strict=True):
        if small_word_conflict(Side(ours, one, ours.zone(one)), Side(theirs, other, theirs.zone(other))):
            return False
        before = ours.words[one - 1].text if one > wanted[0] else "", theirs.words[other - 1].text if other else ""
        if (
            before[0] != before[1]
            and {"before", "after", "over", "under", "above", "below", "with", "without"} & {*before}
            and before[0]
            and (prepositions | {"before", "after", "above", "below", "without"}).issuperset(before)
        ):
            return False
    return True


def near_copy(sentence: Sentence, within: range, source: Source) -> Hit | None:
    """Where the source has the words of a stretch, in their order and roles. Only small words may differ."""
    wanted = [at for at in within if sentence.words[at].sort in MEANING]
    if len(wanted) < _FEWEST_WORDS:
        return None
    plain = [sentence.words[at].text for at in wanted if not sentence.words[at].item]
    needles = [search_stem(word).strip() for word in plain] or [sentence.words[wanted[0]].text]
    for passage in islice(source.passages_with(set(plain)), _MOST_PASSAGES):
        if not all(map(passage.lower.__contains__, needles)):
            continue
        for span in sentences_with(passage, max(needles, key=len)):
            if all(passage.lower.find(needle, *span) >= 0 for needle in needles):
                theirs = sentence_at(passage, span)
                for places in _aligned(sentence, wanted, theirs):
                    if _agree(sentence, wanted, theirs, places):
                        return Hit(passage, theirs.words[places[0]].start, theirs.words[places[-1]].end, "normalized")
    return None
