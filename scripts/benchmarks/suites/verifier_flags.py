"""The flags on which the verifiers are measured: made from the panel's labels, or a real judge's on SEC filings."""

import random
import re
import sys
import zlib
from itertools import pairwise

from benchmarks.suites import sets
from srcaudit.document.sentences import sentence_ends

PANEL = ("infotabs", "quintd", "summedits", "tabfact", "tatqa")
_FAILING_SCORE = 0.7
_FIGURE = re.compile(r"(?<!\S)[$£€]?\d+(?:[.,]\d+)*%?(?=[.,;]?(?:\s|$))")
_FILE_NAMES = re.compile(r"\[Source:[^]]*\]|\S+\.pdf")


def some(records, size):
    """By a hash of each id, so that a change to some records leaves the choice of the others as it was."""
    return sorted(records, key=lambda record: zlib.crc32(record["id"].encode()))[:size]


def _sentence_at(text, at):
    spans = pairwise([0, *sentence_ends(text)])
    return next((text[start:end].strip() for start, end in spans if start <= at < end), "") or text


def _flag(name, group, output):
    text, spans = output["output"], output.get("spans", [])
    longest = max(spans, key=lambda span: span[1] - span[0], default=[0])
    at = random.Random(name).randrange(len(text)) if output["faithful"] else longest[0]
    claim = {"text": _sentence_at(text, at), "flagged": True, "rationale": "This is not supported by the context."}
    marked = {"start": (start := text.index(claim["text"])), "end": start + len(claim["text"])}
    return {
        "id": name,
        "question": output.get("question", ""),
        "output": text,
        "source": group["source"],
        "judge": {"flagged": True, "claims": output.get("claims") or [claim]},
        "review": {"flagged": not output["faithful"], "spans": [] if output["faithful"] else [marked]},
    }


def panel(data, name, size, *, held_out=False):
    """`size` false flags and as many sound ones. Unless the set has charges, one sentence is called unsupported.

    A prompt is developed on the first of the draw, and measured on the last, which are `held_out`.
    """
    path = sets.find(data, f"panel/{name}.jsonl")
    groups = sets.rows(path) if path else []
    flags = [_flag(f"{name}:{g['id']}:{n}", g, output) for g in groups for n, output in enumerate(g["outputs"])]
    sorts = (some([f for f in flags if f["review"]["flagged"] == sound], len(flags)) for sound in (False, True))
    return [flag for drawn in sorts for flag in (drawn[-size:] if held_out else drawn[:size])]


def blind(data, name, size):
    """`size` false flags of a judge who saw only a reference, and misses the first figures of a faithful output."""
    made = []
    for flag in (flag for flag in panel(data, name, sys.maxsize) if not flag["review"]["flagged"]):
        if figures := list(dict.fromkeys(_FIGURE.findall(flag["output"])))[:3]:
            rationale = " ".join(f"The reference does not mention {figure}." for figure in figures)
            made.append(flag | {"judge": {"flagged": True, "saw": "reference", "rationale": rationale}})
    return made[-size:]


def filings(data):
    """The answers that DeepEval scored low. The chunks do not name their files, so citations of those are left out."""
    path = sets.find(data, "financebench_agent.jsonl")
    return [
        {
            "id": f"{row['run']}:{row['fb_id']}",
            "question": row["question"],
            "output": _FILE_NAMES.sub("", row["output"]),
            "source": row["source"],
            "judge": {"flagged": True, "rationale": row["deepeval_faithfulness"]["reason"], "saw": "source"},
        }
        for row in (sets.rows(path) if path else ())
        if any(row["source"]) and row["deepeval_faithfulness"]["score"] < _FAILING_SCORE
    ]
