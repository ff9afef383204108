"""Conditions known only by their definition, such as a `Predicate`, as `Test` primitives."""

import math
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import Any

from cspkit.backends.flat.builder import Builder
from cspkit.backends.flat.form import Test
from cspkit.backends.flat.symbols import as_symbol
from cspkit.backends.flat.tabulate import combinations
from cspkit.backends.flat.terms import Symbol, Term
from cspkit.backends.flat.values import intersect, is_sparse
from cspkit.backends.own_constraints import pruned
from cspkit.model.constraints.base import GlobalConstraint, Predicate
from cspkit.model.domains import size_of
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import Constant, Expression, Variable

FEW = 2**16  # combinations of values that are quick to try

Argument = tuple[int, Callable[[int], Any]]  # a variable, and how a value follows from its code


def post_test(
    builder: Builder, node: Expression, terms: Sequence[Term], enforce: bool, pruning: bool = False
) -> int:
    """With `pruning`, the test carries the node's own `prune`, for when the node must hold."""
    function: Callable[..., Any]
    if inner := None if pruning else _inner_variables(builder, node, terms):
        function, arguments = as_function(node, inner), [_own_code(x) for x in inner]
    else:
        function = node.function if type(node) is Predicate else node.apply
        arguments = [_argument(builder, *pair) for pair in zip(node.operands, terms, strict=True)]
    variables = list(dict.fromkeys(variable for variable, _ in arguments))
    slot_of = {variable: slot for slot, variable in enumerate(variables)}
    slots = [(slot_of[variable], decode) for variable, decode in arguments]

    def decoded(*codes: int) -> Any:
        return function(*[decode(codes[slot]) for slot, decode in slots])

    def prune(domains: list[Sequence[int]]) -> Sequence[Collection[int]]:
        assert isinstance(node, GlobalConstraint)
        left = [domains[at] if of is int else [*map(of, domains[at])] for at, of in slots]
        worth = pruned(node, left)
        if as_they_are:
            return worth
        for (slot, decode), values in zip(slots, worth, strict=True):
            codes = domains[slot]
            if decode is int and isinstance(values, range):
                domains[slot] = intersect(codes if type(codes) is range else tuple(codes), values)
            else:
                domains[slot] = [code for code in codes if decode(code) in values]
        return domains

    if not variables:
        return builder.settle(bool(function()), enforce)
    as_they_are = len(variables) == len(slots) and all(decode is int for _, decode in slots)
    test = Test(variables, function if as_they_are else decoded, prune=prune if pruning else None)
    if not enforce:
        return builder.define(node, range(2), lambda literal: test._replace(literal=literal))
    builder.post(test)
    return builder.true


def _inner_variables(builder: Builder, node: Expression, terms: Sequence[Term]) -> list[Variable]:
    """The model's variables inside compound operands, if the test is best made on those.

    A helper for `x * y` has values that are no product, and the user's function never expects them.
    """
    if not any(operand.operands for operand in node.operands):
        return []
    variables = scope(node)
    numbers = (term.position if isinstance(term, Symbol) else term.whole() for term in terms)
    by_helpers = math.prod(size_of(builder.values(number)) for number in numbers)
    by_variables = combinations([variable.id for variable in variables], builder.domains)
    return variables if by_variables <= max(by_helpers, FEW) else []


def _own_code(variable: Variable) -> Argument:
    return variable.id, int if variable.plain else variable.domain.value


def _argument(builder: Builder, operand: Expression, term: Term) -> Argument:
    if isinstance(operand, Variable):
        return _own_code(operand)
    if isinstance(operand, Constant):
        return builder.true, lambda _: operand.value
    if isinstance(term, Symbol) or is_sparse(builder.values(term.whole())):
        position, values = as_symbol(builder, term)
        return builder.variable(position), values.__getitem__
    scale = term.denominator()
    return builder.variable(term.whole()), int if scale == 1 else lambda n: Fraction(n, scale)
