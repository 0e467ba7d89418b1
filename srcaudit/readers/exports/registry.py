"""The tools whose exports are read, in the order in which they are tried."""

from srcaudit.readers.exports import braintrust, deepeval, inspect, mlflow, phoenix, promptfoo, ragas
from srcaudit.readers.exports.tool import Tool

TOOLS: dict[str, Tool] = {
    "deepeval": deepeval.TOOL,
    "promptfoo": promptfoo.TOOL,
    "inspect": inspect.TOOL,
    "mlflow": mlflow.TOOL,
    "phoenix": phoenix.TOOL,
    "ragas": ragas.TOOL,
    "braintrust": braintrust.TOOL,
}
