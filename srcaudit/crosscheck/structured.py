"""Rationales that are JSON: their reasons, and the claims that they list."""

import re
from typing import Any

import orjson

from srcaudit.model.records import Claim

_FENCED = re.compile(r"```(?:json)?\s*([\[{].*?)```", re.DOTALL)
_REASON = re.compile(
    r"reason|rationale|expla|note|comment|justif|analysis|feedback|critique|why|summary|thought", re.IGNORECASE
)
_TEXT = re.compile(r"(?:statement|claim|text|span|quote|sentence|item|value|citation|entity)$", re.IGNORECASE)
_ACCUSED = re.compile(r"unsupported|hallucinat|fabricat|invented|ungrounded|unverifi|not_?found", re.IGNORECASE)
_DISPUTED = re.compile(r"contradict|incorrect|error|wrong|omi[st]|missing|issue|problem", re.IGNORECASE)
_APPROVAL = re.compile(
    r"(?:is_?)?(?:verdict|supported|faithful|grounded|correct|pass(?:ed)?|label|status|result|attributed)$",
    re.IGNORECASE,
)
_YES = frozenset(("1", "1.0", "true", "yes", "pass", "supported", "faithful", "correct", "grounded", "entailed", "ok"))
_DEEPEST = 12


def _approves(entry: dict[str, Any]) -> bool | None:
    for key, value in entry.items():
        if not isinstance(value, dict | list):
            if _APPROVAL.match(key):
                return str(value).lower() in _YES
            if _ACCUSED.search(key) and isinstance(value, bool):
                return not value
    return None


def _walk(value: Any, key: str, prose: list[str], claims: list[Claim], depth: int) -> None:
    if isinstance(value, str):
        if _REASON.search(key) or not key:
            prose.append(value)
        elif _ACCUSED.search(key) and len(value) > 4:
            prose.append(f"Unsupported: {value}")
        elif _DISPUTED.search(key) and len(value) > 4:
            prose.append(value if key.lower().startswith(("issue", "problem")) else f"Incorrect: {value}")
    elif isinstance(value, list) and depth < _DEEPEST:
        for item in value:
            _walk(item, key, prose, claims, depth + 1)
    elif isinstance(value, dict) and depth < _DEEPEST:
        text = next((v for k, v in value.items() if _TEXT.match(k) and isinstance(v, str)), None)
        if text is None:
            for name, item in value.items():
                _walk(item, name, prose, claims, depth + 1)
            return
        reason = " ".join(v for k, v in value.items() if _REASON.search(k) and isinstance(v, str))
        sorts = " ".join(
            [
                key,
                *(v for k, v in value.items() if k in ("type", "label", "verdict", "category") and isinstance(v, str)),
            ]
        )
        approved = _approves(value)
        if approved is None and re.match("(?:supported|correct|faithful|grounded)", key):
            approved = True
        if approved is None and not (_ACCUSED.search(sorts) or _DISPUTED.search(sorts) or reason):
            return
        claims.append(
            Claim(
                text=text, flagged=not approved, rationale=f"Incorrect. {reason}" if _DISPUTED.search(sorts) else reason
            )
        )


def unpack(rationale: str) -> tuple[str, list[Claim]]:
    """A rationale's prose and claims. One that holds no JSON is all prose."""
    fenced = _FENCED.search(rationale) if "```" in rationale else None
    body = fenced[1] if fenced else rationale.strip()
    try:
        value = orjson.loads(body) if body[:1] in ("{", "[") else None
    except orjson.JSONDecodeError:
        value = None
    if value is None:
        return rationale, []
    prose = [rationale[: fenced.start()], rationale[fenced.end() :]] if fenced else []
    claims: list[Claim] = []
    _walk(value, "", prose, claims, 0)
    return "\n\n".join(prose), claims
