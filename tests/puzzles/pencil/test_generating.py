"""New puzzles: of every shipped genre, and of genres that give nothing but their rules."""

import json
import os
import subprocess
import sys
from itertools import product

import pytest

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Puzzle
from cspkit.puzzles.pencil.setting.fitting import with_clues

GENRES = pencil.all_genres()


def answers(puzzle):
    """Up to two, by CP-SAT, on the puzzle as it is typed."""
    model = pencil.read("\n".join(puzzle.rows), puzzle.genre).model()
    return [x[model.answer] for x in csp.unique(model, on=model.answer, backend="cpsat").solutions]


def size_for(name):
    return (5, 5) if GENRES[name].square or name == "star_battle" else (5, 6)


@pytest.mark.parametrize("name", GENRES)
def test_every_genre_is_unique_and_differs_from_the_last(name):
    one, other = pencil.generate_many(name, size_for(name), 2, seed=1)
    assert (one.grid.rows, one.grid.columns) == size_for(name)
    assert one != other
    assert len(answers(one)) == 1
    assert one.url is None or pencil.read(one.url).rows == one.rows


@pytest.mark.parametrize("name", GENRES)
def test_the_smallest_and_the_narrowest_boards(name):
    side = GENRES[name].setter.sides[0]
    size = side if size_for(name) == (5, 5) else (side, 7)
    assert len(answers(pencil.generate(name, size, seed=3))) == 1


def test_two_genres_do_not_share_an_answer():
    one, other = (pencil.generate(x, 5, seed=1).solve() for x in ("futoshiki", "skyscrapers"))
    assert one.solutions[0].values != other.solutions[0].values


def test_a_seed_gives_the_same_in_another_process_and_under_a_time_limit():
    program = (
        "import json, sys; from cspkit.puzzles import pencil;"
        "print(json.dumps([pencil.generate(x, 5, seed=2).rows for x in pencil.all_genres()]))"
    )
    env = os.environ | {"PYTHONHASHSEED": "12345"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, env=env, check=True)
    here = [pencil.generate(name, "5x5", seed=2, time_limit=600).rows for name in GENRES]
    assert json.loads(done.stdout) == here


@pencil.genre(clues=pencil.Numbers(0, 8), answer=pencil.Shading())
def mines(model, grid, mine):
    for cell in grid.clues:
        model.rule("a number is safe", mine[cell] == 0, at=cell)
    model.clue_rule("a number counts mines", lambda cell: mine.sum(grid.touching(cell)))


@pencil.genre(clues=pencil.Numbers(0, 8), answer=pencil.Shading())
def placeless(model, grid, mine):
    """Minesweeper again, whose rules do not say which clue they come from."""
    for cell, number in grid.clues.items():
        model.add(mine[cell] == 0, mine.sum(grid.touching(cell)) == number)


@pencil.genre(clues=pencil.Numbers(2, unknown=True), answer=pencil.Shading())
def nurimisaki(model, grid, shaded):
    """A cell with no clue says something too."""
    clear = ~shaded
    model.rule("connected", csp.Connected(clear))
    model.rule("no block", [(clear.any(x), shaded.any(x)) for x in grid.blocks])
    for cell in grid.cells:
        cape = clear[cell] & (clear.sum(grid.neighbours(cell)) == 1)
        model.rule("the capes are circled", cape if cell in grid.clues else ~cape, at=cell)
    model.clue_rule("seen", lambda x: 1 + sum(clear.leading(grid.ray(x, way)) for way in "nsew"))


@pencil.genre(rooms=True, answer=pencil.Shading())
def norinori(model, grid, shaded):
    model.rule("two to a room", [shaded.sum(room) == 2 for room in grid.rooms])
    for cell in grid.cells:
        model.rule("dominoes", ~shaded[cell] | (shaded.sum(grid.neighbours(cell)) == 1), at=cell)


