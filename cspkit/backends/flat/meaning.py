"""What each primitive means, for checking the engine's reasons against."""

from collections.abc import Mapping
from operator import eq, gt, le, ne

from cspkit.backends.flat import form

COMPARE = {"==": eq, "!=": ne, "<=": le, ">": gt}


def holds(primitive: form.Primitive, value: Mapping[int, int]) -> bool:
    """Is it satisfied when its variables have these values?"""

    def true(literal: int | None) -> bool:
        return literal is None or value[max(literal, ~literal)] == (literal >= 0)

    match primitive:
        case form.Linear(variables, coefficients, relation, constant, literal):
            total = sum(c * value[x] for c, x in zip(coefficients, variables, strict=True))
            met = total <= constant if relation == "<=" else total == constant
            return (met != (relation == "!=")) == true(literal)
        case form.Clause(literals):
            return any(map(true, literals))
        case form.Either(relations):
            return any(COMPARE[how](value[x], number) for x, how, number in relations)
        case form.Member(variable, values, literal):
            return (value[variable] in values) == true(literal)
        case form.Times(left, right, result):
            return value[left] * value[right] == value[result]
        case form.Magnitude(operand, result):
            return abs(value[operand]) == value[result]
        case form.Greatest(variables, sign, result):
            return max(sign * value[x] for x in variables) == sign * value[result]
        case form.ShiftedGreatest(variables, offsets, sign, result):
            terms = zip(variables, offsets, strict=True)
            return max(sign * (value[x] + offset) for x, offset in terms) == sign * value[result]
        case form.Lookup(values, position, result):
            return values[value[position]] == value[result]
        case form.Select(variables, position, result):
            return value[variables[value[position]]] == value[result]
        case form.Distinct(variables, offsets):
            taken = {value[x] + offset for x, offset in zip(variables, offsets, strict=True)}
            return len(taken) == len(variables)
        case form.Tuples(variables, rows, allowed, row):
            rows = rows if row is None else rows[value[row] :][: value[row] >= 0]
            matches = (rows == [value[x] for x in variables]) | (rows == form.WILD)
            return bool(matches.all(axis=1).any()) == allowed
        case form.Test(variables, function, literal):
            return bool(function(*(value[x] for x in variables))) == true(literal)
        case form.Global(node, variables):
            return bool(node.holds([value[x] for x in variables]))  # type: ignore[attr-defined]
