# cython: infer_types=True
"""All-different on variables plus offsets: the cheap inferences.

A used value leaves the other variables through `Links`, or through `Different` where there are
too many pairs to list. The rest count values, and only add to that.
"""

from collections.abc import Container, Sequence
from itertools import accumulate
from typing import Any

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED
    from cspkit.engine.machine import (
        as_integer,
        as_word,
        bit,
        ints,
        longs,
        lowest,
        popcount,
        words,
    )
    from cspkit.engine.propagator import CHEAP, COSTLY
    from cspkit.engine.store import DOMAIN, FIXED


class Different(Propagator):
    """A fixed variable's value leaves all the others, unless it is `exempt`."""

    def __init__(
        self,
        store: Store,
        variables: Sequence[int],
        offsets: Sequence[int],
        exempt: Container[int] = (),
    ) -> None:
        super().__init__(variables, FIXED, CHEAP)
        self.first, self.exempt = store.group(variables, offsets), exempt
        self.members = ints(self.memory, range(self.count))  # those not yet dealt with come first
        self.open = store.reserve([self.count])

    def propagate(self, store: Store) -> bool:
        members, end, place = self.members, store.bits[self.open], 0
        while place < end:
            member = members[place]
            if store.size[self.variables[member]] > 1:
                place += 1
                continue
            end -= 1
            members[place], members[end] = members[end], member
            store.write(self.open, end)
            value = store.low[self.variables[member]] + store.offset[self.first + member]
            if value in self.exempt:
                continue
            store.clock.spend(2 * end)
            store.detail = self.variables[member]
            entry = store.begin_withdrawal(self.first, self.count, value)
            for other in range(end):
                member = members[other]
                if not store.withdraw(self.first + member, value, entry + (member >> 6)):
                    return False
        return True

    def explain(self, why: Explanation) -> int:
        return why.bounds(why.detail)


class Permutation(Propagator):
    """Fewer values than variables is a failure. With just as many, every value must be used, so
    one that has a single place goes there: a hidden single.

    The variables are narrow, and their values with the offsets all fit in one word.
    """

    def __init__(self, variables: Sequence[int], shifts: Sequence[int]) -> None:
        super().__init__(variables, DOMAIN, CHEAP)
        self.shift = ints(self.memory, shifts)  # from each variable's bits to the common word

    def propagate(self, store: Store) -> bool:
        once = twice = placed = 0
        for place in range(self.count):
            values = store.bits[self.variables[place]] << self.shift[place]
            twice |= once & values
            once |= values
            placed |= values * (values & (values - 1) == 0)
        if popcount(once) != self.count:
            return popcount(once) > self.count
        singles = once & ~twice & ~placed
        place = 0
        while singles and place < self.count:
            variable = self.variables[place]
            found = (store.bits[variable] << self.shift[place]) & singles
            if found:
                store.detail = as_integer(found)
                if found & (found - 1):
                    return store.fail(variable)
                store.keep(variable, found >> self.shift[place])
                singles ^= found
            place += 1
        return True

    def explain(self, why: Explanation) -> int:
        """Nobody had any other values, and nobody else had those of `detail`."""
        used, singles = 0, as_word(why.detail)
        for place in range(self.count):
            used |= why.bits(self.variables[place]) << self.shift[place]
        for place in range(self.count):
            variable, shift = self.variables[place], self.shift[place]
            lacked = (as_word(~used) | singles) >> shift
            if why.bits(variable) & lacked:  # this is their one place
                lacked = as_word(~used) >> shift
                why.values = as_word(~(singles >> shift))
            why.lacks_bits(variable, lacked)
        return 0

    def find_pair(self, store: Store, weight: Any) -> bool:
        """Is there a value that must be used and has two places? Note the weightiest place."""
        once = twice = thrice = 0
        for place in range(self.count):
            values = store.bits[self.variables[place]] << self.shift[place]
            thrice |= twice & values
            twice |= once & values
            once |= values
        if not twice & ~thrice or popcount(once) != self.count:
            return False
        self.pair_weight = 0
        for place in range(self.count):
            variable = self.variables[place]
            values = store.bits[variable] & ((twice & ~thrice) >> self.shift[place])
            if values and weight[variable] > self.pair_weight:
                self.pair_weight, self.pair_variable = weight[variable], variable
                self.pair_value = store.base[variable] + lowest(values)
        return True


