"""`unique`, `forced` and `make_puzzle` against brute force, on every complete backend."""

import inspect
import os
import subprocess
import sys
from contextlib import suppress
from itertools import accumulate, combinations, islice, permutations
from unittest.mock import ANY, patch

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.native import backend as native
from cspkit.solving.deducing.grades import Grade
from cspkit.solving.deducing.walkthrough import Walkthrough
from tests import harness, random_models
from tests.meanings import NUMBERS, Undefined

SEARCHES = [
    *({"backend": backend} for backend in ("auto", *harness.COMPLETE)),
    {"backend": "native", "learning": "check"},
    {"backend": "native", "learning": False},
    {"backend": "native", "inference": "fc"},
]


def value_of(term, values):
    with suppress(ZeroDivisionError, Undefined):
        return term.value(values)
    return Undefined


def project(solutions, places):
    return {tuple(values[place] for place in places) for values in solutions}


def as_tuple(case, solution):
    return tuple(solution[case.variables])


def check_questions(case, solver):
    """One solver answers all, so a question that leaves a trace spoils the next."""
    rng = case.rng
    conditions = [case.condition(rng.choice(["<", "!=", "sum", "//"]), 1) for _ in range(3)]
    for _ in range(5):
        places = rng.sample(range(len(case.variables)), rng.randint(0, len(case.variables)))
        on = {place: case.variables[place] for place in places}
        given, left = harness.givens(case, rng)
        if rng.random() < 0.6:
            chosen = rng.sample(conditions, rng.randint(1, 2))
            given = {"assume": [each.written for each in chosen]}
            left = {values for values in case.solutions if all(c.value(values) for c in chosen)}
        verdict, count = solver.unique(on, **given), min(len(project(left, places)), 2)
        found = {as_tuple(case, each) for each in verdict.solutions}
        assert verdict.status == ["none", "unique", "several"][count]
        assert bool(verdict) == (count == 1)
        assert found <= left and len(project(found, places)) == count
        forced = solver.forced(on, **given)
        assert bool(forced) == bool(left)
        for place, values in forced[on].items():
            used = {each[place] for each in left}
            assert values == sorted(used, key=on[place].values.index)
        assert solver.count(**given) == len(left)


def check_puzzles(case, keywords):
    rng = case.rng
    clues = [case.term(rng.choice(list(NUMBERS)), 1) for _ in range(3)]
    clues += [term for _, term in case.made[:3]]
    clues += [case.variable(place) for place in range(len(case.variables)) if rng.random() < 0.8]
    places = [place for place in range(len(case.variables)) if rng.random() < 0.7]
    on = [case.variables[place] for place in places]

    def answers(shown):
        fitting = case.solutions
        for key, value in shown.items():
            fitting = [values for values in fitting if value_of(clues[key], values) == value]
        return project(fitting, places)

    written, made = [each.written for each in clues], []
    with suppress(csp.NoPuzzle):
        made += csp.make_puzzles(case.model, written, on, number=3, attempts=4, seed=1, **keywords)
    for puzzle in made:
        solution = as_tuple(case, puzzle.solution)
        assert solution in case.solutions and puzzle.minimal
        assert answers(puzzle.shown) == project([solution], places)
        for spared in puzzle.shown:
            assert len(answers({k: v for k, v in puzzle.shown.items() if k != spared})) > 1
        assert len(puzzle.clues) == len(puzzle.shown) and all(puzzle.solution[puzzle.clues])
        assert csp.unique(case.model, on, assume=puzzle.clues)
    assert len({tuple(puzzle.shown.items()) for puzzle in made}) == len(made)
    return sum(len(puzzle.clues) for puzzle in made)


def check_case(seed, keywords):
    """Returns how many clues were checked."""
    wide = keywords["backend"] == "native" and seed % 3 == 2
    case = random_models.mixed(seed, wide=wide) if seed % 2 else random_models.themed(seed, 300)
    case.room = 0
    case.slice(1)  # from here on, no term declares a variable
    try:
        with patch.dict(harness.TABULATED, dict.fromkeys(harness.TABULATED, 0) if seed % 5 else {}):
            check_questions(case, csp.Solver(case.model, **keywords))
            return check_puzzles(case, keywords)
    except csp.Unsupported as refusal:
        assert keywords["backend"] == "dlx" or "overflow" in str(refusal)
        return 0
    except Exception as fault:
        fault.add_note(f"with {keywords} on {case}")
        raise


