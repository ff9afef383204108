"""A complete assignment, and its conflicts, kept up to date as single variables change.

A rule is one constraint with a measure of how badly it is broken: its conflicts, which are 0
exactly when it holds. It knows its variables by their position in its own list.
"""

from collections.abc import Callable, Sequence
from typing import Any

import cython

if not cython.compiled:
    from cspkit.engine.clock import Clock
    from cspkit.engine.machine import ints, longs


class Rule:
    def __init__(self, variables: Any) -> None:
        self.memory: list[Any] = []
        self.variable = ints(self.memory, variables)
        self.size = len(variables)
        self.value = longs(self.memory, 1)  # of every variable; the state shares its own here
        self.conflicts = 0
        self.was_broken = False
        self.first_blamed = 0  # after a recount, every conflict has a variable from here on

    def recount(self, clock: Clock) -> int:
        """Count the conflicts from nothing."""
        raise NotImplementedError

    def change(self, position: int, old: int, new: int) -> int:
        """Bring `conflicts` up to date after one variable has changed."""
        raise NotImplementedError

    def blames(self, position: int) -> bool:
        """Is this variable in one of the rule's conflicts?"""
        return self.conflicts > 0

    def spreads(self, position: int) -> bool:
        """Now that this variable has moved for good, may others be newly to blame?"""
        newly = self.conflicts > 0 and not self.was_broken
        self.was_broken = self.conflicts > 0
        return newly


class Distinct(Rule):
    """All of variable + offset differ. Each sum is a slot, and k in a slot are k - 1 conflicts."""

    def __init__(self, variables: Any, offsets: Any, least: int, slots: int) -> None:
        super().__init__(variables)
        self.offset = longs(self.memory, offsets)
        self.least, self.slots = least, slots
        self.occupants = ints(self.memory, slots)

    def recount(self, clock: Clock) -> int:
        for slot in range(self.slots):
            self.occupants[slot] = 0
        self.conflicts = 0
        for start in range(0, self.size, 4096):
            if self.conflicts == 0:
                self.first_blamed = start
            self.conflicts += self.enter(start, min(start + 4096, self.size))
            clock.spend(4 * min(4096, self.size))
        return 0

    def enter(self, start: int, end: int) -> int:
        """Put these positions in their slots. A loop this bare lets its cache misses overlap."""
        conflicts, least = 0, self.least
        for position in range(start, end):
            slot = self.value[self.variable[position]] + self.offset[position] - least
            conflicts += self.occupants[slot] > 0
            self.occupants[slot] += 1
        return conflicts

    def change(self, position: int, old: int, new: int) -> int:
        shift = self.offset[position] - self.least
        self.occupants[old + shift] -= 1
        self.conflicts += (self.occupants[new + shift] > 0) - (self.occupants[old + shift] > 0)
        self.occupants[new + shift] += 1
        return 0

    def blames(self, position: int) -> bool:
        slot = self.value[self.variable[position]] + self.offset[position] - self.least
        return bool(self.occupants[slot] > 1)

    def spreads(self, position: int) -> bool:
        # Finding who else is in the slot takes a scan. In a long list, moving the newcomer will do.
        return self.size <= 2000 and self.blames(position)


class Total(Rule):
    """A sum lies between `low` and `high`, or outside them if `inside` is false.

    A term is coefficient * value or, where the coefficient is 0, `entries[start + value]`.
    The conflicts are the distance to the nearer bound, in steps of `unit`.
    """

    def __init__(self, variables: Any, terms: Any, low: int, high: int, inside: bool) -> None:
        super().__init__(variables)
        self.coefficient = longs(self.memory, terms.coefficients)
        self.start = longs(self.memory, terms.starts)
        self.entry = longs(self.memory, terms.entries)
        self.unit = terms.unit
        self.low, self.high, self.inside = low, high, inside
        self.total = 0

    def term(self, position: int, value: int) -> int:
        if self.coefficient[position] != 0:
            return self.coefficient[position] * value  # type: ignore[no-any-return]
        return self.entry[self.start[position] + value]  # type: ignore[no-any-return]

    def measure(self) -> None:
        distance = max(self.low - self.total, self.total - self.high, 0)
        if not self.inside:
            self.conflicts = 1 if distance == 0 else 0
        elif self.unit == 1:
            self.conflicts = distance
        else:
            self.conflicts = (distance + self.unit - 1) // self.unit

    def recount(self, clock: Clock) -> int:
        self.total = 0
        for position in range(self.size):
            self.total += self.term(position, self.value[self.variable[position]])
        self.measure()
        return clock.spend(self.size)

    def change(self, position: int, old: int, new: int) -> int:
        self.total += self.term(position, new) - self.term(position, old)
        self.measure()
        return 0


