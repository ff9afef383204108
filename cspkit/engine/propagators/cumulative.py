# cython: infer_types=True
"""Tasks on a shared resource, by timetabling.

Wherever it starts, a task runs from its latest start to its earliest end. These compulsory parts
add up to a profile, and each task is pushed off the stretches of it where it would not fit.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import BOUNDS


class Cumulative(Propagator):
    def __init__(self, variables: Sequence[int]) -> None:
        """The starts, then the durations, the demands and the capacity; only starts are < 0."""
        super().__init__(variables, BOUNDS, COSTLY)
        self.tasks = self.count // 3
        self.time = longs(self.memory, 2 * self.tasks + 1)  # where each stretch begins
        self.load = longs(self.memory, 2 * self.tasks + 1)
        # The bounds that the profile was built from: pushing one task may move another's.
        self.earliest, self.latest = longs(self.memory, self.tasks), longs(self.memory, self.tasks)
        self.duration, self.demand = longs(self.memory, self.tasks), longs(self.memory, self.tasks)
        # Step 2t is where task t's compulsory part begins, and 2t + 1 where it ends.
        self.by_time = ints(self.memory, range(2 * self.tasks))
        self.work *= 16

    def propagate(self, store: Store) -> bool:
        tasks, capacity = self.tasks, self.variables[3 * self.tasks]
        for task in range(tasks):
            earliest, latest = store.low[self.variables[task]], store.high[self.variables[task]]
            duration = store.low[self.variables[tasks + task]]
            demand = store.low[self.variables[2 * tasks + task]]
            self.earliest[task], self.latest[task] = earliest, latest
            self.duration[task], self.demand[task] = duration, demand
        self._list_steps(store)
        for point in range(1, self.points):
            self.load[point] += self.load[point - 1]
            if self.time[point] > self.time[point - 1]:
                if not store.at_least(capacity, self.load[point - 1]):
                    return False
        for task in range(tasks):  # noqa: SIM110 (a generator would not compile to a loop)
            if not self._push(store, task, store.high[capacity]):
                return False
        return True

    def _list_steps(self, store: Store) -> int:
        """Sort the compulsory parts' steps by insertion, from the order that they last had."""
        by_time, points = self.by_time, 0
        for end in range(2 * self.tasks):
            step = by_time[end]
            task = step >> 1
            begins, ends = self.latest[task], self.earliest[task] + self.duration[task]
            if begins >= ends or not self.demand[task]:
                continue
            time, place = ends if step & 1 else begins, points
            by_time[end] = by_time[points]
            while place and self.time[place - 1] > time:
                self.time[place], self.load[place] = self.time[place - 1], self.load[place - 1]
                by_time[place] = by_time[place - 1]
                place -= 1
            self.time[place], by_time[place] = time, step
            self.load[place] = -self.demand[task] if step & 1 else self.demand[task]
            store.clock.credit -= points - place
            points += 1
        self.points = points
        return 0

    def _steps_by(self, time: int) -> int:
        """How many steps come no later than this."""
        low, high = 0, self.points
        while low < high:
            middle = (low + high) >> 1
            if self.time[middle] <= time:
                low = middle + 1
            else:
                high = middle
        return low

    def _push(self, store: Store, task: int, capacity: int) -> bool:
        start, duration, demand = self.variables[task], self.duration[task], self.demand[task]
        earliest, latest = self.earliest[task], self.latest[task]
        if duration == 0:
            return True
        if demand > capacity:
            return False
        own_start, own_end = latest, earliest + duration
        if earliest == latest:  # all of it is in the profile
            return True
        point = max(self._steps_by(earliest) - 1, 0)
        while point < self.points - 1 and self.time[point] < earliest + duration:
            begin, end = self.time[point], self.time[point + 1]
            if begin < end and self.load[point] + demand > capacity:
                if not own_start <= begin < own_end:
                    earliest = end
            point += 1
            store.clock.credit -= 1
        point = min(self._steps_by(latest + duration - 1), self.points - 1) - 1
        while point >= 0 and latest < self.time[point + 1]:
            begin, end = self.time[point], self.time[point + 1]
            if begin < end and self.load[point] + demand > capacity:
                if begin < latest + duration and not own_start <= begin < own_end:
                    latest = begin - duration
            point -= 1
            store.clock.credit -= 1
        store.clock.spend(0)
        return store.clamp(start, earliest, latest)
