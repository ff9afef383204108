"""What `unique` returns."""

from collections.abc import Sequence
from typing import Any, Literal

from cspkit.budget import Stats
from cspkit.errors import ModelError
from cspkit.model.domains import Codes
from cspkit.model.expressions import Variable
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution

Status = Literal["unique", "several", "none", "unknown"]


class Uniqueness:
    """The outcome of `unique`: true if it is proved that there is just one solution."""

    def __init__(
        self,
        problem: Problem,
        on: Sequence[int] | None,
        found: Sequence[Codes],
        complete: bool,
        stats: Stats,
    ) -> None:
        self.solutions = [Solution(problem, codes[: problem.size]) for codes in found]
        self.complete = complete  # was the question answered, with no limit in the way?
        self.stats = stats
        on = range(problem.size) if on is None else on
        differing = [id for id in on if found[0][id] != found[1][id]] if found[1:] else []
        self.differences: list[Variable] = [problem.variables[id] for id in differing]

    @property
    def status(self) -> Status:
        verdicts: list[Status] = ["none", "unique", "several"]
        return verdicts[len(self.solutions)] if self.complete else "unknown"

    def __bool__(self) -> bool:
        return self.status == "unique"

    @property
    def solution(self) -> Solution | None:
        """The first that was found, whether or not it is the only one."""
        return self.solutions[0] if self.solutions else None

    def __getitem__(self, key: Any) -> Any:
        """As in the one solution."""
        if not self:
            raise ModelError(f"{self!r} has no single solution to index; see its .solutions")
        return self.solutions[0][key]

    __iter__ = None  # or Python would iterate by indexing

    def __repr__(self) -> str:
        names = [variable.name for variable in self.differences]
        listed = ", ".join(names[:6]) + ", ..." * (len(names) > 6)
        said = {
            "unique": "one solution",
            "none": "no solution",
            "several": f"two solutions differ in {listed}",
            "unknown": f"the search was cut short with {len(self.solutions)} found",
        }
        return f"Uniqueness({self.status}: {said[self.status]})"
