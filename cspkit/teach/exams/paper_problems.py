"""A model as a paper can state it: a few values each, and constraints that need no program to read.

All the constraints on one set of variables become one, as in the textbooks, so an arc is named by
its variables. What only advises a solver, such as `branch_on` or a `prune`, is left behind.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import Any

from cspkit.backends.textbook.network import Network
from cspkit.budget import Budget
from cspkit.errors import ModelError
from cspkit.model import expressions as ex
from cspkit.model.constraints.base import Predicate
from cspkit.model.display import counted
from cspkit.model.evaluate import as_function
from cspkit.model.model import Model, freeze
from cspkit.model.walk import bottom_up

MOST_VARIABLES = 10
MOST_VALUES = 30  # of a variable, before a question takes a few of them
WIDEST = 4  # variables in a constraint
MOST_LISTED = 20  # combinations, for a constraint that is stated by them

SMALLER = "use a smaller model, such as queens with n=4"
SIGNS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
ARITHMETIC = ex.Variable, ex.Constant, ex.Sum, ex.Product, ex.Absolute

Domains = tuple[tuple[Any, ...], ...]  # by the variables' ids


class Rule:
    """All that the model says of one set of variables."""

    def __init__(self, scope: Sequence[ex.Variable], conditions: list[ex.Expression]) -> None:
        self.scope, whole = scope, ex.all_of(conditions)
        self.holds = cache(as_function(whole, scope))
        self.words = _in_words(whole)

    def stated(self, domains: Domains) -> str | None:
        """In words, or by its combinations of these values unless they are too many."""
        if self.words:
            return self.words
        every = list(product(*(domains[x.id] for x in self.scope)))
        allowed = [values for values in every if self.holds(*values)]
        banned = [values for values in every if not self.holds(*values)]
        subject = _bracketed(self.scope)
        if not (allowed and banned):
            return f"{subject} may be {'any' if allowed else 'none'} of their combinations"
        which, listed = ("one", allowed) if len(allowed) <= len(banned) else ("none", banned)
        text = f"{subject} is {which} of {', '.join(map(_bracketed, listed))}"
        return text if len(listed) <= MOST_LISTED else None


class PaperProblem:
    def __init__(self, model: Model) -> None:
        problem = freeze(model)
        if problem.size > MOST_VARIABLES:
            raise too_large(f"it has {problem.size:,} variables", MOST_VARIABLES)
        for block in problem.blocks:
            if block.size and block.domain.size > MOST_VALUES:
                found = f"{block.name} has {block.domain.size:,} values"
                raise too_large(found, MOST_VALUES, "declare it with fewer")
        network = Network(problem, Budget())
        self.variables = network.variables
        domains = [tuple(x.values) for x in self.variables]
        for relation in network.unary:
            for x in relation.scope:
                domains[x.id] = tuple(filter(relation.test, domains[x.id]))
            if not (relation.scope or relation.test()):
                raise ModelError(f"{relation} can never hold, so there is nothing to ask")
        self.domains = tuple(domains)
        for x in self.variables:
            if not domains[x.id]:
                raise ModelError(f"{x} has no value to start with, so there is nothing to ask")
        conditions: dict[tuple[int, ...], list[ex.Expression]] = {}
        for relation in network.relations:
            if len(relation.scope) > WIDEST:
                found = f"{relation} is on {counted(len(relation.scope), 'variable')}"
                raise too_large(found, WIDEST, "split it into narrower constraints")
            ids = tuple(sorted(x.id for x in relation.scope))
            conditions.setdefault(ids, []).append(relation.condition)
        self.rules = [
            Rule([self.variables[id] for id in ids], own) for ids, own in conditions.items()
        ]
        if not self.rules:
            raise ModelError("no constraint joins two variables, so there is nothing to ask")

    def model(self, domains: Domains, listed: Sequence[ex.Variable] = ()) -> Model:
        """With these domains, and the variables in the order `listed`, if any.

        A constraint that can be stated has that statement as its name.
        """
        model = Model()
        own = {x.id: model.var(x.name, domains[x.id]) for x in listed or self.variables}
        for rule in self.rules:
            scope = (own[x.id] for x in rule.scope)
            model.add(Predicate(rule.holds, *scope), name=rule.stated(domains))
        return model


def too_large(found: str, most: int, remedy: str = SMALLER) -> ModelError:
    return ModelError(
        f"the model is too large for paper: {found}, and the limit is {most}; {remedy}"
    )


def _bracketed(items: Iterable[Any]) -> str:
    return f"({', '.join(map(str, items))})"


def _term(side: ex.Expression) -> str:
    if isinstance(side, ex.Constant):
        return str(side.value)
    return str(side).replace(" - ", " − ").replace(" * ", " × ") if side.operands else str(side)


def _in_words(condition: ex.Expression, nested: bool = False) -> str | None:
    """None if it is more than logic on comparisons of sums and products."""
    kind, operands = type(condition), condition.operands
    if isinstance(condition, ex.Variable):
        return f"{condition} = 1"
    if isinstance(condition, ex.Comparison):
        if all(type(node) in ARITHMETIC for side in operands for node in bottom_up(side)):
            left, right = map(_term, operands)
            return f"{left} {SIGNS.get(condition.relation, condition.relation)} {right}"
        return None
    if kind not in (ex.And, ex.Or, ex.Not, ex.Implies):
        return None
    alone = len(operands) == 1 and kind is not ex.Not
    parts = [_in_words(each, nested if alone else kind is not ex.Not) or "" for each in operands]
    if not (parts and all(parts)):
        return None
    if kind is ex.Not:
        return f"not ({parts[0]})"
    if kind is ex.Implies:
        text = f"if {parts[0]} then {parts[1]}"
    else:
        text = (" and " if kind is ex.And else " or ").join(parts)
    return f"({text})" if nested and not alone else text
