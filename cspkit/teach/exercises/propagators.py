"""Checking a `prune`: that it loses no solution, and how much it removes.

Its strength is that of its fixpoint, since a solver calls it again after it has removed values.
Bounds consistency is bounds(Z): the least and the greatest value of each variable have a support
among the integers between the others' bounds.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

from cspkit.backends.own_constraints import pruned, prunes
from cspkit.backends.user_heuristics import name_of
from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint, Predicate
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import Expression, Kind, Variable, abridged
from cspkit.model.model import Model
from cspkit.teach.exercises.small_problems import COUNT, written
from cspkit.teach.exercises.verdicts import Verdict, judged, one_value_fewer, watched

STRENGTHS = ("sound", "bounds", "domain")
MOST_COMBINATIONS = 20_000


@dataclass(frozen=True)
class Narrowed:
    """A constraint, with some of its variables' values left."""

    constraint: Expression = field(repr=False, compare=False)
    holds: Callable[..., Any] = field(repr=False, compare=False)
    values: tuple[tuple[Any, ...], ...]

    @property
    def variables(self) -> list[Variable]:
        return scope(self.constraint)

    @property
    def model(self) -> Model:
        model = Model()
        own = [model.var(x.name, left) for x, left in zip(self.variables, self.values, strict=True)]
        model.add(Predicate(self.holds, *own), name=abridged(self.constraint))
        return model

    def __str__(self) -> str:
        return str(self.model)

    @property
    def size(self) -> tuple[int, int]:
        magnitudes = (abs(a) for left in self.values for a in left if isinstance(a, int))
        return sum(map(len, self.values)), sum(magnitudes)

    def reductions(self) -> Iterator["Narrowed"]:
        return (replace(self, values=fewer) for fewer in one_value_fewer(self.values))

    def solutions(self) -> list[tuple[Any, ...]]:
        return [each for each in product(*self.values) if self.holds(*each)]

    def unsupported(self, strength: str) -> str | None:
        """A value that this strength would remove, in words."""
        among: Sequence[Sequence[Any]] = self.values
        wanted, where = among, "among the values left"
        if strength == "bounds":
            wanted = [(min(left), max(left)) for left in self.values]
            among, where = [range(low, high + 1) for low, high in wanted], "within those bounds"
        for place, x in enumerate(self.variables):
            for value in wanted[place]:
                tried = product(*among[:place], [value], *among[place + 1 :])
                if not any(self.holds(*each) for each in tried):
                    return f"no solution {where} has {x} = {value}"
        return None


def check_prune(
    prune: Callable[..., Any], constraint: Expression, strength: str = "sound"
) -> Verdict:
    """`prune(domains)` returns the values to keep for each of the constraint's variables.

    It passes if it is `sound`, and reaches `bounds` or `domain` consistency if that is asked for.
    A pass says how strong it is.
    """
    variables = _variables_of(constraint)
    levels = STRENGTHS if all(x.domain.integer for x in variables) else ("sound", "domain")
    if strength not in levels:
        raise ModelError(f"strength must be one of {', '.join(levels)} here, not {strength!r}")
    function = prune.func if isinstance(prune, partial) else prune
    carrier = type("", (GlobalConstraint,), {"prune": staticmethod(prune)})(variables)

    def once(case: Narrowed) -> Narrowed:
        try:
            kept = watched(pruned, function)(carrier, case.values)
        except ModelError as refusal:
            refusal.args = (str(refusal).removeprefix("."),)  # the carrier has no name
            raise
        pairs = zip(case.values, kept, strict=True)
        return replace(case, values=tuple(tuple(a for a in old if a in new) for old, new in pairs))

    def judge(level: str, case: Narrowed) -> str | None:
        solutions, before, after = case.solutions(), case, once(case)
        while all(after.values) and after != before:
            before, after = after, once(after)
        for solution in solutions:
            for x, value, left in zip(variables, solution, after.values, strict=True):
                if value not in left:
                    whole = written(dict(zip(variables, solution, strict=True)))
                    return f"It removes {value} from {x}, but {whole} is a solution."
        if level != "sound" and all(after.values) and (gap := after.unsupported(level)):
            kept = written(dict(zip(variables, map(list, after.values), strict=True)))
            return f"It is not {level} consistent: it stops at {kept}, but {gap}."
        return None

    cases, reached = _narrowings(constraint, variables), ""
    for level in levels:
        verdict = judged(function, partial(judge, level), "prune(domains)", cases)
        if not verdict:
            if levels.index(level) <= levels.index(strength):
                return verdict
            break
        reached = level
    how = "sound" if reached == "sound" else f"sound and {reached} consistent"
    message = f"Passed: {name_of(function)} is {how} on all {len(cases)} cases."
    if not verdict:
        message += " It could remove more on\n" + verdict.message.partition("\n")[2]
    return Verdict(True, message)


def _variables_of(constraint: Expression) -> list[Variable]:
    is_condition = isinstance(constraint, Expression) and constraint.kind is Kind.BOOLEAN
    if not (is_condition and (variables := scope(constraint))):
        raise ModelError(f"give a constraint to prune for, such as x + y == z, not {constraint!r}")
    if prunes(constraint) and list(map(id, constraint.operands)) != list(map(id, variables)):
        raise ModelError(f"to check its prune, make {constraint} on plain, different variables")
    spans = (_span(x) for x in variables)
    if not 0 < math.prod(spans) <= MOST_COMBINATIONS:
        raise ModelError(
            f"every combination of values is tried, so give the variables of {constraint} from 1 "
            f"to {MOST_COMBINATIONS:,} combinations in all"
        )
    return variables


def _span(x: Variable) -> int:
    if x.domain.integer and 0 < x.domain.size <= MOST_COMBINATIONS:
        return int(max(x.values) - min(x.values) + 1)
    return x.domain.size


def _narrowings(constraint: Expression, variables: Sequence[Variable]) -> list[Narrowed]:
    """Always the same ones, smallest first. Half are grown round a solution, as those are rare."""
    holds = cache(as_function(constraint, variables))
    every = tuple(tuple(sorted(x.values) if x.domain.integer else x.values) for x in variables)
    whole = Narrowed(constraint, lambda *values: holds(*values), every)
    random, solutions, drawn = Random(0), whole.solutions(), [whole]
    for number in range(1, COUNT):
        seeds = random.choice(solutions) if solutions and number % 2 else map(random.choice, every)
        share = random.random() * 0.8
        values = tuple(
            tuple(a for a in own if a == seed or random.random() < share)
            for own, seed in zip(every, seeds, strict=True)
        )
        drawn.append(replace(whole, values=values))
    return sorted(drawn, key=lambda case: case.size)
