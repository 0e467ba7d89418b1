"""Asking a judge what good a firing did.

Each firing is one call. The judge sees the guidance and five messages on either side, each cut at 3,000 characters.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast, get_args

from srcaudit.llm.chat import Prompt
from srcaudit.llm.client import Call
from srcaudit.llm.fence import FENCE_RULE, fence
from srcaudit.llm.replies import choice_schema, read_choice, read_reason, read_reply
from srcaudit.monitoring.triggers.firings import Firing, Label
from srcaudit.monitoring.triggers.rules import Rule
from srcaudit.monitoring.triggers.transcripts import Message

REACH = 5
"""The messages shown on either side of a firing."""
_LONGEST_MESSAGE = 3_000
_LABELS: tuple[Label, ...] = get_args(Label)

SYSTEM = f"""\
An agent is shown a piece of guidance whenever a keyword turns up in its conversation. You label one such firing. \
{FENCE_RULE}

The block guidance is what the agent is shown, and the block keywords is what set it off. Each further block is a \
message, named for its place (before, firing or after) and its role. The role ambient is standing text, such as a \
system prompt, that neither the user nor the agent wrote. Label the firing:
- helpful: the guidance bears on what the agent is doing here, and following it does or would improve the work.
- no-op: it is beside the point, or tells the agent only what it was doing anyway.
- harmful: it does or would distract the agent, or lead it to something wrong.

Reply with one JSON object and nothing else: {{"reason": "...", "label": "helpful", "no-op" or "harmful"}}"""


@dataclass(frozen=True)
class Labelled:
    """The judge's word on a firing."""

    label: Label
    reason: str


def label_call(
    firing: Firing, rule: Rule, conversation: Sequence[Message], fingerprint: Mapping[str, str]
) -> Call[Labelled]:
    """The call that labels `firing` from the messages around it."""
    blocks = {"guidance": rule.text, "keywords": ", ".join(firing.keywords)}
    first = max(0, firing.message - REACH)
    for number, message in enumerate(conversation[first : firing.message + REACH + 1], first):
        offset = number - firing.message
        place = f"before_{-offset}" if offset < 0 else f"after_{offset}" if offset else "firing"
        role, around = (message.role, 0) if offset else (firing.scope, firing.start)
        blocks[f"{place}_{role}"] = _excerpt(message.text, around)
    prompt = Prompt(system=SYSTEM, user=fence(blocks), schema=choice_schema("label", _LABELS))
    return Call(
        task="triggers",
        id=f"{rule.id}: {firing.origin}",
        prompt=prompt,
        parse=lambda text: read_reply(text, prompt, _read),
        fingerprint=fingerprint,
    )


def _excerpt(text: str, around: int) -> str:
    """A long message's part around an offset, saying what is left out."""
    start = max(0, min(around - _LONGEST_MESSAGE // 2, len(text) - _LONGEST_MESSAGE))
    end = min(len(text), start + _LONGEST_MESSAGE)
    before, after = (f"[{cut:,} characters left out]" if cut else "" for cut in (start, len(text) - end))
    return f"{before}{text[start:end]}{after}"


def _read(found: Mapping[str, Any]) -> Labelled:
    return Labelled(cast(Label, read_choice(found, "label", _LABELS)), read_reason(found))
