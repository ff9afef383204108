"""A puzzle to solve on screen: one HTML file that needs no network. The `SCRIPTS` play it."""

from typing import Any

from cspkit.drawing.direction import directed, runs_leftward
from cspkit.drawing.text import graphemes, printable
from cspkit.drawing.web import as_page, as_text, asset, identity
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import (
    ACROSS,
    BLOCKS,
    DOWN,
    CrosswordData,
    Entry,
    spellings,
)
from cspkit.puzzles.crossword.grid.labels import label
from cspkit.puzzles.crossword.grid.letters import UNACCENTED, normalise
from cspkit.puzzles.crossword.grid.word_search import WordSearchData
from cspkit.puzzles.crossword.printing.grid_drawing import by_clue_cell, draw, right_to_left
from cspkit.puzzles.crossword.printing.text import with_lengths
from cspkit.puzzles.crossword.printing.wording import (
    Section,
    clue_sections,
    credits_of,
    instructions,
    lists_run_leftward,
    title_of,
)

SCRIPTS = {
    "crossword": ("page.js", "page_typing.js", "page_crossword.js"),
    "search": ("page.js", "page_search.js"),
}
ARROWS = {ACROSS: "→", DOWN: "↓"}
# The pixels to which a cell may shrink before the grid scrolls; and the least size of a clue in
# its cell, in cells, which then makes 10 pixels.
LEAST_CELL, LEAST_SEARCH_CELL, LEAST_ARROW_CELL = 22, 17, 80
SMALLEST_CLUE = 0.125


def as_html(puzzle: PuzzleData, answers: bool, fill_in: bool | None = None) -> str:
    board, listed = draw(puzzle, False, smallest=SMALLEST_CLUE)
    board.attributes["aria-hidden"], cell = "true", board.unit
    answers = answers and all(map(all, puzzle.grid))
    if isinstance(puzzle, CrosswordData):
        kind, game = "crossword", _crossword(puzzle, answers, listed)
        least = LEAST_ARROW_CELL if puzzle.clue_cells else LEAST_CELL
        names = ["Check", "Reveal letter", "Reveal word"] * answers
        names += ["Several letters"] * any(
            len(graphemes(x)) > 1 for row in puzzle.grid for x in row
        )
    else:
        kind, game, least = "search", _word_search(puzzle), LEAST_SEARCH_CELL
        names = ["Reveal word"] * answers
    game |= {"width": puzzle.width, "height": puzzle.height, "mirrored": right_to_left(puzzle)}
    game["id"] = _identity(puzzle)
    sections = clue_sections(puzzle, listed, fill_in)
    buttons = "".join(
        f'<button id="{name.lower().replace(" ", "-")}">{name}</button>'
        for name in [*names, "Start again", "Print"]
    )
    blanks = "".join(f"<span>{as_text(label(puzzle.labels, x))}</span>" for x in ("name", "date"))
    style = f"""\
:root {{ --columns: {puzzle.width}; --rows: {puzzle.height}; --cell: {cell}px }}
#board {{ min-width: {puzzle.width * least}px }}
{asset(__package__, "page.css")}"""
    body = f"""<body class="{kind}">
<header>
<p id="blanks" dir="auto">{blanks}</p>
<h1 dir="auto">{as_text(title_of(puzzle))}</h1>
<p class="credits" dir="auto">{as_text(credits_of(puzzle))}</p>
<p class="notes" dir="auto">{as_text(instructions(puzzle, fill_in))}</p>
<nav>{buttons}</nav>
</header>
<div id="bar"><p id="current"></p><p id="status" role="status"></p></div>
<main>
<div id="scroller"><div id="board">
{board.svg()}
</div></div>
<div id="lists" dir="{"rtl" if lists_run_leftward(sections) else "ltr"}">{_lists(sections)}</div>
</main>"""
    scripts = (asset(__package__, name) for name in SCRIPTS[kind])
    return as_page(title_of(puzzle), style, body, game, scripts)


def _identity(puzzle: PuzzleData) -> str:
    """How the puzzle is drawn has no part in it."""
    entries = [(entry.cells, getattr(entry, "clue", "")) for entry in puzzle.entries]
    return identity([puzzle.grid, entries, sorted(getattr(puzzle, "givens", ()))])


def _lists(sections: list[Section]) -> str:
    return "\n".join(map(_section, sections))


def _section(section: Section) -> str:
    heading, items = section
    lines = "\n".join(
        ("<li>" if item.entry is None else f'<li data-entry="{item.entry}">')
        + f'<b>{item.label}</b><span dir="auto">{as_text(item.text)}</span></li>'
        for item in items
    )
    title = f"<h2>{as_text(heading)}</h2>" if heading else ""
    return f"<section>{title}<ul>\n{lines}\n</ul></section>"


def _crossword(puzzle: CrosswordData, answers: bool, listed: list[Entry]) -> dict[str, Any]:
    cells = [
        {"row": row, "col": col}
        | ({"given": letter} if letter and (row, col) in puzzle.givens else {})
        | ({"answer": letter} if answers else {})
        for row, letters in enumerate(puzzle.grid)
        for col, letter in enumerate(letters)
        if puzzle.is_open(row, col)
    ]
    boxes = {
        entry: (row + at / len(entries), col, 1 / len(entries))
        for (row, col), entries in by_clue_cell(puzzle).items()
        for at, entry in enumerate(entries)
    }
    numbered, phrases = set(listed), spellings(puzzle)
    entries = [
        {
            "name": f"{entry.number if entry in numbered else ARROWS[entry.direction]} "
            + puzzle.labels.get(entry.direction, entry.direction),
            "direction": entry.direction,
            "clue": directed(printable(clue)),
            "leftward": runs_leftward(clue),
            "cells": entry.cells,
            "box": boxes.get(entry),  # where its clue is in the grid: top, column and height
            "spaced": " " in phrases.get(entry.word, ""),
        }
        for entry, clue in with_lengths(puzzle).items()
    ]
    return {"cells": cells, "entries": entries, **_spelling(puzzle)}


def _spelling(puzzle: CrosswordData) -> dict[str, Any]:
    """How to read the solver's keys: accents and punctuation count only in a grid that has some."""
    letters = {x for row in puzzle.grid for x in row if x not in BLOCKS}
    accented = any(normalise(x) != normalise(x, fold_accents=True) for x in letters)
    return {
        "unaccented": None if accented else UNACCENTED,
        "ligatures": {x: pair for x, pair in UNACCENTED.items() if x in letters and len(pair) > 1},
        "signs": sorted({sign for x in letters for sign in x if not normalise(sign)}),
    }


def _word_search(search: WordSearchData) -> dict[str, Any]:
    entries = [{"word": each.word, "cells": each.cells} for each in search.entries]
    return {"grid": search.grid, "entries": entries}
