"""Battleships."""

from collections.abc import Mapping
from dataclasses import replace
from math import cos, pi, sin
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, step
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Tokens, Values, marked

EXAMPLE = """
6 6 3 2 1
4 1 1 1 2 1
2 1 2 0 4 1
- - - - - -
- - - - - -
w - - - - -
- - - - - -
- - - - - -
- - - - - -
"""


# For each part of a ship, the directions in which the ship goes on.
PARTS = {"o": [""], "n": ["s"], "s": ["n"], "w": ["e"], "e": ["w"], "m": ["ns", "ew"]}
FLEETS = {"c": [3, 2, 1], "d": [4, 3, 2, 1], "e": [5, 4, 3, 2, 1]}  # as puzz.link abbreviates them


def draw(board: Board, cell: Cell, part: str, colour: str = "#1a1a1a") -> None:
    if part in "x?":
        return board.write(cell, "~" if part == "x" else part)
    flat = {"o": "", "m": "nsew"}.get(part, PARTS[part][0])
    outline = []
    for x, y in ((cos(n * pi / 16), sin(n * pi / 16)) for n in range(32)):
        is_square = "ns"[y > 0] in flat or "we"[x > 0] in flat
        reach = 0.4 / max(abs(x), abs(y)) if is_square else 0.4
        outline.append((reach * x, reach * y))
    return board.figure(cell, outline, "●▲▼◀▶■"["onswem".index(part)], colour)


class Ships(pencil.Shading):
    wanted = "o, m, n, s, w or e"

    def knows(self, token: str) -> bool:
        return token in PARTS

    def write(self, grid: Grid, values: Values) -> Tokens:
        part = {ways[0]: name for name, ways in PARTS.items()}
        onward = {x: "".join(w for w in "nsew" if values.get(step(x, w))) for x in marked(values)}
        return {cell: part.get(ways, "m") for cell, ways in onward.items()}

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        for cell, part in self.write(grid, values).items():
            draw(board, cell, part, pencil.PEN)


def draw_fleet(board: Board, grid: Grid) -> None:
    sizes = [(length, count) for length, count in enumerate(grid.header, 1) if count]
    for row, (length, count) in enumerate(reversed(sizes)):
        board.write((row, grid.columns + 1), f"{count}×")
        for column, part in enumerate("o" if length == 1 else f"w{'m' * (length - 2)}e"):
            draw(board, (row, grid.columns + 2 + column), part)


def ship_code(length: int, upright: bool = False) -> str:
    return f"{codes.BASE_36[length]}1"[:: -1 if upright else 1] + codes.packed([1] * length, 2)


def read_fleet(draft: codes.Draft) -> None:
    count, *pieces = draft.rest.rstrip("/").removeprefix("/").split("/")
    lengths = {code: n for n in range(1, 36) for code in (ship_code(n), ship_code(n, True))}
    if not pieces and count != "0":
        raise draft.cut_short()
    if not count and pieces[0] in FLEETS:
        draft.header += FLEETS[pieces[0]]
    elif count == str(len(pieces)) and all(piece in lengths for piece in pieces):
        fleet = [lengths[piece] for piece in pieces]
        draft.header += [fleet.count(length) for length in range(1, max(fleet, default=1) + 1)]
    else:
        raise codes.unsupported("ships that are not straight")
    draft.used = len(draft.text)


def write_fleet(grid: Grid) -> str:
    fleet = [length for length, count in enumerate(grid.header, 1) for _ in range(count)]
    for key, counts in FLEETS.items():
        if [*grid.header[: max(fleet, default=0)]] == counts:
            return f"//{key}"
    return "/".join(["", str(len(fleet)), *map(ship_code, fleet)])


def berths(grid: Grid, length: int) -> list[tuple[list[Cell], list[Cell]]]:
    """Each place for a ship: its cells, and those at its ends that must be water."""
    if length == 1:
        return [([cell], grid.neighbours(cell)) for cell in grid.cells]
    starts = ((line, at) for line in grid.lines for at in range(len(line) - length + 1))
    return [(x[at : at + length], x[at - 1 : at] + x[at + length :][:1]) for x, at in starts]


