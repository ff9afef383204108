"""Numberlink."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes, step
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
    sides, hides = range(4, 16), False

    def layout(self) -> Grid:
        """Half the ends are placed beforehand, or they would all crowd together."""
        paths = round(len(self.blank.cells) / self.random.uniform(9, 12))
        cells = shapes.scattered(self.blank, self.random, paths)
        return replace(self.blank, clues=dict.fromkeys(cells, 0))

    def rules(self, model: Rules, grid: Grid, *answer: Unknowns) -> None:
        """Few paths fill the grid, and each corner has an end or another corner inside it."""
        (line,), end = answer, model.helpers("end", grid.cells)
        model.add(line.sum(grid.exits(cell)) + end[cell] == 2 for cell in grid.cells)
        model.add(~csp.all_of(line[u, v], end[u], end[v]) for u, v in line)
        model.add(end.all(grid.clues), end.sum(grid.cells) <= max(2 * len(grid.clues), 8))
        for a, b, c, d in grid.blocks:
            model.add(end.sum([a, b, c, d]) <= 2)
            model.add(line.sum([(a, b), (a, c), (b, d), (c, d)]) <= 2)
            for corner, inner, ways in (c, b, "ne"), (d, a, "nw"), (a, d, "se"), (b, c, "sw"):
                turns = [line.all((x, step(x, way)) for way in ways) for x in (corner, inner)]
                model.add(csp.any_of(~turns[0], turns[1], end[inner]))

    def clues(self, layout: Grid, answer: csp.Solution) -> Mapping[Cell, Any]:
        (line,) = self.values(layout, answer)
        paths = layout.pieces(layout.cells, lambda u, v: line[u, v])
        self.random.shuffle(paths)
        ends = {x for x in layout.cells if sum(line[pair] for pair in layout.exits(x)) == 1}
        return {cell: n for n, path in enumerate(paths, 1) for cell in path if cell in ends}

    def draft(self) -> Draft | None:
        """A path that touches itself has a short cut."""
        layout = self.layout()
        if (draft := self.settled(layout, self.sketch(layout))) is None:
            return None
        grid, (line,) = self.blank, draft.answer
        paths = grid.pieces(grid.cells, lambda u, v: line[u, v])
        return (
            draft
            if all(x != line[pair] for pair, x in shapes.walls_round(grid, paths).items())
            else None
        )

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """A short cut anywhere leaves nearly all in doubt, so it begins again."""
        return self.draft()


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
    same: list[csp.Expression] = []
    for place in range(max(code.values(), default=0).bit_length()):  # a path's number, bit by bit
        one = model.helpers(f"bit{place}", grid.cells)
        model.add(one[cell] == code[number] >> place & 1 for cell, number in grid.clues.items())
        for this, other in (one, ~one), (~one, one):
            same += (csp.any_of(off[u, v], this[u], other[v]) for u, v in line)
    # A person follows a path at a glance, so for hints that is one rule.
    model.rule("a path joins equal numbers", csp.all_of(same) if model.for_hints else same)
    model.shortlist(taut(grid, line, used), doubt=~used.all(grid.cells))
