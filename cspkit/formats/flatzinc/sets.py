"""Sets of integers. A set is a condition for each integer that it may contain."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from cspkit.formats.flatzinc.syntax import Integers, Malformed
from cspkit.model.domains import is_dense
from cspkit.model.element import Element
from cspkit.model.expressions import And, Comparison, Constant, Expression, Or, Sum

Members = Mapping[int, Expression]  # in rising order

MAX_MEMBERS = 1_000_000
TRUE, FALSE = Constant(True), Constant(False)


def in_order(integers: Integers) -> Sequence[int]:
    listed = integers if isinstance(integers, range) else sorted(integers)
    if listed[MAX_MEMBERS:]:
        raise Malformed(f"a set has over {MAX_MEMBERS:,} members, the limit")
    return listed


def fixed(integers: Integers) -> Members:
    return dict.fromkeys(in_order(integers), TRUE)


def aligned(*sets: Members) -> Iterator[list[Expression]]:
    """For each integer that any of them may contain, whether each does."""
    for value in sorted(set().union(*sets)):
        yield [members.get(value, FALSE) for members in sets]


def everywhere(relation: Callable[..., Expression]) -> Callable[..., Expression]:
    """From a relation on whether sets contain one integer, that relation on the sets."""
    return lambda *sets: And(*(relation(*inside) for inside in aligned(*sets)))


def contains(x: Expression, members: Members) -> Expression:
    if isinstance(x, Constant):
        return members.get(x.value, FALSE)
    if len(members) < 8 or not is_dense(low := min(members), max(members), len(members)):
        return Or(*((x == value) & inside for value, inside in members.items()))
    listed = [members.get(value, FALSE) for value in range(low, max(members) + 1)]
    return Comparison(Element(listed, x - low), "==", 1)


def size(members: Members) -> Expression:
    return Sum(*members.values())


def precedes(first: Members, second: Members, or_equals: bool) -> Expression:
    """Sets are ordered as their sorted lists are.

    Take the least integer in which they differ. The set that has it comes first, unless the other
    has ended.
    """
    verdict: Expression = Constant(or_equals)
    first_goes_on: Expression = FALSE
    second_goes_on: Expression = FALSE
    for a, b in reversed(list(aligned(first, second))):
        verdict = Or((a == b) & verdict, And(a, ~b, second_goes_on), And(b, ~a, ~first_goes_on))
        first_goes_on, second_goes_on = Or(a, first_goes_on), Or(b, second_goes_on)
    return verdict


def chosen(index: Expression, choices: Sequence[Members], result: Members) -> Expression:
    rows = (inside == Element(among, index - 1) for inside, *among in aligned(result, *choices))
    return And(index.isin(range(1, len(choices) + 1)), *rows)
