"""From a caller's `hint` to the codes that a search should try first."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from cspkit.backends.base import Query
from cspkit.errors import ModelError
from cspkit.model.domains import Codes, plain
from cspkit.model.expressions import Variable, warn_if_foreign
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution, codes_of, covers
from cspkit.solving.assumptions import faults

Hint = Mapping[Any, Any] | Solution | None


def hinted_codes(problem: Problem, hint: Hint) -> dict[int, int]:
    """A value that its variable cannot take is left out, as is None."""
    if isinstance(hint, Solution):
        if hint and covers(hint, problem):
            return dict(enumerate(codes_of(hint).tolist()))
        pairs = list(_namesakes(problem, hint))
    elif isinstance(hint, Mapping):
        pairs = problem.pairs(hint)
    elif hint is None:
        return {}
    else:
        raise ModelError(
            f"hint must be a dict from variables to values, or an earlier result, not {hint!r}"
        )
    codes = {}
    for variable, value in pairs:
        if (code := variable.domain.code(plain(value))) is not None:
            codes[variable.id] = code
        elif value is not None and isinstance(hint, Mapping):
            warn_if_foreign(variable, value)
    return codes


def _namesakes(problem: Problem, solution: Solution) -> Iterator[tuple[Variable, Any]]:
    """The solution may be of another model, or of this one before it grew, so names decide."""
    for variable in map(problem.variables.__getitem__, range(problem.size if solution else 0)):
        with suppress(KeyError, ModelError):
            if not isinstance(value := solution[variable.name], np.ndarray):
                yield variable, value


def hinted_solution(problem: Problem, query: Query) -> Codes | None:
    """The hint, if it is a whole solution to the query."""
    if not query.hint or len(query.hint) < problem.size:
        return None
    codes = np.array([query.hint[id] for id in range(problem.size)], dtype=np.int64)
    return None if faults(problem, codes, query) else codes
