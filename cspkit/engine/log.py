# cython: infer_types=True
"""What has happened to the domains since the first decision, and why. Only learning keeps it.

Entries are numbered from 1, and each is one change to one variable, of one of three kinds: its
lower bound was `RAISED` to `value`, its upper bound was `LOWERED` to `value`, or values were
`REMOVED`. A wide variable loses one `value` in an entry; a narrow one loses the bits of `gone`,
whatever the kind. `low` and `high` are the bounds before the change.

A `reason` is the number of a propagator or one of the constants below, and `detail` is whatever
that wants to be reminded of. The reason is put into facts only if a conflict asks for it.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from cspkit.engine.machine import ints, longs, words

    RAISED, LOWERED, REMOVED, FAILED = range(4)
    DECISION = -1
    SKIPPED = -2  # a wide variable's bound went on past values that it had already lost
    EXCLUSION, IMPLICATION, ARC, PRECEDENCE = -3, -4, -5, -6
    CLAUSE, NOGOOD, LEARNT = -7, -8, -9  # of the model, of one query, and of conflicts


class Creeping(Exception):
    """Bounds are moving by small steps through a huge domain, which no log can hold."""


class Log:
    def __init__(self, count: int) -> None:
        self.memory: list[Any] = []
        self.last = ints(self.memory, count)  # each variable's latest entry; 0 if it has none
        # The domain before the first decision, of a variable that has an entry.
        self.root_low, self.root_high = longs(self.memory, count), longs(self.memory, count)
        self.root_bits = words(self.memory, count)
        self.columns = [np.zeros(1, kind) for kind in "iiiiiqqqqQ"]
        self._grow(256)
        self.size, self.level, self.limit = 1, 0, min(2**20 + 64 * count, 2**29)
        self.refused = False  # is the last entry a change that would have emptied its domain?
        self.note_buffer = np.zeros(256, np.int64)
        self.notes, self.noted, self.note_room = longs([], self.note_buffer), 0, 256

    def _grow(self, room: int) -> int:
        self.room = room
        self.columns = columns = [np.resize(column, room) for column in self.columns]
        self.variable: memoryview = ints([], columns[0])
        self.previous: memoryview = ints([], columns[1])  # the variable's entry before this
        self.level_of: memoryview = ints([], columns[2])
        self.kind: memoryview = ints([], columns[3])
        self.reason: memoryview = ints([], columns[4])
        self.detail: memoryview = longs([], columns[5])
        self.value: memoryview = longs([], columns[6])
        self.low: memoryview = longs([], columns[7])
        self.high: memoryview = longs([], columns[8])
        self.gone: memoryview = words([], columns[9])
        return 0

    def begin(self, variable: int, low: int, high: int, bits: int) -> int:
        """A new entry for a variable with this domain. The caller says what happens to it."""
        entry = self.size
        if entry == self.room:
            if entry > self.limit:
                raise Creeping
            self._grow(2 * entry)
        if not self.last[variable]:
            self.root_low[variable], self.root_high[variable] = low, high
            self.root_bits[variable] = bits
        self.variable[entry], self.previous[entry] = variable, self.last[variable]
        self.level_of[entry], self.low[entry], self.high[entry] = self.level, low, high
        self.last[variable], self.size = entry, entry + 1
        return entry

    def note(self, number: int) -> int:
        """Keep a number at `notes[noted]`, for a propagator that needs more than one `detail`."""
        if self.noted == self.note_room:
            if self.noted > 16 * self.limit:
                raise Creeping
            self.note_room *= 2
            self.note_buffer = np.resize(self.note_buffer, self.note_room)
            self.notes = longs([], self.note_buffer)
        self.notes[self.noted] = number
        self.noted += 1
        return 0

    def truncate(self, size: int, noted: int) -> int:
        for entry in range(self.size - 1, size - 1, -1):
            self.last[self.variable[entry]] = self.previous[entry]
        self.size, self.noted, self.refused = size, noted, False
        return 0
