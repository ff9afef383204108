"""A puzzle as SVG: its title, its grid and its clues, all as text that can be edited."""

from collections.abc import Iterable
from html import escape

from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.printing.columns import flow
from cspkit.puzzles.crossword.printing.direction import starts_leftward
from cspkit.puzzles.crossword.printing.drawing import (
    INK,
    PAPER,
    THIN,
    Path,
    Ring,
    Shape,
    draw,
    estimate,
    wrap,
)
from cspkit.puzzles.crossword.printing.text import printable
from cspkit.puzzles.crossword.printing.wording import clue_sections, instructions

FONTS = "Helvetica, Arial, 'Noto Sans', sans-serif"
CELL, ARROW_CELL, MARGIN = 36, 84, 16  # pixels


def cell_size(sheet: PuzzleData) -> int:
    return ARROW_CELL if getattr(sheet, "clue_cells", None) else CELL


def as_svg(sheet: PuzzleData, answers: bool, fill_in: bool | None = None) -> str:
    cell, drawing = cell_size(sheet), draw(sheet, answers)
    width = max(sheet.width * cell, 480)
    parts, y = [], 0.0
    credits = " · ".join(filter(None, [sheet.author, sheet.copyright]))
    for text, size in ((sheet.title, 24), (credits, 13), (instructions(sheet, fill_in), 14)):
        for line in wrap(text, width / size, estimate):
            y += 1.35 * size
            parts.append(_text(line, 0, y - 0.35 * size, size, bold=size > 20))
    y += 10 * bool(parts)
    left = (width - sheet.width * cell) / 2
    parts.append(f'<g transform="translate({left:g} {y:g})">{elements(drawing.shapes, cell)}</g>')
    y += sheet.height * cell + 14
    columns = flow(clue_sections(sheet, drawing.listed, fill_in), width, 14, estimate)
    for x, line_y, text, bold in columns.pages[0]:
        parts.append(_text(text, x, y + line_y, 14, bold))
    full_width, full_height = width + 2 * MARGIN, round(y + columns.height + 2 * MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{full_width}" height="{full_height}" '
        f'viewBox="0 0 {full_width} {full_height}" font-family="{FONTS}" fill="{INK}">\n'
        f'<rect width="100%" height="100%" fill="{PAPER}"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})">\n' + "\n".join(parts) + "\n</g></svg>\n"
    )


def elements(shapes: Iterable[Shape], cell: float) -> str:
    """The shapes as SVG elements, at so many pixels a cell."""

    def scaled(value: float) -> str:
        return f"{round(value * cell, 2):g}"

    parts = ['<g stroke-linecap="round" stroke-linejoin="round" text-anchor="middle">']
    for shape in shapes:
        if isinstance(shape, Path):
            points = " ".join(f"{scaled(x)},{scaled(y)}" for x, y in shape.points)
            parts.append(
                f'<{"polygon" if shape.fill else "polyline"} points="{points}" '
                f'fill="{shape.fill or "none"}" stroke="{shape.stroke or "none"}" '
                f'stroke-width="{scaled(shape.width)}"/>'
            )
        elif isinstance(shape, Ring):
            x, y = map(scaled, shape.centre)
            parts.append(
                f'<circle cx="{x}" cy="{y}" r="{scaled(shape.radius)}" fill="none" '
                f'stroke="{INK}" stroke-width="{scaled(THIN)}"/>'
            )
        else:
            left, baseline = (value * cell for value in shape.at)
            parts.append(_text(shape.text, left, baseline, shape.size * cell))
    return "\n".join([*parts, "</g>"])


def _text(text: str, x: float, y: float, size: float, bold: bool = False) -> str:
    weight = ' font-weight="bold"' * bold
    if starts_leftward(text) and not text.isalpha():  # SVG's own direction is from the left
        text = f"\u202b{text}\u202c"
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size:.1f}"{weight}>'
        f"{escape(printable(text))}</text>"
    )