def verify(grid: Grid) -> None:
    if not 0 < len(grid.header) < 36 or sum(grid.header) > len(grid.cells):
        raise grid.fault(None, "end the first line with how many ships have length 1, 2 and so on")


class Advice(pencil.Setter):
    sides = range(5, 31)

    def layout(self) -> Grid:
        """The largest of the usual fleets that covers under a third of a small sea."""
        cells = len(self.blank.cells)
        room = min(0.32 * cells, 20 + 0.15 * cells)
        longest = max(n for n in range(2, 9) if n * (n + 1) * (n + 2) <= 6 * room)
        return replace(self.blank, header=tuple(range(longest, 0, -1)))

    def draft(self) -> Draft | None:
        """The ships drop anchor at random, the longest first."""
        grid, taken = self.layout(), set[Cell]()
        ship = dict.fromkeys(grid.cells, 0)
        for length, count in reversed(list(enumerate(grid.header, 1))):
            free = [cells for cells, _ in berths(grid, length)]
            for _ in range(count):
                if not (free := [cells for cells in free if taken.isdisjoint(cells)]):
                    return None
                for cell in self.random.choice(free):
                    ship[cell] = 1
                    taken.update([cell, *grid.touching(cell)])
        water = dict.fromkeys(grid.cells, "x")
        return self.clued(
            grid, water | {**Ships().write(grid, ship), **self.line_counts(ship)}, [ship]
        )

    def hidden(self, draft: Draft) -> Mapping[Cell, Any]:
        return dict.fromkeys(draft.grid.clues)

    def hides_first(self, place: Cell, clue: Any) -> bool:
        return clue == "x" and self.random.random() < 0.8


@pencil.genre(
    clues=pencil.Symbols(
        "[xomnswe?]", "x for water, or o, m, n, s, w, e or ? for a ship", draw, "xomnswe"
    ),
    outside="top left",
    header="the numbers of ships of length 1, 2 and so on",
    answer=Ships(name="ship"),
    verify=verify,
    look=draw_fleet,
    link=codes.Link(
        "battleship",
        [
            codes.Spaced(codes.hexadecimal, margins="top left"),
            codes.Spaced(
                lambda: dict(zip("0123456.", "xnswemo?", strict=True)),
                refused=dict.fromkeys("789a", "ships that are not straight"),
            ),
            codes.Custom(read_fleet, write_fleet),
        ],
    ),
    setter=Advice,
    example=EXAMPLE,
)
def battleships(model: Rules, grid: Grid, ship: Unknowns) -> None:
    """Place the fleet of straight ships so that none touch, even by a corner. A number counts the
    ships' cells in its row or column. Some water and some parts of ships are shown."""
    water = ~ship
    diagonals = [pair for a, b, c, d in grid.blocks for pair in ((a, d), (b, c))]
    model.rule("ships are straight, and do not touch", map(water.any, diagonals))
    model.clue_rule(
        "a number counts the ships' cells in its line",
        lambda at: ship.sum(grid.line_from(at)),
        "outside",
    )
    for cell, part in grid.clues.items():
        fits = [ship[cell] == int(part != "x")]
        if part in PARTS:
            ways = [[int(way in onward) for way in "nsew"] for onward in PARTS[part]]
            fits.append(csp.Table([ship[step(cell, way)] for way in "nsew"], ways))
        model.rule("what is shown stays", fits, at=cell)
    for length, count in enumerate(grid.header, 1):
        ships = [csp.all_of(ship.at(cells), water.at(ends)) for cells, ends in berths(grid, length)]
        model.rule(f"the fleet has {count} of length {length}", sum(ships) == count)
    longest = len(grid.header)
    too_long = [
        line[at : at + longest + 1] for line in grid.lines for at in range(len(line) - longest)
    ]
    model.rule(f"no ship is longer than {longest}", map(water.any, too_long))
    cells = sum(length * count for length, count in enumerate(grid.header, 1))
    model.lemma("the ships have so many cells in all", ship.sum(grid.cells) == cells)
