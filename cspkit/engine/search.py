# cython: infer_types=True
"""The default search: depth first, two branches a node, as a loop that resumes after a solution.

Until the first solution, and throughout optimisation, it restarts at growing intervals. Each
restart first records what it has refuted as nogoods (Lecoutre, Sais, Tabary and Vidal), so that
is not searched again, and the search stays complete. A model may ask for other intervals, or none.
"""

from collections.abc import Callable, Iterable
from typing import Any

import cython
import numpy as np

from cspkit.engine.branching.brancher import Brancher
from cspkit.engine.network import Network

if not cython.compiled:
    from cspkit.engine.log import DECISION
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.store import AT_MOST

    # A frame of the stack: a decision, how to undo it, where the brancher had got to, and
    # whether it has been refuted, so that its opposite now holds.
    VARIABLE, RELATION, VALUE, MARK, START, REFUTED, FRAME = range(7)
    FIRST_RUN = 50  # failures before the first restart
    HARD = 1000  # failures before the optional propagators join in
    CROWDED = 1 << 22  # cells of nogoods, past which any schedule's runs grow longer
    SPARE = 1 << 15  # cells that a restart may add even then
    DEEPEST_PAUSE = 1000  # decisions; to say all that they have covered takes the square of it

GROWTH = 1.2  # of the failures allowed, from one run to the next
ENDLESS = 2.0**61  # more failures than any run has


