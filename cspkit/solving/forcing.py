"""The values that some solution uses: finding them, and what `forced` returns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import Any

import numpy as np

from cspkit.backends.base import Literals, Query, Trials, equalities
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
    """The codes that solutions give to each of the trials' variables, and the first solution.

    It asks of each variable in turn for a code not yet seen. An answer counts for them all, so the
    search is hinted to give the others new codes too.
    """
    on, domains = trials.on, trials.backend.problem.domains
    used: dict[int, set[int]] = {id: set() for id in on.tolist()}
    if (first := trials.find(given, patience)) is None:
        return used, None
    unseen = {id: filterfalse(used[id].__contains__, domains[id].codes) for id in used}
    last, hint = first[on], equalities(on, first[on])

    def note(codes: Codes, places: Codes) -> None:
        for place, id, code in np.stack([places, on[places], codes[places]], axis=1).tolist():
            used[id].add(code)
            if hint[place, 2] == code:
                hint[place, 2] = next(unseen[id], code)

    note(last, np.arange(len(on)))
    for id, codes in used.items():
        asked, fresh = given, sorted(codes)
        while len(codes) < domains[id].size:
            trials.budget.check()
            asked = np.concatenate([asked, [(id, UNEQUAL, code) for code in fresh]])
            if (found := trials.find(asked, patience, hint)) is None:
                break
            note(found[on], np.flatnonzero(found[on] != last))
            last, fresh = found[on], [found[id]]
    return used, first


class Forced(Mapping[Variable, Sequence[Any]]):
    """The outcome of `forced`: each variable's values that some solution uses, in declared order.

    It is false if there is no solution. An array, list or dict of variables indexes it too.
    """

    def __init__(
        self, problem: Problem, used: Mapping[int, set[int]], first: Codes | None, stats: Stats
    ) -> None:
        self._problem, self._used, self.stats = problem, used, stats
        self.solution = None if first is None else Solution(problem, first[: problem.size])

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
