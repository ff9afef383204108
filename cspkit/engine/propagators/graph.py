# cython: infer_types=True
"""What the propagators on graphs share: searches to infer with, and cuts and paths to explain with.

Either the nodes or the edges have 0/1 variables. Each node has a `slot` for each of its edges, and
the slot's `gate` is the variable that says if one may go that way: the edge's, or its far end's.

A depth-first `walk` gives each node a low-link (Hopcroft and Tarjan): the earliest node that one
edge leads to from its subtree. If that is not above its parent, the parent is an articulation
point, which every way out of the subtree passes. If it is not even the parent, the edge to the
parent is a bridge.

A walk takes in the whole graph, and a decision changes little of it. So on a large graph the
learning search, which can jump back to a failure's cause, puts the walk off until it `is_due`.
"""

from collections.abc import Sequence

import cython
import numpy as np

from cspkit.engine.explanation import Explanation
from cspkit.engine.links import starts
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import as_integer, ints, longs
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import DOMAIN

    NEVER = 2**30  # later than any entry of the log
    # The tally: variables that are open, those fixed since the last walk, and the entries of the
    # log that have been read, or 0 if some changes may not be in it.
    OPEN, DEBT, READ = range(3)
    PACE = 10  # nodes of a walk that one fixed variable pays for
    FEW = 128  # variables; it is quicker to look at them all than to read the log

Edges = Sequence[tuple[int, int]]


