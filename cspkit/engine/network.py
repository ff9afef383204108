# cython: infer_types=True
"""The fixpoint loop: AC-3, with a queue of changed variables and queues of propagators.

Invariant: whatever could remove a value is in a queue, or is set off by a variable that is. So
when the queues are empty, nothing more can be inferred.
"""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.clauses import Clauses
from cspkit.engine.links import Links, starts
from cspkit.engine.precedences import Precedences
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import OPTIONAL
    from cspkit.engine.store import BOUNDS, FIXED

    LINK, CLAUSE, NOGOOD, PRECEDENCE = -1, -2, -3, -4  # culprits other than a propagator


class Network:
    def __init__(
        self,
        store: Store,
        links: Links,
        precedences: Precedences,
        clauses: Clauses,
        propagators: Sequence[Propagator],
    ) -> None:
        self.memory: list[Any] = []
        self.store, self.links, self.clauses, self.clock = store, links, clauses, store.clock
        self.precedences, self.nogoods = precedences, Clauses(store)
        self.propagators = list(propagators)
        self.count = len(propagators)
        # A variable's watchers are listed from those that any change wakes to those that only
        # its being fixed does, so each event wakes a prefix of the list.
        keys = [3 * x + each.event // 2 for each in propagators for x in each.scope]
        numbers = np.repeat(np.arange(self.count), [len(each.scope) for each in propagators])
        order = np.argsort(keys, kind="stable")
        self.watch_start = longs(self.memory, starts(np.array(keys)[order], 3 * store.count))
        self.watchers = ints(self.memory, numbers[order])
        self.rank = ints(self.memory, [each.rank for each in propagators])
        self.waiting = ints(self.memory, self.count)
        self.ring = 2 ** (len(propagators) + 1).bit_length()
        self.queues = ints(self.memory, 3 * self.ring)
        self.head, self.tail = longs(self.memory, 3), longs(self.memory, 3)
        self.thorough = False  # whether optional propagators run at all
        self.vigilant = False  # whether every change wakes nogoods, and not only a fixing
        self.misses = ints(self.memory, self.count)  # an optional propagator's recent idle runs
        self.rest = ints(self.memory, self.count)  # how many more of its turns to skip
        self.culprit = self.source = LINK  # what last failed, and for a link, from where

    def settle(self) -> bool:
        """Reach the first fixpoint, as if everything had just changed."""
        store = self.store
        for number in range(self.count):
            self._wake(number)
        # A sweep each way settles a long chain of precedences, where the queue takes n * n steps.
        for variable in [*range(store.count), *range(store.count - 1, -1, -1)]:
            if not self.precedences.revise(store, variable):
                self.source = variable
                return self._abandon()
        for variable in range(store.count):
            if not self._follow(variable, BOUNDS | FIXED * (store.size[variable] == 1)):
                return self._abandon()
        return self.propagate()

    def reset(self) -> int:
        """Forget what earlier searches learnt, and whatever an interrupted one left queued."""
        self._abandon()
        self.nogoods.clear()
        if self.thorough:
            self.thorough = False
            for number in range(self.count):
                self.misses[number] = self.rest[number] = 0
        return 0

    def propagate(self) -> bool:
        store = self.store
        while True:
            while store.head < store.tail:
                variable = store.queue[store.head & store.queue_mask]
                store.head += 1
                events, author = store.events[variable], store.authors[variable]
                store.events[variable] = 0
                if not self._follow(variable, events):
                    return self._abandon()
                end = self.watch_start[3 * variable + 1 + (events > 1) + (events >= FIXED)]
                for place in range(self.watch_start[3 * variable], end):
                    if self.watchers[place] != author:
                        self._wake(self.watchers[place])
            rank = 0
            while self.head[rank] == self.tail[rank]:
                rank += 1
                if rank > OPTIONAL:
                    return True
            number = self.queues[rank * self.ring + (self.head[rank] & (self.ring - 1))]
            self.head[rank] += 1
            self.waiting[number] = 0
            if not (self._run_if_useful(number) if rank == OPTIONAL else self._run(number)):
                self.culprit = number
                return self._abandon()

    def suspects(self) -> list[int]:
        """The variables that had a part in the last failure, the one wiped out first."""
        others = self.propagators[self.culprit].scope if self.culprit >= 0 else [self.source]
        return [variable for variable in [self.store.victim, *others] if variable >= 0]

    def _follow(self, variable: int, events: int) -> bool:
        self.culprit, self.source = LINK, variable
        self._spend(20)
        if events & FIXED and not self.links.exclude(self.store, variable):
            return False
        if self.links.any_but_exclusions and not self.links.revise(self.store, variable):
            return False
        rows = self.precedences.start[variable + 1] - self.precedences.start[variable]
        if rows and events & BOUNDS:
            self._spend(rows)
            if not self.precedences.revise(self.store, variable):
                self.culprit = PRECEDENCE
                return False
        if not (events & FIXED or self.vigilant):  # few literals are refuted before that
            return True
        if self.clauses.first_watch[variable] and not self.clauses.revise(self.store, variable):
            self.culprit = CLAUSE
            return False
        if self.nogoods.first_watch[variable] and not self.nogoods.revise(self.store, variable):
            self.culprit = NOGOOD
            return False
        return True

    def _wake(self, number: int) -> None:
        rank = self.rank[number]
        self.queues[rank * self.ring + (self.tail[rank] & (self.ring - 1))] = number
        self.tail[rank] += 1 - self.waiting[number]
        self.waiting[number] = 1

    def _run(self, number: int) -> bool:
        propagator = cython.cast(Propagator, self.propagators[number])
        self.clock.checks += 1
        self._spend(propagator.work)
        self.store.author = number if propagator.idempotent else -1
        self.store.victim = -1
        consistent = propagator.propagate(self.store)
        self.store.author = -1
        return consistent

    def _run_if_useful(self, number: int) -> bool:
        """The more seldom an optional propagator ends a branch, the more turns it sits out."""
        if not self.thorough:
            return True
        if self.rest[number]:
            self.rest[number] -= 1
            return True
        if not self._run(number):
            self.misses[number] = max(self.misses[number] - 60, 0)
            return False
        self.misses[number] = min(self.misses[number] + 1, 4000)
        self.rest[number] = self.misses[number] >> 4
        return True

    def _spend(self, work: int) -> int:
        self.clock.credit -= work
        return self.clock.spend(0) if self.clock.credit < 0 else 0

    def _abandon(self) -> bool:
        self.store.author = -1
        for rank in range(3):
            while self.head[rank] < self.tail[rank]:
                self.waiting[
                    self.queues[rank * self.ring + (self.head[rank] & (self.ring - 1))]
                ] = 0
                self.head[rank] += 1
        return False
