"""Puzzles from plain rules by `csp.make_puzzle`: how long they take, and how varied they are.

    python benchmarks/making.py [--seeds 9]

Each time is for one call, with the model declared and prepared, and is the median over the seeds.
"""

import argparse
import statistics
import sys
from functools import partial

import numpy as np
from measure import print_table, timed

import cspkit as csp
from cspkit.puzzles import sudoku as special


def slitherlink(size):
    model = csp.Model()
    across = model.array("across", (size + 1, size), [0, 1])
    down = model.array("down", (size, size + 1), [0, 1])
    lines = {((r, c), (r, c + 1)): across[r, c] for r, c in np.ndindex(across.shape)}
    lines |= {((r, c), (r + 1, c)): down[r, c] for r, c in np.ndindex(down.shape)}
    model.add(csp.Loop(lines))
    return model, across[:-1] + across[1:] + down[:, :-1] + down[:, 1:], list(lines.values())


def sudoku(box):
    model, size = csp.Model(), box * box
    cell = model.array("cell", (size, size), range(1, size + 1))
    boxes = [cell[r : r + box, c : c + box] for r, c in box * np.array([*np.ndindex(box, box)])]
    model.add(map(csp.AllDifferent, [*cell, *cell.T, *boxes]))
    return model, cell, list(cell.flatten())


def binairo(size):
    model = csp.Model()
    cell = model.array("cell", (size, size), [0, 1])
    for line in [*cell, *cell.T]:
        model.add(line.sum() == size // 2)
        model.add(line[i : i + 3].sum().isin([1, 2]) for i in range(size - 2))
    return model, cell, list(cell.flatten())


def one(rules, size, grade, seed):
    model, clues, on = rules(size)
    return model, on, csp.make_puzzle(model, clues, on, seed=seed, grade=grade)


def times(seeds):
    rows, right = [], True
    for name, rules, size, grade in [
        ("Slitherlink 10×10", slitherlink, 10, None),
        ("Slitherlink 15×15 (target 3 s)", slitherlink, 15, None),
        ("Slitherlink 25×25", slitherlink, 25, None),
        ("Binairo 14×14", binairo, 14, None),
        ('Slitherlink 10×10, `grade="easy"`', slitherlink, 10, "easy"),
    ]:
        runs = [timed(partial(one, rules, size, grade, seed)) for seed in range(seeds)]
        seconds = [each for each, _ in runs]
        clues = statistics.median(len(puzzle.clues) for _, (_, _, puzzle) in runs)
        rows.append([name, f"{statistics.median(seconds):.2f} s", f"{max(seconds):.2f} s", clues])
        model, on, puzzle = runs[0][1]
        if size <= 15:
            right &= bool(csp.unique(model, on, assume=puzzle.clues, backend="cpsat"))
    print_table(["Puzzle", "Median", "Slowest", "Clues"], rows)
    return right


def beside_the_special(seeds, many=500):
    def general(number, seed):
        return list(csp.make_puzzles(*sudoku(3), number=number, seed=seed))

    rows = []
    for number, repeats in (1, 3 * seeds), (many, 1):
        ours, theirs = (
            statistics.median(timed(partial(make, number, seed=n))[0] for n in range(repeats))
            for make in (general, special.generate)
        )
        each = [f"{seconds / number * 1e3:.1f} ms" for seconds in (ours, theirs)]
        rows.append([number, *each, f"{ours / theirs:.1f}×"])
    print_table(["Sudoku in one call", "General", "Special", "Ratio (target 3×)"], rows)


def variety(draws=300):
    rows = []
    for name, rules, size in [
        ("Slitherlink 4×4", slitherlink, 4),
        ("Binairo 6×6", binairo, 6),
        ("Sudoku 4×4", sudoku, 2),
    ]:
        model, _, on = rules(size)
        puzzles = csp.make_puzzles(model, on, number=draws, seed=0)
        total, drawn = csp.count(model), len({puzzle.solution for puzzle in puzzles})
        rows.append([name, f"{total:,}", drawn, round(total * (1 - (1 - 1 / total) ** draws))])
    print_table(["Rules", "Solutions", f"Different in {draws} puzzles", "If uniform"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seeds", type=int, default=9)
    seeds = parser.parse_args().seeds
    right = times(seeds)
    beside_the_special(seeds)
    variety()
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
