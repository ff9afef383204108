"""The flat form of a problem.

Variables are numbers. The first `problem.size` hold the codes of the model's variables. The rest
are helpers, and each helper's value follows from the model's variables, so helpers never change
a count. A literal is `v` for "the 0/1 variable v is 1" and `~v` for "it is 0". A primitive with
a `literal` holds exactly when the literal does; with None, it simply holds.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np

from cspkit.errors import Unsupported
from cspkit.model.domains import Codes
from cspkit.model.expressions import Expression

Wanted = TypeVar("Wanted")
Values = range | tuple[int, ...]  # ascending; a range has step 1

WILD = np.iinfo(np.int64).min  # in a row of `Tuples`, matches every value


class Linear(NamedTuple):
    """sum(coefficient * variable) `relation` constant. No variable appears twice."""

    variables: Sequence[int]
    coefficients: Sequence[int]
    relation: str  # "==", "!=" or "<="
    constant: int
    literal: int | None = None


class Clause(NamedTuple):
    """At least one literal is true. An empty clause makes the problem unsatisfiable."""

    literals: Sequence[int]


Relation = tuple[int, str, int]  # a variable, one of "==", "!=", "<=" and ">", and a number


class Either(NamedTuple):
    """At least one relation holds. Only a backend that asks for these gets them."""

    relations: Sequence[Relation]


class Member(NamedTuple):
    """The variable takes one of the values."""

    variable: int
    values: Values
    literal: int


class Times(NamedTuple):
    left: int
    right: int
    result: int


class Magnitude(NamedTuple):
    """result == abs(operand)."""

    operand: int
    result: int


class Greatest(NamedTuple):
    """result == max(variables), or the minimum if `sign` is -1."""

    variables: Sequence[int]
    sign: int
    result: int


class ShiftedGreatest(NamedTuple):
    """As `Greatest`, of variable + offset. Only a backend that asks for these gets them."""

    variables: Sequence[int]
    offsets: Sequence[int]
    sign: int
    result: int


class Lookup(NamedTuple):
    """result == values[index]. The index's domain lies inside the list."""

    values: Sequence[int]
    position: int
    result: int


class Select(NamedTuple):
    """result == variables[index]. The index's domain lies inside the list."""

    variables: Sequence[int]
    position: int
    result: int


class Distinct(NamedTuple):
    """All of variable + offset differ. A variable may appear twice, with different offsets."""

    variables: Sequence[int]
    offsets: Sequence[int]
    strength: str | None = None


class Tuples(NamedTuple):
    """The variables, all different ones, match a row; or none, if not `allowed`.

    `row` is a variable for the matched row's number. Tables that share rows share the array.
    """

    variables: Sequence[int]
    rows: Codes
    allowed: bool = True
    row: int | None = None


class Test(NamedTuple):
    """`function(*values)` is true, for variables that are all different ones.

    `prune`, if there is one, maps each variable's values, ascending, to those worth keeping.
    """

    variables: Sequence[int]
    function: Callable[..., Any]
    literal: int | None = None
    prune: Callable[[list[Sequence[int]]], Sequence[Collection[int]]] | None = None


class Global(NamedTuple):
    """A condition that the backend asked to have whole, with a variable for each operand."""

    node: Expression
    variables: Sequence[int]


Primitive = (
    Linear
    | Clause
    | Either
    | Member
    | Times
    | Magnitude
    | Greatest
    | ShiftedGreatest
    | Lookup
    | Select
    | Distinct
    | Tuples
    | Test
    | Global
)


class CostScale(NamedTuple):
    """objective = cost / factor + constant. The factor is negative when maximising."""

    factor: int = 1
    constant: Any = 0

    def objective(self, cost: int) -> Any:
        value = Fraction(cost, self.factor) + self.constant
        return int(value) if value.denominator == 1 else value


@dataclass
class Flat:
    """No domain is empty, and no value or sum of a `Linear` passes `LARGEST`."""

    domains: list[Values] = field(default_factory=list)
    primitives: list[Primitive] = field(default_factory=list)
    origins: list[int] = field(default_factory=list)  # each primitive's constraint, or -1
    cost: int | None = None  # the variable to minimise
    scale: CostScale = field(default_factory=CostScale)
    contradiction: bool = False  # flattening alone proved that there is no solution
    wiped_out: int | None = None  # the model's variable that it left without a value, if any


def of_kind(primitives: Iterable[Primitive], kind: type[Wanted]) -> list[Wanted]:
    return [each for each in primitives if type(each) is kind]


def _switched(variables: Sequence[int], literal: int | None) -> list[int]:
    return [*variables] if literal is None else [*variables, max(literal, ~literal)]


_VARIABLES: dict[type, Callable[[Any], list[int]]] = {
    Linear: lambda each: _switched(each.variables, each.literal),
    Clause: lambda each: [x if x >= 0 else ~x for x in each.literals],
    Either: lambda each: [relation[0] for relation in each.relations],
    Member: lambda each: _switched([each.variable], each.literal),
    Times: list,
    Magnitude: list,
    Greatest: lambda each: [*each.variables, each.result],
    ShiftedGreatest: lambda each: [*each.variables, each.result],
    Lookup: lambda each: [each.position, each.result],
    Select: lambda each: [*each.variables, each.position, each.result],
    Distinct: lambda each: [*each.variables],
    Tuples: lambda each: _switched(each.variables, each.row),
    Test: lambda each: _switched(each.variables, each.literal),
    Global: lambda each: [*each.variables],
}


def variables_of(primitive: Primitive) -> Sequence[int]:
    """Every variable that the primitive mentions."""
    if type(primitive) is Linear and primitive.literal is None:  # as most are
        return primitive.variables
    if type(primitive) not in _VARIABLES:
        raise Unsupported(f"does not know the primitive {type(primitive).__name__}")
    return _VARIABLES[type(primitive)](primitive)
