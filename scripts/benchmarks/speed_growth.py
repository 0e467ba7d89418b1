"""Single large records for `bench speed`, each of which can be made at any size."""

import json
import random
from collections.abc import Callable
from itertools import count

from benchmarks.speed_workloads import Writer

Record = dict[str, object]
_STATED = 10
_FIRST_ORDERS = count(10_000, 1000)


def _judged(output: str, source: object) -> Record:
    rationale = f'The figures and the claim "{output[:40]}" are not in the source.'
    return {"output": output, "source": source, "judge": {"flagged": True, "rationale": rationale}}


def table(rows: int, stated: int = _STATED) -> Record:
    """A table of people, and sentences about some of them, in which a tenth of the figures are off by one."""
    writer = Writer(3)
    pick = writer.random
    people = [
        {
            "name": " ".join(word.title() + pick.choice("aeiou") + pick.choice("klmnst") for word in writer.words(2)),
            "id": f"EMP-{10_000 + number}",
            "region": pick.choice(("North", "South", "East")),
            "deals": pick.randint(2, 90),
            "revenue": pick.randint(1000, 999_999),
        }
        for number in range(rows)
    ]

    def said(person: dict) -> str:
        deals, revenue = (person[key] + (pick.random() < 0.1) for key in ("deals", "revenue"))
        return f"{person['name']} closed {deals} deals with revenue of ${revenue:,}."

    return _judged(" ".join(map(said, pick.sample(people, stated))), people)


def numbers(size: int) -> Record:
    """A source of `size` characters that is nothing but numbers, and an output with ten of them and five others."""
    pick = random.Random(1)
    values = [f"{pick.uniform(0, 9999):.2f}" if n % 2 else str(pick.randint(0, 99_999)) for n in range(size // 7)]
    stated = [*pick.sample(values, _STATED), "123456.7", "17.777", "about 300", "$4.2 million", "12%"]
    return _judged(" ".join(f"The reading was {value} units." for value in stated), " ".join(values))


def long_output(mentions: int) -> Record:
    """An output that repeats a source of as many sentences, each with a value."""
    writer = Writer(1)
    sentences = [writer.sentence(1) for _ in range(mentions)]
    return _judged(" ".join(map(writer.cite, sentences)), " ".join(sentences))


def chat(turns: int) -> Record:
    """An agent that looks an order up in each turn, and reports on it. No chat has the orders of an earlier one."""
    messages: list[Record] = []
    first = next(_FIRST_ORDERS)
    for turn in range(turns):
        order = {"order": f"ORD-{first + turn}", "units": 20 + turn % 70, "price": 500 + turn}
        call = {"id": f"c{turn}", "type": "function", "function": {"name": "get_order", "arguments": "{}"}}
        messages += [
            {"role": "user", "content": "And the next order?"},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(order)},
            {"role": "assistant", "content": f"Order {order['order']} has {order['units']} units."},
        ]
    return {"messages": messages}


LARGE_RECORDS: tuple[tuple[str, Callable[[int], Record], int], ...] = (
    ("a table of {:,} rows", table, 10_000),
    ("a table of {:,} rows", table, 15_000),
    ("a source of {:,} characters of numbers", numbers, 1_200_000),
    ("an output of {:,} mentions, with a source as long", long_output, 10_000),
    ("an output about each of {:,} rows", lambda rows: table(rows, rows), 1_000),
    ("a chat of {:,} turns, each audited", chat, 500),
)
"""Each with its title and its full size."""
