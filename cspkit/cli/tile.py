"""`cspkit tile`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.answers import Subject, answer
from cspkit.cli.output import Exit, reading
from cspkit.drawing.saving import ENDINGS
from cspkit.puzzles.tiling import Puzzle, Tiling
from cspkit.puzzles.tiling.puzzle import distinct_if_quick
from cspkit.puzzles.tiling.reading import board_named, pieces_named
from cspkit.puzzles.tiling.sets import SETS


class Tilings(Subject[Tiling]):
    endings = ENDINGS

    def __init__(self, puzzle: Puzzle, distinct: bool, coloured: bool) -> None:
        super().__init__()
        self.puzzle, self.distinct, self.coloured = puzzle, distinct, coloured
        self.noun = "distinct solution" if distinct else "solution"
        self.counted: Stats | None = None  # of the count that was asked for

    def first(self, keywords: Any) -> tuple[Tiling | None, bool]:
        return self.puzzle.solve(**keywords), True

    def every(self, keywords: Any) -> Iterator[Tiling]:
        return self.puzzle.solutions(distinct=self.distinct, **keywords)

    def count(self, checkpoint: str | None, keywords: Any) -> int:
        self.fields["distinct"] = None
        found = self.puzzle.count(distinct=self.distinct, checkpoint=checkpoint, **keywords)
        self.counted = self.puzzle.stats
        classes = found if self.distinct else distinct_if_quick(self.puzzle, keywords["time_limit"])
        self.fields["distinct"] = classes
        self.aside = f", or {classes:,} up to symmetry" if classes and not self.distinct else ""
        return found

    def stats(self) -> Stats:
        return self.counted or self.puzzle.stats

    def obstacle(self) -> str | None:
        areas = self.puzzle.obstacle()
        return areas and f"{areas}; --pieces, --copies and --cell change that"

    def as_json(self, solution: Tiling) -> Any:
        return [each._asdict() for each in solution.placements]

    def as_text(self, solution: Tiling) -> Iterator[str | Tiling]:
        yield _in_colour(solution).removesuffix("\n") if self.coloured else solution


def _in_colour(tiling: Tiling) -> str:
    from rich.console import Console

    with (console := Console()).capture() as captured:
        console.print(tiling, soft_wrap=True)
    return captured.get()


@click.command()
@click.argument("board")
@click.option(
    "--pieces",
    default="pentominoes",
    show_default=True,
    metavar="FILE",
    help=f"A file of drawings, or one of {', '.join(SETS)}.",
)
@click.option("--copies", metavar="N", help="How many of each piece: 2, 0-1 or any.")
@click.option("--cell", metavar="SYMBOLS", help="What marks a cell of BOARD, if # does not.")
@click.option("--rotate/--no-rotate", default=True, help="May pieces turn? By default, yes.")
@click.option(
    "--reflect/--no-reflect",
    default=None,
    help="May pieces be mirrored? By default, flat ones that may turn.",
)
@options.all_or_count
@click.option("--distinct", is_flag=True, help="Take tilings alike under symmetry as one.")
@options.search
@options.checkpoint
@options.as_json
@options.output
def tile(
    board: str,
    pieces: str,
    copies: str | None,
    cell: str | None,
    rotate: bool,
    reflect: bool | None,
    list_all: bool,
    count: bool,
    distinct: bool,
    checkpoint: str | None,
    as_json: bool,
    output: str | None,
    **keywords: Any,
) -> Exit:
    """Tile a board with pieces, or pack a box.

    BOARD is a size, such as 6x10 or 3x3x3, or a file in which # is a cell and . is a hole.
    With -o NAME.svg, .pdf or .png, the tiling is saved as a picture.
    """
    question = options.question(list_all, count, checkpoint)
    picture = output is not None and Path(output).suffix.lower() in ENDINGS
    if picture and (question != "one" or as_json):
        raise click.UsageError("a picture holds one tiling; leave out --all, --count and --json")
    with reading(board, pieces):
        cells, listed = board_named(board, cell), pieces_named(pieces)
        puzzle = Puzzle(cells, listed, copies=copies, rotate=rotate, reflect=reflect)
    on_screen = output in (None, "-") and sys.stdout.isatty()
    return answer(
        Tilings(puzzle, distinct, on_screen), question, as_json, output, checkpoint, keywords
    )
