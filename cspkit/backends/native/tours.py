"""Sums that weigh the arcs of a circuit: finding them, bounding them, and a first tour for them.

A model seldom says "the length of the tour". It has a sum, many of whose terms each follow from
one node's successor, through lookups, offsets, tables or comparisons.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cspkit.backends.flat import form
from cspkit.backends.flat.values import contains
from cspkit.backends.native.wiring import Wiring
from cspkit.budget import paced
from cspkit.engine.local.tours import TourSearch
from cspkit.engine.network import Network
from cspkit.engine.propagators.tour_length import HIGHEST_COST, MOST_NODES, TourLength
from cspkit.engine.store import Store
from cspkit.model.constraints.ordering import Circuit
from cspkit.model.domains import LARGEST

FEWEST_NODES = 4
MOST_SUMS = 4  # for one circuit
SEARCHED = 8  # of fewer nodes, the exact search needs no first tour
SHAKES = 40  # for each node

Mentions = Mapping[int, Sequence[form.Primitive]]


class Dependent(NamedTuple):
    """A variable's value for each successor that a node can have."""

    node: int
    values: dict[int, int]


class WeightedTour(NamedTuple):
    """The costs of the tour's arcs, plus the terms, are at most the constant."""

    successors: Sequence[int]
    costs: NDArray[np.int64]
    possible: NDArray[np.bool_]  # the arcs that a solution may use
    terms: list[tuple[int, int]]
    constant: int
    minimised: bool  # is a shorter tour a better solution, other things being equal?


def bound_lengths(wiring: Wiring, flat: form.Flat) -> None:
    for successors, costs, possible, terms, constant, _ in flat_tours(flat):
        symmetric = bool((costs == costs.T)[possible & possible.T].all())
        wiring.add(TourLength(wiring.store, successors, costs, terms, constant, symmetric))


def forget(network: Network) -> None:
    for each in network.propagators:
        if type(each) is TourLength:
            each.forget()


def with_choice_of_nodes(network: Network) -> Sequence[int]:
    """The successors of a tour that has a bound and may leave nodes out, if there is one."""
    for each in network.propagators:
        if type(each) is TourLength:
            successors = each.scope[: each.nodes]
            if any(node in network.store.values(x) for node, x in enumerate(successors)):
                return successors
    return ()


def short_tours(tours: Sequence[WeightedTour], store: Store) -> dict[int, int]:
    """Successors to try first, from those left in the store. Other constraints may refuse them."""
    hint: dict[int, int] = {}
    for tour in tours:
        count = len(tour.successors)
        if tour.minimised and count >= SEARCHED:
            left = np.zeros((count, count), dtype=bool)
            for node, variable in enumerate(tour.successors):
                left[node, store.listing(variable)] = True
            if not left.diagonal().any():
                costs = np.where(left, tour.costs, count * tour.costs.max() + 1)
                found = TourSearch(costs, store.clock).successors(SHAKES * count)
                hint.update(zip(tour.successors, found, strict=True))
    return hint


def flat_tours(flat: form.Flat) -> list[WeightedTour]:
    circuits = [
        each.variables
        for each in form.of_kind(flat.primitives, form.Global)
        if isinstance(each.node, Circuit)
        if FEWEST_NODES <= len(set(each.variables)) == len(each.variables) <= MOST_NODES
    ]
    mentions: dict[int, list[form.Primitive]] = defaultdict(list)
    for each in paced(flat.primitives) if circuits else ():
        for variable in form.variables_of(each):
            mentions[variable].append(each)
    found = []
    for successors in circuits:
        tours = sorted(_sums(flat, mentions, successors), key=lambda tour: not tour.minimised)
        found += tours[:MOST_SUMS]
    return found


def _sums(flat: form.Flat, mentions: Mentions, successors: Sequence[int]) -> Iterator[WeightedTour]:
    known, count = _dependents(flat, mentions, successors), len(successors)
    sums = {id(each): each for x in known for each in mentions[x] if _is_sum(each)}
    for each in paced(sums.values()):
        assert isinstance(each, form.Linear)
        if 2 * len({known[x].node for x in each.variables if x in known}) <= count:
            continue
        costs, possible = np.zeros((count, count), np.int64), np.zeros((count, count), bool)
        for node, variable in enumerate(successors):
            possible[node, list(known[variable].values)] = True
        terms = []
        for variable, coefficient in zip(paced(each.variables), each.coefficients, strict=True):
            if variable in known:
                node, values = known[variable]
                row = np.zeros(count, bool)
                row[list(values)] = True
                possible[node] &= row
                costs[node, list(values)] += coefficient * np.array([*values.values()], np.int64)
            else:
                terms.append((variable, coefficient))
        for sign in (1, -1) if each.relation == "==" else (1,):
            signed = [(variable, sign * coefficient) for variable, coefficient in terms]
            pressures = {_pressure(flat, mentions, x, c > 0, [each]) for x, c in signed}
            tour = _shifted(successors, sign * costs, possible, signed, sign * each.constant)
            if tour is not None and (pressures - {None} or _binds(flat, tour)):
                yield tour._replace(minimised="cost" in pressures)


