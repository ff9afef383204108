"""Constraints on which of several expressions are equal."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import Any

from cspkit.budget import paced
from cspkit.errors import ModelError
from cspkit.model.arrays import PackedArray
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.domains import Domain, read_values
from cspkit.model.expressions import And, Expression, Kind, Membership, listed, warn_of_strays

STRENGTHS = ("value", "bounds", "matching")


class AllDifferent(GlobalConstraint):
    """No two of the expressions are equal.

    `strength` is how hard `native` reasons, and never changes the solutions: `value` (a used
    value leaves the others, and hidden singles), `bounds` (Hall intervals too) or `matching`
    (every value that no solution of this constraint uses goes).
    """

    def __init__(self, *expressions: Any, strength: str | None = None) -> None:
        if strength is not None and strength not in STRENGTHS:
            raise ModelError(f"strength must be one of {', '.join(STRENGTHS)}, not {strength!r}")
        self.strength = strength
        self.packed: PackedArray | None = None  # the operands, where they need not be made
        if len(expressions) == 1 and isinstance(expressions[0], PackedArray):
            self.packed = expressions[0].ravel()
            self.kind, self.owner = Kind.BOOLEAN, expressions[0].owner
        else:
            super().__init__(*expressions)

    @cached_property
    def operands(self) -> Sequence[Expression]:
        return listed([self.packed])

    def __repr__(self) -> str:
        large = self.packed is not None and self.packed.size > 1000
        return f"AllDifferent({self.packed})" if large else super().__repr__()

    def holds(self, values: Sequence[Any]) -> bool:
        return len(set(values)) == len(values)

    def decompose(self) -> Expression:
        return And(*(a != b for a, b in paced(combinations(self.operands, 2))))


class AllDifferentExcept(GlobalConstraint):
    """No two of the expressions are equal, but any number may take the exempt value.

    `exempt` may also be a list, set or range of values.
    """

    def __init__(self, expressions: Any, /, exempt: Any = 0) -> None:
        super().__init__(expressions)
        several: Iterable[Any] = exempt if isinstance(exempt, list | set | range) else [exempt]
        self._exempt = Domain(read_values(several, "exempt"))
        if not self._exempt.integer:
            warn_of_strays(set(self._exempt.values), self.operands, "exempt")

    @property
    def exempt(self) -> Domain:
        return self._exempt

    def holds(self, values: Sequence[Any]) -> bool:
        counted = [value for value in values if value not in self._exempt]
        return len(set(counted)) == len(counted)

    def decompose(self) -> Expression:
        exempt = {operand: Membership(operand, self._exempt) for operand in self.operands}
        return And(*((a != b) | exempt[a] for a, b in paced(combinations(self.operands, 2))))

    def _describe(self, *texts: str) -> str:
        values = self._exempt.values
        return self._written(texts, repr(values) if isinstance(values, range) else repr([*values]))


class AllEqual(GlobalConstraint):
    """The expressions all take the same value."""

    def holds(self, values: Sequence[Any]) -> bool:
        return len(set(values)) <= 1

    def decompose(self) -> Expression:
        return And(*(a == b for a, b in pairwise(self.operands)))
