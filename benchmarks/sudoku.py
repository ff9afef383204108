"""Sudoku beside tdoku, qqwing and CP-SAT, on one thread.

    python benchmarks/sudoku.py [SECTION...] [--tdoku CHECKOUT] [--solver NAME] [--keep FILE]

The sections 16x16, 25x25 and killer can take 10 s a puzzle. `--keep` saves each of their results
as it comes and skips those already saved, so each solver can be run at a different time.
"""

import argparse
import ctypes
import json
import math
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from functools import cache, partial
from pathlib import Path

import numpy as np
from measure import CSPKIT, need_data, print_table, timed, timed_process

QQWING_TARGET, CPSAT_TARGET, CORRELATION_TARGET = 4, 10, 0.85
TDOKU_TARGET = 4  # times its time on top1465, at most
CPU_SECONDS_EACH = 10


def lines_of(name):
    return (need_data() / "sudoku" / name).read_text().splitlines()


def verdict(met):
    return "met" if met else "MISSED"


def qqwing_seconds(puzzles, expected):
    if not shutil.which("qqwing"):
        return print("skipped qqwing: it is not installed")
    command = ["qqwing", "--solve", "--count-solutions", "--one-line"]
    seconds, done = timed_process(command, input="\n".join(puzzles) + "\n")
    assert done.stdout.splitlines()[::2] == expected
    return seconds


@cache
def tdoku_solver(checkout):
    """Its fastest solver, compiled for this CPU."""
    with tempfile.TemporaryDirectory() as folder:
        sources = [checkout / "src" / name for name in ("solver_dpll_triad_simd.cc", "util.cc")]
        flags = ["-O3", "-march=native", "-std=c++17", "-shared", "-fPIC"]
        subprocess.run(["c++", *flags, *sources, "-o", f"{folder}/tdoku.so"], check=True)
        return ctypes.CDLL(f"{folder}/tdoku.so").TdokuSolverDpllTriadSimd


def tdoku_seconds(puzzles, checkout):
    """Only its counting to two is timed: no start-up, reading or printing."""
    if checkout is None:
        return print("skipped tdoku: give --tdoku a checkout of github.com/t-dillon/tdoku")
    solve, lines = tdoku_solver(checkout), [line.replace("0", ".").encode() for line in puzzles]
    rest = 2, 0, ctypes.create_string_buffer(82), ctypes.byref(ctypes.c_size_t())
    seconds, counts = timed(lambda: {solve(line, *rest) for line in lines}, 3)
    assert counts == {1}
    return seconds


def files(options):
    """Whole processes on long files, with uniqueness proved and every answer compared."""
    rows = []
    for name in ("top1465", "17clue_sample"):
        puzzles = lines_of(f"{name}.txt")
        repeats = max(1, round(options.puzzles / len(puzzles)))
        expected = [line.split(":")[2] for line in lines_of(f"{name}.answers.txt")]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "puzzles.txt")
            path.write_text("\n".join(puzzles * repeats) + "\n")
            ours, done = timed_process([*CSPKIT, "sudoku", "solve", path], check=True)
            assert done.stdout.splitlines() == expected * repeats
            as_json, done = timed_process([*CSPKIT, "sudoku", "solve", path, "--json"], check=True)
            assert done.stdout.count('"unique": true') == len(expected) * repeats
        ours, as_json = ours / repeats, as_json / repeats
        qqwing, tdoku = qqwing_seconds(puzzles, expected), tdoku_seconds(puzzles, options.tdoku)
        times = ours, as_json, qqwing, tdoku
        each = [f"{seconds / len(puzzles) * 1e6:,.1f}" if seconds else "" for seconds in times]
        faster = qqwing and f"{qqwing / ours:.1f}× ({verdict(qqwing / ours >= QQWING_TARGET)})"
        slower = tdoku and f"{ours / tdoku:.1f}×"
        if slower and name == "top1465":
            slower += f" ({verdict(ours / tdoku <= TDOKU_TARGET)})"
        rows.append([name, f"{len(puzzles) * repeats:,}", *each, faster or "", slower or ""])
    header = ["File", "Puzzles", "cspkit, µs", "with --json", "qqwing, µs", "tdoku, µs"]
    ratios = f"qqwing/cspkit (target {QQWING_TARGET}×)", f"cspkit/tdoku (target {TDOKU_TARGET}×)"
    print_table([*header, *ratios], rows)


