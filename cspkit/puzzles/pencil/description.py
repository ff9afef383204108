"""What a genre's file says: its rules, its clues, its answer, its look and its address."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cspkit.drawing.board import Board
from cspkit.errors import ModelError
from cspkit.puzzles.pencil.answers import Answer, Digits
from cspkit.puzzles.pencil.clues import Clues, Numbers, Symbols
from cspkit.puzzles.pencil.grid import Grid
from cspkit.puzzles.pencil.link_codes import Link
from cspkit.puzzles.pencil.rules import Rules

LARGEST = 200  # cells along a side
MARGINS = "top", "bottom", "left", "right"


@dataclass(frozen=True, repr=False)
class Genre:
    """`rules(model, grid, *unknowns)` states the rules, given the variables of each `answer`."""

    rules: Callable[..., None]
    answer: Sequence[Answer]
    clues: Clues | None = None  # what a cell may hold
    outside: str = ""  # the sides that have numbers beyond the frame, in the order of their rows
    rooms: bool = False
    one_clue_a_room: bool = False
    header: str = ""  # what the first line has after the size, in words
    square: bool = False
    largest: int = LARGEST
    verify: Callable[[Grid], None] | None = None  # raises `grid.fault` if it is not of this genre
    look: Callable[[Board, Grid], None] | None = None  # draws whatever else is printed
    link: Link | None = None
    setter: Any = None  # a subclass of `Setter`, with advice on how its boards should look
    example: str = ""
    aliases: str = ""  # its other names

    def __post_init__(self) -> None:
        if not self.answer or not all(isinstance(each, Answer) for each in self.answer):
            raise ModelError("a genre's answer is like pencil.Shading(), or a list of those")
        if not isinstance(self.clues, Numbers | Symbols | None):
            raise ModelError("a genre's clues are like pencil.Numbers() or pencil.Symbols(...)")
        if not set(self.outside.split()) <= set(MARGINS):
            raise ModelError(f'outside names some of the sides, as in "{" ".join(MARGINS)}"')
        try:
            inspect.signature(self.rules).bind(None, None, *self.answer)
        except TypeError:
            raise ModelError(
                f"{self.name} must take the model, the grid, and the variables of each answer"
            ) from None

    @property
    def name(self) -> str:
        return self.rules.__name__

    @property
    def title(self) -> str:
        """Its name as a heading: as its file's docstring begins, as in "KenKen", or in capitals."""
        about = getattr(inspect.unwrap(self.rules), "__globals__", {}).get("__doc__") or ""
        spelt = re.match(self.name.replace("_", "[- ]") + r"\b", about, re.IGNORECASE)
        return spelt[0] if spelt else self.name.replace("_", " ").title()

    @property
    def words(self) -> str:
        """The rules, as a person would be told them."""
        return " ".join((self.rules.__doc__ or "").split())

    def model(self, grid: Grid, for_hints: bool = False) -> Rules:
        model = Rules(grid, for_hints)
        model.answer = [each.declare(model, grid) for each in self.answer]
        self.rules(model, grid, *model.answer)
        return model

    def __repr__(self) -> str:
        return f"<Genre: {self.name}>"


def genre(
    *, answer: Answer | Sequence[Answer], **description: Any
) -> Callable[[Callable[..., None]], Genre]:
    """Make a genre of the function that states its rules. The keywords are `Genre`'s fields."""
    answers = tuple(answer) if isinstance(answer, Sequence) else (answer,)
    clues = description.get("clues")
    if isinstance(clues, Numbers) and clues.draw is Board.note:  # beside the cell's own number
        answers = tuple(x.without_givens() if isinstance(x, Digits) else x for x in answers)
    return lambda rules: Genre(rules, answers, **description)
