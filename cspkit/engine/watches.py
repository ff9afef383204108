# cython: infer_types=True
"""The lists of watches: one for each part of each variable's domain, as `Store.lost` has them.
After those come as many again, for the watches that wait for the variable to be fixed in that part.

A variable gets its lists with its first watch. A full list moves to the end of the pool.
"""

from typing import Any

import cython
import numpy as np

from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import bit, ints, longs, words

    START, COUNT, ROOM, LIST = range(4)  # a list; all but its start are counted in watches
    HEAD, BLOCKER, OWN, WATCH = range(4)  # a watch; `Clauses` says what these hold


class Watches:
    def __init__(self, store: Store) -> None:
        self.memory: list[Any] = []
        self.store = store
        self.watched = words(self.memory, store.count)  # the parts whose lists may have a watch
        self.first = longs(self.memory, store.count)  # where its lists begin; 0 if it has none
        self.awaited = words(self.memory, store.count)  # the same, for the lists of fixings
        self.list_buffer, self.pool_buffer = np.zeros(64, np.int32), np.zeros(64, np.int64)
        self.lists, self.listed, self.list_room = ints([], self.list_buffer), LIST, 64
        self.pool, self.used, self.room = longs([], self.pool_buffer), 0, 64

    def clear(self) -> int:
        if self.used:
            for array in self.memory:
                array.fill(0)
            self.listed, self.used = LIST, 0
        return 0

    def add(self, variable: int, part: int, fixing: bool, head: int, blocker: int, own: int) -> int:
        if not self.first[variable]:
            self._open(variable)
        at = self.first[variable] + LIST * (part + fixing * self.store.parts[variable])
        if self.lists[at + COUNT] == self.lists[at + ROOM]:
            self._widen(at)
        place = self.lists[at + START] + WATCH * self.lists[at + COUNT]
        self.pool[place + HEAD], self.pool[place + BLOCKER] = head, blocker
        self.pool[place + OWN] = own
        self.lists[at + COUNT] += 1
        if fixing:
            self.awaited[variable] |= bit(part)
        else:
            self.watched[variable] |= bit(part)
        return 0

    def _open(self, variable: int) -> int:
        parts = 2 * self.store.parts[variable]
        if self.listed + LIST * parts > self.list_room:
            self.list_room = 2 * (self.listed + LIST * parts)
            self.list_buffer = np.resize(self.list_buffer, self.list_room)
            self.lists = ints([], self.list_buffer)
        for place in range(self.listed, self.listed + LIST * parts):
            self.lists[place] = 0
        self.first[variable] = self.listed
        self.listed += LIST * parts
        return 0

    def _widen(self, at: int) -> int:
        room = 2 * self.lists[at + ROOM] + 2
        if self.used + WATCH * room > self.room:
            self.room = 2 * (self.used + WATCH * room)
            if self.room >> 31:
                raise MemoryError("too many clauses")
            self.pool_buffer = np.resize(self.pool_buffer, self.room)
            self.pool = longs([], self.pool_buffer)
        start = self.lists[at + START]
        for place in range(WATCH * self.lists[at + COUNT]):
            self.pool[self.used + place] = self.pool[start + place]
        self.lists[at + START], self.lists[at + ROOM] = self.used, room
        self.used += WATCH * room
        return 0
