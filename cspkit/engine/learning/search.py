# cython: infer_types=True
"""Decide, propagate, and on a conflict learn a clause and jump back to where it first applies.

Assumptions are the first decisions, so what is learnt does not depend on them. If one is refuted,
those that refute it are a core. Restarts follow Luby's sequence, and lose nothing that was learnt.
"""

from collections.abc import Callable, Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.branching.weighted_degree import WeightedDegree
from cspkit.engine.learning.activity import Activity
from cspkit.engine.learning.analysis import Analysis
from cspkit.engine.learning.choices import Choices
from cspkit.engine.learning.database import Database
from cspkit.engine.network import Network
from cspkit.engine.relaxation.steering import Steering

if not cython.compiled:
    from cspkit.engine.log import DECISION
    from cspkit.engine.machine import longs
    from cspkit.engine.store import ABOVE, AT_MOST, WITHIN

    # How things stood before a decision: in the store, in the log, and in the brancher's order.
    MARK, ENTRIES, NOTES, START, FRAME = range(5)
    FIRST_FORGETTING, MORE_EACH_TIME = 2000, 200  # conflicts
    RUN = 50  # conflicts for each unit of Luby's sequence
    FROM_BELOW = 8  # one run in so many tries to raise the bound on the cost
    SHAKE = 500  # conflicts before the first fresh start, and more before each next one


