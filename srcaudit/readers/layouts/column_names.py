"""The usual names of columns and metrics, best first. They match in any letter case and with any separators.

Column names match in any letter case and with any separators. These are the commonest:

- `id`: `sample_id`, `example_id`, `case_id`, `trace_id`
- `output`: `actual_output`, `response`, `completion`, `prediction`, `answer`
- `source`: `retrieved_contexts`, `contexts`, `context`, `documents`, `passages`
- `question`: `user_input`, `query`, `input`, `prompt`
- `reference`: `expected_output`, `ground_truth`, `gold`, `expected`
- `judge.flagged`: `flagged`, `hallucinated`
- `judge.passed`, its opposite: `pass`, `passed`, `faithful`, `grounded`, `supported`
- `judge.label`: `label`, `verdict`. It is a flag only in words such as `fail`, `hallucinated`, `pass` and `factual`.
- `judge.score`: `score`, `rating`
- `judge.rationale`: `rationale`, `reason`, `explanation`, `reasoning`

Dotted names, such as `judge.scores.clarity` and `meta.condition`, are nested fields. Columns that share a stem
(`x_score`, `x_reason`) are the metric `x`.
"""

import functools
import re
from typing import Literal


@functools.lru_cache(maxsize=4096)
def normal(name: str) -> str:
    """`Retrieved Contexts`, `retrieved_contexts` and `retrievedContexts` are one name."""
    return "".join(filter(str.isalnum, name.casefold()))


def _names(words: str) -> tuple[str, ...]:
    return tuple(map(normal, words.split()))


RECORD_NAMES = {
    "id": _names("id record_id sample_id example_id case_id test_id row_id span_id trace_id uid uuid"),
    "output": _names(
        "output actual_output response model_output model_response model_answer llm_output llm_response "
        "generated_answer generated_text generation completion prediction answer output_text response_text "
        "outputs.output outputs.answer outputs.response summary"
    ),
    "source": _names(
        "retrieved_contexts retrieval_context retrieved_context contexts source sources context source_text "
        "source_documents retrieved_documents retrieved_docs retrieved_chunks documents docs chunks passages "
        "knowledge document passage article outputs.contexts outputs.context outputs.documents "
        "inputs.contexts inputs.context"
    ),
    "question": _names("question user_input query input user_query prompt inputs.question inputs.query input.question"),
    "ambient": _names("ambient system_prompt"),
    "reference": _names(
        "reference reference_answer expected_output expected_answer expected_response ground_truth ground_truths "
        "gold_answer gold expected target reference.answer reference.output"
    ),
    "messages": _names("messages conversation conversations chat contents all_messages message_history"),
    "steps": _names("steps"),
}
"""Per field of a record."""

RULING_NAMES = {
    "flagged": _names("flagged is_flagged flag hallucinated is_hallucinated is_hallucination has_hallucination"),
    "passed": _names("pass passed faithful is_faithful grounded is_grounded supported is_supported"),
    "label": _names("label verdict judgement judgment grade decision"),
    "rationale": _names("rationale reason explanation reasoning justification critique"),
}
"""What judgements and their claims have in common. A `label` is a flag only in words that carry a polarity."""

JUDGE_NAMES = {**RULING_NAMES, "score": _names("score rating"), "claims": _names("claims statements")}
CLAIM_NAMES = {**RULING_NAMES, "text": _names("text claim statement sentence")}
SUBJECT_NAMES = _names("trace_id run_id span_id observation_id")
"""In a table of scores, the column that names what was scored."""
JUDGE_PREFIXES = _names("judge llm_judge grader evaluator eval evaluation")
REVIEW_PREFIXES = _names("review human reviewer annotator")
TEXT_NAMES = frozenset(name for names in RECORD_NAMES.values() for name in names)

Topic = Literal["hallucination", "correctness", "unknown", "other"]
_TOPICS: tuple[tuple[Topic, str], ...] = (
    ("other", "srcaudit"),
    ("hallucination", "halluc|faithful|grounded|grounding|invent(?!ory)|fabricat|unsupported|attribut|made.?up"),
    ("correctness", "correct|factual|accura|model.?graded"),
    (
        "other",
        "relevan|precision|recall|similar|toxic|bias|safety|latency|cost|concise|fluen|coheren|clarity|bleu|rouge",
    ),
)


def topic(text: str) -> Topic:
    """What a metric is about, by its name or its rubric. This says nothing of its polarity."""
    return next((name for name, words in _TOPICS if re.search(words, text.lower())), "unknown")
