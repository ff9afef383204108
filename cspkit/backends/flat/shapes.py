"""What a condition's shape says about the best way to flatten it."""

from collections.abc import Container, Sequence
from typing import Any

from cspkit.model import expressions as nodes
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.expressions.base import Constant, Expression, Kind, Variable
from cspkit.model.expressions.chain import Chain
from cspkit.model.expressions.logic import Comparison, Not
from cspkit.model.walk import bottom_up


def is_unary(condition: Expression) -> bool:
    if type(condition) is AllDifferent and condition.packed is not None:
        return False
    first, last = _outermost(condition, False), _outermost(condition, True)
    if first is not last and first is not None and last is not None:
        return False  # nearly every constraint of a large model, which need not be walked
    return len(small_scope(condition, 1)) == 1


def _outermost(node: Expression, last: bool) -> Expression | None:
    """The variable that is written first, or last, if it is plain to see."""
    for _ in range(4):
        if type(node) is Comparison:
            comparison: Comparison = node
            on_right = last and type(comparison.right) is not Constant
            node = comparison.right if on_right else comparison.left
        elif isinstance(node, Chain):
            chain: Chain = node
            if chain.length < 2:
                return None
            node = chain.shared[chain.length - 1 if last else 0]
            if type(node) is Constant:
                node = chain.shared[chain.length - 2 if last else 1]
        elif type(node) is Not:
            node = node._operands[0]
        else:
            break
    return node if type(node) is Variable else None


def small_scope(node: Expression, most: int) -> list[Variable]:
    """The node's variables, or none if there are more than `most`."""
    found: list[Variable] = []
    pending, seen = [node], set()
    while pending:  # left to right
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            if type(node) is Variable:
                found.append(node)
                if len(found) > most:
                    return []
            elif type(node) is not Constant:
                pending += node.operands[::-1]
    return found


def as_difference(left: Expression, right: Expression) -> tuple[Variable, Variable, int] | None:
    """The x, y and gap for which comparing these two is comparing `x - y` with the gap.

    That covers `x + 1 < y + 3` and `x - y < 2`, with or without their constants.
    """
    if type(right) is nodes.Constant and type(left) is nodes.Sum and left.length == 2:
        x, negated = left.operands
        if type(negated) is nodes.Product and negated.length == 2 and type(right.value) is int:
            sign, y = negated.operands
            if type(x) is type(y) is Variable and type(sign) is nodes.Constant and sign.value == -1:
                return x, y, right.value
        return None
    (first, a), (second, b) = _as_offset(left), _as_offset(right)
    return None if first is None or second is None else (first, second, b - a)


def _as_offset(node: Expression) -> tuple[Variable | None, int]:
    """`x` or `x + 3` as its variable and constant; for anything else, no variable."""
    if type(node) is Variable:
        return node, 0
    if type(node) is nodes.Sum and node.length == 2:
        variable, constant = node.operands
        if type(variable) is Variable and type(constant) is nodes.Constant:
            if type(constant.value) is int:
                return variable, constant.value
    return None, 0


def is_weighted_sum(node: Expression) -> bool:
    """Is it a sum, or a constant times something?"""
    if type(node) is nodes.Product:
        return node.length == 2 and type(node.operands[0]) is nodes.Constant
    return type(node) is nodes.Sum


def summands(root: Expression, known: Container[Expression]) -> dict[Expression, Any]:
    """A weighted sum with its brackets multiplied out: what it adds up, and how much of each.

    Weights flow down, parents first, so that time is linear however sums nest or share parts.
    """

    def below(node: Expression) -> Sequence[Expression]:
        if not is_weighted_sum(node) or node in known:
            return ()
        return node.operands[1:] if type(node) is nodes.Product else node.operands

    order = list(bottom_up(root, (), below))
    weights: dict[Expression, Any] = dict.fromkeys(order, 0)
    weights[root] = 1
    for node in reversed(order):
        if is_weighted_sum(node) and node not in known:
            weight = weights.pop(node)
            if type(node) is nodes.Product:
                weight *= node.operands[0].apply()
            for operand in below(node):
                weights[operand] += weight
    return weights


def rewritten(node: Expression) -> Sequence[Expression]:
    """Conditions that together mean the same as one that must hold, and flatten better."""
    if isinstance(node, nodes.Implies | nodes.Xor):
        return [node.decompose()]
    if isinstance(node, nodes.Not) and isinstance(inner := node.operands[0], nodes.Or):
        return [~operand for operand in inner.operands]
    if (distance := forbidden_distance(node)) is not None:
        inside, gap = distance
        return [inside != gap.value, inside != -gap.value]
    return ()


def forbidden_distance(node: Expression) -> tuple[Expression, nodes.Constant] | None:
    """`abs(e) != 3` as e and the constant."""
    if isinstance(node, nodes.Comparison) and node.relation == "!=":
        for side, other in (node.operands, node.operands[::-1]):
            if isinstance(side, nodes.Absolute) and isinstance(other, nodes.Constant):
                if other.kind is Kind.INTEGER and other.value >= 0:
                    return side.operands[0], other
    return None


def propagates_well(node: Expression, clauses: bool) -> bool:
    """Is it a linear relation, or a clause on single variables' values?"""
    if isinstance(node, nodes.Or):
        return clauses and all(map(is_literal, node.operands))
    return _is_linear(node)


def is_either_order(node: Expression) -> bool:
    """Is it a choice between precedences, as `(a + 2 <= b) | (b + 3 <= a)` is?"""
    return type(node) is nodes.Or and all(
        type(each) is nodes.Comparison
        and each.relation not in ("==", "!=")
        and as_difference(each.left, each.right) is not None
        for each in node.operands
    )


def is_literal(node: Expression) -> bool:
    """Is it a linear condition on one variable?"""
    while type(node) is nodes.Not:
        node = node.operands[0]
    if type(node) is nodes.Comparison and type(node.right) is nodes.Constant:
        if type(node.left) is Variable and node.left.domain.direct:
            return node.right.kind <= Kind.INTEGER
    if type(node) is nodes.Comparison and (found := as_difference(node.left, node.right)):
        return found[0] is found[1]
    return type(node) is Variable or (len(small_scope(node, 1)) == 1 and _is_linear(node))


def _is_linear(node: Expression) -> bool:
    while isinstance(node, nodes.Not):
        node = node.operands[0]
    if not isinstance(node, nodes.Comparison | nodes.Membership):
        return not node.operands
    if isinstance(node, nodes.Comparison) and any(x.kind is Kind.SYMBOLIC for x in node.operands):
        left, right = node.operands
        alike = (
            isinstance(left, Variable)
            and isinstance(right, Variable)
            and left.domain is right.domain
        )
        return alike and node.relation in ("==", "!=")
    for each in bottom_up(node):
        if isinstance(each, Variable) and not each.domain.direct:
            return False
        if isinstance(each, nodes.Product):
            if sum(not isinstance(factor, nodes.Constant) for factor in each.operands) > 1:
                return False
        elif each is not node and each.operands and not isinstance(each, nodes.Sum):
            return False
    return True
