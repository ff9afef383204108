# cython: infer_types=True
"""Tasks of which no two overlap.

A task that must start before another can end comes first, so the other waits for its end. That is
all that the pairs of tasks say about bounds, found here by sorting and not pair by pair. Running
time backwards gives the same rule for the latest starts.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import BOUNDS


class Disjunctive(Propagator):
    def __init__(self, variables: Sequence[int]) -> None:
        """The starts, then the durations, which are not negative."""
        super().__init__(variables, BOUNDS, COSTLY)
        self.tasks = self.count // 2
        self.earliest: memoryview = longs(self.memory, self.tasks)
        self.latest = longs(self.memory, self.tasks)
        self.duration: memoryview = longs(self.memory, self.tasks)
        self.by_latest = ints(self.memory, [*range(self.tasks)] * 2)  # forwards, then backwards
        # Of the first k tasks by latest start: the one that ends last, and the runner-up.
        self.last, self.runner_up = ints(self.memory, self.count), ints(self.memory, self.count)
        self.work *= 16

    def propagate(self, store: Store) -> bool:
        for backwards in range(2):
            for task in range(self.tasks):
                low, high = store.low[self.variables[task]], store.high[self.variables[task]]
                self.duration[task] = duration = store.low[self.variables[self.tasks + task]]
                self.earliest[task] = -high - duration if backwards else low
                self.latest[task] = -low - duration if backwards else high
            self._sort(store, backwards * self.tasks)
            for task in range(self.tasks):
                start = self._wait(store, task, backwards * self.tasks)
                variable = self.variables[task]
                store.clock.spend(0)
                if backwards and not store.at_most(variable, -start - self.duration[task]):
                    return False
                if not backwards and not store.at_least(variable, start):
                    return False
        return True

    def _sort(self, store: Store, first: int) -> int:
        """By insertion, as the order seldom changes much. Then note who ends last."""
        order, last, runner_up = self.by_latest, -1, -1
        for end in range(first, first + self.tasks):
            task, place = order[end], end
            while place > first and self.latest[order[place - 1]] > self.latest[task]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = task
            store.clock.spend(end - place)
        for place in range(first, first + self.tasks):
            task = order[place]
            if self._end(task) > self._end(last):
                last, runner_up = task, last
            elif self._end(task) > self._end(runner_up):
                runner_up = task
            self.last[place], self.runner_up[place] = last, runner_up
        return 0

    def _end(self, task: int) -> int:
        """Its earliest end; for -1, a time before any."""
        return self.earliest[task] + self.duration[task] if task >= 0 else -(2**63 - 1)

    def _wait(self, store: Store, task: int, first: int) -> int:
        """The earliest start after all the others that must come first."""
        start, place = self.earliest[task], first
        while start <= self.latest[task]:
            store.clock.credit -= 16
            beyond = first + self.tasks
            while place < beyond:  # find the first that can start after this task's end
                middle = (place + beyond) >> 1
                if self.latest[self.by_latest[middle]] < start + self.duration[task]:
                    place = middle + 1
                else:
                    beyond = middle
            if place == first:
                break
            other = self.last[place - 1]
            free = self._end(self.runner_up[place - 1] if other == task else other)
            if free <= start:
                break
            start = free
        return start
