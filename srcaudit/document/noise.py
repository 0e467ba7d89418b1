"""What looks like a mention and is none: numbering, the output's talk of itself, idioms and markup."""

from srcaudit.document.sentences import sentence_around
from srcaudit.lang.meanings import words
from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import Code, Item, Quantity

_LIST_END = pattern(r"\*{0,2}[.):]\*{0,2}(?:\s|[A-Za-z]{2}|$)| - |\ufe0f?\u20e3")
_LINE_LEAD = " \t#*->•+_("
_NUMBERED_THINGS = words("numbered")
_OWN_PARTS = words("own_parts", "own_length")
_MORE_STEPS = pattern(r"\bsteps? \d[\d, ]*(?:-|and|to|or|through|,) ?$")
_OWN_TEXT = pattern(
    r"\b(?:here|hier|aqui|voici|below|following|i've|i have|i will|i'll|let me|summar\w+|overview|response|answer"
    r"|given|provided)\b"
)
_NEXT_WORDS = pattern(r"[ -](?:(?:key|main|simple|easy|quick|short|major|important|possible|common|basic) )?([a-z]+)")
_SELF_RATING = pattern(
    r"(?:(?:confidence|certainty|conviction|word count|\bmy (?:\w+ )?(?:rating|score|grade))(?: (?:level|score))?"
    r"(?: is| of)?|\bi(?:'d| would)? (?:rate|score|give) (?:it|this|that|them)(?: \w+)?(?: an?)?)"
    r"\W{1,6}(?:[\d.]+ ?(?:/|out of) ?)?$"
)
_CERTAIN = (" sure", " certain", " confident")
_RATES_ITSELF = ("conf", "certain", "count", "convic", "my ", " it ", " this ", " that ", " them ")
_COUNTS_THINGS = pattern(r" (?!stars|points|marks)(?:people|children|(?:wo)?men|[a-z]{3,}[^\Wsu]s)\b")
_IDIOM = pattern(
    r"24[/x-]7(?:/365)?|9[ -]to[ -]5(?! ?[ap]\.?m)|50[/-]50|20/20|1[ -]on[ -]1|1:1|(?:360|180)[ -]degree (?:view|turn)"
    r"|100% (?:agree|clear)|(?<=[a-z] )101(?=[.:!,]|$)|catch-22|11th hour|7 days (?:a|per) week"
    r"|(?:0|1) ?(?:-|to) ?(?:5|10|100) scale"
)
_SCALE_OF = pattern(
    r"(?:\d|star|stars|rating|one|two|three|four|five) ?(?:/|out of(?: a possible)?|of a possible) ?$"
    r"|scale of (?:\d (?:to|-) )?$"
)
_TABLE_INDEX = pattern(r"\| *\**(?:#|no\.?|nr\.?|step|rank|item)\** *\|")
_SHARE_BEFORE = pattern(r"(?<![\w.-])\d{1,3}[-/]\d{1,3} $")
_EVERYDAY_CODES = words("idiom_code")
_UNFOUND_AFTER = pattern(
    r"(?:(?:\b(?:i|we|search|tool|query)(?: \w+|'m|'ve){0,2} |^\W*)(?:could ?n[o']t|can ?n[o']t|can't|did ?n[o']t"
    r"|do ?n[o']t)"
    r"|unable to|not able to|failed to) "
    r"(?:\w+ly )?(?:find|locate|see|verify|confirm|identify|determine|retrieve|have (?:any )?(?:information|data"
    r"|access))"
    r"|(?:do|does|did) ?n[o']t (?:\w+ly )?(?:mention|contain|include|provide|list|specify|state|cover"
    r"|show)(?= )(?P<of_source>)"
    r"|\bno (?:\w+ )?(?:mention|record|records|information|data|figures?|details?|numbers?|values?|evidence"
    r"|reference|references|results?|entry|match|sign|trace) (?:of|for|on|about|to|regarding)"
    r"|\bfound no\b|(?:^|\bthere (?:is|was) )\W*no \**[\"“`]$"
)
_UNFOUND_BEFORE = pattern(
    r"(?:is|are|was|were|could|can) ?n[o']t (?:be )?(?:\w+ly )?(?:found|located|mentioned|(?:listed|included"
    r"|present|available|provided|stated|shown|disclosed) in)"
    r"|not found|(?:does|do) ?n[o']t (?:appear|exist) in|returned no\b"
)
_SOURCE_WORDS = pattern(
    r"\b(?:passages?|context|documents?|sources?|text|article|data|chunks?|excerpts?|records?|results?|information|filings?)\b"
)
_GOES_ON = pattern(r", (?:which|who|where)\b")
_TAKEN_AS_FACT = pattern(r"[a-z] (?:with|for|behind) (?:the|your|his|her|their|this|that) (?:[a-z]+ ){0,3}$")
"""In `no reason for the $950 charge`, it is the reason that was not found."""
_DENIAL = pattern(r"n(?:o[t ]|'t|able)|failed to")
_TURN = pattern(r";|\b(?:but|however|although|though|instead|only|so|because|while)\b")


