# cython: infer_types=True
"""Dropping the facts of a nogood that follow from its other facts (Sörensson and Biere).

A fact may lean only on facts earlier in the log, so no two are dropped on each other's word.
"""

from typing import Any

import cython

from cspkit.engine.learning.nogood import Nogood
from cspkit.engine.network import Network

if not cython.compiled:
    from cspkit.engine.learning.nogood import HELD
    from cspkit.engine.log import DECISION
    from cspkit.engine.machine import ints, longs

    DEEPEST = 24  # explanations of explanations
    LONGEST = 16  # the work of a propagator that is worth asking


class Minimiser:
    def __init__(self, network: Network, nogood: Nogood) -> None:
        self.memory: list[Any] = []
        self.network, self.nogood, self.why = network, nogood, network.why
        self.log, self.room, self.run = network.store.log, 0, 0
        short = [each.work <= LONGEST for each in network.propagators]
        self.short_reasons = ints(self.memory, [*short, False])  # a relaxation may be added later

    def minimise(self, keep: int) -> int:
        nogood = self.nogood
        if self.room < nogood.room:
            self.room, self.by_entry = nogood.room, list[Any]()
            self.verdict = longs(self.by_entry, self.room)  # `run` if it follows; `-run` if not
            self.proved = longs(self.by_entry, self.room)  # the amount that was found to follow
        self.run += 1
        for place in range(nogood.touched):
            entry = nogood.history[place]
            if nogood.state[entry] == HELD and entry != keep:
                if nogood.at_level[self.log.level_of[entry]] > 1:
                    self._follows(entry, nogood.amount[entry], 0)
        for place in range(nogood.touched):
            entry = nogood.history[place]
            if nogood.state[entry] == HELD and self.verdict[entry] == self.run and entry != keep:
                proved = self.proved[entry]
                if nogood.joined(entry, proved, nogood.amount[entry]) == proved:
                    nogood.drop(entry)
        return 0

    def _follows(self, entry: int, amount: int, depth: int) -> bool:
        """Is all of this fact's explanation implied?"""
        why, reason = self.why, self.log.reason[entry]
        if self.verdict[entry] == self.run:
            amount = self.nogood.joined(entry, amount, self.proved[entry])
            if amount == self.proved[entry]:
                return True
        if reason == DECISION or self.verdict[entry] == -self.run or depth == DEEPEST:
            return False
        if reason >= 0 and not self.short_reasons[reason]:
            return False
        start, follows = why.count, True
        self.network.explain(entry, amount)
        place = start
        while follows and place < why.count:
            follows = self._implied(why.entries[place], why.amounts[place], entry, depth)
            place += 1
        why.count = start
        if follows:
            self.verdict[entry], self.proved[entry] = self.run, amount
        elif self.verdict[entry] != self.run:
            self.verdict[entry] = -self.run
        return follows

    def _implied(self, entry: int, amount: int, before: int, depth: int) -> bool:
        nogood = self.nogood
        held = entry if nogood.state[entry] == HELD else nogood.holder[nogood.slot(entry)]
        if entry <= held < before:
            if nogood.joined(entry, amount, nogood.amount[held]) == nogood.amount[held]:
                return True
        if not nogood.at_level[self.log.level_of[entry]]:  # it would lead to that level's decision
            return False
        return self._follows(entry, amount, depth + 1)
