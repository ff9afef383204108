"""What a fill gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cspkit.budget import Stats
from cspkit.puzzles.crossword.grid.crossword import Entry
from cspkit.puzzles.crossword.puzzle import Puzzle


@dataclass(frozen=True)
class Fill:
    """The outcome of a fill. It is true when the fill is full; otherwise `puzzle` is partial."""

    puzzle: Puzzle
    status: Literal["sat", "unsat", "unknown"]  # `unsat` is proved; `unknown` ran out of time
    stats: Stats
    score: float | None = None  # the mean over the entries that are in the list
    culprits: Sequence[Entry] = ()  # if `unsat`, entries that cannot all be filled
    reason: str = ""  # why the fill is not full

    @property
    def complete(self) -> bool:
        return self.status != "unknown"

    def __bool__(self) -> bool:
        return self.status == "sat"
