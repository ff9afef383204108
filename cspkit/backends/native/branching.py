"""Choosing a brancher, and telling it what the problem says about where to search first."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from cspkit.backends.flat import form
from cspkit.backends.native.crossing_tables import crossing_tables, row_merits
from cspkit.backends.native.directions import directed
from cspkit.backends.native.resources import PAIRED_TASKS, full_resources
from cspkit.backends.native.tours import with_choice_of_nodes
from cspkit.budget import paced
from cspkit.engine.branching.crossing_tables import CrossingTables
from cspkit.engine.branching.packing import Packing
from cspkit.engine.branching.visits import Visits
from cspkit.engine.branching.weighted_degree import WeightedDegree
from cspkit.engine.network import Network
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem

MANY_VALUES = 2**20  # more are too many to list
FEW_VALUES = 256  # of more, the default search lists only those that a dict of weights wants


def brancher_for(
    problem: Problem, flat: form.Flat, scopes: Sequence[Sequence[int]], network: Network
) -> WeightedDegree:
    """The brancher that suits the problem's structure. `scopes` are those of the primitives."""
    mentions = np.fromiter(chain.from_iterable(scopes), np.int64)
    degrees = np.bincount(mentions, minlength=len(flat.domains)).tolist()
    upwards, cheapest = _cheap_values(flat)
    named = any(phase.select or phase.order for phase in problem.phases)
    tables = [] if named else crossing_tables(network)
    indexes = {table.index for table in tables}
    preferred = {**cheapest, **preferred_codes(problem, indexes, FEW_VALUES)}
    usual = network, degrees, preferred, upwards, _stakes(flat, problem.size)
    if named:
        return directed(problem, *usual)
    if tables:
        return CrossingTables(tables, row_merits(problem, tables), *usual)
    if (full := full_resources(network, flat, problem.size)) and not problem.weights:
        return Packing(full, *usual)
    if (successors := with_choice_of_nodes(network)) and not problem.weights:
        return Visits(successors, *usual)
    return WeightedDegree(*usual)


def tiers(
    problem: Problem, decisions: Iterable[int], on: Collection[int] | None
) -> tuple[list[list[int]], int]:
    """The groups in which to decide the variables, and how many of them tell solutions apart."""
    places, last = problem.places, (len(problem.phases), 0)
    if not places and on is None:
        return ([tier], 1) if (tier := list(decisions)) else ([], 0)
    groups: dict[tuple[bool, int], list[int]] = {}
    for variable in decisions:
        key = (on is not None and variable not in on, places.get(variable, last)[0])
        groups.setdefault(key, []).append(variable)
    return [groups[key] for key in sorted(groups)], sum(not hidden for hidden, _ in groups)


def as_listed(problem: Problem, tier: list[int]) -> list[int]:
    """A phase that names its `select` breaks ties by the order of its own list."""
    place = problem.places.get(tier[0])
    if place is None or problem.phases[place[0]].select is None:
        return tier
    return sorted(tier, key=problem.places.__getitem__)


def preferred_codes(
    problem: Problem, but: Collection[int] = (), few: int = MANY_VALUES
) -> dict[int, Codes]:
    """For each variable with weights, its codes from the heaviest down.

    Of more than a `few`, those that weigh nothing may be left off the end.
    """
    orders = {}
    for id, weights in paced(problem.weights.items()):
        if id in but:
            continue
        domain = problem.domains[id]
        if isinstance(weights, Mapping):
            shuns = any(weight < 0 for weight in weights.values())
            if domain.size > (MANY_VALUES if shuns else few):
                wanted = [v for v in weights if weights[v] > 0 and v in domain]
                ordered = sorted(wanted, key=lambda value: -weights[value])
                orders[id] = np.array([domain.code(value) for value in ordered], dtype=np.int64)
                continue
            weights = [weights.get(value, 0) for value in domain.values]
        codes = domain.codes
        listed = (
            np.arange(codes.start, codes.stop, codes.step)
            if isinstance(codes, range)
            else np.array(codes)
        )
        orders[id] = listed[np.argsort(-np.asarray(weights), kind="stable")]
    return orders


def decisive_helpers(flat: form.Flat) -> set[int]:
    """The helpers worth branching on: terms of an all-different, and orderings.

    An ordering says which of two things comes first, in a clause that demands one. Deciding
    those settles a schedule far sooner than trying start times does, unless a task has so many
    that the search loses its way among them.
    """
    sums = form.of_kind(flat.primitives, form.Linear)
    switched = [each for each in sums if each.literal is not None]
    precedences = [each for each in switched if each.relation == "<=" and len(each.variables) <= 3]
    times = Counter(x for each in precedences for x in each.variables)
    before = {
        each.literal
        for each in precedences
        if any(times[x] <= 2 * PAIRED_TASKS for x in each.variables)
    }
    clauses = map(form.variables_of, form.of_kind(flat.primitives, form.Clause) if before else ())
    scopes = [scope for scope in clauses if len(scope) > 1 and before.issuperset(scope)]
    terms = [each.variables for each in form.of_kind(flat.primitives, form.Distinct)]
    both_ways = [x for x in before if x is not None and x >= 0 and ~x in before]
    return set().union(*scopes, *terms, both_ways)


def _stakes(flat: form.Flat, size: int) -> list[float]:
    """For each variable, how far the largest term of the cost that depends on it can move."""
    stake = [0.0] * len(flat.domains)
    if flat.cost is not None:
        stake[flat.cost] = float(len(flat.domains[flat.cost]))
    for each in reversed(flat.primitives if flat.cost is not None else ()):
        scope = form.variables_of(each)
        if isinstance(each, form.Linear) and each.relation == "==" and flat.cost in scope:
            assert flat.cost is not None
            for variable, coefficient in zip(each.variables, each.coefficients, strict=True):
                stake[variable] = float(abs(coefficient) * (len(flat.domains[variable]) - 1))
            stake[flat.cost] = 0
        elif (helper := max(scope, default=0)) > size:  # it is defined by those made before it
            for variable in scope:
                stake[variable] = max(stake[variable], stake[helper])
    return stake


def _cheap_values(flat: form.Flat) -> tuple[list[int], dict[int, Sequence[int]]]:
    """Following the cost back through its definition: the variables that are better high, and
    the indexes into lists of costs, each with its values from the cheapest up.
    """
    sign = {} if flat.cost is None else {flat.cost: 1}  # 1 if lower is better
    orders: dict[int, Sequence[int]] = {}
    for each in reversed(flat.primitives if sign else ()):
        if isinstance(each, form.Linear) and each.relation == "==" and each.literal is None:
            terms = dict(zip(each.variables, each.coefficients, strict=True))
            if len(known := [variable for variable in terms if variable in sign]) == 1:
                pull = -sign[known[0]] * terms.pop(known[0])
                sign |= {variable: 1 if pull * c > 0 else -1 for variable, c in terms.items()}
        elif isinstance(each, form.Greatest | form.ShiftedGreatest) and each.result in sign:
            sign = dict.fromkeys(each.variables, sign[each.result]) | sign
        elif isinstance(each, form.Lookup) and each.result in sign:
            costs = sign[each.result] * np.array(each.values)
            orders[each.position] = np.argsort(costs, kind="stable").tolist()
    return [variable for variable in sign if sign[variable] < 0], orders