class WidePermutation(Propagator):
    """As `Permutation`, for values from `origin` on that fill several words."""

    def __init__(
        self, variables: Sequence[int], offsets: Sequence[int], origin: int, used: Sequence[int]
    ) -> None:
        """`used` is all the variables' values together, as words."""
        super().__init__(variables, DOMAIN, COSTLY)
        self.start = longs(self.memory, [origin - offset for offset in offsets])
        self.width, self.used = len(used), words(self.memory, used)
        self.spare = sum(column.bit_count() for column in used) > self.count
        self.singles, self.placed = words(self.memory, len(used)), words(self.memory, len(used))

    def propagate(self, store: Store) -> bool:
        for column in range(self.width):
            self.placed[column] = 0
        for place in range(self.count):
            if store.size[self.variables[place]] == 1:
                position = store.low[self.variables[place]] - self.start[place]
                self.placed[position >> 6] |= bit(position & 63)
        total = 0
        for column in range(self.width):
            once = twice = self.placed[column]
            place = self.count
            while place and twice != self.used[column]:
                place -= 1
                values = store.window(self.variables[place], self.start[place] + 64 * column)
                twice |= once & values
                once |= values
            store.clock.spend(self.count - place)
            total += popcount(once)
            self.singles[column] = once & ~twice
        if total != self.count:
            return total > self.count
        for column in range(self.width):
            for place in range(self.count if self.singles[column] else 0):
                variable, start = self.variables[place], self.start[place] + 64 * column
                found = store.window(variable, start) & self.singles[column]
                if found:
                    store.detail = 64 * column + lowest(found)
                    if not store.assign(variable, start + lowest(found)):
                        return False
        return True

    def explain(self, why: Explanation) -> int:
        """Nobody had any other values, and nobody else had the one numbered `detail`."""
        for column in range(self.width):
            unused = self.used[column]
            for place in range(self.count if self.spare or why.kind == FAILED else 0):
                if unused:
                    unused &= ~why.window(self.variables[place], self.start[place] + 64 * column)
            if not self.spare and why.kind != FAILED:
                unused = 0
            single = bit(why.detail & 63) if why.kind != FAILED and why.detail >> 6 == column else 0
            for place in range(self.count if unused | single else 0):
                variable, start = self.variables[place], self.start[place] + 64 * column
                lacked = (unused | single) & ~why.window(variable, start)
                why.lacks_window(variable, start, lacked)
        return 0


class Leftovers(Propagator):
    """Where two permutations of the same values overlap, what is left of one holds the same values
    as what is left of the other. In Sudoku this is locked candidates.

    Each pair lists the two sets of narrow variables, and the shifts that line their bits up.
    """

    def __init__(self, pairs: Sequence[tuple[list[int], list[int], list[int]]]) -> None:
        listed = [variable for left, right, _ in pairs for variable in left + right]
        super().__init__(sorted(set(listed)), DOMAIN, COSTLY)
        self.members = ints(self.memory, listed)
        self.shift = ints(self.memory, [shift for pair in pairs for shift in pair[2]])
        self.lengths = ints(self.memory, [len(pair[0]) for pair in pairs])
        self.starts = ints(self.memory, [0, *accumulate(2 * len(pair[0]) for pair in pairs)])
        self.pairs, self.work = len(pairs), len(listed)

    def propagate(self, store: Store) -> bool:
        start, bits, members, shift = 0, store.bits, self.members, self.shift
        for pair in range(self.pairs):
            length = self.lengths[pair]
            one = other = 0
            for place in range(start, start + length):
                one |= bits[members[place]] << shift[place]
                other |= bits[members[place + length]] << shift[place + length]
            if one != other:
                for place in range(start, start + 2 * length):
                    if (bits[members[place]] << shift[place]) & (one ^ other):
                        store.detail = 2 * pair + (place < start + length)
                        if not store.keep(members[place], (one & other) >> shift[place]):
                            return False
            start += 2 * length
        return True

    def explain(self, why: Explanation) -> int:
        """The other side lacked those values."""
        length = self.lengths[why.detail >> 1]
        first = self.starts[why.detail >> 1] + length * (why.detail & 1)
        for place in range(first, first + length):
            why.lacks_window(self.members[place], why.start, why.values)
        return 0
