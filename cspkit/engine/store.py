# cython: infer_types=True
"""The variables' domains, and the trail that undoes changes to them.

`low`, `high` and `size` are always exact, and are read directly. A domain is one of:

- narrow: the bits of the one word `bits[variable]`, where bit 0 stands for `base[variable]`;
- wide: the bits of several words from `first[variable]`, of which those outside the bounds are
  left as they were and mean nothing;
- an interval, with a chain of the holes made in it.

A method that shrinks a domain returns False if that would empty it, and leaves it as it was.
Each change puts the variable in a queue, which `Network` drains, and marks in `lost` where values
went: a bit for each value of a narrow variable, and for each 64th part of a wider one. While
`logging`, it also enters the `log`, with the `reason` and `detail` that were set before it.

An entry of the trail is a variable as it was. An entry whose variable is negative is a withdrawal:
it says, in a bit each, which of 64 members of a group lost one value.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.clock import Clock
from cspkit.engine.log import Log

if not cython.compiled:
    from cspkit.engine.log import DECISION, LOWERED, RAISED, REMOVED, SKIPPED
    from cspkit.engine.machine import (
        as_word,
        below,
        bit,
        highest,
        ints,
        longs,
        lowest,
        popcount,
        shifted,
        words,
    )

    DOMAIN, BOUNDS, FIXED = 1, 2, 4  # what happened to a variable
    EQUAL, UNEQUAL, AT_MOST, ABOVE = range(4)  # variable to value; `relation ^ 1` is the opposite
    WITHIN = 4  # a narrow variable to a mask of its bits


class Store:
    def __init__(self, domains: Sequence[Sequence[int]], as_bits: Sequence[bool], clock: Clock):
        """Each domain is ascending and not empty; one that is not held `as_bits` is a range."""
        self.memory: list[Any] = []
        self.clock = clock
        self.count = len(domains)
        count = self.count
        lows, highs = [values[0] for values in domains], [values[-1] for values in domains]
        # One spare variable, numbered `count`, lends its trail entries to the chains of holes.
        self.low: memoryview = longs(self.memory, [*lows, 0])
        self.high: memoryview = longs(self.memory, [*highs, 0])
        self.size: memoryview = longs(self.memory, [*map(len, domains), 0])
        self.base: memoryview = longs(self.memory, lows)
        self.width: memoryview = ints(self.memory, count)  # in words; 0 for an interval
        self.first: memoryview = longs(self.memory, np.arange(count))
        self.used = count + 1
        for variable in range(count):
            if as_bits[variable]:
                self.width[variable] = ((self.high[variable] - self.low[variable]) >> 6) + 1
            if self.width[variable] > 1:
                self.first[variable] = self.used
                self.used += self.width[variable]
        self.buffer = np.zeros(self.used, np.uint64)
        self.bits: memoryview = words(self.memory, self.buffer)
        for variable in range(count):
            self._fill(variable, domains[variable])

        self.trail_buffer, self.old_buffer = np.zeros(4 * 256, np.int64), np.zeros(256, np.uint64)
        self.trail = longs(self.memory, self.trail_buffer)  # variable, low, high, size
        self.old_bits = words(self.memory, self.old_buffer)
        self.word_buffer = np.zeros(2 * 256, np.uint64)
        self.word_trail = words(self.memory, self.word_buffer)  # place, old word
        self.top = self.word_top = 0
        self.room = self.word_room = 256
        self.stamp = longs(self.memory, count)  # the epoch in which a variable was last saved
        self.epoch = 1
        self.group_buffer, self.members = np.zeros((2, 64), np.int64), 0
        self.grouped = longs([], self.group_buffer[0])  # the variables of all the groups
        self.offset = longs([], self.group_buffer[1])

        self.queue_mask = 2 ** (len(domains) + 1).bit_length() - 1
        self.queue = ints(self.memory, self.queue_mask + 1)
        self.head = self.tail = 0
        self.events = ints(self.memory, count)  # since the variable entered the queue
        self.authors = ints(self.memory, count)  # the one propagator behind them all, or -1
        self.author = self.victim = -1
        self.lost = words(self.memory, count)
        spans = np.array(highs, np.int64) - np.array(lows, np.int64)
        self.scale = ints(self.memory, np.frexp(spans >> 6)[1])  # a part has 2**scale values
        self.parts = ints(self.memory, (spans >> self.memory[-1]) + 1)
        self.log, self.logging = Log(count), False
        self.reason, self.detail = DECISION, 0

    def _fill(self, variable: int, values: Sequence[int]) -> int:
        start, span = self.first[variable], self.high[variable] - self.low[variable] + 1
        if span == self.size[variable]:
            for place in range(self.width[variable]):
                self.bits[start + place] = below(span - 64 * place)
        else:
            for value in values:
                offset = value - self.base[variable]
                self.bits[start + (offset >> 6)] |= bit(offset & 63)
        return 0

    # Reading.

    def contains(self, variable: int, value: int) -> bool:
        if value < self.low[variable] or value > self.high[variable]:
            return False
        return self.spared(variable, value)

    def spared(self, variable: int, value: int) -> bool:
        """For a value within the first bounds: is it left, or has it only a bound to blame?"""
        if self.width[variable]:
            offset = value - self.base[variable]
            return self.bits[self.first[variable] + (offset >> 6)] & bit(offset & 63) != 0
        return self._holes(variable, value, value) == 0

    def _holes(self, variable: int, start: int, end: int) -> int:
        """How many holes an interval has from `start` to `end`."""
        found, link = 0, self.bits[variable]
        while link:
            found += start <= self.trail[4 * link - 3] <= end
            self.clock.credit -= 1
            link = self.old_bits[link - 1]
        return found

    def window(self, variable: int, start: int) -> int:
        """The 64 values from `start` on, as bits."""
        offset = start - self.base[variable]
        width = self.width[variable]
        if width == 1:
            return shifted(self.bits[variable], -offset)
        mask = below(self.high[variable] - start + 1) & ~below(self.low[variable] - start)
        if not mask:
            return 0
        if width == 0:
            link = self.bits[variable]
            while link:
                mask &= ~shifted(1, self.trail[4 * link - 3] - start)
                link = self.old_bits[link - 1]
            return mask
        if offset < 0:
            return mask & shifted(self.bits[self.first[variable]], -offset)
        place, skip = offset >> 6, offset & 63
        found = self.bits[self.first[variable] + place] >> skip
        if skip and place + 1 < width:
            found |= shifted(self.bits[self.first[variable] + place + 1], 64 - skip)
        return mask & found

    def next_value(self, variable: int, value: int) -> int:
        """The least value from this one up; past `high` if there is none."""
        value = max(value, self.low[variable])
        if value >= self.high[variable]:
            return value
        if self.width[variable] == 0:
            while self._holes(variable, value, value):
                value += 1
            return value
        first, offset = self.first[variable], value - self.base[variable]
        place = first + (offset >> 6)
        mask = self.bits[place] & ~(bit(offset & 63) - 1)
        while not mask:  # the bit of `high` ends this
            place += 1
            mask = self.bits[place]
        return self.base[variable] + 64 * (place - first) + lowest(mask)

    def previous_value(self, variable: int, value: int) -> int:
        """The greatest value from this one down; under `low` if there is none."""
        value = min(value, self.high[variable])
        if value <= self.low[variable]:
            return value
        if self.width[variable] == 0:
            while self._holes(variable, value, value):
                value -= 1
            return value
        first, offset = self.first[variable], value - self.base[variable]
        place = first + (offset >> 6)
        mask = self.bits[place] & below((offset & 63) + 1)
        while not mask:
            place -= 1
            mask = self.bits[place]
        return self.base[variable] + 64 * (place - first) + highest(mask)

    def _between(self, variable: int, start: int, end: int) -> int:
        """How many values lie from `start` to `end`, both within the bounds."""
        if self.width[variable] == 0:
            return end - start + 1 - self._holes(variable, start, end)
        start, end = start - self.base[variable], end - self.base[variable]
        place, last = self.first[variable] + (start >> 6), self.first[variable] + (end >> 6)
        mask, found = self.bits[place] & ~(bit(start & 63) - 1), 0
        while place < last:
            found += popcount(mask)
            place += 1
            mask = self.bits[place]
        return found + popcount(mask & below((end & 63) + 1))

    def values(self, variable: int) -> Sequence[int]:
        """What is left, ascending: a range if it has no gap."""
        low, high = self.low[variable], self.high[variable]
        if self.size[variable] == high - low + 1:
            return range(low, high + 1)
        found = []
        while low <= high:
            self.clock.spend(10)
            found.append(low)
            low = self.next_value(variable, low + 1)
        return found

    def ascending(self, variable: int) -> Iterator[int]:
        """As `values`, one at a time. The domain must be the same whenever the next is read."""
        value = self.low[variable]
        while value <= self.high[variable]:
            yield value
            value = self.next_value(variable, value + 1)

    def listing(self, variable: int) -> Any:
        """As `values`, but a wide domain with gaps is an array, which is far quicker to make."""
        low, high, start = self.low[variable], self.high[variable], self.first[variable]
        if self.width[variable] < 8 or self.size[variable] == high - low + 1:
            return self.values(variable)
        octets = self.buffer[start : start + self.width[variable]].astype("<u8").view(np.uint8)
        found = np.flatnonzero(np.unpackbits(octets, bitorder="little")) + self.base[variable]
        return found[(low <= found) & (found <= high)]

    def width_of(self, variable: int) -> int:
        return self.width[variable]

    def bounds(self, variable: int) -> tuple[int, int, int]:
        """Low, high and size."""
        return self.low[variable], self.high[variable], self.size[variable]

    def snapshot(self, count: int) -> Any:
        """The least values of the first variables: a solution, once they are fixed."""
        return self.memory[0][:count].copy()

    def refutes(self, variable: int, relation: int, value: int) -> bool:
        """Is `variable relation value` false for every value left?"""
        if relation == UNEQUAL:
            return self.size[variable] == 1 and self.low[variable] == value
        if relation == EQUAL:
            return not self.contains(variable, value)
        return self.low[variable] > value if relation == AT_MOST else self.high[variable] <= value

    # Shrinking.

    def keep(self, variable: int, mask: int) -> bool:
        """For a narrow variable only: keep the values whose bits are in the mask."""
        old = self.bits[variable]
        new = old & mask
        if new == old:
            return True
        if self.logging:
            self._record(variable, REMOVED, 0, old ^ new)
        return self._narrow(variable, old, new)

    def _narrow(self, variable: int, old: int, new: int) -> bool:
        if not new:
            return self._refuse(variable)
        self._save(variable)
        self.lost[variable] |= old ^ new
        self.bits[variable] = new
        base = self.base[variable]
        self._update(variable, base + lowest(new), base + highest(new), popcount(new))
        return True

    def clamp(self, variable: int, low: int, high: int) -> bool:
        """Keep the values from `low` to `high`."""
        old_low, old_high = self.low[variable], self.high[variable]
        if low <= old_low and high >= old_high:
            return True
        if self.logging:
            return self._raise(variable, low) and self._lower(variable, high)
        low, high = max(low, old_low), min(high, old_high)
        if low > high:
            return self.fail(variable)
        if self.width[variable] == 1:
            base = self.base[variable]
            return self.keep(variable, below(high - base + 1) & ~below(low - base))
        size = high - low + 1
        if self.size[variable] != old_high - old_low + 1:
            low, high = self.next_value(variable, low), self.previous_value(variable, high)
            if low > high:
                return self.fail(variable)
            size = self._between(variable, low, high)
        self._update_wide(variable, low, high, size)
        return True

    def at_least(self, variable: int, value: int) -> bool:
        return self.clamp(variable, value, self.high[variable])

    def at_most(self, variable: int, value: int) -> bool:
        return self.clamp(variable, self.low[variable], value)

    def assign(self, variable: int, value: int) -> bool:
        return self.clamp(variable, value, value)

    def remove(self, variable: int, value: int) -> bool:
        if not self.contains(variable, value):
            return True
        offset = value - self.base[variable]
        if self.width[variable] == 1:
            return self.keep(variable, ~bit(offset))
        if self.logging:
            self._record(variable, REMOVED, value, 0)
            if value == self.low[variable] or value == self.high[variable]:
                return self._remove_bound(variable, value)
        if value == self.low[variable]:
            return self.at_least(variable, value + 1)
        if value == self.high[variable]:
            return self.at_most(variable, value - 1)
        self._save_once(variable)
        if self.width[variable]:
            place = self.first[variable] + (offset >> 6)
            self.write(place, self.bits[place] & ~bit(offset & 63))
        else:  # the spare variable's entry holds the hole, and a link to the one before
            self.clock.spend(0)
            self.low[self.count], self.bits[self.count] = value, self.bits[variable]
            self._save(self.count)
            self.bits[variable] = self.top
        self.lost[variable] |= self._stretches(variable, value, value)
        self._update(variable, self.low[variable], self.high[variable], self.size[variable] - 1)
        return True

    def withdraw(self, member: int, value: int, entry: int) -> bool:
        """Remove the value, less its offset, from a member of a group. A large all-different does
        so n * n / 2 times, so this costs the trail one bit, in an entry from `begin_withdrawal`.
        """
        variable, value = self.grouped[member], value - self.offset[member]
        low, high, width = self.low[variable], self.high[variable], self.width[variable]
        if not self.contains(variable, value):
            return True
        saved = self.stamp[variable] == self.epoch or self.logging
        if saved or low == high or width == 1 or (width == 0 and low < value < high):
            return self.remove(variable, value)
        self.old_bits[entry] |= bit(member - ~self.trail[4 * entry])
        if value == low:
            low = self.next_value(variable, value + 1)
        elif value == high:
            high = self.previous_value(variable, value - 1)
        if width:
            offset = value - self.base[variable]
            self.bits[self.first[variable] + (offset >> 6)] ^= bit(offset & 63)
        self.lost[variable] = below(64)
        self._update(variable, low, high, self.size[variable] - 1)
        return True

    def keep_window(self, variable: int, start: int, mask: int) -> bool:
        """Of the 64 values from `start` on, keep those in the mask. Others are left alone."""
        doomed = self.window(variable, start) & ~mask
        if not doomed:
            return True
        offset = start - self.base[variable]
        if self.width[variable] == 1:
            return self.keep(variable, ~shifted(doomed, offset))
        if self.width[variable] == 0 or offset & 63 or self.logging:
            while doomed:
                if not self.remove(variable, start + lowest(doomed)):
                    return False
                doomed &= doomed - 1
            return True
        size = self.size[variable] - popcount(doomed)
        if size == 0:
            return self.fail(variable)
        self._save_once(variable)
        place = self.first[variable] + (offset >> 6)
        self.write(place, self.bits[place] & ~doomed)
        low, high = self.low[variable], self.high[variable]
        if start + lowest(doomed) == low:
            low = self.next_value(variable, low)
        if start + highest(doomed) == high:
            high = self.previous_value(variable, high)
        self.lost[variable] = below(64)
        self._update(variable, low, high, size)
        return True

    def impose(self, variable: int, relation: int, value: int) -> bool:
        if relation == EQUAL:
            return self.assign(variable, value)
        if relation == UNEQUAL:
            return self.remove(variable, value)
        if relation == AT_MOST:
            return self.at_most(variable, value)
        if relation == WITHIN:
            return self.keep(variable, as_word(value))
        return self.at_least(variable, value + 1)

    def announce(self, variable: int, low: int, high: int, size: int) -> int:
        """For a wide variable whose words were changed with `write`: say what is left.
        The log cannot follow this.
        """
        self._save_once(variable)
        self.lost[variable] = below(64)
        self._update(variable, low, high, size)
        return 0

    def fail(self, variable: int) -> bool:
        self.victim = variable
        return False

    def _refuse(self, variable: int) -> bool:
        self.log.refused = self.logging
        return self.fail(variable)

    def _record(self, variable: int, kind: int, value: int, gone: int) -> int:
        log = self.log
        entry = log.begin(variable, self.low[variable], self.high[variable], self.bits[variable])
        log.kind[entry], log.value[entry], log.gone[entry] = kind, value, gone
        log.reason[entry], log.detail[entry] = self.reason, self.detail
        return entry

    def _raise(self, variable: int, low: int) -> bool:
        """`at_least`, while logging."""
        old_low, high = self.low[variable], self.high[variable]
        if low <= old_low:
            return True
        low = min(low, high + 1)
        if self.width[variable] == 1:
            gone = self.bits[variable] & below(low - self.base[variable])
            self._record(variable, RAISED, low, gone)
            return self._narrow(variable, self.bits[variable], self.bits[variable] ^ gone)
        self._record(variable, RAISED, low, 0)
        if low > high:
            return self._refuse(variable)
        size = high - low + 1
        if self.size[variable] != high - old_low + 1:
            landed = self.next_value(variable, low)
            if landed > low:
                entry = self._record(variable, RAISED, landed, 0)
                self.log.reason[entry], self.log.low[entry] = SKIPPED, low
            low, size = landed, self._between(variable, landed, high)
        self._update_wide(variable, low, high, size)
        return True

    def _lower(self, variable: int, high: int) -> bool:
        low, old_high = self.low[variable], self.high[variable]
        if high >= old_high:
            return True
        high = max(high, low - 1)
        if self.width[variable] == 1:
            gone = self.bits[variable] & ~below(high + 1 - self.base[variable])
            self._record(variable, LOWERED, high, gone)
            return self._narrow(variable, self.bits[variable], self.bits[variable] ^ gone)
        self._record(variable, LOWERED, high, 0)
        if low > high:
            return self._refuse(variable)
        size = high - low + 1
        if self.size[variable] != old_high - low + 1:
            landed = self.previous_value(variable, high)
            if landed < high:
                entry = self._record(variable, LOWERED, landed, 0)
                self.log.reason[entry], self.log.high[entry] = SKIPPED, high
            high, size = landed, self._between(variable, low, landed)
        self._update_wide(variable, low, high, size)
        return True

    def _remove_bound(self, variable: int, value: int) -> bool:
        """The removal is in the log; the bound then moves past it, as an entry of its own."""
        if self.size[variable] == 1:
            return self._refuse(variable)
        reason, self.reason = self.reason, SKIPPED
        if value == self.low[variable]:
            moved = self._raise(variable, value + 1)
        else:
            moved = self._lower(variable, value - 1)
        self.reason = reason
        return moved

    def _stretches(self, variable: int, start: int, end: int) -> int:
        base, scale = self.base[variable], self.scale[variable]
        return below(((end - base) >> scale) + 1) & ~below((start - base) >> scale)

    def _update_wide(self, variable: int, low: int, high: int, size: int) -> int:
        if low > self.low[variable]:
            self.lost[variable] |= self._stretches(variable, self.low[variable], low - 1)
        if high < self.high[variable]:
            self.lost[variable] |= self._stretches(variable, high + 1, self.high[variable])
        self._save_once(variable)
        self._update(variable, low, high, size)
        return 0

    def _update(self, variable: int, low: int, high: int, size: int) -> None:
        # No branches: which way they would go is a toss-up, and this runs for every change.
        moved = (low != self.low[variable]) | (high != self.high[variable])
        self.low[variable], self.high[variable], self.size[variable] = low, high, size
        fresh = self.events[variable] == 0
        self.events[variable] |= DOMAIN | BOUNDS * moved | FIXED * (size == 1)
        same = fresh | (self.authors[variable] == self.author)
        self.authors[variable] = same * (self.author + 1) - 1
        self.queue[self.tail & self.queue_mask] = variable
        self.tail += fresh

    # The trail.

    def reserve(self, values: Sequence[int]) -> int:
        """The place in `bits` of new words that `write` can change and `undo` restores."""
        start = self.used
        self.used += len(values)
        if self.used > len(self.buffer):
            self.buffer = np.resize(self.buffer, 2 * self.used)
            self.bits = words(self.memory, self.buffer)
        self.buffer[start : self.used] = values
        return start

    def group(self, variables: Sequence[int], offsets: Sequence[int]) -> int:
        """Make these the members of a group, for `withdraw`. Returns the first one's number."""
        first = self.members
        self.members += len(variables)
        if self.members > self.group_buffer.shape[1]:
            self.group_buffer = np.pad(self.group_buffer, ((0, 0), (0, self.members)))
            self.grouped = longs([], self.group_buffer[0])
            self.offset = longs([], self.group_buffer[1])
        self.group_buffer[:, first : self.members] = variables, offsets
        return first

    def begin_withdrawal(self, first: int, count: int, value: int) -> int:
        """Add an entry to the trail for each 64 of these members. Returns the first entry."""
        entries = (count + 63) >> 6
        while self.top + entries > self.room:
            self._grow()
        for number in range(entries):
            self.trail[4 * self.top], self.trail[4 * self.top + 1] = ~(first + 64 * number), value
            self.old_bits[self.top] = 0
            self.top += 1
        return self.top - entries

    def write(self, place: int, value: int) -> int:
        if self.word_top == self.word_room:
            self.word_room *= 2
            self.word_buffer = np.resize(self.word_buffer, 2 * self.word_room)
            self.word_trail = words([], self.word_buffer)
        self.word_trail[2 * self.word_top] = place
        self.word_trail[2 * self.word_top + 1] = self.bits[place]
        self.word_top += 1
        self.bits[place] = value
        return 0

    def _save_once(self, variable: int) -> int:
        """Bounds can creep a billion times between two choices; the first save is enough."""
        if self.stamp[variable] != self.epoch:
            self.stamp[variable] = self.epoch
            self._save(variable)
        return 0

    def _save(self, variable: int) -> int:
        if self.top == self.room:
            self._grow()
        top = self.top
        self.trail[4 * top], self.trail[4 * top + 1] = variable, self.low[variable]
        self.trail[4 * top + 2], self.trail[4 * top + 3] = self.high[variable], self.size[variable]
        self.old_bits[top] = self.bits[variable]
        self.top = top + 1
        return 0

    def _grow(self) -> int:
        self.room *= 2
        self.trail_buffer = np.resize(self.trail_buffer, 4 * self.room)
        self.old_buffer = np.resize(self.old_buffer, self.room)
        self.trail, self.old_bits = longs([], self.trail_buffer), words([], self.old_buffer)
        return 0

    def mark(self) -> int:
        """A point to `undo` to."""
        self.epoch += 1
        return (self.top << 32) | self.word_top

    def undo(self, mark: int) -> int:
        self.epoch += 1
        top, stop = self.word_top, mark - (mark >> 32 << 32)
        while top > stop:  # whole words first: a withdrawal puts single bits back into them
            top -= 1
            self.bits[self.word_trail[2 * top]] = self.word_trail[2 * top + 1]
        self.word_top = top
        top, stop = self.top, mark >> 32
        while top > stop:
            top -= 1
            variable = self.trail[4 * top]
            if variable < 0:
                self._give_back(~variable, self.trail[4 * top + 1], self.old_bits[top])
                continue
            self.low[variable] = self.trail[4 * top + 1]
            self.high[variable] = self.trail[4 * top + 2]
            self.size[variable] = self.trail[4 * top + 3]
            self.bits[variable] = self.old_bits[top]
        self.top = top
        while self.head < self.tail:
            variable = self.queue[self.head & self.queue_mask]
            self.events[variable] = self.lost[variable] = 0
            self.head += 1
        return 0

    def _give_back(self, first: int, withdrawn: int, members: int) -> None:
        while members:
            member = first + lowest(members)
            variable, value = self.grouped[member], withdrawn - self.offset[member]
            self.low[variable] = min(self.low[variable], value)
            self.high[variable] = max(self.high[variable], value)
            self.size[variable] += 1
            if self.width[variable]:
                offset = value - self.base[variable]
                self.bits[self.first[variable] + (offset >> 6)] |= bit(offset & 63)
            members &= members - 1
