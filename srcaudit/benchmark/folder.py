"""The folder in which a run keeps its stages.

`-o DIR`, or `folder=`, gets the records `contexts.jsonl`, `answers.jsonl`, `judged-blind.jsonl` and
`judged-sighted.jsonl`, the log `calls.jsonl`, and `result.json`. `run.json` (format 1) notes the data, seed,
distractors and models, and a run that differs in those is refused.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import orjson

from srcaudit.benchmark.results import Benchmark
from srcaudit.errors import SrcauditError
from srcaudit.files.serial import dumps
from srcaudit.files.writing import atomic_write
from srcaudit.model.records import Record
from srcaudit.readers.records import record_to_row

FOLDER_FORMAT = 1
LOG = "calls.jsonl"
_MANIFEST = "run.json"
_RESULT = "result.json"
_STAGES = {
    "contexts": ("data", "seed", "distractors"),
    "answers": ("answers",),
    "judged-blind": ("judge",),
    "judged-sighted": ("judge",),
}
"""Each stage, with the settings that are fixed for the folder once it is kept."""
_ELSEWHERE = "Give -o another folder."


class Folder:
    """Keeps one run, and refuses to mix it with another. With no path, it keeps nothing."""

    def __init__(self, path: Path | None, settings: Mapping[str, object]) -> None:
        self._path, self._settings = path, settings
        self._fixed = _read_manifest(path) if path else {}
        for name, value in self._fixed.items():
            if settings.get(name) != value:
                cause = f"this folder holds a run with the {name} {value}, not {settings.get(name)}"
                raise SrcauditError(cause, str(path), _ELSEWHERE)

    def keep(self, stage: str, records: Iterable[Record]) -> None:
        """Write a stage as records that every command reads."""
        self._fixed |= {name: self._settings[name] for name in _STAGES[stage]}
        self._write(_MANIFEST, [dumps({"format": FOLDER_FORMAT, "settings": self._fixed}, indent=True)])
        if self._path:
            (self._path / _RESULT).unlink(missing_ok=True)  # It marks a finished run.
        self._write(f"{stage}.jsonl", (dumps(record_to_row(record)) for record in records))

    def finish(self, result: Benchmark) -> None:
        """Write the result."""
        self._write(_RESULT, [dumps(result, indent=True)])

    def _write(self, name: str, content: Iterable[bytes]) -> None:
        if self._path:
            self._path.mkdir(parents=True, exist_ok=True)
            with atomic_write(self._path / name) as stream:
                stream.writelines(content)


def _read_manifest(folder: Path) -> dict[str, object]:
    if folder.exists() and not folder.is_dir():
        raise SrcauditError("this is a file", str(folder), "Give -o a folder.")
    if not (path := folder / _MANIFEST).exists():
        for name in (_RESULT, *(f"{stage}.jsonl" for stage in _STAGES)):
            if (folder / name).exists():
                raise SrcauditError(f"this folder holds a {name} that no run wrote", str(folder), _ELSEWHERE)
        return {}
    try:
        manifest = orjson.loads(path.read_bytes())
        version = manifest["format"]
        settings = dict(manifest["settings"]) if version == FOLDER_FORMAT else None
    except (ValueError, TypeError, KeyError) as error:
        raise SrcauditError("this is not the record of a benchmark run", str(path), _ELSEWHERE) from error
    if settings is None:
        raise SrcauditError(f"this run has the format {version}, not {FOLDER_FORMAT}", str(path), _ELSEWHERE)
    return settings
