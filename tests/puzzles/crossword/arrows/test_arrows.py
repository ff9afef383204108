import random
from collections import Counter
from itertools import product

import pytest

from cspkit import InputError
from cspkit.puzzles.crossword import Puzzle, arrow, arrow_board, read_grid
from cspkit.puzzles.crossword.arrows.clue_cells import with_clue_cells

ROOM = {"#": 1, "%": 2}


def can_be_seated(board, entries):
    def beside(entry):
        around = product(range(entry.row - 1, entry.row + 2), range(entry.col - 1, entry.col + 2))
        inside = (cell for cell in around if min(cell) >= 0 and cell[0] < 3 and cell[1] < 4)
        return [(row, col) for row, col in inside if board.grid[row][col] in ROOM]

    return any(
        all(count <= ROOM[board.grid[row][col]] for (row, col), count in Counter(cells).items())
        for cells in product(*map(beside, entries))
    )


@pytest.mark.parametrize("seed", range(60))
def test_clue_cells_agree_with_brute_force(seed):
    source = random.Random(seed)
    board = Puzzle([source.choices(["", "#", "%"], [5, 1, 2], k=4) for _ in range(3)])
    seated = with_clue_cells(board)  # a Puzzle checks its own clue cells' places and room
    assert isinstance(seated, Puzzle) == can_be_seated(board, board.entries)
    if not isinstance(seated, Puzzle):
        assert seated.status == "unsat" and not can_be_seated(board, seated.culprits)


def test_straight_arrows_come_first():
    made = arrow("%%%\n%--\n%--", {"at": "By", "no": "Nay", "an": "One", "to": "Towards"})
    cells = {entry.slot: entry.clue_cell for entry in made.puzzle.entries if entry.clue}
    assert cells == {
        (1, 1, "across"): (1, 0),
        (2, 1, "across"): (2, 0),
        (1, 1, "down"): (0, 1),
        (1, 2, "down"): (0, 2),
    }


def test_the_published_board(data):
    made = arrow(read_grid(data / "crossword/arrow_6x9.txt"))
    assert made and len(made.puzzle.clue_cells) == 17


@pytest.mark.parametrize(("height", "width"), [(4, 4), (5, 12), (6, 9), (13, 10)])
def test_new_boards_are_dense_and_waste_no_cell(height, width):
    for seed in range(5):
        board = arrow_board(height, width, seed=seed)
        letters = {cell for entry in board.entries for cell in entry.cells}
        clues = set(board.clue_cells.values())
        assert letters | clues == set(product(range(height), range(width)))
        assert len(letters) >= 0.68 * height * width
        assert all(
            abs(e.row - e.clue_cell[0]) + abs(e.col - e.clue_cell[1]) == 1 for e in board.entries
        )


def test_new_boards_vary_and_keep_to_the_lengths():
    boards = [arrow_board(9, 9, seed=seed, lengths=range(3, 9)) for seed in range(6)]
    assert len({board.grid for board in boards}) > 3
    assert min(len(entry.cells) for board in boards for entry in board.entries) == 3
    with pytest.raises(InputError, match="from 4 to 25"):
        arrow_board(3, 1000)


@pytest.mark.parametrize("seed", range(5))
def test_rare_words_come_in_only_when_common_ones_will_not_do(seed):
    board, words = "%--\n#-#\n#-#", {"ox": 95, "oka": 10, "at": 50, "ant": 50}
    assert {e.word for e in arrow(board, words, seed=seed).puzzle.entries} == {"AT", "ANT"}
    made = arrow(board, words, seed=seed, banned=iter(["ant"]))
    assert {entry.word for entry in made.puzzle.entries} == {"OX", "OKA"}
