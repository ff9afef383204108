"""What `make_puzzle` returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cspkit.model.expressions import Expression
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution

if TYPE_CHECKING:
    from cspkit.solving.deducing.grades import Grade


@dataclass(eq=False, repr=False)
class Puzzle:
    """Clues that are proved to leave one solution."""

    clues: list[Expression]  # conditions, for `assume=`
    shown: dict[Any, Any]  # the same clues: from each one's key or index to its value
    solution: Solution
    minimal: bool  # is it proved that none can be spared?
    seed: int
    _rules: Problem
    _on: Sequence[int]
    _known: list[Expression]  # what is assumed in every puzzle

    @cached_property
    def grade(self) -> "Grade":
        """That of its hints, which are worked out when this is first read."""
        return self._graded(None, None)

    def _graded(self, ceiling: str | None, check: Callable[[], None] | None) -> "Grade":
        from cspkit.solving.deducing.walkthrough import grade

        on, assume = [self._rules.variables[id] for id in self._on], [*self._known, *self.clues]
        return grade(self._rules, on, assume=assume, ceiling=ceiling, check=check)

    def __eq__(self, other: object) -> bool:
        """Puzzles are equal if they show the same clues and have the same solution."""
        if not isinstance(other, Puzzle):
            return NotImplemented
        return self.shown == other.shown and self.solution == other.solution

    def __hash__(self) -> int:
        return hash(self.solution)

    def __repr__(self) -> str:
        return f"Puzzle(seed={self.seed}, shown={self.shown})"
