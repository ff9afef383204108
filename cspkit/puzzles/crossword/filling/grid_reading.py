"""Reading the grids to be filled: American, British and CS50 patterns, and arrow boards.

A row is its cells run together, or set apart by spaces, tabs, commas or semicolons. A letter is
one that the fill must keep.
"""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cspkit.drawing.text import graphemes
from cspkit.errors import InputError
from cspkit.files import FilePath, read_text, source_name
from cspkit.puzzles.crossword.files.reporting import reporting_on
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.grid.messages import place
from cspkit.puzzles.crossword.puzzle import Puzzle, read_puzzle

MAX_CHARACTERS = 1_000_000

SYMBOLS = dict.fromkeys("#*█■⬛", "#") | dict.fromkeys("._-?□⬜–—", "") | {"%": "%", "": ""}
PUZZLE_ENDINGS = (".puz", ".jpz", ".ipuz", ".json", ".jsonl")
TEXT_ENDINGS = (".txt", ".csv", ".grid", "")  # in a folder, where a .tsv is more likely an index

_OUR_CLUE_LISTS = re.compile(r"\n\s*\n(?:(?:Across|Down)\n|.+\n(?= {2,3}\d{1,2} \S\S))")

GridLike = Puzzle | str | Sequence[str] | Sequence[Sequence[str]]
Row = tuple[int, list[str]]  # a line's number and its cells


def read_grid(path: FilePath, *, fold_accents: bool = False) -> Puzzle:
    """The grid in a text file, or in a .puz, .jpz, .ipuz or .json puzzle."""
    if Path(path).suffix.lower() not in PUZZLE_ENDINGS:
        return parse_grid(read_text(path, MAX_CHARACTERS), source_name(path), fold_accents)
    puzzle = read_puzzle(path)
    if not isinstance(puzzle, Puzzle):
        raise InputError("is a word search, not a crossword grid", path)
    return _in_capitals(puzzle, fold_accents)


def read_grids(path: FilePath, fold_accents: bool = False) -> dict[str, Puzzle]:
    """Every grid in a folder, or the one in a file, by file name."""
    if re.fullmatch(r"\d+[xX×]\d+", str(path)) and not Path(path).exists():
        remedy = "write the grid in one, with # for a block and . for a cell to fill"
        raise InputError(f"is not a file; {remedy}, or let `crossword edit` draw a pattern", path)
    if not Path(path).is_dir():
        return {source_name(path): read_grid(path, fold_accents=fold_accents)}
    files = [
        file
        for file in sorted(Path(path).iterdir())
        if file.is_file() and file.suffix.lower() in TEXT_ENDINGS + PUZZLE_ENDINGS
        if not file.name.upper().startswith((".", "README", "LICENSE", "LICENCE", "INDEX"))
    ]
    if not files:
        raise InputError("has no grids; they are .txt, .csv, .puz, .ipuz or .json files", path)
    return {str(file): read_grid(file, fold_accents=fold_accents) for file in files}


def as_grid(grid: GridLike) -> Puzzle:
    """A puzzle, from itself, from text, or from a list of rows."""
    if isinstance(grid, Puzzle):
        return _in_capitals(grid, False)
    if not isinstance(grid, str | Sequence):
        raise InputError(f"expected a grid, not {grid!r}; read_grid reads a file")
    if isinstance(grid, str):
        return parse_grid(grid)
    lines = (row if isinstance(row, str) else "\t".join(c or "?" for c in row) for row in grid)
    return parse_grid("\n".join(lines))


def parse_grid(text: str, source: str | None = None, fold_accents: bool = False) -> Puzzle:
    rows = _without_title(_rows(text), source)
    if not rows:
        raise InputError("has no grid; write # for a block and . for a cell to fill", source)
    used = {cell for _, cells in rows for cell in cells}
    if used <= {"0", "1"}:
        raise InputError("0 and 1 could each mean a block; write # for a block, . to fill", source)
    symbols = SYMBOLS
    if used & {"-", "_"} and not any(SYMBOLS.get(cell) for cell in used):
        symbols = SYMBOLS | {".": "#"}  # as Across Lite writes a grid
    width, grid = _usual_width(rows), []
    for line, cells in rows:
        if len(cells) != width:
            message = f"this row has {len(cells)} cells, but others have {width}; make them equal"
            raise InputError(message, source, line)
        for column, cell in enumerate(cells, 1):
            if cell not in symbols and not _is_letters(cell):
                raise InputError(
                    f"column {column} has {cell[:20]!r}; write # for a block, . for a cell to "
                    "fill, or a letter",
                    source,
                    line,
                )
        grid.append([symbols.get(cell, cell) for cell in cells])
    if "" in used:
        _question_margins(rows, source)
    with reporting_on(source):
        return _without_islands(_in_capitals(Puzzle(grid), fold_accents), source)