@pytest.mark.parametrize("keywords", SEARCHES, ids=lambda each: " ".join(map(str, each.values())))
def test_random_models_against_brute_force(keywords):
    seeds = range(16) if keywords == {"backend": "native"} else (2, 3, 6, 8)
    assert sum(check_case(seed, keywords) for seed in seeds) or keywords["backend"] == "dlx"


def latin(size):
    model = csp.Model()
    cell = model.array("cell", (size, size), range(size))
    model.add(map(csp.AllDifferent, [*cell, *cell.T]))
    return model, cell


def slitherlink(size):
    model = csp.Model()
    across = model.array("across", (size + 1, size), [0, 1])
    down = model.array("down", (size, size + 1), [0, 1])
    lines = {((r, c), (r, c + 1)): across[r, c] for r, c in np.ndindex(across.shape)}
    lines |= {((r, c), (r + 1, c)): down[r, c] for r, c in np.ndindex(down.shape)}
    model.add(csp.Loop(lines))
    return model, across[:-1] + across[1:] + down[:, :-1] + down[:, 1:], lines


def assert_minimal(model, on, puzzle, groups=None):
    """By counting, with a search that does not learn."""
    solver = csp.Solver(model, backend="native", learning=False)
    clues = dict(zip(puzzle.shown, puzzle.clues, strict=True))
    assert solver.count(on, assume=puzzle.clues) == 1
    for group in [[key] for key in clues] if groups is None else groups:
        fewer = [clue for key, clue in clues.items() if key not in group]
        assert len(list(islice(solver.solutions(on, assume=fewer), 2))) == 2


def test_loops_are_unique_and_minimal_with_every_explanation_checked():
    model, sides, lines = slitherlink(4)
    checking = {"backend": "native", "learning": "check"}
    for puzzle in csp.make_puzzles(model, sides, lines, number=3, seed=0, **checking):
        assert_minimal(model, lines, puzzle)
        assert puzzle.shown == {key: puzzle.solution[sides[key]] for key in puzzle.shown}


def test_a_long_run_against_a_table_of_every_solution():
    """What is learnt beside one puzzle's solution must not reach the next puzzle."""
    model, cell = latin(5)
    model.add(cell[0] == np.arange(5))
    rises = cell[:-1] < cell[1:]
    squares = np.array(
        [each[cell] for each in csp.solutions(model, learning=False, backend="native")]
    )
    assert len(squares) == 1344  # 161,280 Latin squares, over the 120 orders of the first row
    table = squares[:, :-1] < squares[:, 1:]
    for puzzle in csp.make_puzzles(model, rises, cell, number=100, seed=0):
        wrong = np.array([table[:, r, c] != value for (r, c), value in puzzle.shown.items()])
        assert squares[~wrong.any(axis=0)].tolist() == [puzzle.solution[cell].tolist()]
        assert wrong[:, wrong.sum(axis=0) == 1].any(axis=1).all()  # each alone rules one out


def test_an_exact_cover_makes_puzzles_on_dlx():
    model, cell = latin(4)
    assert_minimal(model, cell, csp.make_puzzle(model, cell, backend="dlx", seed=1))


def test_solutions_are_varied():
    """Uniform draws would give 112 different squares of the 576."""
    model, cell = latin(4)
    assert len({each.solution for each in csp.make_puzzles(model, cell, number=125, seed=0)}) > 95
    sums = csp.Model()
    bit = sums.array("bit", (6, 6), [0, 1])
    sums.add(line.sum() == 3 for line in [*bit, *bit.T])
    assert len({each.solution for each in csp.make_puzzles(sums, bit, number=20, seed=0)}) == 20
    model, sides, lines = slitherlink(7)
    puzzles = csp.make_puzzles(model, sides, lines, number=40, seed=0, fewest=49)
    lengths = [sum(each.solution[lines].values()) for each in puzzles]
    assert min(lengths) >= 20 and len(set(lengths)) >= 6


