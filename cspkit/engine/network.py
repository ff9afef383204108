# cython: infer_types=True
"""The fixpoint loop: AC-3, with a queue of changed variables and queues of propagators.

Invariant: whatever could remove a value is in a queue, or is set off by a variable that is. So
when the queues are empty, nothing more can be inferred.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import cython
import numpy as np

from cspkit.engine.clauses import Clauses
from cspkit.engine.explanation import Explanation
from cspkit.engine.links import Links, starts
from cspkit.engine.precedences import Precedences
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import (
        CLAUSE,
        DECISION,
        EXCLUSION,
        LEARNT,
        LOWERED,
        NOGOOD,
        PRECEDENCE,
        RAISED,
        SKIPPED,
    )
    from cspkit.engine.machine import as_integer, as_word, below, bit, ints, longs, words
    from cspkit.engine.propagator import OPTIONAL
    from cspkit.engine.store import BOUNDS, DOMAIN, FIXED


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
        self.precedences, self.why = precedences, Explanation(store)
        self.nogoods, self.learnt = Clauses(store, NOGOOD), Clauses(store, LEARNT)
        self.heeds_nogoods, self.heeds_learnt = True, False
        self.checker: Any = None  # in checking mode, it is shown every explanation
        self.propagators = list(propagators)
        self.count = len(propagators)
        # A variable's watchers are listed from those that any change wakes to those that only
        # its being fixed does, so each event wakes a prefix of the list.
        scopes = [each.scope for each in propagators]
        numbers = np.repeat(np.arange(self.count), [len(scope) for scope in scopes])
        events = np.array([each.event for each in propagators], np.int64) // 2
        keys = 3 * np.fromiter(chain.from_iterable(scopes), np.int64) + events[numbers]
        order = np.argsort(keys * len(keys) + np.arange(len(keys)))  # a stable sort is slower
        self.watch_start = longs(self.memory, starts(keys[order], 3 * store.count))
        self.watchers = ints(self.memory, numbers[order])
        # Most changes find their watchers waiting already, and one `&` of two sets shows that. A
        # set has a bit for each of the first 63 propagators; the rest share one that stays `idle`.
        self.flag, self.idle = words(self.memory, self.count), below(64)
        for number in range(min(self.count, 63)):
            self.flag[number] = bit(number)
        self.woken = words(self.memory, 3 * store.count)
        self.linked = ints(self.memory, store.count)  # the events that set off its links
        for variable in range(self.store.count):
            for key in range(3 * variable, 3 * variable + 3):
                for place in range(self.watch_start[3 * variable], self.watch_start[key + 1]):
                    self.woken[key] |= bit(min(self.watchers[place], 63))
            bounded = self.precedences.start[variable] < self.precedences.start[variable + 1]
            self.linked[variable] = (
                FIXED | BOUNDS * bounded | DOMAIN * self.links.any_but_exclusions
            )
        self.rank = ints(self.memory, [each.rank for each in propagators])
        self.waiting = ints(self.memory, self.count)
        self.ring = 2 ** (len(propagators) + 1).bit_length()
        self.queues = ints(self.memory, 3 * self.ring)
        self.head, self.tail = longs(self.memory, 3), longs(self.memory, 3)
        self.thorough = False  # whether optional propagators run at all
        self.misses = ints(self.memory, self.count)  # an optional propagator's recent idle runs
        self.rest = ints(self.memory, self.count)  # how many more of its turns to skip
        self.culprit, self.source = EXCLUSION, -1  # what last failed, and for a link, from where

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
            self._spend(20)
            if not self._follow(variable, BOUNDS | FIXED * (store.size[variable] == 1), 0):
                return self._abandon()
        return self.propagate()

    def reset(self) -> int:
        """Forget the last query's nogoods, and whatever an interrupted search left queued."""
        self.rest_at_root()
        self.nogoods.clear()
        if self.thorough:
            self.thorough = False
            for number in range(self.count):
                self.misses[number] = self.rest[number] = 0
        return 0

    def rest_at_root(self) -> int:
        """Leave off whatever a search was doing. The store must be undone to its root too."""
        self._abandon()
        self.store.log.truncate(1, 0)
        self.store.log.level = 0
        self.store.logging = self.heeds_learnt = False
        self.heeds_nogoods = True
        return 0

    def propagate(self) -> bool:
        store = self.store
        while True:
            while store.head < store.tail:
                variable = store.queue[store.head & store.queue_mask]
                store.head += 1
                events, author = store.events[variable], store.authors[variable]
                lost = store.lost[variable]
                store.events[variable] = store.lost[variable] = 0
                self._spend(20)
                if self._is_followed(variable, events) and not self._follow(variable, events, lost):
                    return self._abandon()
                key = 3 * variable + (events > DOMAIN) + (events >= FIXED)
                if self.woken[key] & self.idle:
                    for place in range(self.watch_start[3 * variable], self.watch_start[key + 1]):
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
            self.idle |= self.flag[number]
            if not (self._run_if_useful(number) if rank == OPTIONAL else self._run(number)):
                return self._abandon()

    def suspects(self) -> list[int]:
        """The variables that had a part in the last failure, the one wiped out first."""
        others = self.propagators[self.culprit].scope if self.culprit >= 0 else [self.source]
        return [variable for variable in [self.store.victim, *others] if variable >= 0]

    def _is_followed(self, variable: int, events: int) -> bool:
        """Might `_follow` have anything to do?"""
        watched = self.clauses.first[variable] | self.nogoods.first[variable]
        return bool((events & self.linked[variable]) | watched | self.heeds_learnt)

    def _follow(self, variable: int, events: int, lost: int) -> bool:
        self.source = variable
        if events & FIXED and not self.links.exclude(self.store, variable):
            return False
        if self.links.any_but_exclusions and not self.links.revise(self.store, variable):
            return False
        rows = self.precedences.start[variable + 1] - self.precedences.start[variable]
        if rows and events & BOUNDS:
            self._spend(rows)
            if not self.precedences.revise(self.store, variable):
                return False
        if self.clauses.first[variable] and not self.clauses.revise(variable, lost):
            return False
        if self.heeds_nogoods and self.nogoods.first[variable]:
            if not self.nogoods.revise(variable, lost):
                return False
        if self.heeds_learnt and self.learnt.first[variable]:
            return self.learnt.revise(variable, lost)
        return True

    def explain(self, entry: int, amount: int) -> int:
        """Add to `why` some earlier facts that imply this one."""
        why, start = self.why, self.why.count
        why.ask(entry, amount)
        self._answer(self.store.log.reason[entry])
        if self.store.width[why.variable] == 1:  # other values of the mask went earlier
            why.lacks_bits(why.variable, as_word(amount) & ~why.values)
        if self.checker is not None:
            reason = self.store.log.reason[entry]
            self.checker.explained(reason, why.stated(start), why.literal(entry, amount))
        return 0

    def explain_failure(self) -> int:
        """After `propagate` has failed, add to `why` some facts that cannot all hold."""
        why, log, start = self.why, self.store.log, self.why.count
        if not log.refused:
            why.ask_failure()
            self._answer(self.culprit)
            if self.checker is not None:
                self.checker.explained(self.culprit, why.stated(start), None)
            return 0
        entry = log.size - 1
        variable = log.variable[entry]
        if self.store.width[variable] == 1:
            return self.explain(entry, -1)
        self.explain(entry, log.value[entry])
        if log.kind[entry] != LOWERED:
            why.at_most(variable, log.high[entry])
        if log.kind[entry] != RAISED:
            why.at_least(variable, log.low[entry])
        return 0

    def explain_all(self, since: int) -> int:
        """Show the checker the reasons for these entries, though no conflict has asked for them."""
        log = self.store.log
        for entry in range(since, log.size):
            if log.reason[entry] != DECISION:
                narrow = self.store.width[log.variable[entry]] == 1
                self.explain(entry, as_integer(log.gone[entry]) if narrow else log.value[entry])
                self.why.count = 0
        return 0

    def _answer(self, reason: int) -> int:
        if reason >= 0:
            propagator = cython.cast(Propagator, self.propagators[reason])
            self.clock.credit -= 2 * propagator.work
            return propagator.explain(self.why)
        if reason == LEARNT:
            return self.learnt.explain(self.why)
        if reason == CLAUSE:
            return self.clauses.explain(self.why)
        if reason == NOGOOD:
            return self.nogoods.explain(self.why)
        if reason == PRECEDENCE:
            return self.precedences.explain(self.why)
        return self.why.skipped() if reason == SKIPPED else self.links.explain(self.why, reason)

    def _wake(self, number: int) -> None:
        rank = self.rank[number]
        self.queues[rank * self.ring + (self.tail[rank] & (self.ring - 1))] = number
        self.tail[rank] += 1 - self.waiting[number]
        self.waiting[number] = 1
        self.idle &= ~self.flag[number]

    def _run(self, number: int) -> bool:
        propagator = cython.cast(Propagator, self.propagators[number])
        self.clock.checks += 1
        self._spend(propagator.work)
        self.store.author = number if propagator.idempotent else -1
        self.store.victim, self.store.reason, self.store.detail = -1, number, 0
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
        self.store.author, self.culprit, self.idle = -1, self.store.reason, below(64)
        for rank in range(3):
            while self.head[rank] < self.tail[rank]:
                self.waiting[
                    self.queues[rank * self.ring + (self.head[rank] & (self.ring - 1))]
                ] = 0
                self.head[rank] += 1
        return False
