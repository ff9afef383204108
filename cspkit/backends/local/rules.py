"""Lowering a problem's constraints to the engine's rules, and finding its permutations."""

import math
import operator
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cspkit.backends.conjuncts import conjuncts
from cspkit.backends.local.distance import distance_from
from cspkit.backends.local.sums import REACH, code_span, separable, weighted
from cspkit.budget import Budget
from cspkit.engine.clock import Clock
from cspkit.engine.local.conflicts import Called, Distinct, Rule
from cspkit.engine.local.tables import Integers
from cspkit.errors import LimitReached, Unsupported
from cspkit.model.constraints.counting import Cardinality
from cspkit.model.constraints.different import AllDifferent, AllEqual
from cspkit.model.constraints.ordering import Ordered
from cspkit.model.domains import Domain
from cspkit.model.evaluate import scope
from cspkit.model.expressions import Comparison, Constant, Expression, Kind, Or, Sum, Variable
from cspkit.model.problem import Constraint, Problem

REMEMBERED = 4096  # the most combinations for which one Python function's answers are kept
ALL_REMEMBERED = 20_000_000  # and the most for all of them together
FEW = 16  # variables, in a rule that a brief search counts in Python


class Scoped(NamedTuple):
    rule: Rule
    variables: Integers


class Different(NamedTuple):
    """All of code + offset differ. `domain` is set if the variables share one."""

    variables: Integers
    offsets: Integers | None
    domain: Domain | None
    least: int  # the sums lie from here...
    slots: int  # ...over this many integers


class Lowered:
    """The rules; the all-differents that swaps will keep true; and the values that are fixed."""

    def __init__(self, problem: Problem, clock: Clock, budget: Budget, brief: bool) -> None:
        """If `brief`, nobody asked for local search, so it must be quick and raise nothing."""
        self.clock, self.brief = clock, brief
        self.calls = 0  # to Python functions
        self.rules: list[Scoped] = []
        self.permutations: list[Different] = []
        self.differents: list[Different] = []  # the other all-differents
        self.fixed: list[tuple[int, int]] = []  # id and code
        self._in_permutation = np.zeros(problem.size, dtype=bool)
        self._remembered = 0
        for constraint in problem.constraints:
            for condition in conjuncts(constraint.condition, _is_better_in_parts):
                budget.check()
                self._add(condition, constraint, budget)

    def _add(self, condition: Expression, constraint: Constraint, budget: Budget) -> None:
        if (fixed := _as_fixed(condition)) is not None:
            self.fixed.append(fixed)
        elif (different := _as_different(condition, constraint)) is not None:
            self._add_different(different)
        elif (total := _as_total(condition, budget)) is not None:
            self.rules.append(total)
        else:
            variables = scope(condition)
            if self.brief and len(variables) > FEW:
                raise Unsupported("would be slow on a rule with so many variables")
            self.rules.append(self.called(distance_from(condition, variables), variables))

    def _add_different(self, different: Different) -> None:
        variables, offsets, domain = different[:3]
        # With a few more values than variables it still is one, with spare members for the rest.
        if offsets is None and domain is not None and 2 < len(variables) <= domain.size:
            if domain.size <= 2 * len(variables) and not self._in_permutation[variables].any():
                if _no_repeats(variables):
                    self._in_permutation[variables] = True
                    self.permutations.append(different)
                    return
        shifts = len(variables) if offsets is None else offsets  # a number means that many zeros
        rule = Distinct(variables, shifts, different.least, different.slots)
        self.rules.append(Scoped(rule, variables))
        self.differents.append(different)

    def forbidding(self, variable: Variable, codes: Collection[int]) -> Scoped:
        ids = np.array([variable.id], dtype=np.int32)
        low, span = code_span(variable.domain)
        spans = [span] if span <= 256 else []
        return Scoped(Called(ids, lambda code: int(code in codes), [low], spans), ids)

    def called(
        self, function: Callable[..., int], variables: Sequence[Variable], remember: bool = True
    ) -> Scoped:
        """The rule whose conflicts are `function(*values)`."""
        clock, decoders = self.clock, [variable.domain.value for variable in variables]

        def on_codes(*codes: int) -> int:
            clock.spend(100_000)  # it may be slow, and the time limit must still hold
            self.calls += 1
            try:
                return function(*map(operator.call, decoders, codes))
            except Exception as error:  # perhaps on values that propagation would have ruled out
                if not self.brief or isinstance(error, LimitReached):
                    raise
                return 1

        bounds = [code_span(variable.domain) for variable in variables]
        lows, spans = [low for low, _ in bounds], [span for _, span in bounds]
        combinations = math.prod(spans) if remember and len(spans) <= 64 else REMEMBERED + 1
        measure: Callable[..., int] = on_codes
        if combinations <= REMEMBERED and self._remembered < ALL_REMEMBERED:
            self._remembered += combinations
        else:
            spans = []
            if remember:  # taking a move back revisits the last few assignments
                measure = lru_cache(maxsize=4)(on_codes)
        ids = np.array([variable.id for variable in variables], dtype=np.int32)
        return Scoped(Called(ids, measure, lows, spans), ids)