def test_a_seed_repeats_whatever_the_number_and_the_progress():
    model, sides, lines = slitherlink(5)
    first = csp.make_puzzle(model, sides, lines)
    made = csp.make_puzzles(model, sides, lines, seed=first.seed, progress=lambda stats: None)
    three = [each.shown for each in islice(made, 3)]
    two = csp.make_puzzles(model, sides, lines, seed=first.seed, number=2)
    assert [each.shown for each in two] == three[:2] and three[0] == first.shown != three[1]
    again = csp.make_puzzle(*slitherlink(5), seed=first.seed)
    assert again == first and len({first, again, next(made)}) == 2


def test_the_interpreted_engine_makes_the_same_puzzles():
    program = f"""import cspkit as csp, numpy as np\n{inspect.getsource(slitherlink)}
print(list(csp.make_puzzles(*slitherlink(4), number=2, seed=5, patience=2)))"""
    environment = os.environ | {"CSPKIT_INTERPRETED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed == f"{list(csp.make_puzzles(*slitherlink(4), number=2, seed=5, patience=2))}\n"


@pytest.mark.parametrize(
    ("symmetry", "image"),
    [
        ("rotate180", lambda r, c: (4 - r, 4 - c)),
        ("rotate90", lambda r, c: (4 - c, r)),
        ("mirror", lambda r, c: (r, 4 - c)),
        ("flip", lambda r, c: (4 - r, c)),
        ("diagonal", lambda r, c: (c, r)),
        (lambda key: (key[0], (key[1] + 1) % 5), lambda r, c: (r, (c + 1) % 5)),
        ([[(r, c) for r in range(5)] for c in range(5)], lambda r, c: ((r + 1) % 5, c)),
    ],
)
def test_symmetric_clues_are_minimal_by_orbit(symmetry, image):
    model, cell = latin(5)
    puzzle = csp.make_puzzle(model, cell, symmetry=symmetry, seed=2)
    assert {image(*key) for key in puzzle.shown} == set(puzzle.shown)
    orbits = [list(accumulate(range(4), lambda at, _: image(*at), initial=k)) for k in puzzle.shown]
    assert_minimal(model, cell, puzzle, orbits)


def test_clues_that_are_kept_blank_or_hidden_first():
    model, cell = latin(5)
    kept = {(4, 4), *((0, column) for column in range(5))}
    puzzle = csp.make_puzzle(model, cell, keep=[cell[0], (4, 4)], seed=0)
    assert kept <= set(puzzle.shown)
    assert_minimal(model, cell, puzzle, [[key] for key in puzzle.shown.keys() - kept])
    assert 0 not in csp.make_puzzle(model, cell, blank=0, seed=0).shown.values()
    assert (2, 3) in csp.make_puzzle(model, cell, keep=(2, 3), hide_first=(2, 3), seed=0).shown
    for kind in list, tuple, set, frozenset, np.array:
        with pytest.raises(csp.NoPuzzle):  # as the two values could change places
            csp.make_puzzle(model, cell, blank=kind([0, 1]), attempts=2)
    pairs = csp.Model()
    item = pairs.array("item", 3, [0, 1, (0, 1)])
    pairs.add(csp.AllDifferent(item))
    assert {*csp.make_puzzle(pairs, item, keep=item, blank=(0, 1)).shown.values()} == {0, 1}
    twice = {"plain": cell, "doubled": 2 * cell}
    for early, late in permutations(twice):
        puzzle = csp.make_puzzle(model, twice, hide_first=twice[early], seed=0)
        assert {kind for kind, _, _ in puzzle.shown} == {late}


def test_the_player_knows_what_is_assumed_but_not_what_is_demanded():
    model, cell = latin(4)
    rising = csp.Ordered(cell[0])
    for demand in {cell[0]: range(4)}, [rising]:
        puzzle = csp.make_puzzle(model, cell, such_that=demand, seed=0)
        assert puzzle.solution[rising]
        assert_minimal(model, cell, puzzle)
    for whole in puzzle.solution, csp.solve(model):
        assert csp.make_puzzle(model, cell, such_that=whole, seed=1).solution == whole
    with pytest.raises(csp.ModelError, match="holds no solution"):
        csp.make_puzzle(model, cell, such_that=csp.solve(model, assume=[cell.sum() == 1]))
    puzzle = csp.make_puzzle(model, cell, assume=[rising], seed=0)
    model.add(rising)
    assert_minimal(model, cell, puzzle)


def test_symbols_as_clues_while_the_model_grows():
    model = csp.Model()
    pet = model.array("pet", 3, ["cat", "dog", None])
    model.add(csp.AllDifferent(pet))
    clues = {"chosen": csp.element(pet, model.var("who", range(4))), "cat": pet[0] == "cat"}
    puzzles = csp.make_puzzles(model, clues | {"last": pet[2]}, pet, number=4, seed=0)
    model.var("later", range(2))
    for puzzle in puzzles:
        assert_minimal(model, pet, puzzle)
    assert csp.make_puzzle(model, pet, pet, keep=pet).shown == dict.fromkeys(range(3), ANY)
    assert len(csp.make_puzzle(model, pet, pet, keep=pet, blank=None).shown) == 2


def test_a_puzzle_that_may_have_clues_to_spare_says_so():
    model, cell = latin(8)
    for limit in {"fewest": 40}, {"patience": 0}:
        puzzle = csp.make_puzzle(model, cell, seed=0, **limit)
        assert not puzzle.minimal and csp.unique(model, assume=puzzle.clues)
        assert len(puzzle.clues) == limit.get("fewest", len(puzzle.clues))


def test_aiming_for_a_grade():
    model, sides, lines = slitherlink(4)
    for level in "easy", "medium":
        puzzle = csp.make_puzzle(model, sides, lines, grade=level, seed=0)
        assert puzzle.grade == csp.hints(model, lines, assume=puzzle.clues).grade
        assert puzzle.grade.level == level and csp.unique(model, lines, assume=puzzle.clues)
    assert "grade" not in vars(csp.make_puzzle(model, sides, lines, seed=0))


def test_an_easy_puzzle_gets_back_only_the_clues_that_it_needs():
    """One clue alone makes it easy, and most of those that went after that one do not help."""
    model, cell = latin(5)

    def graded(puzzle, ceiling, check):
        return Grade(0 if key in puzzle.shown else 9, 0, 0)

    plain = csp.make_puzzle(model, cell, seed=0)
    for key in [at for at in np.ndindex(5, 5) if at not in plain.shown][:4]:
        with patch.object(csp.Puzzle, "_graded", graded):
            easy = csp.make_puzzle(model, cell, seed=0, grade="easy")
        assert easy.shown.keys() == {*plain.shown, key} and not easy.minimal


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda cell: {"clues": cell[0, 0]}, "in 3, all the clues together left a second solution"),
        (lambda cell: {"such_that": {cell[0]: [1, 1, 1]}}, "no solution that meets such_that"),
        (lambda cell: {"assume": [cell.sum() == 1]}, "no solution that meets assume"),
        (lambda cell: {"grade": "fiendish"}, "in 3, the grade came out easy"),
        (lambda cell: {"keep": cell, "number": 13}, "in 3, the puzzle had been made already"),
    ],
)
def test_no_puzzle_says_why(ask, message):
    model, cell = latin(3)
    with pytest.raises(csp.NoPuzzle, match=message):
        list(csp.make_puzzles(model, **{"clues": cell, "attempts": 3, "seed": 0} | ask(cell)))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"symmetry": "spiral"}, "symmetry must be one of"),
        ({"clues": ["cell[0,0]"], "symmetry": "flip"}, "keyed by row and column"),
        ({"symmetry": lambda key: (key[0], 5 - key[1])}, r"takes \(0, 0\) to \(0, 5\)"),
        ({"symmetry": list}, r"takes \(0, 0\) to \[0, 0\]"),
        ({"keep": [(7, 7)]}, r"\(7, 7\) is neither"),
        ({"grade": "brutal"}, "grade must be one of"),
        ({"attempts": 0}, "attempts must be a whole number"),
        ({"number": 1.5}, "number must be a whole number"),
        ({"symetry": "flip"}, "unknown keyword 'symetry'.* symmetry"),
        ({"clues": 17}, "clues are variables or expressions"),
        ({"clues": latin(2)[1]}, "another model"),
    ],
)
def test_a_bad_order_is_refused_at_once(keywords, message):
    with pytest.raises(csp.ModelError, match=message):
        csp.make_puzzles(latin(3)[0], **{"clues": "cell"} | keywords)


