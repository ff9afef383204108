"""What an editor at a newspaper would send a puzzle back for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cspkit.model.display import counted
from cspkit.puzzles.crossword.editor import theme
from cspkit.puzzles.crossword.editor.draft import Draft, cells_of
from cspkit.puzzles.crossword.grid.connections import connected_groups
from cspkit.puzzles.crossword.grid.crossword import Cell, Entry
from cspkit.puzzles.crossword.grid.messages import listed
from cspkit.puzzles.crossword.puzzle import Puzzle

NAMED = 6  # entries named in one message


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    cells: Sequence[Cell]


def review(draft: Draft) -> list[Finding]:
    """All that can be told without a word list."""
    pairs = [Finding("theme", *mismatch) for mismatch in theme.mismatches(draft)]
    return [*pairs, *_words(draft), *_shape(draft), *_gaps(draft)]


def pieces(puzzle: Puzzle) -> list[set[Cell]]:
    """The sets of open cells that entries join, largest first."""
    runs = [entry.cells for entry in puzzle.entries]
    runs += [[cell] for cell in set(_open_cells(puzzle)).difference(*runs)]
    found = [{cell for run in group for cell in runs[run]} for group in connected_groups(runs)]
    return sorted(found, key=lambda piece: (-len(piece), min(piece)))


def _words(draft: Draft) -> Iterator[Finding]:
    places: dict[str, list[Entry]] = defaultdict(list)
    for entry in draft.puzzle.entries:
        if entry.finished:
            places[entry.word].append(entry)
    for word, entries in places.items():
        if len(entries) > 1:
            yield about("repeated", f"{word} is repeated", entries)
        if word in draft.banned:
            yield about("banned", f"{word} is banned", entries)


def _shape(draft: Draft) -> Iterator[Finding]:
    puzzle = draft.puzzle
    if short := [entry for entry in puzzle.entries if len(entry.letters) < 3]:
        yield about("short", "Shorter than three letters", short)
    across = {cell for entry in puzzle.across for cell in entry.cells}
    checked = across.intersection(cell for entry in puzzle.down for cell in entry.cells)
    unchecked = [cell for cell in _open_cells(puzzle) if cell not in checked]
    if unchecked and not puzzle.outside:  # in a freeform puzzle most squares are, by design
        squares = counted(len(unchecked), "square")
        yield Finding("unchecked", f"Unchecked, as no word crosses: {squares}", unchecked)
    if len(parts := pieces(puzzle)) > 1:
        cut_off = sorted(cell for part in parts[1:] for cell in part)
        yield Finding("disconnected", f"The grid is in {len(parts)} disconnected parts", cut_off)
    if lone := [cell for cell in _open_cells(puzzle) if not puzzle.is_open(*draft.twin(cell))]:
        squares = counted(len(lone), "square")
        yield Finding("asymmetric", f"The symmetry is broken at {squares}", lone)


def _gaps(draft: Draft) -> Iterator[Finding]:
    if draft.doubted:
        yield about("doubted", "Clues to review, as the answer has changed", draft.doubted)
    if draft.puzzle.unfinished:
        yield about("unfilled", "Not filled", draft.puzzle.unfinished)
    if missing := [entry for entry in draft.puzzle.entries if not entry.clue]:
        yield about("unclued", "Missing clues", missing)


def about(kind: str, message: str, entries: Sequence[Entry]) -> Finding:
    cells = list(dict.fromkeys(cell for entry in entries for cell in entry.cells))
    return Finding(kind, f"{message}: {named(entries)}", cells)


def named(entries: Sequence[Entry]) -> str:
    return listed([f"{entry.number} {entry.direction}" for entry in entries], NAMED)


def _open_cells(puzzle: Puzzle) -> list[Cell]:
    return [cell for cell in cells_of(puzzle.grid) if puzzle.is_open(*cell)]