def _is_better_in_parts(condition: Expression) -> bool:
    """Many small rules say more about a near miss than a large one."""
    return type(condition) in (AllEqual, Cardinality, Ordered)


def _no_repeats(ids: Integers) -> bool:
    return bool((ids[1:] > ids[:-1]).all() or np.diff(np.sort(ids)).all())


def _as_fixed(condition: Expression) -> tuple[int, int] | None:
    if isinstance(condition, Comparison) and condition.relation == "==":
        left, right = condition.operands
        if isinstance(left, Variable) and isinstance(right, Constant):
            code = left.domain.code(right.value)
            return None if code is None else (left.id, code)
    return None


def _as_total(condition: Expression, budget: Budget) -> Scoped | None:
    if type(condition) is Or:
        difference, relation = Sum(*condition.operands), ">"
    elif isinstance(condition, Comparison) and all(
        side.kind < Kind.SYMBOLIC for side in condition.operands
    ):
        difference, relation = (
            Sum(condition.operands[0], -condition.operands[1]),
            condition.relation,
        )
    else:
        return None
    found = separable(difference, budget)
    return found and Scoped(found.rule(relation), np.array(found.variables, dtype=np.int32))


def _packed_different(condition: Expression) -> Different | None:
    """An all-different on an array, read without making its variables."""
    if type(condition) is not AllDifferent or (packed := condition.packed) is None:
        return None
    domain, offsets = packed.domain, packed.offsets
    if not packed.size or (offsets is not None and not domain.direct):
        return None
    least, slots = code_span(domain)
    if offsets is not None:
        low, high = int(offsets.min()), int(offsets.max())
        least, slots = least + low, slots + high - low
        if low == high:
            least, offsets = least - low, None
    return Different(packed.ids, offsets, domain, least, slots)


def _as_different(condition: Expression, constraint: Constraint) -> Different | None:
    """An all-different or a `!=`, if its sums lie close enough together to have a counter each."""
    if type(condition) is AllDifferent:
        found = _packed_different(condition) or _listed_different(condition.operands)
        spare = 2**16
    elif isinstance(condition, Comparison) and condition.relation == "!=":
        found, spare = _listed_different(condition.operands), 128
    else:
        return None
    if found is None:
        return None
    if found.slots <= 64 * len(found.variables) + spare and abs(found.least) <= REACH:
        return found
    if len(found.variables) > 100_000:
        raise Unsupported(f"cannot take {constraint}: its values lie too far apart")
    return None


def _listed_different(operands: Sequence[Expression]) -> Different | None:
    variables, offsets = [], []
    for operand in operands:
        terms: dict[Any, Any] = {operand: 1} if isinstance(operand, Variable) else weighted(operand)
        offset = terms.pop(None, 0)
        variable = next(iter(terms), None)
        if not isinstance(variable, Variable) or list(terms.values()) != [1]:
            return None
        if offset.denominator != 1 or abs(offset) > REACH:
            return None
        variables.append(variable)
        offsets.append(int(offset))
    domains = {variable.domain for variable in variables}
    shared = next(iter(domains)) if len(domains) == 1 else None
    if not (all(domain.direct for domain in domains) or (shared and not any(offsets))):
        return None
    if not variables:
        return None
    spans = [code_span(variable.domain) for variable in variables]
    least = min(low + offset for (low, _), offset in zip(spans, offsets, strict=True))
    end = max(low + span + offset for (low, span), offset in zip(spans, offsets, strict=True))
    ids = np.array([variable.id for variable in variables], dtype=np.int32)
    return Different(ids, np.array(offsets) if any(offsets) else None, shared, least, end - least)
