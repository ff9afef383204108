"""`Model`: where a user declares variables, constraints, an objective and search advice."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from cspkit.budget import keep_time
from cspkit.errors import ModelError
from cspkit.model import display
from cspkit.model.advice import Phase, Restarts
from cspkit.model.arrays import Array, PackedArray
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.expressions import (
    Comparison,
    Constant,
    Expression,
    Variable,
    condition,
    leaves,
    numeric,
)
from cspkit.model.problem import Constraint, Objective, Problem, named
from cspkit.model.readonly import ReadOnlyList
from cspkit.model.source import caller, warn
from cspkit.model.variables import Variables

# Methods that people know from CPMpy and python-constraint, and what to write here.
_ELSEWHERE = {
    "solve": "csp.solve(model)",
    "solveAll": "csp.solutions(model)",
    "getSolution": "csp.solve(model)",
    "getSolutions": "csp.solutions(model)",
    "addVariable": "model.var(name, values)",
    "addVariables": "model.array(name, shape, values)",
    "addConstraint": "model.add(condition)",
}


class Model:
    """A puzzle's statement: variables, conditions on them, and perhaps an objective.

    Ask about it with `csp.solve`, `csp.solutions` or `csp.count`, none of which changes it.
    """

    def __init__(self) -> None:
        self._variables = Variables()
        self._constraints: list[Constraint] = []
        self._objective: Objective | None = None
        self._phases: list[Phase] = []
        self._restarts: Restarts | None = None
        self._weights: dict[int, Mapping[Any, float] | Sequence[float]] = {}
        self._frozen: Problem | None = None  # every change drops it

    def copy(self) -> Self:
        """A model of its own, with the same variables: what is added to one is not in the other."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._constraints, twin._phases = [*self._constraints], [*self._phases]
        twin._weights, self._variables.shared = {**self._weights}, True
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_frozen": None}

    def _growing(self) -> Variables:
        self._frozen = None
        if self._variables.shared:
            self._variables = self._variables.extension()
        return self._variables

    def var(self, name: str, values: Iterable[Any]) -> Variable:
        """A variable that takes one of the values: a range, or any hashable things."""
        return self._growing().declare_one(name, values)

    def bool(self, name: str) -> Variable:
        """A variable that is 0 or 1, usable as a condition and in sums."""
        return self.var(name, range(2))

    def array(self, name: str, shape: int | Sequence[int], values: Iterable[Any]) -> Array:
        """An array of variables that each take one of the values: for conditions, `[0, 1]`."""
        try:
            lengths = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        except TypeError:
            lengths = ()
        if not lengths or min(lengths) < 0 or isinstance(shape, range):
            raise ModelError(f"the shape of {name} must be like 8 or (9, 9), not {shape!r}")
        return PackedArray.of(self._growing().declare(name, lengths, values))

    def add(self, *constraints: Any, name: str | None = None) -> None:
        """Require conditions, given singly or in iterables and arrays. `name` is for reports."""
        file, line = caller(2)
        self._frozen = None
        if not len(self._constraints) % 64:
            keep_time()
        if len(constraints) == 1 and type(only := constraints[0]) is Comparison:
            if only.owner is self._variables:  # a short cut for the commonest call
                self._constraints.append(Constraint(only, name, file, line))
                return
        conditions = [self._own(condition(item)) for item in leaves(constraints)]
        for each in conditions:
            if each.owner is None and isinstance(each, GlobalConstraint):
                self._warn_of_names(each)
            self._constraints.append(Constraint(each, name, file, line))

    def __iadd__(self, constraints: Any) -> Self:
        """`model += condition` is `model.add(condition)`."""
        self.add(constraints)
        return self

    def minimize(self, expression: Any) -> None:
        """Make `solve` look for the least value of the expression."""
        self._objective = Objective(self._own(numeric(expression)), maximize=False)
        self._frozen = None

    def maximize(self, expression: Any) -> None:
        """Make `solve` look for the greatest value of the expression."""
        self._objective = Objective(self._own(numeric(expression)), maximize=True)
        self._frozen = None

    def branch_on(
        self, variables: Any, select: str | None = None, order: str | None = None
    ) -> None:
        """Advise the search to decide these variables before the rest, and before later calls'.

        `select` says which of them comes next, such as "first" or "mrv", and `order` which of its
        values, such as "min" or "split". None leaves that choice to the backend.
        """
        ids = dict.fromkeys(self._variable(item).id for item in leaves(variables))
        self._phases.append(Phase(tuple(ids), select, order))
        self._frozen = None

    def restart(self, kind: str, scale: int = 100, base: float = 1.5) -> None:
        """Advise the search when to begin again: at first, after `scale` failures.

        `kind` is "never", "constant", "linear", "luby", or "geometric", which grows by `base`.
        """
        self._restarts = Restarts(kind, scale, base)
        self._frozen = None

    def prefer(
        self,
        variables: Any,
        weights: Mapping[Any, float] | Sequence[float] | NDArray[Any] | Callable[[Any], float],
    ) -> None:
        """Advise the search to try values of greater weight first.

        `weights` is a dict (a value left out weighs 0), a function of the value, or a sequence
        in the order of the variable's values.
        """
        self._frozen = None
        shared = None  # one copy of a sequence serves every variable
        for variable in map(self._variable, leaves(variables)):
            if isinstance(weights, Mapping):
                self._weights[variable.id] = {key: float(w) for key, w in weights.items()}
                continue
            listed = [weights(value) for value in variable.values] if callable(weights) else weights
            if len(listed) != variable.domain.size:
                raise ModelError(
                    f"{variable} has {variable.domain.size} values, but {len(listed)} weights"
                )
            if shared is None or callable(weights):
                shared = np.array(listed, dtype=float)
            self._weights[variable.id] = shared  # type: ignore[assignment]

    @property
    def variables(self) -> list[Variable]:
        """Every variable, in order of declaration, arrays' elements included."""
        return ReadOnlyList(map(self._variables.__getitem__, range(self._variables.count)))

    @property
    def constraints(self) -> list[Constraint]:
        """Every condition that was added, in order, with its name and its line."""
        return ReadOnlyList(self._constraints)

    def __getitem__(self, name: str) -> Any:
        """The variable or array with this name."""
        if not isinstance(name, str):
            raise TypeError("index a model by a name; model.variables lists its variables")
        return named(self._variables, name)

    if not TYPE_CHECKING:  # a type checker would then accept any attribute

        def __getattr__(self, name):
            advice = f"; write {_ELSEWHERE[name]}" if name in _ELSEWHERE else ""
            raise AttributeError(
                f"{type(self).__name__!r} object has no attribute {name!r}{advice}"
            )

    def __repr__(self) -> str:
        counts = f"{self._variables.count:,} variables, {len(self._constraints):,} constraints"
        return f"<{type(self).__name__}: {counts}>"

    def _repr_html_(self) -> str:
        return display.declaration(freeze(self))

    def __str__(self) -> str:
        lines = []
        for block in self._variables.blocks:
            shape = f"[{','.join(map(str, block.shape))}]" if block.shape else ""
            lines.append(f"{block.name}{shape} in {_written(block.domain.values)}")
        lines += [constraint.name for constraint in self._constraints]
        if self._objective is not None:
            goal = "maximize" if self._objective.maximize else "minimize"
            lines.append(f"{goal} {self._objective.expression}")
        return "\n".join(lines)

    def _warn_of_names(self, constraint: GlobalConstraint) -> None:
        """`AllDifferent(["a", "b"])` is about two strings, and always holds."""
        for operand in constraint.operands:
            if isinstance(operand, Constant) and self._variables.is_name(operand.value):
                kind = type(constraint).__name__
                warn(f"{kind} takes {operand} as a value; for the variable, write model[{operand}]")
                return

    def _own(self, expression: Expression) -> Expression:
        if not self._variables.includes(expression.owner):
            raise ModelError(f"{expression} uses a variable of another model")
        return expression

    def _variable(self, item: Any) -> Variable:
        if not isinstance(item, Variable):
            raise ModelError(f"search advice is about variables, and {item!r} is not one")
        self._own(item)
        return item


def _written(values: Sequence[Any]) -> str:
    if isinstance(values, range):
        return repr(values)
    return f"{{{', '.join(map(repr, values[:12]))}{', ...' if len(values) > 12 else ''}}}"


def freeze(model: Model | Problem) -> Problem:
    """The model as it stands now: the same object until the model changes."""
    if isinstance(model, Problem):
        return model
    if not isinstance(model, Model):
        advice = f"; write csp.load({model!r})" if isinstance(model, str | PathLike) else ""
        raise ModelError(f"expected a csp.Model, not {model!r}{advice}")
    if model._frozen is None:
        variables = model._variables
        model._frozen = Problem(
            variables,
            tuple(variables.blocks),
            variables.count,
            tuple(model._constraints),
            model._objective,
            tuple(phase for phase in model._phases if phase.variables),
            dict(model._weights),
            model._restarts,
        )
    return model._frozen
