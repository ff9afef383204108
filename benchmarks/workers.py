"""One worker against two, in wall time, so it needs an idle machine. It takes about six minutes.

    python benchmarks/workers.py              # the speed-ups
    python benchmarks/workers.py --scaling    # how far the division of a count would scale

The second runs every part in this process and takes CPU time, so a busy machine will do.
"""

import argparse
import heapq
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import CSPKIT, DATA, print_table, timed

from cspkit.backends.base import Query, Settings
from cspkit.backends.native.backend import Native
from cspkit.budget import Budget
from cspkit.model.model import freeze
from cspkit.puzzles import queens
from cspkit.puzzles.tiling import Puzzle
from cspkit.solving.parallel.parts import PARTS_A_WORKER, divide

TARGET = 1.7  # on two cores

COVER = """
import random
import cspkit as csp

def build(items):
    chance = random.Random(1)
    options = [sorted(chance.sample(range(items), chance.randint(2, 4))) for _ in range(10 * items)]
    options = sorted(set(map(tuple, options)))
    return csp.ExactCover(options, costs=[chance.randint(50, 100) * len(x) for x in options])
"""


def jobs(folder):
    """Each one's name, arguments, and whether it has the target."""
    yield "Count 15 queens", ["queens", 15, "--count"], True
    if DATA.is_dir():
        batch = folder / "batch.txt"
        batch.write_text((DATA / "sudoku" / "top1465.txt").read_text() * 60)
        yield "Solve 87,900 hard Sudoku", ["sudoku", "solve", batch], True
    else:
        print("skipped the Sudoku batch: ../shared/data is absent")
    yield "Generate 1,024 Sudoku", ["sudoku", "generate", "--number", 1024, "--seed", 1], False
    yield "Count 6×10 pentomino tilings", ["tile", "6x10", "--count"], False
    yield "Prove an 11-mark Golomb ruler", ["solve", "golomb", "-p", "n=11"], False
    chance = random.Random(1)
    towns = [(chance.randint(0, 100), chance.randint(0, 100)) for _ in range(26)]
    yield "Prove a tour of 26 random towns", ["solve", "salesman", "-p", f"towns={towns}"], False
    (cover := folder / "cover.py").write_text(COVER)
    yield "Prove a least-cost cover of 76 items", ["solve", cover, "-p", "items=76"], False


def wall_time(arguments, workers):
    started = time.perf_counter()
    command = [*CSPKIT, *map(str, arguments), "--workers", str(workers)]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    # An optimum may have several solutions, so only its value is kept.
    return time.perf_counter() - started, output.rpartition(b"objective = ")[2]


def speed_ups(workers, pairs, only):
    rows, met = [], True
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments, targeted in jobs(Path(folder)):
            if only not in name:
                continue
            runs = [wall_time(arguments, n) for _ in range(pairs) for n in (1, workers)]
            assert len({output for _, output in runs}) == 1, f"{name}: the answers differ"
            alone, shared = ([seconds for seconds, _ in runs[side::2]] for side in (0, 1))
            ratios = [one / many for one, many in zip(alone, shared, strict=True)]
            met &= not targeted or median(ratios) >= TARGET
            times = f"{median(alone):.1f} s", f"{median(shared):.1f} s"
            spread = f"{median(ratios):.2f}×", f"{min(ratios):.2f} to {max(ratios):.2f}"
            rows.append([name, *times, *spread, f"{TARGET}×" if targeted else ""])
    header = ["Whole command", "1 worker", f"{workers} workers", "Speed-up", "Range", "Target"]
    print_table(header, rows)
    if any("pentomino" in name for name, *_ in rows):
        short_call(workers, pairs)
    return met


def short_call(workers, pairs):
    """The pentominoes again, without the start-up of a command."""
    puzzle = Puzzle("6x10", "pentominoes")

    def seconds(workers):
        started = time.perf_counter()
        assert puzzle.count(workers=workers) == 9356
        return time.perf_counter() - started

    runs = [(seconds(1), seconds(workers)) for _ in range(pairs)]
    alone, shared = map(median, zip(*runs, strict=True))
    ratio = median(one / many for one, many in runs)
    print(f"\nThe pentominoes' call takes {alone:.2f} s alone, {shared:.2f} s shared: {ratio:.2f}×")


def scaling(n):
    """Give the measured parts, in order, each to the worker that is free first."""
    model = queens.model(n)
    model.add(model["q"][0] < n // 2)
    backend = Native(freeze(model), Settings(), Budget())
    alone, total = timed(lambda: backend.count(Query(), Budget()))
    rows = []
    for workers in (2, 8, 32, 128):
        pieces = PARTS_A_WORKER * workers
        dividing, parts = timed(lambda: divide(backend.split(), Query(), pieces, Budget()))  # noqa: B023
        times, counts = zip(
            *(timed(lambda part=part: backend.count(part, Budget())) for part in parts),
            strict=True,
        )
        assert sum(counts) == total
        ends = [dividing] * workers
        for seconds in times:
            heapq.heapreplace(ends, ends[0] + seconds)
        measured = (f"{seconds:.3f} s" for seconds in (dividing, sum(times), max(times)))
        rows.append([workers, len(parts), *measured, f"{alone / max(ends):.1f}×"])
    print(f"{n} queens, half the board: {alone:.2f} s undivided")
    print_table(["Workers", "Parts", "Dividing", "All parts", "Longest", "Best speed-up"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scaling", type=int, nargs="?", const=15, metavar="QUEENS")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--pairs", type=int, default=3, help="the median of this many is given")
    parser.add_argument("--only", default="", help="a word in the names of the jobs to run")
    given = parser.parse_args()
    if given.scaling:
        scaling(given.scaling)
    elif not speed_ups(given.workers, given.pairs, given.only):
        sys.exit(1)
