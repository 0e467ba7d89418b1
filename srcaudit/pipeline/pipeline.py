"""A configuration and an open corpus, through which records run."""

import copy
import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from srcaudit.config import Config, load_config
from srcaudit.errors import SrcauditError
from srcaudit.files.writing import PathLike
from srcaudit.model.records import Document, Judged, Record
from srcaudit.model.report_sources import SOURCE_LIMIT, Kept
from srcaudit.model.results import Audit, Result
from srcaudit.pipeline.engine import Engine
from srcaudit.pipeline.report_sources.selection import Keeper
from srcaudit.pipeline.running import Done, Work, run
from srcaudit.pipeline.summary import Tally
from srcaudit.readers.formats.saved_results import saved_audit_error
from srcaudit.readers.formats.streams import STDIN
from srcaudit.readers.options import Inputs, Notify, ReadOptions, silent
from srcaudit.runtime.collector import collecting_seldom
from srcaudit.saved.reading import saved_path
from srcaudit.search.files import Paths, as_paths
from srcaudit.search.opening import Corpus
from srcaudit.verifying.protocol import Verifier
from srcaudit.version import RULES, __version__

Take = Callable[[Sequence[Result]], None]
"""What is handed the results of each batch."""


def _one_of(values: Iterable[str | None]) -> str:
    distinct = sorted({value for value in values if value})
    return distinct[0] if len(distinct) == 1 else f"{len(distinct)} different" if distinct else "unknown"


def records_of(pairs: Iterable[tuple[Any, Record]], rows: list[Any] | None) -> Iterator[Record]:
    """The records of what `Pipeline.read` gives, with their rows added to `rows`."""
    for row, record in pairs:
        if rows is not None:
            rows.append(row)
        yield record


class Notices:
    """A listener that keeps each notice and passes it on, once."""

    def __init__(self, listener: Notify, seen: Iterable[str] = ()) -> None:
        self._listener = listener
        self._seen = dict.fromkeys(seen)

    def __iter__(self) -> Iterator[str]:
        return iter(self._seen)

    def __call__(self, message: str) -> None:
        """Take a notice."""
        if message not in self._seen:
            self._seen[message] = None
            self._listener(message)


