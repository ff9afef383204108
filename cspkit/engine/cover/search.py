"""Algorithm X (Knuth, "Dancing Links", 2000), with colours, multiplicities and costs.

Take the open item with the fewest branches, and try each of its live options in turn. An option
once tried stays removed until the search leaves that level, so no set of options is reached twice,
even where an item takes several. An item that needs no more options has one last branch, in which
it gets none.
"""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.cover.problem import Cover

if not cython.compiled:
    from cspkit.engine.clock import Clock
    from cspkit.engine.cover.matrices import Matrix
    from cspkit.engine.cover.memo import Memo
    from cspkit.engine.machine import ints, longs

# What a level holds in place of an option.
UNTRIED = -1
NO_MORE = -2


class Search:
    """A resumable search: `begin`, then `advance` to each cover, or `count` them all."""

    def __init__(self, cover: Cover, matrix: "Matrix", memo: "Memo | None", clock: "Clock") -> None:
        self.matrix, self.memo, self.clock = matrix, memo, clock
        self.memory: list[object] = []
        levels = cover.deepest + 1
        self.item = ints(self.memory, levels)  # what each level branches on
        self.option = ints(self.memory, levels)  # and the branch that it is in
        self.before: list[Any] = [None] * levels  # `total` on entry, if the level is to be stored
        self.cost = longs(self.memory, cover.cost)
        self.share = longs(self.memory, cover.shares())
        self.repeats = bool((cover.high[: cover.primary] > 1).any())
        self.priced = bool(cover.cost.any())
        self.total: Any = 0  # covers found; a Python int, as a count can have any size
        self.depth = self.spent = self.least = self.most = self.gain = 0
        self.current = 0  # the memo's keys are up to date as far as this level
        self.arrived = self.counting = False

    def begin(
        self, chosen: Sequence[int], banned: Sequence[int], least: int, most: int, gain: int
    ) -> None:
        """Look for covers with these options and without those, costing from `least` to `most`.

        If `gain` is not 0, each cover must cost that much less than the last; if there is a memo,
        that is the only way in which costs may bind. With costs, options must be in order of share.
        """
        self.matrix.reset()
        if self.memo is not None:
            self.memo.clear()
        self.least, self.most, self.gain = least, most, gain
        self.total, self.depth, self.spent, self.current = 0, 0, 0, 0
        self.arrived = self.counting = False
        for option in banned:
            self.matrix.remove(option)
        for option in chosen:
            if not self.matrix.remove(option):
                return
            self.matrix.select(option)
            self.spent += self.cost[option]
        self.arrived = True

    def advance(self) -> bool:
        """Go on to the next cover. False once there are no more."""
        while True:
            if self.arrived:
                self.arrived = False
                if self.visit() and not self.counting:
                    return True
            if self.depth == 0:
                return False
            self.arrived = self.branch(self.depth - 1)

    def count(self) -> Any:
        self.counting = True
        self.advance()
        return self.total

    def chosen(self) -> list[int]:
        """The options of the current cover, but for those given to `begin`."""
        return [self.option[level] for level in range(self.depth) if self.option[level] >= 0]

    def visit(self) -> bool:
        """Look at a new node, and open a level for it if it needs one. Is it a cover?"""
        item = self.matrix.choose()
        self.clock.spend(self.matrix.work + 10)
        self.matrix.work = 0
        if item < 0 and self.least <= self.spent <= self.most:
            self.total += 1
            if self.gain:
                self.most = self.spent - self.gain
            return True
        if item < 0 or self.matrix.fewest == 0 or self.too_dear():
            self.clock.failures += 1
        elif self.memo is None or not self.remembered(self.depth):
            self.item[self.depth], self.option[self.depth] = item, UNTRIED
            self.depth += 1
            if self.matrix.fewest > 1:
                self.matrix.tidy()
        return False

    def branch(self, level: int) -> bool:
        """Move the level on to its next branch. If it has none, leave it and return False."""
        item, option = self.item[level], self.option[level]
        if option == NO_MORE:
            self.matrix.widen()
            self.matrix.toggle(item)
            return self.leave(level)
        if option != UNTRIED:
            self.matrix.unselect(option)
            self.spent -= self.cost[option]
        option = self.matrix.take(item)
        if option >= 0:
            self.matrix.select(option)
            self.spent += self.cost[option]
        elif self.matrix.need(item) == 0:
            option = NO_MORE
            self.matrix.toggle(item)
            self.matrix.narrow(0)
        else:
            return self.leave(level)
        self.option[level], self.current = option, min(self.current, level)
        self.clock.nodes += 1
        return True

    def too_dear(self) -> bool:
        """Must every cover from here cost too much? Each item pays at least its cheapest share."""
        bound = self.spent
        if self.priced and self.matrix.fewest > 1:
            self.matrix.work += self.matrix.primary
            for item in range(self.matrix.primary):
                if self.matrix.is_open(item) and self.matrix.need(item):
                    cheapest = self.matrix.first(item)
                    if cheapest < 0:
                        return True
                    bound += self.matrix.need(item) * self.share[cheapest]
        return bound > self.most

    # The memo holds a subproblem's number of covers; or, when covers must get cheaper, a sum that
    # is known to be too little to finish it.

    def remembered(self, level: int) -> bool:
        """Does the memo settle this node?"""
        assert self.memo is not None
        self.before[level] = None
        if not self.memo.pays(level) or self.matrix.fewest == 1 or not self.keyed(level):
            return False
        for above in range(self.current, level):
            self.memo.extend(above, self.item[above], self.option[above])
            self.matrix.work += self.memo.width
        self.current = level
        known = self.memo.recall(level)
        if known is not None:
            if self.gain:
                if self.most - self.spent <= known:
                    return True
            elif self.counting or not known:
                self.total += known
                return True
        self.before[level] = self.total
        return False

    def keyed(self, level: int) -> bool:
        """Do the items alone say which options are live? Not while one is part-way through."""
        if self.repeats:
            for above in range(level):
                if self.matrix.is_open(self.item[above]):
                    return False
        return True

    def leave(self, level: int) -> bool:
        self.depth = level
        before = self.before[level]
        if self.memo is not None and before is not None:
            self.memo.store(level, self.most - self.spent if self.gain else self.total - before)
        return False
