"""The example data that ships with srcaudit."""

from pathlib import Path


def shipped(name: str) -> Path:
    """A folder of `corpora/`, which a wheel holds inside the package and a clone beside it."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "corpora" / name
    return installed if installed.is_dir() else package.parent / "corpora" / name