@pencil.genre(
    clues=pencil.Numbers(1),
    rooms=True,
    answer=pencil.Digits(lambda grid: max(map(len, grid.rooms))),
)
def suguru(model, grid, number):
    for cells in (*grid.rooms, *grid.blocks):
        model.rule("no repeats", csp.AllDifferent(number.at(cells)))
    model.rule("up to its size", [number[x] <= len(room) for room in grid.rooms for x in room])
    model.clue_rule("a given number stays", lambda cell: number[cell])


@pencil.genre(outside="top left", answer=pencil.Shading())
def kakurasu(model, grid, shaded):
    def weight(place):
        return sum(n * x for n, x in enumerate(shaded.at(grid.line_from(place)), 1))

    model.clue_rule("a number adds up its line", weight, "outside")


@pencil.genre(clues=pencil.Numbers(1, 5), answer=pencil.Walls())
def regions(model, grid, wall):
    size = model.helpers("size", grid.cells, range(1, 6))
    model.rule("regions", csp.Regions(~wall, size))
    model.rule("equal ones are apart", [wall[u, v] == (size[u] != size[v]) for u, v in grid.pairs])
    model.clue_rule("a number is its region's size", lambda cell: size[cell])


@pytest.mark.parametrize(
    "genre", [mines, placeless, nurimisaki, norinori, suguru, kakurasu, regions], ids=repr
)
def test_a_genre_needs_nothing_but_its_rules(genre):
    puzzle = pencil.generate(genre, 5, seed=1)
    assert len(answers(puzzle)) == 1
    assert len(puzzle.grid.clues) <= 15


def test_rooms_are_cut_until_their_counts_suffice():
    @pencil.genre(
        clues=pencil.Numbers(0), rooms=True, one_clue_a_room=True, answer=pencil.Shading()
    )
    def aqre(model, grid, shaded):
        boards.append(grid)
        model.rule("connected", csp.Connected(shaded))
        fours = (line[n : n + 4] for line in grid.lines for n in range(len(line) - 3))
        model.rule("no four alike", [shaded.sum(four).isin([1, 2, 3]) for four in fours])
        model.clue_rule("counts", lambda cell: shaded.sum(grid.rooms[grid.room_of[cell]]))

    boards = []
    puzzle = pencil.generate(aqre, 7, seed=1)
    assert len(answers(puzzle)) == 1 and len(boards[0].rooms) < len(puzzle.grid.rooms)
    assert all(len(x.pieces(room)) == 1 for x in boards for room in x.rooms)


@pytest.mark.parametrize(("genre", "seed"), [*product([mines, placeless], range(3))])
def test_by_brute_force_it_is_unique_and_no_clue_is_spare(genre, seed):
    def count(clues):
        shadings = (dict(zip(grid.cells, x, strict=True)) for x in product((0, 1), repeat=9))
        return sum(
            all(not mine[x] and sum(map(mine.get, grid.touching(x))) == clues[x] for x in clues)
            for mine in shadings
        )

    grid = pencil.generate(genre, 3, seed=seed).grid
    assert count(grid.clues) == 1
    assert all(count(with_clues(grid, {cell: None}).clues) > 1 for cell in grid.clues)


@pytest.mark.parametrize(
    ("name", "symmetry", "image"),
    [
        ("slitherlink", "rotate180", lambda r, c: (5 - r, 5 - c)),
        ("akari", "rotate90", lambda r, c: (c, 5 - r)),
        ("yin_yang", "mirror", lambda r, c: (r, 5 - c)),
        ("fillomino", "diagonal", lambda r, c: (c, r)),
    ],
)
def test_symmetry(name, symmetry, image):
    puzzle = pencil.generate(name, 6, seed=1, symmetry=symmetry)
    assert {image(*cell) for cell in puzzle.grid.clues} == set(puzzle.grid.clues)
    assert puzzle.solve().unique


@pytest.mark.parametrize("grade", ["easy", "medium"])
def test_a_grade_is_met(grade):
    assert pencil.generate("futoshiki", 5, seed=1, grade=grade).grade().level == grade


