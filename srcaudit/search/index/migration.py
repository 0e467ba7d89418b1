"""Answering from an index that was built under other matching rules: its stored text is filed under today's keys."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from srcaudit.document.parts import Part, with_data_read
from srcaudit.document.splitting import rejoin
from srcaudit.errors import SrcauditError
from srcaudit.readers.options import Notify
from srcaudit.runtime.parallel import batched, ordered_map
from srcaudit.search.index.batches import Batch, make_batch, stored_parts
from srcaudit.search.index.filing import BATCH_CHARACTERS
from srcaudit.search.index.manifest import Manifest, read_manifest
from srcaudit.search.index.temporary import for_one_run
from srcaudit.search.index.writer import SegmentWriter
from srcaudit.version import RULES

_WORTH_KEEPING = 200_000
"""Bytes of text from which filing takes long enough to keep its result in the index's folder."""

_COUNTER_DIGITS = 3
_OF_A_COLLECTION = {"text", "title", "metadata"}
_Document = tuple[int, list[Part]]


def _documents(folder: Path, manifest: Manifest) -> Iterator[_Document]:
    """Each document as it was read, with its file's number."""
    columns, first = manifest.columns(folder), 0
    columns["text"].verify()
    for number, file in enumerate(manifest.files):
        parts: list[Part] = []
        for passage in range(first, first + file.passages):
            start, end = columns["offsets"].read(passage, passage + 2).tolist()
            more = stored_parts(columns["text"].load(start, end).tobytes())
            # Two documents in a row may share an id, and then begin at the same place.
            if parts and (more[0].doc != parts[0].doc or more[0]._replace(text="") == parts[0]._replace(text="")):
                yield number, rejoin(parts)
                parts = []
            parts += more
        first += file.passages
        if parts:
            yield number, rejoin(parts)


def _with_id(parts: list[Part]) -> list[Part]:
    """Rules 1 left a row's numeric id out of its fields. Put it back, unless it may only count off texts."""
    doc, fields = parts[0].doc, {(part.path or "").partition(".")[0] for part in parts if part.key}
    counter = "text" in fields and (len(doc) <= _COUNTER_DIGITS or fields <= _OF_A_COLLECTION)
    return [Part(doc, "id", "id", doc), *parts] if doc.isdigit() and fields and not counter else parts


def _file(documents: list[_Document]) -> list[tuple[int, Batch]]:
    return [
        (n, make_batch(with_data_read(parts) for _, parts in group))
        for n, group in groupby(documents, key=lambda d: d[0])
    ]


def _refile(folder: Path, old: Manifest, target: Path, jobs: int | None) -> Manifest:
    """Write the columns of today's rules into `target`."""
    writer, files = SegmentWriter(target), [replace(file, passages=0, characters=0, digits=0) for file in old.files]
    documents = ((n, _with_id(parts) if old.rules == 1 else parts) for n, parts in _documents(folder, old))
    batches = batched(documents, lambda d: sum(len(p.text) + 20 for p in d[1]), BATCH_CHARACTERS)
    for done in ordered_map(_file, batches, jobs):
        for number, batch in done:
            writer.add(batch)
            file = files[number]
            passages, characters = file.passages + len(batch.lengths), file.characters + batch.characters
            files[number] = replace(file, passages=passages, characters=characters, digits=file.digits + batch.digits)
    return replace(old, rules=RULES, files=tuple(files), generation=str(target), sizes=writer.finish())


def _kept(folder: Path, name: str) -> Manifest | None:
    with suppress(SrcauditError):
        manifest = read_manifest(folder / name)
        manifest.columns(folder)
        return manifest
    return None


def _keep(folder: Path, old: Manifest, name: str, jobs: int | None) -> Manifest | None:
    """Refile beside the old columns, which stay as they are for the version that wrote them. None if it cannot."""
    work = folder / f"{name}.{os.urandom(4).hex()}"
    try:
        with suppress(OSError):
            work.mkdir()
            replace(_refile(folder, old, work, jobs), generation=name).publish(work)
            if not _kept(folder, name):
                shutil.rmtree(folder / name, ignore_errors=True)
                work.rename(folder / name)
    finally:
        shutil.rmtree(work, ignore_errors=True)
    return _kept(folder, name)


def migrated(folder: Path, manifest: Manifest, notify: Notify, jobs: int | None) -> Manifest:
    """The manifest by which to search the index in `folder` under today's rules. The corpus is not needed."""
    if manifest.rules == RULES:
        return manifest
    name = f"{manifest.generation}-rules-{RULES}"
    if kept := _kept(folder, name):
        return kept
    lead = f"{folder}: another version of srcaudit built this index, so the text that it holds is being indexed again"
    remedy = "Run `srcaudit index` on its corpus to bring it up to date."
    if manifest.sizes["text"] < _WORTH_KEEPING:
        notify(f"{lead} for this run. {remedy}")
    else:
        notify(f"{lead}. The result is kept in its folder for later runs.")
        if kept := _keep(folder, manifest, name, jobs):
            return kept
        notify(f"{folder}: cannot write there, so each run will repeat this work. Copy it to a folder that is yours.")
    return for_one_run(lambda target: _refile(folder, manifest, target, jobs))
