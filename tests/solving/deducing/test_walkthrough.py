"""`csp.hints`: sound, complete, short, and truthful about how it ended."""

from dataclasses import replace
from itertools import combinations

import pytest

import cspkit as csp
from cspkit.model.model import freeze
from cspkit.solving.deducing import finder
from cspkit.solving.deducing.grades import Grade
from cspkit.solving.deducing.walkthrough import grade
from tests import random_models
from tests.hint_checks import RULES, check_case, check_steps

EASY = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"


def sudoku(cells):
    model = csp.Model()
    grid = model.array("grid", (9, 9), range(1, 10))
    boxes = [grid[r : r + 3, c : c + 3] for r in (0, 3, 6) for c in (0, 3, 6)]
    model.add(map(csp.AllDifferent, [*grid, *grid.T, *boxes]))
    return model, {x: int(d) for x, d in zip(grid.ravel(), cells, strict=True) if d != "."}


def chain():
    model = csp.Model()
    a, b, c = model.array("x", 3, range(1, 4))
    model.add(a < b, name="first")
    model.add(b < c)
    return model, a, b, c


def pigeons(holes):
    """`free` is 1, or else there would be a pigeon too many. One constraint is beside the point."""
    model = csp.Model()
    free, hole = model.bool("free"), model.array("hole", holes + 1, range(holes))
    model.add((a != b) | free for a, b in combinations(hole, 2))
    model.add(model.var("other", range(3)) + free > 0, name="idle")
    return model, free


@pytest.mark.parametrize("rule", RULES)
def test_every_kind_of_constraint(rule):
    check_case(random_models.one_rule(rule, 0))


def test_random_models():
    cases = [
        *map(random_models.mixed, range(12)),
        *(random_models.themed(n, 300) for n in range(8)),
    ]
    assert sum(map(check_case, cases)) > 20


def test_no_link_of_a_chain_rests_on_one_that_was_dropped():
    assert check_case(random_models.themed(1089, 1000))


def test_no_step_has_several_rules_where_one_would_do():
    model = csp.Model()
    cell = model.array("cell", (6, 6), [0, 1])
    for lines in cell, cell.T:
        model.add(line.sum() == 3 for line in lines)
        model.add(~csp.AllEqual(line[at : at + 3]) for line in lines for at in range(4))
    shown = zip(cell.ravel(), "....11.1...1.1.1.............1.1..1.", strict=True)
    known = [x == int(digit) for x, digit in shown if digit != "."]
    steps = list(csp.hints(model, cell, assume=known))
    assert {len(step.constraints) for step in steps} > {1}
    check_steps(model, steps, known)
    alone = [csp.Solver(replace(freeze(model), constraints=(x,))) for x in model.constraints]
    for step in steps:
        if len(step.constraints) > 1:
            assert all(len(each.forced(assume=known).fixed) == len(known) for each in alone)
        known += [x == value for x, value in step.decided.items()]


def test_sentences_name_rules_and_clues():
    model, a, b, c = chain()
    assert [*map(str, csp.hints(model))][:2] == [
        "By x[1] < x[2], x[1] is not 3; x[2] is not 1.",
        'By "first", x[0] is 1; x[1] is 2.',
    ]
    step = next(csp.hints(model, assume=[a + c == 4, b == 2, c != 1, c != 2]))
    assert str(step) == "By the clue x[0] + x[2] == 4, x[0] is 1." and not step.constraints


def test_several_solutions_are_said_to_be():
    model, a, _, _ = chain()
    other = model.bool("other")
    walk = csp.hints(model, [a, other])
    assert [step.decided for step in walk][-1] == {a: 1}
    assert walk.status == "several" and "several solutions" in walk.ending


def test_no_solution_is_said_first():
    model, a, _, _ = chain()
    walk = csp.hints(model, assume={a: 2})
    (step,) = walk
    assert (walk.status, step.removed) == ("none", {}) and "No solution" in str(step)


@pytest.mark.parametrize("entry", [2, 7])
def test_a_wrong_board_is_pointed_out_and_then_put_right(entry):
    model, a, b, c = chain()
    first, *rest = walk = csp.hints(model, board={a: entry, b: 2, c: None})
    assert (first.wrong, first.removed) == ({a: entry}, {})
    assert str(first) == f"The board is already wrong: x[0] is not {entry}."
    assert {x: v for step in rest for x, v in step.decided.items()} == {a: 1, c: 3}
    assert walk.status == "unique"


