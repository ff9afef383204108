"""Skyscrapers."""

from dataclasses import replace
from typing import Any

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
5 5 5
- 2 2 3 -
- - 4 - -
- - 3 4 -
- 2 - 2 -
- - - - -
- - - - -
- - - - -
- - - - -
- - - - -
"""


def seen(towers: list[csp.Expression]) -> csp.Expression:
    """A tower is seen if it is taller than all those in front of it."""
    line = csp.Array(towers)
    return sum((tower > line[:place]).all() for place, tower in enumerate(line))  # type: ignore[return-value]


def verify(grid: Grid) -> None:
    if [*grid.header] not in ([], [grid.rows]):
        raise grid.fault(None, "this is a variant that is not supported: fewer heights than cells")


class Advice(pencil.Setter):
    sides = range(3, 13)

    def layout(self) -> Grid:
        return replace(self.blank, header=(self.blank.rows,))

    def hides_first(self, place: Cell, clue: Any) -> bool:
        return place in self.blank


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True),
    outside="top bottom left right",
    header="the greatest height, which is the size again",
    answer=pencil.Digits(name="height"),
    square=True,
    largest=50,
    verify=verify,
    link=codes.Link(
        "skyscrapers building skyscraper",
        [
            codes.Custom(lambda draft: draft.header.append(draft.grid.rows), lambda grid: ""),
            codes.Spaced(codes.hexadecimal, margins="top bottom left right"),
            codes.Spaced(codes.hexadecimal, optional=True),
        ],
    ),
    aliases="towers",
    setter=Advice,
    example=EXAMPLE,
)
def skyscrapers(model: Rules, grid: Grid, height: Unknowns) -> None:
    """Fill the square with the heights from 1 to its size, once in each row and column. A number
    outside counts the towers that are seen from there, where taller ones hide shorter."""
    pencil.latin_square(model, height)
    model.clue_rule("a given number stays", height.__getitem__)
    model.clue_rule(
        "a number counts the towers seen", lambda at: seen(height.at(grid.line_from(at))), "outside"
    )