class Called(Rule):
    """A Python function of the variables' values gives the conflicts.

    Where the combinations are few, `lows` and `spans` number them, and each is asked only once.
    """

    def __init__(
        self, variables: Any, function: Callable[..., int], lows: Any, spans: Sequence[int]
    ) -> None:
        super().__init__(variables)
        self.function = function
        self.remembers = len(spans) > 0
        self.low, self.stride = longs(self.memory, lows), longs(self.memory, self.size)
        combinations = 1
        for position in range(len(spans)):
            self.stride[position] = combinations
            combinations *= spans[position]
        self.known = longs(self.memory, combinations)  # conflicts + 1, or 0 if not yet asked
        self.combination = 0

    def measure(self) -> int:
        if not self.remembers or self.known[self.combination] == 0:
            values = [self.value[self.variable[position]] for position in range(self.size)]
            self.known[self.combination] = self.function(*values) + 1
        self.conflicts = self.known[self.combination] - 1
        return 0

    def recount(self, clock: Clock) -> int:
        self.combination = 0
        for position in range(self.size if self.remembers else 0):
            steps = self.value[self.variable[position]] - self.low[position]
            self.combination += steps * self.stride[position]
        return self.measure()

    def change(self, position: int, old: int, new: int) -> int:
        self.combination += (new - old) * self.stride[position]
        return self.measure()


class State:
    """Every variable's value, the rules' total conflicts, and the suspects.

    `pools` says what each variable may take, and `watches` which rules it is in: both are
    described in `tables.py`. Invariant: each conflict has a variable among the suspects, unless
    the one that would be listed cannot move. A suspect may since have become innocent.
    """

    def __init__(self, rules: list[Rule], watches: Any, pools: Any, clock: Clock) -> None:
        self.memory: list[Any] = []
        self.rules, self.clock, self.size = rules, clock, len(pools.pool)
        self.value = longs(self.memory, self.size)
        self.values = self.memory[0]
        self.conflicts = 0

        self.segment = ints(self.memory, watches.segment)
        self.first_watch = longs(self.memory, watches.first)
        self.watched_rule = ints(self.memory, watches.rule)
        self.watched_shift = ints(self.memory, watches.shift)

        self.pools = len(pools.sizes)
        self.pool = ints(self.memory, pools.pool)
        self.pool_size = longs(self.memory, pools.sizes)
        self.pool_low = longs(self.memory, pools.lows)
        self.first_choice = longs(self.memory, pools.first_choices)
        self.first_member = longs(self.memory, pools.first_members)
        self.choice = longs(self.memory, pools.choices)
        self.member = ints(self.memory, pools.members)

        self.suspects = 0
        self.suspect = ints(self.memory, self.size)
        self.suspected = ints(self.memory, self.size)

    def option(self, pool: int, number: int) -> int:
        """One of the pool's values, numbered from 0."""
        if self.first_choice[pool] < 0:
            return self.pool_low[pool] + number  # type: ignore[no-any-return]
        return self.choice[self.first_choice[pool] + number]  # type: ignore[no-any-return]

    def recount(self) -> int:
        """Start again from the values as they stand."""
        self.conflicts = 0
        for rule in self.rules:
            rule.value = self.value
            rule.recount(self.clock)
            rule.was_broken = rule.conflicts > 0
            self.conflicts += rule.conflicts
            if rule.conflicts > 0:
                self.accuse_blamed(rule, rule.first_blamed)
        return 0

    def assign(self, variable: int, new: int) -> int:
        """Change one value. Changing it back undoes this exactly."""
        old = self.value[variable]
        self.value[variable] = new
        segment = self.segment[variable]
        for watch in range(self.first_watch[segment], self.first_watch[segment + 1]):
            rule = self.rules[self.watched_rule[watch]]
            self.conflicts -= rule.conflicts
            rule.change(variable + self.watched_shift[watch], old, new)
            self.conflicts += rule.conflicts
        work = self.first_watch[segment + 1] - self.first_watch[segment]
        self.clock.checks += work
        return self.clock.spend(4 + 4 * work)

    def in_conflict(self, variable: int) -> bool:
        segment = self.segment[variable]
        for watch in range(self.first_watch[segment], self.first_watch[segment + 1]):
            rule = self.rules[self.watched_rule[watch]]
            if rule.blames(variable + self.watched_shift[watch]):
                return True
        return False

    def accuse(self, variable: int) -> None:
        if not self.suspected[variable] and self.pool_size[self.pool[variable]] > 1:
            self.suspected[variable] = 1
            self.suspect[self.suspects] = variable
            self.suspects += 1

    def acquit(self, place: int) -> None:
        """Drop the suspect at this place in the list."""
        self.suspected[self.suspect[place]] = 0
        self.suspects -= 1
        self.suspect[place] = self.suspect[self.suspects]

    def accuse_blamed(self, rule: Rule, start: int) -> int:
        for position in range(start, rule.size):
            if rule.blames(position):
                self.accuse(rule.variable[position])
            if position % 1024 == 0:
                self.clock.spend(min(rule.size, 1024))
        return 0

    def accuse_everyone(self) -> int:
        """Make a suspect of every variable that is in a conflict."""
        for rule in self.rules:
            if rule.conflicts > 0:
                self.accuse_blamed(rule, 0)
        return 0

    def settle(self, variable: int) -> int:
        """Restore the invariant after a variable has moved for good."""
        self.accuse(variable)
        segment = self.segment[variable]
        for watch in range(self.first_watch[segment], self.first_watch[segment + 1]):
            rule = self.rules[self.watched_rule[watch]]
            if rule.spreads(variable + self.watched_shift[watch]):
                self.accuse_blamed(rule, 0)
        return 0
