"""A Hugging Face sequence classifier, run on pairs of premise and statement."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from srcaudit.errors import SrcauditError, require
from srcaudit.verifying.local.files import DEFAULT_MODEL, PURPOSE, first_line
from srcaudit.verifying.local.labels import Odds, Pair, read_labels

_MOST_TOKENS = 512
_BATCH_TOKENS = {"cpu": 1536, "mps": 4096, "cuda": 8192}
_MOST_PADDING = 1.25
"""How much longer than its shortest pair a batch may be on a CPU, where padding costs as much as text."""


def batches(lengths: Sequence[int], budget: int, spread: float) -> Iterator[list[int]]:
    """The positions of the lengths, shortest first, in groups that stay within `budget` tokens once padded."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (lengths[at] * (len(batch) + 1) > budget or lengths[at] > spread * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


@contextmanager
def _quietly(transformers: Any) -> Iterator[None]:
    """Keep the library's progress bars and advice off the terminal, and leave its settings as they were."""
    logging = transformers.utils.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()


def _load(name: str, folder: Path) -> tuple[Any, Any]:
    torch, transformers = require("torch", "verify", PURPOSE), require("transformers", "verify", PURPOSE)
    safely = {"trust_remote_code": False, "local_files_only": True}
    remedy = f"Pass a Transformers model for sequence classification, such as {DEFAULT_MODEL}."
    try:
        with _quietly(transformers):
            network, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
                folder, dtype=torch.float32, output_loading_info=True, **safely
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
    except Exception as error:  # Each format of weights and tokenizer has errors of its own.
        own_code = "trust_remote_code" in str(error)
        reason = "it brings code of its own, which srcaudit never runs" if own_code else first_line(error)
        raise SrcauditError(f"the model cannot be loaded: {reason}", name, remedy) from error
    # Transformers fills what is missing with random weights or an empty vocabulary, and only warns.
    if loading["missing_keys"]:
        raise SrcauditError("the model has no trained weights for classifying", name, remedy)
    # The head of a token classifier has the same shape, and loads without a warning.
    if others := [kind for kind in network.config.architectures or () if not kind.endswith("SequenceClassification")]:
        raise SrcauditError(f"the model is a {others[0]}, which does not classify a pair of texts", name, remedy)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise SrcauditError("the model's tokenizer files are missing", name, "Copy its whole folder.")
    return tokenizer, network.eval()


def _best_device(torch: Any) -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


class Classifier:
    """A loaded model, in full precision, on `device` or else on a GPU if there is one."""

    def __init__(self, name: str, folder: Path, device: str | None = None) -> None:
        self._name = name
        self._tokenizer, network = _load(name, folder)
        self._torch = torch = require("torch", "verify", PURPOSE)
        self.device = device or _best_device(torch)
        with self._naming_failure():
            self._network, config = network.to(self.device), network.config
        positions = getattr(config, "max_position_embeddings", _MOST_TOKENS)
        self._limit = min(_MOST_TOKENS, self._tokenizer.model_max_length, positions)
        # A decoder finds the end of a text by its padding token, so without one it reads a pair at a time.
        self._pads = self._tokenizer.pad_token_id is not None and self._tokenizer.pad_token_id == config.pad_token_id
        names = [str(config.id2label[at]) for at in range(config.num_labels)]
        self.labels = read_labels(name, names if len(names) > 1 else ["0", *names], self._logits)

    @contextmanager
    def _naming_failure(self) -> Iterator[None]:
        try:
            yield
        except (RuntimeError, ValueError, IndexError, TypeError) as error:
            remedy = "To run it on the CPU, set CUDA_VISIBLE_DEVICES to nothing." if self.device == "cuda" else None
            raise SrcauditError(f"the model failed: {first_line(error)}", self._name, remedy) from error

    def _encode(self, pairs: Sequence[Pair], **options: Any) -> Any:
        # A user's "[SEP]" is text, and must not end the premise.
        texts = [pair.premise for pair in pairs], [pair.statement for pair in pairs]
        return self._tokenizer(*texts, split_special_tokens=True, verbose=False, **options)

    def _at_once(self, pairs: Sequence[Pair]) -> list[list[float]]:
        inputs = self._encode(pairs, padding=self._pads, return_tensors="pt")
        with self._torch.inference_mode():
            rows: list[list[float]] = self._network(**inputs.to(self.device)).logits.tolist()
        return rows

    def _in_parts(self, pairs: Sequence[Pair]) -> list[list[float]]:
        """A batch that a GPU has no room for is read in halves."""
        if len(pairs) == 1:
            return self._at_once(pairs)
        if self._pads:
            with suppress(self._torch.cuda.OutOfMemoryError):
                return self._at_once(pairs)
        half = len(pairs) // 2
        return self._in_parts(pairs[:half]) + self._in_parts(pairs[half:])

    def _logits(self, pairs: Sequence[Pair]) -> list[list[float]]:
        with self._naming_failure():
            rows = self._in_parts(pairs)
        if not all(math.isfinite(logit) for row in rows for logit in row):
            raise SrcauditError("the model's scores are not numbers", self._name, "Its weights may be damaged.")
        # A single output is the log-odds of its one label.
        return [row if len(row) > 1 else [0.0, *row] for row in rows]

    def score(self, pairs: Sequence[Pair]) -> Iterator[dict[Pair, Odds | None]]:
        """The odds of each pair, a batch at a time. A pair too long to be read whole gets None."""
        lengths = [len(ids) for ids in self._encode(pairs)["input_ids"]]
        spread = _MOST_PADDING if self.device == "cpu" else _MOST_TOKENS
        for batch in batches(lengths, _BATCH_TOKENS[self.device], spread):
            scored: dict[Pair, Odds | None] = dict.fromkeys(pairs[at] for at in batch)
            if fitting := [pairs[at] for at in batch if lengths[at] <= self._limit]:
                scored.update(zip(fitting, map(self.labels.odds, self._logits(fitting)), strict=True))
            yield scored
