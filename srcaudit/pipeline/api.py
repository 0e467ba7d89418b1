"""`audit` and `check`, each in one call."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack, cast

from srcaudit.config import Config
from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike
from srcaudit.model.policy import Policy
from srcaudit.model.records import Judgement
from srcaudit.model.results import Audit, Result
from srcaudit.pipeline.auditor import Auditor
from srcaudit.pipeline.pipeline import Pipeline
from srcaudit.pipeline.saved import saved_audit
from srcaudit.pipeline.verification.protocol import Verifier
from srcaudit.pipeline.verification.wording import verifier_line
from srcaudit.readers.options import Inputs, ReadOptions
from srcaudit.sources.files import Paths

_OWN = ("corpus", "config", "jobs", "client", "on_notice", "source_limit", "verify", "verify_passes")


class AuditOptions(ReadOptions, total=False):
    """How inputs are read and audited.

    `client` is a Dask client or a scheduler's address. A source of up to `source_limit` characters is kept whole for
    the reports, and passages of a longer one; 0 keeps nothing. `verify` is asked about the flags that the rules did
    not confirm, and with `verify_passes` about all other records too.
    """

    corpus: Paths | None
    config: Config | PathLike | None
    jobs: int | None
    client: Any
    source_limit: int
    verify: Verifier | None
    verify_passes: bool


def split_options(options: Mapping[str, Any]) -> tuple[Pipeline, ReadOptions]:
    """A pipeline made from its options, and the options for reading."""
    reading = {key: value for key, value in options.items() if key not in _OWN}
    own = {key: options[key] for key in (*_OWN, "encoding") if key in options}
    return Pipeline(**own), cast(ReadOptions, reading)


def audit(data: Inputs, **options: Unpack[AuditOptions]) -> Audit:
    """Cross-check a batch: paths of files, mappings in the record layout, records, or a data frame."""
    pipeline, reading = split_options(options)
    return pipeline.audit(data, reading)


def as_audit(
    data: Inputs | Audit, *, need_flags: bool = True, keep: bool = False, **options: Unpack[AuditOptions]
) -> Audit:
    """An audit as it is, one saved as JSON, or a new one.

    Without `need_flags`, a score needs no rule for flagging. A new audit keeps its sources only if told to `keep` them.
    """
    if isinstance(data, Audit):
        return data
    if saved := saved_audit(data):
        if ignored := [key for key, value in options.items() if value and key not in ("on_notice", "jobs")]:
            cause = f"--{ignored[0].replace('_', '-').replace('tool', 'from')} cannot change a saved audit"
            raise SrcauditError(cause, remedy="Pass the records themselves.")
        return saved
    pipeline, reading = split_options(options if keep else {**options, "source_limit": 0})
    made = pipeline.audit(data, reading, need_flags=need_flags)
    if made.summary.verifier and (notify := options.get("on_notice")):
        notify(verifier_line(made.summary))
    return made


def check(
    output: str | None = None,
    source: Any = None,
    *,
    messages: Sequence[Any] | None = None,
    policy: Policy | None = None,
    corpus: Paths | None = None,
    question: str = "",
    ambient: str = "",
    reference: str = "",
    judge: Judgement | Mapping[str, Any] | None = None,
    config: Config | PathLike | None = None,
    verify: Verifier | None = None,
) -> Result:
    """Check one output against `source` (text or any JSON value) or `corpus` (paths, or a stored index).

    A chat in `messages` may stand in for the output and the source. `policy` says what breaks `Result.ok`.
    """
    return Auditor(corpus, config, verify=verify).check(
        output,
        source,
        question=question,
        ambient=ambient,
        reference=reference,
        judge=judge,
        messages=messages,
        policy=policy,
    )
