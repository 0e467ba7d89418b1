"""Reading one file of a corpus as documents.

Evidence names the file, and within it the PDF's page, the table's row, the JSON path, the line's `id` or `_id`, or the
mail's message or attachment. Of a BEIR folder, only `corpus.jsonl` is read. Hidden files and PDF pages without text are
reported and left out.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from srcaudit.errors import SrcauditError
from srcaudit.files.compression import unpacked
from srcaudit.files.endings import suffix
from srcaudit.model.records import Document
from srcaudit.readers.corpus.own_files import is_judged, is_report, is_result, left_out_notice, opens_as_report
from srcaudit.readers.corpus.rows import grid_documents, row_document, table_row
from srcaudit.readers.corpus.unread import unread_notice
from srcaudit.readers.formats.decoding import declared_encoding, is_binary, read_lines, read_text, web_encoding
from srcaudit.readers.formats.detection import COLUMNAR, DELIMITED, JSON_LINES, WORKBOOKS
from srcaudit.readers.formats.jsonlines import read_values
from srcaudit.readers.formats.rows import plain
from srcaudit.readers.formats.streams import label, open_bytes
from srcaudit.readers.options import Notify, silent
from srcaudit.readers.values.jsontext import loads

_HTML = (".html", ".htm", ".xhtml")
_MAIL = (".eml", ".mbox", ".mht", ".mhtml")
_MAIL_HEADERS = re.compile(rb"(?i)(?:From \S.*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?content-transfer-encoding:")
_DEEPEST = 3
"""Archives and attachments within one another."""


@dataclass(frozen=True)
class _File:
    """A file on disk, in an archive or attached to a mail."""

    name: str
    """The id of its documents that have none of their own."""
    where: str
    notify: Notify
    encoding: str | None
    depth: int = 0

    def inner(self, name: str) -> "_File":
        if self.depth >= _DEEPEST:
            raise SrcauditError(f"it is packed more than {_DEEPEST} levels deep", self.where, "Unpack it.")
        return replace(self, name=f"{self.name}/{name}", where=f"{self.where}/{name}", depth=self.depth + 1)


def _binary_documents(stream: io.BufferedReader, ending: str, file: _File) -> Iterator[Document]:
    from srcaudit.readers.formats import archives, columnar, documents, workbooks

    whole = archives.seekable(stream, file.where)
    if ending == ".pdf":
        yield from documents.pdf_documents(whole, file.name, file.where, file.notify)
    elif ending == ".docx":
        yield documents.word_document(whole, file.name, file.where)
    elif ending == ".zip":
        archive = archives.Archive(whole, file.where)
        for name in archive.files:
            member = file.inner(name)
            with _reporting(member), archive.open(name) as content:
                yield from _documents(content, member)
    elif ending in WORKBOOKS:
        book = workbooks.Workbook(whole, file.where, file.notify)
        for sheet in book.sheets:
            yield from grid_documents(book.grid(sheet), file.name, f"{sheet}, " if len(book.sheets) > 1 else "")
    else:
        for number, row in enumerate(columnar.read_columnar(whole, file.where), 1):
            yield table_row(plain(row, file.where), file.name, f"row {number}")


def _mail_documents(stream: io.BufferedReader, file: _File) -> Iterator[Document]:
    from srcaudit.readers.formats.archives import reading, seekable
    from srcaudit.readers.formats.mail import read_mail

    with reading("mail", file.where):
        messages = read_mail(seekable(stream, file.where).read())
    for number, (headers, contents) in enumerate(messages, 1):
        texts, attachments = [headers], list[Document]()
        for name, data, charset, attached in contents:
            part = replace(file.inner(name) if attached else file, encoding=web_encoding(charset) or file.encoding)
            with _reporting(part), unpacked(io.BytesIO(data), part.where) as content:
                if attached:
                    attachments += _documents(content, part)
                else:
                    texts += [document.content for document in _text_documents(content, suffix(name), part)]
        place = f"message {number}" if len(messages) > 1 else None
        yield Document(id=file.name, content="\n".join(texts).strip(), place=place)
        yield from attachments


def _text_documents(stream: io.BufferedReader, ending: str, file: _File) -> Iterator[Document]:
    """What does not parse as its ending promises is still searched, as plain text."""
    encoding, name = file.encoding, file.name
    if ending in (*_HTML, ".xml") and (declared := declared_encoding(stream)):
        # Editors declare Western text by default, so that says less than the user does.
        encoding = encoding if encoding and declared == "cp1252" else declared
    text = read_text(stream, file.where, encoding, file.notify)
    if is_report(text):
        file.notify(left_out_notice(file.where))
        return
    if ending in _HTML:
        from srcaudit.readers.formats.documents import html_document

        yield html_document(text, name)
        return
    if ending == ".json":
        with suppress(ValueError):
            value = loads(text, file.where)
            is_texts = isinstance(value, list) and all(isinstance(item, dict) and "text" in item for item in value)
            items = enumerate(value, 1) if is_texts else ()
            yield from [table_row(item, name, f"item {at}") for at, item in items] or [Document(id=name, content=value)]
            return
    elif ending in DELIMITED:
        from srcaudit.readers.formats.delimited import read_grid

        try:
            grid = list(read_grid(iter(io.BytesIO(text.encode())), file.where))
        except SrcauditError as error:
            file.notify(f"{error.where}: {error.cause}, so the file is searched as plain text.")
        else:
            # A spreadsheet numbers rows, where an editor numbers lines.
            yield from grid_documents(((row, cells) for row, (_, cells) in enumerate(grid, 1)), name)
            return
    yield Document(id=name, content=text)


def _documents(stream: io.BufferedReader, file: _File) -> Iterator[Document]:
    head = stream.peek(2**13)[: 2**13]
    ending = ".pdf" if head.startswith(b"%PDF-") else suffix(file.where)
    if opens_as_report(head):
        file.notify(left_out_notice(file.where))
    elif ending in JSON_LINES:
        for number, value in read_values(read_lines(stream, file.where, file.encoding, file.notify), file.where):
            if isinstance(value, SrcauditError):
                raise value
            yield row_document(value, file.name, f"line {number}")
    elif ending in (".pdf", ".docx", ".zip", *WORKBOOKS, *COLUMNAR):
        yield from _binary_documents(stream, ending, file)
    elif is_binary(stream, file.encoding):
        raise SrcauditError("it is not text, nor a format that srcaudit reads", file.where)
    elif ending in _MAIL or _MAIL_HEADERS.match(head):
        yield from _mail_documents(stream, file)
    else:
        yield from _text_documents(stream, ending, file)


@contextmanager
def _reporting(file: _File) -> Iterator[None]:
    try:
        yield
    except SrcauditError as error:
        if suffix(file.where) in JSON_LINES or isinstance(error.__cause__, ImportError):
            raise
        file.notify(unread_notice(error.where or file.where, f"not read: {error.cause}", error.remedy))


def read_documents(
    path: Path, name: str, on_notice: Notify | None = None, encoding: str | None = None, named: bool = True
) -> Iterator[Document]:
    """The documents of one file, streamed. `name` is the id of those that have none of their own.

    A file that cannot be read is reported and passed over. A broken line of JSON Lines and a missing extra are errors.
    Judged records are source only in a file that the user `named`, and srcaudit's own results never.
    """
    file = _File(name, label(str(path)), on_notice or silent, encoding)
    told = False
    with _reporting(file), open_bytes(str(path)) as stream:
        for document in _documents(stream, file):
            if not (is_result(document.content) or (not named and is_judged(document.content))):
                yield document
            elif not told:
                told = True
                file.notify(left_out_notice(file.where))
