"""Flattening a problem: each condition that must hold is posted in the best form there is for it.

What lies inside a condition is `translate.py`'s job.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from cspkit.backends.flat import boxes, logic, shapes, symbols
from cspkit.backends.flat.builder import Builder, overflow
from cspkit.backends.flat.differences import bound_differences
from cspkit.backends.flat.form import CostScale, Distinct, Flat, Global, Tuples, Values
from cspkit.backends.flat.machines import Machine, Machines
from cspkit.backends.flat.opaque import post_test
from cspkit.backends.flat.plain import difference, literals, unequal_pair
from cspkit.backends.flat.shapes import is_unary
from cspkit.backends.flat.tabulate import Tabulator, combinations
from cspkit.backends.flat.terms import Affine, Symbol, Term
from cspkit.backends.flat.translate import Translator, numbers_in, on_integers
from cspkit.backends.flat.values import compact
from cspkit.backends.own_constraints import decomposed, prunes
from cspkit.budget import Budget
from cspkit.errors import Unsupported
from cspkit.model import expressions as nodes
from cspkit.model.arrays import PackedArray
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.constraints.regular import Regular
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D
from cspkit.model.constraints.tables import NegativeTable, Table
from cspkit.model.domains import LARGEST, Domain
from cspkit.model.expressions.base import Expression, Kind, Variable
from cspkit.model.expressions.logic import Comparison, Or
from cspkit.model.problem import Problem
from cspkit.model.vectorised import all_different

# The most combinations of values for which a condition is tabulated, by its number of variables.
TABULATED = {1: 2**16, 2: 2**16, 3: 2**13, 4: 2**12}
TABULATED_AS_DECLARED = {1: 2**20, 2: 2**20}


@dataclass(frozen=True)
class Style:
    """What a backend wants from flattening."""

    whole: Collection[type] = ()  # node types to pass on as `Global` where they must hold
    fewest: Mapping[type, int] = field(default_factory=dict)  # operands, for that to be worth it
    tabulate: bool = False  # small non-linear conditions become `Tuples`
    clausal: bool = False  # logic is multiplied out into clauses
    direct: bool = False  # `Either` and `ShiftedGreatest` may save helpers
    as_declared: bool = False  # constraints share no helper, and only unary ones narrow a domain
    sparse: bool = False  # a helper's domain may list values that lie far apart
    prune: bool = False  # a constraint's own `prune` is called, in preference to `decompose`

    def wants_whole(self, node: Expression) -> bool:
        return type(node) in self.whole and len(node.operands) >= self.fewest.get(type(node), 1)


def flatten(problem: Problem, budget: Budget, style: Style) -> Flat:
    return Flattener(problem, budget, style).run()


class Flattener:
    def __init__(self, problem: Problem, budget: Budget, style: Style) -> None:
        self.problem, self.budget, self.style = problem, budget, style
        ordered = {domain: _ascending(domain) for domain in {b.domain for b in problem.blocks}}
        domains: list[Values] = []
        for block in problem.blocks:
            domains += [ordered[block.domain]] * block.size
        self.builder = Builder(domains)
        self.translator = Translator(self.builder, budget, style.prune, style.direct)
        self.tabulator = Tabulator(self.builder.domains, budget)
        self.as_declared = style.as_declared
        self.coded_rows: dict[Any, Any] = {}
        self.machines = Machines(self.builder)
        self.finds_machines = Machine in style.whole and not style.as_declared

    def run(self) -> Flat:
        builder, flat, constraints = self.builder, self.builder.flat, self.problem.constraints
        conditions = [constraint.condition for constraint in constraints]
        unary: list[int] = []
        others: list[int] = []
        for number, condition in enumerate(conditions):
            self.translator.tick()
            (unary if is_unary(condition) else others).append(number)
        # Unary constraints go first: the rest then see smaller domains.
        for numbers in unary, others:
            for number in numbers:
                if flat.contradiction:
                    return flat
                builder.origin = number
                self._begin(self.as_declared and numbers is others)
                try:
                    self.enforce(conditions[number])
                except Unsupported as reason:
                    raise Unsupported(f"cannot take {constraints[number]!r}: {reason}") from None
        builder.origin = -1
        self.machines.post_cliques()
        self._begin(frozen=self.as_declared)
        if self.problem.objective is not None and not builder.flat.contradiction:
            self._set_cost(self.problem.objective.expression, self.problem.objective.maximize)
        if not builder.flat.contradiction:
            self._refuse_overflow()
            if not self.as_declared:
                bound_differences(builder.flat)
            if not self.style.sparse:
                builder.widen_sparse()
        return builder.flat

    def _refuse_overflow(self) -> None:
        """A huge domain is no obstacle once constraints have narrowed it."""
        domains = self.problem.variables.domains
        huge = {each for each in domains if max(-each.low, each.high, each.size) > LARGEST}
        for block in self.problem.blocks if huge else ():
            if block.domain in huge:
                for id in range(block.first, block.first + block.size):
                    values = self.builder.domains[id]
                    if (largest := max(-values[0], values[-1])) > LARGEST:
                        variable = self.problem.variables[id]
                        raise Unsupported(f"cannot take {variable}: {overflow(largest)}")

    def _begin(self, frozen: bool) -> None:
        self.builder.frozen = frozen
        if self.as_declared:
            self.translator.terms.clear()
            self.builder.shared.clear()

    def _set_cost(self, expression: Expression, maximize: bool) -> None:
        try:
            (term,) = self.translator.required([expression])
            assert isinstance(term, Affine)
            factor = Affine(term.terms).denominator() * (-1 if maximize else 1)
            self.builder.flat.cost = self.builder.variable(Affine(term.terms).whole(factor))
            self.builder.flat.scale = CostScale(factor, term.constant)
        except Unsupported as reason:
            raise Unsupported(f"cannot take the objective: {reason}") from None

    def enforce(self, root: Expression) -> None:
        self.translator.tick()
        if self._post_directly(root):
            return
        if self.as_declared and self._tabulate(root, TABULATED_AS_DECLARED):
            return
        pending, seen = [root], {root}
        while pending:
            self.translator.tick()
            node = pending.pop()
            parts = () if node is not root and self._post_directly(node) else self._enforce(node)
            pending += [part for part in reversed(parts) if part not in seen]
            seen.update(parts)

    def _post_directly(self, node: Expression) -> bool:
        """Post the condition if it needs no helper. Returns whether it did."""
        if type(node) is Comparison:
            if not self.as_declared and (pair := unequal_pair(node, self.builder.domains)):
                self.builder.post(pair)
                return True
            if (total := difference(node)) is not None:
                self.builder.relate(total, node.relation, True)
            return total is not None
        if type(node) is Or:
            if not self.as_declared and (clause := literals(node)) is not None:
                self.builder.any_of(clause, True)
                return True
            return self.finds_machines and self.machines.post_either_order(node)
        if type(node) is AllDifferent and node.packed is not None:
            return self._post_packed(node, node.packed)
        return False

    def _post_packed(self, node: AllDifferent, array: PackedArray) -> bool:
        """An all-different straight from an array's ids, without making its variables."""
        shifted = array.offsets is not None
        if (
            array.size < 2
            or (shifted and not array.domain.direct)
            or not all_different(array.ids.astype("int64"))
        ):
            return False
        if shifted and max(-array.domain.low, array.domain.high) > LARGEST // 2:
            return False
        offsets = (0,) * array.size if array.offsets is None else tuple(array.offsets.tolist())
        self.budget.check()
        self.builder.post(Distinct(tuple(array.ids.tolist()), offsets, node.strength))
        self.budget.check()
        return True

    def _enforce(self, node: Expression) -> Sequence[Expression]:
        """Post the condition, or return those that it comes down to."""
        builder = self.builder
        if isinstance(node, nodes.And):
            return node.operands
        if parts := shapes.rewritten(node):
            return parts
        if self.style.clausal and type(node) in (nodes.Or, nodes.Not):
            return self._enforce_logic(node)
        if self.style.tabulate and self._tabulate(node, TABULATED):
            return ()
        if isinstance(node, nodes.Or):
            builder.any_of(
                [self.translator.literal(operand) for operand in node.operands], enforce=True
            )
        elif isinstance(node, nodes.Not | nodes.Constant | Variable):
            builder.require([self.translator.literal(node)])
        elif isinstance(node, nodes.Comparison | nodes.Membership):
            self.translator.compare(node, self.translator.required(node.operands), enforce=True)
        else:
            terms = self.translator.required(node.operands)
            return [*self._enforce_global(node, terms), *self._implied(node, terms)]
        return ()

    def _enforce_logic(self, node: Expression) -> Sequence[Expression]:
        """Clauses on single variables' values propagate as well as a table would, and explain
        themselves better. Other small logic prunes more as a table.
        """
        clauses = list(logic.clauses_of(node))
        if self.style.tabulate:
            simple = all(shapes.is_literal(part) for clause in clauses for part, _ in clause)
            if (not simple or shapes.is_unary(node)) and self._tabulate(node, TABULATED):
                return ()
        for clause in clauses:
            self.translator.tick()
            logic.post_clause(self.translator, clause, self.style.direct)
        return ()

    def _implied(self, node: Expression, terms: list[Term]) -> Sequence[Expression]:
        if type(node) is Cumulative and self.finds_machines:
            self.machines.note_clashes(node, numbers_in(terms))
        if type(node) is NoOverlap2D and Cumulative in self.style.whole:
            return () if self.as_declared else boxes.loads(self.builder, node, numbers_in(terms))
        return ()

    def _enforce_global(self, node: Expression, terms: list[Term]) -> Sequence[Expression]:
        builder, kind = self.builder, type(node)
        if isinstance(node, AllDifferent) and kind is AllDifferent:
            self._post_distinct(node, terms)
        elif isinstance(node, Table) and kind in (Table, NegativeTable):
            symbols.post_table(builder, node, terms, self.coded_rows)
        elif isinstance(node, Regular) and self.style.wants_whole(node):
            self._post_regular(node, terms)
        elif self.style.wants_whole(node) and on_integers(node):
            builder.post(Global(node, [builder.variable(term) for term in numbers_in(terms)]))
        elif type(node) is NoOverlap and self.finds_machines and on_integers(node):
            return self.machines.post_pairs(node, numbers_in(terms))
        elif self.style.prune and prunes(node):
            post_test(builder, node, terms, enforce=True, pruning=True)
        elif (simpler := decomposed(node)) is not None:
            return [simpler]
        else:
            post_test(builder, node, terms, enforce=True)
        return ()

    def _post_distinct(self, node: AllDifferent, terms: list[Term]) -> None:
        numbers, _ = symbols.comparable(self.builder, terms)
        if any(operand.kind is Kind.RATIONAL for operand in node.operands):
            scale = reduce(lambda scale, n: scale * n.times(scale).denominator(), numbers, 1)
            numbers = [number.whole(scale) for number in numbers]
        views = []
        for number in numbers:
            offset = int(number.constant) if abs(number.constant) < 2**40 else 0
            views.append((self.builder.variable(number.plus(-offset)), offset))
        if len(set(views)) < len(views):
            self.builder.fail()
        elif len(views) > 1:
            variables, offsets = zip(*views, strict=True)
            self.builder.post(Distinct(variables, offsets, node.strength))

    def _post_regular(self, node: Regular, terms: list[Term]) -> None:
        """Pass the automaton on with integers for its letters."""
        letters = list(dict.fromkeys(letter for _, letter, _ in node.transitions))
        if on_integers(node) and all(type(x) is int and abs(x) <= LARGEST for x in letters):
            numbers, codes = numbers_in(terms), {letter: letter for letter in letters}
        else:
            alphabet = Symbol(Affine.number(0), letters or [None])
            numbers, values = symbols.comparable(self.builder, [*terms, alphabet])
            codes = {value: code for code, value in enumerate(values or ())}
        moves = [(state, codes[letter], after) for state, letter, after in node.transitions]
        variables = [self.builder.variable(number) for number in numbers[: len(terms)]]
        self.builder.post(Global(Regular([], moves, node.start, node.accepting), variables))

    def _tabulate(self, node: Expression, limits: dict[int, int]) -> bool:
        if isinstance(node, GlobalConstraint):
            return False
        variables = shapes.small_scope(node, max(limits))
        ids = [variable.id for variable in variables]
        if not ids or combinations(ids, self.builder.domains) > limits[len(ids)]:
            return False
        if shapes.propagates_well(node, clauses=not self.as_declared):
            return False
        if limits is TABULATED and shapes.is_either_order(node):
            if combinations(ids, self.builder.domains) > 64 * 64:  # too wide to be a quick arc
                return False
        rows = self.tabulator.satisfying(node, variables)
        if len(ids) == 1:
            self.builder.member(ids[0], compact(rows[:, 0].tolist()), enforce=True)
        else:
            self.builder.post(Tuples(ids, rows))
        return True


def _ascending(domain: Domain) -> Values:
    codes = domain.codes
    if isinstance(codes, range):
        return compact(codes if codes.step > 0 else codes[::-1])
    return compact(sorted(codes))
