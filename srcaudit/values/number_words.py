"""Numbers written in English words, Chinese characters or Hangul."""

from collections.abc import Iterator
from decimal import Decimal

from srcaudit.runtime.patterns import pattern
from srcaudit.values.items import ONE, ZERO, Item, Quantity
from srcaudit.values.magnitudes import PLACES
from srcaudit.values.suffixes import read_tail, readings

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
_AND_A_PART = pattern(r"[ -]and[ -](?:(?:a|one)[ -])?(half|quarter)\b(?![ -](?:of|an?)\b)")
_IN_DIGITS = pattern(r" \(\d{1,4}\)")
_HAN_OR_HANGUL = pattern("[\u4e00-\ud7af]")
_HAN = pattern(
    r"(?<![\d十百千万萬亿億])(百分之)?([一二两兩三四五六七八九十][〇零一二两兩三四五六七八九十百千万萬亿億兆]{0,15})"
    r"(?:点([零一二三四五六七八九]+)([万萬亿億]?))?"
    r"|(?<!\w)()((?:[일이삼사오육칠팔구]?[십백천만억조] ?){1,8}[일이삼사오육칠팔구]?)(?<! )(?= ?(?:원|명|달러))"
)
_HAN_DIGITS = {char: n % 10 for n, char in enumerate("零一二三四五六七八九영일이삼사오육칠팔구")}
_HAN_DIGITS |= {"〇": 0, "两": 2, "兩": 2}
_OF_A = pattern(r"(?: of)? an?(?= [a-z])")
SMALL_COUNT = 20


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
        elif of and lower.startswith(" dozen", of.end()):
            value, end = value * _ALONE["dozen"], of.end() + len(" dozen")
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
    tail = read_tail(text, lower, repeated.end() if repeated else end, False)
    tail = tail._replace(end=end) if repeated else tail
    if tail.unit and (ordinal or 0 < tail.end - end <= 2 or word == "twice"):
        tail = tail._replace(end=end, unit=None, scale=ONE)
    quantity = Quantity(readings((value,), step, tail, None), "", value, ordinal=ordinal, scaled=tail.scale != 1)
    vague = start < at or not step or word == "dozen" or lower.endswith("dozen", 0, end)
    no_alarm = vague or (value <= SMALL_COUNT and tail.scale == 1 and tail.unit not in ("%", "$", "EUR"))
    return Item("number", start, tail.end, quantity, no_alarm)


def _han_value(chars: str) -> tuple[Decimal, Decimal]:
    """The value of a run of numerals, and the place of its last one."""
    total = group = digit = ZERO
    step = ONE
    for char in chars.replace(" ", ""):
        if (place := PLACES.get(char)) is None:
            digit, step = digit * 10 + _HAN_DIGITS[char], ONE
        elif place <= 1000:
            group, digit, step = group + (digit or 1) * place, ZERO, place
        else:
            # A larger magnitude multiplies all before it, as in 三万亿.
            total = (total + group + digit or ONE) * place if total < place else total + (group + digit or ONE) * place
            group, digit, step = ZERO, ZERO, place * (ONE if digit else step)
    return total + group + digit, step


def find_han_numbers(text: str, lower: str) -> Iterator[Item]:
    """Numbers in Chinese characters or Hangul. A single character is left out, since most are parts of words."""
    for match in _HAN.finditer(lower) if _HAN_OR_HANGUL.search(lower) else ():
        if len(match[0]) > 1:
            value, step = _han_value(match[2] or match[6])
            if match[3]:
                step = ONE.scaleb(-len(match[3]))
                value += _han_value(match[3])[0] * step
            tail = read_tail(text, lower, match.end(), False)
            tail = tail._replace(scale=PLACES.get(match[4], ONE), unit="%" if match[1] else tail.unit)
            yield Item("number", match.start(), tail.end, Quantity(readings((value,), step, tail, None), "", value))
