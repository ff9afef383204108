"""Timing for the benchmarks. Times are CPU seconds, so that a busy machine skews them less."""

import argparse
import compileall
import csv
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CSPKIT = [sys.executable, "-m", "cspkit"]

# An installed package has its bytecode, so whole processes are timed with it too.
compileall.compile_dir(Path(__file__).resolve().parents[1] / "cspkit", quiet=1)


def need_data() -> Path:
    if not DATA.is_dir():
        print("skipped: ../shared/data is absent")
        sys.exit(0)
    return DATA


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The best time of some calls, and the last one's result."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        times.append(time.process_time() - started)
    return min(times), result


def timed_process(
    command: Sequence[Any], **options: Any
) -> tuple[float, subprocess.CompletedProcess[str]]:
    """The time of a whole process, start-up included. The options are `subprocess.run`'s."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """In Markdown, as the manual shows it."""
    for row in chain([header, ["---"] * len(header)], rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def known_answers(name: str) -> list[dict[str, str]]:
    with open(need_data() / name / "expected.tsv") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def study_options(about: str, seconds: float, *backends: str) -> argparse.ArgumentParser:
    """What the benchmarks that use `csp.compare` share."""
    parser = argparse.ArgumentParser(description=about.partition("\n")[0])
    parser.add_argument("names", nargs="*", help="only instances whose names hold one of these")
    parser.add_argument("--backends", nargs="+", default=backends)
    parser.add_argument("--seconds", type=float, default=seconds, help="the limit for each run")
    parser.add_argument("--workers", type=int, default=1, help="how many runs to make at once")
    parser.add_argument("--journal", help="a file that keeps the runs, to resume from")
    return parser


def print_study(
    instances: dict[str, Any],
    options: Any,
    solvers: Any = None,
    clock: str = "cpu",
    show: Callable[[Any], None] = lambda study: print(study.markdown(), flush=True),
    **keywords: Any,
) -> Any:
    """Compare the solvers on the instances that the options choose. None if they choose none."""
    import cspkit as csp

    names = [name for name in instances if any(part in name for part in options.names or [""])]
    if not names:
        return None
    known = keywords.pop("expected", {})
    study = csp.compare(
        {name: instances[name] for name in names},
        solvers or options.backends,
        expected={name: known[name] for name in names if name in known},
        time_limit=options.seconds,
        journal=options.journal,
        workers=options.workers,
        **keywords,
    ).timed(clock)
    show(study)
    return study
