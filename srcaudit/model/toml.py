"""Reading the TOML files that people write by hand."""

import codecs
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike


def read_toml(path: PathLike) -> dict[str, Any]:
    """Parse a TOML file, whichever way an editor saved it."""
    import tomllib

    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise SrcauditError(f"cannot read: {error.strerror}", str(path), "Check the path.") from error
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    try:
        return tomllib.loads(text if "\n" in text else text.replace("\r", "\n"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Correct it; text with backslashes goes in 'single quotes'."
        raise SrcauditError(f"not valid TOML: {error}", str(path), remedy) from error


def reject_unknown(table: Mapping[str, Any], known: Collection[str], where: str) -> None:
    """Refuse a key that would otherwise be ignored, since it is most likely a misspelt one."""
    for key in table:
        if key not in known:
            import difflib

            near = difflib.get_close_matches(key, list(known), n=1)
            remedy = f"Did you mean {near[0]!r}?" if near else f"The keys are {', '.join(sorted(known))}."
            raise SrcauditError(f"unknown key {key!r}", where, remedy)
