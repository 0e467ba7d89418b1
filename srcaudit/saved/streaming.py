"""Reading the records of a saved audit a few at a time."""

import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn, TextIO

from srcaudit.errors import SrcauditError
from srcaudit.files.serial import restore
from srcaudit.files.text import is_wide, text_encoding
from srcaudit.model.report_sources import Kept, KeptRecord, KeptSource
from srcaudit.model.results import Audit, Result
from srcaudit.readers.formats.streams import STDIN, label, open_bytes
from srcaudit.saved.reading import (
    HOW_TO_SAVE,
    check_charges,
    check_count,
    check_kept,
    check_schema,
    read_saved,
    restore_audit,
)

_CHUNK = 1 << 20
_MARK = re.compile(r"[^ \t\r\n]")


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


class _Values:
    """JSON values and the marks between them, from a text that is read in chunks. Raises ValueError on a fault."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._text, self._at = stream, "", 0
        self._decode = json.JSONDecoder(parse_constant=_refuse).raw_decode

    def _read_on(self) -> None:
        rest = self._text[self._at :]
        if not (more := self._stream.read(max(_CHUNK, len(rest)))):
            raise ValueError("its JSON is damaged or cut short")
        self._text, self._at = rest + more, 0

    def _next(self) -> str:
        while not (found := _MARK.search(self._text, self._at)):
            self._read_on()
        self._at = found.start()
        return found[0]

    def skip(self, mark: str) -> bool:
        """Pass this mark, if it comes next."""
        found = self._next() == mark
        self._at += found
        return found

    def expect(self, mark: str) -> None:
        if not self.skip(mark):
            raise ValueError(f"its JSON lacks a '{mark}'")

    def value(self) -> Any:
        self._next()
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError:
                end = len(self._text)
            if end < len(self._text):  # A number at the very end may go on.
                self._at = end
                return value
            self._read_on()

    def _each(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each item of a list or an object."""
        self.expect(opening)
        ended = self.skip(closing)
        while not ended:
            yield
            if not (ended := self.skip(closing)):
                self.expect(",")

    def items(self) -> Iterator[Any]:
        """The items of a list."""
        return (self.value() for _ in self._each("[", "]"))

    def members(self) -> Iterator[str]:
        """The keys of an object. The caller reads the value of each."""
        for _ in self._each("{", "}"):
            key = self.value()
            self.expect(":")
            yield key

    def end(self) -> None:
        """Refuse anything more."""
        rest = iter(lambda: self._stream.read(_CHUNK), "")
        if _MARK.search(self._text, self._at) or any(map(_MARK.search, rest)):
            raise ValueError("it holds several JSON values")


def _check_kept(values: _Values, where: str) -> None:
    """Read past the kept sources and their records, one by one. Records wait only if the sources come later."""
    members: dict[str, Any] = {}
    sizes: list[int] | None = None
    waiting: list[tuple[str, KeptRecord]] = []
    for key in values.members():
        if key == "sources":
            sizes = [len(restore(KeptSource, source).texts) for source in values.items()]
        elif key == "records":
            for name in values.members():
                record = restore(KeptRecord, values.value())
                if sizes is None:
                    waiting.append((name, record))
                else:
                    check_kept(name, record, sizes, where)
        else:
            members[key] = values.value()
    restore(Kept, members)
    for name, record in waiting:
        check_kept(name, record, sizes or [], where)


def _read(values: _Values, take: Callable[[Sequence[Result]], None], where: str) -> Audit:
    members: dict[str, Any] = {}
    seen = 0
    for key in values.members():
        if key == "kept":
            _check_kept(values, where)
        elif key != "records":
            members[key] = values.value()
        elif "records" in members:
            raise ValueError("it has two lists of records")
        else:
            check_schema(members, where)
            members[key] = []
            for item in values.items():
                seen += 1
                check_charges(result := restore(Result, item), where)
                take([result])
    values.end()
    check_count(seen, audit := restore_audit(members, where, whole=False), where)
    return audit


def stream_saved(path: Path, take: Callable[[Sequence[Result]], None]) -> Audit:
    """Hand over a saved audit's results, and return it without them and its sources. All of the file is checked."""
    where = label(str(path))
    try:
        with open_bytes(str(path)) as stream:
            head = stream.peek(_CHUNK)
            text = io.TextIOWrapper(stream, text_encoding(head, where) if is_wide(head) else "utf-8-sig")
            try:
                return _read(_Values(text), take, where)
            finally:
                text.detach()
    except (ValueError, TypeError, RecursionError) as error:
        if str(path) != STDIN:
            restore_audit(read_saved(path), where)  # It names the line of the fault.
        raise SrcauditError(f"not a saved audit: {error}", where, HOW_TO_SAVE) from error