def declared(options):
    """A user's own model of top1465, whose solutions are counted. Declaring it is not timed."""
    import cspkit as csp

    model = csp.Model()
    cells = model.array("cell", 81, range(1, 10))
    model.add([csp.AllDifferent(cells[unit]) for unit in units_of(record_of([0] * 81))])
    lines = lines_of("top1465.txt")[::5]
    givens = [{cells[k]: int(c) for k, c in enumerate(line) if c != "."} for line in lines]
    solver = csp.Solver(model)
    solver.solve()
    rows = []
    for name, count in ("One Solver", solver.count), ("csp.count", partial(csp.count, model)):
        seconds, counts = timed(lambda: {count(assume=each) for each in givens})  # noqa: B023
        assert counts == {1}
        rows.append([name, f"{seconds / len(lines) * 1e6:,.0f}"])
    print_table(["Givens as `assume`", "µs"], rows)


def generate(options, number=1000):
    ours, done = timed_process([*CSPKIT, "sudoku", "generate", "--number", number, "--seed", 1])
    check = ["qqwing", "--solve", "--count-solutions", "--one-line"]
    assert timed_process(check, input=done.stdout)[1].stdout.count("is unique") == number
    theirs, _ = timed_process(["qqwing", "--generate", number, "--one-line"])
    each = [f"{seconds / number * 1e3:.2f}" for seconds in (ours, theirs)]
    row = [number, *each, f"{theirs / ours:.1f}× ({verdict(ours <= theirs)})"]
    print_table(["Puzzles generated", "cspkit, ms", "qqwing, ms", "Ratio (target 1×)"], [row])


