"""The reusable auditor."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Unpack

from srcaudit.config import Config
from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike
from srcaudit.model.kept import SOURCE_LIMIT
from srcaudit.model.keywords import strict_keywords
from srcaudit.model.records import Judgement
from srcaudit.model.results import Audit, Result
from srcaudit.pipeline.pipeline import Pipeline
from srcaudit.pipeline.verification.protocol import Verifier
from srcaudit.readers.options import Inputs, Notify, ReadOptions
from srcaudit.readers.records import parse_record
from srcaudit.sources.files import Paths


class Auditor:
    """Holds a configuration and an open corpus, so that each further check is quick."""

    @strict_keywords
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
    ) -> None:
        """`client` is a Dask client or a scheduler's address. With no `config`, the nearest `srcaudit.toml` is used."""
        self._pipeline = Pipeline(
            corpus, config, jobs=jobs, client=client, encoding=encoding, on_notice=on_notice, source_limit=source_limit,
            verify=verify, verify_passes=verify_passes,
        )  # fmt: skip

    @strict_keywords
    def check(
        self,
        output: str,
        source: Any = None,
        *,
        question: str = "",
        ambient: str = "",
        reference: str = "",
        judge: Judgement | Mapping[str, Any] | None = None,
    ) -> Result:
        """Check one output against `source` (text or any JSON value, never a path), or else against the corpus."""
        if isinstance(source, os.PathLike | bytes):
            raise SrcauditError(f"source cannot be {type(source).__name__}", remedy="Pass text, or a path as corpus=.")
        row = {"output": output, "source": source, "question": question, "ambient": ambient, "reference": reference}
        if isinstance(judge, Judgement):
            return self._pipeline.one(replace(parse_record(row, "", "1"), judge=judge))
        record = parse_record(row | {"judge": judge}, "", "1")
        if judge and record.judge and record.judge.score is not None and not {"flagged", "error"} & judge.keys():
            raise SrcauditError(
                "the judge gives a score but no flag, and either end may be the bad one", remedy="Add 'flagged'."
            )
        return self._pipeline.one(record)

    @strict_keywords
    def audit(self, data: Inputs, **options: Unpack[ReadOptions]) -> Audit:
        """Audit files, mappings, records or a data frame."""
        return self._pipeline.audit(data, options)

    @strict_keywords
    def stream(self, data: Inputs, **options: Unpack[ReadOptions]) -> Iterator[Result]:
        """The same results one by one, in input order, under bounded memory."""
        return self._pipeline.stream(record for _, record in self._pipeline.read(data, options))
