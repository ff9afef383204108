"""This checkout beside another, such as the last release: has anything become slower?

    python benchmarks/beside.py OTHER [--rounds 2] [WORD ...]

OTHER is a checkout whose engine is built (`python setup.py build_ext --inplace`). The work is a
short sample of the other benchmarks, or the rows with one of the words in their name. Each run is a
new process, the two checkouts take turns, and the least CPU time counts. Calls' answers must agree.
The exit status is 1 if this one takes a fifth longer on any row.
"""

import argparse
import compileall
import json
import os
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from measure import need_data, print_table, timed, timed_process

HERE = Path(__file__).resolve().parents[1]
NOISE = 1.2


def count(model, backend="native", **parameters):
    import cspkit as csp

    return lambda: csp.count(csp.load(model, **parameters), backend=backend)


def solve(model, backend="native", **parameters):
    import cspkit as csp

    def work():
        result = csp.solve(csp.load(model, **parameters), backend=backend)
        return result.status, result.objective

    return work


def engine_colours():
    from engine import six_colours

    import cspkit as csp

    return lambda: csp.count(six_colours(), backend="native")


def declaring():
    from declaring import Ours, ring

    return ring(Ours(), 100_000)[0]


def xcsp3():
    from xcsp3 import figure, instances

    quick = [each[:2] for each in instances(need_data()) if "QueenAtt" not in each[0].name]
    return lambda: [figure(path, question, "native", 60) for path, question in quick]


def graphs():
    paths = [need_data() / "graphs" / f"{name}.col" for name in ("myciel5", "homer", "le450_25a")]
    solvers = list(map(solve, paths))
    return lambda: [each() for each in solvers]


def adapter(*names):
    import adapter

    def solutions(name):
        problem = adapter.pc.Problem(adapter.CspkitSolver())
        getattr(adapter, name)(problem)
        return len(problem.getSolutions())

    return lambda: list(map(solutions, names))


def textbook(page):
    import cspkit as csp

    record = partial(csp.trace, csp.load("queens", n=10), all_solutions=True)
    if page:
        trace = record()
        return lambda: bool(trace.html())
    return lambda: len(record().events)


def sudoku_grades():
    from cspkit.puzzles import sudoku

    lines = (need_data() / "sudoku" / "rated.txt").read_text().splitlines()[::4]
    return lambda: [sudoku.explain(line.split()[0]).grade for line in lines]


def exact_cover(name):
    return count(need_data() / "exact-cover" / f"{name}.dlx", "dlx")


# Each name has its repeats in one process, and what prepares the work that is timed.
CALLS = {
    "Count 12 queens": (3, partial(count, "queens", n=12)),
    "Count magic squares of order 4": (1, partial(count, "magic_square", n=4)),
    "Count Langford pairings of 11": (3, partial(count, "langford", n=11)),
    "Prove the 10-mark Golomb ruler": (1, partial(solve, "golomb", n=10)),
    "Prove queen6_6 not 6-colourable": (9, engine_colours),
    "Place 1,000 queens on `native`": (3, partial(solve, "queens", n=1000)),
    "Place 1,000,000 queens": (3, partial(solve, "queens", "auto", n=10**6)),
    "Prove the 8-mark Golomb ruler on `cpsat`": (2, partial(solve, "golomb", "cpsat", n=8)),
    "Declare 100,000 variables and `!=`": (1, declaring),
    "59 XCSP3 instances and 8 nonograms": (1, xcsp3),
    "Colour three graphs": (2, graphs),
    "Exact cover: `langford_12`": (2, partial(exact_cover, "langford_12")),
    "Exact cover: `pentomino_6x10`": (1, partial(exact_cover, "pentomino_6x10")),
    "Exact cover: `domino_12x12`": (3, partial(exact_cover, "domino_12x12")),
    "Adapter: 10 queens": (9, partial(adapter, "queens")),
    "Adapter: three sums": (5, partial(adapter, "send_more", "magic_square", "coins")),
    "Adapter: nearly all solutions": (1, partial(adapter, "loose")),
    "Trace: record 100,000 events": (1, partial(textbook, page=False)),
    "Trace: write their page": (1, partial(textbook, page=True)),
    "Sudoku: grade 109": (1, sudoku_grades),
}
COMMANDS = {
    "Command: solve the zebra puzzle": "solve zebra",
    "Sudoku: solve top1465": "sudoku solve {}/sudoku/top1465.txt",
    "Sudoku: generate 100": "sudoku generate --number 100 --seed 1",
    "Crossword: fill a 15×15": "crossword fill {grid} --words {}/crossword/cwl50.dict",
    "Crossword: 50 arrow puzzles": "crossword arrow {}/crossword/arrow_6x9.txt --number 50",
    "Crossword: lay out 20 words, in a PDF": "crossword layout {words} -o a.pdf",
}


def run(name, checkout):
    """The time that the work takes there, and its answer."""
    data = need_data()
    with tempfile.TemporaryDirectory() as scratch:
        there = {"env": os.environ | {"PYTHONPATH": str(checkout)}, "cwd": scratch, "check": True}
        if name in CALLS:
            done = timed_process(
                [sys.executable, HERE / "benchmarks/beside.py", "--call", name], **there
            )[1]
            return json.loads(done.stdout)
        grids = sorted((data / "crossword" / "grids").glob("*.txt"))
        files = {
            "grid": next(path for path in grids if len(path.read_text().split()) == 15),
            "words": data / "crossword" / "freeform" / "space20.tsv",
        }
        arguments = [word.format(data, **files) for word in COMMANDS[name].split()]
        return timed_process([sys.executable, "-m", "cspkit", *arguments], **there)[0], None


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_intermixed_args()
    other, rows, ratios = options.other.resolve(), [], []
    if not (other / "cspkit" / "__init__.py").is_file():
        parser.error(f"{other} is not a checkout of cspkit")
    compileall.compile_dir(other / "cspkit", quiet=1)
    for name in [*CALLS, *COMMANDS]:
        if options.words and not any(word.lower() in name.lower() for word in options.words):
            continue
        runs = [run(name, each) for _ in range(options.rounds) for each in (other, HERE)]
        assert all(answer == runs[0][1] for _, answer in runs), f"{name}: the answers differ"
        theirs, ours = (min(seconds for seconds, _ in runs[side::2]) for side in (0, 1))
        ratios.append(ours / theirs)
        verdict = " SLOWER" * (ratios[-1] > NOISE)
        rows.append([name, f"{theirs:.3f}", f"{ours:.3f}", f"{ratios[-1]:.2f}{verdict}"])
        print(*rows[-1], sep="\t", file=sys.stderr)
    print_table(["Work", "The other, s", "This, s", "Ratio"], rows)
    print(f"\nGeometric mean of the ratios: {geometric_mean(ratios):.2f}")
    return max(ratios) > NOISE


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        repeats, prepare = CALLS[sys.argv[2]]
        count("queens", n=4)()  # checkouts differ in what they import only when it is first used
        print(json.dumps(timed(prepare(), repeats)))
    else:
        sys.exit(main())
