"""A tiling, and what it looks like: in letters, and in colours."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from string import ascii_letters
from typing import TYPE_CHECKING

from cspkit.drawing.saving import Drawn
from cspkit.puzzles.tiling.shapes import Placement, neighbours

if TYPE_CHECKING:
    from cspkit.drawing.board import Board


@dataclass(frozen=True)
class Tiling(Drawn):
    """Pieces that cover the board. It prints as letters, and shows as a picture in a notebook."""

    placements: tuple[Placement, ...]

    def __str__(self) -> str:
        width = max(map(len, self._labels))
        lines = []
        for row in self._rows():
            marks = [mark if isinstance(mark, str) else self._labels[mark] for mark in row]
            lines.append(" ".join(mark.ljust(width) for mark in marks).rstrip())
        return "\n".join(lines)

    def __rich__(self) -> "Board":
        board = self._coloured()[0]
        for row, marks in enumerate(self._rows()):
            for column, mark in enumerate(marks):
                board.write((row, column), mark if isinstance(mark, str) else self._labels[mark])
        return board

    def picture(self) -> "Board":
        board, pieces = self._coloured()
        board.borders(pieces)
        return board

    _repr_svg_ = Drawn.svg

    def _coloured(self) -> tuple["Board", list[list[tuple[int, int]]]]:
        """A board on which a solid's layers stand side by side, and each piece's cells on it."""
        from cspkit.drawing.board import Board

        board = Board(len(rows := self._rows()), len(rows[0]), unit=36)
        board.title, board.paper = "A tiling", None
        pieces: list[list[tuple[int, int]]] = [[] for _ in self.placements]
        for row, column in board.cells:
            if isinstance(mark := rows[row][column], int):
                pieces[mark].append((row, column))
        for placement, colour, cells in zip(self.placements, self._colours, pieces, strict=True):
            board.fill(cells, colour, placement.piece)
        return board, pieces

    def _rows(self) -> list[list[int | str]]:
        """At each place, a placement's number, `.` for a gap, or `|` between layers."""
        owner = {
            (0, *cell)[-3:]: k for k, each in enumerate(self.placements) for cell in each.cells
        }
        layers, rows, columns = (
            range(min(each), max(each) + 1) for each in zip(*owner, strict=True)
        )
        picture = []
        for row in rows:
            line: list[int | str] = []
            for layer in layers:
                line += ["|", *(owner.get((layer, row, column), ".") for column in columns)]
            picture.append(line[1:])
        return picture

    @cached_property
    def _labels(self) -> list[str]:
        """The pieces' initials, or names if those clash. Copies that touch get other letters."""
        owner = {cell: k for k, each in enumerate(self.placements) for cell in each.cells}
        names = {each.piece for each in self.placements}
        length = 1 if len({name[:1] for name in names}) == len(names) else None
        reserved = {name[:length] for name in names}
        labels: list[str] = []
        for number, (name, cells) in enumerate(self.placements):
            near = {owner.get(other, number) for cell in cells for other in neighbours(cell)}
            taken = {labels[other] for other in near if other < number}
            own = name[:length]
            others = chain([own.swapcase()], ascii_letters, map(str, count()))
            spare = (label for label in others if label not in reserved)
            labels.append(next(label for label in chain([own], spare) if label not in taken))
        return labels

    @cached_property
    def _colours(self) -> list[str]:
        """A light colour for each label. Steps of the golden angle keep the hues apart."""
        numbers = {label: number for number, label in enumerate(sorted(set(self._labels)))}
        shades = [((209 + 137.5 * n) % 360, (62, 80, 70)[n % 3]) for n in range(len(numbers))]
        return ["hsl({:.0f},70%,{}%)".format(*shades[numbers[label]]) for label in self._labels]
