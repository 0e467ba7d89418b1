"""An index for one run."""

import tempfile
import weakref
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from srcaudit.files.writing import add_draft, naming_full_disk, remove_draft
from srcaudit.readers.options import Notify
from srcaudit.search.files import CorpusFile
from srcaudit.search.index.filing import file_batches
from srcaudit.search.index.manifest import IndexedFile, Manifest
from srcaudit.search.index.writer import SegmentWriter


def for_one_run(write: Callable[[Path], Manifest]) -> Manifest:
    """What `write` puts into a new temporary folder, which is removed with the last use of the manifest."""
    folder = add_draft(Path(tempfile.mkdtemp(prefix="srcaudit-")))
    try:
        with naming_full_disk(folder):
            manifest = write(folder)
    except BaseException:
        remove_draft(folder)
        raise
    weakref.finalize(manifest, remove_draft, folder)
    return manifest


def of_files(files: list[CorpusFile], notify: Notify, jobs: int | None, target: Path) -> Manifest:
    """Index a large corpus that has no index. Only its totals are recorded, since nobody will update it."""
    writer, characters, digits = SegmentWriter(target), 0, 0
    for _, _, batch in file_batches(enumerate(files), lambda _: notify, jobs):
        writer.add(batch)
        characters, digits = characters + batch.characters, digits + batch.digits
    whole = IndexedFile(name="", hash="", characters=characters, digits=digits)
    return Manifest(roots=(), files=(whole,), generation=str(target), sizes=writer.finish())


def excluding(folder: Path, manifest: Manifest, names: Collection[str], target: Path) -> Manifest:
    """Copy an index less some files. Hiding their passages would not do, since they count in how rare a word is."""
    writer, first = SegmentWriter(target, manifest.columns(folder)), 0
    for file in manifest.files:
        if file.name not in names:
            writer.keep(first, file.passages)
        first += file.passages
    files = tuple(file for file in manifest.files if file.name not in names)
    return replace(manifest, files=files, generation=str(target), sizes=writer.finish())
