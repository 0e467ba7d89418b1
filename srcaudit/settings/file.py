"""The settings file: where it is, and the defaults for commands' options that it may hold.

A repeatable flag replaces the file's whole list, but `--map`, `--policy` and `--fingerprint` replace only their own
keys. `bench fiqa` reads `[bench]`. Keys at the top do not apply to `demo`, to `compare --baseline`, or to `--show` and
`--fail-on` of `report`. A misnamed table is an error, and so are two settings files in one folder. `--config /dev/null`
runs without any.
"""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from srcaudit.errors import SrcauditError
from srcaudit.files.toml import read_toml, reject_unknown
from srcaudit.files.writing import PathLike

RULE_KEYS = ("identifiers", "terms", "term_files", "ignore", "tags")
COMMANDS = (
    "demo", "audit", "check", "index", "gate", "plant", "calibrate", "precision", "compare", "judge", "probe",
    "triggers", "bench", "report", "diff",
)  # fmt: skip

HARMLESS = frozenset({
    "all", "alpha", "answer_field", "answers", "baseline", "blind", "by", "calibration", "concurrency", "corpus",
    "correct_only", "cost_false_fail", "cost_false_pass", "data", "distractors", "encoding", "every_turn", "example",
    "fail_on", "fingerprint", "flag_if", "format", "from", "group", "holdout", "jobs", "join", "judge_saw",
    "keep_above", "limit", "lower_is_better", "map", "max_missed", "max_refuted", "max_style", "max_tokens",
    "max_unjudged", "max_unseen", "metric", "min_contrast", "min_records", "on", "pair_on", "pairwise", "policy",
    "require", "retries", "rubric", "rules", "runs", "seed", "show", "source", "source_limit", "tainted", "temperature",
    "threshold", "timeout", "verbose", "verify_passes", "window", "within",
})  # fmt: skip
"""The options that any settings file may set: where the project's data is, how to read it, and what to hold it to."""

GUARDED = {
    option: what
    for what, options in {
        "names a shell command": ("command", "model_command", "alert_command", "api_key_command"),
        "names a server": ("base_url", "url", "alert_url", "scheduler", "dataset"),
        "names what is sent to a server": ("api_key_env", "header", "body", "extra_body"),
        "names a model": ("model", "judge_model", "verify", "verify_model"),
        "names a model's replies": ("batch_in",),
        "pays for calls again": ("fresh",),
        "names a path to write to": (
            "output", "corrected", "write_baseline", "log", "batch_out", "queue", "save", "copy_to",
        ),
        "skips work": (
            "preview", "dry_run", "info", "sample", "test_judge", "only", "skip_invalid", "question", "verify_sample",
        ),
    }.items()
    for option in options
}  # fmt: skip
"""The options that need `--config`, with what each does. A file that was merely found may be a stranger's."""

_NAME = re.compile(r"(?i)src[-_]?audit")


class SettingsFile(NamedTuple):
    """A settings file, split into the rules, the options of all commands, and those of each."""

    path: Path
    rules: dict[str, Any]
    shared: dict[str, Any]
    commands: dict[str, dict[str, Any]]


def needs_config(key: str, what: str, file: Path) -> SrcauditError:
    """The error for a setting that a file which was only found may not have."""
    cause = f"{key} {what}, which only a file given with --config may do"
    return SrcauditError(cause, str(file), f"If you trust the file, pass it as --config {file}.")


def confine(key: str, paths: Iterable[PathLike], file: Path) -> None:
    """Refuse a path that leads out of a found file's folder, even by a link, or to something hidden such as `.env`."""
    folder = file.parent.resolve()
    for path in paths:
        if not (real := Path(path).resolve()).is_relative_to(folder):
            raise needs_config(key, f"reads {path}, outside this file's folder", file)
        if any(part.startswith(".") for part in real.relative_to(folder).parts):
            raise needs_config(key, f"reads the hidden {path}", file)


def _pyproject_table(data: Mapping[str, Any], path: Path) -> Any:
    """`[tool.srcaudit]`, or None. A table that was plainly meant as that is an error."""
    tables = {"": data} | {f"{key}.": table for key, table in data.items() if key.lower() in ("tool", "tools")}
    for lead, table in tables.items():
        for key in table if isinstance(table, dict) else ():
            if _NAME.fullmatch(key) and lead + key != "tool.srcaudit":
                raise SrcauditError(f"[{lead}{key}] would be ignored", str(path), "Write it as [tool.srcaudit].")
    return tools.get("srcaudit") if isinstance(tools := data.get("tool"), dict) else None


def _has_settings(pyproject: Path) -> bool:
    """Another project's file need not even be valid, unless it speaks of srcaudit."""
    if not pyproject.is_file() or not _NAME.search(pyproject.read_bytes().replace(b"\0", b"").decode("latin-1")):
        return False
    return _pyproject_table(read_toml(pyproject), pyproject) is not None


def _nearest() -> Path | None:
    for folder in (Path.cwd(), *Path.cwd().parents):
        own, pyproject = folder / "srcaudit.toml", folder / "pyproject.toml"
        found = [own] * os.path.lexists(own) + [pyproject] * _has_settings(pyproject)
        if len(found) > 1:
            raise SrcauditError(f"[tool.srcaudit] would be ignored beside {own.name}", str(pyproject), "Keep one.")
        if found:
            return found[0]
    return None


def _own_table(path: Path) -> Any:
    data = read_toml(path)
    table = _pyproject_table(data, path)
    if table is None:
        return {} if path.name == "pyproject.toml" else data
    if path.name != "pyproject.toml" and (stray := data.keys() & {*RULE_KEYS, *COMMANDS, *HARMLESS, *GUARDED}):
        raise SrcauditError(
            f"{min(stray)} would be ignored beside [tool.srcaudit]", str(path), "Move it into that table."
        )
    return table


def _spelt(table: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The table with `flag-if` as `flag_if`."""
    spelt: dict[str, Any] = {}
    for key, value in table.items():
        if (name := key.replace("-", "_")) in spelt:
            raise SrcauditError(f"{name} is set twice, with - and with _", where, "Keep one.")
        spelt[name] = value
    return spelt


def _command_table(table: Any, path: Path, command: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise SrcauditError(f"{command} must be a table", str(path), f"Write its options under [{command}].")
    options = _spelt(table, where := f"{path}, [{command}]")
    if stray := [key for key in RULE_KEYS if key in options]:
        raise SrcauditError(f"{stray[0]} holds for every command", where, "Move it above the first [table].")
    reject_unknown(options, [*HARMLESS, *GUARDED], where)
    return options


def read_settings(named: PathLike | None) -> SettingsFile | None:
    """The named file, or the nearest one from the working directory upward."""
    if (path := _nearest() if named is None else Path(named)) is None:
        return None
    if not isinstance(table := _own_table(path), dict):
        raise SrcauditError("tool.srcaudit must be a table", str(path), "Write it as [tool.srcaudit].")
    table = _spelt(table, str(path))
    reject_unknown(table, [*RULE_KEYS, *COMMANDS, *HARMLESS, *GUARDED], str(path))
    rules = {key: table.pop(key) for key in RULE_KEYS if key in table}
    if named is None and isinstance(terms := rules.get("term_files"), list):
        confine("term_files", (path.parent / str(name) for name in terms), path)
    commands = {name: _command_table(table.pop(name), path, name) for name in COMMANDS if name in table}
    return SettingsFile(path, rules, table, commands)