def _is_numbering(lower: str, item: Item, lead: str, previous: str) -> bool:
    line = lead[lead.rfind("\n") + 1 :]
    if line[-1:] == "[" and lower.startswith("]", item.end) and lower[item.start : item.end].isdigit():
        return True  # a list's number, a link's label or an index, if it is no tag
    ended = _LIST_END.match(lower, item.end) is not None
    if ("\n" in lead or item.start == len(lead)) and not line.strip(_LINE_LEAD + "|"):
        if "|" in line:
            table = lower.rfind("\n\n", max(item.start - 8000, 0), item.start)
            head = lower.find("|", max(table, item.start - 8000, 0))
            return line.count("|") == 1 and _TABLE_INDEX.match(lower, head) is not None
        return ended or "#" in line
    if previous in _NUMBERED_THINGS or _MORE_STEPS.search(lead):
        return True
    digits = lower[item.start : item.end]
    if not ended or not digits.isdigit() or len(digits) > 2:
        return False
    # A number inside a line is a list's only if its neighbour in the list stands nearby.
    mark, opened = lower[item.end], lead[-1:] == "("
    if mark == "." and lead.rstrip()[-1:] not in ".:;!?," and not lead.endswith((" and ", " then ")):
        return False
    around = lower[max(item.start - 600, 0) : item.end + 600]
    return any(f"{'(' if opened else ' '}{int(digits) + step}{mark} " in around.replace("\n", " ") for step in (-1, 1))


def _is_self_talk(lower: str, item: Item, previous: str) -> bool:
    match = _NEXT_WORDS.match(lower, item.end)
    noun = match[1] if match else ""
    if noun not in _OWN_PARTS:
        return False
    start, end = sentence_around(lower, item.start, item.end)
    sentence = lower[start:end].strip()
    announces = sentence.rstrip("*").endswith(":") or ":" in lower[item.end : item.end + 30] or sentence[:1] in "#("
    return previous == "top" or announces or _OWN_TEXT.search(sentence) is not None or lower[item.start - 1] == "("


def is_noise(lower: str, item: Item) -> bool:
    """Whether a value or code of the output says nothing about the source."""
    value = item.value
    lead = lower[max(item.start - 28, 0) : item.start]
    if isinstance(value, Code):
        markup = lead.endswith(("<", "</", "\\", "&#")) and value.form not in ("url", "email", "path")
        # After a score or share, as in `4-7 3Pt`, a short code is the label of a column.
        label = len(value.needle) <= 4 and value.needle[0].isdigit() and _SHARE_BEFORE.search(lead) is not None
        return markup or label or value.needle in _EVERYDAY_CODES
    if not isinstance(value, Quantity):
        return lower[item.start : item.end] == "1:1"
    if value.digits == "000":
        return True
    if value.year:
        return False
    words = lead.rstrip(" #").rsplit(None, 1)
    previous = words[-1].lstrip("*(#") if words else ""
    plain = not value.readings[0].unit and not value.scaled
    if not value.digits:
        first_few = value.shown <= (3 if value.ordinal else 1) and plain and value.readings[0].step
        if first_few or (value.ordinal and lower.startswith(",", item.end)):
            return True
    elif plain and len(value.digits) <= 3 and not value.sign.strip("()") and _is_numbering(lower, item, lead, previous):
        return True
    if _is_self_talk(lower, item, previous) if plain else lower.startswith(_CERTAIN, item.end):
        return True
    if any(map(lead.__contains__, _RATES_ITSELF)) and _SELF_RATING.search(lower, max(item.start - 50, 0), item.start):
        return True
    if value.shown in (1, 5, 10, 100) and ("/" in lead[-2:] or " of " in lead[-16:]) and _SCALE_OF.search(lead):
        return plain and not _COUNTS_THINGS.match(lower, item.end)
    if not value.digits and lead.endswith("thanks "):
        return True
    if value.digits in ("24", "7", "9", "5", "50", "20", "1", "360", "180", "100", "101", "11", "0", "10"):
        low = max(item.start - 6, 0)
        return any(
            m.start() <= item.start < m.end() and not lower[m.start() - 1 : m.start()].isdigit()
            for m in _IDIOM.finditer(lower, low, item.end + 16)
        )
    return False


def is_disclaimed(lower: str, item: Item) -> bool:
    """Whether the output itself says that it could not find this."""
    if not _DENIAL.search(lower, max(item.start - 160, 0), item.end + 80):
        return False
    start, end = sentence_around(lower, item.start, item.end)
    before, after = _TURN.split(lower[start : item.start])[-1], _TURN.split(lower[item.end : end])[0]
    cue = _UNFOUND_AFTER.search(before)
    if cue and (cue["of_source"] is None or _SOURCE_WORDS.search(before, 0, cue.start())):
        amount = isinstance(item.value, Quantity) and not item.value.year
        between = before[cue.end() :]
        return not (":" in between or _GOES_ON.search(between) or (amount and _TAKEN_AS_FACT.search(between)))
    cue = _UNFOUND_BEFORE.search(after)
    return cue is not None and cue.start() < 60 and "(" not in after[: cue.start()]
