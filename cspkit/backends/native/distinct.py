"""All-different in the engine: which inferences each one gets, and finding undeclared ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from cspkit.backends.flat.form import Distinct, Primitive, of_kind
from cspkit.backends.native.wiring import WORD, Wiring
from cspkit.budget import paced
from cspkit.cliques import Grower, without_lone_edges
from cspkit.engine.propagator import OPTIONAL, Propagator
from cspkit.engine.propagators.different import Different, Leftovers, Permutation, WidePermutation
from cspkit.engine.propagators.matching import HallIntervals, Matching

PAIRWISE = 48  # up to this many variables, every pair is listed
WIDEST = 2**14  # the most values that a propagator here holds as bits
LEFTOVERS_TOGETHER = 64  # pairs of permutations in one propagator


def post(wiring: Wiring, distinct: Distinct) -> None:
    _exclude_used_values(wiring, distinct)
    if (strength := distinct.strength or wiring.manner.value) != "pairs":
        _count_values(wiring, distinct, strength)


def infer_across(wiring: Wiring, primitives: Sequence[Primitive]) -> None:
    """Add what follows from several constraints together, once all are posted."""
    found = _cliques(wiring)
    for clique in found:
        _count_values(wiring, clique, clique.strength)
    _link_overlaps(wiring, of_kind(primitives, Distinct) + found)


def _exclude_used_values(wiring: Wiring, distinct: Distinct) -> None:
    variables, offsets = np.array(distinct.variables), np.array(distinct.offsets)
    if len(variables) > PAIRWISE:
        wiring.add(Different(wiring.store, distinct.variables, distinct.offsets))
        return
    one, other = np.triu_indices(len(variables), 1)
    rows = np.column_stack([variables[one], variables[other], offsets[one] - offsets[other]])
    wiring.unequal_blocks.append(rows[rows[:, 0] != rows[:, 1]])


def _count_values(wiring: Wiring, distinct: Distinct, strength: str | None) -> None:
    """Add what reasons on the constraint as a whole. With no strength named, the strong
    inferences are optional: they start when a search proves hard, and rest while they find nothing.
    """
    variables, offsets, count = distinct.variables, distinct.offsets, len(distinct.variables)
    if count < 3:
        return
    domains = [wiring.domains[variable] for variable in variables]
    lows = [values[0] + offset for values, offset in zip(domains, offsets, strict=True)]
    origin = min(lows)
    span = max(low + wiring.span(x) for low, x in zip(lows, variables, strict=True)) - origin
    width, used = (span + 63) // 64, 0
    for values, low in zip(paced(domains), lows, strict=True) if span <= WIDEST else ():
        if isinstance(values, range):
            used |= (2 ** len(values) - 1) << (low - origin)
        else:
            used |= sum(1 << (value - values[0]) for value in values) << (low - origin)
    tight = span <= WIDEST and used.bit_count() <= count + 1 + count // 4
    if tight and width == 1:
        wiring.add(Permutation(variables, [low - origin for low in lows]))
    elif tight:
        columns = [(used >> 64 * column) & WORD for column in range(width)]
        wiring.add(WidePermutation(variables, offsets, origin, columns))

    strong: Propagator
    if strength == "value" or (
        strength is None and (count < 5 or not (tight or span < 16 * count))
    ):
        return
    if span <= WIDEST and (strength == "matching" or (strength is None and tight)):
        strong = Matching(variables, offsets, origin, width)
    else:
        strong = HallIntervals(variables, offsets)
    if strength is None:
        strong.rank = OPTIONAL
    wiring.add(strong)


def _link_overlaps(wiring: Wiring, distincts: Sequence[Distinct]) -> None:
    """Find the permutations of the same values that share two variables or more."""
    kinds: dict[tuple[int, int], list[frozenset[int]]] = defaultdict(list)
    for distinct in paced(distincts):
        variables = distinct.variables
        if len(set(distinct.offsets)) == 1 and wiring.narrow(*variables):
            values = {value for variable in variables for value in wiring.domains[variable]}
            if len(values) == len(variables) and max(values) - min(values) < 64:
                kinds[min(values), sum(1 << (v - min(values)) for v in values)].append(
                    frozenset(variables)
                )
    pairs = []
    for (base, _), units in kinds.items():
        containing = defaultdict(list)
        for number, unit in enumerate(units):
            for variable in unit:
                containing[variable].append(number)
        shared = Counter(
            pair for numbers in containing.values() for pair in combinations(numbers[:8], 2)
        )
        for (one, other), count in shared.items():
            left, right = sorted(units[one] - units[other]), sorted(units[other] - units[one])
            if count > 1 and left:
                pairs.append((left, right, [wiring.domains[x][0] - base for x in left + right]))
    for start in range(0, min(len(pairs), 8 * len(distincts)), LEFTOVERS_TOGETHER):
        wiring.add(Leftovers(pairs[start : start + LEFTOVERS_TOGETHER]))


def _cliques(wiring: Wiring) -> list[Distinct]:
    """Groups of variables that `!=` makes all different, grown greedily to cover its pairs.

    Only a group with nearly as many members as values is worth counting values for.
    """
    rows = wiring.unequal_rows()
    neighbours: dict[int, set[int]] = defaultdict(set)
    for one, other in without_lone_edges(rows[rows[:, 2] == 0, :2]).tolist():
        neighbours[one].add(other)
        neighbours[other].add(one)
    size = {variable: len(wiring.domains[variable]) for variable in neighbours}
    grower, found = Grower(neighbours), []
    for clique in grower.covering(x for x, near in neighbours.items() if len(near) + 2 >= size[x]):
        if len(clique) > 3 and len(clique) + 1 >= max(size[member] for member in clique):
            found.append(Distinct(clique, [0] * len(clique), "value"))
        grower.effort -= 15  # for the edge itself
        if grower.effort <= 0:
            break
    return found
