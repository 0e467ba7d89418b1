"""TSV, which some tools quote as CSV does and others never quote. Only the rows can tell which.

In TSV, quotation marks are read as text once a row shows that they do not enclose cells. Backslashes are always text.
"""

import csv
import itertools
from collections.abc import Iterable, Iterator

from srcaudit.readers.formats.headers import Line


class AmbiguousQuoteError(Exception):
    """The lines are whole rows, and also one quoted cell that holds a table."""


class TabReader:
    """Reads cells as quoted, until a line with a tab for each column shows that its quotes are text."""

    def __init__(self, columns: int, *, quoted: bool = True) -> None:
        self._tabs, self.quoted = columns - 1, quoted
        self.line = 1
        self._taken: list[str] = []

    def _is_whole(self, line: str) -> bool:
        return line.count("\t") == self._tabs

    def _taking(self, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            self._taken.append(line)
            yield line

    def _quoted_rows(self, lines: Iterator[str]) -> Iterator[Line]:
        taken, proven = self._taken, False
        try:
            for cells in csv.reader(self._taking(lines), delimiter="\t", strict=True):
                joined = len(taken) > 1 or len(cells) <= self._tabs
                if joined and not proven and all(map(self._is_whole, taken)):
                    if len(cells) > self._tabs and "\n" not in "".join(cells[:-1]):
                        raise AmbiguousQuoteError
                    return  # A stray quote has run several cells, or whole rows, into one.
                proven = proven or len(taken) > 1 or taken[0].count("\t") > self._tabs
                yield self.line, cells
                self.line += len(taken)
                taken.clear()
        except csv.Error:
            if proven or not all(self._is_whole(line) for line in taken if line.strip()):
                raise

    def rows(self, lines: Iterable[str]) -> Iterator[Line]:
        """Rows of cells, each with the line where it starts."""
        rest = iter(lines)
        if self.quoted:
            yield from self._quoted_rows(rest)
            self.quoted = not self._taken
        for number, line in enumerate(itertools.chain(self._taken, rest), self.line):
            yield number, line.removesuffix("\n").split("\t")


def shows_no_quoting(head: list[str], columns: int) -> bool:
    """Whether the first lines prove that quotes are text, which then holds for a cell such as `"Yes"` too."""
    reader = TabReader(columns)
    try:
        list(reader.rows(head))
    except (csv.Error, AmbiguousQuoteError):
        return False
    # The last line may open a cell that closes further down.
    return not reader.quoted and reader.line < len(head)
