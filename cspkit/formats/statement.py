"""What a reader returns."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from cspkit.drawing.saving import Drawn
from cspkit.errors import InputError
from cspkit.model.expressions import Variable
from cspkit.model.model import Model
from cspkit.model.solution import Solution


@dataclass(frozen=True)
class Statement:
    """A model, and its own way to print a solution if it has one."""

    model: Model
    show: Callable[[Solution], str | Drawn] | None = None
    source: str = ""  # the Python file that its functions come from, if any
    values: Callable[[Solution], dict[str, Any]] = dict  # a solution as JSON gives it
    # An easier model for finding one solution: the same names, and solvable just if `model` is.
    decide: Callable[[], Model] | None = None
    uncountable: InputError | None = None  # why not, if `model` leaves out some solutions
    on: Collection[Variable] | None = None  # solutions that agree on these are one
    # The same again, with each constraint's line in the user's file, where that takes longer.
    located: Callable[[], "Statement"] | None = None
    # Why a solution that is best in `model` may not be the best for the file, if it may not.
    doubt: Callable[[Solution], str | None] | None = None
    seconds: float = 0.0  # spent in reading it, which count against a time limit

    def time_left(self, limit: float | None) -> float | None:
        return None if limit is None else max(limit - self.seconds, 0)

    def check_question(self, question: str | None) -> None:
        if self.uncountable and question in ("all", "count"):
            raise self.uncountable


class UnknownParameter(InputError):
    """A parameter was given that the file does not take."""

    name: str


def check_parameters(given: Mapping[str, Any], known: Collection[str], source: str) -> None:
    for name in given:
        if name not in known:
            takes = f"it takes {', '.join(known)}" if known else "it takes none"
            error = UnknownParameter(f"has no parameter {name!r}; {takes}", source)
            error.name = name
            raise error
