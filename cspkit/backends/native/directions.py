"""The heuristics that a model names with `branch_on`, in the engine's terms."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from cspkit.budget import paced
from cspkit.engine.branching.by_value import ByValue
from cspkit.engine.branching.directed import Directed
from cspkit.engine.network import Network
from cspkit.model.advice import ORDERS, SELECTS, Restarts
from cspkit.model.domains import LARGEST, Domain
from cspkit.model.evaluate import scope
from cspkit.model.problem import Problem


def directed(
    problem: Problem, network: Network, degrees: Any, preferred: Mapping[int, Any], *usual: Any
) -> Directed:
    """The brancher, given the arguments of `WeightedDegree`."""
    selects, orders = [-1] * network.store.count, [-1] * network.store.count
    preferred = dict(preferred)
    for id, (number, _) in paced(problem.places.items()):
        phase = problem.phases[number]
        if phase.select:
            selects[id] = SELECTS.index(phase.select)
        if phase.order:
            orders[id] = ORDERS.index(phase.order)
            codes = preferred.pop(id, ())
            if id in problem.weights:
                preferred[id] = codes[: _favoured(problem.domains[id], problem.weights[id])]
    constraints, by_value = _constraints(problem, network.store.count), _by_value(problem, network)
    return Directed(selects, orders, constraints, by_value, network, degrees, preferred, *usual)


def spelt_out(problem: Problem) -> bool:
    """Does a phase name both its heuristics? Then the search branches as written, and only so."""
    return any(phase.select and phase.order for phase in problem.phases)


def restart_schedule(problem: Problem) -> Callable[[int], float] | None:
    """The failures that each run is allowed, if the model has a say in it."""
    if problem.restarts is not None:
        return problem.restarts.allowance
    return Restarts("never", 1, 1).allowance if spelt_out(problem) else None


def _favoured(domain: Domain, weights: Any) -> int:
    """How many values weigh more than the lightest. The phase's order decides among the rest."""
    if not isinstance(weights, Mapping):
        return int((np.asarray(weights) > np.min(weights, initial=np.inf)).sum())
    given = [weight for value, weight in weights.items() if value in domain]
    unlisted = domain.size - len(given)  # these weigh 0
    lightest = min([*given, 0] if unlisted else given, default=0)
    return sum(weight > lightest for weight in given) + (unlisted if lightest < 0 else 0)


def _constraints(problem: Problem, count: int) -> list[int]:
    """In how many of the model's constraints each variable meets another, if a phase asks."""
    counts = [0] * count
    if any(phase.select in ("degree", "mrv-degree") for phase in problem.phases):
        for constraint in paced(problem.constraints):
            variables = scope(constraint.condition)
            for variable in variables if len(variables) > 1 else ():
                counts[variable.id] += 1
    return counts


def _by_value(problem: Problem, network: Network) -> ByValue:
    ranges: dict[int, tuple[int, int]] = {}
    listed: dict[Domain, list[int]] = defaultdict(list)
    for id in paced(problem.places):
        domain = problem.domains[id]
        if domain.direct:
            continue
        if not isinstance(values := domain.values, range):
            listed[domain].append(id)
        elif _fits(domain):
            ranges[id] = values.start, values.step
        else:
            ranges[id] = 0, 1 if values.step > 0 else -1
    lists = [(ids, *_ascending(domain)) for domain, ids in paced(listed.items())]
    return ByValue(network.store, ranges, lists)


def _ascending(domain: Domain) -> tuple[list[int], list[int]]:
    """Codes from the least value up, and the values, or their ranks if they are not integers.

    What is not a number ranks as it was declared.
    """
    codes, ranks = list(range(domain.size)), list(range(domain.size))
    if all(isinstance(value, Real) for value in domain.values):
        codes.sort(key=domain.values.__getitem__)
    return codes, [int(domain.values[code]) for code in codes] if _fits(domain) else ranks


def _fits(domain: Domain) -> bool:
    return domain.integer and max(-domain.low, domain.high) <= LARGEST
