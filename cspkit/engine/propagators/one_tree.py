# cython: infer_types=True
"""Held and Karp's lower bound on the length of a tour, for arcs with directions.

Take from a tour the arc that enters its `root`, and ignore directions: what is left is a spanning
tree. (A node that is left out of the tour hangs from the root, by its loop.) So the cheapest such
tree, with the cheapest arc into the root, costs no more than any tour. A tour also leaves and
enters each node once, so a price on leaving or entering a node adds the same to every tour, and
changes the tree. Subgradient steps look for the prices that give the highest bound.

The outcome is an inequality in integers, which holds for every tour through the root:

    length >= constant + sum(reduced(node, successor) for each node)

It holds for any prices, any tree and any labels on the tree's edges. For let the `barrier` between
two nodes be the greatest label on the tree's path between them. No spanning tree has barriers that
add up to less than the labels do, and an arc's reduced cost is what it costs above its barrier. So
the floating point in the steps can make the bound weak, but not wrong.
"""

from typing import Any

import cython
import numpy as np

from cspkit.engine.clock import Clock

if not cython.compiled:
    from cspkit.engine.machine import doubles, ints, longs

    # Costs are under 2**36, and nodes no more than 2**10, so no sum overflows.
    DEAREST, FORCED, FAR = 2**45, 2**49, 2**62  # a price; a fixed arc's discount; no arc at all


