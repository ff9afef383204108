"""What ten times as many constraints cost, for each constraint in the manual.

`python benchmarks/scaling.py [WORD ...]` runs those with one of the words in their name. Each copy
of a constraint has four variables of its own, one of which is tied to the copy before. A run
declares the model, solves it and reads the values, in a new process whose imports are not counted.
The best of three counts. Target: about ten times the time and the memory.
"""

import resource
import sys
from itertools import combinations

import psutil
from measure import print_table, timed, timed_process

import cspkit as csp

FEW, MANY = 2_000, 20_000
SQUARE = [(0, 1), (1, 2), (2, 3), (3, 0)]
NO_TWO_ALIKE = [(last, value, value) for last in range(5) for value in range(4) if value != last]


def edges(x):
    return {edge: each >= 2 for edge, each in zip(SQUARE, x, strict=True)}


class Own(csp.GlobalConstraint):
    def holds(self, values):
        return values[0] < values[1]

    def prune(self, domains):
        x, y = domains
        return [range(x[0], y[-1]), range(x[0] + 1, y[-1] + 1)]


CONSTRAINTS = {
    "`!=`": lambda x: [a != b for a, b in combinations(x[:3], 2)],
    "`sum`": lambda x: sum(x) == 7,
    "`*`": lambda x: x[0] * x[1] == x[2] + x[3],
    "`//` and `%`": lambda x: x[0] // 2 + x[1] % 3 == x[2],
    "`**`": lambda x: x[0] ** 2 == x[1] + x[2],
    "`abs`": lambda x: abs(x[0] - x[1]) == x[2] + 1,
    "`isin`": lambda x: x[1].isin([1, 3]),
    "And, or and not": lambda x: (x[0] < x[1]) & (x[2] > 0) | ~(x[3] < 3),
    "`^`": lambda x: (x[0] < x[1]) ^ (x[2] < x[3]),
    "`implies`": lambda x: (x[0] <= x[1]).implies(x[2] > x[3]),
    "`element`": lambda x: csp.element([x[0], x[1], 3, x[0]], x[2]) == x[3] + 1,
    "`where`": lambda x: csp.where(x[0] > 1, x[1], x[2]) == x[3] + 1,
    "`Minimum`": lambda x: csp.Minimum(x) == 1,
    "`Maximum`": lambda x: csp.Maximum(x) == 2,
    "`Count`": lambda x: csp.Count(x, 2) == 2,
    "`NValues`": lambda x: csp.NValues(x) == 3,
    "`AllDifferent`": csp.AllDifferent,
    "`AllDifferentExcept`": lambda x: csp.AllDifferentExcept(x, 3),
    "`AllEqual`": csp.AllEqual,
    "`Cardinality`": lambda x: csp.Cardinality(x, {1: 2, 3: 1}),
    "`Ordered`": lambda x: csp.Ordered(x[:3], strict=True),
    "`Lex`": lambda x: csp.Lex(x[:2], x[2:], strict=True),
    "`Inverse`": lambda x: csp.Inverse(x[:2], x[2:]),
    "`Circuit`": csp.Circuit,
    "`Connected`": lambda x: csp.Connected({at: each < 2 for at, each in enumerate(x)}, SQUARE),
    "`Loop`": lambda x: csp.Loop(edges(x)),
    "`Path`": lambda x: csp.Path(edges(x), 0, 2),
    "`SpanningTree`": lambda x: csp.SpanningTree(edges(x)),
    "`Regions`": lambda x: csp.Regions(edges(x), 2),
    "`Table`": lambda x: csp.Table(x[:3], [(0, 1, 2), (1, 2, 3), (3, 3, 0)]),
    "`NegativeTable`": lambda x: csp.NegativeTable(x[:3], [(0, 0, 0), (1, 0, 0), (3, 3, 0)]),
    "`Regular`": lambda x: csp.Regular(x, NO_TWO_ALIKE, 4, range(4)),
    "`NoOverlap`": lambda x: csp.NoOverlap(x[:3], [1, 1, 2]),
    "`NoOverlap2D`": lambda x: csp.NoOverlap2D(x[:2], x[2:], [2, 2], [2, 1]),
    "`Cumulative`": lambda x: csp.Cumulative(x, [2, 1, 2, 1], [1, 1, 1, 2], 2),
    "`Predicate`": lambda x: csp.Predicate(lambda a, b: (a + b) % 2 == 1, x[0], x[1]),
    "A class with `prune`": lambda x: Own(x[0], x[1]),
}


def solved(constraint, copies):
    model = csp.Model()
    rows = [[model.var(f"x{i}_{j}", range(4)) for j in range(4)] for i in range(copies)]
    for at, x in enumerate(rows):
        model.add(constraint(x))
        if at:
            model.add(x[0] != rows[at - 1][3])
    result = csp.solve(model, time_limit=120)  # which checks the answer
    return [result[each] for x in rows for each in x]


def run_one(name, copies):
    solved(CONSTRAINTS[name], 3)  # its imports
    before = psutil.Process().memory_info().rss
    seconds, _ = timed(lambda: solved(CONSTRAINTS[name], int(copies)))
    print(seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 - before) / 2**20)


def cost(name, copies):
    command = [sys.executable, __file__, "--one", name, copies]
    runs = [timed_process(command, check=True)[1] for _ in range(3)]
    return min(tuple(map(float, run.stdout.split())) for run in runs)


def rows(words):
    for name in CONSTRAINTS:
        if any(word in name for word in words or [""]):
            (time, memory), (more_time, more_memory) = cost(name, FEW), cost(name, MANY)
            ratios = f"{more_time / time:.1f}×", f"{more_memory / memory:.1f}×"
            yield name, f"{time:.3f} s, {memory:.0f} MB", *ratios


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        run_one(*sys.argv[2:])
    else:
        header = "Constraint", f"{FEW:,} of them", f"{MANY:,}: time", "Memory"
        print_table(header, rows(sys.argv[1:]))