class Pipeline:
    """What stands behind `Auditor`, with the finer steps that commands need."""

    def __init__(
        self,
        corpus: Paths | None = None,
        config: Config | PathLike | None = None,
        *,
        jobs: int | None = None,
        client: Any = None,
        encoding: str | None = None,
        on_notice: Notify | None = None,
        source_limit: int = SOURCE_LIMIT,
        verify: Verifier | None = None,
        verify_passes: bool = False,
        verify_sample: int | None = None,
        seed: int = 0,
    ) -> None:
        if source_limit < 0:
            raise SrcauditError(f"source_limit must be 0 or more, not {source_limit}")
        self._source_limit = source_limit
        if jobs is not None and jobs < 1:
            raise SrcauditError(f"jobs must be 1 or more, not {jobs}")
        self._config, self._jobs, self._client = load_config(config), jobs, client
        self._listener = on_notice or silent
        self._notices = Notices(self._listener)
        self._verifying = None
        if verify is not None:
            from srcaudit.pipeline.verifier_stage import VerifierStage

            self._verifying = VerifierStage(
                verify, self._listener, passes=verify_passes, sample=verify_sample, seed=seed
            )
        elif verify_passes or verify_sample is not None:
            raise SrcauditError(
                f"verify_{'passes' if verify_passes else 'sample'} needs a verifier", remedy="Pass one as verify=."
            )
        self._corpus = Corpus(corpus, self._notices, jobs, encoding) if corpus and as_paths(corpus) else None
        self._last_engine: Engine | None = None

    def _engine(self) -> Engine:
        handle = self._corpus.handle if self._corpus else None
        if not self._last_engine or self._last_engine.handle is not handle:
            self._last_engine = Engine(self._config, handle)
        return self._last_engine

    def one(self, record: Record) -> Result:
        """Audit one record in this process, names included."""
        engine = self._engine()
        return self._verifying.one(engine, record) if self._verifying else engine.audit(record, names=True)

    def run(self, records: Iterable[Record], *, lines: bool = False) -> Iterator[Done]:
        """The finished batches in input order; with `lines`, as JSON lines only."""
        if self._corpus and not self._corpus.ready and self._client is not None:
            remedy = "Run `srcaudit index` into a folder that all workers can read, and pass that as the corpus."
            raise SrcauditError("workers on Dask cannot share the temporary index of a large corpus", remedy=remedy)
        engine = self._engine()
        work = Work(engine, lines=lines and not self._verifying)
        rules = partial(run, work, jobs=self._jobs, client=self._client)
        if not self._verifying:
            yield from rules(records)
            return
        rest = iter(records)
        first, stage = list(islice(rest, 1)), self._verifying
        if first and isinstance(first[0], Judged):
            from srcaudit.pipeline.shared_verifier import shared

            stage = copy.copy(stage)
            stage.verifier = shared(stage.verifier)
        yield from stage.run(engine, chain(first, rest), rules, lines)

    def without(self, files: Sequence[str], *, copies: bool = True) -> "Pipeline":
        """A pipeline whose corpus lacks the files that are being checked. This one stays as it is."""
        notices = Notices(self._listener, self._notices)
        # Standard input may be such a file too.
        inputs = [0 if file == STDIN else file for file in files]
        if not self._corpus or (corpus := self._corpus.without(inputs, notices, copies=copies)) is self._corpus:
            return self
        other = copy.copy(self)
        other._corpus, other._notices = corpus, notices
        return other

    def for_input(self, data: Inputs, options: ReadOptions) -> "Pipeline":
        """`without` the files of an input, and those that are joined to it."""
        from srcaudit.readers.load import named_files

        return self.without([*named_files(data), *named_files(options.get("join"))]) if self._corpus else self

    def read(
        self, data: Inputs, options: ReadOptions, *, need_flags: bool = True, each_judge: bool = True
    ) -> Iterator[tuple[Any, Record]]:
        """The records of an input, each after the row that it came from, and once for `each_judge` of several.

        The input's files leave this pipeline's corpus, so one that is to be used again reads through `for_input`.
        """
        from srcaudit.readers.load import listed, named_files, read_rows

        files = named_files(data := listed(data))
        apart = self.for_input(data, options)
        self._corpus, self._notices = apart._corpus, apart._notices
        if saved := next((file for file in files if file != STDIN and saved_path(file)), None):
            raise saved_audit_error(saved)
        # Readers leave out their hint about missing sources when they are told of a corpus.
        given: Any = {**options, "on_notice": options.get("on_notice") or self._listener, "corpus": self._corpus}
        return read_rows(data, need_flags=need_flags, each_judge=each_judge, **given)

    def stream(self, records: Iterable[Record]) -> Iterator[Result]:
        """The results in input order, under bounded memory."""
        return (result for done in self.run(records) for result in done.results)

    def keeper(self) -> Keeper:
        """What keeps the sources of one run for its reports. It must watch the records that go into `run`."""
        return Keeper(self._source_limit, lambda record: self._engine().source_of(record))

    def drain(self, batches: Iterable[Done], takers: Sequence[Take], notices: Iterable[str] = ()) -> Audit:
        """Hand each batch's results to the takers, and return the audit without its records.

        `notices` is read last, when reading has filled it.
        """
        tally, models, prompts = Tally(), set[str | None](), set[str | None]()
        for done in batches:
            tally.merge(done.tally)
            for judge in (result.judge for result in done.results if result.judge):
                models.add(judge.model)
                prompts.add(judge.fingerprint.get("prompt"))
            for take in takers:
                take(done.results)
        signature = self._signature(models, prompts)
        signature += f"|sample:{tally.verified.sampled}|seed:{tally.verified.seed}" if tally.verified else ""
        told = (*self._notices, *notices)
        return Audit(signature=signature, summary=tally.summary(), notices=told, records=(), judges=tally.judges())

    def collect(self, batches: Iterable[Done], notices: Iterable[str] = (), keeper: Keeper | None = None) -> Audit:
        """Finished batches as one audit."""
        results: list[Result] = []
        with collecting_seldom():
            audit = self.drain(batches, [results.extend, keeper.add] if keeper else [results.extend], notices)
            return replace(audit, records=tuple(results), kept=keeper.kept() if keeper else Kept())

    def audit(
        self, data: Inputs, options: ReadOptions, *, need_flags: bool = True, rows: list[Any] | None = None
    ) -> Audit:
        """Read, run and collect. The input's own rows are added to `rows`."""
        notices = Notices(options.get("on_notice") or self._listener)
        pairs = self.read(data, options | {"on_notice": notices}, need_flags=need_flags)
        keeper = self.keeper()
        return self.collect(self.run(keeper.watch(records_of(pairs, rows))), notices, keeper)

    def _signature(self, models: Iterable[str | None], prompts: Iterable[str | None]) -> str:
        custom = "" if self._config == Config() else "+" + hashlib.sha256(repr(self._config).encode()).hexdigest()[:8]
        fields = {
            "srcaudit": __version__,
            "rules": f"{RULES}{custom}",
            "corpus": self._corpus.hash if self._corpus else "none",
            "judge": _one_of(models),
            "prompt": _one_of(prompts),
        }
        if self._verifying:
            fields["verifier"] = self._verifying.verifier.name
        return "|".join(f"{name}:{value}" for name, value in fields.items())

    def passages(self, record: Record, result: Result, limit: int) -> tuple[list[Document], bool]:
        """The source as texts of at most `limit` characters together, and whether that is all of it."""
        from srcaudit.pipeline.passages import passages_for

        source = self._engine().source_of(record)
        return passages_for(source, record, result, limit) if source else ([], True)
