"""A puzzle to solve on screen: one HTML file that needs no network. `page.js` plays it."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from typing import Any

from cspkit.puzzles.crossword.hidden import WordSearch
from cspkit.puzzles.crossword.letters import graphemes
from cspkit.puzzles.crossword.puzzle import Puzzle, Sheet
from cspkit.puzzles.crossword.sheets.drawing import draw, right_to_left
from cspkit.puzzles.crossword.sheets.svg import FONTS, cell_size, elements
from cspkit.puzzles.crossword.sheets.text import printable, with_lengths
from cspkit.puzzles.crossword.sheets.wording import Section, clue_sections, instructions, title_of


def as_html(sheet: Sheet, answers: bool, fill_in: bool | None = None) -> str:
    assert isinstance(sheet, Puzzle | WordSearch)
    drawing, cell, crossword = draw(sheet, False), cell_size(sheet), isinstance(sheet, Puzzle)
    answers = answers and all(map(all, sheet.grid))
    game = _crossword(sheet, answers) if isinstance(sheet, Puzzle) else _word_search(sheet)
    game |= {"width": sheet.width, "height": sheet.height, "mirrored": right_to_left(sheet)}
    picture = elements(drawing.shapes, cell)
    lists = "\n".join(map(_section, clue_sections(sheet, drawing.listed, fill_in)))
    game["id"] = hashlib.sha256((picture + lists).encode()).hexdigest()[:16]
    names = ["Check", "Reveal letter", "Reveal word"] if crossword else ["Reveal word"]
    buttons = "".join(
        f'<button id="{name.lower().replace(" ", "-")}">{name}</button>'
        for name in [*names * answers, "Start again", "Print"]
    )
    data = json.dumps(game).replace("<", "\\u003c")  # so that no clue can close the element
    script = _asset("page.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    credits = " · ".join(filter(None, [sheet.author, sheet.copyright]))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>{_text(title_of(sheet))}</title>
<style>
:root {{ font-family: {FONTS}; --columns: {sheet.width}; --rows: {sheet.height}; --cell: {cell}px }}
{_asset("page.css")}</style>
</head>
<body class="{"crossword" if crossword else "search"}">
<header>
<h1 dir="auto">{_text(title_of(sheet))}</h1>
<p class="credits" dir="auto">{_text(credits)}</p>
<p class="notes" dir="auto">{_text(instructions(sheet, fill_in))}</p>
<nav>{buttons}<span id="status" role="status"></span></nav>
</header>
<p id="current" dir="auto"></p>
<main>
<div id="scroller"><div id="board">
<svg viewBox="0 0 {sheet.width * cell} {sheet.height * cell}" aria-hidden="true">{picture}</svg>
</div></div>
<div id="lists">{lists}</div>
</main>
<script type="application/json" id="game">{data}</script>
<script>{script}</script>
</body>
</html>
"""


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _text(text: str) -> str:
    return escape(printable(text))


def _section(section: Section) -> str:
    heading, items = section
    lines = "\n".join(
        ("<li>" if item.entry is None else f'<li data-entry="{item.entry}">')
        + f'<b>{item.label}</b><span dir="auto">{_text(item.text)}</span></li>'
        for item in items
    )
    return f"<section>{f'<h2>{heading}</h2>' if heading else ''}<ul>\n{lines}\n</ul></section>"


def _crossword(puzzle: Puzzle, answers: bool) -> dict[str, Any]:
    cells = [
        {"row": row, "col": col, "given": (row, col) in puzzle.givens and bool(letter)}
        | ({"answer": letter} if answers else {})
        for row, letters in enumerate(puzzle.grid)
        for col, letter in enumerate(letters)
        if puzzle.is_open(row, col)
    ]
    letters = {letter for row in puzzle.grid for letter in row}
    return {
        "cells": cells,
        "entries": [
            {
                "name": f"{entry.number} {entry.direction}",
                "direction": entry.direction,
                "clue": printable(clue),
                "cells": entry.cells,
            }
            for entry, clue in with_lengths(puzzle).items()
        ],
        # Where a letter takes several keys, the cursor cannot move on after the first.
        "clusters": any(len(x) > 1 and len(graphemes(x)) == 1 for x in letters),
        "rebus": any(len(graphemes(letter)) > 1 for letter in letters),
    }


def _word_search(search: WordSearch) -> dict[str, Any]:
    entries = [{"word": each.word, "cells": each.cells} for each in search.entries]
    return {"grid": search.grid, "entries": entries}
