#!/usr/bin/env python3
"""The obvious check, which the benchmarks hold srcaudit against: one pattern, and a substring test for each match.

    obvious_check.py audit FILE [--corpus FILE] [--format jsonl]

It takes the command line of `srcaudit audit` and prints its JSON Lines layout. It needs only the standard library.
"""

import argparse
import json
import re
from pathlib import Path

TOKEN = re.compile(
    r"""
      ["“] (?P<quote> [^"”\n]+ ) ["”]
    | \b (?=[\w./@\#-]*[\d_]) (?P<identifier> [A-Za-z]\w* (?:[-./@\#]\w+)* )
    | (?P<number> \d+ (?:[.,]\d+)* %? )
    """,
    re.VERBOSE,
)


def searchable(source):
    """Any source as one lower-case string."""
    return (source if isinstance(source, str) else json.dumps(source, ensure_ascii=False)).lower()


def find_mentions(output, haystack, accusation):
    """Each token with its status. The judge is taken to charge every token that its accusation repeats."""
    for token in TOKEN.finditer(output):
        kind = token.lastgroup
        text, (start, end) = token[kind], token.span(kind)
        status, charge = ("present", "refuted") if text.lower() in haystack else ("absent", "upheld")
        charge = charge if text in accusation else None
        yield {"kind": kind, "text": text, "start": start, "end": end, "status": status, "charge": charge}


def decide(flagged, mentions):
    """A flag is called false whenever every token is in the source."""
    if flagged is None:
        return "unjudged"
    if any(mention["status"] == "absent" for mention in mentions):
        return "confirmed" if flagged else "missed"
    if not flagged:
        return "clean"
    return "artifact" if mentions else "undecided"


def check(record, corpus=""):
    """The result for one record. `corpus`, in lower case, takes the place of the record's source."""
    judge = record.get("judge") or {}
    accusation = judge.get("rationale", "") if judge.get("flagged") else ""
    mentions = list(find_mentions(record["output"], corpus or searchable(record.get("source", "")), accusation))
    return {"id": record["id"], "verdict": decide(judge.get("flagged"), mentions), "mentions": mentions}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["audit"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--format", choices=["jsonl"])
    arguments = parser.parse_args()
    corpus = searchable(arguments.corpus.read_text(encoding="utf-8")) if arguments.corpus else ""
    with arguments.file.open(encoding="utf-8") as lines:
        for line in lines:
            print(json.dumps(check(json.loads(line), corpus)))


if __name__ == "__main__":
    main()
