"""Agent traces: what the assistant wrote itself never vouches for it, even when a tool repeats it."""

from collections.abc import Sequence

from srcaudit.document.document import Document, Hit
from srcaudit.document.mentions import Extractor
from srcaudit.document.parts import Part, document_parts, is_empty, source_parts
from srcaudit.model.records import Step
from srcaudit.rules.context import Context
from srcaudit.rules.finding import look_up, stands_in, without_year
from srcaudit.rules.formula_search import search_for
from srcaudit.rules.lookup import Lookup, Outcome
from srcaudit.rules.rule import Example, rule
from srcaudit.runtime.patterns import pattern
from srcaudit.search.memory import MemorySource, TurnSource, read_in_runs
from srcaudit.search.query import Query
from srcaudit.values.items import Code, Item, is_year

_FAILURE = pattern(
    r"not found|no such|no (?:\w+ )?(?:match|result|record|entry|row)|unknown|invalid|does not exist|error"
    r"|could not|unable"
)
_KEY = pattern(r'"\s*:')
_ESCAPE = pattern(r"\\[nrt\"]")
_OWN_WORDS = "the assistant wrote it before any tool result held it, so a tool that repeats it does not vouch for it"


def _failed(hit: Hit) -> bool:
    """Whether a tool names the value only to refuse it."""
    passage = hit.passage
    short = [(start, end) for _, start, end in passage.extents if start <= hit.start < end <= start + 200]
    return _FAILURE.search(passage.lower, *(short[0] if short else passage.sentence(hit.start, hit.end))) is not None


def _is_dated(hit: Hit) -> bool:
    """Data that was asked for by date bears that date of its own accord."""
    items = (item for item in hit.passage.digit_items if item.start == hit.start)
    return any(item.kind == "date" or is_year(item) for item in items)


def _step_parts(steps: Sequence[Step], start: int) -> list[Part]:
    return [part for number, step in enumerate(steps, start) for part in document_parts(str(number), step.text)]


class Trace:
    """The steps of a record, each with the tool results that had come in before it."""

    def __init__(self, context: Context) -> None:
        record = context.record
        self._context, self._steps = context, record.steps
        self._results: Sequence[object] = record.source if isinstance(record.source, list | tuple) else ()
        self._said = read_in_runs(record.steps, _step_parts)
        self._before: dict[int, MemorySource | None] = {}
        self.withdrawn: set[Lookup] = set()
        """The mentions whose only evidence was the assistant's own words."""

    def source_before(self, step: int) -> MemorySource | None:
        """The results that had come in before a step."""
        after = self._steps[step].after
        if after not in self._before:
            results = self._results[:after]
            self._before[after] = None if is_empty(results) else TurnSource(results)
        return self._before[after]

    def _first_to_write(self, query: Query, before: int | None) -> int | None:
        """The first step that holds a mention."""
        for document in self._said:
            if starts := [hit.start for hit in query.search(document) if hit.match != "rounded"]:
                first = int(document.part_at(min(starts)).doc)
                return first if before is None or first < before else None
        return None

    def asked_for(self, query: Query) -> bool:
        """Whether the assistant first wrote a mention in a call."""
        first = self._first_to_write(query, None)
        return first is not None and self._steps[first].tool is not None and not self._context.is_echo(query)

    def discount(self, lookup: Lookup, before: int | None = None) -> None:
        """Withdraw the hits of a mention that the assistant was the first to write."""
        query = lookup.query
        if not lookup.hits or lookup.item.kind in ("tag", "name", "phrase"):
            return
        first = self._first_to_write(query, before)
        if first is None or ((earlier := self.source_before(first)) and stands_in(query, earlier)):
            return
        places = self._context.places(lookup) if before is None else lookup.hits
        if self._context.is_echo(query) or self._context.is_echo(without_year(query)):
            # The user gave it, and a tool that answers for it without complaint confirms it.
            lookup.hits = [hit for hit in places if not _failed(hit)][:1]
            return
        tool_call = self._steps[first].tool is not None
        if query.by_value and not (tool_call and all(self._repeats(first, hit) for hit in places)):
            return
        if tool_call or all(map(_failed, places)):
            lookup.hits = []
            self.withdrawn.add(lookup)

    def _repeats(self, step: int, hit: Hit) -> bool:
        """Whether a value's hit is the tool's echo of an argument, rather than data that happens to equal it."""
        if sum(map(str.isdigit, hit.passage.text[hit.start : hit.end].strip("0"))) > 2 and not _is_dated(hit):
            return True
        lead = hit.passage.part_at(hit.start).key
        return _failed(hit) or (
            bool(lead) and any(lead == part.key for part in source_parts(self._steps[step].text)[0])
        )

    def invented_arguments(self, extractor: Extractor) -> list[Lookup]:
        """The identifiers in tool calls that nobody had given the assistant."""
        found = []
        for number, step in enumerate(self._steps):
            # With a result missing, only the first call is known to have had nothing to go by.
            if not self._results and (step.after or any(earlier.tool is not None for earlier in self._steps[:number])):
                break
            if step.tool is None:
                continue
            arguments = Document.of_text(step.text)
            plain = Document.of_text(_ESCAPE.sub("  ", arguments.text))
            for item in extractor.values(plain):
                query = Query(item, arguments)
                if _names_a_thing(item, plain) and not self._context.is_echo(query):
                    lookup = Lookup(query, look_up(query, earlier) if (earlier := self.source_before(number)) else [])
                    self.discount(lookup, number)
                    lookup.step = number
                    found += [] if lookup.hits else [lookup]
        return found


def _names_a_thing(item: Item, arguments: Document) -> bool:
    """Keys, and option values such as `created_at`, come from the tool's schema, which a trace does not hold."""
    value = item.value
    if not isinstance(value, Code) or item.no_alarm or _KEY.match(arguments.text, item.end):
        return False
    return value.form in ("url", "email", "term") or any(map(str.isdigit, value.needle))


CALL = {"steps": [{"text": '{"order": "ORD-7731"}', "tool": "get_order"}]}


@rule(
    "own-words",
    Example(["ORD-7731: not found"], "Your order is «ORD-7731».", "own-words", record=CALL),
    Example(["ORD-7731: shipped"], "Your order is «ORD-7731».", None, "Where is ORD-7731?", CALL),
    on="miss",
)
def own_words(lookup: Lookup, context: Context) -> Outcome | None:
    """In a chat, the assistant wrote it before the user or any tool had. That goes for a call's arguments too."""
    if not context.record.steps:
        return None
    trace = context.view(Trace)
    if lookup.step is not None:
        note = f"in the arguments of {context.record.steps[lookup.step].tool}, and in nothing that came before"
        earlier = trace.source_before(lookup.step)
        return Outcome("absent", "own-words", note, closest=earlier.closest(lookup.query) if earlier else None)
    own = lookup in trace.withdrawn or (lookup.item.kind == "date" and trace.asked_for(lookup.query))
    if not own or context.record.unread or lookup.item.no_alarm:
        return None
    if lookup.query.by_value and search_for(lookup, context).found:
        return None
    # A day that the assistant chose may be what the user meant by `tomorrow`.
    return Outcome("unchecked" if lookup.item.kind == "date" else "absent", "own-words", _OWN_WORDS)
