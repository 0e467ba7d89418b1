"""Filing the documents of a corpus, on all cores."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from srcaudit.document.parts import document_parts
from srcaudit.readers.options import Notify
from srcaudit.runtime.parallel import batched, ordered_map
from srcaudit.search.files import CorpusFile, weight
from srcaudit.search.index.batches import Batch, make_batch

BATCH_CHARACTERS = 1_000_000
_Entry = tuple[int, str, Any, str | None]


def _file(entries: list[_Entry]) -> list[tuple[int, int, Batch]]:
    groups = [(file, list(group)) for file, group in groupby(entries, key=lambda entry: entry[0])]
    return [(file, len(group), make_batch(document_parts(*e[1:]) for e in group)) for file, group in groups]


def file_batches(
    files: Iterable[tuple[int, CorpusFile]], notify: Callable[[int], Notify], jobs: int | None
) -> Iterator[tuple[int, int, Batch]]:
    """One streaming pass over numbered files: each batch with its file's number and its count of documents."""
    entries = ((number, d.id, d.content, d.place) for number, file in files for d in file.documents(notify(number)))
    for done in ordered_map(_file, batched(entries, lambda entry: weight(entry[2]) + 50, BATCH_CHARACTERS), jobs):
        yield from done
