"""What python-constraint's twelve sum and product constraints say, read from their attributes."""

from collections.abc import Hashable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import constraint as library

from cspkit.model.expressions import Product, Sum

Left = Sequence[Sequence[Any]]  # the values that each variable of a constraint has left


class Meaning(NamedTuple):
    """What one of the library's arithmetic constraints says."""

    combine: type[Sum | Product]
    relation: str
    bound: str | None  # the private attribute that holds it; None if the bound is a variable


ARITHMETIC: dict[type, Meaning] = {
    library.ExactSumConstraint: Meaning(Sum, "==", "_exactsum"),
    library.MinSumConstraint: Meaning(Sum, ">=", "_minsum"),
    library.MaxSumConstraint: Meaning(Sum, "<=", "_maxsum"),
    library.ExactProdConstraint: Meaning(Product, "==", "_exactprod"),
    library.MinProdConstraint: Meaning(Product, ">=", "_minprod"),
    library.MaxProdConstraint: Meaning(Product, "<=", "_maxprod"),
    library.VariableExactSumConstraint: Meaning(Sum, "==", None),
    library.VariableMinSumConstraint: Meaning(Sum, ">=", None),
    library.VariableMaxSumConstraint: Meaning(Sum, "<=", None),
    library.VariableExactProdConstraint: Meaning(Product, "==", None),
    library.VariableMinProdConstraint: Meaning(Product, ">=", None),
    library.VariableMaxProdConstraint: Meaning(Product, "<=", None),
}


def scope_of(constraint: Any, names: Sequence[Hashable]) -> list[Hashable]:
    """The variables that any constraint was added with, and those that it names itself."""
    if type(constraint) not in ARITHMETIC or ARITHMETIC[type(constraint)].bound is not None:
        return list(names)
    operands = [name for _, name in terms_of(constraint, names)]
    return list(dict.fromkeys([constraint.target_var, *operands]))


def terms_of(constraint: Any, names: Sequence[Hashable]) -> list[tuple[Any, Hashable]]:
    """The weight and the name of each variable that is added or multiplied."""
    combine, _, bound = ARITHMETIC[type(constraint)]
    if bound is None:
        names = constraint.sum_vars if combine is Sum else constraint.product_vars
    weights = constraint._multipliers if combine is Sum else None
    return list(zip(weights or repeat(1), names, strict=False))


def check_sum(constraint: Any, names: Sequence[Hashable], left: Left) -> Left:
    """No values at all if a sum of floats is out of its bound's reach, however it is rounded."""
    _, relation, bound = ARITHMETIC[type(constraint)]
    values = dict(zip(names, left, strict=True))
    targets = values[constraint.target_var] if bound is None else [getattr(constraint, bound)]
    parts = [[-target for target in targets]]
    parts += ([weight * v for v in values[name]] for weight, name in terms_of(constraint, names))
    slack = (1 + sum(max(map(abs, part)) for part in parts)) / 10**6
    too_high = relation != ">=" and sum(map(min, parts)) > slack
    too_low = relation != "<=" and sum(map(max, parts)) < -slack
    return [() for _ in names] if too_high or too_low else left
