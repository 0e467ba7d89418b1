"""Choosing how to search what `--corpus` names: in memory, or through an index."""

import copy
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from srcaudit.display import count
from srcaudit.document.parts import Part, document_parts
from srcaudit.document.splitting import rejoin
from srcaudit.errors import SrcauditError
from srcaudit.files.guard import identity, note_read
from srcaudit.readers.corpus.unread import UNSEARCHED, unread_note
from srcaudit.readers.options import Notify
from srcaudit.search.files import (
    MANIFEST,
    CorpusFile,
    Paths,
    as_paths,
    corpus_files,
    corpus_hash,
    file_hash,
    is_index,
    weight,
)
from srcaudit.search.memory import SMALL, MemorySource
from srcaudit.search.source import Source

if TYPE_CHECKING:
    from srcaudit.search.index.manifest import Manifest

_SMALL_FILES = 2_000_000
_SMALL_INDEX = SMALL
"""An index of no more text is read whole, as its corpus would be, so that both give the same verdicts."""


@dataclass(frozen=True, eq=False)
class Handle:
    """A corpus in a form that can be sent to another process."""

    searchable: "_Loaded | _Stored"
    unread_note: str | None
    """What to say beside an alarm, where a part of the corpus could not be read."""

    def open(self) -> Source | None:
        """The source, or None if the corpus holds no text."""
        return self.searchable.open()


@dataclass(frozen=True)
class _Loaded:
    parts: list[Part]

    def open(self) -> Source | None:
        if not any(part.text.strip() for part in self.parts):
            return None
        return MemorySource.of_parts(self.parts)


@dataclass(frozen=True)
class _Stored:
    folder: Path
    manifest: "Manifest"

    def open(self) -> Source | None:
        from srcaudit.search.postings import IndexedSource

        segment = self.manifest.segment(self.folder)
        if not segment.characters:
            return None
        source = IndexedSource(segment)
        if segment.characters > _SMALL_INDEX:
            return source
        return MemorySource.of_parts(rejoin(source.everything(_SMALL_INDEX) or []))


def _staleness(folder: Path, manifest: "Manifest") -> str | None:
    from srcaudit.search.index.build import changes_since

    changes = changes_since(folder, manifest)
    # An index that was moved away from its corpus holds all that it needs.
    if not any(changes.values()) or (len(changes["removed"]) == len(manifest.files) and not changes["added"]):
        return None
    listed = "; ".join(
        f"{count(len(names), 'file')} {how} ({', '.join(names[:3])}{', …' * (len(names) > 3)})"
        for how, names in changes.items()
        if names
    )
    return f"{folder}: the index is stale: {listed}. Results are for the corpus as it was; run `srcaudit index` again."


