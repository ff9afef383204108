"""Logic that must hold, as clauses, with a helper only for what cannot be multiplied out.

`~(a & b & c)` and `(a & b).implies(c)` are each one clause, and `a.implies(b & c)` is two.
"""

from collections.abc import Iterator, Sequence

from cspkit.backends.flat.form import Either, Relation
from cspkit.backends.flat.translate import Translator
from cspkit.model import expressions as nodes
from cspkit.model.domains import LARGEST
from cspkit.model.expressions import Expression, Variable

Part = tuple[Expression, bool]  # a condition, and whether it is as written or negated

REPEATED = 4  # the most alternatives that are written again for each term of a conjunction
OPPOSITE = {"==": "!=", "!=": "==", "<=": ">", ">": "<="}


def clauses_of(node: Expression) -> Iterator[list[Part]]:
    """In each, one part at least must hold."""
    pending: list[tuple[list[Part], Part]] = [([], (node, True))]
    while pending:
        others, part = pending.pop()
        for term in _spread(part, conjunction=True):
            clause = [*others, *_spread(term, conjunction=False)]
            conjunctions = [each for each in clause if _terms(each, conjunction=True) is not None]
            if len(conjunctions) == 1 and len(others) + 1 < len(clause) <= REPEATED + 1:
                rest = [each for each in clause if each is not conjunctions[0]]
                pending.append((rest, conjunctions[0]))
            else:
                yield clause


def _spread(root: Part, conjunction: bool) -> list[Part]:
    """The terms of a conjunction or a disjunction, however it is bracketed and negated."""
    found, pending, seen = [], [root], set()
    while pending:
        node, positive = pending.pop()
        while type(node) is nodes.Not:
            node, positive = node.operands[0], not positive
        if (key := (id(node), positive)) not in seen:
            seen.add(key)
            if (terms := _terms((node, positive), conjunction)) is None:
                found.append((node, positive))
            else:
                pending += reversed(terms)
    return found


def _terms(part: Part, conjunction: bool) -> list[Part] | None:
    node, positive = part
    kind = type(node)
    if kind is (nodes.And if positive == conjunction else nodes.Or):
        return [(operand, positive) for operand in node.operands]
    if kind is nodes.Implies and positive != conjunction:
        return [(node.operands[0], not positive), (node.operands[1], positive)]
    return None


def post_clause(translator: Translator, parts: Sequence[Part], on_values: bool) -> None:
    """With `on_values`, a comparison of one variable with a number needs no helper."""
    builder, literals, relations = translator.builder, [], []
    for node, positive in parts:
        relation = _as_relation(node, positive) if on_values and len(parts) > 1 else None
        if relation and node not in translator.terms and len(builder.domains[relation[0]][:3]) > 2:
            relations.append(relation)
        else:
            literal = translator.literal(node)
            literals.append(literal if positive else ~literal)
    if not relations:
        builder.any_of(literals, enforce=True)
    elif builder.true not in literals:
        builder.post(Either((*relations, *((max(x, ~x), "==", int(x >= 0)) for x in literals))))


def _as_relation(node: Expression, positive: bool) -> Relation | None:
    if type(node) is not nodes.Comparison or type(node.right) is not nodes.Constant:
        return None
    variable, relation, value = node.left, node.relation, node.right.value
    if type(variable) is not Variable or not variable.domain.direct or type(value) is not int:
        return None
    if abs(value) >= LARGEST:
        return None
    if relation in ("<", ">="):
        relation, value = "<=" if relation == "<" else ">", value - 1
    return variable.id, relation if positive else OPPOSITE[relation], value
