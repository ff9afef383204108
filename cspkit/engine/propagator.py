# cython: infer_types=True
"""What every propagator is: something that removes values which its constraint rules out."""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints

    CHEAP, COSTLY, OPTIONAL = range(3)  # a propagator waits for all those of an earlier rank


class Propagator:
    """It must never remove a value of a solution, and must fail if its variables are all fixed
    and break its constraint. An `OPTIONAL` one only adds to what others check, so may be skipped.
    """

    def __init__(self, variables: Sequence[int], event: int, rank: int) -> None:
        self.memory: list[Any] = []
        self.scope = list(variables)
        self.variables: memoryview = ints(self.memory, tuple(self.scope))
        self.count = len(self.scope)
        self.event = event  # the least change to one of its variables that should wake it
        self.rank = rank
        self.idempotent = False  # if set, its own changes do not wake it
        self.work = 4 + self.count  # roughly how long a run takes, for the clock

    def propagate(self, store: Store) -> bool:
        """Shrink domains; False means that no solution is left."""
        raise NotImplementedError

    def explain(self, why: Explanation) -> int:
        """State the facts behind one of its changes, or its failure. `why.detail` is what
        `store.detail` was then. Its variables' whole domains always do, but teach little.
        """
        for place in range(self.count):
            why.domain(self.variables[place])
        return 0