class Search:
    def __init__(self, network: Network, brancher: Brancher, cost: int) -> None:
        """If `cost` is a variable and not -1, each solution makes it less than the last did."""
        self.network, self.brancher, self.cost = network, brancher, cost
        self.store, self.clock = network.store, network.store.clock
        self.memory: list[Any] = []
        self.exact = ints(self.memory, self.store.count)
        self.room = 64
        self.buffer = np.zeros(FRAME * self.room, np.int64)
        self.frames = longs([], self.buffer)
        self.schedule: Callable[[int], float] | None = None
        self.plain = self.single_run = False

    def follow(self, schedule: Callable[[int], float], plain: bool) -> None:
        """Allow each run the failures that the schedule gives for its number. If `plain`, every
        run branches in the same way, and asks for no more than a better solution.
        """
        self.schedule, self.plain, self.single_run = schedule, plain, schedule(0) >= ENDLESS

    def start(self, seeded: bool, seed: int) -> int:
        """Search from the store as it is, which must be at a fixpoint."""
        self.network.reset()
        self.brancher.reset(seeded, seed)
        self.depth = self.nodes = self.failures = self.runs = self.ambitions = 0
        self.found = self.exhausted = self.counting = self.bounded = False
        self.allowance: float = FIRST_RUN
        self.stretch, self.leap = 1.0, 0
        self.pause_at, self.patience = 2**62, 0
        self.paused, self.punctual = False, True
        self._allow()
        self.learnt: list[Any] | None = None
        return 0

    def resume(self, nogoods: Iterable[Any], runs: int) -> bool:
        """After `start`, take over from a search that was stopped. False if nothing is left."""
        self.learnt, self.runs = [], runs
        self.allowance = FIRST_RUN * GROWTH ** min(runs, 200)  # any more would overflow
        earlier_failures = (self.allowance - FIRST_RUN) / (GROWTH - 1)
        self.network.thorough = earlier_failures >= HARD
        return self._begin_run(nogoods)

    def nogoods(self) -> list[Any]:
        """What has been refuted since `resume`, wherever the search was stopped."""
        return [*(self.learnt or ()), *self._refutations(False)]

    def advance(self) -> bool:
        """Leave the next solution in the store. False if there is no other, or if it is `paused`.
        That is once the clock's work reaches `pause_at`, which each solution puts off by
        `patience`: at the next failure if it is `punctual` or will not restart, else at a restart.
        """
        if self.exhausted or (self.found and not self._leave_solution()):
            self.exhausted = True
            return False
        while True:
            start = self.frames[FRAME * (self.depth - 1) + START] if self.depth else 0
            start = self.brancher.choose(start)
            if start < 0 or (self.counting and self._count_last(start)):
                self.found = True
                self.pause_at = max(self.pause_at, self.clock.work() + self.patience)
                return True
            brancher = self.brancher
            if not self._decide(brancher.variable, brancher.relation, brancher.value, start):
                runs = self.runs
                anywhere = self.punctual or self.single_run or (self.found and self.cost < 0)
                if not self._recover():
                    self.exhausted = True
                    return False
                if self.clock.work() >= self.pause_at and (anywhere or self.runs > runs):
                    self.paused = self.depth <= DEEPEST_PAUSE or not self.found or self.cost >= 0
                    if self.paused:
                        return False

    def set_aside(self) -> bool:
        """Once paused, put all that it has covered into the nogoods, so that the store is free.
        False if nothing is left.
        """
        whole = self.found and self.cost < 0
        self.paused = self.found = self.bounded = False
        return self._back_to_root(whole)

    def trust(self, variables: Iterable[int]) -> None:
        """These, and no others, have no failing value left once all the rest are fixed."""
        self.memory[0].fill(0)
        for variable in variables:
            self.exact[variable] = True

    def count(self) -> int:
        """Run to the end or to a pause, adding each solution to the clock's tally."""
        self.counting = True
        while self.advance():
            self.clock.solutions += 1
        self.counting = False
        return 0

    def _count_last(self, start: int) -> bool:
        """If just one variable is open, and is trusted, tally all but one of its values untried."""
        order, size = self.brancher.order, self.store.size
        if start >= self.brancher.projected_end or not self.exact[order[start]]:
            return False
        for place in range(start + 1, self.brancher.length):
            if size[order[place]] > 1:
                return False
        others = size[order[start]] - 1
        if others >> 62:
            return False
        self.clock.solutions += others
        self.clock.spend(min(others, 10**6))  # which empties the tally before it can overflow
        return True

    def _decide(self, variable: int, relation: int, value: int, start: int) -> bool:
        if self.depth == self.room:
            self.room *= 2
            self.buffer = np.resize(self.buffer, FRAME * self.room)
            self.frames = longs([], self.buffer)
        frames, frame = self.frames, FRAME * self.depth
        frames[frame + VARIABLE], frames[frame + RELATION] = variable, relation
        frames[frame + VALUE], frames[frame + MARK] = value, self.store.mark()
        frames[frame + START], frames[frame + REFUTED] = start, False
        self.depth += 1
        return self._try(variable, relation, value)

    def _try(self, variable: int, relation: int, value: int) -> bool:
        self.clock.nodes += 1
        self.nodes += 1
        possible = not self.bounded or self.store.at_most(self.cost, self.bound)
        if not (possible and self.store.impose(variable, relation, value)):
            self.network.culprit = DECISION  # the last culprit's `detail` has been overwritten
        elif self.network.propagate():
            return True
        self.clock.failures += 1
        self.failures += 1
        self.brancher.blame(variable)
        return False

    def _backtrack(self) -> bool:
        """Take the opposite of the deepest decision for which that does not fail at once."""
        frames = self.frames
        while self.depth:
            frame = FRAME * (self.depth - 1)
            if frames[frame + REFUTED]:
                self.depth -= 1
                continue
            self.store.undo(frames[frame + MARK])
            frames[frame + REFUTED] = True
            opposite = frames[frame + RELATION] ^ 1
            if self._try(frames[frame + VARIABLE], opposite, frames[frame + VALUE]):
                return True
        return False

    def _recover(self) -> bool:
        """After a failure, reach a node that is still alive; False if there is none."""
        store, cost = self.store, self.cost
        while self._backtrack():
            if self.failures >= HARD:
                self.network.thorough = True
            if self.failures < self.restart_at or (self.found and cost < 0):
                return True
            self.allowance *= GROWTH
            if self.network.nogoods.used > CROWDED:
                self.stretch *= GROWTH
            self.runs += 1
            self.leap = 0
            if not self._restart():
                return False
            if not self.brancher.ambitious or store.size[cost] == 1:
                return True
            # By turns, ask for the least cost that is not ruled out, and for half the way there.
            slack = (store.high[cost] - store.low[cost]) >> 1 if self.ambitions & 1 else 0
            self.ambitions += 1
            if self._decide(cost, AT_MOST, store.low[cost] + slack, 0):
                return True
        return False

    def _refutations(self, whole: bool) -> list[Any]:
        """A clause for each refuted decision: it does not hold together with those above it.

        Where memory is short, the deepest are left out, unless the `whole` is asked for. That
        costs only time, as runs then grow.
        """
        frames, room = self.frames, max(CROWDED - self.network.nogoods.used, 0) + SPARE
        nogoods: list[Any] = []
        path: list[Any] = []
        for depth in range(self.depth):
            frame = FRAME * depth
            opposite = frames[frame + VARIABLE], frames[frame + RELATION] ^ 1, frames[frame + VALUE]
            if frames[frame + REFUTED]:
                self.clock.spend(10 * len(path))
                nogoods.append([opposite, *path[::-1]])
                room -= 3 * len(path)
                if room < 0 and not whole:
                    break
            else:
                path.append(opposite)
        return nogoods

    def _restart(self) -> bool:
        self.clock.restarts += 1
        return self._back_to_root(False)

    def _back_to_root(self, whole: bool) -> bool:
        """Begin another run, with what this one has refuted as nogoods."""
        nogoods = self._refutations(whole)
        if self.learnt is not None:
            self.learnt += nogoods
        if self.depth:
            self.store.undo(self.frames[MARK])
        self.depth = 0
        return self._begin_run(nogoods)

    def _allow(self) -> int:
        """Say when the run that begins here is to end."""
        if self.schedule is not None:
            self.allowance = min(self.schedule(self.runs) * self.stretch, ENDLESS)
        self.restart_at = self.failures + int(self.allowance)
        return 0

    def _begin_run(self, nogoods: Iterable[Any]) -> bool:
        self._allow()
        if not self.plain:
            self.brancher.restart(self.runs)
        for nogood in nogoods:
            if not self.network.nogoods.add(nogood):
                return False
        return self.network.propagate()

    def carry_on(self) -> bool:
        """After `set_aside`, once the store is as it was then, or narrower."""
        return self._begin_run(())

    def _leave_solution(self) -> bool:
        if self.cost >= 0:
            return self._demand_better()
        # Below the variables that tell solutions apart, one way to finish was enough.
        end = self.brancher.projected_end
        while self.depth and self.frames[FRAME * (self.depth - 1) + START] >= end:
            self.depth -= 1
        return self._backtrack()

    def _demand_better(self) -> bool:
        """While improvements come easily, ask for twice as much each time."""
        store, cost = self.store, self.cost
        bound = store.low[cost] - 1
        if self.single_run:  # carry on from here, with the bound added to every later decision
            self.bounded, self.bound = True, bound
            return self._recover()
        self.brancher.remember()
        if not (self._restart() and store.at_most(cost, bound) and self.network.propagate()):
            return False
        step = min(self.leap >> 2, (store.high[cost] - store.low[cost]) >> 1)
        self.leap = 2 * min(self.leap, 2**61) + 1
        if step == 0 or self.plain or self._decide(cost, AT_MOST, store.high[cost] - step, 0):
            return True
        return self._recover()

    def solve_each(self, givens: Any, free: int, limit: int, results: Any) -> int:
        """Search once for each row of givens, in which `free` gives nothing, for up to `limit`
        solutions. Each row of `results` gets: 1 when done, their number, the nodes, the first.
        """
        memory: list[Any] = []
        given, result = longs(memory, givens), longs(memory, results)
        rows, width = givens.shape
        store = self.store
        for row in range(rows):
            mark, consistent, place = store.mark(), True, row * (width + 3)
            self.start(False, 0)
            for variable in range(width):
                value = given[row * width + variable]
                if value != free and not store.assign(variable, value):
                    consistent = False
                    break
            consistent = consistent and self.network.propagate()
            while consistent and result[place + 1] < limit and self.advance():
                result[place + 1] += 1
                if result[place + 1] == 1:
                    for variable in range(width):
                        result[place + 3 + variable] = store.low[variable]
            result[place], result[place + 2] = 1, self.nodes
            store.undo(mark)
        return 0
