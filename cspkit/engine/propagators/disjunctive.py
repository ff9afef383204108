# cython: infer_types=True
"""Tasks of which no two overlap.

A task that must start before another can end comes first, so the other waits for its end. That is
all that the pairs of tasks say about bounds, found here by sorting and not pair by pair. Running
time backwards gives the same rule for the latest starts.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import RAISED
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
                if not self._wait(store, task, backwards):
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

    def _wait(self, store: Store, task: int, backwards: int) -> bool:
        """Start it after all the others that must come first."""
        start, variable = self.earliest[task], self.variables[task]
        first = place = backwards * self.tasks
        while True:
            store.clock.spend(16)
            beyond = first + self.tasks
            while place < beyond:  # find the first that can start after this task's end
                middle = (place + beyond) >> 1
                if self.latest[self.by_latest[middle]] < start + self.duration[task]:
                    place = middle + 1
                else:
                    beyond = middle
            if place == first:
                return True
            other = self.last[place - 1]
            if other == task:
                other = self.runner_up[place - 1]
            if self._end(other) <= start:
                return True
            start, store.detail = self._end(other), (self.tasks * task + other) * store.logging
            if backwards and not store.at_most(variable, -start - self.duration[task]):
                return False
            if not backwards and not store.at_least(variable, start):
                return False

    def explain(self, why: Explanation) -> int:
        first, second = why.detail // self.tasks, why.detail % self.tasks
        if why.kind == RAISED:
            first, second = second, first
        start, duration = self.variables[first], self.variables[self.tasks + first]
        following = self.variables[second]
        could_not_precede(why, following, self.variables[self.tasks + second], start)
        return pushed_apart(why, start, duration, following)


def could_not_precede(why: Explanation, start: int, duration: int, following: int) -> int:
    """State that `start + duration > following`. Any slack goes to a bound that it makes
    needless, or else half to each.
    """
    length = why.low(duration)
    least, most = why.high(following), why.low(start) + length - 1
    time = (least + most) >> 1
    if why.root_high(following) <= most:
        time = why.root_high(following)
    elif why.root_low(start) + length > least:
        time = why.root_low(start) + length - 1
    why.at_least(duration, length)
    why.at_least(start, time + 1 - length)
    return why.at_most(following, time)


def pushed_apart(why: Explanation, start: int, duration: int, following: int) -> int:
    """State why `start + duration <= following` raised `following`, or lowered `start`."""
    why.at_least(duration, why.low(duration))
    if why.kind == RAISED:
        return why.at_least(start, why.bound - why.low(duration))
    return why.at_most(following, why.bound + why.low(duration))
