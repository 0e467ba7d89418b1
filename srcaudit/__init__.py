"""Check the LLM judge: find citations that it flagged although they stand in the source.

The names here, and the modules of `srcaudit.integrations`, are the public API. Each loads on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from srcaudit.model.version import __version__ as __version__

if TYPE_CHECKING:
    from srcaudit.model.errors import SrcauditError as SrcauditError

_MODULES = {
    "model.errors": "SrcauditError",
    "model.records": "Claim Document Judgement Record Review",
    "model.results": "Audit Charge Evidence Mention Result Summary",
    "mentions.config": "Config",
    "pipeline.api": "audit check",
    "pipeline.auditor": "Auditor",
    "sources.index": "index",
    "judging.chat": "Backend Prompt Reply",
    "judging.sample": "sample_log",
    "trust.gate": "gate",
    "trust.calibrate": "calibrate",
    "trust.compare": "compare",
    "judging.judge": "judge",
    "judging.probe": "probe",
    "triggering.triggers": "triggers",
    "benchmark.fiqa": "bench_fiqa",
    "reports.report": "report",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'srcaudit' has no attribute {name!r}")
        value = globals()[name] = getattr(importlib.import_module(f"srcaudit.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
