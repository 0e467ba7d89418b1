"""Which formats each kind of result has, and the one way from a result to its report.

Renderers are imported when they are asked for, which keeps the commands quick to start.
"""

import importlib
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from srcaudit.model.errors import SrcauditError
from srcaudit.model.results import VERDICTS, Audit
from srcaudit.model.serial import dumps

if TYPE_CHECKING:
    from srcaudit.reports.outline import Outline

TextFormat = Literal["text", "json", "jsonl", "html", "markdown", "junit", "csv"]
_PAGES = ("text", "json", "html", "markdown")
_LISTINGS = ("text", "html", "markdown")


class Kind(NamedTuple):
    """A kind of result: its class, the name of its modules in `text` and `outlines`, and its formats."""

    home: str
    module: str
    formats: tuple[str, ...]

    def result_type(self) -> type[Any]:
        """The dataclass."""
        module, _, name = self.home.rpartition(".")
        found: type[Any] = getattr(importlib.import_module(f"srcaudit.{module}"), name)
        return found


KINDS = {
    "audit": Kind("model.results.Audit", "audit", (*_PAGES, "jsonl", "junit", "csv", "parquet")),
    "gate": Kind("trust.results.gate.Gate", "gate", (*_PAGES, "junit")),
    "calibration": Kind("trust.results.calibration.Calibration", "calibration", (*_PAGES, "junit")),
    "pairwise_calibration": Kind("trust.results.calibration.PairwiseCalibration", "calibration", (*_PAGES, "junit")),
    "comparison": Kind("trust.results.comparison.Comparison", "comparison", _PAGES),
    "benchmark": Kind("benchmark.results.Benchmark", "benchmark", _PAGES),
}


def kind_of(result: object) -> str:
    """The key in `KINDS`."""
    kind = "audit" if isinstance(result, Audit) else getattr(result, "kind", None)
    if kind not in KINDS:
        raise SrcauditError(f"there is no report for {type(result).__name__}")
    return str(kind)


def check_request(kind: str, form: str, show: Collection[str] = (), fail_on: Collection[str] = ()) -> None:
    """Refuse a format or a choice of records that the result does not have, before any work is done."""
    if form not in KINDS[kind].formats:
        remedy = f"Choose one of {', '.join(KINDS[kind].formats)}."
        raise SrcauditError(f"a result of the kind '{kind}' has no '{form}' format", remedy=remedy)
    if unknown := [verdict for verdict in (*show, *fail_on) if verdict not in VERDICTS]:
        raise SrcauditError(f"'{unknown[0]}' is no verdict", remedy=f"Choose from {', '.join(VERDICTS)}.")
    if kind != "audit" and (show or fail_on):
        raise SrcauditError(f"--show and --fail-on are for audits, and this result is of the kind '{kind}'")
    if show and form not in _LISTINGS:
        remedy = f"Leave it out, or choose one of {', '.join(_LISTINGS)}."
        raise SrcauditError(f"--show does not apply to {form}, which holds every record", remedy=remedy)


def outline_of(result: object, **listing: Any) -> "Outline":
    """What the report of a result says."""
    module = importlib.import_module(f"srcaudit.reports.outlines.{KINDS[kind_of(result)].module}")
    outline: Outline = module.outline(result, **listing)
    return outline


def render(
    result: Any,
    form: str,
    *,
    show: Collection[str] = (),
    everything: bool = False,
    fail_on: Collection[str] = (),
    colour: bool = False,
) -> str | bytes:
    """A result in one of its formats."""
    kind = kind_of(result)
    check_request(kind, form, show, fail_on)
    listing: dict[str, Any] = {"show": show, "everything": everything} if kind == "audit" else {}
    if form == "text":
        module = importlib.import_module(f"srcaudit.reports.text.{KINDS[kind].module}")
        return str(module.render(result, **listing, colour=colour) if listing else module.render(result))
    if form == "json":
        return dumps(result, indent=kind != "audit")
    if form == "jsonl":
        from srcaudit.pipeline.running import json_line

        return b"".join(map(json_line, result.records))
    if form == "html":
        from srcaudit.reports.html import pages

        return pages.audit_page(result, **listing) if listing else pages.outline_page(outline_of(result))
    if form == "markdown":
        from srcaudit.reports import markdown

        return markdown.render(outline_of(result, **listing))
    if form == "junit":
        from srcaudit.reports import junit

        return junit.render(result, fail_on)
    from srcaudit.reports import tables

    return tables.as_csv(result) if form == "csv" else tables.as_parquet(result)
