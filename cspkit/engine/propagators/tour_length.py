# cython: infer_types=True
"""The costs of a circuit's arcs, and some other terms, add up to no more than a constant.

Other propagators check that. This one adds the inequality of `OneTree`, and treats it as a sum:
each node adds at least its least reduced cost, and an arc goes if it would add more than is left.
The facts behind that are the absent arcs that would have added less.
"""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.one_tree import OneTree
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED
    from cspkit.engine.machine import (
        as_integer,
        as_word,
        bit,
        ceiling_divide,
        longs,
        lowest,
        words,
    )
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.propagators.circuit import at_root, lacked
    from cspkit.engine.propagators.one_tree import FAR
    from cspkit.engine.store import DOMAIN

    LONG_ASCENT, SHORT_ASCENT = 30_000_000, 1_000_000  # the most arcs that one may weigh

MOST_NODES, HIGHEST_COST = 2**10, 2**30


class TourLength(Propagator):
    def __init__(
        self,
        store: Store,
        successors: Sequence[int],
        costs: Any,
        terms: Sequence[tuple[int, int]],
        constant: int,
        symmetric: bool,
    ) -> None:
        """`costs` is a matrix, from 0 to `HIGHEST_COST`. A term is a variable and a coefficient."""
        super().__init__([*successors, *[term[0] for term in terms]], DOMAIN, COSTLY)
        self.nodes = nodes = len(successors)
        self.coefficient = longs(self.memory, [0] * nodes + [term[1] for term in terms])
        self.constant, self.longest, self.idempotent = constant, int(costs.max(axis=1).sum()), True
        self.scale = min(2**16, 2**36 // (int(costs.max()) + 1))  # prices are finer than costs
        self.tree = OneTree(costs * self.scale, store.clock, symmetric)
        ranked = np.sort(costs, axis=1)
        spread = ranked[:, min(5, nodes - 1)] - ranked[:, 1]
        self.reach = self.scale * (1 + nodes * int(np.median(spread)) // 4)
        self.words = (nodes + 63) >> 6
        self.least = longs(self.memory, nodes)  # each node's least reduced cost
        # On the trail: the last run's prices, the arcs of its tree, and its room.
        self.kept = store.reserve([0] * (3 * nodes + 1))
        self.runs = self.recalled = 0
        self.forget()
        self.cheaper = words(self.memory, nodes * self.words)  # to explain: the arcs under `least`,
        self.saving = longs(self.memory, nodes)  # and how far under it they go

    def forget(self) -> None:
        """Forget what earlier searches have shown of where effort pays."""
        self.root, self.record, self.misses, self.rest = 0, FAR, 0, 0

    def propagate(self, store: Store) -> bool:
        for node in range(self.nodes):
            if not store.clamp(self.variables[node], 0, self.nodes - 1):
                return False
        room = self.constant  # the most that the tour may cost
        for term in range(self.nodes, self.count):
            variable, coefficient = self.variables[term], self.coefficient[term]
            room -= min(coefficient * store.low[variable], coefficient * store.high[variable])
        if room < 0 or not self._find_root(store) or self._is_current(store, room):
            return True
        if self.rest and room >= self.record:  # the less it finds, the more turns it sits out
            self.rest -= 1
            return True
        self.misses = min(self.misses + 1, 4000)
        self.rest = self.misses >> 4
        if not self._ascend(store, room):
            return True
        self._measure(store)
        self._note(store)
        length = ceiling_divide(self.bound, self.scale)
        if length > room:
            self.misses, self.rest = max(self.misses - 60, 0) >> 1, 0
            return False
        if not self._limit_terms(store, room - max(length, 0)):
            return False
        return room >= self.longest or self._filter(store, room * self.scale - self.bound)

    def _find_root(self, store: Store) -> bool:
        """It must be a node that is toured."""
        for _ in range(self.nodes):
            if not store.contains(self.variables[self.root], self.root):
                return True
            self.root = (self.root + 1) % self.nodes
        return False

    def _is_current(self, store: Store, room: int) -> bool:
        """Would the last run's tree, and its room, be the same now?"""
        nodes = self.nodes
        if as_integer(store.bits[self.kept + 3 * nodes]) != room + 1:
            return False
        for node in range(nodes):
            arc = as_integer(store.bits[self.kept + 2 * nodes + node])
            tail, head = arc >> 16, arc & 0xFFFF
            if not store.contains(self.variables[tail], head):
                if not (self.tree.symmetric and store.contains(self.variables[head], tail)):
                    return False
        return True

    def _ascend(self, store: Store, room: int) -> bool:
        """Improve the prices that this branch last had. A new least room is worth a long look."""
        tree, nodes = self.tree, self.nodes
        self._load_arcs(store)
        for place in range(2 * nodes):
            tree.price[place] = as_integer(store.bits[self.kept + place])
        goal, size = min(room, self.longest) * self.scale, tree.arcs + 8 * nodes
        self.recalled = 0
        if room < self.record:
            self.record = room
            found = tree.ascend(goal, self.reach, 25, 9, 1 + LONG_ASCENT // size)
        else:
            found = tree.ascend(goal, self.reach, 6, 2, 1 + SHORT_ASCENT // size)
        if found and tree.bound <= goal:
            for place in range(2 * nodes):
                store.write(self.kept + place, as_word(tree.price[place]))
            for node in range(nodes):
                tail, head = tree.tail[tree.via[node]], tree.head[tree.via[node]] - nodes
                store.write(self.kept + 2 * nodes + node, tail << 16 | head)
            store.write(self.kept + 3 * nodes, room + 1)
        return found

    def _load_arcs(self, store: Store) -> int:
        """Of two opposite arcs with one cost, the tree needs only one."""
        tree, root = self.tree, self.root
        tree.clear(root)
        for tail in range(self.nodes):
            variable = self.variables[tail]
            fixed = store.size[variable] == 1
            store.clock.spend(4 * store.size[variable])
            head = store.low[variable]
            while head <= store.high[variable]:
                twin = tree.symmetric and head < tail and not fixed and tail != root != head
                if not (twin and store.contains(self.variables[head], tail)):
                    tree.add(tail, head, fixed)
                head = store.next_value(variable, head + 1)
        return 0

    def _measure(self, store: Store) -> int:
        tree = self.tree
        tree.settle()
        self.bound = tree.constant
        for tail in range(self.nodes):
            variable, least = self.variables[tail], FAR
            for place in range(self.words):
                heads = store.window(variable, 64 * place)
                while heads:
                    least = min(least, tree.reduced(tail, 64 * place + lowest(heads)))
                    heads &= heads - 1
            self.least[tail] = least
            self.bound += least
        return 0

    def _note(self, store: Store) -> int:
        """Keep what it takes to make this run's inequality again."""
        if store.logging:
            self.runs += 1
            store.detail = store.log.noted
            store.log.note(self.runs)
            for place in range(5 * self.nodes):
                store.log.note(self.tree.state[place])
            for node in range(self.nodes):
                store.log.note(self.least[node])
        return 0

    def _limit_terms(self, store: Store, spare: int) -> bool:
        for term in range(self.nodes, self.count):
            variable, coefficient = self.variables[term], self.coefficient[term]
            low, high, rise = store.low[variable], store.high[variable], spare // abs(coefficient)
            if rise < high - low:
                if coefficient > 0 and not store.at_most(variable, low + rise):
                    return False
                if coefficient < 0 and not store.at_least(variable, high - rise):
                    return False
        return True

    def _filter(self, store: Store, gap: int) -> bool:
        for tail in range(self.nodes):
            variable, most = self.variables[tail], self.least[tail] + gap
            for place in range(self.words):
                kept = heads = store.window(variable, 64 * place)
                while heads:
                    if self.tree.reduced(tail, 64 * place + lowest(heads)) > most:
                        kept ^= bit(lowest(heads))
                    heads &= heads - 1
                if not store.keep_window(variable, 64 * place, kept):
                    return False
        return True

    def explain(self, why: Explanation) -> int:
        """Suppose the opposite. Whatever the bound then exceeds the room by can pay for leaving
        some nodes' facts out.
        """
        room = self.constant
        for term in range(self.nodes, self.count):
            variable, coefficient = self.variables[term], self.coefficient[term]
            if variable == why.variable:
                room -= coefficient * (why.bound + (1 if coefficient > 0 else -1))
            elif coefficient > 0:
                room -= coefficient * why.low(variable)
                why.at_least(variable, why.low(variable))
            else:
                room -= coefficient * why.high(variable)
                why.at_most(variable, why.high(variable))
        if room < 0:
            return 0
        self._recall(why)
        spare = self.bound - min(room, self.longest) * self.scale - 1
        for tail in range(self.nodes if why.kind != FAILED else 0):
            if self.variables[tail] == why.variable:
                least, heads = FAR, why.values
                while heads:
                    least = min(least, self.tree.reduced(tail, why.start + lowest(heads)))
                    heads &= heads - 1
                spare += least - self.least[tail]
        for tail in range(self.nodes):
            if self.variables[tail] != why.variable:
                if self.saving[tail] <= spare:
                    spare -= self.saving[tail]
                else:
                    lacked(why, self.variables[tail], self.cheaper, tail * self.words)
        root = self.tree.order[0]
        return why.lacks(self.variables[root], root)

    def _recall(self, why: Explanation) -> int:
        tree, nodes, notes = self.tree, self.nodes, why.log.notes
        if self.recalled == notes[why.detail]:
            return 0
        for place in range(5 * nodes):
            tree.state[place] = notes[why.detail + 1 + place]
        self.recalled = 0
        tree.settle()
        self.bound, self.recalled = tree.constant, notes[why.detail]
        for tail in range(nodes):
            least = self.least[tail] = notes[why.detail + 1 + 5 * nodes + tail]
            self.bound += least
            self.saving[tail] = 0
            for place in range(self.words):
                cheaper, heads = 0, at_root(why, self.variables[tail], 64 * place)
                while heads:
                    saving = least - tree.reduced(tail, 64 * place + lowest(heads))
                    cheaper |= bit(lowest(heads)) * (saving > 0)
                    self.saving[tail] = max(self.saving[tail], saving)
                    heads &= heads - 1
                self.cheaper[tail * self.words + place] = cheaper
        return 0
