"""The scale that a header such as `(in millions)` gives to the bare figures under it."""

from decimal import Decimal

from srcaudit.runtime.patterns import pattern
from srcaudit.values.units import SCALES

_SCALE_HEADER = pattern(
    r"(?:\bin|\(|[$€£]|usd|eur|gbp|amounts?|dollars) ?(?:[$€£] ?|usd |us\$ ?)?"
    r"(thousand|million|billion|lakh|crore|mn|bn|mio)s?\b"
    r"(?! of (?!(?:us |u\.s\. )?(?:dollars|euros|pounds|shares|usd|eur)))"
    r"|(?:[(|] ?|, )(?:us)?(?:[$€£]|usd|eur|gbp) ?(m|b)n?(?= ?[)|])|[($']000s?\)"
    r"|[$€£]'?000s?\b|单位[:：] ?(?:人民币)?(?P<cjk>百万|[千万亿])|[(（](?P<cjk2>百万|[千万亿])[元円][)）]"
)
_SCALE_WORDS = ("illions", "thousands", "crore", "lakh", " mio", "单位")
_HEADER_HINTS = (*_SCALE_WORDS, "m |", "n |", "'000", "$000", "£000", "€000", "元)", "円)")
_BRACKET_HINTS = ("illion)", "000)", "000s)", "m)", "b)", "n)")
_SHORT_SCALES = {"m": "million", "b": "billion", None: "thousand"}
HEADER_SCALES = tuple(10.0**power for power in range(3, 10))
"""Every scale that a header may give, from thousands to billions."""


def header_scales(lower: str) -> tuple[Decimal, ...]:
    """The scales that headers such as `(in millions)` give to a text's bare figures."""
    if not any(map(lower.__contains__, _HEADER_HINTS + _BRACKET_HINTS if ")" in lower else _HEADER_HINTS)):
        return ()
    names = (m[1] or m["cjk"] or m["cjk2"] or _SHORT_SCALES[m[2]] for m in _SCALE_HEADER.finditer(lower))
    return tuple(sorted({SCALES[name] for name in names}))