class Corpus:
    """A corpus whose files are read once, however many batches are held against it."""

    def __init__(self, paths: Paths, notify: Notify, jobs: int | None, encoding: str | None = None) -> None:
        roots, self._listener, self._jobs = as_paths(paths), notify, jobs
        self._roots = roots
        self._files: list[CorpusFile] = []
        self._notices: list[str] = []
        self._handle: Handle | None = None
        self._index: _Stored | None = None
        self._excluded: list[str] = []
        if indexes := [root for root in roots if is_index(root)]:
            if len(roots) > 1:
                raise SrcauditError("an index cannot be combined with other paths", indexes[0], "Index them together.")
            self._open_index(Path(roots[0]))
            return
        self._open(corpus_files(roots, self._notify, encoding=encoding))

    def _open(self, files: list[CorpusFile]) -> None:
        self._files, self._handle = files, None
        self._hashes = {file.name: file_hash(file.path) for file in files}
        self.hash = corpus_hash((file.name, self._hashes[file.name]) for file in files)
        piped = not all(file.path.is_file() for file in self._files)
        if piped or sum(file.path.stat().st_size for file in self._files) <= _SMALL_FILES:
            self._load(", ".join(self._roots), whatever_its_size=piped)

    def without(self, inputs: Collection[str | int], notify: Notify, *, copies: bool) -> "Corpus":
        """The corpus less the files that hold the outputs, which would vouch for themselves. This one stays as it is.

        A file that was itself named as the corpus is meant as source. With `copies`, equal files go too.
        """
        named = set(map(identity, self._roots))
        unnamed = [file for file in inputs if identity(file) not in named]
        if not (own := self._holding(unnamed, copies) if unnamed else []):
            return self
        if not all(file.path.is_file() for file in self._files):
            raise SrcauditError("the corpus holds the file that is being checked", own[0], "Move it elsewhere.")
        for name in own:
            notify(f"{name}: left out of the corpus, since it holds what is being checked.")
        rest = copy.copy(self)
        rest._listener, rest._notices = notify, list(self._notices)
        if self._index:
            rest._handle, rest._excluded = None, [*self._excluded, *own]
            files = [file for file in self._index.manifest.files if file.name not in rest._excluded]
            rest.hash = corpus_hash((file.name, file.hash) for file in files)
        else:
            rest._open([file for file in self._files if file.name not in own])
        return rest

    def _holding(self, inputs: list[str | int], copies: bool) -> list[str]:
        """The names of the files that are among the inputs."""
        if self._index:
            listed = (file for file in self._index.manifest.files if file.name not in self._excluded)
            files = [(file.name, self._index.folder / file.path, file.size, file.hash) for file in listed]
        else:
            files = [
                (f.name, f.path, f.path.stat().st_size, self._hashes[f.name]) for f in self._files if f.path.is_file()
            ]
        same, sizes = set(map(identity, inputs)), {size for _, _, size, _ in files}
        paths = [Path(file) for file in inputs if copies and isinstance(file, str)]
        hashes = {file_hash(path) for path in paths if path.stat().st_size in sizes}
        return [name for name, path, _, digest in files if digest in hashes or identity(path) in same]

    def _notify(self, notice: str) -> None:
        self._notices.append(notice)
        self._listener(notice)

    def _handle_of(self, searchable: _Loaded | _Stored) -> Handle:
        return Handle(searchable, unread_note(self._notices))

    def _load(self, where: str, *, whatever_its_size: bool) -> None:
        """Hold the corpus in memory, unless it turns out too large. A pipe cannot be read a second time."""
        notices: list[str] = []
        documents, size = [], 0
        for document in (document for file in self._files for document in file.documents(notices.append)):
            documents.append(document)
            if (size := size + weight(document.content)) > SMALL and not whatever_its_size:
                return
        for notice in notices:
            self._notify(notice)
        if not documents:
            first = f" ({notices[0].partition(f'. {UNSEARCHED}')[0]})" if notices else ""
            raise SrcauditError(f"no document could be read{first}", where, "Check the path and the notes above.")
        parts = [part for d in documents for part in document_parts(d.id, d.content, d.place)]
        self._handle = self._handle_of(_Loaded(parts))

    def _open_index(self, folder: Path) -> None:
        from srcaudit.search.index.manifest import read_manifest
        from srcaudit.search.index.migration import migrated

        manifest = migrated(folder, read_manifest(folder), self._notify, self._jobs)
        manifest.columns(folder)
        for file in (folder / MANIFEST, *(folder / manifest.generation).iterdir()):
            note_read(file)
        for notice in (_staleness(folder, manifest), *manifest.all_notices):
            if notice:
                self._notify(notice)
        self._index = _Stored(folder.resolve(), manifest)
        self._handle, self.hash = self._handle_of(self._index), manifest.corpus

    @property
    def ready(self) -> bool:
        """Whether it can be searched without a pass over its files."""
        return self._handle is not None

    @property
    def handle(self) -> Handle:
        """The corpus, ready to be searched."""
        if not self._handle:
            from srcaudit.search.index.temporary import excluding, for_one_run, of_files

            if index := self._index:
                manifest = for_one_run(partial(excluding, index.folder, index.manifest, self._excluded))
            else:
                manifest = for_one_run(partial(of_files, self._files, self._notify, self._jobs))
            self._handle = self._handle_of(_Stored(Path(manifest.generation), manifest))
        return self._handle
