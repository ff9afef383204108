"""What `make_puzzle` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cspkit.model.expressions import Expression
from cspkit.model.solution import Solution


@dataclass(eq=False, repr=False)
class Puzzle:
    """Clues that are proved to leave one solution."""

    clues: list[Expression]  # conditions, for `assume=`
    shown: Mapping[Any, Any]  # the same clues: from each one's key or index to its value
    solution: Solution
    minimal: bool  # is it proved that none can be spared?
    seed: int

    def __repr__(self) -> str:
        return f"Puzzle({len(self.clues)} clues, seed={self.seed}, shown={self.shown})"
