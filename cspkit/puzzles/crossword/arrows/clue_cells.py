"""Arrow crosswords: each entry's clue is printed in a cell that touches its first letter.

A `#` cell has room for one clue and a `%` cell for two. Each such room is a seat, and the entries
take different seats.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from cspkit.budget import Budget, Stats
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.model import Model
from cspkit.puzzles.crossword.filling.filler import Filler, names, scoring
from cspkit.puzzles.crossword.filling.grid_reading import GridLike, as_grid
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.filling.salvage import shrink
from cspkit.puzzles.crossword.grid.crossword import BLOCKS, STEP, Cell, Entry, Slot, is_block
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.solving.questions import solve

# How awkward an arrow is, by where its clue lies: steps along the entry, and steps to one side.
STRAIGHT, BENT, DIAGONAL, DOUBLED_BACK = range(4)
ARROWS = {
    (-1, 0): STRAIGHT,
    (0, -1): BENT,
    (0, 1): BENT,
    (-1, -1): DIAGONAL,
    (-1, 1): DIAGONAL,
    (1, -1): DOUBLED_BACK,
    (1, 1): DOUBLED_BACK,
}

COMMON_SCORES = (50, 40)  # of everyday words, and of those that most readers know
SECONDS_A_TRY = 3.0

Seat = tuple[int, int, int]  # a clue cell's row and column, and 0 or 1


def arrow(board: GridLike, words: Iterable[Any] | None = None, **keywords: Any) -> Fill:
    """Fill a board and give each entry a clue cell. The keywords are those of `fill`."""
    seated = with_clue_cells(as_grid(board))
    if isinstance(seated, Fill):
        return seated
    choice = keywords.keys() & {"min_score", "clued", "theme", "backend"}
    filler = Filler(words, **{name: keywords.pop(name) for name in choice})

    for name in keywords.keys() & {"region", "banned", "unlike"}:  # each try reads them
        if isinstance(keywords[name], Iterator):
            keywords[name] = list(keywords[name])

    return common_words_first(partial(Filler.fill, grid=seated), filler, **keywords)


def common_words_first(
    make: Callable[..., Fill],
    filler: Filler,
    time_limit: float | None = None,
    **keywords: Any,
) -> Fill:
    """`make` a fill, letting in rarer words only when a brief try without them fails.

    A fill prefers good scores but never goes back for them, and one rare word spoils a puzzle
    whose clues have to be this short.
    """
    budget, tried = Budget(time_limit), {0, len(filler.words)}
    brief = SECONDS_A_TRY if time_limit is None else min(SECONDS_A_TRY, time_limit / 4)
    for least in COMMON_SCORES:
        common = scoring(filler, least)
        if len(common.words) not in tried:
            tried.add(len(common.words))
            if made := make(common, time_limit=brief, **keywords):
                return made
    return make(filler, time_limit=budget.time_left(), **keywords)


def with_clue_cells(board: Puzzle) -> Puzzle | Fill:
    """The board with the plainest arrows that will do, or else the proof that none will."""
    if board.clue_cells:
        return board
    for worst in (BENT, DIAGONAL, DOUBLED_BACK):
        if (cells := _seat(board, board.entries, worst)) is not None:
            return replace(board, clue_cells=cells)
    culprits = [entry for entry in board.entries if not _seats(board, entry, DOUBLED_BACK)]
    reason = f"no clue cell touches the first letter of {names(culprits)}"
    if not culprits:
        culprits = shrink(board.entries, lambda some: _seat(board, some, DOUBLED_BACK) is None)
        reason = f"the clue cells beside {names(culprits)} have too little room; % holds two clues"
    return Fill(board, "unsat", Stats("native"), culprits=tuple(culprits), reason=reason)


def _seat(board: Puzzle, entries: Sequence[Entry], worst: int) -> dict[Slot, Cell] | None:
    options = {entry.slot: _seats(board, entry, worst) for entry in entries}
    if not all(options.values()):
        return None
    seats = sorted({seat for each in options.values() for seat in each})
    number = {seat: at for at, seat in enumerate(seats)}
    model, chosen = Model(), {}
    for slot, each in options.items():
        chosen[slot] = model.var(str(slot), [number[seat] for seat in each])
        # Of equal arrows, one from a cell's first seat, so that few cells are left blank.
        model.prefer(chosen[slot], [-2 * kind - seat[2] for seat, kind in each.items()])
    model.add(AllDifferent(chosen.values(), strength="matching"))
    result = solve(model, backend="native")
    return {slot: seats[result[x]][:2] for slot, x in chosen.items()} if result else None


def _seats(board: Puzzle, entry: Entry, worst: int) -> dict[Seat, int]:
    """The seats that the entry could take, with the kind of arrow for each."""
    down, across = STEP[entry.direction]
    seats = {}
    for (along, aside), kind in ARROWS.items():
        row = entry.row + along * down + aside * across
        col = entry.col + along * across + aside * down
        if kind <= worst and is_block(board, row, col):
            for seat in range(1 + BLOCKS.index(board.grid[row][col])):
                seats[row, col, seat] = kind
    return seats
