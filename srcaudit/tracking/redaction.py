"""How much of a finding a baseline spells out. The file is committed, and an output may hold keys or card numbers.

`text` gives up to 32 characters of plain words, short figures and short codes. Anything else becomes `…`, and the hash
takes only 16 bits of it, so that it confirms no guess.
"""

import hashlib
import re

_LONGEST = 32
_MOST_DIGITS, _DATE_DIGITS = 6, 8
_PLAIN = re.compile(r"[\W_]*(?:[^\W\d_]{1,14}(?:['’-][^\W\d_]{1,14})?|(?:[A-Z]{1,6}-)*[\d.,:/-]+[^\W\d_]{0,3})?[\W_]*")
"""A word, a figure or a short code. Keys, passwords and addresses mix their characters in other ways."""


def shown(rule: str, text: str) -> str:
    """The text's opening, as far as it is in plain words and has too few digits to be an account's number."""
    words, kept = text.split(), list[str]()
    few_digits = sum(map(str.isdigit, text)) <= (_DATE_DIGITS if rule.endswith("-date") else _MOST_DIGITS)
    for word in words:
        is_plain = _PLAIN.fullmatch(word[: _LONGEST + 1]) and (few_digits or not any(map(str.isdigit, word)))
        if not is_plain or len(" ".join([*kept, word])) > _LONGEST:
            break
        kept.append(word)
    return " ".join(kept if kept == words else [*kept, "…"])


def stand_in(folded: str) -> str:
    """What a hash takes in place of a text that is not shown. Sixteen bits are too few to confirm a guess of it."""
    return hashlib.sha256(folded.encode("utf-8", "surrogatepass")).hexdigest()[:4]
