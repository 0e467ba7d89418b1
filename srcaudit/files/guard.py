"""Checking a run's outputs before its work, and keeping them apart from the files that it reads.

No option replaces a log of model calls, a batch's results, a queue that holds reviews or a workbook with several
sheets. `--batch-out`, `--write-baseline`, `--save` and `--queue` replace only a file of their own kind, and no other
option replaces a baseline. A further `.gz`, `.zst`, `.bz2` or `.xz` in the name compresses the file.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from srcaudit.errors import SrcauditError
from srcaudit.files.endings import named_format
from srcaudit.files.privacy import Access, access_to, close_to_others

PathLike = str | os.PathLike[str]
_Identity = tuple[int, int] | str


class _Run(NamedTuple):
    outputs: dict[_Identity, tuple[str, str]]
    """The option and the path of each output."""
    read: set[_Identity]
    access: set[Access]


_run: ContextVar[_Run | None] = ContextVar("run", default=None)


def system_path(path: PathLike) -> Path:
    """The path, with `/dev/null` as this system spells it. Windows would take that for a file."""
    return Path(os.devnull if Path(path).as_posix() == "/dev/null" else path)


def is_device(path: Path) -> bool:
    """Whether the path is a pipe, a terminal or the like, which holds nothing that writing could destroy."""
    return str(path) == os.devnull or (path.exists() and not path.is_file() and not path.is_dir())


def identity(file: PathLike | int) -> _Identity:
    """The same for every name of a file: links, other letter case, or an open descriptor."""
    try:
        status = os.stat(file)  # noqa: PTH116 - it takes a descriptor too
        if status.st_ino:
            return status.st_dev, status.st_ino
    except (OSError, ValueError):
        pass
    return str(file) if isinstance(file, int) else os.path.normcase(os.path.realpath(file))


def same_file(first: PathLike | None, second: PathLike | None) -> bool:
    """Whether both are given and name one file, which need not exist."""
    return first is not None and second is not None and identity(first) == identity(second)


def _clash(option: str, path: PathLike) -> SrcauditError:
    return SrcauditError(f"{option} would write over a file that this command reads", str(path), "Choose another name.")


def note_read(file: PathLike | int) -> None:
    """Say that a file is an input. That is an error if it is also an output."""
    if run := _run.get():
        run.read.add(file_id := identity(file))
        if access := access_to(file):
            run.access.add(access)
        if file_id in run.outputs:
            raise _clash(*run.outputs[file_id])


def keep_private(path: Path) -> None:
    """Let nobody read a file or folder who cannot read all that the run has read so far."""
    if run := _run.get():
        close_to_others(path, run.access)


def reserved() -> list[tuple[str, str]]:
    """The option and the path of each output of the run that is under way."""
    return list(run.outputs.values()) if (run := _run.get()) else []


def check_writable(path: PathLike, option: str = "the output") -> None:
    """Refuse a path that cannot be written, that the run has read, or whose content could not be made again."""
    target = system_path(path)
    if is_device(target):
        return
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise SrcauditError("cannot write: this names a folder", str(path), "Give the name of a file.")
    folder = Path(os.path.realpath(target)).parent
    if not folder.is_dir():
        raise SrcauditError(f"cannot write: there is no folder {folder}", str(path), "Create it first.")
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise SrcauditError("cannot write: the file or its folder is read-only", str(path), "Choose another path.")
    if (run := _run.get()) and target.exists() and identity(target) in run.read:
        raise _clash(option, path)
    if target.exists():
        from srcaudit.files.irreplaceable import check_replaceable

        try:
            target.open(
                "r+b"
            ).close()  # Windows refuses this, as it would the renaming, while a program holds the file.
        except OSError as error:
            raise SrcauditError(
                f"cannot write: {error.strerror}", str(path), "Close it, or choose another path."
            ) from error
        check_replaceable(target, option)


def check_ending(path: PathLike, option: str, formats: Collection[str]) -> None:
    """Refuse a name that promises a format which will not be written."""
    if (named := named_format(path)) and named not in formats:
        raise SrcauditError(f"{option} writes no {named}", str(path), f"It writes {', '.join(formats)}.")


@contextmanager
def reserve(outputs: Mapping[str, PathLike | None]) -> Iterator[None]:
    """Check the outputs, given by option, at once. Until the block ends, reading one of them is an error."""
    outer = _run.get()
    run = _Run(dict(outer.outputs), outer.read, outer.access) if outer else _Run({}, set(), set())
    for option, path in outputs.items():
        if not path or path == "-" or is_device(system_path(path)):
            continue
        check_writable(path, option)
        other, _ = run.outputs.setdefault(identity(path), (option, str(path)))
        if other != option:
            raise SrcauditError(f"{other} and {option} name the same file", str(path), "Give each its own.")
    token = _run.set(run)
    try:
        yield
    finally:
        _run.reset(token)
