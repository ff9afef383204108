"""KenKen: a Latin square in which each cage's digits combine to make its target.

This reads a short notation. The rules are in cspkit/puzzles/pencil/genres/kenken.py.
"""

import re

import cspkit as csp
from cspkit.puzzles import pencil

CAGES = """
    aabbcd
    eafbcd
    eeffgg
    hiijjk
    hllmjk
    nnlmoo
"""
TARGETS = "a=11+ b=12* c=4/ d=2/ e=40* f=12+ g=3- h=4- i=3- j=60* k=3/ l=12+ m=12* n=6/ o=10*"


def build(cages: str = CAGES, targets: str = TARGETS) -> csp.Model:
    """`cages` has a letter for each cell. In `targets`, `a=12*` means a product of 12 in cage a."""
    rows = cages.split()
    if any(len(row) != len(rows) for row in rows):
        raise ValueError("the cages must make a square")
    target = dict(clue.partition("=")[::2] for clue in targets.split())
    if unmatched := set("".join(rows)) ^ set(target):
        raise ValueError(f"{min(unmatched)} needs both a cage and a target")
    if not all(re.fullmatch("[0-9]+[-+*/]", each) for each in target.values()):
        raise ValueError("end each target with +, -, * or /")
    cells = pencil.Grid(len(rows), len(rows)).cells
    rooms = [[(r, c) for r, c in cells if rows[r][c] == letter] for letter in target]
    clues = {room[0]: clue for room, clue in zip(rooms, target.values(), strict=True)}
    return pencil.genre_named("kenken").model(pencil.Grid(len(rows), len(rows), clues, rooms=rooms))


def show(solution: csp.Solution) -> str:
    return "\n".join(" ".join(map(str, row)) for row in solution["grid"])
