"""A puzzle for the terminal: the grid, then the clues."""

import re

from cspkit.drawing.text import graphemes, printable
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
from cspkit.puzzles.crossword.grid.messages import place
from cspkit.puzzles.crossword.grid.word_search import WordSearchData, reading


def with_lengths(puzzle: CrosswordData) -> dict[Entry, str]:
    """Each clue and its answer's length, as (5) or (3,5), unless its author has given that."""
    phrases, clues = spellings(puzzle), {}
    for entry in puzzle.entries:
        length = str(len(entry.letters))
        if entry.word in phrases:
            parts = phrases[entry.word].replace("'", "").replace(" ", ",")
            length = re.sub(r"[^-,]+", lambda part: str(len(graphemes(part[0]))), parts)
        counted = re.search(r"\(\d{1,2}([-, ]+\d{1,2})*\)$", entry.clue[-40:])
        clues[entry] = entry.clue if counted else f"{entry.clue} ({length})".strip()
    return clues


def as_text(puzzle: PuzzleData, answers: bool = True) -> str:
    parts = ["\n".join(filter(None, [puzzle.title, puzzle.author, puzzle.copyright, puzzle.notes]))]
    if isinstance(puzzle, CrosswordData):
        parts += [_crossword(puzzle, answers)]
        parts += [_clues(puzzle, direction, answers) for direction in (ACROSS, DOWN)]
    else:
        parts += [_aligned([list(row) for row in puzzle.grid]), _hidden(puzzle, answers)]
    if puzzle.unplaced and answers:
        parts.append(
            "\n".join(["Not placed", *(f"  {u.word}: {u.reason}" for u in puzzle.unplaced)])
        )
    return printable("\n\n".join(filter(None, parts)))


def _crossword(puzzle: CrosswordData, answers: bool) -> str:
    numbers = {} if answers else puzzle.numbers

    def shown(row: int, col: int) -> str:
        cell = puzzle.grid[row][col]
        if cell in BLOCKS:
            return "·" if (row, col) in puzzle.outside else cell
        if answers or (row, col) in puzzle.givens:
            return cell or "?"
        return str(numbers.get((row, col), "_"))

    rows = [[shown(row, col) for col in range(puzzle.width)] for row in range(puzzle.height)]
    if not puzzle.bars:
        return _aligned(rows)
    barred = []
    for row, cells in enumerate(rows):
        above, level = [], []
        for col, cell in enumerate(cells):
            above += ["", "-" * ((row, col, DOWN) in puzzle.bars)]
            level += ["|" * ((row, col, ACROSS) in puzzle.bars), cell]
        barred += [above, level]
    return _aligned(barred[1:])


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join(" ".join(row).rstrip() for row in padded)


def _width(text: str) -> int:
    if text.isascii() or text == "·":
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _clues(puzzle: CrosswordData, direction: str, answers: bool) -> str:
    entries = [entry for entry in puzzle.entries if entry.direction == direction]
    measured = {} if answers else with_lengths(puzzle)

    def columns(entry: Entry) -> list[str]:
        number, clue = f"{entry.number:>4}", " ".join(entry.clue.split())
        if not answers:
            return [number, " ".join(measured[entry].split())]
        return [number, entry.word + " ", clue if entry.finished else f"(unfinished) {clue}"]

    heading = label(puzzle.labels, direction)
    return f"{heading}\n{_aligned(list(map(columns, entries)))}" if entries else ""


def _hidden(search: WordSearchData, answers: bool) -> str:
    places = [
        [each.word, f" {place(each.row, each.col)}, {reading(each.direction)}"]
        for each in search.entries
    ]
    phrases = spellings(search)
    return _aligned(places if answers else [[phrases.get(word, word)] for word, _ in places])
