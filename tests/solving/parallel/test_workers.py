import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

import cspkit as csp
from cspkit.puzzles import crossword, sudoku
from cspkit.puzzles.crossword.filling import workers
from cspkit.solving.parallel.workers import AHEAD, ordered_map, race, stop_if_dismissed

WORDS = ["cat", "ore", "wed", "cow", "are", "ted", "bat", "bow", "tea", "ate"]
GRID = "...\n...\n..."


@pytest.fixture
def threads():
    with ThreadPoolExecutor(2) as pool:
        yield pool


def test_a_map_keeps_its_order_and_reads_little_ahead(threads):
    def square(number):
        time.sleep(0.01 * (number % 3 == 0))
        return number**2

    numbers = count()
    assert list(islice(ordered_map(square, numbers, 1, threads), 20)) == [n**2 for n in range(20)]
    assert next(numbers) <= 20 + 2 * AHEAD


def test_a_fault_in_the_input_comes_after_the_results_before_it(threads):
    results = ordered_map(abs, map(int, ["-1", "-2", "three"]), 1, threads)
    assert [next(results), next(results)] == [1, 2]
    with pytest.raises(ValueError, match="three"):
        next(results)


def test_a_race_stops_its_losers(threads):
    def lane(number):
        while number == 0:
            stop_if_dismissed()
            time.sleep(0.01)
        return number

    assert race(lane, bool, 1, threads) == 1  # and the fixture can join its threads


def test_sudoku_gives_the_same_on_any_number_of_workers(threads):
    made = sudoku.generate(600, seed=1, box=(2, 2))
    assert sudoku.generate(600, seed=1, box=(2, 2), executor=threads) == made
    mixed = [*made[:5], *sudoku.generate(3, seed=1), *made[5:10]]
    alone, shared = sudoku.solve_many(mixed), sudoku.solve_many(mixed, executor=threads)
    assert [each.solutions[0].tolist() for each in shared] == [
        each.solutions[0].tolist() for each in alone
    ]
    assert sudoku.count("." * 16, executor=threads) == 288
    with pytest.raises(csp.ModelError, match="workers"):
        sudoku.generate(workers=0)


def test_the_sudoku_command_shares_its_puzzles(cli, tmp_path):
    (path := tmp_path / "puzzles.txt").write_text("." * 16 + "\n1" + "." * 15 + "\n")
    done = cli("sudoku", "solve", path, "--count", "--json", "--workers", 2)
    assert [json.loads(line)["count"] for line in done.stdout.splitlines()] == [288, 72]


def test_a_series_of_fills_is_the_same_side_by_side(threads):
    def grids(**keywords):
        made = crossword.fills(GRID, crossword.Filler(WORDS), 9, seed=3, **keywords)
        return [(each.status, each.puzzle.grid) for each in made]

    assert grids(executor=threads) == grids()


def test_one_fill_is_raced(threads, monkeypatch):
    def slowly(seed, progress, time_limit):
        while seed == 7:
            progress(None)
            time.sleep(0.01)
        return crossword.fill(GRID, WORDS, seed=seed, time_limit=time_limit)

    monkeypatch.setattr(workers, "ALONE", 0)
    assert workers.FillWorkers(slowly, 30, executor=threads).one(7)
    assert crossword.fill(GRID, WORDS, workers=2)
    assert crossword.fill(GRID, WORDS[:3], workers=2).status == "unsat"
