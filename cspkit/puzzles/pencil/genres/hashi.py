"""Hashi, or Bridges."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Tokens, Values, marked
from cspkit.puzzles.pencil.grid import Pair
from cspkit.puzzles.pencil.wording import conjunction, links_in_words

EXAMPLE = """
7 7
3 - 4 - - - 3
- - - 2 - - -
- - 1 - - - -
3 - - 4 - - -
- - 2 - - - 3
- - - - - - -
- - 3 - - 2 -
"""


def spans(grid: Grid) -> dict[tuple[Cell, Cell], list[Cell]]:
    """Each two islands that a bridge could join, with the cells between them."""
    found: dict[tuple[Cell, Cell], list[Cell]] = {}
    for line in grid.lines:
        islands = [place for place, cell in enumerate(line) if cell in grid.clues]
        found |= {(line[a], line[b]): line[a + 1 : b] for a, b in pairwise(islands)}
    return found


class Bridges(pencil.Answer):
    """They are written in the cells between islands: 1 or 2 across, and a or b down."""

    wanted = "1 or 2 for bridges across, a or b for bridges down"

    def declare(self, model: csp.Model, grid: Grid) -> Unknowns:
        return Unknowns({ends: model.var(f"bridges{ends}", range(3)) for ends in spans(grid)})

    def advice(self, grid: Grid, value: int, places: Sequence[Pair]) -> str:
        bridges = "no bridge", "one bridge", "two bridges"
        return f"build {bridges[value]} {links_in_words(places, conjunction(value))}"

    def knows(self, token: str) -> bool:
        return token in ("1", "2", "a", "b")

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        values = {}
        for (u, v), between in spans(grid).items():
            signs = "12" if u[0] == v[0] else "ab"
            if typed := [tokens[cell] for cell in between if tokens[cell] != "?"]:
                values[u, v] = signs.find(typed[0]) + 1
        written = self.write(grid, values)
        for cell, token in tokens.items():
            if cell not in grid.clues and token not in ("?", written.get(cell, "-")):
                raise grid.fault(cell, "a bridge must run unchanged from one island to another")
        return values

    def write(self, grid: Grid, values: Values) -> Tokens:
        built = ((u, v, cells) for (u, v), cells in spans(grid).items() if values.get((u, v)))
        return {
            x: "-12-ab"[values[u, v] + 3 * (u[0] < v[0])] for u, v, cells in built for x in cells
        }

    def paper(self, board: Board, grid: Grid) -> None:
        board.frame("#bbbbbb", 0.02)

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        for ends in marked(values):
            board.line(*ends, colour=pencil.PEN, width=0.045, double=values[ends] == 2)


class Advice(pencil.Setter):
    sides, hides = range(4, 51), False

    def draft(self) -> Draft:
        """Bridges go out from the islands so far, to new islands or to old ones."""
        grid, random = self.blank, self.random
        islands, under = [random.choice(grid.cells)], set[Cell]()
        bridges: dict[Any, int] = {}
        for _ in range(30 * len(grid.cells)):
            start, length = random.choice(islands), random.choice([2, 2, 2, 3, 3, 4, 5])
            *between, end = grid.ray(start, random.choice("nsew"))[:length] or [start]
            free = between and under.isdisjoint([*between, end]) and {*islands}.isdisjoint(between)
            if free and end not in islands and {*islands}.isdisjoint(grid.neighbours(end)):
                islands.append(end)
            elif not (free and end in islands and random.random() < 0.03):
                continue
            bridges[min(start, end), max(start, end)] = random.choice([1, 1, 2])
            under.update(between)
        return self.counted(bridges)

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft:
        cell, (bridges,) = self.random.choice(doubts), draft.answer
        ends = self.random.choice([ends for ends in marked(bridges) if cell in ends])
        return self.counted({**bridges, ends: 3 - bridges[ends]})

    def counted(self, bridges: Values) -> Draft:
        counts = Counter(island for ends, n in bridges.items() for island in ends * n)
        grid = replace(self.blank, clues=dict(sorted(counts.items())))
        return Draft(grid, [{ends: bridges.get(ends, 0) for ends in spans(grid)}])


@pencil.genre(
    clues=pencil.Numbers(1, 8, unknown=True, draw=pencil.circled),
    answer=Bridges(),
    link=codes.Link("hashi hashikake bridges hashiwokakero", [codes.NUMBERS]),
    setter=Advice,
    example=EXAMPLE,
)
def hashi(model: Rules, grid: Grid, bridges: Unknowns) -> None:
    """Join islands by one or two straight bridges that cross nothing, so that all the islands are
    connected. A number counts its island's bridges."""
    built = Unknowns({ends: count > 0 for ends, count in bridges.items()})
    over = defaultdict(list)
    for ends, between in spans(grid).items():
        for cell in (*ends, *between):
            over[cell].append(ends)
    model.clue_rule("a number counts its island's bridges", lambda cell: bridges.sum(over[cell]))
    for cell, ways in over.items():
        if cell not in grid.clues and len(ways) == 2:
            model.rule("bridges do not cross", ~built[ways[0]] | ~built[ways[1]], at=cell)
    nodes = dict.fromkeys(grid.clues, True) | built
    joins = [(ends, island) for ends in built for island in ends]
    model.rule("the islands are connected", csp.Connected(nodes, joins))
