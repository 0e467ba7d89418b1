"""Turning a batch of documents into stored passages and their sorted postings."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple
from zlib import crc32

import numpy as np
import orjson
from numpy.typing import NDArray

from srcaudit.document.document import Document
from srcaudit.document.parts import Part
from srcaudit.document.scales import header_scales
from srcaudit.document.splitting import split_parts
from srcaudit.files.serial import dumps
from srcaudit.search.index.keys import MOST_LABELLED, label_keys, passage_words, value_keys
from srcaudit.search.ranking import count_digits


class Batch(NamedTuple):
    """Passages as stored, and a sorted pair (key, then passage number) for each key of each."""

    text: bytes
    lengths: list[int]
    pairs: NDArray[np.uint64]
    characters: int
    digits: int


def encode_passage(parts: list[Part], scales: tuple[Decimal, ...]) -> bytes:
    """A passage as one line of JSON. The document's id is given once."""
    return dumps([parts[0].doc, [int(scale) for scale in scales], [part[1:] for part in parts]])


def decode_passage(data: bytes) -> Document:
    """The reverse of `encode_passage`."""
    doc, scales, parts = orjson.loads(data)
    return Document([Part(doc, *part) for part in parts], tuple(map(Decimal, scales)))


def stored_parts(data: bytes) -> list[Part]:
    """The parts of a stored passage, without the cost of folding them."""
    doc, _, parts = orjson.loads(data)
    return [Part(doc, *part) for part in parts]


def make_batch(documents: Iterable[list[Part]]) -> Batch:
    """File each document's passages under all their keys."""
    stored: list[bytes] = []
    words: list[int] = []
    values: list[int] = []
    counts: list[tuple[int, int]] = []
    characters = digits = 0
    for parts in documents:
        groups = list(split_parts(parts))
        scales = (
            header_scales(" ".join(f"{part.key} {part.text}" for part in parts).lower()) if len(groups) > 1 else None
        )
        sorts: set[int] = set()
        for group in groups:
            passage = Document(group, scales)
            before = len(words), len(values)
            words += map(crc32, map(str.encode, passage_words(passage.lower)))
            values += value_keys(passage)
            if group is groups[0] and len(groups) <= MOST_LABELLED:
                labels, sorts = label_keys(Document(parts) if groups[1:] else passage)
                values += labels
            values += sorts
            counts.append((len(words) - before[0], len(values) - before[1]))
            stored.append(encode_passage(group, passage.scales))
            characters += len(passage.text)
            digits += count_digits(passage)
    keys = np.concatenate([np.array(words, np.uint64) >> np.uint64(1), np.array(values, np.uint64)])
    numbers = np.repeat(np.tile(np.arange(len(stored), dtype=np.uint64), 2), np.array(counts, np.int64).T.ravel())
    pairs = np.sort(keys << np.uint64(32) | numbers)
    distinct = pairs[np.concatenate([[True], pairs[1:] != pairs[:-1]])] if len(pairs) else pairs
    return Batch(b"".join(stored), list(map(len, stored)), distinct, characters, digits)


def split_pairs(pairs: NDArray[np.uint64]) -> tuple[NDArray[np.uint32], NDArray[np.uint64], NDArray[np.uint32]]:
    """Sorted pairs as their distinct keys, where each key's postings start, and the postings."""
    keys = (pairs >> np.uint64(32)).astype(np.uint32)
    starts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]])) if len(keys) else np.zeros(0, np.int64)
    return keys[starts], starts.astype(np.uint64), pairs.astype(np.uint32)
