"""Which variable to assign next, and in what order to try its values.

`min` and `sorted` keep the first of equals, so a tie goes to the earlier declaration.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cspkit.backends.textbook.consistency import forward_arcs
from cspkit.backends.textbook.network import Arc, Relation
from cspkit.backends.textbook.smallest_first import SmallestFirst
from cspkit.backends.textbook.state import State, Values
from cspkit.backends.user_heuristics import name_of, their_order, their_select
from cspkit.model.expressions import Variable

Selector = Callable[[State, Sequence[Variable]], tuple[Variable, str]]  # a variable, and why
Ordering = tuple[Values, list[int]]  # the values and, from LCV, what each rules out
Orderer = Callable[[State, Variable], Ordering]


def first(state: State, candidates: Sequence[Variable]) -> tuple[Variable, str]:
    return candidates[0], "the next in order"


def mrv(state: State, candidates: Sequence[Variable]) -> tuple[Variable, str]:
    """Minimum remaining values: the variable most likely to fail soon."""
    return min(candidates, key=lambda x: len(state.domains[x])), "with the fewest values left"


def mrv_degree(state: State, candidates: Sequence[Variable]) -> tuple[Variable, str]:
    fewest = min(len(state.domains[x]) for x in candidates)
    tied = [x for x in candidates if len(state.domains[x]) == fewest]
    if len(tied) == 1:
        return mrv(state, tied)
    best = max(tied, key=lambda x: len(open_relations(state, x)))
    return best, "with the fewest values left and, of those, the most open constraints"


def dom_wdeg(state: State, candidates: Sequence[Variable]) -> tuple[Variable, str]:
    """Boussemart, Hemery, Lecoutre and Sais, 2004: a relation weighs more each time it fails."""

    def ratio(x: Variable) -> float:
        weight = sum(1 + state.failures[relation] for relation in open_relations(state, x))
        return len(state.domains[x]) / weight if weight else float("inf")

    return min(candidates, key=ratio), "with the fewest values for the weight of its constraints"


def open_relations(state: State, x: Variable) -> list[Relation]:
    """The relations between `x` and another unassigned variable. Their number is its degree."""
    state.network.budget.check()
    return [
        relation
        for relation in state.network.relations_on[x]
        if any(y is not x and y not in state.assignment for y in relation.scope)
    ]


def domain_order(state: State, x: Variable) -> Ordering:
    return preferred(state, x), []


def preferred(state: State, x: Variable) -> Values:
    """As declared, but for the weights that the model gave with `prefer`."""
    weights = state.network.problem.weights.get(x.id)
    if weights is None:
        return state.domains[x]
    if isinstance(weights, Mapping):
        return sorted(state.domains[x], key=lambda value: -weights.get(value, 0))
    return sorted(state.domains[x], key=lambda value: -weights[x.domain.position(value) or 0])


def lcv(state: State, x: Variable) -> Ordering:
    """Least constraining value: first the one that leaves the neighbours the most choice."""
    cost = {value: ruled_out(state, x, value) for value in preferred(state, x)}
    return sorted(cost, key=cost.__getitem__), sorted(cost.values())


def ruled_out(state: State, x: Variable, value: Any) -> int:
    """How many values forward checking would take from unassigned variables."""
    lost = set()
    for arc in forward_arcs(state, x):
        given = [value if y is x else state.assignment[y] for y in arc.others]
        for theirs in state.domains[arc.variable]:
            if not arc.allows(theirs, *given):
                lost.add((arc.variable.id, theirs))
    return len(lost)


def random_order(state: State, x: Variable) -> Ordering:
    return state.random.sample(state.domains[x], len(state.domains[x])), []


SELECTORS: dict[str, Selector] = {
    "first": first,
    "mrv": mrv,
    "mrv-degree": mrv_degree,
    "dom-wdeg": dom_wdeg,
}
ORDERERS: dict[str, Orderer] = {"domain": domain_order, "lcv": lcv, "random": random_order}


def selector(choice: str | Callable[..., Any], state: State) -> Selector:
    """A named heuristic or a function of the user's, kept to the model's `branch_on`.

    It serves the search of this one state, and is given the assigned variables too.
    """
    select = _users_selector(choice) if callable(choice) else SELECTORS[choice]
    by_size = SmallestFirst(state)

    def advised(state: State, variables: Sequence[Variable]) -> tuple[Variable, str]:
        if select is mrv and len(variables) == len(state.domains):
            return mrv(state, [by_size.first()])
        candidates = state.unassigned(variables)
        for group in map(set, state.network.problem.branch_first):
            if members := [x for x in candidates if x.id in group]:
                return select(state, members)
        return select(state, candidates)

    return advised


def _users_selector(function: Callable[..., Any]) -> Selector:
    select = their_select(function)

    def users(state: State, candidates: Sequence[Variable]) -> tuple[Variable, str]:
        left = {y: list(state.domains[y]) for y in candidates}
        return select(lambda: open_arcs(state), left), f"as {name_of(function)} says"

    return users


def orderer(choice: str | Callable[..., Any]) -> Orderer:
    if not callable(choice):
        return ORDERERS[choice]
    order = their_order(choice)

    def users(state: State, x: Variable) -> Ordering:
        left = {y: list(state.domains[y]) for y in state.unassigned(state.domains)}
        return order(lambda: open_arcs(state), x, left), []

    return users


def open_arcs(state: State) -> list[Arc]:
    """The arcs whose variables are all unassigned."""
    return state.network.arcs_among(set(state.unassigned(state.domains)))
