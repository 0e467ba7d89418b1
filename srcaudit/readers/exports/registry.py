"""The tools whose exports are read, in the order in which they are tried.

`--from` overrides detection, and `--from table` turns it off. A failed judgement is `unjudged`, even where the tool
saves it as a failing grade. A flagged claim flags its record, even where the row passes. What the judge saw comes from
its stored prompt, or from what its metric reads. An id that repeats gets the row's number, as in `case-1#2`.
"""

from srcaudit.readers.exports import (
    azure,
    bedrock,
    braintrust,
    deepeval,
    inspect,
    langfuse,
    langsmith,
    mlflow,
    opentelemetry,
    opik,
    phoenix,
    promptfoo,
    ragas,
)
from srcaudit.readers.exports.tool import Tool

TOOLS: dict[str, Tool] = {
    "deepeval": deepeval.TOOL,
    "promptfoo": promptfoo.TOOL,
    "inspect": inspect.TOOL,
    "bedrock": bedrock.TOOL,
    "opik": opik.TOOL,
    "mlflow": mlflow.TOOL,
    "phoenix": phoenix.TOOL,
    "opentelemetry": opentelemetry.TOOL,
    "langfuse": langfuse.TOOL,
    "langsmith": langsmith.TOOL,
    "azure": azure.TOOL,
    "ragas": ragas.TOOL,
    "braintrust": braintrust.TOOL,
}
