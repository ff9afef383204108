"""From the flat form's cost, a whole number to minimise, back to the model's objective."""

from fractions import Fraction
from typing import Any, NamedTuple

from cspkit.backends.flat.flatten import Flattener
from cspkit.backends.flat.terms import Affine


class CostScale(NamedTuple):
    """objective = cost / factor + constant. The factor is negative when maximising."""

    factor: int
    constant: Any

    def objective(self, cost: int) -> Any:
        value = Fraction(cost, self.factor) + self.constant
        return int(value) if value.denominator == 1 else value


def cost_scale(flattener: Flattener) -> CostScale | None:
    """For a flattener that has run. None if it made no cost."""
    objective = flattener.problem.objective
    if objective is None or flattener.builder.flat.cost is None:
        return None
    term, _ = flattener.translator.terms[objective.expression]
    assert isinstance(term, Affine)
    factor = Affine(term.terms).denominator()
    return CostScale(-factor if objective.maximize else factor, term.constant)
