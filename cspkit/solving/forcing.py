"""The values that some solution uses: finding them, and what `forced` returns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cspkit.backends.base import Literals, Query, Trials
from cspkit.budget import Stats
from cspkit.engine.store import EQUAL, UNEQUAL
from cspkit.errors import ModelError
from cspkit.model.arrays import Array
from cspkit.model.domains import Codes
from cspkit.model.expressions import Variable
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution


def literals_of(query: Query) -> Literals:
    rows = [(id, EQUAL, code) for id, code in query.assume.items()]
    rows += [(id, UNEQUAL, code) for id, codes in query.forbid.items() for code in sorted(codes)]
    return np.array(rows, np.int64).reshape(-1, 3)


def used_codes(
    trials: Trials, given: Literals, patience: int | None
) -> tuple[dict[int, set[int]], Codes | None]:
    """Ask of each variable in turn for a value not yet seen. Each answer counts for them all.

    Also gives the first solution.
    """
    on, domains = trials.on, trials.backend.problem.domains
    used: dict[int, set[int]] = {id: set() for id in on.tolist()}
    if (solution := trials.find(given, patience)) is None:
        return used, None
    first = solution[on]
    for codes, code in zip(used.values(), first.tolist(), strict=True):
        codes.add(code)
    for id, codes in used.items():
        while len(codes) < domains[id].size:
            trials.budget.check()
            others = np.array([(id, UNEQUAL, code) for code in codes], np.int64)
            if (found := trials.find(np.concatenate([given, others]), patience)) is None:
                break
            changed = on[found[on] != first]
            for other, code in zip(changed.tolist(), found[changed].tolist(), strict=True):
                used[other].add(code)
    return used, solution


class Forced(Mapping[Variable, Sequence[Any]]):
    """The outcome of `forced`: each variable's values that some solution uses, in declared order.

    It is false if there is no solution. An array, list or dict of variables indexes it too.
    """

    def __init__(
        self, problem: Problem, used: Mapping[int, set[int]], first: Codes | None, stats: Stats
    ) -> None:
        self._problem, self._used, self.stats = problem, used, stats
        self.solution = None if first is None else Solution(problem, first)  # any one

    def __bool__(self) -> bool:
        return self.solution is not None

    def __getitem__(self, key: Any) -> Any:
        key = self._problem.find(key)
        if isinstance(key, Mapping):
            return {label: self[item] for label, item in key.items()}
        if isinstance(key, Array | np.ndarray | list | tuple):
            return [self[item] for item in key]
        variable = self._problem.variable(key)
        if variable.id not in self._used:
            raise KeyError(f"{variable} is not among the variables chosen with `on`")
        domain = variable.domain
        values = map(domain.value, self._used[variable.id])
        return sorted(values, key=lambda value: domain.position(value) or 0)

    def __contains__(self, key: object) -> bool:
        try:
            return super().__contains__(key)
        except ModelError:
            return False

    def __iter__(self) -> Iterator[Variable]:
        return map(self._problem.variables.__getitem__, self._used)

    def __len__(self) -> int:
        return len(self._used)

    @property
    def fixed(self) -> dict[Variable, Any]:
        """The variables that have the same value in every solution, with that value."""
        single = ((self._problem.variables[id], c) for id, c in self._used.items() if len(c) == 1)
        return {variable: variable.domain.value(code) for variable, (code,) in single}

    def __repr__(self) -> str:
        listed = ", ".join(f"{variable}={values}" for variable, values in self.items())
        return f"Forced({listed if self else 'no solution'})"
