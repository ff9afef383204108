"""What an editor at a newspaper would send a puzzle back for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cspkit.puzzles.crossword.editor import theme
from cspkit.puzzles.crossword.editor.draft import Draft, cells_of
from cspkit.puzzles.crossword.grid.crossword import Cell, Entry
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
    neighbours: dict[Cell, list[Cell]] = defaultdict(list)
    for entry in puzzle.entries:
        for one, other in pairwise(entry.cells):
            neighbours[one].append(other)
            neighbours[other].append(one)
    left, found = set(_open_cells(puzzle)), []
    while left:
        piece = [left.pop()]
        for cell in piece:  # which grows as it is read
            piece += left.intersection(neighbours[cell])
            left.difference_update(neighbours[cell])
        found.append(set(piece))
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
        yield Finding("unchecked", f"Unchecked, as no word crosses: {_count(unchecked)}", unchecked)
    if len(parts := pieces(puzzle)) > 1:
        cut_off = sorted(cell for part in parts[1:] for cell in part)
        yield Finding("disconnected", f"The grid is in {len(parts)} disconnected parts", cut_off)
    if lone := [cell for cell in _open_cells(puzzle) if not puzzle.is_open(*draft.twin(cell))]:
        yield Finding("asymmetric", f"The symmetry is broken at {_count(lone)}", lone)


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
    return listed([f"{entry.number} {entry.direction}" for entry in entries])


def listed(names: Sequence[str], between: str = ", ") -> str:
    more = f" and {len(names) - NAMED} more" if names[NAMED:] else ""
    return between.join(names[:NAMED]) + more


def _open_cells(puzzle: Puzzle) -> list[Cell]:
    return [cell for cell in cells_of(puzzle.grid) if puzzle.is_open(*cell)]


def _count(cells: Sequence[Cell]) -> str:
    return f"{len(cells)} square{'s' * (len(cells) != 1)}"
