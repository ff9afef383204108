"""What a chain of inequalities says about a difference.

From a < b < c it follows that c - a is at least 2. Reasoning on each variable's bounds never finds
that, but shortest paths through the inequalities do.
"""

import numpy as np

from cspkit.backends.flat.form import Flat, Linear, of_kind
from cspkit.backends.flat.values import intersect

MOST_VARIABLES = 200  # the work grows with the cube of this
SMALL = 2**40  # sums of such constants are exact as floats


def bound_differences(flat: Flat) -> None:
    """Narrow each variable that an equation makes the difference of two ordered ones."""
    equations = _of_unit_terms(flat, "==", 3)
    inequalities = _of_unit_terms(flat, "<=", 2) if equations else []
    ordered = {variable for each in inequalities for variable in each.variables}
    if not 0 < len(ordered) <= MOST_VARIABLES:
        return
    place = {variable: number for number, variable in enumerate(sorted(ordered))}
    most = np.full((len(place), len(place)), np.inf)  # most[a, b] is the most that a - b can be
    for each in inequalities:
        a, b = (place[variable] for variable in each.variables[:: each.coefficients[0]])
        most[a, b] = min(most[a, b], each.constant)
    for middle in range(len(place)):  # Floyd and Warshall
        most = np.minimum(most, most[:, [middle]] + most[[middle]])
    if (most.diagonal() < 0).any():
        return  # a contradiction, which propagation will find
    for each in equations:
        terms = dict(zip(each.variables, each.coefficients, strict=True))
        for result, sign in terms.items():
            # result == sign * constant + (plus - minus)
            minus, plus = sorted(terms.keys() - {result}, key=lambda x: -sign * terms[x])
            if terms[plus] != terms[minus] and plus in place and minus in place:
                values, offset = flat.domains[result], sign * each.constant
                down, up = most[place[minus], place[plus]], most[place[plus], place[minus]]
                low = offset - int(down) if down < np.inf else values[0]
                high = offset + int(up) if up < np.inf else values[-1]
                flat.domains[result] = intersect(values, range(low, high + 1)) or values


def _of_unit_terms(flat: Flat, relation: str, length: int) -> list[Linear]:
    return [
        each
        for each in of_kind(flat.primitives, Linear)
        if each.relation == relation and len(each.variables) == length
        if each.literal is None and abs(each.constant) < SMALL and {*each.coefficients} == {1, -1}
    ]
