"""Hints: how soon they come for pencil puzzles, and how grades compare with published ratings.

    python benchmarks/hints.py times                # published puzzles nearest 10×10, by genre
    python benchmarks/hints.py times masyu lits --each 3
    python benchmarks/hints.py ratings --every 5    # rated Sudoku: Spearman's correlation

Times are CPU seconds from a puzzle that has been read, without imports. A walk-through that is not
done within the limit counts as taking the limit.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from contextlib import suppress
from statistics import correlation, median

import numpy as np
from measure import need_data, print_table

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.solving.deducing.grades import LEVELS


def walked(puzzle: pencil.Puzzle, limit: float) -> tuple[float, float, int, str]:
    """The times to the first hint and to the last, the number of hints, and the level."""
    started, first, level = time.process_time(), limit, "unfinished"
    walk = puzzle.hints(time_limit=limit)
    with suppress(csp.LimitReached):
        next(walk)
        first = time.process_time() - started
        level = walk.grade.level
    whole = limit if walk.status == "unknown" else time.process_time() - started
    return first, whole, len(walk.steps), level


def times(options: argparse.Namespace) -> None:
    pencil.example("akari").grade()  # for the imports
    rows, everything = [], []
    for genre in options.genres or pencil.all_genres():
        lines = (need_data() / "pencil" / f"{genre}.jsonl").read_text().splitlines()
        records = list(map(json.loads, lines))
        records.sort(key=lambda record: abs(record["rows"] * record["columns"] - 100))
        puzzles = [pencil.read("\n".join(x["problem"]), genre) for x in records[: options.each]]
        results = [walked(puzzle, options.limit) for puzzle in puzzles]
        everything += results
        cells = round(median(len(each.grid.cells) for each in puzzles))
        rows.append([genre, cells, *summary(results)])
    header = ["Genre", "Cells", "First hint", "slowest", "All hints", "slowest", "Steps", "Levels"]
    print_table(header, [*rows, ["All", "", *summary(everything)]])
    quick = sum(first <= 0.2 for first, *_ in everything), sum(x[1] <= 5 for x in everything)
    print(f"\nOf {len(everything)}: {quick[0]} first hints in 0.2 s, {quick[1]} finished in 5 s")


def summary(results: list[tuple[float, float, int, str]]) -> list[object]:
    first, whole, steps, levels = zip(*results, strict=True)
    seconds = (f"{take(each):.2f}" for each in (first, whole) for take in (median, max))
    return [*seconds, round(median(steps)), "/".join(str(levels.count(x)) for x in LEVELS)]


def ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their places."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[inverse].tolist()


def ratings(options: argparse.Namespace) -> None:
    model = csp.Model()
    grid = model.array("grid", (9, 9), range(1, 10))
    boxes = [grid[r : r + 3, c : c + 3] for r in (0, 3, 6) for c in (0, 3, 6)]
    model.add(map(csp.AllDifferent, [*grid, *grid.T, *boxes]))
    lines = (need_data() / "sudoku" / "rated.txt").read_text().splitlines()
    published, grades, by_level = [], [], defaultdict(list)
    started = time.process_time()
    for line in lines[options.first :: options.every]:
        cells, rating = line.split()[:2]
        clues = {
            x: int(digit) for x, digit in zip(grid.ravel(), cells, strict=True) if digit != "."
        }
        grades.append(csp.hints(model, assume=clues).grade)
        published.append(float(rating))
        by_level[grades[-1].level].append(float(rating))
    seconds = (time.process_time() - started) / len(grades)
    counts = Counter(grade.level for grade in grades)
    rows = [
        [x, counts[x], *np.percentile(by_level[x], [10, 50, 90]).round(1)]
        for x in LEVELS
        if counts[x]
    ]
    print_table(["Level", "Puzzles", "Rating: 10th centile", "median", "90th"], rows)
    spearman = correlation(ranks(published), ranks([grade.score for grade in grades]))
    print(f"\nSpearman's correlation on {len(grades)}: {spearman:.3f}; {seconds:.2f} s a puzzle")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=["times", "ratings"])
    parser.add_argument("genres", nargs="*")
    parser.add_argument("--each", type=int, default=10, help="puzzles of a genre")
    parser.add_argument("--limit", type=float, default=60, help="seconds for a puzzle")
    parser.add_argument("--every", type=int, default=1, help="take one Sudoku in so many")
    parser.add_argument("--first", type=int, default=0, help="the first one's place, from 0")
    options = parser.parse_args()
    (times if options.part == "times" else ratings)(options)


if __name__ == "__main__":
    main()
