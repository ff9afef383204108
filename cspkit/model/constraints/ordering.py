"""Constraints on order and on permutations."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from cspkit.budget import paced
from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.element import Element
from cspkit.model.expressions import And, Constant, Expression, Variable, integers
from cspkit.model.expressions import expressions as operands_of


class Ordered(GlobalConstraint):
    """The expressions never fall, or with `strict`, always rise."""

    def __init__(self, expressions: Any, /, *, strict: bool = False) -> None:
        super().__init__(expressions)
        self._strict = strict

    def holds(self, values: Sequence[Any]) -> bool:
        return all(a < b if self._strict else a <= b for a, b in pairwise(values))

    def decompose(self) -> Expression:
        return And(*(a < b if self._strict else a <= b for a, b in pairwise(self.operands)))

    def _describe(self, *texts: str) -> str:
        return self._written(texts, strict=self._strict)


class Lex(GlobalConstraint):
    """`first` comes no later than `second` in dictionary order, or with `strict`, earlier."""

    def __init__(self, first: Any, second: Any, /, *, strict: bool = False) -> None:
        left, right = operands_of(first), operands_of(second)
        if len(left) != len(right):
            raise ModelError(f"Lex needs lists of one length, not {len(left)} and {len(right)}")
        super().__init__([*left, *right])
        self._length, self._strict = len(left), strict

    def holds(self, values: Sequence[Any]) -> bool:
        first, second = tuple(values[: self._length]), tuple(values[self._length :])
        return first < second if self._strict else first <= second

    def decompose(self) -> Expression:
        pairs = zip(self.operands[: self._length], self.operands[self._length :], strict=True)
        rest: Expression = Constant(not self._strict)
        for a, b in reversed(list(pairs)):
            rest = (a <= b) & ((a < b) | rest)
        return rest

    def _describe(self, *texts: str) -> str:
        return self._written(texts[: self._length], texts[self._length :], strict=self._strict)


class Inverse(GlobalConstraint):
    """Two permutations of 0..n-1 undo each other: `forward[i] == j` just if `backward[j] == i`."""

    def __init__(self, forward: Any, backward: Any, /) -> None:
        first = integers(forward)
        super().__init__([*first, *integers(backward, len(first), "entries in each list")])
        self.length = len(first)
        for side in first, self.operands[self.length :]:
            _check_numbering(self, side)

    def holds(self, values: Sequence[Any]) -> bool:
        forward, backward = values[: self.length], values[self.length :]
        return all(0 <= j < self.length and backward[j] == i for i, j in enumerate(forward))

    def decompose(self) -> Expression:
        forward, backward = self.operands[: self.length], self.operands[self.length :]
        return And(
            *(operand.isin(range(self.length)) for operand in self.operands),
            *(
                (f == j) == (b == i)
                for i, f in paced(enumerate(forward))
                for j, b in enumerate(backward)
            ),
        )

    def _describe(self, *texts: str) -> str:
        return self._written(texts[: self.length], texts[self.length :])


class Circuit(GlobalConstraint):
    """Going from each node `i` to `successors[i]` is one tour of all the nodes.

    With `optional`, a node that is its own successor is left out, and the others, of which
    there must be some, make the tour.
    """

    def __init__(self, successors: Any, /, *, optional: bool = False) -> None:
        super().__init__(integers(successors))
        self.optional = optional
        _check_numbering(self, self.operands)

    def holds(self, values: Sequence[Any]) -> bool:
        if sorted(values) != list(range(len(values))):
            return False
        toured = [node for node, after in enumerate(values) if after != node or not self.optional]
        if not toured:
            return not self.optional
        node, length = values[toured[0]], 1
        while node != toured[0]:
            node, length = values[node], length + 1
        return length == len(toured)

    def decompose(self) -> Expression:
        """A walk from the first toured node passes every toured node."""
        successors, count = list(self.operands), len(self.operands)
        parts = [AllDifferent(successors), *(after.isin(range(count)) for after in successors)]
        start: Expression = Constant(0)
        if self.optional:
            start = Constant(count)  # outside the array: no tour at all is no circuit
            for node in reversed(range(count)):
                start = Element([node, start], successors[node] == node)
            parts.append(start < count)
        walk = [start]
        for _ in paced(range(count - 1)):
            walk.append(Element(successors, walk[-1]))
        if not self.optional:
            return And(*parts, AllDifferent(walk))
        for node, after in paced(enumerate(successors)):
            parts.append((after == node) | Constant(node).isin(walk))
        return And(*parts)

    def _describe(self, *texts: str) -> str:
        return self._written(texts, optional=self.optional)


def _check_numbering(constraint: GlobalConstraint, places: Sequence[Expression]) -> None:
    """Places that run from 1 to n hold no permutation of 0 to n - 1: a slip, not a puzzle."""
    ends: list[int] = []
    for place in places:
        if isinstance(place, Constant):
            ends.append(place.value)
        elif isinstance(place, Variable) and place.domain.size:
            ends += place.domain.low, place.domain.high
        else:
            return
    if ends and (low := min(ends)) > 0 and max(ends) - low + 1 >= (count := len(places)):
        name = type(constraint).__name__
        raise ModelError(
            f"{name} numbers its {count} places from 0 to {count - 1}, and these are numbered from "
            f"{low}; declare them over range({count}), or subtract {low} from each"
        )
