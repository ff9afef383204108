"""Checking each step of a walk-through with CP-SAT, on only the constraints that the step names.

python -m tests.hint_checks --seconds 300    # random models, and then published pencil puzzles
"""

import argparse
import itertools
import json
import random
import time
from dataclasses import replace

import cspkit as csp
from cspkit.budget import Budget
from cspkit.model.model import freeze
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil.hint import Sheet
from cspkit.puzzles.pencil.hinting import Hinting
from cspkit.solving.deducing.walkthrough import Walkthrough
from tests import random_models
from tests.conftest import DATA
from tests.meanings import CONDITIONS, NUMBERS

RULES = [*CONDITIONS, *NUMBERS]


def can_hold(model, conditions):
    """Have these conditions a solution, without the model's own?"""
    constraints = tuple(csp.Constraint(each, None, "", 0) for each in conditions)
    problem = replace(freeze(model), constraints=constraints, objective=None)
    try:
        result = csp.solve(problem, backend="cpsat")
    except csp.Unsupported:  # such as a predicate on many variables
        result = csp.solve(problem, backend="textbook")
    assert result.complete
    return bool(result)


def check_steps(model, steps, given):
    """`given` are the clues on single variables. Returns the values removed from each variable."""
    own, gone = set(model.constraints), {}
    for step in steps:
        assert step.removed and own.issuperset(step.constraints)
        known = [x != value for x, values in gone.items() for value in values]
        rules = [*(each.condition for each in step.constraints), *step.clues]
        denial = csp.any_of(x == value for x, values in step.removed.items() for value in values)
        assert not can_hold(model, [*given, *known, *rules, denial]), f"unsound: {step}"
        check_chain(model, step, [*given, *known])
        for x, values in step.removed.items():
            assert values and not set(values) & {*gone.setdefault(x, []), *step.left[x]}
            gone[x] += values
    return gone


def check_chain(model, step, known):
    """Each link follows from the supposition by the rules named so far, and the last fails."""
    if step.chain:
        ((x, value),) = step.chain[0].decided.items()
        assert value in step.removed[x] and not step.chain[-1].decided
        so_far = [*known, x == value]
        for link in step.chain[1:]:
            so_far += [each.condition for each in link.constraints]
            denial = [csp.any_of(x != v for x, v in link.decided.items())] if link.decided else []
            assert not can_hold(model, [*so_far, *denial]), f"unsound link: {step}"


def check_case(case):
    """The steps are sound, and leave just the values that brute force finds. Returns how many."""
    rng, variables = random.Random(case.seed), case.variables
    places = range(len(variables))
    planted = rng.choice(sorted(case.solutions, key=repr) or [[x.values[0] for x in variables]])
    shown = [place for place in places if rng.random() < 0.35]
    on = [place for place in places if rng.random() < 0.8]
    assume = {variables[place]: planted[place] for place in shown}
    walk = csp.hints(case.model, [variables[place] for place in on], assume=assume)
    steps = list(walk)
    if not case.solutions:
        assert (walk.status, [step.removed for step in steps]) == ("none", [{}])
        return 0
    gone = check_steps(case.model, steps, [x == value for x, value in assume.items()])
    solutions = [each for each in case.solutions if all(each[p] == planted[p] for p in shown)]
    for place in set(on) - set(shown):
        left = set(variables[place].values) - set(gone.get(variables[place], ()))
        assert left == {each[place] for each in solutions}
    several = len({tuple(each[place] for place in on) for each in solutions}) > 1
    assert walk.status == ("several" if several else "unique")
    assert all(str(step).startswith("By ") for step in steps)
    return len(steps)


def check_puzzle(puzzle, every=1, board=()):
    """The steps are sound, or one in so many is, and they end in its one solution.

    Any entries of the `board` that differ from that are pointed out first, and no others.
    """
    model, budget = puzzle.genre.model(puzzle.grid, for_hints=True), Budget()
    hinting = Hinting(model, Sheet(puzzle.grid, puzzle.genre.answer, puzzle.picture))
    walk = Walkthrough(hinting.hints(board, budget), budget)
    solution, known, wrong = puzzle.solve().solutions[0].values, list(hinting.clues), []
    for answer, right, entries in zip(model.answer, solution, board, strict=False):
        known += [answer[place] == v for place, v in entries.items() if v == right[place]]
        wrong.append({place: v for place, v in entries.items() if v != right[place]})
    if any(wrong):
        assert next(walk).wrong == wrong
    steps = [hint.step for hint in walk]
    for number, step in enumerate(steps):
        if number % every == 0 or step is max(steps, key=lambda each: each.difficulty):
            check_steps(model, [step], known)
        known += [x != value for x, values in step.removed.items() for value in values]
    assert walk.status == "unique"
    assert list(walk.steps[-1].values) == list(solution)
    return len(steps)


def attempt(puzzle, rng, share, slips):
    """A share of its solution, and some entries that are wrong."""
    solution, answer = puzzle.solve().solutions[0].values, puzzle.model().answer
    board = [{place: v for place, v in each.items() if rng.random() < share} for each in solution]
    for place in rng.sample(list(solution[0]), slips):
        others = [v for v in answer[0][place].values if v != solution[0][place]]
        board[0][place] = rng.choice(others or [solution[0][place]])
    return board


def published(genre):
    """The smallest first."""
    lines = (DATA / "pencil" / f"{genre}.jsonl").read_text().splitlines()
    records = sorted(map(json.loads, lines), key=lambda each: each["rows"] * each["columns"])
    return [pencil.read("\n".join(x["problem"]), genre) for x in records]


def campaign(seconds, seed):
    models = puzzles = steps = 0
    until = time.process_time() + seconds / 2
    for number in itertools.count(seed):
        if time.process_time() > until:
            break
        cases = random_models.one_rule(RULES[number % len(RULES)], number // len(RULES))
        for case in cases, random_models.mixed(number), random_models.themed(number, 1000):
            try:
                steps, models = steps + check_case(case), models + 1
            except csp.Unsupported as refusal:
                print(f"refused {case.seed}: {refusal}")
    print(f"{models} random models, {steps} steps", flush=True)
    steps, until = 0, time.process_time() + seconds / 2
    rng, shelves = random.Random(seed), [published(genre) for genre in pencil.all_genres()]
    for puzzle in filter(None, itertools.chain(*itertools.zip_longest(*shelves))):
        if time.process_time() > until:
            break
        if not puzzle.solve().unique:
            continue
        board = attempt(puzzle, rng, *rng.choice([(0, 0), (0, 0), (0.2, 0), (0.1, 2)]))
        steps, puzzles = steps + check_puzzle(puzzle, board=board), puzzles + 1
    print(f"{puzzles} pencil puzzles, {steps} steps")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    campaign(**vars(parser.parse_args()))