class OneTree:
    def __init__(self, costs: Any, clock: Clock, symmetric: bool) -> None:
        """If the costs are `symmetric`, a node has one price for both leaving and entering."""
        self.memory: list[Any] = []
        self.count = count = len(costs)
        self.costs: memoryview = longs(self.memory, costs)
        self.clock, self.symmetric = clock, symmetric
        # All that the inequality is made from, in one block.
        block = np.zeros(5 * count, np.int64)
        self.state = longs(self.memory, block)
        self.price: memoryview = longs([], block[: 2 * count])  # to leave each node, then to enter
        self.order = longs([], block[2 * count :])  # the root, and then parents before children
        self.parent, self.label = longs([], block[3 * count :]), longs([], block[4 * count :])
        self.barrier: memoryview = longs(self.memory, count * count)

        self.tail, self.head = ints(self.memory, count * count), ints(self.memory, count * count)
        self.cost, self.weight = longs(self.memory, count**2), longs(self.memory, count**2)
        self.links = ints(self.memory, 4 * count * count)  # a row for each node: other end, arc
        self.linked, self.closing = ints(self.memory, count), ints(self.memory, count)
        self.via = ints(self.memory, count)  # the arc to a node's parent, or into the root
        self.key, self.fringe = longs(self.memory, count), ints(self.memory, count)
        self.excess, self.best = ints(self.memory, 2 * count), longs(self.memory, 2 * count)
        self.direction = doubles(self.memory, 2 * count)

    def clear(self, root: int) -> None:
        self.root, self.arcs, self.closers, self.discount = root, 0, 0, 0
        for node in range(self.count):
            self.linked[node] = 0

    def add(self, tail: int, head: int, fixed: bool) -> None:
        arc = self.arcs
        self.arcs += 1
        self.tail[arc], self.head[arc] = tail, self.count + head
        self.cost[arc] = self.costs[tail * self.count + head] - FORCED * fixed
        self.discount += FORCED * fixed
        if head == self.root:
            self.closing[self.closers] = arc
            self.closers += 1
        elif tail == head or tail == self.root:
            self._link(self.root, head, arc)
        else:
            self._link(tail, head, arc)
            self._link(head, tail, arc)

    def _link(self, node: int, other: int, arc: int) -> None:
        place = 4 * self.count * node + self.linked[node]
        self.links[place], self.links[place + 1] = other, arc
        self.linked[node] += 2

    def span(self) -> bool:
        """Find the cheapest tree at these prices, by Prim's method, and its `bound`.
        False if the arcs hold no tree.
        """
        key, weight, price, fringe = self.key, self.weight, self.price, self.fringe
        self.clock.spend(2 * self.arcs + 16 * self.count)
        for arc in range(self.arcs):
            weight[arc] = self.cost[arc] + price[self.tail[arc]] + price[self.head[arc]]
        total, node, waiting = self.discount, self.root, 0
        for other in range(self.count):
            key[other] = FAR
            total -= price[other] + price[self.count + other]
        for place in range(self.closers):
            if weight[self.closing[place]] < key[node]:
                key[node], self.via[node] = weight[self.closing[place]], self.closing[place]
        for joined in range(self.count):
            if key[node] == FAR:
                return False
            total += key[node]
            self.order[joined], self.label[node], key[node] = node, key[node], -FAR
            place = 4 * self.count * node
            end = place + self.linked[node]
            while place < end:
                other, arc = self.links[place], self.links[place + 1]
                if weight[arc] < key[other]:
                    fringe[waiting] = other
                    waiting += key[other] == FAR
                    key[other], self.via[other], self.parent[other] = weight[arc], arc, node
                place += 2
            if not waiting:
                self.bound = total
                return joined == self.count - 1
            nearest, least = 0, FAR
            for place in range(waiting):
                if key[fringe[place]] < least:
                    nearest, least = place, key[fringe[place]]
            waiting -= 1
            node, fringe[nearest] = fringe[nearest], fringe[waiting]
        return False

    def ascend(self, goal: int, reach: int, patience: int, halvings: int, steps: int) -> bool:
        """Move the prices until the bound passes the goal, or stops rising. Each step aims at the
        goal, or `reach` above the best bound if that is nearer, and steps are halved whenever
        `patience` of them have gained nothing. False if the arcs hold no tree.
        """
        best, idle, pace = -FAR, 0, 5.0
        for place in range(2 * self.count):
            self.direction[place] = 0
        for _ in range(steps):
            if not self.span():
                return False
            if self.bound > goal:
                return True
            idle = 0 if self.bound > best + (min(goal - self.bound, reach) >> 7) else idle + 1
            if self.bound > best:
                best = self.bound
                for place in range(2 * self.count):
                    self.best[place] = self.price[place]
            if idle == patience:
                idle, pace, halvings = 0, pace / 2, halvings - 1
            if not halvings or not self._step(pace * (min(goal + 1, best + reach) - self.bound)):
                break
        for place in range(2 * self.count):
            self.price[place] = self.best[place]
        return self.span()

    def _step(self, gain: float) -> bool:
        """Raise the prices of what the tree does too often. False if it does everything once."""
        count, excess, direction = self.count, self.excess, self.direction
        for place in range(2 * count):
            excess[place] = -1
        for node in range(count):
            excess[self.tail[self.via[node]]] += 1
            excess[self.head[self.via[node]]] += 1
        for node in range(count if self.symmetric else 0):
            excess[node] = excess[count + node] = excess[node] + excess[count + node]
        norm = 0
        for place in range(2 * count):
            direction[place] = 0.7 * direction[place] + 0.3 * excess[place]  # damps zigzags
            norm += excess[place] * excess[place]
        if not norm:
            return False
        stride = gain * (1 + self.symmetric) / norm
        for place in range(2 * count):
            moved = max(-1.0 * DEAREST, min(self.price[place] + stride * direction[place], DEAREST))
            self.price[place] = cython.cast(cython.longlong, moved)
        return True

    def settle(self) -> int:
        """Make the inequality from `state`."""
        count, barrier, root = self.count, self.barrier, self.order[0]
        self.clock.spend(count * count // 2)
        self.constant = 0
        for joined in range(count):
            node = self.order[joined]
            self.constant += self.label[node] - self.price[node] - self.price[count + node]
            barrier[node * count + node] = -FAR
            for earlier in range(joined):
                other = self.order[earlier]
                highest = max(barrier[self.parent[node] * count + other], self.label[node])
                barrier[node * count + other] = barrier[other * count + node] = highest
        for node in range(count):
            barrier[node * count + node] = barrier[root * count + node]
            barrier[node * count + root] = self.label[root]
        return 0

    def reduced(self, tail: int, head: int) -> int:
        place = tail * self.count + head
        priced = self.costs[place] + self.price[tail] + self.price[self.count + head]
        return priced - self.barrier[place]
