# cython: infer_types=True
"""When the learning search asks the relaxation, and what it decides on its advice.

The relaxation pays its way. It has a small share of the search's work to spend, and earns more by
ending branches. While it is in credit it runs at every node and leads the search, which is then
branch and bound. Once it is in debt it sits out until it has saved up for another trial.
"""

from collections.abc import Callable
from typing import Any

import cython

from cspkit.engine.learning.activity import Activity
from cspkit.engine.network import Network
from cspkit.engine.relaxation.combination import Combination
from cspkit.engine.relaxation.rows import Rows
from cspkit.engine.relaxation.simplex import Simplex

if not cython.compiled:
    from cspkit.engine.machine import doubles
    from cspkit.engine.relaxation.simplex import IMPOSSIBLE, SOLVED, UNFINISHED
    from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL

    SHARE = 32  # the search does this much work for each step that it gives the relaxation
    TIGHT_SHARE = 4  # but a tight relaxation gets this many for each of the search's
    TIGHT = 9  # it is tight if it has closed so many times the gap that is left in the cost
    REWARD = 16  # runs that are earned by ending one branch
    WORTH = 32  # unless it is tight, no more than the work of so many other conflicts

NEVER, WHOLE = 2**62, 1e-6


class Steering:
    def __init__(
        self, network: Network, build: Callable[[], Rows | None], delay: int, grant: int
    ) -> None:
        """The rows are built after `delay` steps of search, and then have `grant` to spend. With
        no delay it is promising, and leads before it has shown that it is tight.
        """
        self.network, self.store, self.clock = network, network.store, network.store.clock
        self.build, self.built, self.running, self.solved = build, False, False, False
        self.promising, self.tight, self.leading = delay == 0, False, False
        self.balance = self.trial = self.grant = grant
        self.wait, self.searched, self.since = delay, 0, self.clock.work()
        self.runs = self.failures = self.spent = 0
        self.nodes = self.search_work = 0
        self.usual = 0  # the work of a run
        self.raised = self.closed = 0  # what it has added to the least cost: this turn, at most
        self.mode = 0

    def resume(self) -> None:
        """The work since the last call was not this search's."""
        self.since, self.solved, self.raised = self.clock.work(), False, 0

    def pays(self) -> bool:
        """Does it make the learning search worth most of the time?"""
        return self.tight or (self.leading and self.spent < self.grant)

    def close(self) -> None:
        if self.built:
            self.network.propagators.remove(self.combination)

    def consult(self, at_root: bool) -> bool:
        """At a fixpoint, propagate the relaxation if it is its turn. False if that fails."""
        now = self.clock.work()
        self.searched += now - self.since
        self.search_work += now - self.since
        self.nodes += 1
        self.since = now
        if not self.running and not (at_root and self.searched >= self.wait and self._begin()):
            return True
        now = self.clock.work()
        self.balance += self.searched * TIGHT_SHARE if self.tight else self.searched // SHARE
        self.searched = 0
        consistent = self._run(at_root, now + self.balance)
        self.since = self.clock.work()
        self._account(self.since - now, consistent)
        return consistent

    def _account(self, work: int, consistent: bool) -> None:
        self.runs += 1
        self.spent += work
        recent = min(self.runs, 64)
        self.usual = (self.usual * (recent - 1) + work) // recent
        self.balance -= work
        if not consistent:
            self.failures += 1
            reward = REWARD * self.usual
            if not self.tight:
                reward = min(reward, 2 * WORTH * self.search_work // self.nodes)
            self.balance += reward
        self.balance = min(self.balance, 4 * self.trial)
        if self.balance <= 0:
            self.running = self.solved = False
            self.trial = min(2 * self.trial, NEVER >> 8)
            owed = self.trial - self.balance
            self.wait = owed // TIGHT_SHARE if self.tight else owed * SHARE
        self.leading = self.running and (self.promising or self.tight)

    def _begin(self) -> bool:
        if not self.built:
            rows = self.build()
            if rows is None:
                self.wait = NEVER
                return False
            self.rows, self.simplex = rows, Simplex(rows, self.clock)
            self.combination, self.number = Combination(rows), len(self.network.propagators)
            self.network.propagators.append(self.combination)
            self.memory: list[Any] = []
            self.gain = doubles(self.memory, 2 * self.rows.width)
            self.tries = doubles(self.memory, 2 * self.rows.width)
            self.gains, self.trials, self.branch = 1e-9, 1.0, -1
            self.built, self.searched = True, 0
        self.running = True
        return True

    def _run(self, at_root: bool, until: int) -> bool:
        store, rows, simplex, combination = self.store, self.rows, self.simplex, self.combination
        limit = rows.high[0]
        if not rows.read(store) and self.solved and rows.high[0] == limit and simplex.fits():
            self.branch = -1
            return True
        dearest, before = 1e300, simplex.cost
        if rows.start[1]:
            dearest = (rows.ceiling[0] - rows.coefficient[0] * (rows.high[0] + 0.9)) * rows.scale[0]
        outcome = simplex.solve(dearest, until)
        self.solved = outcome == SOLVED
        if self.branch >= 0 and outcome != UNFINISHED:
            gain = max(simplex.cost - before, 0.0) / self.distance
            self.gain[self.branch] += gain
            self.tries[self.branch] += 1
            self.gains += gain
            self.trials += 1
        self.branch = -1
        if outcome != IMPOSSIBLE:
            if not rows.start[1]:
                return True
            simplex.prove_cost()
        combination.add_up(simplex)
        combination.bounds_cost = at_root
        self.clock.checks += 1
        store.victim, store.reason = -1, self.number
        if not combination.propagate(store):
            self.solved = False
            return self.network._abandon()
        if outcome == IMPOSSIBLE:  # it was a rounding error
            simplex.stale = True
        if at_root and rows.start[1]:
            least = store.low[rows.variable[0]]
            self.raised += least - rows.low[0]
            self.closed = max(self.closed, self.raised)
            self.tight = self.closed > float(TIGHT) * (rows.high[0] - least)
        return True

    def advise(self, activity: Activity) -> bool:
        """If it has a decision to offer, set `variable`, `relation` and `value`."""
        if not (self.leading and self.solved):
            return False
        rows, chosen, best = self.rows, -1, -1.0
        self.clock.credit -= rows.width
        for column in range(1, rows.width):
            if rows.low[column] < rows.high[column]:
                part = self.simplex.value[column] - self._floor(column)
                score = 0.0
                if WHOLE < part < 1 - WHOLE:
                    if self.mode & 1:
                        score = 1e-9 * min(part, 1 - part) + activity.score[rows.variable[column]]
                    else:
                        score = self._gain(2 * column) * part
                        score *= self._gain(2 * column + 1) * (1 - part)
                elif part > 0.5:
                    score = 1e-200
                if score > best:
                    chosen, best = column, score
        if chosen < 0:
            return False
        floor = self._floor(chosen)
        part = self.simplex.value[chosen] - floor
        up = part > 0.5 or (self.mode & 2 != 0 and part > WHOLE)
        if best > 1e-200:
            self.branch, self.distance = 2 * chosen + up, 1 - part if up else part
        self._split(chosen, floor, up)
        return True

    def _gain(self, branch: int) -> float:
        usual = self.gains / self.trials
        gain: float = (self.gain[branch] + 0.1 * usual) / (self.tries[branch] + 0.1)
        return gain

    def _floor(self, column: int) -> int:
        """The column's value rounded down, but such that a greater one is left."""
        low, high = self.rows.low[column], self.rows.high[column]
        above = self.simplex.value[column] - float(low)
        if not 0 < above < 4e18:
            return low
        return low + min(cython.cast(cython.longlong, above), high - low - 1)

    def _split(self, column: int, floor: int, up: bool) -> None:
        store, variable = self.store, self.rows.variable[column]
        self.variable, self.relation, self.value = variable, ABOVE if up else AT_MOST, floor
        if self.rows.is_truth[column]:
            self.relation, self.value = EQUAL if up else UNEQUAL, self.rows.value[column]
            if up and store.width[variable] != 1:  # a decision moves only one bound
                self.relation = AT_MOST if self.value == store.low[variable] else ABOVE
                self.value -= self.relation == ABOVE
