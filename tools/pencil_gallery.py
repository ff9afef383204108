"""Write docs/pencil-gallery.md and its pictures from the genres' own files.

python -m tools.pencil_gallery
"""

from pathlib import Path
from textwrap import fill

from cspkit.drawing.scene import Scene
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.text_format import layout_in_words

DOCS = Path(__file__).parent.parent / "docs"
OPENING = """\
# The genres

Each picture shows a genre's example and its solution. `cspkit puzzle list GENRE` prints the example
as text, and [Pencil puzzles](pencil-puzzles.md) says how to solve, check and draw your own.
"""


def page() -> str:
    sections = [OPENING]
    for name, genre in pencil.all_genres().items():
        typing = " ".join(layout_in_words(genre)).replace("*", "\\*")
        picture = f"![A puzzle and its solution](images/pencil/{name}.svg)"
        words = "\n\n".join(
            fill(text, 100).replace("\n- ", " -\n") for text in (genre.words, typing)
        )
        sections.append(f"## `{name}`\n\n{picture}\n\n{words}\n")
    return "\n".join(sections)


def side_by_side(puzzle: pencil.Puzzle) -> Scene:
    boards = puzzle.picture(), puzzle.solve().picture()
    wide, high = boards[1].width, boards[1].height
    scene = Scene(2 * wide + 1, high, 30)
    for place, board in enumerate(boards):
        scene.place(board, place * (wide + 1), 0, wide, high, most=1)
    return scene


if __name__ == "__main__":
    (DOCS / "pencil-gallery.md").write_text(page(), encoding="utf-8")
    (DOCS / "images" / "pencil").mkdir(exist_ok=True)
    for name in pencil.all_genres():
        side_by_side(pencil.example(name)).save(DOCS / "images" / "pencil" / f"{name}.svg")
