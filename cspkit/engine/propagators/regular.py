# cython: infer_types=True
"""A sequence that an automaton accepts (Pesant).

Unroll the automaton into a layer of moves for each position. A value stays if one of its moves
lies on a path from the start to an accepting state. Each layer lists its live moves first, so a
run looks only at those. Each variable's domain is within the alphabet.
"""

from collections.abc import Collection, Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import DOMAIN


class Regular(Propagator):
    def __init__(
        self,
        store: Store,
        variables: Sequence[int],
        moves: Sequence[tuple[int, int, int]],
        states: int,
        accepting: Collection[int],
    ) -> None:
        """`moves` are (value, state, next state). States are numbers, and 0 starts."""
        super().__init__(variables, DOMAIN, COSTLY)
        table = np.array(moves, np.int64).reshape(-1, 3)
        alphabet, letters = np.unique(table[:, 0], return_inverse=True)
        self.alphabet, self.letters = longs(self.memory, alphabet), len(alphabet)
        self.letter = ints(self.memory, letters)
        self.source, self.target = ints(self.memory, table[:, 1]), ints(self.memory, table[:, 2])
        self.known_size = store.reserve([0] * self.count)
        self.states, self.run = states, 2
        # Marks carry a number that is new each time, so they never need clearing.
        self.marked = longs(self.memory, (self.count + 1) * states)
        first = np.zeros(self.count + 1, np.int64)  # where each layer's moves begin
        self.first = longs(self.memory, first)
        self._unroll(store, len(table), accepting)
        self.live = store.reserve(np.diff(first).tolist())
        self.reached = longs(self.memory, 2 * states)
        self.flag = longs(self.memory, self.letters)
        self.shrunk = ints(self.memory, self.count)
        self.idempotent = len(set(variables)) == len(variables)
        self.work += self.first[self.count] >> 4

    def _unroll(self, store: Store, length: int, accepting: Collection[int]) -> int:
        """Give each layer the moves that some accepted sequence makes there."""
        states, marked, source, target = self.states, self.marked, self.source, self.target
        marked[0] = 1  # 1 marks a state that can be reached, and 2 one that leads to the end too
        for position in range(self.count):
            store.clock.spend(3 * length)
            for move in range(length):
                marked[(position + 1) * states + target[move]] |= marked[
                    position * states + source[move]
                ]
        for state in accepting:
            marked[self.count * states + state] *= 2
        for position in range(self.count - 1, -1, -1):
            layer = position * states
            for move in range(length):
                if marked[layer + source[move]] and marked[layer + states + target[move]] == 2:
                    marked[layer + source[move]] = 2
                    self.first[position + 1] += 1
        for position in range(self.count):
            self.first[position + 1] += self.first[position]
        self.moves: memoryview = ints(self.memory, self.first[self.count])
        for position in range(self.count):
            layer, place = position * states, self.first[position]
            for move in range(length):
                if marked[layer + source[move]] and marked[layer + states + target[move]] == 2:
                    self.moves[place] = move
                    place += 1
        return 0

    def propagate(self, store: Store) -> bool:
        """Losses spread forwards, then backwards, only as far as layers keep shrinking."""
        spreading = False
        for position in range(self.count):
            variable = self.variables[position]
            changed = store.size[variable] != store.bits[self.known_size + position]
            self.shrunk[position] = not store.bits[self.known_size + position]
            if changed:
                self.run += 1
                for letter in range(self.letters):
                    self.flag[letter] = self.run * store.contains(variable, self.alphabet[letter])
                self._keep(store, position, self.letter, self.flag)
                store.write(self.known_size + position, store.size[variable])
            if spreading:
                self._mark(store, position - 1, self.target, self.reached)
                self._keep(store, position, self.source, self.reached)
            spreading = self.shrunk[position]
        spreading = False
        for position in range(self.count - 1, -1, -1):
            if spreading:
                self._mark(store, position + 1, self.source, self.reached)
                self._keep(store, position, self.target, self.reached)
            spreading = self.shrunk[position]
            if spreading and not self._drop_values(store, position):
                return False
        return True

    def _mark(self, store: Store, position: int, part: Any, marks: Any) -> None:
        """Mark one part of each live move of a layer: its letter, its source or its target."""
        self.run += 1
        first, live = self.first[position], store.bits[self.live + position]
        for place in range(first, first + live):
            marks[part[self.moves[place]]] = self.run
        store.clock.credit -= live

    def _keep(self, store: Store, position: int, part: Any, marks: Any) -> int:
        """Keep the live moves of a layer of which that part has just been marked."""
        moves, first = self.moves, self.first[position]
        before = end = first + store.bits[self.live + position]
        for place in range(before - 1, first - 1, -1):
            if marks[part[moves[place]]] != self.run:
                end -= 1
                moves[place], moves[end] = moves[end], moves[place]
        store.clock.credit -= before - first
        if end < before:
            self.shrunk[position] = True
            store.write(self.live + position, end - first)
        return 0

    def _drop_values(self, store: Store, position: int) -> bool:
        variable, store.detail = self.variables[position], position
        if not self.letters:
            return False
        self._mark(store, position, self.letter, self.flag)
        for letter in range(self.letters):
            if self.flag[letter] != self.run and not store.remove(variable, self.alphabet[letter]):
                return False
        if self.idempotent:
            store.write(self.known_size + position, store.size[variable])
        return True

    def explain(self, why: Explanation) -> int:
        """Cut every path through the lost value (Gange, Stuckey and Szymanek). Going backwards,
        mark the states from which the rest could have been accepted. Going forwards, a missing
        value is a fact only if it would lead to one of those; otherwise let it be taken.
        """
        moves, states, marked, flag = self.moves, self.states, self.marked, self.flag
        self.run += 1
        useful = self.run
        for state in range(states):  # the last layer's moves all end in accepting states
            marked[self.count * states + state] = useful
        for position in range(self.count - 1, -1, -1):
            for letter in range(self.letters):
                flag[letter] = useful * self._allowed(why, position, self.alphabet[letter])
            layer = position * states
            for place in range(self.first[position], self.first[position + 1]):
                move = moves[place]
                if flag[self.letter[move]] and marked[layer + states + self.target[move]] == useful:
                    marked[layer + self.source[move]] = useful
        here, there = 0, states
        self.reached[here] = self.run
        for position in range(self.count):
            present, self.run = self.run, self.run + 1
            for letter in range(self.letters):  # flagged letters are not taken
                flag[letter] = position == why.detail and not why.rules_out(self.alphabet[letter])
            for place in range(self.first[position], self.first[position + 1]):
                move, layer = moves[place], (position + 1) * states
                if (
                    self.reached[here + self.source[move]] == present
                    and not flag[self.letter[move]]
                ):
                    if marked[layer + self.target[move]] == useful:
                        flag[self.letter[move]] = True
                        why.lacks(self.variables[position], self.alphabet[self.letter[move]])
            for place in range(self.first[position], self.first[position + 1]):
                move = moves[place]
                if (
                    self.reached[here + self.source[move]] == present
                    and not flag[self.letter[move]]
                ):
                    self.reached[there + self.target[move]] = self.run
            here, there = there, here
        why.store.clock.credit -= 3 * self.first[self.count]
        return 0

    def _allowed(self, why: Explanation, position: int, value: int) -> bool:
        if position == why.detail:
            return why.rules_out(value)
        return why.contains(self.variables[position], value)
