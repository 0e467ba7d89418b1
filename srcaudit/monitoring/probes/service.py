"""The service that probes question: a shell command or a URL.

A `--url` with `{question}` in it gets a GET, and any other a POST. Headers and URLs are not logged, redirects are not
followed, and a reply may have 4 MB. Of a JSON reply, only the answer is searched: `--answer-field`, or the first of
`answer`, `output`, `response`, `text`, `content`, `choices.0.message.content` and `message.content`.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from srcaudit.display import shorten
from srcaudit.errors import SrcauditError
from srcaudit.llm.masking import host_of
from srcaudit.llm.shell import Finished, run_command
from srcaudit.monitoring.probes.web import send

PLACEHOLDER = "{question}"
_ANSWER_FIELDS = ("answer", "output", "response", "text", "content", "choices.0.message.content", "message.content")
_HEADER = re.compile(r"([A-Za-z0-9_-]+):\s*([ -~]*)")


class Service:
    """Puts a question to the service, and finds the answer in its reply."""

    def __init__(
        self,
        *,
        command: str | None,
        url: str | None,
        body: str | None,
        headers: Iterable[str],
        answer_field: str | None,
        timeout: float,
    ) -> None:
        if bool(command) == bool(url):
            cause = "two services are named" if command else "no service is named"
            raise SrcauditError(cause, remedy="Pass either --command or --url, or test the judge with --test-judge.")
        self._command, self._url, self._answer_field, self._timeout = command, url or "", answer_field, timeout
        self._headers = dict(map(_header, headers))
        if command and (body or self._headers):
            raise SrcauditError("--body and --header do not apply to a command", remedy="Use them with --url.")
        if url:
            host_of(url, "--url")
        self._body = _template(body) if body else None if PLACEHOLDER in self._url else {"question": PLACEHOLDER}

    def ask(self, question: str) -> Finished:
        """The answer as `text`, or an `error`."""
        if self._command:
            finished = run_command(self._command, question + "\n", self._timeout)
        else:
            url = self._url.replace(PLACEHOLDER, quote(question, safe=""))
            finished = send(url, _fill(self._body, question), self._timeout, self._headers)
        if finished.error:
            return replace(finished, text="")
        try:
            answer = _answer(finished.text, self._answer_field).strip()
        except LookupError as error:
            return Finished(error=error.args[0])
        return Finished(text=answer, error=None if answer else "the answer is empty")


def _header(line: str) -> tuple[str, str]:
    if match := _HEADER.fullmatch(line.strip()):
        return match[1], match[2]
    raise SrcauditError("this is not a header", "--header", "Write 'Name: value', in ASCII.")


def _template(body: str) -> Any:
    remedy = """Write it like this: '{"query": "{question}"}'"""
    try:
        template = json.loads(body)
    except ValueError as error:
        raise SrcauditError(f"this is not JSON: {error}", "--body", remedy) from error
    if PLACEHOLDER not in body:
        raise SrcauditError(f"there is no {PLACEHOLDER} in it", "--body", remedy)
    return template


def _fill(template: Any, question: str) -> Any:
    if isinstance(template, dict):
        return {key: _fill(value, question) for key, value in template.items()}
    if isinstance(template, list):
        return [_fill(value, question) for value in template]
    return template.replace(PLACEHOLDER, question) if isinstance(template, str) else template


def _answer(text: str, field: str | None) -> str:
    """Only the answer is searched for keywords: the rest of a JSON reply may quote the documents retrieved."""
    try:
        reply = json.loads(text)
    except (ValueError, RecursionError):
        reply = None
    if not field and not isinstance(reply, dict):
        if isinstance(reply, list):
            return json.dumps(reply, ensure_ascii=False)
        return reply if isinstance(reply, str) else text
    for path in [field] if field else _ANSWER_FIELDS:
        value = _follow(reply, path)
        if isinstance(value, str):
            return value
        if value is not None and (field or isinstance(value, int | float)):
            return json.dumps(value, ensure_ascii=False)
    found = f"has the fields {shorten(', '.join(reply), 120)}" if isinstance(reply, dict) else "is no JSON object"
    raise LookupError(f"the reply {found}, and no '{field or 'answer'}'; see --answer-field")


def _follow(value: Any, path: str) -> Any:
    for step in re.findall(r"[^.\[\]]+", path):
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