def _rows(text: str) -> list[Row]:
    numbered = enumerate(_OUR_CLUE_LISTS.split(text)[0].splitlines(), 1)
    lines = [(n, x) for n, x in numbered if x.strip(" ") and not x.startswith(("```", "sep="))]
    for separator in "\t,;":
        votes = sum(separator in line.strip() or separator * 2 in line for _, line in lines)
        if 2 * votes > len(lines):
            return _spreadsheet_rows(lines, separator)
    lines = [(n, line.strip().strip('"').replace("…", "...")) for n, line in lines if line.strip()]
    if 2 * sum(len(line.split()) > 1 for _, line in lines) > len(lines):
        apart = [(n, line.split()) for n, line in lines]
        if all(_is_title(cells) or all(map(_is_cell, cells)) for _, cells in apart):
            return apart
    return [(n, graphemes(line)) for n, line in lines]


def _spreadsheet_rows(lines: list[tuple[int, str]], separator: str) -> list[Row]:
    """An empty cell is one to fill; but where a symbol says that, it is only a margin."""
    rows = [(n, [cell.strip(' "') for cell in line.split(separator)]) for n, line in lines]
    if not any(cell and SYMBOLS.get(cell) == "" for _, cells in rows for cell in cells):
        return rows
    used = [at for _, cells in rows for at, cell in enumerate(cells) if cell]
    start, end = min(used), max(used) + 1
    return [(n, cells[start:end]) for n, cells in rows if any(cells)]


def _question_margins(rows: list[Row], source: str | None) -> None:
    """Where an empty cell is one to fill, an empty row or column at an edge may be a margin."""
    grid = [cells for _, cells in rows]
    edges = {"first row": grid[0], "first column": [cells[0] for cells in grid]}
    edges |= {"last row": grid[-1], "last column": [cells[-1] for cells in grid]}
    if any(map(any, grid)) and (empty := [name for name in edges if not any(edges[name])]):
        warnings.warn(
            f"{source or 'the grid'}: took the empty {' and '.join(empty)} for cells to fill, so "
            f"the grid is {len(grid)}x{len(grid[0])}; if not, write . in each cell to fill",
            stacklevel=2,
        )


def _usual_width(rows: list[Row]) -> int:
    return Counter(len(cells) for _, cells in rows).most_common(1)[0][0]


def _is_letters(cell: str) -> bool:
    """One letter, or a rebus in capitals."""
    plain = cell[0].isalnum() and not any(character in SYMBOLS for character in cell)
    return plain and (cell == cell.upper() or len(graphemes(cell)) == 1)


def _is_cell(cell: str) -> bool:
    return cell in SYMBOLS or len(graphemes(cell)) == 1 or _is_letters(cell)


def _is_title(cells: list[str]) -> bool:
    """Is this prose? Its words have spaces between them, or are too long to be cells."""
    spaced = any(" " in cell for cell in cells) and any(map(str.isalpha, "".join(cells)))
    return spaced or any(cell[1:].isalpha() and cell[1:].islower() for cell in cells)


def _without_title(rows: list[Row], source: str | None) -> list[Row]:
    while len(rows) > 1:
        (line, cells), rest = rows[0], rows[1:]
        apart = rest[0][0] > line + 1 and all(map(str.isalnum, cells))
        odd = len(cells) != _usual_width(rest) or any(" " in cell for cell in cells)
        odd = odd or not all(map(_is_cell, cells))
        if not (odd and (apart or _is_title(cells))) or line > 20:
            break
        warnings.warn(f"{source or 'the grid'}, line {line}: took this for a title", stacklevel=2)
        rows = rest
    return rows


def _in_capitals(puzzle: Puzzle, fold_accents: bool) -> Puzzle:
    def spelled(cell: str) -> str:
        """A rebus such as 1/2 or R&D keeps its marks."""
        letters = graphemes("" if SYMBOLS.get(cell) == "" else "".join(cell.split()))
        return "".join(normalise(letter, fold_accents) or letter for letter in letters)

    grid = tuple(tuple(map(spelled, row)) for row in puzzle.grid)
    return puzzle if grid == puzzle.grid else replace(puzzle, grid=grid)


def _without_islands(puzzle: Puzzle, source: str | None) -> Puzzle:
    """An empty cell that is in no entry could hold anything, so it becomes a block."""
    if not puzzle.entries:
        raise InputError("has no two open cells side by side, so there is nothing to fill")
    covered = {cell for entry in puzzle.entries for cell in entry.cells}
    grid = [list(row) for row in puzzle.grid]
    for row, cells in enumerate(grid):
        for col, cell in enumerate(cells):
            if not cell and (row, col) not in covered:
                cells[col] = "#"
                where = f"{source or 'the grid'}: {place(row, col)}"
                warnings.warn(f"{where} is in no entry, so it is made a block", stacklevel=2)
    return replace(puzzle, grid=grid)
