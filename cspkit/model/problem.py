"""A model frozen at one moment: what backends and analyses work on."""

import linecache
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.advice import Phase, Restarts
from cspkit.model.arrays import Array, PackedArray
from cspkit.model.domains import Domain
from cspkit.model.expressions import Expression, Variable, abridged, leaves
from cspkit.model.variables import Block, Variables


@dataclass(slots=True, eq=False)  # a frozen one takes four times as long to make
class Constraint:
    """A condition that was added to a model, with its name and the line that added it."""

    condition: Expression
    label: str | None  # the name given to `Model.add`
    file: str
    line: int

    @property
    def name(self) -> str:
        """The given name, or else the condition written out."""
        return abridged(self.condition) if self.label is None else self.label

    @property
    def source(self) -> str:
        """The text of the line."""
        return linecache.getline(self.file, self.line).strip()

    def __repr__(self) -> str:
        place = f" ({os.path.basename(self.file)}, line {self.line})" if self.line else ""
        return self.name + place


@dataclass(frozen=True, eq=False)
class Objective:
    expression: Expression
    maximize: bool


def named(variables: Variables, name: str) -> Variable | Array:
    found = variables.find(name)
    return PackedArray.of(found) if isinstance(found, Block) else found


@dataclass(frozen=True, eq=False)
class Problem:
    """Variables have ids from 0 to `size` - 1. An assignment is an array of their codes."""

    variables: Variables
    blocks: Sequence[Block]
    size: int
    constraints: Sequence[Constraint]
    objective: Objective | None
    phases: Sequence[Phase]  # the earlier ones are to be decided first
    weights: Mapping[int, Mapping[Any, float] | Sequence[float]]  # by value, or by position
    restarts: Restarts | None

    @cached_property
    def branch_first(self) -> list[Sequence[int]]:
        """The ids of each phase's variables."""
        return [phase.variables for phase in self.phases]

    @cached_property
    def places(self) -> dict[int, tuple[int, int]]:
        """For each variable in a phase: the number of its first, and its place in that."""
        places: dict[int, tuple[int, int]] = {}
        for number, phase in enumerate(self.phases):
            for place, id in enumerate(phase.variables):
                places.setdefault(id, (number, place))
        return places

    @cached_property
    def directed(self) -> bool:
        """Does the model name a heuristic, or say when to restart?"""
        return self.restarts is not None or any(each.select or each.order for each in self.phases)

    @cached_property
    def domains(self) -> list[Domain]:
        """Each variable's domain, by id."""
        domains: list[Domain] = []
        for block in self.blocks:
            domains += [block.domain] * block.size
        return domains

    def narrowed(self, constraints: Sequence[Constraint]) -> "Problem":
        return replace(self, constraints=(*self.constraints, *constraints))

    def find(self, key: Any) -> Any:
        """A name as the variable or array that it names; anything else as it is."""
        return named(self.variables, key) if isinstance(key, str) else key

    def variable(self, item: Any) -> Variable:
        """The problem's variable that the item is, having checked that there is one."""
        if not isinstance(item, Variable):
            raise ModelError(f"expected a variable, not {item!r}")
        if item.owner is self.variables and item.id < self.size:
            return item
        assert item.owner is not None
        if item.id >= self.size and item.owner.includes(self.variables):
            raise ModelError(f"{item} was declared after this question was asked; ask again")
        if item.id < self.size and item.owner.origin == self.variables.origin:
            own = self.variables[item.id]  # of a copy, or of a result that has been pickled
            if own is item or (own.name, own.values) == (item.name, item.values):
                return own
        raise ModelError(f"{item} belongs to another model")

    def ids(self, items: Any) -> list[int]:
        """The ids of variables given singly, by name, or in arrays and lists; each once."""
        found: list[Any] = []
        for leaf in leaves(items):
            found += [leaf] if type(leaf) is Variable else leaves(self._known(leaf))
        return list(dict.fromkeys([self.variable(item).id for item in found]))

    def pairs(self, assignment: Mapping[Any, Any]) -> list[tuple[Variable, Any]]:
        """A mapping keyed by variables, arrays or names, as (variable, value) pairs."""
        if not isinstance(assignment, Mapping):
            raise ModelError(f"expected a dict from variables to values, not {assignment!r}")
        pairs = []
        pending = [(self._known(key), value) for key, value in reversed(list(assignment.items()))]
        while pending:
            key, value = pending.pop()
            if not isinstance(key, Array):
                pairs.append((self.variable(key), value))
            elif hasattr(value, "__len__") and len(value) == len(key):
                pending += reversed(list(zip(key, value, strict=True)))
            else:
                raise ModelError(f"{key} needs {len(key)} entries, not {value!r}")
        return pairs

    def _known(self, key: Any) -> Any:
        try:
            return self.find(key)
        except KeyError as error:
            raise ModelError(error.args[0]) from None
