# cython: infer_types=True
"""Constraints between two variables. They are most of most puzzles, so they are not objects but
rows in arrays, listed by the variable whose change sets them off.

- An exclusion: once the source is fixed to v, the target loses v + difference. This is `!=`, and
  the first duty of an all-different.
- An implication: once the source has no value in one mask, the target keeps only another.
- An arc: for each value of the source, a mask of the target's values that go with it. The target
  keeps their union, which is Mackworth's `revise` a word at a time.
"""

from typing import Any

import cython
import numpy as np

from cspkit.engine.explanation import Explanation
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import ARC, EXCLUSION, IMPLICATION
    from cspkit.engine.machine import as_word, bit, ints, longs, lowest, shifted, words


def starts(sources: Any, count: int) -> Any:
    """Where each variable's rows begin, in rows that are sorted by their source."""
    return np.searchsorted(sources, np.arange(count + 1))


class Links:
    def __init__(self, store: Store, exclusions: Any, implications: Any, arcs: Any) -> None:
        """`exclusions` is an array of rows (source, target, difference). On narrow variables only,
        `implications` lists (source, mask, target, mask) and `arcs` lists (source, target, masks,
        the most values that the source can have and still leave a target value unsupported).
        """
        self.memory: list[Any] = []
        count = store.count
        pairs, gaps = exclusions[:, 0] * count + exclusions[:, 1], exclusions[:, 2]
        rows = exclusions.take(np.lexsort((gaps, pairs)) if gaps.any() else pairs.argsort(), 0)
        narrow = np.array([store.width_of(variable) == 1 for variable in range(count)])[rows[:, 1]]
        self._merge_exclusions(store, rows if narrow.all() else rows[narrow])
        rows = rows[~narrow]
        self.wide_start = longs(self.memory, starts(rows[:, 0], count))
        self.wide_target = ints(self.memory, rows[:, 1])
        self.wide_difference = longs(self.memory, rows[:, 2])

        rows = np.array(sorted(implications), dtype=np.uint64).reshape(-1, 4)
        self.implication_start = longs(self.memory, starts(rows[:, 0], count))
        self.premise, self.conclusion = (
            words(self.memory, rows[:, 1]),
            words(self.memory, rows[:, 3]),
        )
        self.implying, self.implied = ints(self.memory, rows[:, 0]), ints(self.memory, rows[:, 2])

        arcs = sorted(arcs, key=_source)
        self.arc_start = longs(self.memory, starts([arc[0] for arc in arcs], count))
        self.arc_source = ints(self.memory, [arc[0] for arc in arcs])
        self.arc_target = ints(self.memory, [arc[1] for arc in arcs])
        self.arc_masks = longs(self.memory, np.cumsum([0] + [len(arc[2]) for arc in arcs]))
        self.arc_limit = ints(self.memory, [arc[3] for arc in arcs])
        self.supports = words(self.memory, np.concatenate([arc[2] for arc in arcs] or [[]]))
        self.any_but_exclusions = len(implications) + len(arcs) > 0

    def _merge_exclusions(self, store: Store, rows: Any) -> None:
        """Differences within 64 of each other, for one pair, become one pattern of bits."""
        sources, targets, gaps = rows.T
        block, position = (gaps + 32) >> 6, (gaps + 32) & 63
        new = np.ones(len(rows), bool)
        new[1:] = (sources[1:] != sources[:-1]) | (targets[1:] != targets[:-1])
        new[1:] |= block[1:] != block[:-1]
        heads = np.flatnonzero(new)
        patterns = np.bitwise_or.reduceat(np.uint64(1) << position.astype(np.uint64), heads)
        sources, targets = sources[heads], targets[heads]
        bases = np.array([store.base[variable] for variable in range(store.count)])
        self.exclusion_start = longs(self.memory, starts(sources, store.count))
        self.target = ints(self.memory, targets)
        self.pattern = words(self.memory, patterns)
        self.shift = longs(self.memory, 64 * block[heads] - 32 - bases[targets])
        most = int(np.bincount(sources).max(initial=0)) + 1
        self.hit_target, self.hit_mask = ints(self.memory, most), words(self.memory, most)

    def exclude(self, store: Store, source: int) -> bool:
        """Follow the exclusions of a variable that has been fixed."""
        value, bits, hits = store.low[source], store.bits, 0
        store.reason, store.detail = EXCLUSION, source
        # Gather first, without a branch: whether a neighbour still has the value is a toss-up.
        for row in range(self.exclusion_start[source], self.exclusion_start[source + 1]):
            target = self.target[row]
            mask = shifted(self.pattern[row], value + self.shift[row]) & bits[target]
            self.hit_target[hits], self.hit_mask[hits] = target, mask
            hits += mask != 0
        for hit in range(hits):
            if not store.keep(self.hit_target[hit], ~self.hit_mask[hit]):
                return False
        for row in range(self.wide_start[source], self.wide_start[source + 1]):
            target, taken = self.wide_target[row], value + self.wide_difference[row]
            if store.low[target] <= taken <= store.high[target] and not store.remove(target, taken):
                return False
        return True

    def revise(self, store: Store, source: int) -> bool:
        """Follow the implications and arcs of a variable that has changed."""
        values = store.bits[source]
        for row in range(self.implication_start[source], self.implication_start[source + 1]):
            target, mask = self.implied[row], self.conclusion[row]
            if ((values & self.premise[row]) == 0) & ((store.bits[target] & ~mask) != 0):
                store.reason, store.detail = IMPLICATION, row
                if not store.keep(target, mask):
                    return False
        size = store.size[source]
        for row in range(self.arc_start[source], self.arc_start[source + 1]):
            if size <= self.arc_limit[row]:
                target, masks = self.arc_target[row], self.arc_masks[row]
                unsupported, rest = store.bits[target], values
                while rest and unsupported:
                    unsupported &= ~self.supports[masks + lowest(rest)]
                    rest &= rest - 1
                if unsupported:
                    store.reason, store.detail = ARC, row
                    if not store.keep(target, ~unsupported):
                        return False
        return True

    def explain(self, why: Explanation, reason: int) -> int:
        if reason == EXCLUSION:
            return why.bounds(why.detail)
        row = why.detail
        if reason == IMPLICATION:
            why.values = as_word(~self.conclusion[row])
            return why.lacks_bits(self.implying[row], self.premise[row])
        supporters = 0
        for place in range(self.arc_masks[row], self.arc_masks[row + 1]):
            if self.supports[place] & why.values:
                supporters |= bit(place - self.arc_masks[row])
        return why.lacks_bits(self.arc_source[row], supporters)


def _source(arc: Any) -> Any:
    return arc[0]
