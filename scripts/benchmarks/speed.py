"""Measure srcaudit's speed as ratios of CPU time within one run, and print a Markdown table for each part.

Run it on Linux, with the Python of an environment that holds srcaudit. At full size it needs about 5 GB of disk and an
hour; `--scale 0.1` takes a few minutes.
"""

import argparse
import compileall
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

import srcaudit
from benchmarks.measurements import write_table
from benchmarks.speed_growth import LARGE_RECORDS
from benchmarks.speed_revisions import ROOT, exported, milliseconds, workloads
from benchmarks.speed_workloads import citing_records, own_source_records, write_corpus_file

SRCAUDIT = [str(Path(sys.executable).with_name("srcaudit"))]
OBVIOUS = [sys.executable, str(Path(__file__).parents[1] / "obvious_check.py")]
FILES = 10
RELEASE = "d693418"
PARTS = ("real", "growth", "records", "index", "check")
Row = tuple[str, str, str, bool]


class Run(NamedTuple):
    """The CPU time and the peak resident memory of a process and its children together."""

    seconds: float
    memory: int


def children_seconds() -> float:
    """The CPU time of all the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: object, limit: float | None = None, watch: bool = False) -> Run:
    """Run a command to its end, or stop it at `limit` seconds of CPU. Memory is sampled only with `watch`."""
    began, peak = children_seconds(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while (watch or limit) and process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
            spent = sum(process.cpu_times()[:2])
        except psutil.Error:
            continue
        if limit and (spent > limit or peak > 8 << 30):
            process.kill()
            process.wait()
            return Run(float("inf"), peak)
        time.sleep(0.25)
    if process.wait() not in (0, 1):
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Run(children_seconds() - began, peak)


def fastest(commands: list[list[object]], repeats: int) -> list[float]:
    """The best time of each command, run in turns so that all meet the same noise."""
    return [min(times) for times in zip(*([run(*c).seconds for c in commands] for _ in range(repeats)), strict=True)]


def real_records(folder: Path, data: Path | None, revision: str) -> Iterator[Row]:
    """Real records in this tree and at a revision. The targets are set against the release; else none may be slower."""
    old = exported(revision, Path(tempfile.mkdtemp(dir=folder)))
    for workload in workloads(data):
        now, then = milliseconds(workload, [ROOT, old])
        target = workload.speed_up if revision == RELEASE else 1
        measured = f"{then / now:.2f} × ({now:.2f} ms a record, from {then:.2f})"
        yield (
            f"Records {workload.title}",
            f"speed, over that of {'0.2.0' if revision == RELEASE else revision}",
            measured,
            then / now >= target,
        )


def growth(scale: float) -> Iterator[Row]:
    """One large record, against the same at a tenth of the size."""

    def seconds(record: dict[str, object]) -> float:
        began = time.process_time()
        srcaudit.audit([record], jobs=1, every_turn="messages" in record)
        return time.process_time() - began

    for title, make, full in LARGE_RECORDS:
        size = max(int(full * scale), 100)
        tenth, whole = (min(seconds(make(part)) for _ in range(3)) for part in (size // 10, size))
        work = f"One record: {title.format(size)}"
        yield (
            work,
            "time, over that of a tenth of the size",
            f"{whole / tenth:.1f} × ({whole:.1f} s)",
            whole <= 13 * tenth,
        )


def write_records(path: Path, records: Iterable[dict[str, object]]) -> Path:
    """Write records, unless an earlier run has."""
    if not path.exists():
        with path.open("w") as stream:
            stream.writelines(json.dumps(record) + "\n" for record in records)
    return path


def distinct(records: list[dict[str, object]], count: int) -> Iterator[dict[str, object]]:
    """Records over and over, each time with an id and a source of its own."""
    for number, record in enumerate(islice(cycle(records), count)):
        source, mark = record["source"], "".join(chr(97 + int(digit)) for digit in str(number))
        yield record | {
            "id": str(number),
            "source": f"{source} {mark}" if isinstance(source, str) else source | {"copy": mark},
        }


def own_sources(folder: Path, scale: float, sample: Path | None) -> Iterator[Row]:
    """Records that each have their own source."""
    count = int(20_000 * scale)
    records = [json.loads(line) for line in sample.open()] if sample else list(own_source_records(count))
    name = sample.stem if sample else "generated"
    small, large = (write_records(folder / f"{name}-{n}.jsonl", distinct(records, n)) for n in (count, count * 10))
    audit = ["audit", small, "--format", "jsonl"]
    ours, theirs = fastest([[*SRCAUDIT, *audit], [*OBVIOUS, *audit]], 3)
    yield (
        f"{count:,} records with their own sources ({name})",
        "time, over the obvious check's",
        f"{ours / theirs:.2f} × ({count / ours:,.0f} a second)",
        ours <= 1.25 * theirs,
    )
    one, ten = (run(*SRCAUDIT, "audit", path, "--format", "jsonl", watch=True) for path in (small, large))
    times, memory = ten.seconds / ours, ten.memory / one.memory
    yield (
        "Ten times the records",
        "time and memory, over the row above",
        f"{times:.1f} ×, {memory:.2f} ×",
        times <= 11 and memory <= 1.3,
    )


def corpus(folder: Path, files: int, size: int) -> Path:
    """A folder of corpus files. A larger corpus holds the files of a smaller one."""
    path = folder / f"corpus-{files}x{size}"
    if not path.exists():
        path.mkdir()
        with ProcessPoolExecutor() as pool:
            seeds = range(10, 10 + files)
            list(pool.map(write_corpus_file, [path / f"{seed}.jsonl" for seed in seeds], seeds, [size] * files))
    return path


def automaton_pass(path: Path, patterns: list[str]) -> float:
    """The time of one bare pyahocorasick pass over a corpus."""
    import ahocorasick

    automaton = ahocorasick.Automaton()
    for pattern in patterns:
        automaton.add_word(pattern, len(pattern))
    automaton.make_automaton()
    began = time.process_time()
    for file in path.iterdir():
        sum(1 for _ in automaton.iter(file.read_text()))
    return time.process_time() - began


def build(path: Path) -> tuple[Path, Run, float]:
    """Index a corpus afresh, and give the index's size over the corpus's."""
    index = path.with_name(f"{path.name}.index")
    shutil.rmtree(index, ignore_errors=True)
    built = run(*SRCAUDIT, "index", path, "-o", index, watch=True)
    sizes = [sum(f.stat().st_size for f in root.rglob("*") if f.is_file()) for root in (index, path)]
    return index, built, sizes[0] / sizes[1]


def latency(index: Path, records: Path) -> Row:
    """`Auditor.check` on an open index, after a few calls have loaded its code."""
    auditor, times = srcaudit.Auditor(index), []
    for line in islice(records.open(), 3100):
        output, began = json.loads(line)["output"], time.process_time()
        auditor.check(output)
        times.append(1000 * (time.process_time() - began))
    cuts = statistics.quantiles(times[100:], n=100)
    return (
        "One `Auditor.check` on an open index",
        "p99 over p50",
        f"{cuts[98] / cuts[49]:.1f} × (p50 {cuts[49]:.2f} ms, p99 {cuts[98]:.2f} ms)",
        cuts[98] <= 10 * cuts[49],
    )


def indexed(folder: Path, scale: float, large: bool) -> Iterator[Row]:
    """Outputs against a stored index."""
    size, count = int(10_000_000 * scale), int(100_000 * scale)
    small = corpus(folder, FILES, size)
    records = write_records(folder / f"citing-{count}.jsonl", citing_records(count, range(10, 10 + FILES), size))
    index, built, disk = build(small)
    result = folder / "result.jsonl"
    ours = run(*SRCAUDIT, "audit", records, "--corpus", index, "--format", "jsonl", "-o", result).seconds
    mentions = list({m["text"]: 0 for line in result.open() for m in json.loads(line)["mentions"]})
    whole, few = (
        folder / "corpus.txt",
        write_records(
            folder / f"few-{count}.jsonl", map(json.loads, islice(records.open(), 0, None, max(count // 200, 1)))
        ),
    )
    whole.write_bytes(b"".join(file.read_bytes() for file in sorted(small.iterdir())))
    # The obvious check would take hours, so its rate comes from a sample, less the time to load the corpus.
    empty = write_records(folder / "empty.jsonl", [])
    sampled, loading = (run(*OBVIOUS, "audit", path, "--corpus", whole).seconds for path in (few, empty))
    times = count / ours / (sum(1 for _ in few.open()) / (sampled - loading))
    work = f"{count:,} outputs against an index of {size * FILES / 1e6:,.0f} MB"
    yield work, "speed, over the obvious check's", f"{times:.0f} × ({count / ours:,.0f} a second)", times >= 50
    times = run(*SRCAUDIT, "audit", records, "--corpus", small, "--format", "jsonl").seconds / (ours + built.seconds)
    yield "The same without an index", "time, over building one and using it", f"{times:.2f} ×", times <= 1.25
    if shutil.which("rg"):
        (folder / "mentions.txt").write_text("\n".join(mentions) + "\n")
        limits = ["--regex-size-limit", "4G", "--dfa-size-limit", "1G"]
        rg = run("rg", "-F", "-w", "-i", "-o", *limits, "-f", folder / "mentions.txt", small, limit=3 * ours).seconds
        yield (
            "The same with the index",
            "the time of `rg -F -w -i -f` on their mentions, over ours",
            "over 3 ×, or over 8 GiB of memory" if rg == float("inf") else f"{rg / ours:.2f} ×",
            rg > ours,
        )
    patterns = [text for text in mentions if len(text) > 5]
    patterns += [f"INV-{n}" for n in range(1_000_000, 1_100_000 - len(patterns))]
    times = built.seconds / automaton_pass(small, patterns[:100_000])
    yield (
        "Index build",
        "time, over a bare automaton pass; size, over the corpus's",
        f"{times:.1f} × ({size * FILES / 1e6 / built.seconds:.1f} MB/s), {disk:.1f} ×",
        times <= 5 and disk <= 3,
    )
    yield latency(index, records)
    if large:
        index, built, _ = build(corpus(folder, FILES * 10, size))
        yield (
            f"Index build, {size * FILES * 10 / 1e6:,.0f} MB",
            "peak memory",
            f"{built.memory / 2**30:.2f} GiB",
            built.memory < 1.5 * 2**30,
        )
        times = run(*SRCAUDIT, "audit", records, "--corpus", index, "--format", "jsonl", "-o", result).seconds / ours
        yield (
            "The same outputs against an index ten times as large",
            "time, over the smaller index's",
            f"{times:.2f} ×",
            times <= 1.5,
        )


def start_up(folder: Path) -> Iterator[Row]:
    """One whole `srcaudit check` that finds an absent mention."""
    (folder / "source.txt").write_text("Invoice INV-2014 for $1,200 was paid on 3 March 2026.")
    check = [*SRCAUDIT, "check", "INV-2041 for $1,200 was paid on March 3.", "--source", folder / "source.txt"]
    ours, polars = fastest([check, [sys.executable, "-c", "import polars"]], 15)
    yield (
        "`srcaudit check`, whole process",
        "time, over that of `import polars`",
        f"{ours / polars:.2f} × ({ours * 1000:.0f} ms)",
        ours <= polars,
    )


def main() -> None:
    """Print the rows as they are measured; exit 1 if one misses its target."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--against", default=RELEASE, metavar="REVISION", help="what `real` is compared with")
    parser.add_argument("--data", type=Path, help="the folder of public sets, as for bench accuracy")
    parser.add_argument("--large", action="store_true", help="in `index`, also try a corpus ten times as large")
    parser.add_argument("--write", action="store_true", help="rewrite each part's table in docs/measurements.md")
    parser.add_argument("--scale", type=float, default=1, help="shrink the generated workloads, such as 0.1")
    parser.add_argument("--sample", type=Path, help="repeat these records in place of the generated ones")
    parser.add_argument("--keep", type=Path, help="keep the workloads in this folder, for the next run")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(PARTS)}")
    compileall.compile_dir(Path(srcaudit.__file__).parent, quiet=1)  # as pip does for what it installs
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        (folder := given.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        parts = {
            "real": real_records(folder, given.data, given.against),
            "growth": growth(given.scale),
            "records": own_sources(folder, given.scale, given.sample),
            "index": indexed(folder, given.scale, given.large),
            "check": start_up(folder),
        }
        met = True
        for name in given.parts or PARTS:
            lines = ["| Work | Figure | Measured |\n|---|---|--:|"]
            print(f"\n{lines[0]}")
            for *cells, ok in parts[name]:
                lines.append("| " + " | ".join(cells) + " |")
                print(lines[-1] + " misses its target" * (not ok), flush=True)
                met &= ok
            if given.write:
                write_table(f"speed-{name}", "\n".join(lines))
    sys.exit(not met)


if __name__ == "__main__":
    main()
