"""python-constraint problems, solved by its default solver and by `CspkitSolver`."""

import random
import time
from itertools import combinations

import constraint as pc
from measure import print_table

from cspkit.python_constraint import CspkitSolver


def queens(problem, n=10):
    problem.addVariables(range(n), range(n))
    for i, j in combinations(range(n), 2):
        problem.addConstraint(lambda a, b, gap=j - i: a != b and abs(a - b) != gap, (i, j))


def send_more(problem):
    problem.addVariables("sendmory", range(10))
    problem.addConstraint(pc.AllDifferentConstraint())
    problem.addConstraint(pc.NotInSetConstraint({0}), "sm")
    problem.addConstraint(
        "1000*(s + m) + 100*(e + o) + 10*(n + r) + d + e == 10000*m + 1000*o + 100*n + 10*e + y"
    )


def magic_square(problem):
    cells = list(range(16))
    problem.addVariables(cells, range(1, 17))
    problem.addConstraint(pc.AllDifferentConstraint())
    problem.addConstraint(pc.InSetConstraint({1}), [0])
    problem.addConstraint(pc.InSetConstraint({16}), [15])
    lines = [cells[::5], cells[3:13:3]]
    lines += [line for i in range(4) for line in (cells[4 * i : 4 * i + 4], cells[i::4])]
    for line in lines:
        problem.addConstraint(pc.ExactSumConstraint(34), line)


def coins(problem):
    values = (1, 2, 5, 10, 20, 50)
    for value in values:
        problem.addVariable(value, range(100 // value + 1))
    problem.addConstraint(pc.ExactSumConstraint(100, values), values)


def loose(problem, constraint="a + b + c + d + e <= 35"):
    problem.addVariables("abcde", range(10))
    problem.addConstraint(constraint)


def pair(problem):
    problem.addVariables("ab", [1, 2, 3])
    problem.addConstraint(lambda a, b: b == 2 * a, "ab")


def rooks(problem):
    problem.addVariables(range(7), range(7))
    problem.addConstraint(pc.AllDifferentConstraint())


def colouring(problem, size, colours="rgb"):
    rng = random.Random(0)
    problem.addVariables(range(size), colours)
    for vertex in range(2, size):
        for other in rng.sample(range(max(0, vertex - 3), vertex), 2):
            problem.addConstraint(lambda a, b: a != b, (other, vertex))


def opaque_queens(problem, n):
    problem.addVariables(range(n), range(n))
    for i, j in combinations(range(n), 2):
        problem.addConstraint(lambda a, b, gap=j - i: a - b not in {0, gap, -gap}, (i, j))


class Rising(pc.Constraint):
    def __call__(self, variables, domains, assignments, forwardcheck=False):
        values = [assignments[name] for name in variables if name in assignments]
        return values == sorted(values)


def rising(problem):
    problem.addVariables(range(6), range(9))
    problem.addConstraint(Rising())


def tuning(problem):
    problem.addVariables("wxyz", [2**power for power in range(9)])
    problem.addConstraint(pc.MinProdConstraint(32), "wx")
    problem.addConstraint(pc.MaxProdConstraint(4096), "wxyz")


PROBLEMS = {
    "Two variables of three values": pair,
    "4 queens, as lambdas": lambda problem: queens(problem, 4),
    "6 queens": lambda problem: queens(problem, 6),
    "8 queens": lambda problem: queens(problem, 8),
    "10 queens": queens,
    "9 queens, as functions that can only be called": lambda problem: opaque_queens(problem, 9),
    "Colouring 14 regions": lambda problem: colouring(problem, 14, "rgby"),
    "7 rooks": rooks,
    "Bounded products": tuning,
    "A subclass of `Constraint`": rising,
    "SEND + MORE, one string": send_more,
    "Magic squares of order 4 with two corners given": magic_square,
    "Ways to change 100": coins,
    "Nearly everything is a solution": loose,
    "The same, three variables unconstrained": lambda problem: loose(problem, "a + b <= 16"),
}
QUESTIONS = {
    "one": lambda problem: [problem.getSolution()],
    "all": lambda problem: problem.getSolutions(),
    "each": lambda problem: list(problem.getSolutionIter()),
}


def best_time(solver, declare, ask):
    """From making the solver to the answer, without the declaring, which is the library's."""
    times = []
    while len(times) < 2000 and sum(times) < 0.1:
        problem = pc.Problem()
        declare(problem)
        started = time.process_time()
        problem.setSolver(solver())
        found = ask(problem)
        times.append(time.process_time() - started)
    return min(times), found


def main():
    best_time(CspkitSolver, queens, QUESTIONS["all"])  # the engine's imports
    rows = []
    for name, declare in PROBLEMS.items():
        ratios = []
        for question, ask in QUESTIONS.items():
            theirs, expected = best_time(pc.OptimizedBacktrackingSolver, declare, ask)
            ours, found = best_time(CspkitSolver, declare, ask)
            ratios.append(f"{theirs / ours:.1f}×")
            if question == "all":
                assert {*map(items, found)} == {*map(items, expected)}, name
                listing = f"{len(found):,}", f"{1000 * theirs:,.3f}", f"{1000 * ours:,.3f}"
        rows.append((name, *listing, *ratios))
    asked = "`getSolution`", "`getSolutions`", "`getSolutionIter`"
    print_table(("Problem", "Solutions", "Its listing, ms", "Ours, ms", *asked), rows)


def items(solution):
    return frozenset(solution.items())


if __name__ == "__main__":
    main()
