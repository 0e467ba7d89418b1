"""Writing a file so that nobody ever sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from srcaudit.model.errors import SrcauditError

PathLike = str | os.PathLike[str]


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Write beside `path` and move into place on success. Devices and pipes are written directly."""
    target = Path(path)
    direct = target.exists() and not target.is_file()
    if not direct:
        target = target.resolve()
    draft = target if direct else target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        stream = draft.open("wb")
    except OSError as error:
        raise SrcauditError(f"cannot write: {error.strerror}", str(path), "Choose another path.") from error
    try:
        with stream:
            yield stream
        if not direct:
            draft.replace(target)
    finally:
        if not direct:
            draft.unlink(missing_ok=True)
