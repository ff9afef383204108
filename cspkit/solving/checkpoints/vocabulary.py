"""What each kind of expression means, in words and values that outlast any renaming of the code.

A class that is not listed here is treated as a user's own.
"""

from typing import Any

from cspkit.model import element, expressions
from cspkit.model.constraints import (
    counting,
    different,
    graphs,
    ordering,
    regular,
    scheduling,
    tables,
)
from cspkit.model.constraints.base import GlobalConstraint, Predicate
from cspkit.model.problem import Problem
from cspkit.model.walk import bottom_up

WORDS: dict[type, str] = {
    expressions.Expression: "expression",
    expressions.Variable: "variable",
    expressions.Constant: "constant",
    expressions.Sum: "sum",
    expressions.Product: "product",
    expressions.Quotient: "quotient",
    expressions.Remainder: "remainder",
    expressions.Power: "power",
    expressions.Absolute: "absolute",
    expressions.Comparison: "comparison",
    expressions.Membership: "membership",
    expressions.And: "and",
    expressions.Or: "or",
    expressions.Not: "not",
    expressions.Xor: "xor",
    expressions.Implies: "implies",
    element.Element: "element",
    element.Where: "where",
    GlobalConstraint: "global constraint",
    Predicate: "predicate",
    counting.Count: "count",
    counting.NValues: "n values",
    expressions.Minimum: "minimum",
    expressions.Maximum: "maximum",
    counting.Cardinality: "cardinality",
    different.AllDifferent: "all different",
    different.AllDifferentExcept: "all different except",
    different.AllEqual: "all equal",
    ordering.Ordered: "ordered",
    ordering.Lex: "lex",
    ordering.Inverse: "inverse",
    ordering.Circuit: "circuit",
    graphs.Connected: "connected",
    graphs.Loop: "loop",
    graphs.Path: "path",
    graphs.SpanningTree: "spanning tree",
    graphs.Regions: "regions",
    regular.Regular: "regular",
    scheduling.NoOverlap: "no overlap",
    scheduling.NoOverlap2D: "no overlap 2d",
    scheduling.Cumulative: "cumulative",
    tables.Table: "table",
    tables.NegativeTable: "negative table",
}


def word_for(kind: type) -> str:
    """That of the class, or else of its nearest base."""
    return next(WORDS[base] for base in kind.__mro__ if base in WORDS)


def parameters(node: expressions.Expression) -> list[Any]:
    """What decides the node's value, besides its word and its operands."""
    match node:
        case expressions.Constant():
            return [node.value]
        case expressions.Comparison():
            return [node.relation]
        case expressions.Membership():
            return [node.values]
        case Predicate():
            return [node.function]
        case counting.Cardinality():
            return [node._exact, node._ranges, node._closed]
        case different.AllDifferentExcept():
            return [node._exempt]
        case ordering.Ordered() | ordering.Lex():
            return [node._strict]
        case ordering.Circuit():
            return [node.optional]
        case graphs.Path():
            return [node.edges, node.start, node.end]
        case graphs.Regions():
            return [node.edges, node.sized]
        case graphs.GraphConstraint():
            return [node.edges]
        case regular.Regular():
            return [node.transitions, node.start, node.accepting]
        case tables.Table():
            return [node.rows, node.indexed]
    return []


def nodes_of(problem: Problem) -> list[expressions.Expression]:
    """Every expression, after those below it. Read in this order, none needs deep recursion."""
    roots = [constraint.condition for constraint in problem.constraints]
    roots += [problem.objective.expression] if problem.objective else []
    nodes: dict[expressions.Expression, None] = {}
    for root in roots:
        nodes.update(dict.fromkeys(bottom_up(root, nodes)))
    return list(nodes)
