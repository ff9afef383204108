"""One step of a walk-through, and its sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from cspkit.model.display import listing
from cspkit.model.expressions import Expression, Variable
from cspkit.model.problem import Constraint

NO_SOLUTION = "No solution keeps all the rules and clues, so there is nothing to deduce."
SUPPOSING = (  # by the number of cases
    "",
    "anything else leads to a contradiction, so ",
    "anything else fails in every case, so ",
)


class Link(NamedTuple):
    """In a chain, the first link has only a supposition, and the last only rules that it breaks."""

    constraints: Sequence[Constraint]
    decided: Mapping[Variable, Any]


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    """The `constraints` and `clues` rule out the values `removed`, given the earlier steps.

    A first step may instead list a board's `wrong` entries, or, with nothing in it, say that there
    is no solution.
    """

    constraints: Sequence[Constraint] = ()  # the model's own
    clues: Sequence[Expression] = ()  # those of `assume` that are about several variables
    removed: Mapping[Variable, list[Any]] = field(default_factory=dict)
    left: Mapping[Variable, list[Any]] = field(default_factory=dict)  # to the same variables
    cases: int = 0  # how many must be followed to a contradiction; 0 if nothing is supposed
    difficulty: float = 0
    wrong: Mapping[Variable, Any] = field(default_factory=dict)
    chain: Sequence[Link] = ()  # how one of the values removed fails, if that is short

    @cached_property
    def decided(self) -> dict[Variable, Any]:
        """The variables that it leaves with one value."""
        return {variable: values[0] for variable, values in self.left.items() if len(values) == 1}

    def __str__(self) -> str:
        if self.wrong:
            entries = (f"{x} is not {value}" for x, value in self.wrong.items())
            return f"The board is already wrong: {listing(entries, None)}."
        if not self.removed:
            return NO_SOLUTION
        verdicts: dict[str, list[Variable]] = {}
        for variable, values in self.removed.items():
            excluded = f"not {listing(values, 12, 'or')}"
            verdicts.setdefault(str(self.decided.get(variable, excluded)), []).append(variable)
        conclusions = (
            f"{listing(variables, None)} {'are' if variables[1:] else 'is'} {verdict}"
            for verdict, variables in verdicts.items()
        )
        reasons = [
            each.name if each.label is None else f'"{each.name}"' for each in self.constraints
        ]
        counted = (f"{x} ({n} times)" if (n := reasons.count(x)) > 1 else x for x in reasons)
        named = [*dict.fromkeys(counted), *(f"the clue {clue}" for clue in self.clues)]
        how = SUPPOSING[min(self.cases, 2)]
        return f"By {listing(named, 12)}, {how}{'; '.join(conclusions)}."

    def __repr__(self) -> str:
        return f"<Step: {self}>"
