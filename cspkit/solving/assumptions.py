"""From a caller's assumptions to a backend's `Query`, and the check of what comes back."""

from collections.abc import Iterable, Mapping
from typing import Any

from cspkit.backends.base import Query
from cspkit.errors import WrongAnswer
from cspkit.model.check import broken
from cspkit.model.domains import Codes, plain
from cspkit.model.expressions import warn_if_foreign
from cspkit.model.problem import Problem

Given = Mapping[Any, Any] | None


def one_or_many(values: Any) -> list[Any]:
    """The values that `forbid` gives for one variable."""
    single = isinstance(values, str) or not isinstance(values, Iterable)
    return [plain(value) for value in ([values] if single else values)]


def query_of(problem: Problem, assume: Given, forbid: Given, on: Any, seed: int | None) -> Query:
    assumed: dict[int, int] = {}
    forbidden: dict[int, set[int]] = {}
    for variable, values in problem.pairs(forbid or {}):
        banned = forbidden.setdefault(variable.id, set())
        for value in one_or_many(values):
            if (code := variable.domain.code(value)) is None:
                warn_if_foreign(variable, value)
            else:
                banned.add(code)
    for variable, value in problem.pairs(assume or {}):
        id, code = variable.id, variable.domain.code(plain(value))
        if code is None and variable.domain.size:
            warn_if_foreign(variable, value)
            assumed[id] = variable.domain.codes[0]
        if variable.domain.size and assumed.setdefault(id, code or 0) != code:
            forbidden.setdefault(id, set()).add(assumed[id])  # no value can satisfy it
    projection = None if on is None else problem.ids(on)
    return Query(assumed, forbidden, projection, None if seed is None else int(seed))


def checked(problem: Problem, codes: Codes | None, query: Query, backend: str) -> Codes | None:
    """The answer, once the constraints' own definitions have accepted it."""
    if codes is None:
        return None
    faults: list[Any] = broken(problem, codes)
    ignored = [id for id, code in query.assume.items() if codes[id] != code]
    ignored += [id for id, banned in query.forbid.items() if codes[id] in banned]
    faults += [f"what was given for {problem.variables[id]}" for id in ignored]
    if faults:
        raise WrongAnswer(f"the {backend} backend's answer breaks {faults[0]}")
    return codes
