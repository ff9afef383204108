"""Kakuro. A clue is the sum down, a comma and the sum across; `0` is a cell to fill."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, groupby, product, takewhile
from math import prod
from string import ascii_uppercase
from typing import Any

import cspkit as csp
from cspkit.budget import paced
from cspkit.drawing.board import Board
from cspkit.drawing.shapes import Path
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, step
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Values

EXAMPLE = """
6 6
- 9, 14, - - -
,10 0 0 17, - -
,7 0 0 0 13, -
- ,17 0 0 0 9,
- - ,11 0 0 0
- - - ,17 0 0
"""

DIGITS = codes.BASE_36[:20] + ascii_uppercase  # of the sums from 0 to 45 in an address


def draw(board: Board, cell: Cell, clue: str) -> None:
    down, _, across = clue.strip("-").partition(",")
    board.fill([cell], "#c9ced4")
    if down or across:
        board.write((cell[0] + 0.22, cell[1] - 0.2), down, size=0.34)
        board.write((cell[0] - 0.22, cell[1] + 0.2), across, size=0.34)
        ends = (cell[1], cell[0]), (cell[1] + 1, cell[0] + 1)
        board.add(Path((ends,), width=0.025, title=f"{down}\\{across}"))


def white(grid: Grid) -> list[Cell]:
    return [cell for cell in grid.cells if cell not in grid.clues]


class WhiteCells(pencil.Digits):
    def declare(self, model: csp.Model, grid: Grid) -> Unknowns:
        """One array for the whole grid, in which a block is 0."""
        digit = model.array("digit", (grid.rows, grid.columns), range(10))
        model.add(digit[cell] == 0 for cell in grid.clues)
        return Unknowns({cell: digit[cell] for cell in white(grid)})


@cache
def digits_for(length: int, total: int) -> list[int]:
    return sorted(
        {x for each in combinations(range(1, 10), length) if sum(each) == total for x in each}
    )


def token(down: str, across: str) -> str:
    sums = [str(DIGITS.index(code)) if code not in "-0" else "" for code in (down, across)]
    return ",".join(sums) if any(sums) else "-"


def table() -> dict[str, str]:
    return {".": "-"} | {a + b: token(a, b) for a, b in product("-" + DIGITS, repeat=2)}


INNER = codes.Spaced(table, gaps=codes.BASE_36[20:])


def read_link(draft: codes.Draft) -> None:
    """The inner cells come first, and then the sums in the top row and the left column."""
    grid, signs = draft.grid, {code: code for code in "-" + DIGITS}
    draft.clues = INNER.read_at(draft, [cell for cell in grid.cells if min(cell)]) | {(0, 0): "-"}
    for cell in grid.lines[0][1:] + grid.lines[grid.rows][1:]:
        code = "-" if step(cell, "e" if cell[0] else "s") in draft.clues else draft.take(signs)
        draft.clues[cell] = token("-", code) if cell[0] else token(code, "-")


def write_link(grid: Grid) -> str:
    text = INNER.write_all([grid.clues.get(cell) for cell in grid.cells if min(cell)])
    for cell in [(0, 0), *grid.lines[0][1:], *grid.lines[grid.rows][1:]]:
        both = INNER.code(grid.clues.get(cell)).replace(".", "--")
        if max(cell) and step(cell, "e" if cell[0] else "s") not in grid.clues:
            text += both[bool(cell[0])]
    return text


def verify(grid: Grid) -> None:
    for cell, clue in grid.clues.items():
        for total, way in zip(clue.strip("-").split(","), "se", strict=False):
            length = len(list(takewhile(lambda x: x not in grid.clues, grid.ray(cell, way))))
            if total and not digits_for(length, int(total)):
                where = "below" if way == "s" else "to the right"
                raise grid.fault(cell, f"the {length} cells {where} cannot add up to {total}")


@cache
def shares(length: int, total: int) -> list[float]:
    """For each digit, a factor. Their product over a run estimates the ways to fill it so."""
    ways = [each for each in combinations(range(1, 10), length) if sum(each) == total]
    return [sum(n in each for each in ways) / len(ways) ** (1 - 1 / length) for n in range(10)]


@cache
def freedom(across: tuple[int, int], down: tuple[int, int]) -> float:
    """A cell's factor in an estimate of the number of solutions, by its runs' lengths and sums."""
    return sum(a * b for a, b in zip(shares(*across), shares(*down), strict=True))


class Advice(pencil.Setter):
    sides, hides, stall = range(4, 31), False, 25

    def layout(self) -> Grid:
        """Blocks that look the same upside down break up long runs and open spaces, in which
        digits could change places. They leave no run of one cell.
        """
        grid, random = self.blank, self.random
        cells = {cell for cell in grid.cells if min(cell)}

        def openness(cell: Cell) -> float:
            return len(cells.intersection(grid.touching(cell))) + 3 * random.random()

        for _ in paced(range(2 * len(cells))):
            long = [cell for run in grid.runs(cells) if len(run) > 7 for cell in run]
            if not long and sum(map(cells.issuperset, grid.blocks)) < 0.39 * len(cells):
                break
            fewer, gone = (
                set(cells),
                [max(random.choices(long or sorted(cells), k=4), key=openness)],
            )
            while gone:
                fewer -= {*gone, *((grid.rows - r, grid.columns - c) for r, c in gone)}
                gone = [run[0] for run in grid.runs(fewer) if len(run) == 1]
            if len(cells) - len(fewer) <= 4 and len(grid.pieces(fewer)) == 1:
                cells = fewer
        return replace(grid, clues={cell: "-" for cell in grid.cells if cell not in cells})

    def draft(self) -> Draft | None:
        layout = self.layout()
        cells = white(layout)
        if (draft := self.settled(layout, self.sketch(layout))) is None:
            return None
        return self.tightened(
            layout, draft.answer[0], self.random.choices(cells, k=20 * len(cells))
        )

    def clues(self, layout: Grid, answer: csp.Solution) -> Mapping[Cell, Any]:
        return {}

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        return self.tightened(draft.grid, draft.answer[0], self.random.choices(doubts, k=2), True)

    def tightened(self, grid: Grid, digits: Values, cells: list[Cell], must: bool = False) -> Draft:
        """Each of the cells in turn gets a new digit, most likely one that makes telling sums."""
        digit, runs = dict(digits), grid.runs(digits)
        runs_at = {cell: [run for run in runs if cell in run] for cell in digit}

        def looseness(cell: Cell) -> float:
            return freedom(*[(len(run), sum(map(digit.__getitem__, run))) for run in runs_at[cell]])

        for cell in paced(cells):
            near = [x for run in runs_at[cell] for x in run if x != cell]
            free = sorted({*range(1, 10)} - {digit[x] for x in [*near, *[cell] * must]})
            weights = []
            for digit[cell] in free:
                weights.append(prod(map(looseness, [cell, *near])) ** -4)
            if free:
                (digit[cell],) = self.random.choices(free, weights)
        clues = {}
        for cell in grid.clues:
            rays = (takewhile(digit.__contains__, grid.ray(cell, way)) for way in "se")
            totals = [str(sum(map(digit.__getitem__, ray)) or "") for ray in rays]
            clues[cell] = ",".join(totals) if any(totals) else "-"
        return self.clued(grid, clues, [digit])


@pencil.genre(
    clues=pencil.Symbols(
        "-|([1-9][0-9]?)?,([1-9][0-9]?)?",
        "- for a block, or its sums down and across as in 16,7",
        draw,
        blank="0",
    ),
    answer=WhiteCells(cells=white),
    verify=verify,
    link=codes.Link("kakuro", [codes.Custom(read_link, write_link)], margin=1),
    setter=Advice,
    example=EXAMPLE,
)
def kakuro(model: Rules, grid: Grid, digit: Unknowns) -> None:
    """Write a digit from 1 to 9 in each white cell. Each run of cells, across or down, adds up to
    its clue and repeats no digit."""
    model.rule("a digit is from 1 to 9", [x != 0 for x in digit.values()])
    for line in grid.lines:
        for is_white, cells in groupby(line, digit.__contains__):
            if is_white:
                model.rule("no digit repeats in a run", csp.AllDifferent(digit.at(cells)))
    for cell, clue in grid.clues.items():
        for total, way in zip(clue.strip("-").split(","), "se", strict=False):
            if total:
                run = list(takewhile(digit.__contains__, grid.ray(cell, way)))
                adds_up = digit.sum(run) == int(total)
                if model.for_hints and run:  # a person knows which digits can make a sum
                    fits = [x.isin(digits_for(len(run), int(total))) for x in digit.at(run)]
                    whole = csp.all_of(adds_up, csp.AllDifferent(digit.at(run)), *fits)
                    model.rule(f"different digits add up to {total}", whole)
                else:
                    model.rule("a run adds up to its clue", adds_up, at=cell)
