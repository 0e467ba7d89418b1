"""A verifier's replies, recorded so that they can be shown again offline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import orjson

from srcaudit.errors import SrcauditError
from srcaudit.files.examples import shipped
from srcaudit.files.serial import dumps, restore
from srcaudit.files.writing import PathLike, atomic_write
from srcaudit.llm.chat import digest
from srcaudit.verifying.protocol import Inquiry, Verification

REPLAY_FORMAT = 1
DEMO_RECORDING = shipped("library") / "verifier-replies.jsonl"
NOT_RECORDED = "the recording has no reply to these charges"


@dataclass(frozen=True, kw_only=True)
class Recorded:
    """One line of a recording. Each answer is filed under its charge, so it outlasts a change of prompt or of order."""

    srcaudit_replay: int = REPLAY_FORMAT
    model: str
    id: str
    output: str
    """A hash of the output."""
    charges: tuple[str, ...]
    """A hash of each charge that `reply` answers."""
    reply: Verification
    second_reading: bool = False


def _charge_keys(inquiry: Inquiry) -> tuple[str, ...]:
    """The judge's words for each charge, and how many charges before it had the same."""
    worded = [(charge.text, charge.item) for charge in inquiry.charges]
    return tuple(digest([words, worded[:number].count(words)]) for number, words in enumerate(worded))


def write_recording(model: str, replies: Sequence[tuple[Inquiry, Verification]], path: PathLike) -> None:
    """Save the usable replies."""
    with atomic_write(path) as stream:
        for inquiry, reply in replies:
            if reply.error is None:
                output, charges = digest(inquiry.output), _charge_keys(inquiry)
                line = Recorded(model=model, id=inquiry.id, output=output, charges=charges, reply=reply)
                stream.write(dumps(replace(line, second_reading=inquiry.second_reading)))


class Replay:
    """Answers from a recording, and calls nothing. Its quotes are checked afresh, like any verifier's."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise SrcauditError("there is no recording of a verifier's replies", str(path), "Run it without --verify.")
        lines = [restore(Recorded, orjson.loads(line)) for line in path.read_bytes().splitlines()]
        self._recorded = {(line.id, line.output, line.second_reading): line for line in lines}
        self.gives_formulas = any(line.reply.figures for line in lines)
        self.gives_second_readings = any(line.second_reading for line in lines)
        self.model = ", ".join(sorted({line.model for line in lines}))
        self.name = f"replay of {self.model}"

    def _reply(self, inquiry: Inquiry) -> Verification:
        recorded = self._recorded.get((inquiry.id, digest(inquiry.output), inquiry.second_reading))
        wanted = _charge_keys(inquiry)
        if not recorded or not set(wanted) <= set(recorded.charges):
            return Verification(error=NOT_RECORDED)
        answers = dict(zip(recorded.charges, recorded.reply.charges, strict=True))
        # A statement that was found at fault still counts when it is no longer charged, so the record is not replayed.
        if any(answers[key].answer in ("contradicted", "unsupported") for key in answers.keys() - wanted):
            return Verification(error=NOT_RECORDED)
        return replace(recorded.reply, charges=tuple(answers[key] for key in wanted))

    def verify(self, inquiries: Sequence[Inquiry]) -> list[Verification]:
        """The recorded reply to each inquiry, or an error where there is none."""
        return list(map(self._reply, inquiries))
