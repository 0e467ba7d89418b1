"""The verifier's place in a run: after the worker pool, in the main process, a batch at a time."""

import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, groupby
from typing import Any

from srcaudit.errors import SrcauditError
from srcaudit.files.writing import naming_full_disk
from srcaudit.model.records import Judged, Record
from srcaudit.model.results import Result
from srcaudit.model.verification import VerifierSummary
from srcaudit.pipeline.engine import Engine
from srcaudit.pipeline.outcome import result_of
from srcaudit.pipeline.running import Done, finished
from srcaudit.pipeline.sampling import Sample, joint_finding
from srcaudit.pipeline.summary import Tally
from srcaudit.readers.options import Notify
from srcaudit.runtime.parallel import batched
from srcaudit.settings.ranges import check_seed
from srcaudit.verifying.protocol import Metered, Verifier
from srcaudit.verifying.questioning import Finding, Questioner
from srcaudit.verifying.wording import describe_work

_BATCH_WEIGHT = 2048
_ASKED_WEIGHT = 16
"""A batch holds 128 records for the verifier, or 2,048 that only wait for their turn."""
_COSTS = ("calls", "reused", "prompt_tokens", "completion_tokens")


_Pairs = Iterable[tuple[Record, Result]]
_Output = list[tuple[Record, Result]]


def _outputs(pairs: _Pairs) -> Iterator[_Output]:
    """An output comes once for each of its judges. No batch parts those, so that the verifier is asked once."""
    runs = groupby(pairs, lambda pair: pair[0].id if isinstance(pair[0], Judged) else object())
    return (list(run) for _, run in runs)


def _verify_all(engine: Engine, pairs: _Pairs, questioner: Questioner) -> Iterator[list[Result]]:
    def weight(output: _Output) -> int:
        return sum(_ASKED_WEIGHT if questioner.takes(result) else 1 for _, result in output)

    for outputs in batched(_outputs(pairs), weight, _BATCH_WEIGHT):
        batch = list(chain.from_iterable(outputs))
        # A case holds an open source and cannot leave its worker, so it is made again for the few that need it.
        cases = {at: engine.case(record) for at, (record, was) in enumerate(batch) if questioner.takes(was)}
        questioner.rule(list(cases.values()))
        yield [result_of(cases[at]) if at in cases else was for at, (_, was) in enumerate(batch)]


def _verify_sample(
    engine: Engine, pairs: _Pairs, questioner: Questioner, sample: Sample, tally: Tally
) -> Iterator[list[Result]]:
    """The draw needs every verdict, so the results wait in a temporary file that has no name."""
    with tempfile.TemporaryFile() as spool:
        batches = 0
        for batch in batched(enumerate(_outputs(pairs)), lambda numbered: len(numbered[1]), _BATCH_WEIGHT):
            for position, output in batch:
                sample.add(position, *output)
            with naming_full_disk(tempfile.gettempdir()):
                pickle.dump([(position, [result for _, result in output]) for position, output in batch], spool)
            batches += 1
        verified, outcomes = dict[int, list[Result]](), list[tuple[str, Finding]]()
        for drawn in batched(sample.drawn(), lambda one: _ASKED_WEIGHT * len(one.records), _BATCH_WEIGHT):
            cases = [[engine.case(record) for record in one.records] for one in drawn]
            sourced = [case for own in cases for case in own if case.source]
            found = dict(zip(sourced, questioner.rule(sourced), strict=True))
            for one, own in zip(drawn, cases, strict=True):
                outcomes.append((one.stratum, joint_finding(found[case] for case in own if case in found)))
                verified[one.position] = list(map(result_of, own))
        tally.verified = sample.rate(outcomes)
        spool.seek(0)
        for _ in range(batches):
            yield [result for position, results in pickle.load(spool) for result in verified.get(position, results)]


def _spent(verifier: Verifier) -> dict[str, int]:
    return {name: getattr(verifier.usage, name) for name in _COSTS} if isinstance(verifier, Metered) else {}


class VerifierStage:
    """Puts records to one verifier. `passes` adds the passes and the records that have no judgement.

    With `sample`, it takes only so many records, of every verdict, and estimates the whole batch's rate from them.
    """

    def __init__(
        self, verifier: Verifier, notify: Notify, *, passes: bool, sample: int | None = None, seed: int = 0
    ) -> None:
        if sample is not None and (type(sample) is not int or sample < 1):
            raise SrcauditError(f"must be a whole number from 1, not {sample!r}", "--verify-sample", "Try 200.")
        check_seed(seed)
        if not (isinstance(getattr(verifier, "name", None), str) and callable(getattr(verifier, "verify", None))):
            remedy = "Pass srcaudit.ModelVerifier(model=…, base_url=…), srcaudit.LocalVerifier() or one of your own."
            raise SrcauditError(f"verify takes an object with `name` and `verify`, not {verifier!r}", remedy=remedy)
        self.verifier, self._notify, self._passes = verifier, notify, passes
        self._sample, self._seed = sample, seed

    def _span(self) -> AbstractContextManager[None]:
        return self.verifier.run() if isinstance(self.verifier, Metered) else nullcontext()

    def _summary(self, questioner: Questioner, before: dict[str, int]) -> VerifierSummary:
        spent = {name: max(total - before[name], 0) for name, total in _spent(self.verifier).items()}
        counts: dict[str, Any] = {**questioner.counts, **spent}
        return VerifierSummary(
            name=self.verifier.name, first_failure=questioner.first_failure, test=questioner.test, **counts
        )

    def one(self, engine: Engine, record: Record) -> Result:
        """The result of a single check, which is put to the verifier whether or not it is flagged."""
        questioner, case = Questioner(self.verifier, passes=True), engine.case(record, names=True)
        before = _spent(self.verifier)
        with self._span():
            questioner.rule([case])
        if questioner.counts["records"]:
            self._notify(describe_work(self._summary(questioner, before)))
        return result_of(case)

    def run(
        self,
        engine: Engine,
        records: Iterable[Record],
        rules: Callable[[Iterable[Record]], Iterator[Done]],
        lines: bool,
    ) -> Iterator[Done]:
        """The batches that `rules` finishes, verified and in input order. The last holds only the verifier's counts."""
        questioner = Questioner(self.verifier, passes=self._passes, everything=self._sample is not None)
        before, tally = _spent(self.verifier), Tally()
        waiting: deque[Record] = deque()

        def remembered() -> Iterator[Record]:
            for record in records:
                waiting.append(record)
                yield record

        pairs = ((waiting.popleft(), result) for done in rules(remembered()) for result in done.results)
        with self._span():
            if self._sample is None:
                batches = _verify_all(engine, pairs, questioner)
            else:
                batches = _verify_sample(engine, pairs, questioner, Sample(self._sample, self._seed), tally)
            yield from (finished(results, lines) for results in batches)
        tally.verifier = self._summary(questioner, before)
        yield Done([], b"", tally, 0)
