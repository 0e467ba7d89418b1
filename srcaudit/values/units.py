"""Currencies, scale words and units, and converting between units."""

from decimal import Decimal

from srcaudit.lang.meanings import read_file


def _table(name: str) -> dict[str, str]:
    """A table of `lang/units.toml`, as a map from each spelling to its name."""
    entries = read_file("units")[name].items()
    return {spelling.strip(): name for name, spellings in entries for spelling in spellings.split(",")}


CURRENCY_SIGNS = _table("currencies")
CURRENCIES = frozenset(CURRENCY_SIGNS.values()) | {"cent"}
SCALES = {spelling: Decimal(10) ** int(power) for spelling, power in _table("scales").items()}
MONEY_SCALES = {"m": SCALES["mn"], "mm": SCALES["mn"], "b": SCALES["bn"], "t": SCALES["tn"]}
"""Letters that are a scale after a currency, or as a capital joined to the digits."""
CASED_UNITS = _table("cased_units")
UNITS = {s: name for s, name in CURRENCY_SIGNS.items() if s not in ("rs", "rs.", "rub")} | _table("units")
LONGER_UNITS = frozenset(s.replace("/", " ").split()[0] for s in (*UNITS, *SCALES) if " " in s or "/" in s)
"""First words of the spellings that have several."""

FRACTIONAL = {"%": ("%", Decimal("0.01")), "bp": ("%", Decimal("0.0001")), "‰": ("%", Decimal("0.001"))}
FRACTIONAL["cent"] = ("cent", Decimal("0.01"))

PER = " per "
ONLY_AFTER_PER = {"d": "day", "dose": "dose", "wk": "week"}
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "HKD", "SGD")
_ALIKE: dict[str, tuple[str, ...]] = {"°": ("°C", "°F"), "¥": ("JPY", "CNY"), "pound": ("GBP", "lb")}
_ALIKE |= {"$": (*_DOLLARS, "MXN"), "cent": ("$", *_DOLLARS, "EUR", "GBP")}

_SIZES = {
    measure: {unit: Decimal(size) for unit, size in family.items()}
    for measure, family in read_file("units")["sizes"].items()
}
LENGTHS = frozenset(_SIZES["length"])
SECONDS = {unit: float(size) for unit, size in _SIZES["time"].items()}
"""The units of time, each with its length."""
_DATA = tuple(_SIZES["data"])
_MEASURE = {unit: measure for measure, family in _SIZES.items() for unit in family}


def measure_of(unit: str | None) -> str | None:
    """What a unit measures, such as `length`, if it can be converted."""
    return "temperature" if unit in ("°C", "°F") else _MEASURE.get(unit or "")


def compatible(one: str | None, other: str | None) -> bool:
    """Whether two units may be the same. A unit on only one side is no conflict."""
    if one == other or not one or not other:
        return True
    # `15 mg` may be short for `15 mg/kg`, but that is not `15 mg/ml`.
    if PER in one or PER in other:
        return one.startswith(other + PER) or other.startswith(one + PER)
    return other in _ALIKE.get(one, ()) or one in _ALIKE.get(other, ())


def convert(value: Decimal, unit: str | None, target: str | None) -> Decimal | None:
    """A value in another unit, or None when the two measure different things."""
    if target == "°C" and unit in ("°F", "°"):
        return (value - 32) * 5 / 9
    if target == "°F" and unit in ("°C", "°"):
        return value * 9 / 5 + 32
    family = _SIZES.get(_MEASURE.get(unit or "", ""))
    if not unit or not family or not target or target not in family or unit == target:
        return None
    return value * family[unit] / family[target]


def conversions(value: Decimal, unit: str, target: str) -> list[Decimal]:
    """What an amount may be in a unit, its own included. Data counts at 1,000 and at 1,024 to the step."""
    decimal = value if unit == target else convert(value, unit, target)
    if decimal is None:
        return []
    if unit in _DATA and target in _DATA:
        return [decimal, value * Decimal(1024) ** (_DATA.index(unit) - _DATA.index(target))]
    return [decimal]
