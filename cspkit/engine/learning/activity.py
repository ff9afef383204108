# cython: infer_types=True
"""What to decide next: whatever has had most to do with recent conflicts (Chaff's VSIDS).

An atom is a question, `x == v` or `x <= v`, which gets a score once a conflict has turned on it.
A wide variable has one of each kind for each part of its domain, which asks about the last value
met there. Atom number `x` is just "what is x?", so that every variable is decided in the end.
"""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import LOWERED, RAISED
    from cspkit.engine.machine import as_word, doubles, highest, ints, longs, lowest, scramble
    from cspkit.engine.store import AT_MOST, EQUAL, WITHIN

    UNKNOWN, ASIDE = -1, -2  # places of an atom that is not in the heap


class Activity:
    def __init__(self, store: Store, scores: Sequence[float]) -> None:
        """`scores` order the variables until conflicts do, so they should be well under 1."""
        self.memory: list[Any] = []
        self.store, self.log = store, store.log
        self.first = ints(self.memory, store.count)  # of a variable's atoms; 0 if it has none
        self.columns = [np.zeros(1, kind) for kind in "iiiiiiqqd"]
        self._grow(store.count + 128)
        self.atoms, self.size, self.waiting = store.count, 0, 0
        self.step, self.conflict = 1.0, 1
        self.unfixed = 0  # the variable that was last seen to be so
        for variable in range(store.count):
            self.variable[variable], self.relation[variable] = variable, WITHIN
            self.score[variable] = scores[variable]
            self._insert(variable)

    def _grow(self, room: int) -> int:
        self.room = room
        self.columns = columns = [np.pad(each, (0, room - len(each))) for each in self.columns]
        self.variable: memoryview = ints([], columns[0])
        self.relation: memoryview = ints([], columns[1])
        self.place: memoryview = ints([], columns[2])
        self.heap: memoryview = ints([], columns[3])
        self.aside: memoryview = ints(
            [], columns[4]
        )  # atoms that were settled when their turn came
        self.aside_at: memoryview = ints([], columns[5])  # the level at which each was
        self.value: memoryview = longs([], columns[6])
        self.bumped: memoryview = longs([], columns[7])  # in which conflict, last
        self.score: Any = doubles([], columns[8])
        return 0

    def bump(self, entry: int, amount: int) -> int:
        """A fact has had a part in the present conflict."""
        store, log, variable = self.store, self.log, self.log.variable[entry]
        atom = variable
        if store.width[variable] != 1:
            kind = log.kind[entry]
            relation = AT_MOST if kind in (RAISED, LOWERED) else EQUAL
            atom = self._atom(variable, relation, amount - (kind == RAISED))
        elif store.parts[variable] > 2:
            mask = as_word(amount)
            left, gone = log.root_bits[variable] & ~mask, log.gone[entry] & mask
            relation, value = EQUAL, lowest(gone)
            if left and not left & (left - 1):
                value = lowest(left)
            elif left and value < lowest(left):
                relation, value = AT_MOST, lowest(left) - 1
            elif left and highest(gone) > highest(left):
                relation, value = AT_MOST, highest(left)
            atom = self._atom(variable, relation, store.base[variable] + value)
        if self.bumped[atom] != self.conflict:
            self.bumped[atom] = self.conflict
            self.score[atom] += self.step
            if self.place[atom] >= 0:
                self._rise(atom, self.place[atom])
        return 0

    def _atom(self, variable: int, relation: int, value: int) -> int:
        store, parts = self.store, self.store.parts[variable]
        if not self.first[variable]:
            if self.atoms + 2 * parts > self.room:
                self._grow(2 * self.room)
            self.first[variable] = self.atoms
            self.atoms += 2 * parts
            for new in range(self.first[variable], self.atoms):
                self.variable[new], self.place[new] = variable, UNKNOWN
        part = (value - store.base[variable]) >> store.scale[variable]
        atom: int = self.first[variable] + 2 * part + (relation == EQUAL)
        self.relation[atom], self.value[atom] = relation, value
        if self.place[atom] == UNKNOWN:
            self._insert(atom)
        return atom

    def decay(self) -> int:
        """End a conflict. Making later ones count for more is making this one count for less."""
        self.conflict += 1
        self.step /= 0.95
        if self.step > 1e100:
            for atom in range(self.atoms):
                self.score[atom] *= 1e-100
            self.step *= 1e-100
        return 0

    def shake(self, state: int) -> int:
        """Put the variables that have been in conflicts first, in a random order."""
        self.step *= 1e3
        for atom in range(self.store.count):
            state = scramble(state)
            if self.bumped[atom] or self.first[atom]:
                self.score[atom] += self.step * (state >> 40) * 1e-10
                if self.place[atom] >= 0:
                    self._rise(atom, self.place[atom])
        return 0

    def forget(self) -> None:
        """Take away every score."""
        self.size, self.waiting, self.step = 0, 0, 1.0
        for atom in range(self.atoms):
            self.score[atom], self.place[atom] = 0, UNKNOWN
        for atom in range(self.store.count):
            self._insert(atom)

    def promote(self, variable: int, score: float) -> None:
        """Straight after `forget`, give a variable a score. A conflict is worth 1 or more."""
        self.score[variable] = score
        self._rise(variable, self.place[variable])

    def most_active(self) -> int:
        """The best atom that is still open; -1 if every variable is fixed."""
        while self.size:
            atom = self.heap[0]
            if self._open(atom):
                return atom
            if self._all_fixed():  # which spares emptying the heap at every solution
                break
            self.size -= 1
            self._sink(self.heap[self.size])
            self.place[atom] = ASIDE
            self.aside[self.waiting], self.aside_at[self.waiting] = atom, self.log.level
            self.waiting += 1
            self.store.clock.credit -= 12
        return -1

    def _all_fixed(self) -> bool:
        store = self.store
        for _ in range(store.count):
            if store.size[self.unfixed] > 1:
                return False
            self.unfixed = (self.unfixed or store.count) - 1
        return True

    def _open(self, atom: int) -> bool:
        store, variable, value = self.store, self.variable[atom], self.value[atom]
        if self.relation[atom] == AT_MOST:
            return store.low[variable] <= value < store.high[variable]
        return store.size[variable] > 1 and (
            self.relation[atom] == WITHIN or store.contains(variable, value)
        )

    def restore(self, level: int) -> None:
        """The search has gone back to this level; with -1, the root itself may have changed."""
        while self.waiting and self.aside_at[self.waiting - 1] > level:
            self.waiting -= 1
            self._insert(self.aside[self.waiting])

    def _insert(self, atom: int) -> None:
        self.size += 1
        self._rise(atom, self.size - 1)

    def _rise(self, atom: int, place: int) -> None:
        heap, score = self.heap, self.score[atom]
        while place:
            parent = heap[(place - 1) >> 1]
            if self.score[parent] >= score:
                break
            heap[place], self.place[parent] = parent, place
            place = (place - 1) >> 1
        heap[place], self.place[atom] = atom, place

    def _sink(self, atom: int) -> None:
        """Put it in place of the top."""
        heap, score, place = self.heap, self.score, 0
        while 2 * place + 1 < self.size:
            child = 2 * place + 1
            child += child + 1 < self.size and score[heap[child + 1]] > score[heap[child]]
            if score[heap[child]] <= score[atom]:
                break
            heap[place], self.place[heap[child]] = heap[child], place
            place = child
        heap[place], self.place[atom] = atom, place
