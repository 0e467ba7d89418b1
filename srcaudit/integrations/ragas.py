"""A metric for ragas."""

from collections.abc import Sequence
from typing import Any

from ragas.callbacks import RagasTracer
from ragas.dataset_schema import SingleTurnSample
from ragas.metrics.base import MetricType, SingleTurnMetric

from srcaudit.config import Config
from srcaudit.integrations._outcome import NAME, Checker
from srcaudit.model.errors import SrcauditError
from srcaudit.model.files import PathLike
from srcaudit.model.keywords import strict_keywords
from srcaudit.pipeline.verification.protocol import Verifier
from srcaudit.readers.exports.ragas import read_metric
from srcaudit.readers.exports.tool import failed, statement_claims
from srcaudit.readers.formats.rows import plain
from srcaudit.readers.values.paths import get

__all__ = ["SourceMetric"]


class SourceMetric(SingleTurnMetric):  # type: ignore[misc]
    """Scores 1 when nothing that the response cites is absent from `retrieved_contexts`, else 0; NaN without a source.

    With `judge`, another single-turn metric that has its own `llm`, it runs that too. The judge's flag then scores 0
    unless the source refutes it. `flag_if` says which scores are flags, where the metric has no default.
    """

    @strict_keywords
    def __init__(
        self,
        judge: SingleTurnMetric | None = None,
        *,
        flag_if: str | None = None,
        corpus: PathLike | Sequence[PathLike] | None = None,
        config: Config | PathLike | None = None,
        verify: Verifier | None = None,
    ) -> None:
        if judge is not None and getattr(judge, "llm", True) is None:
            raise SrcauditError("the judge has no model", remedy="Give it one, as in Faithfulness(llm=llm).")
        optional = ("user_input", "retrieved_contexts", "reference", "reference_contexts", "rubrics")
        columns = {"response", *(f"{column}:optional" for column in optional)}
        super().__init__(_required_columns={MetricType.SINGLE_TURN: columns}, name=NAME)
        self._judge, self._flag_if = judge, flag_if if judge else None
        self._checker = Checker(corpus, config, verify)

    def init(self, run_config: Any) -> None:
        if self._judge:
            self._judge.init(run_config)

    @staticmethod
    async def _judgement(judge: SingleTurnMetric, sample: SingleTurnSample) -> dict[str, Any]:
        """ragas returns a bare score. The verdicts on the statements, with their reasons, pass only its callbacks."""
        tracer = RagasTracer()
        try:
            score = await judge.single_turn_ascore(sample, callbacks=[tracer])
        except Exception as error:
            return failed(str(error) or type(error).__name__)
        judgement = read_metric(judge.name, plain(score, NAME), None).judge
        if judgement.get("saw") == "source":
            runs = (run for run in tracer.traces.values() if run.name == "n_l_i_statement_prompt")
            judgement["claims"] = statement_claims(
                get([plain(r.outputs, NAME) for r in runs], "[-1].output[0].statements")
            )
        return judgement

    async def _single_turn_ascore(self, sample: SingleTurnSample, callbacks: Any) -> float:
        row = {
            "question": sample.user_input,
            "output": sample.response,
            "source": sample.retrieved_contexts,
            "reference": sample.reference,
            "judge": await self._judgement(self._judge, sample) if self._judge else None,
        }
        passed = self._checker.check(row, flag_if=self._flag_if).passed
        return float("nan") if passed is None else float(passed)
