"""A model's different answers, each checked against the rules, taking any shortlist first."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

from cspkit.budget import Budget
from cspkit.errors import WrongAnswer
from cspkit.model.check import broken
from cspkit.model.model import Model, freeze
from cspkit.model.solution import codes_of
from cspkit.puzzles.pencil.answers import Values
from cspkit.puzzles.pencil.rules import Rules
from cspkit.solving.solver import Solver

TALLIED = "nodes", "failures", "checks", "restarts", "conflicts", "learnt", "build_seconds"


def answers_of(
    model: Rules, budget: Budget, keywords: Mapping[str, Any]
) -> Generator[list[Values], None, None]:
    """Each answer once. The work is added to the budget's `stats`."""
    seen: list[list[Values]] = []

    def search(solver: Solver, asked: Model, assume: Any = None) -> Iterator[list[Values]]:
        try:
            for found in solver.solutions(
                model.answer, assume=assume, time_limit=budget.time_left()
            ):
                if wrong := broken(freeze(asked), codes_of(found)):
                    raise WrongAnswer(f"the {solver.stats.backend} backend broke {wrong[0]!r}")
                if (values := found[model.answer]) not in seen:
                    seen.append(values)
                    budget.stats.solutions += 1
                    yield values
        finally:
            budget.stats.backend = solver.stats.backend
            for name in TALLIED:
                vars(budget.stats)[name] += getattr(solver.stats, name)

    if model.doubt is not None:
        narrowed = model.copy()
        doubted = narrowed.bool("in doubt")
        narrowed.add(model.shortlisted, doubted == model.doubt)
        solver = Solver(narrowed, **keywords)
        yield from search(solver, narrowed, {doubted: 0})
        undoubted = len(seen)
        yield from search(solver, narrowed, {doubted: 1})
        if len(seen) == undoubted:
            return
    yield from search(Solver(model, **keywords), model)
