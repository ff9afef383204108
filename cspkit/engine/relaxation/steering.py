# cython: infer_types=True
"""When the learning search runs the relaxation, and when it takes its advice.

The relaxation pays its way. It has a share of the search's work to spend, and earns more by ending
branches. While it is in credit it runs at every node. Once it is in debt it sits out, until it has
saved up for a trial twice as long. Its share is large if it is tight: if its bound on the cost has
closed most of the gap that propagation left. Then it also leads, as in branch and bound.
"""

from collections.abc import Callable

import cython

from cspkit.engine.network import Network
from cspkit.engine.relaxation.relaxation import Relaxation
from cspkit.engine.relaxation.rows import Rows

if not cython.compiled:
    SMALL_SHARE = 32  # the search does so many steps for each one that it gives the relaxation
    LARGE_SHARE = 4  # or it gives so many for each one that it does
    REWARD = 16  # runs that are earned by ending one branch
    WORTH = 64  # unless it is tight, no more than the work of so many of the search's nodes
    UNTESTED = 200  # for so many backjumps while it runs, a promising one has the large share

NEVER = 2**62


class Steering:
    def __init__(
        self, network: Network, build: Callable[[], Rows | None], delay: int, grant: int
    ) -> None:
        """The rows are built after `delay` steps of search, and then have `grant` to spend. With
        no delay the relaxation is promising, and leads without first showing that it is tight.
        """
        self.network, self.store, self.clock = network, network.store, network.store.clock
        self.build, self.built, self.running = build, False, False
        self.promising, self.tight = delay == 0, False
        self.balance = self.trial = grant
        self.wait, self.unpaid, self.since = delay, 0, self.clock.work()  # in the search's steps
        self.nodes = self.searched = self.level = self.backjumps = 0
        self.runs = self.usual = 0  # and the work of a recent one
        self.raised = self.closed = 0  # what it has added to the least cost: this turn, and at most
        self.checked = NEVER  # the last upper bound on the cost that it ran for while in debt
        self.overtime = 0  # its work in this turn, where that should not shorten the turn

    def resume(self) -> None:
        """Begin a turn. The work since the last was not this search's."""
        self.since, self.raised, self.overtime = self.clock.work(), 0, 0
        self.level = NEVER

    def pays(self) -> bool:
        """Does it deserve the large share, and the learning search most of the time?"""
        if self.tight or not self.promising:
            return self.tight
        return self.backjumps < UNTESTED

    def close(self) -> None:
        if self.built:
            self.network.propagators.remove(self.relaxation.combination)

    def consult(self, at_root: bool) -> bool:
        """At a fixpoint, run the relaxation if it is in credit. False if that fails."""
        now = self.clock.work()
        self.unpaid += now - self.since
        self.searched += now - self.since
        self.since, self.nodes = now, self.nodes + 1
        if not self.running and not (at_root and self.unpaid >= self.wait and self._begin()):
            return not (at_root and self.promising and self.built) or self._check_new_bound()
        relaxation, deeper = self.relaxation, self.store.log.level > self.level
        self.backjumps += self.store.log.level < self.level
        self.level = self.store.log.level
        if relaxation.advice.cursor and deeper:  # the search is copying the last solution
            return True
        self.balance += self.unpaid * LARGE_SHARE if self.pays() else self.unpaid // SMALL_SHARE
        start = self.clock.work()
        consistent = relaxation.run(at_root, start + self.balance + self.trial * self.tight)
        self.since, self.unpaid = self.clock.work(), 0
        if at_root and consistent and relaxation.has_cost:
            self._measure_gap(relaxation.rows)
        self._settle(self.since - start, consistent)
        self.overtime += 0 if self.pays() else self.since - now
        return consistent

    def advises(self) -> bool:
        """Has `relaxation.advice` the next decision?"""
        if not (self.running and (self.promising or self.tight) and self.relaxation.solved):
            return False
        return self.relaxation.advice.choose()

    def _begin(self) -> bool:
        if not self.built:
            rows = self.build()
            if rows is None:
                self.wait, self.promising = NEVER, False
                return False
            self.relaxation = Relaxation(self.network, rows)
            self.built, self.unpaid = True, 0
        self.running, self.level = True, NEVER
        return True

    def _check_new_bound(self) -> bool:
        """Even in debt it runs once after a better solution, which may leave the sums no room."""
        rows, start = self.relaxation.rows, self.clock.work()
        most = self.store.high[rows.variable[0]]
        if not self.relaxation.has_cost or most == self.checked or self.unpaid < self.usual:
            return True
        self.checked, consistent = most, self.relaxation.run(True, start + self.trial)
        self.since = self.clock.work()
        self.unpaid -= SMALL_SHARE * (self.since - start)
        return consistent

    def _measure_gap(self, rows: Rows) -> None:
        least = self.store.low[rows.variable[0]]
        self.raised += least - rows.low[0]
        self.closed = max(self.closed, self.raised)
        self.tight = self.closed > (2.0 if self.promising else 9.0) * (rows.high[0] - least)

    def _settle(self, work: int, consistent: bool) -> None:
        self.runs += 1
        recent = min(self.runs, 64)
        self.usual = (self.usual * (recent - 1) + work) // recent
        reward = 0 if consistent else REWARD * self.usual
        if not self.tight:
            reward = min(reward, WORTH * (self.searched // self.nodes))
        self.balance = min(self.balance - work + reward, 4 * self.trial)
        if self.balance <= 0:
            self.running, self.trial = False, min(2 * self.trial, NEVER >> 10)
            owed = self.trial - self.balance
            self.wait = owed // LARGE_SHARE if self.pays() else owed * SMALL_SHARE
