"""Skyscrapers: a Latin square of heights, where each clue counts the towers seen from its side.

This reads a short notation. The rules are in cspkit/puzzles/pencil/genres/skyscrapers.py.
"""

import cspkit as csp
from cspkit.puzzles import pencil


def build(
    top: str = "xx33x", bottom: str = "x31xx", left: str = "x33xx", right: str = "3xx2x"
) -> csp.Model:
    """Clues read from left to right, or downwards, with an x where there is none."""
    n, sides = len(str(top)), [str(side).replace("x", "-") for side in (top, bottom, left, right)]
    if any(len(side) != n for side in sides):
        raise ValueError(f"each side needs {n} clues, as the top has")
    return pencil.read("\n".join([f"{n} {n}", *sides, *["-" * n] * n]), "skyscrapers").model()


def show(solution: csp.Solution) -> str:
    return "\n".join(" ".join(map(str, row)) for row in solution["height"])
