"""Numberlink."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cspkit as csp
from cspkit.budget import paced
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, step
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


class Advice(pencil.Setter):
    sides, hides, stall = range(4, 21), False, 30

    def draft(self) -> Draft | None:
        cells = self.blank.cells
        return self.stirred(
            [[cell] for cell in cells], self.random.choices(cells, k=150 * len(cells))
        )

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        return self.stirred(draft.plan, self.random.choices(doubts, k=30))

    def stirred(self, paths: list[list[Cell]], cells: list[Cell]) -> Draft | None:
        """A path that ends in one of the cells takes over a stretch of a path beside it.

        Paths fill the grid, and none touches itself, or there would be a short cut.
        """
        grid, random = self.blank, self.random
        path_at = {cell: path for path in paths for cell in path}
        for end in paced(cells):
            if end not in ((path := path_at[end])[0], path[-1]):
                continue
            if (other := path_at[join := random.choice(grid.neighbours(end))]) is path:
                continue
            other = other[:: random.choice([1, -1])]
            left, taken = other[: other.index(join)], other[other.index(join) :]
            touches = sum(path_at[x] is path for cell in taken for x in grid.neighbours(cell))
            if touches == 1 and (
                not 0 < len(left) < 3 or len(left) >= len(path) or random.random() < 0.2
            ):
                for each in left, path[:: 1 if end == path[-1] else -1] + taken:
                    path_at |= dict.fromkeys(each, each)
        paths = [path for cell, path in path_at.items() if cell == path[0]]
        if min(map(len, paths)) < 3:
            return None
        paths.sort(key=lambda path: min(path[0], path[-1]))
        clues = {cell: n for n, path in enumerate(paths, 1) for cell in (path[0], path[-1])}
        line = {(u, v): int(path_at[u] is path_at[v]) for u, v in grid.pairs}
        return self.clued(grid, clues, [line])._replace(plan=paths)


@pencil.genre(
    verify=verify,
    clues=pencil.Numbers(0, draw=pencil.circled),
    answer=pencil.Lines(),
    link=codes.Link("numlin numberlink", [codes.NUMBERS]),
    setter=Advice,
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
