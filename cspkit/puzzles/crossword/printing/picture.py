"""A puzzle as one picture: its title, its grid and its clues. Lengths are in pixels."""

from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import Inset, Text
from cspkit.drawing.text import estimate, wrap
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.printing.columns import flow
from cspkit.puzzles.crossword.printing.grid_drawing import draw
from cspkit.puzzles.crossword.printing.wording import clue_sections, credits_of, instructions

MARGIN = 16


def picture_of(puzzle: PuzzleData, answers: bool, fill_in: bool | None = None) -> Scene:
    board, listed = draw(puzzle, answers)
    cell, y = board.unit, 0.0
    width = max(puzzle.width * cell, 480)
    scene = Scene(width + 2 * MARGIN, 0, left=-MARGIN, top=-MARGIN)
    heading = (puzzle.title, 24), (credits_of(puzzle), 13), (instructions(puzzle, fill_in), 14)
    for text, size in heading:
        for line in wrap(text, width / size, estimate):
            y += 1.35 * size
            scene.add(Text(0, y - 0.35 * size, size, line, align=0, bold=size > 20))
    y += 10 * bool(y)
    scene.shapes.append(Inset(board, (width - puzzle.width * cell) / 2, y, cell))
    y += puzzle.height * cell + 14
    columns = flow(clue_sections(puzzle, listed, fill_in), width, 14, estimate)
    for x, line_y, text, bold in columns.pages[0]:
        scene.add(Text(x, y + line_y, 14, text, align=0, bold=bold))
    scene.height = round(y + columns.height + 2 * MARGIN)
    return scene
