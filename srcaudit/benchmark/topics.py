"""Choosing queries, and the documents that go into each one's context.

A context holds up to five relevant documents, shuffled with the irrelevant ones that BM25 ranks highest. BEIR has no
reference answers, so the opening sentences of the most relevant document stand in. A run ignores `srcaudit.toml`.
"""

import random
from collections.abc import Collection as Ids
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from srcaudit.benchmark.collection import Collection, Entry
from srcaudit.benchmark.results import Queries
from srcaudit.errors import SrcauditError
from srcaudit.planting.plain_patterns import sentences

MOST_RELEVANT = 5
"""Some BEIR sets list hundreds of relevant documents for a query, which no prompt holds."""
_REFERENCE_WORDS = 30


@dataclass(frozen=True)
class Topic:
    """A query with its context."""

    id: str
    question: str
    relevant: tuple[Entry, ...]
    documents: tuple[Entry, ...]
    """The relevant ones and the distractors, shuffled."""

    @property
    def reference(self) -> str:
        """BEIR has no reference answers, so the opening sentences of the most relevant document stand in."""
        words: list[str] = []
        for sentence in sentences(self.relevant[0].text):
            if len(words) < _REFERENCE_WORDS:
                words += sentence.split()
        return " ".join(words[: 3 * _REFERENCE_WORDS])


def draws(seed: int, *names: str) -> random.Random:
    """A generator for one decision, so that a query's lot does not depend on which others were sampled."""
    return random.Random(":".join([str(seed), *names]).encode("utf-8", "replace"))


def choose(collection: Collection, limit: int | None, seed: int, among: Ids[str] | None) -> tuple[list[str], Queries]:
    """A sample of the queries whose documents are all there. A larger `limit` only adds to it."""
    listed = [query for query in collection.relevant if among is None or query in among]
    complete = [
        query
        for query in listed
        if query in collection.queries and all(doc in collection.documents for doc in collection.relevant[query])
    ]
    if not complete:
        cause = "no query has all its relevant documents" + (" and an answer" if among is not None else "")
        raise SrcauditError(cause, collection.name, "Check that the files belong together and spell their ids alike.")
    chosen = sorted(complete, key=lambda query: draws(seed, query).random())[:limit]
    return chosen, Queries(listed=len(listed), incomplete=len(listed) - len(complete), used=len(chosen))


def _rankings(documents: Sequence[Entry], questions: Sequence[str]) -> Iterator[Iterator[Entry]]:
    """For each question, all documents by falling BM25 score. Ties keep the corpus's order."""
    import bm25s

    tokens = bm25s.tokenize([f"{doc.title} {doc.text}" for doc in documents], show_progress=False)
    index = bm25s.BM25()
    if any(tokens.ids):
        index.index(tokens, show_progress=False)
    for words in bm25s.tokenize(list(questions), return_ids=False, show_progress=False):
        known = [word for word in words if word in tokens.vocab and word]
        scores = index.get_scores(known) if known else np.zeros(len(documents))
        yield map(documents.__getitem__, np.argsort(-scores, kind="stable"))


def build_topics(collection: Collection, queries: Sequence[str], distractors: int, seed: int) -> list[Topic]:
    """Each query with its relevant documents and the best-ranked documents that are not relevant."""
    questions = [collection.queries[query].text for query in queries]
    rankings = _rankings(list(collection.documents.values()), questions)
    topics = []
    for query, question in zip(queries, questions, strict=True):
        wanted = collection.relevant[query]
        relevant = [collection.documents[doc] for doc in wanted[:MOST_RELEVANT]]
        documents = list(relevant)
        if distractors:
            others = (doc for doc in next(rankings) if doc.id not in wanted)
            documents += [doc for _, doc in zip(range(distractors), others, strict=False)]
        draws(seed, query, "order").shuffle(documents)
        topics.append(Topic(query, question, tuple(relevant), tuple(documents)))
    return topics
