# cython: infer_types=True
"""A resource that has no room to spare, and so must be full at all times.

This is timetabling turned round. A task may run only from its earliest start to its latest end.
Where the tasks that may run are barely enough to fill the resource, the large ones must run.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import BOUNDS


class Filling(Propagator):
    def __init__(
        self,
        starts: Sequence[int],
        durations: Sequence[int],
        demands: Sequence[int],
        capacity: int,
        horizon: range,
    ) -> None:
        """All tasks lie within the horizon, where the load is always the capacity. The
        durations and the demands are numbers, and the demands descend.
        """
        super().__init__(starts, BOUNDS, COSTLY)
        self.duration: memoryview = longs(self.memory, durations)
        self.demand: memoryview = longs(self.memory, demands)
        self.capacity, self.surplus = capacity, sum(demands) - capacity
        self.opens, self.closes = horizon.start, horizon.stop
        # Step 2t is task t's earliest start, and 2t + 1 its latest end.
        self.by_time = ints(self.memory, range(2 * len(starts)))
        self.time = longs(self.memory, 2 * len(starts))
        self.work *= 8

    def propagate(self, store: Store) -> bool:
        self._sort(store)
        begin, spare = self.opens, -self.capacity
        for place in range(2 * self.count + 1):
            end = self.time[place] if place < 2 * self.count else self.closes
            if begin < end and spare < self.demand[0]:
                if not self._cover(store, begin, end, spare):
                    return False
            if place < 2 * self.count:
                step, begin = self.by_time[place], end
                spare += -self.demand[step >> 1] if step & 1 else self.demand[step >> 1]
        return True

    def _sort(self, store: Store) -> int:
        """By insertion, from the order that the steps last had."""
        for end in range(2 * self.count):
            step, place = self.by_time[end], end
            start = self.variables[step >> 1]
            time = store.high[start] + self.duration[step >> 1] if step & 1 else store.low[start]
            while place and self.time[place - 1] > time:
                self.time[place], self.by_time[place] = (
                    self.time[place - 1],
                    self.by_time[place - 1],
                )
                place -= 1
            self.time[place], self.by_time[place] = time, step
            store.clock.spend(end - place)
        return 0

    def _cover(self, store: Store, begin: int, end: int, spare: int) -> bool:
        """Each task that may run in this stretch, and cannot be spared, runs all through it."""
        if spare < 0:
            self._because(store, -1, begin)
            return False
        store.clock.spend(self.count)
        for task in range(self.count):
            if self.demand[task] <= spare:
                break
            start, duration = self.variables[task], self.duration[task]
            if store.low[start] <= begin and store.high[start] + duration >= end:
                if store.high[start] > begin:
                    self._because(store, task, begin)
                    if not store.at_most(start, begin):
                        return False
                if store.low[start] < end - duration:
                    self._because(store, task, end - 1)
                    if not store.at_least(start, end - duration):
                        return False
        return True

    def _because(self, store: Store, task: int, time: int) -> int:
        if store.logging:
            store.detail = (time - self.opens) * (self.count + 1) + task + 1
        return 0

    def explain(self, why: Explanation) -> int:
        """Too many others were away at that time."""
        task, time = why.detail % (self.count + 1) - 1, why.detail // (self.count + 1) + self.opens
        surplus = self.surplus - (self.demand[task] if task >= 0 else 0)
        for other in range(self.count):  # those that never could be there cost nothing to name
            start = self.variables[other]
            if not why.root_low(start) <= time < why.root_high(start) + self.duration[other]:
                surplus -= self.demand[other]
        for other in range(self.count):
            start, duration = self.variables[other], self.duration[other]
            if surplus < 0:
                break
            if other != task and why.root_low(start) <= time < why.root_high(start) + duration:
                if why.low(start) > time:
                    surplus -= self.demand[other]
                    why.at_least(start, time + 1)
                elif why.high(start) + duration <= time:
                    surplus -= self.demand[other]
                    why.at_most(start, time - duration)
        return 0
