"""Commands and field names in srcaudit's own sentences, which stand in backticks."""

import dataclasses
import re

from srcaudit.model.records import Judgement, Record
from srcaudit.model.results import VERDICTS

_FIELDS = {field.name for kind in (Record, Judgement) for field in dataclasses.fields(kind)} | {"messages", *VERDICTS}
_CODE = re.compile(
    rf"(?<![^ (])`((?:srcaudit\b|--|(?:{'|'.join(sorted(_FIELDS))})\b)[\w .,:=/'\"-]*)`(?=[.,;:)]*(?: |$))"
)


def split_code(text: str) -> list[str]:
    """Plain words and code by turns, without the backticks. Other backticks may be a user's, and stay as they are."""
    return _CODE.split(text) if "`" in text else [text]
