"""The part of a `Solution` that a listing runs millions of times, and which is compiled."""

from collections.abc import Collection
from typing import Any

from cspkit.model.domains import Codes
from cspkit.model.expressions.base import Variable
from cspkit.model.problem import Problem


class Answer:
    """Indexing reads a plain variable's code, and leaves the rest to `_read`."""

    __slots__ = ("_codes", "_problem", "_shown")

    def __init__(
        self, problem: Problem, codes: Codes | None, shown: Collection[int] | None = None
    ) -> None:
        self._problem, self._codes = problem, codes
        self._shown = shown  # the ids that a projection keeps

    def __getitem__(self, key: Any) -> Any:
        if type(key) is Variable and self._shown is None and self._codes is not None:
            variable: Variable = key
            if variable.plain and variable.owner is self._problem.variables:
                if variable.id < self._problem.size:
                    return self._codes.item(variable.id)
        return self._read(key)

    def _read(self, key: Any) -> Any:
        raise NotImplementedError
