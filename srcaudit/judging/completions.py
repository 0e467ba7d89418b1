"""A model behind an OpenAI-compatible chat-completions server. The SDK does all retrying."""

import json
import re
import threading
from collections.abc import Callable, Mapping
from typing import Any

from srcaudit.judging.chat import ModelUnavailable, Prompt, Reply
from srcaudit.judging.masking import host_of, mask_error
from srcaudit.model.errors import require
from srcaudit.text.display import shorten

_QUOTA_CODES = (
    "insufficient_quota", "credit_balance_exhausted", "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded", "organization_usage_limit_exceeded",
)  # fmt: skip
_FAILURES_IN_A_ROW = 20
_REJECTED = (400, 415, 422, 501)
_TOO_LONG = re.compile(r"(?i)context[ _](?:length|window|size)|too long|too many tokens")
_STOPS = {"length": "the reply was cut off at the token limit", "content_filter": "a content filter stopped the reply"}

# What a server may reject, in the order in which each is given up, with the words that blame it.
_OPTIONAL = {
    "temperature": "temperature",
    "max_completion_tokens": "max_completion_tokens",
    "max_tokens": "max_tokens",
    "json_schema": "response_format|json_schema|structured output|grammar",
    "json_object": "response_format|json_object|json mode",
    "system": r"system (?:role|message|prompt)|'system'|developer instruction",
}


class CompletionsBackend:
    """Calls `/chat/completions`, and stops sending whatever the server turns out to reject."""

    def __init__(
        self,
        base_url: str,
        name: str,
        *,
        key: str,
        temperature: float,
        max_tokens: int | None,
        timeout: float,
        retries: int,
        on_notice: Callable[[str], None],
    ) -> None:
        self.name = name
        self.parameters: Mapping[str, Any] = {"temperature": float(temperature), "max_tokens": max_tokens}
        self._host = host_of(base_url, "--base-url")
        self._base_url = base_url.rstrip("/").removesuffix("/chat/completions")
        self._key, self._timeout, self._retries, self._on_notice = key, timeout, retries, on_notice
        self._lock = threading.Lock()
        self._sdk: Any = None
        self._rejected: frozenset[str] = frozenset()
        self._failures = 0

    def complete(self, prompt: Prompt) -> Reply:
        openai = require("openai", "judge", "A call to a model server")
        rejected = self._rejected
        while True:
            body, optional = self._request(prompt, rejected)
            try:
                response = self._connect(openai).chat.completions.with_raw_response.create(**body)
            except openai.APIStatusError as error:
                blamed = _blame(error.response, optional)
                if blamed is None:
                    return self._status_failure(error.response)
                rejected |= {blamed}
            except openai.APITimeoutError:
                return self._failure(f"timed out after {self._timeout:g} s")
            except openai.APIConnectionError as error:
                return self._failure(f"cannot reach {self._host}: {self._safe(str(error.__cause__ or error))}")
            else:
                self._succeed(rejected)
                return _read_completion(response.http_response.text, optional)

    def close(self) -> None:
        """Drop the open connections."""
        if self._sdk is not None:
            self._sdk.close()
            self._sdk = None

    def _connect(self, openai: Any) -> Any:
        with self._lock:
            if self._sdk is None:
                self._sdk = openai.OpenAI(
                    base_url=self._base_url,
                    api_key=self._key or "none",
                    timeout=openai.Timeout(self._timeout, connect=min(self._timeout, 5)),
                    max_retries=self._retries,
                    http_client=openai.DefaultHttpxClient(event_hooks={"response": [_never_retry_quota]}),
                )
            return self._sdk

    def _request(self, prompt: Prompt, rejected: frozenset[str]) -> tuple[dict[str, Any], list[str]]:
        """The request's body, and the optional features that it uses."""
        wanted: list[list[tuple[str, dict[str, Any]]]] = [
            [("temperature", {"temperature": self.parameters["temperature"]})]
        ]
        if limit := self.parameters["max_tokens"]:
            wanted.append([(name, {name: limit}) for name in ("max_completion_tokens", "max_tokens")])
        if prompt.schema:
            strict = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": prompt.schema}}
            wanted.append([(str(f["type"]), {"response_format": f}) for f in (strict, {"type": "json_object"})])
        if prompt.system:
            messages = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
            wanted.append([("system", {"messages": messages})])
        merged = f"{prompt.system}\n\n{prompt.user}".lstrip()
        body: dict[str, Any] = {"model": self.name, "messages": [{"role": "user", "content": merged}]}
        used = []
        for alternatives in wanted:
            for feature, fields in [pair for pair in alternatives if pair[0] not in rejected][:1]:
                used.append(feature)
                body |= fields
        return body, used

    def _succeed(self, rejected: frozenset[str]) -> None:
        # A rejection is remembered only now: a guess that did not help must not weaken later calls.
        with self._lock:
            self._failures = 0
            learnt, self._rejected = rejected - self._rejected, rejected | self._rejected
        if learnt:
            self._on_notice(f"{self._host} rejects {' and '.join(sorted(learnt))}; going on without")

    def _status_failure(self, response: Any) -> Reply:
        status = response.status_code
        cause = f"HTTP {status}: {self._safe(str(_error_of(response).get('message') or response.text))}".rstrip(": ")
        if _out_of_quota(response):
            raise ModelUnavailable(f"the quota is exhausted ({cause})", self._host, "Add credit or raise the limit.")
        if status == 401:
            raise ModelUnavailable(cause, self._host, "Set OPENAI_API_KEY, or name its variable with --api-key-env.")
        if status in (404, 405):
            raise ModelUnavailable(cause, self._host, "Check --model and --base-url, which usually ends in /v1.")
        return Reply(error=cause) if status in (*_REJECTED, 413) else self._failure(cause)

    def _failure(self, cause: str) -> Reply:
        with self._lock:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW:
                message = f"{_FAILURES_IN_A_ROW} calls in a row failed ({cause})"
                raise ModelUnavailable(message, self._host, "Check the server, or lower --concurrency.")
        return Reply(error=cause)

    def _safe(self, message: str) -> str:
        return shorten(mask_error(message, [self._key]), 300)