def test_local_search_is_refused():
    model, cell = latin(3)
    for ask in csp.unique, csp.forced, csp.make_puzzle:
        with pytest.raises(csp.Unsupported, match="the local backend"):
            ask(model, cell, backend="local")


@pytest.mark.parametrize("backend", ["native", "textbook"])
def test_a_search_cut_short_is_never_an_answer(backend):
    """The pigeons all stay at home in one solution, and no search will soon refute the rest."""
    model = csp.Model()
    home, pigeon = model.bool("home"), model.array("pigeon", 15, range(14))
    model.add(home | (one != other) for one, other in combinations(pigeon, 2))
    model.add(home.implies(each == 0) for each in pigeon)
    limits = {"backend": backend, "time_limit": 0.1}
    verdict = csp.unique(model, home, **limits)
    assert not verdict and verdict.status == "unknown" and "cut short" in repr(verdict)
    with pytest.raises(csp.LimitReached):
        csp.forced(model, home, **limits)
    with pytest.raises(csp.LimitReached):
        csp.make_puzzle(model, home, home, **limits)
    solver = csp.Solver(model)
    with pytest.raises(csp.LimitReached, match="patience"):
        solver.forced(home, patience=20)
    assert solver.unique(assume={home: 1})[pigeon].tolist() == [0] * 15


