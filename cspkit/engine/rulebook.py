# cython: infer_types=True
"""Reasoning with any few of a problem's rules, and saying which of them a conclusion needed.

Each rule has its own copy of every variable that it mentions, so the network is many small ones
that share nothing. What is `known` of the variables themselves is in another store. To apply a
rule is to carry that to its copies, propagate, and carry the result back. So any rule can be left
out at no cost, whatever its propagators are.

Each change to what is known is recorded with the rule that made it, and is taken to depend on all
the earlier changes to that rule's variables. Following those back from a contradiction gives rules
that are enough for it, though some may be spare.
"""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.links import starts
from cspkit.engine.network import Network
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import bit, ints, longs, shifted, words

    DEEPEST = 62  # cases within cases; each has a bit in a word
    LOCAL = 24  # the variables of a rule that has more undecided are too many to split into cases


def carry(source: Store, one: int, target: Store, other: int) -> bool:
    """Narrow one store's variable to another's. One that is an interval takes only the bounds."""
    if source.width[one] == 1 and target.width[other] == 1:
        return target.keep(other, shifted(source.bits[one], source.base[one] - target.base[other]))
    if not target.clamp(other, source.low[one], source.high[one]):
        return False
    if target.width[other] and source.size[one] <= source.high[one] - source.low[one]:
        start = target.base[other] + ((target.low[other] - target.base[other]) >> 6 << 6)
        while start <= target.high[other]:
            if not target.keep_window(other, start, source.window(one, start)):
                return False
            start += 64
    return True


