"""The native engine beside OR-Tools' classic solver, CP-SAT and python-constraint2.

Each peer gets the same variables and constraints as the gallery's model, on one thread. The
classic solver is written in its own API, and runs with each of its two all-different strengths; the
others run as cspkit backends. Times include declaring the model.

    python benchmarks/engine.py [NAME ...] [--backends native cpsat] [--seconds 10]
"""

import sys
from functools import partial
from itertools import combinations
from statistics import geometric_mean

from measure import CSPKIT, print_study, print_table, study_options, timed, timed_process
from ortools.constraint_solver import pywrapcp

import cspkit as csp

# The graph queen6_6: squares of a 6×6 board, joined where a queen could move between them.
QUEEN_MOVES = [
    (6 * a + b, 6 * c + d)
    for (a, b), (c, d) in combinations([divmod(square, 6) for square in range(36)], 2)
    if a == c or b == d or abs(a - c) == abs(b - d)
]


def six_colours():
    model = csp.Model()
    colour = model.array("colour", 36, range(6))
    model.add(colour[one] != colour[other] for one, other in QUEEN_MOVES)
    return model


def classic_queens(solver, strong):
    q = [solver.IntVar(0, 11) for _ in range(12)]
    for sign in (0, 1, -1):
        solver.Add(solver.AllDifferent([x + sign * row for row, x in enumerate(q)], strong))
    return q, None


def classic_magic(solver, strong):
    cells = [solver.IntVar(1, 16) for _ in range(16)]
    solver.Add(solver.AllDifferent(cells, strong))
    lines = [cells[4 * k : 4 * k + 4] for k in range(4)] + [cells[k::4] for k in range(4)]
    for line in [*lines, cells[::5], cells[3:13:3]]:
        solver.Add(solver.SumEquality(line, 34))
    return cells, None


def classic_langford(solver, strong):
    first = [solver.IntVar(0, 21 - gap) for gap in range(2, 13)]
    second = [x + gap for gap, x in enumerate(first, 2)]
    solver.Add(solver.AllDifferent(first + second, strong))
    return first, None


def classic_golomb(solver, strong):
    mark = [solver.IntVar(0, 99) for _ in range(10)]
    solver.Add(mark[0] == 0)
    for place in range(9):
        solver.Add(mark[place] < mark[place + 1])
    gaps = [solver.IntVar(1, 99) for _ in range(45)]  # twice as fast as bare expressions
    for gap, (near, far) in zip(gaps, combinations(mark, 2), strict=True):
        solver.Add(gap == far - near)
    solver.Add(solver.AllDifferent(gaps, strong))
    solver.Add(gaps[0] < gaps[-1])
    return mark, mark[-1]


def classic_colours(solver, strong):
    colour = [solver.IntVar(0, 5) for _ in range(36)]
    for one, other in QUEEN_MOVES:
        solver.Add(colour[one] != colour[other])
    return colour, None


CLASSIC = {
    "queens": classic_queens,
    "magic_square": classic_magic,
    "langford": classic_langford,
    "golomb": classic_golomb,
    "six_colours": classic_colours,
}


def classic(source, strong, time_limit, n=None):
    solver = pywrapcp.Solver("peer")
    variables, cost = CLASSIC[getattr(source, "__name__", source)](solver, strong)
    phase = solver.Phase(variables, solver.CHOOSE_MIN_SIZE, solver.ASSIGN_MIN_VALUE)
    monitors = [solver.TimeLimit(int(1000 * time_limit))]
    solver.NewSearch(phase, monitors + ([] if cost is None else [solver.Minimize(cost, 1)]))
    answer = 0
    while solver.NextSolution():
        answer = answer + 1 if cost is None else cost.Value()
    solver.EndSearch()
    complete = solver.WallTime() < 1000 * time_limit
    if not answer:
        return "unsat" if complete else "unknown"
    if cost is None:
        return {"status": "sat", "count": answer, "complete": complete}
    return {"status": "optimal" if complete else "sat", "objective": answer, "maximize": False}


STRENGTHS = {
    "classic": {"backend": classic, "strong": False},
    "classic, strong": {"backend": classic, "strong": True},
}

# For each question: the instances, each with its answer.
WORK = {
    "count": {
        "Count 12 queens": (("queens", {"n": 12}), 14200),
        "Count magic squares of order 4": (("magic_square", {"n": 4}), 7040),
        "Count Langford pairings of 11": (("langford", {"n": 11}), 35584),
        "Prove queen6_6 not 6-colourable": (six_colours, 0),
    },
    "one": {"Prove the 10-mark Golomb ruler": (("golomb", {"n": 10}), 55)},
}


def search_tables(options):
    """Does every answer agree, and the first backend finish them all?"""
    solvers, ratios, agree = {name: name for name in options.backends} | STRENGTHS, [], True
    for question, work in WORK.items():
        instances, expected = ({name: x[part] for name, x in work.items()} for part in (0, 1))
        if study := print_study(instances, options, solvers, question=question, expected=expected):
            ours, *peers = map(study.times, [options.backends[0], *STRENGTHS])
            agree &= study.agree and all(ours)
            for mine, *theirs in zip(ours, *peers, strict=True):
                ratios += [min(filter(None, theirs)) / mine] if mine and any(theirs) else []
    if ratios:
        mean = geometric_mean(ratios)
        print(f"Geometric mean beside the faster classic solver: {mean:.1f}× (target 3×);", end=" ")
        print(f"least {min(ratios):.1f}× (target 1×)\n")
    return agree


TRIVIAL = {
    "cspkit": "import cspkit as c; m = c.Model();"
    "m.add(m.var('x', range(3)) > 1); assert c.solve(m)",
    "CP-SAT": "from ortools.sat.python import cp_model as c; m = c.CpModel();"
    "m.add(m.new_int_var(0, 2, 'x') > 1); assert c.CpSolver().solve(m) == c.OPTIMAL",
}


def overhead_table():
    rows = []
    ours, peer = (
        min(timed_process([sys.executable, "-c", code], check=True)[0] for _ in range(5))
        for code in TRIVIAL.values()
    )
    work = "Import and solve a trivial model"
    rows.append([work, f"{ours:.2f} s", f"CP-SAT {peer:.2f} s ({peer / ours:.1f}×)"])
    commands = [*CSPKIT, "solve", "queens"], [sys.executable, "-c", "import numpy"]
    times = [timed_process(each, check=True)[0] for _ in range(9) for each in commands]
    work = "`cspkit solve queens`, the whole command (target 0.2 s)"
    rows.append([work, f"{min(times[::2]):.2f} s", f"Importing NumPy {min(times[1::2]):.2f} s"])
    for n in (200, 1000):
        seconds, result = timed(partial(csp.solve, csp.load("queens", n=n), backend="native"))
        assert result
        rows.append([f"Place {n:,} queens on `native`", f"{seconds:.2f} s", ""])
    print_table(["Work", "cspkit", "Peer"], rows)


if __name__ == "__main__":
    options = study_options(__doc__, 10, "native", "cpsat", "python-constraint").parse_args()
    agree = search_tables(options)
    overhead_table()
    sys.exit(not agree)
