"""Numberlink."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns, step
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
5 5
- 4 - - -
- 1 - - -
3 2 2 - -
- 3 - - -
1 - - 4 -
"""


def verify(grid: Grid) -> None:
    times = Counter(grid.clues.values())
    for cell, number in grid.clues.items():
        if times[number] != 2:
            raise grid.fault(cell, f"{number} must be in two cells, and is in {times[number]}")


def taut(grid: Grid, line: Unknowns, used: Unknowns) -> Iterator[csp.Expression]:
    """No path can be shortened, or have a corner moved up into an empty cell.

    Such moves make any solution taut in the end, and each leaves an empty cell behind it.
    """
    off, empty = ~line, ~used
    for a, b, c, d in grid.blocks:
        yield line.sum([(a, b), (a, c), (b, d), (c, d)]) <= 2
        for corner, inner, ways in (c, b, "ne"), (d, a, "nw"), (a, d, "se"), (b, c, "sw"):
            straight = [off[corner, step(corner, way)] for way in ways]
            straight += [empty[inner]] * (inner > corner)
            for way in ways if inner not in grid.clues else ():  # a corner has another inside it
                yield csp.any_of(*straight, line[inner, step(inner, way)])
    for row in grid.lines[: grid.rows - 1]:  # an arch rests on something
        arch = csp.any_of()
        for u, v in pairwise(row):
            arch = line[u, v] & (line[u, step(u, "s")] | (arch & empty[step(u, "s")]))
            yield ~arch | off[v, step(v, "s")]


@pencil.genre(
    verify=verify,
    clues=pencil.Numbers(0, draw=pencil.circled),
    answer=pencil.Lines(),
    link=codes.Link("numlin numberlink", [codes.NUMBERS]),
    example=EXAMPLE,
)
def numberlink(model: Rules, grid: Grid, line: Unknowns) -> None:
    """Join each pair of equal numbers by a path. Paths do not cross or share a cell."""
    used = model.helpers("used", grid.cells)
    for cell in grid.cells:
        exits = line.sum(grid.exits(cell))
        if cell in grid.clues:
            model.add(used[cell] == 1)
            model.rule("one path ends at each number", exits == 1, at=cell)
        else:
            model.rule(
                "a path does not end or fork in an empty cell", exits == 2 * used[cell], at=cell
            )
    joins = [(pair, cell) for pair in line for cell in pair] + [("ends", x) for x in grid.clues]
    model.rule("no line is a closed loop", csp.Connected({**used, **line, "ends": True}, joins))
    code, off = {n: place for place, n in enumerate(dict.fromkeys(grid.clues.values()))}, ~line
    for place in range(max(code.values(), default=0).bit_length()):  # a path's number, bit by bit
        one = model.helpers(f"bit{place}", grid.cells)
        model.add(one[cell] == code[number] >> place & 1 for cell, number in grid.clues.items())
        for this, other in (one, ~one), (~one, one):
            same = (csp.any_of(off[u, v], this[u], other[v]) for u, v in line)
            model.rule("a path joins equal numbers", same)
    model.shortlist(taut(grid, line, used), doubt=~used.all(grid.cells))
