"""The one client: calls run concurrently under a limit, and each is logged and paid for once."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from srcaudit.judging.chat import ModelUnavailable, Prompt, Reply, digest, estimate_tokens
from srcaudit.judging.completions import CompletionsBackend
from srcaudit.judging.log import Entry, Log
from srcaudit.judging.masking import mask
from srcaudit.judging.options import Settings
from srcaudit.model.version import __version__
from srcaudit.text.display import count

T = TypeVar("T")

NOT_ASKED = "not asked in a dry run"
_SECONDS_BETWEEN_NOTICES = 15


@dataclass(frozen=True, kw_only=True)
class Call(Generic[T]):
    """A prompt, and how to read its reply."""

    task: str
    """What the log calls this kind of call, such as `judge`."""
    id: str
    prompt: Prompt
    parse: Callable[[str], T]
    """Raises ValueError, with the cause, for a reply that cannot be used. What it returns is logged."""
    fingerprint: Mapping[str, str] = field(default_factory=dict)
    subject: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer(Generic[T]):
    """A parsed reply, or why there is none."""

    value: T | None = None
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Usage:
    """What a run cost or, in a dry run, would cost. Tokens are the server's counts, or else estimates."""

    dry_run: bool = False
    calls: int = 0
    reused: int = 0
    """Replies taken from the log, or from an identical call of the same run."""
    failed: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def describe(self) -> str:
        """The cost in a sentence."""
        calls, reused = (
            count(self.calls, "call"),
            f"; {count(self.reused, 'reply', 'replies')} reused" * (self.reused > 0),
        )
        if self.dry_run:
            return f"Dry run: {calls} to make, with about {count(self.prompt_tokens, 'prompt token')}{reused}."
        tokens = f", {self.prompt_tokens:,} prompt and {self.completion_tokens:,} reply tokens" * (
            self.prompt_tokens > 0
        )
        return f"{calls} made{tokens}{reused}."


