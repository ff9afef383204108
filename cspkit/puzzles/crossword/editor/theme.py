"""The answers that are typed first, before the grid has a pattern of blocks."""

from collections.abc import Iterator
from statistics import mean

from cspkit.puzzles.crossword.editor.clues import SHORTEST
from cspkit.puzzles.crossword.editor.draft import Draft, cells_of
from cspkit.puzzles.crossword.grid.crossword import STEP, Cell
from cspkit.puzzles.crossword.puzzle import Puzzle

Run = tuple[Cell, ...]

OPEN_SQUARE = 6  # the side of the largest grid that people fill with no blocks
MEAN_LENGTH = 9  # of entries; a newspaper's pattern has 5 to 8
LONG = 6  # letters; among blocks, a shorter run is more likely a word half typed than a theme


def lacks_pattern(puzzle: Puzzle) -> bool:
    """Are the entries so long that more blocks must be coming?"""
    lengths = [len(entry.letters) for entry in puzzle.entries]
    uncut = sum(lengths) == 2 * puzzle.height * puzzle.width and not puzzle.bars
    most = OPEN_SQUARE if uncut else MEAN_LENGTH
    return bool(puzzle.unfinished) and not puzzle.outside and mean(lengths) > most


def runs(draft: Draft) -> list[Run]:
    """The runs of three letters or more. Those across a stack of longer ones are left out."""
    typed = {at for at in cells_of(draft.puzzle.grid) if draft.puzzle.is_open(*at) and draft.at(at)}
    longest: dict[Cell, Run] = {}
    for down, across in STEP.values():
        for row, col in typed - {(row + down, col + across) for row, col in typed}:
            run = [(row, col)]
            while (after := (run[-1][0] + down, run[-1][1] + across)) in typed:
                run.append(after)
            whole = tuple(run)
            longest |= {cell: whole for cell in run if len(run) > len(longest.get(cell, ()))}
    return sorted(run for run in set(longest.values()) if len(run) >= SHORTEST)


def mismatches(draft: Draft) -> Iterator[tuple[str, Run]]:
    """Why the symmetry keeps some runs from being entries, and their squares."""
    shortest = SHORTEST if lacks_pattern(draft.puzzle) else LONG
    long = [run for run in runs(draft) if len(run) >= shortest]
    through = {(cell, _is_across(run)): run for run in long for cell in run}
    facing = {
        (one, other)
        for (cell, across), one in through.items()
        if (other := through.get((draft.twin(cell), across))) and one <= other
    }
    for one, other in sorted(facing):
        if set(map(draft.twin, one)) == set(other):
            continue
        first, second = ("".join(map(draft.at, run)) for run in (one, other))
        pair = f"The symmetry pairs {first} with {second}"
        if one == other:
            yield f"The symmetry needs {first} to be centred", one
        elif len(one) == len(other):
            yield f"{pair}, but they do not line up", one + other
        else:
            yield f"{pair}, but their lengths differ: {len(one)} and {len(other)}", one + other


def _is_across(run: Run) -> bool:
    return run[0][0] == run[1][0]
