"""Sequences that a finite automaton accepts."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from cspkit.budget import paced
from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.domains import plain
from cspkit.model.expressions import Constant, Expression, Or, warn_of_strays


class Regular(GlobalConstraint):
    """Read in order from the `start` state, the values lead to an `accepting` state.

    `transitions` lists (state, value, next state) triples, or maps (state, value) to the next
    state. States are any hashable values, and the automaton need not be deterministic.
    """

    def __init__(
        self, expressions: Any, /, transitions: Any, start: Hashable, accepting: Iterable[Hashable]
    ) -> None:
        super().__init__(expressions)
        if isinstance(transitions, Mapping):
            transitions = [
                (*key, after) if isinstance(key, tuple) else key
                for key, after in transitions.items()
            ]
        triples = list(transitions)
        if not all(isinstance(move, Iterable) and len(move) == 3 for move in triples):  # type: ignore[arg-type]
            raise ModelError("each transition must be a triple: (state, value, next state)")
        if isinstance(accepting, str) or not isinstance(accepting, Iterable):
            accepting = [accepting]
        self.transitions = list(dict.fromkeys(tuple(map(plain, move)) for move in triples))
        self.start, self.accepting = start, list(dict.fromkeys(accepting))
        warn_of_strays({move[1] for move in self.transitions}, self.operands, "the transitions")

    @cached_property
    def _moves(self) -> dict[tuple[Hashable, Any], list[Hashable]]:
        moves: dict[tuple[Hashable, Any], list[Hashable]] = {}
        for at, read, to in self.transitions:
            moves.setdefault((at, read), []).append(to)
        return moves

    def holds(self, values: Sequence[Any]) -> bool:
        states = {self.start}
        for value in values:
            states = {to for at in states for to in self._moves.get((at, value), ())}
        return not states.isdisjoint(self.accepting)

    def decompose(self) -> Expression:
        """After each value, a condition for each state: can the automaton be there?"""
        reached: dict[Hashable, Expression] = {self.start: Constant(True)}
        for operand in self.operands:
            ways: dict[Hashable, list[Expression]] = {}
            for at, read, to in paced(self.transitions):
                if at in reached:
                    ways.setdefault(to, []).append(reached[at] & (operand == Constant(read)))
            reached = {state: Or(*options) for state, options in ways.items()}
        return Or(*(reached[state] for state in self.accepting if state in reached))