def _is_sum(each: form.Primitive) -> bool:
    return isinstance(each, form.Linear) and each.literal is None and each.relation != "!="


def _shifted(
    successors: Sequence[int], costs: Any, possible: Any, terms: Any, constant: int
) -> WeightedTour | None:
    """With costs from 0 to `HIGHEST_COST`; to lower one only weakens the bound. None if the sum
    does not care which node follows which.
    """
    between = possible & ~np.eye(len(costs), dtype=bool)
    dearest = np.where(between, costs, -LARGEST).max(axis=1, keepdims=True)
    if not (between & (costs < dearest)).any():
        return None
    least = int(costs[possible].min())
    if abs(constant) + len(costs) * abs(least) > LARGEST // 2:
        return None
    costs = np.minimum(costs - least, HIGHEST_COST)
    costs = np.where(possible, costs, costs[possible].max())
    return WeightedTour(successors, costs, possible, terms, constant - len(costs) * least, False)


def _binds(flat: form.Flat, tour: WeightedTour) -> bool:
    """Do the terms' domains alone rule out the dearest arcs, taken together?"""
    least = sum(c * flat.domains[x][0 if c > 0 else -1] for x, c in tour.terms)
    return bool(tour.constant - least < np.where(tour.possible, tour.costs, 0).max(axis=1).sum())


def _pressure(
    flat: form.Flat, mentions: Mentions, variable: int, upwards: bool, path: list[form.Primitive]
) -> str | None:
    """What may push a variable this way, other than the sums on the path: the "cost", some
    "constraint", or nothing.
    """
    found: set[str | None] = {"cost" if variable == flat.cost and not upwards else None}
    for each in mentions[variable][:8]:
        if any(each is earlier for earlier in path):
            continue
        if not (isinstance(each, form.Linear) and _is_sum(each)) or len(path) > 2:
            found.add("constraint")
            continue
        terms = dict(zip(each.variables, each.coefficients, strict=True))
        grows = (terms.pop(variable) > 0) == upwards  # the sum, if the variable goes that way
        if each.relation == "<=":
            found.add(None if grows else "constraint")
            continue
        found.add("constraint" if len(terms) != 1 else None)
        for other in terms if len(terms) == 1 else terms.keys() & {flat.cost}:
            way = (terms[other] > 0) != grows
            found.add(_pressure(flat, mentions, other, way, [*path, each]))
    return min(found - {None}, key=lambda cause: cause != "cost", default=None)


def _dependents(
    flat: form.Flat, mentions: Mentions, successors: Sequence[int]
) -> dict[int, Dependent]:
    """The variables whose values follow from one node's successor."""
    known = {
        x: Dependent(node, {v: v for v in range(len(successors)) if contains(flat.domains[x], v)})
        for node, x in enumerate(paced(successors))
    }
    waiting, unknown = list(known), dict[int, set[int]]()
    while waiting:
        source = waiting.pop()
        for each in paced(mentions[source]):
            if isinstance(each, form.Linear | form.Lookup | form.Member | form.Tuples):
                if id(each) not in unknown:
                    unknown[id(each)] = set(form.variables_of(each))
                unknown[id(each)].discard(source)
                if len(unknown[id(each)]) == 1 and (target := min(unknown[id(each)])) not in known:
                    if (values := _follow(each, source, target, known)) is not None:
                        allowed = flat.domains[target]
                        kept = {head: v for head, v in values.items() if contains(allowed, v)}
                        known[target] = Dependent(known[source].node, kept)
                        waiting.append(target)
    return known


def _follow(
    each: form.Primitive, source: int, target: int, known: Mapping[int, Dependent]
) -> dict[int, int] | None:
    """The target's value for each successor, if the primitive settles it. It is the only one of
    the primitive's variables that is not known.
    """
    node, values = known[source]
    match each:
        case form.Lookup(listed, _, result) if result == target:
            return {head: listed[value] for head, value in values.items()}
        case form.Member(variable, members, literal) if variable == source:
            return {h: int(contains(members, v) == (literal >= 0)) for h, v in values.items()}
        case form.Tuples([first, _], rows, True, None) if not (rows == form.WILD).any():
            pairs = dict((rows if first == source else rows[:, ::-1]).tolist())
            if len(pairs) == len(rows):
                return {head: pairs[value] for head, value in values.items() if value in pairs}
        case form.Linear(variables, coefficients, "==", constant, None):
            terms = dict(zip(variables, coefficients, strict=True))
            divisor, rest = terms.pop(target), dict.fromkeys(values, constant)
            if all(known[x].node == node for x in terms):
                for variable, c in terms.items():
                    given = known[variable].values
                    rest = {h: left - c * given[h] for h, left in rest.items() if h in given}
                return {h: left // divisor for h, left in rest.items() if left % divisor == 0}
    return None
