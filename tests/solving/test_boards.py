"""`make_board`: annealing over boards."""

from itertools import product

import pytest

import cspkit as csp


def build(caps):
    """Four different numbers, each up to its cap."""
    model = csp.Model()
    x = model.array("x", 4, range(4))
    model.add(csp.AllDifferent(x), (each <= cap for each, cap in zip(x, caps, strict=True)))
    return model, x


def solutions(caps):
    return [x for x in product(*(range(cap + 1) for cap in caps)) if len(set(x)) == 4]


def start(random):
    return (3, 3, 3, 3)


def change(tried, random):
    place = random.randrange(4)
    return (*tried.board[:place], random.randrange(4), *tried.board[place + 1 :])


@pytest.mark.parametrize("seed", range(5))
def test_what_it_tells_of_each_board_is_what_brute_force_finds(seed):
    def checked(tried, random):
        used = dict(enumerate(sorted(set(x)) for x in zip(*solutions(tried.board), strict=True)))
        assert tried.undecided == {place: x for place, x in used.items() if len(x) > 1}
        assert tuple(tried.answer) in solutions(tried.board)
        return change(tried, random)

    made = csp.make_board(build, start, checked, seed=seed)
    assert solutions(made.board) == [tuple(made.answer)]
    assert csp.make_board(build, start, change, seed=seed).board == made.board


def test_a_penalty_keeps_it_off_a_board():
    held = []

    def noted(tried, random):
        held.append(tried.board)
        return change(tried, random)

    for seed in range(4):
        csp.make_board(build, start, noted, penalty=lambda caps: 100 * (caps[0] < 3), seed=seed)
    assert {caps[0] for caps in held} == {3} != {caps[1] for caps in held}


def test_it_starts_again_when_it_stalls():
    boards = iter([None, (0, 0, 0, 0), (3, 3, 3, 3), (0, 1, 2, 3)])
    made = csp.make_board(lambda x: build(x)[0], lambda _: next(boards), lambda *_: None, stall=5)
    assert made.board == (0, 1, 2, 3)


@pytest.mark.parametrize(("cap", "lacked"), [(3, "exactly one solution"), (0, "a solution")])
def test_it_says_what_the_boards_lacked(cap, lacked):
    with pytest.raises(csp.NoPuzzle, match=f"none of 9 boards had {lacked}"):
        csp.make_board(build, lambda _: (cap,) * 4, lambda *_: None, steps=9)


def test_time_and_progress():
    seen, for_ever = [], {"steps": 10**9, "time_limit": 0.25}
    with pytest.raises(csp.LimitReached):
        csp.make_board(build, start, lambda *_: None, progress=seen.append, **for_ever)
    with pytest.raises(csp.LimitReached):
        csp.make_board(build, start, change, time_limit=0)
    assert all(stats.details["undecided"] == 4 for stats in seen if stats.details)


def test_a_build_that_gives_no_model_is_refused():
    with pytest.raises(csp.ModelError, match="build must return a model"):
        csp.make_board(lambda board: None, start, change)


def test_a_long_search_that_is_cut_short_says_how_near_it_came():
    boards = iter(range(8))

    def start(*_):
        if next(boards, None) is None:
            raise csp.LimitReached
        return (3,) * 4

    with pytest.raises(csp.LimitReached, match=r"none of 8 boards .* left 4 variables undecided"):
        csp.make_board(build, start, start, stall=5)
