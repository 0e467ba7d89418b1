"""The CPU time that real records take in this tree and at another git revision, for `bench speed`.

Run as a program, it is the timer: it loads one workload, and audits it again for each line of its input.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "corpora" / "library"
MOST_RECORDS = 300
REPEATS = 9


class Workload(NamedTuple):
    """Some records, and the speed-up over the release that they should reach."""

    title: str
    records: Path
    speed_up: float
    corpus: Path | None = None


def workloads(data: Path | None) -> Iterator[Workload]:
    """The library, and those of the public sets that are in the folder `data`."""
    yield Workload("judged, against a corpus (the library)", LIBRARY / "answers.jsonl", 1.8, LIBRARY / "corpus.jsonl")
    if data:
        for name in ("ragtruth_blind", "d2t_sighted", "reasoned"):
            yield Workload(f"judged, with their own sources (`{name}`)", data / f"{name}.jsonl", 1.8)
        yield Workload("unjudged, with their own sources (`ragtruth`)", data / "ragtruth.jsonl", 2)


def exported(revision: str, folder: Path) -> Path:
    """The package as it was at a revision."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", revision, "srcaudit"], capture_output=True)
    if archive.returncode:
        sys.exit(f"git cannot export {revision}: {archive.stderr.decode().strip()}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def milliseconds(workload: Workload, trees: list[Path]) -> list[float]:
    """The best CPU time per record in each tree. The trees take turns, so that all meet the same noise."""
    if not workload.records.is_file():
        sys.exit(f"{workload.records} is missing. --data takes the folder of sets that bench accuracy reads.")
    command = [sys.executable, __file__, workload.records, *filter(None, [workload.corpus])]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        timers = [
            stack.enter_context(subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(tree)}, **pipes))
            for tree in trees
        ]
        # The first round loads code and compiles patterns.
        rounds = [[_ask(timer) for timer in timers] for _ in range(REPEATS + 1)][1:]
    return [min(times) for times in zip(*rounds, strict=True)]


def _ask(timer: subprocess.Popen) -> float:
    print(file=timer.stdin)
    return float(timer.stdout.readline() or sys.exit("The timer stopped with the error above."))


def _with_distinct_sources(path: Path) -> list[dict[str, object]]:
    """The first record of each source, since a source that comes again is prepared only once."""
    first: dict[object, dict[str, object]] = {}
    for number, record in enumerate(map(json.loads, path.read_bytes().splitlines())):
        first.setdefault(json.dumps(record["source"]) if record.get("source") else number, record)
    return list(first.values())[:MOST_RECORDS]


def _time(path: str, corpus: str | None = None) -> None:
    import srcaudit

    if not Path(srcaudit.__file__).is_relative_to(os.environ["PYTHONPATH"]):
        sys.exit(f"Python found {srcaudit.__file__}, which is not in the tree to be timed.")
    records = _with_distinct_sources(Path(path))
    for _ in sys.stdin:
        began = time.process_time()
        srcaudit.audit(records, corpus=corpus, jobs=1)
        print(1000 * (time.process_time() - began) / len(records), flush=True)


if __name__ == "__main__":
    _time(*sys.argv[1:])
