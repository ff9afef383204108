"""A word search as a value: a grid of letters, and where each word is hidden in it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from cspkit.drawing.text import graphemes
from cspkit.errors import InputError
from cspkit.puzzles.crossword.grid.crossword import Cell, Grid, Unplaced

COMPASS = {
    "E": (0, 1),
    "S": (1, 0),
    "SE": (1, 1),
    "NE": (-1, 1),
    "W": (0, -1),
    "N": (-1, 0),
    "NW": (-1, -1),
    "SW": (1, -1),
}


@dataclass(frozen=True, slots=True)
class Hidden:
    word: str
    row: int
    col: int
    direction: str  # a point of the compass
    clue: str = ""

    @property
    def cells(self) -> list[Cell]:
        down, across = COMPASS[self.direction]
        length = len(graphemes(self.word))
        return [(self.row + down * at, self.col + across * at) for at in range(length)]


@dataclass(frozen=True, repr=False)
class WordSearchData(Grid):
    grid: Sequence[Sequence[str]]
    entries: Sequence[Hidden]
    unplaced: Sequence[Unplaced] = ()
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    phrases: Set[str] = frozenset()
    labels: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._settle()
        object.__setattr__(self, "entries", tuple(self.entries))
        object.__setattr__(self, "unplaced", tuple(self.unplaced))
        for entry in self.entries:
            cells = entry.cells if entry.direction in COMPASS else []
            inside = all(0 <= row < self.height and 0 <= col < self.width for row, col in cells)
            if not (cells and inside and entry.word == "".join(self.grid[r][c] for r, c in cells)):
                raise InputError(f"{entry.word} is not in the grid where it is said to be")


def reading(direction: str) -> str:
    """A point of the compass as a pupil would say it."""
    down, across = COMPASS[direction]
    return "-".join(filter(None, [("", "down", "up")[down], ("", "right", "left")[across]]))
