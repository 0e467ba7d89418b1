"""The names of the months, in some fifty languages."""

from srcaudit.lang.meanings import FOLDER, read_file, words

_COMMON = [read_file(code)["months"] for code in ("en", "de", "es", "fr", "it", "pt")]
MONTHS = {name: number for own in _COMMON for number, names in enumerate(own, 1) for name in names.split()}
"""The names that mean a month in any position."""
ENGLISH = " ".join(names.split()[0] for names in _COMMON[0])

NAME = r"(?:تشرين |كانون |mean |deireadh )?[a-z\u00c0-\u060b\u0620-\u06d3\u0900-\u0963\u0980-\u1fff]{2,14}+"
"""A pattern for what may be a month's folded name. Some Arabic and Irish names have two words."""

_ALSO_NAMES = words("month_or_name")
_ALSO_WORDS = frozenset(("mac", "marts"))


def _read_names() -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    lines = (FOLDER / "months.txt").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines[-12:], 1):
        for name in line.split(","):
            found[name] = (*found.get(name, ()), number)
    return found


LOCAL_MONTHS = _read_names()
"""All names, with a full stop after an abbreviation. `listopad` is two months, in Croatian and in Polish."""


def months_named(name: str, *, capital: bool, full_date: bool) -> tuple[int, ...]:
    """The months that a folded word may name.

    An abbreviation, or a word with other uses (`Mac`, `Marta`), counts only in a `full_date`, with a day and a year.
    """
    if name in MONTHS:
        return (MONTHS[name],)
    if full_date:
        return LOCAL_MONTHS.get(name) or LOCAL_MONTHS.get(f"{name}.", ())
    return () if name in _ALSO_WORDS or (capital and name in _ALSO_NAMES) else LOCAL_MONTHS.get(name, ())
