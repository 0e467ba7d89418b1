"""The verifier behind `--verify local`."""

import time
from collections.abc import Generator, Sequence
from os import fspath
from pathlib import Path

from srcaudit.display import count
from srcaudit.files.writing import PathLike
from srcaudit.readers.options import Notify
from srcaudit.verifying.local.cache import default_folder
from srcaudit.verifying.local.decision import FITTED
from srcaudit.verifying.local.entailment import EntailmentModel
from srcaudit.verifying.local.examination import Examination, Scores
from srcaudit.verifying.local.files import DEFAULT_MODEL, model_folder
from srcaudit.verifying.local.labels import Pair
from srcaudit.verifying.protocol import Inquiry, Verification

_SECONDS_BETWEEN_NOTICES = 15


class LocalVerifier:
    """Asks an entailment model on this machine about each accused statement and the passages retrieved for it.

    `model` is a name on Hugging Face, which is downloaded once, or a folder. Scores are kept between runs in the user's
    cache folder, or in the folder that `cache` names; False keeps none.
    """

    gives_formulas = False

    def __init__(
        self, model: PathLike | None = None, *, cache: PathLike | bool = True, on_notice: Notify | None = None
    ) -> None:
        given = DEFAULT_MODEL if model is None else fspath(model)
        self._notify: Notify = on_notice or (lambda _: None)
        folder = model_folder(given, self._notify)
        self.name = folder.resolve().name if folder == Path(given).expanduser() else given
        """The model's name, or that of its folder."""
        if Path(DEFAULT_MODEL).name not in given:
            self._notify(f"the thresholds fit {DEFAULT_MODEL}; {self.name} may overturn more sound flags with them")
        kept = (default_folder() if cache else None) if isinstance(cache, bool) else Path(cache)
        self._model = EntailmentModel(given, folder, kept, self._show_progress)
        self._rule = FITTED
        self._finished = self._started = 0
        self._next_notice = 0.0

    def _show_progress(self) -> None:
        if time.monotonic() >= self._next_notice:
            self._next_notice = time.monotonic() + _SECONDS_BETWEEN_NOTICES
            read, device = count(self._model.scored, "statement"), self._model.classifier.device.upper()
            self._notify(
                f"verifying on the {device}: {read} read, {self._finished:,} of {count(self._started, 'record')} done"
            )

    def verify(self, inquiries: Sequence[Inquiry]) -> list[Verification]:
        """A reply to each inquiry. In each round, the model reads what all the records need next."""
        self._started += len(inquiries)
        self._next_notice = self._next_notice or time.monotonic() + _SECONDS_BETWEEN_NOTICES
        running: dict[int, Generator[list[Pair], Scores, Verification]] = {
            at: Examination(inquiry, self._rule).run() for at, inquiry in enumerate(inquiries)
        }
        replies: dict[int, Verification] = {}
        scores: Scores | None = None
        while running:
            wanted: list[Pair] = []
            for at, examination in list(running.items()):
                try:
                    wanted += next(examination) if scores is None else examination.send(scores)
                except StopIteration as end:
                    replies[at] = end.value
                    self._finished += 1
                    del running[at]
            scores = self._model.score(wanted)
        return [replies[at] for at in range(len(inquiries))]
