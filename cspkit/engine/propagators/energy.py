# cython: infer_types=True
"""Whether a resource has room for its tasks' energy, which is duration times demand.

A window of time runs from some task's earliest start to some task's latest end. It must hold all
the tasks that lie within it, and the compulsory parts of the others (Vilím's timetable edge
finding; Schutt, Feydy and Stuckey explain it). Timetabling alone sees nothing wrong with a hundred
tasks that each have a choice of the same ten places.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import OPTIONAL
    from cspkit.engine.store import BOUNDS


class Energy(Propagator):
    def __init__(self, variables: Sequence[int]) -> None:
        """The variables of a `Cumulative`, small enough that no sum of energies overflows."""
        super().__init__(variables, BOUNDS, OPTIONAL)
        self.tasks = tasks = self.count // 3
        self.earliest, self.deadline = longs(self.memory, tasks), longs(self.memory, tasks)
        self.duration, self.demand = longs(self.memory, tasks), longs(self.memory, tasks)
        self.free = longs(self.memory, tasks)  # the energy outside its compulsory part
        self.order = ints(self.memory, range(tasks))  # by earliest start
        # The energy of all compulsory parts before a task's earliest start, and its deadline.
        self.before, self.until = longs(self.memory, tasks), longs(self.memory, tasks)
        self.opens = self.closes = 0  # the window that was last overfull

    def propagate(self, store: Store) -> bool:
        self._read(store)
        capacity, order = store.high[self.variables[3 * self.tasks]], self.order
        for last in range(self.tasks):
            if not self.free[last]:
                continue
            store.clock.spend(self.tasks)
            closes, energy = self.deadline[last], self.until[last]
            for place in range(self.tasks - 1, -1, -1):
                task = order[place]
                if self.deadline[task] <= closes:
                    energy += self.free[task]
                    if energy - self.before[task] > capacity * (closes - self.earliest[task]):
                        self.opens, self.closes = self.earliest[task], closes
                        return False
        return True

    def _read(self, store: Store) -> int:
        tasks, variables, order = self.tasks, self.variables, self.order
        for end in range(tasks):
            task, place = order[end], end
            self.duration[task] = duration = store.low[variables[tasks + task]]
            self.demand[task] = store.low[variables[2 * tasks + task]]
            self.earliest[task] = earliest = store.low[variables[task]]
            self.deadline[task] = store.high[variables[task]] + duration
            self.before[task] = self.until[task] = 0
            while place and self.earliest[order[place - 1]] > earliest:
                order[place] = order[place - 1]
                place -= 1
            order[place] = task
        for task in range(tasks):
            begins, demand = self.deadline[task] - self.duration[task], self.demand[task]
            length = max(self.earliest[task] + self.duration[task] - begins, 0)
            self.free[task] = (self.duration[task] - length) * demand
            if length:
                store.clock.spend(tasks)
                for other in range(tasks):
                    self.before[other] += demand * max(
                        min(self.earliest[other] - begins, length), 0
                    )
                    self.until[other] += demand * max(min(self.deadline[other] - begins, length), 0)
        return 0

    def explain(self, why: Explanation) -> int:
        """It only ever fails. Energy beyond an overload pays for leaving tasks out, and then for
        weaker bounds.
        """
        tasks, capacity = self.tasks, self.variables[3 * self.tasks]
        slack = -why.high(capacity) * (self.closes - self.opens) - 1
        for task in range(tasks):
            slack += self.demand[task] * self._inside(
                task, self.earliest[task], self.deadline[task] - self.duration[task]
            )
        for task in range(tasks - 1, -1, -1):
            start, duration, demand = self.variables[task], self.duration[task], self.demand[task]
            inside = self._inside(task, self.earliest[task], self.deadline[task] - duration)
            given = self._inside(task, why.root_low(start), why.root_high(start))
            if demand * (inside - given) <= slack:
                slack, inside = slack - demand * (inside - given), given
            if inside and demand:
                why.at_least(start, self.opens + inside - duration)
                why.at_most(start, self.closes - inside)
                why.at_least(self.variables[tasks + task], duration)
                why.at_least(self.variables[2 * tasks + task], demand)
        return why.at_most(capacity, why.high(capacity))

    def _inside(self, task: int, earliest: int, latest: int) -> int:
        """For how long the task must run within the window, if it starts between these times."""
        duration = self.duration[task]
        ends = min(earliest + duration - self.opens, self.closes - latest)
        return max(min(ends, duration, self.closes - self.opens), 0)
