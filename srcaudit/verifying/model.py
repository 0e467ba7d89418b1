"""The verifier that asks a chat model."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import NamedTuple, Unpack

from srcaudit.document.sentences import sentence_around, sentence_ends
from srcaudit.errors import SrcauditError
from srcaudit.llm.chat import BYTES_PER_TOKEN, Prompt
from srcaudit.llm.client import NOT_ASKED, Call, Client, Usage
from srcaudit.llm.options import ModelOptions, Settings
from srcaudit.llm.replies import read_reply
from srcaudit.readers.options import Notify
from srcaudit.runtime.keywords import strict_keywords
from srcaudit.verifying import known_answers
from srcaudit.verifying.excerpt import excerpt
from srcaudit.verifying.prompt import WORDING, prompt_for, read_verification
from srcaudit.verifying.protocol import Inquiry, Verification
from srcaudit.verifying.source_text import readable

DEFAULT_WINDOW = 32_000
_REPLY_TOKENS = 1_000
_MOST_PASSAGE_CHARACTERS = 16_000
"""Past this, further passages cost much and seldom hold the evidence."""
_FIRST_PASSAGE_CHARACTERS = 12_000
"""What is shown first of a longer source that gives no excerpt, where all of it can still follow."""
_SHORT_SOURCE = 2_000
_EXCERPT_SHARE = 0.85
"""An excerpt of a shorter source, or a larger one, saves too little for the risk of a further call."""
_SPARE_PASSAGES = 8
"""In the excerpt of a long source, since a further call with all of it would cost far more than these."""
_FEWEST_CHARACTERS = 200
_MOST_STATEMENTS = 60
_NO_ROOM = "the source does not fit the window, and no passage that bears on the output does; raise --window"


def _statements(inquiry: Inquiry) -> Iterator[str]:
    """What to retrieve passages for: the output as a whole, the accused sentences, and then the others."""
    output = inquiry.output
    yield f"{inquiry.question} {output}"
    for charge in inquiry.charges:
        span = charge.span
        yield output[slice(*sentence_around(output, span.start, span.end))] if span else charge.item or charge.text
    ends = sentence_ends(output)
    yield from (output[start:end] for start, end in zip([0, *ends], ends[:_MOST_STATEMENTS], strict=False))


class _Shown(NamedTuple):
    """An inquiry as a prompt, with all of the source or with passages."""

    inquiry: Inquiry
    prompt: Prompt
    whole: bool


def _lacks_evidence(reply: Verification, inquiry: Inquiry) -> bool:
    """Whether a reply to passages may be other than one to the whole source."""
    answers = [*(answer.answer for answer in reply.charges), *(doubt.answer for doubt in reply.other)]
    lacking = "unsupported" in answers or "unsure" in answers or len(reply.figures) < len(inquiry.figures)
    return lacking and not reply.saw_whole_source and reply.error is None


class ModelVerifier:
    """Asks a chat model about each record, once it has passed a test. `window` is its context size in tokens."""

    gives_second_readings = True

    @strict_keywords
    def __init__(
        self, *, window: int = DEFAULT_WINDOW, on_notice: Notify | None = None, **options: Unpack[ModelOptions]
    ) -> None:
        settings = Settings(**options)
        reply_tokens = settings.max_tokens or _REPLY_TOKENS
        if window <= reply_tokens:
            cause = f"{window} tokens leave no room beside a reply of {reply_tokens}"
            raise SrcauditError(cause, "--window", "Raise it.")
        self._room = window - reply_tokens
        self._client = Client(settings, on_notice)
        self._fingerprint = self._client.fingerprint(prompt=WORDING)
        self._test: list[Verification] = []
        self._failure: str | None = None

    @property
    def name(self) -> str:
        """The model's name."""
        return self._client.model

    @property
    def usage(self) -> Usage:
        """The calls and tokens so far or, in a dry run, those to come."""
        return self._client.usage

    def run(self) -> AbstractContextManager[None]:
        """The span of one audit, at whose end a batch file is written."""
        if any(reply.error for reply in self._test) and self._failure:
            self._test = []
        return self._client.files.round()

    def _characters(self, inquiry: Inquiry) -> int:
        """How much of the source the window has room for."""
        return (self._room - prompt_for(inquiry, [], whole=False).tokens) * BYTES_PER_TOKEN

    def _whole(self, inquiry: Inquiry) -> _Shown | None:
        if (documents := inquiry.source.whole(self._characters(inquiry))) is None:
            return None
        prompt = prompt_for(inquiry, documents, whole=True)
        return _Shown(inquiry, prompt, True) if prompt.tokens <= self._room else None

    def _passages(self, inquiry: Inquiry, most: int) -> _Shown | None:
        limit = min(self._characters(inquiry), most)
        while limit >= _FEWEST_CHARACTERS and (documents := inquiry.source.passages(_statements(inquiry), limit)):
            prompt = prompt_for(inquiry, documents, whole=False)
            if prompt.tokens <= self._room:
                return _Shown(inquiry, prompt, False)
            # Labels, and scripts that take several bytes a character, cost more than `limit` allowed for.
            limit = limit * 4 // 5
        return None

    def _excerpt(self, inquiry: Inquiry, whole: _Shown) -> _Shown | None:
        # Nothing shows where the operands of an open figure stand. And one table or story is read as a whole.
        documents = inquiry.source.whole(self._characters(inquiry)) or []
        if inquiry.figures or len({document.id for document in documents}) < 2:
            return None
        long = inquiry.source.whole(_MOST_PASSAGE_CHARACTERS) is None
        if not (passages := excerpt(inquiry, _SPARE_PASSAGES * long)):
            return None
        prompt = prompt_for(inquiry, readable(passages), whole=False)
        return _Shown(inquiry, prompt, False) if prompt.tokens <= _EXCERPT_SHARE * whole.prompt.tokens else None

    def _first(self, inquiry: Inquiry, whole: _Shown | None) -> _Shown | None:
        if not whole:
            return self._passages(inquiry, _MOST_PASSAGE_CHARACTERS)
        if inquiry.source.whole(_SHORT_SOURCE) is not None:
            return whole
        if shown := self._excerpt(inquiry, whole):
            return shown
        if inquiry.second_reading or inquiry.source.whole(_MOST_PASSAGE_CHARACTERS) is not None:
            return whole
        return self._passages(inquiry, _FIRST_PASSAGE_CHARACTERS) or whole

    def _call(self, shown: _Shown, task: str) -> Call[Verification]:
        inquiry, prompt, whole = shown

        def parse(text: str) -> Verification:
            return read_reply(text, prompt, lambda found: read_verification(found, inquiry, whole=whole))

        subject = {"question": inquiry.question, "output": inquiry.output}
        return Call(
            task=task, id=inquiry.id, prompt=prompt, parse=parse, fingerprint=self._fingerprint, subject=subject
        )

    def _ask(self, prompts: Sequence[_Shown | None], task: str = "verify") -> list[Verification]:
        answers = iter(self._client.ask([self._call(shown, task) for shown in prompts if shown]))
        replies = []
        for shown in prompts:
            if not shown:
                replies.append(Verification(error=_NO_ROOM))
                continue
            answer = next(answers)
            replies.append(answer.value or Verification(error=answer.error, pending=answer.error == NOT_ASKED))
        return replies

    def _replies(self, inquiries: Sequence[Inquiry]) -> list[Verification]:
        """Passages prove no absence, so where they lack the evidence, the whole source follows if it fits."""
        wholes = list(map(self._whole, inquiries))
        replies = self._ask(list(map(self._first, inquiries, wholes)))
        again = [at for at, reply in enumerate(replies) if wholes[at] and _lacks_evidence(reply, inquiries[at])]
        for at, reply in zip(again, self._ask([wholes[at] for at in again]) if again else (), strict=True):
            # Without the rest of the source, a doubt about what the passages lack can be neither kept nor dropped.
            if not reply.error or any(doubt.answer == "unsupported" for doubt in replies[at].other):
                replies[at] = reply
        return replies

    def verify(self, inquiries: Sequence[Inquiry]) -> list[Verification]:
        """A reply to each inquiry: from the log where it has one, and else from the model."""
        with self._client.files.round():
            if not self._test:
                self._test = self._ask(list(map(self._whole, known_answers.inquiries())), "verifier-test")
                self._failure = known_answers.shortfall(self._test)
            waiting = self._failure is not None and any(reply.pending for reply in self._test)
            # A batch's results are paid for already, and go into the log whatever the test says.
            paid = bool(self._client.settings.batch_in) and self._client.settings.batch_out is None
            replies = self._replies(inquiries) if waiting or paid or not self._failure else []
        if waiting:
            return [Verification(error=NOT_ASKED, pending=True)] * len(inquiries)
        if self._failure:
            return [Verification(error=self._failure, test="failed")] * len(inquiries)
        return [replace(reply, test="passed") for reply in replies]