def luby(number: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, 1, ..., for numbers from 0."""
    size, power = 1, 1
    while size <= number:
        size, power = 2 * size + 1, 2 * power
    while size - 1 != number:
        size, power = size >> 1, power >> 1
        number %= size
    return power


class LearningSearch:
    def __init__(
        self, network: Network, brancher: WeightedDegree, cost: int, scores: Sequence[float]
    ) -> None:
        """`cost` is the variable to minimise, or -1. `scores` give the first order of decisions."""
        self.network, self.brancher, self.cost = network, brancher, cost
        self.store, self.log, self.clock = network.store, network.store.log, network.store.clock
        self.activity = Activity(self.store, scores)
        self.analysis, self.database = Analysis(network, self.activity), Database(network)
        self.choices = Choices(self.store, self.activity, brancher)
        self.room, self.buffer = 64, np.zeros(FRAME * 64, np.int64)
        self.frames = longs([], self.buffer)
        self.schedule: Callable[[int], float] | None = None  # in place of Luby's
        self.steering: Steering | None = None  # of the linear relaxation, if there is one
        self.conflicts = self.forgettings = self.runs = self.restart_at = 0
        self.forget_at = FIRST_FORGETTING
        self.shakes, self.shake_at = 0, SHAKE
        # Totals over all conflicts, by which to judge whether learning pays.
        self.glue = self.depth = 0.0

    def new_query(self) -> None:
        """The store must be at its root."""
        self.database.release()
        self.choices.guided, self.runs, self.leap = False, 0, 0
        self.choices.farthest = self.shakes = 0
        self.shake_at = self.conflicts + SHAKE
        self.found_at, self.climb, self.tried = -1, 0, 2**62
        self.bound = -(2**62)  # the least cost that is not ruled out

    def enter(self, assumptions: Sequence[tuple[int, int, int]]) -> bool:
        """Take over the store, which must be at its root. A wide variable is not assumed `EQUAL`.
        False if what has been learnt leaves no solution.
        """
        # The numbers of conflicts at which it takes up costly inference, lets the relaxation lead,
        # and pauses.
        self.thorough_at, self.led_at, self.give_up_at = 0, 0, 2**62
        self.assumed = 0
        self.assume(np.array(assumptions, np.int64))
        self.analysis.nogood.clear()
        self.activity.restore(-1)
        self.network.why.count = self.choices.start = 0
        self.choices.halved, self.probing = -1, False
        self.network.heeds_learnt, self.network.heeds_nogoods = True, False
        self.brancher.restart(0)
        if self.steering is not None:
            self.steering.resume()
        self._restart()
        return self.database.impose_units()

    def assume(self, literals: Any) -> int:
        """Put these rows in place of the assumptions. Those that both begin with stay decided."""
        memory: list[Any] = []
        fresh, same = longs(memory, literals.copy()), 0
        end = 3 * min(self.assumed, len(literals))
        while same < end and fresh[same] == self.assumptions[same]:
            same += 1
        self.backjump(same // 3)
        self.memory, self.assumed = memory, len(literals)
        self.assumptions: memoryview = fresh
        self.core: list[int] = []  # once there is no solution, the assumptions to blame
        return 0

    def heed_nogoods(self) -> None:
        """Obey the query's nogoods too. Call it straight after `enter`."""
        self.network.heeds_nogoods = True

    def demand_at_most(self, bound: int) -> bool:
        """Look only for solutions that cost no more. While they come easily, probe for ones that
        are better by twice as much each time. False if there is none.
        """
        self.backjump(0)
        self.database.guard(self.cost, ABOVE, bound)
        half = (bound - self.store.low[self.cost]) >> 1
        if self.conflicts == self.found_at:  # that solution cost no conflict at all
            self.leap = max(self.leap, half)
        self.probe, self.found_at = bound - min(self.leap >> 2, half), self.conflicts
        self.probing = self.probe < bound and self.schedule is None
        self.leap = 2 * min(self.leap, 2**60) + 1
        self.restart_at = max(self.restart_at, self.conflicts + RUN)
        return self.store.at_most(self.cost, bound)

    def advance(self, until: int) -> bool:
        """Leave a solution in the store. False if there is none, or if the clock's work has
        reached `until` or the conflicts have passed `give_up_at`, which sets `paused`.
        """
        store, log, choices, steering = self.store, self.log, self.choices, self.steering
        self.paused, consistent = False, True
        while True:
            self.network.thorough = self.conflicts >= self.thorough_at
            while not (consistent and self.network.propagate()):
                if not log.level or not self._learn():
                    return False
                consistent = self.database.impose()
            if log.level and self.network.checker is not None:
                self.network.explain_all(self.frames[FRAME * (log.level - 1) + ENTRIES])
            if log.level < self.assumed:
                if not self._assume():
                    return False
                continue
            if log.level == self.assumed and self.cost >= 0:
                self.bound = max(self.bound, store.low[self.cost])
            overtime = 0 if steering is None else steering.overtime
            if self.clock.work() - overtime >= until or self.conflicts > self.give_up_at:
                self.paused = True
                return False
            thorough, at_root = self.network.thorough, log.level == self.assumed
            led = not choices.directed and self.conflicts >= self.led_at
            if self.conflicts >= self.forget_at:
                self.backjump(0)
                self.database.forget()
                self.forgettings += 1
                self.forget_at += FIRST_FORGETTING + MORE_EACH_TIME * self.forgettings
            elif self.conflicts >= self.restart_at:
                self._restart()
            elif self.probing and log.level == self.assumed:
                self.probing = store.low[self.cost] <= self.probe < store.high[self.cost]
                if self.probing:
                    self._decide(self.cost, AT_MOST, self.probe)
                else:
                    self.leap = 0
            elif steering is not None and thorough and not steering.consult(at_root):
                consistent = False
            elif store.head < store.tail:  # the relaxation has left something to propagate
                continue
            elif steering is not None and thorough and led and steering.advises():
                advice = steering.relaxation.advice
                self._decide(advice.variable, advice.relation, advice.value)
            elif choices.choose():
                self._decide(choices.variable, choices.relation, choices.value)
            else:
                return True

    def _assume(self) -> bool:
        """Assumption n is decided at level n + 1, even if it holds already."""
        store, place = self.store, 3 * self.log.level
        variable, relation = self.assumptions[place], self.assumptions[place + 1]
        value = self.assumptions[place + 2]
        if store.width[variable] == 1:
            relation, value = WITHIN, self.network.learnt.as_mask(variable, relation, value)
        if self.network.learnt.refuted(variable << 3 | relation, value):
            levels = self.analysis.decisions_behind(variable, relation, value)
            self.core = [level - 1 for level in reversed(levels)] + [self.log.level]
            return False
        self._decide(variable, relation, value)
        return True

    def _open_level(self) -> int:
        log = self.log
        if log.level == self.room:
            self.room *= 2
            self.buffer = np.resize(self.buffer, FRAME * self.room)
            self.frames = longs([], self.buffer)
        frames, frame = self.frames, FRAME * log.level
        frames[frame + MARK], frames[frame + START] = self.store.mark(), self.choices.start
        frames[frame + ENTRIES], frames[frame + NOTES] = log.size, log.noted
        log.level += 1
        self.store.logging = True
        return 0

    def _decide(self, variable: int, relation: int, value: int) -> int:
        self._open_level()
        self.clock.nodes += 1
        self.clock.spend(20)
        self.store.reason = DECISION
        self.store.impose(variable, relation, value)
        return 0

    def backjump(self, level: int) -> int:
        if level < self.log.level:
            frames, frame = self.frames, FRAME * level
            self.choices.save_phases(frames[frame + ENTRIES])
            self.choices.start = frames[frame + START]
            self.store.undo(frames[frame + MARK])
            self.log.truncate(frames[frame + ENTRIES], frames[frame + NOTES])
            self.log.level, self.store.logging = level, level > 0
            self.activity.restore(level)
        return 0

    def _learn(self) -> bool:
        """Write the clause for the conflict, and jump back. False if there is no solution."""
        database, level = self.database, self.log.level
        self.clock.failures += 1
        self.clock.conflicts += 1
        self.conflicts += 1
        if self.choices.directed:
            self.brancher.blame(self.choices.variable)
        uip = self.analysis.first_uip()
        if not uip:
            return False
        database.write(self.analysis.nogood, uip, self.assumed)
        self.clock.learnt += 1
        self.activity.decay()
        self.choices.reached(self.frames[FRAME * (level - 1) + ENTRIES])
        self.backjump(database.level)
        self.glue += database.glue
        self.depth += max(level - self.assumed, 1)
        return True

    def _restart(self) -> int:
        self.clock.restarts += self.log.level > 0
        self.backjump(self.assumed)
        self.probing, self.leap = False, 0
        if self.schedule is None:
            self.restart_at = self.conflicts + RUN * luby(self.runs)
        else:
            self.restart_at = self.conflicts + int(min(self.schedule(self.runs), 2**61))
        self.runs += 1
        improving = self.choices.guided and self.cost >= 0
        if improving and self.schedule is None and self.runs % FROM_BELOW == 0:
            self._probe_from_below()
        if self.conflicts >= self.shake_at and self.schedule is None:
            self.shakes += 1
            self.shake_at = self.conflicts + SHAKE * self.shakes
            self.choices.start_afresh()
        return 0

    def _probe_from_below(self) -> None:
        """Ask for a cost just over the bound. Each refusal raises that, and doubles the step."""
        low, high = self.store.low[self.cost], self.store.high[self.cost]
        self.climb = min(
            2 * self.climb + 1 if low > self.tried else self.climb >> 1, (high - low) >> 1
        )
        self.probing, self.probe = True, low + self.climb
        self.tried = self.probe
