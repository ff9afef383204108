"""Expressions: immutable trees that Python's operators build.

Each node says in `apply` what it means, given its operands' values. That one definition checks
every backend. A node whose value is undefined (division by zero, an index outside the array)
gives `UNDEFINED`, which makes the nearest enclosing condition false.
"""

from cspkit.model.expressions.arithmetic import (
    Absolute,
    Operator,
    Power,
    Product,
    Quotient,
    Remainder,
    Sum,
    multiply,
)
from cspkit.model.expressions.base import (
    UNDEFINED,
    Constant,
    Expression,
    Kind,
    Undefined,
    Variable,
    as_expression,
    common_owner,
    condition,
    integer,
    is_condition,
    numeric,
)
from cspkit.model.expressions.chain import Chain
from cspkit.model.expressions.extremes import Extreme, Maximum, Minimum
from cspkit.model.expressions.logic import (
    RELATIONS,
    And,
    Comparison,
    Connective,
    Implies,
    Membership,
    Not,
    Or,
    Xor,
)
from cspkit.model.expressions.nested import all_of, any_of, expressions, integers, leaves, listed
from cspkit.model.expressions.strays import is_foreign, warn_if_foreign, warn_of_strays
from cspkit.model.expressions.text import abridged

__all__ = [
    "RELATIONS",
    "UNDEFINED",
    "Absolute",
    "And",
    "Chain",
    "Comparison",
    "Connective",
    "Constant",
    "Expression",
    "Extreme",
    "Implies",
    "Kind",
    "Maximum",
    "Membership",
    "Minimum",
    "Not",
    "Operator",
    "Or",
    "Power",
    "Product",
    "Quotient",
    "Remainder",
    "Sum",
    "Undefined",
    "Variable",
    "Xor",
    "abridged",
    "all_of",
    "any_of",
    "as_expression",
    "common_owner",
    "condition",
    "expressions",
    "integer",
    "integers",
    "is_condition",
    "is_foreign",
    "leaves",
    "listed",
    "multiply",
    "numeric",
    "warn_if_foreign",
    "warn_of_strays",
]