class Rulebook:
    def __init__(self, network: Network, known: Store, scopes: Sequence[Sequence[int]]) -> None:
        """`scopes` has each rule's variables in `known`. The network's first variables are their
        copies, in that order.
        """
        self.memory: list[Any] = []
        self.network, self.copies, self.known = network, network.store, known
        self.clock, self.count = network.store.clock, len(scopes)
        memory, lengths = self.memory, [len(scope) for scope in scopes]
        originals = np.array([x for scope in scopes for x in scope], np.int64)
        order = np.argsort(originals, kind="stable")
        self.start, self.original = ints(memory, np.cumsum([0, *lengths])), ints(memory, originals)
        self.watch_start = ints(memory, starts(originals[order], known.count))
        self.watchers = ints(memory, np.repeat(np.arange(self.count), lengths)[order])
        self.ring = 2 ** (len(scopes) + 1).bit_length()
        self.queue, self.waiting = ints(memory, self.ring), ints(memory, self.count)
        self.head = self.tail = 0
        self.ahead = ints(memory, self.count)  # do a rule's copies know more than `known` does?

        # The changes since the root, from 1 on: the variable, the rule (or ~depth, for a case),
        # the first change that the same application made, and the variable's change before.
        self.room, self.changes = 2**16 + 8 * len(originals), 1
        size = self.room + known.count + DEEPEST + 2
        self.changed, self.author = ints(memory, size), ints(memory, size)
        self.moment, self.previous = ints(memory, size), ints(memory, size)
        self.last, self.pending = ints(memory, known.count), ints(memory, size)

        # Sets are arrays of stamps: what has the latest stamp is in the set.
        self.stamp = self.choice = self.attempt = self.sweeping = 1
        self.on, self.met = longs(memory, self.count), longs(memory, self.count)
        self.noted, self.traced = longs(memory, self.count), longs(memory, size)
        self.weighed, self.weight = longs(memory, known.count), longs(memory, known.count)
        self.swept, self.survived = longs(memory, known.count), words(memory, known.count)
        self.frontier, self.reach = ints(memory, known.count), 0  # the variables to split on
        self.chosen: list[int] = []
        self.used: list[int] = []
        self.all_chosen, self.cases, self.blamed, self.deadline = False, 0, 0, 0
        self.root, self.copies_root = known.mark(), self.copies.mark()

    def settle(self, everything: bool = False) -> list[int]:
        """Make lasting what has been removed from `known` since `choose([])`, which must leave a
        solution. Returns the rules whose variables have changed.
        """
        self.all_chosen, touched = True, []
        self._record(-1)
        for rule in range(self.count if everything else 0):
            self._wake(rule)
        while self.head < self.tail:
            rule = self._next()
            touched.append(rule)
            if not self._inform(rule):
                raise AssertionError("a rule fails on what a solution satisfies")
            self.ahead[rule] = 0
            for slot in range(self.start[rule], self.start[rule + 1]):
                self.ahead[rule] |= self.copies.size[slot] < self.known.size[self.original[slot]]
        self.root, self.copies_root = self.known.mark(), self.copies.mark()
        self.choose([])
        return touched

    def choose(self, rules: list[int] | None) -> int:
        """Go back to the root, and propagate with just these rules, or with all."""
        self._undo(self.root, self.copies_root, 1)
        self.stamp += 1
        self.choice, self.all_chosen, self.chosen = self.stamp, rules is None, rules or []
        for rule in range(self.count if self.all_chosen else 0):
            if self.ahead[rule]:
                self._wake(rule)
        for rule in self.chosen:
            self.on[rule] = self.choice
            if self.ahead[rule]:
                self._wake(rule)
        self._spread()
        return 0

    def given(self, rules: list[int], removed: list[tuple[int, set[int]]]) -> bool:
        """`choose`, and go on without these values of variables. False on a contradiction."""
        self.choose(rules)
        for variable, values in removed:
            for value in values:
                if not self.known.remove(variable, value):
                    return False
        self._record(~0)
        return self._spread()

    def bookmark(self) -> tuple[int, int]:
        return self.root, self.copies_root

    def turn_back(self, bookmark: tuple[int, int]) -> None:
        """Forget what has been settled since then."""
        self.root, self.copies_root = bookmark
        self.choose([])
        self.settle(True)

    def narrowed(self) -> list[int]:
        """The variables that the chosen rules have changed, earliest first."""
        found = []
        for change in range(1, self.changes):
            if not self.previous[change]:
                found.append(self.changed[change])
        return found

    def in_order(self, rule: int) -> list[int]:
        """Its variables, in the order in which their copies last changed."""
        first, copies = self.start[rule], self.copies
        latest = [0] * (self.start[rule + 1] - first)
        for entry in range(copies.top):
            if first <= copies.trail[4 * entry] < self.start[rule + 1]:
                latest[copies.trail[4 * entry] - first] = entry
        return [self.original[first + place] for place in np.argsort(latest, kind="stable")]

    def open_in(self, rule: int) -> list[int]:
        """Its undecided variables."""
        found = []
        for slot in range(self.start[rule], self.start[rule + 1]):
            if self.known.size[self.original[slot]] > 1:
                found.append(self.original[slot])
        return found

    def refute(self, variable: int, value: int, effort: int) -> list[int] | None:
        """Those of the chosen rules that show the variable not to have this value, the nearest to
        the contradiction first. None if that is not shown with so much work on `cases`.
        """
        self.stamp += 1
        self.attempt, self.used, self.cases, self.reach = self.stamp, [], 0, 0
        if not self.known.contains(variable, value):
            self._trace(-1, variable)
            return self.used
        self.deadline = self.clock.work() + effort if effort else 0
        if effort:
            for rule in self.chosen:
                self._meet(rule)
        mark, copies_mark, changes = self.known.mark(), self.copies.mark(), self.changes
        self.known.assign(variable, value)
        self._record(~0)
        failed = self._fails(1)
        self._undo(mark, copies_mark, changes)
        return self.used if failed else None

    def sweep(
        self, variables: list[int], spared: dict[int, int], effort: int, total: int
    ) -> list[tuple[int, int, list[int], int]]:
        """Try to refute each value but the one `spared`, until the `total` work has been done.
        Returns the variable, the value, the rules and the number of cases of each success.
        """
        self.stamp += 1
        self.sweeping, until, found = self.stamp, self.clock.work() + total, list[Any]()
        for variable in variables:
            for value in self.known.values(variable) if variable in spared else ():
                if self.clock.work() > until:
                    return found
                if self.swept[variable] == self.sweeping:
                    if self.survived[variable] & bit(value - self.known.base[variable]):
                        continue
                if value != spared[variable] and (used := self.refute(variable, value, effort)):
                    found.append((variable, value, used, self.cases))
        return found

    def _fails(self, depth: int) -> bool:
        """Does every case end in a contradiction? Then `blamed` has the depths that mattered."""
        if not self._spread():
            self.cases, self.blamed = self.cases + 1, 0
            self._trace(self.culprit, -1)
            return True
        variable = self._branch() if self.deadline else -1
        if variable < 0:
            self._note_survivors()
        if variable < 0 or depth > DEEPEST or self.clock.work() > self.deadline:
            return False
        value, blamed = self.known.low[variable], 0
        for side in range(2):
            mark, copies_mark, changes = self.known.mark(), self.copies.mark(), self.changes
            if side:
                self.known.remove(variable, value)
            else:
                self.known.assign(variable, value)
            self._record(~depth)
            failed = self._fails(depth + 1)
            self._undo(mark, copies_mark, changes)
            if not failed or not self.blamed & bit(depth):
                return failed
            blamed |= self.blamed
        self.blamed = blamed & ~bit(depth)
        return True

    def _branch(self) -> int:
        """The variable with the most weight for its size; -1 if none is near enough."""
        size, best = self.known.size, -1
        self.clock.credit -= self.reach
        for place in range(self.reach):
            variable = self.frontier[place]
            if 1 < size[variable] < 2**16:
                if (
                    best < 0
                    or self.weight[variable] * size[best] > self.weight[best] * size[variable]
                ):
                    best = variable
        return best

    def _note_survivors(self) -> None:
        """Values that stand together with no contradiction need not be tried one by one."""
        for change in range(1, self.changes):
            variable = self.changed[change]
            if self.known.size[variable] == 1 and self.known.width[variable] == 1:
                if self.swept[variable] != self.sweeping:
                    self.swept[variable], self.survived[variable] = self.sweeping, 0
                self.survived[variable] |= self.known.bits[variable]

    def _spread(self) -> bool:
        """Apply the rules that are waiting, breadth first, so that short proofs come first."""
        while self.head < self.tail:
            rule = self._next()
            if self.changes < self.room and not self._apply(rule):
                self.culprit = rule
                return False
        return True

    def _inform(self, rule: int) -> bool:
        self.clock.spend(20 + 2 * (self.start[rule + 1] - self.start[rule]))
        for slot in range(self.start[rule], self.start[rule + 1]):
            if not carry(self.known, self.original[slot], self.copies, slot):
                return False
        return self.network.propagate()

    def _apply(self, rule: int) -> bool:
        if self.deadline:
            self._meet(rule)
        if not self._inform(rule):
            return False
        for slot in range(self.start[rule], self.start[rule + 1]):
            if not carry(self.copies, slot, self.known, self.original[slot]):
                return False
        self._record(rule)
        return True

    def _meet(self, rule: int) -> None:
        """The rule has a part in this refutation, so its variables are worth splitting on."""
        if self.met[rule] != self.attempt:
            self.met[rule], undecided = self.attempt, 0
            for slot in range(self.start[rule], self.start[rule + 1]):
                undecided += self.known.size[self.original[slot]] > 1
            for slot in range(self.start[rule], self.start[rule + 1] * (undecided <= LOCAL)):
                self._weigh(self.original[slot])

    def _weigh(self, variable: int) -> None:
        if self.weighed[variable] != self.attempt:
            self.weighed[variable], self.weight[variable] = self.attempt, 0
            self.frontier[self.reach] = variable
            self.reach += 1
        self.weight[variable] += 1

    def _record(self, author: int) -> None:
        """Enter the changes that `known` has queued, and wake the other rules on them."""
        known, moment = self.known, self.changes
        while known.head < known.tail:
            variable, change = known.queue[known.head & known.queue_mask], self.changes
            known.head += 1
            known.events[variable] = 0
            self.changed[change], self.author[change] = variable, author
            self.moment[change], self.previous[change] = moment, self.last[variable]
            self.last[variable] = change
            self.changes += 1
            if self.weighed[variable] != self.attempt:
                self._weigh(variable)
            for place in range(self.watch_start[variable], self.watch_start[variable + 1]):
                rule = self.watchers[place]
                if rule != author and (self.all_chosen or self.on[rule] == self.choice):
                    self._wake(rule)

    def _wake(self, rule: int) -> None:
        if not self.waiting[rule]:
            self.queue[self.tail & (self.ring - 1)], self.waiting[rule] = rule, 1
            self.tail += 1

    def _next(self) -> int:
        rule: int = self.queue[self.head & (self.ring - 1)]
        self.head, self.waiting[rule] = self.head + 1, 0
        return rule

    def _undo(self, mark: int, copies_mark: int, changes: int) -> int:
        self.known.undo(mark)
        self.copies.undo(copies_mark)
        while self.head < self.tail:
            self._next()
        while self.changes > changes:
            self.changes -= 1
            self.last[self.changed[self.changes]] = self.previous[self.changes]
        return 0

    def _trace(self, rule: int, variable: int) -> int:
        """Add to `used` the rules behind a rule's failure, or else behind a variable's changes."""
        self.stamp += 1
        if rule < 0:
            listed = self._gather(variable, self.changes, 0)
        else:
            listed = self._blame(rule, self.changes, 0)
        place = 0
        while place < listed:
            change, place = self.pending[place], place + 1
            if self.author[change] < 0:
                self.blamed |= bit(~self.author[change])
            else:
                listed = self._blame(self.author[change], change, listed)
        return 0

    def _blame(self, rule: int, moment: int, listed: int) -> int:
        if self.noted[rule] != self.attempt:
            self.noted[rule] = self.attempt
            self.used.append(rule)
        self.clock.credit -= self.start[rule + 1] - self.start[rule]
        for slot in range(self.start[rule], self.start[rule + 1]):
            listed = self._gather(self.original[slot], moment, listed)
        return listed

    def _gather(self, variable: int, moment: int, listed: int) -> int:
        """List in `pending` the applications that changed the variable before the moment."""
        change = self.last[variable]
        while change:
            if change < moment and self.traced[self.moment[change]] != self.stamp:
                self.traced[self.moment[change]] = self.stamp
                self.pending[listed] = self.moment[change]
                self.weight[variable] += 1
                listed += 1
            change = self.previous[change]
        return listed