class Client:
    """Asks the model that `settings` names."""

    def __init__(self, settings: Settings, on_notice: Callable[[str], None] | None = None) -> None:
        self._settings = settings
        self._on_notice = on_notice or (lambda message: None)
        self._backend = settings.backend(self._on_notice)
        self.model = self._backend.name
        self.log = Log(settings.log, settings.key)
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()
        self._replies: dict[str, Reply] = {}
        self._logged: set[tuple[str, str, str]] = set()
        for entry in self.log.entries():
            if entry.key and entry.reply and not entry.error and not settings.fresh:
                self._replies[entry.key] = entry.reply
                self._logged.add((entry.key, entry.id, digest(entry.fingerprint)))
        if not settings.dry_run:
            self.log.prepare()

    @property
    def usage(self) -> Usage:
        """The totals of all calls so far."""
        return Usage(dry_run=self._settings.dry_run, **self._counts)

    def fingerprint(self, **parts: object) -> dict[str, str]:
        """Hashes of the model's `parameters` and of `parts`, such as `prompt` and `rubric`."""
        return {name: digest(part) for name, part in (parts | {"parameters": self._backend.parameters}).items()}

    def signature(self, fingerprint: Mapping[str, str]) -> str:
        """The line that names a run's version, judge and fingerprint."""
        return signature(judge=self.model, **fingerprint)

    def ask(self, calls: Iterable[Call[T]], *, keep_going: bool = False) -> list[Answer[T]]:
        """An answer for each call, in order. `calls` is drawn from only as fast as the model replies.

        Once the model is unavailable this raises `ModelUnavailable`, or with `keep_going` fails the calls left.
        """
        batch = _Batch(keep_going)
        answers: list[Future[Answer[T]]] = []
        running: dict[str, Future[Answer[T]]] = {}
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            for call in calls:
                key = digest([self._settings.server, self.model, self._backend.parameters, vars(call.prompt)], 32)
                if key in running:
                    wait([running.pop(key)])
                answers.append(pool.submit(self._answer, call, key, batch))
                running[key] = answers[-1]
                self._drain(running, 2 * self._settings.concurrency, batch)
            self._drain(running, 0, batch)
            return [answer.result() for answer in answers]
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            self._on_notice("waiting for the calls under way, so that the log keeps them")
            raise
        finally:
            pool.shutdown(cancel_futures=True)
            if isinstance(self._backend, CompletionsBackend):
                self._backend.close()

    def _drain(self, running: dict[str, Future[Answer[T]]], most: int, batch: "_Batch") -> None:
        while len(running) > most:
            done, _ = wait(running.values(), return_when=FIRST_COMPLETED)
            for key in [key for key, future in running.items() if future in done]:
                running.pop(key).result()
            if time.monotonic() > batch.last_notice + _SECONDS_BETWEEN_NOTICES:
                batch.last_notice = time.monotonic()
                self._on_notice(f"{count(self._counts['calls'], 'call')} so far, {self._counts['failed']:,} failed")

    def _answer(self, call: Call[T], key: str, batch: "_Batch") -> Answer[T]:
        if (known := self._replies.get(key)) and not (answer := _parse(call, known)).error:
            self._count(reused=1)
            self._record(call, key, known, answer, reused=True)
            return answer
        if self._settings.dry_run:
            self._count(**{"reused": 1} if key in batch.planned else {"calls": 1, "prompt_tokens": call.prompt.tokens})
            batch.planned.add(key)
            return Answer(error=NOT_ASKED)
        if batch.unavailable is None:
            reply = self._complete(call.prompt, batch)
            answer = _parse(call, reply)
            self._record(call, key, reply, answer, reused=False)
            self._count(calls=1, failed=answer.error is not None, **_tokens(call.prompt, reply))
        else:
            answer = Answer(error=f"not asked: {batch.unavailable}")
        if batch.unavailable and not batch.keep_going:
            stop = batch.unavailable
            resume = f" Then run again: {self.log.path} keeps the replies so far." if self.log.path else ""
            raise ModelUnavailable(stop.cause, stop.where, (stop.remedy or "") + (resume if self._replies else ""))
        return answer

    def _complete(self, prompt: Prompt, batch: "_Batch") -> Reply:
        try:
            reply = self._backend.complete(prompt)
        except ModelUnavailable as error:
            batch.unavailable = error
            reply = Reply(error=str(error))
        keys = [self._settings.key]
        return replace(reply, text=mask(reply.text, keys), error=reply.error and mask(reply.error, keys))

    def _record(self, call: Call[T], key: str, reply: Reply, answer: Answer[T], *, reused: bool) -> None:
        logged = (key, call.id, digest(call.fingerprint))
        if self._settings.dry_run or (reused and logged in self._logged):
            return
        self.log.append(
            Entry(
                task=call.task,
                id=call.id,
                model=self.model,
                fingerprint=call.fingerprint,
                subject=call.subject,
                result=answer.value,
                error=answer.error,
                key=key,
                reused=reused,
                prompt=call.prompt,
                reply=reply,
            )
        )
        if answer.error is None:
            self._replies[key] = reply
            self._logged.add(logged)

    def _count(self, **amounts: int) -> None:
        with self._lock:
            self._counts.update({name: int(amount) for name, amount in amounts.items()})


@dataclass
class _Batch:
    """What the calls of one `ask` share."""

    keep_going: bool
    unavailable: ModelUnavailable | None = None
    planned: set[str] = field(default_factory=set)
    last_notice: float = field(default_factory=time.monotonic)


def signature(**parts: object) -> str:
    """The one line that a report carries to say how it was made."""
    return "|".join([f"srcaudit:{__version__}", *(f"{name}:{part}" for name, part in parts.items())])


def _parse(call: Call[T], reply: Reply) -> Answer[T]:
    if reply.error or not reply.text.strip():
        return Answer(error=reply.error or "the reply is empty")
    try:
        return Answer(call.parse(reply.text))
    except ValueError as error:
        return Answer(error=f"the reply cannot be used: {error}")


def _tokens(prompt: Prompt, reply: Reply) -> dict[str, Any]:
    if not reply.text and reply.prompt_tokens is None:
        return {}
    return {
        "prompt_tokens": reply.prompt_tokens or prompt.tokens,
        "completion_tokens": reply.completion_tokens or estimate_tokens(reply.text),
    }
