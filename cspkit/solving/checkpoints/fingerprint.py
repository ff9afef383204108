"""A digest of what a count's question means: its values, conditions, assumptions and projection.

Names are no part of that, nor advice, nor the order of the constraints. A function or a class of
the user's is known by its answers, where they are few enough to list, and otherwise by its code.
"""

import math
from collections.abc import Callable, Sequence
from enum import Enum
from itertools import groupby, product
from operator import itemgetter
from types import FunctionType
from typing import Any

from cspkit.backends.base import Query
from cspkit.budget import paced
from cspkit.model.arrays import Array
from cspkit.model.constraints.tables import ANY, Rows
from cspkit.model.domains import Domain
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import UNDEFINED, Expression, Variable
from cspkit.model.model import Model
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution
from cspkit.model.variables import Variables
from cspkit.solving.checkpoints.digests import Labelled, Reader, own_attributes
from cspkit.solving.checkpoints.vocabulary import WORDS, nodes_of, parameters, word_for
from cspkit.solving.users_code import is_installed, is_ours

MOST_ANSWERS = 2**16  # of one function
IN_ANY_ORDER = {
    *("sum", "product", "and", "or", "xor", "minimum", "maximum", "n values"),
    *("all different", "all different except", "all equal"),
}


def of(problem: Problem, query: Query) -> str:
    read = Meaning().read
    for node in paced(nodes_of(problem)):
        read(node)
    blocks = ((read(block.domain), block.size) for block in problem.blocks if block.size)
    domains = [(each, sum(size for _, size in run)) for each, run in groupby(blocks, itemgetter(0))]
    conditions = {read(each.condition) for each in problem.constraints}
    forbidden = {id: set(codes) for id, codes in query.forbid.items() if codes}
    shown = None if query.on is None else set(query.on)
    return read([domains, conditions, dict(query.assume), forbidden, shown])


class Meaning(Reader):
    def stand_in(self, value: Any) -> Labelled | None:
        match value:
            case Variable():
                return Labelled("variable", [value.id])
            case Expression():
                return _answers(value) or self._statement(value)
            case Domain():  # the codes too, as the parts of a count are written in them
                return Labelled("domain", [_compact(value.values), _compact(value.codes)])
            case Rows():
                return Labelled("set", self._rows(value))
            case Enum() if value is ANY or value is UNDEFINED:
                return Labelled("any" if value is ANY else "undefined", [])
            case Enum():
                kind = type(value)
                return Labelled(kind.__qualname__, [value.name, value.value, _methods(kind)])
            # The rest are what the code of a user's function may refer to.
            case Array():
                return Labelled("array", [value.shape, *value.flat])
            case Solution():
                return Labelled("solution", [dict(value)])
            case Model() | Variables():
                return Labelled("model", [type(value), own_attributes(value)])
            case type() if is_ours(value.__module__):
                return Labelled("class", [WORDS.get(value)])
            case FunctionType() if is_ours(value.__module__) and "<" not in value.__qualname__:
                return Labelled("function", [value.__name__])
        return None

    def _statement(self, node: Expression) -> Labelled:
        word, operands, details = word_for(type(node)), list(node.operands), parameters(node)
        if type(node) not in WORDS:
            return Labelled(word, [operands, details, type(node), own_attributes(node)])
        if word == "regular":
            details = [set(each) if type(each) is list else each for each in details]
        elif word == "table" and details[1]:  # with an index, the order of the rows matters
            details = [Labelled("list", self._rows(details[0]))]
        return Labelled(
            word, [Labelled("set", operands) if word in IN_ANY_ORDER else operands, details]
        )

    def _rows(self, rows: Rows) -> list[str]:
        texts = list(map(self.read, rows.palette))
        return [",".join([texts[entry] for entry in row]) for row in paced(rows.matrix.tolist())]


def _answers(node: Expression) -> Labelled | None:
    """A user's node as its value under each assignment, unless there are too many."""
    if WORDS.get(type(node), "predicate") != "predicate":
        return None
    variables = sorted(scope(node), key=lambda variable: variable.id)
    if math.prod(max(variable.domain.size, 1) for variable in variables) > MOST_ANSWERS:
        return None
    function = as_function(node, variables)
    assignments = product(*(variable.values for variable in variables))
    return Labelled(
        "answers", [variables, *(_answer(function, each) for each in paced(assignments))]
    )


def _answer(function: Callable[..., Any], values: Sequence[Any]) -> Any:
    try:
        return function(*values)
    except Exception:  # other constraints may keep the search from ever asking this
        return Labelled("error", [])


def _compact(values: Sequence[Any]) -> Any:
    """The same for a range and for its integers written out."""
    if not isinstance(values, range):
        if not values or any(type(value) is not int for value in values):
            return tuple(values)
        step = values[1] - values[0] if len(values) > 1 else 1
        if any(value != values[0] + step * place for place, value in enumerate(values)):
            return tuple(values)
    return Labelled("range", [*values[:2], *values[-1:]]) if values else ()


def _methods(kind: type) -> dict[str, Any]:
    """Those that the user wrote for an enumeration. The library's own vary with Python."""
    found = {
        name: getattr(member, "fget", getattr(member, "__func__", member))
        for base in reversed(kind.__mro__)
        if not is_installed(base.__module__)
        for name, member in vars(base).items()
    }
    return {
        name: each
        for name, each in found.items()
        if isinstance(each, FunctionType) and not is_installed(each.__module__)
    }
