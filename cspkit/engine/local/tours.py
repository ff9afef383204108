# cython: infer_types=True
"""A short tour, found quickly and with no proof: iterated local search.

A move swaps two neighbouring stretches of the tour, or reverses one if costs are symmetric. Only
moves that give a node one of its nearest successors are tried, and only from nodes whose arcs have
changed. When no move helps, a random swap shakes the tour; a longer outcome is undone.
"""

from typing import Any

import cython
import numpy as np

from cspkit.engine.clock import Clock

if not cython.compiled:
    from cspkit.engine.machine import ints, longs, scramble

NEAREST = 6


class TourSearch:
    def __init__(self, costs: Any, clock: Clock) -> None:
        """There must be eight nodes or more."""
        self.memory: list[Any] = []
        self.count = count = len(costs)
        self.costs: memoryview = longs(self.memory, costs)
        self.clock = clock
        self.symmetric = np.array_equal(costs, costs.T)
        others = np.where(np.eye(count, dtype=bool), costs.max() + 1, costs)
        ranked = np.argsort(others, axis=1, kind="stable")
        self.near, self.width = ints(self.memory, ranked[:, :NEAREST].copy()), NEAREST
        tour, free = [0], np.arange(count) > 0
        while len(tour) < count:
            tour.append(ranked[tour[-1]][free[ranked[tour[-1]]].argmax()])
            free[tour[-1]] = False
        self.tour: memoryview = ints(self.memory, tour)
        self.place = ints(self.memory, np.argsort(tour))
        self.best, self.spare = ints(self.memory, count), ints(self.memory, count)
        self.stack, self.stacked = ints(self.memory, count), ints(self.memory, count)
        self.height = self.state = self.change = 0

    def successors(self, shakes: int) -> list[int]:
        count = self.count
        for node in range(count):
            self._wake(node)
        for shake in range(shakes + 1):
            self.change = 0
            if shake:
                start, most = self._random(count), min(count // 3, 30)
                middle = 1 + self._random(most)
                end = middle + 1 + self._random(most)
                self._swap(start, middle, end)
                self._swap(
                    start, end - middle + self._random(middle), end + 1 + self._random(most - 1)
                )
            self._descend()
            self.clock.spend(count)
            for place in range(count):
                if self.change <= 0:
                    self.best[place] = self.tour[place]
                else:
                    self.tour[place], self.place[self.best[place]] = self.best[place], place
        found = []
        for node in range(count):
            found.append(self._at(self.place[node] + 1))
        return found

    def _random(self, limit: int) -> int:
        self.state = scramble(self.state)
        return (self.state >> 1) % limit

    def _at(self, place: int) -> int:
        return self.tour[self._wrapped(place)]

    def _wrapped(self, place: int) -> int:
        return place + self.count * ((place < 0) - (place >= self.count))

    def _cost(self, tail: int, head: int) -> int:
        return self.costs[tail * self.count + head]

    def _wake(self, node: int) -> None:
        if not self.stacked[node]:
            self.stack[self.height], self.stacked[node] = node, True
            self.height += 1

    def _descend(self) -> int:
        while self.height:
            self.height -= 1
            node = self.stack[self.height]
            self.stacked[node] = False
            self.clock.spend(40)
            if not (
                self.symmetric and (self._try_reversal(node, 1) or self._try_reversal(node, -1))
            ):
                self._try_swap(node)
        return 0

    def _try_swap(self, node: int) -> bool:
        start = self.place[node]
        after = self._at(start + 1)
        for one in range(self.width):
            second = self.near[node * self.width + one]  # where the second stretch begins
            gain = self._cost(node, after) - self._cost(node, second)
            if gain <= 0:
                break
            middle = self._wrapped(self.place[second] - start - 1)
            last = self._at(start + middle)
            gain += self._cost(last, second)
            for other in range(self.width):
                rest = self.near[last * self.width + other]  # what follows the second stretch
                end = self._wrapped(self.place[rest] - start - 1)
                if end > middle:
                    final = self._at(start + end)
                    closing = self._cost(last, rest) + self._cost(final, after)
                    if gain + self._cost(final, rest) > closing:
                        self._swap(start, middle, end)
                        return True
        return False

    def _swap(self, start: int, middle: int, end: int) -> None:
        """Counting from `start`, swap the places from 1 to `middle` with the rest up to `end`."""
        self._join(start, start + middle + 1)
        self._join(start + middle, start + end + 1)
        self._join(start + end, start + 1)
        for step in range(end):
            self.spare[step] = self._at(start + 1 + step)
        for step in range(end):
            self._put(start + 1 + step, self.spare[middle + step - end * (middle + step >= end)])

    def _join(self, tail: int, head: int) -> None:
        """Account for a new arc between two places."""
        node = self._at(tail)
        self.change += self._cost(node, self._at(head)) - self._cost(node, self._at(tail + 1))
        self._wake(node)
        self._wake(self._at(head))

    def _put(self, place: int, node: int) -> None:
        self.tour[self._wrapped(place)], self.place[node] = node, self._wrapped(place)

    def _try_reversal(self, node: int, way: int) -> bool:
        after = self._at(self.place[node] + way)
        for one in range(self.width):
            other = self.near[node * self.width + one]
            gain = self._cost(node, after) - self._cost(node, other)
            if gain <= 0:
                break
            beyond = self._at(self.place[other] + way)
            gain += self._cost(other, beyond) - self._cost(after, beyond)
            if gain > 0:
                first = self.place[after if way > 0 else other]
                last = first + self._wrapped(self.place[other if way > 0 else after] - first)
                while first < last:
                    moved = self._at(first)
                    self._put(first, self._at(last))
                    self._put(last, moved)
                    first, last = first + 1, last - 1
                self.change -= gain
                self._wake(node)
                self._wake(after)
                self._wake(other)
                self._wake(beyond)
                return True
        return False
