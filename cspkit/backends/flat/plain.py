"""Reading the conditions that need no helper: linear relations and clauses on the model's own
variables. Large models are mostly made of these, so they are read in one pass, with no term for
each node.
"""

from typing import Any

from cspkit.backends.flat.form import Linear
from cspkit.backends.flat.terms import Affine
from cspkit.model.expressions.arithmetic import Product, Sum
from cspkit.model.expressions.base import BOOLEAN, SYMBOLIC, Constant, Expression, Variable
from cspkit.model.expressions.logic import Comparison, Not, Or

DEEPEST = 50  # sums that nest further, or that share a part, are left to `Translator`
SMALL = 2**29  # far from any overflow
_new_tuple = tuple.__new__


def unequal_pair(comparison: Comparison, domains: list[Any]) -> Linear | None:
    """`x != y`, the commonest constraint of all, if both still have their one open domain."""
    if comparison.relation != "!=" or type(comparison.left) is not Variable:
        return None
    if type(comparison.right) is not Variable or comparison.left is comparison.right:
        return None
    one: Variable = comparison.left
    other: Variable = comparison.right
    values = domains[one.id]
    if one.domain is not other.domain or values is not domains[other.id]:
        return None
    if not -SMALL < values[0] < values[-1] < SMALL:
        return None
    ids = (one.id, other.id) if one.id < other.id else (other.id, one.id)
    return _new_tuple(Linear, (ids, (1, -1), "!=", 0, None))


def difference(comparison: Comparison) -> Affine | None:
    """The left side less the right, if both are weighted sums of variables."""
    left, right = comparison.left, comparison.right
    if type(left) is Variable and type(right) is Variable and left is not right:
        one: Variable = left
        other: Variable = right
        if one.domain is other.domain and comparison.relation in ("==", "!="):
            return Affine({one.id: 1, other.id: -1})  # their codes will do, whatever the values
    total = Affine({})
    nested: set[Expression] = set()
    if _gather(total, left, 1, nested, 0) and _gather(total, right, -1, nested, 0):
        return total.without_zeros()
    return None


def literals(clause: Or) -> list[int] | None:
    """Its operands, if each is a 0/1 variable or the negation of one. False ones are left out."""
    found = []
    for place in range(clause.length):
        node = clause.shared[place]
        if (literal := _literal(node)) is not None:
            found.append(literal)
        elif type(node) is not Constant or node.value:
            return None
    return found


def _literal(node: Expression) -> int | None:
    flip = 0
    while type(node) is Not:
        node, flip = node._operands[0], ~flip
    if type(node) is not Variable:
        return None
    variable: Variable = node
    return variable.id ^ flip if variable.direct and variable.kind is BOOLEAN else None


def _gather(
    total: Affine, node: Expression, weight: Any, nested: set[Expression], depth: int
) -> bool:
    """Add a multiple of the node to the total. False if it is not that simple."""
    if type(node) is Variable:
        variable: Variable = node
        total.terms[variable.id] = total.terms.get(variable.id, 0) + weight
        return variable.direct
    if type(node) is Constant and node.kind is not SYMBOLIC:
        total.constant += weight * node.value
        return True
    if depth == DEEPEST:
        return False
    if type(node) is Product:
        product: Product = node
        unknown = None
        for place in range(product.length):
            factor = product.shared[place]
            if type(factor) is Constant:
                weight *= factor.value
            elif unknown is None:
                unknown = factor
            else:
                return False
        return unknown is not None and _gather(total, unknown, weight, nested, depth + 1)
    if type(node) is Sum:
        if depth:
            if node in nested:
                return False
            nested.add(node)
        parts: Sum = node
        for place in range(parts.length):
            if not _gather(total, parts.shared[place], weight, nested, depth + 1):
                return False
        return True
    if (literal := _literal(node)) is not None:
        total.gather(Affine.truth(literal), weight)
    return literal is not None
