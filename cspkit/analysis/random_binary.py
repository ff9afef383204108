"""Random binary CSPs, for experiments such as finding the phase transition."""

import math
import random
from numbers import Integral, Real
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.constraints.tables import NegativeTable
from cspkit.model.model import Model

MAX_SIZE = 5_000_000  # constraints and forbidden pairs, together


def random_binary(
    variables: int = 20,
    values: int = 10,
    density: float = 0.5,
    tightness: float = 0.38,
    seed: int = 0,
) -> Model:
    """A model with the array `x`, by the literature's model B. A seed always gives the same one.

    `density` is the share of the pairs of variables that have a constraint, and `tightness` the
    share of the pairs of values that each constraint forbids. Both are exact, after rounding.
    """
    _require(Integral, 0, MAX_SIZE, variables=variables, values=values)
    _require(Real, 0, 1, density=density, tightness=tightness)
    if not isinstance(seed, Integral):
        raise ModelError(f"seed must be an integer, not {seed!r}")
    pairs, values = math.comb(variables, 2), int(values)
    constraints, forbidden = round(density * pairs), round(tightness * values**2)
    if constraints * (forbidden + 10) > MAX_SIZE:
        raise ModelError(
            f"{constraints:,} constraints that each forbid {forbidden:,} pairs are too many; "
            "ask for fewer variables or values"
        )
    chance, model = random.Random(int(seed)), Model()
    x = model.array("x", variables, range(values))
    for pair in sorted(chance.sample(range(pairs), constraints)):
        later = (1 + math.isqrt(1 + 8 * pair)) // 2  # pairs are numbered 01, 02, 12, 03, ...
        one, other = x[pair - math.comb(later, 2)], x[later]
        rows = [divmod(row, values) for row in sorted(chance.sample(range(values**2), forbidden))]
        model.add(NegativeTable([one, other], rows), name=f"{one} with {other}")
    return model


def _require(kind: type, low: int, high: int, **given: Any) -> None:
    for name, number in given.items():
        if not (isinstance(number, kind) and low <= number <= high):  # type: ignore[operator]
            what = "a whole number" if kind is Integral else "a number"
            raise ModelError(f"{name} must be {what} from {low} to {high:,}, not {number!r}")
