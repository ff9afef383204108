"""Remembering subproblems, in a table of bounded size (the idea of Knuth's DLX6).

Different choices often leave the same items to cover. A subproblem's key has a field for each item,
which holds how often the item is covered, or its colour. Whole keys are compared, never hashes
alone, so a full table can cost time but cannot change an answer.
"""

from typing import Any

import cython
import numpy as np

from cspkit.engine.cover.problem import Cover

if not cython.compiled:
    from cspkit.engine.machine import as_integer, ints, longs, scramble, words

    PRICE = 8  # of a look-up, in nodes
    LARGE = 1024  # nodes; no subproblem counts for more


class Memo:
    def __init__(self, cover: Cover, most_bytes: int, thrifty: bool) -> None:
        """If `thrifty`, levels of the search where the table does not pay stop consulting it."""
        self.memory: list[object] = []
        self.items, self.thrifty = cover.items, thrifty
        self.start, self.claims = ints(self.memory, cover.start), ints(self.memory, cover.claims)
        self.lay_out(cover)
        self.levels = cover.deepest + 1
        self.path = words(self.memory, self.levels * self.width)  # the key at each level
        self.hashes = words(self.memory, self.levels)
        self.credit = longs(self.memory, self.levels)
        self.entered = longs(self.memory, self.levels)  # `covered` at each level's last look-up
        self.stride = self.width + 2
        slot_bytes = 8 * self.stride + 40  # with a Python int
        self.most_slots = 2 ** (max(most_bytes // slot_bytes, 4).bit_length() - 1)
        self.clear()

    def lay_out(self, cover: Cover) -> None:
        """Give each item a field within one word of the key, and each claim a value there."""
        coloured = cover.item_of[cover.items :]
        largest = cover.high + np.bincount(coloured, minlength=cover.items)
        offsets, fields, used = [], [], 0
        for value in largest.tolist():
            length = value.bit_length()
            if used % 64 + length > 64:
                used += -used % 64
            offsets.append(used)
            fields.append((2**length - 1) << used % 64)
            used += length
        self.width = used // 64 + 1
        offset = np.array(offsets, dtype=np.int64)[cover.item_of]
        values = np.ones(len(offset), dtype=np.uint64)
        values[cover.items :] = 2 + np.arange(len(coloured)) - np.searchsorted(coloured, coloured)
        self.word_of = ints(self.memory, offset // 64)
        self.value_of = words(self.memory, values << (offset % 64).astype(np.uint64))
        self.field_of = words(self.memory, fields)

    def clear(self) -> None:
        self.hits = self.visits = 0
        self.covered = 0  # the nodes visited, and those that hits have saved
        for level in range(self.levels):
            self.credit[level] = 1024 * PRICE
        self.allocate(min(64, self.most_slots))

    def allocate(self, slots: int) -> None:
        """A slot is a hash (0 while the slot is empty), a key, and the nodes that a hit saves."""
        self.table_memory: list[object] = []
        self.table = words(self.table_memory, slots * self.stride)
        self.values: list[Any] = [None] * slots
        self.slots, self.stored = slots, 0

    def extend(self, level: int, item: int, option: int) -> None:
        """Set the next level's key: after the option, or if that is negative, the item's close."""
        key = (level + 1) * self.width
        for place in range(key, key + self.width):
            self.path[place] = self.path[place - self.width]
        if option < 0:
            self.path[key + self.word_of[item]] |= self.field_of[item]
            return
        for entry in range(self.start[option], self.start[option + 1]):
            claim = self.claims[entry]
            if claim < self.items:
                self.path[key + self.word_of[claim]] += self.value_of[claim]
            else:
                self.path[key + self.word_of[claim]] |= self.value_of[claim]

    def pays(self, level: int) -> bool:
        """Is a look-up at this new node worth its time? A level spends credit on each, and earns
        the nodes that its hits save. It earns a little for storing a large subproblem too.
        """
        self.visits += 1
        self.covered += 1
        return not self.thrifty or self.credit[level] + (self.visits >> 8) > 0

    def recall(self, level: int) -> Any:
        """What is stored for the level's key, or None."""
        mixed = 0
        for place in range(level * self.width, (level + 1) * self.width):
            mixed = scramble(mixed ^ self.path[place])
        self.hashes[level] = mixed | 1
        slot = self.probe(self.hashes[level])
        self.credit[level] -= PRICE
        self.entered[level] = self.covered
        if not self.holds(slot, level):
            return None
        saved = as_integer(self.table[slot * self.stride + 1 + self.width])
        self.credit[level] += saved
        self.covered += saved
        self.hits += 1
        return self.values[slot]

    def store(self, level: int, value: Any) -> None:
        """Keep a value for the key that was last recalled at this level."""
        if 2 * self.stored > self.slots and self.slots < self.most_slots:
            self.grow()
        slot = self.probe(self.hashes[level])
        base = slot * self.stride
        self.stored += self.table[base] == 0
        self.table[base] = self.hashes[level]
        for place in range(self.width):
            self.table[base + 1 + place] = self.path[level * self.width + place]
        saves = min(self.covered - self.entered[level], LARGE)
        self.table[base + 1 + self.width] = saves
        self.credit[level] += saves >> 3
        self.values[slot] = value

    def probe(self, mixed: int) -> int:
        """Of the hash's eight slots: the one that has it, or an empty one, or one to give up."""
        for step in range(8):
            slot = ((mixed >> 8) + step) & (self.slots - 1)
            found = self.table[slot * self.stride]
            if found == 0 or found == mixed:
                return slot
        return ((mixed >> 8) + (mixed >> 1 & 7)) & (self.slots - 1)

    def holds(self, slot: int, level: int) -> bool:
        base = slot * self.stride
        if self.table[base] != self.hashes[level]:
            return False
        for place in range(self.width):
            if self.table[base + 1 + place] != self.path[level * self.width + place]:
                return False
        return True

    def grow(self) -> None:
        old, old_memory, old_values = self.table, self.table_memory, self.values
        stride = self.stride
        self.allocate(2 * self.slots)
        for source in range(len(old_values)):
            if old[source * stride]:
                slot = self.probe(old[source * stride])
                for place in range(stride):
                    self.table[slot * stride + place] = old[source * stride + place]
                self.values[slot] = old_values[source]
                self.stored += 1
        old_memory.clear()