@pytest.mark.parametrize(
    ("name", "size", "wishes", "message"),
    [
        ("masyu", "0x5", {}, "masyu is generated with 4 to .* cells a side, not 0×5"),
        ("masyu", (5, 10**9), {}, "not 5×1000000000"),
        ("masyu", "5x5x5", {}, "a size is rows and then columns"),
        ("masyu", 5.5, {}, "a size is rows and then columns"),
        ("kenken", "5X6", {}, "kenken is square, and this is 5×6"),
        ("star_battle", " 5 × 6 ", {}, "star_battle is square, and this is 5×6"),
        ("masyu", 5, {"grade": "tough"}, "grade must be one of easy"),
        ("masyu", 5, {"symmetry": "round"}, "symmetry must be one of"),
        ("cave", "5x6", {"symmetry": "rotate90"}, "needs a square, not 5×6"),
        ("lits", 5, {"symmetry": "mirror"}, "cannot be placed symmetrically"),
    ],
)
def test_what_cannot_be_made_is_refused(name, size, wishes, message):
    with pytest.raises(csp.InputError, match=message):
        pencil.generate(name, size, **wishes)


@pytest.mark.parametrize("name", GENRES)
def test_no_time_is_no_puzzle(name):
    with pytest.raises(csp.LimitReached):
        pencil.generate(name, 8, time_limit=0)


def test_progress_can_stop_it_and_counts_the_puzzles():
    made = []

    def progress(stats):
        assert stats.solutions == len(made)
        if made:
            raise csp.LimitReached

    with pytest.raises(csp.LimitReached) as cut:
        for puzzle in pencil.generate_many("tents", 6, seed=1, progress=progress):
            made += [puzzle]
    assert cut.value.count == len(made) > 0


def test_a_puzzle_is_proved_as_it_is_printed_whatever_its_setter_says():
    class Careless(pencil.Setter):
        def hidden(self, draft):
            return dict.fromkeys(draft.grid.clues, 0)

    genre = pencil.genre(clues=mines.clues, answer=mines.answer, setter=Careless)(mines.rules)
    assert len(answers(pencil.generate(genre, 3, seed=1))) == 1
    assert not Puzzle(genre, Grid(3, 3)).solve().unique


def test_a_size_that_has_no_answer_is_refused_at_once():
    @pencil.genre(clues=pencil.Numbers(0, 3), answer=pencil.Walls())
    def dominoes(model, grid, wall):
        model.rule("a region has two cells", csp.Regions(~wall, 2))
        model.clue_rule("a number counts walls", lambda x: wall.sum(grid.exits(x)))

    with pytest.raises(csp.NoPuzzle, match="no answer keeps the rules of dominoes on a 3×3 grid"):
        pencil.generate(dominoes, 3, seed=0, symmetry=None)


def test_a_genre_whose_clues_force_nothing_is_given_up(monkeypatch):
    @pencil.genre(clues=pencil.Numbers(0, 4), answer=pencil.Shading())
    def changes(model, grid, shaded):
        def unlike(cell):
            return sum(shaded[cell] != shaded[x] for x in grid.neighbours(cell))

        model.clue_rule("a number counts unlike neighbours", unlike)

    monkeypatch.setattr("cspkit.puzzles.pencil.setting.generating.HOPELESS", 10)
    with pytest.raises(csp.NoPuzzle, match="on 10 boards of changes, all the clues together"):
        pencil.generate(changes, 3, seed=0)


def test_an_answer_in_one_corner_is_taken_only_if_the_rules_want_it():
    def rules(model, grid, mine, inside):
        mines.rules(model, grid, mine)
        model.add(mine.sum(grid.cells) == 4, [mine[x] == 0 for x in grid.cells if max(x) >= inside])

    def rows_reached(inside, seed):
        declare = pencil.genre(clues=pencil.Numbers(0, 8), answer=pencil.Shading())
        genre = declare(lambda model, grid, mine: rules(model, grid, mine, inside))
        model = genre.model(pencil.generate(genre, 4, seed=seed).grid)
        return len({row for (row, _), mine in csp.solve(model)[model.answer][0].items() if mine})

    assert min(rows_reached(4, seed) for seed in range(12)) == 3
    assert rows_reached(2, 0) == 2
