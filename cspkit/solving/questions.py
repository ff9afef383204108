"""The questions as plain functions: each prepares the model and asks once."""

from collections.abc import Callable, Iterator
from typing import Any, Unpack

from cspkit.files import FilePath
from cspkit.model.model import Model
from cspkit.model.solution import Solution
from cspkit.solving.assumptions import Assumed, Given
from cspkit.solving.forcing import Forced
from cspkit.solving.hints import Hint
from cspkit.solving.options import Keywords
from cspkit.solving.results import Propagation, Result
from cspkit.solving.solver import Solver
from cspkit.solving.uniqueness import Uniqueness


def solve(
    model: Model,
    *,
    assume: Assumed = None,
    forbid: Given = None,
    on_improve: Callable[[Result], None] | None = None,
    hint: Hint = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """One solution, or the best if the model has an objective, checked before it is returned."""
    solver = Solver(model, **keywords)
    return solver.solve(assume=assume, forbid=forbid, on_improve=on_improve, hint=hint)


def solutions(
    model: Model,
    on: Any = None,
    *,
    optimal: bool = False,
    assume: Assumed = None,
    forbid: Given = None,
    hint: Hint = None,
    **keywords: Unpack[Keywords],
) -> Iterator[Solution]:
    """Each solution once, lazily; `on` projects onto chosen variables. May raise `LimitReached`."""
    solver = Solver(model, **keywords)
    return solver.solutions(on, optimal=optimal, assume=assume, forbid=forbid, hint=hint)


def count(
    model: Model,
    on: Any = None,
    *,
    optimal: bool = False,
    assume: Assumed = None,
    forbid: Given = None,
    checkpoint: FilePath | None = None,
    hint: Hint = None,
    **keywords: Unpack[Keywords],
) -> int:
    """The exact number of solutions. A count cut short raises `LimitReached`."""
    solver = Solver(model, **keywords)
    return solver.count(
        on, optimal=optimal, assume=assume, forbid=forbid, checkpoint=checkpoint, hint=hint
    )


def unique(
    model: Model,
    on: Any = None,
    *,
    assume: Assumed = None,
    forbid: Given = None,
    **keywords: Unpack[Keywords],
) -> Uniqueness:
    """True if there is exactly one solution on `on`. It holds that one, or two that differ."""
    return Solver(model, **keywords).unique(on, assume=assume, forbid=forbid)


def forced(
    model: Model,
    on: Any = None,
    *,
    assume: Assumed = None,
    forbid: Given = None,
    patience: int | None = None,
    **keywords: Unpack[Keywords],
) -> Forced:
    """For each variable in `on`, the values that some solution uses. May raise `LimitReached`."""
    return Solver(model, **keywords).forced(on, assume=assume, forbid=forbid, patience=patience)


def propagate(
    model: Model, *, assume: Assumed = None, forbid: Given = None, **keywords: Unpack[Keywords]
) -> Propagation:
    """The values that inference alone leaves, or the variable that it wipes out."""
    return Solver(model, **keywords).propagate(assume=assume, forbid=forbid)
