"""The parameters with which one CP-SAT worker does best, chosen by the model's structure.

The main choice is how much goes into its linear relaxation: nothing at `linearization_level` 0, the
plain sums at 1, and clauses, reified sums and circuits too at 2. A relaxation that is tight proves
a bound at once, and one that is loose only slows each node. docs/benchmarks.md has the figures.
"""

from cspkit.backends.flat import form
from cspkit.model.constraints.graphs import Loop, Path
from cspkit.model.constraints.ordering import Circuit
from cspkit.model.constraints.scheduling import NoOverlap, NoOverlap2D

LONG = 4  # terms, from which a sum or a clause counts things rather than relating a few


def defaults_for(flat: form.Flat) -> dict[str, int | bool]:
    whole = {type(each.node) for each in flat.primitives if isinstance(each, form.Global)}
    counts = any(
        isinstance(each, form.Linear) and len(each.variables) >= LONG for each in flat.primitives
    )
    level = 1
    if whole & {Circuit, Loop, Path} and flat.cost is not None:
        level = 2  # for the cuts that rule out subtours
    elif NoOverlap in whole and not counts:
        level = 0  # the order of tasks is everything, and a relaxation cannot see it
    elif counts and _covers(flat) and all(map(_is_linear, flat.primitives)):
        level = 2  # at 1, "at least one on each shift" is a clause, and is left out of the count
    chosen: dict[str, int | bool] = {"linearization_level": level}
    if NoOverlap2D in whole:
        chosen["use_timetabling_in_no_overlap_2d"] = True
    return chosen


def _covers(flat: form.Flat) -> bool:
    """Does it ask for at least one of many?"""
    return any(
        len(each.literals) >= LONG
        if isinstance(each, form.Clause)
        else isinstance(each, form.Linear) and _is_at_least_one(each)
        for each in flat.primitives
    )


def _is_at_least_one(linear: form.Linear) -> bool:
    long = len(linear.variables) >= LONG
    return long and linear.relation == "<=" and {linear.constant, *linear.coefficients} == {-1}


def _is_linear(primitive: form.Primitive) -> bool:
    """Would the relaxation say it without a large constant?"""
    if isinstance(primitive, form.Linear):
        return primitive.literal is None and primitive.relation != "!="
    if isinstance(primitive, form.Tuples):
        return len(primitive.variables) < LONG
    return isinstance(primitive, form.Clause | form.Member)
