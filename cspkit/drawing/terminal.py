"""A board in characters. Each shape goes to the nearest *spot*: a cell, a side or a corner.

Spots are a row and a column counted in half cells, so a cell's are both odd. Slanting lines are
left out, and where lines meet, only the boldest kind is drawn.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, pairwise
from typing import Any

from cspkit.drawing.shapes import INK, PAPER, Box, Group, Path, Text
from cspkit.drawing.text import one_line

UP, DOWN, LEFT, RIGHT = 8, 4, 2, 1
# For thin, dashed and thick lines: the joint for each sum of arms.
JOINTS = (" ╶╴─╷┌┐┬╵└┘┴│├┤┼", " ═══║╔╗╦║╚╝╩║╠╣╬", " ╺╸━╻┏┓┳╹┗┛┻┃┣┫╋")
DOUBLE = "═"  # the title of a path that is one
MARKED = "marked"  # the title of a highlight
BASIC_COLOURS = [f"color({number})" for number in (*range(9, 16), *range(1, 8))]

Spot = tuple[int, int]
Mark = tuple[str, str]  # characters, and their colour
Piece = tuple[str, str, str | None]  # those, and the fill behind them


def as_text(board: Group) -> str:
    """With no colours, a fill is shown as shading."""

    def shaded(text: str, _: str, fill: str | None) -> str:
        return text.replace(" ", "░") if fill not in (None, PAPER) and text.isspace() else text

    return "\n".join("".join(shaded(*piece) for piece in row).rstrip() for row in _rows(board))


def in_colour(board: Group, console: Any) -> Iterator[Any]:
    """Lines for rich to print."""
    from PIL.ImageColor import getrgb
    from rich.text import Text

    def known(colour: str) -> str:
        return "rgb({},{},{})".format(*getrgb(colour))

    rows = _rows(board)
    fills = {fill: known(fill) for row in rows for _, _, fill in row if fill}
    if console.color_system not in ("256", "truecolor"):  # light colours would all be white
        fills |= zip([x for x in fills if x not in (INK, PAPER)], cycle(BASIC_COLOURS))
    for row in rows:
        styled = ((x, f"{known(ink)} on {fills[fill]}" if fill else "dim") for x, ink, fill in row)
        yield Text.assemble(*styled, no_wrap=True)


def _rows(board: Group) -> list[list[Piece]]:
    from rich.cells import cell_len

    marks, beside, fills = _spots(board)
    spots = [*marks, *fills] or [(1, 1)]
    step = (
        2 if all(row % 2 and column % 2 for row, column in spots) and not beside else 1
    )  # only cells?
    rows, columns = (range(min(each), max(each) + 1, step) for each in zip(*spots, strict=True))
    widest = max([1, *(cell_len(text) for text, _ in marks.values())])

    def pieces(spot: Spot) -> Iterator[Piece]:
        fill = fills.get(spot, board.paper)
        blank = "█" if fill == INK and spot not in marks else " ", INK
        text, colour = marks.get(spot, blank)
        spare = (widest + 3 - step if spot[1] % 2 else 1) - cell_len(text)
        before = spare // 2 if step == 1 else 0
        left, right = (beside.get((spot, arm), blank) for arm in (LEFT, RIGHT))
        yield "[".ljust(before) if left[0] == "[" else left[0] * before, left[1], fill
        yield text, colour, fill
        after = spare - before
        yield "]".rjust(after) if right[0] == "]" else right[0] * after, right[1], fill

    return [[piece for column in columns for piece in pieces((row, column))] for row in rows]


def _spots(board: Group) -> tuple[dict[Spot, Mark], dict[tuple[Spot, int], Mark], dict[Spot, str]]:
    """For each spot: what is on it, the line to its left and to its right, and its fill."""
    marks, fills, lit = {}, dict[Spot, str](), list[Spot]()
    lines: dict[Spot, dict[tuple[int, str], int]] = defaultdict(lambda: defaultdict(int))
    for shape in board.flattened(2 * board.left, 2 * board.top, 2):
        if isinstance(shape, Text):  # a note goes on the side above its cell
            spot = round(shape.y - 0.35 * shape.size), round(shape.x) | (not shape.align)
            marks[spot] = one_line(shape.text), shape.colour
        elif isinstance(shape, Box):
            if shape.radius:
                sign = "·" if shape.radius < 0.2 else "○" if shape.fill in (None, PAPER) else "●"
                marks[round(shape.y + shape.radius), round(shape.x + shape.radius)] = sign, INK
        elif shape.fill and not shape.stroke:
            squares = (run[0] for run in shape.runs if len(run) == 4)
            fills |= {(round(y) + 1, round(x) + 1): shape.fill for x, y in squares}
        elif shape.title == MARKED:
            lit += [(round(y), round(x)) for (x, y), _ in shape.runs if not shape.stroke]
        elif shape.title and shape.title != DOUBLE:
            x, y = (round((min(ends) + max(ends)) / 2) for ends in zip(*shape.runs[0], strict=True))
            marks[y, x] = shape.title, shape.stroke or INK
        else:
            kind = (
                1 if shape.dashed or shape.title else 2 * (shape.width > 0.1),
                shape.stroke or INK,
            )
            for spot, arm in _arms(shape):
                lines[spot][kind] |= arm
    beside = {}
    for spot, kinds in lines.items():
        for arm in LEFT, RIGHT:
            for weight, colour in sorted(kind for kind in kinds if kinds[kind] & arm):
                beside[spot, arm] = JOINTS[weight][LEFT + RIGHT], colour
        if marks.get(spot, "·")[0] == "·":
            weight, colour = boldest = max(kinds)
            marks[spot] = JOINTS[weight][kinds[boldest]], colour
    for spot in lit:
        beside |= {(spot, LEFT): ("[", "#d21f1f"), (spot, RIGHT): ("]", "#d21f1f")}
    return marks, beside, fills


def _arms(path: Path) -> Iterator[tuple[Spot, int]]:
    for run in path.runs:
        for ends in pairwise((round(y), round(x)) for x, y in run):
            (top, left), (bottom, right) = sorted(ends)
            for row in range(top, bottom) if left == right else ():
                yield from (((row, left), DOWN), ((row + 1, left), UP))
            for column in range(left, right) if top == bottom else ():
                yield from (((top, column), RIGHT), ((top, column + 1), LEFT))
