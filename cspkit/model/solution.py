"""`Solution`: the values of a model's variables, read in the model's own terms."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cspkit.errors import ModelError
from cspkit.model import display
from cspkit.model.answer import Answer
from cspkit.model.arrays import Array, PackedArray
from cspkit.model.domains import Codes
from cspkit.model.evaluate import evaluate
from cspkit.model.expressions import UNDEFINED, Expression, Variable
from cspkit.model.problem import Problem


class Solution(Answer):
    """Index it by a variable, an array, a name, an expression, or a list or dict of those."""

    def __bool__(self) -> bool:
        return self._codes is not None

    def _read(self, key: Any) -> Any:
        if isinstance(key := self._problem.find(key), Variable):
            return self._value(key)
        if isinstance(key, Expression):
            value = evaluate(key, self._value)
            return None if value is UNDEFINED else value
        if isinstance(key, PackedArray) and self._shown is None and key.size:
            self._problem.variable(key.owner[int(key.ids.max())])
            values = key.domain.decode(codes_of(self)[key.ids].view(np.int64))  # not longlong
            if key.offsets is None:
                return values.astype(bool) if key.domain.boolean else values
            if values.dtype != object:
                return values + key.offsets
        if isinstance(key, Array | np.ndarray):
            items = np.asarray(key, dtype=object)
            found = [self[item] if isinstance(item, Expression) else item for item in items.flat]
            if all(isinstance(value, int) and abs(value) < 2**63 for value in found):
                return np.array(found, dtype=None if found else int).reshape(items.shape)
            return np.fromiter(found, object, len(found)).reshape(items.shape)
        if isinstance(key, Mapping):
            return {label: self[item] for label, item in key.items()}
        if isinstance(key, Collection):
            listed = [self[item] for item in key]
            return tuple(listed) if isinstance(key, tuple) else listed
        raise KeyError(f"index a solution by a variable, an array or a name, not {key!r}")

    def _value(self, variable: Variable) -> Any:
        id = self._problem.variable(variable).id
        if self._shown is not None and id not in self._shown:
            raise KeyError(f"{variable} is not among the variables chosen with `on`")
        return variable.domain.value(codes_of(self).item(id))

    def keys(self) -> list[str]:
        """The names of the variables and arrays, so that `dict(solution)` works."""
        if not self:
            return []
        names = []
        for block in self._problem.blocks:
            ids = range(block.first, block.first + block.size)
            if self._shown is None or all(id in self._shown for id in ids):
                names.append(block.name)
            else:
                names += [self._problem.variables[id].name for id in ids if id in self._shown]
        return names

    def items(self) -> list[tuple[str, Any]]:
        """Each name with its value."""
        return [(name, self[name]) for name in self]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __contains__(self, key: Any) -> bool:
        try:
            self[key]
        except (KeyError, ModelError):
            return False
        return True

    def __eq__(self, other: object) -> bool:
        """Solutions are equal if they show the same values of variables declared alike."""
        if not isinstance(other, Solution) or self._identity() != other._identity():
            return False
        mine, theirs = self._problem, other._problem
        return mine is theirs or _declarations(mine) == _declarations(theirs)

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[Any, ...]:
        if self._codes is None:
            return ()
        shown = None if self._shown is None else tuple(sorted(self._shown))
        codes = self._codes if shown is None else self._codes[list(shown)]
        return shown, codes.astype(np.int64).tobytes()

    def __reduce__(self) -> Any:
        """The constraints stay behind: no value needs them, and their functions may not pickle."""
        held = {"_problem": replace(self._problem, constraints=()), "_codes": self._codes}
        return _blank, (type(self),), vars(self) | held | {"_shown": self._shown}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        shown = (
            f"{name}={np.array2string(value, separator=', ')}"
            if isinstance(value, np.ndarray)
            else f"{name}={value!r}"
            for name, value in self.items()
        )
        return f"Solution({', '.join(shown)})"

    def _repr_html_(self) -> str:
        names = self.keys()
        rows = ((name, display.value(self[name])) for name in names)
        return display.block(display.table(rows, len(names), ("variable", "value")))


def _blank(kind: type[Solution]) -> Solution:
    return kind.__new__(kind)


def _declarations(problem: Problem) -> list[tuple[Any, ...]]:
    return [(block.name, block.shape, block.domain.values) for block in problem.blocks]


def codes_of(solution: Solution) -> Codes:
    if solution._codes is None:
        raise ModelError("this result holds no solution; test it first, as in `if result:`")
    return solution._codes


def covers(solution: Solution, problem: Problem) -> bool:
    """Does it give a value to each of the problem's variables, and to no others?"""
    own = solution._problem
    return (
        solution._shown is None and own.size == problem.size and own.variables is problem.variables
    )
