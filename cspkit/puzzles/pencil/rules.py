"""A model whose constraints are rules with names and places, and the rules that genres share."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from cspkit.budget import keep_time
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.expressions import Expression, Or, condition, leaves
from cspkit.model.model import Model
from cspkit.model.problem import Constraint
from cspkit.model.source import caller
from cspkit.puzzles.pencil.answers import Unknowns, unknowns
from cspkit.puzzles.pencil.clues import UNKNOWN
from cspkit.puzzles.pencil.grid import Cell, Grid, in_words


@dataclass(slots=True, eq=False, repr=False)
class Rule(Constraint):
    """One use of a rule. Its `label` is the rule in words."""

    at: Cell | None = None  # the clue or the cell that it is about
    is_lemma: bool = False  # it follows from the others

    @property
    def name(self) -> str:
        inside = self.at is not None and min(self.at) >= 0
        return f"{self.label} ({in_words(self.at)})" if self.at and inside else str(self.label)


class Rules(Model):
    """A puzzle's model. What is given to `add`, with no name, should only define helpers."""

    def __init__(self, grid: Grid, for_hints: bool = False) -> None:
        super().__init__()
        self.grid = grid
        self.for_hints = for_hints  # then rules may be put as people use them, and not for speed
        self.answer: list[Unknowns] = []  # one for each of the genre's kinds of answer
        self.shortlisted: list[Expression] = []
        self.doubt: Expression | None = None
        self.meanings: dict[str, Callable[[Cell], Any]] = {}  # by `clue_rule`'s `of`

    def rule(self, name: str, *conditions: Any, at: Cell | None = None) -> None:
        """Require conditions, under the name that a solver would give them."""
        self._state(name, conditions, at, is_lemma=False)

    def lemma(self, name: str, *conditions: Any, at: Cell | None = None) -> None:
        """State what follows from the rules, to speed the search. `check` never reports it."""
        self._state(name, conditions, at, is_lemma=True)

    def clue_rule(self, name: str, meaning: Callable[[Cell], Any], of: str = "clues") -> None:
        """Each number in the grid's `clues`, or its `outside`, equals `meaning(place)`."""
        self.meanings[of] = meaning
        numbers: Mapping[Cell, Any] = getattr(self.grid, of)
        for place, number in numbers.items():
            if number != UNKNOWN:
                self._state(name, [meaning(place) == number], place, is_lemma=False)

    def shortlist(self, *conditions: Any, doubt: Any) -> None:
        """Speed the search by looking first only at solutions that meet these conditions.

        If there is any solution, one must meet them. If any solution fails them, `doubt` must be
        true of one that meets them, and then the search goes on without them. `doubt` must depend
        only on the answer, and solutions of which it is false are looked for first.
        """
        self.shortlisted, self.doubt = list(leaves(conditions)), condition(doubt)

    def helpers(self, name: str, places: Iterable[Any], values: Any = range(2)) -> Unknowns:
        """A variable for each place, which is no part of the answer."""
        return unknowns(self, name, places, values)

    def in_words(self) -> str:
        """The rules' names, for a genre that has no docstring."""
        rules = (each for each in self.constraints if isinstance(each, Rule) and not each.is_lemma)
        names = dict.fromkeys(str(rule.label) for rule in rules)
        return " ".join(f"{name[:1].upper()}{name[1:]}." for name in names)

    def _state(self, name: str, conditions: Any, at: Cell | None, is_lemma: bool) -> None:
        file, line = caller(3)
        keep_time()
        self._frozen = None
        alone = len(conditions) == 1 and isinstance(conditions[0], Expression)  # the usual case
        for each in conditions if alone else leaves(conditions):
            self._constraints.append(
                Rule(self._own(condition(each)), name, file, line, at, is_lemma)
            )


def latin_square(model: Rules, number: Unknowns) -> None:
    grid = model.grid
    for place, line in enumerate(grid.lines):
        kind = "row" if place < grid.rows else "column"
        model.rule(f"no number repeats in a {kind}", AllDifferent(number.at(line)))


def none_side_by_side(grid: Grid, marked: Unknowns) -> list[Expression]:
    clear = ~marked
    return [clear.any(pair) for pair in grid.pairs]


def none_touching(grid: Grid, marked: Unknowns) -> list[Expression]:
    """Not even by a corner."""
    return [marked.sum(group) <= 1 for group in grid.blocks or grid.pairs]


def no_full_block(grid: Grid, marked: Unknowns) -> list[Expression]:
    clear = ~marked
    return [clear.any(block) for block in grid.blocks]


def no_chequered_block(grid: Grid, marked: Unknowns) -> list[Expression]:
    """No 2×2 block has just two opposite cells marked."""
    clear = ~marked
    return [
        Or(one[a], other[b], other[c], one[d])
        for a, b, c, d in grid.blocks
        for one, other in ((marked, clear), (clear, marked))
    ]


def cells_seen(grid: Grid, clear: Unknowns, cell: Cell) -> Expression:
    """The clear cells in an unbroken line from this one, in four directions, and itself."""
    number = grid.clues.get(cell)
    reach = number if isinstance(number, int) else None  # to see that many in one ray is too many
    seen = [clear.leading(grid.ray(cell, way)[:reach]) for way in "nsew"]
    return sum(seen, clear[cell])
