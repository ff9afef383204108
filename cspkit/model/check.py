"""Checking assignments against the constraints' own definitions. No backend is involved."""

from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.errors import ModelError
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.domains import Codes, plain
from cspkit.model.evaluate import Decoder, evaluate
from cspkit.model.expressions import Expression, Membership, Variable
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import Solution, codes_of, covers
from cspkit.model.vectorised import all_different, holds_for_each


def check(model: Model, assignment: Mapping[Any, Any] | Solution) -> list[Constraint]:
    """The constraints that an assignment breaks: none, if it is a solution.

    The assignment is a solution, or a dict from variables, arrays or names to values. A value
    outside its variable's domain counts as a broken constraint.
    """
    problem = freeze(model)
    if isinstance(assignment, Solution):
        if covers(assignment, problem):
            return broken(problem, codes_of(assignment))
        assignment = dict(assignment.items())
    values = {variable: plain(value) for variable, value in problem.pairs(assignment)}

    def assigned(variable: Variable) -> Any:
        if variable not in values:
            raise ModelError(f"the assignment gives no value to {variable}")
        return values[variable]

    outside = [_in_domain(x) for x, value in values.items() if value not in x.domain]
    found = []
    for constraint in problem.constraints:
        try:
            if not evaluate(constraint.condition, assigned):
                found.append(constraint)
        except (TypeError, LookupError):
            if not outside:  # otherwise the stray value is the cause, and is reported
                raise
    return outside + found


def _in_domain(variable: Variable) -> Constraint:
    return Constraint(Membership(variable, variable.domain), f"domain of {variable}", "", 0)


def broken(problem: Problem, codes: Codes) -> list[Constraint]:
    """The constraints that a backend's answer breaks."""
    stray = np.flatnonzero(_outside_domains(problem, codes))
    if stray.size:
        return [_in_domain(problem.variables[int(id)]) for id in stray[:10]]
    value, found = Decoder(codes).value, []
    for constraint in problem.constraints:
        condition, holds = constraint.condition, None
        if type(condition) is AllDifferent:
            holds = _packed_all_different(condition, codes)
        if not (value(condition) if holds is None else holds):
            found.append(constraint)
    return found


def are_solutions(problem: Problem, codes: Codes) -> NDArray[np.bool_]:
    """For each row of codes, whether it is a solution."""
    good = np.asarray(~_outside_domains(problem, codes).any(axis=1))
    inside = codes if good.all() else codes[good]
    verdict = np.ones(len(inside), dtype=bool)
    for constraint in problem.constraints:
        holds = _packed_all_different(constraint.condition, inside)
        if holds is None:
            holds = holds_for_each(constraint.condition, lambda x: x.domain.decode(inside[:, x.id]))
        verdict &= holds
    good[good] = verdict
    return good


def _outside_domains(problem: Problem, codes: Codes) -> NDArray[np.bool_]:
    outside = np.empty(codes.shape, dtype=bool)
    for domain, run in groupby(problem.blocks, key=attrgetter("domain")):
        blocks = list(run)
        columns = (..., slice(blocks[0].first, blocks[-1].first + blocks[-1].size))
        allowed = domain.codes
        if isinstance(allowed, range) and allowed.step == 1:
            outside[columns] = (codes[columns] < allowed.start) | (codes[columns] >= allowed.stop)
        elif isinstance(allowed, range) and allowed.step == -1:
            outside[columns] = (codes[columns] > allowed.start) | (codes[columns] <= allowed.stop)
        else:
            outside[columns] = ~np.isin(codes[columns], allowed)
    return outside


def _packed_all_different(condition: Expression, codes: Codes) -> NDArray[np.bool_] | None:
    """An all-different on a packed array, checked without making its variables."""
    if type(condition) is not AllDifferent or (packed := condition.packed) is None:
        return None
    if packed.offsets is not None and not packed.domain.direct:
        return None
    values = codes.take(packed.ids, axis=-1)
    if packed.offsets is not None:
        values += packed.offsets
    return all_different(values)
