"""Loading rules into the engine, each on variables of its own, so that any can be left out."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from cspkit.backends.flat.flatten import flatten
from cspkit.backends.native.lowering import style_for
from cspkit.backends.native.prepared import Prepared
from cspkit.backends.native.wiring import Manner
from cspkit.backends.own_constraints import decomposed
from cspkit.budget import Budget, paced
from cspkit.engine.propagators.regions import Regions
from cspkit.engine.rulebook import Rulebook
from cspkit.engine.store import Store
from cspkit.errors import Unsupported
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.domains import LARGEST, Domain
from cspkit.model.expressions import Comparison, Expression, Variable
from cspkit.model.expressions.chain import Chain
from cspkit.model.problem import Constraint, Problem
from cspkit.model.variables import Block, Variables
from cspkit.model.walk import bottom_up

WIDEST = 10_000  # values; of a variable that has more, only the bounds are followed

Rule = Sequence[Constraint]  # what a person counts as one reason


class Copier:
    """Writes conditions again on fresh variables, which are numbered in order of appearance."""

    def __init__(self) -> None:
        self.variables = Variables()

    def rule(self, rule: Rule) -> tuple[list[Constraint], list[int]]:
        """Its constraints on new copies of their variables, and the ids of the originals."""
        twins: dict[Expression, Expression] = {}
        copied = [
            Constraint(self._copy(each.condition, twins), each.label, each.file, each.line)
            for each in rule
        ]
        return copied, [node.id for node in twins if type(node) is Variable]

    def _copy(self, root: Expression, twins: dict[Expression, Expression]) -> Expression:
        for node in bottom_up(root, twins):
            if type(node) is Variable:
                twins[node] = self._variable(node)
            elif node.owner is None:
                twins[node] = node
            elif _is_users(type(node)) and (simpler := decomposed(node)) is not None:
                twins[node] = self._copy(simpler, twins)  # it may keep variables in attributes
            else:
                twin = twins[node] = _with_operands(node, [twins[x] for x in node.operands])
                twin.owner = self.variables
        return twins[root]

    def _variable(self, original: Variable) -> Variable:
        variables, domain = self.variables, original.domain
        if not variables.blocks or variables.blocks[-1].domain is not domain:
            variables.blocks.append(Block("copy", (0,), domain, variables.count, 0, variables))
        block = variables.blocks[-1]
        block.size += 1
        block.shape = (block.size,)
        variables.count += 1
        return Variable(variables, variables.count - 1, original.name, domain)


def _is_users(kind: type) -> bool:
    return not kind.__module__.startswith("cspkit.")


@cache
def _slots(kind: type) -> list[str]:
    names = (name for each in kind.__mro__ for name in vars(each).get("__slots__", ()))
    return [name for name in names if name not in ("_operands", "owner", "left", "right", "shared")]


def _with_operands(node: Expression, operands: list[Expression]) -> Expression:
    kind: Any = type(node)
    twin: Expression = kind.__new__(kind)
    for name in _slots(kind):
        setattr(twin, name, getattr(node, name))
    if hasattr(node, "__dict__"):
        vars(twin).update(vars(node))
    if isinstance(twin, Chain):
        twin.shared = operands
    elif isinstance(twin, Comparison):
        twin.left, twin.right = operands
    else:
        twin.operands = tuple(operands)
    if isinstance(twin, AllDifferent):
        twin.packed = None
    return twin


def _ascending(domain: Domain) -> Sequence[int]:
    codes = domain.codes
    return codes if isinstance(codes, range) and codes.step == 1 else sorted(codes)


def rulebook(problem: Problem, rules: Sequence[Rule], budget: Budget) -> Rulebook:
    """The rules, which must have a solution, with nothing yet known of the problem's variables."""
    copier, constraints, scopes = Copier(), [], []
    for block in problem.blocks:
        if max(-block.domain.low, block.domain.high, block.domain.size) > LARGEST:
            raise Unsupported(f"cannot take {block.name}, whose values need more than 62 bits")
    for rule in paced(rules):
        copied, scope = copier.rule(rule)
        constraints += copied
        scopes.append(scope)
    variables = copier.variables
    apart = Problem(variables, variables.blocks, variables.count, constraints, None, (), {}, None)
    flat = flatten(apart, budget, style_for(Manner.FREE))
    network = Prepared(flat, apart.size, Manner.FREE, budget).network
    for each in network.propagators:
        if isinstance(each, Regions):
            each.thorough = True
    domains = list(map(cache(_ascending), problem.domains))
    as_bits = [len(codes) <= WIDEST or not isinstance(codes, range) for codes in domains]
    return Rulebook(network, Store(domains, as_bits, network.store.clock), scopes)
