"""Text in a CSV cell: harmless in a spreadsheet and a terminal, and the same again when srcaudit reads it back.

In CSV, a cell that starts with `=`, `+`, `-` or `@` gets a leading `'`, and a control character is written as in
`_x001B_`. srcaudit undoes both when it reads a table.
"""

from srcaudit.runtime.patterns import pattern

_CONTROL = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069"
_CODE = r"x(00[0189][0-9A-F]|00[57]F|202[89A-E]|206[6-9])"
_TO_ESCAPE = pattern(rf"[{_CONTROL}]|_(?={_CODE}[_{_CONTROL}])")
_ESCAPE = pattern(rf"_{_CODE}_")
_FORMULA = pattern(r"'*(?:\t|\s*[-=+@])")


def spreadsheet_text(cell: str) -> str:
    """A cell that no spreadsheet runs as a formula, with control characters as Excel writes them: `_x001B_`."""
    cell = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that keeps it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def unescaped(cell: str) -> str:
    """A cell with its control characters restored."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), cell)
