"""Rationales that are JSON: their reasons, and the claims that they list."""

from typing import Any

from srcaudit.document.embedded import find_json
from srcaudit.lang.meanings import words
from srcaudit.model.records import Claim
from srcaudit.runtime.patterns import pattern

_OPENS = pattern(r"(?:^|\n|```(?:json)?|: ) {0,8}$")
_FENCE = pattern(r"```(?:json)?")
_REASON = pattern(r"reason|rationale|expla|note|comment|justif|analysis|feedback|critique|why|summary|thought|detail")
_TEXT = pattern(r"(?:\w+_)?(?:statement|claim|text|span|quote|sentence|item|value|citation|entity|token|mention)$")
_ACCUSED = pattern(
    r"un(?:supported|grounded|verifi|sourced)|hallucinat|fabricat|invent|made.?up|not.?(?:found|in|supp)"
)
_DISPUTED = pattern(r"contradict|incorrect|wrong|inaccura|mismatch|misattrib|omi[st]|missing")
_FAULT = pattern(r"error|issue|problem|violation|lookup|flag")
_PRAISED = pattern(r"supported|correct|faithful|grounded|verified")
_APPROVAL = pattern(
    r"(?:is_?)?(?:verdict|supported|faithful|grounded|verified|correct|pass(?:ed)?|label|status|result|attributed"
    r"|(?:found|present)(?:_?in\w+)?|in_?(?:source|context|reference))$"
)
_SORT = pattern(r"(?:\w+_)?(?:type|kind|label|verdict|category|status)$")
_COPIED = pattern(r"(?:\w+_)?(?:output|answer|response|question|query|input|context|source|reference|model|prompt)$")
_YES = words("approving")
_DEEPEST = 12


def _approves(entry: dict[str, Any]) -> bool | None:
    for key, value in entry.items():
        if not isinstance(value, dict | list):
            if _APPROVAL.match(key):
                return str(value).lower() in _YES
            if _ACCUSED.search(key) and isinstance(value, bool):
                return not value
    return None


class _Walk:
    """Gathers the prose and the claims of a JSON value."""

    def __init__(self) -> None:
        self.prose: list[str] = []
        self.claims: list[Claim] = []

    def _text(self, text: str, key: str) -> None:
        lower, worded = key.lower(), " " in text.strip() or not text.isascii()
        if _REASON.search(lower) and not _ACCUSED.search(lower):
            self.prose.append(text)
        elif text.lower() in _YES or text.lower() in ("no", "none", "false", "n/a", ""):
            return
        elif _ACCUSED.search(lower):
            self.claims.append(Claim(text=text, flagged=True))
        elif _DISPUTED.search(lower):
            self.prose.append(f"Incorrect, {text}")
        elif _FAULT.search(lower) or (worded and not (_COPIED.match(lower) or _PRAISED.match(lower))):
            self.prose.append(f"{key}: {text}" if any(map(str.isdigit, key)) else text)
        elif any(map(str.isdigit, key)) or (_ACCUSED.match(text.lower()) and not _SORT.match(lower)):
            self.prose.append(f"{key}: {text.replace('_', ' ')}")

    def _entry(self, entry: dict[str, Any], text: str, key: str) -> None:
        strings = {name: value for name, value in entry.items() if isinstance(value, str)}
        reason = " ".join(value for name, value in strings.items() if _REASON.search(name) or _FAULT.fullmatch(name))
        sorts = " ".join([key, *(value.lower() for name, value in strings.items() if _SORT.match(name))])
        approved = _approves(entry)
        if approved or (approved is None and _PRAISED.match(key)):
            return
        accused = _ACCUSED.search(sorts) is not None
        if _DISPUTED.search(sorts) or (_FAULT.search(sorts) and not accused and not reason):
            reason = f"It is wrong. {reason}".strip()
        if approved is False or accused or reason:
            self.claims.append(Claim(text=text, flagged=True, rationale=reason))

    def visit(self, value: Any, key: str = "", depth: int = 0) -> None:
        """Take in a value that stands under a key."""
        if isinstance(value, str):
            self._text(value, key)
        elif depth >= _DEEPEST:
            return
        elif isinstance(value, list):
            for item in value:
                self.visit(item, key, depth + 1)
        elif isinstance(value, dict):
            entry = {str(name).lower(): item for name, item in value.items()}
            text = next((item for name, item in entry.items() if _TEXT.match(name) and isinstance(item, str)), None)
            if text is not None and (depth or _approves(entry) is not None):
                self._entry(entry, text, key.lower())
            else:
                # The fields of `{"errors": [{"found": …}]}` are faults, whatever they are called.
                listed = depth > 1 and (_FAULT.search(key.lower()) or _ACCUSED.search(key.lower()))
                for name, item in value.items():
                    own = _REASON.search(str(name).lower()) or _SORT.match(str(name).lower())
                    self.visit(item, key if listed and not own else str(name), depth + 1)


def unpack(rationale: str) -> tuple[str, list[Claim]]:
    """A rationale's prose and claims. One that holds no JSON is all prose, and so is JSON that a sentence cites."""
    found = [data for data in find_json(rationale) if _OPENS.search(rationale, max(data.start - 20, 0), data.start)]
    if not found or not any(data.value for data in found):
        return rationale, []
    walk = _Walk()
    walk.visit(found[0].value if len(found) == 1 else [data.value for data in found])
    around = (_FENCE.sub("", text) for text in (rationale[: found[0].start], rationale[found[-1].end :]))
    return "\n\n".join([*around, *walk.prose]), walk.claims
