"""What the questions return."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from cspkit.backends.base import Inference
from cspkit.budget import Stats
from cspkit.errors import ModelError
from cspkit.model import display
from cspkit.model.arrays import Array
from cspkit.model.domains import Codes
from cspkit.model.expressions import Variable
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution

Status = Literal["sat", "unsat", "optimal", "unknown"]


class Result(Solution):
    """The outcome of `solve`. It is true when it holds a solution, and is indexed like one."""

    def __init__(self, problem: Problem, codes: Codes | None, complete: bool, stats: Stats) -> None:
        super().__init__(problem, codes)
        self.complete = complete  # was the question answered, with no limit in the way?
        self.stats = stats

    @property
    def status(self) -> Status:
        """`unsat` and `optimal` are proved. A search cut short is `unknown`, or `sat` at best."""
        if not self:
            return "unsat" if self.complete else "unknown"
        return "optimal" if self.complete and self._problem.objective else "sat"

    @property
    def objective(self) -> Any:
        goal = self._problem.objective
        return self[goal.expression] if self and goal else None

    @property
    def bound(self) -> Any:
        """No solution has a better objective than this. None if nothing of the kind is known."""
        return self.objective if self.complete else self.stats.bound

    @property
    def gap(self) -> float | None:
        """The distance from the objective to the bound, as a share of the objective."""
        return 0.0 if self.status == "optimal" else self.stats.gap

    @property
    def backend(self) -> str:
        """The backend that ran."""
        return self.stats.backend

    def _identity(self) -> tuple[Any, ...]:
        return super()._identity() if self else (self.status,)

    def __repr__(self) -> str:
        parts: list[str] = [self.status]
        if self.objective is not None:
            parts.append(f"objective={self.objective}")
        if not self.complete and self.bound is not None:
            parts.append(f"bound={self.bound}")
        if self and self._problem.size:
            parts.append(super().__repr__().removeprefix("Solution(")[:-1])
        return f"Result({', '.join(parts)})"

    def _repr_html_(self) -> str:
        verdict = {
            "sat": "A solution" if self.complete else "The best solution before the limit",
            "optimal": "An optimal solution",
            "unsat": "No solution",
            "unknown": "Unknown: the search stopped early",
        }[self.status]
        if self.objective is not None:
            verdict += f", with objective {self.objective}"
            if not self.complete and self.bound is not None:
                verdict += f" and bound {self.bound}"
        nodes = display.counted(self.stats.nodes, "node")
        heading = f"{verdict} ({self.backend}, {nodes}, {self.stats.seconds:.3f} s)"
        return display.block(display.paragraph(heading), super()._repr_html_())


class Propagation:
    """The outcome of `propagate`: true, and indexed for the values left, unless it wiped out."""

    def __init__(self, problem: Problem, inference: Inference) -> None:
        self._problem, self._codes = problem, inference.codes
        wiped_out = inference.wiped_out
        # None also where a constraint on no variable fails.
        self.wiped_out = None if wiped_out is None else problem.variables[wiped_out]

    def __bool__(self) -> bool:
        return self._codes is not None

    def __getitem__(self, key: Any) -> Any:
        """A variable's remaining values, in declared order: a list, or a range if it is huge."""
        key = self._problem.find(key)
        if isinstance(key, Array | list | tuple):
            return [self[item] for item in key]
        variable = self._problem.variable(key)
        if self._codes is None:
            raise ModelError("propagation proved that there is no solution; see `.wiped_out`")
        codes, domain = self._codes[variable.id], variable.domain
        if isinstance(codes, range) and codes[2**16 :] and isinstance(domain.values, range):
            return codes if domain.direct else domain.values[codes.start : codes.stop]
        codes = codes.tolist() if isinstance(codes, np.ndarray) else codes
        return sorted(map(domain.value, codes), key=lambda value: domain.position(value) or 0)

    @property
    def domains(self) -> Mapping[Variable, Sequence[Any]]:
        """The values left to every variable; empty after a wipe-out."""
        variables = map(self._problem.variables.__getitem__, range(self._problem.size))
        return {variable: self[variable] for variable in variables} if self else {}

    def keys(self) -> Iterable[Variable]:
        return self.domains.keys()

    def items(self) -> Iterable[tuple[Variable, Sequence[Any]]]:
        return self.domains.items()

    def __iter__(self) -> Iterator[Variable]:
        return iter(self.domains)

    def __contains__(self, variable: object) -> bool:
        return variable in self.domains

    def __repr__(self) -> str:
        if not self:
            return f"Propagation(wiped_out={self.wiped_out})"
        return f"Propagation({', '.join(f'{x}={left}' for x, left in self.domains.items())})"

    def _repr_html_(self) -> str:
        if not self:
            cause = "" if self.wiped_out is None else f": {self.wiped_out} has no values left"
            return display.block(display.paragraph(f"No solution{cause}"))
        variables = map(self._problem.variables.__getitem__, range(self._problem.size))
        rows = ((variable.name, display.values(self[variable])) for variable in variables)
        return display.block(display.table(rows, self._problem.size, ("variable", "values left")))
