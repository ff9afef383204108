"""`explain`: why a model has no solution, or why a variable cannot take a value."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

from cspkit.analysis.explaining.conflicts import Shrinking, Trials
from cspkit.analysis.explaining.report import Explanation
from cspkit.backends.registry import is_complete
from cspkit.budget import Budget
from cspkit.errors import LimitReached, ModelError
from cspkit.model.expressions import Comparison
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import Solution
from cspkit.solving.assumptions import Assumed, Given, conditions_of, one_or_many
from cspkit.solving.options import Keywords, Options


def explain(
    model: Model, *, assume: Assumed = None, forbid: Given = None, **keywords: Unpack[Keywords]
) -> Explanation:
    """For a model with no solution, constraints that conflict, none of which can be spared.

    `assume={x: 3}` asks why x cannot be 3, and `forbid={x: 3}` why it must be. The other keywords
    are `solve`'s; `time_limit` is for the whole explanation. The objective is ignored.
    """
    problem, options = replace(freeze(model), objective=None), Options.of(keywords)
    if not is_complete(options.backend):
        raise ModelError("local search cannot prove a conflict; explain with another backend")
    budget = Budget(options.time_limit, options.progress)
    trials = Trials(problem, budget, dict(keywords))
    given = list(_suppositions(problem, assume, forbid))
    explanation = Explanation(trials, given)
    with suppress(LimitReached):
        _investigate(explanation, trials, given)
    budget.stats.seconds = time.perf_counter() - budget.started
    return explanation


def _suppositions(problem: Problem, assume: Assumed, forbid: Given) -> Iterator[Constraint]:
    yield from conditions_of(problem, assume)
    for variable, values in problem.pairs(forbid or {}):
        for value in one_or_many(values):
            yield Constraint(Comparison(variable, "!=", value), None, "", 0)


def _investigate(found: Explanation, trials: Trials, given: list[Constraint]) -> None:
    """Fill the explanation in, so that it is true wherever the time runs out."""
    problem = trials.problem
    for block in problem.blocks:
        if block.size and not block.domain.size:
            found.status, found.complete = "unsat", True
            found.empty = problem.variables[block.first]
            return
    codes = trials.solve([*given, *problem.constraints])
    if codes is not None:
        found.status, found.complete, found.solution = "sat", True, Solution(problem, codes)
        return
    found.status, found.constraints, found.assumed = "unsat", list(problem.constraints), given

    def keep(kept: list[Constraint], among: Iterable[Any]) -> list[Constraint]:
        members = set(kept)
        return [each for each in among if each in members]

    if given and trials.solve(given) is None:
        found.constraints = []
    shrinking = Shrinking(trials, given, found.constraints)
    try:
        shrinking.finish()
    finally:
        found.constraints = keep([*shrinking.needed, *shrinking.doubtful], found.constraints)
    # Fewer suppositions allow more solutions, so each of the constraints stays needed.
    if given and trials.solve(found.constraints) is None:
        found.assumed = []
    found.assumed = keep(Shrinking(trials, found.constraints, found.assumed).finish(), given)
    found.complete = True
