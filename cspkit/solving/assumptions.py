"""From a caller's assumptions to a backend's `Query`, and the check of what comes back."""

from collections.abc import Iterable, Mapping
from typing import Any

from cspkit.backends.base import Query
from cspkit.errors import ModelError, WrongAnswer
from cspkit.model.check import broken
from cspkit.model.domains import Codes, plain
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import (
    Comparison,
    Constant,
    Expression,
    Variable,
    condition,
    leaves,
    warn_if_foreign,
)
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import Solution, codes_of

Given = Mapping[Any, Any] | None
Assumed = Mapping[Any, Any] | Iterable[Any] | Expression | None  # values, or else conditions

TRIED = 1024  # the most values on which a condition on one variable is tried, to narrow a query


def one_or_many(values: Any) -> list[Any]:
    """The values that `forbid` gives for one variable."""
    single = isinstance(values, str) or not isinstance(values, Iterable)
    return [plain(value) for value in ([values] if single else values)]


def conditions_of(problem: Problem, assume: Assumed) -> list[Constraint]:
    """What `assume` says, in any of its forms, as constraints."""
    conditions: list[Expression]
    if isinstance(assume, Solution):
        codes_of(assume)  # a result with no solution must not read as "assume nothing"
        assume = dict(assume)
    if assume is None or isinstance(assume, Mapping):
        pairs = problem.pairs(assume or {})
        conditions = [Comparison(variable, "==", plain(value)) for variable, value in pairs]
    else:
        conditions = [_condition(item) for item in leaves(assume)]
    for each in conditions:
        for variable in scope(each):
            if problem.variable(variable) is not variable:
                raise ModelError(f"{each} uses a variable of another model")
    return [Constraint(each, None, "", 0) for each in conditions]


def _condition(item: Any) -> Expression:
    """A number is refused, or the pair in `[(x, 0)]` would read as "x, and false"."""
    if not isinstance(plain(item), Expression | bool):
        raise ModelError(
            f"assume takes a dict, as in {{x: 3}}, or conditions, as in [x == 3]; "
            f"{item!r} is not a condition"
        )
    return condition(item)


def divided(
    problem: Problem, assume: Assumed, forbid: Given, on: Any, seed: int | None
) -> tuple[Query, list[Constraint]]:
    """A query with all that a query can say, and the conditions that must join the problem."""
    if assume is None or isinstance(assume, Mapping):
        return query_of(problem, assume, forbid, on, seed), []
    query, others = query_of(problem, None, forbid, on, seed), []
    assumed: dict[int, int] = {}
    forbidden = {id: set(codes) for id, codes in query.forbid.items()}
    for each in conditions_of(problem, assume):
        match _on_one_variable(each.condition):
            case id, [code], _ if assumed.setdefault(id, code) == code:
                pass
            case id, [code], _:
                forbidden.setdefault(id, set()).add(assumed[id])  # it cannot take both
            case id, _, banned:
                forbidden.setdefault(id, set()).update(banned)
            case _:
                others.append(each)
    return Query(assumed, forbidden, query.on, query.seed), others


def _on_one_variable(test: Expression) -> tuple[int, list[int], list[int]] | None:
    """The variable's id, then the one code that it may take, or else the codes that it may not."""
    match test:
        case Comparison(left=Variable() as variable, right=Constant() as constant):
            if (code := variable.domain.code(constant.value)) is not None:
                if test.relation in ("==", "!="):
                    return (
                        (variable.id, [code], [])
                        if test.relation == "=="
                        else (variable.id, [], [code])
                    )
    if len(variables := scope(test)) != 1 or not 0 < variables[0].domain.size <= TRIED:
        return None
    holds, domain = as_function(test, variables), variables[0].domain
    kept = {code for code in domain.codes if holds(domain.value(code))}
    return variables[0].id, [*kept], [code for code in domain.codes if code not in kept]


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


def faults(problem: Problem, codes: Codes, query: Query) -> list[Any]:
    """What keeps an assignment from being a solution, by the constraints' own definitions."""
    ignored = [id for id, code in query.assume.items() if codes[id] != code]
    ignored += [id for id, banned in query.forbid.items() if codes[id] in banned]
    givens = [f"what was given for {problem.variables[id]}" for id in ignored]
    return [*broken(problem, codes), *givens]


def checked(problem: Problem, codes: Codes | None, query: Query, backend: str) -> Codes | None:
    """A backend's answer, once it has been found to have no fault."""
    if codes is not None and (found := faults(problem, codes, query)):
        raise WrongAnswer(f"the {backend} backend's answer breaks {found[0]}")
    return codes
