"""The kinds of answer: what a solver marks on the grid, and how that is typed and drawn.

An answer has a value at each of its places, which are cells, pairs or sides. In text it is a token
for each cell. To add a kind, subclass the nearest of these.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from cspkit.drawing.board import Board
from cspkit.drawing.shapes import INK, Path
from cspkit.drawing.terminal import DOUBLE
from cspkit.model.expressions import And, Constant, Expression, Not, Or, Sum
from cspkit.model.model import Model
from cspkit.puzzles.pencil.clues import UNKNOWN
from cspkit.puzzles.pencil.grid import DIRECTIONS, Cell, Grid, step
from cspkit.puzzles.pencil.wording import (
    cells_in_words,
    conjunction,
    links_in_words,
    places_at,
    sides_in_words,
)

PEN, SHADE = "#1558c0", "#9aa3ad"  # a solver's marks differ from the print, and leave it legible
LINE = 0.13
NEVER = Constant(False)

Values = Mapping[Any, int]  # by place
Tokens = Mapping[Cell, str]


class Unknowns(dict[Any, Expression]):
    """An expression for each place. A pair may be named in either order, and elsewhere is false."""

    def __missing__(self, place: Any) -> Expression:
        return self.get(place[::-1], NEVER) if isinstance(place[0], tuple) else NEVER

    def __invert__(self) -> "Unknowns":
        return Unknowns({place: Not(each) for place, each in self.items()})

    def at(self, places: Iterable[Any]) -> list[Expression]:
        return [self[place] for place in places]

    def sum(self, places: Iterable[Any]) -> Expression:
        return Sum(*self.at(places))

    def any(self, places: Iterable[Any]) -> Expression:
        return Or(*self.at(places))

    def all(self, places: Iterable[Any]) -> Expression:
        return And(*self.at(places))

    def leading(self, places: Iterable[Any]) -> Expression:
        """How many are true before the first that is false."""
        so_far: list[Expression] = []
        for each in self.at(places):
            so_far.append(And(so_far[-1], each) if so_far else each)
        return Sum(*so_far)


def unknowns(model: Model, name: str, places: Iterable[Any], values: Any = range(2)) -> Unknowns:
    """A variable for each place."""
    return Unknowns({place: model.var(f"{name}{place}", values) for place in places})


class Answer:
    """What every kind of answer can do."""

    wanted = "a mark"  # its tokens, in words
    unmarked: ClassVar[int | None] = 0  # the value that `draw` leaves out, if there is one

    def declare(self, model: Model, grid: Grid) -> Unknowns:
        raise NotImplementedError

    def knows(self, token: str) -> bool:
        """Is this one of its tokens? They are compared in lower case."""
        raise NotImplementedError

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        """The values that the tokens decide. `"-"` is an empty cell, and `"?"` is undecided."""
        raise NotImplementedError

    def is_finished(self, grid: Grid, tokens: Tokens) -> bool:
        return UNKNOWN not in tokens.values()

    def write(self, grid: Grid, values: Values) -> Tokens:
        """The tokens of the cells that are not empty."""
        raise NotImplementedError

    def paper(self, board: Board, grid: Grid) -> None:
        """Draw the empty grid."""
        board.grid()
        board.frame()

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        """Draw the values, of which some may be missing."""
        raise NotImplementedError

    def advice(self, grid: Grid, value: int, places: Sequence[Any]) -> str:
        """What to tell a solver who should give these places this value."""
        return f"put {value} {places_at(grid, places)}"


@dataclass(frozen=True)
class Shading(Answer):
    """Each cell is 1 or 0. With `mark`, a cell that is 1 is drawn by that and not shaded."""

    token: str = "x"
    name: str = "shaded"
    mark: Callable[[Board, Cell], None] | None = None

    def __post_init__(self) -> None:
        if self.wanted == Answer.wanted:
            meaning = "if it is shaded" if self.mark is None else f"for a {self.name}"
            object.__setattr__(self, "wanted", f"{self.token} {meaning}")

    def declare(self, model: Model, grid: Grid) -> Unknowns:
        return unknowns(model, self.name, grid.cells)

    def knows(self, token: str) -> bool:
        return token == self.token

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        return {cell: int(self.knows(token)) for cell, token in tokens.items() if token != UNKNOWN}

    def write(self, grid: Grid, values: Values) -> Tokens:
        return dict.fromkeys(marked(values), self.token)

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        if self.mark is None:
            return board.fill(marked(values), SHADE)
        for cell in marked(values):
            self.mark(board, cell)

    def advice(self, grid: Grid, value: int, places: Sequence[Any]) -> str:
        if self.name != "shaded":
            cells = cells_in_words(places, conjunction(value))
            return f"put {'a' if value else 'no'} {self.name} in {cells}"
        cells = cells_in_words(places)
        return f"shade {cells}" if value else f"leave {cells} unshaded"


class Lines(Answer):
    """Each pair is 1 if a line joins the centres of its cells."""

    wanted = "the ways that the line leaves, such as ns or se"

    def declare(self, model: Model, grid: Grid) -> Unknowns:
        return unknowns(model, "line", grid.pairs)

    def knows(self, token: str) -> bool:
        return set(token) <= set(DIRECTIONS) and len(set(token)) == len(token)

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        values: dict[Any, int] = {}
        for cell, token in tokens.items():
            for way in DIRECTIONS if token != UNKNOWN else ():
                other, drawn = step(cell, way), int(self.knows(token) and way in token)
                if other not in grid and drawn:
                    raise grid.fault(cell, f"{token} leads out of the grid")
                pair = min(cell, other), max(cell, other)
                if other in grid and values.setdefault(pair, drawn) != drawn:
                    raise grid.fault(
                        cell,
                        f"{token} does not fit the {tokens[other]} next to it; "
                        "two cells must both have the line between them, or neither",
                    )
        return values

    def write(self, grid: Grid, values: Values) -> Tokens:
        used = {ends for u, v in marked(values) for ends in ((u, v), (v, u))}
        return {u: "".join(way for way in DIRECTIONS if (u, step(u, way)) in used) for u, _ in used}

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        runs = tuple(tuple((c + 0.5, r + 0.5) for r, c in ends) for ends in marked(values))
        board.add(Path(runs, PEN, LINE, title=DOUBLE if grid.rooms else ""))  # unlike a border

    def advice(self, grid: Grid, value: int, places: Sequence[Any]) -> str:
        return f"draw {'a' if value else 'no'} line {links_in_words(places, conjunction(value))}"


class Fences(Lines):
    """Each side is 1 if a line runs along it. In text, the cells that it encloses are `x`."""

    wanted = "x inside the loop"

    def declare(self, model: Model, grid: Grid) -> Unknowns:
        return unknowns(model, "fence", grid.parted)

    def knows(self, token: str) -> bool:
        return token == "x"

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        ends = {side: (tokens.get(u), tokens.get(v)) for side, (u, v) in grid.parted.items()}
        return {side: two.count("x") % 2 for side, two in ends.items() if UNKNOWN not in two}

    def write(self, grid: Grid, values: Values) -> Tokens:
        inside: dict[Cell, str] = {}
        for cell in grid.cells:
            if (step(cell, "w") in inside) != values[grid.side(cell, step(cell, "w"))]:
                inside[cell] = "x"
        return inside

    def paper(self, board: Board, grid: Grid) -> None:
        for corner in sorted({corner for side in grid.parted for corner in side}):
            board.dot(corner)

    def advice(self, grid: Grid, value: int, places: Sequence[Any]) -> str:
        pairs = [grid.parted[side] for side in places]
        return (
            f"draw {'a' if value else 'no'} line {sides_in_words(grid, pairs, conjunction(value))}"
        )


class Walls(Answer):
    """Each pair is 1 if a wall parts it. In text, each region has a label of its own."""

    wanted = "its region's label"

    def declare(self, model: Model, grid: Grid) -> Unknowns:
        return unknowns(model, "wall", grid.pairs)

    def knows(self, token: str) -> bool:
        return token.isalnum()

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        known = {cell: token for cell, token in tokens.items() if self.knows(token)}
        return {(u, v): int(known[u] != known[v]) for u, v in grid.pairs if {u, v} <= known.keys()}

    def is_finished(self, grid: Grid, tokens: Tokens) -> bool:
        return all(map(self.knows, tokens.values()))

    def write(self, grid: Grid, values: Values) -> Tokens:
        regions = grid.pieces(grid.cells, lambda u, v: not values[u, v])
        return {cell: str(label) for label, region in enumerate(regions, 1) for cell in region}

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        for u, v in marked(values):
            board.wall(u, v, PEN, 0.09)
        board.frame(INK)

    def advice(self, grid: Grid, value: int, places: Sequence[Any]) -> str:
        sides = sides_in_words(grid, places, conjunction(value))
        return f"draw {'a' if value else 'no'} wall {sides}"


@dataclass(frozen=True)
class Digits(Answer):
    """A number in each cell, or in those that `cells` picks. It runs from 1 to `most`.

    `given` is the number that a clue prints in its cell, if it prints one.
    """

    most: Callable[[Grid], int] = lambda grid: grid.rows
    cells: Callable[[Grid], list[Cell]] | None = None
    name: str = "number"
    given: Callable[[Any], int | None] = lambda clue: clue if isinstance(clue, int) else None
    wanted = "a number"
    unmarked = None

    def declare(self, model: Model, grid: Grid) -> Unknowns:
        values = range(1, self.most(grid) + 1)
        if self.cells is not None:
            return unknowns(model, self.name, self.cells(grid), values)
        array = model.array(self.name, (grid.rows, grid.columns), values)
        return Unknowns(zip(grid.cells, array.ravel(), strict=True))

    def without_givens(self) -> "Digits":
        return replace(self, given=lambda clue: None)

    def knows(self, token: str) -> bool:
        return token.isascii() and token.isdigit() and len(token) < 7

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        cells = grid.cells if self.cells is None else self.cells(grid)
        given = {cell: self.given(grid.clues[cell]) for cell in cells if cell in grid.clues}
        typed = {cell: int(tokens[cell]) for cell in cells if self.knows(tokens[cell])}
        return {cell: number for cell, number in given.items() if number} | typed

    def is_finished(self, grid: Grid, tokens: Tokens) -> bool:
        return len(self.read(grid, tokens)) == len(self.cells(grid) if self.cells else grid.cells)

    def write(self, grid: Grid, values: Values) -> Tokens:
        return {cell: str(value) for cell, value in values.items()}

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        for cell, value in values.items():
            if cell not in grid.clues or self.given(grid.clues[cell]) != value:
                board.write(cell, value, PEN)

    def advice(self, grid: Grid, value: int, places: Sequence[Any]) -> str:
        return f"write {value} in {cells_in_words(places)}"


def marked(values: Values) -> list[Any]:
    return [place for place, value in values.items() if value]
