"""The least and the greatest of several expressions."""

from typing import Any

from cspkit.errors import ModelError
from cspkit.model.expressions.base import Expression, Kind
from cspkit.model.expressions.nested import integers, listed


class Extreme(Expression):
    def __init__(self, *expressions: Any) -> None:
        super().__init__(Kind.INTEGER, *integers(listed(expressions)))
        if not self.operands:
            raise ModelError(f"{type(self).__name__} needs at least one expression")


class Minimum(Extreme):
    """The least of the expressions."""

    def apply(self, *values: Any) -> Any:
        return min(values)


class Maximum(Extreme):
    """The greatest of the expressions."""

    def apply(self, *values: Any) -> Any:
        return max(values)