def test_entries_that_are_wrong_only_together():
    model = csp.Model()
    a, b = model.array("x", 2, range(2))
    model.add(a != b)
    assert [step.decided for step in csp.hints(model, board={a: 0})] == [{b: 1}]
    assert [step.decided for step in csp.hints(model, board={a: 1})] == [{b: 0}]
    assert len(next(csp.hints(model, board={a: 1, b: 1})).wrong) == 1


def test_a_walk_cut_short_never_ends():
    model, clues = sudoku(EASY)
    walk = csp.hints(model, assume=clues, time_limit=0)
    for ask in list, list, lambda walk: walk.grade:
        with pytest.raises(csp.LimitReached):
            ask(walk)
    assert walk.status == "unknown" and walk.ending.startswith("not finished")


def test_cases_drop_an_idle_rule_and_the_last_resort_keeps_it(monkeypatch):
    model, free = pigeons(3)
    (step,) = csp.hints(model, free)
    assert (len(step.constraints), step.decided) == (6, {free: 1}) and step.cases > 1
    monkeypatch.setattr(finder, "HARD_CASES", ())
    (step,) = csp.hints(model, free)
    assert (len(step.constraints), step.decided) == (7, {free: 1})


def test_a_constraint_that_keeps_its_variables_in_attributes():
    class Below(csp.GlobalConstraint):
        def __init__(self, low, high):
            super().__init__(low, high)
            self.low, self.high = low, high

        def holds(self, values):
            return values[0] < values[1]

        def decompose(self):
            return self.low < self.high

    model = csp.Model()
    a, b, c = model.array("x", 3, range(3))
    model.add(Below(b, c), Below(a, b))
    assert check_steps(model, csp.hints(model), []) == {a: [2, 1], b: [0, 2], c: [0, 1]}


def test_wide_variables():
    model = csp.Model()
    a, b = model.array("x", 2, range(0, 600, 3))
    total = model.var("total", range(10**9))
    model.add(total == 1000 * a + b, total % 7 == 0, total >= 594_590, total <= 597_010)
    gone = check_steps(model, csp.hints(model, [a, b]), [])
    used = csp.forced(model, [a, b])
    assert all(sorted([*gone[x], *used[x]]) == list(x.values) for x in (a, b))
    with pytest.raises(csp.ModelError, match="total has more than 10,000 values"):
        csp.hints(model)


def test_grades_rise_with_the_hardest_step_and_the_number_of_steps():
    assert Grade.of([1] * 20) < Grade.of([1] * 200) < Grade.of([1, 2.5]) < Grade.of([2.5] * 9)
    model, clues = sudoku(EASY)
    assert (str(easy := grade(model, assume=clues)), easy.hardest) == ("easy", 1)
    model, free = pigeons(4)
    assert float(grade(model, free)) > float(easy) and grade(model, free).level == "fiendish"
    with pytest.raises(csp.ModelError, match="one of easy"):
        grade(model, ceiling="simple")


def test_only_a_puzzle_with_one_solution_has_a_grade():
    model = csp.Model()
    x, y = model.var("x", range(3)), model.var("y", range(3))
    model.add(x < y)
    one = csp.hints(model, assume={y: 1}).grade
    assert one == "easy" != Grade.of([9]) and one in {Grade.of([1])} and one != Grade.of([1, 1])
    for clues, has in ({}, "several solutions"), ({y: 0}, "no solution"):
        with pytest.raises(csp.NoPuzzle, match=f"has {has}, so it has no grade"):
            grade(model, assume=clues)


def test_a_board_may_be_a_solution_and_a_foreign_entry_is_warned_of():
    model = csp.Model()
    x = model.var("x", range(3))
    model.add(x > 1)
    assert list(csp.hints(model, board=csp.solve(model))) == []
    with pytest.warns(UserWarning, match="'2' is not a value of x"):
        assert next(csp.hints(model, board={x: "2"})).wrong == {x: "2"}
