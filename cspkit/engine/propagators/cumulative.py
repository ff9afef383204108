# cython: infer_types=True
"""Tasks on a shared resource, by timetabling.

Wherever it starts, a task runs from its latest start to its earliest end. These compulsory parts
add up to a profile, and each task is pushed off the stretches of it where it would not fit.

A push is explained by one point in time, and just enough of the tasks that had to run then, with
the weakest bounds that still make them (Schutt, Feydy, Stuckey and Wallace).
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

    PEAK, PUSH, TOO_TALL, ALONE, BESIDE = range(5)  # the rules
    STRIDES = 4  # a stretch that is this many times a task's length is crossed in one push


class Cumulative(Propagator):
    def __init__(self, variables: Sequence[int]) -> None:
        """The starts, then the durations, the demands and the capacity; only starts are < 0.
        Explanations draw on the first tasks first, so those should have the largest demands.
        """
        super().__init__(variables, BOUNDS, COSTLY)
        self.tasks = tasks = self.count // 3
        self.time = longs(self.memory, 2 * tasks + 1)  # where each stretch begins
        self.load = longs(self.memory, 2 * tasks + 1)
        # The bounds that the profile was built from: pushing one task may move another's.
        self.earliest, self.latest = longs(self.memory, tasks), longs(self.memory, tasks)
        self.duration, self.demand = longs(self.memory, tasks), longs(self.memory, tasks)
        # Step 2t is where task t's compulsory part begins, and 2t + 1 where it ends.
        self.by_time = ints(self.memory, range(2 * tasks))
        self.work *= 4

    def propagate(self, store: Store) -> bool:
        tasks, variables = self.tasks, self.variables
        for task in range(tasks):
            self.earliest[task] = store.low[variables[task]]
            self.latest[task] = store.high[variables[task]]
            self.duration[task] = store.low[variables[tasks + task]]
            self.demand[task] = store.low[variables[2 * tasks + task]]
        self._list_steps(store)
        top, capacity = self._add_up(), variables[3 * tasks]
        peak = self.load[top] if self.points else 0
        if peak > store.low[capacity]:
            self._because(store, PEAK, -1, (self.time[top] + self.time[top + 1] - 1) >> 1)
            if not store.at_least(capacity, peak):
                return False
        most = store.high[capacity]
        for task in range(tasks):
            tallest = store.high[variables[2 * tasks + task]]
            if peak + tallest <= most:
                continue
            if tallest > self.demand[task] or tallest > most:
                if not self._trim(store, task, most):
                    return False
            if self.earliest[task] < self.latest[task] and self.duration[task]:
                if not self._push(store, task, most - self.demand[task]):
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

    def _add_up(self) -> int:
        """Turn the steps into stretches, of which the last is empty. Returns the highest."""
        points = top = load = 0
        for step in range(self.points):
            load += self.load[step]
            if step + 1 == self.points or self.time[step + 1] > self.time[step]:
                self.time[points], self.load[points] = self.time[step], load
                top = points if load > self.load[top] else top
                points += 1
        self.points = points
        return top

    def _stretch_at(self, time: int) -> int:
        """-1 before the first."""
        low, count = -1, self.points + 1
        while count > 1:  # no branch on the times: which way it would go is a toss-up
            half = count >> 1
            low += half * (self.time[low + half] <= time)
            count -= half
        return low

    def _because(self, store: Store, rule: int, task: int, time: int) -> int:
        if store.logging:
            store.detail = store.log.noted
            store.log.note(8 * task + rule)
            store.log.note(time)
        return 0

    def _trim(self, store: Store, task: int, capacity: int) -> bool:
        """A task that lasts at all needs room for its demand."""
        demand = self.variables[2 * self.tasks + task]
        if self.demand[task] > capacity:
            self._because(store, TOO_TALL, task, 0)
            return store.at_most(self.variables[self.tasks + task], 0)
        if self.duration[task] and store.high[demand] > capacity:
            self._because(store, ALONE, task, 0)
            if not store.at_most(demand, capacity):
                return False
        begins, ends = self.latest[task], self.earliest[task] + self.duration[task]
        point = max(self._stretch_at(begins), 0)
        while begins < ends and point < self.points - 1 and self.time[point] < ends:
            room = capacity - self.load[point] + self.demand[task]
            if room < store.high[demand]:
                self._because(store, BESIDE, task, max(self.time[point], begins))
                if not store.at_most(demand, room):
                    return False
            point += 1
            store.clock.credit -= 1
        return True

    def _push(self, store: Store, task: int, room: int) -> bool:
        """Keep the task off the stretches where the others need more than `room`."""
        start, duration, time = self.variables[task], self.duration[task], self.time
        earliest, latest = self.earliest[task], self.latest[task]
        own_start, own_end = latest, earliest + duration
        point = max(self._stretch_at(earliest), 0)
        while point < self.points - 1 and time[point] < earliest + duration:
            begin, end = time[point], time[point + 1]
            if self.load[point] > room and not own_start <= begin < own_end:
                self._because(store, PUSH, task, begin)
                strides = store.logging and (end - earliest) // STRIDES < duration
                while earliest < end:
                    earliest = min(end, earliest + duration) if strides else end
                    if not store.at_least(start, earliest):
                        return False
            point += 1
            store.clock.credit -= 1
        point = min(self._stretch_at(latest + duration - 1), self.points - 2)
        while point >= 0 and latest < time[point + 1]:
            begin, end = time[point], time[point + 1]
            if self.load[point] > room and not own_start <= begin < own_end:
                self._because(store, PUSH, task, end - 1)
                strides = store.logging and (latest - begin) // STRIDES < duration
                while latest + duration > begin:
                    latest = (max(begin, latest) if strides else begin) - duration
                    if not store.at_most(start, latest):
                        return False
            point -= 1
            store.clock.credit -= 1
        store.clock.spend(0)
        return True

    def explain(self, why: Explanation) -> int:
        note, time = why.log.notes[why.detail], why.log.notes[why.detail + 1]
        rule, task = note & 7, note >> 3
        if rule == PEAK:
            self._crowd(why, -1, time, time, why.bound)
            return 0
        capacity, start = self.variables[3 * self.tasks], self.variables[task]
        duration, demand = self.variables[self.tasks + task], self.variables[2 * self.tasks + task]
        most, length = why.high(capacity), why.low(duration)
        if rule == TOO_TALL:
            why.at_least(demand, most + 1)
            return why.at_most(capacity, most)
        if rule == ALONE:
            why.at_least(duration, 1)
            return why.at_most(capacity, why.bound)
        first = last = time
        if rule == BESIDE:
            height = why.bound + 1
            why.at_most(start, time)
            why.at_least(start, time + 1 - length)
        else:
            height = why.low(demand)
            why.at_least(demand, height)
            if why.kind == RAISED:  # any lesser start would have run into `first` to `last`
                last = max(why.bound - 1, time)
                first = min(why.low(start) + length - 1, last)
                why.at_least(start, first + 1 - length)
            else:
                first = min(why.bound + length, time)
                last = max(why.high(start), first)
                why.at_most(start, last)
        why.at_least(duration, length)
        load = self._crowd(why, task, first, last, most - height + 1)
        return why.at_most(capacity, load + height - 1)

    def _crowd(self, why: Explanation, but: int, first: int, last: int, enough: int) -> int:
        """State that other tasks ran all through these times. Returns their demands' sum."""
        tasks, variables, store, load = self.tasks, self.variables, why.store, 0
        for task in range(tasks):
            if load >= enough:
                break
            start, duration = variables[task], variables[tasks + task]
            if store.high[start] > first or store.low[start] + store.low[duration] <= last:
                continue  # not even now
            length, demand = why.low(duration), why.low(variables[2 * tasks + task])
            if task != but and demand and why.high(start) <= first:
                if why.low(start) + length > last:
                    load += demand
                    why.at_most(start, first)
                    why.at_least(start, last + 1 - length)
                    why.at_least(duration, length)
                    why.at_least(variables[2 * tasks + task], demand)
        return load
