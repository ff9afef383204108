"""Each expression as a term, from the leaves up.

A term carries guards: the literals that say it is defined. The nearest condition above takes
them in, which is how division by zero makes just that condition false.
"""

from collections.abc import Collection, Sequence
from typing import Any

from cspkit.backends.flat import arithmetic, shapes, symbols
from cspkit.backends.flat.builder import BIT, Builder
from cspkit.backends.flat.opaque import post_test
from cspkit.backends.flat.plain import difference
from cspkit.backends.flat.terms import Affine, Symbol, Term
from cspkit.backends.own_constraints import decomposed, prunes
from cspkit.budget import Budget
from cspkit.errors import Unsupported
from cspkit.model import expressions as nodes
from cspkit.model.constraints.counting import Count
from cspkit.model.domains import Domain
from cspkit.model.element import Element, Where
from cspkit.model.expressions import Extreme, Kind, Maximum
from cspkit.model.expressions.base import Expression, Variable
from cspkit.model.expressions.logic import Comparison
from cspkit.model.walk import bottom_up

Guarded = tuple[Term, frozenset[int]]
DEFINED: frozenset[int] = frozenset()


class Translator:
    def __init__(self, builder: Builder, budget: Budget, prune: bool, shifts: bool) -> None:
        self.builder, self.budget, self.prune = builder, budget, prune
        self.greatest = arithmetic.shifted_greatest if shifts else arithmetic.greatest
        self.terms: dict[Expression, Guarded] = {}
        self.unconditional: set[Expression] = set()  # nodes that every solution must define
        self.steps = 0

    def tick(self) -> None:
        self.steps += 1
        if self.steps % 128 == 0:
            self.budget.check()

    def required(self, operands: Sequence[Expression]) -> list[Term]:
        """The terms for operands that must be defined."""
        inside = list(operands)
        while inside:
            node = inside.pop()
            if node.kind is not Kind.BOOLEAN and node not in self.unconditional:
                if not isinstance(node, Where) and node not in self.terms and node.operands:
                    self.unconditional.add(node)
                    inside += node.operands
        found = [self.term(operand) for operand in operands]
        self.unconditional.clear()
        for _, guards in found:
            self.builder.require(guards)
        return [term for term, _ in found]

    def term(self, root: Expression) -> Guarded:
        terms = self.terms
        if root in terms:
            return terms[root]
        if type(root) is Variable:
            terms[root] = self._variable(root), DEFINED
            return terms[root]
        sums: dict[Expression, dict[Expression, Any]] = {}

        def below(node: Expression) -> Collection[Expression]:
            if type(node) is Comparison and (total := difference(node)) is not None:
                terms[node] = Affine.truth(self.builder.relate(total, node.relation)), DEFINED
                return ()
            if not shapes.is_weighted_sum(node):
                return node.operands
            sums[node] = shapes.summands(node, terms)
            return sums[node]

        for node in bottom_up(root, terms, below):
            self.tick()
            if node in sums:
                terms[node] = self._add_up(sums.pop(node))
            elif node not in terms:  # a decomposition may have come to it meanwhile
                terms[node] = self._combine(node, [terms[each] for each in node.operands])
        return terms[root]

    def _add_up(self, weights: dict[Expression, Any]) -> Guarded:
        parts = [self.terms[node] for node in weights]
        total = Affine.total(numbers_in([term for term, _ in parts]), weights.values())
        return total, DEFINED.union(*[guards for _, guards in parts])

    def literal(self, node: Expression) -> int:
        if type(node) is Variable and self.builder.domains[node.id] == BIT and node.domain.direct:
            return node.id
        term, _ = self.term(node)
        assert isinstance(term, Affine)
        return self.builder.literal(term)

    def _combine(self, node: Expression, operands: list[Guarded]) -> Guarded:
        if isinstance(node, Variable):
            return self._variable(node), DEFINED
        if isinstance(node, nodes.Constant):
            if node.kind is Kind.SYMBOLIC:
                return Symbol(Affine({}), (node.value,)), DEFINED
            return Affine.number(node.value), DEFINED
        terms = [term for term, _ in operands]
        guards = DEFINED.union(*[guards for _, guards in operands])
        if node.kind is Kind.BOOLEAN:
            truth = self._truth(node, terms)
            return Affine.truth(self.builder.all_of([truth, *guards]) if guards else truth), DEFINED
        if isinstance(node, Where) and guards:  # a branch has to be defined only if it is taken
            test = self.literal(node.operands[0])
            guards = frozenset(
                self.builder.any_of([avoided, self.builder.all_of(needed)])
                for avoided, (_, needed) in zip((test, ~test), operands[1:], strict=True)
            )
        term, defined = self._value(node, terms)
        return term, guards.union(defined) - {self.builder.true}

    def _variable(self, variable: Variable) -> Term:
        code, domain = Affine.of(variable.id), variable.domain
        if domain.direct or not domain.size:
            return code
        if not domain.integer:
            return Symbol(code, domain.values)
        return arithmetic.look_up(self.builder, domain.values, code)

    def _truth(self, node: Expression, terms: list[Term]) -> int:
        builder = self.builder
        if isinstance(node, nodes.Not):
            return ~builder.literal(numbers_in(terms)[0])
        if isinstance(node, nodes.And | nodes.Or):
            literals = [builder.literal(term) for term in numbers_in(terms)]
            return builder.any_of(literals) if type(node) is nodes.Or else builder.all_of(literals)
        if isinstance(node, nodes.Comparison | nodes.Membership):
            return self.compare(node, terms, enforce=False)
        pruning = self.prune and prunes(node)
        if (simpler := decomposed(node)) is None:
            return post_test(builder, node, terms, False, pruning)
        truth = self.literal(simpler)  # `prune` is no help where the condition must be false
        if pruning:
            builder.any_of([~truth, post_test(builder, node, terms, False, pruning)], enforce=True)
        return truth

    def compare(
        self, node: nodes.Comparison | nodes.Membership, terms: list[Term], enforce: bool
    ) -> int:
        builder = self.builder
        if isinstance(node, nodes.Membership):
            return symbols.membership(builder, terms[0], node.values, enforce)
        if any(isinstance(term, Symbol) for term in terms):
            if node.relation not in ("==", "!="):
                return post_test(builder, node, terms, enforce)
            if isinstance(constant := node.operands[1], nodes.Constant):
                equal = node.relation == "=="
                found = symbols.membership(
                    builder, terms[0], Domain((constant.value,)), enforce and equal
                )
                return found if equal else builder.any_of([~found], enforce)
        (left, right), _ = symbols.comparable(builder, terms)
        return builder.relate(left.minus(right), node.relation, enforce)

    def _value(self, node: Expression, terms: list[Term]) -> tuple[Term, Collection[int]]:
        """A node that is not a condition: its term, and the guards of its own."""
        builder = self.builder
        if isinstance(node, Element):
            return self._element(node, terms)
        if type(node) is Count and (total := self._count(node)) is not None:
            return total, ()
        if (simpler := node.decompose()) is not None:
            return self.term(simpler)
        numbers = numbers_in(terms)
        if isinstance(node, nodes.Product):
            product = Affine.number(1)
            for factor in numbers:
                self.tick()
                product = arithmetic.multiply(builder, product, factor)
            return product, ()
        if isinstance(node, nodes.Quotient | nodes.Remainder):
            quotient, remainder, defined = arithmetic.divide(builder, *numbers)
            return quotient if isinstance(node, nodes.Quotient) else remainder, [defined]
        if isinstance(node, nodes.Power):
            return arithmetic.power(builder, *numbers), ()
        if isinstance(node, nodes.Absolute):
            return arithmetic.magnitude(builder, *numbers), ()
        if isinstance(node, Extreme):
            return self.greatest(builder, numbers, 1 if isinstance(node, Maximum) else -1), ()
        raise Unsupported(f"{type(node).__name__} has no decomposition")

    def _count(self, node: Count) -> Affine | None:
        """Counting one integer among variables needs no node for each."""
        wanted, *counted = node.operands
        if type(wanted) is not nodes.Constant or type(wanted.value) is not int:
            return None
        if not all(type(operand) is Variable and operand.direct for operand in counted):
            return None
        only, total = range(wanted.value, wanted.value + 1), Affine({})
        for variable in counted:
            assert isinstance(variable, Variable)
            self.tick()
            total.gather(Affine.truth(self.builder.member(variable.id, only)), 1)
        return total.without_zeros()

    def _element(self, node: Element, terms: list[Term]) -> tuple[Term, Collection[int]]:
        builder, (index,) = self.builder, numbers_in(terms[:1])
        if len(terms) == 1:
            return Affine.number(0), [builder.false]
        index, inside = arithmetic.clamp(builder, index, len(terms) - 1, node in self.unconditional)
        choices, values = symbols.comparable(builder, terms[1:])
        chosen = arithmetic.select(builder, choices, index)
        return chosen if values is None else Symbol(chosen, values), [inside]


def numbers_in(terms: Sequence[Term]) -> list[Affine]:
    return [term for term in terms if isinstance(term, Affine)]


def on_integers(node: Expression) -> bool:
    return all(operand.kind <= Kind.INTEGER for operand in node.operands)
