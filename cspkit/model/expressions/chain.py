# cython: binding=True
"""Operators that take any number of operands."""

from collections.abc import Sequence
from typing import Any

from cspkit.model.expressions.base import Expression, Kind, owner_with


class Chain(Expression):
    """An associative operator on any number of operands.

    `a + b + c + ...` stays one flat node and takes linear time: each new node extends the list
    of the one before, which reads only its own first `length` entries.
    """

    __slots__ = ("length", "shared")
    symbol, least_kind, empty = "", Kind.BOOLEAN, ""  # `empty` is how one of no operands is written

    def __init__(self, *operands: Any) -> None:
        self.shared: list[Expression] = []
        self.kind, self.owner, self.length = self.least_kind, None, 0
        accept = self.accept
        for operand in operands:
            self._append(accept(operand))

    def _append(self, operand: Expression) -> None:
        self.owner = owner_with(self.owner, operand)
        if operand.kind is not self.kind and operand.kind > self.kind:
            self.kind = operand.kind
        self.shared.append(operand)
        self.length += 1

    @staticmethod
    def accept(value: Any) -> Expression:
        raise NotImplementedError

    @property  # type: ignore[misc]
    def operands(self) -> Sequence[Expression]:
        return self.shared[: self.length]

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        own = {"shared": self.operands, "length": self.length}
        return None, {"kind": self.kind, "owner": self.owner, **own}

    def _describe(self, *texts: str) -> str:
        return f" {self.symbol} ".join(texts) or self.empty


def joined(operator: type[Chain], left: Expression, right: Expression) -> Chain:
    """`left operator right`, for a right operand that the operator accepts."""
    if type(left) is not operator:
        return operator(left, right)
    before: Chain = left
    chain: Chain = operator.__new__(operator)
    chain.kind, chain.owner, chain.length = before.kind, before.owner, before.length
    last = len(before.shared) == before.length
    chain.shared = before.shared if last else before.shared[: before.length]
    chain._append(right)
    return chain
