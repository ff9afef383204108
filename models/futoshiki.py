"""Futoshiki: a Latin square that obeys the inequality signs between its cells.

This reads a short notation. The rules are in cspkit/puzzles/pencil/genres/futoshiki.py.
"""

from collections import defaultdict

import cspkit as csp
from cspkit.puzzles import pencil

# Each sign points at the smaller of its two neighbours.
PUZZLE = """
. . . 5 .
    ^
5 . . . .

. . . . .
  ^   v
.>. . 2 .
    v
1 . . .<.
"""


def build(puzzle: str = PUZZLE) -> csp.Model:
    """The lines of `puzzle` are separated by line breaks or semicolons."""
    lines = puzzle.replace(";", "\n").strip("\n").splitlines()
    n = (len(lines) + 1) // 2
    givens, signs = defaultdict(str), defaultdict(str)
    for y, line in enumerate(lines):
        for x, sign in enumerate(line):
            before, after = (y // 2, x // 2), ((y + 1) // 2, (x + 1) // 2)
            if sign in "<^>v":
                signs[after if sign in "<^" else before] += "LURD"["<^>v".index(sign)]
            elif sign not in " .":
                givens[before] = str(int(sign))
    rows = [" ".join((givens[r, c] or "0") + signs[r, c] for c in range(n)) for r in range(n)]
    return pencil.read("\n".join([f"{n} {n}", *rows]), "futoshiki").model()


def show(solution: csp.Solution) -> str:
    return "\n".join(" ".join(map(str, row)) for row in solution["grid"])
