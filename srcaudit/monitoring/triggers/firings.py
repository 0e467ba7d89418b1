"""Finding where rules fire in a conversation.

Ambient text is system and developer messages, what stands in one of the file's `ambient_tags`, and any rule's own
`text` of 20 characters or more. The assistant's thinking does not count. Keywords match whole words, so an agent that
matches substrings fires more often.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from srcaudit.display import shorten
from srcaudit.monitoring.triggers.rules import RuleFile
from srcaudit.monitoring.triggers.transcripts import Message
from srcaudit.text.terms import Terms

Scope = Literal["user", "assistant", "tool", "ambient"]
Label = Literal["helpful", "no-op", "harmful"]

_SNIPPET_REACH = 40
# Shorter guidance, such as "Run the tests", may as well be somebody's own words.
_SHORTEST_ECHO = 20


@dataclass(frozen=True, kw_only=True)
class Firing:
    """A rule firing on one message, however many of its keywords stand there."""

    rule: str
    keywords: tuple[str, ...]
    scope: Scope
    origin: str
    message: int
    """The index of the message in its conversation."""
    start: int
    """Where the first keyword stands in the message's text."""
    snippet: str
    label: Label | None = None
    reason: str = ""
    error: str | None = None


class Matcher:
    """Finds the keywords of all the rules in one pass over each message."""

    def __init__(self, file: RuleFile) -> None:
        self._rules_of: dict[str, list[str]] = {}
        for rule in file.rules:
            for keyword in rule.keywords:
                self._rules_of.setdefault(keyword, []).append(rule.id)
        self._terms = Terms(self._rules_of)
        self._echoes = [rule.text for rule in file.rules if len(rule.text) >= _SHORTEST_ECHO]
        self._tags = [(re.compile(rf"<{re.escape(tag)}[\s>]"), f"</{tag}>") for tag in file.ambient_tags]

    def firings(self, conversation: Sequence[Message]) -> Iterator[Firing]:
        """The firings in order. A message with ambient text inside can fire a rule in two scopes."""
        for number, message in enumerate(conversation):
            hits = self._terms.find(message.text)
            edges = self._ambient_edges(message) if hits else []
            grouped: dict[tuple[str, Scope], list[tuple[str, int, int]]] = {}
            for hit in hits:
                scope = "ambient" if bisect_right(edges, hit[1]) % 2 else cast(Scope, message.role)
                for rule in self._rules_of[hit[0]]:
                    grouped.setdefault((rule, scope), []).append(hit)
            for (rule, scope), found in grouped.items():
                _, start, end = found[0]
                yield Firing(
                    rule=rule,
                    keywords=tuple(dict.fromkeys(keyword for keyword, _, _ in found)),
                    scope=scope,
                    origin=message.origin,
                    message=number,
                    start=start,
                    snippet=shorten(message.text[max(0, start - _SNIPPET_REACH) : end + _SNIPPET_REACH], 200),
                )

    def _ambient_edges(self, message: Message) -> list[int]:
        """The starts and ends, in turn, of the stretches that neither the user, the agent nor a tool wrote."""
        if message.role == "system":
            return [0, len(message.text)]
        edges: list[int] = []
        for start, end in sorted(self._ambient_spans(message.text)) if message.role != "assistant" else ():
            if edges and start <= edges[-1]:
                edges[-1] = max(edges[-1], end)
            else:
                edges += [start, end]
        return edges

    def _ambient_spans(self, text: str) -> Iterator[tuple[int, int]]:
        for echo in self._echoes:
            end = 0
            while (start := text.find(echo, end)) >= 0:
                yield start, (end := start + len(echo))
        for opening, closing in self._tags:
            end = 0
            while (opened := opening.search(text, end)) and (close := text.find(closing, opened.end())) >= 0:
                yield opened.start(), (end := close + len(closing))
