# cython: infer_types=True
"""A sequence that an automaton accepts (Pesant).

Unroll the automaton into a layer of states for each position. A value stays if one of its moves
lies on a path from the start to an accepting state. Each variable's domain is within the alphabet.
"""

from collections.abc import Collection, Sequence

import cython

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
        variables: Sequence[int],
        moves: Sequence[tuple[int, int, int]],
        states: int,
        accepting: Collection[int],
    ) -> None:
        """`moves` are (value, state, next state), sorted. States are numbers, and 0 starts."""
        super().__init__(variables, DOMAIN, COSTLY)
        self.value = longs(self.memory, [move[0] for move in moves])
        self.source = ints(self.memory, [move[1] for move in moves])
        self.target = ints(self.memory, [move[2] for move in moves])
        self.moves, self.states = len(moves), states
        self.accepts = ints(self.memory, [state in accepting for state in range(states)])
        # Marks carry the number of the run, so they never need clearing.
        self.reached = longs(self.memory, (self.count + 1) * states)
        self.useful = longs(self.memory, (self.count + 1) * states)
        self.run = 0
        self.idempotent = len(set(variables)) == len(variables)
        self.work *= 1 + len(moves)

    def propagate(self, store: Store) -> bool:
        self.run += 1
        run, states, reached, useful = self.run, self.states, self.reached, self.useful
        reached[0] = run
        for position in range(self.count):
            layer, allowed = position * states, False
            for move in range(self.moves):
                if move == 0 or self.value[move] != self.value[move - 1]:
                    allowed = store.contains(self.variables[position], self.value[move])
                if allowed and reached[layer + self.source[move]] == run:
                    reached[layer + states + self.target[move]] = run
        for state in range(states):
            useful[self.count * states + state] = run * self.accepts[state]
        for position in range(self.count - 1, -1, -1):
            variable, layer, move = self.variables[position], position * states, 0
            while move < self.moves:
                value, supported = self.value[move], False
                allowed = store.contains(variable, value)
                while move < self.moves and self.value[move] == value:
                    if allowed and reached[layer + self.source[move]] == run:
                        if useful[layer + states + self.target[move]] == run:
                            useful[layer + self.source[move]], supported = run, True
                    move += 1
                store.detail = position
                if not supported and not store.remove(variable, value):
                    return False
        return True

    def explain(self, why: Explanation) -> int:
        """Cut every path through the lost value (Gange, Stuckey and Szymanek). Going backwards,
        mark the states from which the rest could have been accepted. Going forwards, a missing
        value is a fact only if it would lead to one of those; otherwise let it be taken.
        """
        self.run += 1
        run, states, reached, useful = self.run, self.states, self.reached, self.useful
        for state in range(states):
            useful[self.count * states + state] = run * self.accepts[state]
        for position in range(self.count - 1, -1, -1):
            layer, allowed = position * states, False
            for move in range(self.moves):
                if move == 0 or self.value[move] != self.value[move - 1]:
                    allowed = self._allowed(why, position, self.value[move])
                if allowed and useful[layer + states + self.target[move]] == run:
                    useful[layer + self.source[move]] = run
        reached[0] = run
        for position in range(self.count):
            layer, first = position * states, 0
            while first < self.moves:
                value, end, dangerous = self.value[first], first, False
                while end < self.moves and self.value[end] == value:
                    if reached[layer + self.source[end]] == run:
                        dangerous |= useful[layer + states + self.target[end]] == run
                    end += 1
                if position == why.detail and not why.rules_out(value):
                    pass
                elif dangerous:
                    why.lacks(self.variables[position], value)
                else:
                    for move in range(first, end):
                        if reached[layer + self.source[move]] == run:
                            reached[layer + states + self.target[move]] = run
                first = end
        return 0

    def _allowed(self, why: Explanation, position: int, value: int) -> bool:
        if position == why.detail:
            return why.rules_out(value)
        return why.contains(self.variables[position], value)
