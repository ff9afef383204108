"""python-constraint problems, listed in full by its default solver and by `CspkitSolver`."""

from itertools import combinations

import constraint as pc
from measure import print_table, timed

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


PROBLEMS = {
    "10 queens, as lambdas": queens,
    "SEND + MORE, one string": send_more,
    "Magic squares of order 4 with two corners given": magic_square,
    "Ways to change 100": coins,
    "Nearly everything is a solution": loose,
    "The same, three variables unconstrained": lambda problem: loose(problem, "a + b <= 16"),
}


def main():
    rows = []
    for name, declare in PROBLEMS.items():
        results = []
        for solver in (pc.OptimizedBacktrackingSolver(), CspkitSolver(), CspkitSolver()):
            problem = pc.Problem(solver)
            declare(problem)
            seconds, found = timed(problem.getSolutions)
            results.append((seconds, {frozenset(each.items()) for each in found}))
        (theirs, expected), _, (ours, found) = results  # our first run pays for imports
        assert found == expected, name
        rows.append((name, len(found), f"{theirs:.3f}", f"{ours:.3f}", f"{theirs / ours:.1f}×"))
    print_table(("Problem", "Solutions", "Its solver, s", "Ours, s", "Ratio"), rows)


if __name__ == "__main__":
    main()
