"""What a Sudoku looks like: alone, with others in one picture, and on the pages of a sheet."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape

from cspkit.drawing.board import Board
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import INK, PAPER
from cspkit.drawing.text import estimate, wrap
from cspkit.puzzles.sudoku.batch import Batch, Grids
from cspkit.puzzles.sudoku.formats.text_templates import as_lines, labels_for
from cspkit.puzzles.sudoku.rules import Cells, Rules, windows

ENTERED = "#1c5bb8"
PER_PAGE = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}  # columns and rows of puzzles

Figure = tuple[str, Board]  # with its caption

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Sudoku</title><style>
@page { margin: 12mm }
body { margin: 0; font: 11pt sans-serif; color: black; background: white }
section { display: grid; gap: 6mm 10mm; width: 184mm; height: 250mm; margin: auto;
  grid-template: repeat(ROWS, minmax(0, 1fr)) / repeat(COLUMNS, minmax(0, 1fr)) }
section + section { break-before: page }
figure { display: flex; flex-direction: column; margin: 0; min-height: 0 }
figcaption { flex: none; text-align: center; margin-bottom: 1.5mm; overflow: hidden;
  white-space: nowrap; text-overflow: ellipsis }
svg { width: 100%; height: auto; min-height: 0 }
@media screen { section { margin: 12mm auto } }
</style></head><body>
"""


def boards(batch: Batch, givens: Grids | None = None, tagged: bool = True) -> Iterator[Board]:
    """Values that are not `givens` are drawn as entries. A tag lets an SVG be read back."""
    rules, size = batch.rules, batch.rules.size
    labels = [label.strip() for label in labels_for(batch, "")]
    height = 0.6 if size <= 9 and not rules.cages else 0.5
    known = (batch.cells if givens is None else givens).astype(bool).tolist()
    for line, values, given in zip(as_lines(batch), batch.cells.tolist(), known, strict=True):
        board = Board(size, size)
        board.title, board.shapes = f"{size} by {size} Sudoku", [*_empty(rules).shapes]
        board.attributes = {"data-sudoku": line} if tagged else {}
        for cell, value in enumerate(values):
            if value:
                colour = INK if given[cell] else ENTERED
                board.write(divmod(cell, size), labels[value], colour, height, given[cell])
        yield board


@lru_cache(maxsize=8)
def _empty(rules: Rules) -> Board:
    def places(cells: Cells) -> list[tuple[int, int]]:
        return [divmod(cell, size) for cell in cells]

    board = Board(size := rules.size, size)
    for window in (shaded := windows(size) if rules.windoku else []):
        board.fill(places(window), "#e2e2e2")
    for number, unit in enumerate(rules.extra_units, len(shaded)):
        board.fill(places(unit), f"hsl({number * 137 % 360},60%,86%)")
    for left, right in [(-0.5, size - 0.5), (size - 0.5, -0.5)] * rules.diagonal:
        board.line((-0.5, left), (size - 0.5, right), colour="#bbbbbb", width=0.04)
    board.grid()
    boxes: list[list[tuple[int, int]]] = [[] for _ in range(size)]
    for place, region in zip(board.cells, rules.region_of, strict=True):
        boxes[region].append(place)
    board.borders(boxes if rules.regions or 1 not in rules.box else [board.cells])
    sums: dict[int, list[str]] = {}
    for total, cells in rules.cages:
        board.cage(places(cells))
        sums.setdefault(cells[0], []).append(str(total))
    for cell, totals in sums.items():
        board.note(divmod(cell, size), "/".join(totals), on=PAPER)
    return board


def gallery(boards: list[Board]) -> Scene:
    """Several as one, three abreast."""
    if len(boards) == 1:
        return boards[0]
    step = max(board.width for board in boards) + 0.5
    scene = Scene(step * min(3, len(boards)), step * -(-len(boards) // 3), boards[0].unit)
    for at, board in enumerate(boards):
        scene.place(board, at % 3 * step, at // 3 * step, step, step, most=1)
    return scene


def as_page(figures: list[Figure], per_page: int) -> Scene:
    """A4, in millimetres, laid out as the HTML sheet is."""
    page, (columns, rows) = Scene(210, 297, 72 / 25.4, title="Sudoku"), PER_PAGE[per_page]
    wide, high = 194 / columns - 10, 256 / rows - 12
    for at, (caption, board) in enumerate(figures):
        x, y = 13 + at % columns * (wide + 10), 18 + at // columns * (high + 12)
        first, *more = wrap(caption, wide / 4, estimate)
        page.text(x + wide / 2, y + 2, 3.9, first + "…" * bool(more))
        page.place(board, x, y + 6, wide, min(wide, high))
    return page


def as_html(pages: list[list[Figure]], per_page: int) -> str:
    """To print on A4 or Letter."""
    columns, rows = PER_PAGE[per_page]
    parts = [_HEAD.replace("COLUMNS", str(columns)).replace("ROWS", str(rows))]
    for figures in pages:
        parts.append("<section>\n")
        for caption, board in figures:
            parts.append(
                f"<figure><figcaption>{escape(caption)}</figcaption>{board.svg()}</figure>"
            )
        parts.append("</section>\n")
    return "".join(parts) + "</body></html>\n"