def record_of(givens, name=""):
    """A classic puzzle, in the form of the records in variants.jsonl."""
    size = math.isqrt(len(givens))
    rows, columns = np.divmod(np.arange(size * size), size)
    side = math.isqrt(size)
    regions = (rows // side * side + columns // side).tolist()
    return {"name": name, "givens": givens, "regions": regions, "extra_units": [], "cages": []}


def units_of(record):
    size = math.isqrt(len(record["givens"]))
    cells = np.arange(size * size).reshape(size, size)
    regions = np.argsort(record["regions"]).reshape(size, size)
    return [*cells.tolist(), *cells.T.tolist(), *regions.tolist(), *record["extra_units"]]


def summed(record):
    """A sum of 0 marks a cage that has none."""
    return [cage for cage in record["cages"] if cage["sum"]]


def is_solution(record, values):
    """A checker that shares nothing with either solver."""
    groups = units_of(record) + [cage["cells"] for cage in record["cages"]]
    return (
        set(values) == set(range(1, math.isqrt(len(values)) + 1))
        and all(given in (0, value) for given, value in zip(record["givens"], values, strict=True))
        and all(len({values[cell] for cell in group}) == len(group) for group in groups)
        and all(sum(values[c] for c in cage["cells"]) == cage["sum"] for cage in summed(record))
    )


def cpsat_model(record):
    """The model that OR-Tools' users write."""
    from ortools.sat.python import cp_model

    model, size = cp_model.CpModel(), math.isqrt(len(record["givens"]))
    cells = [model.new_int_var(given or 1, given or size, "") for given in record["givens"]]
    for group in units_of(record) + [cage["cells"] for cage in record["cages"]]:
        model.add_all_different([cells[cell] for cell in group])
    for cage in summed(record):
        model.add(sum(cells[cell] for cell in cage["cells"]) == cage["sum"])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return model, cells, solver


def top1465(options):
    """In one process, with uniqueness proved. CP-SAT's time leaves out building its models."""
    from cspkit.puzzles import sudoku

    lines = lines_of("top1465.txt")
    ours, answers = timed(lambda: list(sudoku.solve_many(need_data() / "sudoku/top1465.txt")))
    assert len(answers) == len(lines) and all(answer.unique for answer in answers)
    theirs = 0.0
    for line in lines:
        model, _, solver = cpsat_model(record_of([int(c) for c in line.replace(".", "0")]))
        solver.parameters.enumerate_all_solutions = True
        seconds, status = timed(lambda: solver.solve(model))  # noqa: B023
        assert solver.status_name(status) == "OPTIMAL"
        theirs += seconds
    each = [f"{seconds / len(lines) * 1e6:,.0f}" for seconds in (ours, theirs)]
    row = ["top1465", *each, f"{theirs / ours:.0f}× ({verdict(theirs / ours >= CPSAT_TARGET)})"]
    print_table(["File", "cspkit, µs", "CP-SAT, µs", f"Ratio (target {CPSAT_TARGET}×)"], [row])


def first_by_cpsat(record, deadline):
    model, cells, solver = cpsat_model(record)
    finished = threading.Event()

    def watch():  # CP-SAT's own limit is in wall time
        while not finished.wait(0.05):
            if time.process_time() > deadline:
                solver.stop_search()

    threading.Thread(target=watch, daemon=True).start()
    status = solver.status_name(solver.solve(model))
    finished.set()
    assert status != "INFEASIBLE"
    return [solver.value(cell) for cell in cells] if status in ("OPTIMAL", "FEASIBLE") else None


def first_by_cspkit(record, deadline):
    import cspkit as csp
    from cspkit.puzzles import sudoku

    def watch(stats):
        if time.process_time() > deadline:
            raise csp.LimitReached

    result = csp.solve(sudoku.model(record), progress=watch)
    assert result.status != "unsat"
    return result["grid"].ravel().tolist() if result else None


SOLVERS = {"cspkit": first_by_cspkit, "CP-SAT": first_by_cpsat}


def hard_set(name, options):
    """Time to a first solution, building the model included."""
    if name == "killer":
        records = [r for r in map(json.loads, lines_of("variants.jsonl")) if r["cages"]]
    else:
        split = map(str.split, lines_of(f"{name}.txt"))
        records = [record_of(list(map(int, cells)), title) for title, *cells in split]
    kept = options.keep.read_text().splitlines() if options.keep and options.keep.exists() else []
    known = {(solver, title): seconds for solver, title, seconds in map(json.loads, kept)}
    rows = []
    for solver in [options.solver] if options.solver else SOLVERS:
        SOLVERS[solver](record_of([0] * 16), math.inf)  # imports are not timed
        for record in records:
            if (solver, record["name"]) not in known:
                started = time.process_time()
                values = SOLVERS[solver](record, started + CPU_SECONDS_EACH)
                seconds = time.process_time() - started
                assert values is None or is_solution(record, values)
                known[solver, record["name"]] = seconds = seconds if values else None
                if options.keep:
                    with options.keep.open("a") as stream:
                        print(json.dumps([solver, record["name"], seconds]), file=stream)
        times = [min(known[solver, r["name"]] or math.inf, CPU_SECONDS_EACH) for r in records]
        solved = f"{sum(seconds < CPU_SECONDS_EACH for seconds in times)} of {len(times)}"
        rows.append([name, solver, solved, f"{statistics.median(times):.3f}", f"{sum(times):.1f}"])
    print_table(["Set", "Solver", f"Solved in {CPU_SECONDS_EACH} s", "Median, s", "Total, s"], rows)


def ranks(values):
    """Tied values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2


def grades(options):
    from cspkit.puzzles import sudoku

    puzzles, ratings = zip(*(line.split()[:2] for line in lines_of("rated.txt")), strict=True)
    seconds, ours = timed(lambda: [sudoku.explain(puzzle).grade for puzzle in puzzles])
    theirs = [float(rating) for rating in ratings]
    rho = np.corrcoef(ranks(ours), ranks(theirs))[0, 1]
    equal = sum(a == b for a, b in zip(ours, theirs, strict=True))
    row = [len(ours), equal, f"{seconds / len(ours) * 1e3:.1f}"]
    print_table(
        ["Rated puzzles", "Equal grades", "ms each", f"Spearman (target {CORRELATION_TARGET})"],
        [[*row, f"{rho:.3f} ({verdict(rho >= CORRELATION_TARGET)})"]],
    )


def main():
    quick = {section.__name__: section for section in (files, declared, generate, top1465, grades)}
    sections = [*quick, "16x16", "25x25", "killer"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    parser.add_argument("--solver", choices=SOLVERS)
    parser.add_argument("--tdoku", type=Path, help="a checkout of it, which is compiled")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--puzzles", type=int, default=50_000, help="length of the long files")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"no section {unknown.pop()}")
    for name in options.sections or sections:
        quick[name](options) if name in quick else hard_set(name, options)
        print()


if __name__ == "__main__":
    main()