def _error_of(response: Any) -> Mapping[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    body = body[0] if isinstance(body, list) and body else body
    error = body.get("error", body) if isinstance(body, dict) else body
    return error if isinstance(error, dict) else {"message": error}


def _out_of_quota(response: Any) -> bool:
    error = _error_of(response)
    return response.status_code == 402 or error.get("type") in _QUOTA_CODES or error.get("code") in _QUOTA_CODES


def _never_retry_quota(response: Any) -> None:
    """The SDK retries every 429 unless this header says otherwise."""
    if response.status_code == 429:
        response.read()
        if _out_of_quota(response):
            response.headers["x-should-retry"] = "false"


def _blame(response: Any, used: list[str]) -> str | None:
    """The feature to give up after this error, if giving one up may help."""
    if response.status_code not in _REJECTED or _out_of_quota(response):
        return None
    error = _error_of(response)
    message = str(error.get("message") or response.text)
    if _TOO_LONG.search(f"{error.get('code')} {message}"):
        return None
    for words in (str(error.get("param")), message):
        for feature in used:
            if re.search(_OPTIONAL[feature], words, re.IGNORECASE):
                return feature
    # Servers that do not say what they dislike mostly mean the response format.
    return next((feature for feature in used if feature.startswith("json_")), None)


def _read_completion(text: str, used: list[str]) -> Reply:
    try:
        body = json.loads(text)
        choice, usage = body["choices"][0], body.get("usage") or {}
        content, refusal = choice["message"].get("content") or "", choice["message"].get("refusal")
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content if part.get("type") == "text")
        counts = [usage.get(name) for name in ("prompt_tokens", "completion_tokens")]
        error = f"the model refused: {shorten(refusal, 200)}" if refusal else _STOPS.get(choice.get("finish_reason"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Reply(text=text[:2000], error="the server's response is not a chat completion")
    prompt_tokens, completion_tokens = (count if isinstance(count, int) else None for count in counts)
    return Reply(
        text=content if isinstance(content, str) else json.dumps(content),
        error=error,
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
        details={"served_by": body.get("model"), "accepted": used},
    )
