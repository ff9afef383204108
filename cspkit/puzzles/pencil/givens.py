"""Is a number in a cell that cell's answer, or only a clue, as a cage's sum is? The rules tell."""

from collections.abc import Sequence

from cspkit.model.expressions import Comparison, Constant
from cspkit.puzzles.pencil.answers import Answer, Digits, Unknowns
from cspkit.puzzles.pencil.clues import UNKNOWN
from cspkit.puzzles.pencil.rules import Rules
from cspkit.solving.questions import propagate


def as_ruled(kinds: Sequence[Answer], model: Rules) -> list[Answer]:
    """These, with no clue read as a given number unless the model's rules make them all so."""
    return [
        kind.without_givens()
        if isinstance(kind, Digits) and not _are_given(kind, unknowns, model)
        else kind
        for kind, unknowns in zip(kinds, model.answer, strict=True)
    ]


def _are_given(kind: Answer, unknowns: Unknowns, model: Rules) -> bool:
    numbers = kind.read(model.grid, dict.fromkeys(model.grid.cells, UNKNOWN))
    doubted = {unknowns[cell]: number for cell, number in numbers.items()}
    for rule in model.constraints:  # nearly always, each has a rule that just says so
        match rule.condition:
            case Comparison(left=x, relation="==", right=Constant(value=value)):
                if doubted.get(x) == value:
                    del doubted[x]
    if not doubted:
        return True
    left = propagate(model)
    return bool(left) and all(left[x] == [number] for x, number in doubted.items())
