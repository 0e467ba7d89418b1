"""Numbers written in English words or Chinese characters."""

from collections.abc import Iterator
from decimal import Decimal

from srcaudit.mentions.items import ONE, ZERO, Item, Quantity
from srcaudit.mentions.suffixes import read_tail, readings
from srcaudit.text.patterns import pattern

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
CARDINALS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}
_IRREGULAR["twelve"] = "twelfth"
ORDINALS = {_IRREGULAR.get(w) or (w[:-1] + "ieth" if w[-1] == "y" else w + "th"): n for w, n in CARDINALS.items() if n}
_SCALES = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9, "trillion": 10**12}
_PARTS = {"half": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if 3 <= n <= 10}
_ALONE = {"half": Decimal("0.5"), "twice": Decimal(2), "dozen": Decimal(12)}

SMALL_WORDS = tuple({Decimal(n): word for word, n in words.items()} for words in (CARDINALS, ORDINALS))
"""The one word for a number: its cardinal, then its ordinal."""
FIRST_WORDS = frozenset((*CARDINALS, *ORDINALS, *_ALONE, "hundred", "thousand", "million", "billion", "quarter"))

_WORD = pattern(r"[ -]?([a-z]+)")
_AND_A_PART = pattern(r"[ -]and[ -]a[ -](half|quarter)\b")
_IN_DIGITS = pattern(r" \(\d{1,4}\)")
_HAN = pattern("[一二两三四五六七八九十][〇零一二两三四五六七八九十百千万亿]{0,15}")
_HAN_DIGITS = {char: n for n, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_HAN_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_OF_A = pattern(r"(?: of)? an?(?= [a-z])")
_SMALL_COUNT = 20


def _whole(lower: str, at: int) -> tuple[Decimal, int, bool]:
    """The value, the end and whether it is an ordinal, for the longest run of words that make one number."""
    total, group, end, room, largest = ZERO, ZERO, at, 100, 10**15
    position = at
    while match := _WORD.match(lower, position):
        word, position = match[1], match.end()
        if word == "and" and room == 100 and end > at and match.start() == end:
            continue
        number = CARDINALS.get(word, ORDINALS.get(word))
        if number is not None and number < room and (word != "second" or end == at or "-" in match[0]):
            group, room = group + number, 10 if number >= 20 else 0
            if word in ORDINALS:
                return total + group, position, True
        elif word in ("hundred", "dozen") and group < 100:
            group, room = (group or ONE) * (100 if word == "hundred" else 12), 100 if word == "hundred" else 0
        elif _SCALES.get(word, largest) < largest and (group or end == at):
            largest = _SCALES[word]
            total, group, room = total + (group or ONE) * largest, ZERO, 100
        else:
            break
        end = position
        if not room and (part := _AND_A_PART.match(lower, end)):
            group += ONE / _PARTS[part[1]]
            end = position = part.end()
    return total + group, end, False


def read_words(text: str, lower: str, at: int, word: str) -> Item | None:
    """The number that begins with `word` at `at`."""
    article = lower.endswith((" a ", "\na "), 0, at) or lower[:at] == "a " if at < 3 else lower[at - 3 : at] == " a "
    start, ordinal, step = at, False, ONE
    if word in ("half", "twice") or (
        word in ("quarter", "third") and article and lower.startswith(" of", at + len(word))
    ):
        value, end, step = _ALONE.get(word) or ONE / _PARTS[word], at + len(word), ZERO
        if (of := _OF_A.match(lower, end)) and read_tail(text, lower, of.end(), False).end > of.end():
            end = of.end()
    elif word == "quarter" or (word not in CARDINALS and word not in ORDINALS and not article):
        return None
    else:
        value, end, ordinal = _whole(lower, at)
        start -= 2 * (article and word not in CARDINALS and word not in ORDINALS)
        after = _WORD.match(lower, end)
        if after and not ordinal and value < (parts := _PARTS.get(after[1].removesuffix("s"), 0)):
            value, end, step = value / parts, after.end(), ZERO
        elif after and after[1] == "point" and (digit := _WORD.match(lower, after.end())) and digit[1] in _SMALL[:10]:
            value, end, step = value + Decimal(CARDINALS[digit[1]]) / 10, digit.end(), Decimal("0.1")
    repeated = _IN_DIGITS.match(lower, end)  # forty-five (45) days
    tail = (
        read_tail(text, lower, repeated.end(), False)._replace(end=end)
        if repeated
        else read_tail(text, lower, end, False)
    )
    if tail.unit and (ordinal or 0 < tail.end - end <= 2 or word == "twice"):
        tail = tail._replace(end=end, unit=None, scale=ONE)
    quantity = Quantity(readings((value,), step, tail, None), "", value, ordinal=ordinal, scaled=tail.scale != 1)
    vague = start < at or not step or word == "dozen" or lower.endswith("dozen", 0, end)
    no_alarm = vague or (value <= _SMALL_COUNT and tail.scale == 1 and tail.unit not in ("%", "$", "EUR"))
    return Item("number", start, tail.end, quantity, no_alarm)


def find_han_numbers(text: str, lower: str) -> Iterator[Item]:
    """Numbers in Chinese characters. A single character is left out, since most are parts of words."""
    for match in _HAN.finditer(lower):
        total = group = digit = 0
        for char in match[0]:
            if (place := _HAN_PLACES.get(char)) is None:
                digit = digit * 10 + _HAN_DIGITS[char]
            elif place > 1000:
                total, group, digit = total + (group + digit) * place, 0, 0
            else:
                group, digit = group + (digit or 1) * place, 0
        if len(match[0]) > 1:
            value, tail = Decimal(total + group + digit), read_tail(text, lower, match.end(), False)
            yield Item("number", match.start(), tail.end, Quantity(readings((value,), ONE, tail, None), "", value))
