"""Who may read a file, so that what is written from it is open to nobody else.

Whoever cannot read one of the inputs, by its permissions or those of its folders, cannot read the result. On Windows, a
file takes the access list of its folder.
"""

import os
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_GROUP, _OTHERS = stat.S_IRWXG, stat.S_IRWXO


class Access(NamedTuple):
    """The permissions of an input, and the folder through which it is reached, where that is known."""

    mode: int
    group: int
    folder: Path | None


def access_to(file: str | os.PathLike[str] | int) -> Access | None:
    """None for a pipe or a device, whose permissions say nothing of its content."""
    with suppress(OSError, ValueError):
        status = os.stat(file)  # noqa: PTH116 - it takes a descriptor too
        if stat.S_ISREG(status.st_mode):
            return Access(status.st_mode, status.st_gid, None if isinstance(file, int) else Path(file).resolve().parent)
    return None


def _barred(inputs: Collection[Access], target: Path, group: int) -> int:
    """The permission bits of those who cannot read every input. Folders above the target bar them from both."""
    doors = [(access.mode & stat.S_IRGRP, access.mode & stat.S_IROTH, access.group) for access in inputs]
    folders = {above for access in inputs if access.folder for above in (access.folder, *access.folder.parents)}
    for folder in folders.difference(target.parents):
        with suppress(OSError):
            status = folder.stat()
            doors.append((status.st_mode & stat.S_IXGRP, status.st_mode & stat.S_IXOTH, status.st_gid))
    barred = 0
    for for_group, for_others, owner in doors:
        barred |= 0 if for_others else _OTHERS
        barred |= 0 if (for_group if owner == group else for_others) else _GROUP
    return barred


def close_to_others(target: Path, inputs: Collection[Access]) -> None:
    """Take a file or folder away from those who may not read all the inputs. Some file systems keep no permissions."""
    with suppress(OSError):
        status = target.stat()
        if status.st_mode & (barred := _barred(inputs, target.resolve(), status.st_gid)):
            target.chmod(stat.S_IMODE(status.st_mode) & ~barred)
