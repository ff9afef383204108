# cython: infer_types=True
"""One tour through the nodes, given that their successors are all different.

A path of fixed successors may not close while it leaves out a node that must be toured (Caseau
and Laburthe), and every such node must be reachable.

Both have one explanation, after Francis and Stuckey: a tour leaves every set that holds some of its
nodes and not all. So the facts are that no other arc left the path, or the nodes that were reached.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import as_integer, as_word, below, bit, ints, lowest, words
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import DOMAIN


def at_root(why: Explanation, variable: int, start: int) -> int:
    """The 64 values from `start` on, as they were before the first decision."""
    moment, why.moment = why.moment, 1
    found = why.window(variable, start)
    why.moment = moment
    return found


def lacked(why: Explanation, variable: int, masks: memoryview, first: int) -> int:
    """State that a successor had none of the nodes in the words from `masks[first]` on."""
    stated = why.count
    for place in range(why.root_low(variable) >> 6, (why.root_high(variable) >> 6) + 1):
        if masks[first + place]:
            doomed = masks[first + place] & at_root(why, variable, 64 * place)
            why.lacks_window(variable, 64 * place, doomed)
        if why.count > stated + 2 and why.fixed(variable):  # two bounds say more, in fewer facts
            why.count = stated
            return why.bounds(variable)
    return 0


class Circuit(Propagator):
    def __init__(self, successors: Sequence[int], optional: bool) -> None:
        """With `optional`, a node that is its own successor is left out; not all may be."""
        super().__init__(successors, DOMAIN, COSTLY)
        self.optional = optional
        self.entered, self.stack = ints(self.memory, self.count), ints(self.memory, self.count)
        self.words = (self.count + 63) >> 6
        self.outside: memoryview = words(self.memory, self.words)  # the nodes that are not in a set
        self.work *= 1 + self.count // 16

    def propagate(self, store: Store) -> bool:
        needed, anchor, loops = 0, -1, 0
        for node in range(self.count):
            self.entered[node] = False
        for node in range(self.count):
            variable = self.variables[node]
            if not store.clamp(variable, 0, self.count - 1):
                return False
            if not self.optional and self.count > 1 and not store.remove(variable, node):
                return False
            if self._is_needed(store, node):
                needed, anchor = needed + 1, node
            loops += store.size[variable] == 1 and not self._is_needed(store, node)
            if store.size[variable] == 1:
                if self.entered[store.low[variable]]:
                    return store.fail(variable)
                self.entered[store.low[variable]] = True
        if needed == 0:
            return loops < self.count
        return self._keep_paths_open(store, needed) and self._connect(store, anchor)

    def _is_needed(self, store: Store, node: int) -> bool:
        return not self.optional or not store.contains(self.variables[node], node)

    def _begin_set(self) -> None:
        for place in range(self.words):
            self.outside[place] = below(self.count - 64 * place)

    def _is_outside(self, node: int) -> bool:
        return self.outside[node >> 6] & bit(node & 63) != 0

    def _connect(self, store: Store, anchor: int) -> bool:
        """Whatever cannot be reached from a toured node is left out."""
        self._begin_set()
        self.outside[anchor >> 6] ^= bit(anchor & 63)
        self.stack[0], height, reached = anchor, 1, 1
        while height and reached < self.count:
            height -= 1
            variable = self.variables[self.stack[height]]
            for place in range(store.low[variable] >> 6, (store.high[variable] >> 6) + 1):
                fresh = store.window(variable, 64 * place) & self.outside[place]
                self.outside[place] ^= fresh
                while fresh:
                    self.stack[height] = 64 * place + lowest(fresh)
                    height, reached, fresh = height + 1, reached + 1, fresh & (fresh - 1)
        if reached == self.count:
            return True
        noted = not store.logging
        for node in range(self.count):
            variable = self.variables[node]
            if self._is_outside(node) and not store.low[variable] == store.high[variable] == node:
                if not noted:
                    store.detail, noted = 1 + store.log.noted, True
                    for place in range(self.words):
                        store.log.note(as_integer(self.outside[place]))
                if not store.assign(variable, node):
                    return False
        return True

    def _keep_paths_open(self, store: Store, needed: int) -> bool:
        for start in range(self.count):
            if self.entered[start] or store.size[self.variables[start]] > 1:
                continue
            node, covered = start, 0
            while store.size[self.variables[node]] == 1 and covered < needed:
                node, covered = store.low[self.variables[node]], covered + 1
            if covered + self._is_needed(store, node) < needed:
                store.detail = -1 - start
                if not store.remove(self.variables[node], start):
                    return False
                if store.size[self.variables[node]] == 1:
                    return True  # the paths have changed, and that wakes this again
        return True

    def explain(self, why: Explanation) -> int:
        """A negative detail gives a path's first node; a positive one, where a set is noted."""
        if why.detail == 0:
            return Propagator.explain(self, why)
        end = -1
        if why.detail > 0:
            for place in range(self.words):
                self.outside[place] = as_word(why.log.notes[why.detail - 1 + place])
        else:
            self._begin_set()
            end = -1 - why.detail
            while self._is_outside(end):
                self.outside[end >> 6] ^= bit(end & 63)
                if self.variables[end] != why.variable:
                    end = why.low(self.variables[end])
        for node in range(self.count):
            if node != end and not self._is_outside(node):
                lacked(why, self.variables[node], self.outside, 0)
        return self._name_toured(why, why.detail < 0) if self.optional else 0

    def _name_toured(self, why: Explanation, outside: bool) -> int:
        """State that a node on this side of the set was toured: the one that was known first."""
        chosen, earliest, stated = -1, why.moment, why.count
        for node in range(self.count):
            if self._is_outside(node) == outside and not why.contains(self.variables[node], node):
                why.lacks(self.variables[node], node)
                if why.count == stated:
                    return 0
                why.count = stated
                if why.entries[stated] < earliest:
                    chosen, earliest = node, why.entries[stated]
        return why.lacks(self.variables[chosen], chosen)
