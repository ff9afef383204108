# cython: infer_types=True
"""The textbook search's next variable, without a look at every variable for every choice.

The variables play a knock-out tournament. When one's domain or degree changes, only its own
matches are played again, so a choice costs about as much as the changes since the last one.
"""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.backtracking.checks import Checks

if not cython.compiled:
    from cspkit.engine.machine import doubles, ints, lowest

    FIRST, FEWEST_VALUES, THEN_DEGREE, WEIGHTED = range(4)
    DONE = 2**30  # the tier of an assigned variable, which loses to any other


class Ranking:
    def __init__(self, checks: Checks, tiers: Sequence[Sequence[int]], rule: int) -> None:
        """An earlier tier wins, then the `rule` decides, and then the order within the tier."""
        self.memory: list[Any] = []
        self.checks, self.rule = checks, rule
        self.store, self.count = self.checks.store, self.checks.count
        self.own_tier = ints(self.memory, self.count)
        self.place: memoryview = ints(self.memory, self.count)
        for number, tier in enumerate(tiers):
            for place, variable in enumerate(tier):
                self.own_tier[variable], self.place[variable] = number, place
        # What each variable played its matches with.
        self.tier: memoryview = ints(self.memory, self.count)
        self.score: memoryview[float] = doubles(self.memory, self.count)
        self.degree: memoryview[float] = doubles(self.memory, self.count)
        # Match m is between the winners of 2m and 2m + 1. Variable v enters at `count` + v.
        self.winner: memoryview = ints(self.memory, 2 * self.count)
        for variable in range(self.count):
            self.winner[self.count + variable] = variable
            self._measure(variable)
        for match in range(self.count - 1, 0, -1):
            self._play(match)
        self.seen = self.store.top  # the trail up to here is accounted for

    def best(self) -> int:
        checks = self.checks
        self._note_trail(self.seen, self.store.top)
        self.seen = self.store.top
        self.store.clock.spend(8 * checks.changes)
        while checks.changes:
            variable = checks.take_change()
            self._measure(variable)
            match = (self.count + variable) >> 1
            while match and (self._play(match) or self.winner[match] == variable):
                match >>= 1
        return self.winner[1]

    def before_undo(self, mark: int) -> None:
        if mark >> 32 < self.seen:
            self._note_trail(mark >> 32, self.seen)
            self.seen = mark >> 32

    def _note_trail(self, start: int, end: int) -> None:
        store = self.store
        for entry in range(start, end):
            if store.trail[4 * entry] >= 0:
                self.checks.note_change(store.trail[4 * entry])
                continue
            members = store.old_bits[entry]
            while members:
                self.checks.note_change(store.grouped[~store.trail[4 * entry] + lowest(members)])
                members &= members - 1

    def _measure(self, variable: int) -> None:
        checks = self.checks
        self.tier[variable] = DONE if checks.assigned[variable] else self.own_tier[variable]
        self.score[variable] = self.store.size[variable]
        if self.rule == WEIGHTED:
            self.score[variable] /= checks.weighted_degree[variable] + 1e-9
        elif self.rule == THEN_DEGREE:
            self.degree[variable] = checks.degree[variable]

    def _play(self, match: int) -> bool:
        """Has the match a new winner?"""
        one, other, before = self.winner[2 * match], self.winner[2 * match + 1], self.winner[match]
        self.winner[match] = one if self._beats(one, other) else other
        return self.winner[match] != before

    def _beats(self, one: int, other: int) -> bool:
        if self.tier[one] != self.tier[other]:
            return self.tier[one] < self.tier[other]
        if self.score[one] != self.score[other]:
            return self.score[one] < self.score[other]
        if self.degree[one] != self.degree[other]:
            return self.degree[one] > self.degree[other]
        return self.place[one] < self.place[other]
