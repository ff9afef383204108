"""Kakuro: each run of cells holds different digits, which add up to its clue.

This reads a short notation. The rules are in cspkit/puzzles/pencil/genres/kakuro.py.
"""

import cspkit as csp
from cspkit.puzzles import pencil

# A dot is a cell to fill. The clue 16/7 gives the sum of 16 below it and 7 to its right.
PUZZLE = """
      #   15/   17/     #   30/    7/   17/
      /9    .     .   20/16   .     .     .
      /39   .     .     .     .     .     .
      #     /18   .     .     .   21/     #
      #   14/    8/7    .     .     .    8/
      /30   .     .     .     .     .     .
      /22   .     .     .     /16   .     .
"""


def build(puzzle: str = PUZZLE) -> csp.Model:
    """The rows of `puzzle` are separated by line breaks or semicolons."""
    rows = [row.split() for row in puzzle.replace(";", "\n").strip().splitlines()]
    typed = [" ".join(row).translate(str.maketrans(".#/", "0-,")) for row in rows]
    return pencil.read("\n".join([f"{len(rows)} {len(rows[0])}", *typed]), "kakuro").model()


def show(solution: csp.Solution) -> str:
    return "\n".join(" ".join(str(digit or "█") for digit in row) for row in solution["digit"])