def test_a_run_that_is_cut_short_keeps_saying_so_with_the_number_made():
    now = [0.0]
    with patch("cspkit.budget.time.perf_counter", lambda: now[0]):
        puzzles = csp.make_puzzles(*latin(4), seed=0, time_limit=5)
        assert len(list(islice(puzzles, 2))) == 2
        now[0] = 6
        for _ in range(2):
            with pytest.raises(csp.LimitReached) as cut:
                next(puzzles)
            assert cut.value.count == 2


def test_progress_and_the_time_limit_reach_into_the_grading():
    now, grading = [0.0], []
    grade_up_to = Walkthrough.grade_up_to

    def slowly(steps, ceiling):
        grading.append(steps)
        now[0] += 3
        return grade_up_to(steps, ceiling)

    order = {"grade": "fiendish", "seed": 0, "time_limit": 5}
    with (
        patch("cspkit.budget.time.perf_counter", lambda: now[0]),
        patch.object(Walkthrough, "grade_up_to", slowly),
        pytest.raises(csp.LimitReached),
    ):
        seen = []
        csp.make_puzzle(*latin(4), progress=lambda _: seen.append(grading[-1].status), **order)
    assert seen == ["unknown"] and [steps.status for steps in grading] == ["unique", "unknown"]


def test_a_solver_stops_preparing_once_the_assumed_expressions_recur():
    model, sides, lines = slitherlink(4)
    clues, solver = csp.make_puzzle(model, sides, lines, seed=0).clues, csp.Solver(model)
    with patch.object(native, "flatten", wraps=native.flatten) as flatten:
        assert solver.unique(assume=clues) and solver.unique(assume=clues)
        for spared in range(len(clues)):
            fewer = clues[:spared] + clues[spared + 1 :]
            verdict = solver.unique(assume=fewer)
            assert verdict.solution.keys() == ["across", "down"] and verdict.differences
            assert solver.forced(assume=fewer).fixed.keys().isdisjoint(verdict.differences)
        assert not solver.forced(assume=[*clues, clues[0].left == 9])
    assert flatten.call_count == 3
