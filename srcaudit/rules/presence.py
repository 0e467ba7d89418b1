"""The rules on whether a mention stands in the source as written."""

from srcaudit.rules.cells import conflict_of
from srcaudit.rules.context import Context
from srcaudit.rules.lookup import PRESENT, Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.runtime.patterns import pattern
from srcaudit.text.fold import lowered
from srcaudit.text.words import letter_words
from srcaudit.values.items import Quantity

_ENDING_IN = pattern(
    r"(?:\bend(?:s|ing|ed)?(?: (?:in|with))?|\blast (?:four|4)(?: digits)?(?: are)?|[x*•]{2,}|…|\.\.\.)[ :*-]*$"
)
_QUARTER = pattern(r"\bq[1-4]\b|(?:first|second|third|fourth)[ -]quarter")
_QUARTERS = {"quarter", "q1", "q2", "q3", "q4"}
_DOCUMENT_FILE = pattern(r"\.(?:pdf|docx?|pptx?|xlsx?|html?|txt|md)$")
_AS_SOURCE = pattern(r"(?:\bsources?[\d ,&]*\**: |[(\[])[*`]*$")
_WITH_PAGE = pattern(r"[*`]*,? \(?(?:pages?|pp?\.) ?\d")
_MOST_READ = 100_000
_SHORTEST_ENDING = 3

NO_SOURCE = Outcome("unchecked", "no-source")


@rule("no-source", Example(None, "The fee is «$40».", "no-source"))
def no_source(lookup: Lookup, context: Context) -> Outcome | None:
    """Without a source, nothing is checked."""
    return None if context.source else NO_SOURCE


@rule(
    "present",
    Example("Invoice INV-1042 came to $1,200,000.", "It came to «$1.2 million».", "present"),
    Example("Invoice INV-1042 was paid.", "See «INV-104».", None),
    on="hit",
)
def present(lookup: Lookup, context: Context) -> Outcome | None:
    """The source holds the mention, and no cell gives its subject another value."""
    return None if lookup.query.by_value and conflict_of(lookup, context) else PRESENT


@rule(
    "last-digits",
    Example({"card": "gift_card_9024417"}, "Use the card ending in «4417».", "worked-out"),
    Example({"card": "gift_card_9024417"}, "Use the card ending in «9024».", None),
    kinds=("number", "identifier"),
    on="miss",
)
def last_digits(lookup: Lookup, context: Context) -> Outcome | None:
    """The output gives only the end of a longer number."""
    digits, start = lookup.query.written, lookup.item.start
    if not (digits.isdigit() and len(digits) >= _SHORTEST_ENDING):
        return None
    if _ENDING_IN.search(lookup.query.document.lower, max(start - 24, 0), start):
        for document in context.data.documents:
            for item in document.digit_items:
                if (whole := document.text[item.start : item.end]).endswith(digits):
                    return Outcome("derived", "worked-out", formula=f"the end of {whole}", operands_named=True)
    return None


@rule("echoed", Example("No orders today.", "Order «ORD-77» is unknown.", "echoed", "Where is ORD-77?"), on="miss")
def echoed(lookup: Lookup, context: Context) -> Outcome | None:
    """The mention repeats the question or the system prompt."""
    return Outcome("echoed", "echoed") if context.is_echo(lookup.query) else None


@rule(
    "unread",
    Example("See the attachment.", "The fee is «$40».", "unread", record={"unread": ("an attached file",)}),
    on="miss",
)
def unread(lookup: Lookup, context: Context) -> Outcome | None:
    """A source with parts that could not be read proves no absence."""
    if not (parts := context.record.unread):
        return None
    note = f"it may stand in a part of the source that could not be read: {', '.join(parts[:3])}"
    return Outcome("unchecked", "unread", note)


@rule(
    "unnamed-files",
    Example(["The fee is $40.", "It is due in May."], "It is $40 [Source: «fees_2025.pdf»].", "no-such-names"),
    Example(["The fee is $40.", "It is due in May."], "It is $40 («fees_2025.pdf», page 3).", "no-such-names"),
    Example(["From terms.pdf: the fee is $40.", "It is due."], "It is $40 [Source: «fees_2025.pdf»].", None),
    kinds=("identifier",),
    on="miss",
)
def unnamed_files(lookup: Lookup, context: Context) -> Outcome | None:
    """The output gives a file as its source, and the source was logged without any file name of that sort."""
    item, ending = lookup.item, _DOCUMENT_FILE.search(lookup.query.written.lower())
    lower, lead = lookup.query.document.lower, max(item.start - 24, 0)
    cited = ending and (_AS_SOURCE.search(lower, lead, item.start) or _WITH_PAGE.match(lower, item.end))
    if not (ending and cited and context.source and (parts := context.source.everything(_MOST_READ))):
        return None
    if any(ending[0] in part.doc.lower() or ending[0] in part.text.lower() for part in parts):
        return None
    return Outcome("unchecked", "no-such-names", f"the source names no {ending[0]} file")


@rule(
    "unknown-name",
    Example(
        "Account manager: Tom Reid.",
        "Your manager is «Priya Nair».",
        "absent",
        record={"judge": {"flagged": True, "rationale": "Priya Nair is not in the source."}},
    ),
    kinds=("name",),
    on="miss",
)
def unknown_name(lookup: Lookup, context: Context) -> Outcome | None:
    """The judge calls a full name missing, and the source has no word of it, whole or begun, nor its initials."""
    words = [word for word in letter_words(lowered(lookup.query.written)) if len(word) > 2]
    # Words that the output also writes in lower case are a title, and not a name.
    if not lookup.accused or len(words) < 2:
        return None
    if any(word in context.output.text or word in context.question.lower for word in words):
        return None
    initials, beginnings = "".join(word[0] for word in words).upper(), [w[: max(len(w) - 3, 4)] for w in words]
    passages = context.passages_with({*words, initials.lower()})
    known = any(initials in p.text or any(map(p.lower.__contains__, beginnings)) for p in passages)
    return None if known else Outcome("absent", "absent", "the source has no part of this name")


@rule("paraphrase", Example("Both of them left.", "The «two» men left.", "paraphrase"), on="miss")
def paraphrase(lookup: Lookup, context: Context) -> Outcome | None:
    """A name, a phrase, a small count in words, zero or a short quote may be in the source in other words.

    So may `Q4`, if the source numbers no quarter.
    """
    zero = isinstance(value := lookup.item.value, Quantity) and not value.shown
    quarter = lookup.item.kind == "date" and bool(_QUARTER.fullmatch(lookup.query.written.lower()))
    quarter = quarter and not any(_QUARTER.search(p.lower) for p in context.passages_with(_QUARTERS))
    return Outcome("unchecked", "paraphrase") if lookup.item.no_alarm or zero or quarter else None


@rule("absent", Example("Invoice INV-1042 was paid.", "Invoice «INV-1024» was paid.", "absent"))
def absent(lookup: Lookup, context: Context) -> Outcome | None:
    """The output cites it, or states it as a fact, and the source does not hold it."""
    return Outcome("absent", "absent", context.note_on_absence(lookup.query), closest=context.near_miss(lookup.query))
