"""Writing ipuz (ipuz.org): crosswords and word searches as JSON, whose titles and clues are HTML.

An arrow puzzle's clue cells, the spaces in phrases and a puzzle's labels go in extension fields,
which other programs pass over. So any program that knows plain crosswords can open the file.
"""

import html
import json
from typing import Any

from cspkit.puzzles.crossword.files.json_record import CREDITS
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import ACROSS, BLOCKS, DOWN, Cell, CrosswordData
from cspkit.puzzles.crossword.grid.word_search import WordSearchData

ARROWS, PHRASES, LABELS = "cspkit:arrows", "cspkit:phrases", "cspkit:labels"
VERSION = 1  # of those three
SIDES = {"L": (0, 0, ACROSS), "T": (0, 0, DOWN), "R": (0, 1, ACROSS), "B": (1, 0, DOWN)}


def as_ipuz(puzzle: PuzzleData, losses: list[str]) -> str:
    kind = "crossword" if isinstance(puzzle, CrosswordData) else "wordsearch"
    record: dict[str, Any] = {
        "version": "http://ipuz.org/v2",
        "kind": [f"http://ipuz.org/{kind}#1"],
        **{name: _as_html(getattr(puzzle, name)) for name in CREDITS if getattr(puzzle, name)},
        "dimensions": {"width": puzzle.width, "height": puzzle.height},
    }
    if puzzle.copyright:
        record["copyright"] = puzzle.copyright  # alone of these, it is not HTML
    if isinstance(puzzle, WordSearchData):
        record["puzzle"] = puzzle.grid
        record["solution"] = {  # a bare list is valid too, but the `ipuz` package refuses one
            each.word: {"cells": [[col + 1, row + 1] for row, col in each.cells]}
            for each in puzzle.entries
        }
        if any(each.clue for each in puzzle.entries):
            losses.append("an ipuz word search cannot hold clues")
    else:
        record |= _crossword_fields(puzzle, losses)
    if puzzle.phrases:
        record[PHRASES] = {"version": VERSION, "phrases": sorted(puzzle.phrases)}
    if puzzle.labels:
        record[LABELS] = {"version": VERSION, "labels": puzzle.labels}
    fields = (
        f' "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in record.items()
    )
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _as_html(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")


def _crossword_fields(puzzle: CrosswordData, losses: list[str]) -> dict[str, Any]:
    numbers = puzzle.numbers
    empty = ":" if any("0" in row for row in puzzle.grid) else 0  # 0 can be a letter too

    def answer(cell: Cell) -> Any:
        letter = puzzle.grid[cell[0]][cell[1]]
        return None if cell in puzzle.outside else "#" if letter in BLOCKS else letter or empty

    def labelled(cell: Cell) -> Any:
        label = numbers.get(cell, empty) if puzzle.is_open(*cell) else answer(cell)
        barred = "".join(side for side in "TL" if (*cell, SIDES[side][2]) in puzzle.bars)
        style = {"shapebg": "circle" * (cell in puzzle.circles), "barred": barred}
        more = {
            "style": {name: value for name, value in style.items() if value},
            "value": cell in puzzle.givens and answer(cell),
        }
        more = {name: value for name, value in more.items() if value}
        return {"cell": label, **more} if more else label

    rows = [[(row, col) for col in range(puzzle.width)] for row in range(puzzle.height)]
    fields: dict[str, Any] = {"empty": empty} if empty else {}
    fields["puzzle"] = [list(map(labelled, row)) for row in rows]
    fields["solution"] = [list(map(answer, row)) for row in rows]
    fields["clues"] = {
        name: [[entry.number, _as_html(entry.clue)] for entry in entries]
        for name, entries in (("Across", puzzle.across), ("Down", puzzle.down))
    }
    if puzzle.clue_cells:
        fields[ARROWS] = {
            "version": VERSION,
            "clue_cells": [[*slot, *cell] for slot, cell in puzzle.clue_cells.items()],
            "double": [
                cell for row in rows for cell in row if puzzle.grid[cell[0]][cell[1]] == "%"
            ],
        }
        losses.append("only cspkit reads the arrows; other programs will number the clues")
    return fields
