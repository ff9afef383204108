"""`cspkit queens`."""

import re
from collections.abc import Iterator
from typing import Any

import click

from cspkit.budget import Stats
from cspkit.cli import options
from cspkit.cli.answers import Subject, answer
from cspkit.cli.output import Exit
from cspkit.puzzles.queens import Census, clash, draw, place
from cspkit.solving.results import Result

LARGEST_DRAWN = 40
AT_ONCE = 100_000  # columns to write


class Board(Subject[Result]):
    asked: Result | Census

    def __init__(self, n: int, placed: list[Any], drawn: bool) -> None:
        super().__init__()
        self.n, self.placed, self.drawn = n, placed, drawn

    def first(self, keywords: Any) -> tuple[Result | None, bool]:
        self.asked = result = place(self.n, self.placed, **keywords)
        return result or None, result.complete

    def count(self, checkpoint: str | None, keywords: Any) -> int:
        self.asked = census = Census(self.n, self.placed, **keywords)
        return census.count(checkpoint)

    def stats(self) -> Stats:
        return self.asked.stats

    def obstacle(self) -> str | None:
        return clash(self.placed)

    def as_json(self, solution: Result) -> Any:
        return dict(solution)

    def as_text(self, solution: Result) -> Iterator[str]:
        columns = solution["q"]
        if self.drawn:
            yield draw(columns)
            return
        for start in range(0, self.n, AT_ONCE):
            some = tuple(columns[start : start + AT_ONCE].tolist())
            yield ("%d\n" * len(some) % some)[:-1]


def _squares(context: click.Context, option: click.Option, given: list[str]) -> list[Any]:
    squares = []
    for text in given:
        match = re.fullmatch(r"\W*?(-?[0-9]{1,12})(?:\s*[,:;=]\s*|\s+)(-?[0-9]{1,12})\W*", text)
        if match is None:
            raise click.BadParameter(f"write ROW,COLUMN, both numbered from 0, not {text!r}")
        squares.append((int(match[1]), int(match[2])))
    return squares


@click.command()
@click.argument("n", type=options.Whole(min=1))
@click.option(
    "--place",
    "placed",
    multiple=True,
    metavar="ROW,COLUMN",
    callback=_squares,
    help="A queen already on the board, numbered from 0. May be repeated.",
)
@options.count
@options.search
@options.checkpoint
@options.as_json
@options.output
def queens(
    n: int,
    placed: list[Any],
    count: bool,
    checkpoint: str | None,
    as_json: bool,
    output: str | None,
    **keywords: Any,
) -> Exit:
    """Place N queens so that none attacks another.

    A board of up to 40 rows is drawn. A larger one, or any that is written with -o, is given as
    one column a line, numbered from 0.
    """
    question = options.question(False, count, checkpoint)
    board = Board(n, placed, drawn=n <= LARGEST_DRAWN and output is None)
    return answer(board, question, as_json, output, checkpoint, keywords)
