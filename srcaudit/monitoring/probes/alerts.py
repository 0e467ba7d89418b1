"""Telling somebody that probes failed.

An alert is JSON with `schema` (1), `severity`, `signature`, a one-line `text`, and the `probes` or `judge_tests` that
did not pass. A command also gets `SRCAUDIT_SEVERITY` and `SRCAUDIT_TEXT`. If it cannot be delivered, the exit code is
2.
"""

from srcaudit.display import count, shorten
from srcaudit.files.serial import dumps
from srcaudit.llm.masking import host_of
from srcaudit.llm.shell import run_command
from srcaudit.monitoring.probes.results import Probing
from srcaudit.monitoring.probes.web import send

_WORDS = {"fail": "failed", "service_failed": "got no answer from the service", "judge_failed": "could not be judged"}


def headline(run: Probing) -> str:
    """What went wrong, in one line. It holds no text from the service or the judge, which a chat room might act on."""
    results = [(r.id, r.outcome) for r in run.probes] + [(t.id, t.outcome) for t in run.judge_tests]
    whole = count(len(results), "test of the judge", "tests of the judge") if run.judge_tests else None
    parts = []
    for outcome, words in _WORDS.items():
        if names := [name for name, found in results if found == outcome]:
            listed = shorten(", ".join(dict.fromkeys(names)), 200)
            parts.append(f"{len(names):,} of {whole or count(len(results), 'probe')} {words} ({listed})")
    return f"{run.severity}: {'; '.join(parts)}"


def raise_alerts(run: Probing, command: str | None, url: str | None, timeout: float) -> tuple[str, ...]:
    """Send one alert for the whole run to each place given, and say which could not be delivered."""
    alert = {
        "schema": run.schema,
        "text": f"srcaudit probe, {headline(run)}",
        "severity": run.severity,
        "signature": run.signature,
        "probes": [result for result in run.probes if result.outcome != "pass"],
        "judge_tests": [test for test in run.judge_tests if test.outcome != "pass"],
    }
    errors = {}
    if command:
        variables = {"SRCAUDIT_SEVERITY": run.severity, "SRCAUDIT_TEXT": str(alert["text"])}
        errors["--alert-command"] = run_command(command, dumps(alert).decode(), timeout, variables=variables).error
    if url:
        errors[host_of(url, "--alert-url")] = send(url, alert, timeout).error
    return tuple(f"{place}: {error}" for place, error in errors.items() if error)
