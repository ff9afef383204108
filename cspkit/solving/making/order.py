"""The keywords of `make_puzzle`."""

from dataclasses import dataclass, fields
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.expressions import UNDEFINED
from cspkit.solving.assumptions import Assumed
from cspkit.solving.deducing.grades import LEVELS
from cspkit.solving.making.places import Symmetry
from cspkit.solving.options import Keywords, Options, whole


class OrderKeywords(Keywords, total=False):
    assume: Assumed
    such_that: Assumed
    symmetry: Symmetry
    grade: str | None
    keep: Any
    hide_first: Any
    blank: Any
    fewest: int | None
    patience: int | None
    attempts: int


@dataclass(frozen=True)
class Order:
    """`OrderKeywords`, checked, with their defaults."""

    options: Options
    assume: Assumed = None  # what the player knows besides the rules and the clues
    such_that: Assumed = None  # what the solution must be like, though the player is not told
    symmetry: Symmetry = None
    grade: str | None = None
    keep: Any = None
    hide_first: Any = None
    blank: Any = UNDEFINED  # a value that is never shown, or a list of them
    fewest: int | None = None  # clues
    patience: int | None = None  # conflicts, after which a clue stays untested
    attempts: int = 100  # for each puzzle

    @classmethod
    def of(cls, keywords: OrderKeywords) -> "Order":
        own = [each.name for each in fields(cls)[1:]]
        given: Any = dict(keywords)
        chosen = {name: given.pop(name) for name in own if name in given}
        return cls(Options.of(given, own), **chosen)

    def __post_init__(self) -> None:
        whole("fewest", self.fewest)
        whole("patience", self.patience)
        whole("attempts", self.attempts or 0, 1)
        if self.grade not in (None, *LEVELS):
            raise ModelError(f"grade must be one of {', '.join(LEVELS)}, not {self.grade!r}")
