"""Counts. All but `Cardinality` are numbers, to compare or to add up."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

from cspkit.budget import paced
from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.expressions import (
    And,
    Constant,
    Expression,
    Kind,
    Or,
    Sum,
    Variable,
    as_expression,
    integer,
    is_foreign,
    listed,
)
from cspkit.model.expressions import expressions as operands_of
from cspkit.model.source import warn


class Count(Expression):
    """How many of the expressions equal `value`, which may be an expression too."""

    def __init__(self, expressions: Any, value: Any, /) -> None:
        super().__init__(Kind.INTEGER, as_expression(value), *operands_of(expressions))
        _warn_if_none_takes(self.operands[1:], value)

    def apply(self, *values: Any) -> Any:
        return values[1:].count(values[0])

    def decompose(self) -> Expression:
        value, *counted = self.operands
        return Sum(*(operand == value for operand in counted))

    def _describe(self, *texts: str) -> str:
        return f"Count([{', '.join(texts[1:])}], {texts[0]})"


class NValues(Expression):
    """How many different values the expressions take."""

    def __init__(self, *expressions: Any) -> None:
        super().__init__(Kind.INTEGER, *listed(expressions))

    def apply(self, *values: Any) -> Any:
        return len(set(values))

    def decompose(self) -> Expression:
        operands = self.operands
        variables = [operand for operand in operands if isinstance(operand, Variable)]
        if len(variables) == len(operands) and all(x.domain.size <= 1000 for x in variables):
            values = dict.fromkeys(value for x in paced(variables) for value in x.values)
            return Sum(*(Or(*(x == v for x in variables if v in x.domain)) for v in paced(values)))
        firsts = (And(*(a != b for b in operands[:at])) for at, a in paced(enumerate(operands)))
        return Sum(*firsts)


class Cardinality(GlobalConstraint):
    """Each value in `counts` is taken that many times: a number, an expression or a `range`.

    Other values may be taken freely, unless `closed` is set.
    """

    def __init__(
        self, expressions: Any, counts: Mapping[Any, Any], /, *, closed: bool = False
    ) -> None:
        if not isinstance(counts, Mapping):
            raise ModelError("Cardinality takes a dict from each value to how often it is taken")
        items = operands_of(expressions)
        self._length, self._closed = len(items), closed
        self._ranges = {value: n for value, n in counts.items() if isinstance(n, range)}
        self._exact = [value for value in counts if value not in self._ranges]
        super().__init__([*items, *(integer(counts[value]) for value in self._exact)])
        for value in counts:
            _warn_if_none_takes(items, value)

    def holds(self, values: Sequence[Any]) -> bool:
        taken, counts = Counter(values[: self._length]), values[self._length :]
        return (
            all(taken[value] == n for value, n in zip(self._exact, counts, strict=True))
            and all(taken[value] in allowed for value, allowed in self._ranges.items())
            and not (self._closed and set(taken) - {*self._exact, *self._ranges})
        )

    def decompose(self) -> Expression:
        items, counts = self.operands[: self._length], self.operands[self._length :]
        named = dict.fromkeys([*self._exact, *self._ranges])  # a set's order varies from run to run
        taken = {value: Count(items, as_expression(value)) for value in paced(named)}
        parts = [taken[value] == n for value, n in zip(self._exact, counts, strict=True)]
        parts += [taken[value].isin(allowed) for value, allowed in self._ranges.items()]
        if self._closed:
            parts += [Or(*(item == Constant(value) for value in named)) for item in paced(items)]
        if not self._ranges and (self._closed or all(_within(x, named) for x in paced(items))):
            # These two follow from the rest, and prune far more.
            parts.append(Sum(*counts) == self._length)
            if all(type(value) is int and abs(value) < 2**20 for value in named) and all(
                item.kind <= Kind.INTEGER for item in items
            ):
                weighted = (value * n for value, n in zip(self._exact, counts, strict=True))
                parts.append(Sum(*weighted) == Sum(*items))
        return And(*parts)

    def _describe(self, *texts: str) -> str:
        counts = [*zip(self._exact, texts[self._length :], strict=True), *self._ranges.items()]
        listed = ", ".join(f"{value!r}: {count}" for value, count in counts)
        return self._written(texts[: self._length], f"{{{listed}}}", closed=self._closed)


def _warn_if_none_takes(items: Sequence[Expression], value: Any) -> None:
    if items and not isinstance(value, Expression) and all(is_foreign(x, value) for x in items):
        warn(f"{value!r} is not a value of anything that is counted")


def _within(item: Expression, values: Container[Any]) -> bool:
    return isinstance(item, Variable) and all(value in values for value in item.values)
