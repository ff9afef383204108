"""Declare, solve and read the values of models made of many small constraints, beside OR-Tools'
classic solver. Each run is a new process, and its imports are not timed. The two take turns, and
the best time of each counts.
"""

import random
import resource
import sys
from itertools import combinations, pairwise

from measure import print_table, timed, timed_process


class Ours:
    def __init__(self):
        import cspkit as csp

        csp.solve(csp.Model())  # its imports
        self.csp, self.model = csp, csp.Model()
        self.add = self.model.add

    def variables(self, count, values):
        return [self.model.var(f"x{i}", range(values)) for i in range(count)]

    def first(self, variables):
        result = self.csp.solve(self.model)
        return [result[x] for x in variables]

    def every(self, variables):
        for solution in self.csp.solutions(self.model):
            yield [solution[x] for x in variables]


class Classic:
    """It takes the variables in order, which is its quickest way with all but the queens."""

    def __init__(self):
        from ortools.constraint_solver import pywrapcp

        self.solver = pywrapcp.Solver("peer")
        self.add = self.solver.Add

    def variables(self, count, values):
        return [self.solver.IntVar(0, values - 1, f"x{i}") for i in range(count)]

    def first(self, variables, middle=False):
        return next(self.every(variables, middle))

    def every(self, variables, middle=False):
        solver = self.solver
        in_order = solver.CHOOSE_FIRST_UNBOUND, solver.ASSIGN_MIN_VALUE
        for_queens = solver.CHOOSE_MIN_SIZE_LOWEST_MIN, solver.ASSIGN_CENTER_VALUE
        solver.NewSearch(solver.Phase(variables, *(for_queens if middle else in_order)))
        while solver.NextSolution():
            yield [x.Value() for x in variables]


def queens(tool, n=150):
    pairs = list(combinations(range(n), 2))

    def work():
        q = tool.variables(n, n)
        for i, j in pairs:
            tool.add(q[i] != q[j])
            tool.add(q[i] + i != q[j] + j)
            tool.add(q[i] - i != q[j] - j)
        return tool.first(q, middle=True) if isinstance(tool, Classic) else tool.first(q)

    return work, lambda q: all(abs(q[i] - q[j]) not in (0, j - i) for i, j in pairs)


def colouring(tool, n=20_000):
    rng = random.Random(1)
    edges = [rng.sample(range(n), 2) for _ in range(n * 5 // 2)]

    def work():
        colour = tool.variables(n, 8)
        for a, b in edges:
            tool.add(colour[a] != colour[b])
        return tool.first(colour)

    return work, lambda colour: all(colour[a] != colour[b] for a, b in edges)


def inequalities(tool, n=5_000):
    rng = random.Random(1)
    rows = [(*rng.sample(range(n), 3), rng.randint(8, 25)) for _ in range(4 * n)]

    def work():
        x = tool.variables(n, 10)
        for a, b, c, most in rows:
            tool.add(x[a] + 2 * x[b] - x[c] <= most)
        return tool.first(x)

    return work, lambda x: all(x[a] + 2 * x[b] - x[c] <= most for a, b, c, most in rows)


def listing(tool):
    def work():
        x = tool.variables(6, 10)
        for a, b in pairwise(x):
            tool.add(a != b)
        return sum(1 for _ in tool.every(x))

    return work, lambda found: found == 10 * 9**5


def ring(tool, n=1_000_000):
    def work():
        x = tool.variables(n, 10)
        for i in range(n):
            tool.add(x[i - 1] != x[i])

    return work, lambda _: True


JOBS = {
    "150 queens, three `!=` for each pair": queens,
    "Colouring 20,000 vertices with 50,000 edges": colouring,
    "20,000 inequalities of three terms on 5,000 variables": inequalities,
    "Listing 590,490 solutions, and reading their six values": listing,
    "Only declaring a million variables and a million `!=`": ring,
}


def run_one(tool, job):
    work, is_right = globals()[job](globals()[tool]())
    seconds, answer = timed(work)
    assert is_right(answer)
    print(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def cost(tool, job):
    _, run = timed_process([sys.executable, __file__, tool, job.__name__], check=True)
    return tuple(map(float, run.stdout.split()))


def best_in_turns(job):
    rounds = {ring: 1, listing: 3}.get(job, 9)
    runs = [cost(tool, job) for _ in range(rounds) for tool in ("Classic", "Ours")]
    return min(runs[::2]), min(runs[1::2])


def main():
    rows = []
    for name, job in JOBS.items():
        (theirs, their_peak), (ours, peak) = best_in_turns(job)
        ratio, peaks = f"{theirs / ours:.2f}×", f"{their_peak:.0f}, {peak:.0f}"
        rows.append((name, f"{theirs:.2f}", f"{ours:.2f}", ratio, peaks))
    print_table(("Job", "Classic solver, s", "Ours, s", "Faster by", "Peak MB of each"), rows)


if __name__ == "__main__":
    run_one(*sys.argv[1:]) if sys.argv[1:] else main()
