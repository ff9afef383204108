"""An objective as one more rule: do better than the best solution so far."""

from typing import Any

import numpy as np

from cspkit.backends.local.distance import gap
from cspkit.backends.local.rules import Lowered, Scoped
from cspkit.backends.local.sums import separable
from cspkit.budget import Budget
from cspkit.engine.local.conflicts import Total
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import UNDEFINED
from cspkit.model.problem import Objective


class Goal:
    """Until `demand_better` is called, its rule asks only that the objective have a value."""

    def __init__(self, objective: Objective, lowered: Lowered, budget: Budget) -> None:
        self._sign = -1 if objective.maximize else 1
        cost = -objective.expression if objective.maximize else objective.expression
        self._best: Any = None
        self._sum = found = separable(cost, budget)
        if found is not None:
            self._total = Total(found.variables, found.terms, found.least, found.greatest, True)
            self.scoped = Scoped(self._total, np.array(found.variables, dtype=np.int32))
        else:
            variables = scope(cost)
            self._cost = as_function(cost, variables)
            self.scoped = lowered.called(self._shortfall, variables, remember=False)

    def _shortfall(self, *values: Any) -> int:
        cost = self._cost(*values)
        return int(cost is UNDEFINED) if self._best is None else gap(cost, "<", self._best)

    def demand_better(self, value: Any) -> bool:
        """Ask to beat this objective value. False if the domains alone prove that nothing can."""
        self._best = self._sign * value
        if self._sum is None:
            return True
        self._total.high = int(self._best * self._sum.scale) - self._sum.constant - 1
        return self._total.high >= self._sum.least