class Graph(Propagator):
    def __init__(
        self, store: Store, variables: Sequence[int], size: int, edges: Edges, by_node: bool
    ) -> None:
        """The first variables are the nodes' if `by_node`, and otherwise the edges'."""
        super().__init__(variables, DOMAIN, COSTLY)
        self.size, self.edges, self.by_node = size, len(edges), by_node
        ends = np.array(edges, np.int64).reshape(-1)
        slots = np.argsort(ends, kind="stable")
        self.ends = ints(self.memory, ends)  # two for each edge
        self.first = ints(self.memory, starts(ends[slots], size))  # each node's first slot
        self.target, self.edge = ints(self.memory, ends[slots ^ 1]), ints(self.memory, slots >> 1)
        owners = ends[slots ^ 1] if by_node else slots >> 1
        self.gate: memoryview = ints(self.memory, np.array(variables, np.int64)[owners])
        self.undecided_only = 0  # 1 if a gate that is fixed either way is shut
        self.order: memoryview = ints(self.memory, size)  # the nodes as a search reached them
        self.number, self.low_link = ints(self.memory, size), ints(self.memory, size)
        self.parent, self.via = ints(self.memory, size), ints(self.memory, size)
        self.cursor, self.piece = ints(self.memory, size), ints(self.memory, size)
        self.mark, self.stamp = longs(self.memory, size), 0
        self.work, self.effort = 20, 4 * len(edges) + 4 * size
        # On the trail: each variable's size at the last look, and a tally.
        self.seen = store.reserve([0] * self.count)
        self.tally = store.reserve([self.count, size, 0])
        self.fresh = ints(self.memory, self.count)
        # To follow the log: the places of each variable from `base` on.
        places = np.argsort(variables, kind="stable")
        self.base = min(variables)
        self.span = max(variables) + 1 - self.base if self.count > FEW else 0
        self.places = ints(self.memory, places)
        self.listing = ints(self.memory, starts(np.array(variables)[places] - self.base, self.span))

    # Inferring.

    def look(self, store: Store) -> int:
        """List in `fresh` the places of the variables that have changed since the last look."""
        log, read = store.log, as_integer(store.bits[self.tally + READ])
        self.news = self.fixed = 0
        if store.logging and read and self.span and log.size - read < self.count:
            store.clock.credit -= log.size - read
            for entry in range(read, log.size):
                row = log.variable[entry] - self.base
                if 0 <= row < self.span:
                    for cell in range(self.listing[row], self.listing[row + 1]):
                        self._notice(store, self.places[cell])
        else:
            store.clock.credit -= self.count >> 1
            for place in range(self.count):
                if store.size[self.variables[place]] != as_integer(store.bits[self.seen + place]):
                    self._notice(store, place)
        store.write(self.tally + OPEN, store.bits[self.tally + OPEN] - self.fixed)
        return store.write(self.tally + READ, log.size if store.logging else 0)

    def _notice(self, store: Store, place: int) -> int:
        size = store.size[self.variables[place]]
        if size != as_integer(store.bits[self.seen + place]):
            store.write(self.seen + place, size)
            self.fresh[self.news] = place
            self.news, self.fixed = self.news + 1, self.fixed + (size == 1)
        return 0

    def is_due(self, store: Store, urgent: bool) -> bool:
        """After a look: have enough variables been fixed to pay for a walk?"""
        debt = as_integer(store.bits[self.tally + DEBT]) + self.fixed
        due = urgent or not store.bits[self.tally + OPEN] or PACE * debt >= self.size
        store.write(self.tally + DEBT, 0 if due else debt)
        store.clock.spend(self.effort if due else 0)
        return due

    def begin(self, store: Store) -> None:
        self.reached, self.moment = 0, store.log.size
        for node in range(self.size):
            self.number[node] = -1

    def enter(self, node: int, parent: int, via: int) -> None:
        self.order[self.reached], self.cursor[node] = node, self.first[node]
        self.number[node] = self.low_link[node] = self.reached
        self.parent[node], self.via[node] = parent, via
        self.reached += 1

    def walk(self, store: Store, root: int) -> None:
        """Search depth first from a node that has just been entered, through the open gates."""
        low, high, number, node = store.low, store.high, self.number, root
        while True:
            slot, end, least = self.cursor[node], self.first[node + 1], self.low_link[node]
            while slot < end:
                gate = self.gate[slot]
                if high[gate] > low[gate] & self.undecided_only:
                    if number[self.target[slot]] < 0:
                        break
                    if self.edge[slot] != self.via[node]:
                        least = min(least, number[self.target[slot]])
                slot += 1
            self.low_link[node], self.cursor[node] = least, slot + 1
            if slot < end:
                self.enter(self.target[slot], node, self.edge[slot])
                node = self.target[slot]
            elif node == root:
                return
            else:
                node = self.parent[node]
                self.low_link[node] = min(self.low_link[node], least)

    def find_piece(self, store: Store, root: int) -> None:
        """Add to `order` the nodes that true edges join to this one, which is not there yet.
        Their `piece` is the place where they begin.
        """
        place = self.reached
        self.enter(root, -1, -1)
        while place < self.reached:
            node, place = self.order[place], place + 1
            self.piece[node] = self.number[root]
            for slot in range(self.first[node], self.first[node + 1]):
                if store.low[self.gate[slot]] and self.number[self.target[slot]] < 0:
                    self.enter(self.target[slot], node, self.edge[slot])

    def remind(self, store: Store, one: int, other: int) -> int:
        """Note two numbers for the next change's explanation, and when this run began."""
        if store.logging:
            store.detail = 1 + store.log.noted
            store.log.note(self.moment)
            store.log.note(one)
            store.log.note(other)
        return 0

    # Explaining, by the variables as they were when the run began.

    def recall(self, why: Explanation) -> None:
        notes = why.log.notes
        self.moment = notes[why.detail - 1]
        self.one, self.other = notes[why.detail], notes[why.detail + 1]

    def since(self, why: Explanation, variable: int) -> int:
        """The entry that fixed a 0/1 variable; 0 if that was before any decision."""
        if why.store.size[variable] > 1:
            return NEVER
        log = why.log
        entry: int = log.last[variable]
        return log.previous[entry] if log.refused and entry == log.size - 1 else entry

    def was_true(self, why: Explanation, variable: int) -> bool:
        return why.store.low[variable] == 1 and self.since(why, variable) < self.moment

    def was_shut(self, why: Explanation, gate: int) -> bool:
        shut = why.store.high[gate] <= self.undecided_only
        return shut and self.since(why, gate) < self.moment

    def state(self, why: Explanation, variable: int) -> int:
        """State the value of a 0/1 variable."""
        return why.at_least(variable, 1) if why.store.low[variable] else why.at_most(variable, 0)

    def flood(self, why: Explanation, seed: int, barred_node: int, barred_edge: int) -> None:
        """Find the near side of a cut: what the seed reached, without passing what is barred.
        Those nodes are in `order`, and are marked `stamp`. A barred node is marked one less, and
        those behind shut gates two less.
        """
        self.stamp += 4
        self.order[0], self.mark[seed], self.reached, place = seed, self.stamp, 1, 0
        self.barred_edge = barred_edge
        if barred_node >= 0:
            self.mark[barred_node] = self.stamp - 1
        while place < self.reached:
            node, place = self.order[place], place + 1
            for slot in range(self.first[node], self.first[node + 1]):
                target = self.target[slot]
                if self.mark[target] < self.stamp - 1 and self.edge[slot] != barred_edge:
                    if self.was_shut(why, self.gate[slot]):
                        self.mark[target] = self.stamp - 2
                    else:
                        self.order[self.reached], self.mark[target] = target, self.stamp
                        self.reached += 1

    def state_cut(self, why: Explanation, far: int) -> int:
        """State the shut gates that part the flooded side from this node. The side's other gates,
        such as those round a hole in it, are not needed: a search from the far node misses them.
        """
        stamp, mark, height = self.stamp, self.mark, 1
        self.order[0], mark[far] = far, stamp - 3
        while height:
            height -= 1
            node = self.order[height]
            for slot in range(self.first[node], self.first[node + 1]):
                target, gate = self.target[slot], self.gate[slot]
                if mark[target] == stamp:
                    if self.edge[slot] != self.barred_edge:
                        self.state(why, gate)
                elif mark[target] == stamp - 2 and self.by_node:
                    mark[target] = stamp - 3
                    self.state(why, gate)
                elif mark[target] != stamp - 1 and mark[target] != stamp - 3:
                    if self.since(why, gate) or not self.was_shut(why, gate):
                        self.order[height], mark[target] = target, stamp - 3
                        height += 1
        return 0

    def spread(self, why: Explanation, seed: int, goal: int, most: int, assumed: int) -> None:
        """Search breadth first along true edges, until it has the goal, or so many nodes.
        The `assumed` edge counts as true; an edge given as `-2 - edge` counts as false.
        """
        self.stamp += 4
        self.order[0], self.mark[seed], self.reached, place = seed, self.stamp, 1, 0
        self.via[seed] = -1
        while place < self.reached < most and (goal < 0 or self.mark[goal] != self.stamp):
            node, place = self.order[place], place + 1
            for slot in range(self.first[node], self.first[node + 1]):
                target, edge = self.target[slot], self.edge[slot]
                if self.mark[target] != self.stamp and edge != -2 - assumed:
                    if edge == assumed or self.was_true(why, self.gate[slot]):
                        self.order[self.reached], self.mark[target] = target, self.stamp
                        self.parent[target], self.via[target] = node, edge
                        self.reached += 1

    def state_path(self, why: Explanation, start: int, end: int, assumed: int) -> int:
        """State the true edges of a shortest path."""
        self.spread(why, start, end, NEVER, assumed)
        while end != start:
            if self.via[end] != assumed:
                self.state(why, self.variables[self.via[end]])
            end = self.parent[end]
        return 0
