# cython: infer_types=True
"""What sets of tasks on one machine say, beyond what their pairs do (Carlier and Pinson; Vilím).

- Overload: the tasks that lie within a window cannot take longer than it lasts.
- Edge finding: if another task would overload the window, that task comes after them all.
- Predecessors: a task waits until all that come before it can be done, one after another.

Taken by earliest start and run without delay, the tasks fall into busy spells with idle time
between. No rule gains by looking across that, so each spell is taken alone, in quadratic time.
Running time backwards gives the same rules for the latest starts.
"""

from collections.abc import Sequence

import cython
import numpy as np

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import OPTIONAL
    from cspkit.engine.store import BOUNDS

    OVERLOAD, EDGE, PREDECESSORS = range(3)
    LONGEST_SPELL = 200  # tasks; a longer one is not worth its time


class EdgeFinding(Propagator):
    def __init__(self, variables: Sequence[int], pairs: Sequence[tuple[int, int]]) -> None:
        """The starts, the durations, and for each pair a 0/1 variable that says whether its first
        task comes first. A duration that can vary is not also a start.
        """
        super().__init__(variables, BOUNDS, OPTIONAL)
        self.tasks = tasks = (self.count - len(pairs)) // 2
        # For two tasks: twice the pair's variable, plus its value if the column's task is first.
        orders = np.full([tasks if pairs else 1] * 2, -1)
        for (one, other), variable in zip(pairs, variables[2 * tasks :], strict=True):
            orders[other, one], orders[one, other] = 2 * variable + 1, 2 * variable
        self.orders: memoryview = ints(self.memory, orders)
        self.paired = bool(pairs)
        self.by_earliest = ints(self.memory, [*range(tasks)] * 2)  # forwards, then backwards
        # These are in order of earliest start, for one direction.
        self.task, self.duration = ints(self.memory, tasks), longs(self.memory, tasks)
        self.earliest, self.deadline = longs(self.memory, tasks), longs(self.memory, tasks)
        self.pushed = longs(self.memory, tasks)  # how far this run has moved each
        self.members = ints(self.memory, tasks)
        self.backwards, self.work = 0, 20 + 8 * tasks

    def propagate(self, store: Store) -> bool:
        for backwards in range(2):
            self.backwards = backwards
            self._sort(store)
            first = 0
            while first < self.tasks:
                end, finish = first, self.earliest[first]
                while end == first or (end < self.tasks and self.earliest[end] < finish):
                    finish += self.duration[end]
                    end += 1
                if 2 < end - first <= LONGEST_SPELL:
                    store.clock.spend((end - first) * (end - first))
                    if not self._find_edges(store, first, end, finish):
                        return False
                    if not self._follow_predecessors(store, first, end):
                        return False
                first = end
        return True

    def _sort(self, store: Store) -> int:
        """By insertion, as the order seldom changes much."""
        order, offset, earliest = self.by_earliest, self.backwards * self.tasks, self.earliest
        for end in range(self.tasks):
            task, place = order[offset + end], end
            start, length = self.variables[task], store.low[self.variables[self.tasks + task]]
            time = -store.high[start] - length if self.backwards else store.low[start]
            while place and earliest[place - 1] > time:
                earliest[place] = earliest[place - 1]
                order[offset + place] = order[offset + place - 1]
                place -= 1
            earliest[place], order[offset + place] = time, task
            store.clock.spend(end - place)
        for place in range(self.tasks):
            self.task[place] = task = order[offset + place]
            start, length = self.variables[task], store.low[self.variables[self.tasks + task]]
            self.duration[place], self.pushed[place] = length, earliest[place]
            self.deadline[place] = earliest[place] + store.high[start] - store.low[start] + length
        return 0

    def _find_edges(self, store: Store, first: int, end: int, finish: int) -> bool:
        earliest, duration, deadline = self.earliest, self.duration, self.deadline
        for last in range(first, end):
            closes = deadline[last]
            if closes >= finish:  # the whole spell could be over by then
                continue
            total, done, since = 0, earliest[first], earliest[first]
            for place in range(end - 1, first - 1, -1):
                if deadline[place] <= closes:
                    total += duration[place]
                    if earliest[place] + total > done:
                        done, since = earliest[place] + total, earliest[place]
            if done > closes:
                self._because(store, OVERLOAD, -1, since, since, closes)
                return False
            reach = opens = earliest[first]
            for place in range(first, end):
                if deadline[place] <= closes:
                    if earliest[place] + total >= reach:
                        reach, opens = earliest[place] + total, earliest[place]
                    total -= duration[place]
                elif done > self.pushed[place] and duration[place]:
                    own = earliest[place] + total
                    if max(reach, own) + duration[place] > closes:
                        window = earliest[place] if own > reach else opens
                        self._because(store, EDGE, self.task[place], since, window, closes)
                        if not self._push(store, place, done):
                            return False
        return True

    def _follow_predecessors(self, store: Store, first: int, end: int) -> bool:
        earliest, duration = self.earliest, self.duration
        for place in range(first, end):
            task, ends = self.task[place], earliest[place] + duration[place]
            total, done, since = 0, self.pushed[place], 0
            for other in range(end - 1, first - 1, -1):
                order = self._order(self.task[other], task)
                if order >= 0:
                    before = store.low[order >> 1] + store.high[order >> 1] == 2 * (order & 1)
                else:
                    before = other != place and self.deadline[other] - duration[other] < ends
                if before:
                    total += duration[other]
                    if earliest[other] + total > done:
                        done, since = earliest[other] + total, earliest[other]
            if done > self.pushed[place]:
                self._because(store, PREDECESSORS, task, since, 0, 0)
                if not self._push(store, place, done):
                    return False
        return True

    def _order(self, one: int, other: int) -> int:
        """The entry of `orders` that says that one comes before the other; -1 if there is none."""
        if not self.paired:
            return -1
        return self.orders[one * self.tasks + other if self.backwards else other * self.tasks + one]

    def _push(self, store: Store, place: int, time: int) -> bool:
        self.pushed[place], start = time, self.variables[self.task[place]]
        if self.backwards:
            return store.at_most(start, -time - self.duration[place])
        return store.at_least(start, time)

    def _because(
        self, store: Store, rule: int, task: int, since: int, opens: int, closes: int
    ) -> int:
        """The tasks from `since` on do the pushing, and `opens` to `closes` is the window."""
        if store.logging:
            store.detail = store.log.noted
            store.log.note(8 * task + 2 * rule + self.backwards)
            store.log.note(since)
            store.log.note(opens)
            store.log.note(closes)
        return 0

    def explain(self, why: Explanation) -> int:
        notes, at = why.log.notes, why.detail
        rule, task, self.backwards = (notes[at] >> 1) & 3, notes[at] >> 3, notes[at] & 1
        since, opens, closes = notes[at + 1], notes[at + 2], notes[at + 3]
        bound = -why.bound - self._length(why, task) if self.backwards and task >= 0 else why.bound
        if rule == PREDECESSORS:
            return self._explain_wait(why, task, since, bound)
        count = total = pushing = 0
        for other in range(self.tasks):
            length, earliest = self._length(why, other), self._earliest(why, other)
            if other != task and length and earliest >= opens:
                if self._latest(why, other) + length <= closes:
                    self.members[count], count, total = other, count + 1, total + length
                    pushing += length * (rule == EDGE and earliest >= since)
        if rule == EDGE:
            total += self._length(why, task)
            self._not_before(why, task, opens)
        slack = opens + total - 1 - closes  # it pays for leaving tasks out, then a later deadline
        for place in range(count):
            other = self.members[place]
            if self._length(why, other) <= slack:
                if rule == OVERLOAD or self._earliest(why, other) < since:
                    self.members[place], slack = -1, slack - self._length(why, other)
        for place in range(count):
            other = self.members[place]
            if other >= 0:
                pushes = rule == EDGE and self._earliest(why, other) >= since
                self._not_before(why, other, max(opens, bound - pushing) if pushes else opens)
                self._not_after(why, other, closes + slack - self._length(why, other))
        return 0

    def _explain_wait(self, why: Explanation, task: int, since: int, bound: int) -> int:
        ends = self._earliest(why, task) + self._length(why, task)
        count = total = 0
        for other in range(self.tasks):
            if other != task and self._earliest(why, other) >= since:
                order = self._order(other, task)
                if order >= 0:
                    before = why.low(order >> 1) + why.high(order >> 1) == 2 * (order & 1)
                else:
                    before = self._latest(why, other) < ends
                if before and (not count or since + total < bound):
                    self.members[count], count = other, count + 1
                    total += self._length(why, other)
        for place in range(count):
            other = self.members[place]
            self._not_before(why, other, bound - total)
            if self._order(other, task) >= 0:
                why.bounds(self._order(other, task) >> 1)
            else:
                self._not_after(why, other, ends - 1)
                self._not_before(why, task, self._earliest(why, task))
        return why.at_least(self.variables[self.tasks + task], self._length(why, task))

    # The past, and facts about it, in the direction of time that is being explained.

    def _length(self, why: Explanation, task: int) -> int:
        return why.low(self.variables[self.tasks + task])

    def _earliest(self, why: Explanation, task: int) -> int:
        start = self.variables[task]
        return -why.high(start) - self._length(why, task) if self.backwards else why.low(start)

    def _latest(self, why: Explanation, task: int) -> int:
        start = self.variables[task]
        return -why.low(start) - self._length(why, task) if self.backwards else why.high(start)

    def _not_before(self, why: Explanation, task: int, time: int) -> int:
        """It started no earlier than this, and lasted as long as it did."""
        why.at_least(self.variables[self.tasks + task], self._length(why, task))
        if self.backwards:
            return why.at_most(self.variables[task], -time - self._length(why, task))
        return why.at_least(self.variables[task], time)

    def _not_after(self, why: Explanation, task: int, time: int) -> int:
        if self.backwards:
            return why.at_least(self.variables[task], -time - self._length(why, task))
        return why.at_most(self.variables[task], time)
