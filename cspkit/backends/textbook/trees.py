"""Tree-structured problems, and cutset conditioning (Russell and Norvig, "The Structure of
Problems").

In a tree, once each parent is consistent with its children, assigning parents first never fails.
In any other graph, search a cutset, whose removal leaves trees, and solve those for each answer.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import networkx as nx

from cspkit.backends.textbook.backtracking import Search, Strategy, backtrack
from cspkit.backends.textbook.consistency import forward_check, revise
from cspkit.backends.textbook.events import Plan, Revise, WipeOut
from cspkit.backends.textbook.heuristics import selector
from cspkit.backends.textbook.network import Arc, Network, Relation
from cspkit.backends.textbook.state import State
from cspkit.errors import Unsupported
from cspkit.model.display import listing
from cspkit.model.expressions import And
from cspkit.model.problem import Constraint


def condition_on(cutset: Sequence[int], state: State, strategy: Strategy) -> Search:
    network = state.network
    forest = constraint_graph(network)
    forest.remove_nodes_from(cutset)
    order, arcs = [], []
    between = _relations_by_pair(network, set(cutset))
    for component in sorted(nx.connected_components(forest), key=min):
        order.append(network.variables[min(component)])
        for parent, child in nx.bfs_edges(forest, min(component), sort_neighbors=sorted):
            order.append(network.variables[child])
            arcs.append(_joint_arc(network, parent, between[frozenset([parent, child])]))

    in_order = Strategy(selector("first", state), strategy.order, forward_check)

    def solve_trees(state: State) -> Search:
        for arc in reversed(arcs):  # from the leaves up
            yield Revise(arc, revise(state, arc))
            if not state.domains[arc.variable]:
                state.stats.failures += 1
                yield WipeOut(arc.variable)
                return
        yield backtrack(state, in_order, order)

    searched = [network.variables[id] for id in cutset]
    yield Plan(tuple(searched), tuple(order))
    conditioning = Strategy(strategy.select, strategy.order, forward_check)
    yield backtrack(state, conditioning, searched, then=solve_trees)


def constraint_graph(network: Network) -> "nx.Graph[int]":
    """Variables' ids, with an edge wherever two share a relation."""
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(len(network.variables)))
    for relation in network.relations:
        for x, y in combinations(relation.scope, 2):
            network.budget.check()
            graph.add_edge(x.id, y.id)
    return graph


def cycle_cutset(network: Network) -> list[int]:
    """Greedily, the busiest variable among the cycles. The smallest cutset is NP-hard to find."""
    cutset = []
    graph = constraint_graph(network)
    while graph := nx.k_core(graph, 2):  # what is left once leaves are plucked, over and over
        network.budget.check()
        cutset.append(min(graph, key=lambda id: (-len(graph[id]), id)))
        graph.remove_node(cutset[-1])
    return sorted(cutset)


def require_forest(network: Network) -> None:
    graph = constraint_graph(network)
    if graph and not nx.is_forest(graph):
        cycle = listing(network.variables[edge[0]] for edge in nx.find_cycle(graph))
        raise Unsupported(f"finds a cycle through {cycle}; for a tree's algorithm, use 'cutset'")


def _relations_by_pair(network: Network, cutset: set[int]) -> dict[frozenset[int], list[Relation]]:
    between = defaultdict(list)
    for relation in network.relations:
        between[frozenset(x.id for x in relation.scope) - cutset].append(relation)
    return between


def _joint_arc(network: Network, parent: int, relations: list[Relation]) -> Arc:
    """One value of the child must satisfy all its relations with the parent at once."""
    relation = relations[0]
    if len(relations) > 1:
        joint = And(*(each.condition for each in relations))
        relation = Relation(joint, Constraint(joint, None, "", 0), network)
    return next(arc for arc in relation.arcs if arc.variable.id == parent)
