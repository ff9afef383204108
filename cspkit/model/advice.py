"""What a model can say about how to search it. None of this changes its solutions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from cspkit.errors import ModelError

# The engine knows these by their places.
SELECTS = (
    *("first", "mrv", "mrv-degree", "dom-wdeg", "degree"),
    *("most-values", "smallest", "largest", "regret"),
)
ORDERS = (
    *("min", "max", "middle", "median", "random"),
    *("split", "reverse-split", "random-split", "interval"),
    *("not-min", "not-max", "not-median", "not-random"),
)
RESTARTS = ("never", "constant", "linear", "luby", "geometric")


@dataclass(frozen=True)
class Phase:
    """Variables to decide together. A choice that is None is left to the backend."""

    variables: Sequence[int]  # ids, each once
    select: str | None
    order: str | None

    def __post_init__(self) -> None:
        if self.select is not None:
            _one_of(SELECTS, self.select, "select")
        if self.order is not None:
            _one_of(ORDERS, self.order, "order")


@dataclass(frozen=True)
class Restarts:
    """When to begin the search again."""

    kind: str
    scale: int
    base: float

    def __post_init__(self) -> None:
        _one_of(RESTARTS, self.kind, "the kind of restart")
        if not isinstance(self.scale, Integral) or self.scale < 1:
            raise ModelError(f"scale must be a number of failures from 1 up, not {self.scale!r}")
        if not isinstance(self.base, Real) or not self.base >= 1:
            raise ModelError(f"base must be a number from 1 up, not {self.base!r}")

    def allowance(self, run: int) -> float:
        """How many failures end the run of this number. The first is number 0."""
        scale = min(int(self.scale), 2**62)
        match self.kind:
            case "constant":
                return scale
            case "linear":
                return scale * (run + 1)
            case "luby":
                return scale * _luby(run + 1)
            case "geometric" if run * math.log2(self.base) < 62 or run == 0:
                return float(scale * float(self.base) ** run)
        return math.inf


def _luby(place: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ...: each stretch is the last one twice, then a new power of 2."""
    while place & (place + 1):
        place -= (1 << (place.bit_length() - 1)) - 1
    return (place + 1) // 2


def _one_of(names: Sequence[str], given: Any, what: str) -> None:
    if not isinstance(given, str) or given not in names:
        raise ModelError(f"{what} must be one of {', '.join(names)}; not {given!r}")
