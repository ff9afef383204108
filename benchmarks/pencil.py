"""Published pencil puzzles: ours with uniqueness decided, beside puzzlekit's first solution.

    python benchmarks/pencil.py                       # all 775, on the default backend
    python benchmarks/pencil.py masyu lits --solvers auto,cpsat
    python benchmarks/pencil.py --solvers auto,puzzlekit --every 5 --puzzlekit ENV/bin/python

puzzlekit runs in an environment of its own. Times are CPU seconds from text to answer on one
thread, without imports. A puzzle that is not done within the limit counts as taking the limit.
"""

import argparse
import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from measure import need_data, print_table, timed

from cspkit import LimitReached, Stats
from cspkit.puzzles import pencil

Record = dict[str, Any]

# Its names for genres, where they differ. It lacks those that are None.
THEIRS = {
    "battleships": "battleship",
    "hidato": "hidoku",
    "kenken": "ken_ken",
    "skyscrapers": "skyscraper",
    "star_battle": "starbattle",
    "tents": "tent",
} | dict.fromkeys(["fillomino", "futoshiki", "hashi", "numberlink", "tapa"])

# It does not always keep to a limit, so the process ends itself when a puzzle's CPU time is up.
PUZZLEKIT = """
import json, signal, sys, time, puzzlekit
genre, limit, texts = json.load(sys.stdin)
puzzlekit.get_solver_class(genre)
for text in texts:
    options, started = {"time_limit_sec": 1000, "num_search_workers": 1}, time.process_time()
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        status = puzzlekit.solve(text, genre, options).solution_data["status"]
    except Exception:
        status = None
    print("result", json.dumps([time.process_time() - started, status]), flush=True)
"""


def ours(genre: str, record: Record, backend: str, limit: float) -> tuple[float, str]:
    text, deadline = "\n".join(record["problem"]), time.process_time() + limit

    def watch(stats: Stats) -> None:
        if time.process_time() > deadline:
            raise LimitReached

    seconds, outcome = timed(
        lambda: pencil.read(text, genre).solve(backend=backend, progress=watch)
    )
    if not is_right(outcome, record):
        return seconds, "wrong"
    return seconds, "done" if outcome.complete else "solved" if outcome else "cut short"


def is_right(outcome: pencil.Outcome, record: Record) -> bool:
    """The published solution must pass our check, and be ours if we say that there is only one."""
    published = outcome.puzzle.check("\n".join(record["solution"]))
    if not published or outcome.status == "unsat":
        return False
    if outcome.unique or (outcome and record["unique"]):
        return [each.rows for each in outcome.solutions] == [published.attempt.rows]
    return True


def theirs(genre: str, records: list[Record], python: str, limit: float) -> list[Any]:
    """None for a puzzle that it cannot read, or wrongly calls impossible."""
    if (name := THEIRS.get(genre, genre)) is None:
        return [None] * len(records)
    results: list[Any] = []
    while texts := ["\n".join(record["problem"]) for record in records[len(results) :]]:
        asked = json.dumps([name, limit, texts])
        done = subprocess.run(
            [python, "-c", PUZZLEKIT], input=asked, capture_output=True, text=True
        )
        lines = [json.loads(x[7:]) for x in done.stdout.splitlines() if x.startswith("result ")]
        results += [(cpu, "done") if end in ("Optimal", "Feasible") else None for cpu, end in lines]
        if done.returncode == -signal.SIGPROF:
            results.append((limit, "cut short"))
        elif done.returncode:
            sys.exit(f"puzzlekit failed; give --puzzlekit a Python that has it\n{done.stderr}")
    return results[: len(records)]


def measured(genre: str, solver: str, options: argparse.Namespace) -> dict[str, Any]:
    """Each puzzle's seconds and how it ended, by its name."""
    lines = (need_data() / "pencil" / f"{genre}.jsonl").read_text().splitlines()
    records = [json.loads(line) for line in lines[options.every // 2 :: options.every]]
    if solver == "puzzlekit":
        results = theirs(genre, records, options.puzzlekit, options.limit)
    else:
        pencil.example(genre).solve(backend=solver)
        results = [ours(genre, record, solver, options.limit) for record in records]
    return {f"{genre} {x['name']}": y for x, y in zip(records, results, strict=True) if y}


def summary(results: dict[str, dict[str, Any]], prefix: str, limit: float) -> list[str]:
    """For each solver: how many it did, and its median. After the first, how much slower it is."""
    cells, first = [], None
    for each in results.values():
        times = {
            name: min(seconds, limit) if end == "done" else limit
            for name, (seconds, end) in each.items()
            if name.startswith(prefix)
        }
        done = sum(seconds < limit for seconds in times.values())
        cells += [f"{done}/{len(times)}", f"{median(times.values()):.3f}"] if times else ["", ""]
        if first is not None:
            ratios = [times[name] / first[name] for name in times if name in first]
            cells.append(f"{geometric_mean(ratios):.1f}×" if ratios else "")
        first = times if first is None else first
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("genres", nargs="*", default=list(pencil.all_genres()))
    parser.add_argument("--solvers", default="auto", help="backends or puzzlekit, with commas")
    parser.add_argument("--puzzlekit", default=sys.executable, help="a Python that has puzzlekit")
    parser.add_argument("--every", type=int, default=1, help="take one puzzle in so many")
    parser.add_argument("--limit", type=float, default=10, help="CPU seconds for a puzzle")
    parser.add_argument("--keep", type=Path, help="a folder that keeps results, to resume from")
    options = parser.parse_args()
    results: dict[str, dict[str, Any]] = {solver: {} for solver in options.solvers.split(",")}
    for solver, found in results.items():
        for genre in options.genres:
            kept = options.keep and options.keep / f"{solver}-{genre}.json"
            fresh = (
                json.loads(kept.read_text())
                if kept and kept.exists()
                else measured(genre, solver, options)
            )
            found |= fresh
            if kept:
                kept.parent.mkdir(exist_ok=True)
                kept.write_text(json.dumps(fresh))
    header = ["Genre"]
    for place, solver in enumerate(results):
        header += [f"{solver}: done", "median", "slower by"][: 3 if place else 2]
    rows = [[genre, *summary(results, f"{genre} ", options.limit)] for genre in options.genres]
    print_table(header, [*rows, ["All", *summary(results, "", options.limit)]])
    wrong = [name for each in results.values() for name, (_, end) in each.items() if end == "wrong"]
    print(f"\nWrong answers: {', '.join(wrong) or 'none'}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
