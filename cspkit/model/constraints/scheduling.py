"""Tasks that share a resource. A task runs from its start until just before start + duration."""

from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise
from typing import Any

from cspkit.budget import paced
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.expressions import And, Expression, Or, Sum, integer, integers


class NoOverlap(GlobalConstraint):
    """Of any two tasks, one ends before the other starts. No duration is negative.

    A task of no duration may touch another, but not lie strictly inside it.
    """

    def __init__(self, starts: Any, durations: Any) -> None:
        begin = integers(starts)
        self.length = len(begin)
        super().__init__([*begin, *integers(durations, self.length, "durations")])

    def tasks(self, values: Sequence[Any]) -> list[tuple[Any, Any]]:
        """Anything listed in the order of the operands, as (start, duration) pairs."""
        return list(zip(values[: self.length], values[self.length :], strict=True))

    def holds(self, values: Sequence[Any]) -> bool:
        tasks = sorted(self.tasks(values))
        return all(duration >= 0 for _, duration in tasks) and all(
            start + duration <= following for (start, duration), (following, _) in pairwise(tasks)
        )

    def decompose(self) -> Expression:
        tasks = self.tasks(self.operands)
        return And(
            *(duration >= 0 for _, duration in tasks),
            *(
                (a + a_lasts <= b) | (b + b_lasts <= a)
                for (a, a_lasts), (b, b_lasts) in paced(combinations(tasks, 2))
            ),
        )

    def _describe(self, *texts: str) -> str:
        return self._written(texts[: self.length], texts[self.length :])


class NoOverlap2D(GlobalConstraint):
    """Of any two boxes, one ends before the other starts along some axis. No size is negative.

    A box of no width or height may touch another, but not lie strictly inside it.
    """

    def __init__(self, xs: Any, ys: Any, widths: Any, heights: Any) -> None:
        across = integers(xs)
        self.length = n = len(across)
        sizes = [*integers(widths, n, "widths"), *integers(heights, n, "heights")]
        super().__init__([*across, *integers(ys, n, "ys"), *sizes])

    def boxes(self, values: Sequence[Any]) -> list[Sequence[Any]]:
        """Anything listed in the order of the operands, as (x, y, width, height) for each box."""
        return [values[box :: self.length] for box in range(self.length)]

    def holds(self, values: Sequence[Any]) -> bool:
        if any(size < 0 for size in values[2 * self.length :]):
            return False
        reaching: list[Sequence[Any]] = []  # the boxes further left that have not ended
        for box in paced(sorted(self.boxes(values), key=lambda box: box[0])):
            reaching = [other for other in reaching if other[0] + other[2] > box[0]]
            if not all(any(_ways_apart(box, other)) for other in reaching):
                return False
            reaching.append(box)
        return True

    def decompose(self) -> Expression:
        pairs = paced(combinations(self.boxes(self.operands), 2))
        return And(
            *(size >= 0 for size in self.operands[2 * self.length :]),
            *(Or(*_ways_apart(one, other)) for one, other in pairs),
        )

    def _describe(self, *texts: str) -> str:
        n = self.length
        return self._written(texts[:n], texts[n : 2 * n], texts[2 * n : 3 * n], texts[3 * n :])


def _ways_apart(one: Sequence[Any], other: Sequence[Any]) -> tuple[Any, ...]:
    (x, y, width, height), (u, v, other_width, other_height) = one, other
    return x + width <= u, u + other_width <= x, y + height <= v, v + other_height <= y


class Cumulative(GlobalConstraint):
    """The demands of the tasks running at any one time add up to at most `capacity`.

    No duration, demand or capacity is negative.
    """

    def __init__(self, starts: Any, durations: Any, demands: Any, capacity: Any) -> None:
        begin = integers(starts)
        self.length = len(begin)
        lasts = integers(durations, self.length, "durations")
        needs = integers(demands, self.length, "demands")
        super().__init__([*begin, *lasts, *needs, integer(capacity)])

    def tasks(self, values: Sequence[Any]) -> list[tuple[Any, Any, Any]]:
        """Anything listed in the order of the operands, as (start, duration, demand) triples."""
        n = self.length
        return list(zip(values[:n], values[n : 2 * n], values[2 * n : 3 * n], strict=True))

    def holds(self, values: Sequence[Any]) -> bool:
        tasks, capacity = self.tasks(values), values[-1]
        steps = [(start, demand) for start, _, demand in tasks]
        steps += [(start + lasts, -demand) for start, lasts, demand in tasks]
        loads = accumulate(change for _, change in sorted(steps))  # at one time, falls come first
        return min(values[self.length :]) >= 0 and all(load <= capacity for load in loads)

    def decompose(self) -> Expression:
        tasks, capacity = self.tasks(self.operands), self.operands[-1]
        loads = (
            Sum(
                *(need * ((start <= time) & (time < start + lasts)) for start, lasts, need in tasks)
            )
            for time, _, _ in paced(tasks)
        )
        return And(
            *(amount >= 0 for amount in self.operands[self.length :]),
            *(load <= capacity for load in loads),
        )

    def _describe(self, *texts: str) -> str:
        n = self.length
        return self._written(texts[:n], texts[n : 2 * n], texts[2 * n : 3 * n], texts[-1])
