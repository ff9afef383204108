"""A short cut for clauses and sums on 0/1 variables, of which puzzles have thousands."""

from cspkit.backends.flat.builder import Builder
from cspkit.backends.flat.terms import Affine
from cspkit.model.expressions import Comparison, Constant, Expression, Not, Or, Sum, Variable
from cspkit.model.expressions.base import BOOLEAN


def post_bits(builder: Builder, node: Expression) -> bool:
    """Post the condition if it is that simple. Returns whether it was."""
    if type(node) is Or:
        literals = [_literal(builder, operand) for operand in node.operands]
        if None in literals:
            return False
        builder.any_of(literals, enforce=True)  # type: ignore[arg-type]
        return True
    if type(node) is not Comparison:
        return False
    terms: dict[int, int] = {}
    constant = 0
    for side, sign in (node.left, 1), (node.right, -1):
        for part in side.operands if type(side) is Sum else (side,):
            if type(part) is Constant and isinstance(part.value, int):
                constant += sign * part.value
            elif (literal := _literal(builder, part)) is None:
                return False
            elif literal >= 0:
                terms[literal] = terms.get(literal, 0) + sign
            else:
                terms[~literal], constant = terms.get(~literal, 0) - sign, constant + sign
    affine = Affine({x: weight for x, weight in terms.items() if weight}, constant)
    builder.relate(affine, node.relation, enforce=True)
    return True


def _literal(builder: Builder, node: Expression) -> int | None:
    flip = 0
    if type(node) is Not:
        node, flip = node.operands[0], -1
    if type(node) is Variable and node.kind is BOOLEAN and node.domain.direct:
        return node.id ^ flip
    if type(node) is Constant and type(node.value) is bool:
        return (builder.true if node.value else builder.false) ^ flip
    return None
