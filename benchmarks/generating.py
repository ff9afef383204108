"""New pencil puzzles of each genre: how long one takes, and how like the published ones it is.

    python benchmarks/generating.py                    # a dozen of each genre at 10×10
    python benchmarks/generating.py slitherlink --size 15 --booklets folder

Each time is for one call of `pencil.generate`, with its proof. CP-SAT then proves it again.
A genre that is not made in the size is left out.
"""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from statistics import median

from measure import DATA, print_table, timed

from cspkit.puzzles import pencil

TARGET = 2  # seconds, for the median at 10×10


def is_refuted(puzzle, limit):
    """None if CP-SAT cannot tell in time."""
    outcome = puzzle.solve(backend="cpsat", time_limit=limit)
    return None if outcome.unique is None else not outcome.unique


def published(genre, size):
    """The ten that are nearest in size."""
    path = DATA / "pencil" / f"{genre}.jsonl"
    records = map(json.loads, path.read_text().splitlines()) if path.exists() else ()
    puzzles = [pencil.read("\n".join(record["problem"]), genre) for record in records]
    return sorted(puzzles, key=lambda puzzle: abs(len(puzzle.grid.cells) - size * size))[:10]


def density(puzzles):
    """The clues and the rooms for each hundred cells."""
    grids = [puzzle.grid for puzzle in puzzles]
    clues = [100 * (len(x.clues) + len(x.outside)) / len(x.cells) for x in grids]
    rooms = [100 * len(x.rooms) / len(x.cells) for x in grids]
    shares = (("clues", clues), ("rooms", rooms))
    return ", ".join(f"{median(each):.0f} {name}" for name, each in shares if any(each))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("genres", nargs="*", default=list(pencil.all_genres()))
    parser.add_argument("--size", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=12)
    parser.add_argument(
        "--limit", type=float, default=20, help="seconds for each of CP-SAT's proofs"
    )
    parser.add_argument("--booklets", type=Path, help="a folder for each genre's puzzles, as PDF")
    options = parser.parse_args()
    rows, slow, verdicts = [], [], []
    for genre in options.genres:
        if options.size not in pencil.genre_named(genre).setter.sides:
            continue
        pencil.example(genre).solve()
        runs = [
            timed(partial(pencil.generate, genre, options.size, seed=seed))
            for seed in range(options.seeds)
        ]
        seconds, puzzles = zip(*runs, strict=True)
        verdicts += [is_refuted(puzzle, options.limit) for puzzle in puzzles]
        slow += [genre] * (median(seconds) > TARGET)
        times = f"{median(seconds):.2f}", f"{max(seconds):.2f}"
        rows.append([genre, *times, density(puzzles), density(published(genre, options.size))])
        if options.booklets:
            options.booklets.mkdir(exist_ok=True)
            pencil.booklet(puzzles, per_page=6, grades=False).save(
                options.booklets / f"{genre}.pdf"
            )
    print_table(["Genre", "Median", "Slowest", "In 100 cells", "Published"], rows)
    print(f"\nOver {TARGET} s: {', '.join(slow) or 'none'}")
    print(
        f"CP-SAT proved {verdicts.count(False)} of {len(verdicts)} unique, "
        f"ran out of time on {verdicts.count(None)} and refuted {verdicts.count(True)}"
    )
    return int(any(verdicts))


if __name__ == "__main__":
    sys.exit(main())
